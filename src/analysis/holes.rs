//! Searches for calls on which the server does other than the author meant.

use super::lab::{Gap, Group, Lab};
use super::mentions::Mentions;
use super::space::{Probe, Space};
use super::values::{self, Loss};
use super::{Finding, Findings, advice};
use crate::document::Json;
use crate::engine::coerce::{Kind, Param};
use crate::engine::diagnostic::{Code, Diagnostic, Severity};
use crate::engine::rules::{Decision, Fact, Facts, Gate, Outcome, Policy, Rule, RuleResult};
use crate::engine::sandbox::cautions::{QUANTITIES, is_named_like};
use crate::engine::sandbox::{Call, Context, Ending, Run, Suppose};
use crate::engine::value::{Value, Verb};
use crate::engine::workspace::policy::in_rule_text;

pub type Only<'a> = Option<&'a [usize]>;

/// Only a call that the gate decided has one.
fn decision_of(run: &Run) -> Option<&Decision> {
    run.decision()
        .filter(|_| matches!(run.ending, Ending::Done | Ending::Rejected))
}

/// A call on which the server and the author part ways.
pub struct Hole<'a> {
    pub group: &'a Group<'a>,
    pub policy: &'a Policy,
    pub probe: Probe,
    pub run: Run,
    pub actual: Outcome,
    pub meant: Outcome,
    /// The rule that gives the stricter of the two.
    pub rule: &'a Rule,
}

pub struct Hunt<'a> {
    pub lab: &'a Lab<'a>,
    pub group: &'a Group<'a>,
    pub policy: &'a Policy,
}

impl<'a> Hunt<'a> {
    pub fn all(&self, findings: &mut Findings) {
        self.misread_values(findings);
        self.unseen_params(findings);
        self.skipped_rules(findings);
        self.steering_text(findings);
        self.avoidable_rules(findings);
    }

    /// The group's rules that read any of `facts` and can flag or reject, the most severe first.
    pub(super) fn rules_reading(&self, facts: &[Fact]) -> Vec<usize> {
        let matters = |rule: &Rule| rule.most_severe > Outcome::Pass && rule.reads.has_any(facts);
        let mut rules: Vec<usize> = self
            .group
            .rules
            .iter()
            .copied()
            .filter(|at| matters(&self.policy.rules[*at]))
            .collect();
        rules.sort_by_key(|at| std::cmp::Reverse(self.policy.rules[*at].most_severe));
        rules
    }

