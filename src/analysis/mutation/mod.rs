//! How strong the scenarios are: the policy is changed in one small way at a time, to see whether any notices.

mod mutant;
mod phrase;
mod rule_slips;
mod slips;
#[cfg(test)]
mod tests;

use std::sync::Arc;

pub use mutant::{Constraint, RuleChange, Slip};
pub use phrase::Phrase;

use super::diff::first_difference;
use super::scenario::{self, Notice, Scenario, Share};
use super::solver::{Answer, Unknown, Witness};
use crate::document::{DocKind, Edit, Json};
use crate::engine::rules::similarity::Scoring;
use crate::engine::sandbox::{Call, Request, Run, Sandbox};
use crate::engine::workspace::{Catalog, Workspace};
use crate::progress::Progress;
use mutant::Mutant;

#[derive(Clone, Debug, Default)]
pub struct Strength {
    /// How many slips make a scenario fail that passes now.
    pub noticed: usize,
    /// How many are proved to alter no verdict, and so do not count.
    pub harmless: usize,
    /// The scenarios that are missing. Each slip that goes unnoticed is listed under one of them.
    pub gaps: Vec<Gap>,
    /// Slips that could be neither shown to alter a verdict nor proved not to.
    pub unknown: Vec<(Slip, Unknown)>,
}

/// A scenario that passes now, and fails after any of these slips.
#[derive(Clone, Debug)]
pub struct Gap {
    /// The service gives it its name.
    pub scenario: Scenario,
    /// It was made for the first.
    pub slips: Vec<Slip>,
    /// What its last call does now.
    pub last_run: Run,
}

impl Gap {
    pub fn to_json(&self) -> Json {
        serde_json::to_value(&self.scenario).unwrap_or_default()
    }

    /// The edit that saves it.
    pub fn close(&self) -> Edit {
        Edit::push(DocKind::Scenarios.key("scenarios"), self.to_json())
    }
}

impl Strength {
    pub fn survivors(&self) -> usize {
        self.gaps.iter().map(|gap| gap.slips.len()).sum()
    }

    /// The share of slips noticed. An unknown one counts as unnoticed, so that it can never raise the score.
    pub fn score(&self) -> Share {
        Share {
            part: self.noticed,
            whole: self.noticed + self.survivors() + self.unknown.len(),
        }
    }

    /// The score once every missing scenario is saved.
    pub fn score_without_gaps(&self) -> Share {
        Share {
            part: self.noticed + self.survivors(),
            ..self.score()
        }
    }
}

enum Fate {
    Noticed,
    Harmless,
    /// By the scenario of the gap at this position.
    Covered(usize),
    Survives(Box<Gap>),
    Unknown(Unknown),
    /// A server would not take the changed policy, so the slip could not be deployed.
    Refused,
}

struct Trials<'a> {
    workspace: &'a Workspace,
    scoring: &'a Scoring,
    progress: &'a Progress,
    /// A scenario that fails already would seem to notice everything.
    passing: Vec<Scenario>,
}

pub fn strength(workspace: &Workspace, scoring: &Scoring, progress: &Progress) -> Strength {
    let tried = scenario::run_all(workspace, scoring).trials.into_iter();
    let passing = tried.filter(|trial| trial.mismatches.is_empty());
    let trials = Trials {
        workspace,
        scoring,
        progress,
        passing: passing.map(|trial| trial.scenario).collect(),
    };
    let mut mutants = slips::all(workspace);
    mutants.sort_by_key(Mutant::breadth);
    progress.expect(mutants.len());
    let mut strength = Strength::default();
    for mutant in mutants {
        match trials.fate(&mutant, &strength.gaps) {
            Fate::Noticed => strength.noticed += 1,
            Fate::Harmless => strength.harmless += 1,
            Fate::Covered(gap) => strength.gaps[gap].slips.push(mutant.slip),
            Fate::Survives(gap) => strength.gaps.push(*gap),
            Fate::Unknown(why) => strength.unknown.push((mutant.slip, why)),
            Fate::Refused => {}
        }
        progress.advance();
    }
    let position = |gap: &Gap| {
        let action = gap.last_run.action.as_ref()?;
        workspace.catalog.actions.get_index_of(&action.name)
    };
    strength.gaps.sort_by_key(position);
    strength
}

