//! What `check` reports. Each family of findings is one file, with its search, its words and its fix.

pub mod behaviour;
pub mod reading;

use indexmap::{IndexMap, IndexSet};

use crate::document::Edit;
use crate::engine::diagnostic::{Code, Severity};
pub use crate::engine::diagnostic::{Finding, Key};

/// Findings as they are gathered.
#[derive(Default)]
pub struct Findings {
    apart: Vec<Finding>,
    by_cause: IndexMap<(Code, Severity, Key), Finding>,
}

impl Findings {
    /// One cause is one finding, however many actions share it, and its fix mends them all.
    pub fn add(&mut self, finding: Finding) {
        let cause = (finding.code, finding.severity, finding.key.clone());
        let Some(known) = self.by_cause.get_mut(&cause) else {
            self.by_cause.insert(cause, finding);
            return;
        };
        known.actions.extend(finding.actions);
        if known.fix.is_empty() {
            return;
        }
        // Only edits that set a field of another action can follow each other safely.
        let is_elsewhere = |edit: &Edit| matches!(edit, Edit::Set(at, _) if at.doc == crate::document::DocKind::Actions);
        known
            .fix
            .extend(finding.fix.into_iter().filter(is_elsewhere));
    }

    /// A fault in a file stands at its own place, even if another reads the same.
    pub fn add_apart(&mut self, finding: Finding) {
        self.apart.push(finding);
    }

    pub fn iter(&self) -> impl Iterator<Item = &Finding> {
        self.apart.iter().chain(self.by_cause.values())
    }

    pub fn sorted(self) -> Vec<Finding> {
        let mut findings = self.apart;
        findings.extend(self.by_cause.into_values());
        for finding in &mut findings {
            finding.actions = finding
                .actions
                .drain(..)
                .collect::<IndexSet<_>>()
                .into_iter()
                .collect();
        }
        findings.sort_by_key(Finding::rank);
        findings
    }
}
