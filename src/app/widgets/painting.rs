//! Text, arrows and nodes painted at a given place, for diagrams and tables.

use egui::{Align2, Color32, Rect, Stroke, Ui, vec2};

use crate::app::theme::{self, Tone, palette};

/// One line within `room`. Gives whether it had to be cut.
pub fn paint_text(
    ui: &Ui,
    room: Rect,
    align: Align2,
    text: &str,
    font: egui::FontId,
    color: Color32,
) -> bool {
    let mut job = egui::text::LayoutJob::simple_singleline(text.into(), font, color);
    job.wrap = egui::text::TextWrapping::truncate_at_width(room.width().max(1.0));
    let galley = ui.painter().layout_job(job);
    let is_cut = galley.elided;
    ui.painter().galley(
        align.align_size_within_rect(galley.size(), room).min,
        galley,
        color,
    );
    is_cut
}

pub fn paint_icon(ui: &Ui, center: egui::Pos2, icon: lucide_icons::Icon, color: Color32) {
    ui.painter().text(
        center,
        Align2::CENTER_CENTER,
        icon.unicode(),
        theme::icons(14.0),
        color,
    );
}

pub fn text_width(ui: &Ui, text: &str, font: egui::FontId) -> f32 {
    ui.painter()
        .layout_no_wrap(text.into(), font, Color32::WHITE)
        .size()
        .x
}

/// A line that ends in an arrowhead.
pub fn paint_arrow(ui: &Ui, points: Vec<egui::Pos2>, color: Color32) {
    if let [.., before, tip] = points[..] {
        let back = (before - tip).normalized() * 7.0;
        let head = vec![
            tip,
            tip + back + back.rot90() * 0.55,
            tip + back - back.rot90() * 0.55,
        ];
        ui.painter()
            .add(egui::Shape::convex_polygon(head, color, Stroke::NONE));
    }
    ui.painter().line(points, Stroke::new(1.4, color));
}

/// The points of a cubic Bézier curve.
pub fn curve([a, b, c, d]: [egui::Pos2; 4]) -> Vec<egui::Pos2> {
    let at = |t: f32| {
        a.lerp(b, t)
            .lerp(b.lerp(c, t), t)
            .lerp(b.lerp(c, t).lerp(c.lerp(d, t), t), t)
    };
    (0..=24_u8).map(|step| at(f32::from(step) / 24.0)).collect()
}

/// A name in a rounded box.
pub fn paint_node(ui: &Ui, rect: Rect, name: &str, tone: Tone) -> bool {
    let (fill, outline) = if tone == Tone::Neutral {
        (palette(ui).raised, palette(ui).outline)
    } else {
        (tone.wash(ui), tone.ink(ui))
    };
    ui.painter().rect(
        rect,
        12,
        fill,
        Stroke::new(1.0, outline),
        egui::StrokeKind::Inside,
    );
    paint_text(
        ui,
        rect.shrink2(vec2(7.0, 0.0)),
        Align2::CENTER_CENTER,
        name,
        theme::body(),
        palette(ui).text,
    )
}
