//! The cells, rows and header of a spreadsheet, whichever file or clipboard they came from.

mod cell;
pub mod clipboard;
pub mod formula_guard;

pub use cell::{Cell, Flaw};

/// A whole table in memory.
#[derive(Clone, Debug, Default, PartialEq)]
pub struct Sheet {
    pub header: Header,
    /// The rows below the header, less the empty ones.
    pub rows: Vec<Row>,
}

#[derive(Clone, Debug, Default, PartialEq)]
pub struct Row {
    /// As a spreadsheet numbers it, from 1.
    pub number: usize,
    pub cells: Vec<Cell>,
}

impl Row {
    /// A row may end before its last column.
    pub fn cell(&self, column: usize) -> &Cell {
        self.cells.get(column).unwrap_or(&Cell::Empty)
    }

    pub fn is_empty(&self) -> bool {
        self.cells.iter().all(Cell::is_empty)
    }
}

/// The row that names the columns.
#[derive(Clone, Debug, Default, PartialEq)]
pub struct Header {
    /// As a spreadsheet numbers it, from 1.
    pub number: usize,
    /// As written. A column without a name has an empty one.
    pub names: Vec<String>,
    /// The file is separated by `;`, as it is where people write `12,5`.
    pub may_have_decimal_commas: bool,
}

impl Header {
    pub fn of(row: &Row) -> Self {
        Self {
            number: row.number,
            names: row.cells.iter().map(|cell| cell.text().into()).collect(),
            may_have_decimal_commas: false,
        }
    }

    /// The first column called `name`, however either is capitalised or spaced.
    pub fn position(&self, name: &str) -> Option<usize> {
        self.names.iter().position(|own| is_same_name(own, name))
    }

    pub fn has(&self, name: &str) -> bool {
        self.position(name).is_some()
    }
}

/// Whether a heading such as `Object Ref` spells a name such as `object_ref`.
pub fn is_same_name(one: &str, other: &str) -> bool {
    fn letters(name: &str) -> impl Iterator<Item = char> {
        let is_gap = |c: char| c.is_whitespace() || c == '_' || c == '-';
        (name.chars().filter(move |c| !is_gap(*c))).flat_map(char::to_lowercase)
    }
    letters(one).eq(letters(other))
}

/// A spreadsheet's letters for a column counted from 0: `A`, `Z`, `AA`.
pub fn column_letters(column: usize) -> String {
    let last = char::from(b'A' + (column % 26) as u8);
    match column / 26 {
        0 => last.into(),
        rest => format!("{}{last}", column_letters(rest - 1)),
    }
}
