//! Holes in the logic of rules: a None that skips one, text that steers one, and context that is inherited.

use super::Study;
use super::holes::{Cause, Meaning, Parting, gate_outcome};
use crate::analysis::findings::Finding;
use crate::analysis::solver::{Effect, Witness, is_injection};
use crate::engine::coerce::Kind;
use crate::engine::diagnostic::Code;
use crate::engine::rules::{Fact, RuleResult};
use crate::engine::sandbox::cautions::QUANTITIES;
use crate::engine::sandbox::{Context, Run};
use crate::engine::value::Value;
use crate::words::list_of;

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

/// In `amount > 500 or src == "Bob"`, a call with no amount raises, so the rule is skipped even for Bob.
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
    if lacks(Kind::Money) && lacks(Kind::Percent) {
        may_be_none.push(Fact::QuantitativeData);
    }
    if study.action.policy_ref.is_none() {
        may_be_none.push(Fact::PolicyRef);
    }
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
        let names = list_of(
            missing.iter().map(|fact| format!("`{}`", fact.name())),
            "or",
        );
        let cause = Cause {
            code: Code::RuleSkipped,
            key: &["none"],
            subject: "a missing value",
            after: None,
            reason: format!("the call has no {names}, so the server skips the whole rule"),
        };
        let first = missing.first().map_or("amount", |fact| fact.name());
        let help = format!("Test for it first, as in ({first} is not None and …).");
        let mut finding =
            study.requiring(left_out.as_deref(), study.hole(&parting, cause).help(help));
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

/// A rule that looks for "region=EU" in the trace also finds it in a note that the caller typed.
fn steering_text(study: &Study) -> Vec<Finding> {
    let free =
        || {
            study.action.params.iter().filter(|it| {
                it.kind.is_free_text() && Some(&it.name) != study.action.to_param.as_ref()
            })
        };
    let injection = |witness: &Witness| {
        let injects = |text: &str| {
            study
                .model
                .injections
                .iter()
                .flat_map(|it| it.holds.keys())
                .any(|literal| text.contains(literal))
        };
        let args = &witness.last_call().args;
        free().find_map(|param| {
            Some((
                param,
                args.get(&param.name)
                    .filter(|sent| sent.as_str().is_some_and(injects))?
                    .clone(),
            ))
        })
    };
    // The text keeps whatever it says in its own right.
    let outcome_of = |witness: &Witness| {
        let (param, text) = injection(witness)?;
        let literals = study.model.injections.iter().flat_map(|it| it.holds.keys());
        let injected = literals.filter(|literal| is_injection(literal, param, study.action));
        let harmless = injected.fold(text.as_str()?.to_owned(), |text, literal| {
            text.replace(literal, "~")
        });
        study.outcome_if(witness, None, |call| {
            call.args[&param.name] = harmless.as_str().into()
        })
    };
    let effects = study.effects_given(&[Fact::DecisionTrace], &study.model.has_harmless_text());
    if effects.is_empty() {
        return Vec::new();
    }
    let meaning = Meaning {
        effects,
        outcome_of: &outcome_of,
    };
    let calls = study.has_ordinary_values();
    let mut partings: Vec<Parting> = study.leniencies(&calls, &meaning).collect();
    partings.extend(
        study
            .strictness(&calls, &meaning)
            .filter(|it| partings.iter().all(|other| other.rule != it.rule)),
    );
    let finding = |parting: Parting| {
        let (param, text) = injection(&parting.witness)?;
        let name = &param.name;
        let cause = Cause {
            code: Code::TextSteersRule,
            key: &["free-text"],
            subject: "free text",
            after: None,
            reason: format!(
                "the caller typed {text} into {name}, and the rule takes that for another argument"
            ),
        };
        let help = format!(
            "Rules read all the arguments as one text. Make {name} a choice from a list (an enum), or give each case an action of its own."
        );
        Some(study.hole(&parting, cause).help(help))
    };
    partings.into_iter().filter_map(finding).collect()
}

/// A call with no amount takes over that of an earlier call between the same actor and object.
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
    let taken = run.gated.as_ref()?.inherited;
    let reads = study.policy.rules[parting.rule].reads;
    let (what, left_out) = if taken.sentences > 0 && reads.has(Fact::EvidenceCount) {
        ("evidence", None)
    } else if taken.policy_ref && reads.has(Fact::PolicyRef) {
        ("policy", None)
    } else {
        (
            "amount and percentage",
            left_out(run, &[Kind::Money, Kind::Percent]),
        )
    };
    let is_on_the_edge = |other: &&Run| {
        [&other.actor, &other.object]
            .iter()
            .all(|name| [&run.actor, &run.object].contains(name))
    };
    let earlier_action = earlier.iter().find(is_on_the_edge)?.action.as_ref()?;
    let cause = Cause {
        code: Code::ContextInherited,
        key: &["earlier-call"],
        subject: "an earlier call",
        after: Some(&earlier_action.name),
        reason: format!("it inherits that call's {what}"),
    };
    let help = "One edge joins an actor and an object, and a later call takes over whatever it does not bring itself. \
        Require the param, or test relation_type first. For evidence, use New rule, Require a reason.";
    Some(study.requiring(left_out.as_deref(), study.hole(parting, cause).help(help)))
}
