//! A scenario passes only if it tests what it says.

use super::*;
use crate::document::{DocKind, Edit};
use crate::testing::sample;

fn with_step(changes: &Json, expect: Json) -> Workspace {
    let mut request =
        json!({"action": "ApproveOrder", "object_ref": "O", "args": {"discount": "5%"}});
    for (key, value) in changes.as_object().unwrap() {
        request[key] = value.clone();
    }
    let scenarios = json!([{"name": "s", "steps": [{"request": request, "expect": expect}]}]);
    let edit = Edit::Set(DocKind::Scenarios.key("scenarios"), scenarios);
    Workspace::compile(&sample().documents.edited(&[edit]))
}

fn passes(workspace: &Workspace) -> bool {
    run_all(workspace, &Scoring::default()).trials[0]
        .mismatches
        .is_empty()
}

#[test]
fn a_refusal_for_an_unknown_name_passes_only_if_the_step_says_so() {
    for (changes, verdict, unknown) in [
        (json!({"role": "suport"}), 403, json!("role")),
        (json!({"action": "AproveOrder"}), 403, json!("action")),
        (
            json!({"role": "x", "action": "y"}),
            403,
            json!(["action", "role"]),
        ),
        (json!({"tenant": "resseller"}), 403, json!("tenant")),
        (json!({"args": {"discuont": "5%"}}), 400, json!("argument")),
    ] {
        let silent = with_step(&changes, json!({"verdict": verdict}));
        assert!(!passes(&silent), "{changes}");
        let on_purpose = json!({"verdict": verdict, "unknown": unknown});
        assert!(passes(&with_step(&changes, on_purpose)), "{changes}");
        let requests = read(&silent).0[0].1.requests();
        let recorded = record(&silent, &Scoring::default(), "s", &requests);
        assert!(passes(&with_step(
            &changes,
            recorded["steps"][0]["expect"].clone()
        )));
    }
}

#[test]
fn known_names_need_no_word_and_cannot_be_called_unknown() {
    let support = json!({"role": "support"});
    assert!(passes(&with_step(&support, json!({"verdict": 403}))));
    assert!(passes(&with_step(
        &json!({"role": null}),
        json!({"verdict": 403})
    )));
    assert!(!passes(&with_step(
        &support,
        json!({"verdict": 403, "unknown": "role"})
    )));
    let missing = json!({"role": "manager", "action": "Gone"});
    assert!(passes(&with_step(&missing, json!({"verdict": 404}))));
}

#[test]
fn a_scenario_with_a_misspelt_key_is_not_run() {
    let workspace = with_step(&json!({"rol": "support"}), json!({"verdict": "PASS"}));
    assert!(run_all(&workspace, &Scoring::default()).trials.is_empty());
}
