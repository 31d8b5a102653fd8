//! Reads the text of a cell. It never guesses: text with two readings is refused.

use super::{ABSENT, CellError, PRESENT};
use crate::condition::{Column, Condition, Fault, Op, Subject};
use crate::document::Json;
use crate::engine::coerce::{Kind, LimitError, number_json, parse_date};
use crate::engine::rules::Outcome;
use crate::engine::rules::outline::after_keyword;

type Parsed<T> = Result<T, CellError>;

/// A sign comes before any shorter one that it starts with.
const SIGNS: [(&str, Op); 11] = [
    ("<=", Op::AtMost),
    (">=", Op::AtLeast),
    ("≤", Op::AtMost),
    ("≥", Op::AtLeast),
    ("<>", Op::NotIn),
    ("!=", Op::NotIn),
    ("≠", Op::NotIn),
    ("<", Op::Less),
    (">", Op::Greater),
    ("==", Op::In),
    ("=", Op::In),
];

impl Column {
    /// The conditions that the text stands for. There are none for a blank or a dash.
    pub fn parse(&self, text: &str) -> Parsed<Vec<Condition>> {
        let text = text.replace(['\u{a0}', '\u{202f}'], " ");
        let text = text.trim();
        if ["", "-", "–", "—"].contains(&text) {
            return Ok(Vec::new());
        }
        if let Some(value) = self.enum_value(text) {
            return Ok(vec![self.condition(Op::Equal, value)]);
        }
        let parts = joined_tests(text).into_iter().map(|it| self.test(it));
        Ok(parts.collect::<Parsed<Vec<_>>>()?.concat())
    }

    fn condition(&self, op: Op, value: impl Into<Json>) -> Condition {
        Condition::new(self.subject.clone(), op, value)
    }

    fn test(&self, text: &str) -> Parsed<Vec<Condition>> {
        if self.param.kind.is_numeric() && text.contains("..") {
            return self.range(text);
        }
        let single = match (keyword(text), self.enum_value(text)) {
            (Some((op, operand)), None) => self.with_operand(op, operand),
            _ => self.listed(Op::In, text),
        };
        Ok(vec![single?])
    }

    fn with_operand(&self, op: Op, operand: &str) -> Parsed<Condition> {
        let kind = self.param.kind;
        if !op.suits(kind) {
            let test = op.name();
            return Err(CellError::Unsuited { test, kind });
        }
        let inner = keyword(operand).filter(|_| self.enum_value(operand).is_none());
        match (op, inner) {
            (Op::Absent | Op::Present, _) => Ok(self.condition(op, Json::Null)),
            (Op::Equal, _) => Ok(self.compared(op, operand)),
            (Op::NotIn, Some((Op::Equal, other))) => Ok(self.compared(Op::NotEqual, other)),
            (Op::NotIn, Some((Op::Absent, _))) => Ok(self.condition(Op::Present, Json::Null)),
            (Op::NotIn, Some(_)) => Err(CellError::NegatedTest),
            (Op::In | Op::NotIn, _) => self.listed(op, operand),
            (Op::Contains | Op::StartsWith, _) => Ok(self.condition(op, unquoted(operand)?)),
            _ => Ok(self.condition(op, self.value(operand)?)),
        }
    }

    fn compared(&self, op: Op, name: &str) -> Condition {
        let bare = after_word(name, "the").unwrap_or(name).to_lowercase();
        let other = match bare.as_str() {
            "actor" => Subject::Actor,
            "object" => Subject::Object,
            _ => Subject::Argument(name.strip_prefix("args.").unwrap_or(name).into()),
        };
        Condition {
            other: Some(other),
            ..self.condition(op, Json::Null)
        }
    }

    /// `op` is `In` or `NotIn`.
    fn listed(&self, op: Op, text: &str) -> Parsed<Condition> {
        let mut values = self.values(text)?;
        Ok(match (values.len(), op) {
            (1, Op::In) => self.condition(Op::Equal, values.remove(0)),
            (1, _) => self.condition(Op::NotEqual, values.remove(0)),
            _ => self.condition(op, values),
        })
    }

    fn values(&self, text: &str) -> Parsed<Vec<Json>> {
        let each = |items: Vec<&str>| items.into_iter().map(|it| self.value(it)).collect();
        if !self.param.kind.is_numeric() {
            return match self.enum_value(text) {
                Some(value) => Ok(vec![value.into()]),
                None => each(split_outside_quotes(text, ",")),
            };
        }
        // A comma with no space after it belongs to a number, unless no number can have it there.
        match each(text.split(", ").collect()) {
            Err(CellError::NotWhole(_)) => each(text.split(',').collect()),
            result => result,
        }
    }

    fn value(&self, text: &str) -> Parsed<Json> {
        let text = unquoted(text)?;
        match self.param.kind {
            Kind::String | Kind::Text => Ok(text.into()),
            Kind::Boolean => parse_switch(&text).map(Json::from),
            Kind::Date => match parse_date(&text) {
                Some(date) => Ok(date.to_string().into()),
                None => Err(CellError::NotADate(text)),
            },
            Kind::Enum => match self.enum_value(&text) {
                Some(value) => Ok(value.into()),
                None => Err(CellError::Unknown(Fault::Unknown {
                    what: "value",
                    name: text,
                    known: self.param.values.clone(),
                })),
            },
            _ => self.number(text).map(number_json),
        }
    }

