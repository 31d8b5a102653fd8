//! What `check` reports. A finding is data: `report::findings` has its words.

pub mod behaviour;
pub mod reading;

use indexmap::{IndexMap, IndexSet};
use serde::{Deserialize, Serialize};

use crate::document::{Edit, Pointer};
use crate::engine::diagnostic::{Code, Severity};
use crate::engine::rules::Span;
use crate::engine::sandbox::Request;

/// What is wrong, with the names and values that its words need.
#[derive(Clone, Debug, PartialEq)]
pub enum Problem {
    /// Found by reading the files.
    Reading(reading::Slip),
    /// Found by the prover.
    Behaviour(behaviour::Flaw),
    /// A guarantee cannot be read.
    Guarantee(crate::condition::Fault),
}

/// With the code, names a finding's cause. Actions can share it, and it outlives edits and rewording.
#[derive(Clone, Debug, Default, PartialEq, Eq, Hash, Serialize, Deserialize)]
#[serde(default)]
pub struct Key {
    /// A fixed word for the variety of the fault, such as `million`.
    pub cause: String,
    /// The rules, params or other names that it is about.
    pub names: Vec<String>,
}

impl Key {
    pub fn new(cause: &str, names: &[&str]) -> Self {
        Self {
            cause: cause.into(),
            names: names.iter().map(|name| (*name).into()).collect(),
        }
    }
}

#[derive(Clone, Debug)]
pub struct Finding {
    pub problem: Problem,
    pub code: Code,
    pub key: Key,
    pub severity: Severity,
    pub at: Pointer,
    /// Bytes within the rule text, when `at` points to it.
    pub span: Option<Span>,
    /// The edits that mend it, if any are sure to.
    pub fix: Vec<Edit>,
    pub actions: Vec<String>,
    /// Calls that show it when replayed in a new sandbox.
    pub witness: Vec<Request>,
}

impl Finding {
    pub fn new(code: Code, problem: Problem, key: Key, at: Pointer) -> Self {
        Self {
            problem,
            code,
            key,
            severity: code.usual_severity(),
            at,
            span: None,
            fix: Vec::new(),
            actions: Vec::new(),
            witness: Vec::new(),
        }
    }

    /// The action, if the fault is that no role may invoke it.
    pub fn ungranted_action(&self) -> Option<&str> {
        use reading::references::ReferenceSlip::Unreachable;
        match &self.problem {
            Problem::Reading(reading::Slip::Reference(Unreachable { action, .. })) => Some(action),
            _ => None,
        }
    }

    /// No reason makes a server take a file that it refuses.
    pub fn can_be_accepted(&self) -> bool {
        !matches!(self.code, Code::Refused | Code::ServerIgnoresFile)
    }

    /// Sorts the most pressing first. A fault in one of our own files often follows from one in the policy.
    pub fn rank(&self) -> impl Ord + use<> {
        let is_in_own_file = !self.at.doc.is_deployed();
        (self.severity.rank(), is_in_own_file, self.code.rank())
    }
}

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
