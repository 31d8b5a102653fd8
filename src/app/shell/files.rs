//! Opening, saving, leaving, and changes on disk. The file work itself is done in jobs.

use std::path::PathBuf;

use super::app::App;
use super::file_jobs::Queued;
use crate::app::context::FileIntent;
use crate::app::dialogs::conflict::ConflictDialog;
use crate::app::dialogs::recover::RecoverDialog;
use crate::app::dialogs::unsaved::UnsavedDialog;
use crate::app::jobs::Job;
use crate::app::session::Session;
use crate::app::tasks::dropped::Dropped;
use crate::app::tasks::files::{self, Destination, FileResult, Opened, UNTITLED};
use crate::app::theme::Tone;
use crate::document::{DocKind, Documents, Edit};
use crate::store::{Draft, Location, SaveError};

impl App {
    pub(super) fn carry_out_on_files(&mut self, ctx: &egui::Context, intent: FileIntent) {
        match intent {
            FileIntent::Leave(destination) => self.leave_for(ctx, destination),
            FileIntent::SaveAndLeave(destination) => {
                self.files.after_save = Some(destination);
                self.save(ctx);
            }
            FileIntent::DiscardAndLeave(destination) => self.go(ctx, destination),
            FileIntent::SaveAs(folder) => self.save_as(ctx, folder),
            FileIntent::CancelSaveAs => self.files.after_save = None,
            FileIntent::RestoreDraft(draft) => self.restore(&draft),
            FileIntent::DiscardDraft => {
                self.files.has_own_draft = true;
                self.files.spend_draft(&self.state.session);
            }
            FileIntent::ResolveConflict { keeps_ours } => self.resolve_conflict(keeps_ours),
            FileIntent::Adopt(documents) => self.state.session.adopt(documents),
        }
    }

    /// Asks first if there are unsaved edits.
    pub(super) fn leave_for(&mut self, ctx: &egui::Context, destination: Destination) {
        match (self.files.job.is_running(), self.state.session.is_unsaved()) {
            (true, _) => self.files.queued = Some(Queued::Leave(destination)),
            (_, true) => self.ask(UnsavedDialog { destination }),
            _ => self.go(ctx, destination),
        }
    }

    /// Unsaved edits are given up only once the destination has opened.
    fn go(&mut self, ctx: &egui::Context, destination: Destination) {
        if matches!(destination, Destination::Quit) {
            self.files.spend_draft(&self.state.session);
            self.files.is_quitting = true;
            return ctx.request_repaint();
        }
        let user_data = self.state.environment.user_data.clone();
        self.files.job = Job::start(ctx, move |_| {
            files::open(&destination, &user_data).map(|opened| FileResult::Opened(Box::new(opened)))
        });
    }

    pub(super) fn enter(&mut self, opened: Opened) {
        let is_given_up =
            self.files.has_own_draft && opened.session.location == self.state.session.location;
        self.files.spend_draft(&self.state.session);
        self.state
            .preferences
            .note_opened(opened.session.location.clone());
        self.state.start_afresh(opened.session, opened.siblings);
        (self.screen, self.dialog) = Default::default();
        if let Some(draft) = opened.draft.filter(|_| !is_given_up) {
            self.ask(RecoverDialog { draft });
        }
    }

    fn restore(&mut self, draft: &Draft) {
        self.files.has_own_draft = true;
        let on_disk = self.state.session.saved.clone();
        let (saved, edited) = draft.restore(&on_disk);
        self.state.session = Session::new(self.state.session.location.clone(), saved);
        self.state
            .session
            .change_history(|history| _ = history.push(edited));
        if self.state.session.location.is_some() {
            self.take_disk(&on_disk);
        }
    }

    pub(super) fn save(&mut self, ctx: &egui::Context) {
        let Some(location) = self.state.session.location.clone() else {
            return self.ask_for_folder();
        };
        if self.files.job.is_running() {
            return self.files.queued = Some(Queued::Save);
        }
        let (saved, edited) = (
            self.state.session.saved.clone(),
            self.state.session.documents().clone(),
        );
        self.files.job = Job::start(ctx, move |_| Ok(files::save(&location, &saved, edited)));
    }

    fn save_as(&mut self, ctx: &egui::Context, folder: PathBuf) {
        // A server takes the catalog's name for the workspace's.
        if let Some(name) = folder
            .file_name()
            .filter(|_| self.state.session.workspace.catalog.name == UNTITLED)
        {
            self.state.session.apply(&[Edit::set(
                DocKind::Actions.key("name"),
                name.to_string_lossy().as_ref(),
            )]);
        }
        let edited = self.state.session.documents().clone();
        self.files.job = Job::start(ctx, move |_| files::create(&folder, edited));
    }

    fn read_disk(&mut self, ctx: &egui::Context) {
        if let Some(location) = self
            .state
            .session
            .location
            .clone()
            .filter(|_| !self.files.job.is_running())
        {
            self.files.job = Job::start(ctx, move |_| Ok(files::read_again(&location)));
        }
    }

