//! On random small policies, whatever running calls shows, the prover must have found; and it must settle everything.
//!
//! The other direction needs no enumeration, since each witness is replayed. Set `PROPTEST_CASES` for a longer run.

use proptest::prelude::*;
use proptest::sample::select;
use serde_json::json;

use super::small_policies::{a_policy, a_rule, enumerate};
use crate::analysis::guarantee::{self, Standing};
use crate::analysis::plan::{Goal, Route, plan};
use crate::analysis::solver::{Constraints, Ending, Unknown};
use crate::analysis::{PolicyDiff, Reach, check};
use crate::document::{DocKind, Edit};
use crate::engine::rules::Outcome;
use crate::engine::rules::similarity::Scoring;
use crate::engine::sandbox::Verdict;
use crate::progress::Progress;
use crate::testing::replay;

fn settings() -> ProptestConfig {
    ProptestConfig {
        max_shrink_iters: 60,
        ..crate::testing::seeded(12)
    }
}

fn a_condition() -> impl Strategy<Value = serde_json::Value> {
    select(vec![
        json!({"subject": "args.total", "op": ">", "value": 500}),
        json!({"subject": "args.total", "op": "<=", "value": 450}),
        json!({"subject": "args.total", "op": "absent"}),
        json!({"subject": "args.rate", "op": ">=", "value": 0.2}),
        json!({"subject": "args.via", "op": "in", "value": ["slack"]}),
        json!({"subject": "args.why", "op": "contains", "value": "urgent"}),
        json!({"subject": "actor", "op": "!=", "value": "Tom"}),
        json!({"subject": "object", "op": "starts with", "value": "VIP"}),
        json!({"subject": "role", "op": "==", "value": "clerk"}),
        json!({"subject": "to", "op": "==", "value": "paid"}),
    ])
}

proptest! {
    #![proptest_config(settings())]

    #[test]
    fn a_diff_has_every_change_that_calls_show(old in a_policy(), other in a_rule(), edit in 0..6_usize, seed: u64) {
        let mut new = old.clone();
        match edit {
            0..3 => new.switches[edit] ^= true,
            3 => new.rules.push(other),
            4 => new.rules[0].1 = other.1,
            _ => new.rules[0] = other,
        }
        let counts_evidence = old.rules.iter().chain(&new.rules).any(|(when, _)| when.contains("evidence_count"));
        let (old, new, scoring) = (old.compile(), new.compile(), Scoring::default());
        let found = PolicyDiff::between((&old, &scoring), (&new, &scoring), &Progress::default()).verdicts;
        // Of evidence the prover follows only the count, which cannot tell how two versions' sentences overlap.
        let is_excused = |unknown: &Unknown| counts_evidence && *unknown == Unknown::Sequence;
        prop_assert!(found.unknowns.iter().all(is_excused), "{:?}", found.unknowns);
        for change in &found.changes {
            prop_assert_eq!([&old, &new].map(|side| replay(side, &change.witness).verdict()), [change.from, change.to]);
        }
        enumerate(&[&old, &new], seed, |runs| {
            let [before, after] = [0, 1].map(|side| runs[side].last().unwrap());
            let shown = (&before.action.as_ref().unwrap().name, before.verdict(), after.verdict());
            let change = found.changes.iter().find(|change| (&change.action, change.from, change.to) == shown);
            assert!(shown.1 == shown.2 || change.is_some_and(|it| it.witness.len() <= runs[0].len()), "{shown:?}");
        });
    }

    #[test]
    fn a_rule_that_fires_or_decides_is_never_said_not_to(policy in a_policy(), seed: u64) {
        let workspace = policy.compile();
        let report = check(&workspace, &Scoring::default(), &Progress::default());
        prop_assert!(report.unknowns.is_empty(), "{:?}", report.unknowns);
        let columns = report.coverage.columns();
        enumerate(&[&workspace], seed, |runs| {
            let run = runs[0].last().unwrap();
            let column = columns.iter().position(|names| names.contains(&run.action.as_ref().unwrap().name)).unwrap();
            for (own, outcome) in run.decision().into_iter().flat_map(|it| it.runs.iter().map(|own| (own, it.outcome))) {
                let decides = own.result.outcome() == outcome || own.result.outcome() == Outcome::Pass;
                let is_known = matches!(report.coverage.reach(own.rule, column), Reach::Fires { is_shadowed, .. } if !(decides && *is_shadowed));
                assert!(own.result.verbs().is_empty() || is_known, "rule {}", own.rule);
            }
        });
    }

    #[test]
    fn a_guarantee_that_calls_break_is_broken_by_no_more_of_them(
        policy in a_policy(),
        conditions in [a_condition(), a_condition(), a_condition()],
        shape in 0..8_u8,
        seed: u64,
    ) {
        let [first, second, earlier] = conditions;
        let mut written = json!({"name": "g", "when": [first, second], "never": if shape % 2 == 0 { vec!["PASS"] } else { vec!["PASS", "FLAG"] }});
        match shape / 2 {
            0 => written["after"] = json!({"when": [earlier], "same_actor": true}),
            1 => written["after"] = json!({"when": [earlier]}),
            2 => written["unless_after"] = json!({"when": [earlier]}),
            _ => {}
        }
        let workspace = policy.compile();
        let workspace = workspace.recompile(&workspace.documents.edited(&[Edit::push(DocKind::Guarantees.key("guarantees"), written)]));
        let proof = guarantee::prove_all(&workspace, &Scoring::default(), &Progress::default()).proofs.remove(0);
        let fewest = match &proof.standing {
            Standing::Broken(witness) => witness.calls.len(),
            Standing::Unknown(why) => panic!("{why:?}"),
            Standing::Holds | Standing::HoldsEmptily => usize::MAX,
        };
        enumerate(&[&workspace], seed, |runs| {
            assert!(!proof.guarantee.is_broken_by(&runs[0]) || fewest <= runs[0].len(), "{:?}", proof.standing);
        });
    }

    #[test]
    fn a_plan_is_as_short_as_any_sequence_that_gets_there(policy in a_policy(), forbids_review: bool, seed: u64) {
        let workspace = policy.compile();
        let constraints = Constraints { object: "VIP-1".into(), object_type: "Claim".into(), forbids_review, ..Constraints::default() };
        let goal = Goal { state: Some("paid".into()), action: None };
        let fewest = match plan(&workspace, &Scoring::default(), constraints, goal, &Progress::default()).unwrap().route {
            Route::Found(witness) => witness.calls.len(),
            Route::Impossible(blocked) if !blocked.is_empty() => usize::MAX,
            other => panic!("{other:?}"),
        };
        prop_assert!(fewest >= 2);
        enumerate(&[&workspace], seed, |runs| {
            let is_allowed = |run: &crate::engine::sandbox::Run| {
                &*run.object == "VIP-1" && Ending::of(run).succeeds() && !(forbids_review && run.verdict() == Verdict::Gate(Outcome::Flag))
            };
            let is_paid = runs[0].last().unwrap().movement.as_ref().is_some_and(|it| it.to.as_ref().unwrap().as_str() == Some("paid"));
            assert!(!(is_paid && runs[0].iter().all(is_allowed)) || fewest <= runs[0].len());
        });
    }
}
