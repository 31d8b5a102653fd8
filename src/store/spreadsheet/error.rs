//! Why a spreadsheet could not be read or written.

use std::io;
use std::path::PathBuf;

use crate::limits;

#[derive(Debug, thiserror::Error)]
pub enum SheetError {
    #[error("Cannot read {}: {}", .0.display(), .1)]
    Read(PathBuf, Cause),
    #[error("Cannot write {}: {}", .0.display(), .1)]
    Write(PathBuf, Cause),
}

#[derive(Debug, thiserror::Error)]
pub enum Cause {
    #[error(transparent)]
    Io(#[from] io::Error),
    #[error("it holds more than the limit of {} MiB.", .0 >> 20)]
    TooLarge(u64),
    #[error("row {0} has more than the limit of {limit} columns.", limit = limits::SHEET_COLUMNS)]
    TooWide(usize),
    #[error("row {0} is longer than the limit of {limit} MiB.", limit = limits::SHEET_ROW_BYTES >> 20)]
    LongRow(usize),
    #[error("row {0} is longer than the limit of {limit} MiB, or opens a quotation mark that is never closed.", limit = limits::SHEET_ROW_BYTES >> 20)]
    EndlessRow(usize),
    #[error("it has a cell or row that is longer than the limit of {} MiB.", limits::SHEET_ROW_BYTES >> 20)]
    LongRowInWorkbook,
    #[error("it has {0} sheets, which is more than the limit of {limit}. Copy the one to read into a workbook of its own.", limit = limits::WORKBOOK_SHEETS)]
    TooManySheets(usize),
    #[error("it has no header: no row near the top has {0}.")]
    NoHeader(String),
    #[error("it has no header within the limit of {limit} MiB from its start: no row there has {0}.", limit = limits::SHEET_TITLE_BYTES >> 20)]
    NoHeaderInReach(String),
    #[error("row {0} opens a quotation mark that is never closed.")]
    OpenQuote(usize),
    #[error(
        "it is an old .xls workbook, or has a password. Save it as XLSX without a password, or as CSV."
    )]
    OldOrLocked,
    #[error("it is damaged, or is not an XLSX workbook ({0}). Save it as XLSX or CSV.")]
    Workbook(#[from] calamine::XlsxError),
    #[error("its name must end in .csv, .tsv or .xlsx.")]
    UnknownFormat,
    #[error(transparent)]
    Csv(#[from] csv::Error),
    #[error("{0} Save it as CSV.")]
    DoesNotFit(#[from] rust_xlsxwriter::XlsxError),
    #[error("it was cancelled.")]
    Cancelled,
}
