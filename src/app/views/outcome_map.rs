//! The selected action's outcomes, as a strip over one param or a heat map over two.

use std::sync::Arc;

use egui::{Align2, Rect, Sense, Stroke, Ui, pos2, vec2};

use crate::analysis::outcome_map::{self, Band, Cell, MapAxis, OutcomeMap, Survey};
use crate::app::App;
use crate::app::context::ViewContext;
use crate::app::dry_run::Typed;
use crate::app::jobs::Latest;
use crate::app::theme::{self, Tone, palette};
use crate::app::widgets;

#[derive(Default)]
pub struct MapView {
    /// The params chosen for the two axes.
    axes: Vec<String>,
    /// By the dry run's revision, the axes, and the action.
    pub survey: Latest<(u64, Vec<String>, String), Arc<Survey>>,
}

const ONE_PARAM: &str = "nothing else";

impl App {
    /// The survey of this very dry run, once it is ready.
    pub(in crate::app) fn survey(
        &mut self,
        ctx: &egui::Context,
        context: &ViewContext,
    ) -> Option<Arc<Survey>> {
        let (call, view) = (&self.dry_run.result()?.call, &mut self.views.map);
        let key = (
            self.dry_run.revision,
            view.axes.clone(),
            call.action.clone(),
        );
        view.survey.want(ctx, key.clone(), || {
            let (workspace, scoring, sandbox) = (
                context.workspace.clone(),
                self.dry_run.scoring.clone(),
                self.timeline.sandbox.clone(),
            );
            let (call, axes) = (call.clone(), view.axes.clone());
            move |progress| {
                Ok(Arc::new(
                    crate::service::Snapshot::new(workspace, scoring)
                        .outcome_map(&sandbox, &call, &axes, progress),
                ))
            }
        });
        view.survey
            .value()
            .filter(|_| view.survey.key() == Some(&key))
            .cloned()
    }

    pub(super) fn outcome_map(&mut self, ui: &mut Ui, context: &ViewContext) {
        self.survey(ui.ctx(), context);
        let Some(action) = self
            .dry_run
            .action
            .clone()
            .filter(|_| self.dry_run.result().is_some())
        else {
            return;
        };
        let view = &mut self.views.map;
        let survey = view
            .survey
            .value()
            .filter(|_| {
                view.survey
                    .key()
                    .is_some_and(|(.., name)| *name == action.name)
            })
            .cloned();
        let Some(map) = survey.as_ref().and_then(|survey| survey.map.as_ref()) else {
            return;
        };
        let names: Vec<&str> = action
            .params
            .iter()
            .filter(|param| outcome_map::can_map(param))
            .map(|param| param.name.as_str())
            .collect();
        let (across, down) = (
            map.across.param.name.as_str(),
            map.down.as_ref().map(|down| down.param.name.as_str()),
        );
        ui.add_space(theme::GAP);
        ui.horizontal_wrapped(|ui| {
            ui.label(
                egui::RichText::new(if names.len() > 1 {
                    "Outcome by".into()
                } else {
                    format!("Outcome by {across}")
                })
                .font(theme::bold(14.0)),
            );
            if names.len() > 1 {
                let new_across =
                    widgets::choose_name(ui, "Map across", across, 110.0, names.iter().copied());
                ui.label("and");
                let others = [ONE_PARAM]
                    .into_iter()
                    .chain(names.iter().copied().filter(|name| *name != across));
                let new_down =
                    widgets::choose_name(ui, "Map down", down.unwrap_or(ONE_PARAM), 116.0, others);
                if new_across.or(new_down).is_some() {
                    view.axes = [
                        new_across.unwrap_or(across),
                        new_down.or(down).unwrap_or(ONE_PARAM),
                    ]
                    .map(str::to_owned)
                    .into();
                    ui.ctx().request_repaint();
                }
            }
        });
        for (axis, band) in draw(ui, map) {
            self.dry_run
                .inputs
                .arguments
                .insert(axis.param.name.clone(), Typed::of(&axis.param, &band.value));
            ui.ctx().request_repaint();
        }
        let doubt = if map.cells.iter().flatten().any(|cell| !cell.is_exact) {
            " Undecided parts rest on an unknown score."
        } else {
            ""
        };
        let sampled = if map.is_sampled {
            " Sampled, so a narrow region may be missing."
        } else {
            ""
        };
        widgets::hint(
            ui,
            format!(
                "With the dry run's other values. A click runs that point. Not to scale.{sampled}{doubt}"
            ),
        );
    }
}

