//! Trying a proposal: what it would change, and what stands against it.
//!
//! A trial says whether a proposal agrees with itself and with the workspace's guarantees. Only a person can say
//! whether it is what they meant.

use std::collections::HashSet;

use super::{Finding, PolicyDiff, ProofReport, Snapshot};
use crate::analysis::diff::Note;
use crate::analysis::guarantee::{Guarantee, Proof, Standing};
use crate::authoring::Change;
use crate::authoring::proposal::{ActionRow, Example, Proposal, ProposalError};
use crate::condition::call_words;
use crate::document::{DocKind, Edit};
use crate::engine::diagnostic::Severity;
use crate::engine::rules::Outcome;
use crate::engine::sandbox::{Call, Placement, Request, Run, Sandbox, Verdict};
use crate::engine::value::text::json_as_text;
use crate::engine::workspace::{Action, Workspace};
use crate::progress::Progress;
use crate::words::{one_line, unused_name};

pub struct Trial {
    /// One undo step. It also saves the examples that came out as intended.
    pub change: Change,
    pub added: Vec<ActionRow>,
    /// The names of the rules that it takes out.
    pub removed: Vec<String>,
    pub examples: Vec<TriedExample>,
    /// All of the result's guarantees, and the names of those that the proposal states.
    pub proofs: ProofReport,
    pub proposed: Vec<String>,
    /// The errors and warnings that the workspace did not have before.
    pub findings: Vec<Finding>,
    pub diff: PolicyDiff,
    pub proposal: Proposal,
}

pub struct TriedExample {
    pub requests: Vec<Request>,
    pub call: Call,
    pub run: Run,
    pub intended: Outcome,
}

