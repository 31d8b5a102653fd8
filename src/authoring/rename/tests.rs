//! Rules, scenarios and guarantees say after a rename what they said before it.

use serde_json::json;

use super::*;
use crate::analysis::{guarantee, scenario};
use crate::document::Json;
use crate::testing::{rule, workspace};

fn base() -> Workspace {
    let region = |values: Json| json!({"name": "region", "kind": "enum", "enum_values": values});
    let to = json!({"name": "to", "kind": "enum", "enum_values": ["open", "paid"]});
    let conditions = [
        r#"provenance == "action:Pay" and "region=EU" in decision_trace"#,
        r#""region=EU)" not in decision_trace and "region=EU-north" in decision_trace"#,
        r#"relation_type in ["PAID", "X"] and src != "PAID" and "Payments" == policy_ref"#,
        r#"provenance == "action:Ship" and "region=EU" in decision_trace"#,
    ];
    let rules = conditions
        .iter()
        .enumerate()
        .map(|(at, it)| rule(&at.to_string(), it, "flag()"));
    let is = |subject: &str, value: &str| json!({"subject": subject, "op": "==", "value": value});
    let request = json!({"action": "Pay", "object_ref": "O", "role": "clerk", "args": {"to": "paid", "region": "EU"}});
    workspace(json!({
        "actions": {"actions": [
            {"name": "Pay", "relation_type": "PAID", "policy_ref": "Payments", "object_type": "Bill",
             "transition": {"to_param": "to"}, "params": [to, region(json!(["EU", "EU-north"]))]},
            {"name": "Ship", "params": [region(json!(["EU"]))]},
        ]},
        "rules": {"dsl": rules.collect::<String>()},
        "rbac": {"roles": {"clerk": ["*"]}},
        "lifecycle": {"machines": {"Bill": {"states": ["open", "paid"], "initial": "open", "transitions": [{"from": "open", "to": "paid"}]}}},
        "scenarios": {"scenarios": [{"name": "s", "steps": [{"request": request, "expect": {"rule": "0", "coerced": {"region": "EU"}}}]}]},
        "guarantees": {"guarantees": [
            {"name": "own", "actions": ["Pay"], "when": [is("args.region", "EU"), is("to", "paid")],
             "unless_after": {"actions": ["Pay", "Ship"], "when": [{"subject": "role", "op": "in", "value": ["clerk"]}]}},
            {"name": "all", "when": [is("args.region", "EU")]},
        ]},
    }))
}

fn pay() -> Pointer {
    actions::list().index(0)
}

/// The conditions and the guarantees after the change, which must leave the scenario passing.
#[track_caller]
fn after(change: &Change) -> (Vec<String>, Json) {
    let workspace = Workspace::compile(&base().documents.edited(&change.edits));
    let trials = scenario::run_all(&workspace, &Default::default()).trials;
    assert!(trials[0].mismatches.is_empty(), "{trials:?}");
    let rules = workspace.policy.iter().flat_map(|policy| &policy.rules);
    let guarantees = workspace
        .documents
        .get(&DocKind::Guarantees.key("guarantees"));
    (
        rules.map(|rule| rule.condition.text.clone()).collect(),
        guarantees.unwrap().to_json(),
    )
}

#[test]
fn an_enum_value_is_followed_and_kept_for_the_actions_that_still_have_it() {
    let (rules, guarantees) = after(&enum_value(
        &base(),
        &pay(),
        &pay().key("params").index(1),
        0,
        "Europe",
    ));
    assert_eq!(
        rules[0],
        r#"provenance == "action:Pay" and "region=Europe" in decision_trace"#
    );
    assert_eq!(
        rules[1],
        r#"("region=EU)" not in decision_trace and "region=Europe)" not in decision_trace) and "region=EU-north" in decision_trace"#
    );
    assert_eq!(
        rules[3],
        r#"provenance == "action:Ship" and "region=EU" in decision_trace"#
    );
    assert_eq!(guarantees[0]["when"][0]["value"], "Europe");
    assert_eq!(
        guarantees[1]["when"][0],
        json!({"subject": "args.region", "op": "in", "value": ["EU", "Europe"]})
    );
}

