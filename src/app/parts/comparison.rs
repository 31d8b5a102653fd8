//! What differs between two versions of a policy.

use egui::{RichText, Ui};

use super::steps::Steps;
use crate::analysis::diff::{Change, Note};
use crate::app::context::{Intent, ViewContext};
use crate::app::theme::{self, Tone};
use crate::app::widgets::{self, Icon};
use crate::service::PolicyDiff;
use crate::words::count_of;

/// What a review leads with, above `show_comparison`.
pub fn show_guarantees_at_risk(ui: &mut Ui, context: &ViewContext, comparison: &PolicyDiff) {
    let notes = (comparison.notes.iter()).filter(|note| note.is_about_a_guarantee());
    widgets::some_of(ui, "guarantees at risk", 5, notes, |ui, note| {
        guarantee(ui, context, note)
    });
}

pub fn show_comparison(ui: &mut Ui, context: &ViewContext, comparison: &PolicyDiff) {
    let others = (comparison.notes.iter()).filter(|note| !note.is_about_a_guarantee());
    let others: Vec<&Note> = others.collect();
    changed_verdicts(ui, context, comparison);
    conclusion(ui, comparison);
    if !others.is_empty() {
        widgets::heading(ui, "Other effects", |_| {});
    }
    for note in others {
        let (tone, icon) = if note.is_warning() {
            (Tone::Warning, Icon::TriangleAlert)
        } else {
            (Tone::Neutral, Icon::Info)
        };
        widgets::note(ui, tone, icon, note.message());
    }
    edited_fields(ui, comparison);
}

fn guarantee(ui: &mut Ui, context: &ViewContext, note: &Note) {
    let Note::GuaranteeBroken { name, witness, .. } = note else {
        return widgets::alert(ui, Tone::Warning, &note.message());
    };
    widgets::washed(ui, Tone::Bad, |ui| {
        ui.spacing_mut().item_spacing.y = 4.0;
        let message = widgets::strong(note.message()).color(Tone::Bad.ink(ui));
        widgets::note(ui, Tone::Bad, Icon::ShieldX, message);
        Steps::of_requests(witness).show(ui, context, &format!("what breaks {name}"));
    });
}

fn changed_verdicts(ui: &mut Ui, context: &ViewContext, comparison: &PolicyDiff) {
    let (later, at_once): (Vec<_>, Vec<_>) =
        (comparison.lines().into_iter()).partition(|(_, it)| it.region.needs_earlier_calls);
    let list = |ui: &mut Ui, id: &str, lines: &[(String, &Change)]| {
        widgets::some_of(ui, id, 30, lines, |ui, (line, change)| {
            changed_verdict(ui, context, line, change)
        });
    };
    widgets::heading(ui, "What behaves differently", |_| {});
    list(ui, "changes", &at_once);
    if !later.is_empty() {
        let looser = later.iter().filter(|(_, it)| it.is_loosening()).count();
        let summary = format!("{}, {looser} looser", count_of(later.len(), "change"));
        let title = "Only after earlier calls";
        widgets::fold(ui, title, &summary, at_once.is_empty(), |ui| {
            list(ui, "later changes", &later)
        });
    }
}

fn changed_verdict(ui: &mut Ui, context: &ViewContext, line: &str, change: &Change) {
    let (tone, word) = match change.direction() {
        std::cmp::Ordering::Less => (Tone::Warning, "Looser"),
        std::cmp::Ordering::Equal => (Tone::Neutral, "Different"),
        std::cmp::Ordering::Greater => (Tone::Neutral, "Stricter"),
    };
    let is_sequence = change.witness.len() > 1;
    widgets::washed(ui, tone, |ui| {
        ui.spacing_mut().item_spacing.y = 2.0;
        let show = |ui: &mut Ui| {
            if !is_sequence
                && widgets::quiet_named(ui, Icon::Play, "Show me", "Show me this change")
            {
                context.emit(Intent::Load(change.witness.clone()));
            }
        };
        let word = RichText::new(word).font(theme::bold(11.5));
        widgets::sides(ui, show, |ui| _ = ui.label(word.color(tone.ink(ui))));
        widgets::text(ui, line);
        if let Some(aside) = change.aside() {
            widgets::hint(ui, aside);
        }
        if is_sequence {
            Steps::of_requests(&change.witness).show(ui, context, "this change");
        }
    });
}

/// Green is kept for a list of changes that is proved to be complete.
fn conclusion(ui: &mut Ui, comparison: &PolicyDiff) {
    match comparison.proof() {
        Some(_) if comparison.fields.is_empty() && comparison.verdicts.changes.is_empty() => {
            widgets::alert(ui, Tone::Good, "Nothing differs.");
        }
        Some(proof) => widgets::alert(ui, Tone::Good, proof),
        None => widgets::washed(ui, Tone::Neutral, |ui| {
            let doubt = match comparison.verdicts.changes.is_empty() {
                true => "No change of verdict was found, but there may be some.",
                false => "Other verdicts may change too.",
            };
            widgets::with_icon(ui, Tone::Warning, Icon::CircleQuestionMark, |ui| {
                widgets::text(ui, widgets::strong(doubt));
                for caveat in comparison.caveats() {
                    widgets::soft(ui, caveat);
                }
            });
        }),
    }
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