/// Gives the bands that were clicked.
fn draw<'a>(ui: &mut Ui, map: &'a OutcomeMap) -> Vec<(&'a MapAxis, &'a Band)> {
    let OutcomeMap {
        across,
        down,
        cells,
        ..
    } = map;
    let row_height = if down.is_some() {
        (280.0 / cells.len() as f32).clamp(4.0, 38.0)
    } else {
        42.0
    };
    let whole = ui
        .allocate_space(vec2(
            ui.available_width(),
            row_height * cells.len() as f32 + 20.0,
        ))
        .1;
    let margin = down
        .iter()
        .flat_map(|down| &down.bands)
        .map(|band| widgets::text_width(ui, &band.words, theme::small()) + 8.0)
        .fold(0.0, f32::max);
    let plot = whole
        .with_min_x(whole.left() + margin.min(whole.width() * 0.33))
        .with_max_y(whole.bottom() - 20.0);
    let width = plot.width() / across.bands.len().max(1) as f32;
    let mut clicked = Vec::new();
    for (row, cells) in cells.iter().enumerate() {
        let top = plot.top() + row as f32 * row_height;
        let row_band = down
            .as_ref()
            .and_then(|down| Some((down, down.bands.get(row)?)));
        if let Some((_, band)) = row_band.filter(|_| row_height >= 13.0) {
            let room = Rect::from_min_max(
                pos2(whole.left(), top),
                pos2(plot.left() - 6.0, top + row_height),
            );
            widgets::paint_text(
                ui,
                room,
                Align2::RIGHT_CENTER,
                &band.words,
                theme::small(),
                palette(ui).soft,
            );
        }
        for (column, (cell, band)) in cells.iter().zip(&across.bands).enumerate() {
            let rect = Rect::from_min_size(
                pos2(plot.left() + column as f32 * width, top),
                vec2(width, row_height),
            )
            .shrink(0.75);
            let bands: Vec<(&MapAxis, &Band)> =
                [(across, band)].into_iter().chain(row_band).collect();
            let is_current = across.current == Some(column)
                && down.as_ref().is_none_or(|down| down.current == Some(row));
            if draw_cell(ui, rect, (row, column), cell, &bands, is_current) {
                clicked = bands;
            }
        }
    }
    let mut free_from = f32::MIN;
    let edges = across
        .bands
        .iter()
        .enumerate()
        .map(|(column, band)| match &band.edge {
            Some(edge) => (column as f32, edge.as_str()),
            None => (column as f32 + 0.5, band.words.as_str()),
        });
    for (column, label) in edges.chain([(across.bands.len() as f32, across.end.as_str())]) {
        let half = widgets::text_width(ui, label, theme::small()).min(width * 1.5 + 40.0) / 2.0;
        let centre = (plot.left() + column * width)
            .max(plot.left() + half)
            .min(plot.right() - half);
        if centre - half >= free_from {
            let room = Rect::from_center_size(
                pos2(centre, plot.bottom() + 10.0),
                vec2(half * 2.0 + 1.0, 16.0),
            );
            widgets::paint_text(
                ui,
                room,
                Align2::CENTER_CENTER,
                label,
                theme::small(),
                palette(ui).soft,
            );
            free_from = centre + half + 6.0;
        }
    }
    clicked
}

fn draw_cell(
    ui: &mut Ui,
    rect: Rect,
    place: (usize, usize),
    cell: &Cell,
    bands: &[(&MapAxis, &Band)],
    is_current: bool,
) -> bool {
    let (tone, _, word) = widgets::verdict_look(cell.verdict, cell.is_exact);
    let (tone, detail) = if cell.has_skips && cell.is_exact {
        (Tone::Neutral, Some("a rule is skipped"))
    } else {
        (tone, cell.rule.as_deref())
    };
    let region: Vec<String> = bands
        .iter()
        .map(|(axis, band)| format!("{} {}", axis.param.name, band.words))
        .collect();
    let summary = format!(
        "{}: {word}{}",
        region.join(", "),
        detail.map_or(String::new(), |detail| format!(" ({detail})"))
    );
    let response = ui.interact(
        rect,
        egui::Id::unique(("map cell", place)),
        if rect.area() > 400.0 {
            Sense::click()
        } else {
            Sense::CLICK
        },
    );
    response.widget_info(|| egui::WidgetInfo::labeled(egui::Role::Button, true, &summary));
    let outline = if is_current {
        Stroke::new(1.5, tone.ink(ui))
    } else if response.hovered() || response.has_focus() {
        Stroke::new(1.0, palette(ui).faint)
    } else {
        Stroke::NONE
    };
    let is_roomy = rect.width() > 38.0 && rect.height() > 14.0;
    ui.painter().rect(
        rect,
        4,
        if is_roomy {
            tone.wash(ui)
        } else {
            tone.ink(ui).gamma_multiply(0.6)
        },
        outline,
        egui::StrokeKind::Inside,
    );
    let inner = rect.shrink2(vec2(3.0, ((rect.height() - 30.0) / 2.0).max(0.0)));
    let detail = detail.filter(|_| is_roomy && rect.height() > 30.0);
    if is_roomy {
        widgets::paint_text(
            ui,
            inner,
            if detail.is_some() {
                Align2::CENTER_TOP
            } else {
                Align2::CENTER_CENTER
            },
            word,
            theme::bold(12.0),
            tone.ink(ui),
        );
    }
    detail.into_iter().for_each(|detail| {
        _ = widgets::paint_text(
            ui,
            inner,
            Align2::CENTER_BOTTOM,
            detail,
            theme::small(),
            palette(ui).soft,
        )
    });
    let exact = bands.iter().filter_map(|(axis, band)| {
        band.range.map(|(from, to)| {
            format!(
                "\n{}: exactly {} to {}",
                axis.param.name,
                axis.param.kind.show(from),
                axis.param.kind.show(to)
            )
        })
    });
    response
        .on_hover_cursor(egui::CursorIcon::PointingHand)
        .on_hover_ui(|ui| _ = ui.label(summary + &exact.collect::<String>()))
        .clicked()
}
