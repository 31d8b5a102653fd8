//! Everything that a reviewer is told about a change.

use super::diff::{Changes, changes};
use super::edits::{FieldEdit, Note, edited_fields, notes};
use super::scenario::{self, Trial};
use crate::document::DocKind;
use crate::engine::rules::similarity::Scoring;
use crate::engine::workspace::Workspace;
use crate::progress::Progress;

#[derive(Clone, Debug, Default)]
pub struct PolicyDiff {
    pub verdicts: Changes,
    /// Warnings first.
    pub notes: Vec<Note>,
    pub fields: Vec<FieldEdit>,
}

impl PolicyDiff {
    pub fn between(
        old: (&Workspace, &Scoring),
        new: (&Workspace, &Scoring),
        progress: &Progress,
    ) -> Self {
        let mut notes = [notes(old.0, new.0), broken_scenarios(old, new)].concat();
        notes.sort_by_key(|note| !note.is_warning);
        Self {
            verdicts: changes([old, new], progress),
            notes,
            fields: edited_fields(old.0, new.0),
        }
    }
}

/// The old scenarios that passed, and that the new policy fails, even if they were edited or removed along with it.
fn broken_scenarios(old: (&Workspace, &Scoring), new: (&Workspace, &Scoring)) -> Vec<Note> {
    let mut documents = new.0.documents.clone();
    documents[DocKind::Scenarios] = old.0.documents[DocKind::Scenarios].clone();
    // Needed only once a scenario breaks.
    let own = std::cell::LazyCell::new(|| scenario::run_all(new.0, new.1).trials);
    let after = scenario::run_all(&new.0.recompile(&documents), new.1).trials;
    let trials = scenario::run_all(old.0, old.1)
        .trials
        .into_iter()
        .zip(after);
    let note = |(_, Trial { scenario, .. }): (Trial, Trial)| {
        let (is_warning, fate) = match own
            .iter()
            .find(|trial| trial.scenario.name == scenario.name)
        {
            Some(trial) if trial.mismatches.is_empty() => (false, "was edited to fit this change"),
            Some(_) => (true, "no longer passes"),
            None => (true, "would no longer pass, and is removed"),
        };
        Note {
            message: format!("The scenario '{}' {fate}.", scenario.name),
            is_warning,
        }
    };
    trials
        .filter(|(before, after)| before.mismatches.is_empty() && !after.mismatches.is_empty())
        .map(note)
        .collect()
}
