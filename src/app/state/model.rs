//! Which similarity model the window scores with, and its download.

use std::path::PathBuf;
use std::sync::Arc;

use crate::app::jobs::{Failure, Job, Latest};
use crate::app::tasks;
use crate::document::DEFAULT_MODEL;
use crate::engine::rules::similarity::Scoring;
use crate::engine::workspace::Workspace;
use crate::remote::model::{self, Hub, Model};

/// The chosen folder, the policy's model if it needs one, and the number of downloads so far.
type Wanted = (Option<PathBuf>, Option<Arc<str>>, usize);

pub struct ModelState {
    pub chosen: Option<PathBuf>,
    hub: Hub,
    loader: Latest<Wanted, Option<Arc<Model>>>,
    download: Job<PathBuf>,
    downloads: usize,
    download_error: Option<Failure>,
    model: Option<Arc<Model>>,
    /// Changes with the model.
    pub revision: u64,
}

impl ModelState {
    pub fn new(chosen: Option<PathBuf>, hub: Hub) -> Self {
        Self {
            chosen,
            hub,
            loader: Latest::default(),
            download: Job::default(),
            downloads: 0,
            download_error: None,
            model: None,
            revision: 0,
        }
    }

    pub fn scoring(&self) -> Scoring {
        model::scoring(self.model.as_ref())
    }

    pub fn refresh(&mut self, ctx: &egui::Context, workspace: &Workspace) {
        let is_cancelled = self.download.progress.is_cancelled();
        if let Some(result) = self.download.take() {
            self.downloads += 1;
            self.download_error = result.err().filter(|_| !is_cancelled);
        }
        let wanted = workspace
            .policy
            .as_ref()
            .filter(|policy| !policy.concepts.is_empty() && self.chosen.is_none())
            .map(|policy| policy.model_id.clone());
        let key = (self.chosen.clone(), wanted, self.downloads);
        self.loader.want(ctx, key.clone(), || {
            let (hub, (chosen, wanted, _)) = (self.hub.clone(), key.clone());
            move |_| tasks::model::load(&hub, chosen, wanted.as_deref())
        });
        // While another loads, the last model's scores would be the wrong ones.
        let model = self
            .loader
            .value()
            .filter(|_| self.loader.key() == Some(&key))
            .cloned()
            .flatten();
        if model.as_ref().map(Arc::as_ptr) != self.model.as_ref().map(Arc::as_ptr) {
            self.model = model;
            self.revision += 1;
        }
    }

    /// Which model scored, in one line.
    pub fn summary(&self, workspace: &Workspace) -> String {
        match (&self.model, &self.chosen, &workspace.policy) {
            (Some(_), None, Some(policy)) => format!("Scored with {}.", policy.model_id),
            (Some(model), ..) => format!("Scored with the model in {}.", model.folder.display()),
            _ if self.loader.progress().is_some() => "Loading the similarity model…".into(),
            _ => {
                "No model is loaded, so a score is known only for text that equals a phrase.".into()
            }
        }
    }

    pub fn is_loaded(&self) -> bool {
        self.model.is_some()
    }

    pub fn failures(&self) -> impl Iterator<Item = &Failure> {
        self.loader.error().into_iter().chain(&self.download_error)
    }

    /// Bytes done and in all, while a download runs.
    pub fn download_progress(&self) -> Option<(usize, usize)> {
        self.download
            .is_running()
            .then(|| self.download.progress.counts())
    }

    /// Downloads the model that the workspace's policy names, and goes back to using it.
    pub fn start_download(&mut self, ctx: &egui::Context, workspace: &Workspace) {
        let model_id = workspace
            .policy
            .as_ref()
            .map_or(DEFAULT_MODEL, |policy| &policy.model_id)
            .to_owned();
        let hub = self.hub.clone();
        self.chosen = None;
        self.download_error = None;
        self.download = Job::start(ctx, move |progress| {
            tasks::model::download(&hub, &model_id, progress)
        });
    }

    pub fn cancel_download(&self) {
        self.download.progress.cancel();
    }
}
