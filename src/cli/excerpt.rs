//! Findings at their place in a file, with the source around them.

use std::ops::Range;

use annotate_snippets::{AnnotationKind, Level, Renderer, Snippet};
use serde_json::json;

use crate::analysis::Finding;
use crate::document::{DocKind, Json, line_and_column};
use crate::engine::diagnostic::Severity;
use crate::engine::sandbox::guard::redact;
use crate::engine::workspace::Workspace;
use crate::store::Location;

/// Characters shown on each side of the place, on a long line.
const REACH: usize = 100;

pub struct Placed<'a> {
    pub finding: &'a Finding,
    file: String,
    line: usize,
    column: usize,
    /// The line within the rule text, which in the file is all one string.
    rule_line: Option<usize>,
    source: String,
    highlight: Range<usize>,
}

pub fn place<'a>(
    location: &Location,
    workspace: &Workspace,
    findings: &'a [Finding],
) -> Vec<Placed<'a>> {
    let mut placed: Vec<(usize, Placed)> = Vec::new();
    for kind in DocKind::ALL {
        let own: Vec<(usize, &Finding)> = findings
            .iter()
            .enumerate()
            .filter(|(_, finding)| finding.at.doc == kind)
            .collect();
        if own.is_empty() {
            continue;
        }
        let pointers: Vec<_> = own.iter().map(|(_, finding)| &finding.at).collect();
        let (text, ranges) = workspace
            .documents
            .locate(kind, &pointers)
            .unwrap_or(("".into(), vec![0..0; own.len()]));
        for ((order, finding), range) in own.into_iter().zip(ranges) {
            let (line, column) = line_and_column(&text, range.start);
            let in_rules = finding.span.as_ref().zip(workspace.policy.as_ref());
            let (source, highlight) = in_rules.map_or_else(
                || excerpt(&text, &range),
                |(span, policy)| excerpt(&policy.text, span),
            );
            let rule_line =
                in_rules.map(|(span, policy)| line_and_column(&policy.text, span.start).0);
            placed.push((
                order,
                Placed {
                    finding,
                    file: location.label(kind),
                    line,
                    column,
                    rule_line,
                    source,
                    highlight,
                },
            ));
        }
    }
    placed.sort_by_key(|(order, _)| *order);
    placed.into_iter().map(|(_, placed)| placed).collect()
}

/// The line on which `range` starts, without passwords, and the range within it.
fn excerpt(text: &str, range: &Range<usize>) -> (String, Range<usize>) {
    let start = text.floor_char_boundary(range.start);
    let line_start = text[..start].rfind('\n').map_or(0, |at| at + 1);
    let line_end = text[start..]
        .find(['\r', '\n'])
        .map_or(text.len(), |at| start + at);
    let line = redact(&text[line_start..line_end]);
    let offset = |at: usize| {
        line.floor_char_boundary(
            redact(&text[line_start..text.floor_char_boundary(at).min(line_end)]).len(),
        )
    };
    let (from, to) = (offset(start), offset(range.end.max(start)));
    let (left, right) = (
        line.floor_char_boundary(from.saturating_sub(REACH)),
        line.floor_char_boundary(from + 2 * REACH),
    );
    (
        line[left..right].to_owned(),
        from - left..to.clamp(from, right) - left,
    )
}

impl Placed<'_> {
    pub fn render(&self) -> String {
        let finding = self.finding;
        let level = match finding.severity {
            Severity::Error => Level::ERROR,
            Severity::Warning => Level::WARNING,
            Severity::Info => Level::INFO,
        };
        let path = if self.rule_line.is_some() {
            format!("{}, rule text", self.file)
        } else {
            self.file.clone()
        };
        let snippet = Snippet::source(&self.source)
            .line_start(self.rule_line.unwrap_or(self.line))
            .path(path);
        let mut group = level
            .primary_title(self.finding.message())
            .id(finding.code.name())
            .element(snippet.annotation(AnnotationKind::Primary.span(self.highlight.clone())));
        let helps = finding.help().into_iter().chain(
            finding
                .fix_label()
                .map(|label| format!("The window offers a fix: {label}.")),
        );
        group = group.elements(helps.map(|help| Level::HELP.message(help)));
        group = group.elements(self.finding.witness.iter().map(|line| {
            Level::NOTE
                .with_name("witness")
                .message(json!(line).to_string())
        }));
        Renderer::plain().render(&[group]) + "\n"
    }

    pub fn to_json(&self) -> Json {
        let finding @ Finding {
            actions, witness, ..
        } = self.finding;
        let mut json = json!({
            "code": finding.code.name(), "severity": finding.severity, "message": self.finding.message(), "file": self.file,
            "line": self.line, "column": self.column, "subject": finding.subject(), "actions": actions, "help": finding.help(),
        });
        if let Some(line) = self.rule_line {
            json["rule_line"] = line.into();
        }
        if !witness.is_empty() {
            json["witness"] = json!(witness);
        }
        json
    }
}
