//! The edits that keep `guarantees.json` saying the same when a name in the catalog changes or goes.

use super::set_listed;
use crate::condition::{Op, Subject, Vocabulary};
use crate::document::{DocKind, Edit, Node, Pointer};
use crate::engine::workspace::{Action, Workspace};

/// A guarantee, or its `after` or `unless_after`: each has its own `actions` and `when`.
pub struct Clause<'a> {
    workspace: &'a Workspace,
    at: Pointer,
    pub guarantee: &'a str,
}

/// For each guarantee: the guarantee itself, its `after` and its `unless_after`.
fn by_guarantee(workspace: &Workspace) -> impl DoubleEndedIterator<Item = [Clause<'_>; 3]> {
    let items = (workspace.documents).items(&DocKind::Guarantees.key("guarantees"));
    items.into_iter().map(move |(at, node)| {
        [at.clone(), at.key("after"), at.key("unless_after")].map(|at| Clause {
            workspace,
            at,
            guarantee: node.text("name"),
        })
    })
}

pub fn clauses(workspace: &Workspace) -> Vec<Clause<'_>> {
    by_guarantee(workspace).flatten().collect()
}

/// The edits for an action that is deleted, and the names of the guarantees that go with it, since no call could
/// break them any more.
pub fn without_action<'a>(workspace: &'a Workspace, name: &str) -> (Vec<Edit>, Vec<&'a str>) {
    let (mut edits, mut removed) = (Vec::new(), Vec::new());
    // From the end, so that a removal moves none that is still to come.
    for [own, after, unless_after] in by_guarantee(workspace).rev() {
        let Some((of_own, of_after)) = own.without_action(name).zip(after.without_action(name))
        else {
            removed.insert(0, own.guarantee);
            edits.push(Edit::Remove(own.at));
            continue;
        };
        let of_exception = unless_after.without_action(name);
        let of_exception = of_exception.unwrap_or_else(|| vec![Edit::Remove(unless_after.at)]);
        edits.extend([of_own, of_after, of_exception].into_iter().flatten());
    }
    (edits, removed)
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

    /// None if only that action could match the clause. One with no list is about every action.
    fn without_action(&self, name: &str) -> Option<Vec<Edit>> {
        let listed = self.listed();
        if !listed.is_empty() && listed.iter().all(|it| it.as_str() == Some(name)) {
            return None;
        }
        let mut edits = set_listed(self.workspace, &self.action_list(), name, false);
        let [before, after] = [None, Some(name)].map(|left_out| self.vocabulary(left_out));
        let is_lost = |subject: &str| {
            Subject::named(subject)
                .is_some_and(|it| before.0.contains_key(&it) && !after.0.contains_key(&it))
        };
        for (at, condition) in self.conditions().into_iter().rev() {
            if is_lost(condition.text("subject")) || is_lost(condition.text("other")) {
                // Of a value that is never there, `absent` is always true and every other op false.
                if condition.text("op") != Op::Absent.name() {
                    return None;
                }
                edits.push(Edit::Remove(at));
            }
        }
        Some(edits)
    }

    fn vocabulary(&self, left_out: Option<&str>) -> Vocabulary {
        let mut names: Vec<String> = match self.listed() {
            [] => self.workspace.catalog.actions.keys().cloned().collect(),
            listed => (listed.iter().filter_map(Node::as_str).map(Into::into)).collect(),
        };
        names.retain(|name| Some(name.as_str()) != left_out);
        Vocabulary::of(self.workspace, Some(&names))
    }
}