    fn number(&self, text: String) -> Parsed<f64> {
        let kind = self.param.kind;
        let has_unit = text.contains(|c: char| c == '%' || c.is_alphabetic());
        match kind.parse_limit(&text) {
            Err(LimitError::NotANumber) => Err(CellError::NotANumber { text, kind }),
            Err(ambiguous) => Err(CellError::AmbiguousNumber(ambiguous)),
            Ok(value) if kind == Kind::Integer && value.fract() != 0.0 => {
                Err(CellError::NotWhole(text))
            }
            Ok(value) if kind == Kind::Percent && !has_unit && value > 0.0 && value < 0.01 => {
                let typed = crate::engine::value::text::round_to_digits(value * 100.0, 14);
                Err(CellError::BareFraction { typed })
            }
            Ok(value) => Ok(value),
        }
    }

    fn range(&self, text: &str) -> Parsed<Vec<Condition>> {
        let ends = || {
            let (low, high) = text.split_once("..")?;
            let low = (low.strip_prefix('[').map(|it| (Op::AtLeast, it)))
                .or(low.strip_prefix(['(', ']']).map(|it| (Op::Greater, it)))?;
            let high = (high.strip_suffix(']').map(|it| (Op::AtMost, it)))
                .or(high.strip_suffix([')', '[']).map(|it| (Op::Less, it)))?;
            // `1...5` is no range from 1 to .5.
            (!high.1.starts_with('.')).then_some((low, high))
        };
        let ((low_op, low), (high_op, high)) = ends().ok_or(CellError::MalformedRange)?;
        let (low, high) = (self.value(low)?, self.value(high)?);
        let is_closed = (low_op, high_op) == (Op::AtLeast, Op::AtMost);
        if low.as_f64() > high.as_f64() || low == high && !is_closed {
            return Err(CellError::EmptyRange);
        }
        Ok(vec![
            self.condition(low_op, low),
            self.condition(high_op, high),
        ])
    }
}

/// The test that the text starts with, and the rest. `Equal` stands for "same as".
fn keyword(text: &str) -> Option<(Op, &str)> {
    let is_one_of = |words: [&str; 3]| words.iter().any(|it| it.eq_ignore_ascii_case(text));
    let call = |name: &str| {
        let rest = after_keyword(text, name)?.trim_start();
        Some(rest.strip_prefix('(')?.strip_suffix(')')?.trim())
    };
    let sign = |(sign, op): (&str, Op)| Some((op, text.strip_prefix(sign)?.trim()));
    let phrases = [
        ("same as", Op::Equal),
        ("starts with", Op::StartsWith),
        ("contains", Op::Contains),
    ];
    let phrase = |(phrase, op): (&str, Op)| Some((op, after_word(text, phrase)?));
    (is_one_of(ABSENT).then_some((Op::Absent, "")))
        .or(is_one_of(PRESENT).then_some((Op::Present, "")))
        .or_else(|| Some((Op::NotIn, call("not")?)))
        .or_else(|| Some((Op::In, call("in")?)))
        .or_else(|| phrases.into_iter().find_map(phrase))
        .or_else(|| SIGNS.into_iter().find_map(sign))
}

fn after_word<'a>(text: &'a str, word: &str) -> Option<&'a str> {
    let rest = after_keyword(text, word)?;
    rest.starts_with(char::is_whitespace).then(|| rest.trim())
}

/// Splits at each `and` that another test follows, so that `R and D` stays one value.
fn joined_tests(text: &str) -> Vec<&str> {
    const AND: &str = " and ";
    let (mut tests, mut start, mut end) = (Vec::new(), 0, 0);
    for piece in split_outside_quotes(text, AND) {
        if end > 0 && keyword(piece.trim()).is_some() {
            tests.push(text[start..end - AND.len()].trim());
            start = end;
        }
        end += piece.len() + AND.len();
    }
    tests.push(text[start..].trim());
    tests
}

pub fn split_outside_quotes<'a>(text: &'a str, separator: &str) -> Vec<&'a str> {
    let (mut pieces, mut start) = (Vec::new(), 0);
    let (mut is_quoted, mut is_escaped) = (false, false);
    for (at, character) in text.char_indices() {
        if !is_quoted && at >= start && text[at..].starts_with(separator) {
            pieces.push(&text[start..at]);
            start = at + separator.len();
        }
        is_quoted ^= character == '"' && !is_escaped;
        is_escaped = is_quoted && character == '\\' && !is_escaped;
    }
    pieces.push(&text[start..]);
    pieces
}

fn unquoted(text: &str) -> Parsed<String> {
    let text = text.trim();
    if let Some(inner) = text.strip_prefix('“').and_then(|it| it.strip_suffix('”')) {
        return Ok(inner.into());
    }
    match text {
        "" => Err(CellError::MissingValue),
        _ if text.starts_with('"') => {
            serde_json::from_str(text).map_err(|_| CellError::OpenQuote(text.into()))
        }
        _ => Ok(text.into()),
    }
}

/// `yes`, `no` and their like, in any letter case.
pub fn parse_switch(text: &str) -> Parsed<bool> {
    match text.trim().to_lowercase().as_str() {
        "yes" | "y" | "true" | "1" | "on" => Ok(true),
        "no" | "n" | "false" | "0" | "off" => Ok(false),
        _ => Err(CellError::NotYesOrNo(text.trim().into())),
    }
}

pub fn parse_outcome(text: &str) -> Parsed<Outcome> {
    let is_named = |it: &Outcome| it.name().eq_ignore_ascii_case(text.trim());
    let outcomes = [Outcome::Pass, Outcome::Flag, Outcome::Reject];
    match outcomes.into_iter().find(is_named) {
        Some(outcome) => Ok(outcome),
        None if text.trim().is_empty() => Err(CellError::NoOutcome),
        None => Err(CellError::NotAnOutcome(text.trim().into())),
    }
}