#[test]
fn a_keyword_or_policy_is_followed_only_where_it_is_tested() {
    let third = |change: Change| after(&change).0.remove(2);
    let rule = |keyword: &str, policy: &str| {
        format!(
            r#"relation_type in ["{keyword}", "X"] and src != "PAID" and "{policy}" == policy_ref"#
        )
    };
    assert_eq!(
        third(keyword(&base(), &pay(), "SETTLED")),
        rule("SETTLED", "Payments")
    );
    assert_eq!(third(keyword(&base(), &pay(), "")), rule("PAY", "Payments"));
    assert_eq!(
        third(policy(&base(), &pay(), "Bills")),
        rule("PAID", "Bills")
    );
    for left in [
        keyword(&base(), &pay(), "SHIP"),
        policy(&base(), &pay(), ""),
    ] {
        assert!(left.remark.as_ref().unwrap().contains("in '2'"));
        assert_eq!(third(left), rule("PAID", "Payments"));
    }
}

#[test]
fn guarantees_follow_actions_params_roles_and_states() {
    let renamed = after(&action(&base(), &pay(), "Settle")).1;
    assert_eq!(renamed[0]["actions"], json!(["Settle"]));
    assert_eq!(
        renamed[0]["unless_after"]["actions"],
        json!(["Settle", "Ship"])
    );
    let change = param(&base(), &pay(), &pay().key("params").index(1), "zone");
    assert_eq!(after(&change).1[0]["when"][0]["subject"], "args.zone");
    assert!(change.remark.unwrap().contains("'all'"));
    let renamed = after(&role(&base(), "clerk", "teller")).1;
    assert_eq!(
        renamed[0]["unless_after"]["when"][0]["value"],
        json!(["teller"])
    );
    let paid = DocKind::Lifecycle
        .key("machines")
        .key("Bill")
        .key("states")
        .index(1);
    assert_eq!(
        after(&state(&base(), "Bill", &paid, "done")).1[0]["when"][1]["value"],
        "done"
    );
}

#[test]
fn deleting_an_action_neither_widens_a_guarantee_nor_leaves_it_unreadable() {
    let total = |op: &str| json!({"subject": "args.total", "op": op});
    let (pay, ship) = (json!({"actions": ["Pay"]}), json!({"actions": ["Ship"]}));
    for (mut before, after) in [
        (pay.clone(), None),
        (json!({"after": pay}), None),
        (json!({"when": [total("present")]}), None),
        (json!({"actions": ["Pay", "Ship"]}), Some(ship.clone())),
        (json!({"unless_after": pay}), Some(json!({}))),
        (
            json!({"when": [total("absent")]}),
            Some(json!({"when": []})),
        ),
        (json!({"after": ship}), Some(json!({"after": ship}))),
    ] {
        before["name"] = "mine".into();
        before["never"] = json!(["PASS"]);
        let mut twin = before.clone();
        twin["name"] = "twin".into();
        let base = workspace(json!({
            "actions": {"actions": [{"name": "Pay", "params": [{"name": "total"}]}, {"name": "Ship"}]},
            "guarantees": {"guarantees": [before, twin]},
        }));
        let change = actions::delete(&base, 0);
        let left = Workspace::compile(&base.documents.edited(&change.edits));
        assert_eq!(guarantee::read(&left).errors, [], "{before}");
        let remark = change.remark.unwrap();
        assert_eq!(remark.contains("'mine' and 'twin'"), after.is_none());
        let named = |name: &str| {
            let mut guarantee = after.clone()?;
            (guarantee["name"], guarantee["never"]) = (name.into(), json!(["PASS"]));
            Some(guarantee)
        };
        let expected: Json = ["mine", "twin"].into_iter().filter_map(named).collect();
        let list = left.documents.get(&DocKind::Guarantees.key("guarantees"));
        assert_eq!(list.unwrap().to_json(), expected);
    }
}
