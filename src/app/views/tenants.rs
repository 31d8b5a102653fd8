//! Tenants, their quotas, and each action's gateway settings.

use egui::Ui;
use serde_json::json;

use crate::app::form::Form;
use crate::app::kit::{self, Icon};
use crate::document::{DocKind, Edit, Node, Pointer};
use crate::engine::coerce::Kind;
use crate::engine::gateway::tenants::QUOTAS;

const ABOUT: &str =
    "The action gateway checks each call against its tenant's allow-lists and quotas.";

pub fn show(ui: &mut Ui, form: &Form) {
    let (workspace, list) = (&form.workspace, DocKind::Gateway.key("tenants"));
    let add = || {
        form.append(&list, json!({
            "name": form.free_name(&list, "tenant"), "id": uuid::Uuid::new_v4(), "allowed_actions": workspace.catalog.actions.keys().collect::<Vec<_>>(),
            "allowed_adapters": ["none", "webhook"], "allowed_permissions": [], "quotas": {},
        }));
    };
    let Some(tenancy) = &workspace.tenancy else {
        kit::title(ui, "Tenants", "", |_| {});
        if kit::empty_state(ui, ABOUT, "Add a tenant") {
            add();
        }
        return;
    };
    kit::title(
        ui,
        "Tenants",
        &format!("{ABOUT} These settings are never pushed."),
        |ui| {
            if kit::quiet(ui, Icon::Plus, "Add tenant") {
                add();
            }
        },
    );
    kit::page(ui, "tenants", |ui| {
        for (position, (at, node)) in form.documents().items(&list).iter().enumerate() {
            ui.push_id(node.id(), |ui| {
                kit::card(ui, |ui| {
                    tenant(ui, form, tenancy, at, &format!("Tenant {}", position + 1))
                })
            });
        }
        let about_actions = form.findings.alarms().filter(|listed| {
            listed
                .finding
                .at
                .is_within(&DocKind::Gateway.key("actions"))
        });
        about_actions.for_each(|listed| form.problem(ui, listed));
        kit::hint(
            ui,
            "Each action's permissions and conditions are in its own form, under Access.",
        );
        super::remove_document(
            ui,
            form,
            DocKind::Gateway,
            "Remove the gateway",
            "Dry runs are now exactly the server's.",
        );
    });
}

fn tenant(
    ui: &mut Ui,
    form: &Form,
    tenancy: &crate::engine::workspace::Tenancy,
    at: &Pointer,
    label: &str,
) {
    ui.horizontal(|ui| {
        form.field(&at.key("name"), format!("{label} name"))
            .hint("Name")
            .width(ui.available_width() - 34.0)
            .text(ui);
        if kit::icon_button(ui, Icon::Trash2, &format!("Remove {label}"), Ok(())) {
            form.edit([Edit::Remove(at.clone())]);
        }
    });
    kit::row(ui, "Id", |ui| {
        form.field(&at.key("id"), format!("{label} id")).text(ui);
        form.problems_of(ui, at, &["id", "name"]);
    });
    let settings = || tenancy.actions.values();
    kit::row(ui, "Actions", |ui| {
        form.ticks(
            ui,
            &at.key("allowed_actions"),
            label,
            form.workspace.catalog.actions.keys().map(String::as_str),
        )
    });
    let adapters = ["none", "webhook"]
        .into_iter()
        .chain(settings().filter_map(|it| it.adapter.as_deref()));
    kit::row(ui, "Adapters", |ui| {
        form.ticks(
            ui,
            &at.key("allowed_adapters"),
            &format!("{label} adapter"),
            adapters,
        )
    });
    kit::row(ui, "Permissions", |ui| {
        form.chips(
            ui,
            &at.key("allowed_permissions"),
            &format!("{label} permission"),
            "permission",
        )
    });
    kit::row(ui, "Quotas", |ui| {
        for quota in &QUOTAS {
            ui.horizontal(|ui| {
                form.field(
                    &at.key("quotas").key(quota.key),
                    format!("{label}: {}", quota.label),
                )
                .hint("no limit")
                .width(84.0)
                .number(ui, Kind::Integer);
                kit::line(ui, quota.label);
            });
        }
        form.findings
            .alarms()
            .filter(|listed| listed.finding.at.is_within(&at.key("quotas")))
            .for_each(|listed| form.problem(ui, listed));
    });
}

pub fn action_settings(ui: &mut Ui, form: &Form, action: &str) {
    let at = DocKind::Gateway.key("actions").entry(action);
    kit::row(ui, "Permissions", |ui| {
        form.chips(
            ui,
            &at.key("required_permissions"),
            "Required permission",
            "permission",
        )
    });
    kit::row(ui, "Preconditions", |ui| {
        form.chips(ui, &at.key("preconditions"), "Precondition", "condition")
    });
    kit::row(ui, "Postconditions", |ui| {
        form.chips(ui, &at.key("postconditions"), "Postcondition", "condition")
    });
    form.text_row(
        ui,
        "Adapter",
        &at.key("adapter"),
        form.workspace
            .action(action)
            .map_or("none", |action| action.handler_kind()),
    );
    kit::row(ui, "Side effect", |ui| {
        let class = at.key("side_effect_class");
        let current = form.documents().get(&class);
        let is_custom = current.is_some_and(Node::is_object);
        ui.horizontal(|ui| {
            let shown = if is_custom {
                "Custom"
            } else {
                current.and_then(Node::as_str).unwrap_or("External")
            };
            match kit::choose_name(
                ui,
                "Side effect",
                shown,
                120.0,
                ["ReadOnly", "Filesystem", "Network", "External", "Custom"],
            ) {
                Some("Custom") if !is_custom => {
                    form.edit([Edit::Set(class.clone(), json!({"Custom": "name"}))])
                }
                Some(name) if name != shown => form.edit([Edit::set(class.clone(), name)]),
                _ => {}
            }
            if is_custom {
                let name = class.key("Custom");
                form.field(&name.clone(), "Custom side effect")
                    .custom(ui, move |_, text| [Edit::set(name, text)].into());
            }
        });
        form.problems(ui, &class);
    });
}
