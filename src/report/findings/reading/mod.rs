//! The words of the findings that come from reading the files.
//!
//! An acceptance with no key names a finding by its subject, or else by its headline, so those must not be reworded.

mod arguments;
mod broken_rules;
mod constants;
mod ignored_text;
mod keys;
mod names;
mod reasons;
mod references;
mod units;
mod webhooks;

use super::Words;
use crate::analysis::findings::reading::Slip;
use crate::analysis::scenario::ScenarioError;

pub fn words(slip: &Slip) -> Words {
    match slip {
        Slip::Document {
            message,
            help,
            fix_label,
            subject,
        } => Words {
            help: help.clone(),
            fix_label: fix_label.clone(),
            subject: subject.clone(),
            ..say(message.clone())
        },
        Slip::Scenario(error @ ScenarioError::NotAList) => say(error.to_string()),
        Slip::Scenario(error) => say(format!("This scenario cannot be run: {error}")),
        Slip::Key(slip) => keys::words(slip),
        Slip::Reference(slip) => references::words(slip),
        Slip::Webhook(slip) => webhooks::words(slip),
        Slip::IgnoredText(slip) => ignored_text::words(slip),
        Slip::BrokenRule(rule, slip) => broken_rules::words(rule, slip),
        Slip::Unit(rule, slip) => units::words(rule, slip),
        Slip::Name(rule, slip) => names::words(rule, slip),
        Slip::Argument(rule, slip) => arguments::words(rule, slip),
        Slip::Constant(rule, slip) => constants::words(rule, slip),
        Slip::Reason(rule, slip) => reasons::words(rule, slip),
    }
}

fn say(headline: String) -> Words {
    Words {
        headline,
        ..Words::default()
    }
}

/// Adds to a headline.
trait Also {
    fn advise(self, help: impl Into<String>) -> Self;
    fn offer(self, fix_label: impl Into<String>) -> Self;
    fn filed_under(self, subject: &str) -> Self;
}

impl Also for Words {
    fn advise(mut self, help: impl Into<String>) -> Self {
        self.help = Some(help.into());
        self
    }

    fn offer(mut self, fix_label: impl Into<String>) -> Self {
        self.fix_label = Some(fix_label.into());
        self
    }

    fn filed_under(mut self, subject: &str) -> Self {
        self.subject = Some(subject.into());
        self
    }
}
