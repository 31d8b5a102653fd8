//! Guarantees that the policy seems to intend, each one click from being added.

use egui::Ui;
use serde_json::json;

use super::card::Written;
use super::{free_name, list};
use crate::app::context::ViewContext;
use crate::app::jobs::Latest;
use crate::app::state::stamp::Stamp;
use crate::app::widgets::{self, Icon};
use crate::document::Edit;
use crate::service::Guarantee;

#[derive(Default)]
pub struct Suggestions(Latest<Stamp, Vec<Guarantee>>);

impl Suggestions {
    pub fn show(&mut self, ui: &mut Ui, context: &ViewContext, written: &Written) {
        if context.workspace.is_refused() {
            return;
        }
        self.0.want(ui.ctx(), context.stamp, || {
            let snapshot = context.snapshot.clone();
            move |_| Ok(snapshot.suggest_guarantees())
        });
        let latest = self.0.value().into_iter().flatten();
        let unwritten: Vec<&Guarantee> = latest.filter(|it| !written.has(it)).collect();
        if unwritten.is_empty() {
            return;
        }
        widgets::heading(ui, "Suggested by the policy", |_| {});
        widgets::hint(ui, "Add one to find out whether it holds.");
        widgets::some_of(ui, "suggestions", 8, unwritten, |ui, guarantee| {
            suggestion(ui, context, guarantee)
        });
    }
}

fn suggestion(ui: &mut Ui, context: &ViewContext, guarantee: &Guarantee) {
    let name = &guarantee.name;
    ui.horizontal_top(|ui| {
        if widgets::quiet_named(ui, Icon::Plus, "Add", &format!("Add {name}")) {
            let named = Guarantee {
                name: free_name(context, name),
                ..guarantee.clone()
            };
            context.edit([Edit::push(list(), json!(named))]);
        }
        ui.vertical(|ui| {
            ui.add_space(4.0);
            widgets::text(ui, name);
        });
    });
}
