//! The form for one action.

use egui::Ui;
use serde_json::json;

use super::{params, tenants};
use crate::app::App;
use crate::app::commands::Command;
use crate::app::context::ViewContext;
use crate::app::widgets::{self, Icon};
use crate::authoring::{actions, rename};
use crate::document::{DocKind, Edit, Node, Pointer};

impl App {
    pub(super) fn action_view(&mut self, ui: &mut Ui, context: &ViewContext) {
        let at = actions::list().index(self.selection.1);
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
        widgets::title(
            ui,
            if name.is_empty() { "(no name)" } else { name },
            "",
            |ui| {
                ui.spacing_mut().item_spacing.x = 0.0;
                for (icon, label, command) in [
                    (Icon::Trash2, "Delete action", Command::DeleteAction),
                    (Icon::Copy, "Duplicate action", Command::DuplicateAction),
                    (Icon::ArrowDown, "Move action down", Command::MoveActionDown),
                    (Icon::ArrowUp, "Move action up", Command::MoveActionUp),
                ] {
                    if widgets::icon_button(ui, icon, label, self.enabled(command)) {
                        context.emit(command);
                    }
                }
            },
        );
        widgets::page(ui, node.id(), |ui| {
            context.problems(ui, &at);
            identity(ui, context, &at, node);
            widgets::heading(ui, "Parameters", |ui| {
                if widgets::quiet(ui, Icon::Plus, "Add param") {
                    context.emit(Command::AddParam);
                }
            });
            params::list(ui, context, &at, "params", "Param");
            self.outcome_map(ui, context);
            widgets::heading(ui, "What it does", |_| {});
            handler(ui, context, &at.key("handler"));
            transition(ui, context, &at, node);
            access(ui, context, name);
        });
    }
}

fn identity(ui: &mut Ui, context: &ViewContext, at: &Pointer, node: &Node) {
    widgets::row(ui, "Name", |ui| {
        let place = at.clone();
        // Nothing depends yet on the edge keyword of an action that was never saved.
        let is_saved = context
            .saved
            .items(&actions::list())
            .iter()
            .any(|(_, saved)| saved.id() == node.id());
        context
            .field(&at.key("name"), "Name")
            .custom(ui, move |workspace, name| {
                let mut change = rename::action(workspace, &place, name);
                change.remark.take_if(|_| !is_saved);
                change
            });
        context.problems(ui, &at.key("name"));
    });
    context.text_row(ui, "Description", &at.key("description"), "What it is for");
    widgets::row(ui, "Object type", |ui| {
        let (workspace, object_type) = (&context.workspace, at.key("object_type"));
        let used = workspace
            .actions()
            .map(|action| &action.object_type)
            .filter(|_| workspace.object_types.is_none());
        let known: indexmap::IndexSet<&str> = workspace
            .object_types
            .iter()
            .flat_map(|types| types.iter())
            .chain(used)
            .map(String::as_str)
            .filter(|name| !name.is_empty())
            .collect();
        ui.horizontal(|ui| {
            ui.spacing_mut().item_spacing.x = 4.0;
            context
                .field(&object_type, "Object type")
                .hint("Any object")
                .width(ui.available_width() - if known.is_empty() { 0.0 } else { 40.0 })
                .text(ui);
            if let Some(picked) = (!known.is_empty())
                .then(|| widgets::choose_name(ui, "Choose an object type", "", 30.0, known))
                .flatten()
            {
                context.edit([Edit::set(object_type.clone(), picked)]);
            }
        });
        context.problems(ui, &object_type);
    });
    context.text_row(
        ui,
        "Edge keyword",
        &at.key("relation_type"),
        &node.text("name").to_uppercase(),
    );
    context.text_row(
        ui,
        "Effect",
        &at.key("effect"),
        "A few words for the audit trail",
    );
    context.text_row(
        ui,
        "Policy",
        &at.key("policy_ref"),
        "The policy that it falls under",
    );
}

