//! The scenarios' score, and the minimums that CI holds them to, in words and as JSON.

use std::fmt::{self, Display, Formatter};

use serde::Serialize;

use super::junit::Case;
use crate::analysis::mutation::Strength;
use crate::analysis::scenario::{Share, TestReport};
use crate::document::Json;
use crate::report::slips::slip_words;
use crate::secrets::redact;
use crate::words::count_of;

pub const FAILING_ARE_LEFT_OUT: &str = "Scenarios that fail are left out of the score.";

impl Display for Share {
    fn fmt(&self, out: &mut Formatter) -> fmt::Result {
        write!(out, "{} of {}", self.part, self.whole)
    }
}

pub fn harmless_sentence(strength: &Strength) -> Option<String> {
    Some(match strength.harmless {
        0 => return None,
        1 => "One other change is proved to alter no verdict, and does not count.".into(),
        count => {
            format!("{count} other changes are proved to alter no verdict, and do not count.")
        }
    })
}

fn score_sentence(score: Share) -> String {
    match score.whole {
        0 => "No small change to this policy alters a verdict.".into(),
        _ => format!(
            "The scenarios notice {score} small changes to the policy ({}%).",
            score.percent()
        ),
    }
}

/// What `test --mutate` adds to its output. The counts are from before anything was added.
#[derive(Serialize)]
pub struct StrengthSummary {
    total: usize,
    killed: usize,
    survivors: Vec<Survivor>,
    unknown: Vec<Undecided>,
    equivalent: usize,
    /// How many scenarios `--add` saved.
    added: usize,
    /// With those scenarios.
    #[serde(skip)]
    score: Share,
    #[serde(skip)]
    missing: usize,
    #[serde(skip)]
    harmless_sentence: Option<String>,
}

#[derive(Serialize)]
struct Survivor {
    description: String,
    /// As it would be saved. Several survivors may have the same.
    scenario: Json,
}

#[derive(Serialize)]
struct Undecided {
    description: String,
    reason: String,
}

impl StrengthSummary {
    pub fn of(strength: &Strength, is_added: bool) -> Self {
        let survivors = strength.gaps.iter().flat_map(|gap| {
            gap.slips.iter().map(|slip| Survivor {
                description: slip_words(slip),
                scenario: gap.to_json(),
            })
        });
        let unknown = strength.unknown.iter().map(|(slip, why)| Undecided {
            description: slip_words(slip),
            reason: redact(&why.to_string()),
        });
        let (added, score) = if is_added {
            (strength.gaps.len(), strength.score_without_gaps())
        } else {
            (0, strength.score())
        };
        Self {
            total: score.whole,
            killed: strength.noticed,
            survivors: survivors.collect(),
            unknown: unknown.collect(),
            equivalent: strength.harmless,
            added,
            score,
            missing: strength.gaps.len(),
            harmless_sentence: harmless_sentence(strength),
        }
    }
}

impl Display for StrengthSummary {
    fn fmt(&self, out: &mut Formatter) -> fmt::Result {
        let label = if self.added > 0 { "added" } else { "missing" };
        for alike in self.survivors.chunk_by(|a, b| a.scenario == b.scenario) {
            let name = alike[0].scenario["name"].as_str().unwrap_or_default();
            writeln!(out, "{label:7} {name}")?;
            for survivor in alike {
                writeln!(out, "{:7}   notices: {}", "", survivor.description)?;
            }
        }
        for Undecided {
            description,
            reason,
        } in &self.unknown
        {
            writeln!(out, "unknown {description}\n{:7}   {reason}", "")?;
        }
        if self.missing + self.unknown.len() > 0 {
            writeln!(out)?;
        }
        let missing = count_of(self.missing, "scenario");
        if self.added > 0 {
            writeln!(
                out,
                "Added {missing}. Read them: each expects what the policy does today."
            )?;
        }
        writeln!(out, "{}", score_sentence(self.score))?;
        if !self.unknown.is_empty() {
            let count = count_of(self.unknown.len(), "change");
            writeln!(
                out,
                "{count} could not be decided, which counts as not noticed."
            )?;
        }
        (self.harmless_sentence.iter()).try_for_each(|sentence| writeln!(out, "{sentence}"))?;
        if self.missing > self.added {
            writeln!(
                out,
                "Run it again with --add to save the {missing} listed as missing."
            )?;
        }
        Ok(())
    }
}

/// A share that the scenarios must reach.
#[derive(Serialize)]
pub struct Minimum {
    of: &'static str,
    percent: f64,
    met: bool,
    #[serde(skip)]
    share: Share,
}

impl Minimum {
    pub fn of_coverage(percent: f64, report: &TestReport) -> Self {
        Self::new("coverage", percent, report.coverage())
    }

    pub fn of_score(percent: f64, summary: &StrengthSummary) -> Self {
        Self::new("score", percent, summary.score)
    }

    fn new(of: &'static str, percent: f64, share: Share) -> Self {
        Self {
            of,
            percent,
            met: share.reaches(percent),
            share,
        }
    }

    pub fn is_met(&self) -> bool {
        self.met
    }

    pub fn shortfall(&self) -> Option<String> {
        let Self {
            of, percent, share, ..
        } = self;
        let actual = share.percent();
        (!self.met)
            .then(|| format!("The {of} is {actual}% ({share}), under the minimum of {percent}%."))
    }

    pub fn case(&self) -> Case {
        Case {
            name: format!("the {} is at least {}%", self.of, self.percent),
            failures: self.shortfall().into_iter().collect(),
        }
    }
}
