//! What differs between two versions of a policy, in short.

use std::cmp::Ordering;

use egui::Ui;

use crate::analysis::diff::{Change, Note, ScenarioFate};
use crate::app::theme::Tone;
use crate::app::widgets;
use crate::report::diff::PolicyDiffWords;
use crate::report::diff::grouped;
use crate::service::PolicyDiff;
use crate::words::count_of;

/// The whole comparison as a few badges, to stay in view beside the button that acts on it.
pub fn show_summary(ui: &mut Ui, comparison: &PolicyDiff) {
    let notes =
        |is_counted: fn(&Note) -> bool| comparison.notes.iter().filter(|it| is_counted(it)).count();
    let changes = comparison.verdicts.changes.iter();
    let lines = grouped(changes.filter(|change| comparison.is_of_kept_action(change)));
    // Those that need earlier calls are folded away, so they are counted apart.
    let (later, at_once): (Vec<&Change>, Vec<_>) =
        (lines.iter().map(|alike| alike[0])).partition(|it| it.region.needs_earlier_calls);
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
        if comparison.proof().is_none() {
            widgets::badge(ui, Tone::Warning, "May be incomplete");
        } else if comparison.keeps_every_verdict() {
            widgets::badge(ui, Tone::Good, "Same outcomes");
        }
    });
}

fn breaks_a_guarantee(note: &Note) -> bool {
    matches!(note, Note::GuaranteeBroken { .. })
}

fn fails_a_scenario(note: &Note) -> bool {
    matches!(note, Note::Scenario { fate, .. } if *fate == ScenarioFate::Fails)
}
