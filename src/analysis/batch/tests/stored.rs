//! Stored decisions, rebuilt as calls or marked.

use proptest::prelude::*;

use super::super::stored::{History, StoredDecision};
use super::*;
use crate::document::Json;
use crate::engine::sandbox::{Call, Context};

fn catalog(params: &Json, effect: &str, dsl: &str) -> Workspace {
    let action = json!({"name": "Act", "effect": effect, "params": params});
    testing::workspace(json!({"actions": {"actions": [action]}, "rules": {"dsl": dsl}}))
}

fn history(context: Context, keyword: Option<&str>) -> Batch {
    let decision = StoredDecision {
        ends: ["Order#1".into(), "Sarah".into()],
        keyword: keyword.map(Into::into),
        context,
        ..StoredDecision::default()
    };
    Batch::Stored(History {
        decisions: vec![decision],
        ..History::default()
    })
}

/// What a server with this workspace stores after these calls between Sarah and Order#1.
fn stored_after(workspace: &Workspace, calls: &[Call]) -> Batch {
    let requests: Vec<_> = calls.iter().cloned().map(Into::into).collect();
    history(
        Context::clone(&testing::replay(workspace, &requests).gated.unwrap().context),
        None,
    )
}

fn backtest(old: &Workspace, args: Json, new: &Workspace) -> Trial {
    trials(new, &stored_after(old, &[testing::call("Act", args)])).remove(0)
}

fn args_of(trial: &Trial) -> Option<Json> {
    trial.call().map(|call| call.args.clone().into())
}

fn params() -> Json {
    json!([
        {"name": "memo", "kind": "text"},
        {"name": "code", "kind": "string"},
        {"name": "total", "kind": "money"},
        {"name": "note", "kind": "text"},
        {"name": "nights", "kind": "integer"},
        {"name": "class", "kind": "enum", "enum_values": ["a", "a, b=c"]},
    ])
}

#[test]
fn text_that_poses_as_an_argument_is_told_apart_by_the_stored_context() {
    let old = catalog(&params(), "a claim", "");
    let args = json!({"memo": "x, total=5.0) — y", "code": "007", "total": 2e6, "nights": 2, "class": "a, b=c"});
    for effect in ["a claim", "another effect", ""] {
        let trial = backtest(&old, args.clone(), &catalog(&params(), effect, ""));
        assert_eq!(args_of(&trial), Some(args.clone()));
        assert_eq!(trial.summary.amount, Some(2e6));
    }
}

#[test]
fn a_trace_that_reads_in_two_ways_is_marked_and_judged_by_the_rules() {
    let dsl = rule("large", "amount > 100", "flag()");
    let workspace = catalog(&params(), "", &dsl);
    for code in ["x, nights=1", "x, gone=1", "x, total=5.0"] {
        let args = json!({"code": code, "total": 500, "nights": 2});
        let summary = backtest(&workspace, args, &workspace).summary;
        assert_eq!(
            (summary.mark, summary.standing()),
            (Some(Mark::AmbiguousTrace), FLAG)
        );
        assert_eq!((summary.is_rebuilt(), summary.amount), (false, Some(500.0)));
    }
}

#[test]
fn a_string_that_may_hold_an_omitted_param_is_marked() {
    let old = catalog(&params(), "", "");
    let judged = |args: Json, key: &str, value: Json| {
        let mut params = params();
        params[4][key] = value;
        let summary = backtest(&old, args, &catalog(&params, "", "")).summary;
        (summary.mark, summary.standing())
    };
    let (injection, marked) = (json!({"code": "x, nights=9"}), Some(Mark::AmbiguousTrace));
    assert_eq!(
        judged(injection.clone(), "maximum", json!(10)),
        (marked, PASS)
    );
    assert_eq!(
        judged(injection, "maximum", json!(5)),
        (marked, Standing::Undecided)
    );
    // The string cannot reach past an argument that the context confirms, or that no call may leave out.
    let apart = json!({"code": "x", "total": 5, "nights": 9});
    assert_eq!(judged(apart, "maximum", json!(10)), (None, PASS));
    let plain = json!({"code": "x", "nights": 9});
    assert_eq!(judged(plain, "required", json!(true)), (None, PASS));
}

#[test]
fn an_inherited_amount_does_not_confirm_another_in_a_string() {
    let workspace = catalog(&params(), "", "");
    let calls = [json!({"total": 500}), json!({"code": "x, total=5.0"})];
    let batch = stored_after(&workspace, &calls.map(|it| testing::call("Act", it)));
    let mark = trials(&workspace, &batch)[0].summary.mark;
    assert_eq!(mark, Some(Mark::AmbiguousTrace));
}

