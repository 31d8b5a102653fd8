//! One line of a worksheet: its texts, and the row or the faults that they make.

use crate::condition::compile::{Refusal, Why, prepare};
use crate::condition::{CellError, Column, OUTCOME, Row, parse_outcome};
use crate::engine::rules::Outcome;
use crate::engine::workspace::Action;

#[derive(Clone, Debug, PartialEq)]
pub struct Line {
    /// The conditions, the outcome, the reason and the note.
    pub cells: Vec<String>,
    /// Cells whose param is gone, each with its heading.
    pub strays: Vec<(String, String)>,
    /// For a line with faults: it is to come on once they are mended.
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
    #[error("It tests {heading} ({text}), and the action no longer has that param.")]
    Stray { heading: String, text: String },
}

pub(super) fn outcome_text(outcome: Outcome) -> String {
    outcome.name().to_lowercase()
}

impl Line {
    pub(super) fn of(row: &Row, action: &Action, columns: &[Column]) -> Self {
        let conditions = columns.iter().map(|column| column.print(row));
        let own = [row.outcome_text(), row.reason.clone(), row.note.clone()];
        let strays = row
            .stray_cells(columns)
            .map(|(heading, text)| (heading.clone(), text.clone()));
        let mut line = Self {
            cells: conditions.chain(own).collect(),
            strays: strays.collect(),
            is_on: row.is_on,
            row: row.clone(),
            faults: Vec::new(),
            written: Some(row.clone()),
        };
        if !row.unfinished.is_empty() {
            line.read(action, columns);
            line.is_on = !line.faults.is_empty();
        }
        line
    }

    /// For a sheet with this many columns of conditions.
    pub(super) fn blank(columns: usize) -> Self {
        Self {
            cells: vec![String::new(); columns + 3],
            strays: Vec::new(),
            is_on: true,
            row: Row::new(Vec::new(), Outcome::Pass, ""),
            faults: vec![(columns, Trouble::NoOutcome)],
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

    /// The row that stays in force while the line has faults. A slip of the finger never switches a control off.
    pub fn earlier_row(&self) -> Option<&Row> {
        self.written
            .as_ref()
            .filter(|row| row.is_on && self.is_on && !self.faults.is_empty())
    }

    /// Whether the rules keep it as it is typed, and not as a rule.
    pub fn is_kept_as_typed(&self) -> bool {
        self.written
            .as_ref()
            .is_some_and(|row| !row.unfinished.is_empty())
    }

    /// What the rules are to keep of it. That is nothing if it is blank.
    pub(super) fn to_row(&self, columns: &[Column]) -> Option<Row> {
        if let Some(row) = self.earlier_row() {
            return Some(row.clone());
        }
        let row = Row {
            name: self.name().unwrap_or_default().into(),
            is_on: self.is_on,
            shared: self.written.as_ref().and_then(|it| it.shared.clone()),
            ..self.row.clone()
        };
        if self.faults.is_empty() {
            return Some(row);
        }
        if self.strays.is_empty() && self.cells.iter().all(String::is_empty) {
            return None;
        }
        let headings = columns
            .iter()
            .map(|it| it.label.clone())
            .chain([OUTCOME.into()]);
        Some(row.kept_as_typed(headings.zip(self.cells.clone()).chain(self.strays.clone())))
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
        self.row.note.clone_from(&self.cells[outcome + 2]);
        for (index, (column, text)) in columns.iter().zip(&mut self.cells).enumerate() {
            match column.parse(text) {
                Ok(cell) => {
                    *text = column.print_cell(&cell.iter().collect::<Vec<_>>());
                    self.row.set(&column.subject, cell);
                }
                Err(why) => self.faults.push((index, Trouble::Unreadable(why))),
            }
        }
        match parse_outcome(&self.cells[outcome], &action.role_names) {
            Ok(read) => {
                (self.row.outcome, self.row.needs) = read;
                self.cells[outcome] = self.row.outcome_text();
            }
            Err(CellError::NoOutcome) => self.faults.push((outcome, Trouble::NoOutcome)),
            Err(why) => self.faults.push((outcome, Trouble::Unreadable(why))),
        }
        if let Err(refusal) = prepare(action, &[&self.row], 0) {
            self.refuse(&refusal, columns);
        }
        for (heading, text) in self.strays.clone() {
            self.faults
                .push((outcome, Trouble::Stray { heading, text }));
        }
    }

    /// The blame goes to the cell that the refusal names, or else to the first that was changed.
    pub(super) fn refuse(&mut self, refusal: &Refusal, columns: &[Column]) {
        let is_named = |it: &Column| {
            refusal.subject.as_ref() == Some(&it.subject) && !self.row.cell(&it.subject).is_empty()
        };
        let was = |column: &Column| self.written.as_ref().map(|row| column.print(row));
        let is_changed = |it: &Column| was(it).unwrap_or_default() != it.print(&self.row);
        let is_about_outcome = matches!(refusal.why, Why::Approval(_));
        let column = (columns.iter().position(is_named))
            .or_else(|| {
                columns
                    .iter()
                    .position(is_changed)
                    .filter(|_| !is_about_outcome)
            })
            .unwrap_or(columns.len());
        self.faults
            .push((column, Trouble::Refused(refusal.why.clone())));
    }
}
