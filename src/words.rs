//! Small helpers for names and lists in sentences.

use std::collections::HashMap;

/// The known name that `name` is most likely a slip for.
pub fn closest<'a>(name: &str, known: impl IntoIterator<Item = &'a str>) -> Option<&'a str> {
    let name = name.trim().to_lowercase();
    let distances = known
        .into_iter()
        .map(|other| (strsim::osa_distance(&name, &other.to_lowercase()), other));
    distances
        .filter(|(distance, _)| *distance <= name.chars().count().div_ceil(4).min(3))
        .min()
        .map(|(_, other)| other)
}

/// Finds the name that another is surely a slip for. It is stricter than `closest`, and quick among thousands.
pub struct Speller<'a> {
    /// Names that differ in a digit, such as two versions, are different on purpose.
    by_digits: HashMap<String, Vec<(Spelling, &'a str)>>,
}

/// A name without its capitals, spaces and punctuation.
struct Spelling {
    letters: Vec<char>,
    /// A bit for each letter that occurs, which rules out most pairs at once.
    alphabet: u32,
}

impl<'a> Speller<'a> {
    pub fn of(names: impl IntoIterator<Item = &'a str>) -> Self {
        let mut by_digits: HashMap<String, Vec<_>> = HashMap::new();
        for name in names {
            let alike = by_digits.entry(digits(name)).or_default();
            alike.push((Spelling::of(name), name));
        }
        Self { by_digits }
    }

    pub fn meant_by(&self, name: &str) -> Option<&'a str> {
        let written = Spelling::of(name);
        let candidates = self.by_digits.get(&digits(name))?.iter();
        let near = candidates.filter_map(|(real, name)| Some((written.slips_from(real)?, *name)));
        near.min().map(|(_, name)| name)
    }
}

fn digits(name: &str) -> String {
    name.chars().filter(char::is_ascii_digit).collect()
}

impl Spelling {
    fn of(name: &str) -> Self {
        let letters = name.chars().filter(|c| c.is_alphanumeric());
        let letters: Vec<char> = letters.flat_map(char::to_lowercase).collect();
        let alphabet = (letters.iter()).fold(0, |bits, c| bits | 1 << (u32::from(*c) % 32));
        Self { letters, alphabet }
    }

    /// One slip in a short name, and two in a long one that starts alike: UNAPPROVED is not APPROVED.
    fn slips_from(&self, other: &Self) -> Option<usize> {
        let own = &self.letters;
        let others = &other.letters;
        let allowed = match own.len().max(others.len()) {
            0 => return None,
            1..3 => 0,
            8.. if own.first() == others.first() => 2,
            _ => 1,
        };
        let could_be = own.len().abs_diff(others.len()) <= allowed
            && (self.alphabet ^ other.alphabet).count_ones() as usize <= 2 * allowed;
        let distance = || strsim::osa_distance(&String::from_iter(own), &String::from_iter(others));
        could_be.then(distance).filter(|slips| *slips <= allowed)
    }
}

/// `text` as it stands between the quotes of a rule's literal. The server's check of words knows no `\"`.
pub fn rule_escaped(text: &str, quote: char) -> String {
    let escaped = text.chars().map(|character| match character {
        '\\' => "\\\\".into(),
        _ if character == quote || character.is_control() => {
            format!("\\x{:02x}", u32::from(character))
        }
        _ => character.to_string(),
    });
    escaped.collect()
}

/// A literal in rule text that is exactly `text`.
pub fn rule_literal(text: &str) -> String {
    format!("\"{}\"", rule_escaped(text, '"'))
}

/// "a", "a and b", "a, b and c". It names them all, as evidence must.
pub fn list_of<S: AsRef<str>>(names: impl IntoIterator<Item = S>, conjunction: &str) -> String {
    let names: Vec<String> = names.into_iter().map(|name| name.as_ref().into()).collect();
    match names.split_last() {
        Some((last, rest)) if !rest.is_empty() => {
            format!("{} {conjunction} {last}", rest.join(", "))
        }
        _ => names.concat(),
    }
}

/// For a hint, such as the names that could be meant: past five names, the rest are counted.
pub fn short_list_of<S: AsRef<str>>(
    names: impl IntoIterator<Item = S>,
    conjunction: &str,
) -> String {
    let mut names: Vec<String> = names.into_iter().map(|name| name.as_ref().into()).collect();
    if names.len() > 6 {
        let rest = names.split_off(5).len();
        names.push(format!("{rest} more"));
    }
    list_of(names, conjunction)
}

/// `text` with its line breaks spelled out, so that a name cannot pose as a line of a report.
pub fn one_line(text: &str) -> String {
    text.replace('\n', "\\n")
}

/// "1 rule", "2 rules".
pub fn count_of(count: usize, noun: &str) -> String {
    format!("{count} {noun}{}", if count == 1 { "" } else { "s" })
}

/// What a yes-or-no param is about, to follow "with" or "no": `has receipt` is about a receipt.
pub fn thing_had(name: &str) -> &str {
    let things = ["has ", "has_"].map(|verb| name.strip_prefix(verb));
    things
        .into_iter()
        .flatten()
        .find(|it| !it.is_empty())
        .unwrap_or(name)
}

/// `stem`, or else `stem` with the first number from 2 that makes it free.
pub fn unused_name(stem: &str, separator: &str, is_taken: impl Fn(&str) -> bool) -> String {
    let numbered = (2..).map(|number: usize| format!("{stem}{separator}{number}"));
    [stem.to_owned()]
        .into_iter()
        .chain(numbered)
        .find(|name| !is_taken(name))
        .unwrap_or_default()
}

/// The SHA-256 of these bytes, as `sha256sum` prints it.
pub fn sha256(bytes: impl AsRef<[u8]>) -> String {
    use sha2::{Digest, Sha256};
    let digest = Sha256::digest(bytes);
    digest.iter().map(|byte| format!("{byte:02x}")).collect()
}

/// The innermost error says what happened; the outer ones say only where, and may quote a url with a password.
pub fn root_cause(error: &(dyn std::error::Error + 'static)) -> String {
    let innermost = std::iter::successors(Some(error), |error| error.source())
        .last()
        .unwrap_or(error);
    crate::secrets::redact(&innermost.to_string())
}
