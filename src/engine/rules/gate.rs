//! Runs a policy's rules and decides.

use std::cmp::Ordering;
use std::sync::{Arc, LazyLock};

use serde::{Deserialize, Serialize};

use super::eval::{Assumption, Evaluator, Observation, brief};
use super::similarity::{Match, Scoring};
use super::{Expr, Facts, Fault, Policy, Rule};
use crate::document::Json;
use crate::engine::value::{Value, Verb};

/// Runs of one rule spent on trying its unknown scores, before every outcome is taken as possible.
const SCORE_TRIALS: usize = 2_000;

#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Hash, Serialize, Deserialize)]
#[serde(rename_all = "UPPERCASE")]
pub enum Outcome {
    #[default]
    Pass,
    Flag,
    Reject,
}

impl Outcome {
    pub fn name(self) -> &'static str {
        match self {
            Self::Pass => "PASS",
            Self::Flag => "FLAG",
            Self::Reject => "REJECT",
        }
    }

    /// The server's number for it. The most severe outcome wins.
    pub fn severity(self) -> u8 {
        match self {
            Self::Pass => 0,
            Self::Flag => 1,
            Self::Reject => 2,
        }
    }

    pub fn of(verb: Verb) -> Self {
        match verb {
            Verb::Notify => Self::Pass,
            Verb::Flag => Self::Flag,
            Verb::Reject => Self::Reject,
        }
    }
}

impl Ord for Outcome {
    fn cmp(&self, other: &Self) -> Ordering {
        self.severity().cmp(&other.severity())
    }
}

impl PartialOrd for Outcome {
    fn partial_cmp(&self, other: &Self) -> Option<Ordering> {
        Some(self.cmp(other))
    }
}

/// The verbs that a rule's `then` lines gave, with their reasons.
pub type Verbs = Arc<[(Verb, Arc<str>)]>;

#[derive(Clone, Debug)]
pub enum RuleResult {
    NotMet,
    Fired(Verbs),
    /// With the index of the `then` line at fault, or none for the condition.
    Skipped(Box<Fault>, Option<usize>),
}

impl RuleResult {
    pub fn outcome(&self) -> Outcome {
        self.verbs()
            .iter()
            .map(|(verb, _)| Outcome::of(*verb))
            .max()
            .unwrap_or_default()
    }

    pub fn verbs(&self) -> &[(Verb, Arc<str>)] {
        if let Self::Fired(verbs) = self {
            verbs
        } else {
            &[]
        }
    }

    pub fn fault(&self) -> Option<&Fault> {
        if let Self::Skipped(fault, _) = self {
            Some(fault)
        } else {
            None
        }
    }
}

#[derive(Clone, Debug)]
pub struct RuleRun {
    pub rule: usize,
    pub result: RuleResult,
    pub matches: Vec<Match>,
    /// The mildest and most severe it could be, given unknown or pinned scores and what cannot be predicted.
    pub range: (Outcome, Outcome),
    /// It fires, or might.
    pub may_fire: bool,
}

#[derive(Clone, Debug, Default)]
pub struct Decision {
    pub outcome: Outcome,
    /// In running order. A rule whose condition was plainly false is left out.
    pub runs: Vec<RuleRun>,
    pub range: (Outcome, Outcome),
}

#[derive(Clone, Copy)]
pub struct Gate<'a> {
    pub policy: &'a Policy,
    pub facts: &'a Facts,
    pub scoring: &'a Scoring,
    /// Not the server's behaviour: what an author means by `None > 1`.
    pub none_compares_false: bool,
}

impl<'a> Gate<'a> {
    pub fn new(policy: &'a Policy, facts: &'a Facts, scoring: &'a Scoring) -> Self {
        Self {
            policy,
            facts,
            scoring,
            none_compares_false: false,
        }
    }

    /// Runs the rules at these positions, or all.
    pub fn decide(&self, only: Option<&[usize]>) -> Decision {
        let mut decision = Decision::default();
        let rules = only.map_or_else(|| self.rules_to_run(), <[usize]>::to_vec);
        for run in rules.into_iter().filter_map(|index| self.run(index)) {
            decision.outcome = decision.outcome.max(run.result.outcome());
            decision.range = (
                decision.range.0.max(run.range.0),
                decision.range.1.max(run.range.1),
            );
            decision.runs.push(run);
        }
        decision
    }

