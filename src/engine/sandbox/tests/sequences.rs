//! Random sequences of calls on the sample.

use std::cell::RefCell;
use std::collections::BTreeSet;

use proptest::prelude::*;
use proptest::sample::select;
use proptest::test_runner::TestRunner;
use proptest::{collection, option};
use serde_json::json;

use crate::document::Json;
use crate::engine::gateway::ActionStatus;
use crate::engine::rules::similarity::Scoring;
use crate::engine::sandbox::{Call, Sandbox};
use crate::engine::workspace::Workspace;
use crate::testing::seeded;
use crate::testing::{call, policy, rule, sample};

/// Mostly sound arguments, on few enough objects that calls meet.
fn calls(workspace: &Workspace) -> impl Strategy<Value = Call> + use<> {
    let odd = json!(["45%", 70000, "shipped", "cancelled", null, [1]]);
    let odd = option::weighted(0.3, select(odd.as_array().unwrap().clone()));
    let actions = select(workspace.actions().cloned().collect::<Vec<_>>());
    let roles = select(vec![None, Some(None), Some(Some("manager".to_owned()))]);
    let parts = (actions, collection::vec(odd, 8), 0..4, roles, any::<bool>());
    parts.prop_map(|(action, odd, object, role, is_reseller)| {
        let args = action
            .params
            .iter()
            .zip(odd)
            .map(|(param, odd)| (param.name.clone(), odd.unwrap_or_else(|| param.example())));
        Call {
            object_ref: format!("Order#{object}"),
            role,
            tenant: is_reseller.then(|| "reseller".into()),
            ..call(&action.name, args.collect())
        }
    })
}

fn graph(sandbox: &Sandbox) -> Json {
    json!([
        sandbox.state.edges().collect::<Vec<_>>(),
        sandbox.state.states().collect::<Vec<_>>()
    ])
}

#[test]
fn a_refused_call_never_changes_the_graph_or_runs_a_handler() {
    let (workspace, seen) = (sample(), RefCell::new(BTreeSet::new()));
    let sequences = collection::vec(calls(&workspace), 0..60);
    let replay = |calls: Vec<Call>| {
        let mut sandbox = Sandbox::default();
        for call in calls {
            let before = graph(&sandbox);
            let run = sandbox
                .apply(&workspace, &Scoring::default(), &call.into())
                .unwrap();
            prop_assert!(run.is_exact(), "the sample needs no model");
            seen.borrow_mut().insert(run.status());
            if run.status() != 200 {
                let outcome = run.outcome.as_ref().unwrap();
                prop_assert_eq!(graph(&sandbox), before);
                prop_assert_eq!(
                    (outcome.status, &outcome.output),
                    (ActionStatus::Denied, &None)
                );
                prop_assert_eq!(run.webhook_payload("w"), None);
            }
        }
        Ok(())
    };
    TestRunner::new(seeded(60)).run(&sequences, replay).unwrap();
    assert_eq!(
        seen.into_inner(),
        [200, 400, 403, 409, 422, 429, 500].into()
    );
}

#[test]
fn one_edge_joins_two_names_either_way_round_and_keeps_its_place_and_its_review() {
    let params = json!([{"name": "total", "kind": "money"}]);
    let workspace = policy(params, &rule("large", "amount > 100", "flag(\"large\")"));
    let mut sandbox = Sandbox::default();
    for (actor, object, total) in [("A", "B", 500), ("A", "C", 5), ("B", "A", 7)] {
        let call = Call {
            actor: actor.into(),
            object_ref: object.into(),
            ..call("Act", json!({"total": total}))
        };
        sandbox.apply(&workspace, &Scoring::default(), &call.into());
    }
    let edges = sandbox.state.edges().map(|edge| {
        let quantities = &edge.context.quantitative_data;
        json!([edge.src, edge.tgt, quantities, edge.review.is_some()])
    });
    assert_eq!(
        Json::from_iter(edges),
        json!([["B", "A", "total $7", true], ["A", "C", "total $5", false]])
    );
}
