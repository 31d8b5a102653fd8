//! Holds a hand-written test to what the compiler promises: exact for ordinary calls, and never milder for any.

use std::sync::Arc;

use super::guess::Group;
use super::parts::{evaluate, facts_of};
use crate::condition::compile::{Compiler, finite_values, scale};
use crate::condition::{Op, Subject, value_of};
use crate::engine::coerce::{Coerced, Kind, Param};
use crate::engine::rules::{ExprKind, Fact};
use crate::engine::value::Value;
use crate::engine::value::text::round_to_digits;

const NAMES: [&str; 2] = ["Ada", "Order#1"];
/// As the server prints them: negative, tiny, and a million or more.
const ODD_NUMBERS: [f64; 9] = [-0.0, -5.0, -5.5, -5e5, 1e-5, 9.5e-99, 1e6, 1.5e6, 9.9e99];

/// A value or its absence, and whether it is ordinary.
type Sample = (Option<Coerced>, bool);

pub fn agrees(compiler: &Compiler, group: &Group) -> bool {
    let params = &compiler.action.params;
    let Some(place) = compiler
        .columns
        .iter()
        .position(|it| it.subject == group.subject)
    else {
        return false;
    };
    let param = &compiler.columns[place].param;
    // The numbers may be an earlier call's, which no trial here tries. So they can only speak of a number that is given.
    let numbers = [Fact::Amount, Fact::Percent, Fact::QuantitativeData];
    let is_about_a_number = matches!(param.kind, Kind::Money | Kind::Percent)
        && group.conditions.iter().all(|it| it.op != Op::Absent);
    if !is_about_a_number && group.parts.iter().any(|it| it.reads().has_any(&numbers)) {
        return false;
    }
    let samples = samples(param, group);
    backgrounds(params, group)
        .into_iter()
        .all(|(mut arguments, is_plain)| {
            samples.iter().all(|(value, is_ordinary)| {
                let mut names = NAMES.map(Arc::<str>::from);
                match place.checked_sub(params.len()) {
                    None => arguments[place].clone_from(value),
                    Some(name) => {
                        names[name] = value
                            .iter()
                            .filter_map(Coerced::as_str)
                            .collect::<String>()
                            .into()
                    }
                }
                let given = params.iter().zip(&arguments);
                let given = given.filter_map(|(param, value)| Some((param, value.as_ref()?)));
                let facts = facts_of(compiler.action, &names, given);
                let fires =
                    (group.parts.iter()).all(|it| evaluate(it, &facts) == Some(Value::Bool(true)));
                let value = value
                    .as_ref()
                    .map_or(Value::None, |it| value_of(param.kind, it));
                let is_meant = group.conditions.iter().all(|it| {
                    let operands = match &it.other {
                        Some(other) => {
                            vec![Value::text(NAMES[usize::from(*other == Subject::Object)])]
                        }
                        None => it.constants(),
                    };
                    it.op.holds(&value, &operands)
                });
                fires == is_meant || fires && !(is_plain && *is_ordinary)
            })
        })
}

fn samples(param: &Param, group: &Group) -> Vec<Sample> {
    let constants: Vec<Value> = group
        .conditions
        .iter()
        .flat_map(|it| it.constants())
        .collect();
    let ordinary = match param.kind {
        Kind::Enum | Kind::Boolean => listed(param),
        kind if kind.is_numeric() => numbers(param, &constants),
        _ => texts(param, group),
    };
    let ordinary = (ordinary.into_iter().map(Some)).chain((!param.required).then_some(None));
    let odd = odd_numbers(param).into_iter().map(|it| (Some(it), false));
    ordinary.map(|it| (it, true)).chain(odd).collect()
}

fn listed(param: &Param) -> Vec<Coerced> {
    let coerced = |(value, text): (Value, &str)| match value {
        Value::Bool(truth) => Coerced::Bool(truth),
        _ => Coerced::Text(text.into()),
    };
    finite_values(param)
        .into_iter()
        .flatten()
        .map(coerced)
        .collect()
}

