//! Findings shown beside the fields that they are about.

use egui::{RichText, Ui};

use super::intent::Intent;
use super::view_context::ViewContext;
use crate::app::state::findings::Listed;
use crate::app::theme::Tone;
use crate::app::widgets::{self, Icon};
use crate::document::Pointer;

impl ViewContext<'_> {
    pub fn problems(&self, ui: &mut Ui, at: &Pointer) {
        self.findings
            .at(at)
            .for_each(|listed| self.problem(ui, listed));
    }

    pub fn problems_of(&self, ui: &mut Ui, owner: &Pointer, keys: &[&'static str]) {
        keys.iter()
            .for_each(|key| self.problems(ui, &owner.key(key)));
    }

    pub fn problem(&self, ui: &mut Ui, listed: &Listed) {
        let finding = &listed.finding;
        let tone = Tone::from(finding.severity);
        widgets::with_icon(ui, tone, widgets::severity_icon(finding.severity), |ui| {
            widgets::text(ui, RichText::new(finding.headline()).color(tone.ink(ui)));
            finding
                .help()
                .iter()
                .for_each(|help| _ = widgets::hint(ui, help));
            if !finding.fix.is_empty() || !listed.finding.witness.is_empty() {
                ui.horizontal_wrapped(|ui| self.remedies(ui, listed, ""));
            }
        });
    }

    /// "Show me" and the fix. `place` tells these buttons from the same ones elsewhere.
    pub fn remedies(&self, ui: &mut Ui, listed: &Listed, place: &str) {
        if !listed.finding.witness.is_empty()
            && widgets::quiet_named(ui, Icon::Play, "Show me", &format!("Show me{place}"))
        {
            self.emit(Intent::Load(listed.finding.witness.clone()));
        }
        if let Some(label) = listed.finding.fix_label()
            && widgets::quiet_named(ui, Icon::Wrench, &label, &format!("{label}{place}"))
        {
            match listed.is_stale {
                true => self.notify(
                    Tone::Neutral,
                    "Still checking your last edit. Try the fix again in a moment.",
                ),
                false => self.edit(listed.finding.fix.clone()),
            }
        }
    }
}
