//! A spreadsheet of calls, one a row, and how each row becomes a call under a given catalog.

mod argument;
mod columns;
mod packed;

use std::collections::{HashMap, HashSet};

use argument::Decimals;
use columns::Columns;
pub use columns::{ARGUMENT_PREFIX, CallsError};
use packed::PackedRows;

use super::trial::RowFault;
use crate::engine::coerce::Param;
use crate::engine::rules::Outcome;
use crate::engine::sandbox::{Call, Verdict};
use crate::engine::workspace::Workspace;
use crate::limits;
use crate::sheet::{Cell, Header, Row, column_letters, is_same_name};
use crate::words::closest;

#[derive(Debug)]
pub struct Calls {
    pub header: Header,
    columns: Columns,
    rows: PackedRows,
    /// For rows that name no action.
    usual_action: String,
    decimals: Decimals,
}

/// A column that does not give what its author may think.
#[derive(Clone, Debug, PartialEq)]
pub enum ColumnWarning {
    /// No action in the file has such a param.
    Unknown { name: String, meant: Option<String> },
    /// The column is about the call, so it cannot also give the param of that name.
    Reserved { action: String, param: String },
}

impl Calls {
    pub fn is_header(header: &Header) -> bool {
        header.has("object") || header.has("object_ref")
    }

    /// Whether a column of this name is about the call, and so is no argument.
    pub fn is_reserved(name: &str) -> bool {
        Columns::is_reserved(name)
    }

    pub fn new(header: &Header, usual_action: Option<&str>) -> Result<Self, CallsError> {
        let columns = Columns::of(header)?;
        if columns.action.is_none() && usual_action.is_none() {
            return Err(CallsError::NoAction);
        }
        Ok(Self {
            header: header.clone(),
            columns,
            rows: PackedRows::default(),
            usual_action: usual_action.unwrap_or_default().into(),
            decimals: if header.may_have_decimal_commas {
                Decimals::Either
            } else {
                Decimals::Points
            },
        })
    }

    pub fn push(&mut self, row: &Row) -> Result<(), CallsError> {
        if self.len() >= limits::BATCH_ROWS || self.rows.cell_count() >= limits::BATCH_CELLS {
            return Err(CallsError::TooLong);
        }
        if self.decimals == Decimals::Either
            && (row.cells.iter()).any(|cell| argument::shows_decimal_comma(&cell.text()))
        {
            self.decimals = Decimals::Commas;
        }
        self.rows.push(row);
        Ok(())
    }

    pub fn len(&self) -> usize {
        self.rows.len()
    }

    pub fn number(&self, row: usize) -> usize {
        self.rows.number(row)
    }

    fn text(&self, row: usize, column: Option<usize>) -> &str {
        column.map_or("", |column| self.rows.cell(row, column).text)
    }

    pub fn action(&self, row: usize) -> &str {
        match self.text(row, self.columns.action) {
            "" => &self.usual_action,
            named => named,
        }
    }

    pub fn actor(&self, row: usize) -> &str {
        match self.text(row, self.columns.actor) {
            "" => "system",
            named => named,
        }
    }

    pub fn object(&self, row: usize) -> &str {
        self.text(row, self.columns.object)
    }

    pub fn texts(&self, row: usize) -> impl Iterator<Item = &str> {
        self.rows.cells(row).map(|cell| cell.text)
    }

    pub fn cells(&self, row: usize) -> impl Iterator<Item = Cell> {
        self.rows.cells(row).map(packed::Shown::to_cell)
    }

    /// The argument cells that are filled, with their columns' names.
    pub fn arguments(&self, row: usize) -> impl Iterator<Item = (&str, &str)> {
        let cells = self.columns.arguments.iter();
        (cells.map(move |(column, name)| (name.as_str(), self.text(row, Some(*column)))))
            .filter(|(_, text)| !text.is_empty())
    }

    pub fn under<'a>(&'a self, workspace: &'a Workspace) -> CallMaker<'a> {
        let named: HashSet<&str> = (0..self.len()).map(|row| self.action(row)).collect();
        let params: HashMap<_, _> = (workspace.actions())
            .filter(|action| named.contains(action.name.as_str()))
            .map(|action| (action.name.as_str(), self.columns.params(action)))
            .collect();
        let is_declared = (0..self.columns.arguments.len())
            .map(|column| params.values().any(|params| params[column].is_some()))
            .collect();
        CallMaker {
            calls: self,
            workspace,
            params,
            is_declared,
        }
    }
}

