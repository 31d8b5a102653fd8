//! A proposed action as edits to the catalog. They set single fields, and the handler is never one of them.

use serde_json::json;

use super::Flaw;
use super::shape::{ProposedAction, ProposedParam};
use crate::authoring::{Change, actions, trimmed_name};
use crate::condition::Fault;
use crate::document::{Edit, Json, Pointer};
use crate::engine::workspace::Workspace;

pub fn change(workspace: &Workspace, proposed: &ProposedAction) -> Result<Change, Flaw> {
    let name = match workspace.action(&proposed.name) {
        Some(action) => action.name.clone(),
        None => trimmed_name(&proposed.name),
    };
    let mut change = match workspace.action(&name) {
        // A second definition would take the place of the first, and so of its webhook.
        Some(_) => Change::default(),
        // As a grant, that name would open every action to the role.
        None if name == "*" => return Err(Fault::Missing("name").into()),
        None => actions::add_named(workspace, name.clone(), ""),
    };
    let with_action = workspace.recompile(&workspace.documents.edited(&change.edits));
    let action = with_action.action(&name).ok_or(Fault::Missing("name"))?;
    let fields = [
        ("object_type", json!(proposed.object_type)),
        ("description", json!(proposed.description)),
    ];
    change.edits.extend(set_given(&action.at, fields));
    for param in &proposed.params {
        match action.param(&param.name) {
            Some(old) => change.edits.extend(set_given(&old.at, param_fields(param))),
            None => {
                let name = ("name", trimmed_name(&param.name).into());
                let fields = [name].into_iter().chain(param_fields(param));
                let json: Json = fields.filter(|(_, value)| is_given(value)).collect();
                change.edits.push(Edit::push(action.at.key("params"), json));
            }
        }
    }
    Ok(change)
}

fn param_fields(param: &ProposedParam) -> [(&'static str, Json); 5] {
    [
        ("kind", json!(param.kind)),
        ("required", json!(param.required)),
        ("enum_values", json!(param.enum_values)),
        ("minimum", json!(param.minimum)),
        ("maximum", json!(param.maximum)),
    ]
}

/// A model that must fill in every field gives an empty one where it means nothing.
fn is_given(value: &Json) -> bool {
    ![Json::Null, json!(""), json!([])].contains(value)
}

fn set_given(
    at: &Pointer,
    fields: impl IntoIterator<Item = (&'static str, Json)>,
) -> impl Iterator<Item = Edit> {
    let given = fields.into_iter().filter(|(_, value)| is_given(value));
    given.map(|(key, value)| Edit::Set(at.key(key), value))
}
