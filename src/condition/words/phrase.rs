//! Conditions as short phrases: "discount over 15% up to 20%", "as manager".

use super::{sentence, value_words};
use crate::condition::{Condition, Op, Subject};
use crate::engine::coerce::Kind;
use crate::words::thing_had;

/// "over $5 up to $10". Each end is a comparison and the value that it is with.
pub fn range_words(lower: Option<(Op, String)>, upper: Option<(Op, String)>) -> String {
    let has_lower = lower.is_some();
    let end = |(op, value): (Op, String)| match op {
        Op::Greater => format!("over {value}"),
        Op::AtLeast => format!("from {value}"),
        Op::Less if has_lower => format!("to under {value}"),
        Op::Less => format!("under {value}"),
        _ => format!("up to {value}"),
    };
    Vec::from_iter(lower.into_iter().chain(upper).map(end)).join(" ")
}

pub fn words(cell: &[&Condition], kind: Kind) -> String {
    let end = |condition: &Condition| Some((condition.op, value_words(&condition.value, kind)));
    let phrase = |run: &[&Condition]| match run {
        [lower, upper] => format!(
            "{} {}",
            lower.subject.words(),
            range_words(end(lower), end(upper))
        ),
        _ => of_one(run[0], kind, false),
    };
    let runs = cell.chunk_by(|lower, upper| {
        kind != Kind::Date
            && matches!(lower.op, Op::Greater | Op::AtLeast)
            && matches!(upper.op, Op::Less | Op::AtMost)
            && lower.other.is_none()
            && upper.other.is_none()
    });
    Vec::from_iter(runs.map(phrase)).join(", ")
}

pub fn of_one(condition: &Condition, kind: Kind, is_negated: bool) -> String {
    let Condition {
        subject, op, value, ..
    } = condition;
    let shown = value_words(value, kind);
    let unless = if is_negated { "unless " } else { "" };
    match (subject, op) {
        _ if condition.other.is_some()
            || *op == Op::Either
            || kind == Kind::Date && op.is_ordering() =>
        {
            format!("{unless}{}", sentence(condition, kind))
        }
        (Subject::Argument(name), Op::Equal) if kind == Kind::Boolean && !is_negated => {
            let word = if *value == true { "with" } else { "without" };
            format!("{word} {}", thing_had(name))
        }
        (Subject::Argument(name), Op::Absent) => format!("{name} left out"),
        (Subject::Argument(name), Op::Present) => format!("{name} given"),
        (Subject::Argument(name), Op::Greater | Op::AtLeast) => {
            format!("{name} {}", range_words(Some((*op, shown)), None))
        }
        (Subject::Argument(name), Op::Less | Op::AtMost) => {
            format!("{name} {}", range_words(None, Some((*op, shown))))
        }
        (Subject::Argument(name), Op::Equal) if kind.is_numeric() => {
            format!("{name} exactly {shown}")
        }
        (Subject::Argument(name), Op::Equal | Op::In) if !is_negated => format!("{name} {shown}"),
        (Subject::Actor, Op::Equal | Op::In) => format!("{unless}by {shown}"),
        (Subject::Object, Op::Equal | Op::In) => format!("{unless}on {shown}"),
        (Subject::Role, Op::Equal | Op::In) => format!("{unless}as {shown}"),
        (Subject::Role, Op::Absent) => "without a role".into(),
        (Subject::From, _) => format!("{unless}from {shown}"),
        _ => format!(
            "{}{}",
            if is_negated { unless } else { "where " },
            sentence(condition, kind)
        ),
    }
}