/// The columns matched with one catalog's params.
pub struct CallMaker<'a> {
    calls: &'a Calls,
    workspace: &'a Workspace,
    /// For each action in the file, the param of each argument column.
    params: HashMap<&'a str, Vec<Option<&'a Param>>>,
    /// A column that no action declares gets one warning, and not a caution in every row.
    is_declared: Vec<bool>,
}

impl CallMaker<'_> {
    pub fn call(&self, row: usize) -> Result<Call, RowFault> {
        let calls = self.calls;
        let columns = &self.calls.columns;
        self.check_cells(row)?;
        let given = |column| Some(calls.text(row, column)).filter(|text| !text.is_empty());
        let mut call = Call {
            action: calls.action(row).into(),
            actor: calls.text(row, columns.actor).into(),
            object_ref: calls.object(row).into(),
            role: given(columns.role).map(|role| Some(role.into())),
            tenant: given(columns.tenant).map(Into::into),
            ..Call::default()
        };
        let params = self.params.get(call.action.as_str());
        for (position, (column, name)) in columns.arguments.iter().enumerate() {
            let cell = calls.rows.cell(row, *column);
            if cell.text.is_empty() || !self.is_declared[position] {
                continue;
            }
            let Some(param) = params.and_then(|params| params[position]) else {
                call.args.insert(name.clone(), cell.text.into());
                continue;
            };
            if let Some(flaw) = cell.flaw() {
                return Err(RowFault::Cell(name.clone(), flaw));
            }
            let sent = argument::as_sent(cell, param, calls.decimals).ok_or_else(|| {
                let column = name.clone();
                let text = cell.text.into();
                RowFault::AmbiguousNumber { column, text }
            })?;
            call.args.insert(param.name.clone(), sent);
        }
        Ok(call)
    }

    /// All but the arguments.
    fn check_cells(&self, row: usize) -> Result<(), RowFault> {
        let calls = self.calls;
        for (column, cell) in calls.rows.cells(row).enumerate() {
            let name = calls.header.names.get(column).map_or("", String::as_str);
            if name.is_empty() && !cell.text.is_empty() {
                return Err(RowFault::Stray(column_letters(column)));
            }
            if let Some(flaw) = cell.flaw().filter(|_| Columns::is_reserved(name)) {
                return Err(RowFault::Cell(name.into(), flaw));
            }
        }
        match (calls.action(row), calls.object(row)) {
            ("", _) => Err(RowFault::Missing("action")),
            (_, "") => Err(RowFault::Missing("object")),
            _ => Ok(()),
        }
    }

    pub fn expected(&self, row: usize) -> Result<Option<Verdict>, RowFault> {
        let text = self.calls.text(row, self.calls.columns.expect);
        if text.is_empty() {
            return Ok(None);
        }
        let outcomes = [Outcome::Pass, Outcome::Flag, Outcome::Reject].map(Verdict::Gate);
        let statuses = [400, 403, 404, 409, 429, 500, 504].map(Verdict::Status);
        let is_meant = |verdict: &Verdict| {
            is_same_name(text, verdict.words())
                || text.parse().is_ok_and(|it| Verdict::Status(it) == *verdict)
        };
        let mut known = (outcomes.into_iter().chain([Verdict::Recorded])).chain(statuses);
        (known.find(is_meant).map(Some)).ok_or_else(|| RowFault::UnknownVerdict(text.into()))
    }

    pub fn warnings(&self) -> Vec<ColumnWarning> {
        let arguments = &self.calls.columns.arguments;
        let actions = (self.workspace.actions()).filter(|it| self.params.contains_key(&*it.name));
        let params = actions.flat_map(|action| action.params.iter().map(move |it| (action, it)));
        let unknown = (arguments.iter().zip(&self.is_declared))
            .filter(|(_, is_declared)| !**is_declared)
            .map(|((_, name), _)| ColumnWarning::Unknown {
                name: name.clone(),
                meant: closest(name, params.clone().map(|(_, it)| &*it.name)).map(Into::into),
            });
        let is_hidden = |name: &str| {
            Columns::is_reserved(name)
                && self.calls.header.has(name)
                && !arguments.iter().any(|(_, own)| is_same_name(own, name))
        };
        let reserved =
            (params.clone().filter(|(_, param)| is_hidden(&param.name))).map(|(action, param)| {
                ColumnWarning::Reserved {
                    action: action.name.clone(),
                    param: param.name.clone(),
                }
            });
        unknown.chain(reserved).collect()
    }
}
