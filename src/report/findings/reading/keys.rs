//! The words for a JSON key that is repeated or misspelt.

use super::{Also, Words, say};
use crate::analysis::findings::reading::keys::KeySlip;

pub fn words(slip: &KeySlip) -> Words {
    match slip {
        KeySlip::Repeated { key, is_deployed } => {
            let reader = if *is_deployed {
                "The server"
            } else {
                "Gatewright"
            };
            say(format!(
                "'{key}' is given more than once. {reader} takes this one and drops the earlier."
            ))
            .offer("Keep only this one")
        }
        KeySlip::Misspelt { key, meant } => say(format!(
            "Nothing reads the key '{key}'. Did you mean '{meant}'?"
        ))
        .advise("If it is a note of your own, start its name with `_`.")
        .offer(format!("Change to {meant}")),
    }
}
