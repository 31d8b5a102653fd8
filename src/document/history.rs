//! Undo as a stack of whole workspaces, which share every node that an edit did not touch.

use super::{DocKind, Document, Documents};

const MOST_STEPS: usize = 500;

#[derive(Clone, Debug, Default)]
pub struct History {
    current: Documents,
    past: Vec<Documents>,
    future: Vec<Documents>,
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
        self.past.push(std::mem::replace(&mut self.current, next));
        self.past
            .drain(..self.past.len().saturating_sub(MOST_STEPS));
        self.future.clear();
        true
    }

    /// Takes the last step back as if it had never been made.
    pub fn retract(&mut self) {
        self.current = self.past.pop().unwrap_or_else(|| self.current.clone());
    }

    pub fn can_undo(&self) -> bool {
        !self.past.is_empty()
    }

    pub fn can_redo(&self) -> bool {
        !self.future.is_empty()
    }

    pub fn undo(&mut self) {
        self.future.extend(
            self.past
                .pop()
                .map(|earlier| std::mem::replace(&mut self.current, earlier)),
        );
    }

    pub fn redo(&mut self) {
        self.past.extend(
            self.future
                .pop()
                .map(|later| std::mem::replace(&mut self.current, later)),
        );
    }

    fn all(&mut self) -> impl Iterator<Item = &mut Documents> {
        self.past
            .iter_mut()
            .chain([&mut self.current])
            .chain(&mut self.future)
    }

    /// A version belongs to the file, not to an edit, so undo must not wind it back.
    pub fn note_saved(
        &mut self,
        kind: DocKind,
        as_edited: &Document,
        as_written: &Document,
        version: Option<u64>,
    ) {
        for documents in self.all() {
            match &documents[kind] {
                same if same == as_edited => documents[kind] = as_written.clone(),
                Document::Parsed(_) if version.is_some() => documents.set_version(kind, version),
                _ => {}
            }
        }
    }

    /// Puts someone else's version of a document into every step, so that undo cannot quietly revert it.
    pub fn adopt(&mut self, kind: DocKind, document: &Document) {
        self.all()
            .for_each(|documents| documents[kind] = document.clone());
        for steps in [&mut self.past, &mut self.future] {
            steps.dedup();
            steps.pop_if(|nearest| *nearest == self.current);
        }
    }
}
