//! The menus, the workspace's name and state, and Save.

use egui::{RichText, Ui};

use super::App;
use super::commands::Command;
use super::context::ViewContext;
use super::files::Destination;
use super::theme::{Tone, palette};
use super::views::View;
use super::widgets::{self, Icon};
use crate::document::DocKind;

impl App {
    pub(super) fn top_bar(&mut self, ui: &mut Ui, context: &ViewContext) {
        ui.horizontal(|ui| {
            ui.scope(|ui| {
                egui::containers::menu::menu_style(ui.style_mut());
                (
                    ui.spacing_mut().button_padding.x,
                    ui.spacing_mut().item_spacing.x,
                ) = (7.0, 0.0);
                self.menus(ui, context);
            });
            ui.separator();
            let (save, undo, redo) = (
                self.enabled(Command::Save),
                self.enabled(Command::Undo),
                self.enabled(Command::Redo),
            );
            let buttons = |ui: &mut Ui| {
                let pressed = [
                    (widgets::primary(ui, "Save", save), Command::Save),
                    (
                        ui.available_width() > 330.0
                            && widgets::button(ui, "Review changes", Ok(())),
                        Command::Go(View::Changes),
                    ),
                    (
                        widgets::icon_button(ui, Icon::Redo2, "Redo", redo),
                        Command::Redo,
                    ),
                    (
                        widgets::icon_button(ui, Icon::Undo2, "Undo", undo),
                        Command::Undo,
                    ),
                ];
                pressed
                    .into_iter()
                    .filter(|(is_pressed, _)| *is_pressed)
                    .for_each(|(_, command)| context.emit(command));
            };
            widgets::sides(ui, buttons, |ui| self.identity(ui));
        });
    }

    fn identity(&mut self, ui: &mut Ui) {
        let title = self.session.title();
        match self.session.location.clone() {
            Some(location) if self.files.siblings.len() > 1 => {
                let picked = widgets::choose_name(
                    ui,
                    "Workspace",
                    &title,
                    150.0,
                    self.files.siblings.iter().map(String::as_str),
                );
                if let Some(name) = picked.filter(|name| *name != title).map(str::to_owned) {
                    self.leave_for(
                        ui.ctx(),
                        Destination::Path(location.path().to_owned(), Some(name)),
                    );
                }
            }
            location => {
                let place = location.map_or("Not saved to a folder yet".into(), |location| {
                    location.path().display().to_string()
                });
                ui.label(widgets::strong(widgets::shortened(title, 28)))
                    .on_hover_text(place);
            }
        }
        if let Some(version) = self.session.saved.version(DocKind::Actions) {
            ui.label(RichText::new(format!("v{version}")).color(palette(ui).faint))
                .on_hover_text("The catalog's version. Saving a change raises it.");
        }
        if self.session.is_unsaved() {
            widgets::badge(ui, Tone::Warning, "Unsaved")
                .on_hover_text(self.file_names(&self.session.unsaved));
        } else if self.session.location.is_none() {
            widgets::badge(ui, Tone::Neutral, "Not on disk")
                .on_hover_text("Save writes it to a folder of your choice.");
        }
        if let Some(port) = self.views.server.port() {
            widgets::badge(ui, Tone::Good, &format!("Serving on {port}"));
        }
    }
}
