//! What differs between two versions of a policy.

use std::cmp::Ordering;

use egui::{RichText, Ui};

use super::edited_field::{edited_field, edited_words};
use super::steps::Steps;
use crate::analysis::diff::{Change, FieldEdit, Note, ScenarioFate};
use crate::app::context::{Intent, ViewContext};
use crate::app::theme::{self, Tone};
use crate::app::widgets::{self, Icon};
use crate::engine::sandbox::Verdict;
use crate::report::rule_edits::RuleEdits;
use crate::service::PolicyDiff;
use crate::words::{count_of, list_of};

const KNOCK_ON: &str = "Where a call now ends differently, the next one finds its object in another state. So a stricter rule can make a later call looser, and the other way round.";

/// The whole comparison as a few badges, to stay in view beside the button that acts on it.
pub fn show_summary(ui: &mut Ui, comparison: &PolicyDiff) {
    let notes =
        |is_counted: fn(&Note) -> bool| comparison.notes.iter().filter(|it| is_counted(it)).count();
    let lines = comparison.lines_where(|change| comparison.is_of_kept_action(change));
    // Those that need earlier calls are folded away, so they are counted apart.
    let (later, at_once): (Vec<&Change>, Vec<_>) =
        (lines.iter().map(|(_, it)| *it)).partition(|it| it.region.needs_earlier_calls);
    let going = |way| at_once.iter().filter(|it| it.direction() == way).count();
    let looser_later = later.iter().filter(|it| it.is_loosening()).count();
    let counts = [
        (
            Tone::Bad,
            notes(breaks_a_guarantee),
            "newly broken guarantee",
        ),
        (Tone::Bad, notes(fails_a_scenario), "newly failing scenario"),
        (Tone::Warning, going(Ordering::Less), "looser outcome"),
        (
            Tone::Warning,
            notes(|it| it.is_warning() && !breaks_a_guarantee(it) && !fails_a_scenario(it)),
            "caution",
        ),
        (Tone::Neutral, going(Ordering::Greater), "stricter outcome"),
        (Tone::Neutral, going(Ordering::Equal), "different outcome"),
        (Tone::Accent, comparison.new_actions.len(), "new action"),
        (
            Tone::Neutral,
            comparison.removed_actions.len(),
            "removed action",
        ),
        (Tone::Neutral, comparison.fields.len(), "edited field"),
    ];
    ui.horizontal_wrapped(|ui| {
        ui.spacing_mut().item_spacing = egui::vec2(6.0, 0.0);
        for (tone, count, noun) in counts.iter().filter(|(_, count, _)| *count > 0) {
            widgets::badge(ui, *tone, &count_of(*count, noun));
        }
        if looser_later > 0 {
            let label = format!("{looser_later} looser after earlier calls");
            widgets::badge(ui, Tone::Warning, &label);
        } else if !later.is_empty() {
            let label = format!("{} after earlier calls", later.len());
            widgets::badge(ui, Tone::Neutral, &label);
        }
        match (comparison.proof(), comparison.verdicts.changes.is_empty()) {
            (None, _) => _ = widgets::badge(ui, Tone::Warning, "May be incomplete"),
            (Some(_), true) => _ = widgets::badge(ui, Tone::Good, "Same outcomes"),
            (Some(_), false) => {}
        }
    });
}

fn breaks_a_guarantee(note: &Note) -> bool {
    matches!(note, Note::GuaranteeBroken { .. })
}

fn fails_a_scenario(note: &Note) -> bool {
    matches!(note, Note::Scenario { fate, .. } if *fate == ScenarioFate::Fails)
}

/// What a review leads with, above `show_comparison`.
pub fn show_guarantees_at_risk(ui: &mut Ui, context: &ViewContext, comparison: &PolicyDiff) {
    let notes = (comparison.notes.iter()).filter(|note| note.is_about_a_guarantee());
    widgets::some_of(ui, "guarantees at risk", 5, notes, |ui, note| {
        guarantee(ui, context, note)
    });
}

/// For edits that are proposed, and already shown in words. Their rule text is folded away.
pub fn show_comparison(ui: &mut Ui, context: &ViewContext, comparison: &PolicyDiff) {
    effects(ui, context, comparison);
    edited_fields(ui, comparison, FieldEdit::is_of_the_rules);
}

/// For edits that were made. Only the rule text that `rules` puts into words is folded away.
pub fn show_review(ui: &mut Ui, context: &ViewContext, comparison: &PolicyDiff, rules: &RuleEdits) {
    effects(ui, context, comparison);
    if !rules.sentences.is_empty() {
        widgets::heading(ui, "Edited rules", |_| {});
    }
    widgets::some_of(
        ui,
        "edited rules",
        30,
        &rules.sentences,
        |ui, (name, words)| edited_words(ui, name.clone(), words.clone()),
    );
    edited_fields(ui, comparison, |edit| rules.cover(edit));
}

fn effects(ui: &mut Ui, context: &ViewContext, comparison: &PolicyDiff) {
    changed_verdicts(ui, context, comparison);
    conclusion(ui, comparison);
    other_effects(ui, comparison);
}

