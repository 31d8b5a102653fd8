//! Tenants, their quotas, and each action's gateway settings.

use egui::Ui;
use serde_json::json;

use crate::app::context::ViewContext;
use crate::app::widgets::{self, Icon};
use crate::document::{DocKind, Edit, Node, Pointer};
use crate::engine::coerce::Kind;
use crate::engine::gateway::tenants::QUOTAS;

const ABOUT: &str =
    "The action gateway checks each call against its tenant's allow-lists and quotas.";

pub fn show(ui: &mut Ui, context: &ViewContext) {
    let (workspace, list) = (&context.workspace, DocKind::Gateway.key("tenants"));
    let add = || {
        context.append(&list, json!({
            "name": context.free_name(&list, "tenant"), "id": uuid::Uuid::new_v4(), "allowed_actions": workspace.catalog.actions.keys().collect::<Vec<_>>(),
            "allowed_adapters": ["none", "webhook"], "allowed_permissions": [], "quotas": {},
        }));
    };
    let Some(tenancy) = &workspace.tenancy else {
        widgets::title(ui, "Tenants", "", |_| {});
        if widgets::empty_state(ui, ABOUT, "Add a tenant") {
            add();
        }
        return;
    };
    widgets::title(
        ui,
        "Tenants",
        &format!("{ABOUT} These settings are never pushed."),
        |ui| {
            if widgets::quiet(ui, Icon::Plus, "Add tenant") {
                add();
            }
        },
    );
    widgets::page(ui, "tenants", |ui| {
        for (position, (at, node)) in context.documents().items(&list).iter().enumerate() {
            ui.push_id(node.id(), |ui| {
                widgets::card(ui, |ui| {
                    tenant(
                        ui,
                        context,
                        tenancy,
                        at,
                        &format!("Tenant {}", position + 1),
                    )
                })
            });
        }
        let about_actions = context.findings.alarms().filter(|listed| {
            listed
                .finding
                .at
                .is_within(&DocKind::Gateway.key("actions"))
        });
        about_actions.for_each(|listed| context.problem(ui, listed));
        widgets::hint(
            ui,
            "Each action's permissions and conditions are in its own form, under Access.",
        );
        super::remove_document(
            ui,
            context,
            DocKind::Gateway,
            "Remove the gateway",
            "Dry runs are now exactly the server's.",
        );
    });
}

fn tenant(
    ui: &mut Ui,
    context: &ViewContext,
    tenancy: &crate::engine::workspace::Tenancy,
    at: &Pointer,
    label: &str,
) {
    ui.horizontal(|ui| {
        context
            .field(&at.key("name"), format!("{label} name"))
            .hint("Name")
            .width(ui.available_width() - 34.0)
            .text(ui);
        if widgets::icon_button(ui, Icon::Trash2, &format!("Remove {label}"), Ok(())) {
            context.edit([Edit::Remove(at.clone())]);
        }
    });
    widgets::row(ui, "Id", |ui| {
        context.field(&at.key("id"), format!("{label} id")).text(ui);
        context.problems_of(ui, at, &["id", "name"]);
    });
    let settings = || tenancy.actions.values();
    widgets::row(ui, "Actions", |ui| {
        context.ticks(
            ui,
            &at.key("allowed_actions"),
            label,
            context.workspace.catalog.actions.keys().map(String::as_str),
        )
    });
    let adapters = ["none", "webhook"]
        .into_iter()
        .chain(settings().filter_map(|it| it.adapter.as_deref()));
    widgets::row(ui, "Adapters", |ui| {
        context.ticks(
            ui,
            &at.key("allowed_adapters"),
            &format!("{label} adapter"),
            adapters,
        )
    });
    widgets::row(ui, "Permissions", |ui| {
        context.chips(
            ui,
            &at.key("allowed_permissions"),
            &format!("{label} permission"),
            "permission",
        )
    });
    widgets::row(ui, "Quotas", |ui| {
        for quota in &QUOTAS {
            ui.horizontal(|ui| {
                context
                    .field(
                        &at.key("quotas").key(quota.key),
                        format!("{label}: {}", quota.label),
                    )
                    .hint("no limit")
                    .width(84.0)
                    .number(ui, Kind::Integer);
                widgets::line(ui, quota.label);
            });
        }
        context
            .findings
            .alarms()
            .filter(|listed| listed.finding.at.is_within(&at.key("quotas")))
            .for_each(|listed| context.problem(ui, listed));
    });
}

pub fn action_settings(ui: &mut Ui, context: &ViewContext, action: &str) {
    let at = DocKind::Gateway.key("actions").entry(action);
    widgets::row(ui, "Permissions", |ui| {
        context.chips(
            ui,
            &at.key("required_permissions"),
            "Required permission",
            "permission",
        )
    });
    widgets::row(ui, "Preconditions", |ui| {
        context.chips(ui, &at.key("preconditions"), "Precondition", "condition")
    });
    widgets::row(ui, "Postconditions", |ui| {
        context.chips(ui, &at.key("postconditions"), "Postcondition", "condition")
    });
    context.text_row(
        ui,
        "Adapter",
        &at.key("adapter"),
        context
            .workspace
            .action(action)
            .map_or("none", |action| action.handler_kind()),
    );
    widgets::row(ui, "Side effect", |ui| {
        let class = at.key("side_effect_class");
        let current = context.documents().get(&class);
        let is_custom = current.is_some_and(Node::is_object);
        ui.horizontal(|ui| {
            let shown = if is_custom {
                "Custom"
            } else {
                current.and_then(Node::as_str).unwrap_or("External")
            };
            match widgets::choose_name(
                ui,
                "Side effect",
                shown,
                120.0,
                ["ReadOnly", "Filesystem", "Network", "External", "Custom"],
            ) {
                Some("Custom") if !is_custom => {
                    context.edit([Edit::Set(class.clone(), json!({"Custom": "name"}))])
                }
                Some(name) if name != shown => context.edit([Edit::set(class.clone(), name)]),
                _ => {}
            }
            if is_custom {
                let name = class.key("Custom");
                context
                    .field(&name.clone(), "Custom side effect")
                    .custom(ui, move |_, text| [Edit::set(name, text)].into());
            }
        });
        context.problems(ui, &class);
    });
}
