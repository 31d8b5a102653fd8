//! Why the text of a cell cannot be read, in words that say what to type instead.

use crate::condition::Fault;
use crate::engine::coerce::{Kind, LimitError};

#[derive(Clone, Debug, PartialEq, thiserror::Error)]
pub enum CellError {
    #[error(transparent)]
    Unknown(Fault),
    #[error("'{text}' is not a number. Write one such as {}.", example(*kind))]
    NotANumber { text: String, kind: Kind },
    #[error("{0}.")]
    AmbiguousNumber(LimitError),
    #[error("{typed} can mean {typed}% or {}. Write one of those.", Kind::Percent.show(*typed))]
    BareFraction { typed: f64 },
    #[error("'{0}' is not a whole number.")]
    NotWhole(String),
    #[error("'{0}' is neither yes nor no.")]
    NotYesOrNo(String),
    #[error("'{0}' is not a date. Write one such as 2026-03-01.")]
    NotADate(String),
    #[error("'{test}' cannot be asked of a value of kind {}.", kind.name())]
    Unsuited { test: &'static str, kind: Kind },
    #[error("Write a range as [300..2000), where a square bracket includes its end.")]
    MalformedRange,
    #[error("No value lies in this range. Put the lower limit first.")]
    EmptyRange,
    #[error("A value is missing. For empty text, write \"\".")]
    MissingValue,
    #[error("This test takes one value.")]
    SeveralValues,
    #[error("The quotes in {0} do not close. Inside quotes, write \\\" and \\\\.")]
    OpenQuote(String),
    #[error(
        "not(…) takes values, or 'same as actor'. For any other test, put a pass row first in a first-match table."
    )]
    NegatedTest,
    #[error("'{0}' is not an outcome. Write pass, flag (for review) or reject.")]
    NotAnOutcome(String),
    #[error("The outcome is missing. Write pass, flag or reject.")]
    NoOutcome,
}

fn example(kind: Kind) -> &'static str {
    match kind {
        Kind::Money => "$1,000",
        Kind::Percent => "15%",
        _ => "250",
    }
}
