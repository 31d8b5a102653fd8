//! One box that finds any action, rule, view or command.

use egui::{Align2, Id, Key, Modifiers, Response, Sense, Ui, WidgetInfo, vec2};

use self::entries::Entry;
use super::dialog::Dialog;
use crate::app::context::ViewContext;
use crate::app::theme::{self, RADIUS, palette};
use crate::app::widgets::{self, Icon};

mod entries;

const FIELD: &str = "Search for an action, rule, view or command";
const ROW_HEIGHT: f32 = 32.0;
const ROWS_IN_VIEW: f32 = 10.0;

#[derive(Default)]
pub struct SearchDialog {
    typed: String,
    /// The position of the match that Enter opens.
    current: usize,
}

impl Dialog for SearchDialog {
    fn width(&self) -> f32 {
        560.0
    }

    fn show(&mut self, ui: &mut Ui, context: &ViewContext) -> bool {
        let pressed = |key| ui.input_mut(|input| input.count_and_consume_key(Modifiers::NONE, key));
        let step = pressed(Key::ArrowDown) as isize - pressed(Key::ArrowUp) as isize;
        let is_entered = pressed(Key::Enter) > 0;
        let is_retyped = self.field(ui);
        let found = entries::matching(context, &self.typed);
        let from = if is_retyped { 0 } else { self.current as isize };
        self.current = (from + step).rem_euclid(found.len().max(1) as isize) as usize;
        ui.separator();
        let clicked = self.list(ui, context, &found, is_retyped || step != 0);
        ui.separator();
        widgets::hint(ui, "↑ ↓ to choose, Enter to open, Esc to close");
        let picked = clicked.or(is_entered.then_some(self.current));
        let entry = picked.and_then(|position| found.get(position));
        (entry.filter(|entry| entry.enabled(context).is_ok()))
            .inspect(|entry| entry.open(context))
            .is_some()
    }
}

impl SearchDialog {
    /// It keeps the focus throughout. Gives whether its text changed.
    fn field(&mut self, ui: &mut Ui) -> bool {
        let id = Id::unique(FIELD);
        if !ui.memory(|memory| memory.has_focus(id)) {
            ui.memory_mut(|memory| memory.request_focus(id));
        }
        let field = widgets::text_edit(&mut self.typed, id, FIELD, widgets::FILL)
            .font(egui::FontId::proportional(15.0))
            .frame(egui::Frame::NONE.inner_margin(3));
        let both = |ui: &mut Ui| {
            ui.add_space(8.0);
            widgets::icon(ui, Icon::Search, palette(ui).faint);
            ui.add(field).accessible_name(FIELD).changed()
        };
        ui.horizontal(both).inner
    }

    /// Gives the position that was clicked.
    fn list(
        &self,
        ui: &mut Ui,
        context: &ViewContext,
        found: &[Entry],
        has_moved: bool,
    ) -> Option<usize> {
        let height = ROW_HEIGHT * ROWS_IN_VIEW;
        let mut clicked = None;
        let area = egui::ScrollArea::vertical()
            .auto_shrink(false)
            .animated(false);
        let area = area.max_height(height).min_scrolled_height(height);
        ui.scope(|ui| {
            ui.spacing_mut().item_spacing.y = 0.0;
            area.show_rows(ui, ROW_HEIGHT, found.len().max(1), |ui, visible| {
                if has_moved {
                    let down = (self.current as f32 - visible.start as f32) * ROW_HEIGHT;
                    let top = ui.cursor().min + vec2(0.0, down);
                    ui.scroll_to_rect(egui::Rect::from_min_size(top, vec2(1.0, ROW_HEIGHT)), None);
                }
                if found.is_empty() {
                    widgets::soft(ui, "Nothing has that name.");
                }
                for (position, entry) in visible.filter_map(|at| Some((at, found.get(at)?))) {
                    if row(ui, context, entry, position == self.current).clicked() {
                        clicked = Some(position);
                    }
                }
            })
        });
        clicked
    }
}

fn row(ui: &mut Ui, context: &ViewContext, entry: &Entry, is_current: bool) -> Response {
    let colors = palette(ui);
    let enabled = entry.enabled(context);
    let (rect, response) =
        ui.allocate_exact_size(vec2(ui.available_width(), ROW_HEIGHT), Sense::CLICK);
    response.widget_info(|| {
        let name = format!("{}: {}", entry.kind, entry.name);
        WidgetInfo::selected(egui::Role::Button, enabled.is_ok(), is_current, name)
    });
    if is_current || response.hovered() {
        let fill = if is_current {
            colors.accent.wash
        } else {
            colors.control
        };
        ui.painter().rect_filled(rect, RADIUS, fill);
    }
    widgets::paint_icon(
        ui,
        rect.left_center() + vec2(15.0, 0.0),
        entry.icon,
        colors.faint,
    );
    let mut room = rect
        .with_min_x(rect.left() + 33.0)
        .with_max_x(rect.right() - 8.0);
    widgets::paint_text(
        ui,
        room,
        Align2::RIGHT_CENTER,
        entry.kind,
        theme::small(),
        colors.faint,
    );
    room.max.x -= 66.0;
    if let Some(shortcut) = &entry.shortcut {
        room.max.x = widgets::paint_keys(ui, room, &ui.ctx().format_shortcut(shortcut)) - 8.0;
    }
    let ink = if enabled.is_ok() {
        colors.text
    } else {
        colors.faint
    };
    widgets::paint_text(
        ui,
        room,
        Align2::LEFT_CENTER,
        entry.name,
        theme::body(),
        ink,
    );
    room.min.x += widgets::text_width(ui, entry.name, theme::body()) + 10.0;
    if room.width() > 40.0 {
        let detail = enabled.err().unwrap_or(entry.detail);
        widgets::paint_text(
            ui,
            room,
            Align2::LEFT_CENTER,
            detail,
            theme::small(),
            colors.faint,
        );
    }
    response
}
