//! What a server shows of a stored document, and what it keeps without showing.

use indexmap::IndexMap;
use serde_json::{Map, json};

use super::with_optional;
use crate::document::{DocKind, Json, Node, Pointer};
use crate::engine::coerce::{Param, number_json};
use crate::engine::workspace::{Action, Machine, Workspace};

/// As much of a document as a server shows, in its spelling and without the version, which can repeat.
pub fn visible(workspace: &Workspace, kind: DocKind) -> Option<Json> {
    let body = workspace.documents.body(kind)?;
    let name = |default: &str| field(body, "name", default);
    Some(match kind {
        DocKind::Actions => {
            let actions: Json = workspace
                .actions()
                .map(|it| action(workspace, it))
                .collect();
            json!({"name": name("actions"), "actions": actions})
        }
        DocKind::Ontology => json!({
            "name": name(""),
            "object_types": by_name(body, "object_types", object_type),
            "link_types": by_name(body, "link_types", link_type),
        }),
        DocKind::Rules => {
            let policy = workspace.policy.as_ref()?;
            json!({"enabled": policy.enabled, "model_id": policy.model_id, "concepts": field(body, "concepts", json!({})), "dsl": policy.text})
        }
        DocKind::Rbac => {
            let roles = workspace.roles.as_ref()?.iter().map(|(name, role)| {
                let grants: Json = role.grants.iter().map(ToString::to_string).collect();
                (name, grants)
            });
            json!({"name": name("rbac"), "roles": roles.collect::<Json>()})
        }
        DocKind::Lifecycle => {
            let machines = workspace
                .machines
                .iter()
                .map(|(name, it)| (name, machine(workspace, it)));
            json!({"name": name("lifecycle"), "machines": machines.collect::<Json>()})
        }
        _ => return None,
    })
}

/// The parts of a document that a server keeps and never shows, where they are not its defaults.
pub fn hidden(workspace: &Workspace, kind: DocKind) -> Map<String, Json> {
    let documents = &workspace.documents;
    match kind {
        DocKind::Rbac => {
            let default_deny = documents
                .get(&kind.key("default_deny"))
                .filter(|it| !it.is_truthy())
                .map(|_| ("default_deny".into(), false.into()));
            let rebac = documents
                .entries(&kind.key("roles"))
                .iter()
                .filter_map(|(name, role)| {
                    let grants = Some(relationship_grants(role)).filter(|it| !it.is_empty())?;
                    Some((format!("{name}.rebac"), grants.into()))
                });
            default_deny.into_iter().chain(rebac).collect()
        }
        DocKind::Lifecycle => workspace
            .machines
            .iter()
            .filter(|(_, machine)| machine.prop != "state")
            .map(|(name, machine)| (format!("{name}.prop"), machine.prop.as_str().into()))
            .collect(),
        _ => Map::new(),
    }
}

/// Those among a role's ordinary grants, and those under its `rebac`.
fn relationship_grants(role: &Node) -> Vec<Json> {
    let listed = role.get("grants").unwrap_or(role).items();
    let among_grants = listed.iter().filter(|grant| grant.get("via").is_some());
    among_grants
        .chain(items(role, "rebac"))
        .map(Node::to_json)
        .collect()
}

fn field(node: &Node, key: &str, default: impl Into<Json>) -> Json {
    node.get(key).map_or_else(|| default.into(), Node::to_json)
}

fn written(workspace: &Workspace, at: &Pointer) -> Json {
    workspace.documents.get(at).map(Node::to_json).into()
}

fn items<'a>(node: &'a Node, key: &str) -> &'a [Node] {
    node.get(key).map_or(&[], Node::items)
}

/// A server keeps definitions by name, so the last one wins, in the first one's place.
fn by_name(node: &Node, key: &str, show: fn(&Node) -> Json) -> Json {
    let named: IndexMap<&str, &Node> = items(node, key)
        .iter()
        .map(|it| (it.text("name"), it))
        .collect();
    named.into_values().map(show).collect()
}

pub fn action(workspace: &Workspace, action: &Action) -> Json {
    let mut json = with_optional(
        json!({"name": action.name}),
        [
            ("object_type", json!(action.object_type)),
            (
                "relation_type",
                written(workspace, &action.at.key("relation_type")),
            ),
            ("description", json!(action.description)),
            ("effect", json!(action.effect)),
            ("policy_ref", json!(action.policy_ref)),
        ],
    );
    json["params"] = action.params.iter().map(param).collect();
    json["handler"] = handler(workspace, action);
    let transition = action
        .to_param
        .as_ref()
        .map(|name| json!({"to_param": name}));
    with_optional(json, [("transition", transition.into())])
}

fn param(param: &Param) -> Json {
    with_optional(
        json!({"name": param.name, "kind": param.kind.name(), "required": param.required}),
        [
            ("description", json!(param.description)),
            ("enum_values", json!(param.values)),
            ("minimum", param.minimum.map(number_json).into()),
            ("maximum", param.maximum.map(number_json).into()),
        ],
    )
}

/// A handler of kind `none` keeps its webhook's settings, ready to be switched on again.
fn handler(workspace: &Workspace, action: &Action) -> Json {
    let setting = |key: &'static str| workspace.documents.get(&action.at.key("handler").key(key));
    let text = |key: &'static str| setting(key).and_then(Node::as_str);
    with_optional(
        json!({"kind": action.handler_kind()}),
        [
            ("url", text("url").into()),
            ("method", text("method").filter(|it| *it != "POST").into()),
            (
                "allow_internal",
                setting("allow_internal")
                    .is_some_and(Node::is_truthy)
                    .into(),
            ),
        ],
    )
}

fn object_type(it: &Node) -> Json {
    json!({"name": it.text("name"), "description": it.text("description"), "properties": by_name(it, "properties", property)})
}

fn link_type(it: &Node) -> Json {
    json!({
        "name": it.text("name"),
        "source_types": field(it, "source_types", json!([])),
        "target_types": field(it, "target_types", json!([])),
        "cardinality": field(it, "cardinality", "N:M"),
        "directed": it.get("directed").is_none_or(Node::is_truthy),
        "description": it.text("description"),
        "properties": by_name(it, "properties", property),
    })
}

fn property(it: &Node) -> Json {
    let required = it.get("required").is_some_and(Node::is_truthy);
    let optional = ["description", "enum_values", "minimum", "maximum"]
        .map(|key| (key, field(it, key, Json::Null)));
    with_optional(
        json!({"name": it.text("name"), "kind": it.text("kind")}),
        [("required", required.into())].into_iter().chain(optional),
    )
}

fn machine(workspace: &Workspace, machine: &Machine) -> Json {
    let transitions = machine.transitions.iter().map(|it| {
        // The server makes a list of it, and the list of a text is its characters.
        let requires = match written(workspace, &it.at.key("requires")) {
            Json::String(text) => text.chars().map(String::from).collect(),
            other => other,
        };
        with_optional(
            json!({"from": it.from, "to": it.to}),
            [("roles", json!(it.roles)), ("requires", requires)],
        )
    });
    let initial = workspace
        .documents
        .get(&machine.at.key("initial"))
        .map_or(json!(""), Node::to_json);
    json!({"states": machine.states, "initial": initial, "transitions": transitions.collect::<Json>()})
}