    fn take_disk(&mut self, on_disk: &Documents) {
        let reloaded = self.state.session.reconcile(on_disk);
        if !reloaded.is_empty() {
            self.state.notify(
                Tone::Accent,
                format!(
                    "Reloaded {}, which changed on disk.",
                    self.state.session.file_names(&reloaded)
                ),
            );
        }
        if self.dialog.is_none() {
            self.ask_about_conflict();
        }
    }

    fn ask_about_conflict(&mut self) {
        if let Some(dialog) = ConflictDialog::new(&self.state.session) {
            self.ask(dialog);
        }
    }

    fn resolve_conflict(&mut self, keeps_ours: bool) {
        self.state.session.resolve_conflict(keeps_ours);
        self.ask_about_conflict();
        let done = if keeps_ours {
            "Your version is kept. Saving now replaces the one on disk."
        } else {
            "Took the disk's version. Undo brings yours back."
        };
        self.state.notify(Tone::Accent, done);
    }

    /// Runs on every frame: takes in finished file work, and starts what is due.
    pub(super) fn update_files(&mut self, ctx: &egui::Context) {
        self.take_window_events(ctx);
        match self.files.job.take() {
            Some(Ok(result)) => self.finish(ctx, result),
            Some(Err(why)) => match self.dialog.as_mut().and_then(|dialog| dialog.file_error()) {
                Some(error) => *error = Some(why),
                None => self.state.notify(Tone::Bad, why.to_string()),
            },
            None => {}
        }
        match self.files.queued.take_if(|_| !self.files.job.is_running()) {
            Some(Queued::Save) => self.save(ctx),
            Some(Queued::Leave(destination)) => self.leave_for(ctx, destination),
            None => {}
        }
        if let Some(why) = self.files.keep_user_data(ctx, &self.state)
            && self.state.notice.is_none()
        {
            self.state.notify(Tone::Warning, why.to_string());
        }
        if self.files.is_quitting && !self.files.is_busy() {
            ctx.send_viewport_cmd(egui::ViewportCommand::Close);
        }
    }

    /// Regaining the focus, a dropped file, and the close button.
    fn take_window_events(&mut self, ctx: &egui::Context) {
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
        if !std::mem::replace(&mut self.files.was_focused, is_focused) && is_focused {
            self.read_disk(ctx);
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
            self.finish_typing(ctx);
            self.leave_for(ctx, Destination::Quit);
        }
    }

    fn open_dropped(&mut self, ctx: &egui::Context, kind: Dropped, path: PathBuf) {
        match kind {
            Dropped::Workspace => self.leave_for(ctx, Destination::Path(path, None)),
            Dropped::DecisionTable => self.import_table(Some(path)),
            Dropped::Batch => self.screen.offer_file(kind, &path),
        }
    }

    fn finish(&mut self, ctx: &egui::Context, result: FileResult) {
        match result {
            FileResult::Opened(opened) => return self.enter(*opened),
            FileResult::Read(on_disk) => return self.take_disk(&on_disk),
            FileResult::Saved {
                snapshot,
                written: Ok(written),
            } => {
                let kinds: Vec<DocKind> = written.iter().map(|(kind, _)| *kind).collect();
                let files = self.state.session.file_names(&kinds);
                self.state.notify(Tone::Good, format!("Saved {files}."));
                self.state.session.note_saved(&snapshot, written);
            }
            FileResult::Saved {
                snapshot,
                written: Err(error),
            } => {
                self.state
                    .notify(Tone::Bad, format!("{error} Your edits are kept."));
                self.files.after_save = None;
                match error {
                    SaveError::Failed(_, written) => {
                        self.state.session.note_saved(&snapshot, written)
                    }
                    SaveError::Conflict(_) => self.read_disk(ctx),
                }
            }
            FileResult::Created {
                snapshot,
                written,
                location,
            } => self.move_to(location, &snapshot, *written),
        }
        if let Some(destination) = self.files.after_save.take() {
            self.leave_for(ctx, destination);
        }
    }

    /// Carries on in the folder that `snapshot` was just written to.
    fn move_to(&mut self, location: Location, snapshot: &Documents, written: Documents) {
        self.files.spend_draft(&self.state.session);
        self.state.notify(
            Tone::Good,
            format!("Saved to {}.", location.path().display()),
        );
        if snapshot.server_workspace.is_some() {
            self.state.session = Session::new(Some(location), written);
        } else {
            self.state.session.location = Some(location);
            self.state.session.note_saved(
                snapshot,
                DocKind::ALL
                    .map(|kind| (kind, written[kind].clone()))
                    .into(),
            );
        }
        (self.dialog, self.state.siblings) = (None, Vec::new());
        self.state
            .preferences
            .note_opened(self.state.session.location.clone());
    }
}
