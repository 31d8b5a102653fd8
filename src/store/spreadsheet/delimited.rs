//! Reads text whose cells are separated by commas, semicolons or tabs.

use std::fs::File;
use std::io::{self, BufRead, BufReader, Read, Seek};

use super::{Cause, Reader, Visit, visit_all};
use crate::limits;
use crate::progress::Progress;
use crate::sheet::formula_guard::unguarded;
use crate::sheet::{Cell, Flaw, Header, Row};

pub fn read(
    reader: &Reader,
    file: &File,
    progress: &Progress,
    visit: Visit,
) -> Result<Option<Header>, Cause> {
    let Some(separator) = separator(reader, file)? else {
        if file.metadata()?.len() > limits::SHEET_TITLE_BYTES {
            return Err(Cause::NoHeaderInReach(reader.wanted.into()));
        }
        return Ok(None);
    };
    progress.expect(file.metadata()?.len() as usize);
    let mut rows = Rows::new(file, separator, reader.byte_limit, progress)?;
    let Some(mut header) = reader.find_header(&mut rows)? else {
        return Ok(None);
    };
    header.may_have_decimal_commas = separator == b';';
    visit_all(header, rows, progress, visit).map(Some)
}

/// The one that a first line of `sep=;` names, or else the one that gives the widest header.
fn separator(reader: &Reader, file: &File) -> Result<Option<u8>, Cause> {
    let unwatched = Progress::default();
    let mut first_line = Vec::new();
    BufReader::new(Lines::new(file, 32, &unwatched)?).read_until(b'\n', &mut first_line)?;
    if let [b's' | b'S', b'e' | b'E', b'p' | b'P', b'=', named, b'\n'] = first_line[..] {
        return Ok(Some(named));
    }
    let mut widths = Vec::new();
    for separator in [b'\t', b';', b','] {
        let rows = Rows::new(file, separator, limits::SHEET_TITLE_BYTES, &unwatched)?;
        // Under the wrong separator, a sound file may well look broken.
        if let Ok(Some(header)) = reader.find_header(rows) {
            widths.push((header.names.len(), separator));
        }
    }
    let widest = widths.into_iter().max_by_key(|(width, _)| *width);
    Ok(widest.map(|(_, separator)| separator))
}

/// The rows that are not empty.
struct Rows<'a> {
    records: csv::Reader<io::Take<Lines<'a>>>,
    record: csv::ByteRecord,
    /// A spreadsheet does not count these as rows.
    breaks_in_cells: usize,
}

impl<'a> Rows<'a> {
    fn new(file: &'a File, separator: u8, limit: u64, progress: &'a Progress) -> io::Result<Self> {
        let records = csv::ReaderBuilder::new()
            .has_headers(false)
            .flexible(true)
            .delimiter(separator)
            .from_reader(Lines::new(file, limit, progress)?.take(limits::SHEET_ROW_BYTES));
        Ok(Self {
            records,
            record: csv::ByteRecord::new(),
            breaks_in_cells: 0,
        })
    }

    fn next_row(&mut self) -> Result<Option<Row>, Cause> {
        while self.records.read_byte_record(&mut self.record)? {
            let breaks = self.record.as_slice().iter().filter(|it| **it == b'\n');
            self.breaks_in_cells += breaks.count();
            let next_number = self.records.position().line() as usize - self.breaks_in_cells;
            // Every sound record ends at a line break, before the end of the text is seen.
            if self.records.get_ref().get_ref().has_ended {
                return Err(Cause::OpenQuote(next_number));
            }
            if self.records.get_ref().limit() == 0 {
                break;
            }
            self.records.get_mut().set_limit(limits::SHEET_ROW_BYTES);
            let number = next_number - 1;
            let width = (self.record.iter().rposition(|it| !it.is_empty())).map_or(0, |it| it + 1);
            if width > limits::SHEET_COLUMNS {
                return Err(Cause::TooWide(number));
            }
            let cells = self.record.iter().take(width).map(cell).collect();
            let row = Row { number, cells };
            if !row.is_empty() {
                return Ok(Some(row));
            }
        }
        // The text seems to end where a row has used up its bytes.
        if self.records.get_ref().limit() == 0 {
            let number = self.records.position().line() as usize - self.breaks_in_cells;
            return Err(Cause::EndlessRow(number));
        }
        Ok(None)
    }
}

impl Iterator for Rows<'_> {
    type Item = Result<Row, Cause>;

    fn next(&mut self) -> Option<Self::Item> {
        self.next_row().transpose()
    }
}

fn cell(bytes: &[u8]) -> Cell {
    match str::from_utf8(bytes) {
        Ok(text) => Cell::of_text(unguarded(text.trim())),
        Err(_) => Cell::Unreadable(Flaw::NotUtf8),
    }
}

/// A file from its start, as UTF-8 in which every line, the last too, ends in `\n`. Rows can then be counted.
struct Lines<'a> {
    text: Box<dyn Read + 'a>,
    follows_return: bool,
    has_ended: bool,
}

impl<'a> Lines<'a> {
    fn new(mut file: &'a File, limit: u64, progress: &'a Progress) -> io::Result<Self> {
        file.rewind()?;
        let decoded = encoding_rs_io::DecodeReaderBytesBuilder::new()
            .utf8_passthru(true)
            .strip_bom(true)
            .build(crate::store::Counted::new(file.take(limit), progress));
        Ok(Self {
            text: Box::new(decoded.chain(b"\n".as_slice())),
            follows_return: false,
            has_ended: false,
        })
    }
}

impl Read for Lines<'_> {
    fn read(&mut self, buffer: &mut [u8]) -> io::Result<usize> {
        let mut kept = 0;
        while kept == 0 && !self.has_ended {
            let length = self.text.read(buffer)?;
            self.has_ended = length == 0;
            for position in 0..length {
                let byte = buffer[position];
                if !(self.follows_return && byte == b'\n') {
                    buffer[kept] = if byte == b'\r' { b'\n' } else { byte };
                    kept += 1;
                }
                self.follows_return = byte == b'\r';
            }
        }
        Ok(kept)
    }
}
