//! Asks for the name to save some calls under, as a scenario.

use egui::Ui;

use super::controls::{Pressed, ask_text, header};
use super::dialog::Dialog;
use crate::app::context::ViewContext;
use crate::app::theme::Tone;
use crate::authoring::trimmed_name;
use crate::document::{DocKind, Edit};
use crate::engine::sandbox::Request;
use crate::words::count_of;

pub struct SaveScenarioDialog {
    pub name: String,
    pub requests: Vec<Request>,
}

impl Dialog for SaveScenarioDialog {
    fn show(&mut self, ui: &mut Ui, context: &ViewContext) -> bool {
        let Self { name, requests } = self;
        let earlier = requests
            .iter()
            .filter_map(Request::call)
            .count()
            .saturating_sub(1);
        let steps = if earlier > 0 {
            format!(
                " It includes the {} in the sandbox.",
                count_of(earlier, "earlier call")
            )
        } else {
            String::new()
        };
        header(
            ui,
            "Save as scenario",
            &format!(
                "It runs again after every edit, and fails if its verdict, its rule or the values that the server reads change.{steps}"
            ),
        );
        let answer = ask_text(ui, "Scenario's name", name, "Save scenario");
        if answer == Some(Pressed::Confirm) {
            let scenario = context
                .snapshot
                .record_scenario(&trimmed_name(name), requests);
            context.edit([Edit::push(DocKind::Scenarios.key("scenarios"), scenario)]);
            context.notify(Tone::Good, "Added under Scenarios.");
        }
        answer.is_some()
    }
}
