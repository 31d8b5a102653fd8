//! The tick that lets a role invoke an action.

use egui::Ui;

use crate::app::context::ViewContext;
use crate::app::widgets;
use crate::authoring::actions;

/// `target` is an action's name, or `*` for every action.
pub fn grant_box(ui: &mut Ui, context: &ViewContext, role: &str, target: &str, label: &str) {
    let workspace = context.workspace;
    let is_implied = target != "*" && workspace.grant(Some(role), "*").is_some();
    let is_granted = workspace.grant(Some(role), target).is_some();
    let name = format!(
        "{role} may invoke {}",
        if target == "*" {
            "every action"
        } else {
            target
        }
    );
    let tick = ui
        .add_enabled_ui(!is_implied, |ui| {
            widgets::checkbox_response(ui, label, &name, is_granted)
        })
        .inner
        .on_hover_text(name);
    if tick
        .on_disabled_hover_text(format!(
            "{role} holds every action. Change that under Roles."
        ))
        .changed()
    {
        context.edit(actions::set_grant(workspace, role, target, !is_granted));
    }
}
