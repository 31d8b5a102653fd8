//! What the draft changes, against the saved version, a git revision or another folder.

use egui::{RichText, Ui};

use crate::analysis::PolicyDiff;
use crate::app::App;
use crate::app::context::ViewContext;
use crate::app::dialogs::typed_path;
use crate::app::findings::Stamp;
use crate::app::intent::Intent;
use crate::app::jobs::{Failure, Latest};
use crate::app::theme::{self, Tone};
use crate::app::widgets::{self, Icon};
use crate::document::Documents;
use crate::engine::workspace::Workspace;
use crate::remote::model::{self, Model};
use crate::store::{self, Location};

#[derive(Clone, Copy, Debug, Default, PartialEq)]
pub enum Source {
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
    /// By the draft, and what it is compared with.
    pub comparison: Latest<(Stamp, Source, String), PolicyDiff>,
}

fn earlier(
    source: Source,
    name: &str,
    location: Option<&Location>,
    saved: Documents,
) -> Result<Documents, Failure> {
    match source {
        Source::Saved => Ok(saved),
        Source::Revision => Ok(store::load_revision(
            location.ok_or("This workspace is not on disk, so it has no revisions.")?,
            if name.is_empty() { "HEAD" } else { name },
        )?),
        Source::Folder if name.is_empty() => {
            Err("Type the path of the workspace to compare with.".into())
        }
        Source::Folder => Ok(store::open(&Location::resolve(
            &typed_path(name),
            location.and_then(Location::workspace),
        )?)?),
    }
}

impl App {
    pub(super) fn changes_view(&mut self, ui: &mut Ui, context: &ViewContext) {
        let (stamp, view) = (self.stamp(), &mut self.views.changes);
        let name = [&String::new(), &view.revision, &view.folder][view.source as usize]
            .trim()
            .to_owned();
        let key = (stamp, view.source, name.clone());
        view.comparison.want(ui.ctx(), key.clone(), || {
            let (source, location, saved, draft) = (
                view.source,
                self.session.location.clone(),
                self.session.saved.clone(),
                context.workspace.clone(),
            );
            let (scoring, chosen, hub) = (
                self.model.scoring(),
                self.model.chosen.clone(),
                self.environment.hub.clone(),
            );
            move |progress| {
                let old = Workspace::compile(&earlier(source, &name, location.as_ref(), saved)?);
                for (workspace, which) in [(&*draft, "the draft"), (&old, "the other version")] {
                    workspace.blockers().next().map_or(Ok(()), |problem| {
                        Err(format!(
                            "A server would not run {which}. {}",
                            problem.message
                        ))
                    })?;
                }
                let model_id = |workspace: &Workspace| {
                    workspace
                        .policy
                        .as_ref()
                        .map(|policy| policy.model_id.clone())
                };
                let is_same_model = chosen.is_some() || model_id(&old) == model_id(&draft);
                let old_scoring = if is_same_model {
                    scoring.clone()
                } else {
                    model::scoring(Model::for_workspace(&old, None, &hub)?.as_ref())
                };
                Ok(crate::service::Snapshot::new(draft, scoring)
                    .diff_from(&crate::service::Snapshot::new(old, old_scoring), progress))
            }
        });
        let current = view
            .comparison
            .value()
            .filter(|_| view.comparison.key() == Some(&key));
        widgets::title(ui, "Changes", "", |ui| {
            if widgets::button(
                ui,
                "Copy report",
                widgets::enabled_if(current.is_some(), "There is no comparison yet."),
            ) {
                ui.ctx()
                    .copy_text(current.map(PolicyDiff::markdown).unwrap_or_default());
                context.emit(Intent::Notify(
                    Tone::Good,
                    "Copied as Markdown, to paste into a pull request.".into(),
                ));
            }
            view.comparison
                .progress()
                .into_iter()
                .for_each(|progress| widgets::busy(ui, "Comparing", progress));
        });
        let sources = [
            (Source::Saved, "Saved version"),
            (Source::Revision, "Git revision"),
            (Source::Folder, "Another folder"),
        ];
        let mut is_changed = widgets::row(ui, "Compare with", |ui| {
            widgets::tabs(ui, &mut view.source, sources)
        });
        is_changed |= match view.source {
            Source::Saved => false,
            Source::Revision => widgets::row(ui, "Revision", |ui| {
                widgets::input(ui, "Revision", &mut view.revision, "HEAD", widgets::FILL)
            })
            .changed(),
            Source::Folder => widgets::row(ui, "Path", |ui| {
                widgets::input(
                    ui,
                    "Path to compare with",
                    &mut view.folder,
                    "A folder or a catalog file",
                    widgets::FILL,
                )
            })
            .changed(),
        };
        if is_changed {
            ui.ctx().request_repaint();
        }
        widgets::page(ui, "changes", |ui| {
            view.comparison
                .error()
                .into_iter()
                .for_each(|why| widgets::alert(ui, Tone::Neutral, why));
            view.comparison
                .value()
                .into_iter()
                .for_each(|comparison| show_comparison(ui, context, comparison));
            if view.source == Source::Saved && !self.session.is_unsaved() {
                widgets::hint(
                    ui,
                    "There are no unsaved edits. To review a change that is already on disk, choose Git revision or Another folder.",
                );
            }
        });
    }
}

