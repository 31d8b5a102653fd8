//! What differs between two workspaces besides verdicts: the edited fields, and edits with effects of their own.

use indexmap::{IndexMap, IndexSet};

use crate::document::{DocKind, Json, Node};
use crate::engine::sandbox::guard::redact;
use crate::engine::workspace::{Action, Machine, Workspace};
use crate::words::list_of;

#[derive(Clone, Debug, PartialEq, serde::Serialize)]
pub struct FieldEdit {
    pub place: String,
    pub old: Option<String>,
    pub new: Option<String>,
}

#[derive(Clone, Debug, PartialEq, serde::Serialize)]
pub struct Note {
    pub message: String,
    pub is_warning: bool,
}

pub fn edited_fields(old: &Workspace, new: &Workspace) -> Vec<FieldEdit> {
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
            old: Some(shown(&before.into())),
            new: Some(shown(&after.into())),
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

pub fn notes(old: &Workspace, new: &Workspace) -> Vec<Note> {
    let mut notes = Vec::new();
    let mut add = |is_warning: bool, message: String| {
        notes.push(Note {
            message,
            is_warning,
        })
    };
    for (before, after) in old
        .actions()
        .filter_map(|before| Some((before, new.action(&before.name)?)))
    {
        if before.keyword != after.keyword {
            add(
                false,
                format!(
                    "{} writes the edge keyword {} instead of {}.",
                    after.name, after.keyword, before.keyword
                ),
            );
        }
        let target = |action: &Action| match &action.webhook {
            Some(hook) => format!(
                "{} {}{}",
                hook.method.to_uppercase(),
                redact(&hook.url),
                if hook.allow_internal {
                    " (internal addresses allowed)"
                } else {
                    ""
                }
            ),
            None => "nothing".into(),
        };
        if before.webhook != after.webhook {
            add(
                true,
                format!(
                    "{} sends {} instead of {}.",
                    after.name,
                    target(after),
                    target(before)
                ),
            );
        }
    }
    if old.gate().is_some() && new.gate().is_none() {
        add(
            true,
            "The gate is off: no rule runs, and every valid call is recorded.".into(),
        );
    }
    match (&old.roles, &new.roles) {
        (Some(_), None) => add(
            true,
            "Access control is removed: anyone may invoke any action.".into(),
        ),
        (None, Some(_)) => add(
            true,
            "Access control is added: a caller now needs a role.".into(),
        ),
        (Some(before), Some(after)) => {
            for role in before.keys().chain(after.keys()).collect::<IndexSet<_>>() {
                for (from, to, verb) in [(old, new, "gains"), (new, old, "loses")] {
                    let names = to.catalog.actions.keys().filter(|name| {
                        to.may_invoke(Some(role), name) && !from.may_invoke(Some(role), name)
                    });
                    if let names @ [_, ..] = names.collect::<Vec<_>>().as_slice() {
                        add(
                            false,
                            format!("The role {role} {verb} {}.", list_of(names, "and")),
                        );
                    }
                }
            }
        }
        (None, None) => {}
    }
    for name in old
        .machines
        .keys()
        .chain(new.machines.keys())
        .collect::<IndexSet<_>>()
    {
        match (old.machines.get(name), new.machines.get(name)) {
            (Some(before), Some(after)) => machine_notes(name, before, after, &mut add),
            (Some(_), None) => add(
                true,
                format!("{name} loses its lifecycle: every move is allowed."),
            ),
            _ => add(false, format!("{name} gains a lifecycle.")),
        }
    }
    let tenants = |workspace: &Workspace| {
        workspace
            .tenancy
            .iter()
            .flat_map(|tenancy| tenancy.tenants.clone())
            .collect::<Vec<_>>()
    };
    for after in tenants(new).iter().filter(|after| {
        tenants(old)
            .iter()
            .any(|before| before.id == after.id && before.limits != after.limits)
    }) {
        add(false, format!("The quotas of {} change.", after.label));
    }

    notes
}

fn machine_notes(
    name: &str,
    before: &Machine,
    after: &Machine,
    add: &mut impl FnMut(bool, String),
) {
    for state in before
        .states
        .iter()
        .filter(|state| !after.states.contains(state))
    {
        add(
            true,
            format!(
                "{name} loses the state {state}. Objects in it will be stranded, with no move out."
            ),
        );
    }
    if before.prop != after.prop || before.initial != after.initial {
        let which = if before.prop == after.prop {
            "Objects that have never moved"
        } else {
            "The state is stored elsewhere, so all objects"
        };
        add(
            true,
            format!("{which} of {name} now count as {}.", after.initial),
        );
    }
    let ends: IndexSet<(&str, &str)> = before
        .transitions
        .iter()
        .chain(&after.transitions)
        .map(|it| (&*it.from, &*it.to))
        .collect();
    for (from, to) in ends {
        let who = |machine: &Machine| match machine
            .transition(from, to)
            .map(|transition| transition.roles.as_slice())
        {
            None => "no one".into(),
            Some([]) => "anyone".into(),
            Some(roles) => list_of(
                roles.iter().collect::<std::collections::BTreeSet<_>>(),
                "and",
            ),
        };
        if who(before) != who(after) {
            add(
                false,
                format!(
                    "{name} can be moved from {from} to {to} by {}, instead of {}.",
                    who(after),
                    who(before)
                ),
            );
        }
    }
}
