//! What differs between two versions of a policy, in short.

use egui::Ui;

use super::blocks::tone_of;
use crate::app::theme::Tone;
use crate::app::widgets;
use crate::report::diff::Layout;

/// A whole comparison as a few badges, to stay in view beside the button that acts on it.
#[derive(Default)]
pub struct Summary(Vec<(Tone, String)>);

impl Summary {
    pub fn of(layout: &Layout) -> Self {
        let mut badges = Vec::from_iter(
            layout
                .counts()
                .into_iter()
                .map(|(tone, words)| (tone_of(tone), words)),
        );
        if !layout.is_proved() {
            badges.push((Tone::Warning, "May be incomplete".into()));
        } else if badges.is_empty() {
            badges.push((Tone::Neutral, "No edits".into()));
        }
        Self(badges)
    }

    pub fn show(&self, ui: &mut Ui) {
        ui.horizontal_wrapped(|ui| {
            ui.spacing_mut().item_spacing = egui::vec2(6.0, 0.0);
            for (tone, words) in &self.0 {
                widgets::badge(ui, *tone, words);
            }
        });
    }
}
