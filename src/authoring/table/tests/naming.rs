//! A row's name says what the row is about, and goes on doing so.

use super::*;
use crate::authoring::{actions, rename};

fn names(workspace: &Workspace) -> Vec<String> {
    let rows = reading(workspace).table.rows;
    rows.into_iter().map(|row| row.name).collect()
}

/// With one row, which a scenario cites.
fn cited() -> Workspace {
    let rows = ["category: meals; total: > 75 => flag"];
    let base = with_table(&policy(expenses(), ""), false, &rows);
    let steps = json!([{"expect": {"rule": names(&base)[0]}}, {"expect": {"rule": "other"}}]);
    let scenario = json!({"name": "lunch", "steps": steps});
    let list = DocKind::Scenarios.key("scenarios");
    edited(&base, &[Edit::push(list, scenario)])
}

fn citations(workspace: &Workspace) -> [&str; 2] {
    let steps = DocKind::Scenarios.key("scenarios").index(0).key("steps");
    [0, 1].map(|it| (workspace.documents).text(&steps.index(it).key("expect").key("rule")))
}

fn with_row(base: &Workspace, line: &str) -> Workspace {
    let mut table = reading(base).table;
    table.rows[0] = Row {
        name: table.rows[0].name.clone(),
        ..row(base, line)
    };
    edited(base, &write(base, &table).unwrap().edits)
}

#[test]
fn a_new_row_is_named_for_what_it_tests() {
    let long = format!("category: meals; memo: contains {} => flag", "x".repeat(50));
    let expected = [
        (
            "category: meals, hotel; total: > 75; receipt: no => flag",
            "Flag: category meals or hotel, high total, no receipt",
        ),
        ("total: [5..9) => reject", "Reject: middle total"),
        ("total: < 2 => reject", "Reject: low total"),
        ("total: < 1 => reject", "Reject: low total (2)"),
        ("actor: not(Ann) => reject", "Reject: actor not Ann"),
        ("memo: contains “5\"” => flag", "Flag: memo contains 5'"),
        (&long, "Flag: category meals and more"),
        (" => flag", "Flag: any call"),
    ];
    let workspace = with_table(&policy(expenses(), ""), false, &expected.map(|it| it.0));
    assert_eq!(names(&workspace), expected.map(|it| it.1));
}

#[test]
fn the_name_outlives_a_new_limit_and_follows_any_other_edit() {
    let base = cited();
    let moved = with_row(&base, "category: meals; total: >= 90 => flag");
    assert_eq!(names(&moved), ["Flag: category meals, high total"]);
    let other = with_row(&base, "category: hotel; total: > 75 => reject");
    let name = "Reject: category hotel, high total";
    assert_eq!(names(&other), [name]);
    assert_eq!(citations(&other), [name, "other"]);
}

#[test]
fn the_name_follows_a_renamed_param() {
    let (base, action) = (cited(), actions::list().index(0));
    let change = rename::param(&base, &action, &action.key("params").index(1), "sum");
    let renamed = edited(&base, &followed(&base, change).edits);
    let name = "Flag: category meals, high sum";
    assert_eq!(names(&renamed), [name]);
    assert_eq!(citations(&renamed), [name, "other"]);
}