fn handler(ui: &mut Ui, context: &ViewContext, at: &Pointer) {
    let kind = context
        .documents()
        .get(&at.key("kind"))
        .and_then(Node::as_str)
        .unwrap_or("none");
    let kinds = [("none", "Record only"), ("webhook", "Call a webhook")];
    widgets::row(ui, "Handler", |ui| {
        let shown = kinds
            .iter()
            .find(|(name, _)| *name == kind)
            .map_or(kind, |(_, label)| label);
        if let Some(picked) = widgets::choose(ui, "Handler", shown, 160.0, kinds) {
            let is_untouched = picked == "none"
                && context.saved.get(at).is_none()
                && context.documents().entries(at).len() <= 1;
            context.edit([if is_untouched {
                Edit::Remove(at.clone())
            } else {
                Edit::set(at.key("kind"), picked)
            }]);
        }
        context.problems(ui, at);
        context.problems(ui, &at.key("kind"));
    });
    if kind == "webhook" {
        context.text_row(ui, "Url", &at.key("url"), "https://example.com/hook");
        widgets::row(ui, "Method", |ui| {
            ui.horizontal_wrapped(|ui| {
                context.choice(
                    ui,
                    &at.key("method"),
                    "Method",
                    "POST",
                    90.0,
                    ["POST", "PUT", "PATCH", "DELETE", "GET"],
                );
                context.flag(
                    ui,
                    &at.key("allow_internal"),
                    "Allow internal addresses",
                    "Allow internal addresses",
                    false,
                );
            });
            context.problems_of(ui, at, &["method", "allow_internal"]);
        });
    }
}

fn transition(ui: &mut Ui, context: &ViewContext, at: &Pointer, node: &Node) {
    const STAYS: &str = "Does not move its object";
    let transition = at.key("transition");
    let moves = |param: &str| format!("Moves it to the state in {param}");
    widgets::row(ui, "Lifecycle", |ui| {
        let shown = node
            .get("transition")
            .filter(|it| it.is_truthy())
            .map_or(STAYS.into(), |it| moves(it.text("to_param")));
        let params = node
            .get("params")
            .into_iter()
            .flat_map(Node::items)
            .map(|param| param.text("name"));
        match widgets::choose(
            ui,
            "Lifecycle",
            &shown,
            260.0,
            [(None, STAYS.into())]
                .into_iter()
                .chain(params.map(|name| (Some(name), moves(name)))),
        ) {
            Some(Some(name)) if node.get("transition").is_some_and(Node::is_object) => {
                context.edit([Edit::set(transition.key("to_param"), name)])
            }
            Some(Some(name)) => {
                context.edit([Edit::Set(transition.clone(), json!({"to_param": name}))])
            }
            Some(None) => context.edit([Edit::Remove(transition.clone())]),
            None => {}
        }
        context.problems(ui, &transition);
        context.problems(ui, &transition.key("to_param"));
    });
}

fn access(ui: &mut Ui, context: &ViewContext, name: &str) {
    let workspace = &context.workspace;
    if workspace.roles.is_none() && workspace.tenancy.is_none() {
        return;
    }
    widgets::heading(ui, "Access", |_| {});
    if let Some(roles) = &workspace.roles {
        widgets::row(ui, "Roles", |ui| {
            ui.horizontal_wrapped(|ui| {
                roles
                    .keys()
                    .for_each(|role| super::roles::grant_box(ui, context, role, name, role))
            })
        });
    }
    let tenants = context.documents().items(&DocKind::Gateway.key("tenants"));
    if let Some(tenancy) = workspace.tenancy.as_ref() {
        let ticks = |ui: &mut Ui| {
            for ((at, _), tenant) in tenants.iter().zip(&tenancy.tenants) {
                let is_allowed = tenant.allowed_actions.iter().any(|allowed| allowed == name);
                if let Some(is_allowed) = widgets::checkbox(
                    ui,
                    &tenant.label,
                    &format!("Allow for {}", tenant.label),
                    is_allowed,
                ) {
                    context.edit(actions::set_listed(
                        workspace,
                        &at.key("allowed_actions"),
                        name,
                        is_allowed,
                    ));
                }
            }
        };
        if !tenants.is_empty() {
            widgets::row(ui, "Tenants", |ui| ui.horizontal_wrapped(ticks));
        }
        tenants::action_settings(ui, context, name);
    }
}
