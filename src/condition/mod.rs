//! The author's vocabulary: conditions on a call, in the call's own terms and never the gate's.
//!
//! A table's row, a guarantee, a plan's goal and the region that a change covers are all lists of these. `compile`
//! turns them into rule text, and `recover` reads them back from it.

pub mod blocks;
mod cell;
pub mod compile;
mod read;
pub mod recover;
pub mod space;
mod table;
mod vocabulary;
mod words;

use serde::Serialize;

pub use cell::{CellError, parse_outcome, parse_switch};
pub use read::{Fault, Field, ReadError, read_pattern};
pub use table::{Column, Row, Table};
pub use vocabulary::{Term, Vocabulary};
pub use words::{Style, conditions_words, in_words, range_words, value_words};

use crate::document::Json;
use crate::engine::coerce::{Coerced, Kind};
use crate::engine::sandbox::Run;
use crate::engine::value::Value;
use crate::engine::value::compare::Comparison;
use crate::engine::value::text::round_to_digits;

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

/// An argument as conditions see it: money and percent to the six digits that the server prints.
pub fn value_of(kind: Kind, argument: &Coerced) -> Value {
    match argument {
        Coerced::Text(text) => Value::text(text.as_str()),
        Coerced::Bool(truth) => Value::Bool(*truth),
        Coerced::Float(number) if matches!(kind, Kind::Money | Kind::Percent) => {
            Value::Float(round_to_digits(*number, 6))
        }
        Coerced::Float(number) | Coerced::Integer(number) => Value::Float(*number),
    }
}

#[derive(
    Clone,
    Copy,
    Debug,
    PartialEq,
    Eq,
    Hash,
    strum::EnumString,
    strum::IntoStaticStr,
    strum::VariantArray,
)]
pub enum Op {
    #[strum(serialize = "<")]
    Less,
    #[strum(serialize = "<=")]
    AtMost,
    #[strum(serialize = ">")]
    Greater,
    #[strum(serialize = ">=")]
    AtLeast,
    #[strum(serialize = "==")]
    Equal,
    #[strum(serialize = "!=")]
    NotEqual,
    #[strum(serialize = "in")]
    In,
    #[strum(serialize = "not in")]
    NotIn,
    #[strum(serialize = "contains")]
    Contains,
    #[strum(serialize = "starts with")]
    StartsWith,
    #[strum(serialize = "absent")]
    Absent,
    #[strum(serialize = "present")]
    Present,
}

impl Op {
    /// As files spell it.
    pub fn name(self) -> &'static str {
        self.into()
    }

    pub fn is_ordering(self) -> bool {
        matches!(
            self,
            Self::Less | Self::AtMost | Self::Greater | Self::AtLeast
        )
    }

    pub fn takes_a_list(self) -> bool {
        matches!(self, Self::In | Self::NotIn)
    }

    pub fn takes_nothing(self) -> bool {
        matches!(self, Self::Absent | Self::Present)
    }

    /// The op that holds of just those values of which this one does not, if there is a value.
    pub fn opposite(self) -> Option<Self> {
        let pairs = [
            (Self::Less, Self::AtLeast),
            (Self::AtMost, Self::Greater),
            (Self::Equal, Self::NotEqual),
            (Self::In, Self::NotIn),
            (Self::Absent, Self::Present),
        ];
        let both_ways = pairs.into_iter().flat_map(|(a, b)| [(a, b), (b, a)]);
        both_ways.filter(|it| it.0 == self).map(|it| it.1).next()
    }

    /// Whether it makes sense of a subject of this kind. Names, roles and states are text.
    pub fn suits(self, kind: Kind) -> bool {
        match self {
            Self::Contains | Self::StartsWith => kind.is_free_text() || kind == Kind::Enum,
            _ if self.is_ordering() => kind.is_numeric() || kind == Kind::Date,
            _ => true,
        }
    }

    /// Every op but `absent` is false of a value that is not there.
    pub fn holds(self, value: &Value, operands: &[Value]) -> bool {
        if self.takes_nothing() {
            return (*value == Value::None) == (self == Self::Absent);
        }
        if *value == Value::None || operands.contains(&Value::None) {
            return false;
        }
        let any = |comparison: Comparison| {
            operands
                .iter()
                .any(|operand| comparison.apply(value, operand) == Ok(true))
        };
        let texts = |test: fn(&str, &str) -> bool| match (value, operands) {
            (Value::Text(text), [Value::Text(part)]) => test(text, part),
            _ => false,
        };
        match self {
            Self::Less => any(Comparison::Less),
            Self::AtMost => any(Comparison::LessOrEqual),
            Self::Greater => any(Comparison::Greater),
            Self::AtLeast => any(Comparison::GreaterOrEqual),
            Self::Equal | Self::In => any(Comparison::Equal),
            Self::NotEqual | Self::NotIn => !any(Comparison::Equal),
            Self::Contains => texts(|text, part| text.contains(part)),
            Self::StartsWith => texts(|text, part| text.starts_with(part)),
            Self::Absent | Self::Present => false,
        }
    }
}

impl Serialize for Op {
    fn serialize<S: serde::Serializer>(&self, serializer: S) -> Result<S::Ok, S::Error> {
        serializer.serialize_str(self.name())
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
}

impl Condition {
    pub fn new(subject: Subject, op: Op, value: impl Into<Json>) -> Self {
        Self {
            subject,
            op,
            value: value.into(),
            other: None,
        }
    }

    pub fn one_of(subject: Subject, mut values: Vec<Json>) -> Self {
        match values.len() {
            1 => Self::new(subject, Op::Equal, values.remove(0)),
            _ => Self::new(subject, Op::In, values),
        }
    }

    /// The value, or the items of its list.
    pub fn constants(&self) -> Vec<Value> {
        let constant = |json: &Json| match json {
            Json::Bool(truth) => Some(Value::Bool(*truth)),
            Json::Number(number) => number.as_f64().map(Value::Float),
            Json::String(text) => Some(Value::text(text.as_str())),
            _ => None,
        };
        let items = self
            .value
            .as_array()
            .map_or(std::slice::from_ref(&self.value), Vec::as_slice);
        items.iter().filter_map(constant).collect()
    }

    /// The constants that are text.
    pub fn texts(&self) -> Vec<String> {
        let items =
            (self.value.as_array()).map_or(std::slice::from_ref(&self.value), Vec::as_slice);
        (items.iter().filter_map(|it| Some(it.as_str()?.into()))).collect()
    }

    pub fn holds_in(&self, run: &Run) -> bool {
        let operands = match &self.other {
            Some(other) => vec![other.value_in(run)],
            None => self.constants(),
        };
        self.op.holds(&self.subject.value_in(run), &operands)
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
