//! What a condition asks of its subject.

use std::cmp::Ordering;

use serde::Serialize;

use crate::engine::coerce::Kind;
use crate::engine::value::Value;
use crate::engine::value::compare::Comparison;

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
    #[strum(serialize = "ends with")]
    EndsWith,
    #[strum(serialize = "does not contain")]
    DoesNotContain,
    #[strum(serialize = "does not start with")]
    DoesNotStartWith,
    #[strum(serialize = "does not end with")]
    DoesNotEndWith,
    #[strum(serialize = "absent")]
    Absent,
    #[strum(serialize = "present")]
    Present,
    /// See `Condition::alternatives`.
    #[strum(serialize = "either")]
    Either,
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
            (Self::Contains, Self::DoesNotContain),
            (Self::StartsWith, Self::DoesNotStartWith),
            (Self::EndsWith, Self::DoesNotEndWith),
            (Self::Absent, Self::Present),
        ];
        let both_ways = pairs.into_iter().flat_map(|(a, b)| [(a, b), (b, a)]);
        both_ways.filter(|it| it.0 == self).map(|it| it.1).next()
    }

    /// For an op that denies another, that one and true. For any other, itself and false.
    pub fn without_negation(self) -> (Self, bool) {
        let is_negated = matches!(
            self,
            Self::NotEqual
                | Self::NotIn
                | Self::DoesNotContain
                | Self::DoesNotStartWith
                | Self::DoesNotEndWith
        );
        (
            self.opposite().filter(|_| is_negated).unwrap_or(self),
            is_negated,
        )
    }

    /// It tests the start, the middle or the end of a text.
    pub fn is_about_a_part(self) -> bool {
        matches!(
            self.without_negation().0,
            Self::Contains | Self::StartsWith | Self::EndsWith
        )
    }

    /// The op that says the same with the two sides swapped.
    pub fn mirrored(self) -> Option<Self> {
        match self {
            Self::Less => Some(Self::Greater),
            Self::AtMost => Some(Self::AtLeast),
            Self::Greater => Some(Self::Less),
            Self::AtLeast => Some(Self::AtMost),
            Self::Equal | Self::NotEqual => Some(self),
            _ => None,
        }
    }

    /// Whether it holds of two values that compare so. With NaN they have no order.
    pub fn holds_in_order(self, order: Option<Ordering>) -> bool {
        let difference = order.map_or(f64::NAN, |it| f64::from(it as i8));
        self.holds(&Value::Float(difference), &[Value::Float(0.0)])
    }

    /// Whether it makes sense of a subject of this kind. Names, roles and states are text.
    pub fn suits(self, kind: Kind) -> bool {
        match self {
            _ if self.is_about_a_part() => kind.is_free_text() || kind == Kind::Enum,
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
        let (op, is_negated) = self.without_negation();
        let holds = match op {
            Self::Less => any(Comparison::Less),
            Self::AtMost => any(Comparison::LessOrEqual),
            Self::Greater => any(Comparison::Greater),
            Self::AtLeast => any(Comparison::GreaterOrEqual),
            Self::Equal | Self::In => any(Comparison::Equal),
            Self::Contains => texts(|text, part| text.contains(part)),
            Self::StartsWith => texts(|text, part| text.starts_with(part)),
            Self::EndsWith => texts(|text, part| text.ends_with(part)),
            _ => false,
        };
        holds != is_negated
    }
}

impl Serialize for Op {
    fn serialize<S: serde::Serializer>(&self, serializer: S) -> Result<S::Ok, S::Error> {
        serializer.serialize_str(self.name())
    }
}
