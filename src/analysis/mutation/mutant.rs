//! The slips that an author could make in a policy, each as an edit.

use std::sync::Arc;

use super::phrase::Phrase;
use super::rule_slips;
use crate::document::{Edit, Pointer};
use crate::engine::coerce::{Kind, Param, number_json};
use crate::engine::sandbox::Call;
use crate::engine::value::text::round_to_digits;
use crate::engine::workspace::{Action, Machine, Workspace};

/// One small change to the policy.
#[derive(Clone, Debug, PartialEq)]
pub enum Slip {
    Rule {
        rule: Arc<str>,
        change: RuleChange,
    },
    Param {
        action: String,
        param: String,
        dropped: Constraint,
    },
    GrantDropped {
        role: String,
        /// An action's name, or `*`.
        target: String,
    },
    Move {
        object_type: String,
        from: String,
        to: String,
        /// The roles that it no longer needs. With none, the move itself is dropped.
        lifted_roles: Vec<String>,
    },
}

#[derive(Clone, Debug, PartialEq)]
pub enum RuleChange {
    Reworded(Rewording, Box<[Phrase; 2]>),
    /// The verb that it has, and the one that it gets.
    Verb(&'static str, &'static str),
    Dropped,
}

/// Those that alter the fewest calls come first.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub enum Rewording {
    Strictness,
    Number,
    Text,
    Direction,
    Joiner,
}

#[derive(Clone, Copy, Debug, PartialEq)]
pub enum Constraint {
    Minimum(f64, Kind),
    Maximum(f64, Kind),
    Required,
}

#[derive(Clone, Debug)]
pub struct Mutant {
    pub slip: Slip,
    pub edit: Edit,
    /// The only actions whose own calls it bears on, where that is plain to see.
    pub actions: Option<Vec<String>>,
}

impl Mutant {
    pub fn applied_to(&self, workspace: &Workspace) -> Workspace {
        let edits = std::slice::from_ref(&self.edit);
        workspace.recompile(&workspace.documents.edited(edits))
    }

    /// For a dropped limit, the same calls with the last one's value just past it, where an author would test it.
    pub fn just_past_limit(&self, calls: &[Call]) -> Option<Vec<Call>> {
        let Slip::Param { param, dropped, .. } = &self.slip else {
            return None;
        };
        let (limit, kind, direction) = match *dropped {
            Constraint::Minimum(limit, kind) => (limit, kind, -1.0),
            Constraint::Maximum(limit, kind) => (limit, kind, 1.0),
            Constraint::Required => return None,
        };
        let is_fine = kind == Kind::Percent || kind != Kind::Integer && limit.fract() != 0.0;
        let value = round_to_digits(limit + direction * if is_fine { 0.01 } else { 1.0 }, 12);
        let mut calls = calls.to_vec();
        (calls.last_mut()?.args).insert(param.clone(), number_json(value));
        Some(calls)
    }

    /// Sorts first the slips that the fewest calls show, since a scenario for one of them often notices wider ones too.
    pub fn breadth(&self) -> impl Ord + use<> {
        match &self.slip {
            Slip::Rule {
                change: RuleChange::Reworded(rewording, _),
                ..
            } => (0, Some(*rewording)),
            Slip::Rule { .. } | Slip::Move { .. } => (1, None),
            Slip::Param { .. } => (2, None),
            Slip::GrantDropped { .. } => (3, None),
        }
    }
}

/// In the order of the rules, the catalog, the roles and the lifecycles.
pub fn all(workspace: &Workspace) -> Vec<Mutant> {
    let mut mutants = Vec::new();
    if let Some(policy) = workspace.gate() {
        mutants.extend((policy.rules.iter()).flat_map(|rule| rule_slips::of(policy, rule)));
    }
    for action in workspace.actions() {
        mutants.extend((action.params.iter()).flat_map(|param| of_param(action, param)));
    }
    mutants.extend(of_grants(workspace));
    for (object_type, machine) in workspace.machines.iter() {
        mutants.extend(of_moves(workspace, object_type, machine));
    }
    mutants
}

fn of_param(action: &Action, param: &Param) -> Vec<Mutant> {
    let (kind, required) = (param.kind, param.required.then_some(Constraint::Required));
    let constraints = [
        (
            "minimum",
            param.minimum.map(|it| Constraint::Minimum(it, kind)),
        ),
        (
            "maximum",
            param.maximum.map(|it| Constraint::Maximum(it, kind)),
        ),
        ("required", required),
    ];
    let mutant = |(key, constraint): (&'static str, Option<Constraint>)| {
        Some(Mutant {
            slip: Slip::Param {
                action: action.name.clone(),
                param: param.name.clone(),
                dropped: constraint?,
            },
            edit: Edit::Remove(param.at.key(key)),
            actions: Some(vec![action.name.clone()]),
        })
    };
    constraints.into_iter().filter_map(mutant).collect()
}

fn of_grants(workspace: &Workspace) -> Vec<Mutant> {
    let mut mutants = Vec::new();
    for (name, role) in workspace.roles.iter().flat_map(|roles| roles.iter()) {
        for grant in role.grants.iter().filter(|grant| grant.is_for_invoking()) {
            mutants.push(Mutant {
                slip: Slip::GrantDropped {
                    role: name.clone(),
                    target: grant.target.clone(),
                },
                edit: Edit::Remove(grant.at.clone()),
                actions: (grant.target != "*").then(|| vec![grant.target.clone()]),
            });
        }
    }
    mutants
}

fn of_moves(workspace: &Workspace, object_type: &str, machine: &Machine) -> Vec<Mutant> {
    let movers: Vec<String> = (workspace.actions())
        .filter(|action| action.to_param.is_some() && action.object_type == object_type)
        .map(|action| action.name.clone())
        .collect();
    let mut mutants = Vec::new();
    for transition in &machine.transitions {
        let mutant = |removed: Pointer, lifted_roles: &[String]| Mutant {
            slip: Slip::Move {
                object_type: object_type.into(),
                from: transition.from.clone(),
                to: transition.to.clone(),
                lifted_roles: lifted_roles.into(),
            },
            edit: Edit::Remove(removed),
            actions: Some(movers.clone()),
        };
        mutants.push(mutant(transition.at.clone(), &[]));
        if !transition.roles.is_empty() {
            mutants.push(mutant(transition.at.key("roles"), &transition.roles));
        }
    }
    mutants
}