    fn run(&self, index: usize) -> Option<RuleRun> {
        let rule = self.policy.rules.get(index)?;
        let mut evaluator = Evaluator::new(self);
        let result = run_rule(rule, &mut evaluator);
        let is_open = evaluator.used_pin || result.fault().is_some_and(Fault::leaves_doubt);
        if !is_open && matches!(result, RuleResult::NotMet) {
            return None;
        }
        let mut run = RuleRun {
            rule: index,
            range: (result.outcome(), result.outcome()),
            may_fire: !result.verbs().is_empty(),
            matches: evaluator.matches,
            result,
        };
        if is_open {
            run.range = (Outcome::Reject, Outcome::Pass);
            self.try_scores(rule, &mut Vec::new(), &mut { SCORE_TRIALS }, &mut run);
        }
        Some(run)
    }

    /// Widens `run.range` to everything the rule can do for some value of its unknown scores.
    fn try_scores(
        &self,
        rule: &Rule,
        assumed: &mut Vec<Assumption>,
        trials: &mut usize,
        run: &mut RuleRun,
    ) {
        *trials = trials.saturating_sub(1);
        let mut evaluator = Evaluator::new(self);
        evaluator.assumptions = Some(assumed);
        let result = run_rule(rule, &mut evaluator);
        let (low, high) = match result.fault() {
            Some(Fault::UnknownScore(text, concept)) if *trials > 0 && assumed.len() < 32 => {
                for score in &rule.telling_scores {
                    assumed.push((text.clone(), concept.clone(), *score));
                    self.try_scores(rule, assumed, trials, run);
                    assumed.pop();
                }
                return;
            }
            Some(fault) if fault.leaves_doubt() => {
                run.may_fire = true;
                (Outcome::Pass, rule.most_severe)
            }
            _ => (result.outcome(), result.outcome()),
        };
        run.may_fire |= !result.verbs().is_empty();
        run.range = (run.range.0.min(low), run.range.1.max(high));
    }

    /// One rule's result, with the comparisons of its condition as they went.
    pub fn explain(&self, rule: &'a Rule) -> (RuleResult, Vec<Observation>) {
        let mut evaluator = Evaluator::new(self);
        evaluator.observations = Some(Vec::new());
        if let Ok(condition) = &rule.condition.parsed {
            let _ = evaluator.eval(condition);
        }
        (
            self.result_of(rule),
            evaluator.observations.unwrap_or_default(),
        )
    }

    pub fn result_of(&self, rule: &Rule) -> RuleResult {
        run_rule(rule, &mut Evaluator::new(self))
    }

    pub fn evaluate(&self, expr: &Expr) -> Result<Value, Box<Fault>> {
        Evaluator::new(self)
            .eval(expr)
            .map(std::borrow::Cow::into_owned)
    }

    pub fn value_of(&self, expr: &Expr) -> Option<Value> {
        self.evaluate(expr).ok()
    }
}

impl Expr {
    /// Its value, if it reads no fact and does not raise.
    pub fn constant(&self) -> Option<Value> {
        static NO_RULES: LazyLock<Policy> = LazyLock::new(|| Policy::new("", Vec::new()));
        if !self.reads().is_empty() {
            return None;
        }
        Gate::new(&NO_RULES, &Facts::default(), &Scoring::default()).value_of(self)
    }
}

fn run_rule<'a>(rule: &'a Rule, evaluator: &mut Evaluator<'a>) -> RuleResult {
    let mut eval = |line: &'a super::Line| {
        line.parsed
            .as_ref()
            .map_err(Box::clone)
            .and_then(|expr| evaluator.eval(expr))
    };
    match eval(&rule.condition) {
        Ok(value) => match *value {
            Value::Bool(true) => {}
            Value::Bool(false) => return RuleResult::NotMet,
            _ => return RuleResult::Skipped(Box::new(Fault::NotBoolean(value.into_owned())), None),
        },
        Err(fault) => return RuleResult::Skipped(fault, None),
    }
    let mut verbs = Vec::new();
    for (index, line) in rule.thens.iter().enumerate() {
        match eval(line).map(std::borrow::Cow::into_owned) {
            Ok(Value::Verb(verb, reason)) => verbs.push((verb, reason)),
            Ok(_) => {}
            Err(fault) => return RuleResult::Skipped(fault, Some(index)),
        }
    }
    // A rule whose test stands in its `then` line has not fired if that test fails. The server records neither.
    if verbs.is_empty() && rule.has_test_in_then() {
        return RuleResult::NotMet;
    }
    RuleResult::Fired(verbs.into())
}

