//! Edits that span documents leave a sound workspace that does what was asked.

use proptest::prelude::*;
use proptest::test_runner::RngSeed;
use serde_json::json;

use super::recipes::{Answers, Recipe};
use super::*;
use crate::analysis::{self, scenario};
use crate::condition::{Condition, Op, Row, Subject};
use crate::document::DocKind;
use crate::engine::diagnostic::Severity;
use crate::engine::rules::Outcome;
use crate::engine::rules::similarity::Scoring;
use crate::engine::sandbox::Call;
use crate::engine::workspace::Workspace;
use crate::progress::Progress;
use crate::testing::{call, policy, rule, run, sample};

fn after(workspace: &Workspace, edits: &[Edit]) -> Workspace {
    workspace.recompile(&workspace.documents.edited(edits))
}

fn alarm_count(workspace: &Workspace) -> usize {
    analysis::check(workspace, &Scoring::default(), &Progress::default())
        .findings
        .iter()
        .filter(|it| it.severity != Severity::Info)
        .count()
}

#[test]
fn a_rename_leaves_no_reference_behind() {
    let (old, list) = (sample(), actions::list());
    for (name, change) in [
        (
            "ApproveOrder",
            rename::action(&old, &list.index(0), "Renamed"),
        ),
        (
            "ExtendCredit",
            rename::action(&old, &list.index(4), "Renamed"),
        ),
        (
            "\"discount\"",
            rename::param(
                &old,
                &list.index(0),
                &list.index(0).key("params").index(0),
                "Renamed",
            ),
        ),
        (
            "\"to_param\": \"to\"",
            rename::param(
                &old,
                &list.index(1),
                &list.index(1).key("params").index(0),
                "Renamed",
            ),
        ),
        ("APPROVAL", rename::concept(&old, "APPROVAL", "Renamed")),
        (
            "\"Order\"",
            rename::object_type(
                &old,
                &DocKind::Ontology.key("object_types").index(0),
                "Renamed",
            ),
        ),
        ("\"manager\"", rename::role(&old, "manager", "Renamed")),
        ("\"user\"", rename::role(&old, "user", "Renamed")),
        (
            "\"confirmed\"",
            rename::state(
                &old,
                "Order",
                &DocKind::Lifecycle
                    .key("machines")
                    .key("Order")
                    .key("states")
                    .index(1),
                "Renamed",
            ),
        ),
    ] {
        let new = after(&old, &change.edits);
        assert!(
            DocKind::ALL.iter().all(|kind| !new.documents[*kind]
                .text()
                .unwrap_or_default()
                .contains(name)),
            "{name}"
        );
        assert!(
            scenario::run_all(&new, &Scoring::default())
                .trials
                .iter()
                .all(|trial| trial.mismatches.is_empty()),
            "{name}"
        );
        assert_eq!(alarm_count(&new), 1, "{name}");
    }
}

#[test]
fn a_rename_that_changes_the_edge_keyword_says_so_and_keeps_its_rules() {
    let old = policy(
        json!([]),
        &rule("r", "relation_type == \"ACT\"", "reject()"),
    );
    let change = rename::action(&old, &actions::list().index(0), "Do\"it");
    assert!(change.remark.unwrap().contains("from ACT to DO\"IT"));
    assert_eq!(
        run(&after(&old, &change.edits), &call("Do\"it", json!({}))).status(),
        422
    );
}

#[test]
fn deleting_or_duplicating_an_action_keeps_the_workspace_sound() {
    assert_eq!(
        alarm_count(&after(&sample(), &actions::delete(&sample(), 3).edits)),
        0
    );
    let copied = after(&sample(), &actions::duplicate(&sample(), 3).edits);
    assert_eq!(
        run(
            &copied,
            &call("IssueRefundCopy", json!({"amount": 60000, "reason": "x"}))
        )
        .status(),
        422
    );
}

#[test]
fn recipes_write_rules_that_raise_no_warning() {
    let params = json!([{"name": "discount", "kind": "percent"}, {"name": "total", "kind": "float"}, {"name": "why", "kind": "string"}]);
    let base = policy(params, "");
    let answers = Answers {
        recipe: Recipe::RequireReason,
        action: "Act".into(),
        param: "why".into(),
        rejects: true,
        reason: "It's \"no\"\\".into(),
        ..Answers::default()
    };
    let workspace = after(&base, &recipes::plan(&base, &answers).unwrap().edits);
    assert_eq!(alarm_count(&workspace), 0);
    let giving = |why: &str| run(&workspace, &call("Act", json!({"why": why})));
    assert_eq!(
        &*giving("  ").audit().unwrap().cause.unwrap().1,
        answers.reason
    );
    assert_eq!(giving("Because").status(), 200);
    let answers = Answers {
        recipe: Recipe::MatchConcept,
        concept: "act".into(),
        limit: "0.5".into(),
        ..Answers::default()
    };
    assert_eq!(
        run(
            &after(&base, &recipes::plan(&base, &answers).unwrap().edits),
            &call("Act", json!({}))
        )
        .verdict()
        .to_string(),
        "FLAG"
    );
}

