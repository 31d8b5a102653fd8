//! Which rules can apply to an action, found without trying every rule on every action.

use std::collections::HashMap;
use std::sync::Arc;

use super::{Logic, RuleForm};
use super::{as_comparison, constant};
use crate::engine::rules::similarity::Scoring;
use crate::engine::rules::{Expr, ExprKind, Fact, Facts, Gate, Policy};
use crate::engine::sandbox::{Context, Sandbox};
use crate::engine::value::Value;
use crate::engine::value::compare::Comparison;
use crate::engine::workspace::Action;

/// A policy's rules, by position, in the prover's form.
pub struct Scope<'a> {
    pub policy: &'a Policy,
    pub scoring: &'a Scoring,
    pub forms: Vec<Option<RuleForm>>,
    /// The rules that name the actions that they govern, by the value of `provenance` or `relation_type`.
    by_name: HashMap<(Fact, Arc<str>), Vec<usize>>,
    general: Vec<usize>,
}

impl<'a> Scope<'a> {
    pub fn new(policy: &'a Policy, scoring: &'a Scoring) -> Self {
        let no_facts = Facts::default();
        let gate = Gate::new(policy, &no_facts, scoring);
        let forms: Vec<Option<RuleForm>> = policy
            .rules
            .iter()
            .map(|rule| RuleForm::of(rule, gate))
            .collect();
        let (mut by_name, mut general) = (HashMap::<_, Vec<usize>>::new(), Vec::new());
        for (position, form) in forms.iter().enumerate() {
            let Some(form) = form else { continue };
            match fixed_requirements(&form.condition)
                .into_iter()
                .find_map(|expr| named_actions(expr, gate))
            {
                Some(names) => names
                    .into_iter()
                    .for_each(|name| by_name.entry(name).or_default().push(position)),
                None => general.push(position),
            }
        }
        Self {
            policy,
            scoring,
            forms,
            by_name,
            general,
        }
    }

    /// In running order. The others can never fire for it.
    pub fn rules_for(&self, action: &Action) -> Vec<usize> {
        let keys = [
            (Fact::Provenance, action.provenance.clone()),
            (Fact::RelationType, action.keyword.clone()),
        ];
        let named = keys
            .iter()
            .filter_map(|key| self.by_name.get(key))
            .flatten();
        let mut rules: Vec<usize> = named.chain(&self.general).copied().collect();
        rules.sort_unstable();
        rules.dedup();
        let facts = fixed_facts(action);
        let gate = Gate::new(self.policy, &facts, self.scoring);
        let is_false = |expr: &Expr| gate.value_of(expr).is_some_and(|value| !value.is_truthy());
        rules.retain(|rule| {
            let mut requirements = self.forms[*rule]
                .iter()
                .flat_map(|form| fixed_requirements(&form.condition));
            !requirements.any(is_false)
        });
        rules
    }
}

/// The facts of a call of `action` that has no arguments. Only the fixed ones are of use.
pub fn fixed_facts(action: &Action) -> Facts {
    let nobody: Arc<str> = "".into();
    let context = Context::of(action, &nobody, std::iter::empty());
    context.facts(
        [&nobody, &nobody, &action.keyword],
        Sandbox::default().now.date(),
    )
}

/// The tests that must hold for the rule to fire, and that depend on the action alone.
fn fixed_requirements(logic: &Logic) -> Vec<&Expr> {
    match logic {
        Logic::All(parts) => parts.iter().flat_map(fixed_requirements).collect(),
        Logic::Test(test) if test.varying.is_empty() => test.expr.iter().collect(),
        _ => Vec::new(),
    }
}

fn named_actions(expr: &Expr, gate: Gate) -> Option<Vec<(Fact, Arc<str>)>> {
    let (left, comparison, right) = as_comparison(expr)?;
    let ExprKind::Fact(fact @ (Fact::Provenance | Fact::RelationType)) = left.kind else {
        return None;
    };
    let names = match (comparison, constant(right, gate)?) {
        (Comparison::Equal, name) => vec![name],
        (Comparison::In, Value::Items(_, names)) => names.to_vec(),
        _ => return None,
    };
    let keyed = |name: Value| {
        if let Value::Text(name) = name {
            Some((fact, name))
        } else {
            None
        }
    };
    Some(names.into_iter().filter_map(keyed).collect())
}
