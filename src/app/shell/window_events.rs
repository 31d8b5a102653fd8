//! What the system tells the window: that it is back in front, that it is to close, or that a file was dropped on it.

use std::path::PathBuf;

use super::app::App;
use crate::app::jobs::Job;
use crate::app::tasks::dropped::Dropped;
use crate::app::tasks::files::Destination;
use crate::app::theme::Tone;

impl App {
    /// A window that is minimised or covered draws no frames, so it would miss both its loss of the focus and a
    /// request to close.
    pub fn while_hidden(&mut self, ctx: &egui::Context) {
        let viewport = ctx.input(|input| input.viewport().clone());
        if viewport.visible() != Some(false) {
            return;
        }
        self.files.is_reading_due = true;
        if !viewport.close_requested() || self.files.is_quitting {
            return;
        }
        self.finish_typing(ctx);
        let has_work = self.has_pending_edit || self.files.job.is_running();
        if has_work || self.state.session.is_unsaved() || !self.unfinished_rows.is_empty() {
            ctx.send_viewport_cmd(egui::ViewportCommand::CancelClose);
            ctx.send_viewport_cmd(egui::ViewportCommand::Minimized(false));
            ctx.send_viewport_cmd(egui::ViewportCommand::Focus);
            self.leave_for(ctx, Destination::Quit);
        }
    }

    /// Regaining the focus, a dropped file, and the close button.
    pub(super) fn take_window_events(&mut self, ctx: &egui::Context) {
        let (is_focused, is_closing, dropped) = ctx.input(|input| {
            (
                input.focused,
                input.viewport().close_requested(),
                input
                    .raw
                    .dropped_files
                    .first()
                    .map(|file| file.path().to_owned()),
            )
        });
        let was_focused = std::mem::replace(&mut self.files.was_focused, is_focused);
        // The focus may have gone and come back between two frames.
        let is_back = ctx.input(|input| input.events.contains(&egui::Event::WindowFocused(true)));
        if is_back || is_focused && !was_focused {
            self.files.is_reading_due = true;
        }
        if let Some(path) = dropped {
            self.files.dropped = Job::start(ctx, move |_| Ok((Dropped::of(&path), path)));
        }
        match self.files.dropped.take() {
            Some(Ok((kind, path))) => self.open_dropped(ctx, kind, path),
            Some(Err(why)) => self.state.notify(Tone::Bad, why.to_string()),
            None => {}
        }
        if is_closing && !self.files.is_quitting {
            ctx.send_viewport_cmd(egui::ViewportCommand::CancelClose);
            self.leave_for(ctx, Destination::Quit);
        }
    }

    fn open_dropped(&mut self, ctx: &egui::Context, kind: Dropped, path: PathBuf) {
        match kind {
            Dropped::Workspace => self.leave_for(ctx, Destination::Path(path, None)),
            _ if self.start.is_some() => {
                let why = "Open a workspace first, and then drop that file on it.";
                self.state.notify(Tone::Bad, why);
            }
            Dropped::DecisionTable => self.import_table(Some(path)),
            Dropped::Batch => self.screen.offer_file(kind, &path),
        }
    }
}
