//! Offers the unsaved edits that an earlier run left behind.

use egui::Ui;

use super::controls::{buttons, header};
use super::dialog::Dialog;
use crate::app::context::{FileIntent, ViewContext};
use crate::store::Draft;

pub struct RecoverDialog {
    pub draft: Draft,
}

#[derive(Clone, Copy)]
enum Choice {
    Restore,
    Discard,
}

impl Dialog for RecoverDialog {
    fn show(&mut self, ui: &mut Ui, context: &ViewContext) -> bool {
        let files = context.session.file_names(&self.draft.kinds());
        header(
            ui,
            "Restore unsaved edits?",
            &format!("Gatewright closed with unsaved edits to {files}."),
        );
        let others = [(Choice::Discard, "Discard them")];
        let choice = buttons(ui, (Choice::Restore, "Restore them"), Ok(()), &others);
        match choice {
            Some(Choice::Restore) => context.emit(FileIntent::RestoreDraft(self.draft.clone())),
            Some(Choice::Discard) => context.emit(FileIntent::DiscardDraft),
            None => {}
        }
        choice.is_some()
    }

    /// The next edit would overwrite the draft, so this question needs an answer.
    fn dismiss(&self, _: &ViewContext) -> bool {
        false
    }
}
