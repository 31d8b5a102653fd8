//! Why the text of a cell cannot be read, in words that say what to type instead.

use crate::condition::Fault;
use crate::engine::coerce::{Kind, LimitError};

#[derive(Clone, Debug, PartialEq, thiserror::Error)]
pub enum CellError {
    #[error(transparent)]
    Unknown(Fault),
    #[error("'{text}' is not a number. Write a test such as {}.", examples(*kind, other.as_deref()))]
    NotANumber {
        text: String,
        kind: Kind,
        other: Option<String>,
    },
    #[error("{0} can be one number or a list. Write {number}, or {list}.", number = .0.replace(',', ""), list = .0.replace(',', ", "))]
    NumberOrList(String),
    #[error("{0}.")]
    AmbiguousNumber(LimitError),
    #[error("{typed} can mean {typed}% or {}. Write one of those.", Kind::Percent.show(*typed))]
    BareFraction { typed: f64 },
    #[error(
        "This amount is in {other}, and the workspace's currency is {own}. A rule knows no exchange rate, so write it in {own}, or change the currency."
    )]
    OtherCurrency { other: String, own: String },
    #[error(
        "{0} is a role, and actor is the caller's name, so this would not stop that role. Grant the action under Access, or use Limits by role. If someone has that very name, write \"{0}\"."
    )]
    RoleAsActor(String),
    #[error("'{0}' is not a whole number.")]
    NotWhole(String),
    #[error("'{0}' is neither yes nor no.")]
    NotYesOrNo(String),
    #[error("'{text}' is not a date. Write a test such as {}.", examples(Kind::Date, other.as_deref()))]
    NotADate { text: String, other: Option<String> },
    #[error(
        "A rule cannot know today's date. Give the action a date param for it, such as claimed, and compare with that: before claimed - 30 days."
    )]
    Today,
    #[error("'{test}' cannot be asked of a value of kind {}. If it is part of a name, put the name in double quotes.", kind.name())]
    Unsuited { test: &'static str, kind: Kind },
    #[error("'{0}' looks like a test, but is none that a cell can hold. {advice}", advice = advice(.0))]
    LooksLikeATest(String),
    #[error(
        "A comma means 'or', so every value meets this list. For a range, write >= 10 and < 100. To leave out several values, write not a, b."
    )]
    MetByAll,
    #[error("'{0}' can be that very text, or the value of {0}. Write \"{0}\", or same as {0}.")]
    NameOrParam(String),
    #[error("One 'not' covers the whole list. Write not a, b.")]
    DeniedTwice,
    #[error(
        "Write a range as 300 to 2000, or as [300..2000), where a square bracket includes its end."
    )]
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
        "'{0}' is not an outcome. Write pass, flag (for review) or reject, or needs and a role."
    )]
    NotAnOutcome(String),
    #[error(
        "'{0}' does not say who approves. Write each step once, as in needs manager or lead, then finance."
    )]
    NotApprovers(String),
    #[error("The outcome is missing. Write pass, flag or reject.")]
    NoOutcome,
}

fn examples(kind: Kind, other: Option<&str>) -> String {
    let own = match kind {
        Kind::Money => "over $1,000 or $500 to $2,000",
        Kind::Percent => "over 15% or 5% to 10%",
        Kind::Date => "before 2026-03-01 or on or after 1 March 2026",
        _ => "at least 3 or 5 to 10",
    };
    match other {
        Some(other) if kind == Kind::Date => format!("{own}, or after {other} + 30 days"),
        Some(other) => format!("{own}, or over {other}"),
        None => own.into(),
    }
}

/// The form that says what the text seems to mean.
fn advice(text: &str) -> String {
    let core = text.trim_matches(['*', '%']);
    let meant = match (text.starts_with(['*', '%']), text.ends_with(['*', '%'])) {
        _ if text.contains([';', '|']) => {
            Vec::from_iter(text.split([';', '|']).map(str::trim)).join(", ")
        }
        (true, true) if !core.is_empty() => format!("contains {core}"),
        (false, true) => format!("starts with {core}"),
        (true, false) => format!("ends with {core}"),
        _ => "one such as contains VIP or not Acme, or leave the cell blank for any value".into(),
    };
    format!("Write {meant}. If it is a name, put it in double quotes.")
}
