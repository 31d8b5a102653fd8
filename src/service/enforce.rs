//! Makes guarantees hold, and proves that they then do.

use super::{Guarantee, PolicyDiff, Snapshot};
use crate::analysis::guarantee::{Standing, prove};
use crate::authoring::enforce::{NewRule, Unenforceable, is_kept, remedy};
use crate::document::Edit;
use crate::progress::Progress;

/// Nothing is changed until `edits` are applied, as one undo step.
#[derive(Clone, Debug, Default)]
pub struct Enforcement {
    pub attempts: Vec<Attempt>,
    pub edits: Vec<Edit>,
    /// All that the edits change.
    pub diff: PolicyDiff,
}

#[derive(Clone, Debug)]
pub struct Attempt {
    pub guarantee: String,
    /// The rules that the edits add for it.
    pub rules: Vec<NewRule>,
    /// How it stands once all the edits are made.
    pub standing: Standing,
    /// Why no rule was written for it.
    pub obstacle: Option<Unenforceable>,
}

impl Enforcement {
    pub fn is_all_well(&self) -> bool {
        self.attempts.iter().all(|it| is_kept(&it.standing))
    }
}

impl Snapshot {
    /// The edits that make these guarantees hold. It proves, so it belongs in a job.
    pub fn enforce(&self, guarantees: &[Guarantee], progress: &Progress) -> Enforcement {
        let mut now = self.clone();
        let mut result = Enforcement::default();
        let mut proved_with = Vec::new();
        for guarantee in guarantees {
            let (attempt, edits) = now.attempt(guarantee, progress);
            now = now.edited(&edits);
            result.attempts.push(attempt);
            result.edits.extend(edits);
            proved_with.push(result.edits.len());
        }
        // A rule for one guarantee may keep or break an earlier one.
        for ((attempt, guarantee), edits) in
            result.attempts.iter_mut().zip(guarantees).zip(proved_with)
        {
            if edits < result.edits.len() {
                attempt.standing = now.standing_of(guarantee, progress);
            }
        }
        result.diff = now.diff_from(self, progress);
        result
    }

    fn standing_of(&self, guarantee: &Guarantee, progress: &Progress) -> Standing {
        prove(guarantee, &self.workspace, &self.scoring, progress)
    }

    fn attempt(&self, guarantee: &Guarantee, progress: &Progress) -> (Attempt, Vec<Edit>) {
        let mut attempt = Attempt {
            guarantee: guarantee.name.clone(),
            rules: Vec::new(),
            standing: self.standing_of(guarantee, progress),
            obstacle: None,
        };
        if is_kept(&attempt.standing) {
            return (attempt, Vec::new());
        }
        let found = remedy(guarantee, &self.workspace, &self.scoring, progress);
        let found = match found {
            Ok(found) => found,
            Err(why) => {
                attempt.obstacle = Some(why);
                return (attempt, Vec::new());
            }
        };
        // A rule that the prover cannot follow still does what its row says.
        match self.edited(&found.edits).standing_of(guarantee, progress) {
            Standing::Broken(_) => (attempt, Vec::new()),
            standing => {
                attempt.standing = standing;
                attempt.rules = found.rules;
                (attempt, found.edits)
            }
        }
    }
}
