//! No edit to the catalog switches a control off unasked.

use super::importing::assert_export_changes_nothing;
use super::*;
use crate::analysis::guarantee;
use crate::authoring::consequences::{Consequences, settled};
use crate::authoring::{actions, rename, scenarios};
use crate::document::Pointer;
use crate::testing::workspace;

const ROWS: [&str; 3] = [
    "category: meals; receipt: yes => pass",
    "category: meals, hotel; total: < 5, > 300 => reject",
    "memo: same as actor => reject",
];

fn base() -> Workspace {
    let step = |arguments: (&str, Json)| json!({"request": {"action": "Act", "object_ref": "A#1", arguments.0: arguments.1}});
    let when = json!([
        {"subject": "args.receipt", "op": "==", "value": false},
        {"subject": "args.category", "op": "in", "value": ["meals", "hotel"]},
    ]);
    let files = json!({
        "actions": {"actions": [{"name": "Act", "params": expenses()}, {"name": "Other", "params": expenses()}]},
        "guarantees": {"guarantees": [{"name": "Receipts", "actions": ["Act", "Other"], "when": when, "never": ["PASS"]}]},
        "scenarios": {"scenarios": [
            {"name": "Plain", "steps": [step(("args", json!({"category": "meals", "total": 9, "receipt": true})))]},
            {"name": "Raw", "steps": [step(("raw_args", json!(r#"{"category": "hotel", "total": NaN}"#)))]},
        ]},
    });
    with_table(&workspace(files), true, &ROWS)
}

fn param(index: usize) -> Pointer {
    actions::list().index(0).key("params").index(index)
}

fn settle(edit: Edit, remedy: Remedy) -> Workspace {
    edited(&base(), &settled(&base(), [edit].into(), remedy).edits)
}

fn sent(workspace: &Workspace, param: &str) -> Vec<Option<Json>> {
    scenarios::steps(workspace)
        .iter()
        .map(|it| it.argument(param))
        .collect()
}

#[test]
fn deleting_a_param_lists_its_uses_and_leaves_the_other_rows_in_force() {
    let found = Consequences::of(&base(), &[Edit::Remove(param(2))].into());
    assert_eq!(
        (found.rows.len(), &found.guarantees[..]),
        (1, &[("Receipts".into(), true)][..])
    );
    assert_eq!(Vec::from_iter(&found.scenarios), ["Plain"]);

    let dropped = settle(Edit::Remove(param(2)), Remedy::DropConditions);
    assert_eq!(lines(&dropped)[0], "category: meals => pass");
    assert!(guarantee::read(&dropped).errors.is_empty());
    assert_eq!(sent(&dropped, "receipt"), [None, None]);

    let off = settle(Edit::Remove(param(2)), Remedy::SwitchRowsOff);
    assert_eq!(
        reading(&off).table.rows[0].as_typed(),
        "pass when category: meals; receipt: yes"
    );
    assert_eq!(
        verdict(&off, json!({"category": "meals", "total": 301})),
        "REJECT"
    );
    assert_export_changes_nothing(&off);
    for workspace in [dropped, off] {
        assert_eq!(
            verdict(
                &workspace,
                json!({"category": "travel", "total": 9, "memo": "Sarah"})
            ),
            "REJECT"
        );
    }
}

#[test]
fn a_row_that_can_say_the_same_goes_on_whatever_the_remedy() {
    let value = Edit::Remove(param(0).key("enum_values").index(1));
    let kind = Edit::set(param(1).key("kind"), "integer");
    for (edit, row) in [
        (value, "category: meals; total: < $5, > $300 => reject"),
        (kind, "category: meals, hotel; total: < 5, > 300 => reject"),
    ] {
        let found = Consequences::of(&base(), &[edit.clone()].into());
        assert!(!found.is_empty() && !found.needs_remedy());
        assert_eq!(lines(&settle(edit, Remedy::SwitchRowsOff))[1], row);
    }
    let percent = Edit::set(param(1).key("kind"), "percent");
    assert!(Consequences::of(&base(), &[percent].into()).needs_remedy());
}

#[test]
fn an_edit_that_takes_nothing_in_use_asks_nothing() {
    let list = actions::list().index(0).key("params");
    for edit in [
        Edit::Remove(param(0).key("enum_values").index(2)),
        Edit::Move {
            list: list.clone(),
            from: 3,
            to: 0,
        },
        Edit::push(list, json!({"name": "extra", "kind": "string"})),
    ] {
        let change = Change::from([edit]);
        assert!(Consequences::of(&base(), &change).is_empty());
        assert_eq!(
            reading(&edited(&base(), &followed(&base(), change).edits)).table,
            reading(&base()).table
        );
    }
}

#[test]
fn a_renamed_param_splits_a_guarantee_that_another_action_shares_and_reaches_raw_arguments() {
    let change = rename::param(&base(), &actions::list().index(0), &param(0), "kind");
    let workspace = edited(&base(), &followed(&base(), change).edits);
    assert_eq!(lines(&workspace)[0], "kind: meals; receipt: yes => pass");
    assert_eq!(
        sent(&workspace, "kind"),
        [Some(json!("meals")), Some(json!("hotel"))]
    );
    assert!(guarantee::read(&workspace).errors.is_empty());
    let all = workspace
        .documents
        .get(&DocKind::Guarantees.key("guarantees"))
        .unwrap()
        .to_json();
    let about = |it: &Json| json!([it["name"], it["actions"], it["when"][1]["subject"]]);
    assert_eq!(
        about(&all[0]),
        json!(["Receipts", ["Other"], "args.category"])
    );
    assert_eq!(
        about(&all[1]),
        json!(["Receipts (Act)", ["Act"], "args.kind"])
    );
}

#[test]
fn every_saved_call_gets_the_value_of_a_new_required_param() {
    let new = json!({"name": "quotes", "kind": "integer", "required": true});
    let base = edited(
        &base(),
        &[Edit::push(actions::list().index(0).key("params"), new)],
    );
    let calls = scenarios::calls_lacking(&base, "Act", act(&base).param("quotes").unwrap());
    let workspace = edited(
        &base,
        &Vec::from_iter(calls.iter().map(|it| it.send("quotes", &json!(3)))),
    );
    assert_eq!(sent(&workspace, "quotes"), [Some(json!(3)), Some(json!(3))]);
    assert_eq!(sent(&workspace, "total"), sent(&base, "total"));
}
