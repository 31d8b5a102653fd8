//! Bringing in edits from elsewhere: a change on disk, a recovered draft, or an earlier version.

use super::app::App;
use crate::app::dialogs::conflict::ConflictDialog;
use crate::app::state::selection::Selection;
use crate::app::tasks::merging::{Incoming, Merging};
use crate::app::theme::Tone;
use crate::authoring::actions;
use crate::document::{DocKind, Documents};

impl App {
    /// Reloads what changed on disk, or merges it if the same document has edits here.
    pub(super) fn take_disk(&mut self, on_disk: Documents) {
        let session = &mut self.state.session;
        let changed = on_disk.differing(&session.saved);
        let has_edits = |kind: &DocKind| {
            session.unsaved.contains(kind) && session.documents()[*kind] != on_disk[*kind]
        };
        if changed.iter().any(has_edits) {
            self.merge(Merging::new(Incoming::Disk(on_disk)));
        } else if !changed.is_empty() {
            let files = session.file_names(&changed);
            session.adopt(
                changed
                    .iter()
                    .map(|it| (*it, on_disk[*it].clone()))
                    .collect(),
            );
            let reloaded = format!("Reloaded {files}, which changed on disk.");
            self.state.notify(Tone::Accent, reloaded);
        }
    }

    /// Asks about the next conflict, or with none left, takes the merge as one undo step.
    pub(super) fn merge(&mut self, mut merging: Box<Merging>) {
        let merge = merging.run(&self.state.session);
        if let Some(conflict) = merge.conflicts.get(merging.answers.len()) {
            return self.ask(ConflictDialog::new(
                merging,
                conflict,
                merge.conflicts.len(),
            ));
        }
        let session = &mut self.state.session;
        let done = match merging.incoming {
            Incoming::Disk(on_disk) => {
                let files = session.file_names(&on_disk.differing(&session.saved));
                session.set_saved(on_disk);
                format!(
                    "Merged your edits with the changes on disk to {files}. The result is not saved yet."
                )
            }
            Incoming::Draft { file, base, .. } => {
                self.keeper.spend(file);
                match *base == *session.documents() {
                    true => "Restored your unsaved edits.".into(),
                    false => {
                        "Restored your unsaved edits, and merged them with what has changed since."
                            .into()
                    }
                }
            }
        };
        self.step_to(merge.documents);
        self.state.notify(Tone::Accent, done);
    }

    pub(super) fn restore_version(&mut self, mut version: Documents) {
        let session = &self.state.session;
        // A version number belongs to the file, and only ever goes up.
        for kind in DocKind::DEPLOYED {
            if let Some(number) = session.saved.version(kind) {
                version.set_version(kind, Some(number));
            }
        }
        self.step_to(version);
        let done = "Restored the earlier version. Save to keep it, or undo.";
        self.state.notify(Tone::Accent, done);
    }

    /// One undo step. The documents are other trees, so the selected action is found again by its name.
    fn step_to(&mut self, documents: Documents) {
        let selected = self.state.selected_action().map(|(_, it)| it.text("name"));
        let listed = documents.items(&actions::list());
        if let Some(index) = listed
            .iter()
            .position(|(_, it)| Some(it.text("name")) == selected)
        {
            self.state.selection = Selection::at(&documents, index);
        }
        (self.state.session).change_history(|history| _ = history.push(documents));
    }
}
