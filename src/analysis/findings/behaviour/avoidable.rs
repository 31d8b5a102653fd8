//! Rules that a caller gets round by leaving out an optional param.

use super::{Flaw, Study, about_rule};
use crate::analysis::findings::{Finding, Key};
use crate::analysis::solver::{Argument, Case, Formula, Witness};
use crate::document::Json;
use crate::engine::diagnostic::Code;

pub fn find(study: &Study) -> Vec<Finding> {
    let optional = study
        .model
        .arguments
        .iter()
        .filter(|argument| argument.params[0].is_some_and(|param| !param.required));
    optional
        .filter_map(|argument| by_leaving_out(study, argument))
        .collect()
}

fn by_leaving_out(study: &Study, argument: &Argument) -> Option<Finding> {
    let own = study.own();
    let bits = argument.choice.bits();
    let mut effects: Vec<_> = own
        .effects
        .iter()
        .filter(|(_, it)| bits.iter().any(|bit| it.fires.variables().contains(bit)))
        .collect();
    effects.sort_by_key(|(_, effect)| effect.rejects.is_empty());
    effects.first()?;
    // Where a rule weighs the words of a free text, leaving out what it objects to is no way round it.
    let is_plain = Formula::all([
        study.has_ordinary_values(),
        study.model.poses_none(|_, _| true),
        study.model.as_guessed(),
    ]);
    let is_given = |case: &Case| {
        case.is_ordinary()
            && case.readings[0].value().is_some()
            && case.sent != ""
            && case.sent != " "
    };
    let given = &argument.such_that(is_given) & &is_plain;
    let through = Formula::all([
        argument.such_that(|case| case.sent.is_null()),
        study.is_decided(),
        is_plain,
    ])
    .without(&own.rejects);
    let shows = |witness: &Witness| {
        let left_out = study.outcome_if(witness, None, |_| {});
        let call = witness.last_call();
        // A rule may be about a text that is the actor's or the object's name.
        let values_of = |case: &Case| match case.is_open {
            true => Vec::from(["Noted", &call.actor, &call.object_ref].map(Json::from)),
            false => vec![case.sent.clone()],
        };
        let with = |sent: Json| {
            study.outcome_if(witness, None, |call| {
                _ = call.args.insert(argument.name.into(), sent.clone())
            })
        };
        let given_cases = argument.cases.iter().filter(|case| is_given(case));
        left_out.is_some() && (given_cases.flat_map(values_of)).any(|sent| with(sent) > left_out)
    };
    let (rule, witness) = effects.into_iter().find_map(|(rule, effect)| {
        let if_given =
            |fires: &Formula| fires.and_hiding(&given, |variable| bits.contains(&variable));
        let goal = &through
            & &(&if_given(&effect.rejects) | &if_given(&effect.flags).without(own.flags()));
        Some((
            &study.policy.rules[*rule],
            study.ask(&goal, &shows).witness()?,
        ))
    })?;
    let flaw = Flaw::Avoidable {
        action: study.action.name.clone(),
        rule: rule.name.clone(),
        param: argument.name.into(),
    };
    let finding = about_rule(
        Code::RuleAvoidable,
        flaw,
        Key::new("left-out", &[&rule.name, argument.name]),
        rule,
    );
    Some(Finding {
        fix: study.set_in_each(argument.name, "required", true),
        ..study.shown_by(&witness, finding)
    })
}
