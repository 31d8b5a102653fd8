//! Undo and redo of the author's own steps, in a workspace that others edit too.
//!
//! A step is a whole earlier or later workspace, which shares every node that the edit did not touch. A change from
//! outside is no step. It is merged into a step when the author goes there, so it is in every workspace that they see.

use super::dangling::newly_dangling;
use super::{Conflict, Keep, merge};
use crate::document::{DocKind, Document, Documents};
use crate::engine::workspace::Workspace;

const MOST_STEPS: usize = 500;

#[derive(Clone, Copy, Debug, PartialEq)]
pub enum Direction {
    Undo,
    Redo,
}

/// Why a step cannot be undone or redone whole.
#[derive(Debug)]
pub enum Blocked {
    /// Someone else has since changed what the step changed.
    Conflict(Box<Conflict>),
    /// What someone else has since put in this document needs the step, as a new rule needs an action's new name.
    Dependency(DocKind),
}

/// What someone else did to the files.
#[derive(Clone, Debug)]
pub struct OutsideChange {
    pub before: Documents,
    pub after: Documents,
    /// How the author settled its conflicts with their unsaved edits.
    pub answers: Vec<(Conflict, Keep)>,
}

#[derive(Clone, Debug)]
struct Step {
    documents: Documents,
    /// The outside changes that came while it was the nearest step, oldest first. The steps beyond it lack them too.
    missed: Vec<OutsideChange>,
}

#[derive(Clone, Debug, Default)]
pub struct History {
    current: Documents,
    past: Vec<Step>,
    future: Vec<Step>,
}

impl History {
    pub fn new(current: Documents) -> Self {
        Self {
            current,
            ..Self::default()
        }
    }

    pub fn current(&self) -> &Documents {
        &self.current
    }

    /// Takes one step, unless nothing changes.
    pub fn push(&mut self, next: Documents) -> bool {
        if next == self.current {
            return false;
        }
        let left = std::mem::replace(&mut self.current, next);
        self.past.push(Step::new(left));
        self.past
            .drain(..self.past.len().saturating_sub(MOST_STEPS));
        self.future.clear();
        true
    }

    /// Takes back the step that was just pushed, as if it had never been made.
    pub fn retract(&mut self) {
        if let Some(step) = self.past.pop() {
            self.current = step.documents;
        }
    }

    pub fn can_undo(&self) -> bool {
        !self.past.is_empty()
    }

    pub fn can_redo(&self) -> bool {
        !self.future.is_empty()
    }

    /// Undoes or redoes one step whole, or changes nothing. `compiled` is the current workspace.
    pub fn go(&mut self, direction: Direction, compiled: &Workspace) -> Result<(), Blocked> {
        let (from, to) = match direction {
            Direction::Undo => (&mut self.past, &mut self.future),
            Direction::Redo => (&mut self.future, &mut self.past),
        };
        let Some(mut step) = from.last().cloned() else {
            return Ok(());
        };
        step.catch_up(compiled)?;
        from.pop();
        if let Some(next) = from.last_mut() {
            next.missed.extend(step.missed);
        }
        to.push(Step::new(std::mem::replace(
            &mut self.current,
            step.documents,
        )));
        Ok(())
    }

    /// Goes on from `merged`, which is the current workspace with `change` in it.
    pub fn take_in(&mut self, change: OutsideChange, merged: Documents) {
        self.current = merged;
        for step in self
            .past
            .last_mut()
            .into_iter()
            .chain(self.future.last_mut())
        {
            match step.missed.last_mut() {
                // A file that was broken and then mended counts as changed once, and so blocks no step.
                Some(last) if last.leads_to(&change) => last.after = change.after.clone(),
                _ => step.missed.push(change.clone()),
            }
        }
    }

    /// A version belongs to the file, not to an edit, so undo must not wind it back.
    pub fn note_saved(
        &mut self,
        kind: DocKind,
        as_edited: &Document,
        as_written: &Document,
        version: Option<u64>,
    ) {
        // The other steps get their versions as they catch up.
        let up_to_date = [&mut self.past, &mut self.future].map(|steps| {
            let nearest_first = steps.iter_mut().rev();
            nearest_first.take_while(|step| step.missed.is_empty())
        });
        let all = up_to_date
            .into_iter()
            .flatten()
            .map(|step| &mut step.documents);
        for documents in all.chain([&mut self.current]) {
            match &documents[kind] {
                same if same == as_edited => documents[kind] = as_written.clone(),
                Document::Parsed(_) if version.is_some() => documents.set_version(kind, version),
                _ => {}
            }
        }
    }
}

impl Step {
    fn new(documents: Documents) -> Self {
        Self {
            documents,
            missed: Vec::new(),
        }
    }

    fn catch_up(&mut self, current: &Workspace) -> Result<(), Blocked> {
        if self.missed.is_empty() {
            return Ok(());
        }
        let mut merged = self.documents.clone();
        for change in &mut self.missed {
            merged = change.merge_into(&merged)?;
        }
        for kind in DocKind::DEPLOYED {
            if let (Some(_), Some(version)) = (merged[kind].root(), current.documents.version(kind))
            {
                merged.set_version(kind, Some(version));
            }
        }
        if let Some(kind) = newly_dangling(&merged, &self.documents, current) {
            return Err(Blocked::Dependency(kind));
        }
        self.documents = merged;
        Ok(())
    }
}

impl OutsideChange {
    fn leads_to(&self, next: &Self) -> bool {
        self.after == next.before && self.answers.is_empty() && next.answers.is_empty()
    }

    /// An answer lapses at the first step that does not need it. By then undo has brought the other side's value
    /// back, and an older step must not remove it on the strength of that answer.
    fn merge_into(&mut self, step: &Documents) -> Result<Documents, Blocked> {
        let mut used: Vec<(Conflict, Keep)> = Vec::new();
        loop {
            let answers: Vec<Keep> = used.iter().map(|(_, keep)| *keep).collect();
            let merged = merge(&self.before, step, &self.after, &answers);
            let Some(conflict) = merged.conflicts.get(used.len()) else {
                self.answers = used;
                return Ok(merged.documents);
            };
            let mut known = self.answers.iter();
            match known.find(|(asked, keep)| settles(asked, *keep, conflict)) {
                Some(answer) => used.push(answer.clone()),
                None => return Err(Blocked::Conflict(conflict.clone().into())),
            }
        }
    }
}

/// "Keep mine" holds for whatever the author had in that place. "Take theirs" holds only for a step that leaves the
/// place alone, since it would otherwise drop a part of that step.
fn settles(asked: &Conflict, keep: Keep, conflict: &Conflict) -> bool {
    let mut asked = asked.clone();
    if keep == Keep::Ours {
        asked.ours.clone_from(&conflict.ours);
    }
    asked == *conflict
}
