//! Buttons, inputs and list rows.

use egui::{
    Align2, Button, Color32, Id, Margin, Rect, Response, RichText, Sense, Stroke, TextEdit, Ui,
    WidgetInfo, pos2, vec2,
};
use lucide_icons::Icon;

use super::labels::glyph;
use super::painting::paint_text;
use crate::app::theme::{self, RADIUS, ROW, Tone, palette};

/// Enabled, or the reason why not.
pub type Enabled<'a> = Result<(), &'a str>;

pub fn enabled_if(is_enabled: bool, otherwise: &str) -> Enabled<'_> {
    if is_enabled { Ok(()) } else { Err(otherwise) }
}

fn add(ui: &mut Ui, button: Button, name: &str, enabled: Enabled) -> Response {
    let response = ui
        .add_enabled(enabled.is_ok(), button)
        .accessible_name(name);
    if let Err(why) = enabled {
        response.on_disabled_hover_text(why)
    } else {
        response
    }
}

pub fn button(ui: &mut Ui, label: &str, enabled: Enabled) -> bool {
    add(ui, Button::new(label), label, enabled).clicked()
}

pub fn primary(ui: &mut Ui, label: &str, enabled: Enabled) -> bool {
    if enabled.is_err() {
        return button(ui, label, enabled);
    }
    let text = RichText::new(label)
        .color(palette(ui).page)
        .font(theme::bold(13.0));
    let response = add(
        ui,
        Button::new(text)
            .fill(Tone::Accent.ink(ui))
            .stroke(Stroke::NONE),
        label,
        enabled,
    );
    if response.has_focus() {
        ui.painter().rect_stroke(
            response.rect.expand(1.0),
            RADIUS,
            Stroke::new(1.5, palette(ui).text),
            egui::StrokeKind::Outside,
        );
    }
    response.clicked()
}

pub fn quiet(ui: &mut Ui, icon: Icon, label: &str) -> bool {
    quiet_named(ui, icon, label, label)
}

/// `name` tells it from others with the same label, for a screen reader.
pub fn quiet_named(ui: &mut Ui, icon: Icon, label: &str, name: &str) -> bool {
    let ink = Tone::Accent.ink(ui);
    add(
        ui,
        Button::new((glyph(icon, ink), RichText::new(label).color(ink)))
            .frame_when_inactive(false)
            .truncate(),
        name,
        Ok(()),
    )
    .clicked()
}

pub fn icon_button(ui: &mut Ui, icon: Icon, name: &str, enabled: Enabled) -> bool {
    let padding = std::mem::replace(&mut ui.spacing_mut().button_padding, vec2(5.0, 3.0));
    let response = add(
        ui,
        Button::new(glyph(icon, palette(ui).soft)).frame_when_inactive(false),
        name,
        enabled,
    );
    ui.spacing_mut().button_padding = padding;
    response.on_hover_text(name).clicked()
}

/// The new state, when it is clicked.
pub fn checkbox(
    ui: &mut Ui,
    label: impl Into<egui::WidgetText>,
    name: &str,
    is_checked: bool,
) -> Option<bool> {
    checkbox_response(ui, label, name, is_checked)
        .changed()
        .then_some(!is_checked)
}

pub fn checkbox_response(
    ui: &mut Ui,
    label: impl Into<egui::WidgetText>,
    name: &str,
    mut is_checked: bool,
) -> Response {
    // The usual outline is too faint for an empty box to be seen.
    let faint = palette(ui).faint;
    let usual = std::mem::replace(
        &mut ui.visuals_mut().widgets.inactive.bg_stroke.color,
        faint,
    );
    let response = ui.checkbox(&mut is_checked, label.into());
    ui.visuals_mut().widgets.inactive.bg_stroke.color = usual;
    response.accessible_name(name)
}

pub fn text_edit<'a>(text: &'a mut String, id: Id, hint: &str, width: f32) -> TextEdit<'a> {
    TextEdit::singleline(text)
        .id(id)
        .hint_text(hint.to_owned())
        .desired_width(width)
        .margin(Margin::symmetric(6, 4))
}

pub const FILL: f32 = f32::INFINITY;

/// A text field that is not part of a document.
pub fn input(ui: &mut Ui, name: &str, text: &mut String, hint: &str, width: f32) -> Response {
    ui.add(text_edit(text, Id::unique(name), hint, width))
        .accessible_name(name)
}

pub fn was_entered(response: &Response) -> bool {
    response.lost_focus()
        && response
            .ctx
            .input(|input| input.key_pressed(egui::Key::Enter))
}

