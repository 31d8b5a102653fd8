//! A second action that reaches the same state under looser rules.

use std::sync::Arc;

use super::{Goal, Planner, ends_at, is_of_the_type, movers};
use crate::analysis::solver::{Answer, Errand, Formula, Witness};
use crate::engine::rules::Outcome;
use crate::engine::sandbox::Verdict;

/// Each takes two more searches, and a reader needs only a few.
const MOST_TRIALS: usize = 12;

#[derive(Clone, Debug)]
pub struct BackDoor {
    /// With the arguments of `witness`, this action always gets `outcome` or worse, by a rule such as this.
    pub guarded_action: String,
    pub rule: Arc<str>,
    pub outcome: Outcome,
    /// Its last call is of the other action.
    pub witness: Witness,
}

/// A rule, what it does, and a call to which it does that.
type Stop = (Arc<str>, Outcome, Witness);

pub fn of(planner: Planner, errand: &Errand, goal: &Goal) -> Vec<BackDoor> {
    let mut found: Vec<BackDoor> = Vec::new();
    let (actions, stopped) = stopped_calls(planner, errand, goal);
    for (rule, outcome, witness) in stopped {
        let (call, run) = (witness.last_call(), witness.last_run(0));
        if found.iter().any(|door| door.guarded_action == call.action) {
            continue;
        }
        // The same case goes to every action: its numbers and choices, but not its remarks or where it is to go.
        let to_param = run
            .action
            .as_ref()
            .and_then(|action| action.to_param.as_ref());
        let facts = run
            .coerced()
            .filter(|(param, _)| !param.kind.is_free_text() && Some(&param.name) != to_param);
        let mut same_case = Errand {
            forbids_review: outcome == Outcome::Flag,
            ..errand.clone()
        };
        same_case
            .arguments
            .extend(facts.map(|(param, _)| (param.name.clone(), call.args[&param.name].clone())));
        let through = |action: &str| {
            let goal = Goal {
                action: Some(action.into()),
                ..goal.clone()
            };
            planner.search(&planner.solver(&same_case, &goal), &same_case, &goal)
        };
        if matches!(through(&call.action), Answer::Proved) {
            let other_way = actions
                .iter()
                .filter(|name| **name != call.action)
                .find_map(|name| through(name).witness());
            found.extend(other_way.map(|witness| BackDoor {
                guarded_action: call.action.clone(),
                rule,
                outcome,
                witness,
            }));
        }
    }
    found
}

/// The actions that can name the goal's state, and for each rule that can stop one of them there, a call that it stops.
fn stopped_calls(planner: Planner, errand: &Errand, goal: &Goal) -> (Vec<String>, Vec<Stop>) {
    let (Some(policy), Some(_), None) = (planner.workspace.gate(), &goal.state, &goal.action)
    else {
        return Default::default();
    };
    let solver = planner.solver(errand, goal);
    let groups = movers(&solver, errand)
        .into_iter()
        .filter(|group| is_of_the_type(group, errand))
        .take(MOST_TRIALS);
    let models: Vec<_> = groups
        .map(|group| solver.model(group))
        .filter(|model| !ends_at(model, goal).is_empty())
        .collect();
    let mut stopped = Vec::new();
    for model in models.iter().filter(|_| models.len() > 1) {
        let own = &model.sides[0];
        let arrives = Formula::all([
            own.reaches_gate.clone(),
            ends_at(model, goal),
            model.has_harmless_text(),
        ]);
        for (rule, effect) in &own.effects {
            for (outcome, fires) in [
                (Outcome::Reject, effect.rejects.clone()),
                (Outcome::Flag, effect.flags.without(&own.rejects)),
            ] {
                let shows = |witness: &Witness| {
                    witness.is_exact() && witness.last_run(0).verdict() == Verdict::Gate(outcome)
                };
                if stopped.len() < MOST_TRIALS {
                    let witness = solver.find(model, &(&arrives & &fires), &shows).witness();
                    stopped.extend(
                        witness.map(|witness| (policy.rules[*rule].name.clone(), outcome, witness)),
                    );
                }
            }
        }
    }
    (
        models
            .iter()
            .map(|model| model.group.names[0].to_owned())
            .collect(),
        stopped,
    )
}
