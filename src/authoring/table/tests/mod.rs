//! Tables do what they say, and come back as they were written.

mod approvals;
mod consequences;
mod editing;
mod following;
mod importing;
mod naming;
mod random_tables;
mod reading;
mod refusing;
mod reviewing;
mod sharing;
mod stored;

use serde_json::json;

use super::*;
use crate::condition::recover::{TableReading, read_table};
use crate::condition::{Column, parse_outcome};
use crate::document::Json;
use crate::testing::{call, edited, policy, run};

fn expenses() -> Json {
    json!([
        {"name": "category", "kind": "enum", "required": true, "enum_values": ["meals", "hotel", "travel"]},
        {"name": "total", "kind": "money", "required": true, "minimum": 0, "maximum": 100_000},
        {"name": "receipt", "kind": "boolean"},
        {"name": "memo", "kind": "text"},
    ])
}

fn act(workspace: &Workspace) -> &Action {
    workspace.actions().next().unwrap()
}

fn reading(workspace: &Workspace) -> TableReading {
    read_table(workspace, act(workspace))
}

/// A row written as `total: > 5; category: meals => flag`.
fn row(workspace: &Workspace, line: &str) -> Row {
    let (cells, outcome) = line.split_once("=>").unwrap();
    let (outcome, needs) = parse_outcome(outcome, &[]).unwrap();
    let mut row = Row {
        needs,
        ..Row::new(Vec::new(), outcome, "")
    };
    for (label, text) in cells.split(';').filter_map(|cell| cell.split_once(':')) {
        let columns = Column::all(act(workspace));
        let column = columns.iter().find(|it| it.label == label.trim()).unwrap();
        row.set(&column.subject, column.parse(text).unwrap());
    }
    row
}

fn table(workspace: &Workspace, is_first_match: bool, lines: &[&str]) -> Table {
    Table {
        action: act(workspace).name.clone(),
        is_first_match,
        rows: lines.iter().map(|line| row(workspace, line)).collect(),
    }
}

pub fn with_table(base: &Workspace, is_first_match: bool, lines: &[&str]) -> Workspace {
    edited(
        base,
        &write(base, &table(base, is_first_match, lines))
            .unwrap()
            .edits,
    )
}

/// The table's rows as `row` takes them.
fn lines(workspace: &Workspace) -> Vec<String> {
    let columns = Column::all(act(workspace));
    let line = |row: &Row| {
        let cells = columns.iter().map(|it| (&it.label, it.print(row)));
        let cells = cells
            .filter(|it| !it.1.is_empty())
            .map(|it| format!("{}: {}", it.0, it.1));
        let (outcome, off) = (row.outcome_text(), if row.is_on { "" } else { " (off)" });
        format!("{} => {outcome}{off}", cells.collect::<Vec<_>>().join("; "))
    };
    reading(workspace).table.rows.iter().map(line).collect()
}

fn verdict(workspace: &Workspace, args: Json) -> String {
    run(workspace, &call(&act(workspace).name, args))
        .verdict()
        .to_string()
}

fn text(workspace: &Workspace) -> &str {
    &workspace.policy.as_ref().unwrap().text
}

const TIERS: [&str; 3] = [
    "category: meals; total: <= $50 => pass",
    "total: <= $500 => flag",
    " => reject",
];

fn tiers() -> Workspace {
    with_table(&policy(expenses(), ""), true, &TIERS)
}
