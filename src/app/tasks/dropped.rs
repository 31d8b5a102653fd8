//! Telling what a file that was dropped on the window holds.

use std::path::Path;

use crate::authoring::table::sheet::is_header;
use crate::limits;
use crate::service::batch::Calls;
use crate::store::history::is_history;
use crate::store::spreadsheet::{Reader, is_spreadsheet};

#[derive(Clone, Copy, Debug, PartialEq)]
pub enum Dropped {
    Workspace,
    /// A spreadsheet of calls, or a server's stored decisions.
    Batch,
    DecisionTable,
}

impl Dropped {
    /// A spreadsheet that cannot be read counts as a batch, whose view then says why.
    pub fn of(path: &Path) -> Self {
        match is_spreadsheet(path) {
            true if is_decision_table(path) => Self::DecisionTable,
            true => Self::Batch,
            false if is_history(path) => Self::Batch,
            false => Self::Workspace,
        }
    }
}

/// Calls may have an argument named `outcome`, but a table has no column `action`.
fn is_decision_table(path: &Path) -> bool {
    let reader = Reader {
        path,
        byte_limit: limits::FILE_BYTES,
        is_header: &|header| is_header(header) || Calls::is_header(header),
        wanted: "",
    };
    (reader.header()).is_ok_and(|header| is_header(&header) && !header.has("action"))
}
