use std::io::Write;
use std::path::PathBuf;

use serde_json::json;

use super::excerpt::{Placed, place};
use super::{Found, Options, print_json};
use crate::analysis::Finding;
use crate::analysis::scenario::{self, TestReport, Trial};
use crate::document::{DocKind, Json};

#[derive(clap::Args)]
pub struct Test {
    /// A preset folder or a server's data folder
    path: PathBuf,
    /// Also write the results as JUnit XML
    #[arg(long, value_name = "FILE")]
    junit: Option<PathBuf>,
}

const NO_SCENARIOS: &str =
    "There are no scenarios. Save one from a dry run in the window, or write scenarios.json.";

impl Test {
    pub(super) fn run(self, options: &Options, out: &mut impl Write) -> Found {
        let (location, workspace) = options.open(&self.path)?;
        let in_file = workspace
            .problems()
            .filter(|problem| problem.at.doc == DocKind::Scenarios)
            .cloned();
        let problems: Vec<Finding> = in_file
            .chain(scenario::read(&workspace).1)
            .map(Finding::from)
            .collect();
        if !problems.is_empty() {
            return Err(place(&location, &workspace, &problems)
                .iter()
                .map(Placed::render)
                .collect::<String>()
                .into());
        }
        let report = scenario::run_all(&workspace, &options.scoring(&workspace)?);
        let failed = report
            .trials
            .iter()
            .filter(|trial| !trial.mismatches.is_empty())
            .count();
        let passed = report.trials.len() - failed;
        if let Some(path) = &self.junit {
            std::fs::write(path, junit(&workspace.name(), &report, failed))
                .map_err(|error| format!("Cannot write {}: {error}", path.display()))?;
        }
        if options.json {
            let trial = |trial: &Trial| json!({"name": trial.scenario.name, "passed": trial.mismatches.is_empty(), "failures": failures(trial)});
            print_json(
                out,
                &json!({
                    "passed": passed, "failed": failed, "scenarios": report.trials.iter().map(trial).collect::<Json>(),
                    "rules_fired": report.rules_fired, "rules_not_fired": report.rules_not_fired,
                }),
            )?;
        } else if report.trials.is_empty() {
            writeln!(out, "{NO_SCENARIOS}")?;
        } else {
            for trial in &report.trials {
                writeln!(
                    out,
                    "{}  {}",
                    if trial.mismatches.is_empty() {
                        "ok    "
                    } else {
                        "FAILED"
                    },
                    trial.scenario.name
                )?;
                failures(trial)
                    .iter()
                    .try_for_each(|failure| writeln!(out, "        {failure}"))?;
            }
            writeln!(
                out,
                "\nScenarios fire {} of {} rules.",
                report.rules_fired.len(),
                report.rules_fired.len() + report.rules_not_fired.len()
            )?;
            report
                .rules_not_fired
                .iter()
                .try_for_each(|rule| writeln!(out, "  No scenario fires '{rule}'."))?;
            writeln!(out, "{passed} passed, {failed} failed")?;
        }
        Ok(failed > 0 || report.trials.is_empty())
    }
}

fn failures(trial: &Trial) -> Vec<String> {
    trial
        .mismatches
        .iter()
        .map(|it| {
            format!(
                "step {}: expected {} {}, got {}",
                it.step + 1,
                it.what,
                it.expected,
                it.actual
            )
        })
        .collect()
}

fn junit(suite: &str, report: &TestReport, failed: usize) -> String {
    let case = |name: &str, failures: &[String]| match failures {
        [] => format!(
            "    <testcase classname=\"{}\" name=\"{}\"/>\n",
            xml(suite),
            xml(name)
        ),
        [first, ..] => format!(
            "    <testcase classname=\"{}\" name=\"{}\"><failure message=\"{}\">{}</failure></testcase>\n",
            xml(suite),
            xml(name),
            xml(first),
            xml(&failures.join("\n"))
        ),
    };
    let (cases, tests, failed) = match report.trials.len() {
        0 => (case("there are scenarios", &[NO_SCENARIOS.into()]), 1, 1),
        tests => (
            report
                .trials
                .iter()
                .map(|trial| case(&trial.scenario.name, &failures(trial)))
                .collect(),
            tests,
            failed,
        ),
    };
    let counts = format!("tests=\"{tests}\" failures=\"{failed}\"");
    format!(
        "<?xml version=\"1.0\" encoding=\"UTF-8\"?>\n<testsuites {counts}>\n  <testsuite name=\"{}\" {counts}>\n{cases}  </testsuite>\n</testsuites>\n",
        xml(suite)
    )
}

/// XML 1.0 cannot hold most control characters, even escaped.
fn xml(text: &str) -> String {
    let escape = |character: char| match character {
        '&' | '<' | '>' | '"' | '\n' | '\r' | '\t' => format!("&#{};", u32::from(character)),
        '\0'..' ' | '\u{fffe}' | '\u{ffff}' => char::REPLACEMENT_CHARACTER.into(),
        _ => character.into(),
    };
    text.chars().map(escape).collect()
}
