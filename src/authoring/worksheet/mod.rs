//! A table as it is being typed: text in cells, of which some may not make a rule yet.
//!
//! A line with a fault is saved as it is typed, switched off. But if it was in force, what it said before stays so.

mod choices;
mod hiding;
mod line;
mod mend;
mod paste;
#[cfg(test)]
mod tests;
mod write;

use std::ops::Range;
use std::sync::Arc;

pub use choices::Choice;
pub use line::{Line, Trouble};
pub use mend::Mend;
pub use paste::PasteError;
pub use write::Applied;

use crate::condition::{Column, Row, Table};
use crate::engine::workspace::Action;

/// A copy is cheap, so a job can take one, and so can an undo list.
#[derive(Clone, Debug)]
pub struct Worksheet {
    pub action: Arc<Action>,
    /// Those in view that hold conditions. The outcome, the reason and the note follow them.
    pub columns: Arc<[Column]>,
    pub shows_notes: bool,
    pub is_first_match: bool,
    pub lines: Vec<Arc<Line>>,
}

#[derive(Clone, Copy, Debug, Default, PartialEq)]
pub struct Place {
    pub row: usize,
    pub column: usize,
}

impl Worksheet {
    pub fn of(action: &Arc<Action>, table: &Table) -> Self {
        let columns: Arc<[Column]> = Column::all(action).into();
        let line = |row: &Row| Arc::new(Line::of(row, action, &columns));
        Self {
            action: action.clone(),
            shows_notes: table.rows.iter().any(|row| !row.note.is_empty()),
            is_first_match: table.is_first_match,
            lines: table.rows.iter().map(line).collect(),
            columns,
        }
    }

    pub fn outcome_column(&self) -> usize {
        self.columns.len()
    }

    pub fn reason_column(&self) -> usize {
        self.columns.len() + 1
    }

    pub fn width(&self) -> usize {
        self.columns.len() + 2 + usize::from(self.shows_notes)
    }

    pub fn heading(&self, column: usize) -> &str {
        match self.columns.get(column) {
            Some(column) => &column.label,
            None if column == self.outcome_column() => "outcome",
            None if column == self.reason_column() => "reason",
            None => "note",
        }
    }

    /// Empty below the last line.
    pub fn text(&self, place: Place) -> &str {
        let line = self.lines.get(place.row);
        line.and_then(|line| line.cells.get(place.column))
            .map_or("", String::as_str)
    }

    /// Whether some text is not in the rules, since its row stays in force as it was.
    pub fn has_unsaved_text(&self) -> bool {
        self.lines.iter().any(|line| line.earlier_row().is_some())
    }

    /// Text for the row below the last makes a new line.
    pub fn set(&mut self, place: Place, text: &str) {
        if self.text(place) != text {
            self.rewrite(place.row, [(place.column, text)]);
        }
    }

