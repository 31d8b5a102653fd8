//! What the draft changes, against the saved version, a git revision or another folder.

use egui::{Key, Ui};

use crate::app::context::{Command, Section, View, ViewContext, ViewInfo};
use crate::app::jobs::Latest;
use crate::app::parts::comparison::{show_comparison, show_guarantees_at_risk, show_summary};
use crate::app::parts::waiting::result_or_wait;
use crate::app::state::stamp::Stamp;
use crate::app::tasks::compare::OtherVersion;
use crate::app::theme::Tone;
use crate::app::widgets::{self, Icon};
use crate::service::PolicyDiff;

#[derive(Clone, Copy, Debug, Default, PartialEq)]
enum Source {
    #[default]
    Saved,
    Revision,
    Folder,
}

#[derive(Default)]
pub struct ChangesView {
    source: Source,
    revision: String,
    folder: String,
    comparison: Latest<(Stamp, OtherVersion), PolicyDiff>,
}

impl View for ChangesView {
    fn info(&self) -> ViewInfo {
        ViewInfo::new::<Self>("Changes", Icon::GitCompare)
            .in_section(Section::Review)
            .with_shortcut(Key::Num6)
    }

    fn is_busy(&mut self) -> bool {
        self.comparison.is_busy()
    }

    fn show(&mut self, ui: &mut Ui, context: &ViewContext) {
        let key = (context.stamp, self.other_version());
        let current = (self.comparison.value()).filter(|_| self.comparison.key() == Some(&key));
        widgets::title(ui, "Changes", "", |ui| {
            if widgets::button(
                ui,
                "Export a copy to sign…",
                context.enabled(Command::ExportCopy),
            ) {
                context.emit(Command::ExportCopy);
            }
            copy_button(ui, context, current);
        });
        self.choose_source(ui);
        self.pinned_summary(ui, context, &key);
        widgets::page(ui, "changes", |ui| {
            if let Some(comparison) = result_or_wait(ui, &mut self.comparison, &key, "Comparing") {
                show_guarantees_at_risk(ui, context, comparison);
                show_comparison(ui, context, comparison);
            }
            if self.source == Source::Saved && !context.session.is_unsaved() {
                widgets::hint(
                    ui,
                    "There are no unsaved edits. To review a change that is already on disk, choose Git revision or Another folder.",
                );
            }
        });
        self.compare(ui.ctx(), context);
    }
}

impl ChangesView {
    pub fn other_version(&self) -> OtherVersion {
        match self.source {
            Source::Saved => OtherVersion::Saved,
            Source::Revision => OtherVersion::Revision(self.revision.trim().into()),
            Source::Folder => OtherVersion::Folder(self.folder.trim().into()),
        }
    }

    /// It stays above the list however far that is scrolled.
    fn pinned_summary(&self, ui: &mut Ui, context: &ViewContext, key: &(Stamp, OtherVersion)) {
        let current = (self.comparison.value()).filter(|_| self.comparison.key() == Some(key));
        let next_step = |ui: &mut Ui| {
            if context.session.is_unsaved() && widgets::primary(ui, "Save these changes", Ok(())) {
                context.emit(Command::Save);
            }
        };
        widgets::card(ui, |ui| {
            widgets::sides(ui, next_step, |ui| match current {
                Some(comparison) => show_summary(ui, comparison),
                None => _ = widgets::line(ui, egui::RichText::new("No summary yet").weak()),
            })
        });
    }

    fn compare(&mut self, ctx: &egui::Context, context: &ViewContext) {
        let other = self.other_version();
        let key = (context.stamp, other.clone());
        let has_arrived = self.comparison.want(ctx, key, || {
            let task = context.comparison_with(other);
            move |progress| task.run(progress)
        });
        if has_arrived {
            ctx.request_repaint();
        }
    }

    fn choose_source(&mut self, ui: &mut Ui) {
        let sources = [
            (Source::Saved, "Saved version"),
            (Source::Revision, "Git revision"),
            (Source::Folder, "Another folder"),
        ];
        let mut is_changed = widgets::row(ui, "Compare with", |ui| {
            widgets::tabs(ui, &mut self.source, sources)
        });
        is_changed |= match self.source {
            Source::Saved => false,
            Source::Revision => widgets::row(ui, "Revision", |ui| {
                widgets::input(ui, "Revision", &mut self.revision, "HEAD", widgets::FILL)
            })
            .changed(),
            Source::Folder => widgets::row(ui, "Path", |ui| {
                widgets::input(
                    ui,
                    "Path to compare with",
                    &mut self.folder,
                    "A folder or a catalog file",
                    widgets::FILL,
                )
            })
            .changed(),
        };
        if is_changed {
            ui.ctx().request_repaint();
        }
    }
}

fn copy_button(ui: &mut Ui, context: &ViewContext, comparison: Option<&PolicyDiff>) {
    let enabled = widgets::enabled_if(comparison.is_some(), "There is no comparison yet.");
    if widgets::button(ui, "Copy report", enabled) {
        let report = comparison.map(PolicyDiff::markdown).unwrap_or_default();
        ui.ctx().copy_text(report);
        context.notify(
            Tone::Good,
            "Copied as Markdown, to paste into a pull request.",
        );
    }
}
