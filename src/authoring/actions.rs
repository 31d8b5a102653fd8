//! Adding, copying and deleting actions.

use serde_json::json;

use super::grants::{allow_alike, forget_action};
pub use super::grants::{allowances, set_grant};
use super::{Change, guarantees, table};
use crate::document::{DocKind, Edit, Json, Pointer, Step};
use crate::engine::workspace::{Action, Workspace};
use crate::words::{count_of, list_of, unused_name};

pub fn list() -> Pointer {
    DocKind::Actions.key("actions")
}

pub fn free_name(workspace: &Workspace, stem: &str) -> String {
    unused_name(stem, "", |name| workspace.action(name).is_some())
}

/// A new action is opened to the default role and the first tenant, so that its first dry run is not a refusal.
pub fn add(workspace: &Workspace, object_type: &str) -> Change {
    add_named(workspace, free_name(workspace, "NewAction"), object_type)
}

pub fn add_named(workspace: &Workspace, name: String, object_type: &str) -> Change {
    let mut change = Change::from([Edit::push(
        list(),
        json!({"name": name, "object_type": object_type, "params": [], "handler": {"kind": "none"}}),
    )]);
    let mut opened = Vec::new();
    if let Some(role) = workspace
        .settings
        .default_role
        .as_ref()
        .filter(|role| !workspace.may_invoke(Some(role), &name))
    {
        change.edits.extend(set_grant(workspace, role, &name, true));
        opened.push(format!("the role {role}"));
    }
    if let Some(tenant) = workspace
        .tenancy
        .as_ref()
        .and_then(|tenancy| tenancy.tenants.first())
    {
        change.edits.push(Edit::push(
            DocKind::Gateway
                .key("tenants")
                .index(0)
                .key("allowed_actions"),
            name,
        ));
        opened.push(format!("the tenant {}", tenant.label));
    }
    change.remark = (!opened.is_empty()).then(|| {
        format!(
            "The new action is open to {}. Change that under Access.",
            list_of(opened, "and")
        )
    });
    change
}

/// A copy under `name` at `position`, with the same gateway settings and no grants.
pub fn copy(
    workspace: &Workspace,
    at: &Pointer,
    name: &str,
    position: usize,
    adjust: impl FnOnce(&mut Json),
) -> Vec<Edit> {
    let Some(original) = workspace.documents.get(at).filter(|node| node.is_object()) else {
        return Vec::new();
    };
    let mut json = original.to_json();
    json["name"] = name.into();
    adjust(&mut json);
    let mut edits = vec![Edit::Insert(list(), position, json)];
    edits.extend(allow_alike(workspace, original.text("name"), name));
    let settings = DocKind::Gateway.key("actions");
    edits.extend(
        workspace
            .documents
            .get(&settings.entry(original.text("name")))
            .map(|own| Edit::Set(settings.entry(name), own.to_json())),
    );
    edits
}

pub fn duplicate(workspace: &Workspace, index: usize) -> Change {
    let at = list().index(index);
    let original = workspace.documents.text(&at.key("name"));
    let name = free_name(workspace, &format!("{original}Copy"));
    let mut edits = copy(workspace, &at, &name, index + 1, |_| {});
    for role in workspace
        .role_names()
        .into_iter()
        .filter(|role| workspace.grant(Some(role), original).is_some())
    {
        edits.extend(set_grant(workspace, role, &name, true));
    }
    edits.into()
}

pub fn delete(workspace: &Workspace, index: usize) -> Change {
    let at = list().index(index);
    let name = workspace.documents.text(&at.key("name"));
    let mut edits = vec![Edit::Remove(at)];
    let mut deleted = name.to_owned();
    if workspace
        .documents
        .items(&list())
        .iter()
        .filter(|(_, node)| node.text("name") == name)
        .count()
        == 1
    {
        edits.extend(forget_action(workspace, name));
        if let Some(action) = workspace.action(name) {
            let (of_rules, rows) = table::remove_all(workspace, action);
            edits.extend(of_rules);
            if rows > 0 {
                deleted += &format!(" and its {}", count_of(rows, "row"));
            }
        }
        let (of_guarantees, removed) = guarantees::without_action(workspace, name);
        edits.extend(of_guarantees);
        if !removed.is_empty() {
            let noun = if removed.len() == 1 {
                "guarantee"
            } else {
                "guarantees"
            };
            let names = list_of(removed.iter().map(|name| format!("'{name}'")), "and");
            deleted += &format!(", and with it the {noun} {names}");
        }
    }
    let remark = format!("Deleted {deleted}. Undo brings it back.");
    Change {
        edits,
        remark: Some(remark),
    }
}

pub fn index_of(action: &Action) -> usize {
    if let Some(Step::Index(index)) = action.at.steps.last() {
        *index
    } else {
        0
    }
}
