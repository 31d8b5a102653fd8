//! Asking for a path: typed, or picked in the system's file chooser where there is one.

use std::path::PathBuf;
use std::time::{Duration, Instant};

use egui::Ui;

use crate::app::jobs::Job;
use crate::app::theme::Tone;
use crate::app::widgets::{self, Icon};

#[derive(Default)]
pub struct PathPrompt {
    pub text: String,
    pub error: Option<String>,
    chooser: Job<Option<PathBuf>>,
}

/// A path as people paste or type it: perhaps in quotes, as a file url, or from `~`.
pub fn typed_path(text: &str) -> PathBuf {
    let text = text.trim().trim_matches(['"', '\'']);
    let from_url = url::Url::parse(text)
        .ok()
        .filter(|url| url.scheme() == "file")
        .and_then(|url| url.to_file_path().ok());
    let from_home =
        || Some(std::env::home_dir()?.join(PathBuf::from(text).strip_prefix("~").ok()?));
    from_url.or_else(from_home).unwrap_or_else(|| text.into())
}

impl PathPrompt {
    pub fn starting_with(text: String) -> Self {
        Self {
            text,
            ..Self::default()
        }
    }

    pub fn path(&self) -> Option<PathBuf> {
        (!self.text.trim().is_empty()).then(|| typed_path(&self.text))
    }

    /// Gives whether a path was entered or picked.
    pub fn show(&mut self, ui: &mut Ui, takes_files: bool) -> bool {
        let field = widgets::input(
            ui,
            "Path",
            &mut self.text,
            "Type or paste a path",
            widgets::FILL,
        );
        super::focus_first(ui, &field, &self.text);
        ui.horizontal(|ui| {
            if widgets::quiet(ui, Icon::FolderOpen, "Choose a folder…") {
                self.choose(ui.ctx(), rfd::AsyncFileDialog::new().pick_folder());
            }
            if takes_files && widgets::quiet(ui, Icon::Braces, "Choose a catalog file…") {
                self.choose(
                    ui.ctx(),
                    rfd::AsyncFileDialog::new()
                        .add_filter("JSON", &["json"])
                        .pick_file(),
                );
            }
        });
        let picked = self
            .chooser
            .take()
            .and_then(|result| result.map_err(|why| self.error = Some(why)).ok()?);
        picked
            .iter()
            .for_each(|path| self.text = path.display().to_string());
        self.error.take_if(|_| field.changed());
        self.error
            .iter()
            .for_each(|why| widgets::alert(ui, Tone::Bad, why));
        let was_entered = widgets::was_entered(&field);
        // If the path turns out to be wrong, typing goes on where it stopped.
        if was_entered {
            field.request_focus();
        }
        picked.is_some() || was_entered
    }

    /// The dialog is made on the UI thread, as macOS needs, and awaited off it.
    fn choose(
        &mut self,
        ctx: &egui::Context,
        dialog: impl Future<Output = Option<rfd::FileHandle>> + Send + 'static,
    ) {
        self.chooser = Job::start(ctx, move |_| {
            let started = Instant::now();
            match tokio::runtime::Builder::new_current_thread()
                .build()
                .map_err(|error| error.to_string())?
                .block_on(dialog)
            {
                // Without a chooser the answer is the same as Cancel, only faster than any person.
                None if started.elapsed() < Duration::from_millis(500) => Err(
                    "This system has no file chooser. Type the path, or drop it on the window."
                        .into(),
                ),
                picked => Ok(picked.map(|file| file.path().to_owned())),
            }
        });
    }
}
