//! The trait that every dialog implements, and the modal that shows one.

use std::any::Any;

use egui::{Id, Ui};

use crate::app::context::ViewContext;
use crate::app::jobs::Failure;

pub const WIDE: f32 = 620.0;

pub trait Dialog: Any {
    /// Gives whether the dialog is done.
    fn show(&mut self, ui: &mut Ui, context: &ViewContext) -> bool;

    fn width(&self) -> f32 {
        480.0
    }

    /// Escape was pressed, or there was a click outside. Gives whether that closes the dialog.
    fn dismiss(&self, _context: &ViewContext) -> bool {
        true
    }

    /// Where the dialog shows a failure to open or save, if it asked for that to be done.
    fn file_error(&mut self) -> Option<&mut Option<Failure>> {
        None
    }
}

/// Gives whether the dialog is done.
pub fn show_modal(ctx: &egui::Context, context: &ViewContext, dialog: &mut dyn Dialog) -> bool {
    let frame = egui::Frame::popup(&ctx.global_style())
        .inner_margin(18)
        .corner_radius(10);
    let id = Id::unique(("dialog", (*dialog).type_id()));
    // It hangs from a fixed line, so that its controls stay under the pointer as it grows.
    let top = (ctx.content_rect().height() * 0.25 - 130.0).max(16.0);
    let area = egui::Modal::default_area(id).anchor(egui::Align2::CENTER_TOP, [0.0, top]);
    let shown = egui::Modal::new(id)
        .area(area)
        .frame(frame)
        .show(ctx, |ui| {
            let room = ctx.content_rect().size() - egui::vec2(70.0, top + 54.0);
            ui.set_width(dialog.width().min(room.x));
            egui::ScrollArea::vertical()
                .max_height(room.y)
                .min_scrolled_height(room.y)
                .show(ui, |ui| dialog.show(ui, context))
                .inner
        });
    shown.inner || shown.should_close() && dialog.dismiss(context)
}
