//! Roles and their grants.

use indexmap::IndexMap;

use super::fields::{Fields, shown};
use crate::document::{Edit, Node, Pointer};
use crate::engine::diagnostic::{Code, Diagnostic};
use crate::engine::value::text::strip;

const VERBS: [&str; 6] = ["invoke", "create", "update", "delete", "read", "*"];

pub type Roles = IndexMap<String, Role>;

#[derive(Clone, Debug)]
pub struct Role {
    pub grants: Vec<Grant>,
    /// The list that holds the grants.
    pub grants_at: Pointer,
}

#[derive(Clone, Debug)]
pub struct Grant {
    pub verb: String,
    pub target: String,
    pub at: Pointer,
}

impl Grant {
    pub fn is_for_invoking(&self) -> bool {
        self.verb == "invoke" || self.verb == "*"
    }

    /// The same grant for another target.
    pub fn retargeted(&self, target: &str) -> Edit {
        Edit::set(self.at.clone(), format!("{}:{target}", self.verb))
    }
}

impl std::fmt::Display for Grant {
    fn fmt(&self, out: &mut std::fmt::Formatter) -> std::fmt::Result {
        write!(out, "{}:{}", self.verb, self.target)
    }
}

impl Role {
    pub fn grant_for(&self, action: &str) -> Option<&Grant> {
        self.grants.iter().find(|grant| {
            grant.is_for_invoking() && (grant.target == "*" || grant.target == action)
        })
    }
}

pub fn compile(fields: &Fields) -> Roles {
    if !fields.truthy("default_deny", true) {
        let at = fields.at.key("default_deny");
        let message =
            "default_deny is off, but the server ignores it and denies whatever is not granted";
        fields.report(
            Diagnostic::new(Code::NotEnforced, at.clone(), message)
                .fix("Turn it on", [Edit::set(at, true)]),
        );
    }
    let roles: Roles = fields
        .entries("roles")
        .into_iter()
        .map(|(name, node, at)| (name.into(), role(fields, name, node, at)))
        .collect();
    if roles.is_empty() {
        fields.report(
            fields
                .refusal("roles", "Access control needs at least one role")
                .help("Add a role, or remove the document."),
        );
    }
    roles
}

fn role(fields: &Fields, name: &str, node: &Node, at: Pointer) -> Role {
    if node.get("rebac").is_some_and(Node::is_truthy) {
        let message = format!(
            "The role {name} has relationship (rebac) grants, which the server stores and never applies"
        );
        fields.report(Diagnostic::new(Code::NotEnforced, at.key("rebac"), message));
    }
    let (list, grants_at) = if node.is_object() {
        (node.get("grants"), at.key("grants"))
    } else {
        (Some(node), at)
    };
    let items = list.map_or(&[][..], |list| fields.items_of(list, &grants_at));
    let grants = items
        .iter()
        .enumerate()
        .map(|(index, node)| grant(fields, node, grants_at.index(index)))
        .collect();
    Role { grants, grants_at }
}

fn grant(fields: &Fields, node: &Node, at: Pointer) -> Grant {
    let part = |key: &str| node.get(key).and_then(Node::as_str).unwrap_or("*");
    let (verb, target) = match node.as_str() {
        Some(text) => text
            .split_once(':')
            .map_or((strip(text), "*"), |(verb, target)| {
                (strip(verb), strip(target))
            }),
        None if node.is_object() => (part("verb"), part("target")),
        None => ("", ""),
    };
    if !VERBS.contains(&verb) {
        let problem = Diagnostic::new(
            Code::Refused,
            at.clone(),
            format!("The grant {} has no known verb", shown(node)),
        )
        .help(format!(
            "Write verb:target, where the verb is one of {}.",
            VERBS.join(", ")
        ));
        let meant = crate::words::closest(verb, VERBS).filter(|meant| *meant != "*");
        fields.report(match meant.map(|meant| format!("{meant}:{target}")) {
            Some(grant) => {
                problem.fix(format!("Change to {grant}"), [Edit::set(at.clone(), grant)])
            }
            None => problem.fix("Remove it", [Edit::Remove(at.clone())]),
        });
    }
    Grant {
        verb: verb.into(),
        target: target.into(),
        at,
    }
}
