//! A condition of rule text, as a tree that simplifies itself and lays itself out in lines.

use indexmap::IndexSet;

use crate::engine::rules::writing::literal;

const LINE_WIDTH: usize = 100;

#[derive(Clone, Debug, PartialEq, Eq, Hash)]
pub enum Test {
    All(Vec<Test>),
    Any(Vec<Test>),
    Plain(String),
    /// It raises on a negative amount, which the gate sees as None.
    Raising(String),
}

impl Test {
    pub const TRUE: Self = Self::All(Vec::new());
    pub const FALSE: Self = Self::Any(Vec::new());

    pub fn always(holds: bool) -> Self {
        if holds { Self::TRUE } else { Self::FALSE }
    }

    pub fn in_trace(text: &str, is_found: bool) -> Self {
        Self::search(text, is_found, "decision_trace")
    }

    pub fn search(text: &str, is_found: bool, fact: &str) -> Self {
        let sign = if is_found { "in" } else { "not in" };
        Self::Plain(format!("{} {sign} {fact}", literal(text)))
    }

    pub fn all(parts: impl IntoIterator<Item = Self>) -> Self {
        let parts: IndexSet<Self> = parts.into_iter().flat_map(Self::conjuncts).collect();
        match parts.contains(&Self::FALSE) {
            true => Self::FALSE,
            false => Self::joined(parts.into_iter().collect(), Self::All),
        }
    }

    /// What can raise goes last, so that it cannot hide a part that holds.
    pub fn any(parts: impl IntoIterator<Item = Self>) -> Self {
        let alternatives = |part: Self| match part {
            Self::Any(inner) => inner,
            other => vec![other],
        };
        let parts: IndexSet<Self> = parts.into_iter().flat_map(alternatives).collect();
        if parts.contains(&Self::TRUE) {
            return Self::TRUE;
        }
        let mut parts: Vec<Self> = parts.into_iter().collect();
        parts.sort_by_key(Self::can_raise);
        Self::joined(parts, Self::Any)
    }

    fn joined(mut parts: Vec<Self>, join: fn(Vec<Self>) -> Self) -> Self {
        match parts.len() {
            1 => parts.remove(0),
            _ => join(parts),
        }
    }

    pub fn conjuncts(self) -> Vec<Self> {
        match self {
            Self::All(inner) => inner,
            other => vec![other],
        }
    }

    fn can_raise(&self) -> bool {
        match self {
            Self::All(parts) | Self::Any(parts) => parts.iter().any(Self::can_raise),
            Self::Plain(_) => false,
            Self::Raising(_) => true,
        }
    }

    /// On one line, in brackets if it has parts.
    pub fn text(&self) -> String {
        let joined = |parts: &[Self], word: &str| {
            let parts: Vec<String> = parts.iter().map(Self::text).collect();
            format!("({})", parts.join(word))
        };
        match self {
            Self::Plain(text) | Self::Raising(text) => text.clone(),
            Self::All(parts) if parts.is_empty() => "True".into(),
            Self::Any(parts) if parts.is_empty() => "False".into(),
            Self::All(parts) => joined(parts, " and "),
            Self::Any(parts) => joined(parts, " or "),
        }
    }

    /// As it follows another test: on one line if it fits, and else with a line for each alternative.
    pub fn lines(&self) -> Vec<String> {
        let text = self.text();
        match self {
            Self::Any(parts) if text.len() > LINE_WIDTH => {
                let line = |(index, part): (usize, &Self)| {
                    let before = if index == 0 { "and (" } else { "    or " };
                    let after = if index + 1 == parts.len() { ")" } else { "" };
                    format!("{before}{}{after}", part.text())
                };
                parts.iter().enumerate().map(line).collect()
            }
            _ => vec![format!("and {text}")],
        }
    }
}
