//! Rules that the server saves without complaint, and then skips or runs to no effect.

use super::constants;
use super::repair::{mend, with_repair};
use super::rule_reader::RuleReader;
use crate::analysis::findings::Finding;
use crate::analysis::mentions::Mentions;
use crate::analysis::values::step;
use crate::engine::coerce::Kind;
use crate::engine::diagnostic::Code;
use crate::engine::rules::similarity::Scoring;
use crate::engine::rules::{
    Expr, ExprKind, FUNCTIONS, Fact, Facts, Fault, Gate, Line, Policy, Rule, RuleResult,
};
use crate::engine::value::{Failure, Value};

/// Sets of facts tried on one rule.
const TRIALS: usize = 400;

/// A rule that `is_cut_short` has lost some text, which may well be its verb.
pub(super) fn find(reader: &RuleReader, is_cut_short: bool) -> Option<Finding> {
    // An empty condition is a refusal, reported with those.
    if reader.rule.condition.text.is_empty() {
        return None;
    }
    broken(reader).or_else(|| does_nothing(reader).filter(|_| !is_cut_short))
}

fn broken(reader: &RuleReader) -> Option<Finding> {
    let RuleReader { policy, rule, .. } = reader;
    let (fault, line) = written_fault(rule).or_else(|| fault_on_trial(policy, rule))?;
    let span = fault.span().unwrap_or(0..line.text.len());
    let name = &rule.name;
    match fault {
        Fault::OverLimit(..) => None,
        Fault::NotBoolean(_) if constants::has_bare_value(reader) => None,
        _ if fault.leaves_doubt() => {
            let headline = format!("Rule '{name}': {fault}.");
            Some(reader.finding(Code::RuleUnpredictable, "fault", line, &span, headline))
        }
        _ => {
            let mended = mend(reader, line);
            let span = mended.as_ref().map_or(span, |it| it.span.clone());
            let headline = format!("The server saves rule '{name}' and then skips it: {fault}.");
            let finding = reader.finding(Code::RuleBroken, "fault", line, &span, headline);
            Some(with_repair(finding, mended))
        }
    }
}

/// A syntax error, or a name that cannot be evaluated.
fn written_fault(rule: &Rule) -> Option<(Fault, &Line)> {
    rule.lines().find_map(|line| {
        let binds = |name: &String| {
            let binds_it = |expr: &Expr| matches!(&expr.kind, ExprKind::Comprehension(_, loops) if loops.iter().any(|it| it.0 == *name));
            line.descendants().any(binds_it)
        };
        let undefined = line.descendants().find_map(|expr| match &expr.kind {
            ExprKind::Name(name)
                if !FUNCTIONS.contains(&name.as_str())
                    && !binds(name)
                    && !["list", "tuple", "dict", "set"].contains(&name.as_str()) =>
            {
                Some(Fault::Failed(
                    Failure::Mistake(format!("`{name}` is not defined")),
                    expr.span.clone(),
                ))
            }
            _ => None,
        });
        Some((
            line.parsed
                .as_ref()
                .err()
                .map(|fault| (**fault).clone())
                .or(undefined)?,
            line,
        ))
    })
}

/// Runs the rule with no value missing. A clash of types is always a fault; a bad value only if the rule never fires.
fn fault_on_trial<'a>(policy: &Policy, rule: &'a Rule) -> Option<(Fault, &'a Line)> {
    let mentions = Mentions::of(rule, policy, &Scoring::default());
    let choices: Vec<(Fact, Vec<Value>)> = rule
        .reads
        .iter()
        .map(|fact| (fact, trial_values(fact, &mentions)))
        .collect();
    let size = choices.iter().fold(1_usize, |size, (_, values)| {
        size.saturating_mul(values.len())
    });
    let uses_scores = rule.uses_similarity();
    let pinned = |score: f64| Scoring {
        model: None,
        pins: policy
            .concepts
            .iter()
            .map(|concept| (concept.name.clone(), score))
            .collect(),
    };
    let scorings = if uses_scores {
        vec![pinned(1.0), pinned(0.0)]
    } else {
        vec![Scoring::default()]
    };
    let mut suspect = None;
    let mut has_fired = false;
    let mut has_run = false;
    let mut random = fastrand::Rng::with_seed(7);
    let mut facts = Facts::default();
    for mut trial in 0..size.min(TRIALS) {
        for (fact, values) in &choices {
            facts[*fact] = values[if size <= TRIALS {
                trial % values.len()
            } else {
                random.usize(..values.len())
            }]
            .clone();
            trial /= values.len();
        }
        for scoring in &scorings {
            match Gate::new(policy, &facts, scoring).result_of(rule) {
                RuleResult::NotMet => has_run = true,
                RuleResult::Fired(_) => has_fired = true,
                RuleResult::Skipped(fault, then) => match *fault {
                    Fault::Failed(Failure::Mistake(_) | Failure::Unpredictable(_), _) => {
                        return Some((*fault, rule.line(then)));
                    }
                    // As in a bare `amount`: it holds as the author sees it, and is skipped.
                    Fault::NotBoolean(ref value) if value.is_truthy() => {
                        return Some((*fault, rule.line(then)));
                    }
                    Fault::UnknownScore(..) => has_run = true,
                    _ => {
                        let is_telling = then.is_some();
                        suspect = suspect.filter(|_| !is_telling).or(Some((
                            *fault,
                            rule.line(then),
                            is_telling,
                        )));
                    }
                },
            }
        }
    }
    suspect
        .filter(|(_, _, is_telling)| !has_fired && (*is_telling || !has_run))
        .map(|(fault, line, _)| (fault, line))
}

fn trial_values(fact: Fact, mentions: &Mentions) -> Vec<Value> {
    let around = |kind: Kind, usual: f64| {
        let near = mentions
            .numbers(fact)
            .into_iter()
            .flat_map(|number| [step(kind, number, 1.0), number, step(kind, number, -1.0)]);
        [usual].into_iter().chain(near.collect::<Vec<_>>())
    };
    match fact {
        Fact::IsActive => vec![Value::Bool(true), Value::Bool(false)],
        Fact::EvidenceCount => around(Kind::Integer, 1.0)
            .map(|count| Value::Int(count as i128))
            .collect(),
        Fact::Amount | Fact::Percent | Fact::Confidence => {
            around(Kind::Float, 0.5).map(Value::Float).collect()
        }
        _ => ["some text of a usual length, as a fact would hold"]
            .into_iter()
            .chain(mentions.texts(&[fact]))
            .map(Value::text)
            .collect(),
    }
}

fn does_nothing(reader: &RuleReader) -> Option<Finding> {
    let rule = reader.rule;
    let mut parts = rule.thens.iter().flat_map(Line::descendants);
    if parts.any(|expr| {
        expr.called()
            .is_some_and(|name| FUNCTIONS[2..].contains(&name))
    }) {
        return None;
    }
    let line = rule.thens.first();
    let mended = line.and_then(|line| mend(reader, line));
    let span = match (line, &mended) {
        (Some(line), Some(mended)) => line.locate(&mended.span),
        (Some(line), None) => line.whole(),
        (None, _) => rule.name_span.clone(),
    };
    let name = &rule.name;
    let headline =
        format!("Rule '{name}' does nothing: no line under `then` calls reject, flag or notify.");
    let finding =
        Finding::in_rule_text(Code::RuleDoesNothing, span, headline).key("no-verb", &[name]);
    Some(with_repair(finding, mended))
}
