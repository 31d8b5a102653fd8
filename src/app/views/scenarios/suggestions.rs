//! Scenarios that the author has not saved yet, one on each side of each boundary.

use egui::Ui;

use crate::app::context::ViewContext;
use crate::app::jobs::Latest;
use crate::app::state::stamp::Stamp;
use crate::app::widgets::{self, Icon};
use crate::document::{DocKind, Edit, Json};

#[derive(Default)]
pub struct Suggestions {
    /// Each as it would be saved.
    scenarios: Latest<Stamp, Vec<Json>>,
}

impl Suggestions {
    pub fn refresh(&mut self, ctx: &egui::Context, context: &ViewContext) {
        self.scenarios.want(ctx, context.stamp, || {
            let snapshot = context.snapshot.clone();
            move |progress| Ok(snapshot.suggest_scenarios(progress))
        });
    }

    pub fn show(&self, ui: &mut Ui, context: &ViewContext) {
        let list = DocKind::Scenarios.key("scenarios");
        let Some(suggested) = self
            .scenarios
            .value()
            .filter(|suggested| !suggested.is_empty())
        else {
            return;
        };
        let is_current = self.scenarios.key() == Some(&context.stamp);
        let add = |chosen: &[Json]| {
            context.edit(
                chosen
                    .iter()
                    .filter(|_| is_current)
                    .map(|scenario| Edit::push(list.clone(), scenario.clone())),
            )
        };
        widgets::heading(ui, "Suggested, at each boundary", |ui| {
            if widgets::quiet(ui, Icon::Plus, "Add all") {
                add(suggested);
            }
        });
        for scenario in suggested {
            let name = scenario["name"].as_str().unwrap_or_default();
            let verdict = scenario["steps"]
                .as_array()
                .and_then(|steps| steps.last()?["expect"]["verdict"].as_str())
                .unwrap_or_default();
            let button = |ui: &mut Ui| {
                if widgets::icon_button(ui, Icon::Plus, &format!("Add {name}"), Ok(())) {
                    add(std::slice::from_ref(scenario));
                }
            };
            widgets::sides(ui, button, |ui| {
                _ = widgets::line(ui, format!("{name}: {verdict}"))
            });
        }
    }
}
