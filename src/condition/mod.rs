//! The author's vocabulary: conditions on a call, in the call's own terms and never the gate's.
//!
//! A table's row, a guarantee, a plan's goal and the region that a change covers are all lists of these. `compile`
//! turns them into rule text, and `recover` reads them back from it.

pub mod approval;
pub mod blocks;
mod cell;
pub mod compile;
mod needs;
mod op;
mod read;
pub mod recover;
pub mod space;
mod table;
pub mod units;
mod vocabulary;
mod words;

use std::cmp::Ordering;

use serde::Serialize;
use serde_json::Number;

pub use cell::{CellError, parse_outcome, parse_switch};
pub use needs::Needs;
pub use op::Op;
pub use read::{Fault, Field, ReadError, read_pattern};
pub use table::{Column, OUTCOME, Row, Table};
pub use vocabulary::{Term, Vocabulary};
pub use words::{Style, call_words, conditions_words, in_words, range_words, value_words};

use crate::document::Json;
use crate::engine::coerce::{Coerced, Kind, parse_date};
use crate::engine::sandbox::Run;
use crate::engine::value::Value;

#[derive(Clone, Debug, PartialEq, Eq, Hash)]
pub enum Subject {
    /// The coerced value of a param.
    Argument(String),
    Actor,
    Object,
    Role,
    /// The state that a lifecycle move starts from.
    From,
    To,
}

impl Subject {
    pub const NOT_ARGUMENTS: [Self; 5] =
        [Self::Actor, Self::Object, Self::Role, Self::From, Self::To];

    pub fn named(name: &str) -> Option<Self> {
        match name.strip_prefix("args.") {
            Some(param) => Some(Self::Argument(param.into())),
            None => Self::NOT_ARGUMENTS
                .into_iter()
                .find(|subject| subject.to_string() == name),
        }
    }

    /// What it is in a call that was run.
    pub fn value_in(&self, run: &Run) -> Value {
        let movement = run.movement.as_ref();
        let text = match self {
            Self::Argument(name) => {
                let argument = run.coerced().find(|(param, _)| param.name == *name);
                return argument.map_or(Value::None, |(param, value)| value_of(param.kind, value));
            }
            Self::Actor => Some(&*run.actor),
            Self::Object => Some(&*run.object),
            Self::Role => run.role.as_deref(),
            Self::From => movement.map(|movement| movement.from.as_str()),
            Self::To => movement.and_then(|movement| movement.to.as_ref()?.as_str()),
        };
        text.map_or(Value::None, Value::text)
    }
}

/// As files spell it.
impl std::fmt::Display for Subject {
    fn fmt(&self, out: &mut std::fmt::Formatter) -> std::fmt::Result {
        match self {
            Self::Argument(name) => write!(out, "args.{name}"),
            Self::Actor => out.write_str("actor"),
            Self::Object => out.write_str("object"),
            Self::Role => out.write_str("role"),
            Self::From => out.write_str("from"),
            Self::To => out.write_str("to"),
        }
    }
}

impl Serialize for Subject {
    fn serialize<S: serde::Serializer>(&self, serializer: S) -> Result<S::Ok, S::Error> {
        serializer.collect_str(self)
    }
}

/// An argument as conditions see it: money to the cent, and percentages to 0.0001%.
pub fn value_of(kind: Kind, argument: &Coerced) -> Value {
    match argument {
        Coerced::Text(text) => Value::text(text.as_str()),
        Coerced::Bool(truth) => Value::Bool(*truth),
        Coerced::Float(number) | Coerced::Integer(number) => {
            Value::Float(units::rounded(kind, *number))
        }
    }
}

/// It serializes as `guarantees.json` spells it.
#[derive(Clone, Debug, PartialEq, Eq, Hash, Serialize)]
pub struct Condition {
    pub subject: Subject,
    pub op: Op,
    /// A list for `in` and `not in`, and null for `absent`, `present` and with `other`.
    #[serde(skip_serializing_if = "Json::is_null")]
    pub value: Json,
    /// Another subject to compare with, in place of a value.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub other: Option<Subject>,
    /// What a number in `other` is multiplied by first.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub times: Option<Number>,
    /// The days by which a date in `other` is moved first.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub plus: Option<i64>,
    /// For `either`: lists of conditions on the same subject, of which all in any one must hold.
    #[serde(rename = "of", skip_serializing_if = "Vec::is_empty")]
    pub alternatives: Vec<Vec<Condition>>,
}

