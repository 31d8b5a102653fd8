//! Documents as the server's GET routes show them, and back again.

mod shown;
#[cfg(test)]
mod tests;

use std::collections::BTreeSet;
use std::sync::Arc;

use serde_json::json;
pub use shown::{action, hidden, visible};

use crate::document::{DocKind, Json, Node};
use crate::engine::workspace::{Action, Workspace};

/// Adds the keys whose values are not empty.
fn with_optional(mut json: Json, optional: impl IntoIterator<Item = (&'static str, Json)>) -> Json {
    for (key, value) in optional {
        if value.is_number() || Node::from_json(&value).is_truthy() {
            json[key] = value;
        }
    }
    json
}

/// The reply to `GET /<document>`.
pub fn summary(workspace: &Workspace, kind: DocKind, name: &str) -> Json {
    let mut whole = visible(workspace, kind).unwrap_or_default();
    let version = whole
        .is_object()
        .then(|| workspace.documents.version(kind).unwrap_or(1));
    let details = match kind {
        DocKind::Actions => json!({"actions": brief_actions(workspace, &whole)}),
        DocKind::Ontology => brief_ontology(&whole),
        DocKind::Rbac => json!({"roles": brief_roles(&whole)}),
        DocKind::Lifecycle => json!({"machines": part(&whole, "machines", json!({}))}),
        _ => brief_rules(workspace, &whole),
    };
    let mut reply = json!({"workspace": name, "exists": whole.is_object(), "name": whole["name"], "version": version});
    for (key, value) in details.as_object().into_iter().flatten() {
        reply[key] = value.clone();
    }
    if let Some(document) = whole.as_object_mut() {
        document.shift_insert(1, "version".into(), version.into());
    }
    if let (DocKind::Actions | DocKind::Ontology, Some(key)) = (kind, kind.wrapper()) {
        reply[key] = whole;
    }
    reply
}

fn part(whole: &Json, key: &str, empty: Json) -> Json {
    whole.get(key).cloned().unwrap_or(empty)
}

fn each(list: &Json, show: impl Fn(&Json) -> Json) -> Json {
    list.as_array().into_iter().flatten().map(show).collect()
}

fn brief_params(params: &Json) -> Json {
    each(
        params,
        |it| json!({"name": it["name"], "kind": it["kind"], "required": it["required"] == true}),
    )
}

fn brief_actions(workspace: &Workspace, whole: &Json) -> Json {
    let brief = |(index, action): (usize, &Arc<Action>)| {
        json!({
            "name": action.name, "object_type": action.object_type, "relation_type": action.keyword,
            "description": action.description, "effect": action.effect, "handler": action.handler_kind(),
            "params": brief_params(&whole["actions"][index]["params"]),
        })
    };
    workspace.actions().enumerate().map(brief).collect()
}

/// The server shortens `*:*` to `*`. `visible` does not, since sync records hold digests of the long form.
fn brief_roles(whole: &Json) -> Json {
    let shorten = |grant: &Json| {
        if grant == "*:*" {
            "*".into()
        } else {
            grant.clone()
        }
    };
    let roles = whole["roles"].as_object().into_iter().flatten();
    roles
        .map(|(name, grants)| (name, each(grants, shorten)))
        .collect()
}

fn brief_ontology(whole: &Json) -> Json {
    json!({
        "object_types": each(&whole["object_types"], |it| json!({
            "name": it["name"], "description": it["description"], "properties": brief_params(&it["properties"]),
        })),
        "link_types": each(&whole["link_types"], |it| json!({
            "name": it["name"], "source_types": it["source_types"], "target_types": it["target_types"],
            "cardinality": it["cardinality"], "property_count": it["properties"].as_array().map(Vec::len),
        })),
    })
}

fn brief_rules(workspace: &Workspace, whole: &Json) -> Json {
    let policy = workspace.policy.iter();
    let mut rules: Vec<_> = policy.clone().flat_map(|policy| &policy.rules).collect();
    rules.sort_by_key(|rule| rule.whole.start);
    let concepts: BTreeSet<&str> = policy
        .flat_map(|policy| &policy.concepts)
        .map(|it| &*it.name)
        .collect();
    json!({
        "enabled": part(whole, "enabled", false.into()), "model_id": whole["model_id"], "concepts": concepts,
        "rules": rules.iter().map(|rule| json!({"name": rule.name, "priority": rule.priority})).collect::<Json>(),
        "dsl": part(whole, "dsl", "".into()), "concepts_map": part(whole, "concepts", json!({})),
    })
}

/// A reply that lacks a part which every server gives.
#[derive(Clone, Debug, PartialEq, thiserror::Error)]
#[error("its reply for /{} has no '{key}'", kind.name())]
pub struct IncompleteReply {
    kind: DocKind,
    key: &'static str,
}

/// The document in a reply to `GET /<document>`; none if the server has none.
pub fn document_in(kind: DocKind, reply: &Json) -> Result<Option<Json>, IncompleteReply> {
    let part = |key: &'static str| {
        let value = reply.get(key).filter(|value| !value.is_null());
        value.cloned().ok_or(IncompleteReply { kind, key })
    };
    if part("exists")? == false {
        return Ok(None);
    }
    let named = |key: &'static str| {
        let version = part("version").unwrap_or(1.into());
        Ok(json!({"name": reply["name"], "version": version, key: part(key)?}))
    };
    match kind {
        DocKind::Actions => part("catalog"),
        DocKind::Ontology => part("ontology"),
        DocKind::Rbac => named("roles"),
        DocKind::Lifecycle => named("machines"),
        _ => Ok(with_optional(
            json!({"enabled": part("enabled")?, "concepts": part("concepts_map")?, "dsl": part("dsl")?}),
            [("model_id", reply["model_id"].clone())],
        )),
    }
    .map(Some)
}
