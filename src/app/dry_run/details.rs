//! What unfolds under the verdict: cautions, each step, the rules, the edge, the handler, the gateway and the response.

use std::sync::Arc;

use egui::{Align2, Rect, RichText, Ui, pos2, vec2};

use super::Outcome;
use crate::app::App;
use crate::app::context::ViewContext;
use crate::app::dialogs::Dialog;
use crate::app::intent::Intent;
use crate::app::theme::{self, ROW, Tone, palette};
use crate::app::views::edge_context;
use crate::app::widgets::{self, Icon};
use crate::document::Json;
use crate::engine::diagnostic::Code;
use crate::engine::gateway::ActionStatus;
use crate::engine::gateway::tenants::{QUOTAS, Tenant};
use crate::engine::rules::Fault;
use crate::engine::sandbox::explain::{RuleStory, Standing, gateway_reasons, sentence};
use crate::engine::sandbox::{AssumedResult, Edge, Request, Tick};
use crate::engine::workspace::Action;
use crate::engine::workspace::policy::in_rule_text;

fn pretty(json: &Json) -> String {
    serde_json::to_string_pretty(json).unwrap_or_default()
}

impl App {
    pub(super) fn details(
        &mut self,
        ui: &mut Ui,
        context: &ViewContext,
        action: &Action,
        result: &Outcome,
    ) {
        let Outcome {
            run,
            cautions,
            checks,
            body,
            ..
        } = result;
        widgets::some_of(ui, "cautions", 4, cautions, |ui, caution| {
            widgets::alert(
                ui,
                Tone::Warning,
                &widgets::shortened(caution.message.clone(), 400),
            )
        });
        ui.separator();
        for check in checks {
            let (tone, icon) = if check.passed {
                (Tone::Good, Icon::Check)
            } else {
                (Tone::Bad, Icon::X)
            };
            widgets::note(ui, tone, icon, format!("{}: {}", check.title, check.detail));
        }
        self.rules(ui, context, result);
        let edge = run.write().and_then(|write| write.edge);
        let summary = match &edge {
            _ if result.either_way.is_some()
                && run
                    .decision()
                    .is_some_and(|it| it.range.1 == crate::engine::rules::Outcome::Reject) =>
            {
                "written unless it is rejected"
            }
            Some(edge)
                if self
                    .timeline
                    .sandbox
                    .state
                    .edge(&edge.src, &edge.tgt)
                    .is_some() =>
            {
                "would replace the stored one"
            }
            Some(_) => "would be written",
            None => "nothing would be written",
        };
        widgets::fold(ui, "Edge", summary, true, |ui| {
            if let Some(edge) = &edge {
                draw_edge(ui, edge);
                edge_context(ui, edge);
            }
        });
        if let Some(webhook) = &action.webhook {
            widgets::fold(ui, "Webhook", "a dry run sends nothing", true, |ui| {
                self.webhook(ui, context, webhook, result)
            });
        }
        if context.workspace.tenancy.is_some() {
            let status = run
                .outcome
                .as_ref()
                .map(|outcome| format!("{:?}", outcome.status))
                .unwrap_or_default();
            widgets::fold(ui, "Gateway", &status, true, |ui| {
                self.gateway(ui, context, action, result)
            });
        }
        widgets::fold(
            ui,
            "Response",
            &format!("HTTP {}", run.status()),
            false,
            |ui| {
                widgets::code(ui, pretty(body));
                if widgets::quiet(ui, Icon::Copy, "Copy the response") {
                    ui.ctx().copy_text(pretty(body));
                }
            },
        );
    }

