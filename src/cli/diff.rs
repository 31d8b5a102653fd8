//! `diff`: what behaves differently between two workspaces, or since a git revision.

use std::io::Write;
use std::path::PathBuf;

use super::progress::{STEPS, with_progress};
use super::{Found, Options, print_json, runnable_at};
use crate::report::diff::{Depth, PolicyDiffWords};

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
    /// Also list the knock-on effects, the minor changes, and each edited field with the rule text
    #[arg(long)]
    all: bool,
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
        let depth = if self.all {
            Depth::Everything
        } else {
            Depth::Edits
        };
        match (options.json, self.markdown) {
            (true, _) => print_json(out, &diff)?,
            (_, true) => write!(out, "{}", diff.markdown(depth))?,
            _ => write!(out, "{}", diff.text(depth))?,
        }
        Ok(diff.changes_behaviour())
    }
}
