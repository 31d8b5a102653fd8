//! Reads a rule that names params as if the gate could see them, such as `category == "meals" and total > 75`.
//!
//! The server refuses such a rule. This gives what its author meant, for the compiler to write.

use super::parts::{Scope, beyond_scope, constant};
use super::row_of;
use crate::condition::blocks::Block;
use crate::condition::{Condition, Op, Row, Subject};
use crate::document::Json;
use crate::engine::coerce::{Kind, number_json};
use crate::engine::rules::{Expr, ExprKind, Fact};
use crate::engine::value::compare::Comparison;
use crate::engine::workspace::Action;

/// None unless the rule can be about this action, names one of its params, and has only tests that conditions can say.
pub fn plainly_meant(action: &Action, block: &Block) -> Option<Row> {
    let names_param =
        |it: &Expr| matches!(&it.kind, ExprKind::Name(name) if action.param(name).is_some());
    let rule = &block.rule;
    if !rule.condition.descendants().any(names_param) || !Scope::of(action).admits(rule) {
        return None;
    }
    let each = beyond_scope(rule)?
        .into_iter()
        .map(|it| conditions(action, it));
    row_of(block, each.collect::<Option<Vec<_>>>()?.concat())
}

fn conditions(action: &Action, test: &Expr) -> Option<Vec<Condition>> {
    let is_switch = |expr: &Expr, truth: bool| {
        let subject = subject(action, expr).filter(|it| kind(action, it) == Kind::Boolean)?;
        Some(vec![Condition::new(subject, Op::Equal, truth)])
    };
    match &test.kind {
        ExprKind::Compare(first, rest) => {
            let lefts = [&**first].into_iter().chain(rest.iter().map(|(_, it)| it));
            let pairs = lefts.zip(rest);
            pairs
                .map(|(left, (sign, right))| compared(action, left, *sign, right))
                .collect()
        }
        ExprKind::Or(options) => {
            let each = options.iter().map(|it| conditions(action, it));
            let each = each.collect::<Option<Vec<_>>>()?.concat();
            let subject = &each.first()?.subject;
            let is_value =
                |it: &Condition| it.subject == *subject && it.op == Op::Equal && it.other.is_none();
            let values = each.iter().map(|it| it.value.clone()).collect();
            (each.len() == options.len() && each.iter().all(is_value))
                .then(|| vec![Condition::one_of(subject.clone(), values)])
        }
        ExprKind::Not(inner) => is_switch(inner, false),
        _ => is_switch(test, true),
    }
}

fn compared(action: &Action, left: &Expr, sign: Comparison, right: &Expr) -> Option<Condition> {
    let (op, mirrored) = match sign {
        Comparison::Less => (Op::Less, Some(Op::Greater)),
        Comparison::LessOrEqual => (Op::AtMost, Some(Op::AtLeast)),
        Comparison::Greater => (Op::Greater, Some(Op::Less)),
        Comparison::GreaterOrEqual => (Op::AtLeast, Some(Op::AtMost)),
        Comparison::Equal | Comparison::Is => (Op::Equal, Some(Op::Equal)),
        Comparison::NotEqual | Comparison::IsNot => (Op::NotEqual, Some(Op::NotEqual)),
        Comparison::In => (Op::In, Some(Op::Contains)),
        Comparison::NotIn => (Op::NotIn, None),
    };
    let (subject, op, operand) = match (subject(action, left), subject(action, right)) {
        (Some(one), Some(other)) => {
            let (own, other) = match other {
                Subject::Argument(_) => (other, one),
                _ => (one, other),
            };
            return matches!(op, Op::Equal | Op::NotEqual).then(|| Condition {
                other: Some(other),
                ..Condition::new(own, op, Json::Null)
            });
        }
        (Some(subject), None) => (subject, op, right),
        (None, subject) => (subject?, mirrored?, left),
    };
    let value = value(operand, kind(action, &subject))?;
    let op = match (op, &value) {
        (Op::Equal, Json::Null) => Op::Absent,
        (Op::NotEqual, Json::Null) => Op::Present,
        _ if value.is_null() || op.takes_a_list() != value.is_array() => return None,
        _ => op,
    };
    Some(Condition::new(subject, op, value))
}

fn subject(action: &Action, expr: &Expr) -> Option<Subject> {
    let first = |kind: Kind| action.params.iter().find(|it| it.kind == kind);
    let param = match &expr.kind {
        ExprKind::Name(name) if action.param(name).is_none() => return Subject::named(name),
        ExprKind::Name(name) => action.param(name),
        ExprKind::Fact(Fact::Src | Fact::ApprovedBy) => return Some(Subject::Actor),
        ExprKind::Fact(Fact::Tgt) => return Some(Subject::Object),
        ExprKind::Fact(Fact::Amount) => first(Kind::Money),
        ExprKind::Fact(Fact::Percent) => first(Kind::Percent),
        _ => None,
    };
    Some(Subject::Argument(param?.name.clone()))
}

fn kind(action: &Action, subject: &Subject) -> Kind {
    let param = match subject {
        Subject::Argument(name) => action.param(name),
        _ => None,
    };
    param.map_or(Kind::String, |it| it.kind)
}

fn value(expr: &Expr, kind: Kind) -> Option<Json> {
    match (&expr.kind, kind) {
        (ExprKind::Collect(_, items), _) => items.iter().map(|it| value(it, kind)).collect(),
        (ExprKind::Name(word), Kind::Boolean) => {
            crate::condition::parse_switch(word).ok().map(Json::from)
        }
        (ExprKind::Name(word), Kind::Enum) => Some(word.as_str().into()),
        _ => {
            let value = constant(expr)?.to_json();
            Some(value.as_f64().map_or(value, number_json))
        }
    }
}
