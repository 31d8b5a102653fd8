//! Conditions as part of a rule's name. Stored names are recognised by these words, so they must not change.

use crate::condition::{Condition, Op, Subject};
use crate::document::Json;
use crate::words::thing_had;

pub fn words(subject: &Subject, cell: &[&Condition]) -> String {
    let name = subject_name(subject);
    let has = |ops: [Op; 2]| cell.iter().any(|it| ops.contains(&it.op));
    match (has([Op::Greater, Op::AtLeast]), has([Op::Less, Op::AtMost])) {
        (true, true) => format!("middle {name}"),
        (true, false) => format!("high {name}"),
        (false, true) => format!("low {name}"),
        (false, false) => Vec::from_iter(cell.iter().map(|it| test(&name, it))).join(" and "),
    }
}

fn test(name: &str, condition: &Condition) -> String {
    let is_negated = matches!(condition.op, Op::NotEqual | Op::NotIn);
    let not = if is_negated { "not " } else { "" };
    match (condition.op, &condition.other, &condition.value) {
        (Op::Absent, ..) => format!("{name} left out"),
        (Op::Present, ..) => format!("{name} given"),
        (Op::Either, ..) => format!("certain {name}"),
        (op, _, value) if op.is_about_a_part() => {
            let operand = condition.other.as_ref().map_or(spelt(value), subject_name);
            format!("{name} {} {operand}", condition.op.name())
        }
        (_, Some(other), _) => format!("{name} is {not}{}", subject_name(other)),
        (_, _, Json::Bool(truth)) if *truth == is_negated => format!("no {}", thing_had(name)),
        (_, _, Json::Bool(_)) => name.into(),
        (_, _, value) => format!("{name} {not}{}", spelt(value)),
    }
}

fn subject_name(subject: &Subject) -> String {
    match subject {
        Subject::Argument(name) => name.clone(),
        other => other.to_string(),
    }
}

fn spelt(value: &Json) -> String {
    match value {
        Json::Array(values) => Vec::from_iter(values.iter().map(spelt)).join(" or "),
        Json::String(text) => text.clone(),
        Json::Number(number) => number.as_f64().unwrap_or_default().to_string(),
        other => other.to_string(),
    }
}
