//! One argument as a variable. Each case is a value that a caller could send, run through the real coercion.

use std::sync::Arc;

use indexmap::IndexMap;

use super::literals;
use crate::analysis::solver::cases::numbers::{
    self, Cuts, FIRST_MILLION, Limits, SMALLEST_PLAIN, is_quantity, scale,
};
use crate::analysis::solver::cases::text::{ANYTHING_ELSE, OpenText, TextNeeds};
use crate::analysis::solver::choice::{CallVariables, Choice};
use crate::analysis::solver::formula::Formula;
use crate::analysis::solver::rules::{Needs, QUANTITY_FACTS};
use crate::condition::value_of;
use crate::document::Json;
use crate::engine::coerce::{ArgumentError, Coerced, Kind, Param, parse_date, scan};
use crate::engine::sandbox::quantity_text;
use crate::engine::value::text::parse_float;

/// How a number fares on its trip through the text that the gate reads.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub enum Loss {
    Million,
    Negative,
    Tiny,
    /// Six digits put it on the other side of a constant.
    Rounding,
}

/// What one workspace makes of a case.
#[derive(Clone)]
pub struct Reading {
    pub coerced: Result<Option<Coerced>, ArgumentError>,
    /// The value as `decision_trace` has it.
    pub written: Option<String>,
    /// Its piece of `quantitative_data`, and what the two scans find there.
    pub quantity: Option<Arc<str>>,
    pub amount: Option<f64>,
    pub percent: Option<f64>,
}

impl Reading {
    fn of(param: Option<&Param>, sent: &Json) -> Self {
        let coerced = param.map_or(Ok(None), |param| param.coerce(Some(sent)));
        let number = coerced
            .as_ref()
            .ok()
            .and_then(|value| value.as_ref()?.number());
        let quantity = param
            .zip(number)
            .and_then(|(param, number)| quantity_text(param, number));
        let scanned =
            |scan: fn(&str) -> Option<scan::Found>| Some(scan(quantity.as_deref()?)?.value);
        let written = |value: &Coerced| {
            let mut text = String::new();
            value.write(&mut text);
            text
        };
        Self {
            written: coerced.iter().flatten().next().map(written),
            amount: scanned(scan::amount),
            percent: scanned(scan::percent),
            quantity: quantity.map(Into::into),
            coerced,
        }
    }

    pub fn value(&self) -> Option<&Coerced> {
        self.coerced.as_ref().ok()?.as_ref()
    }

    pub fn number(&self) -> Option<f64> {
        self.value()?.number()
    }
}

#[derive(Clone)]
pub struct Case {
    /// Null leaves the argument out.
    pub sent: Json,
    /// One for each workspace under study.
    pub readings: Vec<Reading>,
    /// For numbers, the lowest and highest that were found to be alike.
    pub range: Option<(f64, f64)>,
    pub loss: Option<Loss>,
    /// It stands for every text that is not listed.
    pub is_open: bool,
}

impl Case {
    /// No other value is taken the same way.
    pub fn is_alone(&self) -> bool {
        self.range.is_none_or(|(low, high)| low == high) && !self.is_open && self.loss.is_none()
    }

    /// A value that nobody would be surprised to see sent, whether or not it is let in.
    pub fn is_ordinary(&self) -> bool {
        let is_sane = |reading: &Reading| {
            !matches!(reading.coerced, Err(ArgumentError::Crash(_)))
                && reading.number().is_none_or(f64::is_finite)
        };
        self.loss.is_none() && self.readings.iter().all(is_sane)
    }
}

/// What the question and the rules ask about an argument.
#[derive(Default)]
pub struct Interests {
    pub numbers: Vec<f64>,
    pub text: TextNeeds,
    /// The only value to send.
    pub fixed: Option<Json>,
}

pub struct Argument<'a> {
    pub name: &'a str,
    /// For each workspace under study, its definition there.
    pub params: Vec<Option<&'a Param>>,
    pub choice: Choice,
    pub cases: Vec<Case>,
    pub usual_case: usize,
    pub open: OpenText,
}

