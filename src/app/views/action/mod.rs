//! The form for one action.

use egui::{Key, Ui};

use crate::app::context::{Command, View, ViewContext, ViewInfo};
use crate::app::parts::params;
use crate::app::widgets::{self, Icon};
use crate::authoring::actions;
use crate::document::DocKind;

mod access;
mod fields;
mod outcome_map;

#[derive(Default)]
pub struct ActionView;

impl View for ActionView {
    fn info(&self) -> ViewInfo {
        ViewInfo::new::<Self>("Action", Icon::Zap)
            .with_dry_run()
            .with_shortcut(Key::Num1)
            .needs(DocKind::Actions)
            .reveals(|at| at.is_within(&actions::list()) && at.steps.len() > 1)
    }

    fn show(&mut self, ui: &mut Ui, context: &ViewContext) {
        let at = actions::list().index(context.selection.index);
        let Some(node) = context.documents().get(&at) else {
            if widgets::empty_state(
                ui,
                "An action is a named, typed operation, such as ApproveOrder.",
                "Add the first action",
            ) {
                context.emit(Command::NewAction);
            }
            return;
        };
        let name = node.text("name");
        let title = if name.is_empty() { "(no name)" } else { name };
        widgets::title(ui, title, "", |ui| buttons(ui, context));
        widgets::page(ui, node.id(), |ui| {
            context.problems(ui, &at);
            fields::identity(ui, context, &at, node);
            widgets::heading(ui, "Parameters", |ui| {
                if widgets::quiet(ui, Icon::Plus, "Add param") {
                    context.emit(Command::AddParam);
                }
            });
            params::list(ui, context, &at, "params", "Param");
            outcome_map::show(ui, context);
            widgets::heading(ui, "What it does", |_| {});
            fields::handler(ui, context, &at.key("handler"));
            fields::transition(ui, context, &at, node);
            access::show(ui, context, name);
        });
    }
}

fn buttons(ui: &mut Ui, context: &ViewContext) {
    ui.spacing_mut().item_spacing.x = 0.0;
    for (icon, label, command) in [
        (Icon::Trash2, "Delete action", Command::DeleteAction),
        (Icon::Copy, "Duplicate action", Command::DuplicateAction),
        (Icon::ArrowDown, "Move action down", Command::MoveActionDown),
        (Icon::ArrowUp, "Move action up", Command::MoveActionUp),
    ] {
        if widgets::icon_button(ui, icon, label, context.enabled(command)) {
            context.emit(command);
        }
    }
}
