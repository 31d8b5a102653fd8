//! One way in which an action's calls end differently: as a formula, and as it is reported.

use std::cmp::Ordering;

use super::region::Region;
use crate::analysis::solver::{Ending, Formula, Witness};
use crate::engine::sandbox::{Request, Verdict};

#[derive(Clone, Debug, PartialEq)]
pub struct Change {
    pub action: String,
    pub from: Verdict,
    pub to: Verdict,
    /// Whether the edge is written, before and after. A crash can go either way.
    pub writes: [bool; 2],
    pub region: Region,
    pub witness: Vec<Request>,
    /// How many of the witness's calls were made before the new policy was deployed.
    pub stored: usize,
    /// False if either verdict rests on an unknown score.
    pub is_exact: bool,
}

impl Change {
    /// A crash that leaves the edge written lets the call through, though not cleanly.
    pub fn strictness(&self) -> [u8; 2] {
        [(self.from, self.writes[0]), (self.to, self.writes[1])]
            .map(|(verdict, writes)| verdict.strictness().min(2 - u8::from(writes)))
    }

    /// Less is looser, and greater is stricter.
    pub fn direction(&self) -> Ordering {
        let [before, after] = self.strictness();
        after.cmp(&before)
    }

    pub fn is_loosening(&self) -> bool {
        self.direction().is_lt()
    }
}

/// A verdict, and whether the edge is written.
type Told = (Verdict, bool);

/// What a reviewer is told of a call that ends in these two ways. If both are crashes, the difference lies behind them.
pub fn told(pair: [Ending; 2]) -> [Told; 2] {
    let is_answered_alike = pair[0].verdict == pair[1].verdict;
    pair.map(|ending| {
        let verdict = if is_answered_alike {
            ending.counts_as()
        } else {
            ending.verdict
        };
        (verdict, ending.writes())
    })
}

fn last_endings(witness: &Witness) -> [Ending; 2] {
    [0, 1].map(|side| Ending::of(witness.last_run(side)))
}

/// The calls of one group that end differently in one way.
pub struct Difference {
    pub pair: [Ending; 2],
    pub calls: Formula,
}

impl Difference {
    pub fn change(&self, witness: &Witness, region: &Region) -> Change {
        let [before, after] = told(self.pair);
        Change {
            action: witness.last_call().action.clone(),
            from: before.0,
            to: after.0,
            writes: [before.1, after.1],
            region: region.clone(),
            witness: witness.requests(),
            stored: witness.stored,
            is_exact: witness.is_exact(),
        }
    }

    pub fn is_behind_a_crash(&self) -> bool {
        self.pair[0].verdict == self.pair[1].verdict
    }

    pub fn is_shown_by(&self, witness: &Witness) -> bool {
        let shown = last_endings(witness);
        told(shown) == told(self.pair)
            && shown.map(|it| it.verdict) == self.pair.map(|it| it.verdict)
    }
}
