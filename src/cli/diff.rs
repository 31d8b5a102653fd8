use std::io::{self, Write};
use std::path::PathBuf;

use serde_json::json;

use super::progress::{STEPS, with_progress};
use super::{Found, Options, print_json, runnable};
use crate::analysis::PolicyDiff;
use crate::document::Json;
use crate::store;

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
            Some(revision) => runnable(&location, &store::load_revision(&location, revision)?)
                .map_err(|why| format!("At {revision}:\n{why}"))?,
            None => options.open(&self.old)?.1,
        };
        let (old_scoring, new_scoring) = (options.scoring(&old)?, options.scoring(&new)?);
        let comparison = with_progress("Comparing", STEPS, |progress| {
            PolicyDiff::between((&old, &old_scoring), (&new, &new_scoring), progress)
        });
        match (options.json, self.markdown) {
            (true, _) => print_json(out, &to_json(&comparison))?,
            (_, true) => write!(out, "{}", comparison.markdown())?,
            _ => print(out, &comparison)?,
        }
        Ok(!comparison.verdicts.changes.is_empty())
    }
}

pub(super) fn to_json(comparison: &PolicyDiff) -> Json {
    let changes = comparison.verdicts.changes.iter().map(|change| {
        json!({
            "action": change.action, "from": change.from.to_string(), "to": change.to.to_string(), "witness": change.witness,
            "when": change.when, "loosens": change.is_loosening(), "exact": change.is_exact,
        })
    });
    json!({
        "changes": changes.collect::<Json>(), "notes": comparison.notes, "fields": comparison.fields,
        "sampled": comparison.verdicts.is_sampled, "undecided": comparison.verdicts.has_doubt,
    })
}

pub(super) fn print(out: &mut impl Write, comparison: &PolicyDiff) -> io::Result<()> {
    if comparison.verdicts.changes.is_empty() {
        writeln!(out, "No verdict changes.")?;
    }
    for (line, change) in comparison.lines() {
        writeln!(
            out,
            "{} {line}",
            if change.is_loosening() {
                "looser: "
            } else {
                "changed:"
            }
        )?;
        change
            .witness
            .iter()
            .try_for_each(|request| writeln!(out, "         {}", json!(request)))?;
    }
    comparison
        .caveats()
        .iter()
        .try_for_each(|caveat| writeln!(out, "{caveat}"))?;
    comparison.notes.iter().try_for_each(|note| {
        writeln!(
            out,
            "{} {}",
            if note.is_warning {
                "warning:"
            } else {
                "note:   "
            },
            note.message
        )
    })?;
    if !comparison.fields.is_empty() {
        writeln!(out, "\nEdited fields")?;
    }
    comparison.fields.iter().try_for_each(|edit| {
        writeln!(
            out,
            "  {}: {}",
            edit.place,
            edit.describe(|text| text.replace(char::is_control, " "))
        )
    })
}
