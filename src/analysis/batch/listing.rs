//! The rows that a reviewer asks to see, in the order asked for, with their totals.

use std::cmp::Ordering;

use regex::RegexBuilder;

use super::comparison::Comparison;
use super::histogram::Histogram;
use super::totals::Totals;
use super::trial::{RowVerdict, Standing};
use crate::engine::coerce::Kind;
use crate::progress::Progress;

#[derive(Clone, Debug, Default, PartialEq)]
pub struct Query {
    /// Looked for in every cell and in the rule's name, in any letter case.
    pub search: String,
    pub action: Option<String>,
    /// This narrows the rows, but not the totals.
    pub show: Show,
    pub sort: SortKey,
    pub is_descending: bool,
}

#[derive(Clone, Debug, Default, PartialEq)]
pub enum Show {
    #[default]
    All,
    Standing(Standing),
    Rule(String),
    Changed,
    Unexpected,
    WithCautions,
    Marked,
}

#[derive(Clone, Copy, Debug, Default, PartialEq)]
pub enum SortKey {
    #[default]
    Number,
    Action,
    Actor,
    Object,
    Amount,
    Before,
    Now,
    Rule,
}

pub struct Listing {
    pub comparison: Comparison,
    /// Positions in the batch.
    pub rows: Vec<usize>,
    pub totals: Totals,
    /// Of the amounts and of the percentages, where there are any.
    pub histograms: Vec<Histogram>,
}

impl Listing {
    /// Once it is cancelled, it leaves out what is still to do.
    pub fn of(comparison: Comparison, query: &Query, progress: &Progress) -> Self {
        let found = search(&comparison, query, progress);
        let wanted = || {
            found
                .iter()
                .copied()
                .take_while(|_| !progress.is_cancelled())
        };
        let totals = Totals::of(&comparison, wanted());
        let histograms = [Kind::Money, Kind::Percent]
            .into_iter()
            .filter(|_| !progress.is_cancelled())
            .filter_map(|kind| Histogram::of(&comparison, &found, kind))
            .collect();
        let is_shown = |(position, row): &(usize, &RowVerdict)| match &query.show {
            Show::All => true,
            Show::Standing(standing) => row.standing() == *standing,
            Show::Rule(name) => row.rule.as_deref() == Some(name),
            Show::Changed => comparison.changed_from(*position).is_some(),
            Show::Unexpected => row.is_unexpected(),
            Show::WithCautions => row.has_cautions,
            Show::Marked => row.mark.is_some(),
        };
        let rows = sorted(&comparison, wanted().filter(is_shown), query);
        Self {
            comparison,
            rows,
            totals,
            histograms,
        }
    }
}

fn search<'a>(
    comparison: &'a Comparison,
    query: &Query,
    progress: &Progress,
) -> Vec<(usize, &'a RowVerdict)> {
    let batch = &comparison.batch;
    let sought = query.search.trim();
    let pattern = RegexBuilder::new(&regex::escape(sought))
        .case_insensitive(true)
        .build();
    let is_match = |text: &str| pattern.as_ref().is_ok_and(|it| it.is_match(text));
    let is_found = |(position, row): &(usize, &RowVerdict)| {
        (query.action.as_deref()).is_none_or(|action| batch.action(*position) == action)
            && (sought.is_empty()
                || row.rule.as_deref().is_some_and(is_match)
                || batch.has_text(*position, is_match))
    };
    let rows = comparison.rows().take_while(|_| !progress.is_cancelled());
    rows.filter(is_found).collect()
}

/// What a row is sorted by.
#[derive(PartialEq, PartialOrd)]
enum Key<'a> {
    Number(f64),
    Standing(Standing),
    /// A name and the number that ends it, so that Order#9 comes before Order#10.
    Name(&'a str, Option<u64>),
}

impl<'a> Key<'a> {
    fn name(text: &'a str) -> Option<Self> {
        let stem = text.trim_end_matches(|c: char| c.is_ascii_digit());
        (!text.is_empty()).then(|| Self::Name(stem, text[stem.len()..].parse().ok()))
    }
}

/// Rows that tie keep the file's order, and those with nothing to sort by come last either way.
fn sorted<'a>(
    comparison: &'a Comparison,
    rows: impl Iterator<Item = (usize, &'a RowVerdict)>,
    query: &Query,
) -> Vec<usize> {
    let batch = &comparison.batch;
    let key = |position: usize, row: &'a RowVerdict| match query.sort {
        SortKey::Number => Some(Key::Number(position as f64)),
        SortKey::Action => Key::name(batch.action(position)),
        SortKey::Actor => Key::name(batch.names(position)[0]),
        SortKey::Object => Key::name(batch.names(position)[1]),
        SortKey::Amount => row.amount.or(row.percent).map(Key::Number),
        SortKey::Before => Some(Key::Standing(
            comparison.before.as_ref()?.standing(position),
        )),
        SortKey::Now => Some(Key::Standing(row.standing())),
        SortKey::Rule => Key::name(row.rule.as_deref()?),
    };
    let mut keyed: Vec<_> = rows.map(|(at, row)| (key(at, row), at)).collect();
    keyed.sort_by(|(one, _), (other, _)| match (one, other) {
        (Some(one), Some(other)) => {
            let order = one.partial_cmp(other).unwrap_or(Ordering::Equal);
            if query.is_descending {
                order.reverse()
            } else {
                order
            }
        }
        _ => one.is_none().cmp(&other.is_none()),
    });
    keyed.into_iter().map(|(_, position)| position).collect()
}