#[test]
fn a_changed_catalog_refuses_what_no_longer_fits() {
    let old = catalog(&params(), "", "");
    let args = || json!({"total": 500, "nights": 2});
    let renamed = json!([{"name": "sum", "kind": "money", "required": true}]);
    let verdict = |new: &Workspace| backtest(&old, args(), new).summary.verdict;
    assert_eq!(
        verdict(&catalog(&renamed, "", "")),
        Some(Verdict::Status(400))
    );
    let without_action = backtest(&old, args(), &testing::sample()).summary;
    assert_eq!(without_action.verdict, Some(Verdict::Status(404)));
    assert_eq!(without_action.amount, Some(500.0));
}

#[test]
fn a_call_that_inherited_an_amount_is_not_said_to_go_through() {
    let calls = [json!({"total": 500}), json!({"nights": 1})].map(|it| testing::call("Act", it));
    let batch = stored_after(&catalog(&params(), "", ""), &calls);
    let dsl = rule("cap", "amount is not None and amount > 100", "reject()");
    let summary = trials(&catalog(&params(), "", &dsl), &batch)
        .remove(0)
        .summary;
    assert_eq!(summary.verdict, Some(Verdict::Gate(Outcome::Pass)));
    assert_eq!(
        (summary.mark, summary.standing()),
        (Some(Mark::Inherited), Standing::Undecided)
    );
    assert!(summary.may_be_refused());
}

#[test]
fn a_decision_that_is_no_action_is_undecided_only_where_its_edge_matters() {
    let standing = |condition: &str, keyword| {
        let context = Context {
            decision_trace: Some("Chosen on price".into()),
            provenance: Some("action:Act".into()),
            confidence_score: 0.3,
            ..Context::default()
        };
        let workspace = catalog(&params(), "", &rule("r", condition, "reject()"));
        trials(&workspace, &history(context, keyword))[0]
            .summary
            .standing()
    };
    let chosen = "relation_type == \"CHOSE\" and confidence < 0.5";
    assert_eq!(standing("confidence < 0.5", None), REJECT);
    assert_eq!(standing(chosen, Some("CHOSE")), REJECT);
    assert_eq!(standing(chosen, None), Standing::Undecided);
    assert_eq!(
        standing("relation_type == \"CHOSE\" and amount > 5", None),
        PASS
    );
    assert_eq!(
        standing("src == \"Sarah\"", Some("CHOSE")),
        Standing::Undecided
    );
}

#[test]
fn a_stored_move_opens_with_a_role_and_a_state_that_allow_it() {
    let sample = testing::sample();
    let moves = ["confirmed", "shipped"].map(|to| testing::call("MoveOrder", json!({"to": to})));
    let credit = Call {
        role: Some(Some("manager".into())),
        satisfied_preconditions: vec!["credit_checked".into()],
        ..testing::call("ExtendCredit", json!({"limit": 200_000}))
    };
    for (calls, standing) in [(&moves[..], PASS), (&[credit], FLAG)] {
        let comparison = compare(stored_after(&sample, calls), None, &sample);
        let opened = open_row(&comparison, 0, &Sandbox::default()).unwrap();
        assert_eq!(
            (comparison.now.standing(0), opened.is_faithful),
            (standing, true)
        );
    }
}

proptest! {
    #![proptest_config(crate::testing::seeded(200))]

    /// A `string` leaves no sentence behind, so only its pieces that pose as arguments are beyond telling.
    #[test]
    fn text_arguments_are_rebuilt_exactly_or_marked(
        memo in "(x|, |=|\\)| — |, total=5.0|, note=y|, nights=1){1,5}",
        note in proptest::option::of("(y|, |=|\\)| — |, memo=x|, class=a){1,5}"),
        effect in "(|a claim|a \\(b\\) — c)",
        is_effect_kept: bool,
    ) {
        let mut args = json!({"memo": memo, "total": 12.5});
        if let Some(note) = note {
            args["note"] = note.into();
        }
        let new = catalog(&params(), if is_effect_kept { &effect } else { "new" }, "");
        let rebuilt = args_of(&backtest(&catalog(&params(), &effect, ""), args.clone(), &new));
        prop_assert!(rebuilt == Some(args) || rebuilt.is_none() && !is_effect_kept, "{rebuilt:?}");
    }
}