fn numbers(param: &Param, constants: &[Value]) -> Vec<Coerced> {
    let usual = [0.0, 0.5, 5.0, 500.0, 999_999.0].map(|it| it / scale(param.kind));
    let limits = constants.iter().filter_map(Value::as_float).chain(usual);
    let limits = limits.chain(param.minimum).chain(param.maximum);
    let is_quantity = matches!(param.kind, Kind::Money | Kind::Percent);
    let around = |it: f64| match is_quantity {
        true => [it, it * 0.99999, it * 1.00001, it].map(|it| round_to_digits(it, 6)),
        false => [it, it + 1.0, it * 10.0, it + 0.01],
    };
    let is_plain = |it: &f64| {
        let printed = it * scale(param.kind);
        !is_quantity || printed == 0.0 || (0.0001..=999_999.0).contains(&printed)
    };
    let coerced = |it: f64| match param.kind {
        Kind::Integer => Coerced::Integer(it.trunc()),
        _ => Coerced::Float(it),
    };
    let numbers = limits.flat_map(around).filter(is_plain);
    numbers
        .filter(|it| param.admits(*it))
        .map(coerced)
        .collect()
}

fn odd_numbers(param: &Param) -> Vec<Coerced> {
    let numbers = ODD_NUMBERS.map(|it| it / scale(param.kind)).into_iter();
    let is_quantity = matches!(param.kind, Kind::Money | Kind::Percent);
    let ends = [
        param.minimum.unwrap_or(f64::MIN),
        param.maximum.unwrap_or(f64::MAX),
    ];
    let numbers = numbers
        .chain(ends)
        .filter(|it| is_quantity && param.admits(*it));
    numbers.map(Coerced::Float).collect()
}

fn texts(param: &Param, group: &Group) -> Vec<Coerced> {
    let mut known: Vec<String> = group.conditions.iter().flat_map(|it| it.texts()).collect();
    if param.kind == Kind::Date {
        known.push("1999-12-31".into());
        return known.into_iter().map(Coerced::Text).collect();
    }
    known.push(known.join(" "));
    known.extend(NAMES.map(String::from));
    let alike = |text: String| {
        [
            format!("{text}s"),
            format!("{text}, Jr"),
            format!("a{text}"),
            text,
        ]
    };
    known
        .into_iter()
        .flat_map(alike)
        .map(Coerced::Text)
        .collect()
}

/// The other arguments: each left out or not, with each value that could disturb a search or a scan.
fn backgrounds(params: &[Param], group: &Group) -> Vec<(Vec<Option<Coerced>>, bool)> {
    let example = |param: &Param| match param.kind.is_free_text() {
        true => Some(Coerced::Text("~".into())),
        false => param.coerce(Some(&param.example())).ok().flatten(),
    };
    let all: Vec<Option<Coerced>> = params.iter().map(example).collect();
    let least = params.iter().map(|it| example(it).filter(|_| it.required));
    let least: Vec<Option<Coerced>> = least.collect();
    let mut found = vec![(all.clone(), true), (least.clone(), true)];
    if !matches!(group.subject, Subject::Argument(_)) {
        return found;
    }
    let searches = group
        .parts
        .iter()
        .any(|it| it.reads().has(Fact::DecisionTrace));
    for (place, param) in params.iter().enumerate() {
        let mut vary = |base: &[Option<Coerced>], value: Option<Coerced>, is_ordinary: bool| {
            let mut arguments = base.to_vec();
            arguments[place] = value;
            found.push((arguments, is_ordinary));
        };
        if !param.required {
            vary(&all, None, true);
            vary(&least, all[place].clone(), true);
        }
        (odd_numbers(param).into_iter()).for_each(|it| vary(&all, Some(it), false));
        if searches {
            (listed(param).into_iter()).for_each(|it| vary(&all, Some(it), true));
        }
        if searches && param.kind.is_free_text() {
            vary(&all, Some(Coerced::Text(every_literal(group))), false);
        }
    }
    found
}

/// A text that poses as everything that the tests look for.
fn every_literal(group: &Group) -> String {
    let exprs = group.parts.iter().flat_map(|part| part.descendants());
    let texts = exprs.filter_map(|expr| match &expr.kind {
        ExprKind::Literal(Value::Text(text)) => Some(&**text),
        _ => None,
    });
    texts.collect()
}
