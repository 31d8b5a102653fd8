//! A grid of cells as the tab-separated text that spreadsheets copy and paste.

use super::formula_guard::{guarded, unguarded};

pub fn to_text<S: AsRef<str>>(grid: &[Vec<S>]) -> String {
    let line = |row: &Vec<S>| {
        let cells: Vec<_> = row.iter().map(|cell| quoted(cell.as_ref())).collect();
        cells.join("\t") + "\n"
    };
    grid.iter().map(line).collect()
}

fn quoted(cell: &str) -> String {
    let cell = guarded(cell);
    if cell.starts_with('"') || cell.contains(['\t', '\n', '\r']) {
        format!("\"{}\"", cell.replace('"', "\"\""))
    } else {
        cell.into()
    }
}

/// Empty cells and rows keep their places, which a CSV reader would not allow.
pub fn to_grid(text: &str) -> Vec<Vec<String>> {
    let text = text.replace("\r\n", "\n");
    let mut grid = Vec::new();
    let mut row = Vec::new();
    let mut rest = text.as_str();
    while !rest.is_empty() || !row.is_empty() {
        let (cell, after) = quoted_cell(rest).unwrap_or_else(|| plain_cell(rest));
        row.push(unguarded(&cell).to_owned());
        if !after.starts_with('\t') {
            grid.push(std::mem::take(&mut row));
        }
        rest = after.get(1..).unwrap_or_default();
    }
    grid
}

const CELL_ENDS: [char; 3] = ['\t', '\n', '\r'];

fn plain_cell(text: &str) -> (String, &str) {
    let (cell, after) = text.split_at(text.find(CELL_ENDS).unwrap_or(text.len()));
    (cell.into(), after)
}

/// Nothing unless the quotes enclose the whole cell: `"EU" only` is plain text.
fn quoted_cell(text: &str) -> Option<(String, &str)> {
    let mut cell = String::new();
    let mut rest = text.strip_prefix('"')?;
    loop {
        let (part, after) = rest.split_once('"')?;
        cell.push_str(part);
        match after.strip_prefix('"') {
            Some(more) => rest = more,
            None if after.is_empty() || after.starts_with(CELL_ENDS) => return Some((cell, after)),
            None => return None,
        }
        cell.push('"');
    }
}

#[cfg(test)]
mod tests {
    use proptest::collection::vec;
    use proptest::prelude::*;

    use super::*;

    #[test]
    fn reads_what_a_spreadsheet_copies() {
        let grid = to_grid("> 5\t\t\"two\r\nlines\"\r\n\r\n\"EU\" only\t-\t");
        let expected = [
            vec!["> 5", "", "two\nlines"],
            vec![""],
            vec!["\"EU\" only", "-", ""],
        ];
        assert_eq!(grid, expected);
    }

    #[test]
    fn copied_text_is_no_formula() {
        let text = to_text(&[vec!["=SUM(A1)", "-", "-5", "-1+2", "@x"]]);
        assert_eq!(text, "'=SUM(A1)\t-\t-5\t'-1+2\t'@x\n");
    }

    proptest! {
        #![proptest_config(crate::testing::seeded(256))]

        #[test]
        fn a_grid_survives_the_clipboard(grid in vec(vec("[-=' \"\t\na5€]{0,5}", 1..4), 0..4)) {
            prop_assert_eq!(to_grid(&to_text(&grid)), grid);
        }
    }
}
