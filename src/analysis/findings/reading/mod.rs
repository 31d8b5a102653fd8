//! Findings that come from reading the files, with no call run. They are quick enough to follow every keystroke.

mod references;
mod repair;
mod rule_text;

use std::sync::Arc;

pub use rule_text::{lint, lint_after_edit};

use super::{Finding, Findings, Key, Problem};
use crate::analysis::scenario;
use crate::engine::diagnostic::{Code, Diagnostic};
use crate::engine::rules::Span;
use crate::engine::workspace::Workspace;

#[derive(Clone, Debug, PartialEq)]
pub enum Slip {
    /// What the document reader says of a field, as the server would say it.
    Document {
        message: String,
        help: Option<String>,
        fix_label: Option<String>,
        subject: Option<String>,
    },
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
        let problem = Problem::Reading(Slip::Document {
            message,
            help,
            fix_label,
            subject,
        });
        Self {
            severity,
            span,
            fix: fix.unwrap_or_default(),
            ..Self::new(code, problem, key, at)
        }
    }
}

/// The faults in rule text, kept from one edit to the next so that sound rules are not tried again.
#[derive(Clone, Debug, Default)]
pub struct RuleLints(Vec<Diagnostic>);

impl RuleLints {
    pub fn of(workspace: &Workspace) -> Self {
        Self(workspace.policy.as_deref().map(lint).unwrap_or_default())
    }

    /// Brings the lints of `before` up to date with `now`.
    pub fn follow(&mut self, before: &Workspace, now: &Workspace) {
        match (&now.policy, &before.policy) {
            (Some(now), Some(before)) if Arc::ptr_eq(now, before) => {}
            (Some(now), Some(before)) => self.0 = lint_after_edit(now, before, &self.0),
            _ => *self = Self::of(now),
        }
    }
}

pub fn read(workspace: &Workspace, lints: &RuleLints) -> Findings {
    let mut findings = Findings::default();
    let refusals: Vec<&Span> = workspace
        .problems()
        .filter_map(|problem| problem.span.as_ref())
        .collect();
    let rules = workspace.policy.iter().flat_map(|policy| &policy.rules);
    let refused_rules: Vec<&Span> = rules
        .map(|rule| &rule.whole)
        .filter(|whole| refusals.iter().any(|span| whole.contains(&span.start)))
        .collect();
    let is_news = |lint: &&Diagnostic| {
        lint.code == Code::TextIgnored
            || !refused_rules.iter().any(|whole| {
                lint.span
                    .as_ref()
                    .is_some_and(|span| whole.contains(&span.start))
            })
    };
    workspace
        .problems()
        .chain(lints.0.iter().filter(is_news))
        .chain(&scenario::read(workspace).1)
        .for_each(|problem| findings.add_apart(problem.clone().into()));
    // Names in a document that cannot be read are not unknown; they are unread.
    if workspace
        .blockers()
        .all(|problem| !problem.at.steps.is_empty() || problem.code == Code::ServerIgnoresFile)
    {
        references::report(workspace, &mut findings);
    }
    findings
}
