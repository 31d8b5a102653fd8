//! Conditions, and the regions that they make up, in an author's words.

use crate::analysis::diff::{Clause, Region};
use crate::analysis::solver::Loss;
use crate::condition::{Column, Condition, Op, Row, Subject, Vocabulary};
use crate::document::Json;
use crate::engine::coerce::Kind;
use crate::words::{list_of, thing_had};

impl Kind {
    /// As a menu names it.
    pub fn words(self) -> &'static str {
        match self {
            Self::String => "Short text",
            Self::Text => "Long text",
            Self::Integer => "Whole number",
            Self::Float => "Number",
            Self::Boolean => "Yes or no",
            Self::Date => "Date",
            Self::Enum => "Choice",
            Self::Percent => "Percentage",
            Self::Money => "Amount",
        }
    }
}

impl Subject {
    /// As a sentence or a menu names it.
    pub fn words(&self) -> String {
        match self {
            Self::Argument(name) => name.clone(),
            Self::Actor => "the actor".into(),
            Self::Object => "the object".into(),
            Self::Role => "the role".into(),
            Self::From => "the state before".into(),
            Self::To => "the state after".into(),
        }
    }
}

impl Op {
    /// As it stands between a subject of this kind and a value.
    pub fn words(self, kind: Kind) -> &'static str {
        let is_date = kind == Kind::Date;
        match self {
            Self::Less if is_date => "is before",
            Self::AtMost if is_date => "is on or before",
            Self::Greater if is_date => "is after",
            Self::AtLeast if is_date => "is on or after",
            Self::Less => "is under",
            Self::AtMost => "is at most",
            Self::Greater => "is over",
            Self::AtLeast => "is at least",
            Self::Equal => "is",
            Self::NotEqual => "is not",
            Self::In => "is one of",
            Self::NotIn => "is none of",
            Self::Contains => "contains",
            Self::StartsWith => "starts with",
            Self::Absent => "is left out",
            Self::Present => "is given",
        }
    }
}

pub fn value_words(value: &Json, kind: Kind) -> String {
    match value {
        Json::Array(values) => list_of(values.iter().map(|value| value_words(value, kind)), "or"),
        Json::Bool(truth) => if *truth { "yes" } else { "no" }.into(),
        Json::String(text) if kind.is_free_text() || text.trim().is_empty() => {
            format!("\"{text}\"")
        }
        Json::String(text) => text.clone(),
        _ => value
            .as_f64()
            .map(|number| kind.show(number))
            .unwrap_or_default(),
    }
}

impl Condition {
    /// "total is over $10,000".
    pub fn words(&self, kind: Kind) -> String {
        let op = match self.op {
            Op::In => Op::Equal,
            Op::NotIn => Op::NotEqual,
            op => op,
        };
        let operand = self
            .other
            .as_ref()
            .map_or_else(|| value_words(&self.value, kind), Subject::words);
        format!("{} {} {operand}", self.subject.words(), op.words(kind))
            .trim_end()
            .into()
    }
}

/// "total is over $10,000 and region is EU".
pub fn all_of(conditions: &[Condition], vocabulary: &Vocabulary) -> String {
    let each: Vec<String> = conditions
        .iter()
        .map(|it| it.words(vocabulary.kind_of(&it.subject)))
        .collect();
    each.join(" and ")
}

