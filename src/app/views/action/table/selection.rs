//! The cell that has the cursor, and the range that is selected from it.

use std::ops::Range;

use crate::authoring::worksheet::{Place, Worksheet};

/// It can reach one row past the last line, where typing adds a line.
#[derive(Clone, Copy, Default)]
pub struct Selection {
    pub cursor: Place,
    /// The opposite corner of the range.
    pub far: Place,
    /// The column at which a run of Tabs began, to which Enter goes back.
    pub tabbed_from: Option<usize>,
}

fn between(one: usize, other: usize) -> Range<usize> {
    one.min(other)..one.max(other) + 1
}

impl Selection {
    pub fn at(cursor: Place) -> Self {
        Self {
            cursor,
            far: cursor,
            tabbed_from: None,
        }
    }

    pub fn of_rows(first: usize, last: usize, sheet: &Worksheet) -> Self {
        let place = |row, column| Place { row, column };
        Self {
            far: place(last, sheet.width() - 1),
            ..Self::at(place(first, 0))
        }
    }

    pub fn rows(&self) -> Range<usize> {
        between(self.cursor.row, self.far.row)
    }

    pub fn columns(&self) -> Range<usize> {
        between(self.cursor.column, self.far.column)
    }

    pub fn contains(&self, place: Place) -> bool {
        self.rows().contains(&place.row) && self.columns().contains(&place.column)
    }

    /// The same range, starting at another row.
    pub fn move_to(&mut self, first: usize) {
        let old = self.rows().start;
        for corner in [&mut self.cursor, &mut self.far] {
            corner.row = corner.row - old + first;
        }
    }

    pub fn keep_within(&mut self, sheet: &Worksheet) {
        for corner in [&mut self.cursor, &mut self.far] {
            corner.row = corner.row.min(sheet.lines.len());
            corner.column = corner.column.min(sheet.width() - 1);
        }
    }

    /// Stays on its params when they move.
    pub fn follow(&mut self, old: &Worksheet, new: &Worksheet) {
        for corner in [&mut self.cursor, &mut self.far] {
            corner.column = new.column_from(old, corner.column).unwrap_or(0);
        }
        self.keep_within(new);
    }
}