    fn rules(&mut self, ui: &mut Ui, context: &ViewContext, result: &Outcome) {
        let Some((policy, decision)) = result.run.decided() else {
            return;
        };
        let stories = &result.stories;
        let count = |standing: Standing| {
            stories
                .iter()
                .filter(|story| story.standing == standing)
                .count()
        };
        let words = [
            (Standing::Fired, "fired"),
            (Standing::Undecided, "undecided"),
            (Standing::Skipped, "skipped"),
            (Standing::NotMet, "not met"),
        ];
        let summary: Vec<String> = words
            .iter()
            .filter(|(standing, _)| count(*standing) > 0)
            .map(|(standing, word)| format!("{} {word}", count(*standing)))
            .collect();
        let (quiet, telling): (Vec<&RuleStory>, Vec<&RuleStory>) = stories
            .iter()
            .partition(|story| story.standing == Standing::NotMet);
        widgets::fold(ui, "Rules", &summary.join(", "), true, |ui| {
            widgets::some_of(ui, "telling rules", 5, telling, |ui, story| {
                rule(ui, context, story)
            });
            let mut concepts: indexmap::IndexSet<&Arc<str>> = decision
                .runs
                .iter()
                .flat_map(|run| &run.matches)
                .map(|found| &found.concept)
                .collect();
            concepts.extend(decision.runs.iter().filter_map(|run| {
                if let Some(Fault::UnknownScore(_, concept)) = run.result.fault() {
                    Some(concept)
                } else {
                    None
                }
            }));
            let is_seen = |name: &str| {
                stories.iter().any(|story| {
                    story.observations.iter().any(|seen| {
                        story
                            .rule()
                            .condition
                            .quote(&seen.span)
                            .to_uppercase()
                            .contains(name)
                    })
                })
            };
            concepts.extend(
                policy
                    .concepts
                    .iter()
                    .map(|concept| &concept.name)
                    .filter(|name| self.dry_run.scoring.pin(name).is_some() || is_seen(name)),
            );
            concepts.iter().for_each(|concept| self.pin(ui, concept));
            match result.run.is_exact() {
                _ if concepts.is_empty() => {}
                true => _ = widgets::hint(ui, self.model.summary(&context.workspace)),
                false => self.model.show(ui, context, ", from the dry run"),
            }
            if !quiet.is_empty() {
                widgets::fold(ui, "Rules not met", "and why", false, |ui| {
                    widgets::some_of(ui, "quiet rules", 10, quiet, |ui, story| {
                        rule(ui, context, story)
                    })
                });
            }
        });
    }

    fn pin(&mut self, ui: &mut Ui, concept: &Arc<str>) {
        let pins = &mut self.dry_run.pins;
        ui.horizontal_wrapped(|ui| {
            let label = format!(
                "Pin the {} score",
                widgets::shortened(concept.to_string(), 24)
            );
            if let Some(is_pinned) = widgets::checkbox(
                ui,
                &label,
                &label,
                pins.iter().any(|(name, _)| name == concept),
            ) {
                pins.retain(|(name, _)| name != concept);
                pins.extend(is_pinned.then(|| (concept.clone(), 0.5)));
            }
            if let Some((_, score)) = pins.iter_mut().find(|(name, _)| name == concept) {
                ui.add(
                    egui::DragValue::new(score)
                        .range(-1.0..=1.0)
                        .speed(0.005)
                        .max_decimals(4),
                )
                .accessible_name(format!("{concept} score"));
            }
        });
        if self.dry_run.pins != self.dry_run.scoring.pins {
            ui.ctx().request_repaint();
        }
    }

    fn webhook(
        &mut self,
        ui: &mut Ui,
        context: &ViewContext,
        webhook: &crate::engine::workspace::Webhook,
        result: &Outcome,
    ) {
        let handler = &result.body["handler"];
        let (Some(url), Some(payload)) = (
            handler["request"]["url"].as_str(),
            result.run.webhook_payload(&context.workspace.name()),
        ) else {
            return drop(widgets::soft(
                ui,
                handler["error"]
                    .as_str()
                    .map_or("It would not be sent.".into(), |why| {
                        format!("It would not be sent: {why}.")
                    }),
            ));
        };
        widgets::code(
            ui,
            format!(
                "{} {url}\n{}",
                webhook.method.to_uppercase(),
                pretty(&payload)
            ),
        );
        match &self.dry_run.sent {
            _ if self.dry_run.sending.is_running() => return widgets::busy(ui, "Sending", (0, 0)),
            Some(sent) if sent["executed"] == true => widgets::alert(
                ui,
                if sent["ok"] == true {
                    Tone::Good
                } else {
                    Tone::Bad
                },
                &format!("Sent. It answered {}.", sent["status"]),
            ),
            Some(sent) => widgets::alert(
                ui,
                Tone::Bad,
                &format!(
                    "Not delivered: {}.",
                    sent["error"].as_str().unwrap_or_default()
                ),
            ),
            None => {}
        }
        let is_settled = widgets::enabled_if(
            result.run.is_exact(),
            "The verdict is undecided, so the server might not send it.",
        );
        if widgets::button(ui, "Send for real…", is_settled) {
            context.emit(Dialog::Send {
                webhook: webhook.clone(),
                payload,
            });
        }
    }