/// A drop-down list. Gives the option that was picked.
pub fn choose<T>(
    ui: &mut Ui,
    name: &str,
    shown: &str,
    width: f32,
    options: impl IntoIterator<Item = (T, impl AsRef<str>)>,
) -> Option<T> {
    let width = width.min(ui.available_width());
    let list = egui::ComboBox::from_id_salt(name)
        .selected_text(shown)
        .width(width)
        .height(360.0)
        .truncate();
    let picker = |ui: &mut Ui| {
        list.show_ui(ui, |ui| {
            ui.spacing_mut().item_spacing.y = 0.0;
            let mut picked = None;
            for (value, label) in options {
                if ui
                    .selectable_label(label.as_ref() == shown, label.as_ref())
                    .clicked()
                {
                    picked = Some(value);
                    ui.close();
                }
            }
            picked
        })
    };
    let shown = ui.allocate_ui(vec2(width, ROW), picker).inner;
    shown.response.accessible_name(name);
    shown.inner.flatten()
}

/// As `choose`, where each option is its own label.
pub fn choose_name<'a>(
    ui: &mut Ui,
    name: &str,
    shown: &str,
    width: f32,
    options: impl IntoIterator<Item = &'a str>,
) -> Option<&'a str> {
    choose(
        ui,
        name,
        shown,
        width,
        options.into_iter().map(|option| (option, option)),
    )
}

/// A few options side by side.
pub fn tabs<T: PartialEq>(
    ui: &mut Ui,
    current: &mut T,
    options: impl IntoIterator<Item = (T, impl AsRef<str>)>,
) -> bool {
    let mut is_changed = false;
    ui.horizontal_wrapped(|ui| {
        ui.spacing_mut().item_spacing.x = 2.0;
        for (value, label) in options {
            if ui
                .add(
                    Button::selectable(*current == value, label.as_ref())
                        .wrap_mode(egui::TextWrapMode::Extend),
                )
                .clicked()
                && *current != value
            {
                (*current, is_changed) = (value, true);
            }
        }
    });
    is_changed
}

/// A full-width row of a list, with a count at its end.
pub fn list_row(
    ui: &mut Ui,
    icon: Option<Icon>,
    label: &str,
    is_selected: bool,
    count: Option<(Tone, usize)>,
) -> Response {
    let (rect, response) = ui.allocate_exact_size(vec2(ui.available_width(), ROW), Sense::click());
    response.widget_info(|| WidgetInfo::selected(egui::Role::Button, true, is_selected, label));
    let (painter, colors) = (ui.painter(), palette(ui));
    let fill = if is_selected {
        Tone::Accent.wash(ui)
    } else if response.hovered() {
        colors.control
    } else {
        Color32::TRANSPARENT
    };
    let outline = if response.has_focus() {
        Stroke::new(1.0, Tone::Accent.ink(ui))
    } else {
        Stroke::NONE
    };
    painter.rect(rect, RADIUS, fill, outline, egui::StrokeKind::Inside);
    if let Some(icon) = icon {
        let ink = if is_selected {
            Tone::Accent.ink(ui)
        } else {
            colors.faint
        };
        painter.text(
            rect.left_center() + vec2(8.0, 0.0),
            Align2::LEFT_CENTER,
            icon.unicode(),
            theme::icons(14.0),
            ink,
        );
    }
    let mut room = rect.with_min_x(rect.left() + if icon.is_some() { 30.0 } else { 16.0 });
    if let Some((tone, count)) = count {
        room.max.x = paint_count(ui, rect, tone, count).left() - 2.0;
    }
    let is_cut = paint_text(
        ui,
        room,
        Align2::LEFT_CENTER,
        label,
        theme::body(),
        colors.text,
    );
    if is_cut {
        response.on_hover_text(label)
    } else {
        response
    }
}

/// At the right end of a list row. Gives the room that it took.
fn paint_count(ui: &Ui, row: Rect, tone: Tone, count: usize) -> Rect {
    let painter = ui.painter();
    let pill = Rect::from_center_size(pos2(row.right() - 16.0, row.center().y), vec2(22.0, 16.0));
    painter.rect_filled(pill, 8, tone.wash(ui));
    painter.text(
        pill.center(),
        Align2::CENTER_CENTER,
        count.min(99),
        theme::small(),
        tone.ink(ui),
    );
    pill
}

/// Selects characters, not bytes, in a text field.
pub fn select(ctx: &egui::Context, id: Id, characters: std::ops::Range<usize>) {
    use egui::text::{CCursor, CCursorRange};
    let mut state = egui::TextEdit::load_state(ctx, id).unwrap_or_default();
    state.cursor.set_char_range(Some(CCursorRange::two(
        CCursor::new(characters.start),
        CCursor::new(characters.end),
    )));
    state.store(ctx, id);
}
