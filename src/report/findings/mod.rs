//! A finding in a policy author's words.

mod behaviour;
mod reading;

use crate::analysis::findings::{Finding, Problem};
use crate::secrets::redact;
use crate::words::short_list_of;

#[derive(Default)]
pub struct Words {
    pub headline: String,
    pub help: Option<String>,
    pub fix_label: Option<String>,
    /// What `check --json` calls the finding's cause, if that is not its headline. Format 1 acceptances name it.
    pub subject: Option<String>,
}

impl Finding {
    fn words(&self) -> Words {
        match &self.problem {
            Problem::Behaviour(flaw) => behaviour::words(flaw),
            Problem::Guarantee(fault) => Words {
                headline: fault.to_string(),
                ..Words::default()
            },
            Problem::Reading(slip) => reading::words(slip),
        }
    }

    /// What is wrong, for the first action that it touches.
    pub fn headline(&self) -> String {
        redact(&self.words().headline)
    }

    /// The headline, and the other actions that it goes for.
    pub fn message(&self) -> String {
        match self.actions.as_slice() {
            [] | [_] => self.headline(),
            [_, others @ ..] => format!(
                "{} The same goes for {}.",
                self.headline(),
                short_list_of(others, "and")
            ),
        }
    }

    pub fn help(&self) -> Option<String> {
        self.words().help
    }

    /// The label of the button that applies `fix`.
    pub fn fix_label(&self) -> Option<String> {
        self.words().fix_label.filter(|_| !self.fix.is_empty())
    }

    pub fn subject(&self) -> String {
        self.words().subject.unwrap_or_else(|| self.headline())
    }
}