impl Condition {
    pub fn new(subject: Subject, op: Op, value: impl Into<Json>) -> Self {
        Self {
            subject,
            op,
            value: value.into(),
            other: None,
            times: None,
            plus: None,
            alternatives: Vec::new(),
        }
    }

    pub fn comparing(subject: Subject, op: Op, other: Subject) -> Self {
        Self {
            other: Some(other),
            ..Self::new(subject, op, Json::Null)
        }
    }

    /// `< 18, >= 60`. If the alternatives only name values, it is a list of those.
    pub fn either(subject: Subject, alternatives: Vec<Vec<Self>>) -> Self {
        let values = |way: &Vec<Self>| match &way[..] {
            [only] if matches!(only.op, Op::Equal | Op::In) && only.other.is_none() => {
                Some(only.items().to_vec())
            }
            _ => None,
        };
        match alternatives.iter().map(values).collect::<Option<Vec<_>>>() {
            Some(values) => Self::one_of(
                subject,
                Vec::from_iter(indexmap::IndexSet::<_>::from_iter(values.concat())),
            ),
            None => Self {
                alternatives,
                ..Self::new(subject, Op::Either, Json::Null)
            },
        }
    }

    /// The condition that holds of just those values of which this one does not, if there is a value.
    pub fn opposite(&self) -> Option<Self> {
        Some(Self {
            op: self.op.opposite()?,
            ..self.clone()
        })
    }

    /// Itself, or for `either` the conditions in it.
    pub fn parts(&self) -> Vec<&Self> {
        match self.op {
            Op::Either => self
                .alternatives
                .iter()
                .flatten()
                .flat_map(Self::parts)
                .collect(),
            _ => vec![self],
        }
    }

    /// Its own, and any that it compares that with.
    pub fn subjects(&self) -> Vec<&Subject> {
        let others = self
            .parts()
            .into_iter()
            .filter_map(|part| part.other.as_ref());
        [&self.subject].into_iter().chain(others).collect()
    }

    /// The same test of other subjects. None if one of them has no counterpart.
    pub fn with_subjects(&self, counterpart: &dyn Fn(&Subject) -> Option<Subject>) -> Option<Self> {
        let moved = |way: &Vec<Self>| way.iter().map(|it| it.with_subjects(counterpart)).collect();
        Some(Self {
            subject: counterpart(&self.subject)?,
            other: match &self.other {
                Some(other) => Some(counterpart(other)?),
                None => None,
            },
            alternatives: self.alternatives.iter().map(moved).collect::<Option<_>>()?,
            ..self.clone()
        })
    }

    pub fn factor(&self) -> f64 {
        self.times.as_ref().and_then(Number::as_f64).unwrap_or(1.0)
    }

    /// Whether it makes sense for a subject and an `other` of these kinds.
    pub fn can_compare(&self, [own, other]: [Kind; 2]) -> bool {
        let family = |kind: Kind| (kind.is_numeric(), kind == Kind::Boolean, kind == Kind::Date);
        family(own) == family(other)
            && (self.times.is_none() || own.is_numeric())
            && (self.plus.is_none() || own == Kind::Date)
    }

    pub fn one_of(subject: Subject, mut values: Vec<Json>) -> Self {
        match values.len() {
            1 => Self::new(subject, Op::Equal, values.remove(0)),
            _ => Self::new(subject, Op::In, values),
        }
    }

    /// The value, or the items of its list.
    fn items(&self) -> &[Json] {
        self.value
            .as_array()
            .map_or(std::slice::from_ref(&self.value), Vec::as_slice)
    }

