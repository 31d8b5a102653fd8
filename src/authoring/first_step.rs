//! The action that brings an object into being. The server puts any name that it has not seen in the initial state, so unless
//! that action makes a move, the later ones work without it.

use super::Change;
use super::lifecycles::add_move;
use super::movement::{Destination, send_to};
use crate::analysis::guarantee::is_named_as_a_maker;
use crate::document::Edit;
use crate::engine::workspace::{Action, Machine, Workspace};
use crate::words::unused_name;

/// An action that seems to make objects, though they can move on without it.
pub struct SkippableStep<'a> {
    pub action: &'a Action,
    pub machine: &'a Machine,
}

impl<'a> SkippableStep<'a> {
    pub fn of(workspace: &'a Workspace, object_type: &str) -> Option<Self> {
        let machine = workspace.machines.get(object_type)?;
        let makers: Vec<&Action> = (workspace.actions())
            .filter(|action| action.object_type == object_type && is_named_as_a_maker(action))
            .map(AsRef::as_ref)
            .collect();
        let can_move_on = (machine.transitions.iter())
            .filter(|it| it.from == machine.initial)
            .any(|it| workspace.movers_to(object_type, &it.to).next().is_some());
        let action = makers.first()?;
        (can_move_on && makers.iter().all(|it| it.to_param.is_none()))
            .then_some(Self { action, machine })
    }

    /// Objects start in a new state, from which only the action takes them to where they started before.
    pub fn require(&self, workspace: &Workspace) -> Change {
        let Self { action, machine } = self;
        let start = unused_name("new", " ", |name| {
            machine.states.iter().any(|it| it == name)
        });
        let destination = Destination::State(machine.initial.clone());
        let mut edits = vec![
            Edit::Insert(machine.at.key("states"), 0, start.as_str().into()),
            Edit::set(machine.at.key("initial"), start.as_str()),
            add_move(machine, &start, &machine.initial),
        ];
        edits.extend(send_to(workspace, action, &destination).edits);
        let remark = format!(
            "Each {} now starts in {start}, and {} moves it to {}.",
            action.object_type, action.name, machine.initial
        );
        Change {
            edits,
            remark: Some(remark),
        }
    }
}
