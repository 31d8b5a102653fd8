//! Which edited fields the edits already tell of. Any other is an edit of its own, so that none goes unsaid.

use std::collections::BTreeSet;

use super::PolicyEdit;
use crate::analysis::diff::fields::FieldEdit;
use crate::analysis::diff::notes::Note;
use crate::document::{DocKind, Json};

pub fn is_told(field: &FieldEdit, edits: &[PolicyEdit]) -> bool {
    let path = field.names();
    edits.iter().any(|edit| match edit {
        PolicyEdit::NewAction { action, .. } => is_of_a_whole_action(field, &path, &action.name),
        PolicyEdit::RemovedAction(name) => is_of_a_whole_action(field, &path, name),
        PolicyEdit::Rule(_) | PolicyEdit::Table { .. } | PolicyEdit::RuleText { .. } => {
            field.is_of_rule_text()
        }
        PolicyEdit::Param {
            action, versions, ..
        } => {
            let is_own = |name: &str| versions.iter().flatten().any(|it| it.name == name);
            field.document == DocKind::Actions
                && match path[..] {
                    [_, owner, "params"] => owner == action && !field.is_of_an_order(),
                    [_, owner, "params", name, ..] => {
                        owner == action && is_own(name) && path.get(4) != Some(&"description")
                    }
                    _ => false,
                }
        }
        PolicyEdit::Guarantee(edit) => {
            let is_own = |name: &&str| edit.versions.iter().flatten().any(|it| it.name == *name);
            field.document == DocKind::Guarantees && path.get(1).is_none_or(is_own)
        }
        PolicyEdit::Scenarios { .. } => field.document == DocKind::Scenarios,
        PolicyEdit::Noted(note) => is_noted(field, &path, note),
        PolicyEdit::Renamed(..) | PolicyEdit::Field(_) | PolicyEdit::Together => false,
    })
}

/// An action that comes or goes takes its rules, grants and allowances with it.
fn is_of_a_whole_action(field: &FieldEdit, path: &[&str], name: &str) -> bool {
    match (field.document, path) {
        (DocKind::Actions, [] | ["actions"]) => true,
        (DocKind::Actions | DocKind::Gateway, ["actions", own]) => *own == name,
        (DocKind::Rules, _) => field.is_of_rule_text(),
        (DocKind::Rbac, ["roles", _] | ["roles", _, "grants"]) => only_names_actions(field),
        (DocKind::Gateway, [.., "allowed_actions"]) => true,
        _ => false,
    }
}

fn is_noted(field: &FieldEdit, path: &[&str], note: &Note) -> bool {
    match (note, field.document, path) {
        (Note::Webhook { action, .. }, DocKind::Actions, [_, own, "handler", ..])
        | (Note::Keyword { action, .. }, DocKind::Actions, [_, own, "relation_type"]) => {
            own == action
        }
        (Note::GateOff, DocKind::Rules, [] | ["enabled"])
        | (Note::AccessControl { is_added: false }, DocKind::Rbac, []) => true,
        (Note::RuleOrder { .. }, ..) => field.is_of_rule_text(),
        (Note::Grants { role, .. }, DocKind::Rbac, ["roles", own] | ["roles", own, "grants"]) => {
            own == role && only_names_actions(field)
        }
        (
            Note::Lifecycle {
                is_added: false, ..
            },
            DocKind::Lifecycle,
            [],
        ) => true,
        (
            Note::Lifecycle {
                object_type,
                is_added: false,
            },
            DocKind::Lifecycle,
            [_, own],
        )
        | (
            Note::StateReset { object_type, .. },
            DocKind::Lifecycle,
            [_, own, "initial" | "prop"],
        )
        | (
            Note::Move { object_type, .. },
            DocKind::Lifecycle,
            [_, own, "transitions"]
            | [_, own, "transitions", _]
            | [_, own, "transitions", _, "roles"],
        ) => own == object_type,
        (Note::Tenants(_), DocKind::Gateway, [.., "allowed_actions" | "preconditions"]) => true,
        _ => false,
    }
}

/// Whether each grant that comes or goes is for one action. `invoke:*` also opens the actions that are yet to come.
fn only_names_actions(field: &FieldEdit) -> bool {
    let [old, new] = field.values.each_ref().map(|value| {
        let grants = value.iter().flat_map(|it| {
            it.as_array()
                .map_or(std::slice::from_ref(it), Vec::as_slice)
        });
        BTreeSet::from_iter(grants.map(Json::as_str))
    });
    let names_an_action = |grant: &Option<&str>| {
        grant
            .and_then(|it| it.strip_prefix("invoke:"))
            .is_some_and(|it| it != "*")
    };
    old.symmetric_difference(&new).all(names_an_action)
}
