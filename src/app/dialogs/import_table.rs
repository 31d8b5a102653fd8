//! Imports a spreadsheet as an action's table, after showing what that would change.

use std::path::PathBuf;

use egui::Ui;

use super::controls::{Pressed, confirm_or_cancel, header, scrolling};
use super::dialog::{Dialog, WIDE};
use super::path_prompt::PathPrompt;
use crate::app::context::{Intent, ViewContext};
use crate::app::jobs::Latest;
use crate::app::parts::blocks::show_blocks;
use crate::app::parts::waiting::result_or_wait;
use crate::app::state::stamp::Stamp;
use crate::app::tasks::table::{self, Imported, ReadyImport};
use crate::app::theme::Tone;
use crate::app::widgets::{self, Icon};
use crate::authoring::actions;
use crate::authoring::table::sheet::Cause;
use crate::report::Message;
use crate::report::diff::Layout;
use crate::report::page::Block;
use crate::service::Snapshot;
use crate::words::{count_of, list_of};

#[derive(Clone, PartialEq)]
struct Asked {
    path: PathBuf,
    action: String,
    is_first_match: bool,
    left_out: Vec<String>,
    stamp: Stamp,
    /// Asking again reads the file again, which may have been mended.
    attempt: usize,
}

#[derive(Default)]
pub struct ImportTableDialog {
    prompt: PathPrompt,
    path: Option<PathBuf>,
    action: String,
    is_first_match: bool,
    /// The headings of the columns to do without.
    left_out: Vec<String>,
    attempt: usize,
    import: Latest<Asked, Imported>,
    /// Of that import.
    diff: Latest<(), Vec<Block>>,
}

impl ImportTableDialog {
    pub fn new(action: &str, path: Option<PathBuf>) -> Self {
        Self {
            prompt: (path.as_deref().map(PathPrompt::starting_with)).unwrap_or_default(),
            path,
            action: action.into(),
            ..Self::default()
        }
    }

    fn questions(&mut self, ui: &mut Ui, context: &ViewContext) {
        if widgets::row(ui, "File", |ui| self.prompt.show_for_sheet(ui, None)) {
            self.read_file();
        }
        self.path
            .take_if(|it| self.prompt.path().as_ref() != Some(it));
        widgets::row(ui, "Action", |ui| {
            let actions = context.workspace.catalog.actions.keys().map(String::as_str);
            if let Some(name) =
                widgets::choose_name(ui, "Import into", &self.action, 240.0, actions)
            {
                self.action = name.into();
            }
            let label = "The first row that fits decides";
            if let Some(is_so) = widgets::checkbox(ui, label, label, self.is_first_match) {
                self.is_first_match = is_so;
            }
        });
    }

    fn read_file(&mut self) {
        self.left_out.clear();
        (self.path, self.attempt) = (self.prompt.path(), self.attempt + 1);
    }

    /// Gives the import, if it is ready and changes something.
    fn preview(
        &mut self,
        ui: &mut Ui,
        context: &ViewContext,
        asked: &Asked,
    ) -> Option<&ReadyImport> {
        self.import.want(ui.ctx(), asked.clone(), || {
            let (snapshot, it) = (context.snapshot.clone(), asked.clone());
            move |_| {
                table::import(
                    &snapshot,
                    &it.action,
                    &it.path,
                    it.is_first_match,
                    &it.left_out,
                )
            }
        });
        if self.import.key() != Some(asked) {
            self.diff = Latest::default();
            widgets::busy(ui, "Reading", (0, 0));
            return None;
        }
        if let Some(why) = self.import.error() {
            widgets::alert(ui, Tone::Bad, &why.to_string());
        }
        match self.import.value()? {
            Err(faults) => {
                scrolling(ui, |ui| {
                    widgets::alert(ui, Tone::Bad, "The file cannot be imported as it is.");
                    for fault in faults {
                        widgets::note(ui, Tone::Bad, Icon::CircleX, fault.to_string());
                        if let (Cause::UnknownColumn(_), Some(heading)) =
                            (&fault.cause, &fault.column)
                            && widgets::quiet(ui, Icon::X, &format!("Leave out {heading}"))
                        {
                            self.left_out.push(heading.clone());
                        }
                    }
                });
                None
            }
            Ok(import) if import.written.edits.is_empty() => {
                let message = format!("{} has this table already.", self.action);
                widgets::alert(ui, Tone::Good, &message);
                None
            }
            Ok(import) => {
                scrolling(ui, |ui| {
                    summary(ui, import);
                    changed_calls(ui, context, import, &mut self.diff);
                });
                Some(import)
            }
        }
    }
}

