//! `gateway.json`: tenants, and each action's gateway settings.

use std::sync::Arc;

use indexmap::IndexMap;
use uuid::Uuid;

use super::fields::{Fields, shown};
use crate::document::Edit;
use crate::engine::diagnostic::{Code, Diagnostic};
use crate::engine::gateway::tenants::{QUOTAS, Tenant};
use crate::engine::gateway::{CostEstimate, SideEffectClass, TenantId};
use crate::words::closest;

#[derive(Clone, Debug, Default, PartialEq)]
pub struct Tenancy {
    pub tenants: Vec<Arc<Tenant>>,
    pub actions: IndexMap<String, ActionSettings>,
}

#[derive(Clone, Debug, Default, PartialEq)]
pub struct ActionSettings {
    pub adapter: Option<String>,
    pub side_effect_class: Option<SideEffectClass>,
    pub cost_estimate: Option<CostEstimate>,
    pub required_permissions: Vec<String>,
    pub preconditions: Vec<String>,
    pub postconditions: Vec<String>,
}

impl Tenancy {
    /// By id or name; the first if none is asked for.
    pub fn tenant(&self, asked: Option<&str>) -> Option<&Arc<Tenant>> {
        let Some(asked) = asked else {
            return self.tenants.first();
        };
        let id = Uuid::parse_str(asked).ok().map(TenantId::from);
        self.tenants
            .iter()
            .find(|tenant| Some(tenant.id) == id || tenant.label == asked)
    }
}

pub fn compile(fields: &Fields) -> Tenancy {
    let mut tenancy = Tenancy::default();
    for definition in fields.objects("tenants") {
        let tenant = tenant(&definition);
        if tenancy
            .tenants
            .iter()
            .any(|earlier| earlier.id == tenant.id)
        {
            fields.report(definition.refusal("id", "Another tenant has this id"));
        }
        tenancy.tenants.push(Arc::new(tenant));
    }
    for (name, node, at) in fields.entries("actions") {
        tenancy.actions.extend(
            fields
                .within(node, at)
                .map(|settings| (name.into(), action_settings(&settings))),
        );
    }
    tenancy
}

fn tenant(fields: &Fields) -> Tenant {
    let id = Uuid::parse_str(fields.node.text("id")).unwrap_or_else(|_| {
        fields.report(
            fields
                .refusal("id", "A tenant's id must be a UUID")
                .help("For example 6f1c0a52-3c0e-4a57-9a43-0d6c2f6f8a11."),
        );
        Uuid::nil()
    });
    Tenant {
        id: id.into(),
        label: fields
            .text("name")
            .filter(|name| !name.is_empty())
            .map_or_else(|| id.to_string(), str::to_owned),
        allowed_actions: fields.texts("allowed_actions"),
        allowed_adapters: fields.texts("allowed_adapters"),
        allowed_permissions: fields.texts("allowed_permissions"),
        limits: fields
            .object("quotas")
            .map(|quotas| limits(&quotas))
            .unwrap_or_default(),
    }
}

fn limits(quotas: &Fields) -> [Option<u64>; 7] {
    let keys = QUOTAS.map(|quota| quota.key);
    for (key, _) in quotas
        .node
        .entries()
        .iter()
        .filter(|(key, _)| !keys.contains(&key.as_str()))
    {
        if let Some(meant) = closest(key, keys) {
            let problem = Diagnostic::new(
                Code::UnknownReference,
                quotas.at.entry(key),
                format!("{key} is not a quota, so it limits nothing"),
            );
            quotas.report(problem.fix(
                format!("Change to {meant}"),
                [Edit::RenameKey(quotas.at.entry(key), meant.into())],
            ));
        }
    }
    keys.map(|key| {
        let limit = quotas.number(key, |text| text.trim().parse().ok())?;
        if limit < 0.0 || limit.fract() != 0.0 {
            quotas
                .report(quotas.refusal(key, format!("'{key}' must be a whole number, 0 or more")));
        }
        Some(limit as u64)
    })
}

fn action_settings(fields: &Fields) -> ActionSettings {
    fn typed<T: serde::de::DeserializeOwned>(
        fields: &Fields,
        key: &'static str,
        help: &str,
    ) -> Option<T> {
        let node = fields.get(key)?;
        let refuse = |_| {
            fields.report(
                fields
                    .refusal(key, format!("'{key}' cannot be {}", shown(node)))
                    .help(help),
            )
        };
        serde_json::from_value(node.to_json()).map_err(refuse).ok()
    }
    ActionSettings {
        adapter: fields
            .text("adapter")
            .filter(|adapter| !adapter.is_empty())
            .map(str::to_owned),
        side_effect_class: typed(
            fields,
            "side_effect_class",
            r#"Use ReadOnly, Filesystem, Network, External or {"Custom": "name"}."#,
        ),
        cost_estimate: typed(
            fields,
            "cost_estimate",
            r#"Write {"units": "…", "amount": 1}."#,
        ),
        required_permissions: fields.texts("required_permissions"),
        preconditions: fields.texts("preconditions"),
        postconditions: fields.texts("postconditions"),
    }
}
