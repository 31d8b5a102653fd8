//! A large button with an icon, a title and a line or two about it.

use egui::{Align2, Color32, Rect, Response, Sense, Stroke, Ui, WidgetInfo, vec2};
use lucide_icons::Icon;

use super::painting::{paint_text, text_width};
use crate::app::theme::{self, Tone, palette};

pub struct Tile<'a> {
    pub icon: Icon,
    pub tone: Tone,
    pub title: &'a str,
    pub about: &'a str,
    /// The key that does the same, if there is one.
    pub key: &'a str,
}

impl Tile<'_> {
    pub const HEIGHT: f32 = 52.0;

    pub fn show(&self, ui: &mut Ui) -> Response {
        // By its words, so that it keeps the focus when tiles arrive above it.
        let id = ui.scope_id().with((self.title, self.about));
        let (_, rect) = ui.allocate_space(vec2(ui.available_width(), Self::HEIGHT));
        let response = ui.interact(rect, id, Sense::click());
        response.widget_info(|| WidgetInfo::labeled(egui::Role::Button, true, self.title));
        if response.gained_focus() {
            response.scroll_to_me(None);
        }
        let painter = ui.painter();
        let colors = palette(ui);
        let (fill, outline) = match (response.has_focus(), response.hovered()) {
            (true, _) => (colors.panel, Stroke::new(1.0, Tone::Accent.ink(ui))),
            (_, true) => (colors.panel, Stroke::new(1.0, colors.line)),
            _ => (Color32::TRANSPARENT, Stroke::NONE),
        };
        painter.rect(rect, theme::RADIUS, fill, outline, egui::StrokeKind::Inside);
        let badge = Rect::from_center_size(rect.left_center() + vec2(26.0, 0.0), vec2(32.0, 32.0));
        painter.rect_filled(badge, 8, self.tone.wash(ui));
        let glyph = self.icon.unicode();
        let ink = self.tone.ink(ui);
        painter.text(
            badge.center(),
            Align2::CENTER_CENTER,
            glyph,
            theme::icons(16.0),
            ink,
        );
        let room = rect
            .with_min_x(badge.right() + 10.0)
            .with_max_x(self.paint_key(ui, rect) - 8.0);
        let (upper, lower) = room.split_top_bottom_at_fraction(0.5);
        let cuts = [
            paint_text(
                ui,
                upper,
                Align2::LEFT_BOTTOM,
                self.title,
                theme::bold(13.0),
                colors.text,
            ),
            paint_text(
                ui,
                lower.translate(vec2(0.0, 2.0)),
                Align2::LEFT_TOP,
                self.about,
                theme::small(),
                colors.faint,
            ),
        ];
        let response = response.on_hover_cursor(egui::CursorIcon::PointingHand);
        if cuts.contains(&true) {
            response.on_hover_text(format!("{}\n{}", self.title, self.about))
        } else {
            response
        }
    }

    /// Gives where it starts.
    fn paint_key(&self, ui: &Ui, tile: Rect) -> f32 {
        if self.key.is_empty() {
            return tile.right();
        }
        let colors = palette(ui);
        let width = text_width(ui, self.key, theme::small()).max(8.0) + 12.0;
        let cap = Align2::RIGHT_CENTER
            .anchor_size(tile.right_center() - vec2(12.0, 0.0), vec2(width, 20.0));
        let outline = Stroke::new(1.0, colors.line);
        ui.painter()
            .rect(cap, 4, colors.page, outline, egui::StrokeKind::Inside);
        paint_text(
            ui,
            cap,
            Align2::CENTER_CENTER,
            self.key,
            theme::small(),
            colors.soft,
        );
        cap.left()
    }
}
