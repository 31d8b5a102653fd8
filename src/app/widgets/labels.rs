//! Text and icons, in the window's few styles. Plain words have the secrets of their urls masked.

use egui::{Color32, Label, Response, RichText, Ui};
use lucide_icons::Icon;

use crate::app::theme::{self, Tone, palette};
use crate::engine::diagnostic::Severity;
use crate::engine::rules::Outcome;
use crate::engine::sandbox::Verdict;
use crate::engine::sandbox::guard::redact;

pub fn glyph(icon: Icon, color: Color32) -> RichText {
    RichText::new(icon.unicode())
        .font(theme::icons(14.0))
        .color(color)
}

/// Takes one line's height, so that it lines up with the first line of the text beside it.
pub fn icon(ui: &mut Ui, icon: Icon, color: Color32) {
    let (rect, _) = ui.allocate_exact_size(egui::vec2(14.0, 16.0), egui::Sense::hover());
    ui.painter().text(
        rect.center(),
        egui::Align2::CENTER_CENTER,
        icon.unicode(),
        theme::icons(14.0),
        color,
    );
}

pub fn text(ui: &mut Ui, text: impl Into<RichText>) -> Response {
    ui.add(Label::new(text.into()).wrap())
}

pub fn soft(ui: &mut Ui, words: impl Into<String>) -> Response {
    text(
        ui,
        RichText::new(redact(&words.into())).color(palette(ui).soft),
    )
}

pub fn hint(ui: &mut Ui, words: impl Into<String>) -> Response {
    text(
        ui,
        RichText::new(redact(&words.into()))
            .font(theme::small())
            .color(palette(ui).faint),
    )
}

pub fn strong(words: impl Into<String>) -> RichText {
    RichText::new(words).font(theme::bold(13.0))
}

pub fn code(ui: &mut Ui, words: impl Into<String>) -> Response {
    text(
        ui,
        RichText::new(shortened(words.into(), 6_000))
            .font(theme::mono())
            .color(palette(ui).soft),
    )
}

/// One line, cut with a tooltip if it is too long.
pub fn line(ui: &mut Ui, text: impl Into<RichText>) -> Response {
    ui.add(Label::new(text.into()).truncate())
}

/// Secrets are masked first, since a url that is cut short may no longer be recognised.
pub fn shortened(text: String, most: usize) -> String {
    let text = redact(&text);
    if text.chars().nth(most).is_some() {
        text.chars().take(most).chain(['…']).collect()
    } else {
        text
    }
}

pub fn severity_icon(severity: Severity) -> Icon {
    match severity {
        Severity::Error => Icon::CircleX,
        Severity::Warning => Icon::TriangleAlert,
        Severity::Info => Icon::Info,
    }
}

pub fn verdict_icon(verdict: Verdict) -> Icon {
    match verdict {
        Verdict::Recorded | Verdict::Gate(Outcome::Pass) => Icon::CircleCheck,
        Verdict::Gate(Outcome::Flag) => Icon::Flag,
        Verdict::Gate(Outcome::Reject) => Icon::Ban,
        Verdict::Status(_) => Icon::CircleX,
    }
}

/// A verdict's colour, icon and word. One that rests on an unknown score is not shown as settled.
pub fn verdict_look(verdict: Verdict, is_exact: bool) -> (Tone, Icon, &'static str) {
    if is_exact {
        (verdict.into(), verdict_icon(verdict), verdict.words())
    } else {
        (Tone::Accent, Icon::CircleQuestionMark, "Undecided")
    }
}
