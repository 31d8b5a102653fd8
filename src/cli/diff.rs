//! `diff`: what behaves differently between two workspaces, or since a git revision.

use crate::report::diff::PolicyDiffWords;
use std::io::Write;
use std::path::PathBuf;

use super::progress::{STEPS, with_progress};
use super::{Found, Options, print_json, runnable_at};

#[derive(clap::Args)]
pub struct Diff {
    /// The old workspace; with --rev, the workspace as it is now
    old: PathBuf,
    /// The new workspace
    #[arg(required_unless_present = "rev", conflicts_with = "rev")]
    new: Option<PathBuf>,
    /// Compare with this git revision
    #[arg(long)]
    rev: Option<String>,
    /// Print a report to paste into a pull request
    #[arg(long)]
    markdown: bool,
}

impl Diff {
    pub(super) fn run(self, options: &Options, out: &mut impl Write) -> Found {
        let (location, new) = options.open(self.new.as_ref().unwrap_or(&self.old))?;
        let old = match &self.rev {
            Some(revision) => runnable_at(&location, revision)?,
            None => options.open(&self.old)?.1,
        };
        let (old, new) = (options.snapshot(old)?, options.snapshot(new)?);
        let diff = with_progress("Comparing", STEPS, |progress| new.diff_from(&old, progress));
        match (options.json, self.markdown) {
            (true, _) => print_json(out, &diff)?,
            (_, true) => write!(out, "{}", diff.markdown())?,
            _ => write!(out, "{diff}")?,
        }
        Ok(diff.changes_behaviour())
    }
}
