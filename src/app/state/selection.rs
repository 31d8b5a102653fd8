//! Which action is selected.

use crate::authoring::actions;
use crate::document::{Documents, Node, NodeId};

#[derive(Clone, Copy, Default)]
pub struct Selection {
    /// Follows the action through moves and renames.
    node: Option<NodeId>,
    /// The action's position, which decides when its id is gone.
    pub index: usize,
}

impl Selection {
    pub fn at(documents: &Documents, index: usize) -> Self {
        Self {
            node: documents.get(&actions::list().index(index)).map(Node::id),
            index,
        }
    }

    /// The selected action and its position, unless there are no actions.
    pub fn action(self, documents: &Documents) -> Option<(usize, &Node)> {
        let items = documents.get(&actions::list())?.items();
        let nearest = self.index.min(items.len().checked_sub(1)?);
        let index = items
            .iter()
            .position(|node| Some(node.id()) == self.node)
            .unwrap_or(nearest);
        Some((index, &items[index]))
    }

    /// The position of the next action of the same object type, in the given direction.
    pub fn neighbour(self, documents: &Documents, direction: isize) -> Option<usize> {
        let (index, node) = self.action(documents)?;
        let items = documents.get(&actions::list())?.items();
        let onward = std::iter::successors(index.checked_add_signed(direction), |at| {
            at.checked_add_signed(direction)
        });
        onward
            .take_while(|at| *at < items.len())
            .find(|at| items[*at].text("object_type") == node.text("object_type"))
    }
}
