//! One rule as the checks read it: its comparisons, the actions that it names, and edits to its text.

use std::cell::OnceCell;

use super::comparisons::Test;
use super::vocabulary::{Scope, Vocabulary};
use crate::analysis::findings::Finding;
use crate::document::{DocKind, Edit};
use crate::engine::diagnostic::Code;
use crate::engine::rules::{Line, Policy, Rule, Span};

pub struct RuleReader<'a, 'catalog> {
    pub policy: &'a Policy,
    pub rule: &'a Rule,
    pub vocabulary: &'a Vocabulary<'catalog>,
    pub tests: Vec<Test<'a>>,
    scope: OnceCell<Scope>,
}

impl<'a, 'catalog> RuleReader<'a, 'catalog> {
    pub fn new(policy: &'a Policy, rule: &'a Rule, vocabulary: &'a Vocabulary<'catalog>) -> Self {
        let in_line = |line: &'a Line| line.descendants().flat_map(|expr| Test::all_of(line, expr));
        Self {
            policy,
            rule,
            vocabulary,
            tests: rule.lines().flat_map(in_line).collect(),
            scope: OnceCell::new(),
        }
    }

    pub fn name(&self) -> &str {
        &self.rule.name
    }

    pub fn scope(&self) -> &Scope {
        (self.scope).get_or_init(|| self.vocabulary.scope(&self.rule.condition))
    }

    /// A finding about `span` of the line. Its key is the cause, the rule and what is written there.
    pub fn finding(
        &self,
        code: Code,
        cause: &str,
        line: &Line,
        span: &Span,
        headline: String,
    ) -> Finding {
        let written = &line.text[span.clone()];
        Finding::in_rule_text(code, line.locate(span), headline)
            .key(cause, &[&self.rule.name, written])
    }

    /// Several of these in one fix go from the end of the text to its start.
    pub fn replace(&self, line: &Line, span: &Span, replacement: impl Into<String>) -> Edit {
        splice(self.policy, line.locate(span), replacement)
    }
}

pub fn splice(policy: &Policy, span: Span, replacement: impl Into<String>) -> Edit {
    Edit::Splice {
        at: DocKind::Rules.key("dsl"),
        start: span.start,
        old: policy.text[span].into(),
        new: replacement.into(),
    }
}
