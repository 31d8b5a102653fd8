//! Where an action moves its object. The server takes the state from an argument, so a fixed one is a param of one value.

use indexmap::IndexSet;
use serde_json::json;

use super::Change;
use crate::condition::approval::Approval;
use crate::document::{DocKind, Edit, Node, Pointer};
use crate::engine::coerce::{Kind, Param};
use crate::engine::workspace::{Action, Workspace};
use crate::words::unused_name;

/// An action is named after a state if they start with this many letters in common, as ApproveOrder and approved do.
const TELLING_LETTERS: usize = 4;

#[derive(Clone, Debug, PartialEq)]
pub enum Destination {
    Nowhere,
    State(String),
    /// The caller gives it, in the param of this name.
    GivenIn(String),
}

/// The states among which a caller can pick.
#[derive(Debug, PartialEq)]
pub struct Freedom {
    pub states: Vec<String>,
    /// The one that the action is named after.
    pub meant: Option<String>,
    /// It is likely more than the author meant.
    pub is_suspect: bool,
}

fn to_param(action: &Action) -> Option<&Param> {
    action.param(action.to_param.as_ref()?)
}

pub fn destination_of(action: &Action) -> Destination {
    let values = to_param(action).filter(|it| it.kind == Kind::Enum);
    match (&action.to_param, values.map(|it| &it.values[..])) {
        (None, _) => Destination::Nowhere,
        (_, Some([state])) => Destination::State(state.clone()),
        (Some(param), _) => Destination::GivenIn(param.clone()),
    }
}

/// Makes the action move its object to `destination`. Its calls in the scenarios gain, lose or change the argument to match.
pub fn send_to(workspace: &Workspace, action: &Action, destination: &Destination) -> Change {
    let transition = action.at.key("transition");
    let set_to_param = |param: &str| {
        if workspace
            .documents
            .get(&transition)
            .is_some_and(Node::is_object)
        {
            Edit::set(transition.key("to_param"), param)
        } else {
            Edit::Set(transition.clone(), json!({"to_param": param}))
        }
    };
    match (destination, to_param(action)) {
        (Destination::GivenIn(param), _) => [set_to_param(param)].into(),
        (Destination::Nowhere, param) => {
            let is_fixed = matches!(destination_of(action), Destination::State(_));
            let unneeded = param.filter(|_| is_fixed);
            let in_scenarios = (unneeded.iter())
                .flat_map(|param| scenario_arguments(workspace, action, &param.name))
                .filter(|at| workspace.documents.get(at).is_some());
            let places = in_scenarios.chain(unneeded.map(|it| it.at.clone()));
            places.chain([transition.clone()]).map(Edit::Remove).into()
        }
        (Destination::State(state), Some(Param { at, name, .. })) => {
            let mut edits = vec![
                Edit::set(at.key("kind"), Kind::Enum.name()),
                Edit::set(at.key("required"), true),
                Edit::Set(at.key("enum_values"), json!([state])),
            ];
            // A scenario that picked another state among several was about that state, and must be seen to fail.
            if let Destination::State(old) = destination_of(action) {
                let sent = scenario_arguments(workspace, action, name).into_iter();
                let as_fixed = sent.filter(|at| workspace.documents.text(at) == old);
                edits.extend(as_fixed.map(|at| Edit::set(at, state.as_str())));
            }
            edits.into()
        }
        (Destination::State(state), None) => {
            let name = unused_name("to", "", |name| action.param(name).is_some());
            let param =
                json!({"name": name, "kind": "enum", "required": true, "enum_values": [state]});
            let mut edits = vec![
                Edit::push(action.at.key("params"), param),
                set_to_param(&name),
            ];
            let sent = scenario_arguments(workspace, action, &name).into_iter();
            edits.extend(sent.map(|at| Edit::set(at, state.as_str())));
            Change {
                edits,
                remark: Some(format!(
                    "The server reads the state from an argument, so callers now send {name} = {state}."
                )),
            }
        }
    }
}

/// Makes the action move a new object to a state of its own, and gives the object a type and a lifecycle if need be.
pub fn set_up_move(workspace: &Workspace, action: &Action) -> Change {
    let mut edits = Vec::new();
    let mut object_type = action.object_type.as_str();
    if object_type.is_empty() {
        object_type = "Request";
        edits.push(Edit::set(action.at.key("object_type"), object_type));
    }
    let machine = workspace.machines.get(object_type);
    let is_taken =
        |name: &str| machine.is_some_and(|it| it.states.iter().any(|state| state == name));
    let state = unused_name("approved", "_", is_taken);
    let start = machine.map_or("new", |it| it.initial.as_str());
    let way_in = json!({"from": start, "to": state});
    match machine {
        Some(machine) => edits.extend([
            Edit::push(machine.at.key("states"), state.as_str()),
            Edit::push(machine.at.key("transitions"), way_in),
        ]),
        None => edits.push(Edit::Set(
            DocKind::Lifecycle.key("machines").entry(object_type),
            json!({"states": [start, state], "initial": start, "transitions": [way_in]}),
        )),
    }
    let remark = format!(
        "{} now moves the {object_type} from {start} to {state}.",
        action.name
    );
    edits.extend(send_to(workspace, action, &Destination::State(state)).edits);
    Change {
        edits,
        remark: Some(remark),
    }
}

/// Where each of the action's calls in the scenarios has this argument, or would have it.
fn scenario_arguments(workspace: &Workspace, action: &Action, param: &str) -> Vec<Pointer> {
    let documents = &workspace.documents;
    let scenarios = documents.items(&DocKind::Scenarios.key("scenarios"));
    (scenarios.iter())
        .flat_map(|(at, _)| documents.items(&at.key("steps")))
        .map(|(step, _)| step.key("request"))
        .filter(|request| documents.text(&request.key("action")) == action.name)
        .map(|request| request.key("args").entry(param))
        .collect()
}

/// The states that a caller can move the object to with this action. None unless there are several.
pub fn freedom_of(workspace: &Workspace, action: &Action) -> Option<Freedom> {
    let machine = workspace.machine(action)?;
    let param = to_param(action)?;
    // The rules and the moves of an approval leave one state for each call.
    if (Approval::all(workspace).iter())
        .any(|it| [&it.request, &it.approve].contains(&&action.name))
    {
        return None;
    }
    let targets = machine.transitions.iter().map(|it| &it.to);
    let is_allowed = |state: &&String| param.kind.is_free_text() || param.values.contains(state);
    let states: IndexSet<String> = targets.filter(is_allowed).cloned().collect();
    let name = action.name.to_lowercase();
    let is_namesake = |state: &&String| {
        let stem: String = state.to_lowercase().chars().take(TELLING_LETTERS).collect();
        name.starts_with(&stem)
    };
    let meant = states.iter().find(is_namesake).cloned();
    let has_own_action = workspace.actions().any(|other| {
        other.object_type == action.object_type
            && matches!(destination_of(other), Destination::State(it) if states.contains(&it))
    });
    if states.len() < 2 {
        return None;
    }
    Some(Freedom {
        is_suspect: meant.is_some() || has_own_action || param.kind != Kind::Enum,
        states: states.into_iter().collect(),
        meant,
    })
}