impl<'a> Argument<'a> {
    pub fn new(
        name: &'a str,
        params: Vec<Option<&'a Param>>,
        mut interests: Interests,
        needs: &Needs,
        variables: &mut CallVariables,
    ) -> Self {
        let sought = literals::sought_values(name, needs);
        let is_free = params
            .iter()
            .flatten()
            .any(|param| param.kind.is_free_text());
        interests
            .numbers
            .extend(sought.iter().filter_map(|text| parse_float(text)));
        interests.text.values.extend(sought);
        if is_free {
            interests.text.values.extend(
                needs
                    .phrases
                    .iter()
                    .cloned()
                    .chain(["", " "].map(String::from)),
            );
            interests.text.values.extend(
                params
                    .iter()
                    .flatten()
                    .flat_map(|param| param.values.iter().cloned()),
            );
        }
        interests.text.may_be_long = is_free && needs.quotes_trace;
        let mut cases = match &interests.fixed {
            Some(fixed) => vec![case(&params, fixed.clone())],
            None => [
                other_cases(&params, &interests),
                number_cases(&params, &interests, needs),
            ]
            .concat(),
        };
        let usual = cases
            .iter()
            .position(|case| is_usual(case, &params))
            .map(|at| cases[at].sent.clone());
        let order = |case: &Case| {
            (
                case.loss.is_some(),
                case.range.map_or(f64::NEG_INFINITY, |range| range.0),
            )
        };
        cases.sort_by(|one, other| {
            order(one)
                .partial_cmp(&order(other))
                .unwrap_or(std::cmp::Ordering::Equal)
        });
        let mut kinds = params.iter().flatten().map(|param| param.kind);
        let own_variables = match kinds.find(|kind| kind.is_numeric()) {
            Some(Kind::Percent) => &mut variables.percents,
            Some(_) => &mut variables.other_numbers,
            None => &mut variables.discrete,
        };
        Self {
            name,
            choice: own_variables.choice(cases.len()),
            usual_case: cases
                .iter()
                .position(|case| Some(&case.sent) == usual.as_ref())
                .unwrap_or(0),
            open: OpenText::new(
                if is_free {
                    interests.text
                } else {
                    TextNeeds::default()
                },
                &mut variables.discrete,
            ),
            cases,
            params,
        }
    }

    pub fn such_that(&self, mut is_chosen: impl FnMut(&Case) -> bool) -> Formula {
        self.choice.such_that(|case| is_chosen(&self.cases[case]))
    }

    /// Where it is a text that is not listed, and this side takes it.
    pub fn is_open(&self, side: usize) -> Formula {
        self.such_that(|case| case.is_open && case.readings[side].value().is_some())
    }

    /// The cases cover every value only if each side reads the same kind of thing.
    pub fn has_changed_kind(&self) -> bool {
        let is_text = |kind: Kind| kind.is_free_text() || kind == Kind::Enum;
        let kinds: Vec<Kind> = self
            .params
            .iter()
            .flatten()
            .map(|param| param.kind)
            .collect();
        kinds
            .windows(2)
            .any(|pair| pair[0] != pair[1] && !(is_text(pair[0]) && is_text(pair[1])))
    }
}

fn case(params: &[Option<&Param>], sent: Json) -> Case {
    let readings = params
        .iter()
        .map(|param| Reading::of(*param, &sent))
        .collect();
    Case {
        sent,
        readings,
        range: None,
        loss: None,
        is_open: false,
    }
}

/// The first case that is let in: left out if it may be, and else the param's example.
fn is_usual(case: &Case, params: &[Option<&Param>]) -> bool {
    let is_free = params
        .iter()
        .flatten()
        .any(|param| param.kind.is_free_text());
    case.readings.iter().all(|reading| reading.coerced.is_ok())
        && case.is_ordinary()
        && (case.sent.is_null() || case.is_open || !is_free)
}

