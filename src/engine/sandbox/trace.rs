//! The format of `decision_trace`: "Executed action Pay(total=75.0, memo=Lunch) — pays the claim".
//!
//! The pipeline writes it, compiled rules take it apart, and the prover reasons about what it can contain.

use crate::engine::coerce::{Coerced, Param};
use crate::engine::workspace::Action;

#[derive(Clone, Copy)]
pub struct Trace<'a>(pub &'a Action);

impl Trace<'_> {
    /// What every trace starts with.
    pub const OPENING: &'static str = "Executed action ";
    /// What stands before an effect.
    pub const DASH: &'static str = " — ";

    /// All before the arguments.
    pub fn head(self) -> String {
        [Self::OPENING, &self.0.name].concat()
    }

    /// What stands before the value of an argument: `(total=` for the first one given, and else `, total=`.
    pub fn marker(param: &str, is_first: bool) -> String {
        [if is_first { "(" } else { ", " }, param, "="].concat()
    }

    /// All after the value of the last argument.
    pub fn tail(self, has_arguments: bool) -> String {
        let bracket = if has_arguments { ")" } else { "" };
        let dash = if self.0.effect.is_empty() {
            ""
        } else {
            Self::DASH
        };
        [bracket, dash, &self.0.effect].concat()
    }

    /// `arguments` are those that were given, in declared order.
    pub fn write<'a>(self, arguments: impl Iterator<Item = (&'a Param, &'a Coerced)>) -> String {
        let mut trace = self.head();
        let mut has_arguments = false;
        for (param, value) in arguments {
            trace += &Self::marker(&param.name, !has_arguments);
            value.write(&mut trace);
            has_arguments = true;
        }
        trace + &self.tail(has_arguments)
    }
}
