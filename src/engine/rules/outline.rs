//! Splits rule text into rules and sections, line by line, as the server does.

use super::Span;
use crate::engine::coerce::scan::is_digit;
use crate::engine::value::text::{is_space, parse_float, strip};

#[derive(Clone, Debug, Default)]
pub struct RuleOutline {
    pub name: Span,
    pub priority: i64,
    pub condition: Vec<Span>,
    pub thens: Vec<Span>,
    /// From the header to the last line that belongs to the rule.
    pub whole: Span,
}

/// Where text stood that the server reads past.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Beside {
    Header,
    When,
    Then,
    End,
    /// A whole line outside any section.
    Nothing,
}

#[derive(Clone, Debug, Default)]
pub struct Outline {
    pub rules: Vec<RuleOutline>,
    pub dropped: Vec<(Beside, Span)>,
    /// Each `then` that follows another with no `end` or header between.
    pub repeated_thens: Vec<Span>,
}

#[derive(Clone, Copy, PartialEq)]
enum Section {
    Outside,
    When,
    Then,
}

/// `line` without a leading `keyword` in any case.
pub fn after_keyword<'a>(line: &'a str, keyword: &str) -> Option<&'a str> {
    line.split_at_checked(keyword.len())
        .filter(|(start, _)| start.eq_ignore_ascii_case(keyword))
        .map(|(_, rest)| rest)
}

fn after_spaces(text: &str) -> Option<&str> {
    text.starts_with(is_space)
        .then(|| text.trim_start_matches(is_space))
}

/// `keyword "quoted"`: the quoted text and what follows it.
fn quoted_after<'a>(line: &'a str, keyword: &str) -> Option<(&'a str, &'a str)> {
    after_spaces(after_keyword(line, keyword)?)?
        .strip_prefix('"')?
        .split_once('"')
}

/// `priority N`: the number and what follows it.
fn priority(text: &str) -> Option<(i64, &str)> {
    let number = after_spaces(after_keyword(text, "priority")?)?;
    let rest = number
        .strip_prefix('-')
        .unwrap_or(number)
        .trim_start_matches(is_digit);
    Some((
        parse_float(&number[..number.len() - rest.len()])? as i64,
        rest,
    ))
}

pub fn outline(text: &str) -> Outline {
    let span = |part: &str| {
        let start = part.as_ptr() as usize - text.as_ptr() as usize;
        start..start + part.len()
    };
    let mut result = Outline::default();
    let mut section = Section::Outside;
    let mut has_then = false;
    for line in text.split('\n').map(strip).filter(|line| !line.is_empty()) {
        let mut belongs = true;
        let mut dropped = None;
        if let Some((name, rest)) = quoted_after(line, "rule").filter(|(name, _)| !name.is_empty())
        {
            let (priority, rest) = after_spaces(rest).and_then(priority).unwrap_or((0, rest));
            result.rules.push(RuleOutline {
                name: span(name),
                priority,
                whole: span(line),
                ..RuleOutline::default()
            });
            section = Section::Outside;
            has_then = false;
            dropped = Some((Beside::Header, rest));
        } else if let Some(rest) = after_keyword(line, "when") {
            section = Section::When;
            dropped = Some((Beside::When, rest));
        } else if let Some(rest) = after_keyword(line, "then") {
            if has_then {
                result.repeated_thens.push(span(line));
            }
            section = Section::Then;
            has_then = true;
            dropped = Some((Beside::Then, rest));
        } else if let Some(rest) = after_keyword(line, "end") {
            section = Section::Outside;
            has_then = false;
            dropped = Some((Beside::End, rest));
        } else {
            match (section, result.rules.last_mut(), priority(line)) {
                (Section::When, Some(rule), _) => rule.condition.push(span(line)),
                (Section::Then, Some(rule), _) => rule.thens.push(span(line)),
                (Section::Outside, Some(rule), Some((priority, ""))) => rule.priority = priority,
                (Section::Outside, Some(_), _) if quoted_after(line, "description").is_some() => {}
                _ => (belongs, dropped) = (false, Some((Beside::Nothing, line))),
            }
        }
        if let Some((beside, rest)) = dropped.filter(|(_, rest)| !strip(rest).is_empty()) {
            result.dropped.push((beside, span(strip(rest))));
        }
        if let Some(rule) = result.rules.last_mut().filter(|_| belongs) {
            rule.whole.end = span(line).end;
        }
    }
    result
}
