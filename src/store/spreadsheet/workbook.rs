//! Reads the first visible sheet of an XLSX workbook that has the wanted header.

use std::collections::HashSet;
use std::fs::File;
use std::io::BufReader;

use calamine::{DataRef, Reader as _, SheetType, SheetVisible, Xlsx, XlsxCellReader, XlsxError};

use super::number_format::NumberFormat;
use super::{Cause, Reader, Visit, measure, uncalculated, visit_all};
use crate::limits;
use crate::progress::Progress;
use crate::sheet::{Cell, Flaw, Header, Row};

pub fn read(
    reader: &Reader,
    file: &File,
    progress: &Progress,
    visit: Visit,
) -> Result<Option<Header>, Cause> {
    measure::check(file, reader.byte_limit, progress)?;
    let mut workbook = Xlsx::new(BufReader::new(file))?;
    let sheets = workbook.sheets_metadata().to_vec();
    if sheets.len() > limits::WORKBOOK_SHEETS {
        return Err(Cause::TooManySheets(sheets.len()));
    }
    let shown = (sheets.iter()).filter(|sheet| {
        sheet.typ == SheetType::WorkSheet && sheet.visible == SheetVisible::Visible
    });
    for sheet in shown {
        let cells = workbook.worksheet_cells_reader(&sheet.name)?;
        let mut rows = Rows::new(cells, reader, &sheet.name, progress);
        if let Some(header) = reader.find_header(&mut rows)? {
            return visit_all(header, rows, progress, visit).map(Some);
        }
    }
    Ok(None)
}

/// The rows that are not empty.
struct Rows<'a, 'file> {
    cells: XlsxCellReader<'a, BufReader<&'file File>>,
    /// By style id.
    formats: Vec<NumberFormat>,
    /// The row being filled.
    row: Row,
    has_ended: bool,
    /// Cells share their texts, so a small file can stand for very much text.
    text_bytes: u64,
    row_bytes: u64,
    reader: &'a Reader<'a>,
    sheet: &'a str,
    /// Looked for when the first cell without a value is met.
    uncalculated: Option<HashSet<(u32, u32)>>,
    progress: &'a Progress,
}

impl<'a, 'file> Rows<'a, 'file> {
    fn new(
        cells: XlsxCellReader<'a, BufReader<&'file File>>,
        reader: &'a Reader<'a>,
        sheet: &'a str,
        progress: &'a Progress,
    ) -> Self {
        let format_of = |style: &calamine::Style| {
            let format = style.number_format.as_ref();
            NumberFormat::parse(format.map_or("", |format| &format.format_code))
        };
        progress.expect(cells.dimensions().end.0 as usize + 1);
        Self {
            formats: cells.styles().iter().map(format_of).collect(),
            cells,
            row: Row::default(),
            has_ended: false,
            text_bytes: 0,
            row_bytes: 0,
            reader,
            sheet,
            uncalculated: None,
            progress,
        }
    }

    fn next_row(&mut self) -> Result<Option<Row>, Cause> {
        while !self.has_ended {
            let finished = match self.cells.next_cell_with_style_id()? {
                Some((stored, style)) => self.place(&stored, style)?,
                None => {
                    self.has_ended = true;
                    Some(std::mem::take(&mut self.row))
                }
            };
            if let Some(row) = finished.filter(|row| !row.is_empty()) {
                self.progress.advance();
                return Ok(Some(row));
            }
        }
        Ok(None)
    }

    fn is_uncalculated(&mut self, position: (u32, u32)) -> Result<bool, XlsxError> {
        if self.uncalculated.is_none() {
            self.uncalculated = Some(uncalculated::positions(self.reader.path, self.sheet)?);
        }
        Ok((self.uncalculated.as_ref()).is_some_and(|all| all.contains(&position)))
    }

    /// Gives the row before, if this cell starts another.
    fn place(
        &mut self,
        stored: &calamine::Cell<DataRef>,
        style: usize,
    ) -> Result<Option<Row>, Cause> {
        let format = self.formats.get(style).copied().unwrap_or_default();
        let cell = match stored.get_value() {
            DataRef::Empty if self.is_uncalculated(stored.get_position())? => {
                Cell::Unreadable(Flaw::Uncalculated)
            }
            value => cell(value, format),
        };
        if cell.is_empty() {
            return Ok(None);
        }
        let (row, column) = stored.get_position();
        let number = row as usize + 1;
        let column = column as usize;
        if number != self.row.number {
            self.row_bytes = 0;
        }
        if let Cell::Text(text) = &cell {
            self.text_bytes += text.len() as u64;
            self.row_bytes += text.len() as u64;
        }
        if self.row_bytes > limits::SHEET_ROW_BYTES {
            return Err(Cause::LongRow(number));
        }
        if self.text_bytes > self.reader.byte_limit {
            return Err(Cause::TooLarge(self.reader.byte_limit));
        }
        if column >= limits::SHEET_COLUMNS {
            return Err(Cause::TooWide(number));
        }
        let finished = (number != self.row.number).then(|| {
            let cells = Vec::with_capacity(self.row.cells.len());
            std::mem::replace(&mut self.row, Row { number, cells })
        });
        let cells = &mut self.row.cells;
        cells.resize(cells.len().max(column + 1), Cell::Empty);
        cells[column] = cell;
        Ok(finished)
    }
}

impl Iterator for Rows<'_, '_> {
    type Item = Result<Row, Cause>;

    fn next(&mut self) -> Option<Self::Item> {
        self.next_row().transpose()
    }
}

fn cell(value: &DataRef, format: NumberFormat) -> Cell {
    match value {
        DataRef::Empty => Cell::Empty,
        DataRef::Int(number) => format.cell(*number as f64),
        DataRef::Float(number) => format.cell(*number),
        DataRef::String(text) | DataRef::DurationIso(text) => Cell::of_text(text),
        DataRef::SharedString(text) => Cell::of_text(text),
        DataRef::Bool(value) => Cell::Boolean(*value),
        DataRef::DateTime(moment) => moment_cell(moment, format),
        DataRef::DateTimeIso(text) => match text.split_once('T') {
            Some((day, time)) if format == NumberFormat::Day || time.starts_with("00:00:00") => {
                Cell::Date(day.into())
            }
            _ => Cell::Date(text.replace('T', " ")),
        },
        DataRef::Error(error) => Cell::Unreadable(Flaw::FormulaError(error.to_string())),
    }
}

fn moment_cell(moment: &calamine::ExcelDateTime, format: NumberFormat) -> Cell {
    if moment.is_duration() || moment.as_f64() < 1.0 {
        let seconds = (moment.as_f64() * 86_400.0).round() as i64;
        let hours = seconds / 3600;
        let minutes = seconds / 60 % 60;
        return Cell::Text(format!("{hours:02}:{minutes:02}:{:02}", seconds % 60));
    }
    let (year, month, day, hour, minute, second, _) = moment.to_ymd_hms_milli();
    let date = format!("{year:04}-{month:02}-{day:02}");
    if format == NumberFormat::Day || (hour, minute, second) == (0, 0, 0) {
        Cell::Date(date)
    } else {
        Cell::Date(format!("{date} {hour:02}:{minute:02}:{second:02}"))
    }
}
