//! The words for tests on names that match nothing, or too much.

use super::{Also, Words, say};
use crate::analysis::findings::reading::names::NameSlip;

pub fn words(rule: &str, slip: &NameSlip) -> Words {
    match slip {
        NameSlip::NearMiss {
            fact,
            written,
            meant,
            mends_catalog,
        } => {
            let fact = fact.name();
            say(format!(
                "Rule '{rule}' tests {fact} for {written:?}, which no action has."
            ))
            .advise(format!(
                "The nearest is {meant:?}. Spelling, capitals and spaces all count."
            ))
            .offer(match mends_catalog {
                true => "Trim it in the catalog".into(),
                false => format!("Change to {meant:?}"),
            })
        }
        NameSlip::MissingComma { joined } => say(format!(
            "A list in rule '{rule}' lacks a comma, so it holds the one name {joined:?}."
        ))
        .offer("Add the comma"),
        NameSlip::TextForList { fact, written } => {
            let fact = fact.name();
            say(format!("Rule '{rule}' looks for {fact} inside the text {written:?}, so any part of that text matches."))
                .advise("Brackets around one text make no list. A list needs square brackets or a comma.")
                .offer("Make it a list")
        }
        NameSlip::PartOfOther { written, other } => say(format!(
            "Rule '{rule}' looks for {written:?}, and also finds it in {other:?}."
        ))
        .advise("`in` finds part of a name, and `==` compares all of it.")
        .offer("Compare the whole name"),
    }
}
