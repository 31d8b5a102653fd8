//! State machines, by object type.

use indexmap::IndexMap;

use super::fields::{Fields, suggesting};
use crate::document::{Node, Pointer};
use crate::engine::diagnostic::{Code, Diagnostic};

pub type Machines = IndexMap<String, Machine>;

#[derive(Clone, Debug)]
pub struct Machine {
    pub states: Vec<String>,
    pub initial: String,
    /// The object's property that holds its state.
    pub prop: String,
    pub transitions: Vec<Transition>,
    pub at: Pointer,
}

#[derive(Clone, Debug)]
pub struct Transition {
    pub from: String,
    pub to: String,
    pub roles: Vec<String>,
    pub at: Pointer,
}

impl Transition {
    pub fn allows(&self, role: Option<&str>) -> bool {
        self.roles.is_empty()
            || self
                .roles
                .iter()
                .any(|allowed| Some(allowed.as_str()) == role)
    }
}

impl Machine {
    /// The first that matches decides.
    pub fn transition(&self, from: &str, to: &str) -> Option<&Transition> {
        self.transitions
            .iter()
            .find(|transition| transition.from == from && transition.to == to)
    }

    pub fn legal_targets(&self, from: &str, role: Option<&str>) -> Vec<&str> {
        let is_legal = |to: &&str| {
            self.transition(from, to)
                .is_some_and(|transition| transition.allows(role))
        };
        self.states
            .iter()
            .map(String::as_str)
            .filter(is_legal)
            .collect()
    }
}

pub fn compile(fields: &Fields) -> Machines {
    let entries = fields.entries("machines");
    if entries.is_empty() {
        fields.report(
            fields
                .refusal("machines", "The lifecycle document has no machines")
                .help("Add one, or remove the document."),
        );
    }
    entries
        .into_iter()
        .filter_map(|(name, node, at)| Some((name.into(), machine(&fields.within(node, at)?))))
        .collect()
}

fn machine(fields: &Fields) -> Machine {
    let states = fields.texts("states");
    if states.is_empty() {
        fields.report(fields.refusal("states", "A lifecycle needs at least one state"));
    }
    let state = |owner: &Fields, key: &'static str| {
        let name = owner.text(key).unwrap_or_default();
        if !states.is_empty() && !states.iter().any(|state| state == name) {
            let problem = owner.refusal(
                key,
                format!("'{key}' is \"{name}\", which is not one of the states"),
            );
            owner.report(suggesting(problem, name, states.iter().map(String::as_str)));
        }
        name.to_owned()
    };
    let transition = |fields: &Fields| {
        let (from, to) = (state(fields, "from"), state(fields, "to"));
        if fields.get("requires").is_some_and(Node::is_truthy) {
            let message = format!(
                "The move from {from} to {to} has 'requires', which the server stores and never checks"
            );
            fields.report(Diagnostic::new(
                Code::NotEnforced,
                fields.at.key("requires"),
                message,
            ));
        }
        Transition {
            from,
            to,
            roles: fields.texts("roles"),
            at: fields.at.clone(),
        }
    };
    Machine {
        initial: state(fields, "initial"),
        prop: fields.text("prop").unwrap_or("state").into(),
        transitions: fields
            .objects("transitions")
            .iter()
            .map(transition)
            .collect(),
        at: fields.at.clone(),
        states,
    }
}
