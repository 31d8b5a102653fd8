//! Asks what to do with unsaved edits, and with a table's unfinished rows, before leaving the workspace.

use egui::Ui;

use super::controls::{header, safe_first};
use super::dialog::Dialog;
use crate::app::context::{FileIntent, UnfinishedRow, ViewContext};
use crate::app::tasks::files::Destination;
use crate::app::theme::Tone;
use crate::app::widgets::{self, Icon};

const ROWS_AT_FIRST: usize = 3;

pub struct UnsavedDialog {
    destination: Destination,
    rows: Vec<UnfinishedRow>,
}

#[derive(Clone, Copy)]
enum Choice {
    Save,
    Mend,
    Discard,
    Stay,
}

impl UnsavedDialog {
    pub fn new(destination: Destination, rows: &[UnfinishedRow]) -> Self {
        let mut rows = rows.to_vec();
        rows.sort();
        Self { destination, rows }
    }

    /// After a save, the rows are asked about again.
    fn ask_about_edits(&self, ui: &mut Ui, context: &ViewContext) -> Option<Choice> {
        let files = context.session.file_names(&context.session.unsaved);
        let about = format!("There are unsaved edits to {files}.");
        header(ui, "Save your changes?", &about);
        if !self.rows.is_empty() {
            widgets::soft(ui, "Saving does not keep what is unfinished in a table:");
            self.list_rows(ui);
        }
        let others = [(Choice::Discard, "Discard edits"), (Choice::Stay, "Cancel")];
        safe_first(ui, (Choice::Save, "Save first"), &others)
    }

    fn ask_about_rows(&self, ui: &mut Ui) -> Option<Choice> {
        let about = "What is typed in these rows is not in the rules, and is lost if you leave.";
        header(ui, "Leave unfinished rows?", about);
        self.list_rows(ui);
        let others = [(Choice::Discard, "Leave anyway"), (Choice::Stay, "Cancel")];
        safe_first(ui, (Choice::Mend, "Go to the table"), &others)
    }

    fn list_rows(&self, ui: &mut Ui) {
        widgets::some_of(
            ui,
            "unfinished rows",
            ROWS_AT_FIRST,
            &self.rows,
            |ui, row| {
                let words = format!("{}, row {}, {}", row.action, row.number, row.why);
                widgets::note(
                    ui,
                    Tone::Warning,
                    Icon::Pencil,
                    widgets::shortened(words, 240),
                );
            },
        );
    }

    fn go_to_table(&self, context: &ViewContext) {
        context.emit(FileIntent::CloseStartScreen);
        context.go_to_rows(&self.rows);
    }
}

impl Dialog for UnsavedDialog {
    fn show(&mut self, ui: &mut Ui, context: &ViewContext) -> bool {
        let choice = if context.session.is_unsaved() {
            self.ask_about_edits(ui, context)
        } else {
            self.ask_about_rows(ui)
        };
        match choice {
            Some(Choice::Save) => context.emit(FileIntent::SaveAndLeave(self.destination.clone())),
            Some(Choice::Mend) => self.go_to_table(context),
            Some(Choice::Discard) => {
                context.emit(FileIntent::DiscardAndLeave(self.destination.clone()))
            }
            Some(Choice::Stay) | None => {}
        }
        choice.is_some()
    }
}