/// A reason not to save a proposal unread.
pub enum Objection<'a> {
    ChangesNothing,
    NoExamples,
    WrongVerdict(&'a TriedExample),
    Untried(&'a ActionRow),
    /// One of its own guarantees is broken, unknown or about no call.
    OwnGuarantee(&'a Proof),
    /// It breaks one that was there, or leaves it in doubt.
    Guarantee(&'a Note),
    Error(&'a Finding),
    /// The names of the saved scenarios that passed, and that it fails.
    FailsScenarios(Vec<&'a str>),
    /// It says that it leaves part of the request out, or has a question.
    Incomplete(&'a Proposal),
}

impl Objection<'_> {
    /// Whether it may be just what the author wants. A new limit is meant to fail the scenario of the old one.
    pub fn is_for_the_author(&self) -> bool {
        matches!(self, Self::FailsScenarios(_) | Self::Incomplete(_))
    }
}

impl Snapshot {
    /// The workspace stays as it was. It fails on a proposal that cannot be compiled.
    pub fn try_change(
        &self,
        proposal: &Proposal,
        progress: &Progress,
    ) -> Result<Trial, ProposalError> {
        let name_of = |it: &Guarantee, workspace: &Workspace| {
            it.sentence(workspace).trim_end_matches('.').into()
        };
        let compiled = proposal.compile(&self.workspace, name_of)?;
        let after = Self::new(compiled.result.clone(), self.scoring.clone());
        let examples: Vec<TriedExample> = proposal
            .examples
            .iter()
            .filter_map(|it| after.try_example(it))
            .collect();
        Ok(Trial {
            change: compiled.change_from(&self.workspace, &after.as_scenarios(&examples)),
            added: compiled.added,
            removed: compiled.removed,
            examples,
            proofs: after.prove(progress),
            proposed: compiled.guarantees,
            findings: after.findings_since(self, progress),
            diff: after.diff_from(self, progress),
            proposal: proposal.clone(),
        })
    }

    /// The example is about the rules, so it is made by a caller that all the steps before them let through.
    fn try_example(&self, example: &Example) -> Option<TriedExample> {
        let workspace = &self.workspace;
        let action = workspace.action(&example.action)?;
        let mut args = example.with.clone();
        let mut take = |key: &str| {
            let is_free = action.param(key).is_none();
            is_free
                .then(|| args.shift_remove(key))?
                .map(|it| json_as_text(&it).into_owned())
        };
        let settings = workspace.action_settings(&action.name);
        let call = Call {
            action: action.name.clone(),
            actor: take("actor").unwrap_or("Someone".into()),
            object_ref: take("object").unwrap_or_else(|| action.example_object()),
            satisfied_preconditions: settings
                .map(|it| it.preconditions.clone())
                .unwrap_or_default(),
            args,
            ..Call::default()
        };
        let roles = workspace
            .role_names()
            .into_iter()
            .map(|role| Some(Some(role.to_owned())));
        let callers = [None].into_iter().chain(roles);
        let calls = callers.map(|role| Call {
            role,
            ..call.clone()
        });
        let mut attempts = calls.flat_map(|call| {
            let starts = starts(workspace, action, &call).into_iter();
            starts.map(move |start| self.run_example(start, call.clone(), example.verdict.into()))
        });
        let first = attempts.next()?;
        match first.run.gated {
            Some(_) => Some(first),
            None => attempts.find(|it| it.run.gated.is_some()).or(Some(first)),
        }
    }

    fn run_example(&self, start: Option<Request>, call: Call, intended: Outcome) -> TriedExample {
        let mut sandbox = Sandbox::default();
        if let Some(start) = &start {
            self.apply(&mut sandbox, start);
        }
        TriedExample {
            run: self.dry_run(&sandbox, &call),
            requests: start.into_iter().chain([call.clone().into()]).collect(),
            call,
            intended,
        }
    }

    fn as_scenarios(&self, examples: &[TriedExample]) -> Vec<Edit> {
        let list = DocKind::Scenarios.key("scenarios");
        let saved = self.workspace.documents.items(&list).into_iter();
        let mut taken: HashSet<String> = saved.map(|(_, node)| node.text("name").into()).collect();
        let save = |example: &TriedExample| {
            let name = unused_name(&example.scenario_name(), " ", |name| taken.contains(name));
            taken.insert(name.clone());
            Edit::push(list.clone(), self.record_scenario(&name, &example.requests))
        };
        examples
            .iter()
            .filter(|it| it.is_as_intended())
            .map(save)
            .collect()
    }

    fn findings_since(&self, before: &Self, progress: &Progress) -> Vec<Finding> {
        let mut findings = self.check(progress).findings;
        findings
            .retain(|it| it.severity != Severity::Info && it.acceptance(&self.workspace).is_none());
        if !findings.is_empty() {
            let old = before.check(progress).findings;
            findings.retain(|new| {
                let covers = |old: &Finding| new.actions.iter().all(|it| old.actions.contains(it));
                !(old.iter()).any(|old| {
                    (old.code, &old.key, old.severity) == (new.code, &new.key, new.severity)
                        && covers(old)
                })
            });
        }
        findings
    }
}

/// A new object, and for a move also one in each state.
fn starts(workspace: &Workspace, action: &Action, call: &Call) -> Vec<Option<Request>> {
    let states = workspace
        .machine(action)
        .into_iter()
        .flat_map(|it| &it.states);
    let place = |state: &String| {
        Some(Request::Place(Placement {
            object_type: action.object_type.clone(),
            object_ref: call.object_ref.clone(),
            state: state.clone(),
        }))
    };
    [None].into_iter().chain(states.map(place)).collect()
}

impl TriedExample {
    fn scenario_name(&self) -> String {
        one_line(&format!("Model-labelled: {}", self.call_words()))
    }

    /// Arguments that the server would not take are given as they were sent.
    pub fn call_words(&self) -> String {
        match self.run.gated {
            Some(_) => call_words(&self.run),
            None => format!(
                "{} with {}",
                self.call.action,
                crate::engine::value::json::to_text(&self.call.args.clone().into())
            ),
        }
    }

    pub fn is_as_intended(&self) -> bool {
        let outcome = match self.run.verdict() {
            Verdict::Recorded => Outcome::Pass,
            Verdict::Gate(outcome) => outcome,
            Verdict::Status(_) => return false,
        };
        outcome == self.intended && self.run.is_exact()
    }
}

impl Trial {
    pub fn own_proofs(&self) -> impl Iterator<Item = &Proof> {
        (self.proofs.proofs.iter()).filter(|proof| self.proposed.contains(&proof.guarantee.name))
    }

    pub fn objections(&self) -> Vec<Objection<'_>> {
        let is_tried = |row: &ActionRow| {
            self.examples
                .iter()
                .any(|it| it.call.action == row.action && row.row.fits(&it.run))
        };
        let examples = self.examples.iter().filter(|it| !it.is_as_intended());
        let own = self
            .own_proofs()
            .filter(|it| !matches!(it.standing, Standing::Holds));
        let is_own = |note: &Note| {
            matches!(note,
            Note::GuaranteeBroken { name, .. } | Note::GuaranteeUnproved { name, .. } if self.proposed.contains(name))
        };
        let others = self
            .diff
            .notes
            .iter()
            .filter(|it| it.is_about_a_guarantee() && !is_own(it));
        let errors = self
            .findings
            .iter()
            .filter(|it| it.severity == Severity::Error);
        let failed = Vec::from_iter(self.diff.notes.iter().filter_map(|note| match note {
            Note::Scenario { name, .. } => Some(name.as_str()),
            _ => None,
        }));
        let mut objections = Vec::new();
        if self.proposal.reservations().next().is_some() {
            objections.push(Objection::Incomplete(&self.proposal));
        }
        if self.diff.fields.is_empty() {
            objections.push(Objection::ChangesNothing);
        }
        if self.examples.is_empty() {
            objections.push(Objection::NoExamples);
        }
        objections.extend(examples.map(Objection::WrongVerdict));
        objections.extend(
            self.added
                .iter()
                .filter(|row| !is_tried(row))
                .map(Objection::Untried),
        );
        objections.extend(own.map(Objection::OwnGuarantee));
        objections.extend(others.map(Objection::Guarantee));
        objections.extend(errors.map(Objection::Error));
        if !failed.is_empty() {
            objections.push(Objection::FailsScenarios(failed));
        }
        objections
    }
}
