//! `test`: runs the saved scenarios.

use std::io::Write;
use std::path::PathBuf;

use super::excerpt::{Placed, place};
use super::junit::JunitFile;
use super::{Failure, Found, Options, print_json};
use crate::report::scenarios::TestSummary;
use crate::service::Snapshot;
use crate::store::Location;

#[derive(clap::Args)]
pub struct Test {
    /// A preset folder or a server's data folder
    path: PathBuf,
    #[command(flatten)]
    junit: JunitFile,
}

impl Test {
    pub(super) fn run(self, options: &Options, out: &mut impl Write) -> Found {
        let summary = self.junit.record(|| {
            let (location, workspace) = options.open(&self.path)?;
            let snapshot = options.snapshot(workspace)?;
            refuse_misread_files(&location, &snapshot)?;
            let summary = TestSummary::of(&snapshot.test());
            let suite = summary.suite(snapshot.workspace.name());
            Ok((summary, suite))
        })?;
        match options.json {
            true => print_json(out, &summary)?,
            false => write!(out, "{summary}")?,
        }
        Ok(!summary.is_success())
    }
}

fn refuse_misread_files(location: &Location, snapshot: &Snapshot) -> Result<(), Failure> {
    let errors = snapshot.errors_in(&Snapshot::TESTED_FILES);
    if errors.is_empty() {
        return Ok(());
    }
    let placed = place(location, &snapshot.workspace, &errors);
    Err(placed.iter().map(Placed::render).collect::<String>().into())
}
