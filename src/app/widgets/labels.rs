//! Text and icons, in the window's few styles. Plain words have the secrets of their urls masked, and
//! what a sentence puts between backticks is shown as code.

use egui::text::LayoutJob;
use egui::{Color32, Label, Response, RichText, Ui, WidgetText};
use lucide_icons::Icon;

use crate::app::theme::{self, Tone, palette};
use crate::engine::diagnostic::Severity;
use crate::engine::rules::Outcome;
use crate::engine::sandbox::Verdict;
use crate::secrets::redact;

pub fn glyph(icon: Icon, color: Color32) -> RichText {
    RichText::new(icon.unicode())
        .font(theme::icons(14.0))
        .color(color)
}

/// Takes one line's height, so that it lines up with the first line of the text beside it.
pub fn icon(ui: &mut Ui, icon: Icon, color: Color32) {
    let (rect, _) = ui.allocate_exact_size(egui::vec2(14.0, 16.0), egui::Sense::hover());
    super::painting::paint_icon(ui, rect.center(), icon, color);
}

/// The parts of a sentence, each with whether it is code. A backtick without a partner is left as it is.
fn code_spans(sentence: &str) -> Vec<(&str, bool)> {
    let mut spans = Vec::new();
    let mut rest = sentence;
    while let Some((before, after)) = rest.split_once('`')
        && let Some(length) = after.chars().next().map(char::len_utf8)
        && let Some(end) = after[length..].find('`').map(|end| end + length)
    {
        spans.extend([(before, false), (&after[..end], true)]);
        rest = &after[end + 1..];
    }
    spans.push((rest, false));
    spans
}

/// For a button or a tooltip, which has one style.
pub fn without_code_marks(sentence: &str) -> String {
    code_spans(sentence)
        .into_iter()
        .map(|(part, _)| part)
        .collect()
}

pub fn with_code(ui: &Ui, sentence: impl Into<RichText>) -> WidgetText {
    let sentence = sentence.into();
    if !sentence.text().contains('`') {
        return sentence.into();
    }
    let mut whole = LayoutJob::default();
    let mut job = LayoutJob::default();
    sentence.append_to(
        &mut whole,
        ui.style(),
        Default::default(),
        egui::Align::Center,
    );
    let plain = whole.sections.pop().map(|it| it.format).unwrap_or_default();
    let code = egui::TextFormat {
        font_id: egui::FontId::monospace(plain.font_id.size - 1.0),
        background: palette(ui).control,
        ..plain.clone()
    };
    for (part, is_code) in code_spans(&whole.text) {
        job.append(part, 0.0, if is_code { &code } else { &plain }.clone());
    }
    job.into()
}

pub fn text(ui: &mut Ui, text: impl Into<RichText>) -> Response {
    ui.add(Label::new(with_code(ui, text)).wrap())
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
    let words = RichText::new(shortened(words.into(), 6_000)).font(theme::mono());
    ui.add(Label::new(words.color(palette(ui).soft)).wrap())
}

/// One line, cut with a tooltip if it is too long.
pub fn line(ui: &mut Ui, text: impl Into<RichText>) -> Response {
    ui.add(Label::new(with_code(ui, text)).truncate())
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

pub fn tone_icon(tone: Tone) -> Icon {
    match tone {
        Tone::Good => Icon::CircleCheck,
        Tone::Warning => Icon::TriangleAlert,
        Tone::Bad => Icon::CircleX,
        Tone::Accent | Tone::Neutral => Icon::Info,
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

/// The colour and icon of what a rule does. A `notify` overrules nothing, so it gets no green tick.
pub fn rule_look(outcome: Outcome) -> (Tone, Icon) {
    match outcome {
        Outcome::Pass => (Tone::Neutral, Icon::Info),
        _ => (outcome.into(), verdict_icon(Verdict::Gate(outcome))),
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

#[cfg(test)]
mod tests {
    use super::without_code_marks;

    #[test]
    fn only_pairs_of_backticks_mark_code() {
        for (sentence, shown) in [
            ("Use `in` or `€`.", "Use in or €."),
            ("A lone ` stays", "A lone ` stays"),
            ("``` has no meaning", "` has no meaning"),
            ("ends in `", "ends in `"),
        ] {
            assert_eq!(without_code_marks(sentence), shown);
        }
    }
}
