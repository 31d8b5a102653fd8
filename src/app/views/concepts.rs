//! Concepts and their phrases, and how texts score against them.

use std::sync::Arc;

use egui::{RichText, Ui};
use serde_json::json;

use crate::app::App;
use crate::app::context::ViewContext;
use crate::app::findings::Stamp;
use crate::app::jobs::Latest;
use crate::app::theme::{Tone, palette};
use crate::app::widgets::{self, Icon};
use crate::authoring::rename;
use crate::document::{DEFAULT_MODEL, DocKind, Edit};
use crate::engine::rules::similarity::{Concept, Scoring};
use crate::engine::rules::{ExprKind, Policy};
use crate::engine::workspace::Workspace;

#[derive(Default)]
pub struct ConceptsView {
    trial: String,
    pub scores: Latest<(Stamp, String), Vec<Scores>>,
}

/// One concept's scores. None is a score that needs the model.
pub struct Scores {
    concept: Arc<str>,
    /// Each threshold in use, with its rule.
    thresholds: Vec<(f64, Arc<str>)>,
    trial: Option<f64>,
    /// Each action and its edge keyword, the highest score first.
    actions: Vec<(String, Option<f64>)>,
}

fn thresholds(policy: &Policy, concept: &Concept) -> Vec<(f64, Arc<str>)> {
    let mut found = Vec::new();
    for rule in &policy.rules {
        found.extend(
            rule.thresholds
                .iter()
                .filter(|(name, _)| **name == *concept.name)
                .map(|(_, threshold)| (*threshold, rule.name.clone())),
        );
        for call in rule
            .condition
            .descendants()
            .filter(|expr| expr.called() == Some("similar"))
        {
            let literal = |at: usize| {
                if let ExprKind::Literal(value) = &call.children().get(at)?.kind {
                    Some(value.clone())
                } else {
                    None
                }
            };
            if literal(2)
                .and_then(|name| name.as_text().ok())
                .is_some_and(|name| Concept::key(&name) == *concept.name)
            {
                found.push((
                    literal(3)
                        .and_then(|it| it.as_float())
                        .unwrap_or(crate::engine::rules::SIMILAR_THRESHOLD),
                    rule.name.clone(),
                ));
            }
        }
    }
    found
}

fn score_all(workspace: &Workspace, scoring: &Scoring, trial: &str) -> Vec<Scores> {
    let Some(policy) = &workspace.policy else {
        return Vec::new();
    };
    let scores = |concept: &Concept| {
        let score = |text: &str| scoring.known(text, concept, policy.ignores_case());
        let mut actions: Vec<_> = workspace
            .actions()
            .map(|action| {
                (
                    format!("{} ({})", action.name, action.keyword),
                    score(&action.keyword),
                )
            })
            .collect();
        actions.sort_by(|(_, a), (_, b)| b.unwrap_or(-2.0).total_cmp(&a.unwrap_or(-2.0)));
        Scores {
            concept: concept.name.clone(),
            thresholds: thresholds(policy, concept),
            trial: score(trial),
            actions,
        }
    };
    policy.concepts.iter().map(scores).collect()
}

