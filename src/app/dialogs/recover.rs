//! Offers the unsaved edits that a window left behind.

use egui::Ui;

use super::controls::{header, safe_first};
use super::dialog::Dialog;
use crate::app::context::{FileIntent, ViewContext};
use crate::app::widgets;
use crate::report::time::age;
use crate::store::Orphan;
use crate::words::count_of;

pub struct RecoverDialog {
    pub orphan: Orphan,
    /// How many more are to be offered after this one.
    pub waiting: usize,
}

#[derive(Clone, Copy)]
enum Choice {
    Restore,
    Discard,
    Later,
}

impl Dialog for RecoverDialog {
    fn show(&mut self, ui: &mut Ui, context: &ViewContext) -> bool {
        let files = context.session.file_names(&self.orphan.kinds);
        let when = age(self.orphan.written, time::OffsetDateTime::now_utc());
        let about = format!("A window closed with unsaved edits to {files}, last changed {when}.");
        header(ui, "Restore unsaved edits?", &about);
        if self.waiting > 0 {
            let others = count_of(self.waiting, "other window");
            widgets::hint(
                ui,
                format!("The edits of {others} come next. You can restore them all."),
            );
        }
        let others = [
            (Choice::Later, "Decide later"),
            (Choice::Discard, "Discard them"),
        ];
        let choice = safe_first(ui, (Choice::Restore, "Restore them"), &others);
        match choice {
            Some(Choice::Restore) => context.emit(FileIntent::RestoreDraft(self.orphan.clone())),
            Some(Choice::Discard) => context.emit(FileIntent::DiscardDraft(self.orphan.clone())),
            Some(Choice::Later) | None => {}
        }
        choice.is_some()
    }
}

/// Asks before a draft is discarded unseen, from the start screen.
pub struct DiscardDialog {
    pub orphan: Orphan,
}

impl Dialog for DiscardDialog {
    fn show(&mut self, ui: &mut Ui, context: &ViewContext) -> bool {
        let about = format!(
            "They were last changed {}. This cannot be undone.",
            age(self.orphan.written, time::OffsetDateTime::now_utc())
        );
        header(ui, "Discard these unsaved edits?", &about);
        let discards = safe_first(ui, (false, "Keep them"), &[(true, "Discard them")]);
        if discards == Some(true) {
            context.emit(FileIntent::DiscardDraft(self.orphan.clone()));
        }
        discards.is_some()
    }
}