/// Everything but finite numbers.
fn other_cases(params: &[Option<&Param>], interests: &Interests) -> Vec<Case> {
    let kinds = || params.iter().flatten().map(|param| param.kind);
    let texts = || {
        interests
            .text
            .values
            .iter()
            .map(|text| Json::from(text.as_str()))
    };
    let mut sent = indexmap::IndexSet::from([Json::Null, ANYTHING_ELSE.into()]);
    for param in params.iter().flatten() {
        match param.kind {
            Kind::String | Kind::Text => sent.extend(texts()),
            Kind::Enum => sent.extend(param.values.iter().map(|value| Json::from(value.as_str()))),
            Kind::Boolean => sent.extend([false, true].map(Json::from)),
            Kind::Date => {
                let days = interests
                    .text
                    .values
                    .iter()
                    .filter_map(|text| parse_date(text));
                let days = days
                    .flat_map(|day| [Some(day), day.next_day(), day.previous_day()])
                    .flatten();
                sent.extend(
                    [param.example()]
                        .into_iter()
                        .chain(days.map(|day| day.to_string().into())),
                );
            }
            Kind::Integer | Kind::Float => sent.extend([
                "nan".into(),
                "inf".into(),
                "-inf".into(),
                Json::Array(Vec::new()),
            ]),
            Kind::Money => _ = sent.insert(format!("${}", "9".repeat(310)).into()),
            Kind::Percent => _ = sent.insert(format!("{}%", "9".repeat(310)).into()),
        }
    }
    if kinds().any(|kind| kinds().any(|other| other != kind)) {
        for param in params.iter().flatten() {
            let number = Reading::of(Some(param), &param.example()).number();
            let spellings = number
                .into_iter()
                .flat_map(|it| [it.to_string(), format!("${it}"), format!("{}%", it * 100.0)]);
            sent.extend(
                spellings
                    .map(Json::from)
                    .chain([param.example(), true.into()]),
            );
        }
    }
    let is_free = kinds().any(Kind::is_free_text);
    let other_case = |sent: Json| match (sent == ANYTHING_ELSE, is_free) {
        (true, true) => Case {
            is_open: true,
            ..case(params, sent)
        },
        (true, false) => case(params, unlisted(params).into()),
        (false, _) => case(params, sent),
    };
    sent.into_iter().map(other_case).collect()
}

fn unlisted(params: &[Option<&Param>]) -> String {
    let is_listed = |name: &str| {
        params
            .iter()
            .flatten()
            .any(|param| param.values.iter().any(|value| value == name))
    };
    crate::words::unused_name("other", " ", is_listed)
}

/// One case for each set of numbers that nothing tells apart.
fn number_cases(params: &[Option<&Param>], interests: &Interests, needs: &Needs) -> Vec<Case> {
    let numeric: Vec<&Param> = params
        .iter()
        .flatten()
        .copied()
        .filter(|param| param.kind.is_numeric())
        .collect();
    let bounds = numeric
        .iter()
        .flat_map(|param| [param.minimum, param.maximum])
        .flatten();
    let limits = Limits {
        own: bounds
            .chain(interests.numbers.iter().copied())
            .chain(literals::sought_quantities(needs))
            .collect(),
        amounts: needs.amounts.iter().copied().collect(),
        percents: needs.percents.iter().copied().collect(),
    };
    let mut alike: IndexMap<Vec<usize>, Case> = IndexMap::new();
    let mut tried = std::collections::HashSet::new();
    for param in &numeric {
        let is_read_back = needs.reads.has_any(&QUANTITY_FACTS);
        let example = Reading::of(Some(param), &param.example()).number();
        let mut refused = std::collections::HashSet::new();
        for number in example.into_iter().chain(numbers::candidates(
            param.kind,
            &limits_for(param, &limits),
            is_read_back,
        )) {
            // Of the numbers that no side lets in, one on each side of each bound is enough.
            let is_refused = !numeric
                .iter()
                .any(|param| param.admits(number) || param.admits(number.trunc()));
            if !tried.insert(number.to_bits())
                || is_refused && !refused.insert(limits.own.class_of(number))
            {
                continue;
            }
            let mut found = case(params, number.into());
            let number = found
                .readings
                .iter()
                .find_map(Reading::number)
                .unwrap_or(number);
            found.loss = loss_of(param, number, &found, &limits);
            let known = alike
                .entry(signature(&found, number, params, &limits, needs))
                .or_insert_with(|| {
                    let sent = if number == 0.0 && number.is_sign_negative() {
                        number.into()
                    } else {
                        param.spell(number)
                    };
                    let is_same = numeric.len() == params.iter().flatten().count()
                        && numeric.iter().all(|it| it.kind == param.kind);
                    Case {
                        sent: if is_same { sent } else { found.sent.clone() },
                        ..found
                    }
                });
            known.range = Some(known.range.map_or((number, number), |(low, high)| {
                (low.min(number), high.max(number))
            }));
        }
    }
    alike.into_values().collect()
}