/// A condition as a short phrase: "discount over 15%", "as manager".
fn phrase(condition: &Condition, kind: Kind, is_negated: bool) -> String {
    let Condition {
        subject, op, value, ..
    } = condition;
    let shown = value_words(value, kind);
    let unless = if is_negated { "unless " } else { "" };
    match (subject, op) {
        _ if condition.other.is_some() && !is_negated => condition.words(kind),
        (Subject::Argument(name), Op::Equal) if kind == Kind::Boolean && !is_negated => {
            let word = if *value == true { "with" } else { "without" };
            format!("{word} {}", thing_had(name))
        }
        (Subject::Argument(name), Op::Absent) => format!("{name} left out"),
        (Subject::Argument(name), Op::Present) => format!("{name} given"),
        (Subject::Argument(name), Op::Greater) => format!("{name} over {shown}"),
        (Subject::Argument(name), Op::AtLeast) => format!("{name} from {shown}"),
        (Subject::Argument(name), Op::Less) => format!("{name} under {shown}"),
        (Subject::Argument(name), Op::AtMost) => format!("{name} up to {shown}"),
        (Subject::Argument(name), Op::Equal) if kind.is_numeric() => {
            format!("{name} exactly {shown}")
        }
        (Subject::Argument(name), Op::Equal | Op::In) if !is_negated => format!("{name} {shown}"),
        (Subject::Actor, Op::Equal | Op::In) => format!("{unless}by {shown}"),
        (Subject::Object, Op::Equal | Op::In) => format!("{unless}on {shown}"),
        (Subject::Role, Op::Equal | Op::In) => format!("{unless}as {shown}"),
        (Subject::Role, Op::Absent) => "without a role".into(),
        (Subject::From, _) => format!("{unless}from {shown}"),
        _ => format!(
            "{}{}",
            if is_negated { unless } else { "where " },
            condition.words(kind)
        ),
    }
}

fn clause_words(clause: &Clause) -> String {
    match clause {
        Clause::Is(condition, kind) => phrase(condition, *kind, false),
        Clause::IsNot(condition, kind) => phrase(condition, *kind, true),
        Clause::Misread(name, Loss::Million) => {
            format!("some values of {name} that the server prints with an exponent")
        }
        Clause::Misread(name, Loss::Negative) => format!("some negative values of {name}"),
        Clause::Misread(name, Loss::Tiny) => format!("some tiny values of {name}"),
        Clause::Misread(name, Loss::Rounding) => {
            format!("values of {name} that are rounded onto a limit")
        }
        Clause::Invalid(name) => format!("with an invalid {name}"),
        Clause::Blank(name, true) => format!("{name} not filled in"),
        Clause::Blank(name, false) => format!("{name} filled in"),
        Clause::Mentions(words, true) => format!("with \"{words}\" in its text"),
        Clause::Mentions(words, false) => format!("without \"{words}\" in its text"),
        Clause::OddText(subject) => format!("for some endings or lengths of {}", subject.words()),
        Clause::Tenants(names) => format!("for {}", list_of(names, "or")),
        Clause::Gateway => "for some tenants or preconditions".into(),
    }
}

/// Two limits on one param read as a range: "discount over 15% up to 20%".
fn clauses_words(clauses: &[Clause]) -> String {
    let mut phrases: Vec<String> = Vec::new();
    for (position, clause) in clauses.iter().enumerate() {
        match (
            position.checked_sub(1).map(|before| &clauses[before]),
            clause,
            phrases.last_mut(),
        ) {
            (Some(Clause::Is(lower, _)), Clause::Is(upper, kind), Some(last))
                if lower.subject == upper.subject
                    && matches!(lower.op, Op::Greater | Op::AtLeast)
                    && matches!(upper.op, Op::Less | Op::AtMost) =>
            {
                let joint = if upper.op == Op::AtMost {
                    "up to"
                } else {
                    "to under"
                };
                *last += &format!(" {joint} {}", value_words(&upper.value, *kind));
            }
            _ => phrases.push(clause_words(clause)),
        }
    }
    phrases.join(", ")
}

impl Row {
    /// As short as it gets: "total over $75, without receipt".
    pub fn phrase(&self, columns: &[Column]) -> String {
        let clauses = columns.iter().flat_map(|column| {
            let cell = self.cell(&column.subject).into_iter();
            cell.map(|it| Clause::Is(it.clone(), column.param.kind))
        });
        match self.when.is_empty() {
            true => "any call".into(),
            false => clauses_words(&clauses.collect::<Vec<_>>()),
        }
    }
}

impl Region {
    /// Empty if it holds every call.
    pub fn words(&self) -> String {
        match (self.alternatives.as_slice(), self.needs_earlier_calls) {
            (_, true) => "after certain earlier calls".into(),
            ([], _) if self.turns_on_a_score => "for some similarity scores".into(),
            ([], _) => "for some calls".into(),
            (alternatives, _) => {
                let listed = alternatives.iter().map(|clauses| clauses_words(clauses));
                listed
                    .chain((!self.is_whole).then(|| "in other cases".into()))
                    .collect::<Vec<_>>()
                    .join("; or ")
            }
        }
    }
}
