//! The right panel: the verdict first, then the call, then the detail.

use egui::{RichText, Ui, vec2};

use super::Outcome;
use crate::app::App;
use crate::app::commands::Command;
use crate::app::form::Form;
use crate::app::intent::Intent;
use crate::app::kit::{self, Icon};
use crate::app::theme::{self, ROW, Tone, palette};
use crate::authoring::actions;
use crate::engine::gateway::ActionStatus;
use crate::engine::rules::Outcome::{Flag, Pass, Reject};
use crate::engine::sandbox::{Ending, Verdict};

/// The verdict keeps this much room, so that the fields below it do not jump while they are typed in.
const VERDICT_HEIGHT: f32 = 62.0;

impl App {
    pub(in crate::app) fn dry_run_panel(&mut self, ui: &mut Ui, form: &Form) {
        let Some(action) = self.dry_run.action.clone() else {
            ui.label(RichText::new("Dry run").font(theme::bold(16.0)));
            return drop(kit::soft(
                ui,
                "Add an action, and its dry run appears here.",
            ));
        };
        ui.horizontal(|ui| {
            ui.label(RichText::new("Dry run").font(theme::bold(16.0)));
            let options = form
                .workspace
                .actions()
                .map(|action| (actions::index_of(action), &action.name));
            if let Some(index) = kit::choose(ui, "Action to run", &action.name, kit::FILL, options)
            {
                self.select_action(index);
                ui.ctx().request_repaint();
            }
        });
        let result = self.dry_run.result().cloned();
        match &result {
            Some(result) => self.verdict(ui, form, result),
            None => refusal(ui, form),
        }
        ui.allocate_ui(
            vec2(
                ui.available_width(),
                (ui.available_height() - ROW - 8.0).max(0.0),
            ),
            |ui| {
                kit::page(ui, "dry run", |ui| {
                    self.call_inputs(ui, form, &action);
                    result
                        .iter()
                        .for_each(|result| self.details(ui, form, &action, result));
                });
            },
        );
        ui.horizontal(|ui| {
            let (enabled, is_wide) = (self.enabled(Command::Apply), ui.available_width() > 364.0);
            let pressed = [
                (
                    kit::primary(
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
                    kit::button(ui, "Save as scenario", enabled),
                    Command::SaveScenario,
                ),
                (
                    if is_wide {
                        kit::button(ui, "Copy as curl", enabled)
                    } else {
                        kit::icon_button(ui, Icon::Terminal, "Copy as curl", enabled)
                    },
                    Command::CopyCurl,
                ),
            ];
            pressed
                .into_iter()
                .filter(|(is_pressed, _)| *is_pressed)
                .for_each(|(_, command)| form.emit(command));
        });
    }

    fn verdict(&mut self, ui: &mut Ui, form: &Form, result: &Outcome) {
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
            kit::verdict_look(run.verdict(), run.is_exact() || is_pinned);
        let is_unclean = matches!(run.verdict(), Verdict::Gate(Pass) | Verdict::Recorded)
            && !cautions.is_empty();
        if is_unclean && tone == Tone::Good {
            (tone, icon) = (Tone::Warning, Icon::TriangleAlert);
        }
        let nearest = self
            .survey(ui.ctx(), form)
            .and_then(|survey| survey.nearest.clone());
        kit::washed(ui, tone, |ui| {
            ui.set_min_height(VERDICT_HEIGHT);
            ui.spacing_mut().item_spacing.y = 2.0;
            let status = |ui: &mut Ui| {
                let status = match run.decision().map(|decision| decision.range) {
                    Some((Pass | Flag, Reject)) if word == "Undecided" => "HTTP 200 or 422".into(),
                    _ => format!("HTTP {}", run.status()),
                };
                ui.label(RichText::new(status).color(palette(ui).soft));
            };
            kit::sides(ui, status, |ui| {
                ui.label(kit::glyph(icon, tone.ink(ui)).size(18.0));
                kit::line(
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
                    _ = kit::text(ui, format!("With the pinned score. {either_way}"))
                }
                (Some(either_way), _) => _ = kit::text(ui, either_way),
                (None, Some(_)) => {
                    _ = kit::text(
                        ui,
                        format!(
                            "It goes through, with {} below.",
                            crate::words::count_of(cautions.len(), "caution")
                        ),
                    )
                }
                (None, None) => _ = kit::text(ui, kit::shortened(run.headline(call), 240)),
            }
            let has_failed = run.ending == Ending::Done
                && run
                    .outcome
                    .as_ref()
                    .is_some_and(|outcome| outcome.status == ActionStatus::Failed);
            if has_failed {
                kit::text(
                    ui,
                    RichText::new("The handler fails. The edge stays written.")
                        .color(Tone::Bad.ink(ui)),
                );
            }
            run.audit()
                .and_then(|audit| audit.best_match)
                .into_iter()
                .for_each(|found| _ = kit::hint(ui, found.to_string()));
            nearest
                .into_iter()
                .for_each(|nearest| _ = kit::hint(ui, nearest));
        });
    }
}

fn refusal(ui: &mut Ui, form: &Form) {
    let Some(problem) = form.workspace.blockers().next() else {
        return;
    };
    kit::washed(ui, Tone::Neutral, |ui| {
        ui.set_min_height(VERDICT_HEIGHT);
        ui.spacing_mut().item_spacing.y = 2.0;
        let go = |ui: &mut Ui| {
            if kit::quiet_named(ui, Icon::ArrowRight, "Go there", "Go to the refusal") {
                form.emit(Intent::Reveal(Box::new(problem.clone().into())));
            }
        };
        kit::sides(ui, go, |ui| {
            _ = kit::line(ui, RichText::new("No verdict").font(theme::bold(18.0)))
                .accessible_name("Verdict: none")
        });
        kit::text(
            ui,
            kit::shortened(
                format!(
                    "A server would not run this draft. {}",
                    crate::engine::sandbox::guard::redact(&problem.message)
                ),
                240,
            ),
        );
    });
}