fn summary(ui: &mut Ui, import: &ReadyImport) {
    let (table, written) = (&import.table, &import.written);
    let (rows, how) = (count_of(table.rows.len(), "row"), table.how_it_decides());
    let summary = format!("{} gets {rows}, and {how}.", table.action);
    widgets::text(ui, widgets::strong(summary));
    if !written.removed.is_empty() {
        let names = list_of(written.removed.iter().map(|it| format!("'{it}'")), "and");
        widgets::soft(ui, widgets::shortened(format!("It replaces {names}."), 300));
    }
    for adjustment in &written.adjustments {
        widgets::note(ui, Tone::Accent, Icon::Info, adjustment.to_string());
    }
    widgets::some_of(
        ui,
        "dead rows of the import",
        3,
        &import.dead,
        |ui, dead| widgets::note(ui, Tone::Warning, Icon::TriangleAlert, dead.message()),
    );
}

/// The proof can take long for a large table, so the import does not wait for it.
fn changed_calls(
    ui: &mut Ui,
    context: &ViewContext,
    import: &ReadyImport,
    diff: &mut Latest<(), Vec<Block>>,
) {
    if let Some(blocks) = result_or_wait(ui, diff, &(), "Comparing") {
        return show_blocks(ui, context, blocks);
    }
    let doubt = "It is not known yet which calls this changes, or whether it breaks a guarantee. \
        If you import it now, Changes shows that before you save, and Undo takes it back.";
    widgets::note(ui, Tone::Warning, Icon::CircleQuestionMark, doubt);
    let has_arrived = diff.want(ui.ctx(), (), || {
        let before = context.snapshot.clone();
        let after = Snapshot::new(import.edit.result.clone(), before.scoring.clone());
        move |progress| {
            let diff = after.diff_from(&before, progress);
            Ok(Layout::of(&diff).blocks())
        }
    });
    if has_arrived {
        ui.ctx().request_repaint();
    }
}

impl Dialog for ImportTableDialog {
    fn show(&mut self, ui: &mut Ui, context: &ViewContext) -> bool {
        let about =
            "A CSV or XLSX file with a column for each param that matters, and one named outcome.";
        header(ui, "Import a table", about);
        self.questions(ui, context);
        let Some(path) = self.path.clone() else {
            (self.import, self.diff) = Default::default();
            let pressed = confirm_or_cancel(ui, "See what changes", self.prompt.can_confirm());
            if pressed == Some(Pressed::Confirm) {
                self.read_file();
            }
            return pressed == Some(Pressed::Cancel);
        };
        ui.separator();
        let asked = Asked {
            path,
            action: self.action.clone(),
            is_first_match: self.is_first_match,
            left_out: self.left_out.clone(),
            stamp: context.stamp,
            attempt: self.attempt,
        };
        let import = self.preview(ui, context, &asked);
        let enabled = widgets::enabled_if(import.is_some(), "There is nothing to import yet.");
        let pressed = confirm_or_cancel(ui, "Import", enabled);
        if let Some(import) = import.filter(|_| pressed == Some(Pressed::Confirm)) {
            context.emit(Intent::Apply(import.edit.clone()));
            if let Some(action) = context.workspace.action(&import.table.action) {
                let index = actions::index_of(action);
                context.emit(Intent::Select(index));
            }
        }
        pressed.is_some()
    }

    fn width(&self) -> f32 {
        WIDE
    }
}
