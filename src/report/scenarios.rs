//! The results of the scenarios, in words.

use std::fmt;

use serde::Serialize;

use super::junit::{Case, Suite};
use super::strength::{FAILING_ARE_LEFT_OUT, Minimum, StrengthSummary};
use crate::analysis::scenario::{Mismatch, TestReport, UnknownName};
use crate::engine::sandbox::Verdict;
use crate::secrets::redact;
use crate::words::one_line;

const NO_SCENARIOS: &str =
    "There are no scenarios. Save one from a dry run in the window, or write scenarios.json.";

/// What `test` prints: as JSON through `Serialize`, and as text through `Display`.
#[derive(Serialize)]
pub struct TestSummary {
    passed: usize,
    failed: usize,
    scenarios: Vec<ScenarioResult>,
    rules_fired: Vec<String>,
    rules_not_fired: Vec<String>,
    #[serde(skip_serializing_if = "Option::is_none")]
    pub mutants: Option<StrengthSummary>,
    #[serde(skip_serializing_if = "Vec::is_empty")]
    pub minimums: Vec<Minimum>,
}

#[derive(Serialize)]
struct ScenarioResult {
    name: String,
    passed: bool,
    failures: Vec<String>,
}

pub trait MismatchWords {
    fn message(&self) -> String;

    /// For the window, which shows it under its step and calls a verdict by its words, not by its HTTP status.
    fn in_words(&self) -> String;
}

impl MismatchWords for Mismatch {
    fn message(&self) -> String {
        let Self {
            step,
            what,
            expected,
            actual,
            unknown_names,
        } = self;
        let fault = if unknown_names.is_empty() {
            format!("expected {what} {expected}, got {actual}")
        } else {
            let names: Vec<String> = unknown_names.iter().map(unknown_name_words).collect();
            let kinds = if actual.starts_with('[') {
                actual
            } else {
                &format!("{actual:?}")
            };
            format!(
                "{}. If that is the point, expect \"unknown\": {kinds}",
                names.join(", and ")
            )
        };
        redact(&format!("step {}: {fault}", step + 1))
    }

    fn in_words(&self) -> String {
        let Self {
            expected, actual, ..
        } = self;
        redact(&match self.what.as_str() {
            _ if !self.unknown_names.is_empty() => return self.message(),
            "verdict" => {
                let [expected, actual] = [expected, actual].map(|it| Verdict::words_for(it));
                format!("Expected {expected}, but it is now {actual}.")
            }
            "coerced" => {
                format!("Expected the server to read {expected}, but it now reads {actual}.")
            }
            what => format!("Expected the {what} to be {expected}, but it is now {actual}."),
        })
    }
}

fn unknown_name_words(unknown: &UnknownName) -> String {
    let kind = <&str>::from(unknown.kind);
    let name = &unknown.name;
    match &unknown.meant {
        Some(meant) => format!("there is no {kind} '{name}' (did you mean '{meant}'?)"),
        None => format!("there is no {kind} '{name}'"),
    }
}

impl TestSummary {
    pub fn of(report: &TestReport) -> Self {
        let results = report.trials.iter().map(|trial| ScenarioResult {
            name: trial.scenario.name.clone(),
            passed: trial.mismatches.is_empty(),
            failures: trial.mismatches.iter().map(Mismatch::message).collect(),
        });
        let scenarios: Vec<ScenarioResult> = results.collect();
        let passed = scenarios.iter().filter(|result| result.passed).count();
        Self {
            passed,
            failed: scenarios.len() - passed,
            scenarios,
            rules_fired: report.rules_fired.clone(),
            rules_not_fired: report.rules_not_fired.clone(),
            mutants: None,
            minimums: Vec::new(),
        }
    }

    /// Having nothing to run is not a pass.
    pub fn is_success(&self) -> bool {
        self.failed == 0 && self.passed > 0 && self.minimums.iter().all(Minimum::is_met)
    }

    pub fn suite(&self, name: String) -> Suite {
        let case = |result: &ScenarioResult| Case {
            name: result.name.clone(),
            failures: result.failures.clone(),
        };
        let mut cases: Vec<Case> = self.scenarios.iter().map(case).collect();
        if cases.is_empty() {
            cases.push(Case {
                name: "there are scenarios".into(),
                failures: vec![NO_SCENARIOS.into()],
            });
        }
        cases.extend(self.minimums.iter().map(Minimum::case));
        Suite { name, cases }
    }
}

impl fmt::Display for TestSummary {
    fn fmt(&self, out: &mut fmt::Formatter) -> fmt::Result {
        self.write_results(out)?;
        if let Some(mutants) = &self.mutants {
            write!(out, "\n{mutants}")?;
            if self.failed > 0 {
                writeln!(out, "{FAILING_ARE_LEFT_OUT}")?;
            }
        }
        let mut shortfalls = self.minimums.iter().filter_map(Minimum::shortfall);
        shortfalls.try_for_each(|shortfall| writeln!(out, "FAILED  {shortfall}"))
    }
}

impl TestSummary {
    fn write_results(&self, out: &mut fmt::Formatter) -> fmt::Result {
        if self.scenarios.is_empty() {
            return writeln!(out, "{NO_SCENARIOS}");
        }
        for result in &self.scenarios {
            let mark = if result.passed { "ok" } else { "FAILED" };
            writeln!(out, "{mark:6}  {}", one_line(&result.name))?;
            for failure in &result.failures {
                writeln!(out, "        {}", one_line(failure))?;
            }
        }
        let fired = self.rules_fired.len();
        let all = fired + self.rules_not_fired.len();
        writeln!(out, "\nScenarios fire {fired} of {all} rules.")?;
        for rule in &self.rules_not_fired {
            writeln!(out, "  No scenario fires '{rule}'.")?;
        }
        writeln!(out, "{} passed, {} failed", self.passed, self.failed)
    }
}
