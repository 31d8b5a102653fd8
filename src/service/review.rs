//! All the evidence about a workspace, gathered for a reviewer to sign.

use std::sync::Arc;

use super::batch::{Batch, Comparison};
use super::{CheckReport, Finding, PolicyDiff, ProofReport, Snapshot, Strength, TestReport};
use crate::analysis::portrait::{Portrait, portraits};
use crate::engine::sandbox::Sandbox;
use crate::progress::Progress;
use crate::words::sha256;

/// The files that a workspace was read from.
#[derive(Clone, Debug)]
pub struct Source {
    /// Each file's path from the workspace's folder, with its SHA-256.
    pub files: Vec<(String, String)>,
    /// False for a draft, or for the sample, whose files are as a save would write them.
    pub is_on_disk: bool,
    /// None outside git.
    pub checkout: Option<Checkout>,
}

/// Where a workspace stands in git.
#[derive(Clone, Debug, PartialEq)]
pub struct Checkout {
    pub commit: String,
    pub branch: Option<String>,
    /// The workspace is not known to be just what the commit holds.
    pub may_differ: bool,
}

impl Checkout {
    pub fn short_commit(&self) -> &str {
        self.commit.get(..10).unwrap_or(&self.commit)
    }
}

impl Source {
    /// The SHA-256 of what `sha256sum` prints for the files.
    pub fn fingerprint(&self) -> String {
        let line = |(path, hash): &(String, String)| format!("{hash}  {path}\n");
        sha256(self.files.iter().map(line).collect::<String>())
    }
}

/// The version that a review compares with.
#[derive(Clone)]
pub struct Baseline {
    /// As it follows "since": "git revision main".
    pub name: String,
    pub source: Source,
    pub snapshot: Snapshot,
}

pub struct ReviewRequest {
    pub source: Source,
    pub baseline: Option<Baseline>,
    pub date: time::Date,
    pub scores_scenarios: bool,
    /// Real calls to run under both versions, with what they are called.
    pub batch: Option<(String, Arc<Batch>)>,
    /// The similarity model that scores in place of the policy's own, if one does.
    pub substitute_model: Option<String>,
}

pub struct Review {
    pub snapshot: Snapshot,
    pub source: Source,
    pub date: time::Date,
    pub change: Option<(Baseline, PolicyDiff)>,
    pub check: CheckReport,
    pub proofs: ProofReport,
    pub tests: TestReport,
    /// Errors in the files that scenarios rest on, with which a pass may not mean what it seems to.
    pub test_errors: Vec<Finding>,
    pub strength: Option<Strength>,
    pub portraits: Vec<Portrait>,
    pub batch: Option<(String, Comparison)>,
    pub substitute_model: Option<String>,
}

impl Snapshot {
    pub fn review(&self, request: ReviewRequest, progress: &Progress) -> Review {
        let compare = |baseline: Baseline| {
            let diff = self.diff_from(&baseline.snapshot, progress);
            (baseline, diff)
        };
        let batch = request.batch.map(|(name, batch)| {
            let run =
                |version: &Self| Arc::new(version.run_batch(&batch, &Sandbox::default(), progress));
            let before = request.baseline.as_ref().map(|it| run(&it.snapshot));
            let now = run(self);
            (name, Comparison { batch, now, before })
        });
        Review {
            batch,
            substitute_model: request.substitute_model,
            snapshot: self.clone(),
            source: request.source,
            date: request.date,
            change: request.baseline.map(compare),
            check: self.check(progress),
            proofs: self.prove(progress),
            tests: self.test(),
            test_errors: self.errors_in(&Self::TESTED_FILES),
            strength: (request.scores_scenarios).then(|| self.score_scenarios(progress)),
            portraits: portraits(&self.workspace, &self.scoring, progress),
        }
    }
}
