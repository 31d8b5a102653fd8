//! A test of rule text, as a tree that simplifies itself and knows which values it must read first.

use std::fmt;

use indexmap::IndexSet;

/// A name for a value. A `then` line has no assignment, so it is written as the loop `for NAME in [VALUE]`.
#[derive(Clone, Debug, PartialEq, Eq, Hash)]
pub struct Binding {
    name: String,
    value: String,
}

/// A fact or a variable. It prints as its name.
#[derive(Clone, Debug)]
pub struct Operand {
    name: String,
    /// In the order in which they depend on each other.
    bindings: Vec<Binding>,
}

impl Operand {
    pub fn fact(name: &str) -> Self {
        Self {
            name: name.into(),
            bindings: Vec::new(),
        }
    }

    /// A variable whose value may use this operand, and any that this one was made from.
    pub fn derive(&self, name: String, value: String) -> Self {
        let binding = Binding {
            name: name.clone(),
            value,
        };
        Self {
            name,
            bindings: [&self.bindings[..], &[binding]].concat(),
        }
    }
}

impl fmt::Display for Operand {
    fn fmt(&self, out: &mut fmt::Formatter) -> fmt::Result {
        out.write_str(&self.name)
    }
}

#[derive(Clone, Debug, PartialEq, Eq, Hash)]
pub enum Test {
    All(Vec<Test>),
    Any(Vec<Test>),
    Not(Box<Test>),
    /// In the documented language, so it may stand under `when`.
    Plain(String),
    /// Only a `then` line can run it.
    WithMethods(String, Vec<Binding>),
}

impl Test {
    pub const TRUE: Self = Self::All(Vec::new());
    pub const FALSE: Self = Self::Any(Vec::new());

    pub fn always(holds: bool) -> Self {
        if holds { Self::TRUE } else { Self::FALSE }
    }

    /// `text` calls no method itself.
    pub fn on(operands: &[Operand], text: String) -> Self {
        if operands.iter().all(|it| it.bindings.is_empty()) {
            Self::Plain(text)
        } else {
            Self::with_methods(operands, text)
        }
    }

    pub fn with_methods(operands: &[Operand], text: String) -> Self {
        Self::WithMethods(
            text,
            operands.iter().flat_map(|it| it.bindings.clone()).collect(),
        )
    }

    pub fn all(parts: impl IntoIterator<Item = Self>) -> Self {
        Self::joined(
            parts.into_iter().flat_map(Self::conjuncts).collect(),
            Self::FALSE,
            Self::All,
        )
    }

    pub fn any(parts: impl IntoIterator<Item = Self>) -> Self {
        let alternatives = |part: Self| match part {
            Self::Any(inner) => inner,
            other => vec![other],
        };
        Self::joined(
            parts.into_iter().flat_map(alternatives).collect(),
            Self::TRUE,
            Self::Any,
        )
    }

    /// One `decisive` part settles the whole.
    fn joined(parts: IndexSet<Self>, decisive: Self, join: fn(Vec<Self>) -> Self) -> Self {
        if parts.contains(&decisive) {
            return decisive;
        }
        let mut parts = Vec::from_iter(parts);
        if parts.len() == 1 {
            parts.remove(0)
        } else {
            join(parts)
        }
    }

    pub fn negated(self) -> Self {
        match self {
            Self::Not(inner) => *inner,
            _ if self == Self::TRUE => Self::FALSE,
            _ if self == Self::FALSE => Self::TRUE,
            _ => Self::Not(self.into()),
        }
    }

    pub fn conjuncts(self) -> Vec<Self> {
        match self {
            Self::All(inner) => inner,
            other => vec![other],
        }
    }

    fn leaves(&self) -> Vec<&Self> {
        match self {
            Self::All(parts) | Self::Any(parts) => parts.iter().flat_map(Self::leaves).collect(),
            Self::Not(inner) => inner.leaves(),
            _ => vec![self],
        }
    }

    pub fn is_plain(&self) -> bool {
        self.leaves().iter().all(|it| matches!(it, Self::Plain(_)))
    }

    /// In brackets if it has parts.
    pub fn text(&self) -> String {
        let joined = |parts: &[Self], word: &str| {
            format!(
                "({})",
                Vec::from_iter(parts.iter().map(Self::text)).join(word)
            )
        };
        match self {
            Self::Plain(text) | Self::WithMethods(text, _) => text.clone(),
            Self::Not(inner) => format!("not {}", inner.text()),
            Self::All(parts) if parts.is_empty() => "True".into(),
            Self::Any(parts) if parts.is_empty() => "False".into(),
            Self::All(parts) => joined(parts, " and "),
            Self::Any(parts) => joined(parts, " or "),
        }
    }

    /// With each of its values read once: `[TEST for total in [VALUE]][0]`.
    pub fn with_bindings(&self) -> String {
        let mut bindings: IndexSet<&Binding> = IndexSet::new();
        for leaf in self.leaves() {
            if let Self::WithMethods(_, own) = leaf {
                bindings.extend(own);
            }
        }
        if bindings.is_empty() {
            return self.text();
        }
        let loops = bindings
            .iter()
            .map(|Binding { name, value }| format!(" for {name} in [{value}]"));
        format!("[{}{}][0]", self.text(), String::from_iter(loops))
    }
}
