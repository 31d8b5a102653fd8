//! The cautions about what the server does not remember of an object's earlier calls.

use serde_json::json;

use crate::engine::rules::similarity::Scoring;
use crate::engine::sandbox::{Call, Sandbox};
use crate::testing::{call, rule, workspace};

/// The codes for an approval, after Sarah has submitted Claim#1.
fn codes(total: u32, actor: &str, object: &str, submitter: &str) -> Vec<&'static str> {
    let to = json!({"name": "to", "kind": "string"});
    let moves = json!([{"from": "new", "to": "submitted"}, {"from": "submitted", "to": "approved"}, {"from": "new", "to": "approved"}]);
    let workspace = workspace(json!({
        "actions": {"name": "claims", "actions": [
            {"name": "Submit", "object_type": "Claim", "transition": {"to_param": "to"}, "params": [to, {"name": "total", "kind": "money"}]},
            {"name": "Approve", "object_type": "Claim", "transition": {"to_param": "to"}, "params": [to, {"name": "submitter", "kind": "string"}]},
        ]},
        "lifecycle": {"machines": {"Claim": {"states": ["new", "submitted", "approved"], "initial": "new", "transitions": moves}}},
        "rules": {"dsl": rule("large", "amount > 2000", "flag(\"Ask finance\")") + &rule("barred", "src == \"Eve\"", "reject(\"No\")")},
    }));
    let by = |actor: &str, object: &str, call: Call| Call {
        actor: actor.into(),
        object_ref: object.into(),
        ..call
    };
    let submit = call("Submit", json!({"to": "submitted", "total": total}));
    let approve = call("Approve", json!({"to": "approved", "submitter": submitter}));
    let (mut sandbox, scoring) = (Sandbox::default(), Scoring::default());
    sandbox.apply(&workspace, &scoring, &by("Sarah", "Claim#1", submit).into());
    let approve = by(actor, object, approve);
    let run = sandbox.apply(&workspace, &scoring, &approve.clone().into());
    let found = run.unwrap().cautions(&approve);
    let codes = found.into_iter().map(|it| it.code);
    codes
        .filter(|it| ["moved-under-review", "maker-not-named"].contains(it))
        .collect()
}

#[test]
fn moving_a_flagged_object_is_pointed_out() {
    assert_eq!(
        codes(2500, "Tom", "Claim#1", "Sarah"),
        ["moved-under-review"]
    );
    assert!(codes(100, "Tom", "Claim#1", "Sarah").is_empty());
    assert!(codes(2500, "Tom", "Claim#2", "Sarah").is_empty());
    assert!(codes(2500, "Eve", "Claim#1", "Sarah").is_empty());
}

#[test]
fn a_maker_who_names_someone_else_is_pointed_out() {
    assert_eq!(codes(100, "Sarah", "Claim#1", "Tom"), ["maker-not-named"]);
    assert!(codes(100, "Sarah", "Claim#1", "Sarah").is_empty());
    assert!(codes(100, "Sarah", "Claim#2", "Tom").is_empty());
}
