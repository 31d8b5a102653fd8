//! State machines, by object type.

use indexmap::IndexMap;

use super::fields::{Field, Fields, suggesting};
use crate::document::{Edit, Pointer, Shape};
use crate::engine::diagnostic::Code;
use crate::words::list_of;

pub type Machines = IndexMap<String, Machine>;

#[derive(Clone, Debug)]
pub struct Machine {
    pub states: Vec<String>,
    /// Empty if the document names none.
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

    /// Why the server refuses this move, in the words of its reply.
    pub fn objection(&self, from: &str, to: &str, role: Option<&str>) -> Option<String> {
        Some(match self.transition(from, to) {
            Some(transition) if transition.allows(role) => return None,
            Some(transition) => format!(
                "only {} may move it from {from} to {to}",
                list_of(&transition.roles, "or")
            ),
            None if from.is_empty() => {
                "the object has no state, and its lifecycle no initial one".into()
            }
            None => format!("there is no move from {from} to {to}"),
        })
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
    let Some(machines) = fields.required("machines", "lifecycle document").object() else {
        return Machines::new();
    };
    if machines.is_empty() {
        let problem = fields.refusal("machines", "The lifecycle document has no machines");
        fields.report(problem.help("Add one, or remove the document."));
    }
    let named = |(name, field): (&str, Field)| Some((name.into(), machine(&field.object()?)));
    machines.entries().into_iter().filter_map(named).collect()
}

fn machine(fields: &Fields) -> Machine {
    let listed = fields.required("states", "lifecycle");
    if listed.shape() == Some(&Shape::List(Vec::new())) {
        fields.report(fields.refusal("states", "A lifecycle needs at least one state"));
    }
    let states = listed.texts();
    let transitions = fields.optional("transitions").objects();
    Machine {
        initial: initial(&fields.nullable("initial"), &states),
        prop: fields.nullable("prop").text().unwrap_or("state").into(),
        transitions: transitions
            .iter()
            .map(|it| transition(it, &states))
            .collect(),
        at: fields.at.clone(),
        states,
    }
}

fn initial(field: &Field, states: &[String]) -> String {
    if field
        .shape()
        .is_some_and(|shape| *shape != Shape::Text(String::new()))
    {
        return state(field, states);
    }
    if let Some(first) = states.first() {
        let message =
            "This lifecycle has no initial state, so the server refuses every move of a new object";
        let fix = [Edit::set(field.at.clone(), first.as_str())];
        field.report(
            field
                .problem(Code::ActionUnreachable, message)
                .fix(format!("Start at {first}"), fix),
        );
    }
    String::new()
}

fn state(field: &Field, states: &[String]) -> String {
    let Some(name) = field.text() else {
        return String::new();
    };
    if !states.is_empty() && !states.iter().any(|state| state == name) {
        let message = format!(
            "'{}' is \"{name}\", which is not one of the states",
            field.at.field_name()
        );
        let problem = field.problem(Code::Refused, message);
        field.report(suggesting(problem, name, states.iter().map(String::as_str)));
    }
    name.into()
}

fn transition(fields: &Fields, states: &[String]) -> Transition {
    let [from, to] = ["from", "to"].map(|key| state(&fields.required(key, "transition"), states));
    let requires = fields.optional("requires");
    let has_requirements = match requires.shape() {
        // The server takes a text for the list of its characters.
        Some(Shape::Text(text)) => !text.is_empty(),
        _ => !requires.items().is_empty(),
    };
    if has_requirements {
        let message = format!(
            "The move from {from} to {to} has 'requires', which the server stores and never checks"
        );
        fields.report(requires.problem(Code::NotEnforced, message));
    }
    Transition {
        from,
        to,
        roles: fields.optional("roles").texts(),
        at: fields.at.clone(),
    }
}