    /// Every value that it names.
    pub fn constants(&self) -> Vec<Value> {
        let constant = |json: &Json| match json {
            Json::Bool(truth) => Some(Value::Bool(*truth)),
            Json::Number(number) => number.as_f64().map(Value::Float),
            Json::String(text) => Some(Value::text(text.as_str())),
            _ => None,
        };
        self.parts()
            .into_iter()
            .flat_map(Self::items)
            .filter_map(constant)
            .collect()
    }

    /// The constants that are text.
    pub fn texts(&self) -> Vec<String> {
        let items = self.parts().into_iter().flat_map(Self::items);
        items.filter_map(|it| Some(it.as_str()?.into())).collect()
    }

    /// For a condition with no `other`: whether it holds of a value of its subject.
    pub fn test(&self) -> Box<dyn Fn(&Value) -> bool> {
        if self.op == Op::Either {
            let ways: Vec<Vec<_>> = self
                .alternatives
                .iter()
                .map(|way| way.iter().map(Self::test).collect())
                .collect();
            return Box::new(move |value| {
                ways.iter().any(|way| way.iter().all(|holds| holds(value)))
            });
        }
        let (op, constants) = (self.op, self.constants());
        Box::new(move |value| op.holds(value, &constants))
    }

    pub fn holds_of(&self, value: &Value) -> bool {
        self.test()(value)
    }

    /// `value` gives the kind and the value of each subject that is there.
    pub fn holds_with(&self, value: &dyn Fn(&Subject) -> Option<(Kind, Value)>) -> bool {
        if self.op == Op::Either {
            return self
                .alternatives
                .iter()
                .any(|way| way.iter().all(|it| it.holds_with(value)));
        }
        let own = value(&self.subject);
        let Some(other) = &self.other else {
            return self
                .op
                .holds(&own.map_or(Value::None, |it| it.1), &self.constants());
        };
        let Some(((own_kind, own), (other_kind, other))) = own.zip(value(other)) else {
            return false;
        };
        match on_a_scale(own_kind, &own).zip(on_a_scale(other_kind, &other)) {
            Some(numbers) => self
                .op
                .holds_in_order(self.order([own_kind, other_kind], numbers.into())),
            None => self.op.holds(&own, &[other]),
        }
    }

    /// How the subject compares with `other`, once that is scaled or moved. Both are as `on_a_scale` gives them.
    pub fn order(&self, kinds: [Kind; 2], [own, other]: [f64; 2]) -> Option<Ordering> {
        units::compare(
            kinds,
            [own, other + self.plus.unwrap_or(0) as f64],
            self.factor(),
        )
    }

    pub fn holds_in(&self, run: &Run) -> bool {
        self.holds_with(&|subject| {
            let param = match subject {
                Subject::Argument(name) => run.action.as_ref()?.param(name),
                _ => None,
            };
            let value = Some(subject.value_in(run)).filter(|it| *it != Value::None)?;
            Some((param.map_or(Kind::String, |it| it.kind), value))
        })
    }
}

/// A number as it is, and a date as its number of days. Nothing else has an order.
pub fn on_a_scale(kind: Kind, value: &Value) -> Option<f64> {
    match (kind, value) {
        (Kind::Date, Value::Text(text)) => Some(parse_date(text)?.to_julian_day().into()),
        (_, Value::Float(number)) => Some(*number),
        _ => None,
    }
}

/// The calls of some actions that meet all of some conditions.
#[derive(Clone, Debug, Default, PartialEq, Serialize)]
pub struct Pattern {
    /// None means any action.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub actions: Option<Vec<String>>,
    #[serde(skip_serializing_if = "Vec::is_empty")]
    pub when: Vec<Condition>,
    /// For an earlier call: it must be by the same actor as the later one.
    #[serde(skip_serializing_if = "std::ops::Not::not")]
    pub same_actor: bool,
}

impl Pattern {
    pub fn covers(&self, action: &str) -> bool {
        self.actions
            .as_ref()
            .is_none_or(|actions| actions.iter().any(|name| name == action))
    }

    pub fn matches(&self, run: &Run) -> bool {
        run.action
            .as_ref()
            .is_some_and(|action| self.covers(&action.name))
            && self.when.iter().all(|condition| condition.holds_in(run))
    }
}
