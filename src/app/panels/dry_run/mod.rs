//! The right panel: the verdict first, then the call, then the detail.

use egui::{RichText, Ui, vec2};

use crate::app::context::{Command, DryRunIntent, Intent, ViewContext};
use crate::app::theme::{self, ROW};
use crate::app::widgets::{self, Icon};
use crate::authoring::actions;
use crate::engine::workspace::Action;

mod arguments;
mod caller;
mod details;
mod gateway;
mod rules;
mod verdict;
mod webhook;

#[derive(Default)]
pub struct DryRunPanel {
    wants_focus: bool,
}

impl DryRunPanel {
    pub fn focus_arguments(&mut self) {
        self.wants_focus = true;
    }

    pub fn show(&mut self, ui: &mut Ui, context: &ViewContext) {
        let title = RichText::new("Dry run").font(theme::bold(16.0));
        let Some(action) = &context.dry_run.action else {
            ui.label(title);
            widgets::soft(ui, "Add an action, and its dry run appears here.");
            return;
        };
        ui.horizontal(|ui| {
            ui.label(title);
            choose_action(ui, context, action);
        });
        verdict::show(ui, context);
        let height = (ui.available_height() - ROW - 8.0).max(0.0);
        ui.allocate_ui(vec2(ui.available_width(), height), |ui| {
            widgets::page(ui, "dry run", |ui| {
                self.call_and_details(ui, context, action)
            })
        });
        ui.horizontal(|ui| buttons(ui, context));
    }

    /// The fields edit a copy of the inputs, which is handed back if it changed.
    fn call_and_details(&mut self, ui: &mut Ui, context: &ViewContext, action: &Action) {
        let mut inputs = context.dry_run.inputs.clone();
        caller::show(ui, context, action, &mut inputs);
        ui.separator();
        arguments::show(
            ui,
            context,
            action,
            &mut inputs,
            std::mem::take(&mut self.wants_focus),
        );
        if let Some(result) = context.dry_run.result() {
            details::show(ui, context, action, result, &mut inputs);
        }
        if inputs != context.dry_run.inputs {
            context.emit(DryRunIntent::SetInputs(Box::new(inputs)));
        }
    }
}

fn choose_action(ui: &mut Ui, context: &ViewContext, action: &Action) {
    let options = context
        .workspace
        .actions()
        .map(|action| (actions::index_of(action), &action.name));
    if let Some(index) = widgets::choose(ui, "Action to run", &action.name, widgets::FILL, options)
    {
        context.emit(Intent::Select(index));
    }
}

fn buttons(ui: &mut Ui, context: &ViewContext) {
    let (enabled, width) = (context.enabled(Command::Apply), ui.available_width());
    let apply = if width > 290.0 {
        "Apply to sandbox"
    } else {
        "Apply"
    };
    if widgets::primary(ui, apply, enabled) {
        context.emit(Command::Apply);
    }
    if widgets::button(ui, "Save as scenario", enabled) {
        context.emit(Command::SaveScenario);
    }
    let copies = if width > 364.0 {
        widgets::button(ui, "Copy as curl", enabled)
    } else {
        widgets::icon_button(ui, Icon::Terminal, "Copy as curl", enabled)
    };
    if copies {
        context.emit(Command::CopyCurl);
    }
}
