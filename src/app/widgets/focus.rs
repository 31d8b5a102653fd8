//! Showing where the keyboard is.

use egui::{Event, Id, Response, Ui};

use crate::app::theme::{RADIUS, Tone};

fn focused(ui: &Ui) -> Option<Response> {
    ui.ctx()
        .read_response(ui.memory(|memory| memory.focused())?)
}

/// Whether a widget is shown now and was not a moment ago, which is when it may take the focus.
pub fn is_first_sight(ui: &Ui, widget: Id) -> bool {
    if ui.is_sizing_pass() {
        return false;
    }
    let key = widget.with("last shown");
    let pass = ui.ctx().cumulative_pass_nr();
    let last = ui.data(|data| data.get_temp::<u64>(key));
    ui.data_mut(|data| data.insert_temp(key, pass));
    last.is_none_or(|last| last + 1 < pass)
}

/// Rings the control that has the focus, unless the pointer was used last. It goes over all else, so it is drawn last.
pub fn paint_focus_ring(ui: &Ui) {
    let key = Id::unique("the keyboard was used last");
    let latest = ui.input(|input| {
        input.events.iter().rev().find_map(|event| match event {
            Event::Key { .. } => Some(true),
            Event::PointerButton { .. } => Some(false),
            _ => None,
        })
    });
    let is_keyboard = ui.data_mut(|data| {
        let was = data.get_temp_mut_or(key, false);
        *was = latest.unwrap_or(*was);
        *was
    });
    // A text field has its caret, and an outline of its own.
    let is_ringed = |it: &Response| {
        it.interact_rect.is_positive() && egui::TextEdit::load_state(ui.ctx(), it.id).is_none()
    };
    if let Some(control) = focused(ui).filter(|it| is_keyboard && is_ringed(it)) {
        ui.ctx().layer_painter(control.layer_id).rect_stroke(
            control.interact_rect,
            RADIUS,
            (2.0, Tone::Accent.ink(ui)),
            egui::StrokeKind::Outside,
        );
    }
}

/// Scrolls to a control that Tab has just reached. It goes at the end of a scrolling area's content.
pub fn follow_focus(ui: &Ui) {
    let was_tabbed_to = ui.memory(|memory| memory.focused_via().is_some());
    let is_here =
        |it: &Response| it.layer_id == ui.layer_id() && ui.min_rect().contains(it.rect.center());
    if let Some(control) =
        focused(ui).filter(|it| was_tabbed_to && it.gained_focus() && is_here(it))
    {
        ui.scroll_to_rect(control.rect.expand(12.0), None);
    }
}
