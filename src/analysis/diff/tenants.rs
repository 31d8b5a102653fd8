//! What a change does to the gateway's tenants. A server has no gateway, so none of this is a change of verdict.

use indexmap::IndexSet;

use crate::engine::rules::similarity::Scoring;
use crate::engine::sandbox::{Call, Sandbox};
use crate::engine::workspace::{Action, Workspace};

#[derive(Clone, Debug, PartialEq, serde::Serialize)]
#[serde(untagged)]
pub enum TenantChange {
    /// With no tenant, it is about callers that name none of those listed.
    Access {
        tenant: Option<String>,
        is_gain: bool,
        actions: Vec<String>,
    },
    Preconditions {
        action: String,
        old: Vec<String>,
        new: Vec<String>,
    },
}

fn preconditions(workspace: &Workspace, action: &Action) -> Vec<String> {
    let settings = workspace.action_settings(&action.name);
    settings
        .map(|it| it.preconditions.clone())
        .unwrap_or_default()
}

/// With every precondition met, and no quota used.
fn is_allowed(workspace: &Workspace, tenant: Option<&String>, action: &Action) -> bool {
    let call = Call {
        // No tenant can have an empty name.
        tenant: Some(tenant.cloned().unwrap_or_default()),
        satisfied_preconditions: preconditions(workspace, action),
        quota_usage: [("actions".into(), 0)].into(),
        ..Call::default()
    };
    Sandbox::default()
        .pipeline(workspace, &Scoring::default())
        .is_cleared(action, &call)
}

/// For the actions that both versions have.
pub fn changes(old: &Workspace, new: &Workspace) -> Vec<TenantChange> {
    let tenancies = Vec::from_iter(old.tenancy.iter().chain(&new.tenancy));
    if tenancies.is_empty() {
        return Vec::new();
    }
    let kept: Vec<_> = old
        .actions()
        .filter_map(|before| Some((before, new.action(&before.name)?)))
        .collect();
    let tenants: IndexSet<&String> = tenancies
        .iter()
        .flat_map(|it| &it.tenants)
        .map(|it| &it.label)
        .collect();
    let mut found = Vec::new();
    for tenant in tenants.into_iter().map(Some).chain([None]) {
        let (mut lost, mut gained) = (Vec::new(), Vec::new());
        for (before, after) in &kept {
            match (
                is_allowed(old, tenant, before),
                is_allowed(new, tenant, after),
            ) {
                (false, true) => gained.push(after.name.clone()),
                (true, false) => lost.push(after.name.clone()),
                _ => {}
            }
        }
        for (is_gain, actions) in [(true, gained), (false, lost)] {
            if !actions.is_empty() {
                found.push(TenantChange::Access {
                    tenant: tenant.cloned(),
                    is_gain,
                    actions,
                });
            }
        }
    }
    for (before, after) in kept {
        let (old, new) = (preconditions(old, before), preconditions(new, after));
        if IndexSet::<_>::from_iter(&old) != IndexSet::<_>::from_iter(&new) {
            found.push(TenantChange::Preconditions {
                action: after.name.clone(),
                old,
                new,
            });
        }
    }
    found
}
