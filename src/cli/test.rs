//! `test`: runs the saved scenarios, and scores them.

use std::io::Write;
use std::path::PathBuf;

use super::excerpt::{Placed, place};
use super::junit::JunitFile;
use super::progress::{STEPS, with_progress};
use super::{Failure, Found, Options, print_json};
use crate::analysis::mutation::Gap;
use crate::report::scenarios::TestSummary;
use crate::report::strength::{Minimum, StrengthSummary};
use crate::service::{Snapshot, Strength};
use crate::store::{Location, Writer};

#[derive(clap::Args)]
pub struct Test {
    /// A preset folder or a server's data folder
    path: PathBuf,
    /// Change the policy in one small way at a time, and list the changes that no scenario notices
    #[arg(long)]
    mutate: bool,
    /// Save a scenario for each of those changes
    #[arg(long, requires = "mutate")]
    add: bool,
    /// Fail if the scenarios fire less than this share of the rules
    #[arg(long, value_name = "PERCENT", value_parser = percent)]
    min_coverage: Option<f64>,
    /// Fail if the scenarios notice less than this share of the changes; implies --mutate
    #[arg(long, value_name = "PERCENT", value_parser = percent)]
    min_score: Option<f64>,
    #[command(flatten)]
    junit: JunitFile,
}

fn percent(text: &str) -> Result<f64, &'static str> {
    let number = text.trim_end_matches('%').parse().ok();
    (number.filter(|number| (0.0..=100.0).contains(number))).ok_or("give a number from 0 to 100")
}

impl Test {
    pub(super) fn run(self, options: &Options, out: &mut impl Write) -> Found {
        let summary = self.junit.record(&options.inputs([&self.path]), || {
            let writer = options.writer(&self.path, self.add)?;
            let (location, workspace) = options.open(&self.path)?;
            let snapshot = options.snapshot(workspace)?;
            refuse_misread_files(&location, &snapshot)?;
            let name = snapshot.workspace.name();
            let summary = self.summarise(writer, snapshot)?;
            let suite = summary.suite(name);
            Ok((summary, suite))
        })?;
        if options.json {
            print_json(out, &summary)?
        } else {
            write!(out, "{summary}")?
        }
        Ok(!summary.is_success())
    }

    /// With `--add`, the results and the minimums are those of the scenarios as they then stand.
    fn summarise(&self, writer: Writer, snapshot: Snapshot) -> Result<TestSummary, Failure> {
        let strength = (self.mutate || self.min_score.is_some())
            .then(|| with_progress("Scoring", STEPS, |it| snapshot.score_scenarios(it)));
        let report = match strength.as_ref().filter(|_| self.add) {
            Some(strength) => save_missing(writer, &snapshot, strength)?.test(),
            None => snapshot.test(),
        };
        let mutants = strength.map(|strength| StrengthSummary::of(&strength, self.add));
        let coverage = (self.min_coverage).map(|least| Minimum::of_coverage(least, &report));
        let score = (self.min_score.zip(mutants.as_ref()))
            .map(|(least, mutants)| Minimum::of_score(least, mutants));
        let mut summary = TestSummary::of(&report);
        summary.mutants = mutants;
        summary.minimums = coverage.into_iter().chain(score).collect();
        Ok(summary)
    }
}

/// Gives the workspace with the new scenarios in it.
fn save_missing(
    mut writer: Writer,
    snapshot: &Snapshot,
    strength: &Strength,
) -> Result<Snapshot, Failure> {
    let edits: Vec<_> = strength.gaps.iter().map(Gap::close).collect();
    let edited = snapshot.edited(&edits);
    writer.save(&snapshot.workspace.documents, &edited.workspace.documents)?;
    Ok(edited)
}

fn refuse_misread_files(location: &Location, snapshot: &Snapshot) -> Result<(), Failure> {
    let errors = snapshot.errors_in(&Snapshot::TESTED_FILES);
    if errors.is_empty() {
        return Ok(());
    }
    let placed = place(location, &snapshot.workspace, &errors);
    Err(placed.iter().map(Placed::render).collect::<String>().into())
}
