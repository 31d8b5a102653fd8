//! Reading and writing the spreadsheet of an action's table.

use std::path::{Path, PathBuf};

use super::failure::Failure;
use crate::authoring::table::action_named;
use crate::authoring::table::sheet::SheetFault;
use crate::progress::Progress;
use crate::service::{Snapshot, TableImport};
use crate::store::table_file;

pub type Imported = Result<TableImport, Vec<SheetFault>>;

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
    progress: &Progress,
) -> Result<Imported, Failure> {
    if snapshot.workspace.is_refused() {
        return Err(TableFileError::DraftRefused.into());
    }
    let action = action_named(&snapshot.workspace, action)?;
    let sheet = table_file::read(path)?;
    Ok(snapshot.import_table(action, &sheet, is_first_match, progress))
}

/// Gives the path back.
pub fn export(
    snapshot: &Snapshot,
    action: &str,
    path: PathBuf,
    may_replace: bool,
) -> Result<PathBuf, Failure> {
    if path.exists() && !may_replace {
        return Err(TableFileError::Exists(path).into());
    }
    let action = action_named(&snapshot.workspace, action)?;
    table_file::write(&path, &snapshot.export_table(action))?;
    Ok(path)
}