impl App {
    pub(super) fn concepts_view(&mut self, ui: &mut Ui, context: &ViewContext) {
        let at = DocKind::Rules.key("concepts");
        let add = || context.add_entry(&at, "CONCEPT", json!(["a phrase"]));
        let entries = context.documents().entries(&at);
        widgets::title(ui, "Concepts", "", |ui| {
            if widgets::quiet(ui, Icon::Plus, "Add concept") {
                add();
            }
        });
        if entries.is_empty() {
            if widgets::empty_state(
                ui,
                "A concept is a few phrases that a rule can match by meaning, with sim().",
                "Add the first concept",
            ) {
                add();
            }
            return;
        }
        let (stamp, view) = (self.stamp(), &mut self.views.concepts);
        view.scores.want(ui.ctx(), (stamp, view.trial.clone()), || {
            let (workspace, scoring, trial) = (
                context.workspace.clone(),
                self.model.scoring(),
                view.trial.clone(),
            );
            move |_| Ok(score_all(&workspace, &scoring, &trial))
        });
        widgets::page(ui, "concepts", |ui| {
            context.text_row(ui, "Model", &DocKind::Rules.key("model_id"), DEFAULT_MODEL);
            widgets::row(ui, "", |ui| self.model.show(ui, context, ""));
            if widgets::row(ui, "Try a text", |ui| {
                widgets::input(
                    ui,
                    "Try a text",
                    &mut view.trial,
                    "such as an edge keyword",
                    widgets::FILL,
                )
            })
            .changed()
            {
                ui.ctx().request_repaint();
            }
            for (position, (name, node)) in entries.iter().enumerate() {
                let (at, label) = (at.entry(name), format!("Concept {}", position + 1));
                let scores = view.scores.value().and_then(|all| {
                    all.iter()
                        .find(|scores| *scores.concept == Concept::key(name))
                });
                let card = |ui: &mut Ui| {
                    ui.horizontal(|ui| {
                        context
                            .field(&at, format!("{label} name"))
                            .width(ui.available_width() - 34.0)
                            .key(ui, rename::concept);
                        if widgets::icon_button(
                            ui,
                            Icon::Trash2,
                            &format!("Remove {label}"),
                            Ok(()),
                        ) {
                            context.edit([Edit::Remove(at.clone())]);
                        }
                    });
                    context.chips(ui, &at, &format!("{label} phrase"), "phrase");
                    scores
                        .into_iter()
                        .for_each(|scores| show_scores(ui, scores, &view.trial));
                };
                ui.push_id(node.id(), |ui| widgets::card(ui, card));
            }
        });
    }
}

fn show_scores(ui: &mut Ui, scores: &Scores, trial: &str) {
    let used: Vec<String> = scores
        .thresholds
        .iter()
        .map(|(threshold, rule)| format!("{threshold} in '{rule}'"))
        .collect();
    ui.separator();
    widgets::hint(
        ui,
        if used.is_empty() {
            "No rule holds it against a threshold.".into()
        } else {
            format!("Thresholds: {}.", used.join(", "))
        },
    );
    ui.spacing_mut().item_spacing.y = 0.0;
    let row = |ui: &mut Ui, label: RichText, score: Option<f64>| {
        let reading = |ui: &mut Ui| {
            let bar = ui.allocate_space(egui::vec2(90.0, 6.0)).1;
            let x = |score: f64| bar.left() + bar.width() * score.clamp(0.0, 1.0) as f32;
            let is_over = score.is_some_and(|score| {
                scores
                    .thresholds
                    .iter()
                    .any(|(threshold, _)| score > *threshold)
            });
            ui.painter().rect_filled(bar, 3, palette(ui).line);
            ui.painter().rect_filled(
                bar.with_max_x(x(score.unwrap_or(0.0))),
                3,
                if is_over {
                    Tone::Accent.ink(ui)
                } else {
                    palette(ui).faint
                },
            );
            scores.thresholds.iter().for_each(|(threshold, _)| {
                _ = ui.painter().vline(
                    x(*threshold),
                    bar.y_range().expand(3.0),
                    (1.5, palette(ui).text),
                )
            });
            let shown = score.map_or("unknown".into(), |score| format!("{score:.4}"));
            ui.label(if is_over {
                widgets::strong(shown).color(Tone::Accent.ink(ui))
            } else {
                RichText::new(shown).color(palette(ui).faint)
            });
        };
        widgets::sides(ui, reading, |ui| _ = widgets::line(ui, label));
    };
    if !trial.is_empty() {
        row(ui, widgets::strong(format!("\"{trial}\"")), scores.trial);
    }
    widgets::some_of(
        ui,
        &format!("{} scores", scores.concept),
        6,
        &scores.actions,
        |ui, (action, score)| row(ui, action.into(), *score),
    );
}
