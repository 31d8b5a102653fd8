//! Scoring the scenarios, and naming those that are missing.

use std::collections::HashSet;

use super::Snapshot;
use crate::analysis::mutation::{self, Strength};
use crate::analysis::scenario;
use crate::progress::Progress;
use crate::words::unused_name;

impl Snapshot {
    /// Which small changes to the policy the scenarios would notice, with a scenario for each that they would not.
    pub fn score_scenarios(&self, progress: &Progress) -> Strength {
        let mut strength = mutation::strength(&self.workspace, &self.scoring, progress);
        let saved = scenario::read(&self.workspace).0.into_iter();
        let mut names: HashSet<String> = saved.map(|(_, scenario)| scenario.name).collect();
        for gap in &mut strength.gaps {
            let name = gap.name(&self.workspace);
            gap.scenario.name = unused_name(&name, ", case ", |name| names.contains(name));
            names.insert(gap.scenario.name.clone());
        }
        strength
    }
}
