//! What an author expects the server to remember of an object's earlier calls, and it does not.

use super::guarantee::maker_param;
use crate::engine::sandbox::cautions::Caution;
use crate::engine::sandbox::{Edge, Run, State};

/// For a call that goes through. `state` is from before it.
pub fn cautions(run: &Run, state: &State) -> Vec<Caution> {
    let edges = state.edges().filter(|edge| edge.tgt == run.object);
    let earlier: Vec<&Edge> = edges.filter(|_| run.writes()).collect();
    [open_review(run, &earlier), unnamed_maker(run, &earlier)]
        .into_iter()
        .flatten()
        .collect()
}

fn open_review(run: &Run, earlier: &[&Edge]) -> Option<Caution> {
    let is_flagged = earlier.iter().any(|edge| edge.review.is_some());
    (is_flagged && run.movement.is_some()).then(|| Caution {
        code: "moved-under-review",
        message: format!(
            "{} awaits review, and still moves on: a flag holds nothing up. To make it wait, reject such calls, and give the reviewer's role an action of its own.",
            run.object
        ),
    })
}

fn unnamed_maker(run: &Run, earlier: &[&Edge]) -> Option<Caution> {
    let (action, first) = (run.action.as_ref()?, earlier.first()?);
    let param = maker_param(action)?;
    let is_maker =
        first.src == run.actor && first.context.provenance.as_ref() != Some(&action.provenance);
    let is_named = (run.coerced())
        .any(|(own, value)| own.name == param.name && value.as_str() == Some(&run.actor));
    (is_maker && !is_named).then(|| Caution {
        code: "maker-not-named",
        message: format!(
            "{} made the first call on {}, but this call does not say so in {}. The server believes the call, so your app must fill that in truthfully.",
            run.actor, run.object, param.name
        ),
    })
}

#[cfg(test)]
mod tests {
    use serde_json::json;

    use super::*;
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
        let before = sandbox.state.clone();
        let run = sandbox.apply(&workspace, &scoring, &by(actor, object, approve).into());
        let found = cautions(&run.unwrap(), &before);
        found.into_iter().map(|it| it.code).collect()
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
}
