//! Python's values, as far as the rule language can make them, and their text forms.

pub mod arithmetic;
pub mod compare;
pub mod format;
pub mod json;
pub mod methods;
pub mod text;

use std::sync::Arc;

use crate::document::Json;

#[derive(Clone, Debug, Default, PartialEq)]
pub enum Value {
    #[default]
    None,
    Bool(bool),
    Int(i128),
    Float(f64),
    Text(Arc<str>),
    Items(Collection, Arc<[Value]>),
    /// A function that was named and not called.
    Function(&'static str),
    /// What `reject`, `flag` and `notify` return, with the reason.
    Verb(Verb, Arc<str>),
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Collection {
    List,
    Tuple,
    Set,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Verb {
    Notify,
    Flag,
    Reject,
}

impl Verb {
    pub fn named(name: &str) -> Option<Self> {
        match name {
            "notify" => Some(Self::Notify),
            "flag" => Some(Self::Flag),
            "reject" => Some(Self::Reject),
            _ => None,
        }
    }
}

/// Why an operation gave no value.
#[derive(Clone, Debug, PartialEq)]
pub enum Failure {
    /// Python raises because an operand is None.
    Missing(String),
    /// Python raises whenever it meets these types or this text.
    Mistake(String),
    /// Python raises for these very values, as in a division by zero.
    BadValue(String),
    /// Python may well give a value, but we cannot say which.
    Unpredictable(String),
}

impl Failure {
    pub fn wrong_types(operator: &str, operands: &[&Value]) -> Self {
        let names: Vec<&str> = operands.iter().map(|value| value.type_name()).collect();
        let message = format!("`{operator}` does not work on {}", names.join(" and "));
        if operands.contains(&&Value::None) {
            Self::Missing(message)
        } else {
            Self::Mistake(message)
        }
    }

    pub fn too_long() -> Self {
        Self::BadValue(format!(
            "the result is longer than the server's limit of {}",
            crate::limits::COMPUTED_LENGTH
        ))
    }

    pub fn message(&self) -> &str {
        let (Self::Missing(text)
        | Self::Mistake(text)
        | Self::BadValue(text)
        | Self::Unpredictable(text)) = self;
        text
    }
}

impl Value {
    pub fn text(text: impl Into<Arc<str>>) -> Self {
        Self::Text(text.into())
    }

    pub fn is_truthy(&self) -> bool {
        match self {
            Self::None => false,
            Self::Bool(value) => *value,
            Self::Int(value) => *value != 0,
            Self::Float(value) => *value != 0.0,
            Self::Text(text) => !text.is_empty(),
            Self::Items(_, items) => !items.is_empty(),
            Self::Function(_) | Self::Verb(..) => true,
        }
    }

    pub fn as_int(&self) -> Option<i128> {
        match self {
            Self::Bool(value) => Some(i128::from(*value)),
            Self::Int(value) => Some(*value),
            _ => None,
        }
    }

    pub fn as_float(&self) -> Option<f64> {
        match self {
            Self::Float(value) => Some(*value),
            // The narrow conversion is one instruction; the wide one is a library call.
            _ => self
                .as_int()
                .map(|int| i64::try_from(int).map_or_else(|_| int as f64, |narrow| narrow as f64)),
        }
    }

    pub fn type_name(&self) -> &'static str {
        match self {
            Self::None => "None",
            Self::Bool(_) => "True or False",
            Self::Int(_) | Self::Float(_) => "a number",
            Self::Text(_) => "text",
            Self::Items(Collection::List, _) => "a list",
            Self::Items(Collection::Tuple, _) => "a tuple",
            Self::Items(Collection::Set, _) => "a set",
            Self::Function(_) => "a function",
            Self::Verb(..) => "a verb's result",
        }
    }

    /// Characters and items held, nested ones included.
    pub fn weight(&self) -> usize {
        match self {
            Self::Text(text) => text.len(),
            Self::Items(_, items) => items.iter().map(|item| 1 + item.weight()).sum(),
            _ => 0,
        }
    }

    /// Python's `str`, which for sets and functions differs from run to run.
    pub fn as_text(&self) -> Result<Arc<str>, Failure> {
        match self {
            Self::Text(text) => Ok(text.clone()),
            _ if self.has_stable_text() => Ok(self.repr().into()),
            _ => Err(Failure::Unpredictable(format!(
                "{} as text",
                self.type_name()
            ))),
        }
    }

    fn has_stable_text(&self) -> bool {
        match self {
            Self::Items(Collection::Set, items) if items.len() > 1 => false,
            Self::Items(_, items) => items.iter().all(Self::has_stable_text),
            _ => !matches!(self, Self::Function(_) | Self::Verb(..)),
        }
    }

    pub fn repr(&self) -> String {
        match self {
            Self::None => "None".into(),
            Self::Bool(value) => if *value { "True" } else { "False" }.into(),
            Self::Int(value) => value.to_string(),
            Self::Float(value) => {
                let mut out = String::new();
                text::write_float(&mut out, *value);
                out
            }
            Self::Text(value) => text::quoted(value),
            Self::Items(collection, items) => {
                let inner = items.iter().map(Self::repr).collect::<Vec<_>>().join(", ");
                match collection {
                    Collection::List => format!("[{inner}]"),
                    Collection::Tuple if items.len() == 1 => format!("({inner},)"),
                    Collection::Tuple => format!("({inner})"),
                    Collection::Set => format!("{{{inner}}}"),
                }
            }
            Self::Function(name) => (*name).into(),
            Self::Verb(..) => self.type_name().into(),
        }
    }

    pub fn to_json(&self) -> Json {
        match self {
            Self::None => Json::Null,
            Self::Bool(value) => (*value).into(),
            Self::Int(value) => {
                i64::try_from(*value).map_or_else(|_| (*value as f64).into(), Json::from)
            }
            Self::Float(value) => (*value).into(),
            Self::Text(text) => text.as_ref().into(),
            _ => self.repr().into(),
        }
    }
}
