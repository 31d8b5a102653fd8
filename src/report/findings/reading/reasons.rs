//! The words for a reason that quotes an old limit.

use super::{Also, Words, say};
use crate::analysis::findings::reading::reasons::OutdatedReason;
use crate::words::list_of;

pub fn words(rule: &str, OutdatedReason { quoted, limits }: &OutdatedReason) -> Words {
    let limits = list_of(limits, "and");
    say(format!(
        "The reason in rule '{rule}' says {quoted}, but its condition has {limits}."
    ))
    .advise("Callers are told the reason, so it should give the limit that stopped them.")
    .offer(format!("Change {quoted} to {limits}"))
}
