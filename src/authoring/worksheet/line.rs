//! One line of a worksheet: its texts, and the row or the faults that they make.

use crate::condition::compile::{Refusal, Why, prepare};
use crate::condition::{CellError, Column, Row, parse_outcome};
use crate::engine::rules::Outcome;
use crate::engine::workspace::Action;

#[derive(Clone, Debug, PartialEq)]
pub struct Line {
    pub cells: Vec<String>,
    pub is_on: bool,
    /// What the cells say, as far as they can be read.
    pub row: Row,
    /// Each with its column.
    pub faults: Vec<(usize, Trouble)>,
    /// The rule that it was last written as.
    pub written: Option<Row>,
}

#[derive(Clone, Debug, PartialEq, thiserror::Error)]
pub enum Trouble {
    #[error("Choose its outcome to put it in force.")]
    NoOutcome,
    #[error(transparent)]
    Unreadable(CellError),
    #[error("{}", Refusal::from(.0.clone()))]
    Refused(Why),
}

pub(super) fn outcome_text(outcome: Outcome) -> String {
    outcome.name().to_lowercase()
}

impl Line {
    pub(super) fn of(row: &Row, columns: &[Column]) -> Self {
        let conditions = columns.iter().map(|column| column.print(row));
        let own = [outcome_text(row.outcome), row.reason.clone()];
        Self {
            cells: conditions.chain(own).collect(),
            is_on: row.is_on,
            row: row.clone(),
            faults: Vec::new(),
            written: Some(row.clone()),
        }
    }

    pub(super) fn blank(width: usize) -> Self {
        Self {
            cells: vec![String::new(); width],
            is_on: true,
            row: Row::new(Vec::new(), Outcome::Pass, ""),
            faults: vec![(width - 2, Trouble::NoOutcome)],
            written: None,
        }
    }

    /// The name of its rule.
    pub fn name(&self) -> Option<&str> {
        self.written.as_ref().map(|row| row.name.as_str())
    }

    pub fn fault_in(&self, column: usize) -> Option<&Trouble> {
        let found = self.faults.iter().find(|(own, _)| *own == column);
        found.map(|(_, trouble)| trouble)
    }

    pub(super) fn in_force(&self) -> Option<Row> {
        let row = match self.faults.is_empty() {
            true => &self.row,
            false => self.written.as_ref()?,
        };
        Some(Row {
            name: self.name().unwrap_or_default().into(),
            is_on: self.is_on,
            ..row.clone()
        })
    }

    /// Whether it says something that is not written yet.
    pub(super) fn has_news(&self) -> bool {
        let is_written = |it: &Row| it.says_the_same_as(&self.row);
        self.faults.is_empty() && !self.written.as_ref().is_some_and(is_written)
    }

    /// Reads the cells, and gives each that can be read its usual spelling.
    pub(super) fn read(&mut self, action: &Action, columns: &[Column]) {
        let outcome = columns.len();
        self.faults.clear();
        self.row = Row::new(Vec::new(), Outcome::Pass, &self.cells[outcome + 1]);
        for (index, (column, text)) in columns.iter().zip(&mut self.cells).enumerate() {
            match column.parse(text) {
                Ok(cell) => {
                    *text = column.print_cell(&cell.iter().collect::<Vec<_>>());
                    self.row.set(&column.subject, cell);
                }
                Err(why) => self.faults.push((index, Trouble::Unreadable(why))),
            }
        }
        if let Err(refusal) = prepare(action, &[&self.row], 0) {
            self.refuse(&refusal, columns);
        }
        match parse_outcome(&self.cells[outcome]) {
            Ok(read) => (self.row.outcome, self.cells[outcome]) = (read, outcome_text(read)),
            Err(CellError::NoOutcome) => self.faults.push((outcome, Trouble::NoOutcome)),
            Err(why) => self.faults.push((outcome, Trouble::Unreadable(why))),
        }
    }

    /// The blame goes to the cell that the refusal names, or else to the first that was changed.
    pub(super) fn refuse(&mut self, refusal: &Refusal, columns: &[Column]) {
        let is_named = |it: &Column| {
            refusal.subject.as_ref() == Some(&it.subject) && !self.row.cell(&it.subject).is_empty()
        };
        let was = |column: &Column| self.written.as_ref().map(|row| column.print(row));
        let is_changed = |it: &Column| was(it).unwrap_or_default() != it.print(&self.row);
        let column = (columns.iter().position(is_named))
            .or_else(|| columns.iter().position(is_changed))
            .unwrap_or(columns.len());
        self.faults
            .push((column, Trouble::Refused(refusal.why.clone())));
    }
}
