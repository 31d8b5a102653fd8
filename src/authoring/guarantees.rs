//! The edits that keep `guarantees.json` saying the same when a name in the catalog changes.

use super::actions::set_listed;
use crate::document::{DocKind, Edit, Node, Pointer};
use crate::engine::workspace::{Action, Workspace};

/// A guarantee, or its `after` or `unless_after`: each has its own `actions` and `when`.
pub struct Clause<'a> {
    workspace: &'a Workspace,
    at: Pointer,
    pub guarantee: &'a str,
}

pub fn clauses(workspace: &Workspace) -> Vec<Clause<'_>> {
    let mut clauses = Vec::new();
    for (at, node) in workspace
        .documents
        .items(&DocKind::Guarantees.key("guarantees"))
    {
        let guarantee = node.text("name");
        let places = [at.key("after"), at.key("unless_after"), at];
        clauses.extend(places.map(|at| Clause {
            workspace,
            at,
            guarantee,
        }));
    }
    clauses
}

impl Clause<'_> {
    pub fn action_list(&self) -> Pointer {
        self.at.key("actions")
    }

    fn listed(&self) -> &[Node] {
        (self.workspace.documents.get(&self.action_list())).map_or(&[], Node::items)
    }

    /// Whether any action that the clause is about passes `test`.
    pub fn covers(&self, test: impl Fn(&Action) -> bool) -> bool {
        match self.listed() {
            [] => self.workspace.actions().any(|action| test(action)),
            listed => (listed
                .iter()
                .filter_map(|name| self.workspace.action(name.as_str()?)))
            .any(|it| test(it)),
        }
    }

    fn conditions(&self) -> Vec<(Pointer, &Node)> {
        self.workspace.documents.items(&self.at.key("when"))
    }

    /// Where a condition names this subject, on either side.
    pub fn uses_of(&self, subject: &str) -> Vec<Pointer> {
        let sides = (self.conditions().into_iter())
            .flat_map(|(at, _)| [at.key("subject"), at.key("other")]);
        sides
            .filter(|side| self.workspace.documents.text(side) == subject)
            .collect()
    }

    /// Where `keeps_old`, another action still has the old value, so the condition takes both.
    pub fn rename_value(&self, subject: &str, old: &str, new: &str, keeps_old: bool) -> Vec<Edit> {
        let mut edits = Vec::new();
        for (at, condition) in self.conditions() {
            let Some(value) = condition
                .get("value")
                .filter(|_| condition.text("subject") == subject)
            else {
                continue;
            };
            let position = value.items().iter().position(|it| it.as_str() == Some(old));
            let as_list = [("==", "in"), ("!=", "not in")]
                .into_iter()
                .find(|(op, _)| *op == condition.text("op"));
            match (position, as_list) {
                (Some(_), _) if keeps_old => edits.push(Edit::push(at.key("value"), new)),
                (Some(position), _) => edits.push(Edit::set(at.key("value").index(position), new)),
                _ if value.as_str() != Some(old) => {}
                _ if !keeps_old => edits.push(Edit::set(at.key("value"), new)),
                (_, Some((_, op))) => edits.extend([
                    Edit::set(at.key("op"), op),
                    Edit::set(at.key("value"), [old, new]),
                ]),
                _ => {}
            }
        }
        edits
    }

    /// None if the action is the only one listed. A clause with no list is about every action, so it stays.
    pub fn without_action(&self, name: &str) -> Option<Vec<Edit>> {
        let listed = self.listed();
        let is_only = !listed.is_empty() && listed.iter().all(|it| it.as_str() == Some(name));
        (!is_only).then(|| set_listed(self.workspace, &self.action_list(), name, false))
    }
}
