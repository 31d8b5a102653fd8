use std::io::{Cursor, Write};

use proptest::collection::vec;
use proptest::prelude::*;
use rust_xlsxwriter::{ExcelDateTime, Format, Formula, Workbook};

use super::*;
use crate::sheet::Sheet;
use crate::sheet::{Cell, Flaw, column_letters};

fn reader(path: &Path) -> Reader<'_> {
    Reader {
        path,
        byte_limit: 1 << 20,
        is_header: &|header| header.has("outcome"),
        wanted: "a column named outcome",
    }
}

fn read(content: impl AsRef<[u8]>) -> Result<Sheet, SheetError> {
    let file = tempfile::NamedTempFile::new().unwrap();
    std::fs::write(&file, content).unwrap();
    reader(file.path()).read()
}

fn refusal(content: impl AsRef<[u8]>) -> Cause {
    match read(content).unwrap_err() {
        SheetError::Read(_, cause) | SheetError::Write(_, cause) => cause,
    }
}

fn texts(sheet: &Sheet) -> Vec<Vec<String>> {
    let width = sheet.header.names.len();
    let texts = |row: &Row| (0..width).map(|it| row.cell(it).text().into()).collect();
    sheet.rows.iter().map(texts).collect()
}

#[test]
fn a_csv_reads_the_same_however_it_was_saved() {
    let clean = "amount,outcome\n\"€1,5\",flag\n";
    let utf16 = format!("\u{feff}{clean}");
    let utf16: Vec<u8> = utf16.encode_utf16().flat_map(u16::to_le_bytes).collect();
    let saved = [
        clean,
        "\u{feff}Amount;OUTCOME\r\n€1,5;flag",
        "amount\toutcome\r€1,5\tflag\r",
        "sep=|\namount|outcome\n€1,5|flag\n",
        "Claims, March\n\n;;\namount ; outcome\n €1,5 ; flag;\n;;\n",
    ];
    for content in saved.map(str::as_bytes).into_iter().chain([&utf16[..]]) {
        let sheet = read(content).unwrap();
        assert_eq!(sheet.header.position("amount"), Some(0));
        assert_eq!(texts(&sheet), [["€1,5", "flag"]]);
    }
}

#[test]
fn rows_are_numbered_as_a_spreadsheet_shows_them() {
    for line_end in ["\n", "\r\n", "\r"] {
        let content = "Title\n\noutcome,reason\n\n\npass,\"two\nlines\"\n,\nflag,x";
        let sheet = read(content.replace('\n', line_end)).unwrap();
        let numbers: Vec<_> = sheet.rows.iter().map(|row| row.number).collect();
        assert_eq!((sheet.header.number, numbers), (3, vec![6, 8]));
    }
}

#[test]
fn a_broken_file_is_refused_with_its_cause() {
    let open_quote = "outcome\npass\n\"flag\nreject\n";
    assert!(matches!(refusal(open_quote), Cause::OpenQuote(3)));
    assert!(matches!(refusal("a,b\n1,2\n"), Cause::NoHeader(_)));
    assert!(matches!(refusal(""), Cause::NoHeader(_)));
    assert!(matches!(refusal(b"\xd0\xcf\x11\xe0"), Cause::OldOrLocked));
    assert!(matches!(refusal(b"PK\x03\x04cut"), Cause::Workbook(_)));
    assert!(matches!(refusal("x".repeat(2 << 20)), Cause::TooLarge(_)));
    let wide = format!("outcome\n{}x", ",".repeat(5000));
    assert!(matches!(refusal(wide), Cause::TooWide(2)));
}

#[test]
fn a_flawed_cell_spoils_only_itself() {
    let sheet = read(b"who,outcome\nRen\xe9,pass,extra\nTom,flag\n").unwrap();
    assert_eq!(*sheet.rows[0].cell(0), Cell::Unreadable(Flaw::NotUtf8));
    assert!(!sheet.rows[0].cell(2).is_empty());
    assert!(sheet.rows[1].cell(2).is_empty());
    assert_eq!([2, 26, 702].map(column_letters), ["C", "AA", "AAA"]);
}

