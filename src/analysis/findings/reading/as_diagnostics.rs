//! The findings in a bare policy's text as diagnostics, for the fuzzer and its tests.

use std::sync::Arc;

use super::RuleLints;
use crate::engine::diagnostic::Diagnostic;
use crate::engine::rules::Policy;
use crate::engine::workspace::Workspace;

fn holding(policy: &Policy) -> Workspace {
    let mut workspace = Workspace::default();
    workspace.policy = Some(Arc::new(policy.clone()));
    workspace
}

fn diagnostics(lints: &RuleLints) -> Vec<Diagnostic> {
    let diagnostics = lints.in_rule_text().iter().map(|finding| Diagnostic {
        span: finding.span.clone(),
        ..Diagnostic::new(finding.code, finding.at.clone(), &finding.key.cause)
    });
    diagnostics.collect()
}

pub fn lint(policy: &Policy) -> Vec<Diagnostic> {
    diagnostics(&RuleLints::of(&holding(policy)))
}

#[allow(dead_code)]
pub fn lint_after_edit(policy: &Policy, before: &Policy, _: &[Diagnostic]) -> Vec<Diagnostic> {
    let before = holding(before);
    let mut lints = RuleLints::of(&before);
    lints.follow(&before, &holding(policy));
    diagnostics(&lints)
}
