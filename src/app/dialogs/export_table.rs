//! Asks where to write an action's table as a spreadsheet.

use std::path::{Path, PathBuf};

use egui::Ui;

use super::controls::{Pressed, confirm_or_cancel, header};
use super::dialog::Dialog;
use super::path_prompt::PathPrompt;
use crate::app::context::ViewContext;
use crate::app::jobs::Job;
use crate::app::tasks::table::{self, TableFileError};
use crate::app::theme::Tone;
use crate::store::Inputs;

pub struct ExportTableDialog {
    action: String,
    prompt: PathPrompt,
    writing: Job<PathBuf>,
}

impl ExportTableDialog {
    pub fn new(action: &str, beside: &Path) -> Self {
        let stem = action.replace(|it: char| !it.is_alphanumeric(), "_");
        Self {
            action: action.into(),
            prompt: PathPrompt::starting_with(&beside.with_file_name(stem + ".xlsx")),
            writing: Job::default(),
        }
    }
}

impl Dialog for ExportTableDialog {
    fn show(&mut self, ui: &mut Ui, context: &ViewContext) -> bool {
        let title = format!("Export the table of {}", self.action);
        header(ui, &title, "End the name with .xlsx or .csv.");
        let is_entered = self.prompt.show_for_sheet(ui, Some("table.xlsx"));
        let error = self.prompt.error.as_ref().and_then(|it| it.downcast_ref());
        let replaces = matches!(error, Some(TableFileError::Exists(_)));
        let label = if replaces { "Replace it" } else { "Export" };
        let pressed = confirm_or_cancel(ui, label, self.prompt.can_confirm());
        let is_asked = pressed == Some(Pressed::Confirm) || is_entered && !replaces;
        if let Some(path) = self.prompt.path().filter(|_| is_asked) {
            let snapshot = context.snapshot.clone();
            let action = self.action.clone();
            let location = context.session.location.clone();
            self.writing = Job::start(ui.ctx(), move |_| {
                let inputs = Inputs::of(location.as_ref());
                table::export(&snapshot, &action, path, replaces, &inputs)
            });
        }
        match self.writing.take() {
            Some(Ok(path)) => {
                context.notify(Tone::Good, format!("Wrote {}.", path.display()));
                return true;
            }
            Some(Err(why)) => self.prompt.error = Some(why),
            None => {}
        }
        pressed == Some(Pressed::Cancel)
    }
}
