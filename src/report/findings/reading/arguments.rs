//! The words for tests on arguments that match nothing, or too much.

use super::{Also, Words, say};
use crate::analysis::findings::reading::arguments::ArgumentSlip;
use crate::words::list_of;

pub fn words(rule: &str, slip: &ArgumentSlip) -> Words {
    match slip {
        ArgumentSlip::MisspeltParam { written, meant } => say(format!(
            "Rule '{rule}' looks for the param {written:?}, which no action has."
        ))
        .advise(format!(
            "The server writes \"{meant}=\" and then the value, with no spaces."
        ))
        .offer(format!("Change to {meant}")),
        ArgumentSlip::NeverPrinted {
            param,
            written,
            meant,
            values,
        } => {
            let words = say(format!(
                "Rule '{rule}' looks for \"{param}={written}\", which the server never writes."
            ));
            match meant {
                Some(meant) => words
                    .advise(format!("It writes \"{param}={meant}\"."))
                    .offer(format!("Change to {meant}")),
                None if values.is_empty() => words.advise("It writes a number in plain digits."),
                None => words.advise(format!(
                    "It writes values such as {}.",
                    list_of(values.iter().take(5), "and")
                )),
            }
        }
        ArgumentSlip::Loose { written, other } => say(format!(
            "Rule '{rule}' looks for {written:?}, and also finds it in {other:?}."
        ))
        .advise("Include the bracket or comma that the server writes next to the argument.")
        .offer("Match the whole argument"),
    }
}
