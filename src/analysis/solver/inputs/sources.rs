//! What the facts of a call are made from.

use indexmap::IndexMap;

use super::argument::Argument;
use super::case::Reading;
use crate::analysis::solver::cases::samples::Samples;
use crate::analysis::solver::choice::Choice;
use crate::analysis::solver::formula::Formula;
use crate::analysis::solver::history::History;
use crate::analysis::solver::rules::Needs;
use crate::condition::Subject;
use crate::engine::workspace::Action;

/// Free text can hold any literal that rules look for in `decision_trace`.
pub struct Injection {
    /// The positions of the free-text arguments that exist on the same sides.
    pub arguments: Vec<usize>,
    /// Whether one of them holds each literal.
    pub holds: IndexMap<String, Choice>,
}

/// Everything that one side's facts depend on.
pub struct Sources<'a> {
    pub side: usize,
    pub action: &'a Action,
    pub arguments: &'a [Argument<'a>],
    pub injections: &'a [Injection],
    /// How many of the call's sentences the edge already has.
    pub repeats: &'a Samples,
    pub needs: &'a Needs,
    pub history: &'a History,
    /// The other side writes another trace for the same arguments.
    pub is_trace_apart: bool,
    /// Where a free-text argument is the actor's or the object's name.
    pub is_copy: &'a dyn Fn(&str, &Subject) -> Formula,
}

impl Sources<'_> {
    /// In declared order.
    pub fn declared(&self) -> Vec<&Argument<'_>> {
        let argument = |name: &String| self.arguments.iter().find(|argument| argument.name == name);
        self.action
            .params
            .iter()
            .filter_map(|param| argument(&param.name))
            .collect()
    }

    pub fn any_argument(&self, is_chosen: impl Fn(&Reading) -> bool) -> Formula {
        Formula::any(
            self.arguments
                .iter()
                .map(|it| it.such_that(|case| is_chosen(&case.readings[self.side]))),
        )
    }
}
