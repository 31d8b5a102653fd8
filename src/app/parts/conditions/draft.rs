//! A condition as far as it is written, and what becomes of the rest when one of its parts is changed.

use serde_json::json;

use crate::condition::{Op, Subject, Term, Vocabulary};
use crate::document::{Json, Node};
use crate::engine::coerce::Kind;

/// A part that is missing, or cannot be read, is none.
#[derive(Clone, Debug, Default)]
pub struct Draft {
    pub subject: Option<Subject>,
    pub op: Option<Op>,
    pub value: Option<Json>,
    pub other: Option<Subject>,
}

impl Draft {
    pub fn read(node: &Node) -> Self {
        Self {
            subject: Subject::named(node.text("subject")),
            op: node.text("op").parse().ok(),
            value: node.get("value").map(Node::to_json),
            other: Subject::named(node.text("other")),
        }
    }

    pub fn to_json(&self) -> Json {
        let parts = [
            ("subject", self.subject.as_ref().map(|it| json!(it))),
            ("op", self.op.map(|it| json!(it))),
            ("value", self.value.clone()),
            ("other", self.other.as_ref().map(|it| json!(it))),
        ];
        let written = parts
            .into_iter()
            .filter_map(|(key, part)| Some((key, part?)));
        written.collect()
    }

    pub fn term<'a>(&self, vocabulary: &'a Vocabulary) -> Option<&'a Term> {
        vocabulary.0.get(self.subject.as_ref()?)
    }

    /// A subject that the actions no longer have is taken to be of the kind that its test and value suggest.
    pub fn kind(&self, vocabulary: &Vocabulary) -> Kind {
        match (self.term(vocabulary), self.values().first()) {
            (Some(term), _) => term.kind,
            (None, Some(Json::Number(_))) => Kind::Float,
            (None, Some(Json::Bool(_))) => Kind::Boolean,
            (None, _) => Kind::String,
        }
    }

    pub fn values(&self) -> &[Json] {
        match &self.value {
            Some(Json::Array(values)) => values,
            value => value.as_slice(),
        }
    }

    /// Every value that there is to choose from, unless one is to be typed.
    pub fn choices(&self, vocabulary: &Vocabulary) -> Option<Vec<Json>> {
        let is_partial = self
            .op
            .is_some_and(|op| op.is_about_a_part() || op == Op::Either);
        match self.kind(vocabulary) {
            Kind::Boolean => Some(vec![true.into(), false.into()]),
            Kind::Enum if !is_partial => {
                let values = &self.term(vocabulary)?.values;
                Some(values.iter().map(|value| value.as_str().into()).collect())
            }
            _ => None,
        }
    }

    /// With something valid in place of a value that is still to be typed, so that a document has no error meanwhile.
    pub fn with_valid_value(mut self, vocabulary: &Vocabulary) -> Self {
        let first = first_value(self.term(vocabulary));
        if self.values() == [Json::from("")] {
            let is_list = self.op.is_some_and(Op::takes_a_list);
            self.value = Some(if is_list { json!([first]) } else { first });
        }
        self
    }

    /// The subjects that this one can be compared with.
    pub fn peers<'a>(&'a self, vocabulary: &'a Vocabulary) -> impl Iterator<Item = &'a Subject> {
        let family = |kind: Kind| (kind.is_numeric(), kind == Kind::Boolean, kind == Kind::Date);
        let own = family(self.kind(vocabulary));
        let alike = vocabulary.0.iter().filter(move |(subject, term)| {
            family(term.kind) == own
                && !term.is_ambiguous
                && self.subject.as_ref() != Some(*subject)
        });
        alike.map(|(subject, _)| subject)
    }

    /// The same condition about another subject. What does not suit that subject starts afresh.
    pub fn about(&self, subject: &Subject, vocabulary: &Vocabulary) -> Self {
        let kind = vocabulary.kind_of(subject);
        let mut moved = Self {
            subject: Some(subject.clone()),
            ..self.clone()
        };
        let is_same_units = match self.term(vocabulary) {
            Some(old) => old.kind == kind,
            None => self.kind(vocabulary).is_numeric() && kind.is_numeric(),
        };
        let is_text_still = self.kind(vocabulary).is_free_text() && kind.is_free_text();
        if !is_same_units && !is_text_still {
            moved.value = None;
        }
        let usual = match subject {
            Subject::Object => Op::StartsWith,
            _ if Op::Greater.suits(kind) => Op::Greater,
            _ => Op::Equal,
        };
        let op = self.op.filter(|op| op.suits(kind)).unwrap_or(usual);
        let other =
            (self.other.as_ref()).filter(|other| moved.peers(vocabulary).any(|it| it == *other));
        moved.tested_by(op, other, vocabulary)
    }

    /// With another test, against `other` or else against as much of the value as that test takes.
    pub fn tested_by(&self, op: Op, other: Option<&Subject>, vocabulary: &Vocabulary) -> Self {
        let term = self.term(vocabulary);
        let is_possible = |value: &&Json| match term.filter(|term| term.kind == Kind::Enum) {
            Some(term) => value.as_str().is_some_and(|it| term.values.contains(it)),
            None => true,
        };
        let mut values: Vec<Json> = self.values().iter().filter(is_possible).cloned().collect();
        if values.is_empty() {
            let is_chosen = term.is_some_and(|it| matches!(it.kind, Kind::Boolean | Kind::Enum));
            values.push(if is_chosen {
                first_value(term)
            } else {
                "".into()
            });
        }
        let value = match op {
            _ if op.takes_nothing() || other.is_some() => None,
            _ if op.takes_a_list() => Some(values.into()),
            _ => values.into_iter().next(),
        };
        Self {
            subject: self.subject.clone(),
            op: Some(op),
            value,
            other: other.cloned(),
        }
    }
}

/// Something valid to start from.
pub fn first_value(term: Option<&Term>) -> Json {
    match term {
        Some(term) if term.kind.is_numeric() => 0.into(),
        Some(term) if term.kind == Kind::Boolean => true.into(),
        Some(term) if term.kind == Kind::Date => "2026-01-01".into(),
        Some(term) if term.kind == Kind::Enum => json!(term.values.first()),
        _ => "".into(),
    }
}
