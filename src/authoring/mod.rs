//! Edits that span documents: renames, rule recipes, and adding or removing an action with what refers to it.

pub mod actions;
pub mod recipes;
pub mod rename;
#[cfg(test)]
mod tests;

use crate::document::Edit;

/// Edits that are one undo step, and what the author should know about them.
#[derive(Clone, Debug, Default)]
pub struct Change {
    pub edits: Vec<Edit>,
    pub remark: Option<String>,
}

impl<Edits: IntoIterator<Item = Edit>> From<Edits> for Change {
    fn from(edits: Edits) -> Self {
        Self {
            edits: edits.into_iter().collect(),
            remark: None,
        }
    }
}
