//! What the literals that rules look for in `decision_trace` say about each param.

use indexmap::IndexSet;

use super::Needs;
use crate::analysis::solver::cases::echo::Echo;
use crate::engine::coerce::{Coerced, Kind, Param, scan};
use crate::engine::sandbox::Trace;
use crate::engine::value::text::is_space;
use crate::engine::workspace::Action;

/// The whole values that rules look for in this param, and any blank text that they look for anywhere.
pub fn sought_values(name: &str, needs: &Needs) -> IndexSet<String> {
    let mut values = IndexSet::new();
    for literal in needs.in_trace.iter().filter(|it| Echo::of(it).is_none()) {
        for start in value_starts(literal, name).filter(|start| *start > 0) {
            let value = literal[start..]
                .split([',', ')'])
                .next()
                .unwrap_or_default();
            values.insert(value.to_owned());
            // "parcels=3" is also found in "parcels=30".
            values.extend(
                value
                    .ends_with(|c: char| c.is_ascii_digit())
                    .then(|| format!("{value}0")),
            );
        }
        values.extend(literal.trim().is_empty().then(|| literal.clone()));
    }
    values
}

/// The numbers that rules spell out in a search of the call's text.
pub fn sought_quantities(needs: &Needs) -> impl Iterator<Item = f64> {
    let scanned =
        |text: &String| [scan::amount(text), scan::percent(text)].map(|found| Some(found?.value));
    let bare = needs
        .in_trace
        .iter()
        .chain(&needs.in_quantities)
        .map(|text| text.parse().ok());
    needs
        .in_quantities
        .iter()
        .flat_map(scanned)
        .chain(bare)
        .flatten()
}

/// The places in `literal` at which this param's value could start: 0, or after what fits its `NAME=`.
fn value_starts<'a>(literal: &'a str, name: &'a str) -> impl Iterator<Item = usize> + 'a {
    let fits = move |at: &usize| {
        let before = &literal[..*at];
        name.ends_with(before)
            || before
                .strip_suffix(name)
                .is_some_and(|rest| rest.ends_with([' ', '(']))
    };
    [0].into_iter().chain(
        literal
            .match_indices('=')
            .map(|(at, _)| at)
            .filter(fits)
            .map(|at| at + 1),
    )
}

/// Part of a literal, whether it must stand at the start of a value, and whether at its end.
pub type Piece<'a> = (&'a str, bool, bool);

/// The pieces of `literal` that could lie within this param's value.
pub fn overlaps<'a>(literal: &'a str, name: &'a str) -> impl Iterator<Item = Piece<'a>> + 'a {
    value_starts(literal, name).filter_map(move |start| {
        let rest = &literal[start..];
        let end = rest.find([',', ')']).unwrap_or(rest.len());
        (end > 0).then(|| (&rest[..end], start > 0, end < rest.len()))
    })
}

pub fn could_be_in_digits((piece, is_at_start, is_at_end): &Piece) -> bool {
    piece
        .chars()
        .all(|c| c.is_ascii_digit() || ".e+-".contains(c))
        && piece.matches('e').count() <= 1
        && (!is_at_start || piece.starts_with(|c: char| c.is_ascii_digit() || c == '-'))
        && (!is_at_end || piece.ends_with(|c: char| c.is_ascii_digit()))
}

/// The pieces of literals that could lie within the digits of this param's number.
pub fn digit_pieces<'a>(name: &'a str, needs: &'a Needs) -> Vec<Piece<'a>> {
    (needs.in_trace.iter())
        .flat_map(|literal| overlaps(literal, name))
        .filter(could_be_in_digits)
        .collect()
}

/// Whether the value has each of the pieces.
pub fn digits_found(pieces: &[Piece], value: &Coerced) -> impl Iterator<Item = bool> {
    pieces.iter().map(move |&(piece, is_at_start, is_at_end)| {
        let mut text = String::new();
        value.write(&mut text);
        match (is_at_start, is_at_end) {
            (true, true) => text == piece,
            (true, false) => text.starts_with(piece),
            (false, true) => text.ends_with(piece),
            (false, false) => text.contains(piece),
        }
    })
}

/// Whether `literal` could be found across an end of this free text, so that what stands beside it matters.
pub fn could_straddle(literal: &str, name: &str) -> bool {
    literal.contains([',', ')']) || overlaps(literal, name).any(|(_, is_at_start, _)| is_at_start)
}

/// Whether a blank text could be any part of `literal`. In the trace it stands right after a `=`.
pub fn could_be_in_blank(literal: &str) -> bool {
    literal.split('=').any(|piece| piece.starts_with(is_space))
}

/// Whether looking for `literal` in `decision_trace` is a question about something other than this free-text param.
pub fn is_injection(literal: &str, param: &Param, action: &Action) -> bool {
    let is_in_word = |c: char| c.is_alphanumeric() || c == '_';
    let is_shown_by = |other: &Param| {
        other.name == literal && other.name != param.name
            || other.values.iter().any(|value| value == literal)
            || other.kind == Kind::Boolean && ["True", "False"].contains(&literal)
    };
    let is_about_another = match literal.split_once('=') {
        Some((before, _)) => before
            .strip_suffix(&param.name)
            .is_none_or(|start| start.ends_with(is_in_word)),
        None => {
            literal.starts_with(Trace::OPENING.trim_end()) || action.params.iter().any(is_shown_by)
        }
    };
    param.kind.is_free_text() && is_about_another
}
