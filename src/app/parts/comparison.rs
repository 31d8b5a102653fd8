//! What differs between two versions of a policy.

use egui::{RichText, Ui};

use crate::app::context::{Intent, ViewContext};
use crate::app::theme::{self, Tone};
use crate::app::widgets::{self, Icon};
use crate::service::PolicyDiff;

pub fn show_comparison(ui: &mut Ui, context: &ViewContext, comparison: &PolicyDiff) {
    changed_verdicts(ui, context, comparison);
    for note in &comparison.notes {
        let (tone, icon) = if note.is_warning() {
            (Tone::Warning, Icon::TriangleAlert)
        } else {
            (Tone::Neutral, Icon::Info)
        };
        widgets::note(ui, tone, icon, note.message());
    }
    comparison
        .caveats()
        .into_iter()
        .for_each(|caveat| _ = widgets::hint(ui, caveat));
    edited_fields(ui, comparison);
}

fn changed_verdicts(ui: &mut Ui, context: &ViewContext, comparison: &PolicyDiff) {
    let lines = comparison.lines();
    widgets::heading(ui, "What behaves differently", |_| {});
    if lines.is_empty() {
        widgets::note(
            ui,
            Tone::Good,
            Icon::CircleCheck,
            if comparison.fields.is_empty() {
                "Nothing differs."
            } else {
                "No verdict changes."
            },
        );
    }
    widgets::some_of(ui, "changes", 30, lines, |ui, (line, change)| {
        let (tone, word) = match change.direction() {
            std::cmp::Ordering::Less => (Tone::Warning, "Looser"),
            std::cmp::Ordering::Equal => (Tone::Neutral, "Different"),
            std::cmp::Ordering::Greater => (Tone::Neutral, "Stricter"),
        };
        widgets::washed(ui, tone, |ui| {
            ui.spacing_mut().item_spacing.y = 0.0;
            let show = |ui: &mut Ui| {
                if widgets::quiet_named(ui, Icon::Play, "Show me", "Show me this change") {
                    context.emit(Intent::Load(change.witness.clone()));
                }
            };
            widgets::sides(ui, show, |ui| {
                _ = ui.label(
                    RichText::new(word)
                        .font(theme::bold(11.5))
                        .color(tone.ink(ui)),
                )
            });
            widgets::text(ui, line);
        });
    });
}

fn edited_fields(ui: &mut Ui, comparison: &PolicyDiff) {
    if !comparison.fields.is_empty() {
        widgets::heading(ui, "Edited fields", |_| {});
    }
    widgets::some_of(ui, "fields", 30, &comparison.fields, |ui, edit| {
        ui.spacing_mut().item_spacing.y = 2.0;
        widgets::soft(ui, &edit.place);
        for (text, sign, tone) in [(&edit.old, '−', Tone::Bad), (&edit.new, '+', Tone::Good)] {
            text.iter().for_each(|text| {
                _ = widgets::text(
                    ui,
                    RichText::new(format!("{sign} {text}"))
                        .font(theme::mono())
                        .color(tone.ink(ui)),
                )
            });
        }
        ui.add_space(4.0);
    });
}
