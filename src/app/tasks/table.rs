//! Reading and writing the spreadsheet of an action's table.

use std::path::{Path, PathBuf};

use super::failure::Failure;
use crate::analysis::table_review::DeadRow;
use crate::app::session::PreparedEdit;
use crate::authoring::table::sheet::{Import, SheetFault};
use crate::authoring::table::{Written, action_named};
use crate::condition::Table;
use crate::progress::Progress;
use crate::service::Snapshot;
use crate::store::{Inputs, table_file};

/// What a sheet would make of an action's table. Finding the calls that it changes is another, longer job.
pub struct ReadyImport {
    pub table: Table,
    pub written: Written,
    /// The rows that never decide.
    pub dead: Vec<DeadRow>,
    pub edit: PreparedEdit,
}

pub type Imported = Result<ReadyImport, Vec<SheetFault>>;

#[derive(Debug, thiserror::Error)]
pub enum TableFileError {
    #[error("{} already exists.", .0.display())]
    Exists(PathBuf),
    #[error("Mend the errors under Problems first, or what the import changes cannot be shown.")]
    DraftRefused,
}

pub fn import(
    snapshot: &Snapshot,
    action: &str,
    path: &Path,
    is_first_match: bool,
    left_out: &[String],
) -> Result<Imported, Failure> {
    if snapshot.workspace.is_refused() {
        return Err(TableFileError::DraftRefused.into());
    }
    let action = action_named(&snapshot.workspace, action)?;
    let sheet = table_file::read(path)?;
    let ready = |(table, written): (Table, Written)| ReadyImport {
        edit: PreparedEdit::of(&snapshot.workspace, written.clone()),
        dead: snapshot
            .review_table(action, &table, &Progress::default())
            .dead,
        table,
        written,
    };
    let import = Import::leaving_out(action, &sheet, left_out);
    Ok((import.and_then(|it| it.write(&snapshot.workspace, is_first_match))).map(ready))
}

/// Gives the path back.
pub fn export(
    snapshot: &Snapshot,
    action: &str,
    path: PathBuf,
    may_replace: bool,
    inputs: &Inputs,
) -> Result<PathBuf, Failure> {
    inputs.check_output(&path)?;
    if path.exists() && !may_replace {
        return Err(TableFileError::Exists(path).into());
    }
    let action = action_named(&snapshot.workspace, action)?;
    table_file::write(&path, &snapshot.export_table(action))?;
    Ok(path)
}
