//! Ways to a plan's goal that nobody meant: a second action under looser rules, or a call that crashes the server.

use std::sync::Arc;

use indexmap::IndexMap;

use super::{Goal, Planner, Route, ends_at, is_of_the_type, movers};
use crate::analysis::solver::{Answer, Constraints, Formula, Witness};
use crate::engine::rules::Outcome;
use crate::engine::sandbox::Verdict;

/// Each takes two more searches, and a reader needs only a few.
const MOST_TRIALS: usize = 12;

#[derive(Clone, Debug)]
pub struct BackDoor {
    pub opening: Opening,
    pub witness: Witness,
}

#[derive(Clone, Debug, PartialEq)]
pub enum Opening {
    /// The last call is of another action. With its arguments, `guarded_action` always gets `outcome` or worse, by a
    /// rule such as this.
    OtherAction {
        guarded_action: String,
        rule: Arc<str>,
        outcome: Outcome,
    },
    /// A call is answered with 500, after it has been written.
    Crash,
}

/// A rule, what it does, and a call to which it does that.
type Stop = (Arc<str>, Outcome, Witness);

/// If crashes open a way where calls that succeed have none, or a shorter one.
pub fn by_a_crash(
    planner: Planner,
    constraints: &Constraints,
    goal: &Goal,
    route: &Route,
) -> Option<BackDoor> {
    let planner = Planner {
        allows_crashes: true,
        ..planner
    };
    let witness = planner
        .search(&planner.solver(constraints, goal), constraints, goal)
        .witness()?;
    let is_needless =
        matches!(route, Route::Found(found) if found.calls.len() <= witness.calls.len());
    if is_needless || witness.runs[0].iter().all(|run| run.status() == 200) {
        return None;
    }
    Some(BackDoor {
        opening: Opening::Crash,
        witness,
    })
}

/// Takes each call that a rule stops on the way to the goal. If its action is proved never to get those arguments
/// through, and another action does, that one is a back door: Approve rejects $9,000, and FastTrack lets it pass.
pub fn by_other_actions(planner: Planner, constraints: &Constraints, goal: &Goal) -> Vec<BackDoor> {
    let mut found: IndexMap<String, BackDoor> = IndexMap::new();
    let (actions, stopped) = stopped_calls(planner, constraints, goal);
    for (rule, outcome, witness) in stopped {
        let call = witness.last_call();
        let run = witness.last_run(0);
        if found.contains_key(&call.action) {
            continue;
        }
        // The same case goes to every action: its numbers and choices, but not its remarks or where it is to go.
        let to_param = run
            .action
            .as_ref()
            .and_then(|action| action.to_param.as_ref());
        let kept_arguments = run
            .coerced()
            .filter(|(param, _)| !param.kind.is_free_text() && Some(&param.name) != to_param);
        let mut same_case = Constraints {
            forbids_review: outcome == Outcome::Flag,
            ..constraints.clone()
        };
        same_case.arguments.extend(
            kept_arguments.map(|(param, _)| (param.name.clone(), call.args[&param.name].clone())),
        );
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
            let opening = Opening::OtherAction {
                guarded_action: call.action.clone(),
                rule,
                outcome,
            };
            found.extend(
                other_way.map(|witness| (call.action.clone(), BackDoor { opening, witness })),
            );
        }
    }
    found.into_values().collect()
}

/// The actions that can name the goal's state, and for each rule that can stop one of them there, a call that it stops.
fn stopped_calls(
    planner: Planner,
    constraints: &Constraints,
    goal: &Goal,
) -> (Vec<String>, Vec<Stop>) {
    let (Some(policy), Some(_), None) = (planner.workspace.gate(), &goal.state, &goal.action)
    else {
        return Default::default();
    };
    let solver = planner.solver(constraints, goal);
    let groups = movers(&solver, constraints)
        .into_iter()
        .filter(|group| is_of_the_type(group, constraints))
        .take(MOST_TRIALS);
    let models: Vec<_> = groups
        .map(|group| solver.model(group))
        .filter(|model| !ends_at(model, goal).is_empty())
        .collect();
    // A back door takes a second action.
    if models.len() < 2 {
        return Default::default();
    }
    let mut stopped = Vec::new();
    for model in &models {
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
