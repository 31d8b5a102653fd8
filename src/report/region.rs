//! The calls that a change covers, in an author's words.

use crate::analysis::diff::{Clause, Region};
use crate::analysis::solver::Loss;
use crate::condition::{Style, in_words};

/// Empty if it holds every call.
pub fn region_words(region: &Region) -> String {
    match region.alternatives.as_slice() {
        _ if region.needs_earlier_calls => "after certain earlier calls".into(),
        [] if region.turns_on_a_score => "for some similarity scores".into(),
        [] => "for some calls".into(),
        alternatives => {
            let mut listed = Vec::from_iter(alternatives.iter().map(|it| clauses_words(it)));
            if !region.is_whole {
                listed.push("in other cases".into());
            }
            listed.join("; or ")
        }
    }
}

/// Conditions on one subject are put together, so that two limits read as a range.
fn clauses_words(clauses: &[Clause]) -> String {
    let runs = clauses.chunk_by(|one, next| {
        matches!((one, next), (Clause::Is(one, _), Clause::Is(next, _)) if one.subject == next.subject)
    });
    let words = |run: &[Clause]| match run {
        [Clause::Is(_, kind), _, ..] => {
            let cell = run.iter().filter_map(|clause| match clause {
                Clause::Is(condition, _) => Some(condition),
                _ => None,
            });
            in_words(&Vec::from_iter(cell), Style::Phrase(*kind))
        }
        _ => clause_words(&run[0]),
    };
    Vec::from_iter(runs.map(words)).join(", ")
}

fn clause_words(clause: &Clause) -> String {
    match clause {
        Clause::Is(condition, kind) => in_words(&[condition], Style::Phrase(*kind)),
        Clause::IsNot(condition, kind) => in_words(&[condition], Style::Exception(*kind)),
        Clause::Misread(name, Loss::Million) => {
            format!("some values of {name} that the server prints with an exponent")
        }
        Clause::Misread(name, Loss::Negative) => format!("some negative values of {name}"),
        Clause::Misread(name, Loss::Tiny) => format!("some tiny values of {name}"),
        Clause::Misread(name, Loss::Unreadable) => {
            format!("with {name} enormous, tiny or not a number")
        }
        Clause::Misread(name, Loss::Rounding) => {
            format!("values of {name} that are rounded onto a limit")
        }
        Clause::Invalid(name) => format!("with an invalid {name}"),
        Clause::Blank(name, true) => format!("{name} not filled in"),
        Clause::Blank(name, false) => format!("{name} filled in"),
        Clause::Mentions(words, true) => format!("with \"{words}\" in its text"),
        Clause::Mentions(words, false) => format!("without \"{words}\" in its text"),
        Clause::OddText(subject) => format!("for some endings or lengths of {}", subject.words()),
    }
}