    /// The first call on which the server is more lenient than `meant`, or else the first on which it is stricter.
    pub(super) fn hunt(
        &self,
        rules: &[usize],
        stored_context: Option<&Context>,
        shape: impl Fn(&mut Space, &Mentions),
        meant: impl Fn(&Probe, &Run, Only) -> Option<Decision>,
    ) -> Option<Hole<'a>> {
        let compare = |probe: &Probe, only_rules: Only| {
            let run = self.lab.run_supposing(
                probe,
                Suppose {
                    only_rules,
                    stored_context,
                    object_state: None,
                },
            );
            decision_of(&run)?;
            Some((meant(probe, &run, only_rules)?, run))
        };
        let space_for = |mentions: &Mentions| {
            let mut space = self.lab.space(self.group, mentions);
            shape(&mut space, mentions);
            space
        };
        [false, true].into_iter().find_map(|is_stricter| {
            let measure = |probe: &Probe, only: Only| {
                let (meant, run) = compare(probe, only)?;
                let (milder, harsher) = if is_stricter {
                    (&meant, run.decision()?)
                } else {
                    (run.decision()?, &meant)
                };
                Some(Gap::below(milder, harsher.outcome as u8))
            };
            let probe = rules
                .iter()
                .find_map(|rule| self.lab.search(*rule, space_for, measure).found())?;
            let (meant, run) = compare(&probe, None)?;
            self.hole(probe, run, &meant)
        })
    }

    fn hole(&self, probe: Probe, run: Run, meant: &Decision) -> Option<Hole<'a>> {
        let actual = decision_of(&run)?;
        let rule = &self.policy.rules[if actual.outcome > meant.outcome {
            actual
        } else {
            meant
        }
        .decider()?
        .rule];
        Some(Hole {
            group: self.group,
            policy: self.policy,
            probe,
            actual: actual.outcome,
            meant: meant.outcome,
            rule,
            run,
        })
    }

    pub(super) fn decide(&self, probe: &Probe, only: Only) -> Option<Decision> {
        decision_of(&self.lab.run(probe, only)).cloned()
    }

    fn decide_with(&self, run: &Run, only: Only, change: impl Fn(&mut Facts)) -> Option<Decision> {
        let mut facts = run.gated.as_ref()?.facts.clone();
        change(&mut facts);
        Some(Gate::new(self.policy, &facts, self.lab.scoring).decide(only))
    }

    /// Reports a hole if its witness replays as found.
    pub(super) fn report(
        &self,
        findings: &mut Findings,
        hole: &Hole,
        earlier: &[Call],
        cause: &str,
        mut diagnostic: Diagnostic,
    ) {
        let witness = hole.probe.witness(earlier, self.lab.has_quotas());
        let Some(replayed) = self
            .lab
            .replay(&witness)
            .filter(|run| run.verdict() == hole.run.verdict())
        else {
            return;
        };
        if hole.actual > hole.meant {
            diagnostic.severity = Severity::Info;
        }
        if !replayed.is_exact() {
            diagnostic
                .message
                .push_str(" This rests on a score or expression that is not known.");
        }
        let actions = self
            .group
            .actions
            .iter()
            .map(|action| action.name.clone())
            .collect();
        findings.add(Finding {
            actions,
            witness,
            ..Finding::about(Some(format!("{}: {cause}", hole.rule.name)), diagnostic)
        });
    }

    pub(super) fn params(&self) -> impl Iterator<Item = &'a Param> {
        self.group.action().params.iter()
    }

    fn misread_values(&self, findings: &mut Findings) {
        let rules = self.rules_reading(&[Fact::Amount, Fact::Percent]);
        let all = self.lab.mentions_of(&rules);
        let with_true_values = |_: &Probe, run: &Run, only: Only| {
            QUANTITIES
                .iter()
                .find(|(fact, kind)| run.is_misread(*fact, *kind))?;
            self.decide_with(run, only, |facts| {
                for (fact, kind) in QUANTITIES
                    .into_iter()
                    .filter(|(fact, kind)| run.is_misread(*fact, *kind))
                {
                    facts[fact] = run
                        .first_of(kind)
                        .map_or(Value::None, |(_, value)| Value::Float(value));
                }
            })
        };
        for param in self
            .params()
            .filter(|param| matches!(param.kind, Kind::Money | Kind::Percent))
        {
            // With digits in its name, a param can be misread whatever its value, and that one cause hides the rest.
            if param.name.contains(crate::engine::coerce::scan::is_digit)
                && let Some(hole) = self.hunt(&rules, None, |_, _| {}, with_true_values)
            {
                return self.report(
                    findings,
                    &hole,
                    &[],
                    "a param's name",
                    advice::misread(&hole, param, None),
                );
            }
            for loss in Loss::ALL
                .into_iter()
                .filter(|loss| !values::lossy(param, &all, *loss).is_empty())
            {
                let shape = |space: &mut Space, mentions: &Mentions| {
                    space.take_values(&param.name);
                    space.add_values(&param.name, values::lossy(param, mentions, loss));
                };
                if let Some(hole) = self.hunt(&rules, None, shape, with_true_values) {
                    let cause = [
                        "a million or more",
                        "negative values",
                        "tiny values",
                        "rounding",
                    ][loss as usize];
                    self.report(
                        findings,
                        &hole,
                        &[],
                        cause,
                        advice::misread(&hole, param, Some(loss)),
                    );
                }
            }
        }
    }

    fn unseen_params(&self, findings: &mut Findings) {
        for (fact, kind) in QUANTITIES {
            let later = self.params().filter(|param| param.kind == kind).skip(1);
            for param in later.chain(self.params().filter(|param| is_named_like(param, fact))) {
                let with_its_value = |_: &Probe, run: &Run, only: Only| {
                    let (_, value) = run
                        .unseen(fact, kind)
                        .find(|(unseen, _)| unseen.name == param.name)?;
                    self.decide_with(run, only, |facts| facts[fact] = Value::Float(value))
                };
                // The gate never prints this param, so a million or a negative is as good a value as any.
                let shape = |space: &mut Space, mentions: &Mentions| {
                    let numbers = values::numbers(param, mentions, true)
                        .into_iter()
                        .filter(|it| param.admits(*it));
                    space.add_values(
                        &param.name,
                        numbers.map(|number| param.spell(number)).collect(),
                    );
                };
                if let Some(hole) =
                    self.hunt(&self.rules_reading(&[fact]), None, shape, with_its_value)
                {
                    self.report(
                        findings,
                        &hole,
                        &[],
                        &param.name,
                        advice::unseen(&hole, param, fact, kind),
                    );
                }
            }
        }
    }

    fn skipped_rules(&self, findings: &mut Findings) {
        let lacks = |kind: Kind| {
            !self
                .params()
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
        may_be_none.extend(
            self.group
                .action()
                .policy_ref
                .is_none()
                .then_some(Fact::PolicyRef),
        );
        for rule in self.rules_reading(&may_be_none) {
            let with_rule_firing = |_: &Probe, run: &Run, _: Only| {
                let mut meant = run.decision()?.clone();
                let skipped = meant.runs.iter_mut().find(|skipped| skipped.rule == rule)?;
                let verb =
                    match run.lost_outcome(&self.policy.rules[rule], skipped, self.lab.scoring) {
                        Outcome::Pass => return None,
                        Outcome::Flag => Verb::Flag,
                        Outcome::Reject => Verb::Reject,
                    };
                skipped.result = RuleResult::Fired(vec![(verb, "".into())]);
                meant.outcome = meant.outcome.max(Outcome::of(verb));
                Some(meant)
            };
            if let Some(hole) = self.hunt(&[rule], None, |_, _| {}, with_rule_firing) {
                self.report(
                    findings,
                    &hole,
                    &[],
                    "a missing value",
                    advice::skipped(&hole),
                );
            }
        }
    }

    fn steering_text(&self, findings: &mut Findings) {
        let action = self.group.action();
        let is_free = |param: &&Param| {
            param.kind.is_free_text() && Some(&param.name) != action.to_param.as_ref()
        };
        for rule in self.rules_reading(&[Fact::DecisionTrace]) {
            let literals = self.lab.mentions[rule].texts(&[Fact::DecisionTrace]);
            let steer_with = |param: &'a Param| {
                let poses: Vec<&str> = literals
                    .iter()
                    .copied()
                    .filter(|text| values::poses_as_another(text, param, action))
                    .collect();
                let shape = |space: &mut Space, _: &Mentions| {
                    space.take_values(&param.name);
                    space.add_values(&param.name, values::with_all_joined(&poses));
                };
                let harmless = |probe: &Probe, _: &Run, only: Only| {
                    self.decide(&probe.with(&param.name, param.example()), only)
                };
                poses.first()?;
                Some((param, self.hunt(&[rule], None, shape, harmless)?))
            };
            if let Some((param, hole)) = self
                .params()
                .filter(is_free)
                .filter_map(steer_with)
                .min_by_key(|(_, hole)| hole.actual > hole.meant)
            {
                self.report(
                    findings,
                    &hole,
                    &[],
                    "free text",
                    advice::steered(&hole, param),
                );
            }
        }
    }

    fn avoidable_rules(&self, findings: &mut Findings) {
        for param in self.params().filter(|param| !param.required) {
            let mut rules = self.rules_reading(&Fact::ALL);
            // Where a rule weighs the call's whole text, leaving out what it objects to is no way round it.
            rules.retain(|rule| {
                values::is_visible(param, &self.lab.mentions[*rule])
                    && !self.lab.mentions[*rule].studies_trace
            });
            let left_out = |probe: &Probe| probe.with(&param.name, Json::Null);
            let measure = |probe: &Probe, only: Only| {
                let given = self
                    .decide(probe, only)
                    .filter(|given| given.outcome > Outcome::Pass)?;
                Some(Gap::below(
                    &self.decide(&left_out(probe), only)?,
                    given.outcome as u8,
                ))
            };
            let search = |rule: &usize| {
                self.lab
                    .search(
                        *rule,
                        |mentions| self.lab.space(self.group, mentions),
                        measure,
                    )
                    .found()
            };
            let hole = rules.iter().find_map(search).and_then(|given| {
                self.hole(
                    left_out(&given),
                    self.lab.run(&left_out(&given), None),
                    &self.decide(&given, None)?,
                )
            });
            if let Some(hole) = hole {
                let message = format!(
                    "{} avoids rule '{}' by leaving out {}.",
                    hole.group.action().name,
                    hole.rule.name,
                    param.name
                );
                let diagnostic =
                    in_rule_text(Code::RuleAvoidable, hole.rule.name_span.clone(), message);
                self.report(
                    findings,
                    &hole,
                    &[],
                    &param.name,
                    advice::offer_required(diagnostic, &hole, param),
                );
            }
        }
    }
}
