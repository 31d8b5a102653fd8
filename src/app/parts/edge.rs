//! An edge of the graph: its picture, and the context that it carries.

use egui::{Align2, Rect, RichText, Ui, pos2, vec2};

use crate::app::theme::{self, ROW, Tone, palette};
use crate::app::widgets;
use crate::engine::sandbox::Edge;

/// Each line with its label.
fn context_lines(edge: &Edge) -> Vec<(&'static str, String)> {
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
    lines
}

pub fn edge_context(ui: &mut Ui, edge: &Edge) {
    ui.scope(|ui| {
        (
            ui.spacing_mut().item_spacing.y,
            ui.spacing_mut().interact_size.y,
        ) = (2.0, 14.0);
        for (label, text) in context_lines(edge) {
            ui.horizontal_top(|ui| {
                let (room, response) =
                    ui.allocate_exact_size(vec2(76.0, 14.0), egui::Sense::hover());
                response.widget_info(|| egui::WidgetInfo::labeled(egui::Role::Label, true, label));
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

pub fn draw_edge(ui: &mut Ui, edge: &Edge) {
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
    let source = Align2::LEFT_BOTTOM.align_size_within_rect(size(&edge.src), rect);
    let target = Align2::RIGHT_BOTTOM.align_size_within_rect(size(&edge.tgt), rect);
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
