//! A tried proposal as text and as JSON. It is never called proved: the checks are about its rows, not the sentence.

use std::fmt::{self, Display, Formatter};

use serde::Serialize;

use super::diff::Layout;
use super::page::terminal;
use super::steps::step_words;
use crate::analysis::guarantee::{Proof, Standing};
use crate::authoring::proposal::{ActionRow, Proposal, Reservation};
use crate::engine::diagnostic::Severity;
use crate::engine::sandbox::{Ending, Request};
use crate::report::Message;
use crate::report::guarantee::ProofWords;
use crate::service::{Finding, Objection, PolicyDiff, ProofReport, Trial, TriedExample};
use crate::words::{count_of, one_line};

/// "IssueRefund where amount is over $500".
pub fn calls_words(row: &ActionRow) -> String {
    match row.vocabulary.words(&row.row.when) {
        when if when.is_empty() => format!("Every {}", row.action),
        when => format!("{} where {when}", row.action),
    }
}

/// What the model says that it cannot do, and what it asks.
pub fn reservation_words(proposal: &Proposal) -> Option<String> {
    let said = proposal.reservations().map(|(kind, text)| match kind {
        Reservation::Cannot => format!("The model says that this cannot be enforced: {text}"),
        Reservation::Question => format!("The model asks: {text}"),
    });
    said.reduce(|one, other| format!("{one} {other}"))
        .map(|it| one_line(&it))
}

pub trait TriedExampleWords {
    /// What happened in place of the intended verdict.
    fn miss(&self) -> Option<String>;
}

impl TriedExampleWords for TriedExample {
    fn miss(&self) -> Option<String> {
        let got = match self.run.ending {
            _ if self.is_as_intended() => return None,
            _ if !self.run.is_exact() => "is undecided".into(),
            Ending::Done | Ending::Rejected => format!("gets {}", self.run.verdict()),
            _ => format!(
                "does not reach the rules ({})",
                self.run.headline(&self.call)
            ),
        };
        Some(format!("should get {}, but {got}", self.intended.name()))
    }
}

/// For a guarantee that a model wrote.
pub fn standing_of_rows(proof: &Proof) -> String {
    match &proof.standing {
        Standing::Holds => "The rows keep it.".into(),
        Standing::Broken(witness) => {
            let steps: Vec<String> = witness.runs[0].iter().map(step_words).collect();
            format!("The rows break it. {}.", steps.join("; then "))
        }
        _ => proof.reason().unwrap_or_default(),
    }
}

impl Display for Objection<'_> {
    fn fmt(&self, out: &mut Formatter) -> fmt::Result {
        out.write_str(&one_line(&match self {
            Self::ChangesNothing => "It changes nothing.".into(),
            Self::NoExamples => "It has no examples.".into(),
            Self::WrongVerdict(example) => {
                format!(
                    "The example \"{}\" {}.",
                    example.call_words(),
                    example.miss().unwrap_or_default()
                )
            }
            Self::Untried(row) => format!("No example meets the row \"{}\".", calls_words(row)),
            Self::OwnGuarantee(proof) => {
                format!(
                    "Its guarantee \"{}\" fails. {}",
                    proof.guarantee.name,
                    standing_of_rows(proof)
                )
            }
            Self::Guarantee(note) => note.message(),
            Self::FailsScenarios(names) => format!(
                "It fails {}: \"{}\".",
                count_of(names.len(), "saved scenario"),
                names.join("\", \"")
            ),
            Self::Incomplete(proposal) => format!(
                "It does only part of what was asked. {}",
                reservation_words(proposal).unwrap_or_default()
            ),
            Self::Error(finding) => format!(
                "It brings an error: {}.",
                finding.message().trim_end_matches('.')
            ),
        }))
    }
}

pub trait TrialWords {
    fn objection_sentences(&self) -> Vec<String>;

    /// What the checks do and do not show.
    fn summary(&self) -> String;
}

impl TrialWords for Trial {
    fn objection_sentences(&self) -> Vec<String> {
        self.objections().iter().map(ToString::to_string).collect()
    }

