//! When `decision_trace` contains a literal: "Executed action Name(a=1, b=x) — effect".

use indexmap::{IndexMap, IndexSet};

use super::argument::{Argument, Case};
use super::samples::{Split, join};
use super::text::ANYTHING_ELSE;
use crate::analysis::solver::formula::Formula;
use crate::analysis::solver::rules::Needs;
use crate::engine::coerce::{Coerced, Kind, Param, scan};
use crate::engine::workspace::Action;

/// The whole values that rules look for in this param, and any blank text that they look for anywhere.
pub fn sought_values(name: &str, needs: &Needs) -> IndexSet<String> {
    let mut values = IndexSet::new();
    for literal in &needs.in_trace {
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

/// The pieces of `literal` that could lie within this param's value, and whether each would be the whole of it.
fn overlaps<'a>(
    literal: &'a str,
    name: &'a str,
) -> impl Iterator<Item = (&'a str, bool, bool)> + 'a {
    value_starts(literal, name).filter_map(move |start| {
        let rest = &literal[start..];
        let end = rest.find([',', ')']).unwrap_or(rest.len());
        (end > 0).then(|| (&rest[..end], start > 0, end < rest.len()))
    })
}

fn could_be_in_digits((piece, is_at_start, is_at_end): &(&str, bool, bool)) -> bool {
    piece
        .chars()
        .all(|c| c.is_ascii_digit() || ".e+-".contains(c))
        && piece.matches('e').count() <= 1
        && (!is_at_start || piece.starts_with(|c: char| c.is_ascii_digit() || c == '-'))
        && (!is_at_end || piece.ends_with(|c: char| c.is_ascii_digit()))
}

/// For each literal that could touch a number's digits, whether this value has the piece that it needs.
pub fn digits_found<'a>(
    param: &'a Param,
    value: &'a Coerced,
    needs: &'a Needs,
) -> impl Iterator<Item = bool> {
    let pieces = needs
        .in_trace
        .iter()
        .flat_map(|literal| overlaps(literal, &param.name))
        .filter(could_be_in_digits);
    pieces.map(move |(piece, is_at_start, is_at_end)| {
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

/// Where the answer rests on digits that differ within a case.
pub fn rests_on_digits(literal: &str, arguments: &[&Argument], side: usize) -> Formula {
    let of_argument = |argument: &&Argument| {
        let param = argument.params[side]
            .filter(|param| param.kind.is_numeric() || param.kind == Kind::Date)?;
        let mut pieces = overlaps(literal, &param.name).filter(could_be_in_digits);
        pieces.find(|(_, is_at_start, is_at_end)| !(*is_at_start && *is_at_end))?;
        let varies = |case: &Case| param.kind == Kind::Date || !case.is_alone();
        Some(argument.such_that(|case| case.readings[side].value().is_some() && varies(case)))
    };
    Formula::any(arguments.iter().filter_map(of_argument))
}

/// Whether `literal` could be found across an end of this free text, so that what stands beside it matters.
pub fn could_straddle(literal: &str, name: &str) -> bool {
    overlaps(literal, name).any(|(_, is_at_start, is_at_end)| is_at_start || is_at_end)
}

/// A search for one literal, as the trace is written from left to right.
struct Search<'a> {
    literal: &'a str,
}

/// How much of the literal the text so far ends with, and whether an argument has been written.
type Place = (usize, bool);

impl Search<'_> {
    /// Whether the literal is found once `piece` follows, and how much of it is then under way.
    fn advance(&self, matched: usize, piece: &str) -> (bool, usize) {
        let text = format!("{}{piece}", &self.literal[..matched]);
        // Every piece starts with one of these, so a match that needs anything else next is over.
        let mut could_go_on = self
            .literal
            .rmatch_indices([',', '(', ')', ' '])
            .map(|(at, _)| at);
        (
            text.contains(self.literal),
            could_go_on
                .find(|at| text.ends_with(&self.literal[..*at]))
                .unwrap_or(0),
        )
    }

    /// What each case of the argument leads to: none if the literal is found, or else the next place.
    fn past(
        &self,
        (matched, has_arguments): Place,
        argument: &Argument,
        side: usize,
    ) -> Split<Option<Place>> {
        let after = |value: &str| {
            let piece = format!(
                "{}{}={value}",
                if has_arguments { ", " } else { "(" },
                argument.name
            );
            let (is_found, matched) = self.advance(matched, &piece);
            (!is_found).then_some((matched, true))
        };
        let open = &argument.open;
        let mut by_result: IndexMap<Option<Place>, Vec<usize>> = IndexMap::new();
        let mut split = Split::new();
        for (number, case) in argument.cases.iter().enumerate() {
            let result = match case.readings[side].value() {
                None => Some((matched, has_arguments)),
                Some(_) if case.is_open && open.start.cases().len() > 1 => {
                    for start in open.start.cases() {
                        let result = after(&format!("{}{ANYTHING_ELSE}", open.start_in(start)));
                        join(
                            &mut split,
                            result,
                            &(&argument.choice.is(number) & &open.start.is(start)),
                        );
                    }
                    continue;
                }
                Some(value) => {
                    let mut text = String::new();
                    value.write(&mut text);
                    after(&text)
                }
            };
            by_result.entry(result).or_default().push(number);
        }
        for (result, cases) in by_result {
            join(
                &mut split,
                result,
                &argument
                    .choice
                    .such_that(|case| cases.binary_search(&case).is_ok()),
            );
        }
        split
    }
}

/// Where the trace contains `literal` whatever else its free texts hold. `arguments` are in declared order.
pub fn contains(literal: &str, action: &Action, arguments: &[&Argument], side: usize) -> Formula {
    let search = Search { literal };
    let (is_found, matched) = search.advance(0, &format!("Executed action {}", action.name));
    let mut found = Formula::from(is_found);
    let mut places: Split<Place> = [((matched, false), true.into())].into();
    for argument in arguments {
        found |= &(&argument.is_open(side) & &argument.open.implies(literal));
        let mut next = Split::new();
        for (place, here) in &places {
            let results = search.past(*place, argument, side);
            let onward: Vec<&Place> = results.keys().flatten().collect();
            found |= &(here & results.get(&None).unwrap_or(&false.into()));
            // Where it is found nothing else matters, so one way on need not be told from that.
            for place in &onward {
                let there = if onward.len() == 1 {
                    here.clone()
                } else {
                    here & &results[&Some(**place)]
                };
                join(&mut next, **place, &there);
            }
        }
        places = next;
    }
    let effect = if action.effect.is_empty() {
        String::new()
    } else {
        format!(" — {}", action.effect)
    };
    for ((matched, has_arguments), here) in places {
        if search
            .advance(
                matched,
                &format!("{}{effect}", if has_arguments { ")" } else { "" }),
            )
            .0
        {
            found |= &here;
        }
    }
    found
}

/// Whether looking for `literal` in `decision_trace` is a question about something other than this free-text param.
pub fn poses_as_another(literal: &str, param: &Param, action: &Action) -> bool {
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
        None => literal.starts_with("Executed action") || action.params.iter().any(is_shown_by),
    };
    param.kind.is_free_text() && is_about_another
}
