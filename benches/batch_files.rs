//! A workload's `calls.csv` in the other forms that a batch takes: a workbook, a server's reply and its GraphML.

use std::fs::File;
use std::io::{self, BufWriter, Write};
use std::path::Path;

use serde_json::{Value, json};

/// Writes `calls.xlsx`, `decisions.json` and `graph.graphml` beside it.
pub fn write(folder: &Path) -> io::Result<()> {
    let mut reader = csv::Reader::from_path(folder.join("calls.csv"))?;
    let header = reader.headers()?.clone();
    let rows: Vec<csv::StringRecord> = reader.records().collect::<Result<_, _>>()?;
    workbook(&folder.join("calls.xlsx"), &header, &rows).map_err(io::Error::other)?;
    reply(&folder.join("decisions.json"), &rows)?;
    graph(&folder.join("graph.graphml"), &rows)
}

fn workbook(
    path: &Path,
    header: &csv::StringRecord,
    rows: &[csv::StringRecord],
) -> Result<(), rust_xlsxwriter::XlsxError> {
    let mut workbook = rust_xlsxwriter::Workbook::new();
    let sheet = workbook.add_worksheet();
    for (row, cells) in (0..).zip([header].into_iter().chain(rows)) {
        for (column, cell) in (0..).zip(cells) {
            match cell.parse::<f64>() {
                Ok(number) => sheet.write(row, column, number)?,
                Err(_) => sheet.write(row, column, cell)?,
            };
        }
    }
    workbook.save(path)
}

fn context(row: &csv::StringRecord) -> Value {
    let [action, actor, _, discount, total, channel] = std::array::from_fn(|column| &row[column]);
    let fraction = discount.replace('%', "e-2").parse::<f64>().unwrap_or(0.0);
    json!({
        "supporting_sentences": [], "temporal_info": null,
        "quantitative_data": format!("discount {discount}; total ${total}"),
        "decision_trace": format!("Executed action {action}(discount={fraction:?}, total={total}.0, channel={channel})"),
        "provenance": format!("action:{action}"), "approved_by": actor, "approved_via": "system",
        "valid_from": null, "valid_until": null, "policy_ref": null, "confidence_score": 1.0,
    })
}

fn reply(path: &Path, rows: &[csv::StringRecord]) -> io::Result<()> {
    let mut out = BufWriter::new(File::create(path)?);
    write!(out, "{{\"total_count\": {}, \"decisions\": [", rows.len())?;
    for (position, row) in rows.iter().enumerate() {
        let decision =
            json!({"src_id": &row[1], "tgt_id": &row[2], "relation_context": context(row)});
        write!(out, "{}{decision}", if position == 0 { "" } else { ", " })?;
    }
    write!(out, "]}}")?;
    out.flush()
}

/// With a node for each object, and as many fields as a server writes.
fn graph(path: &Path, rows: &[csv::StringRecord]) -> io::Result<()> {
    let mut out = BufWriter::new(File::create(path)?);
    let data = |values: &[&str]| {
        let field = |(key, value)| format!("  <data key=\"d{key}\">{value}</data>\n");
        values.iter().enumerate().map(field).collect::<String>()
    };
    let keys = r#"<key id="d0" for="edge" attr.name="keywords"/><key id="d6" for="edge" attr.name="relation_context"/>"#;
    writeln!(out, "<graphml>{keys}<graph>")?;
    for row in rows {
        let (action, actor, object, context) = (&row[0], &row[1], &row[2], context(row));
        let (trace, by) = (
            context["decision_trace"].as_str().unwrap_or(""),
            "emit_decision_trace",
        );
        let node = data(&[object, "ENTITY", by, object, action]);
        let edge = data(&[
            action,
            trace,
            "1.0",
            by,
            action,
            "1798260771",
            &context.to_string(),
        ]);
        writeln!(out, "<node id=\"{object}\">\n{node}</node>")?;
        writeln!(
            out,
            "<edge source=\"{actor}\" target=\"{object}\">\n{edge}</edge>"
        )?;
    }
    write!(out, "</graph></graphml>")?;
    out.flush()
}
