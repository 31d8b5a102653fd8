//! Slivers of values that pass between two stricter bands.

use std::sync::Arc;

use super::{Flaw, Study, about_rule};
use crate::analysis::boundary::Boundary;
use crate::analysis::findings::{Finding, Key};
use crate::analysis::solver::{Argument, Formula, Witness};
use crate::document::Edit;
use crate::engine::coerce::{Kind, Param};
use crate::engine::diagnostic::Code;
use crate::engine::rules::{Expr, ExprKind, Fact, Outcome, Rule, Span};
use crate::engine::sandbox::cautions::QUANTITIES;
use crate::engine::value::compare::Comparison;
use crate::engine::workspace::policy::rewrite;

#[derive(Clone, Debug, PartialEq)]
pub struct Gap {
    pub action: String,
    pub param: String,
    pub kind: Kind,
    /// Where the band below ends, and where the one above starts.
    pub edges: [Boundary; 2],
    pub rules: [Arc<str>; 2],
}

/// The ordinary values that a param takes, as its cases in rising order.
struct Scale<'m> {
    argument: &'m Argument<'m>,
    param: &'m Param,
    fact: Fact,
    cases: Vec<(usize, (f64, f64))>,
}

pub fn find(study: &Study) -> Vec<Finding> {
    let scale_of = |(fact, kind): (Fact, Kind)| {
        study
            .own()
            .effects
            .iter()
            .find(|(rule, _)| study.reads(*rule, &[fact]))?;
        let param = study
            .action
            .params
            .iter()
            .find(|param| param.kind == kind)?;
        let argument = study.model.argument(&param.name)?;
        let ordinary = argument
            .cases
            .iter()
            .enumerate()
            .filter(|(_, case)| case.is_ordinary() && case.readings[0].value().is_some());
        Some(Scale {
            argument,
            param,
            fact,
            cases: ordinary
                .filter_map(|(number, case)| Some((number, case.range?)))
                .collect(),
        })
    };
    QUANTITIES
        .into_iter()
        .filter_map(scale_of)
        .flat_map(|scale| on_scale(study, &scale))
        .collect()
}

fn on_scale(study: &Study, scale: &Scale) -> Vec<Finding> {
    let (own, choice) = (study.own(), &scale.argument.choice);
    let is_plain = Formula::all([
        study.has_ordinary_values(),
        study.model.has_harmless_text(),
        study.model.as_guessed(),
    ]);
    let is_stopped = &(&own.rejects | own.flags()) & &is_plain;
    let stopped: Vec<Formula> = scale
        .cases
        .iter()
        .map(|(case, _)| is_stopped.given(&choice.is(*case)))
        .collect();
    let mut found = Vec::new();
    for below in 0..scale.cases.len() {
        let mut calls = stopped[below].clone();
        for above in below + 2..scale.cases.len() {
            calls = calls.without(&stopped[above - 1]);
            let width = scale.cases[above - 1].1.1 - scale.cases[below + 1].1.0;
            if calls.is_empty() || width * scale.param.kind.scale() >= 1.0 - 1e-9 {
                break;
            }
            let between = &(&calls & &stopped[above]) & &choice.is(scale.cases[below + 1].0);
            found.extend(between_bands(study, scale, &between, [below, above]));
        }
    }
    found
}

fn between_bands(
    study: &Study,
    scale: &Scale,
    calls: &Formula,
    [below, above]: [usize; 2],
) -> Option<Finding> {
    let Scale {
        param, cases, fact, ..
    } = scale;
    let with = |witness: &Witness, value: f64| {
        let mut calls = witness.calls.clone();
        calls.last_mut()?.args[&param.name] = value.into();
        study
            .solver
            .replay(calls)
            .last_run(0)
            .decision()?
            .decider()
            .map(|run| &study.policy.rules[run.rule])
    };
    let bands = |witness: &Witness| {
        Some([
            with(witness, cases[below].1.1)?,
            with(witness, cases[above].1.0)?,
        ])
    };
    let shows = |witness: &Witness| {
        study.outcome_if(witness, None, |_| {}) == Some(Outcome::Pass) && bands(witness).is_some()
    };
    let witness = study
        .ask(&(calls & &study.is_decided()), &shows)
        .witness()?;
    let rules = bands(&witness)?;
    let edge = |lower: usize| Boundary::between(param.kind, cases[lower].1.1, cases[lower + 1].1.0);
    let edges = [edge(below), edge(above - 1)];
    // A rule that singles out values means to.
    if rules
        .iter()
        .flat_map(|rule| comparisons(rule, *fact))
        .any(|(_, comparison, _)| !comparison.is_ordering())
    {
        return None;
    }
    let gap = Gap {
        action: study.action.name.clone(),
        param: param.name.clone(),
        kind: param.kind,
        edges,
        rules: rules.map(|rule| rule.name.clone()),
    };
    let key = Key::new(
        fact.name(),
        &[&rules[0].name, &rules[1].name, &edges[1].value.to_string()],
    );
    let finding = study.shown_by(
        &witness,
        about_rule(Code::Gap, Flaw::Gap(gap.into()), key, rules[0]),
    );
    Some(match closing(study, rules[0], *fact, edges) {
        Some((span, fix)) => Finding {
            span: Some(span),
            fix,
            ..finding
        },
        None => finding,
    })
}

/// Each comparison of the bare fact with something other than None: the fact, the operator and the other side.
fn comparisons(rule: &Rule, fact: Fact) -> Vec<(Expr, Comparison, Expr)> {
    let is_the_fact = |expr: &Expr| matches!(expr.kind, ExprKind::Fact(other) if other == fact);
    let sides = |link: Expr| {
        let ExprKind::Compare(left, mut rest) = link.kind else {
            return None;
        };
        let (comparison, right) = rest.pop()?;
        let (own, other) = if is_the_fact(&left) {
            (*left, right)
        } else {
            (right, *left)
        };
        let is_none = matches!(
            other.kind,
            ExprKind::Literal(crate::engine::value::Value::None)
        );
        (is_the_fact(&own) && !is_none).then_some((own, comparison, other))
    };
    rule.condition
        .descendants()
        .flat_map(Expr::split_chain)
        .filter_map(sides)
        .collect()
}

/// Stretches the lower band up to the start of the upper one.
fn closing(
    study: &Study,
    rule: &Rule,
    fact: Fact,
    [end, start]: [Boundary; 2],
) -> Option<(Span, Vec<Edit>)> {
    let is_its_end = |(own, comparison, limit): &(Expr, Comparison, Expr)| {
        let is_less = matches!(comparison, Comparison::Less | Comparison::LessOrEqual);
        matches!(&limit.kind, ExprKind::Literal(value) if value.as_float() == Some(end.value))
            && is_less == (own.span.start < limit.span.start)
    };
    let (own, _, limit) = comparisons(rule, fact).into_iter().find(is_its_end)?;
    let (or_equal, value) = (if start.is_below { "=" } else { "" }, start.value);
    let (span, text) = match own.span.start < limit.span.start {
        true => (
            own.span.end..limit.span.end,
            format!(" <{or_equal} {value}"),
        ),
        false => (
            limit.span.start..own.span.start,
            format!("{value} >{or_equal} "),
        ),
    };
    if rule.condition.text[span.clone()].contains(['(', ')']) {
        return None;
    }
    Some((
        rule.condition.locate(&limit.span),
        rewrite(study.policy, &rule.condition.locate(&span), &text).into(),
    ))
}
