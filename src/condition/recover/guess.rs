//! What hand-written tests seem to say. It takes only shapes whose every constant ends up in a condition, so that a
//! trial of the conditions' values is a trial of the whole test.

use indexmap::IndexMap;

use super::parts::constant;
use crate::condition::compile::{Compiler, GUARDS, finite_values};
use crate::condition::{Condition, Op, Subject};
use crate::document::Json;
use crate::engine::coerce::{Kind, Param, number_json};
use crate::engine::rules::{Expr, ExprKind, Fact};
use crate::engine::value::Value;
use crate::engine::value::compare::Comparison;
use crate::engine::value::text::round_to_digits;

/// The tests of a rule that are about one subject.
pub struct Group<'a> {
    pub subject: Subject,
    pub parts: Vec<&'a Expr>,
    pub conditions: Vec<Condition>,
}

pub fn by_subject<'a>(
    compiler: &Compiler,
    parts: impl Iterator<Item = &'a Expr>,
) -> Option<Vec<Group<'a>>> {
    let mut groups: IndexMap<Subject, Group> = IndexMap::new();
    for part in parts {
        let conditions = guess(compiler, part)?;
        let subject = conditions.first()?.subject.clone();
        if conditions.iter().any(|it| it.subject != subject) {
            return None;
        }
        let group = groups.entry(subject.clone()).or_insert(Group {
            subject,
            parts: Vec::new(),
            conditions: Vec::new(),
        });
        group.parts.push(part);
        group.conditions.extend(conditions);
    }
    for group in groups.values_mut() {
        group.conditions.dedup();
        // Any other condition says as much.
        if group.conditions.iter().any(|it| !it.op.takes_nothing()) {
            group.conditions.retain(|it| it.op != Op::Present);
        }
    }
    Some(groups.into_values().collect())
}

/// A look at the form of the numbers says nothing of its own, and gives no conditions.
fn guess(compiler: &Compiler, expr: &Expr) -> Option<Vec<Condition>> {
    let each = |parts: &[Expr]| -> Option<Vec<Vec<Condition>>> {
        parts.iter().map(|part| guess(compiler, part)).collect()
    };
    match &expr.kind {
        ExprKind::And(parts) => Some(each(parts)?.concat()),
        ExprKind::Or(parts) => either(each(parts)?),
        ExprKind::Not(inner) => match &guess(compiler, inner)?[..] {
            [only] => Some(vec![opposite(compiler, only.clone())?]),
            _ => None,
        },
        ExprKind::Compare(first, rest) => {
            let lefts = [&**first].into_iter().chain(rest.iter().map(|it| &it.1));
            let links = lefts
                .zip(rest)
                .map(|(left, (sign, right))| comparison(compiler, left, *sign, right));
            Some(links.collect::<Option<Vec<_>>>()?.concat())
        }
        _ => None,
    }
}

fn either(mut ways: Vec<Vec<Condition>>) -> Option<Vec<Condition>> {
    ways.retain(|way| !way.is_empty());
    ways.dedup();
    if ways.len() == 1 {
        return ways.pop();
    }
    let subject = ways.first()?.first()?.subject.clone();
    let mut values: Vec<Json> = Vec::new();
    for way in ways {
        let [
            Condition {
                op: Op::Equal | Op::In,
                other: None,
                value,
                subject: own,
            },
        ] = &way[..]
        else {
            return None;
        };
        let listed = value.as_array().cloned().unwrap_or(vec![value.clone()]);
        let new: Vec<Json> = listed
            .into_iter()
            .filter(|it| !values.contains(it))
            .collect();
        (*own == subject).then(|| values.extend(new))?;
    }
    Some(vec![Condition::one_of(subject, values)])
}

/// A free text can always hold what a search hopes not to find in it.
fn opposite(compiler: &Compiler, condition: Condition) -> Option<Condition> {
    let is_free = match &condition.subject {
        Subject::Argument(name) => compiler.action.param(name)?.kind.is_free_text(),
        _ => false,
    };
    let op = (condition.op.opposite()).filter(|op| !is_free || op.takes_nothing())?;
    Some(Condition { op, ..condition })
}

fn fact(expr: &Expr) -> Option<Fact> {
    match expr.kind {
        ExprKind::Fact(fact) => Some(fact),
        _ => None,
    }
}

fn text(expr: &Expr) -> Option<String> {
    match constant(expr)? {
        Value::Text(text) => Some(text.to_string()),
        _ => None,
    }
}

fn subject_of(compiler: &Compiler, expr: &Expr) -> Option<Subject> {
    let first_of = |kind: Kind| {
        let param = compiler.action.params.iter().find(|it| it.kind == kind)?;
        Some(Subject::Argument(param.name.clone()))
    };
    match fact(expr)? {
        Fact::Src | Fact::ApprovedBy => Some(Subject::Actor),
        Fact::Tgt => Some(Subject::Object),
        Fact::Amount => first_of(Kind::Money),
        Fact::Percent => first_of(Kind::Percent),
        _ => None,
    }
}

