//! The amounts and percentages at which the rules cut, for the actions that they can apply to.

use std::sync::Arc;

use crate::engine::coerce::Kind;
use crate::engine::rules::similarity::Scoring;
use crate::engine::rules::{Expr, ExprKind, Fact, Gate, Outcome, Rule};
use crate::engine::sandbox::{Context, Verdict};
use crate::engine::workspace::{Action, Workspace};

#[derive(Clone, Debug, PartialEq)]
pub struct Threshold {
    pub value: f64,
    /// None for a param's maximum.
    pub rule: Option<Arc<str>>,
    pub verdict: Verdict,
}

/// In rising order, one for each value.
pub fn thresholds<'a>(
    workspace: &Workspace,
    scoring: &Scoring,
    actions: impl IntoIterator<Item = &'a str>,
    kind: Kind,
) -> Vec<Threshold> {
    let actions = actions.into_iter().filter_map(|it| workspace.action(it));
    let mut found: Vec<_> = actions
        .flat_map(|action| of_action(workspace, scoring, action, kind))
        .filter(|threshold| threshold.value.is_finite())
        .collect();
    found.sort_by(|a, b| a.value.total_cmp(&b.value).then(b.verdict.cmp(&a.verdict)));
    found.dedup_by_key(|threshold| threshold.value);
    found
}

fn of_action(
    workspace: &Workspace,
    scoring: &Scoring,
    action: &Action,
    kind: Kind,
) -> Vec<Threshold> {
    let Some(param) = action.params.iter().find(|param| param.kind == kind) else {
        return Vec::new();
    };
    let mut found = Vec::from_iter(param.maximum.map(|value| Threshold {
        value,
        rule: None,
        verdict: Verdict::Status(400),
    }));
    let Some(policy) = workspace.gate() else {
        return found;
    };
    let nobody = Arc::default();
    let facts = Context::of(action, &nobody, std::iter::empty())
        .facts([&nobody, &nobody, &action.keyword], time::Date::MIN);
    let gate = Gate::new(policy, &facts, scoring);
    let is_fixed = |fact| {
        matches!(
            fact,
            Fact::RelationType | Fact::Provenance | Fact::PolicyRef
        )
    };
    let fact = if kind == Kind::Money {
        Fact::Amount
    } else {
        Fact::Percent
    };
    for rule in &policy.rules {
        if rule.most_severe > Outcome::Pass && may_fire(rule, &gate, is_fixed) {
            found.extend(constants(rule, fact, &gate).map(|value| Threshold {
                value,
                rule: Some(rule.name.clone()),
                verdict: Verdict::Gate(rule.most_severe),
            }));
        }
    }
    found
}

/// The numbers that the rule's condition compares the bare fact with.
fn constants<'a>(rule: &'a Rule, fact: Fact, gate: &'a Gate) -> impl Iterator<Item = f64> + 'a {
    let is_fact = move |expr: &Expr| matches!(expr.kind, ExprKind::Fact(own) if own == fact);
    (rule.condition.descendants())
        .filter(|expr| matches!(expr.kind, ExprKind::Compare(..)))
        .map(Expr::children)
        .filter(move |sides| sides.clone().any(is_fact))
        .flatten()
        .filter(|side| side.reads().is_empty())
        .filter_map(|side| gate.value_of(side)?.as_float())
}

/// False only if the facts that are known are enough to keep the rule from firing.
pub fn may_fire(rule: &Rule, gate: &Gate, is_known: impl Fn(Fact) -> bool) -> bool {
    let parts = match &rule.condition.parsed {
        Ok(Expr {
            kind: ExprKind::And(parts),
            ..
        }) => parts.as_slice(),
        Ok(whole) => std::slice::from_ref(whole),
        Err(fault) => return fault.leaves_doubt(),
    };
    let mut known = parts.iter().filter(|it| it.reads().iter().all(&is_known));
    known.all(|part| match gate.evaluate(part) {
        Ok(value) => value.is_truthy(),
        Err(fault) => fault.leaves_doubt(),
    })
}
