//! Calls on which the server does other than the author meant, and the search for them.

use std::sync::Arc;

use super::{Flaw, Study, about_rule};
use crate::analysis::findings::{Finding, Key};
use crate::analysis::solver::{Effect, Formula, Loss, Witness};
use crate::document::Json;
use crate::engine::coerce::Kind;
use crate::engine::diagnostic::{Code, Severity};
use crate::engine::rules::{Fact, Outcome};
use crate::engine::sandbox::{Context, Pipeline, Run, Sandbox, Suppose, Verdict};

#[derive(Clone, Debug, PartialEq)]
pub struct Hole {
    pub action: String,
    /// The rule that gives the stricter of the two outcomes.
    pub rule: Arc<str>,
    /// The call's numbers, by param.
    pub numbers: Vec<(String, Kind, f64)>,
    pub actual: Outcome,
    pub meant: Outcome,
    pub is_exact: bool,
    pub cause: Cause,
}

#[derive(Clone, Debug, PartialEq)]
pub enum Cause {
    /// With no loss, it is the param's name that is misread. The gate finds `seen` for `fact` in `text`.
    Misread {
        kind: Kind,
        loss: Option<Loss>,
        fact: Fact,
        seen: Option<f64>,
        text: Arc<str>,
    },
    Unseen {
        param: String,
        fact: Fact,
        kind: Kind,
        has_that_kind: bool,
    },
    Skipped {
        missing: Vec<Fact>,
        left_out: Option<String>,
    },
    Steered {
        param: String,
        text: Json,
    },
    Inherited {
        earlier_action: String,
        what: Inheritance,
        left_out: Option<String>,
    },
}

#[derive(Clone, Copy, Debug, PartialEq)]
pub enum Inheritance {
    Evidence,
    Policy,
    Quantities,
}

/// A call on which the server and the author part ways.
pub struct Parting {
    pub rule: usize,
    pub witness: Witness,
    actual: Outcome,
    meant: Outcome,
}

/// What the author meant.
pub struct Meaning<'m> {
    /// What the rules that it bears on would do. The others do as they do on the server.
    pub effects: Vec<(usize, Effect)>,
    /// The same for a replayed call, from the real evaluator.
    pub outcome_of: &'m dyn Fn(&Witness) -> Option<Outcome>,
}

pub fn gate_outcome(run: &Run) -> Option<Outcome> {
    if let Verdict::Gate(outcome) = run.verdict() {
        Some(outcome)
    } else {
        None
    }
}

impl Study<'_, '_> {
    /// Whether a rule of the group that can flag or reject reads any of these facts.
    pub fn reads(&self, rule: usize, facts: &[Fact]) -> bool {
        self.policy.rules[rule].most_severe > Outcome::Pass
            && self.policy.rules[rule].reads.has_any(facts)
    }

    fn parting(
        &self,
        rule: usize,
        goal: &Formula,
        meaning: &Meaning,
        is_lenient: bool,
    ) -> Option<Parting> {
        let outcomes = |witness: &Witness| {
            Some((
                gate_outcome(witness.last_run(0))?,
                (meaning.outcome_of)(witness)?,
            ))
        };
        let shows = |witness: &Witness| {
            outcomes(witness)
                .is_some_and(|(actual, meant)| actual != meant && (actual < meant) == is_lenient)
        };
        let witness = self.ask(goal, &shows).witness()?;
        outcomes(&witness).map(|(actual, meant)| Parting {
            rule,
            witness,
            actual,
            meant,
        })
    }