fn comparison(
    compiler: &Compiler,
    left: &Expr,
    sign: Comparison,
    right: &Expr,
) -> Option<Vec<Condition>> {
    let is_search = matches!(sign, Comparison::In | Comparison::NotIn);
    let condition = match fact(right).filter(|_| is_search) {
        Some(Fact::QuantitativeData) => return GUARDS.contains(&&*text(left)?).then(Vec::new),
        Some(Fact::DecisionTrace) if sign == Comparison::In => in_trace(compiler, left)?,
        Some(Fact::DecisionTrace) => opposite(compiler, in_trace(compiler, left)?)?,
        Some(_) if sign == Comparison::In => {
            Condition::new(subject_of(compiler, right)?, Op::Contains, text(left)?)
        }
        Some(_) => return None,
        None => match (constant(left), constant(right)) {
            (None, Some(value)) => against(compiler, left, sign.symbol(), &value)?,
            (Some(value), None) if !is_search => {
                let mirrored = |c: char| match c {
                    '<' => '>',
                    '>' => '<',
                    other => other,
                };
                let sign: String = sign.symbol().chars().map(mirrored).collect();
                against(compiler, right, &sign, &value)?
            }
            _ => return None,
        },
    };
    Some(vec![condition])
}

fn against(compiler: &Compiler, side: &Expr, sign: &str, value: &Value) -> Option<Condition> {
    if let (ExprKind::Slice(four), "==", Value::Text(start)) = (&side.kind, sign, value) {
        let [name, from, to, step] = &**four;
        let is_whole_start = matches!(constant(from)?, Value::None | Value::Int(0))
            && constant(to)? == Value::Int(start.chars().count() as i128)
            && constant(step)? == Value::None;
        let subject = subject_of(compiler, name).filter(|_| is_whole_start)?;
        return Some(Condition::new(subject, Op::StartsWith, &**start));
    }
    let json = |value: &Value| match value {
        Value::Text(text) => Some(Json::from(&**text)),
        Value::Int(_) | Value::Float(_) => {
            Some(number_json(round_to_digits(value.as_float()?, 14)))
        }
        _ => None,
    };
    let (op, value) = match (sign, value) {
        ("is not" | "!=", Value::None) => (Op::Present, Json::Null),
        ("in" | "not in", Value::Items(_, items)) => (
            sign.parse().ok()?,
            items.iter().map(json).collect::<Option<_>>()?,
        ),
        ("in" | "not in", _) => return None,
        _ => (sign.parse().ok()?, json(value)?),
    };
    Some(Condition::new(subject_of(compiler, side)?, op, value))
}

fn in_trace(compiler: &Compiler, sought: &Expr) -> Option<Condition> {
    let argument = |param: &Param| Subject::Argument(param.name.clone());
    if let ExprKind::Binary("+", outer) = &sought.kind
        && let ExprKind::Binary("+", inner) = &outer[0].kind
    {
        let start = text(&inner[0])?;
        let (param, rest) = split_at_value(compiler, &start)?;
        let is_whole = param.kind.is_free_text()
            && rest.is_empty()
            && closers(compiler, param).contains(&text(&outer[1])?);
        return Some(Condition {
            other: Some(subject_of(compiler, &inner[1]).filter(|_| is_whole)?),
            ..Condition::new(argument(param), Op::Equal, Json::Null)
        });
    }
    let sought = text(sought)?;
    let Some((param, rest)) = split_at_value(compiler, &sought) else {
        let free = compiler
            .action
            .params
            .iter()
            .find(|it| it.kind.is_free_text())?;
        let condition = Condition::new(argument(free), Op::Contains, sought);
        return compiler
            .own(std::slice::from_ref(&condition))
            .ok()
            .and(Some(condition));
    };
    let closers = closers(compiler, param);
    let whole = closers.iter().find_map(|closer| rest.strip_suffix(closer));
    let value = whole.unwrap_or(rest);
    let values = match finite_values(param) {
        _ if rest.is_empty() => {
            return Some(Condition::new(argument(param), Op::Present, Json::Null));
        }
        Some(values) => vec![
            values
                .iter()
                .find(|it| it.1 == value || it.1 == rest)?
                .0
                .to_json(),
        ],
        None if param.kind.is_numeric() => vec![number_json(value.parse().ok()?)],
        None if whole.is_some() || param.kind == Kind::Date => vec![value.into()],
        None => return Some(Condition::new(argument(param), Op::StartsWith, value)),
    };
    // The trace has all the digits of money and percentages, and conditions only six.
    (!matches!(param.kind, Kind::Money | Kind::Percent))
        .then(|| Condition::one_of(argument(param), values))
}

fn closers(compiler: &Compiler, param: &Param) -> Vec<String> {
    let mut closers = compiler.trace.closers(param);
    closers.extend([", ", ",", ")"].map(String::from));
    closers
}

/// The param that a text such as `, region=EU` is about, and what follows the `=`.
fn split_at_value<'a, 't>(compiler: &Compiler<'a>, text: &'t str) -> Option<(&'a Param, &'t str)> {
    let mut openers = ["(", ", ", " "].into_iter();
    let text = openers.find_map(|it| text.strip_prefix(it)).unwrap_or(text);
    let split =
        |param: &'a Param| Some((param, text.strip_prefix(&param.name)?.strip_prefix('=')?));
    compiler.action.params.iter().find_map(split)
}