#[test]
fn a_workbook_cell_means_what_it_shows() {
    let mut workbook = Workbook::new();
    workbook.add_worksheet().write(0, 0, "Notes").unwrap();
    let hidden = workbook.add_worksheet().set_hidden(true);
    hidden.write(0, 0, "outcome").unwrap();
    let sheet = workbook.add_worksheet();
    sheet.write(2, 1, "Outcome").unwrap();
    let noon = ExcelDateTime::parse_from_str("2026-03-01 12:00:00").unwrap();
    let shown = [
        (0.07, "0%", "7%"),
        (15.0, "0\"%\"", "15%"),
        (1250.5, "[$€-407]#,##0.00", "€1250.5"),
        (-5.0, "_($* #,##0_);_($* (#,##0)", "-$5"),
        (0.1 + 0.2, "[$-409]0.00", "0.3"),
        (42.0, "00000", "00042"),
        (noon.to_excel(), "dd/mm/yyyy", "2026-03-01"),
        (noon.to_excel(), "d/m/yy h:mm", "2026-03-01 12:00:00"),
    ];
    for (row, (number, code, _)) in (3..).zip(shown) {
        let format = Format::new().set_num_format(code);
        sheet.write_with_format(row, 1, number, &format).unwrap();
    }
    sheet.write(20, 1, true).unwrap();
    let failed = Formula::new("=1/0").set_result("#DIV/0!");
    sheet.write(21, 1, failed).unwrap();

    let sheet = read(workbook.save_to_buffer().unwrap()).unwrap();
    for (row, (_, _, text)) in sheet.rows.iter().zip(shown) {
        assert_eq!(row.cell(1).text(), text);
    }
    let [.., boolean, error] = &sheet.rows[..] else {
        panic!()
    };
    assert_eq!(
        (boolean.number, boolean.cell(1)),
        (21, &Cell::Boolean(true))
    );
    assert!(matches!(error.cell(1), Cell::Unreadable(_)));
}

/// The workbook as openpyxl writes it, in which a formula has no result, not even an empty text.
fn without_text_results(workbook: Vec<u8>) -> Vec<u8> {
    let mut old = zip::ZipArchive::new(Cursor::new(workbook)).unwrap();
    let mut new = zip::ZipWriter::new(Cursor::new(Vec::new()));
    for index in 0..old.len() {
        let part = old.by_index(index).unwrap();
        let options = zip::write::SimpleFileOptions::default();
        new.start_file(part.name().unwrap(), options).unwrap();
        let text = std::io::read_to_string(part).unwrap();
        write!(new, "{}", text.replace(" t=\"str\"", "")).unwrap();
    }
    new.finish().unwrap().into_inner()
}

#[test]
fn a_formula_without_a_value_is_not_taken_for_an_empty_cell() {
    let mut workbook = Workbook::new();
    let sheet = workbook.add_worksheet().set_formula_result_default("");
    sheet.write(0, 0, "outcome").unwrap();
    sheet.write_blank(1, 0, &Format::new().set_bold()).unwrap();
    sheet.write(1, 1, Formula::new("=2*3")).unwrap();
    let sheet = read(without_text_results(workbook.save_to_buffer().unwrap())).unwrap();
    let cells = [Cell::Empty, Cell::Unreadable(Flaw::Uncalculated)];
    assert_eq!(sheet.rows[0].cells, cells);
}

#[test]
fn a_small_workbook_that_stands_for_too_much_is_refused() {
    for are_texts_shared in [true, false] {
        let mut workbook = Workbook::new();
        let sheet = workbook.add_worksheet();
        sheet.write(0, 0, "outcome").unwrap();
        for row in 1..40 {
            let own = if are_texts_shared { 0 } else { row };
            let text = format!("{own}{}", "x".repeat(30_000));
            sheet.write(row, 0, text).unwrap();
        }
        let content = workbook.save_to_buffer().unwrap();
        assert!(content.len() < 20_000);
        assert!(matches!(refusal(content), Cause::TooLarge(_)));
    }
}

