//! Guarantees: promises about every sequence of calls, kept in `guarantees.json`.

mod prove;
mod sentence;
mod suggest;
#[cfg(test)]
mod tests;

use serde::Serialize;

pub use prove::{Standing, prove, prove_with};
pub use sentence::never_words;
pub use suggest::{is_named_as_a_maker, suggest};

use super::side_by_side::answer_all;
use super::solver::Prover;
use crate::condition::{Fault, Field, Pattern, ReadError, read_pattern};
use crate::document::{DocKind, Pointer};
use crate::engine::rules::Outcome;
use crate::engine::rules::similarity::Scoring;
use crate::engine::sandbox::Run;
use crate::engine::workspace::Workspace;
use crate::progress::Progress;

/// It serializes as the file spells it.
#[derive(Clone, Debug, PartialEq, Serialize)]
pub struct Guarantee {
    pub name: String,
    /// The calls that it is about.
    #[serde(flatten)]
    pub calls: Pattern,
    pub never: Vec<Outcome>,
    /// It applies only once such a call on the same object has gone through.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub after: Option<Pattern>,
    /// It no longer applies once such a call on the same object has gone through.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub unless_after: Option<Pattern>,
}

impl Guarantee {
    /// `outcome` is the gate's, if the call got so far. A crash afterwards does not take back the edge.
    pub fn forbids(&self, outcome: Option<Outcome>) -> bool {
        outcome.is_some_and(|outcome| self.never.contains(&outcome))
    }

    /// Whether the last of these runs breaks it.
    pub fn is_broken_by(&self, runs: &[Run]) -> bool {
        let Some((last, earlier)) = runs.split_last() else {
            return false;
        };
        let has_happened = |pattern: &Pattern| {
            let is_related = |run: &&Run| {
                run.object == last.object && (!pattern.same_actor || run.actor == last.actor)
            };
            earlier
                .iter()
                .filter(is_related)
                .any(|run| run.writes() && pattern.matches(run))
        };
        self.calls.matches(last)
            && self.forbids(last.gate_outcome())
            && self.after.as_ref().is_none_or(has_happened)
            && !self.unless_after.as_ref().is_some_and(has_happened)
    }

    /// The same promise, whatever it is called.
    pub fn says_the_same_as(&self, other: &Self) -> bool {
        *self
            == Self {
                name: self.name.clone(),
                ..other.clone()
            }
    }
}

/// What a file holds: the guarantees that can be read, each with its place, and what is wrong with the rest.
#[derive(Clone, Debug, Default)]
pub struct Guarantees {
    pub readable: Vec<(Pointer, Guarantee)>,
    pub errors: Vec<ReadError>,
}

pub fn read(workspace: &Workspace) -> Guarantees {
    let mut found = Guarantees::default();
    let is_unreadable = workspace
        .problems()
        .any(|problem| problem.at == DocKind::Guarantees.root());
    let Some(node) = workspace
        .documents
        .body(DocKind::Guarantees)
        .filter(|_| !is_unreadable)
    else {
        return found;
    };
    let file = Field {
        node,
        at: DocKind::Guarantees.root(),
    };
    found
        .errors
        .extend(file.has_only(&["format", "guarantees"]).err());
    let items = file.get("guarantees").map(|list| list.items()).transpose();
    for item in items
        .map_err(|error| found.errors.push(error))
        .ok()
        .flatten()
        .unwrap_or_default()
    {
        match read_one(&item, workspace) {
            Ok(Guarantee { name, .. })
                if found
                    .readable
                    .iter()
                    .any(|(_, earlier)| earlier.name == name) =>
            {
                found.errors.push(ReadError {
                    at: item.at.key("name"),
                    fault: Fault::RepeatedName(name),
                });
            }
            Ok(guarantee) => found.readable.push((item.at, guarantee)),
            Err(error) => found.errors.push(error),
        }
    }
    found
}

/// An item of `never`.
pub fn outcome_named(name: &str) -> Option<Outcome> {
    match name {
        "PASS" | "RECORDED" => Some(Outcome::Pass),
        "FLAG" => Some(Outcome::Flag),
        "REJECT" => Some(Outcome::Reject),
        _ => None,
    }
}

fn read_one(field: &Field, workspace: &Workspace) -> Result<Guarantee, ReadError> {
    field.has_only(&["name", "actions", "when", "never", "after", "unless_after"])?;
    let name = field.require("name")?;
    let earlier_call = |key: &'static str| {
        let read = |field: Field| {
            field
                .has_only(&["actions", "when", "same_actor"])
                .and_then(|()| read_pattern(&field, workspace))
        };
        field.get(key).map(read).transpose()
    };
    let outcome = |item: &Field| {
        let name = item.text()?;
        outcome_named(name).ok_or_else(|| item.unknown("verdict", name, ["PASS", "FLAG", "REJECT"]))
    };
    Ok(Guarantee {
        name: Some(name.text()?)
            .filter(|text| !text.trim().is_empty())
            .ok_or_else(|| name.must_be("filled in"))?
            .into(),
        calls: read_pattern(field, workspace)?,
        never: field
            .require("never")?
            .some_items()?
            .iter()
            .map(outcome)
            .collect::<Result<_, _>>()?,
        after: earlier_call("after")?,
        unless_after: earlier_call("unless_after")?,
    })
}

#[derive(Clone, Debug)]
pub struct Proof {
    pub at: Pointer,
    pub guarantee: Guarantee,
    pub standing: Standing,
    /// A param that it is about, and another action on the same objects that may have stated another value for it.
    pub restated: Option<(String, String)>,
    /// A param that it tests, and that a caller may leave out to get past it.
    pub avoidable: Option<String>,
}

#[derive(Clone, Debug, Default)]
pub struct ProofReport {
    pub proofs: Vec<Proof>,
    pub errors: Vec<ReadError>,
}

impl ProofReport {
    /// There is something to prove, and all of it holds.
    pub fn is_all_well(&self) -> bool {
        let holds =
            |proof: &Proof| matches!(proof.standing, Standing::Holds | Standing::HoldsEmptily);
        self.errors.is_empty() && !self.proofs.is_empty() && self.proofs.iter().all(holds)
    }
}

pub fn prove_all(workspace: &Workspace, scoring: &Scoring, progress: &Progress) -> ProofReport {
    let Guarantees { readable, errors } = read(workspace);
    progress.expect(readable.len());
    let prover = Prover::new(&[(workspace, scoring)]);
    let proof = |(at, guarantee): &(Pointer, Guarantee)| {
        let standing = prove_with(guarantee, &prover, progress);
        progress.advance();
        Proof {
            at: at.clone(),
            restated: prove::restated(guarantee, workspace),
            avoidable: prove::avoidable(guarantee, workspace),
            guarantee: guarantee.clone(),
            standing,
        }
    };
    ProofReport {
        proofs: answer_all(&readable, proof),
        errors,
    }
}
