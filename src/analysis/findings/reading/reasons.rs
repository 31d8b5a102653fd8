//! `reason-outdated`: a reason that quotes a limit which the condition no longer has.

use std::sync::LazyLock;

use regex::{Captures, Regex};

use super::comparisons::{fact, literal};
use super::rule_reader::RuleReader;
use crate::analysis::findings::Finding;
use crate::condition::compile::Note;
use crate::engine::coerce::Kind;
use crate::engine::diagnostic::Code;
use crate::engine::rules::lexer::{Token, tokens};
use crate::engine::rules::{Fact, Line, Span};
use crate::words::list_of;

/// A number with its unit, or a bare one after a word that makes it a limit.
static NUMBER: LazyLock<Regex> = LazyLock::new(|| {
    let pattern = r"(?ix)
        (?<bound> (?-u:\b) (?:over|above|under|below|than|exceeds?|exceeding) \x20 )?
        (?<quoted> (?<symbol>[$€£¥]\x20?)? (?<digits>[0-9]+(?:[.,][0-9]+)*)
            (?: (?<percent>\x20?%|\x20percent(?-u:\b)) | (?<scale>[km]|\x20million)(?-u:\b) )? )
        (?<noun>\x20?[a-z])?";
    Regex::new(pattern).expect("a valid pattern")
});

struct Quote<'a> {
    line: &'a Line,
    span: Span,
    kind: Kind,
    symbol: &'a str,
    /// A comma and a point each mean two things.
    readings: Vec<f64>,
}

pub(super) fn find(reader: &RuleReader) -> Vec<Finding> {
    let mut quotes: Vec<Quote> = reader.rule.thens.iter().flat_map(quotes_in).collect();
    // What follows the verb is a test, and no reason.
    if let Some(verb) = reader.rule.single_verb() {
        quotes.retain(|quote| quote.span.end <= verb.end);
    }
    let outdated = |(fact, kind): (Fact, Kind)| {
        let own: Vec<&Quote> = quotes.iter().filter(|quote| quote.kind == kind).collect();
        outdated(reader, fact, &own)
    };
    let units = [(Fact::Amount, Kind::Money), (Fact::Percent, Kind::Percent)];
    units.into_iter().filter_map(outdated).collect()
}

fn outdated(reader: &RuleReader, about: Fact, quotes: &[&Quote]) -> Option<Finding> {
    let mut limits: Vec<f64> = (reader.tests.iter().filter(|_| !quotes.is_empty()))
        .flat_map(|test| test.against_literals())
        .filter(|(subject, _)| fact(subject) == Some(about))
        .filter_map(|(_, constant)| literal(constant)?.as_float())
        .chain(limits_of_the_row(reader, about))
        // A whole percentage is a slip in the condition, not in the reason.
        .filter(|limit| *limit > 0.0 && (about == Fact::Amount || *limit < 5.0))
        .collect();
    let stale: Vec<&&Quote> = (quotes.iter())
        .filter(|quote| !limits.iter().any(|limit| quote.says(*limit)))
        .collect();
    limits.retain(|limit| !quotes.iter().any(|quote| quote.says(*limit)));
    limits.dedup();
    if limits.is_empty() {
        return None;
    }
    let Quote { line, span, .. } = **stale.first()?;
    let limits: Vec<String> = limits.iter().map(|limit| stale[0].show(*limit)).collect();
    let fix =
        (stale.len() == 1 && limits.len() == 1).then(|| reader.replace(line, span, &limits[0]));
    let quoted = &line.text[span.clone()];
    let limits = list_of(&limits, "and");
    let headline = format!(
        "The reason in rule '{}' says {quoted}, but its condition has {limits}.",
        reader.rule.name
    );
    let finding = reader
        .finding(Code::ReasonOutdated, "number", line, span, headline)
        .help("Callers are told the reason, so it should give the limit that stopped them.")
        .fix(format!("Change {quoted} to {limits}"), fix);
    Some(finding)
}

/// A compiled row has its limits, with their units, in its comment.
fn limits_of_the_row(reader: &RuleReader, about: Fact) -> Vec<f64> {
    let text = &reader.policy.text[reader.rule.whole.clone()];
    let cells = text
        .lines()
        .filter(|line| reader.rule.has_test_in_then() && Note::in_text(line).is_some());
    let (unit, kind) = if about == Fact::Amount {
        ("symbol", Kind::Money)
    } else {
        ("percent", Kind::Percent)
    };
    let numbers = cells
        .flat_map(|line| NUMBER.captures_iter(line))
        .filter(|it| it.name(unit).is_some());
    numbers
        .filter_map(|it| kind.read_limit(&it["quoted"]))
        .collect()
}

fn quotes_in(line: &Line) -> Vec<Quote<'_>> {
    let mut quotes = Vec::new();
    for (token, _) in tokens(&line.text, 0..line.text.len()) {
        if let Token::Quoted { body, .. } = token {
            let numbers = NUMBER.captures_iter(&line.text[body.clone()]);
            quotes.extend(numbers.filter_map(|found| Quote::new(line, body.start, &found)));
        }
    }
    quotes
}

impl<'a> Quote<'a> {
    fn new(line: &'a Line, offset: usize, found: &Captures<'a>) -> Option<Self> {
        let has = |group: &str| found.name(group).is_some();
        let (kind, factor) = match found.name("scale").map(|scale| scale.as_str()) {
            _ if has("percent") => (Kind::Percent, 0.01),
            // "Over 3 days" is no amount.
            _ if !has("symbol") && (!has("bound") || has("noun")) => return None,
            Some("k" | "K") => (Kind::Money, 1e3),
            Some(_) => (Kind::Money, 1e6),
            None => (Kind::Money, 1.0),
        };
        let digits = &found["digits"];
        let readings = [
            digits.replace(',', ""),
            digits.replace('.', "").replace(',', "."),
        ];
        let readings = readings.iter().filter_map(|it| it.parse::<f64>().ok());
        let quoted = found.name("quoted")?;
        Some(Self {
            line,
            span: offset + quoted.start()..offset + quoted.end(),
            kind,
            symbol: found.name("symbol").map_or("", |symbol| symbol.as_str()),
            readings: readings.map(|value| value * factor).collect(),
        })
    }

    /// "$1,000 or more" says `> 999` as well.
    fn says(&self, limit: f64) -> bool {
        let tolerance = if self.kind == Kind::Money {
            1.0
        } else {
            0.0002
        };
        (self.readings.iter()).any(|value| (value - limit).abs() <= tolerance)
    }

    fn show(&self, limit: f64) -> String {
        self.kind.show(limit).replace('$', self.symbol)
    }
}
