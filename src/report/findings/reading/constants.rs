//! The words for part of a condition that has one answer for every call.

use super::{Also, Words, say};
use crate::analysis::findings::reading::constants::{Cause, ConstantPart};

pub fn words(
    rule: &str,
    ConstantPart {
        written,
        cause,
        meant,
    }: &ConstantPart,
) -> Words {
    let (fault, help) = match cause {
        Cause::BareValue => (
            "is always true",
            "Each side of `and` and `or` needs a whole test. Where a bare value becomes the condition's result, the server skips the rule.",
        ),
        Cause::JoinedValues => (
            "is always one and the same value",
            "`and` and `or` join tests, not values.",
        ),
        Cause::EveryValue => (
            "is always true",
            "Every value meets at least one of these tests.",
        ),
        Cause::UnlikeTypes { holds } => (
            if *holds {
                "is always true"
            } else {
                "is never true"
            },
            "A number, a text and a list never equal one another.",
        ),
        Cause::NothingTested => (
            "has the same answer for every call",
            "Compare the fact with a value or with another fact.",
        ),
    };
    let label = meant.as_ref().filter(|meant| meant.len() <= 60);
    say(format!("In rule '{rule}', `{written}` {fault}."))
        .advise(help)
        .offer(label.map_or("Write out each test".into(), |meant| {
            format!("Change to {meant}")
        }))
}
