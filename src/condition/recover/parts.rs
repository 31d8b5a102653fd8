//! Takes a rule apart: the actions that it names, the tests that it joins with `and`, and what it then does.

use std::sync::{Arc, LazyLock};

use crate::engine::coerce::{Coerced, Param};
use crate::engine::rules::similarity::Scoring;
use crate::engine::rules::{Expr, ExprKind, Fact, Facts, Gate, Outcome, Policy, Rule};
use crate::engine::sandbox::Context;
use crate::engine::value::Value;
use crate::engine::workspace::{Action, Workspace};

/// None if it raises.
pub fn evaluate(expr: &Expr, facts: &Facts) -> Option<Value> {
    static NO_RULES: LazyLock<Policy> = LazyLock::new(|| Policy::new("", Vec::new()));
    Gate::new(&NO_RULES, facts, &Scoring::default()).value_of(expr)
}

pub fn constant(expr: &Expr) -> Option<Value> {
    (expr.reads().is_empty()).then(|| evaluate(expr, &Facts::default()))?
}

/// What the gate sees of a call on a new edge.
pub fn facts_of<'a>(
    action: &Action,
    [actor, object]: &[Arc<str>; 2],
    arguments: impl Iterator<Item = (&'a Param, &'a Coerced)>,
) -> Facts {
    Context::of(action, actor, arguments).facts([actor, object, &action.keyword], time::Date::MIN)
}

fn conjuncts(expr: &Expr) -> Vec<&Expr> {
    match &expr.kind {
        ExprKind::And(parts) => parts.iter().flat_map(conjuncts).collect(),
        _ => vec![expr],
    }
}

/// A test of the action's name or edge keyword, with no score in it.
fn is_scope(part: &Expr) -> bool {
    let (reads, names_action) = (part.reads(), [Fact::Provenance, Fact::RelationType]);
    !reads.is_empty()
        && reads.iter().all(|fact| names_action.contains(&fact))
        && part.descendants().all(|it| it.called().is_none())
}

fn scope_parts(rule: &Rule) -> impl Iterator<Item = &Expr> {
    let parts = rule.condition.parsed.iter().flat_map(conjuncts);
    parts.filter(|part| is_scope(part))
}

/// The other tests. None if the server would not run the condition as it is written.
pub fn beyond_scope(rule: &Rule) -> Option<Vec<&Expr>> {
    let condition = rule.condition.parsed.as_ref().ok()?;
    let (scope, others): (Vec<&Expr>, _) = conjuncts(condition)
        .into_iter()
        .partition(|it| is_scope(it));
    let gives_yes_or_no = |part: &&Expr| {
        let mut leaves = vec![*part];
        std::iter::from_fn(|| {
            let next = leaves.pop()?;
            leaves.extend(next.children().filter(|_| is_joint(next)));
            Some(is_joint(next) || matches!(next.kind, ExprKind::Compare(..)))
        })
        .all(|is_so| is_so)
    };
    (rule.condition.dropped.is_none() && scope.iter().all(gives_yes_or_no)).then_some(others)
}

fn is_joint(expr: &Expr) -> bool {
    matches!(
        expr.kind,
        ExprKind::And(_) | ExprKind::Or(_) | ExprKind::Not(_)
    )
}

/// Tells which rules can apply to one action.
pub struct Scope<'a> {
    action: &'a Action,
    facts: Facts,
}

impl<'a> Scope<'a> {
    pub fn of(action: &'a Action) -> Self {
        let facts = facts_of(action, &["".into(), "".into()], std::iter::empty());
        Self { action, facts }
    }

    pub fn admits(&self, rule: &Rule) -> bool {
        scope_parts(rule).all(|part| evaluate(part, &self.facts).is_some_and(|it| it.is_truthy()))
    }

    /// Whether a rule that it admits names this action and no other.
    pub fn is_alone_in(&self, rule: &Rule, workspace: &Workspace) -> bool {
        let named_fact = |part: &Expr| match &part.kind {
            ExprKind::Compare(left, rest) => match (&left.kind, &rest[..]) {
                (ExprKind::Fact(fact), [(sign, name)]) if sign.symbol() == "==" => {
                    constant(name).and(Some(*fact))
                }
                _ => None,
            },
            _ => None,
        };
        let has_own_keyword = || {
            let shares = |other: &&Arc<Action>| other.keyword == self.action.keyword;
            workspace.actions().filter(shares).count() == 1
        };
        (scope_parts(rule).filter_map(named_fact))
            .any(|fact| fact == Fact::Provenance || has_own_keyword())
    }
}

/// The outcome and the reason, if the rule calls one verb with a fixed text.
pub fn verdict(rule: &Rule) -> Option<(Outcome, String)> {
    let [line] = &rule.thens[..] else {
        return None;
    };
    match constant(line.parsed.as_ref().ok()?)? {
        Value::Verb(verb, reason) => Some((Outcome::of(verb), reason.to_string())),
        _ => None,
    }
}

/// A text that is the same for two tests which differ only in their brackets and line breaks.
pub fn shape(expr: &Expr, source: &str) -> String {
    let joint = match &expr.kind {
        ExprKind::And(_) => "and",
        ExprKind::Or(_) => "or",
        ExprKind::Not(_) => "not",
        _ => return source[expr.span.clone()].into(),
    };
    let parts = expr.children().map(|part| shape(part, source));
    format!("{joint}{:?}", parts.collect::<Vec<_>>())
}

pub fn shape_of_text(condition: &str) -> Option<String> {
    let policy = Policy::new(&format!("rule \"r\"\nwhen\n{condition}"), Vec::new());
    let line = &policy.rules.first()?.condition;
    Some(shape(line.parsed.as_ref().ok()?, &line.text))
}
