//! What the prover cannot settle ends as unknown, and never as proved.

use serde_json::json;

use crate::analysis::solver::{Obstacle, Unknown};
use crate::analysis::{PolicyDiff, check};
use crate::engine::diagnostic::Code;
use crate::engine::rules::similarity::Scoring;
use crate::engine::workspace::Workspace;
use crate::progress::Progress;
use crate::report::guarantee::ProofWords;
use crate::testing::{policy, rule, sample, workspace};

fn under(condition: &str) -> Workspace {
    let params = json!([
        {"name": "total", "kind": "money", "required": true, "minimum": 1, "maximum": 1000},
        {"name": "rate", "kind": "percent", "required": true, "minimum": 0.01, "maximum": 1},
        {"name": "parcels", "kind": "integer"},
        {"name": "why", "kind": "text"},
    ]);
    policy(params, &rule("r", condition, "reject()"))
}

fn diff(old: &Workspace, new: &Workspace) -> crate::analysis::diff::Changes {
    PolicyDiff::between(
        (old, &Scoring::default()),
        (new, &Scoring::default()),
        &Progress::default(),
    )
    .verdicts
}

#[test]
fn what_is_not_followed_is_named_and_no_rule_is_called_dead_for_it() {
    for (condition, expected) in [
        ("amount * percent == 77.7", Obstacle::Arithmetic),
        ("amount % 97 == 13", Obstacle::Arithmetic),
        ("sim(decision_trace, \"RISK\") > 0.4", Obstacle::Score),
        (
            "\"parcels=3\" in decision_trace and \"17\" in decision_trace",
            Obstacle::Digits,
        ),
        ("src[2:4] == \"zz\"", Obstacle::Other),
    ] {
        let report = check(&under(condition), &Scoring::default(), &Progress::default());
        assert!(
            matches!(report.unknowns.first(), Some(Unknown::Rule { obstacle, .. }) if *obstacle == expected),
            "{condition}"
        );
        assert!(
            report
                .findings
                .iter()
                .all(|finding| finding.code != Code::RuleNeverFires),
            "{condition}"
        );
    }
}

#[test]
fn a_condition_that_is_a_pair_is_proved_to_do_nothing() {
    let same = diff(&under("amount > 50,000"), &under("False"));
    assert!(same.changes.is_empty() && same.unknowns.is_empty());
}

#[test]
fn a_rule_that_is_not_followed_hinders_a_diff_only_if_it_or_its_inputs_change() {
    let scored = "sim(decision_trace, \"RISK\") > 0.4";
    let same = diff(&under(scored), &under(&format!("True and {scored}")));
    assert!(same.changes.is_empty() && same.unknowns.is_empty());
    assert!(
        !diff(&under(scored), &under(&scored.replace('4', "5")))
            .unknowns
            .is_empty()
    );
    let keyed = |keyword: &str| {
        let rules = json!({"dsl": rule("r", "sim(relation_type, \"RISK\") > 0.4", "reject()"), "concepts": {"RISK": ["risky"]}});
        workspace(
            json!({"actions": {"actions": [{"name": "Act", "relation_type": keyword}]}, "rules": rules}),
        )
    };
    assert!(!diff(&keyed("DANGER"), &keyed("SAFE")).unknowns.is_empty());
}

/// Each rule pairs two words that stand far apart in the diagrams' order, which doubles their size.
#[test]
fn a_hard_policy_runs_out_of_budget() {
    let words = |letter: char| {
        (0..26).map(move |at| format!("\"{letter}{}z\" in decision_trace", char::from(b'A' + at)))
    };
    let every_word = rule(
        "all",
        &words('p')
            .chain(words('q'))
            .collect::<Vec<_>>()
            .join(" and "),
        "notify()",
    );
    let pairs: Vec<String> = words('p')
        .zip(words('q'))
        .map(|(one, other)| format!("{one} and {other}"))
        .collect();
    let hard = policy(
        json!([{"name": "why", "kind": "text"}]),
        &(every_word + &rule("pairs", &pairs.join(" or "), "reject()")),
    );
    let report = check(&hard, &Scoring::default(), &Progress::default());
    assert!(report.unknowns.contains(&Unknown::Budget) && report.is_sampled());
    assert!(
        report
            .findings
            .iter()
            .all(|it| ![Code::RuleNeverFires, Code::ActionUngoverned].contains(&it.code))
    );
}

#[test]
fn a_cancelled_proof_proves_nothing() {
    let (scoring, progress) = (Scoring::default(), Progress::default());
    progress.cancel();
    assert_eq!(
        Vec::from_iter(check(&sample(), &scoring, &progress).unknowns),
        [Unknown::Cancelled]
    );
    let cancelled = PolicyDiff::between(
        (&under("amount > 5"), &scoring),
        (&under("amount > 6"), &scoring),
        &progress,
    );
    assert!(!cancelled.verdicts.unknowns.is_empty());
    let proofs = crate::analysis::guarantee::prove_all(&sample(), &scoring, &progress).proofs;
    assert_eq!(
        proofs
            .iter()
            .map(|proof| proof.result())
            .collect::<Vec<_>>(),
        ["unknown"; 4]
    );
}
