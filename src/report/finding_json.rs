//! Findings as `check --json` and `push --json` print them.

use serde::Serialize;

use super::place::Place;
use crate::analysis::findings::{Finding, Key};
use crate::engine::diagnostic::Severity;
use crate::engine::sandbox::Request;

#[derive(Serialize)]
pub struct CheckJson<'a> {
    pub findings: Vec<FindingJson<'a>>,
    pub accepted: Vec<FindingJson<'a>>,
    pub sampled: bool,
    pub undecided_rules: &'a [String],
}

#[derive(Serialize)]
pub struct FindingJson<'a> {
    code: &'static str,
    severity: Severity,
    message: String,
    file: &'a str,
    line: usize,
    column: usize,
    subject: String,
    key: &'a Key,
    actions: &'a [String],
    help: Option<String>,
    #[serde(skip_serializing_if = "Option::is_none")]
    rule_line: Option<usize>,
    #[serde(skip_serializing_if = "<[_]>::is_empty")]
    witness: &'a [Request],
    /// Why it was accepted.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub reason: Option<&'a str>,
}

impl<'a> FindingJson<'a> {
    pub fn new(finding: &'a Finding, file: &'a str, place: &Place) -> Self {
        Self {
            code: finding.code.name(),
            severity: finding.severity,
            message: finding.message(),
            file,
            line: place.line,
            column: place.column,
            subject: finding.subject(),
            key: &finding.key,
            actions: &finding.actions,
            help: finding.help(),
            rule_line: place.rule_line,
            witness: &finding.witness,
            reason: None,
        }
    }
}
