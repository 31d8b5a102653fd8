//! Asks which workspace to open. It stays until one has opened.

use egui::Ui;

use super::controls::{Pressed, confirm_or_cancel, header};
use super::dialog::Dialog;
use super::path_prompt::PathPrompt;
use crate::app::context::{FileIntent, ViewContext};
use crate::app::jobs::Failure;
use crate::app::tasks::files::Destination;
use crate::app::widgets::{self, Icon};
use crate::store::Location;

#[derive(Default)]
pub struct OpenDialog {
    prompt: PathPrompt,
}

impl Dialog for OpenDialog {
    fn show(&mut self, ui: &mut Ui, context: &ViewContext) -> bool {
        header(
            ui,
            "Open",
            "A preset folder, a server's data folder or a catalog file. You can also drop one on the window.",
        );
        let is_entered = self.prompt.show(ui, true);
        let recent = pick_recent(ui, &context.preferences.recent);
        let pressed = confirm_or_cancel(ui, "Open it", self.prompt.can_confirm());
        let typed = self
            .prompt
            .path()
            .filter(|_| is_entered || pressed == Some(Pressed::Confirm));
        if let Some(destination) = recent.or(typed.map(|path| Destination::Path(path, None))) {
            context.emit(FileIntent::Leave(destination));
        }
        pressed == Some(Pressed::Cancel)
    }

    fn file_error(&mut self) -> Option<&mut Option<Failure>> {
        Some(&mut self.prompt.error)
    }
}

fn pick_recent(ui: &mut Ui, recent: &[Location]) -> Option<Destination> {
    let mut destination = None;
    if !recent.is_empty() {
        widgets::heading(ui, "Recent", |_| {});
    }
    for location in recent {
        let label = format!(
            "{}{}",
            location.path().display(),
            location
                .workspace()
                .map_or(String::new(), |name| format!(" ({name})"))
        );
        destination = widgets::list_row(ui, Some(Icon::Clock), &label, false, None)
            .clicked()
            .then(|| location.into())
            .or(destination);
    }
    destination
}
