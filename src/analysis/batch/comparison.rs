//! A batch's verdicts under a policy, and beside those under an earlier one.

use std::sync::Arc;

use super::input::Batch;
use super::trial::{Basis, RowFault, RowVerdict, Standing, Trial, unreadable_dates};
use crate::engine::rules::similarity::Scoring;
use crate::engine::workspace::Workspace;

/// A file of nothing but bad rows should not fill the memory with reasons.
const FAULTS_KEPT: usize = 100;
const REFUSALS_KEPT: usize = 10;

/// What is kept of a run: one summary a row.
pub struct Verdicts {
    pub workspace: Arc<Workspace>,
    pub scoring: Scoring,
    pub rows: Vec<RowVerdict>,
    /// The first rows that could not be run, by position.
    pub faults: Vec<(usize, RowFault)>,
    /// The first rows that were refused before they reached the rules, with the server's reason.
    pub refusals: Vec<(usize, String)>,
}

impl Verdicts {
    pub fn new(workspace: Arc<Workspace>, scoring: Scoring) -> Self {
        Self {
            workspace,
            scoring,
            rows: Vec::new(),
            faults: Vec::new(),
            refusals: Vec::new(),
        }
    }

    pub fn push(&mut self, trial: &Trial) {
        let row = self.rows.len();
        match &trial.basis {
            Basis::Fault(fault) if self.faults.len() < FAULTS_KEPT => {
                self.faults.push((row, fault.clone()));
            }
            Basis::Call(call, run) if self.refusals.len() < REFUSALS_KEPT => {
                let advice = unreadable_dates(call, run).map(|it| format!(". {}", it.message));
                let reason = |_| (row, run.headline(call) + &String::from_iter(advice.take(1)));
                self.refusals.extend(run.refusal(call).map(reason));
            }
            _ => {}
        }
        self.rows.push(trial.summary.clone());
    }

    pub fn standing(&self, row: usize) -> Standing {
        (self.rows.get(row)).map_or(Standing::Unreadable, RowVerdict::standing)
    }
}

/// A copy is cheap.
#[derive(Clone)]
pub struct Comparison {
    pub batch: Arc<Batch>,
    pub now: Arc<Verdicts>,
    pub before: Option<Arc<Verdicts>>,
}

impl Comparison {
    /// How the row stood before, if it now stands otherwise.
    pub fn changed_from(&self, row: usize) -> Option<Standing> {
        let before = self.before.as_ref()?.standing(row);
        (before != self.now.standing(row)).then_some(before)
    }

    pub fn rows(&self) -> impl Iterator<Item = (usize, &RowVerdict)> + Clone {
        self.now.rows.iter().enumerate()
    }
}
