//! Asks where a copy to sign goes and what it holds, and stays until it is written.

use std::path::PathBuf;
use std::sync::Arc;

use egui::Ui;

use super::controls::{Pressed, confirm_or_cancel, header};
use super::dialog::Dialog;
use super::path_prompt::PathPrompt;
use crate::app::context::ViewContext;
use crate::app::jobs::Job;
use crate::app::session::Session;
use crate::app::tasks::compare::OtherVersion;
use crate::app::tasks::paths::suggested_folder;
use crate::app::tasks::signing::{AlreadyThere, SigningTask, usual_name};
use crate::app::theme::Tone;
use crate::app::widgets;
use crate::service::batch::Batch;

const ABOUT: &str = "One document with the policy in words, what the checks found, and a place to sign. \
    A name that ends in .html gives a page that prints well, and .md gives Markdown.";
const UNSAVED: &str = "The copy will say that it is of a draft, since your edits are not saved.";

pub struct ExportCopyDialog {
    prompt: PathPrompt,
    /// The one that is open under Batches, with its name.
    batch: Option<(String, Arc<Batch>)>,
    has_batch: bool,
    compares: bool,
    scores_scenarios: bool,
    /// Closing the dialog drops the job, which cancels it.
    job: Job<PathBuf>,
}

#[derive(Debug, thiserror::Error)]
#[error("The version to compare with is not loaded. Changes says why.")]
struct NoBaseline;

/// The window's baseline, unless that is the saved version and nothing is unsaved.
fn other_version<'a>(context: &ViewContext<'a>) -> Option<&'a OtherVersion> {
    Some(context.baseline.version())
        .filter(|it| **it != OtherVersion::Saved || context.session.is_unsaved())
}

impl ExportCopyDialog {
    pub fn new(session: &Session, batch: Option<(String, Arc<Batch>)>) -> Self {
        let name = usual_name(&session.workspace.name());
        Self {
            prompt: PathPrompt::starting_with(&suggested_folder(session).with_file_name(name)),
            batch,
            has_batch: true,
            compares: true,
            scores_scenarios: false,
            job: Job::default(),
        }
    }

    fn show_choices(&mut self, ui: &mut Ui, context: &ViewContext) {
        let choice = |ui: &mut Ui, label: &str, is_on: &mut bool| {
            *is_on = widgets::checkbox(ui, label, label, *is_on).unwrap_or(*is_on);
        };
        match other_version(context) {
            Some(other) => choice(
                ui,
                &format!("Say what changed since {}", other.name()),
                &mut self.compares,
            ),
            None => {
                _ = widgets::hint(
                    ui,
                    "To include what changed, first choose a version to compare with under Changes.",
                )
            }
        }
        if let Some((name, _)) = &self.batch {
            choice(
                ui,
                &format!("Say how the calls in {name} end"),
                &mut self.has_batch,
            );
        }
        choice(ui, "Score the scenarios", &mut self.scores_scenarios);
        if context.session.is_unsaved() {
            widgets::alert(ui, Tone::Neutral, UNSAVED);
        }
    }

    fn start(
        &mut self,
        ctx: &egui::Context,
        context: &ViewContext,
        path: PathBuf,
        may_replace: bool,
    ) {
        let baseline = other_version(context)
            .cloned()
            .zip(context.baseline.current().cloned());
        if self.compares && other_version(context).is_some() && baseline.is_none() {
            self.prompt.error = Some(NoBaseline.into());
            return;
        }
        let task = SigningTask {
            draft: context.snapshot.clone(),
            saved: context.saved.clone(),
            location: context.session.location.clone(),
            baseline: baseline.filter(|_| self.compares),
            batch: self.batch.clone().filter(|_| self.has_batch),
            substitute_model: context
                .model
                .chosen
                .as_ref()
                .map(|it| it.display().to_string()),
            scores_scenarios: self.scores_scenarios,
            path,
            may_replace,
        };
        self.prompt.error = None;
        self.job = Job::start(ctx, move |progress| task.run(progress));
    }
}

impl Dialog for ExportCopyDialog {
    fn show(&mut self, ui: &mut Ui, context: &ViewContext) -> bool {
        match self.job.take() {
            Some(Ok(path)) => {
                context.notify(Tone::Good, format!("Wrote {}.", path.display()));
                return true;
            }
            Some(Err(why)) => self.prompt.error = Some(why),
            None => {}
        }
        header(ui, "Export a copy to sign", ABOUT);
        let is_entered = self.prompt.show(ui, false);
        self.show_choices(ui, context);
        let is_running = self.job.is_running();
        if is_running {
            widgets::busy(ui, "Checking and writing", self.job.progress.counts());
        }
        let is_taken = (self.prompt.error.as_ref()).is_some_and(|why| why.is::<AlreadyThere>());
        let enabled =
            widgets::enabled_if(!is_running, "It is being written.").and(self.prompt.can_confirm());
        let pressed = confirm_or_cancel(ui, if is_taken { "Replace" } else { "Export" }, enabled);
        let is_confirmed = pressed == Some(Pressed::Confirm);
        if let Some(path) = self
            .prompt
            .path()
            .filter(|_| !is_running && (is_entered || is_confirmed))
        {
            self.start(ui.ctx(), context, path, is_taken && is_confirmed);
        }
        pressed == Some(Pressed::Cancel)
    }
}