/// A plain number is held against a fact's constants only if its name promises that fact.
fn limits_for(param: &Param, limits: &Limits) -> Limits {
    let own = limits
        .own
        .iter()
        .chain(meant_cuts(param, limits).into_iter().flat_map(Cuts::iter))
        .collect();
    match is_quantity(param.kind) {
        true => Limits {
            own: limits.own.clone(),
            amounts: limits.amounts.clone(),
            percents: limits.percents.clone(),
        },
        false => Limits {
            own,
            ..Limits::default()
        },
    }
}

/// The constants that the author takes this param to be held against.
fn meant_cuts<'a>(param: &Param, limits: &'a Limits) -> Option<&'a Cuts> {
    use crate::engine::rules::Fact;
    use crate::engine::sandbox::cautions::is_named_like;
    match param.kind {
        Kind::Money => Some(&limits.amounts),
        Kind::Percent => Some(&limits.percents),
        _ if is_named_like(param, Fact::Amount) => Some(&limits.amounts),
        _ => is_named_like(param, Fact::Percent).then_some(&limits.percents),
    }
}

fn loss_of(param: &Param, number: f64, case: &Case, limits: &Limits) -> Option<Loss> {
    let printed = number * scale(param.kind);
    let rounded = crate::engine::value::text::round_to_digits(number, 6);
    let is_moved = |cuts: &Cuts| cuts.class_of(rounded) != cuts.class_of(number);
    match printed {
        _ if !is_quantity(param.kind)
            || case
                .readings
                .iter()
                .all(|reading| reading.value().is_none()) =>
        {
            None
        }
        _ if printed.is_sign_negative() => Some(Loss::Negative),
        FIRST_MILLION.. => Some(Loss::Million),
        _ if printed > 0.0 && rounded * scale(param.kind) < SMALLEST_PLAIN * 0.9999995 => {
            Some(Loss::Tiny)
        }
        _ => (is_moved(&limits.own) || meant_cuts(param, limits).is_some_and(is_moved))
            .then_some(Loss::Rounding),
    }
}

/// Everything about a number that anything asks.
fn signature(
    case: &Case,
    number: f64,
    params: &[Option<&Param>],
    limits: &Limits,
    needs: &Needs,
) -> Vec<usize> {
    let class = |cuts: &Cuts, value: Option<f64>| value.map_or(0, |value| 1 + cuts.class_of(value));
    let losses = [Loss::Million, Loss::Negative, Loss::Tiny, Loss::Rounding]
        .map(|loss| usize::from(case.loss == Some(loss)));
    let mut signature = [limits.own.class_of(number)]
        .into_iter()
        .chain(losses)
        .collect::<Vec<_>>();
    for (param, reading) in params.iter().zip(&case.readings) {
        let Some((param, value)) = param.zip(reading.value()) else {
            signature.push(usize::MAX);
            continue;
        };
        signature.extend([
            class(&limits.own, value_of(param.kind, value).as_float()),
            meant_cuts(param, limits).map_or(0, |cuts| class(cuts, value.number())),
            class(&limits.amounts, reading.amount),
            class(&limits.percents, reading.percent),
        ]);
        let quantity = reading.quantity.as_deref().unwrap_or_default();
        signature.extend(
            needs
                .in_quantities
                .iter()
                .map(|part| usize::from(quantity.contains(part))),
        );
        signature.extend(literals::digits_found(param, value, needs).map(usize::from));
    }
    signature
}