#[test]
fn written_text_is_no_formula() {
    let folder = tempfile::tempdir().unwrap();
    let cells = ["=SUM(A1)", "-", ">= 5", "-5"];
    for name in ["a.csv", "a.tsv", "a.XLSX"] {
        let path = folder.path().join(name);
        assert!(is_spreadsheet(&path));
        let row = cells.map(Cell::of_text).to_vec();
        write(&path, &["outcome", "b", "c", "d"], [row]).unwrap();
        assert_eq!(texts(&reader(&path).read().unwrap()), [cells]);
        assert_eq!(reader(&path).header().unwrap().names.len(), 4);
    }
    let csv = std::fs::read_to_string(folder.path().join("a.csv")).unwrap();
    assert_eq!(csv, "outcome,b,c,d\n'=SUM(A1),-,>= 5,-5\n");
}

proptest! {
    #![proptest_config(crate::testing::seeded(24))]

    #[test]
    fn text_survives_a_file(texts in vec("[-=+@'\",;a5€]([-=' \"\t\n,;a5]{0,4}[a'\"])?", 1..8)) {
        let folder = tempfile::tempdir().unwrap();
        let rows: Vec<_> = texts.iter().map(|text| vec![Cell::of_text(text); 2]).collect();
        for name in ["a.csv", "a.xlsx"] {
            let path = folder.path().join(name);
            write(&path, &["a", "outcome"], rows.clone()).unwrap();
            let read = reader(&path).read().unwrap().rows;
            prop_assert_eq!(read.into_iter().map(|row| row.cells).collect::<Vec<_>>(), rows.clone());
        }
    }
}

fn refusal_of_large(content: impl AsRef<[u8]>) -> String {
    let file = tempfile::NamedTempFile::new().unwrap();
    std::fs::write(&file, content).unwrap();
    let mut reader = reader(file.path());
    reader.byte_limit = crate::limits::BATCH_BYTES;
    reader.read().unwrap_err().to_string()
}

#[test]
fn a_row_past_its_limit_is_refused_before_it_is_held() {
    let bytes = crate::limits::SHEET_ROW_BYTES as usize + 100_000;
    let refusal = refusal_of_large(format!("outcome\nflag\n{}\nflag\n", ",".repeat(bytes)));
    assert!(
        refusal.contains("row 3 is longer than the limit of 8 MiB"),
        "{refusal}"
    );
    let run = format!("<r><t>{}</t></r>", "a".repeat(10_000));
    for part in [
        format!("<row><c><is><t>{}</t></is></c></row>", "a".repeat(bytes)),
        format!("<x:si>{}</x:si>", run.repeat(bytes / 10_000)),
    ] {
        let mut archive = zip::ZipWriter::new(Cursor::new(Vec::new()));
        let stored = zip::write::SimpleFileOptions::default()
            .compression_method(zip::CompressionMethod::Stored);
        archive.start_file("xl/part.xml", stored).unwrap();
        archive.write_all(part.as_bytes()).unwrap();
        let refusal = refusal_of_large(archive.finish().unwrap().into_inner());
        assert!(
            refusal.contains("longer than the limit of 8 MiB"),
            "{refusal}"
        );
    }
}

#[test]
fn a_workbook_has_a_limit_of_sheets() {
    let mut workbook = Workbook::new();
    for _ in 0..=crate::limits::WORKBOOK_SHEETS {
        workbook.add_worksheet();
    }
    let refusal = refusal_of_large(workbook.save_to_buffer().unwrap());
    assert!(
        refusal.contains("256 sheets, which is more than the limit of 255"),
        "{refusal}"
    );
}
