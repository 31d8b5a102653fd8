//! Questions about an action's table.

use super::Snapshot;
use crate::analysis::table_review::{TableReview, review};
use crate::authoring::table::sheet::{Import, SheetFault, to_grid};
use crate::authoring::table::{Written, write};
use crate::condition::recover::{TableReading, read_table};
use crate::condition::{Column, Table};
use crate::engine::workspace::Action;
use crate::progress::Progress;
use crate::sheet::Sheet;

use super::PolicyDiff;

/// What a sheet would make of an action's table. Nothing is changed until `written` is applied.
#[derive(Clone, Debug)]
pub struct TableImport {
    pub table: Table,
    pub written: Written,
    /// The calls that would then end differently.
    pub diff: PolicyDiff,
}

impl Snapshot {
    /// The action's rules as a table, with the rules beside it.
    pub fn table(&self, action: &Action) -> TableReading {
        read_table(&self.workspace, action)
    }

    /// The dead rows, overlaps and gaps of a table, which need not have been written yet.
    pub fn review_table(&self, action: &Action, table: &Table, progress: &Progress) -> TableReview {
        review(table, &Column::all(action), progress)
    }

    /// The header and the rows, as the text of a spreadsheet's cells.
    pub fn export_table(&self, action: &Action) -> Vec<Vec<String>> {
        to_grid(&self.table(action).table, &Column::all(action))
    }

    /// The sheet's own header can also ask for first match.
    pub fn import_table(
        &self,
        action: &Action,
        sheet: &Sheet,
        is_first_match: bool,
        progress: &Progress,
    ) -> Result<TableImport, Vec<SheetFault>> {
        let import = Import::of(action, sheet)?;
        let mut table = import.table(is_first_match)?;
        let written = write(&self.workspace, &table).map_err(|it| vec![import.place(it)])?;
        table.rows.clone_from(&written.rows);
        Ok(TableImport {
            diff: self.edited(&written.edits).diff_from(self, progress),
            table,
            written,
        })
    }
}
