//! Findings that come from reading the files, with no call run. They are quick enough to follow every keystroke.
//!
//! Each family of findings has a file here, and one of the same name in `report::findings::reading` with its words.

pub mod arguments;
pub mod broken_rules;
pub mod comparisons;
pub mod constants;
pub mod ignored_text;
pub mod keys;
mod lints;
pub mod names;
pub mod reasons;
pub mod references;
pub mod repair;
pub mod rule_reader;
#[cfg(test)]
mod tests;
pub mod units;
pub mod vocabulary;
pub mod webhooks;

use std::collections::{BTreeSet, HashSet};
use std::sync::Arc;

pub use lints::RuleLints;

use super::{Finding, Findings, Key, Problem};
use crate::analysis::scenario::{self, ScenarioError};
use crate::document::{DocKind, Edit, Pointer};
use crate::engine::diagnostic::{Code, Diagnostic};
use crate::engine::rules::{Rule, Span};
use crate::engine::workspace::Workspace;

/// The name of the rule that a slip is in.
pub type RuleName = Arc<str>;

#[derive(Clone, Debug, PartialEq)]
pub enum Slip {
    /// What the document reader says of a field, as the server would say it.
    Document {
        message: String,
        help: Option<String>,
        fix_label: Option<String>,
        subject: Option<String>,
    },
    Key(keys::KeySlip),
    Reference(references::ReferenceSlip),
    Webhook(webhooks::WebhookSlip),
    Scenario(ScenarioError),
    IgnoredText(ignored_text::IgnoredText),
    BrokenRule(RuleName, broken_rules::BrokenRule),
    Unit(RuleName, units::UnitSlip),
    Name(RuleName, names::NameSlip),
    Argument(RuleName, arguments::ArgumentSlip),
    Constant(RuleName, constants::ConstantPart),
    Reason(RuleName, reasons::OutdatedReason),
}

impl Slip {
    fn at(self, at: Pointer, code: Code, key: Key) -> Finding {
        Finding::new(code, Problem::Reading(self), key, at)
    }

    fn in_rule_text(self, span: Span, code: Code, key: Key) -> Finding {
        Finding {
            span: Some(span),
            ..self.at(DocKind::Rules.key("dsl"), code, key)
        }
    }
}

impl From<Diagnostic> for Finding {
    fn from(diagnostic: Diagnostic) -> Self {
        Self::about(None, diagnostic)
    }
}

impl Finding {
    pub fn about(subject: Option<String>, diagnostic: Diagnostic) -> Self {
        let Diagnostic {
            code,
            severity,
            at,
            span,
            message,
            help,
            fix,
        } = diagnostic;
        let key = Key::new("", &[subject.as_ref().unwrap_or(&message)]);
        let (fix_label, fix) = fix.map(|fix| (fix.label, fix.edits)).unzip();
        let slip = Slip::Document {
            message,
            help,
            fix_label,
            subject,
        };
        Self {
            severity,
            span,
            fix: fix.unwrap_or_default(),
            ..slip.at(at, code, key)
        }
    }

    fn mended_by(mut self, edits: impl IntoIterator<Item = Edit>) -> Self {
        self.fix.extend(edits);
        self
    }
}

pub fn read(workspace: &Workspace, lints: &RuleLints) -> Findings {
    let mut findings = Findings::default();
    let misspelt = keys::misspelt(&workspace.documents);
    let explained: HashSet<&Pointer> = misspelt.iter().map(|finding| &finding.at).collect();
    for problem in workspace.problems() {
        if !explained.contains(&problem.at) {
            findings.add_apart(Finding {
                key: place_key("field", workspace, &problem.at),
                ..problem.clone().into()
            });
        }
    }
    let unreadable = scenario::read(workspace).1.into_iter().map(|(at, error)| {
        let key = place_key("scenario", workspace, &at);
        Slip::Scenario(error).at(at, Code::Refused, key)
    });
    (misspelt.iter().cloned())
        .chain(unreadable)
        .chain(lints.repeated_keys().cloned())
        .chain(beyond_refusals(workspace, lints.in_rule_text()))
        .for_each(|finding| findings.add_apart(finding));
    // Names in a document that cannot be read are not unknown; they are unread.
    if workspace
        .blockers()
        .all(|problem| !problem.at.steps.is_empty() || problem.code == Code::ServerIgnoresFile)
    {
        references::report(workspace, &mut findings);
        webhooks::report(workspace, &mut findings);
    }
    findings
}

fn place_key(cause: &str, workspace: &Workspace, at: &Pointer) -> Key {
    Key {
        cause: cause.into(),
        names: workspace.documents.names_along(at),
    }
}

/// A rule that the server refuses is told once. Only text that it drops adds anything to that.
fn beyond_refusals(workspace: &Workspace, found: &[Finding]) -> Vec<Finding> {
    let refusals = Starts::of(workspace.problems().flat_map(|problem| &problem.span));
    let rules = workspace.policy.iter().flat_map(|policy| &policy.rules);
    let refused: Vec<&Rule> = rules.filter(|rule| refusals.any_in(rule)).collect();
    let is_refused = |span: &Span| refused.iter().any(|rule| rule.whole.contains(&span.start));
    let is_news = |finding: &&Finding| {
        finding.code == Code::TextIgnored || !finding.span.as_ref().is_some_and(is_refused)
    };
    found.iter().filter(is_news).cloned().collect()
}

/// Where problems start in the rule text.
struct Starts(BTreeSet<usize>);

impl Starts {
    fn of<'a>(spans: impl Iterator<Item = &'a Span>) -> Self {
        Self(spans.map(|span| span.start).collect())
    }

    fn any_in(&self, rule: &Rule) -> bool {
        let mut within = self.0.range(rule.whole.start..=rule.whole.end);
        within.next().is_some()
    }
}
