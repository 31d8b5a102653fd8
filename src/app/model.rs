//! Which similarity model the window scores with, and its download.

use std::path::PathBuf;
use std::sync::Arc;

use egui::Ui;

use super::commands::Command;
use super::context::ViewContext;
use super::jobs::{Job, Latest};
use super::theme::Tone;
use super::widgets::{self, Icon};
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
    download_error: Option<String>,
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

    #[cfg(any(test, feature = "internals"))]
    pub fn is_busy(&self) -> bool {
        self.loader.progress().is_some() || self.download.is_running()
    }

    pub fn refresh(&mut self, ctx: &egui::Context, workspace: &Workspace) {
        let is_cancelled = self.download.progress.is_cancelled();
        if let Some(result) = self.download.take() {
            (self.downloads, self.download_error) =
                (self.downloads + 1, result.err().filter(|_| !is_cancelled));
        }
        let wanted = workspace
            .policy
            .as_ref()
            .filter(|policy| !policy.concepts.is_empty() && self.chosen.is_none())
            .map(|policy| policy.model_id.clone());
        let key = (self.chosen.clone(), wanted, self.downloads);
        self.loader.want(ctx, key.clone(), || {
            let (hub, (chosen, wanted, _)) = (self.hub.clone(), key.clone());
            move |_| {
                Ok(chosen
                    .or_else(|| hub.cached(&wanted?))
                    .map(|folder| Model::load(&folder).map(Arc::new))
                    .transpose()?)
            }
        });
        // While another loads, the last model's scores would be the wrong ones.
        let model = self
            .loader
            .value()
            .filter(|_| self.loader.key() == Some(&key))
            .cloned()
            .flatten();
        if model.as_ref().map(Arc::as_ptr) != self.model.as_ref().map(Arc::as_ptr) {
            (self.model, self.revision) = (model, self.revision + 1);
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

    /// The summary, with a way to get a model.
    pub fn show(&mut self, ui: &mut Ui, context: &ViewContext, place: &str) {
        widgets::hint(ui, self.summary(&context.workspace));
        for why in self
            .loader
            .error()
            .into_iter()
            .chain(self.download_error.as_deref())
        {
            widgets::alert(ui, Tone::Bad, why);
        }
        if self.download.is_running() {
            let (done, total) = self.download.progress.counts();
            let sizes = format!("{:.1} of {:.1} MB", done as f64 / 1e6, total as f64 / 1e6);
            ui.add(
                egui::ProgressBar::new(done as f32 / total.max(1) as f32).text(if total == 0 {
                    "Asking for its size…"
                } else {
                    &sizes
                }),
            )
            .accessible_name("Download progress");
            if widgets::quiet_named(
                ui,
                Icon::X,
                "Cancel the download",
                &format!("Cancel the download{place}"),
            ) {
                self.download.progress.cancel();
            }
            return ui.ctx().request_repaint_after_secs(0.1);
        }
        ui.horizontal_wrapped(|ui| {
            let model_id = context
                .workspace
                .policy
                .as_ref()
                .map_or(DEFAULT_MODEL, |policy| &policy.model_id)
                .to_owned();
            if self.model.is_none()
                && widgets::quiet_named(
                    ui,
                    Icon::Download,
                    "Download the model",
                    &format!("Download the model{place}"),
                )
            {
                let hub = self.hub.clone();
                (self.chosen, self.download_error) = (None, None);
                self.download = Job::start(ui.ctx(), move |progress| {
                    Ok(hub.download(&model_id, progress)?)
                });
            }
            if widgets::quiet_named(
                ui,
                Icon::FolderOpen,
                "Use a folder…",
                &format!("Use a model folder{place}"),
            ) {
                context.emit(Command::ChooseModel);
            }
        });
    }
}