    fn gateway(&mut self, ui: &mut Ui, context: &ViewContext, action: &Action, result: &Outcome) {
        widgets::hint(
            ui,
            "These checks are the action gateway's. A Context Graph server alone does not make them.",
        );
        let settings = context
            .workspace
            .action_settings(&action.name)
            .cloned()
            .unwrap_or_default();
        let inputs = &mut self.dry_run.inputs;
        let before = (
            inputs.preconditions.clone(),
            inputs.assumed.clone(),
            inputs.usage.clone(),
        );
        for name in &settings.preconditions {
            if let Some(holds) = widgets::checkbox(
                ui,
                format!("{name} holds"),
                &format!("Precondition {name}"),
                inputs.preconditions.contains(name),
            ) {
                inputs.preconditions.retain(|other| other != name);
                inputs.preconditions.extend(holds.then(|| name.clone()));
            }
        }
        let misses = |missed: &String| {
            let satisfied = settings
                .postconditions
                .iter()
                .filter(|name| *name != missed)
                .cloned()
                .collect();
            (
                Some(AssumedResult {
                    error: None,
                    satisfied_postconditions: Some(satisfied),
                }),
                format!("misses {missed}"),
            )
        };
        let fails = AssumedResult {
            error: Some("assumed to fail".into()),
            satisfied_postconditions: None,
        };
        let options: Vec<_> = [(None, "succeeds".to_owned()), (Some(fails), "fails".into())]
            .into_iter()
            .chain(settings.postconditions.iter().map(misses))
            .collect();
        let shown = options
            .iter()
            .find(|(assumed, _)| *assumed == inputs.assumed)
            .map_or("as loaded".into(), |(_, label)| label.clone());
        if let Some(assumed) = widgets::row(ui, "Handler", |ui| {
            widgets::choose(ui, "Assume the handler", &shown, widgets::FILL, options)
        }) {
            inputs.assumed = assumed;
        }
        if let Some(tenant) = context
            .workspace
            .tenancy
            .as_ref()
            .and_then(|tenancy| tenancy.tenant(result.call.tenant.as_deref()))
        {
            self.meters(ui, tenant);
        }
        let inputs = &self.dry_run.inputs;
        if before
            != (
                inputs.preconditions.clone(),
                inputs.assumed.clone(),
                inputs.usage.clone(),
            )
        {
            ui.ctx().request_repaint();
        }
        let Some(outcome) = &result.run.outcome else {
            return;
        };
        let failed_check = [
            Some(&outcome.verification),
            outcome.post_verification.as_ref(),
        ]
        .into_iter()
        .flatten()
        .find(|check| !check.allowed);
        let (tone, icon) = if outcome.status == ActionStatus::Executed {
            (Tone::Good, Icon::Check)
        } else {
            (Tone::Bad, Icon::X)
        };
        widgets::with_icon(ui, tone, icon, |ui| {
            widgets::text(
                ui,
                format!(
                    "Outcome: {:?}{}",
                    outcome.status,
                    outcome
                        .error
                        .as_ref()
                        .map_or(String::new(), |error| format!(" ({error})"))
                ),
            );
            failed_check
                .filter(|check| !check.artifacts.is_null())
                .into_iter()
                .flat_map(gateway_reasons)
                .for_each(|reason| _ = widgets::hint(ui, sentence(&reason)));
        });
    }

    fn meters(&mut self, ui: &mut Ui, tenant: &Tenant) {
        let sandbox = &self.timeline.sandbox;
        let used = sandbox.state.ledger(tenant.id).used(sandbox.now);
        for ((quota, limit), used) in QUOTAS.iter().zip(tenant.limits).zip(used) {
            let Some(limit) = limit else { continue };
            let uses = |ui: &mut Ui| {
                let text = self.dry_run.inputs.usage.entry(quota.usage).or_default();
                let usual = if quota.usage == "actions" {
                    "uses 1"
                } else {
                    "uses 0"
                };
                widgets::input(
                    ui,
                    &format!("This call's {}", quota.usage),
                    text,
                    usual,
                    62.0,
                )
                .on_hover_text("How much this call uses");
                text.retain(|c| c.is_ascii_digit());
                text.truncate(18);
            };
            widgets::sides(ui, uses, |ui| {
                _ = widgets::line(ui, format!("{}: {used} of {limit}", quota.label))
            });
            let bar = ui.allocate_space(vec2(ui.available_width(), 5.0)).1;
            let tone = if used >= limit {
                Tone::Bad
            } else {
                Tone::Accent
            };
            ui.painter().rect_filled(bar, 3, palette(ui).line);
            ui.painter().rect_filled(
                bar.with_max_x(
                    bar.lerp_inside(vec2((used as f32 / limit.max(1) as f32).min(1.0), 0.0))
                        .x,
                ),
                3,
                tone.ink(ui),
            );
        }
        if tenant.limits.iter().any(Option::is_some) {
            ui.horizontal_wrapped(|ui| {
                for (label, seconds) in [("New tick", 1.0), ("A minute later", 60.0)] {
                    if widgets::quiet(ui, Icon::Clock, label) {
                        self.timeline.push(Request::Tick(Tick { seconds }));
                        ui.ctx().request_repaint();
                    }
                }
            });
        }
    }
}

