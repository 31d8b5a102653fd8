//! The work on the workspace's files that is under way or waiting.

use std::collections::VecDeque;
use std::path::PathBuf;

use crate::app::jobs::{Failure, Job};
use crate::app::tasks::dropped::Dropped;
use crate::app::tasks::files::{Destination, FileResult};
use crate::store::Orphan;

/// Asked for while another job was running.
pub enum Queued {
    Save,
    Leave(Destination),
    Work(Box<dyn FnOnce() -> Result<FileResult, Failure> + Send>),
}

#[derive(Default)]
pub struct FileJobs {
    /// Opens, saves or reads the workspace, one at a time.
    pub job: Job<FileResult>,
    /// Finds out what a dropped file holds.
    pub dropped: Job<(Dropped, PathBuf)>,
    pub queued: VecDeque<Queued>,
    /// Where the author has just asked to go.
    pub leaving: Option<Destination>,
    /// Where to go once the save that is under way has succeeded.
    pub after_save: Option<Destination>,
    /// The open workspace's drafts that are still to be offered.
    pub offers: VecDeque<Orphan>,
    /// The files may have changed. They are read once no dialog is open.
    pub is_reading_due: bool,
    pub was_focused: bool,
    pub is_quitting: bool,
}

impl FileJobs {
    pub fn has_work(&self) -> bool {
        self.job.is_running()
            || self.dropped.is_running()
            || !self.queued.is_empty()
            || self.leaving.is_some()
    }

    pub fn queue(&mut self, work: impl FnOnce() -> Result<FileResult, Failure> + Send + 'static) {
        self.queued.push_back(Queued::Work(Box::new(work)));
    }
}
