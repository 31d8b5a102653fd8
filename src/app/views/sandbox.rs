//! The sandbox: its graph, and the timeline of calls that made it.

use egui::{RichText, Ui, vec2};

use super::graph::MOST_EDGES;
use crate::app::App;
use crate::app::commands::Command;
use crate::app::context::ViewContext;
use crate::app::dialogs::Dialog;
use crate::app::theme::{self, Tone, palette};
use crate::app::widgets::{self, Icon};
use crate::engine::sandbox::{Edge, Request};
use crate::engine::value::text::json_as_text;

/// A request line in a few words.
pub fn describe(request: &Request) -> String {
    match request {
        Request::Tick(tick) => format!("New tick, {} s later", tick.seconds),
        Request::Place(place) => format!("{} is put in {}", place.object_ref, place.state),
        Request::Call(call) => {
            let arguments: Vec<String> = call
                .args
                .iter()
                .map(|(name, value)| {
                    format!(
                        "{name}: {}",
                        widgets::shortened(json_as_text(value).into(), 24)
                    )
                })
                .collect();
            let arguments = if arguments.is_empty() {
                String::new()
            } else {
                format!(" ({})", arguments.join(", "))
            };
            let role = call.role.iter().flatten().map(|role| format!(" as {role}"));
            let caller: String = role
                .chain(call.tenant.iter().map(|tenant| format!(" for {tenant}")))
                .collect();
            format!("{} on {}{arguments}{caller}", call.action, call.object_ref)
        }
    }
}

pub fn edge_context(ui: &mut Ui, edge: &Edge) {
    let context = &edge.context;
    let fields = [
        ("Trace", &context.decision_trace),
        ("Quantities", &context.quantitative_data),
        ("Policy", &context.policy_ref),
        ("Provenance", &context.provenance),
    ];
    let mut lines: Vec<(&str, String)> = fields
        .into_iter()
        .filter_map(|(label, text)| Some((label, text.as_ref()?.to_string())))
        .collect();
    lines.extend(
        context
            .supporting_sentences
            .iter()
            .take(12)
            .map(|sentence| ("Evidence", sentence.to_string())),
    );
    lines.extend(
        edge.review
            .iter()
            .flat_map(|audit| &audit.cause)
            .map(|(rule, reason)| ("Needs review", format!("'{rule}': {reason}"))),
    );
    lines.extend(
        edge.review
            .iter()
            .flat_map(|audit| &audit.best_match)
            .map(|found| ("Match", found.to_string())),
    );
    lines.extend(
        edge.review
            .iter()
            .flat_map(|audit| &audit.notes)
            .map(|note| ("Note", note.to_string())),
    );
    ui.scope(|ui| {
        (
            ui.spacing_mut().item_spacing.y,
            ui.spacing_mut().interact_size.y,
        ) = (2.0, 14.0);
        for (label, text) in lines {
            ui.horizontal_top(|ui| {
                let room = ui.allocate_space(vec2(76.0, 14.0)).1;
                widgets::paint_text(
                    ui,
                    room,
                    egui::Align2::LEFT_CENTER,
                    label,
                    theme::small(),
                    palette(ui).faint,
                );
                widgets::text(
                    ui,
                    RichText::new(widgets::shortened(text, 400)).font(theme::small()),
                );
            });
        }
    });
}

impl App {
    pub(super) fn sandbox_view(&mut self, ui: &mut Ui, context: &ViewContext) {
        let (position, length) = (self.timeline.applied().len(), self.timeline.log.len());
        widgets::title(ui, "Sandbox", "", |ui| {
            ui.spacing_mut().item_spacing.x = 0.0;
            let has_calls = widgets::enabled_if(
                self.timeline
                    .applied()
                    .iter()
                    .any(|request| request.call().is_some()),
                "No call is applied.",
            );
            if widgets::icon_button(
                ui,
                Icon::ListChecks,
                "Save the sequence as a scenario",
                has_calls,
            ) {
                context.emit(Dialog::SaveScenario {
                    name: "A sequence of calls".into(),
                    requests: self.timeline.applied().to_vec(),
                });
            }
            let has_applied = widgets::enabled_if(position > 0, "Nothing is applied.");
            for (icon, label, enabled, target) in [
                (
                    Icon::StepForward,
                    "Step forward",
                    widgets::enabled_if(position < length, "Every call is applied."),
                    position + 1,
                ),
                (
                    Icon::StepBack,
                    "Step back",
                    has_applied,
                    position.saturating_sub(1),
                ),
                (Icon::RotateCcw, "Reset the sandbox", has_applied, 0),
            ] {
                if widgets::icon_button(ui, icon, label, enabled) {
                    self.timeline.step_to(target);
                    ui.ctx().request_repaint();
                }
            }
        });
        if !self.timeline.set_aside.is_empty()
            && widgets::quiet(ui, Icon::Undo2, "Bring back the earlier timeline")
        {
            self.timeline.bring_back();
            return ui.ctx().request_repaint();
        }
        if length == 0 {
            if widgets::empty_state(
                ui,
                "Apply a dry run, and later calls see its edge, state and quota use.",
                "Apply this dry run",
            ) {
                context.emit(Command::Apply);
            }
            return;
        }
        let room = ui.available_size();
        if room.x > 760.0 {
            ui.horizontal_top(|ui| {
                ui.allocate_ui_with_layout(
                    vec2(room.x * 0.58, room.y),
                    egui::Layout::top_down(egui::Align::Min),
                    |ui| self.graph(ui),
                );
                ui.vertical(|ui| self.timeline_list(ui));
            });
        } else {
            ui.allocate_ui(vec2(room.x, room.y * 0.55), |ui| self.graph(ui));
            self.timeline_list(ui);
        }
    }

