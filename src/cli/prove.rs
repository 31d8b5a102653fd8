//! `prove`: proves the workspace's guarantees.

use std::io::Write;
use std::path::PathBuf;

use super::excerpt::{Placed, place};
use super::junit::JunitFile;
use super::progress::{STEPS, with_progress};
use super::{Found, Options, print_json};
use crate::document::DocKind;
use crate::engine::diagnostic::Severity;
use crate::service::RuleLints;

#[derive(clap::Args)]
pub struct Prove {
    /// A preset folder or a server's data folder
    path: PathBuf,
    #[command(flatten)]
    junit: JunitFile,
}

impl Prove {
    pub(super) fn run(self, options: &Options, out: &mut impl Write) -> Found {
        let report = self.junit.record(|| {
            let (location, workspace) = options.open(&self.path)?;
            let snapshot = options.snapshot(workspace)?;
            let mut errors = snapshot.quick_findings(&RuleLints::default());
            errors.retain(|error| {
                error.at.doc == DocKind::Guarantees && error.severity == Severity::Error
            });
            if !errors.is_empty() {
                let placed = place(&location, &snapshot.workspace, &errors);
                return Err(placed.iter().map(Placed::render).collect::<String>().into());
            }
            let report = with_progress("Proving", STEPS, |progress| snapshot.prove(progress));
            let suite = report.suite(snapshot.workspace.name());
            Ok((report, suite))
        })?;
        match options.json {
            true => print_json(out, &report)?,
            false => write!(out, "{report}")?,
        }
        Ok(!report.is_all_well())
    }
}
