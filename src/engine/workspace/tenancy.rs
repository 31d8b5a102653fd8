//! `gateway.json`: tenants, and each action's gateway settings.

use std::sync::Arc;

use indexmap::IndexMap;
use uuid::Uuid;

use super::fields::Fields;
use crate::document::Edit;
use crate::engine::coerce::Kind;
use crate::engine::diagnostic::Code;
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
    for definition in fields.nullable("tenants").objects() {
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
    for (name, field) in fields.nullable("actions").entries() {
        if let Some(settings) = field.object() {
            tenancy
                .actions
                .insert(name.into(), action_settings(&settings));
        }
    }
    tenancy
}

fn tenant(fields: &Fields) -> Tenant {
    let id: Uuid = fields
        .required("id", "tenant")
        .typed("A tenant's id is a UUID, for example 6f1c0a52-3c0e-4a57-9a43-0d6c2f6f8a11.")
        .unwrap_or_default();
    let name = fields.nullable("name").filled_text();
    let quotas = fields.nullable("quotas").object();
    Tenant {
        id: id.into(),
        label: name.map_or_else(|| id.to_string(), str::to_owned),
        allowed_actions: fields.nullable("allowed_actions").texts_to_match(),
        allowed_adapters: fields.nullable("allowed_adapters").texts_to_match(),
        allowed_permissions: fields.nullable("allowed_permissions").texts_to_match(),
        limits: quotas.as_ref().map(limits).unwrap_or_default(),
    }
}

fn limits(quotas: &Fields) -> [Option<u64>; 7] {
    let keys = QUOTAS.map(|quota| quota.key);
    for (key, field) in quotas.entries() {
        if !keys.contains(&key)
            && let Some(meant) = closest(key, keys)
        {
            let message = format!("{key} is not a quota, so it limits nothing");
            let fix = [Edit::RenameKey(field.at.clone(), meant.into())];
            quotas.report(
                field
                    .problem(Code::UnknownReference, message)
                    .fix(format!("Change to {meant}"), fix),
            );
        }
    }
    keys.map(|key| {
        let limit = quotas.nullable(key).limit(Kind::Integer)?;
        if limit < 0.0 || limit.fract() != 0.0 {
            quotas
                .report(quotas.refusal(key, format!("'{key}' must be a whole number, 0 or more")));
        }
        Some(limit as u64)
    })
}

fn action_settings(fields: &Fields) -> ActionSettings {
    ActionSettings {
        adapter: fields.nullable("adapter").filled_text().map(str::to_owned),
        side_effect_class: fields
            .nullable("side_effect_class")
            .typed(r#"Use ReadOnly, Filesystem, Network, External or {"Custom": "name"}."#),
        cost_estimate: fields
            .nullable("cost_estimate")
            .typed(r#"Write {"units": "…", "amount": 1}."#),
        required_permissions: fields.nullable("required_permissions").texts_to_match(),
        preconditions: fields.nullable("preconditions").texts_to_match(),
        postconditions: fields.nullable("postconditions").texts_to_match(),
    }
}
