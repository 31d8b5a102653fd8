//! Everything that a reviewer is told about a change: the calls that end differently, and its other effects.

mod edited;
mod fields;
mod first;
mod guarantees;
mod notes;
mod region;
mod tenants;
#[cfg(test)]
mod tests;
mod verdicts;

pub use fields::{FieldEdit, Part};
pub use first::first_difference;
pub use notes::{GuaranteeFate, Movers, Note, ScenarioFate};
pub use region::{Clause, Region};
pub use tenants::TenantChange;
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
        let found = verdicts::changes([old, new], progress);
        let mut notes = [
            guarantees::on_guarantees(old, new, &found, progress),
            notes::on_edits(old.0, new.0),
            notes::on_rule_order(old, new, progress),
            notes::on_scenarios(old, new),
        ]
        .concat();
        notes.extend(found.on_stored.changes.into_iter().map(Note::OnStored));
        notes.extend(
            found
                .on_stored
                .unknowns
                .into_iter()
                .map(Note::MaybeOnStored),
        );
        notes.extend(found.behind_crashes.into_iter().map(Note::BehindACrash));
        notes.extend(
            tenants::changes(old.0, new.0)
                .into_iter()
                .map(Note::Tenants),
        );
        notes.sort_by_key(|note| !note.is_warning());
        Self {
            verdicts: found.in_a_new_sandbox,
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

    /// Whether a note tells of verdicts that change, or may, and that `verdicts` does not list.
    pub fn warns_of_verdicts(&self) -> bool {
        self.notes.iter().any(|note| {
            matches!(
                note,
                Note::OnStored(_)
                    | Note::MaybeOnStored(_)
                    | Note::BehindACrash(_)
                    | Note::Tenants(_)
            )
        })
    }

    /// Proved, on new objects and on those that exist already.
    pub fn keeps_every_verdict(&self) -> bool {
        let Changes { changes, unknowns } = &self.verdicts;
        changes.is_empty() && unknowns.is_empty() && !self.warns_of_verdicts()
    }

    /// A verdict changes or may, a webhook goes elsewhere, or a guarantee is broken, unproved, weakened or gone.
    pub fn changes_behaviour(&self) -> bool {
        let counts =
            |note: &Note| note.is_about_a_guarantee() || matches!(note, Note::Webhook { .. });
        !self.keeps_every_verdict() || self.notes.iter().any(counts)
    }
}

fn actions_only_in(one: &Workspace, other: &Workspace) -> Vec<String> {
    let names = one.actions().map(|action| &action.name);
    names
        .filter(|name| other.action(name).is_none())
        .cloned()
        .collect()
}
