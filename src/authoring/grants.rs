//! Which roles and tenants may use an action.

use super::set_listed;
use crate::document::{DocKind, Edit, Pointer};
use crate::engine::workspace::Workspace;

/// Where tenants' allow-lists name this action.
pub fn allowances(workspace: &Workspace, name: &str) -> Vec<Pointer> {
    let documents = &workspace.documents;
    let allowed = documents
        .items(&DocKind::Gateway.key("tenants"))
        .into_iter()
        .flat_map(|(at, _)| documents.items(&at.key("allowed_actions")));
    allowed
        .filter(|(_, node)| node.as_str() == Some(name))
        .map(|(at, _)| at)
        .collect()
}

/// Opens the action `name` to the tenants that may use `original`.
pub fn allow_alike(workspace: &Workspace, original: &str, name: &str) -> Vec<Edit> {
    let allow = |mut allowance: Pointer| {
        allowance.steps.pop();
        Edit::push(allowance, name)
    };
    allowances(workspace, original)
        .into_iter()
        .map(allow)
        .collect()
}

/// `target` is an action's name, or `*`. Revoking a grant of every verb keeps the other verbs.
pub fn set_grant(workspace: &Workspace, role: &str, target: &str, is_granted: bool) -> Vec<Edit> {
    let Some(role) = workspace.roles.as_ref().and_then(|roles| roles.get(role)) else {
        return Vec::new();
    };
    if is_granted {
        return role
            .grant_for(target)
            .is_none()
            .then(|| Edit::push(role.grants_at.clone(), format!("invoke:{target}")))
            .into_iter()
            .collect();
    }
    let mut edits = Vec::new();
    for grant in role
        .grants
        .iter()
        .rev()
        .filter(|grant| grant.is_for_invoking() && grant.target == target)
    {
        edits.push(Edit::Remove(grant.at.clone()));
        let others = ["create", "update", "delete", "read"]
            .into_iter()
            .filter(|_| grant.verb == "*");
        edits.extend(
            others.map(|verb| Edit::push(role.grants_at.clone(), format!("{verb}:{target}"))),
        );
    }
    edits
}

/// Takes an action that is deleted out of the grants, the gateway's settings and the accepted findings.
pub fn forget_action(workspace: &Workspace, name: &str) -> Vec<Edit> {
    let mut edits = Vec::new();
    edits.extend(
        workspace
            .role_names()
            .into_iter()
            .flat_map(|role| set_grant(workspace, role, name, false))
            .filter(|edit| matches!(edit, Edit::Remove(_))),
    );
    edits.extend(
        allowances(workspace, name)
            .into_iter()
            .rev()
            .map(Edit::Remove),
    );
    edits.push(Edit::Remove(DocKind::Gateway.key("actions").entry(name)));
    for acceptance in &workspace.settings.accepted {
        edits.extend(set_listed(
            workspace,
            &acceptance.at.key("actions"),
            name,
            false,
        ));
    }
    edits
}
