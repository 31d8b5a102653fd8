//! Findings as `check --json` and `push --json` print them.

use serde::Serialize;

use super::place::{Place, places};
use crate::analysis::CheckReport;
use crate::analysis::findings::{Finding, Key};
use crate::document::DocKind;
use crate::engine::diagnostic::Severity;
use crate::engine::sandbox::Request;
use crate::engine::workspace::Workspace;

#[derive(Serialize)]
pub struct CheckJson<'a> {
    pub findings: Vec<FindingJson<'a>>,
    pub accepted: Vec<FindingJson<'a>>,
    pub sampled: bool,
    pub undecided_rules: &'a [String],
}

impl<'a> CheckJson<'a> {
    /// `label` names a document's file.
    pub fn of(
        report: &'a CheckReport,
        workspace: &'a Workspace,
        label: impl Fn(DocKind) -> String,
    ) -> Self {
        let describe = |(finding, place): (&'a Finding, Place)| FindingJson {
            reason: finding.acceptance(workspace).map(|it| it.reason.as_str()),
            ..FindingJson::new(finding, &label(finding.at.doc), &place)
        };
        let placed = report
            .findings
            .iter()
            .zip(places(workspace, &report.findings));
        let (accepted, findings) = placed.map(describe).partition(|it| it.reason.is_some());
        Self {
            findings,
            accepted,
            sampled: report.is_sampled(),
            undecided_rules: &report.undecided_rules,
        }
    }
}

#[derive(Serialize)]
pub struct FindingJson<'a> {
    code: &'static str,
    severity: Severity,
    message: String,
    file: String,
    line: usize,
    column: usize,
    subject: &'a str,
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
    pub fn new(finding: &'a Finding, file: &str, place: &Place) -> Self {
        Self {
            code: finding.code.name(),
            severity: finding.severity,
            message: finding.message(),
            file: file.into(),
            line: place.line,
            column: place.column,
            subject: finding.subject(),
            key: &finding.key,
            actions: &finding.actions,
            help: finding.help.clone(),
            rule_line: place.rule_line,
            witness: &finding.witness,
            reason: None,
        }
    }
}