impl Trials<'_> {
    /// Scenarios are quick to run, so the prover is asked only about what they leave open.
    fn fate(&self, mutant: &Mutant, gaps: &[Gap]) -> Fate {
        if self.progress.is_cancelled() {
            return Fate::Unknown(Unknown::Cancelled);
        }
        let changed = mutant.applied_to(self.workspace);
        if changed.is_refused() {
            return Fate::Refused;
        }
        let notice = |scenario: &Scenario| match &mutant.actions {
            Some(actions) if !scenario.calls_any_of(actions) => Notice::Nothing,
            _ => scenario.notice(&changed, self.scoring),
        };
        let mut is_detail_noticed = false;
        for scenario in &self.passing {
            match notice(scenario) {
                Notice::Verdict => return Fate::Noticed,
                Notice::Detail => is_detail_noticed = true,
                Notice::Nothing => {}
            }
        }
        let covering = (gaps.iter()).position(|gap| notice(&gap.scenario) == Notice::Verdict);
        let shown = match covering {
            Some(gap) => Fate::Covered(gap),
            None => self.ask_prover(mutant, &changed),
        };
        match shown {
            // Another deciding rule fails a scenario too, but the slip counts only if it alters some verdict.
            Fate::Covered(_) | Fate::Survives(_) if is_detail_noticed => Fate::Noticed,
            fate => fate,
        }
    }

    fn ask_prover(&self, mutant: &Mutant, changed: &Workspace) -> Fate {
        let difference = |sides: [&Workspace; 2]| {
            first_difference(sides.map(|side| (side, self.scoring)), self.progress)
        };
        // A witness among a few actions is one for the whole catalog, and far quicker to find. A proof is not.
        let among_few = mutant.actions.as_ref().and_then(|actions| {
            let sides = [self.workspace, changed].map(|side| with_only(side, actions));
            difference(sides.each_ref()).witness()
        });
        match among_few.map_or_else(|| difference([self.workspace, changed]), Answer::Witness) {
            Answer::Proved => Fate::Harmless,
            Answer::Unknown(why) => Fate::Unknown(why),
            Answer::Witness(Witness { calls, .. }) => {
                let mut candidates = mutant.just_past_limit(&calls).into_iter().chain([calls]);
                match candidates.find_map(|calls| self.gap(mutant, calls, changed)) {
                    Some(gap) => Fate::Survives(gap.into()),
                    None => Fate::Unknown(Unknown::Sequence),
                }
            }
        }
    }

    /// The calls as a scenario, if that passes now and fails after the slip.
    fn gap(&self, mutant: &Mutant, calls: Vec<Call>, changed: &Workspace) -> Option<Gap> {
        let requests: Vec<Request> = calls.into_iter().map(Request::from).collect();
        let saved = scenario::record(self.workspace, self.scoring, "", &requests);
        let scenario: Scenario = serde_json::from_value(saved).ok()?;
        let notices = [self.workspace, changed].map(|side| scenario.notice(side, self.scoring));
        let mut sandbox = Sandbox::default();
        let runs =
            (requests.iter()).filter_map(|it| sandbox.apply(self.workspace, self.scoring, it));
        let last_run = runs
            .filter(Run::is_exact)
            .nth(requests.len().checked_sub(1)?)?;
        (notices == [Notice::Nothing, Notice::Verdict]).then(|| Gap {
            scenario,
            slips: vec![mutant.slip.clone()],
            last_run,
        })
    }
}

fn with_only(workspace: &Workspace, actions: &[String]) -> Workspace {
    let entry = |name: &String| Some((name.clone(), workspace.action(name)?.clone()));
    let mut narrowed = workspace.clone();
    narrowed.catalog = Arc::new(Catalog {
        name: workspace.catalog.name.clone(),
        actions: actions.iter().filter_map(entry).collect(),
    });
    narrowed
}
