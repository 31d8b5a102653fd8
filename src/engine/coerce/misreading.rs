//! Notices where the server takes an argument for something other than what a person would mean by it.

use super::scan::{self, is_digit};
use super::{Coerced, Kind};
use crate::document::Json;
use crate::engine::value::text::{json_as_text, parse_float};

/// A sentence about `sent`, if it was coerced to something that it does not say.
pub fn misreading(kind: Kind, sent: &Json, coerced: &Coerced) -> Option<String> {
    let value = coerced.number()?;
    let why = match (kind, sent) {
        (_, Json::Bool(_)) => "a yes or no counts as 1 or 0".to_owned(),
        (_, Json::Array(_) | Json::Object(_)) => "it scans the whole value as text".to_owned(),
        (Kind::Integer, _) if parse_float(&json_as_text(sent)) != Some(value) => {
            "it cuts the fraction off".to_owned()
        }
        (Kind::Percent, Json::Number(_)) if value.abs() > 1.0 => {
            format!("a bare number is a fraction, where 1 is 100%. Write {sent}%")
        }
        (Kind::Percent, Json::String(text)) => {
            overlooked(text, scan::percent(text)?.range)?.to_owned()
        }
        (Kind::Money, Json::String(text)) => {
            let range = scan::amount(text)?.range;
            false_multiplier(text, range.end)
                .or_else(|| overlooked(text, range).map(str::to_owned))?
        }
        _ => return None,
    };
    Some(format!(
        "The server reads {sent} as {}: {why}.",
        kind.show(value)
    ))
}

/// What stands around the scanned part and would change its meaning.
fn overlooked(text: &str, range: std::ops::Range<usize>) -> Option<&'static str> {
    let before = &text[..range.start];
    let after = &text[range.end..];
    let continues = after
        .strip_prefix([
            ',', '.', ' ', '\'', '’', '_', 'e', 'E', '\u{a0}', '\u{202f}',
        ])
        .unwrap_or(after);
    if before.ends_with([',', '.']) {
        Some("it starts after the comma or point")
    } else if continues.starts_with(is_digit) {
        Some("it knows only numbers written like 1,234.56")
    } else if before.contains(is_digit) || after.contains(is_digit) {
        Some("it takes one number and ignores the others")
    } else if before.trim_end().ends_with(['-', '−', '–'])
        || before == "(" && after == ")"
        || after == "-"
    {
        Some("it ignores the sign")
    } else if ["thousand", "trillion", "hundred"]
        .iter()
        .any(|word| after.to_lowercase().contains(word))
    {
        Some("it ignores the word after the number")
    } else {
        let fraction = text[range]
            .rsplit_once('.')
            .map_or("", |(_, fraction)| fraction);
        (fraction.len() == 3 && fraction.chars().all(is_digit))
            .then_some("a point is always a decimal point")
    }
}

/// The `b` of "$20 by Friday".
fn false_multiplier(text: &str, end: usize) -> Option<String> {
    let letter = text[..end]
        .chars()
        .next_back()
        .filter(char::is_ascii_alphabetic)?;
    let word: String = text[end - 1..]
        .chars()
        .take_while(|c| c.is_alphabetic())
        .collect();
    let meant = [
        "k", "m", "b", "mn", "mm", "mil", "mio", "bn", "million", "millions", "billion", "billions",
    ];
    let size = match letter.to_ascii_lowercase() {
        'k' => "thousand",
        'm' => "million",
        _ => "billion",
    };
    (!meant.contains(&word.to_lowercase().as_str()))
        .then(|| format!("it takes the {letter} of \"{word}\" for {size}"))
}
