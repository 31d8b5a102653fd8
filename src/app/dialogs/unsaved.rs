//! Asks what to do with unsaved edits before leaving the workspace.

use egui::Ui;

use super::controls::{header, safe_first};
use super::dialog::Dialog;
use crate::app::context::{FileIntent, ViewContext};
use crate::app::tasks::files::Destination;

pub struct UnsavedDialog {
    pub destination: Destination,
}

#[derive(Clone, Copy)]
enum Choice {
    Save,
    Discard,
    Stay,
}

impl Dialog for UnsavedDialog {
    fn show(&mut self, ui: &mut Ui, context: &ViewContext) -> bool {
        let files = context.session.file_names(&context.session.unsaved);
        header(
            ui,
            "Save your changes?",
            &format!("There are unsaved edits to {files}."),
        );
        let others = [(Choice::Discard, "Discard edits"), (Choice::Stay, "Cancel")];
        let choice = safe_first(ui, (Choice::Save, "Save first"), &others);
        match choice {
            Some(Choice::Save) => context.emit(FileIntent::SaveAndLeave(self.destination.clone())),
            Some(Choice::Discard) => {
                context.emit(FileIntent::DiscardAndLeave(self.destination.clone()))
            }
            Some(Choice::Stay) | None => {}
        }
        choice.is_some()
    }
}
