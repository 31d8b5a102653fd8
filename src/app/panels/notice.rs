//! The latest notice, floating at the foot of the editor.

use egui::{Align2, Frame, Id, Margin, Rect, Ui, vec2};

use crate::app::context::{Intent, ViewContext};
use crate::app::theme;
use crate::app::widgets::{self, Icon};

const WIDEST: f32 = 520.0;

pub fn show(ui: &Ui, context: &ViewContext, editor: Rect) {
    let Some(notice) = context.notice else {
        return;
    };
    let frame = Frame::popup(ui.style())
        .stroke(notice.tone.outline(ui))
        .inner_margin(Margin::symmetric(12, 6));
    let one_line = widgets::text_width(ui, &notice.text, theme::body()) + 2.0;
    let width = one_line.min(WIDEST).min(editor.width() - 110.0).max(40.0);
    let content = |ui: &mut Ui| {
        widgets::icon(ui, widgets::tone_icon(notice.tone), notice.tone.ink(ui));
        ui.scope(|ui| {
            ui.set_max_width(width);
            widgets::text(ui, &notice.text);
        });
        if widgets::icon_button(ui, Icon::X, "Dismiss", Ok(())) {
            context.emit(Intent::DismissNotice);
        }
    };
    egui::Area::new(Id::unique("notice"))
        .pivot(Align2::CENTER_BOTTOM)
        .fixed_pos(editor.center_bottom() - vec2(0.0, 12.0))
        .fade_in(false)
        .show(ui.ctx(), |ui| frame.show(ui, |ui| ui.horizontal(content)));
}
