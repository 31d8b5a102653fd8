//! Documents as the server's GET routes show them, and back again.

use serde_json::{Map, json};

use crate::document::{DocKind, Json, Node};
use crate::engine::coerce::Param;
use crate::engine::workspace::{Action, Workspace};

/// Adds the keys whose values are not empty.
fn with_optional(mut json: Json, optional: impl IntoIterator<Item = (&'static str, Json)>) -> Json {
    for (key, value) in optional
        .into_iter()
        .filter(|(_, value)| value.is_number() || Node::from_json(value).is_truthy())
    {
        json[key] = value;
    }
    json
}

fn field(node: &Node, key: &str, default: impl Into<Json>) -> Json {
    node.get(key)
        .filter(|value| !value.is_null())
        .map_or_else(|| default.into(), Node::to_json)
}

fn each(node: &Node, key: &str, show: impl Fn(&Node) -> Json) -> Json {
    node.get(key)
        .map_or(&[][..], Node::items)
        .iter()
        .map(show)
        .collect()
}

pub fn action(workspace: &Workspace, action: &Action) -> Json {
    let param = |param: &Param| {
        let limit = |limit: Option<f64>| limit.map(crate::engine::coerce::number_json).into();
        with_optional(
            json!({"name": param.name, "kind": param.kind.name(), "required": param.required}),
            [
                ("description", json!(param.description)),
                ("enum_values", json!(param.values)),
                ("minimum", limit(param.minimum)),
                ("maximum", limit(param.maximum)),
            ],
        )
    };
    let handler = action
        .webhook
        .as_ref()
        .map_or(json!({"kind": "none"}), |hook| {
            let method = Some(&hook.method).filter(|method| *method != "POST");
            with_optional(
                json!({"kind": "webhook", "url": hook.url}),
                [
                    ("method", json!(method)),
                    ("allow_internal", hook.allow_internal.into()),
                ],
            )
        });
    let mut json = with_optional(
        json!({"name": action.name}),
        [
            ("object_type", json!(action.object_type)),
            (
                "relation_type",
                workspace
                    .documents
                    .text(&action.at.key("relation_type"))
                    .into(),
            ),
            ("description", json!(action.description)),
            ("effect", json!(action.effect)),
            ("policy_ref", json!(action.policy_ref)),
        ],
    );
    json["params"] = action.params.iter().map(param).collect();
    json["handler"] = handler;
    with_optional(
        json,
        [(
            "transition",
            action
                .to_param
                .as_ref()
                .map(|name| json!({"to_param": name}))
                .into(),
        )],
    )
}

fn ontology(body: &Node) -> Json {
    let properties = |owner: &Node| {
        each(owner, "properties", |property| {
            let optional = ["description", "enum_values", "minimum", "maximum"]
                .map(|key| (key, field(property, key, Json::Null)));
            let required = (
                "required",
                property.get("required").is_some_and(Node::is_truthy).into(),
            );
            with_optional(
                json!({"name": property.text("name"), "kind": property.text("kind")}),
                [required].into_iter().chain(optional),
            )
        })
    };
    json!({
        "name": field(body, "name", "ontology"),
        "object_types": each(body, "object_types", |it| json!({"name": it.text("name"), "description": it.text("description"), "properties": properties(it)})),
        "link_types": each(body, "link_types", |it| json!({
            "name": it.text("name"), "source_types": field(it, "source_types", json!([])), "target_types": field(it, "target_types", json!([])),
            "cardinality": field(it, "cardinality", "N:M"), "directed": it.get("directed").is_none_or(Node::is_truthy),
            "description": it.text("description"), "properties": properties(it),
        })),
    })
}

/// As much of a document as a server shows, in its spelling and without the version, which can repeat.
pub fn visible(workspace: &Workspace, kind: DocKind) -> Option<Json> {
    let body = workspace.documents.body(kind)?;
    let name = field(body, "name", kind.name());
    Some(match kind {
        DocKind::Actions => {
            json!({"name": name, "actions": workspace.actions().map(|it| action(workspace, it)).collect::<Json>()})
        }
        DocKind::Ontology => ontology(body),
        DocKind::Rules => {
            let policy = workspace.policy.as_ref()?;
            json!({"enabled": policy.enabled, "model_id": policy.model_id, "concepts": field(body, "concepts", json!({})), "dsl": policy.text})
        }
        DocKind::Rbac => {
            let roles = workspace.roles.as_ref()?.iter().map(|(name, role)| {
                (
                    name,
                    role.grants
                        .iter()
                        .map(ToString::to_string)
                        .collect::<Json>(),
                )
            });
            json!({"name": name, "roles": roles.collect::<Json>()})
        }
        DocKind::Lifecycle => {
            let machines = workspace.machines.iter().map(|(name, machine)| {
                let transitions = machine.transitions.iter().map(|it| {
                    let requires = workspace.documents.get(&it.at.key("requires")).map(Node::to_json);
                    with_optional(json!({"from": it.from, "to": it.to}), [("roles", json!(it.roles)), ("requires", requires.into())])
                });
                (name, json!({"states": machine.states, "initial": machine.initial, "transitions": transitions.collect::<Json>()}))
            });
            json!({"name": name, "machines": machines.collect::<Json>()})
        }
        _ => return None,
    })
}

/// The parts of a document that a server keeps and never shows, where they are not its defaults.
pub fn hidden(workspace: &Workspace, kind: DocKind) -> Map<String, Json> {
    let mut parts = Map::new();
    if kind == DocKind::Rbac {
        let documents = &workspace.documents;
        parts.extend(
            documents
                .get(&kind.key("default_deny"))
                .filter(|it| !it.is_truthy())
                .map(|_| ("default_deny".into(), false.into())),
        );
        let rebac = |(name, role): &(String, Node)| {
            Some((
                format!("{name}.rebac"),
                role.get("rebac").filter(|it| it.is_truthy())?.to_json(),
            ))
        };
        parts.extend(
            documents
                .entries(&kind.key("roles"))
                .iter()
                .filter_map(rebac),
        );
    }
    let props = workspace
        .machines
        .iter()
        .filter(|(_, machine)| kind == DocKind::Lifecycle && machine.prop != "state");
    parts.extend(
        props.map(|(name, machine)| (format!("{name}.prop"), machine.prop.as_str().into())),
    );
    parts
}

/// The reply to `GET /<document>`.
pub fn summary(workspace: &Workspace, kind: DocKind, name: &str) -> Json {
    let mut whole = visible(workspace, kind).unwrap_or_default();
    let version: Json = whole
        .is_object()
        .then(|| workspace.documents.version(kind).unwrap_or(1))
        .into();
    let part = |key: &str, empty: Json| whole.get(key).cloned().unwrap_or(empty);
    let list = |key: &str, show: &dyn Fn(&Json) -> Json| {
        whole[key]
            .as_array()
            .into_iter()
            .flatten()
            .map(show)
            .collect::<Json>()
    };
    let briefs = |params: &Json| {
        let brief = |it: &Json| json!({"name": it["name"], "kind": it["kind"], "required": it["required"] == true});
        params
            .as_array()
            .into_iter()
            .flatten()
            .map(brief)
            .collect::<Json>()
    };
    let details = match kind {
        DocKind::Actions => json!({"actions": list("actions", &|it| {
            let action = it["name"].as_str().and_then(|name| workspace.action(name));
            action.map(|action| json!({
                "name": action.name, "object_type": action.object_type, "relation_type": action.keyword, "description": action.description,
                "effect": action.effect, "handler": action.handler_kind(), "params": briefs(&it["params"]),
            })).into()
        })}),
        DocKind::Ontology => json!({
            "object_types": list("object_types", &|it| json!({"name": it["name"], "description": it["description"], "properties": briefs(&it["properties"])})),
            "link_types": list("link_types", &|it| json!({
                "name": it["name"], "source_types": it["source_types"], "target_types": it["target_types"],
                "cardinality": it["cardinality"], "property_count": it["properties"].as_array().map(Vec::len),
            })),
        }),
        DocKind::Rbac => json!({"roles": part("roles", json!({}))}),
        DocKind::Lifecycle => json!({"machines": part("machines", json!({}))}),
        _ => {
            let mut rules: Vec<_> = workspace
                .policy
                .iter()
                .flat_map(|policy| &policy.rules)
                .collect();
            rules.sort_by_key(|rule| rule.whole.start);
            let concepts: std::collections::BTreeSet<&str> = workspace
                .policy
                .iter()
                .flat_map(|policy| &policy.concepts)
                .map(|it| &*it.name)
                .collect();
            json!({
                "enabled": part("enabled", false.into()), "model_id": whole["model_id"], "concepts": concepts,
                "rules": rules.iter().map(|rule| json!({"name": rule.name, "priority": rule.priority})).collect::<Json>(),
                "dsl": part("dsl", "".into()), "concepts_map": part("concepts", json!({})),
            })
        }
    };
    let mut reply = json!({"workspace": name, "exists": whole.is_object(), "name": whole["name"], "version": version});
    details
        .as_object()
        .into_iter()
        .flatten()
        .for_each(|(key, value)| reply[key] = value.clone());
    if let Some(document) = whole.as_object_mut() {
        document.shift_insert(1, "version".into(), version);
    }
    if let Some(key) = kind
        .wrapper()
        .filter(|_| matches!(kind, DocKind::Actions | DocKind::Ontology))
    {
        reply[key] = whole;
    }
    reply
}

/// The document in a reply to `GET /<document>`; none if the server has none.
pub fn document_in(kind: DocKind, reply: &Json) -> Result<Option<Json>, String> {
    let part = |key: &str| {
        reply
            .get(key)
            .filter(|value| !value.is_null())
            .cloned()
            .ok_or_else(|| format!("its reply for /{} has no '{key}'", kind.name()))
    };
    if part("exists")? == false {
        return Ok(None);
    }
    let named = |key: &str| {
        Ok(json!({"name": reply["name"], "version": reply["version"], key: part(key)?}))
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
