//! The findings that need no proof. Reading a whole workspace takes longer as it grows, so it is done in a job.

use std::sync::Arc;
use std::time::{Duration, Instant};

use super::stamp::Stamp;
use crate::app::jobs::Job;
use crate::engine::workspace::Workspace;
use crate::service::{Finding, RuleLints, Snapshot};

/// A small workspace is read within this, so its marks never blink. A large one's follow a few frames later.
const PATIENCE: Duration = Duration::from_millis(2);

/// What one reading hands to the next, which then skips the rules that were sound.
#[derive(Default)]
struct Reading {
    workspace: Arc<Workspace>,
    lints: RuleLints,
    took: Duration,
}

#[derive(Default)]
pub struct QuickFindings {
    pub findings: Vec<Finding>,
    /// The draft that they are of.
    pub stamp: Option<Stamp>,
    last: Reading,
    /// It is never cancelled, so that findings keep coming while the author types on.
    job: Job<(Stamp, Reading, Vec<Finding>)>,
    started_for: Option<Stamp>,
}

impl QuickFindings {
    /// Gives whether findings arrived.
    pub fn refresh(&mut self, ctx: &egui::Context, snapshot: &Snapshot, stamp: Stamp) -> bool {
        let has_arrived = self.collect();
        if self.job.is_running() || self.started_for == Some(stamp) {
            return has_arrived;
        }
        self.started_for = Some(stamp);
        let Reading {
            workspace,
            mut lints,
            took,
        } = std::mem::take(&mut self.last);
        let snapshot = snapshot.clone();
        // In a large workspace, waiting would only delay the verdict.
        let patience = if took < PATIENCE {
            PATIENCE
        } else {
            Duration::ZERO
        };
        self.job = Job::start_within(patience, ctx, move |_| {
            let start = Instant::now();
            lints.follow(&workspace, &snapshot.workspace);
            let findings = snapshot.quick_findings(&lints);
            let reading = Reading {
                workspace: snapshot.workspace,
                lints,
                took: start.elapsed(),
            };
            Ok((stamp, reading, findings))
        });
        self.collect() || has_arrived
    }

    /// Takes the findings of a job that has ended. A failure is dropped here, since the full check meets it too and reports it.
    fn collect(&mut self) -> bool {
        let Some(Ok((stamp, reading, findings))) = self.job.take() else {
            return false;
        };
        self.stamp = Some(stamp);
        self.last = reading;
        self.findings = findings;
        true
    }
}
