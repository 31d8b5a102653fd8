//! Every number that a caller can send is taken like one of an argument's cases.

use proptest::prelude::*;
use proptest::sample::select;
use serde_json::json;

use crate::analysis::solver::{Question, Solver};
use crate::document::Json;
use crate::engine::rules::similarity::Scoring;
use crate::progress::Progress;
use crate::testing::{call, policy, rule, run};

const LIMITS: [f64; 14] = [
    0.0, 0.05, 0.07, 0.155, 1.0, 2.5, 3.0, 9.99999, 20.0, 500.0, 123_456.7, 999_999.0, 3e6, -40.0,
];

/// Near the limits, their mirror images and the powers of ten, at every size.
fn a_number() -> impl Strategy<Value = f64> {
    let nudges = select(vec![
        0.0, 1e-9, -1e-9, 3e-6, -3e-6, 6e-6, -6e-6, 1e-3, -1e-3, 0.2, -0.2,
    ]);
    let size = prop_oneof![Just(0), Just(0), -20..20, -300..300];
    (
        prop_oneof![select(&LIMITS[..]), 1.0..10.0],
        nudges,
        size,
        any::<bool>(),
        any::<bool>(),
    )
        .prop_map(|(base, nudge, size, is_negative, is_whole)| {
            let number =
                base * (1.0 + nudge) * 10_f64.powi(size) * if is_negative { -1.0 } else { 1.0 };
            if is_whole { number.round() } else { number }
        })
}

proptest! {
    #![proptest_config(crate::testing::seeded(60))]

    #[test]
    fn some_case_fires_the_same_rules(
        kind in select(vec!["money", "percent"]),
        tests in prop::collection::vec((select(vec!["amount", "percent"]), select(vec![">", ">=", "=="]), select(&LIMITS[..])), 1..4),
        range in prop::option::of((select(&LIMITS[..]), select(&LIMITS[..]), select(vec![1.0, -1.0, 1e7, -1e-7]))),
        numbers in prop::collection::vec(a_number(), 150),
    ) {
        let mut param = json!({"name": "n", "kind": kind, "required": true});
        if let Some((one, other, factor)) = range {
            (param["minimum"], param["maximum"]) = ((one * factor).min(other * factor).into(), (one * factor).max(other * factor).into());
        }
        let conditions = tests.iter().map(|(fact, op, limit)| format!("{fact} {op} {limit}")).chain(["\"e-\" in quantitative_data".into()]);
        let workspace = policy(json!([param]), &conditions.enumerate().map(|(at, it)| rule(&at.to_string(), &it, "flag()")).collect::<String>());
        let fate = |sent: &Json| {
            let run = run(&workspace, &call("Act", json!({"n": sent})));
            let rules = run.decision().into_iter().flat_map(|it| &it.runs).map(|it| (it.rule, it.result.outcome()));
            (run.status(), rules.collect::<Vec<_>>())
        };
        let (scoring, progress) = (Scoring::default(), Progress::default());
        let solver = Solver::new(&[(&workspace, &scoring)], Question::default(), &progress);
        let known: Vec<_> = solver.model(&solver.groups[0]).arguments[0].cases.iter().map(|case| fate(&case.sent)).collect();
        for number in numbers.into_iter().filter(|number| number.is_finite()) {
            prop_assert!(known.contains(&fate(&number.into())), "{number:e} gives {:?}", fate(&number.into()));
        }
    }
}
