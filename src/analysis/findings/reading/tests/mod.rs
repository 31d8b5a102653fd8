//! What the tests of the reading findings share.

mod files;
mod meaning;
mod rule_text;

use serde_json::json;

use super::*;
use crate::document::{DocKind, Edit, Json};
use crate::testing::{rule, sample, workspace};

fn findings(workspace: &Workspace) -> Vec<Finding> {
    read(workspace, &RuleLints::of(workspace)).sorted()
}

fn codes(workspace: &Workspace) -> Vec<&'static str> {
    findings(workspace)
        .iter()
        .map(|it| it.code.name())
        .collect()
}

fn edited(workspace: &Workspace, edits: &[Edit]) -> Workspace {
    workspace.recompile(&workspace.documents.edited(edits))
}

/// The workspace after the fix of its one finding, which must have this code and leave none.
#[track_caller]
fn mended(workspace: &Workspace, code: &str) -> Workspace {
    let text = workspace.documents[DocKind::Rules].text();
    assert_eq!(codes(workspace), [code], "{text:?}");
    let finding = findings(workspace).remove(0);
    assert!(finding.fix_label().is_some(), "no fix for {text:?}");
    let mended = edited(workspace, &finding.fix);
    let text = mended.documents[DocKind::Rules].text();
    assert_eq!(codes(&mended), [""; 0], "{text:?}");
    mended
}

fn under(dsl: &str) -> Workspace {
    let list = |name: &str, values: Json| json!({"name": name, "kind": "enum", "required": true, "enum_values": values});
    let actions = json!([
        {"name": "Pay", "relation_type": "PAID", "policy_ref": "Payments ", "params": [
            {"name": "paid", "kind": "boolean", "required": true},
            {"name": "prepaid", "kind": "boolean", "required": true},
            {"name": "total", "kind": "money", "required": true, "maximum": 50000},
            {"name": "discount", "kind": "percent", "required": true, "maximum": 1},
            list("region", json!(["EU", "EU-north", "south"])),
            {"name": "boxes", "kind": "integer", "maximum": 20},
        ]},
        {"name": "PayLater", "relation_type": "UNPAID", "effect": "sets region=none", "params": [list("region", json!(["west"]))]},
        {"name": "Approve2", "relation_type": "APPROVED"},
    ]);
    workspace(
        json!({"actions": {"actions": actions}, "rules": {"dsl": dsl, "concepts": {"A": ["a"]}}}),
    )
}

fn rejecting(condition: &str) -> Workspace {
    under(&rule("r", condition, "reject()"))
}

#[test]
fn the_sample_reads_clean() {
    assert_eq!(codes(&sample()), [""; 0]);
}
