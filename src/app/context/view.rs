//! The trait that every view in the centre of the window implements.

use std::path::Path;

use egui::Ui;

use super::command::Command;
use super::view_context::ViewContext;
use super::view_info::ViewInfo;
use crate::app::tasks::dropped::Dropped;
use crate::app::theme::Tone;
use crate::authoring::Change;
use crate::document::Pointer;
use crate::engine::rules::Span;
use crate::engine::workspace::Workspace;

/// A view owns its state, which lasts until another workspace is opened.
pub trait View: std::any::Any {
    fn info(&self) -> ViewInfo;

    fn show(&mut self, ui: &mut Ui, context: &ViewContext);

    /// Runs on every frame, shown or not, for work that must go on while another view is open.
    fn update(&mut self, _ctx: &egui::Context, _context: &ViewContext) {}

    /// Gets ready to show one of its places, such as by opening the right tab. `span` is within that place's text.
    fn reveal(&mut self, _at: &Pointer, _span: Option<Span>) {}

    /// Offers it a file that was dropped on the window. The view that takes it is opened.
    fn take_file(&mut self, _kind: Dropped, _path: &Path) -> bool {
        false
    }

    /// Gives the edit that is still being typed in it, before a command that must not miss it.
    fn finish_typing(&mut self, _ctx: &egui::Context, _workspace: &Workspace) -> Option<Change> {
        None
    }

    /// Offers a command to the open view first. Gives whether the view has dealt with it.
    fn take_command(&mut self, _ctx: &egui::Context, _command: Command) -> bool {
        false
    }

    /// The number beside its name in the sidebar.
    fn count(&self, context: &ViewContext) -> Option<(Tone, usize)> {
        let info = self.info();
        context
            .findings
            .tally(|finding| info.has_field_for(&finding.at))
    }
}
