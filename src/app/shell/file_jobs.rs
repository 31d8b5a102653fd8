//! The file work that is under way or waiting, and the draft that guards unsaved edits.

use std::path::PathBuf;

use crate::app::jobs::{Failure, Job, Latest};
use crate::app::session::Session;
use crate::app::state::window::WindowState;
use crate::app::tasks::dropped::Dropped;
use crate::app::tasks::files::{Destination, FileResult, UserDataUpdate};
use crate::app::tasks::preferences::Preferences;
use crate::store::Location;

/// Asked for while another job was running.
pub enum Queued {
    Save,
    Leave(Destination),
}

#[derive(Default)]
pub struct FileJobs {
    /// Opens, saves or reads the workspace, one at a time.
    pub job: Job<FileResult>,
    /// Finds out what a dropped file holds.
    pub dropped: Job<(Dropped, PathBuf)>,
    pub queued: Option<Queued>,
    /// Where to go once the save that is under way has succeeded.
    pub after_save: Option<Destination>,
    /// This window wrote the draft of the open workspace, or took it over.
    pub has_own_draft: bool,
    pub was_focused: bool,
    pub is_quitting: bool,
    /// Drafts that were saved or given up, and are still to be removed.
    spent_drafts: Vec<Option<Location>>,
    /// By the draft's revision, the preferences and the number of spent drafts.
    user_data: Latest<(u64, Preferences, usize), ()>,
}

impl FileJobs {
    pub fn is_busy(&self) -> bool {
        self.job.is_running()
            || self.dropped.is_running()
            || self.user_data.progress().is_some()
            || self.queued.is_some()
    }

    /// Another window's draft of the same workspace is not ours to remove.
    pub fn spend_draft(&mut self, session: &Session) {
        if std::mem::take(&mut self.has_own_draft) {
            self.spent_drafts.push(session.location.clone());
        }
    }

    /// Writes the draft and the preferences whenever they change, one write at a time. Gives why one just failed.
    pub fn keep_user_data(&mut self, ctx: &egui::Context, state: &WindowState) -> Option<&Failure> {
        let session = &state.session;
        if !session.is_unsaved() {
            self.spend_draft(session);
        }
        let keeps_draft = session.is_unsaved() && !self.is_quitting;
        self.has_own_draft |= keeps_draft;
        let key = (
            session.revision,
            state.preferences.clone(),
            self.spent_drafts.len(),
        );
        let has_ended = self.user_data.want(ctx, key, || {
            let update = UserDataUpdate {
                user_data: state.environment.user_data.clone(),
                preferences: state.preferences.clone(),
                spent_drafts: std::mem::take(&mut self.spent_drafts),
                location: session.location.clone(),
                unsaved: keeps_draft.then(|| (session.saved.clone(), session.documents().clone())),
            };
            move |_| Ok(update.write()?)
        });
        self.user_data.error().filter(|_| has_ended)
    }
}