    fn graph(&mut self, ui: &mut Ui) {
        let (state, view) = (&self.timeline.sandbox.state, &mut self.views.graph);
        widgets::card(ui, |ui| {
            let selected = view
                .selected
                .as_ref()
                .and_then(|(one, other)| state.edge(one, other));
            let detail = if selected.is_some() {
                (ui.available_height() * 0.4).min(130.0)
            } else {
                0.0
            };
            ui.allocate_ui(
                ui.available_size() - vec2(0.0, theme::ROW + 6.0 + detail),
                |ui| view.show(ui, state),
            );
            let fit = |ui: &mut Ui| {
                if widgets::icon_button(ui, Icon::Maximize, "Fit the graph", Ok(())) {
                    view.fit();
                }
            };
            widgets::sides(ui, fit, |ui| {
                widgets::line(
                    ui,
                    match (selected, state.edges().len()) {
                        (Some(edge), _) => widgets::strong(format!(
                            "{} -{}-> {}",
                            edge.src, edge.relation_type, edge.tgt
                        )),
                        (None, 0) => RichText::new("No edge has been written.").weak(),
                        (None, count) if count > MOST_EDGES => {
                            RichText::new(format!("The latest {MOST_EDGES} of {count} edges."))
                                .weak()
                        }
                        _ => RichText::new(
                            "Click an edge for its context. Drag to pan; Ctrl+scroll zooms.",
                        )
                        .small()
                        .weak(),
                    },
                );
            });
            selected
                .into_iter()
                .for_each(|edge| widgets::page(ui, "edge", |ui| edge_context(ui, edge)));
        });
    }

    fn timeline_list(&mut self, ui: &mut Ui) {
        let timeline = &self.timeline;
        let mut target = None;
        widgets::page(ui, "timeline", |ui| {
            widgets::hint(
                ui,
                "The latest call first. They run again whenever the policy is edited.",
            );
            widgets::some_of(
                ui,
                "calls",
                40,
                timeline.log.iter().enumerate().rev(),
                |ui, (index, request)| {
                    let step = timeline.steps.get(index).and_then(Option::as_ref);
                    let (tone, icon, word) = match step {
                        Some(step) => widgets::verdict_look(step.verdict, step.is_exact),
                        None if index < timeline.steps.len() => (Tone::Neutral, Icon::Clock, ""),
                        None => (Tone::Neutral, Icon::Circle, "Not applied"),
                    };
                    widgets::with_icon(ui, tone, icon, |ui| {
                        let actor = request
                            .call()
                            .map_or(String::new(), |call| format!("{}: ", call.actor()));
                        let line =
                            RichText::new(format!("{}. {actor}{}", index + 1, describe(request)));
                        let line = egui::Label::new(if index < timeline.steps.len() {
                            line
                        } else {
                            line.weak()
                        })
                        .wrap()
                        .selectable(false)
                        .sense(egui::Sense::CLICK);
                        if ui
                            .add(line)
                            .on_hover_text("Step to just after this")
                            .on_hover_cursor(egui::CursorIcon::PointingHand)
                            .clicked()
                        {
                            target = Some(index + 1);
                        }
                        if !word.is_empty() {
                            let headline = step.map_or(String::new(), |step| {
                                format!(" · {}", widgets::shortened(step.headline.clone(), 200))
                            });
                            widgets::text(
                                ui,
                                RichText::new(format!("{word}{headline}"))
                                    .font(theme::small())
                                    .color(tone.ink(ui)),
                            );
                        }
                        step.and_then(|step| step.inherits.as_ref())
                            .into_iter()
                            .for_each(|inherits| _ = widgets::hint(ui, inherits));
                    });
                },
            );
        });
        if let Some(position) = target {
            self.timeline.step_to(position);
            ui.ctx().request_repaint();
        }
    }
}
