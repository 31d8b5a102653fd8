//! The right panel: the verdict first, then the call, then the detail.

use egui::{RichText, Ui, vec2};

use super::Outcome;
use crate::app::App;
use crate::app::commands::Command;
use crate::app::context::ViewContext;
use crate::app::intent::Intent;
use crate::app::theme::{self, ROW, Tone, palette};
use crate::app::widgets::{self, Icon};
use crate::authoring::actions;
use crate::engine::gateway::ActionStatus;
use crate::engine::rules::Outcome::{Flag, Pass, Reject};
use crate::engine::sandbox::{Ending, Verdict};

/// The verdict keeps this much room, so that the fields below it do not jump while they are typed in.
const VERDICT_HEIGHT: f32 = 62.0;

impl App {
    pub(in crate::app) fn dry_run_panel(&mut self, ui: &mut Ui, context: &ViewContext) {
        let Some(action) = self.dry_run.action.clone() else {
            ui.label(RichText::new("Dry run").font(theme::bold(16.0)));
            return drop(widgets::soft(
                ui,
                "Add an action, and its dry run appears here.",
            ));
        };
        ui.horizontal(|ui| {
            ui.label(RichText::new("Dry run").font(theme::bold(16.0)));
            let options = context
                .workspace
                .actions()
                .map(|action| (actions::index_of(action), &action.name));
            if let Some(index) =
                widgets::choose(ui, "Action to run", &action.name, widgets::FILL, options)
            {
                self.select_action(index);
                ui.ctx().request_repaint();
            }
        });
        let result = self.dry_run.result().cloned();
        match &result {
            Some(result) => self.verdict(ui, context, result),
            None => refusal(ui, context),
        }
        ui.allocate_ui(
            vec2(
                ui.available_width(),
                (ui.available_height() - ROW - 8.0).max(0.0),
            ),
            |ui| {
                widgets::page(ui, "dry run", |ui| {
                    self.call_inputs(ui, context, &action);
                    result
                        .iter()
                        .for_each(|result| self.details(ui, context, &action, result));
                });
            },
        );
        ui.horizontal(|ui| {
            let (enabled, is_wide) = (self.enabled(Command::Apply), ui.available_width() > 364.0);
            let pressed = [
                (
                    widgets::primary(
                        ui,
                        if ui.available_width() > 290.0 {
                            "Apply to sandbox"
                        } else {
                            "Apply"
                        },
                        enabled,
                    ),
                    Command::Apply,
                ),
                (
                    widgets::button(ui, "Save as scenario", enabled),
                    Command::SaveScenario,
                ),
                (
                    if is_wide {
                        widgets::button(ui, "Copy as curl", enabled)
                    } else {
                        widgets::icon_button(ui, Icon::Terminal, "Copy as curl", enabled)
                    },
                    Command::CopyCurl,
                ),
            ];
            pressed
                .into_iter()
                .filter(|(is_pressed, _)| *is_pressed)
                .for_each(|(_, command)| context.emit(command));
        });
    }

    fn verdict(&mut self, ui: &mut Ui, context: &ViewContext, result: &Outcome) {
        let Outcome {
            run,
            call,
            cautions,
            either_way,
            ..
        } = result;
        let is_pinned = run.decision().is_some_and(|it| {
            it.runs
                .iter()
                .all(|run| !run.result.fault().is_some_and(|fault| fault.leaves_doubt()))
        });
        let (mut tone, mut icon, word) =
            widgets::verdict_look(run.verdict(), run.is_exact() || is_pinned);
        let is_unclean = matches!(run.verdict(), Verdict::Gate(Pass) | Verdict::Recorded)
            && !cautions.is_empty();
        if is_unclean && tone == Tone::Good {
            (tone, icon) = (Tone::Warning, Icon::TriangleAlert);
        }
        let nearest = self
            .survey(ui.ctx(), context)
            .and_then(|survey| survey.nearest.clone());
        widgets::washed(ui, tone, |ui| {
            ui.set_min_height(VERDICT_HEIGHT);
            ui.spacing_mut().item_spacing.y = 2.0;
            let status = |ui: &mut Ui| {
                let status = match run.decision().map(|decision| decision.range) {
                    Some((Pass | Flag, Reject)) if word == "Undecided" => "HTTP 200 or 422".into(),
                    _ => format!("HTTP {}", run.status()),
                };
                ui.label(RichText::new(status).color(palette(ui).soft));
            };
            widgets::sides(ui, status, |ui| {
                ui.label(widgets::glyph(icon, tone.ink(ui)).size(18.0));
                widgets::line(
                    ui,
                    RichText::new(word)
                        .font(theme::bold(18.0))
                        .color(tone.ink(ui)),
                )
                .accessible_name(format!("Verdict: {word}"));
            });
            let first_caution = cautions
                .first()
                .filter(|_| is_unclean && !run.headline(call).starts_with("But"));
            match (either_way, first_caution) {
                (Some(either_way), _) if is_pinned => {
                    _ = widgets::text(ui, format!("With the pinned score. {either_way}"))
                }
                (Some(either_way), _) => _ = widgets::text(ui, either_way),
                (None, Some(_)) => {
                    _ = widgets::text(
                        ui,
                        format!(
                            "It goes through, with {} below.",
                            crate::words::count_of(cautions.len(), "caution")
                        ),
                    )
                }
                (None, None) => _ = widgets::text(ui, widgets::shortened(run.headline(call), 240)),
            }
            let has_failed = run.ending == Ending::Done
                && run
                    .outcome
                    .as_ref()
                    .is_some_and(|outcome| outcome.status == ActionStatus::Failed);
            if has_failed {
                widgets::text(
                    ui,
                    RichText::new("The handler fails. The edge stays written.")
                        .color(Tone::Bad.ink(ui)),
                );
            }
            run.audit()
                .and_then(|audit| audit.best_match)
                .into_iter()
                .for_each(|found| _ = widgets::hint(ui, found.to_string()));
            nearest
                .into_iter()
                .for_each(|nearest| _ = widgets::hint(ui, nearest));
        });
    }
}

fn refusal(ui: &mut Ui, context: &ViewContext) {
    let Some(problem) = context.workspace.blockers().next() else {
        return;
    };
    widgets::washed(ui, Tone::Neutral, |ui| {
        ui.set_min_height(VERDICT_HEIGHT);
        ui.spacing_mut().item_spacing.y = 2.0;
        let go = |ui: &mut Ui| {
            if widgets::quiet_named(ui, Icon::ArrowRight, "Go there", "Go to the refusal") {
                context.emit(Intent::Reveal(Box::new(problem.clone().into())));
            }
        };
        widgets::sides(ui, go, |ui| {
            _ = widgets::line(ui, RichText::new("No verdict").font(theme::bold(18.0)))
                .accessible_name("Verdict: none")
        });
        widgets::text(
            ui,
            widgets::shortened(
                format!(
                    "A server would not run this draft. {}",
                    crate::engine::sandbox::guard::redact(&problem.message)
                ),
                240,
            ),
        );
    });
}
