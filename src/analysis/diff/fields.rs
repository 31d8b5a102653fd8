//! The fields that differ between two workspaces.

use indexmap::{IndexMap, IndexSet};

use crate::document::{DocKind, Json, Node};
use crate::engine::workspace::Workspace;
use crate::secrets::redact;

#[derive(Clone, Debug, PartialEq, serde::Serialize)]
pub struct FieldEdit {
    pub place: String,
    pub old: Option<String>,
    pub new: Option<String>,
    /// The old and the new value whole, with their secrets still in them.
    #[serde(skip)]
    pub values: [Option<Json>; 2],
}

pub fn edited(old: &Workspace, new: &Workspace) -> Vec<FieldEdit> {
    let mut edits = Vec::new();
    for kind in DocKind::ALL {
        let [old, new] = [old, new].map(|workspace| comparable(workspace, kind));
        compare(kind.name().into(), old.as_ref(), new.as_ref(), &mut edits);
    }
    edits
}

/// The document without its bookkeeping, and with rule text split into rules.
fn comparable(workspace: &Workspace, kind: DocKind) -> Option<Json> {
    let mut json = workspace.documents.body(kind).map(Node::to_json)?;
    let fields = json.as_object_mut()?;
    fields.retain(|key, _| !["version", "updated_at", "workspace"].contains(&key.as_str()));
    if let Some(policy) = workspace.policy.as_ref().filter(|_| kind == DocKind::Rules) {
        fields.remove("dsl");
        for rule in &policy.rules {
            let thens: Vec<&str> = rule.thens.iter().map(|line| line.text.as_str()).collect();
            let parts = serde_json::json!({"priority": rule.priority, "when": rule.condition.text, "then": thens.join("; ")});
            fields.insert(format!("'{}'", rule.name), parts);
        }
    }
    Some(json)
}

fn compare(place: String, old: Option<&Json>, new: Option<&Json>, edits: &mut Vec<FieldEdit>) {
    if old == new {
        return;
    }
    let shown = |json: &Json| {
        let text = redact(
            &json
                .as_str()
                .map_or_else(|| json.to_string(), str::to_owned),
        );
        if text.chars().count() > 300 {
            text.chars().take(299).chain(['…']).collect()
        } else {
            text
        }
    };
    let (Some(old_parts), Some(new_parts)) = (old.and_then(named_parts), new.and_then(named_parts))
    else {
        return edits.push(FieldEdit {
            place,
            old: old.map(shown),
            new: new.map(shown),
            values: [old.cloned(), new.cloned()],
        });
    };
    let order = |own: &IndexMap<String, &Json>, other: &IndexMap<String, &Json>| {
        own.keys()
            .filter(|name| other.contains_key(*name))
            .cloned()
            .collect::<Vec<_>>()
    };
    let (before, after) = (order(&old_parts, &new_parts), order(&new_parts, &old_parts));
    if old.is_some_and(Json::is_array) && before != after {
        edits.push(FieldEdit {
            place: format!("{place} (order)"),
            old: Some(shown(&before.clone().into())),
            new: Some(shown(&after.clone().into())),
            values: [Some(before.into()), Some(after.into())],
        });
    }
    for name in old_parts
        .keys()
        .chain(new_parts.keys())
        .collect::<IndexSet<_>>()
    {
        let inner = if place == *name {
            place.clone()
        } else {
            format!("{place} › {name}")
        };
        compare(
            inner,
            old_parts.get(name).copied(),
            new_parts.get(name).copied(),
            edits,
        );
    }
}

/// An object's entries, or a list's items if each has a name of its own.
fn named_parts(json: &Json) -> Option<IndexMap<String, &Json>> {
    let name = |item: &Json| match (
        item["name"].as_str(),
        item["from"].as_str().zip(item["to"].as_str()),
    ) {
        (Some(name), _) => Some(name.to_owned()),
        (None, ends) => ends.map(|(from, to)| format!("{from} → {to}")),
    };
    match json {
        Json::Object(map) => Some(
            map.iter()
                .map(|(key, value)| (key.clone(), value))
                .collect(),
        ),
        Json::Array(items) => items
            .iter()
            .map(|item| Some((name(item)?, item)))
            .collect::<Option<IndexMap<_, _>>>()
            .filter(|parts| parts.len() == items.len()),
        _ => None,
    }
}
