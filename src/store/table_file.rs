//! Reads and writes the spreadsheet of a decision table.

use std::path::Path;

use super::spreadsheet::{self, Reader, SheetError};
use crate::authoring::table::sheet::is_header;
use crate::limits;
use crate::progress::Progress;
use crate::sheet::{Cell, Sheet};

/// It stops one row past the most that a table holds, which is enough for the import to refuse it.
pub fn read(path: &Path) -> Result<Sheet, SheetError> {
    let reader = Reader {
        path,
        byte_limit: limits::TABLE_BYTES,
        is_header: &is_header,
        wanted: "a column named outcome",
    };
    let progress = Progress::default();
    let mut sheet = Sheet::default();
    let ending = reader.for_each(&progress, |header, row| {
        sheet.rows.push(row);
        if sheet.rows.len() > limits::TABLE_ROWS {
            sheet.header = header.clone();
            progress.cancel();
        }
    });
    if !progress.is_cancelled() {
        sheet.header = ending?;
    }
    Ok(sheet)
}

/// `grid` is as `Snapshot::export_table` gives it.
pub fn write(path: &Path, grid: &[Vec<String>]) -> Result<(), SheetError> {
    let cells = |line: &Vec<String>| line.iter().map(|text| Cell::of_text(text)).collect();
    let header = grid.first().map_or(&[][..], Vec::as_slice);
    spreadsheet::write(path, header, grid.iter().skip(1).map(cells))
}
