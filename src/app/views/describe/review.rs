//! A tried proposal: its rows, its examples and what it changes.

use egui::Ui;

use crate::analysis::guarantee::Standing;
use crate::app::context::ViewContext;
use crate::app::parts::blocks::show_blocks;
use crate::app::theme::{ROW, Tone};
use crate::app::widgets::{self, Icon};
use crate::authoring::proposal::ActionRow;
use crate::engine::rules::Outcome;
use crate::engine::sandbox::Verdict;
use crate::engine::sandbox::explain::sentence;
use crate::report::diff::Layout;
use crate::report::trial::TrialWords;
use crate::report::trial::TriedExampleWords;
use crate::report::trial::calls_words;
use crate::report::trial::standing_of_rows;
use crate::service::{Trial, TriedExample};

pub fn show(ui: &mut Ui, context: &ViewContext, trial: &Trial) {
    let objections = trial.objection_sentences();
    // Never green: passing its own checks does not make a proposal right.
    let (tone, icon) = match objections.is_empty() {
        true => (Tone::Accent, Icon::Info),
        false => (Tone::Bad, Icon::CircleX),
    };
    widgets::washed(ui, tone, |ui| {
        widgets::with_icon(ui, tone, icon, |ui| {
            widgets::text(ui, trial.summary());
            objections
                .into_iter()
                .for_each(|it| _ = widgets::soft(ui, it));
        })
    });
    section(ui, "New rows", &trial.added, row);
    section(ui, "Rules taken out", &trial.removed, |ui, name| {
        widgets::note(ui, Tone::Warning, Icon::Trash2, name)
    });
    if let Some(remark) = &trial.change.remark {
        widgets::alert(ui, Tone::Neutral, remark);
    }
    section(ui, "Examples (model-labelled)", &trial.examples, example);
    section(
        ui,
        "Guarantees (model-written)",
        &Vec::from_iter(trial.own_proofs()),
        |ui, proof| {
            let (tone, icon) = match proof.standing {
                Standing::Holds => (Tone::Neutral, Icon::ShieldCheck),
                _ => (Tone::Bad, Icon::CircleX),
            };
            widgets::with_icon(ui, tone, icon, |ui| {
                widgets::text(ui, &proof.guarantee.name);
                widgets::hint(ui, standing_of_rows(proof));
            });
        },
    );
    section(ui, "New findings", &trial.findings, |ui, finding| {
        let icon = widgets::severity_icon(finding.severity);
        widgets::note(ui, finding.severity.into(), icon, finding.message());
    });
    let mut layout = Layout::of(&trial.diff);
    layout.is_by_a_model = true;
    show_blocks(ui, context, &layout.blocks());
}

fn section<T>(ui: &mut Ui, title: &str, items: &[T], show: impl Fn(&mut Ui, &T)) {
    if !items.is_empty() {
        widgets::heading(ui, title, |_| {});
        widgets::card(ui, |ui| items.iter().for_each(|item| show(ui, item)));
    }
}

/// An outcome in a column of its own, with wrapping content beside it.
fn beside_outcome(ui: &mut Ui, outcome: Outcome, content: impl FnOnce(&mut Ui)) {
    ui.horizontal_top(|ui| {
        let size = egui::vec2(64.0, ROW - 6.0);
        ui.allocate_ui_with_layout(
            size,
            egui::Layout::left_to_right(egui::Align::Center),
            |ui| {
                ui.set_min_size(size);
                widgets::badge(ui, Verdict::Gate(outcome).into(), outcome.name());
            },
        );
        ui.vertical(|ui| {
            ui.spacing_mut().item_spacing.y = 2.0;
            content(ui)
        });
    });
}

fn row(ui: &mut Ui, new: &ActionRow) {
    beside_outcome(ui, new.row.outcome, |ui| {
        widgets::text(ui, calls_words(new));
        if !new.row.reason.is_empty() {
            widgets::hint(ui, &new.row.reason);
        }
    });
}

fn example(ui: &mut Ui, example: &TriedExample) {
    beside_outcome(ui, example.intended, |ui| {
        widgets::text(ui, example.call_words());
        if let Some(miss) = example.miss() {
            widgets::note(ui, Tone::Bad, Icon::CircleX, sentence(&miss));
        }
    });
}