/// What the server records of a decision.
#[derive(Clone, Debug, Serialize, Deserialize)]
pub struct Audit {
    pub outcome: Outcome,
    pub model_id: Arc<str>,
    /// The deciding rule and its reason.
    pub cause: Option<(Arc<str>, Arc<str>)>,
    pub best_match: Option<Match>,
    pub notes: Vec<Arc<str>>,
    pub warnings: Vec<String>,
}

impl Decision {
    pub fn is_exact(&self) -> bool {
        self.range == (self.outcome, self.outcome)
    }

    /// The first rule to run with the outcome's severity, unless that is PASS.
    pub fn decider(&self) -> Option<&RuleRun> {
        self.runs
            .iter()
            .find(|run| self.outcome != Outcome::Pass && run.result.outcome() == self.outcome)
    }

    pub fn audit(&self, policy: &Policy) -> Audit {
        let decider = self.decider();
        let verbs = self.runs.iter().flat_map(|run| run.result.verbs());
        let warning = |run: &RuleRun| {
            Some(format!(
                "{}: {}",
                policy.rules[run.rule].name,
                run.result.fault()?
            ))
        };
        Audit {
            outcome: self.outcome,
            model_id: policy.model_id.clone(),
            cause: decider.map(|run| (policy.rules[run.rule].name.clone(), run.reason())),
            best_match: decider.and_then(|run| {
                run.matches(policy)
                    .reduce(|best, next| if next.score > best.score { next } else { best })
            }),
            notes: verbs
                .filter(|(verb, _)| *verb == Verb::Notify)
                .map(|(_, reason)| reason.clone())
                .collect(),
            warnings: self.runs.iter().filter_map(warning).collect(),
        }
    }
}

impl RuleRun {
    /// The reason of its first verb of the highest severity.
    pub fn reason(&self) -> Arc<str> {
        let outcome = self.result.outcome();
        let first = self
            .result
            .verbs()
            .iter()
            .find(|(verb, _)| Outcome::of(*verb) == outcome);
        first.map_or_else(|| "".into(), |(_, reason)| reason.clone())
    }

    /// Its matches, with the thresholds that the server finds in the condition's text.
    pub fn matches<'a>(&'a self, policy: &'a Policy) -> impl Iterator<Item = Match> + 'a {
        self.matches.iter().map(move |found| {
            let written = policy.rules[self.rule]
                .thresholds
                .iter()
                .rev()
                .find(|(name, _)| **name == *found.concept);
            Match {
                threshold: found.threshold.or(written.map(|(_, threshold)| *threshold)),
                ..found.clone()
            }
        })
    }
}

impl Audit {
    pub fn to_json(&self) -> Json {
        let mut json = serde_json::json!({"outcome": self.outcome, "model_id": self.model_id});
        if let Some((rule, reason)) = &self.cause {
            json["rule"] = rule.as_ref().into();
            json["reason"] = reason.as_ref().into();
        }
        if let Some(found) = &self.best_match {
            json["matched_concept"] = found.concept.as_ref().into();
            json["score"] = found.rounded_score().into();
            json["threshold"] = found.threshold.into();
        }
        if !self.notes.is_empty() {
            json["notes"] = self.notes.iter().map(AsRef::<str>::as_ref).collect();
        }
        if !self.warnings.is_empty() {
            json["warnings"] = self.warnings.clone().into();
        }
        json
    }
}

impl Match {
    pub fn rounded_score(&self) -> f64 {
        format!("{:.4}", self.score).parse().unwrap_or(self.score)
    }
}

impl std::fmt::Display for Fault {
    fn fmt(&self, out: &mut std::fmt::Formatter) -> std::fmt::Result {
        match self {
            Self::Failed(crate::engine::value::Failure::Unpredictable(what), _) => {
                write!(out, "the outcome cannot be predicted, since it uses {what}")
            }
            Self::Failed(failure, _) => out.write_str(failure.message()),
            Self::NotBoolean(value) => write!(
                out,
                "the condition gives {}, not True or False",
                brief(value)
            ),
            Self::UnknownScore(_, concept) => write!(
                out,
                "the score against {concept} is unknown without the model"
            ),
            Self::OverLimit(why, _) => out.write_str(why),
        }
    }
}
