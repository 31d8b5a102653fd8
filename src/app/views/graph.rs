//! The sandbox's graph: actors on the left, objects on the right, and one row for each edge so that no label overlaps.

use std::sync::Arc;

use egui::{Align2, Rect, Sense, Ui, pos2, vec2};
use indexmap::IndexMap;

use crate::app::theme::{self, ROW, Tone, palette};
use crate::app::widgets::{self, Icon};
use crate::engine::sandbox::{Edge, State};

/// The latest ones are drawn.
pub const MOST_EDGES: usize = 200;
const PITCH: f32 = 38.0;
const GAP: f32 = 44.0;

pub struct GraphView {
    /// The part of the drawing in view. Empty fits the whole.
    view: Rect,
    fitted_for: (usize, egui::Vec2),
    pub selected: Option<(Arc<str>, Arc<str>)>,
}

impl Default for GraphView {
    fn default() -> Self {
        Self {
            view: Rect::ZERO,
            fitted_for: Default::default(),
            selected: None,
        }
    }
}

/// Each name at the mean height of its edges, moved down where two would collide.
fn heights<'a>(names: impl Iterator<Item = &'a Arc<str>>) -> IndexMap<&'a Arc<str>, f32> {
    let mut rows: IndexMap<&Arc<str>, Vec<f32>> = IndexMap::new();
    names
        .enumerate()
        .for_each(|(row, name)| rows.entry(name).or_default().push(row as f32 * PITCH));
    let mut heights: IndexMap<&Arc<str>, f32> = rows
        .into_iter()
        .map(|(name, rows)| (name, rows.iter().sum::<f32>() / rows.len() as f32))
        .collect();
    heights.sort_by(|_, a, _, b| a.total_cmp(b));
    heights.values_mut().fold(f32::MIN, |floor, height| {
        *height = height.max(floor);
        *height + PITCH
    });
    heights
}

impl GraphView {
    pub fn fit(&mut self) {
        self.view = Rect::ZERO;
    }

    pub fn show(&mut self, ui: &mut Ui, state: &State) {
        let mut edges: Vec<&Edge> = state
            .edges()
            .skip(state.edges().len().saturating_sub(MOST_EDGES))
            .collect();
        let order: indexmap::IndexSet<&Arc<str>> = edges.iter().map(|edge| &edge.tgt).collect();
        edges.sort_by_key(|edge| order.get_index_of(&edge.tgt));
        let state_of = |object: &str| {
            state
                .states()
                .find(|(name, ..)| name == object)
                .map(|(.., state)| state)
        };
        let caption = |object: &str| {
            state_of(object).map_or(object.to_owned(), |state| format!("{object} · {state}"))
        };
        let (actors, objects) = (
            heights(edges.iter().map(|edge| &edge.src)),
            heights(edges.iter().map(|edge| &edge.tgt)),
        );
        let widest = |texts: Vec<String>| {
            texts
                .iter()
                .map(|text| widgets::text_width(ui, text, theme::body()))
                .fold(30.0, f32::max)
                .min(240.0)
                + 24.0
        };
        let actor_width = widest(actors.keys().map(ToString::to_string).collect());
        let label_width = widest(
            edges
                .iter()
                .map(|edge| edge.relation_type.to_string())
                .collect(),
        ) + 12.0;
        let object_width = widest(objects.keys().map(|name| caption(name)).collect());
        let slot = |left: f32, width: f32, height: f32| {
            Rect::from_min_size(pos2(left, height), vec2(width, ROW))
        };
        let (label_left, object_left) = (actor_width + GAP, actor_width + label_width + 2.0 * GAP);
        let bottom = actors
            .values()
            .chain(objects.values())
            .fold((edges.len() as f32 - 1.0) * PITCH, |a, b| a.max(*b));
        let (whole, room) = (
            Rect::from_min_max(
                pos2(0.0, 0.0),
                pos2(object_left + object_width, bottom + ROW),
            )
            .expand(12.0),
            ui.available_size(),
        );
        if std::mem::replace(&mut self.fitted_for, (edges.len(), room)) != (edges.len(), room)
            || self.view == Rect::ZERO
        {
            // Fitting never enlarges, and never shrinks the labels past reading.
            let scale = (room / whole.size()).min_elem().clamp(0.7, 1.0);
            self.view = Rect::from_center_size(
                pos2(
                    whole.center().x,
                    whole.center().y.min(whole.top() + room.y / scale / 2.0),
                ),
                room / scale,
            );
        }
        let selected = &mut self.selected;
        egui::Scene::new()
            .zoom_range(0.2..=2.5)
            .show(ui, &mut self.view, |ui| {
                for (row, edge) in edges.iter().enumerate() {
                    let label = slot(label_left, label_width, row as f32 * PITCH);
                    let (from, to) = (
                        slot(0.0, actor_width, actors[&edge.src]).right_center(),
                        slot(object_left, object_width, objects[&edge.tgt]).left_center(),
                    );
                    let bend = vec2(GAP / 2.0, 0.0);
                    let mut points = widgets::curve([
                        from,
                        from + bend,
                        label.left_center() - bend,
                        label.left_center(),
                    ]);
                    points.extend(widgets::curve([
                        label.right_center(),
                        label.right_center() + bend,
                        to - bend,
                        to,
                    ]));
                    let tone = if edge.review.is_some() {
                        Tone::Warning
                    } else {
                        Tone::Neutral
                    };
                    widgets::paint_arrow(ui, points, tone.ink(ui));
                    let pair = (edge.src.clone(), edge.tgt.clone());
                    let response = ui
                        .interact(label, egui::Id::unique(("edge", &pair)), Sense::click())
                        .on_hover_cursor(egui::CursorIcon::PointingHand);
                    let flagged = if edge.review.is_some() {
                        ", flagged"
                    } else {
                        ""
                    };
                    response.widget_info(|| {
                        egui::WidgetInfo::labeled(
                            egui::Role::Button,
                            true,
                            format!(
                                "Edge {} {} {}{flagged}",
                                edge.src, edge.relation_type, edge.tgt
                            ),
                        )
                    });
                    let is_marked = selected.as_ref() == Some(&pair) || response.has_focus();
                    ui.painter().rect(
                        label,
                        5,
                        tone.wash(ui),
                        (if is_marked { 1.5 } else { 0.0 }, Tone::Accent.ink(ui)),
                        egui::StrokeKind::Inside,
                    );
                    let mut text = label.shrink2(vec2(6.0, 0.0));
                    if edge.review.is_some() {
                        text.min.x = ui
                            .painter()
                            .text(
                                text.left_center(),
                                Align2::LEFT_CENTER,
                                Icon::Flag.unicode(),
                                theme::icons(12.0),
                                tone.ink(ui),
                            )
                            .right();
                    }
                    widgets::paint_text(
                        ui,
                        text,
                        Align2::CENTER_CENTER,
                        &edge.relation_type,
                        theme::bold(11.5),
                        if edge.review.is_some() {
                            tone.ink(ui)
                        } else {
                            palette(ui).text
                        },
                    );
                    if response.clicked() {
                        *selected = Some(pair);
                    }
                }
                actors.iter().for_each(|(name, height)| {
                    _ = widgets::paint_node(
                        ui,
                        slot(0.0, actor_width, *height),
                        name,
                        Tone::Neutral,
                    )
                });
                objects.iter().for_each(|(name, height)| {
                    _ = widgets::paint_node(
                        ui,
                        slot(object_left, object_width, *height),
                        &caption(name),
                        Tone::Accent,
                    )
                });
            });
    }
}
