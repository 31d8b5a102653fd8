//! Columns that are out of view. Only one in which no line has any text can be.

use std::sync::Arc;

use super::Worksheet;
use crate::condition::{Column, Subject};

impl Worksheet {
    /// The params, the actor and the object, as far as they are out of view.
    pub fn hidden(&self) -> Vec<Column> {
        let mut all = Column::all(&self.action);
        all.retain(|it| self.position_of(&it.subject).is_none());
        all
    }

    pub fn position_of(&self, subject: &Subject) -> Option<usize> {
        self.columns.iter().position(|it| it.subject == *subject)
    }

    /// A table with no conditions yet keeps them all, to start from.
    pub fn hide_unused(&mut self) {
        if (0..self.columns.len()).any(|column| self.is_used(column)) {
            self.show_used_and(|_| false);
        }
    }

    pub fn show(&mut self, subject: &Subject) {
        let old = self.clone();
        self.show_used_and(|it| it == subject || old.position_of(it).is_some());
    }

    pub fn show_all(&mut self) {
        self.show_used_and(|_| true);
    }

    /// Hides what `old` hid, so that no column goes while the author works, and a new param is in view.
    pub fn hide_as(&mut self, old: &Self) {
        let hidden = old.hidden();
        self.shows_notes |= old.shows_notes;
        self.show_used_and(|subject| hidden.iter().all(|it| it.subject != *subject));
    }

    fn is_used(&self, column: usize) -> bool {
        self.lines.iter().any(|line| !line.cells[column].is_empty())
    }

    fn show_used_and(&mut self, is_wanted: impl Fn(&Subject) -> bool) {
        let mut columns = Column::all(&self.action);
        columns.retain(|it| {
            is_wanted(&it.subject)
                || self
                    .position_of(&it.subject)
                    .is_some_and(|at| self.is_used(at))
        });
        // For each cell of a line, where it stood.
        let conditions = columns.iter().map(|it| self.position_of(&it.subject));
        let sources = Vec::from_iter(conditions.chain((self.columns.len()..).take(3).map(Some)));
        if sources
            .iter()
            .copied()
            .eq((0..self.columns.len() + 3).map(Some))
        {
            return;
        }
        for line in self.lines.iter_mut().map(Arc::make_mut) {
            let cell = |source: &Option<usize>| {
                source.map(|at| line.cells[at].clone()).unwrap_or_default()
            };
            line.cells = sources.iter().map(cell).collect();
            for (column, _) in &mut line.faults {
                *column = sources
                    .iter()
                    .position(|it| *it == Some(*column))
                    .unwrap_or(columns.len());
            }
        }
        self.columns = columns.into();
    }
}
