//! Reads a spreadsheet of calls.

use std::path::{Path, PathBuf};

use super::spreadsheet::{Reader, SheetError};
use crate::limits;
use crate::progress::Progress;
use crate::service::batch::{Calls, CallsError};

#[derive(Debug, thiserror::Error)]
pub enum BatchError {
    #[error(transparent)]
    Sheet(#[from] SheetError),
    #[error("Cannot run {}. {}", .0.display(), .1)]
    Calls(PathBuf, CallsError),
}

/// `usual_action` is for the rows that name none.
pub fn read_calls(
    path: &Path,
    usual_action: Option<&str>,
    progress: &Progress,
) -> Result<Calls, BatchError> {
    let reader = Reader {
        path,
        byte_limit: limits::BATCH_BYTES,
        is_header: &Calls::is_header,
        wanted: "a column named object or object_ref",
    };
    let mut read: Option<Result<Calls, CallsError>> = None;
    let header = reader.for_each(progress, |header, row| {
        let so_far = read.get_or_insert_with(|| Calls::new(header, usual_action));
        if let Ok(Err(error)) = so_far.as_mut().map(|calls| calls.push(&row)) {
            *so_far = Err(error);
        }
        if so_far.is_err() {
            progress.cancel();
        }
    });
    let calls = match (read, header) {
        (Some(Err(error)), _) => Err(error),
        (read, header) => {
            let header = header?;
            read.unwrap_or_else(|| Calls::new(&header, usual_action))
        }
    };
    calls.map_err(|error| BatchError::Calls(path.into(), error))
}
