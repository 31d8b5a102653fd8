//! Python's comparisons.

use std::cmp::Ordering;

use super::{Collection, Failure, Value};

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Comparison {
    Less,
    LessOrEqual,
    Greater,
    GreaterOrEqual,
    Equal,
    NotEqual,
    In,
    NotIn,
    Is,
    IsNot,
}

impl Comparison {
    pub fn symbol(self) -> &'static str {
        match self {
            Self::Less => "<",
            Self::LessOrEqual => "<=",
            Self::Greater => ">",
            Self::GreaterOrEqual => ">=",
            Self::Equal => "==",
            Self::NotEqual => "!=",
            Self::In => "in",
            Self::NotIn => "not in",
            Self::Is => "is",
            Self::IsNot => "is not",
        }
    }

    pub fn is_ordering(self) -> bool {
        matches!(
            self,
            Self::Less | Self::LessOrEqual | Self::Greater | Self::GreaterOrEqual
        )
    }

    pub fn apply(self, left: &Value, right: &Value) -> Result<bool, Failure> {
        Ok(match self {
            Self::Less => self.order(left, right)?.is_some_and(Ordering::is_lt),
            Self::LessOrEqual => self.order(left, right)?.is_some_and(Ordering::is_le),
            Self::Greater => self.order(left, right)?.is_some_and(Ordering::is_gt),
            Self::GreaterOrEqual => self.order(left, right)?.is_some_and(Ordering::is_ge),
            Self::Equal => equal(left, right),
            Self::NotEqual => !equal(left, right),
            Self::In => self.contains(right, left)?,
            Self::NotIn => !self.contains(right, left)?,
            Self::Is => identical(left, right)?,
            Self::IsNot => !identical(left, right)?,
        })
    }

    fn order(self, left: &Value, right: &Value) -> Result<Option<Ordering>, Failure> {
        if let Some(order) = order_numbers(left, right) {
            return Ok(order);
        }
        match (left, right) {
            (Value::Text(a), Value::Text(b)) => Ok(Some(a.cmp(b))),
            (Value::Items(Collection::Set, a), Value::Items(Collection::Set, b)) => {
                Ok(match (is_subset(a, b), is_subset(b, a)) {
                    (false, false) => None,
                    (a_within, b_within) => Some(b_within.cmp(&a_within)),
                })
            }
            (Value::Items(kind, a), Value::Items(other, b)) if kind == other => {
                match a.iter().zip(b.iter()).find(|(x, y)| !equal(x, y)) {
                    Some((x, y)) => self.order(x, y),
                    None => Ok(Some(a.len().cmp(&b.len()))),
                }
            }
            _ => Err(Failure::wrong_types(self.symbol(), &[left, right])),
        }
    }

    fn contains(self, container: &Value, item: &Value) -> Result<bool, Failure> {
        match (container, item) {
            (Value::Text(text), Value::Text(part)) => Ok(text.contains(part.as_ref())),
            (Value::Items(kind, items), _) if *kind != Collection::Set || !holds_list(item) => {
                Ok(items.iter().any(|other| equal(other, item)))
            }
            _ => Err(Failure::wrong_types(self.symbol(), &[item, container])),
        }
    }
}

/// None unless both are numbers; the inner None is NaN's lack of order.
fn order_numbers(left: &Value, right: &Value) -> Option<Option<Ordering>> {
    let order = left.as_float()?.partial_cmp(&right.as_float()?);
    if order != Some(Ordering::Equal) {
        return Some(order);
    }
    // A large integer may only have rounded to the same float.
    let exact = |value: &Value| {
        value
            .as_int()
            .or(value.as_float().map(|float| float as i128))
    };
    Some(Some(exact(left).cmp(&exact(right))))
}

fn is_subset(part: &[Value], whole: &[Value]) -> bool {
    part.iter()
        .all(|item| whole.iter().any(|other| equal(item, other)))
}

/// A set cannot hold a list, however deep.
pub fn holds_list(value: &Value) -> bool {
    matches!(value, Value::Items(kind, items) if *kind == Collection::List || items.iter().any(holds_list))
}

pub fn equal(left: &Value, right: &Value) -> bool {
    match (left, right) {
        (Value::Text(a), Value::Text(b)) => a == b,
        (Value::Items(Collection::Set, a), Value::Items(Collection::Set, b)) => {
            a.len() == b.len() && is_subset(a, b)
        }
        (Value::Items(kind, a), Value::Items(other, b)) => {
            kind == other && a.len() == b.len() && a.iter().zip(b.iter()).all(|(x, y)| equal(x, y))
        }
        _ => order_numbers(left, right)
            .map_or_else(|| left == right, |order| order == Some(Ordering::Equal)),
    }
}

fn identical(left: &Value, right: &Value) -> Result<bool, Failure> {
    match left {
        _ if left != right => Ok(false),
        Value::None | Value::Bool(_) | Value::Function(_) | Value::Int(-5..=256) => Ok(true),
        _ => Err(Failure::Unpredictable(format!(
            "`is` on {}, where `==` is meant",
            left.type_name()
        ))),
    }
}
