//! Calls on which the server does other than the author meant: the search, and the holes that rules' logic has.

use std::sync::Arc;

use super::{Flaw, Study, about_rule};
use crate::analysis::findings::{Finding, Key};
use crate::analysis::solver::{Effect, Formula, Loss, Witness, poses_as_another};
use crate::document::Json;
use crate::engine::coerce::Kind;
use crate::engine::diagnostic::{Code, Severity};
use crate::engine::rules::{Fact, Outcome, RuleResult};
use crate::engine::sandbox::cautions::QUANTITIES;
use crate::engine::sandbox::{Context, Pipeline, Run, Sandbox, Suppose, Verdict};
use crate::engine::value::Value;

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

fn gate_outcome(run: &Run) -> Option<Outcome> {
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
        let passes = through.without(&self.own().flags);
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
    fn effects_given(&self, facts: &[Fact], fixed: &Formula) -> Vec<(usize, Effect)> {
        let variables = fixed.variables();
        let depends = |effect: &Effect| {
            effect.fires.is_lost()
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

pub fn find(study: &Study) -> Vec<Finding> {
    [
        skipped_rules(study),
        steering_text(study),
        inherited_context(study),
    ]
    .concat()
}

/// An optional param of one of these kinds that the call leaves out.
fn left_out(run: &Run, kinds: &[Kind]) -> Option<String> {
    let is_left_out = |kind: &Kind| {
        run.params()
            .find(|(param, value)| param.kind == *kind && **value == Ok(None))
    };
    kinds
        .iter()
        .find_map(is_left_out)
        .map(|(param, _)| param.name.clone())
}

fn requiring(study: &Study, param: &Option<String>, finding: Finding) -> Finding {
    Finding {
        fix: param
            .iter()
            .flat_map(|param| study.set_in_each(param, "required", true))
            .collect(),
        ..finding
    }
}

fn skipped_rules(study: &Study) -> Vec<Finding> {
    let lacks = |kind: Kind| {
        !study
            .action
            .params
            .iter()
            .any(|param| param.kind == kind && param.required)
    };
    let mut may_be_none = vec![Fact::TemporalInfo, Fact::ValidFrom, Fact::ValidUntil];
    may_be_none.extend(
        QUANTITIES
            .into_iter()
            .filter(|(_, kind)| lacks(*kind))
            .map(|(fact, _)| fact),
    );
    may_be_none
        .extend((lacks(Kind::Money) && lacks(Kind::Percent)).then_some(Fact::QuantitativeData));
    may_be_none.extend(study.action.policy_ref.is_none().then_some(Fact::PolicyRef));
    let Some(facts) = &study.own().facts else {
        return Vec::new();
    };
    let effects = study
        .model
        .effects_with(study.solver, 0, facts, true, |rule| {
            study.reads(rule, &may_be_none)
        });
    let of_rule = |(position, effect): (usize, Effect)| {
        let rule = &study.policy.rules[position];
        let own_run = |witness: &Witness| {
            witness
                .last_run(0)
                .decision()?
                .runs
                .iter()
                .find(|run| run.rule == position)
                .cloned()
        };
        let outcome_of = |witness: &Witness| {
            let lost = witness.last_run(0).lost_outcome(
                rule,
                &own_run(witness)?,
                study.solver.sides[0].scoring,
            );
            Some(lost.max(gate_outcome(witness.last_run(0))?))
        };
        let meaning = Meaning {
            effects: vec![(position, effect)],
            outcome_of: &outcome_of,
        };
        let parting = study
            .leniencies(&study.has_ordinary_values(), &meaning)
            .next()?;
        let run = parting.witness.last_run(0);
        let is_none = |fact: &Fact| {
            run.gated
                .as_ref()
                .is_some_and(|gated| gated.facts[*fact] == Value::None)
        };
        let missing: Vec<Fact> = rule.reads.iter().filter(is_none).collect();
        let kinds: Vec<Kind> = QUANTITIES
            .into_iter()
            .filter(|(fact, _)| missing.contains(fact))
            .map(|(_, kind)| kind)
            .collect();
        let left_out = left_out(run, &kinds);
        let cause = Cause::Skipped {
            missing,
            left_out: left_out.clone(),
        };
        let mut finding = requiring(
            study,
            &left_out,
            study.hole(Code::RuleSkipped, &["none"], &parting, cause),
        );
        if let RuleResult::Skipped(fault, then) = own_run(&parting.witness)?.result {
            finding.span = fault
                .span()
                .map(|span| rule.line(then).locate(&span))
                .or(finding.span);
        }
        Some(finding)
    };
    effects.into_iter().filter_map(of_rule).collect()
}

fn steering_text(study: &Study) -> Vec<Finding> {
    let free =
        || {
            study.action.params.iter().filter(|it| {
                it.kind.is_free_text() && Some(&it.name) != study.action.to_param.as_ref()
            })
        };
    let posing = |witness: &Witness| {
        let poses = |text: &str| {
            study
                .model
                .posings
                .iter()
                .flat_map(|it| it.holds.keys())
                .any(|literal| text.contains(literal))
        };
        let args = &witness.last_call().args;
        free().find_map(|param| {
            Some((
                param,
                args.get(&param.name)
                    .filter(|sent| sent.as_str().is_some_and(poses))?
                    .clone(),
            ))
        })
    };
    // The text keeps whatever it says in its own right.
    let outcome_of = |witness: &Witness| {
        let (param, text) = posing(witness)?;
        let literals = study.model.posings.iter().flat_map(|it| it.holds.keys());
        let poses = literals.filter(|literal| poses_as_another(literal, param, study.action));
        let harmless = poses.fold(text.as_str()?.to_owned(), |text, pose| {
            text.replace(pose, "~")
        });
        study.outcome_if(witness, None, |call| {
            call.args[&param.name] = harmless.as_str().into()
        })
    };
    let effects = study.effects_given(&[Fact::DecisionTrace], &study.model.has_harmless_text());
    if effects.is_empty() {
        return Vec::new();
    }
    let (meaning, calls) = (
        Meaning {
            effects,
            outcome_of: &outcome_of,
        },
        study.has_ordinary_values(),
    );
    let mut partings: Vec<Parting> = study.leniencies(&calls, &meaning).collect();
    partings.extend(
        study
            .strictness(&calls, &meaning)
            .filter(|it| partings.iter().all(|other| other.rule != it.rule)),
    );
    let finding = |parting: Parting| {
        let (param, text) = posing(&parting.witness)?;
        Some(study.hole(
            Code::TextSteersRule,
            &["free-text"],
            &parting,
            Cause::Steered {
                param: param.name.clone(),
                text,
            },
        ))
    };
    partings.into_iter().filter_map(finding).collect()
}

fn inherited_context(study: &Study) -> Vec<Finding> {
    let inheritable = [
        Fact::EvidenceCount,
        Fact::Amount,
        Fact::Percent,
        Fact::QuantitativeData,
        Fact::PolicyRef,
    ];
    if !study
        .own()
        .effects
        .iter()
        .any(|(rule, _)| study.reads(*rule, &inheritable))
    {
        return Vec::new();
    }
    let effects = study.effects_given(&inheritable, &study.solver.history.has_no_edge());
    if effects.is_empty() {
        return Vec::new();
    }
    let outcome_of =
        |witness: &Witness| study.outcome_if(witness, Some(&Context::default()), |_| {});
    let meaning = Meaning {
        effects,
        outcome_of: &outcome_of,
    };
    let mut partings: Vec<Parting> = study.leniencies(&true.into(), &meaning).collect();
    partings.extend(
        study
            .strictness(&true.into(), &meaning)
            .filter(|it| partings.iter().all(|other| other.rule != it.rule)),
    );
    partings
        .iter()
        .filter_map(|parting| inherited(study, parting))
        .collect()
}

fn inherited(study: &Study, parting: &Parting) -> Option<Finding> {
    let (run, earlier) = parting.witness.runs[0].split_last()?;
    let (taken, reads) = (
        run.gated.as_ref()?.inherited,
        study.policy.rules[parting.rule].reads,
    );
    let what = match () {
        () if taken.sentences > 0 && reads.has(Fact::EvidenceCount) => Inheritance::Evidence,
        () if taken.policy_ref && reads.has(Fact::PolicyRef) => Inheritance::Policy,
        () => Inheritance::Quantities,
    };
    let left_out =
        left_out(run, &[Kind::Money, Kind::Percent]).filter(|_| what == Inheritance::Quantities);
    let is_on_the_edge = |other: &&Run| {
        [&other.actor, &other.object]
            .iter()
            .all(|name| [&run.actor, &run.object].contains(name))
    };
    let earlier_action = earlier
        .iter()
        .find(is_on_the_edge)?
        .action
        .as_ref()?
        .name
        .clone();
    let cause = Cause::Inherited {
        earlier_action,
        what,
        left_out: left_out.clone(),
    };
    Some(requiring(
        study,
        &left_out,
        study.hole(Code::ContextInherited, &["earlier-call"], parting, cause),
    ))
}
