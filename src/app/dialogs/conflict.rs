//! Asks whose version to keep of a document that changed both here and on disk.

use egui::{RichText, Ui};

use super::controls::{buttons, header};
use super::dialog::{Dialog, WIDE};
use crate::app::context::{FileIntent, ViewContext};
use crate::app::session::Session;
use crate::app::theme::{self, Tone, palette};
use crate::app::widgets;
use crate::document::{DocKind, Document};
use crate::engine::sandbox::guard::redact;

pub struct ConflictDialog {
    kind: DocKind,
    /// The lines by which ours differs from the disk's.
    lines: String,
}

#[derive(Clone, Copy)]
enum Choice {
    Ours,
    Disk,
    Later,
}

impl ConflictDialog {
    /// About the first conflict, if there is one.
    pub fn new(session: &Session) -> Option<Self> {
        let (kind, on_disk) = session.conflicts.first()?;
        // Rule text is one JSON string, so its line ends are unfolded for the comparison.
        let text = |document: &Document| {
            redact(&document.text().unwrap_or_default())
                .replace("\\n", "\n")
                .replace('\r', "")
        };
        let (theirs, ours) = (text(on_disk), text(&session.documents()[*kind]));
        let lines = similar::TextDiff::configure()
            .timeout(std::time::Duration::from_millis(50))
            .diff_lines(&theirs, &ours);
        let lines = lines
            .unified_diff()
            .context_radius(2)
            .missing_newline_hint(false)
            .to_string();
        Some(Self { kind: *kind, lines })
    }
}

impl Dialog for ConflictDialog {
    fn show(&mut self, ui: &mut Ui, context: &ViewContext) -> bool {
        header(
            ui,
            &format!(
                "{} changed on disk",
                context.session.file_names(&[self.kind])
            ),
            "You have edits to it too. Lines with − are on disk, and lines with + are yours.",
        );
        widgets::card(ui, |ui| {
            egui::ScrollArea::vertical()
                .max_height(280.0)
                .show(ui, |ui| {
                    ui.spacing_mut().item_spacing.y = 1.0;
                    widgets::some_of(ui, "lines", 200, self.lines.lines(), show_line);
                });
        });
        let others = [
            (Choice::Disk, "Take the disk's"),
            (Choice::Later, "Decide later"),
        ];
        let choice = buttons(ui, (Choice::Ours, "Keep mine"), Ok(()), &others);
        match choice {
            Some(Choice::Ours) => context.emit(FileIntent::ResolveConflict { keeps_ours: true }),
            Some(Choice::Disk) => context.emit(FileIntent::ResolveConflict { keeps_ours: false }),
            Some(Choice::Later) | None => {}
        }
        choice.is_some()
    }

    fn width(&self) -> f32 {
        WIDE
    }
}

fn show_line(ui: &mut Ui, line: &str) {
    let color = if line.starts_with('-') {
        Tone::Bad.ink(ui)
    } else if line.starts_with('+') {
        Tone::Good.ink(ui)
    } else {
        palette(ui).faint
    };
    widgets::text(
        ui,
        RichText::new(widgets::shortened(line.into(), 400))
            .font(theme::mono())
            .color(color),
    );
}
