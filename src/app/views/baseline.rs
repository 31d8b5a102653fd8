//! The picker of what the Changes view compares the draft with.

use egui::Ui;

use crate::app::context::{FileIntent, ViewContext};
use crate::app::session::Session;
use crate::app::tasks::compare::OtherVersion;
use crate::app::widgets;
use crate::report::time::{age, date_and_time};
use crate::store::KeptVersion;

#[derive(Clone, Copy, Debug, PartialEq)]
enum Source {
    Saved,
    Earlier,
    Revision,
    Folder,
}

#[derive(Default)]
pub struct BaselinePicker {
    /// None follows the work: the saved version while there are edits, and else the save before it.
    source: Option<Source>,
    /// None is the previous save.
    version: Option<KeptVersion>,
    revision: String,
    folder: String,
    /// The revision of what was saved when the choice was made.
    chosen_for: u64,
}

impl BaselinePicker {
    /// A save moves the saved and earlier versions on, so a choice among them ends with it.
    pub fn follow_saves(&mut self, session: &Session) {
        let saved = session.saved_revision;
        if std::mem::replace(&mut self.chosen_for, saved) != saved {
            self.source
                .take_if(|it| matches!(it, Source::Saved | Source::Earlier));
            self.version = None;
        }
    }

    /// Takes what is shown as the author's own choice.
    pub fn confirm(&mut self, session: &Session) {
        self.source = Some(self.source(session));
    }

    pub fn is_chosen(&self) -> bool {
        self.source.is_some()
    }

    fn source(&self, session: &Session) -> Source {
        let has_edits = session.is_unsaved();
        self.source.unwrap_or(match self.version(session) {
            Some(_) if !has_edits => Source::Earlier,
            _ => Source::Saved,
        })
    }

    fn version<'a>(&'a self, session: &'a Session) -> Option<&'a KeptVersion> {
        self.version.as_ref().or(session.earlier_versions.first())
    }

    pub fn other_version(&self, session: &Session) -> OtherVersion {
        match self.source(session) {
            Source::Saved => OtherVersion::Saved,
            Source::Earlier => OtherVersion::Earlier(self.version(session).cloned()),
            Source::Revision => OtherVersion::Revision(self.revision.trim().into()),
            Source::Folder => OtherVersion::Folder(self.folder.trim().into()),
        }
    }

    pub fn show(&mut self, ui: &mut Ui, context: &ViewContext) {
        let sources = [
            (Source::Saved, "Saved version"),
            (Source::Earlier, "Earlier save"),
            (Source::Revision, "Git revision"),
            (Source::Folder, "Another folder"),
        ];
        let (before, mut source) = (
            self.other_version(context.session),
            self.source(context.session),
        );
        if widgets::row(ui, "Compare with", |ui| {
            widgets::tabs(ui, &mut source, sources)
        }) {
            self.source = Some(source);
        }
        match source {
            Source::Saved => {}
            Source::Earlier => self.choose_version(ui, context),
            Source::Revision => widgets::row(ui, "Revision", |ui| {
                widgets::input(ui, "Revision", &mut self.revision, "HEAD", widgets::FILL);
            }),
            Source::Folder => widgets::row(ui, "Path", |ui| {
                let (name, hint) = ("Path to compare with", "A folder or a catalog file");
                widgets::input(ui, name, &mut self.folder, hint, widgets::FILL);
            }),
        }
        if self.other_version(context.session) != before {
            ui.ctx().request_repaint();
        }
    }

    fn choose_version(&mut self, ui: &mut Ui, context: &ViewContext) {
        let Some(shown) = self.version(context.session).cloned() else {
            return;
        };
        let now = time::OffsetDateTime::now_utc();
        let label = |version: &KeptVersion| {
            let back = context
                .session
                .earlier_versions
                .iter()
                .position(|it| it == version);
            let time = format!(
                "{} ({})",
                age(version.saved_at, now),
                date_and_time(version.saved_at)
            );
            match back.unwrap_or_default() {
                0 => format!("Previous save, {time}"),
                back => format!("{} saves back, {time}", back + 1),
            }
        };
        let options = context
            .session
            .earlier_versions
            .iter()
            .map(|it| (it, label(it)));
        let controls = |ui: &mut Ui| {
            let width = (ui.available_width() - 80.0).min(440.0);
            if let Some(picked) = widgets::choose(ui, "Version", &label(&shown), width, options) {
                (self.source, self.version) = (Some(Source::Earlier), Some(picked.clone()));
            }
            if widgets::button(ui, "Restore", Ok(())) {
                context.emit(FileIntent::RestoreVersion(shown.clone()));
                (self.source, self.version) = (None, None);
            }
        };
        widgets::row(ui, "Version", |ui| ui.horizontal(controls));
    }
}
