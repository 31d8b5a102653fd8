//! The words for names that lead nowhere.

use super::{Also, Words, say};
use crate::analysis::findings::reading::references::{ReferenceSlip, Remedy, User};
use crate::words::short_list_of;

pub fn words(slip: &ReferenceSlip) -> Words {
    match slip {
        ReferenceSlip::Unknown { name, user, remedy } => {
            let words = unknown(name, user);
            match (remedy, user) {
                (Remedy::Change(meant), _) => words.offer(format!("Change to {meant}")),
                (Remedy::Remove, User::Grant { .. }) => words.offer("Remove the grant"),
                (Remedy::Remove, _) => words.offer("Remove it"),
                (Remedy::Choose(known), _) if known.is_empty() => words,
                (Remedy::Choose(known), _) => words.advise(format!("Use {}.", short_list_of(known, "or"))),
            }
        }
        ReferenceSlip::Unreachable { action, default_role } => {
            let words = say(format!("No role may invoke {action}.")).filed_under(action);
            match default_role {
                Some(role) => words.offer(format!("Grant it to {role}")),
                None => words.advise("Grant it to a role."),
            }
        }
        ReferenceSlip::NoLifecycle { action, object_type } => say(format!(
            "{action} moves its object, but '{object_type}' has no lifecycle, so every move is allowed."
        ))
        .filed_under(action),
    }
}

fn unknown(name: &str, user: &User) -> Words {
    let role_in = |place: &str| {
        say(format!(
            "{place} names the role {name}, which is not defined."
        ))
    };
    match user {
        User::ObjectType { action } => say(format!(
            "{action} acts on {name}, which is not an object type."
        ))
        .filed_under(name),
        User::TargetParam { action } => say(format!(
            "{action} takes its target state from '{name}', which is not one of its params."
        ))
        .filed_under(action),
        User::TargetState {
            action,
            object_type,
        } => say(format!(
            "{action} offers '{name}', which is not a state of {object_type}."
        ))
        .filed_under(action),
        User::Grant { role } => say(format!(
            "The role {role} is granted {name}, which is not an action."
        )),
        User::Lifecycle => say(format!(
            "There is a lifecycle for {name}, which is not an object type."
        )),
        User::TransitionRole { object_type } => role_in(&format!("The lifecycle of {object_type}")),
        User::DefaultRole => role_in("The default role"),
        User::Gateway => say(format!("The gateway names {name}, which is not an action.")),
    }
}