    /// Replaces some cells of one line, and reads it again.
    pub fn rewrite<'a>(&mut self, row: usize, texts: impl IntoIterator<Item = (usize, &'a str)>) {
        if row >= self.lines.len() {
            self.insert(self.lines.len());
        }
        let row = row.min(self.lines.len() - 1);
        let line = Arc::make_mut(&mut self.lines[row]);
        for (column, text) in texts {
            if let Some(cell) = line.cells.get_mut(column) {
                *cell = text.trim().into();
            }
        }
        line.read(&self.action, &self.columns);
    }

    pub fn insert(&mut self, row: usize) {
        let line = Arc::new(Line::blank(self.columns.len()));
        self.lines.insert(row.min(self.lines.len()), line);
    }

    /// The part of `rows` that has lines.
    pub fn within(&self, rows: Range<usize>) -> Range<usize> {
        rows.start.min(self.lines.len())..rows.end.min(self.lines.len())
    }

    pub fn remove(&mut self, rows: Range<usize>) {
        self.lines.drain(self.within(rows));
    }

    /// The copies go below.
    pub fn duplicate(&mut self, rows: Range<usize>) {
        let rows = self.within(rows);
        let copy = |line: &Arc<Line>| {
            let written = None;
            Arc::new(Line {
                written,
                ..Line::clone(line)
            })
        };
        let copies: Vec<_> = self.lines[rows.clone()].iter().map(copy).collect();
        self.lines.splice(rows.end..rows.end, copies);
    }

    /// Moves the rows so that they stand before the line that is now at `before`. Gives where they then start.
    pub fn move_before(&mut self, rows: Range<usize>, before: usize) -> usize {
        let (rows, before) = (self.within(rows), before.min(self.lines.len()));
        if before < rows.start {
            self.lines[before..rows.end].rotate_right(rows.len());
            before
        } else if before > rows.end {
            self.lines[rows.start..before].rotate_left(rows.len());
            before - rows.len()
        } else {
            rows.start
        }
    }

    pub fn switch(&mut self, rows: Range<usize>, is_on: bool) {
        let rows = self.within(rows);
        for line in &mut self.lines[rows] {
            Arc::make_mut(line).is_on = is_on;
        }
    }

    /// The table that is in force once the lines are written, and the line of each of its rows.
    pub fn table(&self) -> (Table, Vec<usize>) {
        let placed =
            |(index, line): (usize, &Arc<Line>)| Some((line.to_row(&self.columns)?, index));
        let (rows, lines) = self.lines.iter().enumerate().filter_map(placed).unzip();
        let table = Table {
            action: self.action.name.clone(),
            is_first_match: self.is_first_match,
            rows,
        };
        (table, lines)
    }

    /// Where a column of `old` stands now. One that was renamed is known by its place.
    pub fn column_from(&self, old: &Self, column: usize) -> Option<usize> {
        let Some(own) = old.columns.get(column) else {
            return Some(self.outcome_column() + column - old.outcome_column());
        };
        let find = |sheet: &Self, wanted: &Column| {
            (sheet.columns.iter()).position(|it| it.subject == wanted.subject)
        };
        find(self, own).or_else(|| {
            let is_new = find(old, self.columns.get(column)?).is_none();
            (is_new && self.columns.len() == old.columns.len()).then_some(column)
        })
    }

    /// Takes over what the rules do not know of the lines of `old` that have faults. Gives whether one of them now
    /// makes a rule, as when its param has become of another kind.
    pub fn keep_unfinished_of(&mut self, old: &Self) -> bool {
        let mut has_news = false;
        let lines = old.lines.iter().enumerate();
        for (index, line) in lines.filter(|(_, line)| !line.faults.is_empty()) {
            let same = |it: &Arc<Line>| line.name().is_some() && it.name() == line.name();
            let found = self.lines.iter().position(same);
            if line.is_kept_as_typed() {
                if let Some(row) = found
                    .filter(|row| self.lines[*row].is_kept_as_typed() && line.strays.is_empty())
                {
                    self.switch(row..row + 1, line.is_on);
                    has_news |= self.lines[row].faults.is_empty();
                }
                continue;
            }
            let row = found.unwrap_or_else(|| {
                let row = index.min(self.lines.len());
                self.insert(row);
                self.switch(row..row + 1, line.is_on);
                row
            });
            let outcome = self.outcome_column();
            let texts = line.cells.iter().enumerate();
            let (kept, lost): (Vec<_>, Vec<_>) = texts
                .map(|(column, text)| (self.column_from(old, column), text.as_str()))
                .partition(|(column, _)| column.is_some());
            let kept = kept.into_iter().flat_map(|(it, text)| Some((it?, text)));
            // Without one of its conditions it would stop more calls than was meant, so it waits for its outcome again.
            let undecided =
                (lost.iter().any(|(_, text)| !text.is_empty())).then_some((outcome, ""));
            self.rewrite(row, kept.chain(undecided));
            has_news |= self.lines[row].faults.is_empty();
        }
        has_news
    }
}
