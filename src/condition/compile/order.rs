//! First match. The server runs every rule and takes the most severe, so a row must give way to milder ones above it.

use crate::condition::space::{Region, Space};
use crate::condition::{Column, Condition, Row};

/// The rows of a first-match table, as sets of calls.
pub struct Order<'a> {
    space: Space,
    rows: Vec<Option<(&'a Row, Region)>>,
}

impl<'a> Order<'a> {
    /// A row that is None takes no part.
    pub fn of(columns: &[Column], rows: impl Iterator<Item = Option<&'a Row>> + Clone) -> Self {
        let space = Space::of(columns, rows.clone().flatten().map(|row| &row.when[..]));
        let placed = |row: &'a Row| (row, space.region(&row.when));
        Self {
            rows: rows.map(|row| row.map(placed)).collect(),
            space,
        }
    }

    /// For each milder row above that shares a call with this one, the conditions that set it apart.
    pub fn exceptions(&self, index: usize) -> Vec<Vec<&'a Condition>> {
        let Some(Some((row, region))) = self.rows.get(index) else {
            return Vec::new();
        };
        let takes_calls = |(earlier, taken): &&(&Row, Region)| {
            earlier.is_on && earlier.outcome < row.outcome && self.space.overlap(region, taken)
        };
        let telling = |(earlier, taken): &(&'a Row, Region)| {
            let tells = |it: &&Condition| !self.space.is_within_on(it, region, taken);
            earlier.when.iter().filter(tells).collect()
        };
        let above = self.rows[..index].iter().flatten();
        above.filter(takes_calls).map(telling).collect()
    }
}