fn rule(ui: &mut Ui, context: &ViewContext, story: &RuleStory) {
    let (tone, icon) = match story.standing {
        Standing::Fired => (
            story.outcome.into(),
            widgets::verdict_icon(crate::engine::sandbox::Verdict::Gate(story.outcome)),
        ),
        Standing::Undecided => (Tone::Accent, Icon::CircleQuestionMark),
        Standing::Skipped => (Tone::Warning, Icon::TriangleAlert),
        Standing::NotMet => (Tone::Neutral, Icon::Minus),
    };
    widgets::with_icon(ui, tone, icon, |ui| {
        let name = egui::Label::new(widgets::strong(&*story.rule().name))
            .wrap()
            .selectable(false)
            .sense(egui::Sense::CLICK);
        if ui
            .add(name)
            .on_hover_cursor(egui::CursorIcon::PointingHand)
            .clicked()
        {
            context.emit(Intent::Reveal(Box::new(
                in_rule_text(Code::RuleSkipped, story.rule().name_span.clone(), "").into(),
            )));
        }
        if story.standing != Standing::NotMet {
            widgets::text(
                ui,
                RichText::new(widgets::shortened(story.summary.clone(), 300)).color(tone.ink(ui)),
            );
        }
        for seen in &story.observations {
            let (mark, tone) = seen.holds.map_or(("!", Tone::Warning), |holds| {
                if holds {
                    ("✓", Tone::Good)
                } else {
                    ("✗", Tone::Neutral)
                }
            });
            let mut job = egui::text::LayoutJob::default();
            let mut add = |text: &str, font: egui::FontId, color: egui::Color32| {
                job.append(text, 0.0, egui::TextFormat::simple(font, color))
            };
            add(&format!("{mark} "), theme::small(), tone.ink(ui));
            add(
                &widgets::shortened(story.rule().condition.quote(&seen.span), 120),
                theme::small(),
                palette(ui).text,
            );
            // Two equal sides would only say the same thing again.
            if !(seen.holds == Some(true)
                && seen
                    .values
                    .split_once(" == ")
                    .is_some_and(|(left, right)| left == right))
            {
                add(
                    &format!("   {}", seen.values),
                    theme::small(),
                    palette(ui).faint,
                );
            }
            ui.label(job);
        }
    });
}

fn draw_edge(ui: &mut Ui, edge: &Edge) {
    let (rect, response) =
        ui.allocate_exact_size(vec2(ui.available_width(), ROW + 14.0), egui::Sense::hover());
    let words = format!("{} -{}-> {}", edge.src, edge.relation_type, edge.tgt);
    response.widget_info(|| egui::WidgetInfo::labeled(egui::Role::Label, true, &words));
    let size = |name: &str| {
        vec2(
            (widgets::text_width(ui, name, theme::body()) + 20.0).min(rect.width() * 0.33),
            ROW,
        )
    };
    let (source, target) = (
        Align2::LEFT_BOTTOM.align_size_within_rect(size(&edge.src), rect),
        Align2::RIGHT_BOTTOM.align_size_within_rect(size(&edge.tgt), rect),
    );
    let color = if edge.review.is_some() {
        Tone::Warning.ink(ui)
    } else {
        palette(ui).soft
    };
    widgets::paint_arrow(ui, vec![source.right_center(), target.left_center()], color);
    let label = Rect::from_min_max(
        pos2(source.right() + 2.0, rect.top()),
        target.left_center() - vec2(4.0, 3.0),
    );
    let is_cut = widgets::paint_text(
        ui,
        label,
        Align2::CENTER_BOTTOM,
        &edge.relation_type,
        theme::bold(11.5),
        color,
    );
    if widgets::paint_node(ui, source, &edge.src, Tone::Neutral)
        | widgets::paint_node(ui, target, &edge.tgt, Tone::Neutral)
        | is_cut
    {
        response.on_hover_text(words);
    }
}
