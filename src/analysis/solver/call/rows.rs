//! What compiled rules do, in terms of a call's arguments. Their text plays no part.

use super::{CallModel, Effect};
use crate::analysis::solver::Solver;
use crate::analysis::solver::formula::Formula;
use crate::condition::compile::Guard;
use crate::condition::recover::Meaning;
use crate::condition::{Condition, Op, Subject, units};
use crate::engine::rules::Outcome;

impl CallModel<'_> {
    /// Where the guard rejects, a row may really do something else, which cannot change the verdict.
    pub(super) fn effect_of(&self, solver: &Solver, side: usize, meaning: &Meaning) -> Effect {
        let all = |conditions: &Vec<Condition>| {
            Formula::all(conditions.iter().map(|it| self.meets(solver, side, it)))
        };
        match meaning {
            Meaning::Row {
                when,
                unless,
                outcome,
            } => Effect::giving(
                *outcome,
                all(when).without(&Formula::any(unless.iter().map(all))),
            ),
            Meaning::Guard(guard) => {
                Effect::giving(Outcome::Reject, self.is_rejected_by(solver, side, guard))
            }
        }
    }

    fn is_rejected_by(&self, solver: &Solver, side: usize, guard: &Guard) -> Formula {
        let mut causes = Vec::new();
        for argument in &self.arguments {
            if argument.params[side].is_some_and(|it| it.kind.is_free_text()) {
                let holds = |marker: &String| {
                    Condition::new(
                        Subject::Argument(argument.name.into()),
                        Op::Contains,
                        marker.as_str(),
                    )
                };
                causes.extend(
                    guard
                        .markers
                        .iter()
                        .map(|it| self.meets(solver, side, &holds(it))),
                );
            }
            if guard.numbers.iter().any(|it| it == argument.name) {
                causes.push(argument.such_that(|case| {
                    case.readings[side]
                        .number()
                        .is_some_and(|it| !units::is_readable(it))
                }));
            }
        }
        Formula::any(causes)
    }

    /// No side's guard rejects it.
    pub fn passes_the_guards(&self, solver: &Solver) -> Formula {
        let guards = self.group.guards(&solver.sides);
        !&Formula::any(guards.map(|(side, guard)| self.is_rejected_by(solver, side, guard)))
    }
}
