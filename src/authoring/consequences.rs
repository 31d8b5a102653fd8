//! What deleting a param, a value, a state or a role, or changing a param's kind, does to all that uses it.

use indexmap::IndexSet;

use super::scenarios::{self, SavedStep};
use super::table::fate::Reshaping;
use super::table::{Remedy, RowUse, followed_with};
use super::{Change, guarantees};
use crate::condition::Subject;
use crate::document::{DocKind, Edit};
use crate::engine::workspace::{Action, Workspace};

/// Something that an edit takes away.
enum Loss<'a> {
    Param(&'a Action, &'a str),
    Kind(&'a Action, &'a str),
    Value(&'a Action, &'a str, &'a str),
    /// With its object type.
    State(&'a str, &'a str),
    Role(&'a str),
}

#[derive(Clone, Debug, Default)]
pub struct Consequences {
    /// "Remove the param total".
    pub title: String,
    pub rows: Vec<RowUse>,
    /// By name, each with whether it has a condition that can no longer be read.
    pub guarantees: Vec<(String, bool)>,
    pub scenarios: IndexSet<String>,
}

impl Consequences {
    pub fn of(before: &Workspace, change: &Change) -> Self {
        let has_names = |it: &Edit| {
            matches!(
                it.document(),
                DocKind::Actions | DocKind::Lifecycle | DocKind::Rbac
            )
        };
        // A change that writes the rules, as a recipe or a fix does, has seen to them.
        if !change.edits.iter().any(has_names)
            || change
                .edits
                .iter()
                .any(|it| it.document() == DocKind::Rules)
        {
            return Self::default();
        }
        let after = before.recompile(&before.documents.edited(&change.edits));
        let losses = losses(before, &after);
        let Some(first) = losses.first() else {
            return Self::default();
        };
        let (_, stuck) = guarantees::mended(before, &after, false);
        let clauses = guarantees::clauses(before);
        let using = clauses
            .iter()
            .filter(|clause| losses.iter().any(|it| it.is_in_clause(clause)));
        let names: IndexSet<&str> = using.map(|it| it.guarantee).collect();
        let steps = scenarios::steps(before);
        let steps = steps
            .iter()
            .filter(|step| losses.iter().any(|it| it.is_in_step(step, before)));
        Self {
            title: first.title(),
            rows: followed_with(before, change.clone(), None).1,
            guarantees: Vec::from_iter(
                names
                    .into_iter()
                    .map(|it| (it.to_owned(), stuck.contains(it))),
            ),
            scenarios: steps.map(|it| it.scenario.to_owned()).collect(),
        }
    }

    pub fn is_empty(&self) -> bool {
        self.rows.is_empty() && self.guarantees.is_empty() && self.scenarios.is_empty()
    }

    pub fn needs_remedy(&self) -> bool {
        self.rows.iter().any(|it| it.needs_remedy) || self.guarantees.iter().any(|it| it.1)
    }
}

/// The change, with all that follows from it.
///
/// A guarantee has no switch. Unless its condition is dropped it stays as it is, and is an error until it is mended.
pub fn settled(before: &Workspace, change: Change, remedy: Remedy) -> Change {
    let after = before.recompile(&before.documents.edited(&change.edits));
    let (mut change, _) = followed_with(before, change, Some(remedy));
    change
        .edits
        .extend(guarantees::mended(before, &after, remedy == Remedy::DropConditions).0);
    for loss in losses(before, &after) {
        change.edits.extend(loss.scenario_edits(before));
    }
    change
}

fn losses<'a>(before: &'a Workspace, after: &'a Workspace) -> Vec<Loss<'a>> {
    let mut losses = Vec::new();
    for old in before.actions() {
        let Some(new) = after.action(&old.name).filter(|it| it.params != old.params) else {
            continue;
        };
        let reshaping = Reshaping::of(old, new);
        for param in &old.params {
            match reshaping.param(&param.name) {
                None => losses.push(Loss::Param(old, &param.name)),
                // A kind that the server refuses is only being put right.
                Some(_) if before.blockers().any(|it| it.at.is_within(&param.at)) => {}
                Some(new) if new.kind != param.kind => losses.push(Loss::Kind(old, &param.name)),
                Some(_) => losses.extend(
                    reshaping
                        .lost_values(param)
                        .map(|it| Loss::Value(old, &param.name, it)),
                ),
            }
        }
    }
    for (object_type, machine) in before.machines.iter() {
        let left = after
            .machines
            .get(object_type)
            .map_or(&[][..], |it| &it.states);
        let gone = machine.states.iter().filter(|it| !left.contains(it));
        losses.extend(gone.map(|state| Loss::State(object_type, state)));
    }
    let left = after.role_names();
    losses.extend(
        before
            .role_names()
            .into_iter()
            .filter(|it| !left.contains(it))
            .map(Loss::Role),
    );
    losses
}

impl Loss<'_> {
    fn title(&self) -> String {
        match self {
            Self::Param(_, param) => format!("Remove the param {param}"),
            Self::Kind(_, param) => format!("Change the kind of {param}"),
            Self::Value(_, param, value) => format!("Remove {value} from {param}"),
            Self::State(_, state) => format!("Remove the state {state}"),
            Self::Role(role) => format!("Remove the role {role}"),
        }
    }

    fn is_in_clause(&self, clause: &guarantees::Clause) -> bool {
        let is_about = |action: &Action| clause.covers(|it| it.name == action.name);
        let argument = |param: &str| Subject::Argument(param.into()).to_string();
        match *self {
            Self::Param(action, param) | Self::Kind(action, param) => {
                is_about(action) && !clause.uses_of(&argument(param)).is_empty()
            }
            Self::Value(action, param, value) => {
                is_about(action) && clause.names_value(&argument(param), value)
            }
            Self::State(object_type, state) => {
                clause.covers(|it| it.object_type == object_type)
                    && ["from", "to"]
                        .iter()
                        .any(|end| clause.names_value(end, state))
            }
            Self::Role(role) => clause.names_value("role", role),
        }
    }

    fn is_in_step(&self, step: &SavedStep, workspace: &Workspace) -> bool {
        let sent = |action: &Action, param: &str| {
            step.argument(param)
                .filter(|_| step.text("action") == action.name)
        };
        match *self {
            Self::Param(action, param) | Self::Kind(action, param) => sent(action, param).is_some(),
            Self::Value(action, param, value) => sent(action, param) == Some(value.into()),
            Self::State(object_type, state) => {
                let mover = workspace
                    .action(step.text("action"))
                    .filter(|it| it.object_type == object_type);
                let target = mover.and_then(|it| step.argument(it.to_param.as_ref()?));
                let place = step.request().and_then(|it| it.get("place"));
                place.is_some_and(|it| {
                    it.text("object_type") == object_type && it.text("state") == state
                }) || target == Some(state.into())
            }
            Self::Role(role) => step.text("role") == role,
        }
    }

    fn scenario_edits(&self, workspace: &Workspace) -> Vec<Edit> {
        let calls = |action: &Action| scenarios::calls_of(workspace, &action.name).into_iter();
        match *self {
            Self::Param(action, param) => calls(action)
                .flat_map(|it| it.stop_sending(param))
                .collect(),
            Self::Kind(action, param) => calls(action).map(|it| it.stop_expecting(param)).collect(),
            Self::Value(..) | Self::State(..) | Self::Role(_) => Vec::new(),
        }
    }
}
