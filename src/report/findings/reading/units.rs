//! The words for a fraction that is compared with a whole percentage.

use super::{Also, Words, say};
use crate::analysis::findings::reading::units::UnitSlip;
use crate::engine::coerce::Kind;

pub fn words(rule: &str, slip: &UnitSlip) -> Words {
    let UnitSlip {
        fraction,
        number,
        meant,
        is_reachable,
    } = slip;
    let reach = if *is_reachable {
        ""
    } else {
        ", and no call can reach that"
    };
    let read_as = Kind::Percent.show(*number);
    say(format!(
        "Rule '{rule}' compares {fraction} with {number}, which means {read_as}{reach}."
    ))
    .advise(format!("Percentages are fractions: {number}% is {meant}."))
    .offer(format!("Change {number} to {meant}"))
}