pub fn show_comparison(ui: &mut Ui, context: &ViewContext, comparison: &PolicyDiff) {
    let lines = comparison.lines();
    widgets::heading(ui, "What behaves differently", |_| {});
    if lines.is_empty() {
        widgets::note(
            ui,
            Tone::Good,
            Icon::CircleCheck,
            if comparison.fields.is_empty() {
                "Nothing differs."
            } else {
                "No verdict changes."
            },
        );
    }
    widgets::some_of(ui, "changes", 30, lines, |ui, (line, change)| {
        let (tone, word) = match change.direction() {
            std::cmp::Ordering::Less => (Tone::Warning, "Looser"),
            std::cmp::Ordering::Equal => (Tone::Neutral, "Different"),
            std::cmp::Ordering::Greater => (Tone::Neutral, "Stricter"),
        };
        widgets::washed(ui, tone, |ui| {
            ui.spacing_mut().item_spacing.y = 0.0;
            let show = |ui: &mut Ui| {
                if widgets::quiet_named(ui, Icon::Play, "Show me", "Show me this change") {
                    context.emit(Intent::Load(change.witness.clone()));
                }
            };
            widgets::sides(ui, show, |ui| {
                _ = ui.label(
                    RichText::new(word)
                        .font(theme::bold(11.5))
                        .color(tone.ink(ui)),
                )
            });
            widgets::text(ui, line);
        });
    });
    for note in &comparison.notes {
        let (tone, icon) = if note.is_warning() {
            (Tone::Warning, Icon::TriangleAlert)
        } else {
            (Tone::Neutral, Icon::Info)
        };
        widgets::note(ui, tone, icon, note.message());
    }
    comparison
        .caveats()
        .into_iter()
        .for_each(|caveat| _ = widgets::hint(ui, caveat));
    if !comparison.fields.is_empty() {
        widgets::heading(ui, "Edited fields", |_| {});
    }
    widgets::some_of(ui, "fields", 30, &comparison.fields, |ui, edit| {
        ui.spacing_mut().item_spacing.y = 2.0;
        widgets::soft(ui, &edit.place);
        for (text, sign, tone) in [(&edit.old, '−', Tone::Bad), (&edit.new, '+', Tone::Good)] {
            text.iter().for_each(|text| {
                _ = widgets::text(
                    ui,
                    RichText::new(format!("{sign} {text}"))
                        .font(theme::mono())
                        .color(tone.ink(ui)),
                )
            });
        }
        ui.add_space(4.0);
    });
}
