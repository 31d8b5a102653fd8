//! What a cell's menu offers for the text that is typed so far.

use super::Worksheet;
use super::line::outcome_text;
use crate::condition::{Column, Subject};
use crate::engine::coerce::Kind;
use crate::engine::rules::Outcome;

#[derive(Clone, Debug, PartialEq)]
pub struct Choice {
    /// The whole text of the cell, if this is chosen.
    pub text: String,
    pub about: &'static str,
    /// It is only a beginning, such as `>`.
    pub needs_more: bool,
}

const OUTCOMES: [(Outcome, &str); 3] = [
    (Outcome::Pass, "Lets the call through"),
    (Outcome::Flag, "Lets it through, for review"),
    (Outcome::Reject, "Stops the call"),
];
const LIMITS: [(&str, &str); 4] = [
    ("> ", "Over"),
    (">= ", "At least"),
    ("< ", "Under"),
    ("<= ", "At most"),
];
/// How people say the signs. A phrase comes before any shorter one that it starts with.
const SPOKEN: [(&str, &str); 10] = [
    ("over", ">"),
    ("above", ">"),
    ("more than", ">"),
    ("at least", ">="),
    ("from", ">="),
    ("under", "<"),
    ("below", "<"),
    ("less than", "<"),
    ("at most", "<="),
    ("up to", "<="),
];

fn whole(text: impl Into<String>, about: &'static str) -> Choice {
    Choice {
        text: text.into(),
        about,
        needs_more: false,
    }
}

fn beginning((text, about): (&str, &'static str)) -> Choice {
    Choice {
        needs_more: true,
        ..whole(text, about)
    }
}

impl Worksheet {
    /// Those that go on from `typed`, or say what it seems to mean.
    pub fn choices(&self, column: usize, typed: &str) -> Vec<Choice> {
        let typed = typed.trim_start();
        let own = self.columns.get(column);
        let mut choices = match own {
            Some(column) => of_column(column, typed),
            None if column == self.outcome_column() => {
                (OUTCOMES.map(|(outcome, about)| whole(outcome_text(outcome), about))).into()
            }
            None => Vec::new(),
        };
        let bare = |text: &str| text.replace([' ', '"'], "").to_lowercase();
        let start = bare(typed);
        choices.retain(|it| {
            bare(&it.text).starts_with(&start) && !(it.needs_more && bare(&it.text) == start)
        });
        choices.extend(
            own.and_then(|it| with_sign(it, typed))
                .map(|it| whole(it, "")),
        );
        choices
    }
}

fn of_column(column: &Column, typed: &str) -> Vec<Choice> {
    let mut choices: Vec<Choice> = match column.param.kind {
        Kind::Boolean => vec![whole("yes", ""), whole("no", "")],
        Kind::Enum => values(column, typed),
        Kind::String | Kind::Text => {
            let is_argument = matches!(column.subject, Subject::Argument(_));
            let same = is_argument.then(|| whole("same as actor", "The caller's own name"));
            let tests = [
                ("starts with ", ""),
                ("contains ", ""),
                ("not(", "None of these"),
            ];
            same.into_iter().chain(tests.map(beginning)).collect()
        }
        Kind::Date => LIMITS.map(|(sign, _)| beginning((sign, ""))).into(),
        _ => LIMITS.map(beginning).into(),
    };
    choices.extend((!column.param.required).then(|| whole("absent", "It was left out")));
    choices
}

/// After a comma, the values that are not listed yet.
fn values(column: &Column, typed: &str) -> Vec<Choice> {
    let (listed, _) = typed.rsplit_once(',').unwrap_or_default();
    let known = column.parse(listed).unwrap_or_default();
    let known: Vec<String> = known.iter().flat_map(|it| it.texts()).collect();
    let rest = column.param.values.iter().filter(|it| !known.contains(it));
    let choice = |value: &String| {
        let value = spelling_of(column, value);
        match listed.is_empty() {
            true => whole(value, ""),
            false => whole(format!("{listed}, {value}"), ""),
        }
    };
    rest.map(choice).collect()
}

/// In quotes, if it needs them.
pub(super) fn spelling_of(column: &Column, value: &str) -> String {
    let is = crate::condition::Condition::one_of(column.subject.clone(), vec![value.into()]);
    column.print_cell(&[&is])
}

/// `> $75` for "over 75".
pub(super) fn with_sign(column: &Column, typed: &str) -> Option<String> {
    let typed = typed.to_lowercase();
    let signed =
        |(words, sign): (&str, &str)| Some(format!("{sign}{}", typed.strip_prefix(words)?));
    let text = SPOKEN.into_iter().find_map(signed);
    let cell = column.parse(&text.filter(|_| column.param.kind.is_numeric())?);
    Some(column.print_cell(&cell.ok()?.iter().collect::<Vec<_>>()))
}
