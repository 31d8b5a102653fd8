//! Each lifecycle, as a picture beside the list of its moves.

use super::all_of;
use crate::engine::workspace::{Machine, Transition, Workspace};
use crate::report::page::{Block, moves_of, text};

const INTRODUCTION: &str = "A lifecycle lists the states that an object can be in, and the moves between them. Any other move is refused. \
    A dashed arrow is a move that only some roles may make.";

pub fn blocks(workspace: &Workspace) -> Vec<Block> {
    let mut blocks = Vec::new();
    for (object_type, machine) in workspace.machines.iter() {
        blocks.push(Block::heading(object_type));
        blocks.push(Block::Lifecycle(
            machine.clone(),
            beside(workspace, object_type, machine),
        ));
    }
    if !blocks.is_empty() {
        blocks.insert(0, Block::paragraph(INTRODUCTION));
    }
    blocks
}

fn beside(workspace: &Workspace, object_type: &str, machine: &Machine) -> Vec<Block> {
    let start = match machine.initial.as_str() {
        "" => "It has no starting state, so a new object cannot move.".into(),
        initial => format!("A new object starts in the state {initial}."),
    };
    let movers = workspace
        .actions()
        .filter(|it| it.object_type == object_type && it.to_param.is_some());
    let movers = match all_of(movers.map(|action| &action.name)) {
        names if names.is_empty() => "No action moves it.".into(),
        names => format!("It is moved by {names}."),
    };
    let row = |transition: &Transition| {
        let who = match transition.roles.as_slice() {
            [] => "Anyone who may invoke the action".into(),
            roles => format!("Only {}", all_of(roles)),
        };
        vec![text(&transition.from), text(&transition.to), text(who)]
    };
    let table = Block::table(
        &["From", "To", "Who may make the move"],
        moves_of(machine).map(row),
    );
    [Block::Paragraph(text(start).then(movers))]
        .into_iter()
        .chain(table)
        .collect()
}