#[test]
fn tiers_keep_the_actions_rules_and_bind_a_role_that_held_everything() {
    let base = crate::testing::workspace(json!({
        "actions": {"actions": [{"name": "Act", "params": [{"name": "total", "kind": "money", "required": true, "minimum": 0, "maximum": 9000}]}, {"name": "Other"}]},
        "rules": {"dsl": crate::testing::rule("review", "provenance == \"action:Act\" and amount > 100", "flag()")},
        "rbac": {"roles": {"user": ["*"], "boss": ["invoke:Act"]}},
    }));
    let tiers = vec![
        ("user".into(), "$500".into()),
        ("boss".into(), "5000".into()),
    ];
    let answers = Answers {
        recipe: Recipe::LimitsByRole,
        action: "Act".into(),
        param: "total".into(),
        tiers,
        ..Answers::default()
    };
    let workspace = after(&base, &recipes::plan(&base, &answers).unwrap().edits);
    assert_eq!(alarm_count(&workspace), 0);
    for (role, action, total, verdict) in [
        ("user", "ActAsUser", 200, "FLAG"),
        ("user", "ActAsUser", 501, "REJECT"),
        ("user", "Act", 50, "403"),
        ("user", "Other", 0, "PASS"),
        ("boss", "Act", 5000, "FLAG"),
        ("boss", "Act", 5001, "REJECT"),
    ] {
        let call = Call {
            role: Some(Some(role.into())),
            ..call(action, json!({"total": total}))
        };
        assert_eq!(
            run(&workspace, &call).verdict().to_string(),
            verdict,
            "{role} {action} {total}"
        );
    }
}

#[test]
fn limits_by_role_gives_each_tier_its_own_action() {
    let tiers = vec![
        ("user".into(), "$500".into()),
        ("support".into(), "100".into()),
    ];
    let answers = Answers {
        recipe: Recipe::LimitsByRole,
        action: "IssueRefund".into(),
        param: "amount".into(),
        tiers,
        ..Answers::default()
    };
    let workspace = after(
        &sample(),
        &recipes::plan(&sample(), &answers).unwrap().edits,
    );
    let status = |role: &str, action: &str| {
        run(
            &workspace,
            &Call {
                role: Some(Some(role.into())),
                ..call(action, json!({"amount": 300, "reason": "x"}))
            },
        )
        .status()
    };
    assert_eq!(
        [
            status("user", "IssueRefundAsUser"),
            status("user", "IssueRefund"),
            status("support", "IssueRefundAsSupport"),
            status("support", "IssueRefundAsUser")
        ],
        [200, 403, 422, 403]
    );
}

fn capped(workspace: &Workspace, action: &str, limit: u32) -> Workspace {
    let is_over = Condition::new(Subject::Argument("total".into()), Op::Greater, limit);
    let row = Row::new(vec![is_over], Outcome::Reject, "");
    after(
        workspace,
        &table::put(workspace, action, &[row]).unwrap().edits,
    )
}

#[test]
fn a_limit_is_read_as_meant_or_refused_with_both_readings() {
    let plan = |limit: &str| {
        let answers = Answers {
            recipe: Recipe::LimitsByRole,
            action: "IssueRefund".into(),
            param: "amount".into(),
            tiers: vec![("user".into(), limit.into())],
            ..Answers::default()
        };
        recipes::plan(&sample(), &answers)
    };
    assert!(plan("$1.234,50").unwrap().text.contains("> $1,234.50"));
    let refusal = plan("$10.000").unwrap_err().to_string();
    assert!(
        refusal.contains("10000") && refusal.contains("or 10."),
        "{refusal}"
    );
}

#[test]
fn a_cap_is_exact_even_where_the_gate_reads_no_amount() {
    let base = policy(json!([{"name": "total", "kind": "money"}]), "");
    let capped = capped(&base, "Act", 50);
    let status = |total: i32| run(&capped, &call("Act", json!({"total": total}))).status();
    assert_eq!([-2_000_000, -5, 2_000_000].map(status), [200, 200, 422]);
}

#[test]
fn a_required_reason_is_not_confused_with_a_longer_name() {
    let base = policy(json!([{"name": "sub_reason"}, {"name": "reason"}]), "");
    let answers = Answers {
        recipe: Recipe::RequireReason,
        param: "reason".into(),
        action: "Act".into(),
        rejects: true,
        ..Answers::default()
    };
    let workspace = after(&base, &recipes::plan(&base, &answers).unwrap().edits);
    let status = |args| run(&workspace, &call("Act", args)).status();
    assert_eq!(status(json!({"sub_reason": "", "reason": "x"})), 200);
    assert_eq!(status(json!({"sub_reason": "x", "reason": ""})), 422);
    assert_eq!(status(json!({"reason": ""})), 422);
}

#[test]
fn a_pasted_name_is_trimmed() {
    for pasted in [
        "APPROVED\r\n",
        "\u{feff} APPROVED\u{a0}",
        "\tAPPRO\u{200b}VED",
    ] {
        assert_eq!(trimmed_name(pasted), "APPROVED");
    }
    assert_eq!(trimmed_name("Sales \r\n policy"), "Sales policy");
}

proptest! {
    #![proptest_config(ProptestConfig { cases: 48, rng_seed: RngSeed::Fixed(1), failure_persistence: None, ..ProptestConfig::default() })]

    #[test]
    fn a_cap_binds_an_action_of_any_name_and_follows_its_rename(
        names in prop::array::uniform2(r#"[\x00\x07\x1b\n\r\t"'\\ #€\x{85}\x{2028}a]{1,5}"#)
    ) {
        let [old, new] = [format!("A{}", names[0]), format!("B{}", names[1])];
        let action = json!({"name": old, "params": [{"name": "total", "kind": "money"}]});
        let base = crate::testing::workspace(json!({"actions": {"actions": [action]}}));
        let capped = capped(&base, &old, 50);
        let renamed = after(&capped, &rename::action(&capped, &actions::list().index(0), &new).edits);
        for (workspace, name) in [(capped, old), (renamed, new)] {
            prop_assert!(!workspace.is_refused());
            let statuses = [50, 51].map(|total| run(&workspace, &call(&name, json!({"total": total}))).status());
            prop_assert_eq!(statuses, [200, 422]);
        }
    }
}
