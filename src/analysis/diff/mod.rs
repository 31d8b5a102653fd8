//! Everything that a reviewer is told about a change: the calls that end differently, and its other effects.

mod fields;
mod first;
mod guarantees;
mod notes;
mod region;
#[cfg(test)]
mod tests;
mod verdicts;

pub use fields::{FieldEdit, Part};
pub use first::first_difference;
pub use notes::{GuaranteeFate, Movers, Note, ScenarioFate};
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
    /// By name, so an action that was renamed is in both lists.
    pub new_actions: Vec<String>,
    pub removed_actions: Vec<String>,
}

impl PolicyDiff {
    pub fn between(old: Version, new: Version, progress: &Progress) -> Self {
        let mut notes = [
            guarantees::on_guarantees(old, new, progress),
            notes::on_edits(old.0, new.0),
            notes::on_rule_order(old, new, progress),
            notes::on_scenarios(old, new),
        ]
        .concat();
        notes.sort_by_key(|note| !note.is_warning());
        Self {
            verdicts: verdicts::changes([old, new], progress),
            notes,
            fields: fields::edited(old.0, new.0),
            new_actions: actions_only_in(new.0, old.0),
            removed_actions: actions_only_in(old.0, new.0),
        }
    }

    pub fn breaks_a_guarantee(&self) -> bool {
        (self.notes.iter()).any(|note| matches!(note, Note::GuaranteeBroken { .. }))
    }

    /// Whether the action is in both versions. For any other, a changed verdict only says that it came or went.
    pub fn is_of_kept_action(&self, change: &Change) -> bool {
        !self.new_actions.contains(&change.action) && !self.removed_actions.contains(&change.action)
    }

    /// A verdict changes, a webhook goes elsewhere, or a guarantee is broken, unproved, weakened or gone.
    pub fn changes_behaviour(&self) -> bool {
        let moves_a_webhook = (self.notes.iter()).any(|note| matches!(note, Note::Webhook { .. }));
        !self.verdicts.changes.is_empty()
            || moves_a_webhook
            || self.notes.iter().any(Note::is_about_a_guarantee)
    }
}

fn actions_only_in(one: &Workspace, other: &Workspace) -> Vec<String> {
    let names = one.actions().map(|action| &action.name);
    names
        .filter(|name| other.action(name).is_none())
        .cloned()
        .collect()
}
