//! Finds the formulas that have no value, as in a workbook that a script wrote and no spreadsheet has opened.

use std::collections::HashSet;
use std::fs::File;
use std::io::{BufReader, Read};
use std::path::Path;

use calamine::{DataRef, Reader, Xlsx, XlsxError};

/// Their rows and columns, from 0. The reader of values cannot tell them from empty cells, so this is a pass of its own.
pub fn positions(path: &Path, sheet: &str) -> Result<HashSet<(u32, u32)>, XlsxError> {
    let mut found = HashSet::new();
    if !asks_to_be_calculated(path).unwrap_or(true) {
        return Ok(found);
    }
    let mut workbook = Xlsx::new(BufReader::new(File::open(path)?))?;
    let mut cells = workbook.worksheet_cells_reader(sheet)?;
    while let Some(cell) = cells.next_cell_with_formula()? {
        if cell.formula.is_some() && cell.value == DataRef::Empty {
            found.insert(cell.pos);
        }
    }
    Ok(found)
}

/// A workbook that a spreadsheet saved does not, and is spared the pass.
fn asks_to_be_calculated(path: &Path) -> zip::result::ZipResult<bool> {
    let mut archive = zip::ZipArchive::new(BufReader::new(File::open(path)?))?;
    let mut settings = String::new();
    (archive.by_name("xl/workbook.xml")?).read_to_string(&mut settings)?;
    Ok(settings.contains("fullCalcOnLoad"))
}
