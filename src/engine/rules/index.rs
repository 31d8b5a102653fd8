//! Finds the rules that can apply to a call, so that a large policy costs a call no more than a small one.

use std::sync::Arc;

use foldhash::HashMap;

use super::{Expr, ExprKind, Fact, Facts, Rule};
use crate::engine::value::Value;
use crate::engine::value::compare::Comparison;

const NAMING_FACTS: [Fact; 2] = [Fact::Provenance, Fact::RelationType];
const NUMBER_FACTS: [Fact; 2] = [Fact::Amount, Fact::Percent];

/// Rules by position.
#[derive(Clone, Debug, Default)]
pub struct RuleIndex {
    /// For each of the naming facts, the rules whose first test asks for a certain value of it.
    by_name: [HashMap<Arc<str>, Vec<usize>>; 2],
    general: Vec<usize>,
    /// For each rule, the thresholds that its condition starts with, after any such name.
    bounds: Vec<Bounds>,
}

/// The amounts and percentages that pass some tests such as `amount > 500`, from the least to the greatest.
#[derive(Clone, Copy, Debug, Default)]
struct Bounds([Option<(f64, f64)>; 2]);

impl Bounds {
    fn of_leading(tests: &[Expr]) -> Self {
        let mut bounds = Self::default();
        for (fact, low, high) in tests.iter().map_while(threshold) {
            let (own_low, own_high) = bounds.0[fact].unwrap_or((low, high));
            bounds.0[fact] = Some((own_low.max(low), own_high.min(high)));
        }
        bounds
    }

    /// Whether one of the tests is false and none can raise, as it would on a fact that is no number.
    fn rule_out(&self, numbers: [Option<f64>; 2]) -> bool {
        let mut is_outside = false;
        for pair in self.0.iter().zip(numbers) {
            match pair {
                (Some((low, high)), Some(number)) => {
                    is_outside |= !(*low..=*high).contains(&number)
                }
                (Some(_), None) => return false,
                (None, _) => {}
            }
        }
        is_outside
    }
}

/// Which of the number facts the test is about, and the least and greatest value that pass.
fn threshold(test: &Expr) -> Option<(usize, f64, f64)> {
    let ExprKind::Compare(left, comparisons) = &test.kind else {
        return None;
    };
    let (ExprKind::Fact(fact), [(comparison, right)]) = (&left.kind, &comparisons[..]) else {
        return None;
    };
    let fact = NUMBER_FACTS.iter().position(|it| it == fact)?;
    let limit = match right.kind {
        ExprKind::Literal(Value::Float(limit)) if limit.is_finite() => limit,
        ExprKind::Literal(Value::Int(limit)) => i32::try_from(limit).ok()?.into(),
        _ => return None,
    };
    match comparison {
        Comparison::Less => Some((fact, f64::NEG_INFINITY, limit.next_down())),
        Comparison::LessOrEqual => Some((fact, f64::NEG_INFINITY, limit)),
        Comparison::Greater => Some((fact, limit.next_up(), f64::INFINITY)),
        Comparison::GreaterOrEqual => Some((fact, limit, f64::INFINITY)),
        _ => None,
    }
}

impl RuleIndex {
    pub fn of(rules: &[Rule]) -> Self {
        let mut index = Self::default();
        for (position, rule) in rules.iter().enumerate() {
            let tests = rule.condition.parsed.as_ref().map_or(&[][..], joined_tests);
            let names = tests.first().and_then(names_asked);
            let after_names = &tests[usize::from(names.is_some())..];
            index.bounds.push(Bounds::of_leading(after_names));
            match names {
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
        let numbers = NUMBER_FACTS.map(|fact| match facts[fact] {
            Value::Float(number) => Some(number),
            _ => None,
        });
        let mut found = Vec::with_capacity(self.general.len());
        let mut take = |rules: &[usize]| {
            found.extend(
                rules
                    .iter()
                    .filter(|rule| !self.bounds[**rule].rule_out(numbers)),
            );
        };
        take(&self.general);
        for (fact, by_name) in NAMING_FACTS.into_iter().zip(&self.by_name) {
            match &facts[fact] {
                Value::Text(name) => take(by_name.get(name).map_or(&[], Vec::as_slice)),
                Value::None => {}
                // Looking for a list in a set raises, and the server reports that.
                _ => return (0..self.bounds.len()).collect(),
            }
        }
        found.sort();
        found.dedup();
        found
    }
}

/// The tests that a condition starts with, all of which must hold. Only these count, since any other before them
/// could raise, and the server reports that.
fn joined_tests(condition: &Expr) -> &[Expr] {
    match &condition.kind {
        ExprKind::And(tests) => match tests.first() {
            Some(first) if matches!(first.kind, ExprKind::And(_)) => joined_tests(first),
            _ => tests,
        },
        _ => std::slice::from_ref(condition),
    }
}

fn names_asked(test: &Expr) -> Option<(usize, Vec<Arc<str>>)> {
    let ExprKind::Compare(left, comparisons) = &test.kind else {
        return None;
    };
    let is_left = |fact: &Fact| matches!(left.kind, ExprKind::Fact(own) if own == *fact);
    let fact = NAMING_FACTS.iter().position(is_left)?;
    let names = match &comparisons[..] {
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

    const TESTS: [&str; 19] = [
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
        "amount >= 1",
        "amount < 1.0",
        "percent <= 1",
        "amount == 1",
        "amount > 0",
        "amount < 0",
        "percent < 1e999",
        "(percent > 0.5 and amount is None)",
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
        #![proptest_config(crate::testing::seeded(1000))]

        #[test]
        fn the_decision_is_that_of_running_every_rule(
            conditions in prop::collection::vec((0..TESTS.len(), prop::sample::select(vec!["and", "or"]), 0..TESTS.len()), 1..6),
            names in [0..4usize, 0..4usize],
            numbers in prop::array::uniform2(prop::option::of(prop::sample::select(vec![-0.0, 0.5, 1.0, 2.0, f64::INFINITY, f64::NAN]))),
        ) {
            let written = |(one, joint, other): &(usize, &str, usize)| {
                rule("r", &format!("{} {joint} {}", TESTS[*one], TESTS[*other]), "flag()")
            };
            let policy = Policy::new(&conditions.iter().map(written).collect::<String>(), Vec::new());
            let (mut facts, scoring) = (Facts::default(), Scoring::default());
            let values = [Value::text("a"), Value::text("b"), Value::None, Value::Int(1)];
            (facts[Fact::Provenance], facts[Fact::RelationType]) = (values[names[0]].clone(), values[names[1]].clone());
            [facts[Fact::Amount], facts[Fact::Percent]] = numbers.map(|it| it.map_or(Value::None, Value::Float));
            let (gate, all) = (Gate::new(&policy, &facts, &scoring), Vec::from_iter(0..conditions.len()));
            prop_assert_eq!(format!("{:?}", gate.decide(None)), format!("{:?}", gate.decide(Some(&all))));
        }
    }
}
