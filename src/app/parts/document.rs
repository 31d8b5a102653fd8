//! The button that takes a whole document away, as an undo step.

use egui::Ui;

use crate::app::context::ViewContext;
use crate::app::theme::Tone;
use crate::app::widgets::{self, Icon};
use crate::document::{DocKind, Document, Edit};

/// `consequence` is a sentence on what holds without the document.
pub fn remove_document(
    ui: &mut Ui,
    context: &ViewContext,
    kind: DocKind,
    label: &str,
    consequence: &str,
) {
    ui.add_space(8.0);
    if widgets::quiet(ui, Icon::Trash2, label) {
        context.edit([Edit::Replace(kind, Document::Absent)]);
        context.notify(
            Tone::Warning,
            format!("{consequence} Saving deletes its file; Undo brings it back."),
        );
    }
}
