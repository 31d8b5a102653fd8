//! Finds the rules that can apply to a call, so that a large policy costs a call no more than a small one.

use std::collections::HashMap;
use std::sync::Arc;

use super::{Expr, ExprKind, Fact, Facts, Rule};
use crate::engine::value::Value;
use crate::engine::value::compare::Comparison;

const NAMING_FACTS: [Fact; 2] = [Fact::Provenance, Fact::RelationType];

/// Rules by position.
#[derive(Clone, Debug, Default)]
pub struct RuleIndex {
    /// For each of the naming facts, the rules whose first test asks for a certain value of it.
    by_name: [HashMap<Arc<str>, Vec<usize>>; 2],
    general: Vec<usize>,
    count: usize,
}

impl RuleIndex {
    pub fn of(rules: &[Rule]) -> Self {
        let mut index = Self {
            count: rules.len(),
            ..Self::default()
        };
        for (position, rule) in rules.iter().enumerate() {
            let condition = rule.condition.parsed.as_ref().ok();
            match condition.and_then(names_asked_first) {
                Some((fact, names)) => names.into_iter().for_each(|name| {
                    index.by_name[fact].entry(name).or_default().push(position);
                }),
                None => index.general.push(position),
            }
        }
        index
    }

    /// In running order. The condition of every other rule is plainly false.
    pub fn candidates(&self, facts: &Facts) -> Vec<usize> {
        let mut found = self.general.clone();
        for (fact, by_name) in NAMING_FACTS.into_iter().zip(&self.by_name) {
            match &facts[fact] {
                Value::Text(name) => found.extend(by_name.get(name).into_iter().flatten()),
                Value::None => {}
                // Looking for a list in a set raises, and the server reports that.
                _ => return (0..self.count).collect(),
            }
        }
        if found.len() > self.general.len() {
            found.sort();
            found.dedup();
        }
        found
    }
}

/// Only the first test counts, since one before it could raise, and the server reports that.
fn names_asked_first(condition: &Expr) -> Option<(usize, Vec<Arc<str>>)> {
    let (left, comparisons) = match &condition.kind {
        ExprKind::And(tests) => return names_asked_first(tests.first()?),
        ExprKind::Compare(left, comparisons) => (left, comparisons.as_slice()),
        _ => return None,
    };
    let is_left = |fact: &Fact| matches!(left.kind, ExprKind::Fact(own) if own == *fact);
    let fact = NAMING_FACTS.iter().position(is_left)?;
    let names = match comparisons {
        [(Comparison::Equal, name)] => vec![text_of(name)?],
        [(Comparison::In, list)] => match &list.kind {
            ExprKind::Collect(_, names) => names.iter().map(text_of).collect::<Option<_>>()?,
            _ => return None,
        },
        _ => return None,
    };
    Some((fact, names))
}

fn text_of(expr: &Expr) -> Option<Arc<str>> {
    match &expr.kind {
        ExprKind::Literal(Value::Text(text)) => Some(text.clone()),
        _ => None,
    }
}

#[cfg(test)]
mod tests {
    use proptest::prelude::*;

    use crate::engine::rules::similarity::Scoring;
    use crate::engine::rules::{Fact, Facts, Gate, Policy};
    use crate::engine::value::Value;
    use crate::testing::rule;

    const TESTS: [&str; 11] = [
        "provenance == \"a\"",
        "provenance == \"b\"",
        "provenance != \"a\"",
        "provenance in [\"a\", \"b\", \"a\"]",
        "provenance in (\"ab\")",
        "provenance in {\"b\"}",
        "provenance in [\"a\", None]",
        "relation_type == \"a\"",
        "relation_type == \"a\" == provenance",
        "amount > 1",
        "sim(provenance, \"RISK\") > 0.5",
    ];

    #[test]
    fn a_rule_that_names_other_actions_is_not_run() {
        let text = [0, 1, 3, 9]
            .map(|at| rule("r", TESTS[at], "flag()"))
            .concat();
        let mut facts = Facts::default();
        facts[Fact::Provenance] = Value::text("b");
        assert_eq!(
            Policy::new(&text, Vec::new()).index.candidates(&facts),
            [1, 2, 3]
        );
    }

    proptest! {
        #![proptest_config(crate::testing::seeded(300))]

        #[test]
        fn the_decision_is_that_of_running_every_rule(
            conditions in prop::collection::vec((0..11usize, prop::sample::select(vec!["and", "or"]), 0..11usize), 1..6),
            names in [0..4usize, 0..4usize],
        ) {
            let written = |(one, joint, other): &(usize, &str, usize)| {
                rule("r", &format!("{} {joint} {}", TESTS[*one], TESTS[*other]), "flag()")
            };
            let policy = Policy::new(&conditions.iter().map(written).collect::<String>(), Vec::new());
            let (mut facts, scoring) = (Facts::default(), Scoring::default());
            let values = [Value::text("a"), Value::text("b"), Value::None, Value::Int(1)];
            (facts[Fact::Provenance], facts[Fact::RelationType]) = (values[names[0]].clone(), values[names[1]].clone());
            let (gate, all) = (Gate::new(&policy, &facts, &scoring), Vec::from_iter(0..conditions.len()));
            prop_assert_eq!(format!("{:?}", gate.decide(None)), format!("{:?}", gate.decide(Some(&all))));
        }
    }
}
