//! Guarantees as sentences, and their proofs as text, JSON and JUnit.

use std::fmt::{self, Display, Formatter};

use serde::Serialize;

use super::junit::{Case, Suite};
use super::steps::{step_words, write_steps};
use crate::analysis::guarantee::{Proof, ProofReport, Standing};
use crate::condition::Subject;
use crate::engine::rules::Outcome;
use crate::engine::sandbox::{Call, Verdict};
use crate::words::list_of;

const NO_GUARANTEES: &str =
    "There are no guarantees. Add one under Guarantees in the window, or write guarantees.json.";

/// The same in the dry run's words.
pub fn never_meaning(never: &[Outcome]) -> String {
    let verdicts = never.iter().map(|it| Verdict::Gate(*it).words());
    format!("A verdict of {} breaks it.", list_of(verdicts, "or"))
}

pub trait ProofWords {
    fn result(&self) -> &'static str;

    /// Why it is unknown, or what to know about how it holds.
    fn reason(&self) -> Option<String>;
}

impl ProofWords for Proof {
    fn result(&self) -> &'static str {
        match self.standing {
            Standing::Holds | Standing::HoldsEmptily => "holds",
            Standing::Broken(_) => "broken",
            Standing::Unknown(_) => "unknown",
        }
    }

    fn reason(&self) -> Option<String> {
        match &self.standing {
            Standing::Unknown(why) => Some(why.to_string()),
            Standing::HoldsEmptily => {
                Some("It holds only because no call can meet its conditions.".into())
            }
            Standing::Holds => {
                let left_out = self.avoidable.as_ref();
                let left_out =
                    left_out.map(|it| format!("It says nothing of a call that leaves out {it}."));
                let remarks = [left_out, trust_words(self), restated_words(self)];
                remarks
                    .into_iter()
                    .flatten()
                    .reduce(|all, it| all + " " + &it)
            }
            // Whatever the server misread or skipped is why the last call got through.
            Standing::Broken(witness) => {
                let cautions = witness.last_run(0).cautions(witness.last_call());
                cautions
                    .into_iter()
                    .map(|it| it.message)
                    .reduce(|all, it| all + " " + &it)
            }
        }
    }
}

fn restated_words(proof: &Proof) -> Option<String> {
    let (param, action) = proof.restated.as_ref()?;
    Some(format!(
        "It takes the caller's word for the {param}, which need not be the one that {action} was given."
    ))
}

fn trust_words(proof: &Proof) -> Option<String> {
    let compared = proof.guarantee.calls.when.iter().find_map(|it| {
        match (&it.subject, it.other.as_ref()?) {
            (Subject::Argument(name), Subject::Actor)
            | (Subject::Actor, Subject::Argument(name)) => Some(name),
            _ => None,
        }
    })?;
    Some(format!(
        "It trusts the caller to name the actor and the {compared} truthfully."
    ))
}

pub fn proof_suite(report: &ProofReport, name: String) -> Suite {
    let case = |proof: &Proof| Case {
        name: proof.guarantee.name.clone(),
        failures: match &proof.standing {
            Standing::Broken(witness) => ["Broken by these calls:".into()]
                .into_iter()
                .chain(witness.runs[0].iter().map(step_words))
                .collect(),
            Standing::Unknown(why) => vec![format!("Unknown. {why}")],
            Standing::Holds | Standing::HoldsEmptily => Vec::new(),
        },
    };
    let none = report.proofs.is_empty().then(|| Case {
        name: "there are guarantees".into(),
        failures: vec![NO_GUARANTEES.into()],
    });
    Suite {
        name,
        cases: report.proofs.iter().map(case).chain(none).collect(),
    }
}

impl Display for ProofReport {
    fn fmt(&self, out: &mut Formatter) -> fmt::Result {
        if self.proofs.is_empty() {
            return writeln!(out, "{NO_GUARANTEES}");
        }
        for proof in &self.proofs {
            writeln!(out, "{:8} {}", proof.result(), proof.guarantee.name)?;
            proof
                .reason()
                .iter()
                .try_for_each(|reason| writeln!(out, "{:8} {reason}", ""))?;
            if let Standing::Broken(witness) = &proof.standing {
                write_steps(out, witness, 9)?;
            }
        }
        let count = |is_so: fn(&Standing) -> bool| {
            self.proofs
                .iter()
                .filter(|proof| is_so(&proof.standing))
                .count()
        };
        let broken = count(|it| matches!(it, Standing::Broken(_)));
        let unknown = count(|it| matches!(it, Standing::Unknown(_)));
        writeln!(
            out,
            "\n{} proved, {broken} broken, {unknown} unknown",
            self.proofs.len() - broken - unknown
        )
    }
}

#[derive(Serialize)]
struct ReportJson<'a> {
    guarantees: Vec<ProofJson<'a>>,
}

#[derive(Serialize)]
struct ProofJson<'a> {
    name: &'a str,
    result: &'static str,
    #[serde(skip_serializing_if = "Option::is_none")]
    witness: Option<&'a [Call]>,
    #[serde(skip_serializing_if = "Option::is_none")]
    reason: Option<String>,
}

impl Serialize for ProofReport {
    fn serialize<S: serde::Serializer>(&self, serializer: S) -> Result<S::Ok, S::Error> {
        let proofs = self.proofs.iter().map(|proof| ProofJson {
            name: &proof.guarantee.name,
            result: proof.result(),
            witness: if let Standing::Broken(witness) = &proof.standing {
                Some(&witness.calls)
            } else {
                None
            },
            reason: proof.reason(),
        });
        ReportJson {
            guarantees: proofs.collect(),
        }
        .serialize(serializer)
    }
}
