//! Reads CSV and XLSX files as people save them, and writes them so that text stays text.

mod delimited;
mod error;
mod measure;
mod number_format;
#[cfg(test)]
mod tests;
mod uncalculated;
mod workbook;
mod write;

use std::fs::File;
use std::io::{Read, Seek};
use std::path::{Path, PathBuf};

use error::Cause;
pub use error::SheetError;
pub use write::{render, write};

use crate::progress::Progress;
use crate::sheet::{Header, Row};

/// Whether the file's name says that it is a spreadsheet, even of a kind that `Reader` asks to have saved anew.
pub fn is_spreadsheet(path: &Path) -> bool {
    has_extension(path, &["csv", "tsv", "xlsx", "xlsm", "xls", "ods"])
}

fn has_extension(path: &Path, extensions: &[&str]) -> bool {
    let own = path.extension().unwrap_or_default();
    extensions.iter().any(|it| own.eq_ignore_ascii_case(it))
}

/// What to read, and how to know its header.
pub struct Reader<'a> {
    pub path: &'a Path,
    /// The most that the file may hold, a workbook once unpacked.
    pub byte_limit: u64,
    /// Asked of each row from the top, in each visible sheet, until it says yes.
    pub is_header: &'a dyn Fn(&Header) -> bool,
    /// What `is_header` looks for, to end the sentence "no row has …", such as "a column named outcome".
    pub wanted: &'a str,
}

type Visit<'a> = &'a mut dyn FnMut(&Header, Row);

impl Reader<'_> {
    #[cfg(test)]
    pub fn read(&self) -> Result<crate::sheet::Sheet, SheetError> {
        let mut rows = Vec::new();
        let header = self.for_each(&Progress::default(), |_, row| rows.push(row))?;
        Ok(crate::sheet::Sheet { header, rows })
    }

    /// Reads no further than the first row below the header.
    pub fn header(&self) -> Result<Header, SheetError> {
        let progress = Progress::default();
        let mut found = None;
        let ending = self.for_each(&progress, |header, _| {
            found = Some(header.clone());
            progress.cancel();
        });
        found.map_or(ending, Ok)
    }

    /// Streams the rows below the header, less the empty ones.
    pub fn for_each(
        &self,
        progress: &Progress,
        mut visit: impl FnMut(&Header, Row),
    ) -> Result<Header, SheetError> {
        self.stream(progress, &mut visit)
            .map_err(|cause| SheetError::Read(PathBuf::from(self.path), cause))
    }

    fn stream(&self, progress: &Progress, visit: Visit) -> Result<Header, Cause> {
        let mut file = File::open(self.path)?;
        if file.metadata()?.len() > self.byte_limit {
            return Err(Cause::TooLarge(self.byte_limit));
        }
        let mut signature = Vec::new();
        file.by_ref().take(4).read_to_end(&mut signature)?;
        file.rewind()?;
        let header = match signature.as_slice() {
            b"\xd0\xcf\x11\xe0" => return Err(Cause::OldOrLocked),
            b"PK\x03\x04" => workbook::read(self, &file, progress, visit)?,
            _ => delimited::read(self, &file, progress, visit)?,
        };
        header.ok_or_else(|| Cause::NoHeader(self.wanted.into()))
    }

    /// Takes `rows` as far as the header.
    fn find_header(
        &self,
        rows: impl Iterator<Item = Result<Row, Cause>>,
    ) -> Result<Option<Header>, Cause> {
        for row in rows.take(crate::limits::SHEET_TITLE_ROWS) {
            let header = Header::of(&row?);
            if (self.is_header)(&header) {
                return Ok(Some(header));
            }
        }
        Ok(None)
    }
}

fn visit_all(
    header: Header,
    rows: impl Iterator<Item = Result<Row, Cause>>,
    progress: &Progress,
    visit: Visit,
) -> Result<Header, Cause> {
    for row in rows {
        if progress.is_cancelled() {
            return Err(Cause::Cancelled);
        }
        visit(&header, row?);
    }
    Ok(header)
}
