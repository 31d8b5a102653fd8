//! Edits that span documents: renames, rule recipes, and adding or removing an action with what refers to it.

pub mod actions;
pub mod consequences;
pub mod enforce;
pub mod first_step;
mod grants;
mod guarantees;
pub mod lifecycles;
pub mod merge;
pub mod movement;
pub mod proposal;
pub mod recipes;
pub mod rename;
pub mod scenarios;
mod separation;
pub mod table;
#[cfg(test)]
mod tests;
pub mod threshold;
pub mod worksheet;

use crate::document::{Edit, Pointer};
use crate::engine::workspace::Workspace;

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

impl Change {
    pub fn add_remark(&mut self, remark: String) {
        self.remark = Some(match self.remark.take() {
            Some(earlier) => format!("{earlier} {remark}"),
            None => remark,
        });
    }
}

/// A typed or pasted name, on one line and with nothing invisible in it or around it.
pub fn trimmed_name(text: &str) -> String {
    let is_invisible = |c: char| {
        matches!(
            c,
            '\u{ad}' | '\u{200b}' | '\u{200e}' | '\u{200f}' | '\u{2060}' | '\u{feff}'
        )
    };
    let is_break = |c: char| c.is_control() || matches!(c, '\u{2028}' | '\u{2029}');
    let visible = text.replace(is_invisible, "");
    let lines = visible.split(is_break).map(str::trim);
    lines
        .filter(|line| !line.is_empty())
        .collect::<Vec<_>>()
        .join(" ")
}

/// Adds `name` to the list of names at `list`, or takes it out.
pub fn set_listed(workspace: &Workspace, list: &Pointer, name: &str, is_listed: bool) -> Vec<Edit> {
    let places = workspace
        .documents
        .items(list)
        .into_iter()
        .rev()
        .filter(|(_, node)| node.as_str() == Some(name));
    places
        .map(|(at, _)| Edit::Remove(at))
        .chain(is_listed.then(|| Edit::push(list.clone(), name)))
        .collect()
}