    fn summary(&self) -> String {
        match self.objections().len() {
            0 => "The rows agree with the model's own examples. That does not show that they say what you meant, so read them.".into(),
            count => format!("This proposal fails {}.", count_of(count, "check")),
        }
    }
}

impl Display for Trial {
    fn fmt(&self, out: &mut Formatter) -> fmt::Result {
        let row = |it: &ActionRow| {
            let reason = Some(&it.row.reason).filter(|it| !it.is_empty());
            let reason = reason.map(|it| format!(" ({it})")).unwrap_or_default();
            format!("{:8} {}{reason}", it.row.outcome.name(), calls_words(it))
        };
        let example = |it: &TriedExample| match it.miss() {
            None => format!("{:8} {}", it.intended.name(), it.call_words()),
            Some(miss) => format!("{:8} {}: {miss}", "wrong", it.call_words()),
        };
        let proof = |it: &Proof| format!("{}. {}", it.guarantee.name, standing_of_rows(it));
        let sections: [(&str, Vec<String>); 7] = [
            ("New rows", self.added.iter().map(row).collect()),
            ("Rules taken out", self.removed.clone()),
            ("It also needs", Vec::from_iter(self.change.remark.clone())),
            (
                "Examples (model-labelled)",
                self.examples.iter().map(example).collect(),
            ),
            (
                "Guarantees (model-written)",
                self.own_proofs().map(proof).collect(),
            ),
            (
                "New findings",
                self.findings.iter().map(Finding::message).collect(),
            ),
            ("Failed checks", self.objection_sentences()),
        ];
        let mut layout = Layout::of(&self.diff);
        layout.is_by_a_model = true;
        let (proposed, checks) = sections.split_at(5);
        write_sections(out, proposed)?;
        writeln!(out, "{}", terminal::written(&layout.effects()))?;
        write_sections(out, checks)?;
        out.write_str(&self.summary())
    }
}

fn write_sections(out: &mut Formatter, sections: &[(&str, Vec<String>)]) -> fmt::Result {
    for (title, lines) in sections.iter().filter(|(_, lines)| !lines.is_empty()) {
        writeln!(out, "{title}")?;
        lines
            .iter()
            .try_for_each(|line| writeln!(out, "  {}", one_line(line)))?;
        writeln!(out)?;
    }
    Ok(())
}

#[derive(Serialize)]
struct TrialJson<'a> {
    objections: Vec<String>,
    rows: Vec<RowJson<'a>>,
    removed: &'a [String],
    examples: Vec<ExampleJson<'a>>,
    #[serde(flatten)]
    proofs: &'a ProofReport,
    findings: Vec<NewFinding<'a>>,
    diff: &'a PolicyDiff,
}

#[derive(Serialize)]
struct RowJson<'a> {
    calls: String,
    outcome: &'static str,
    reason: &'a str,
}

#[derive(Serialize)]
struct ExampleJson<'a> {
    requests: &'a [Request],
    intended: &'static str,
    verdict: String,
    as_intended: bool,
}

/// It has no line, since the files that it is about are not written.
#[derive(Serialize)]
struct NewFinding<'a> {
    code: &'static str,
    severity: Severity,
    message: String,
    witness: &'a [Request],
}

impl Serialize for Trial {
    fn serialize<S: serde::Serializer>(&self, serializer: S) -> Result<S::Ok, S::Error> {
        let rows = self.added.iter().map(|it| RowJson {
            calls: calls_words(it),
            outcome: it.row.outcome.name(),
            reason: &it.row.reason,
        });
        let examples = self.examples.iter().map(|it| ExampleJson {
            requests: &it.requests,
            intended: it.intended.name(),
            verdict: it.run.verdict().to_string(),
            as_intended: it.is_as_intended(),
        });
        let findings = self.findings.iter().map(|it| NewFinding {
            code: it.code.name(),
            severity: it.severity,
            message: it.message(),
            witness: &it.witness,
        });
        TrialJson {
            objections: self.objection_sentences(),
            rows: rows.collect(),
            removed: &self.removed,
            examples: examples.collect(),
            proofs: &self.proofs,
            findings: findings.collect(),
            diff: &self.diff,
        }
        .serialize(serializer)
    }
}
