//! Everything that a reviewer is told about a change: the calls that end differently, and its other effects.

mod fields;
mod first;
mod notes;
mod region;
#[cfg(test)]
mod tests;
mod verdicts;

pub use fields::FieldEdit;
pub use first::first_difference;
pub use notes::{Movers, Note, ScenarioFate};
pub use region::{Clause, Region};
pub use verdicts::{Change, Changes};

use crate::engine::rules::similarity::Scoring;
use crate::engine::workspace::Workspace;
use crate::progress::Progress;

/// A workspace with the model that scores it.
type Version<'a> = (&'a Workspace, &'a Scoring);

#[derive(Clone, Debug, Default)]
pub struct PolicyDiff {
    pub verdicts: Changes,
    /// Newly broken guarantees first, and then the other warnings.
    pub notes: Vec<Note>,
    pub fields: Vec<FieldEdit>,
}

impl PolicyDiff {
    pub fn between(old: Version, new: Version, progress: &Progress) -> Self {
        let mut notes = [
            notes::on_guarantees(old, new, progress),
            notes::on_edits(old.0, new.0),
            notes::on_scenarios(old, new),
        ]
        .concat();
        notes.sort_by_key(|note| !note.is_warning());
        Self {
            verdicts: verdicts::changes([old, new], progress),
            notes,
            fields: fields::edited(old.0, new.0),
        }
    }

    pub fn breaks_a_guarantee(&self) -> bool {
        (self.notes.iter()).any(|note| matches!(note, Note::GuaranteeBroken { .. }))
    }

    /// A verdict changes, a webhook goes elsewhere, or a guarantee that held no longer does.
    pub fn changes_behaviour(&self) -> bool {
        let matters =
            |note: &Note| matches!(note, Note::Webhook { .. } | Note::GuaranteeBroken { .. });
        !self.verdicts.changes.is_empty() || self.notes.iter().any(matters)
    }
}