    /// Among `calls`, one for each rule on which the server is more lenient than meant, the graver first.
    pub fn leniencies<'m>(
        &'m self,
        calls: &Formula,
        meaning: &'m Meaning,
    ) -> impl Iterator<Item = Parting> + 'm {
        let through = (calls & &self.is_decided()).without(&self.own().rejects);
        let passes = through.without(self.own().flags());
        let mut effects: Vec<_> = meaning.effects.iter().collect();
        effects.sort_by_key(|(_, effect)| effect.rejects.is_empty());
        effects.into_iter().filter_map(move |(rule, effect)| {
            let goals = [(&through, &effect.rejects), (&passes, &effect.flags)];
            goals
                .into_iter()
                .find_map(|(milder, fires)| self.parting(*rule, &(milder & fires), meaning, true))
        })
    }

    /// Among `calls`, one on which the server is stricter than meant.
    pub fn strictness(&self, calls: &Formula, meaning: &Meaning) -> Option<Parting> {
        let meant = |rule: usize| {
            meaning
                .effects
                .iter()
                .find(|(other, _)| *other == rule)
                .map(|(_, effect)| effect)
        };
        let all: Vec<&Effect> = self
            .own()
            .effects
            .iter()
            .map(|(rule, actual)| meant(*rule).unwrap_or(actual))
            .collect();
        let through = (calls & &self.is_decided())
            .without(&Formula::any(all.iter().map(|it| it.rejects.clone())));
        let passes = through.without(&Formula::any(all.iter().map(|it| it.flags.clone())));
        let mut differing = self
            .own()
            .effects
            .iter()
            .filter(|(rule, _)| meant(*rule).is_some());
        differing.find_map(|(rule, actual)| {
            self.parting(
                *rule,
                &(&(&through & &actual.rejects) | &(&passes & &actual.flags)),
                meaning,
                false,
            )
        })
    }

    /// The finding stands at the rule's name, until the caller puts it elsewhere.
    pub fn hole(&self, code: Code, key: &[&str], parting: &Parting, cause: Cause) -> Finding {
        let (rule, run) = (
            &self.policy.rules[parting.rule],
            parting.witness.last_run(0),
        );
        let hole = Hole {
            action: self.action.name.clone(),
            rule: rule.name.clone(),
            numbers: run
                .numbers()
                .map(|(param, value)| (param.name.clone(), param.kind, value))
                .collect(),
            actual: parting.actual,
            meant: parting.meant,
            is_exact: parting.witness.is_exact(),
            cause,
        };
        let key = Key::new(key[0], &[&[&*rule.name], &key[1..]].concat());
        let mut finding = self.shown_by(
            &parting.witness,
            about_rule(code, Flaw::Hole(hole.into()), key, rule),
        );
        if parting.actual > parting.meant {
            finding.severity = Severity::Info;
        }
        finding
    }

    /// What the rules that read `facts` would do if the variables of `fixed` were as it has them.
    pub fn effects_given(&self, facts: &[Fact], fixed: &Formula) -> Vec<(usize, Effect)> {
        let variables = fixed.variables();
        let depends = |effect: &Effect| {
            effect.fires.is_over_budget()
                || [&effect.flags, &effect.rejects]
                    .iter()
                    .any(|it| !it.variables().is_disjoint(&variables))
        };
        let effects = self
            .own()
            .effects
            .iter()
            .filter(|(rule, effect)| self.reads(*rule, facts) && depends(effect));
        let given = |Effect {
                         fires,
                         flags,
                         rejects,
                     }: &Effect| Effect {
            fires: fires.given(fixed),
            flags: flags.given(fixed),
            rejects: rejects.given(fixed),
        };
        effects
            .map(|(rule, effect)| (*rule, given(effect)))
            .collect()
    }

    /// The outcome if the last call were changed by `change`, which may also choose what the edge holds.
    pub fn outcome_if(
        &self,
        witness: &Witness,
        stored: Option<&Context>,
        change: impl Fn(&mut crate::engine::sandbox::Call),
    ) -> Option<Outcome> {
        let (side, mut sandbox) = (&self.solver.sides[0], Sandbox::default());
        witness.runs[0][..witness.calls.len() - 1]
            .iter()
            .for_each(|run| sandbox.commit(run));
        let mut call = witness.last_call().clone();
        change(&mut call);
        let suppose = Suppose {
            stored_context: stored,
            only_rules: Some(&self.model.group.rules[0]),
        };
        gate_outcome(
            &Pipeline {
                suppose,
                ..sandbox.pipeline(side.workspace, side.scoring)
            }
            .invoke(&call),
        )
    }
}