/// For a change that a model wrote. A green "proved" beside it would be read as "this is what you meant".
pub fn show_unendorsed_comparison(ui: &mut Ui, context: &ViewContext, comparison: &PolicyDiff) {
    changed_verdicts(ui, context, comparison);
    match comparison.proof() {
        Some(_) if comparison.verdicts.changes.is_empty() => {
            _ = widgets::soft(ui, "No verdict changes.")
        }
        Some(_) => _ = widgets::soft(ui, "No other verdict changes."),
        None => conclusion(ui, comparison),
    }
    other_effects(ui, comparison);
    edited_fields(ui, comparison, FieldEdit::is_of_the_rules);
}

fn other_effects(ui: &mut Ui, comparison: &PolicyDiff) {
    let others = (comparison.notes.iter()).filter(|note| !note.is_about_a_guarantee());
    let others: Vec<&Note> = others.collect();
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
    let (later, mut at_once): (Vec<_>, Vec<_>) = (comparison
        .lines_where(|it| comparison.is_of_kept_action(it))
        .into_iter())
    .partition(|(_, it)| it.region.needs_earlier_calls);
    // A call that used to crash the server is never what an edit was about.
    at_once.sort_by_key(|(_, it)| !it.is_loosening() && it.from == Verdict::Status(500));
    let list = |ui: &mut Ui, id: &str, lines: &[(String, &Change)]| {
        widgets::some_of(ui, id, 30, lines, |ui, (line, change)| {
            changed_verdict(ui, context, line, change)
        });
    };
    widgets::heading(ui, "What behaves differently", |_| {});
    list(ui, "changes", &at_once);
    new_actions(ui, context, comparison);
    removed_actions(ui, comparison);
    if !later.is_empty() {
        let looser = later.iter().filter(|(_, it)| it.is_loosening()).count();
        let summary = format!("{}, {looser} looser", count_of(later.len(), "change"));
        let title = "Only after earlier calls";
        widgets::fold(ui, title, &summary, at_once.is_empty(), |ui| {
            if !at_once.is_empty() {
                widgets::hint(ui, KNOCK_ON);
            }
            list(ui, "later changes", &later)
        });
    }
}

/// One card for them all, since all that each one's changes say is that it used to be unknown.
fn new_actions(ui: &mut Ui, context: &ViewContext, comparison: &PolicyDiff) {
    let names = &comparison.new_actions;
    if names.is_empty() {
        return;
    }
    widgets::card(ui, |ui| {
        ui.spacing_mut().item_spacing.y = 2.0;
        widgets::note(
            ui,
            Tone::Accent,
            Icon::Zap,
            widgets::strong(count_of(names.len(), "new action")),
        );
        widgets::some_of(ui, "new actions", 8, names, |ui, name| {
            let example = (comparison.verdicts.changes.iter())
                .filter(|it| it.action == *name)
                .min_by_key(|it| it.to);
            let show = |ui: &mut Ui| {
                if let Some(change) = example
                    && widgets::quiet_named(ui, Icon::Play, "Show me", &format!("Show me {name}"))
                {
                    context.emit(Intent::Load(change.witness.clone()));
                }
            };
            widgets::sides(ui, show, |ui| {
                widgets::line(ui, name);
                let endings =
                    example.map(|_| format!("can end in {}", comparison.endings_of(name)));
                widgets::line(ui, RichText::new(endings.unwrap_or_default()).weak());
            });
        });
    });
}

fn removed_actions(ui: &mut Ui, comparison: &PolicyDiff) {
    let names = &comparison.removed_actions;
    if !names.is_empty() {
        widgets::card(ui, |ui| {
            widgets::with_icon(ui, Tone::Neutral, Icon::ZapOff, |ui| {
                widgets::text(ui, widgets::strong(count_of(names.len(), "removed action")));
                widgets::soft(
                    ui,
                    format!("Every call to {} is now refused.", list_of(names, "or")),
                );
            })
        });
    }
}

fn changed_verdict(ui: &mut Ui, context: &ViewContext, line: &str, change: &Change) {
    let (tone, word) = match change.direction() {
        Ordering::Less => (Tone::Warning, "Looser"),
        Ordering::Equal => (Tone::Neutral, "Different"),
        Ordering::Greater => (Tone::Neutral, "Stricter"),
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

fn edited_fields(ui: &mut Ui, comparison: &PolicyDiff, is_folded: impl Fn(&FieldEdit) -> bool) {
    let (folded, shown): (Vec<_>, Vec<_>) = comparison.fields.iter().partition(|it| is_folded(it));
    if !folded.is_empty() {
        widgets::fold(ui, "Rule text", "as the server reads it", false, |ui| {
            widgets::some_of(ui, "rule text", 30, folded, edited_field)
        });
    }
    if !shown.is_empty() {
        widgets::heading(ui, "Edited fields", |_| {});
    }
    widgets::some_of(ui, "fields", 30, shown, edited_field);
}
