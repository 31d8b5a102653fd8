//! The amounts and percentages that a text quotes, and whether they are still the limits that it is about.

use std::sync::LazyLock;

use regex::{Captures, Regex};

use crate::engine::coerce::Kind;
use crate::engine::rules::Span;

/// A number with its unit, or a bare one after a word that makes it a limit.
pub static NUMBER: LazyLock<Regex> = LazyLock::new(|| {
    let pattern = r"(?ix)
        (?<bound> (?-u:\b) (?:over|above|under|below|than|exceeds?|exceeding) \x20 )?
        (?<quoted> (?<symbol>[$€£¥]\x20?)? (?<digits>[0-9]+(?:[.,][0-9]+)*)
            (?: (?<percent>\x20?%|\x20percent(?-u:\b)) | (?<scale>[km]|\x20million)(?-u:\b) )? )
        (?<noun>\x20?[a-z])?";
    Regex::new(pattern).expect("a valid pattern")
});

pub struct Quote<'a> {
    pub span: Span,
    pub kind: Kind,
    symbol: &'a str,
    /// A comma and a point each mean two things.
    readings: Vec<f64>,
}

/// A quote of a limit that is not there, beside limits that are not quoted.
pub struct Outdated {
    /// Its position among the quotes.
    pub quote: usize,
    pub limits: Vec<String>,
    /// There is only one of each, so the one should replace the other.
    pub is_plain: bool,
}

/// Their spans count from `offset`.
pub fn quotes_in(text: &str, offset: usize) -> impl Iterator<Item = Quote<'_>> {
    NUMBER
        .captures_iter(text)
        .filter_map(move |found| Quote::new(offset, &found))
}

pub fn outdated(quotes: &[&Quote], mut limits: Vec<f64>) -> Option<Outdated> {
    let is_stale = |at: &usize| !limits.iter().any(|limit| quotes[*at].says(*limit));
    let stale = Vec::from_iter((0..quotes.len()).filter(is_stale));
    limits.retain(|limit| !quotes.iter().any(|quote| quote.says(*limit)));
    limits.dedup();
    let quote = *stale.first().filter(|_| !limits.is_empty())?;
    Some(Outdated {
        quote,
        is_plain: stale.len() == 1 && limits.len() == 1,
        limits: limits
            .iter()
            .map(|limit| quotes[quote].show(*limit))
            .collect(),
    })
}

impl<'a> Quote<'a> {
    fn new(offset: usize, found: &Captures<'a>) -> Option<Self> {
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
