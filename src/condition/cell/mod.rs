//! A table's cell as text: `> $1,000`, `meals, hotel`, `same as actor`. What is printed reads back as it was.

mod error;
mod parse;
#[cfg(test)]
mod tests;

pub use error::CellError;
pub use parse::{parse_outcome, parse_switch, split_outside_quotes};

use super::{Column, Condition, Op, Row, Style, Subject, in_words};
use crate::document::Json;
use crate::engine::coerce::Kind;

/// The first is the usual spelling, and the others serve an enum that has it as a value.
const ABSENT: [&str; 3] = ["absent", "left out", "not given"];
const PRESENT: [&str; 3] = ["present", "given", "not absent"];

impl Column {
    /// The row's cell in this column. It is empty where anything fits.
    pub fn print(&self, row: &Row) -> String {
        self.print_cell(&row.cell(&self.subject))
    }

    pub fn print_cell(&self, cell: &[&Condition]) -> String {
        in_words(cell, Style::Cell(self))
    }

    pub(super) fn spell_cell(&self, cell: &[&Condition]) -> String {
        let bare = self.spell(cell, false);
        if self.param.kind.is_numeric() || self.param.kind == Kind::Boolean {
            return bare;
        }
        // A value may look like a list, a comparison or a keyword, and then it needs quotes.
        let quoted = self.spell(cell, true);
        let reads_back =
            |read: Vec<Condition>| self.spell(&read.iter().collect::<Vec<_>>(), true) == quoted;
        let is_plain = !bare.contains(|c: char| c.is_control() || c == '|' || c == '"');
        match is_plain && self.parse(&bare).is_ok_and(reads_back) {
            true => bare,
            false => quoted,
        }
    }

    fn spell(&self, cell: &[&Condition], quotes: bool) -> String {
        if let Some((low, high)) = as_range(cell).filter(|_| self.param.kind.is_numeric()) {
            let open = if low.op == Op::AtLeast { '[' } else { '(' };
            let close = if high.op == Op::AtMost { ']' } else { ')' };
            let [low, high] = [low, high].map(|end| self.spell_value(&end.value, quotes));
            return format!("{open}{low}..{high}{close}");
        }
        let part = |(index, condition): (usize, &&Condition)| {
            self.spell_condition(condition, index == 0, quotes)
        };
        let parts: Vec<String> = cell.iter().enumerate().map(part).collect();
        parts.join(" and ")
    }

    fn spell_condition(&self, condition: &Condition, is_first: bool, quotes: bool) -> String {
        let operand = match &condition.other {
            Some(Subject::Argument(name)) => format!("same as args.{name}"),
            Some(other) => format!("same as {other}"),
            None => self.spell_value(&condition.value, quotes),
        };
        let keyword = |spellings: [&str; 3]| {
            let is_free = |word: &&str| self.enum_value(word).is_none();
            spellings
                .into_iter()
                .find(is_free)
                .unwrap_or_default()
                .into()
        };
        match condition.op {
            Op::Equal | Op::In if is_first || condition.other.is_some() => operand,
            Op::Equal | Op::In => format!("in({operand})"),
            Op::NotEqual | Op::NotIn => format!("not({operand})"),
            Op::Absent => keyword(ABSENT),
            Op::Present => keyword(PRESENT),
            op => format!("{} {operand}", op.name()),
        }
    }

    fn spell_value(&self, value: &Json, quotes: bool) -> String {
        match value {
            Json::Array(values) => {
                let each = values.iter().map(|value| self.spell_value(value, quotes));
                each.collect::<Vec<_>>().join(", ")
            }
            Json::Bool(truth) => if *truth { "yes" } else { "no" }.into(),
            Json::String(text) if !quotes => text.clone(),
            Json::Number(number) => {
                let shown = self.param.kind.show(number.as_f64().unwrap_or_default());
                // `$1.234` could be a thousand and more.
                let has_three_decimals = shown.split_once('.').is_some_and(|it| it.1.len() == 3);
                match has_three_decimals && self.param.kind == Kind::Money {
                    true => shown + "0",
                    false => shown,
                }
            }
            // Spreadsheets put these where a space was typed, so a bare one is read as a space.
            _ => (value.to_string().replace('\u{a0}', "\\u00a0")).replace('\u{202f}', "\\u202f"),
        }
    }

    /// The enum's value that is spelt so, or else the only one that looks the same but for its letter case.
    fn enum_value(&self, text: &str) -> Option<&str> {
        let values = || {
            let values = self.param.values.iter().map(String::as_str);
            values.filter(|_| self.param.kind == Kind::Enum)
        };
        values().find(|value| *value == text).or_else(|| {
            let wanted = folded(text);
            let mut alike = values().filter(|value| folded(value) == wanted);
            alike.next().filter(|_| alike.next().is_none())
        })
    }
}

/// Some programs write an accent as a character of its own.
fn folded(text: &str) -> String {
    let composed = icu_normalizer::ComposingNormalizerBorrowed::new_nfc().normalize(text);
    composed.to_lowercase()
}

/// The lower and the upper limit, if the cell is just those two.
pub fn as_range<'a>(cell: &[&'a Condition]) -> Option<(&'a Condition, &'a Condition)> {
    let with = |ops: [Op; 2]| {
        let is_limit = |it: &&Condition| ops.contains(&it.op) && it.other.is_none();
        cell.iter().copied().find(is_limit)
    };
    let ends = with([Op::Greater, Op::AtLeast]).zip(with([Op::Less, Op::AtMost]));
    ends.filter(|_| cell.len() == 2)
}
