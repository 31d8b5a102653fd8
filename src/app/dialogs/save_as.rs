//! Asks which folder to save to. It stays until the save has succeeded.

use egui::Ui;

use super::controls::{Pressed, confirm_or_cancel, header};
use super::dialog::Dialog;
use super::path_prompt::PathPrompt;
use crate::app::context::{FileIntent, ViewContext};
use crate::app::jobs::Failure;
use crate::app::session::Session;
use crate::app::tasks::paths::suggested_folder;
use crate::app::widgets;
use crate::document::DocKind;
use crate::store::Location;

pub struct SaveAsDialog {
    prompt: PathPrompt,
}

impl SaveAsDialog {
    pub fn new(session: &Session) -> Self {
        Self {
            prompt: PathPrompt::starting_with(&suggested_folder(session)),
        }
    }
}

impl Dialog for SaveAsDialog {
    fn show(&mut self, ui: &mut Ui, context: &ViewContext) -> bool {
        let is_single = context.session.lacks_place_for(DocKind::Rules);
        let about = if is_single {
            "A single file holds only the catalog. A folder also holds rules, roles and scenarios. The file itself is left as it is."
        } else {
            "Choose a new folder, or one that holds no workspace."
        };
        match context.session.lost_place() {
            Some(place) => {
                let title = match place {
                    Location::File { .. } => "The workspace's file is gone",
                    _ => "The workspace's folder is gone",
                };
                let lost = format!(
                    "{} was moved, deleted or emptied. This window still has the whole workspace, with your edits.",
                    place.path().display()
                );
                header(ui, title, &lost);
                widgets::soft(ui, "Save it to a new folder, or put the old one back.");
            }
            None => header(ui, "Save as a folder", about),
        }
        let is_entered = self.prompt.show(ui, false);
        let pressed = confirm_or_cancel(ui, "Save here", self.prompt.can_confirm());
        if let Some(folder) = self.prompt.path()
            && (is_entered || pressed == Some(Pressed::Confirm))
        {
            context.emit(FileIntent::SaveAs(folder));
        }
        pressed == Some(Pressed::Cancel) && self.dismiss(context)
    }

    fn dismiss(&self, context: &ViewContext) -> bool {
        context.emit(FileIntent::CancelSaveAs);
        true
    }

    fn file_error(&mut self) -> Option<&mut Option<Failure>> {
        Some(&mut self.prompt.error)
    }
}
