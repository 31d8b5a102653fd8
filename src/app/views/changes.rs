//! What the draft changes, against the saved version, an earlier one, a git revision or another folder.

use egui::{Key, Ui};

use super::baseline::BaselinePicker;
use crate::app::context::{Command, Section, View, ViewContext, ViewInfo};
use crate::app::jobs::Latest;
use crate::app::parts::blocks::show_blocks;
use crate::app::parts::comparison::show_summary;
use crate::app::parts::waiting::result_or_wait;
use crate::app::session::Session;
use crate::app::state::stamp::Stamp;
use crate::app::tasks::compare::OtherVersion;
use crate::app::theme::Tone;
use crate::app::widgets::{self, Icon};
use crate::report::diff::PolicyDiffWords;
use crate::report::diff::{Layout, RuleText};
use crate::report::page::Block;
use crate::report::rule_edits::RuleEdits;
use crate::service::PolicyDiff;

#[derive(Default)]
pub struct ChangesView {
    baseline: BaselinePicker,
    comparison: Latest<(Stamp, OtherVersion), (PolicyDiff, Vec<Block>)>,
}

impl View for ChangesView {
    fn info(&self) -> ViewInfo {
        ViewInfo::new::<Self>("Changes", Icon::GitCompare)
            .in_section(Section::Review)
            .with_shortcut(Key::Num6)
    }

    fn update(&mut self, _: &egui::Context, context: &ViewContext) {
        self.baseline.follow_saves(context.session);
    }

    fn show(&mut self, ui: &mut Ui, context: &ViewContext) {
        let key = (context.stamp, self.baseline.other_version(context.session));
        let current = (self.comparison.value()).filter(|_| self.comparison.key() == Some(&key));
        let current = current.map(|(comparison, _)| comparison);
        widgets::title(ui, "Changes", "", |ui| {
            if widgets::button(
                ui,
                "Export a copy to sign…",
                context.enabled(Command::ExportCopy),
            ) {
                self.baseline.confirm(context.session);
                context.emit(Command::ExportCopy);
            }
            copy_button(ui, context, current);
        });
        self.baseline.show(ui, context);
        self.pinned_summary(ui, context, &key);
        widgets::page(ui, "changes", |ui| {
            if let Some((_, blocks)) = result_or_wait(ui, &mut self.comparison, &key, "Comparing") {
                show_blocks(ui, context, blocks);
            }
            if key.1 == OtherVersion::Saved && !context.session.is_unsaved() {
                widgets::hint(
                    ui,
                    "There are no unsaved edits. To review a change that is already on disk, choose what else to compare with.",
                );
            }
        });
        self.compare(ui.ctx(), context);
    }
}

impl ChangesView {
    /// What the author chose to compare with. The previous save is only a default, and means nothing to a signer.
    pub fn chosen_version(&self, session: &Session) -> OtherVersion {
        match self.baseline.is_chosen() {
            true => self.baseline.other_version(session),
            false => OtherVersion::Saved,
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
                Some((comparison, _)) => show_summary(ui, comparison),
                None => _ = widgets::line(ui, egui::RichText::new("No summary yet").weak()),
            })
        });
    }

    fn compare(&mut self, ctx: &egui::Context, context: &ViewContext) {
        let other = self.baseline.other_version(context.session);
        let key = (context.stamp, other.clone());
        let has_arrived = self.comparison.want(ctx, key, || {
            let task = context.comparison_with(other);
            move |progress| {
                let comparison = task.run(progress)?;
                let rules = match comparison.fields.iter().any(|it| it.is_of_the_rules()) {
                    true => RuleEdits::between(&task.baseline()?.snapshot, &task.draft, progress),
                    false => RuleEdits::default(),
                };
                let blocks = Layout::of(&comparison)
                    .with(RuleText::InWords(&rules))
                    .blocks();
                Ok((comparison, blocks))
            }
        });
        if has_arrived {
            ctx.request_repaint();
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
