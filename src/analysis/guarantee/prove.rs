//! Proves one guarantee, or finds the fewest calls that break it.

use super::Guarantee;
use crate::analysis::solver::numbers::{is_quantity, step};
use crate::analysis::solver::{Answer, Formula, Question, Solver, Unknown, Witness};
use crate::condition::{Condition, Op, Subject, Vocabulary};
use crate::engine::coerce::Kind;
use crate::engine::rules::similarity::Scoring;
use crate::engine::value::text::round_to_digits;
use crate::engine::workspace::Workspace;
use crate::progress::Progress;

#[derive(Clone, Debug)]
pub enum Standing {
    Holds,
    /// No call can even meet its conditions.
    HoldsEmptily,
    Broken(Witness),
    Unknown(Unknown),
}

pub fn prove(
    guarantee: &Guarantee,
    workspace: &Workspace,
    scoring: &Scoring,
    progress: &Progress,
) -> Standing {
    let remembered = guarantee
        .after
        .iter()
        .chain(&guarantee.unless_after)
        .cloned()
        .collect();
    let question = Question {
        goal: guarantee.calls.clone(),
        remembered,
        ..Question::default()
    };
    let solver = Solver::new(&[(workspace, scoring)], question, progress);
    let wanted_marks = guarantee
        .after
        .iter()
        .map(|_| 1)
        .chain(guarantee.unless_after.iter().map(|_| 0));
    let applies = Formula::all(
        solver
            .history
            .marks
            .iter()
            .zip(wanted_marks)
            .map(|((mark, _), case)| mark.now.is(case)),
    );
    let shows = |witness: &Witness| witness.is_exact() && guarantee.is_broken_by(&witness.runs[0]);

    let (mut shortest, mut unknown, mut is_empty) = (None::<Witness>, None, true);
    for group in solver
        .groups
        .iter()
        .filter(|group| guarantee.calls.covers(group.names[0]))
    {
        if solver.should_stop()
            || shortest
                .as_ref()
                .is_some_and(|witness| witness.calls.len() == 1)
        {
            unknown = Some(solver.why_lost());
            break;
        }
        let model = solver.model(group);
        let meets = model.matches(&solver, &guarantee.calls);
        is_empty &= Formula::all([
            meets.clone(),
            model.has_valid_arguments(),
            model.is_possible(&solver),
        ])
        .is_empty();
        let is_forbidden = model.sides[0].such_that(|ending| guarantee.forbids(ending.outcome));
        match solver.find(&model, &(&(&meets & &applies) & &is_forbidden), &shows) {
            Answer::Witness(found)
                if shortest
                    .as_ref()
                    .is_none_or(|known| found.calls.len() < known.calls.len()) =>
            {
                shortest = Some(found);
            }
            Answer::Unknown(why) => unknown = unknown.or(Some(why)),
            _ => {}
        }
    }
    match (shortest, unknown) {
        (Some(witness), _) => Standing::Broken(witness),
        (None, Some(why)) => Standing::Unknown(why),
        (None, None) if is_empty => Standing::HoldsEmptily,
        (None, None) => Standing::Holds,
    }
}

/// Nothing ties the arguments of two calls together, so a claim made at $30,000 can be approved as $100.
pub fn restated(guarantee: &Guarantee, workspace: &Workspace) -> Option<(String, String)> {
    let calls = &guarantee.calls;
    let (own, others): (Vec<_>, Vec<_>) =
        workspace.actions().partition(|it| calls.covers(&it.name));
    calls.when.iter().find_map(|condition| {
        let Subject::Argument(name) = &condition.subject else {
            return None;
        };
        let other = others.iter().find(|other| {
            let states_it = other.param(name).is_some() && other.to_param.as_ref() != Some(name);
            states_it && own.iter().any(|it| it.object_type == other.object_type)
        })?;
        Some((name.clone(), other.name.clone()))
    })
}

/// Values as far as `reach` are printed as `limit`, and so count as it.
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Rounding {
    pub kind: Kind,
    pub limit: f64,
    pub reach: f64,
}

pub fn rounding(guarantee: &Guarantee, workspace: &Workspace) -> Option<Rounding> {
    let vocabulary = Vocabulary::of(workspace, guarantee.calls.actions.as_deref());
    let of_condition = |condition: &Condition| {
        let kind =
            Some(vocabulary.kind_of(&condition.subject)).filter(|kind| is_quantity(*kind))?;
        let limit = condition.value.as_f64().filter(|limit| *limit > 0.0)?;
        let direction = [(Op::Greater, 1.0), (Op::Less, -1.0)]
            .into_iter()
            .find(|(op, _)| *op == condition.op)?
            .1;
        Some(Rounding {
            kind,
            limit,
            reach: round_to_digits(limit.midpoint(step(kind, limit, direction)), 9),
        })
    };
    guarantee.calls.when.iter().find_map(of_condition)
}
