//! Probe values for one param: from its bounds, the rules' constants and the server's break points.

use super::mentions::Mentions;
use crate::document::Json;
use crate::engine::coerce::{Kind, Param, scan};
use crate::engine::rules::Fact;
use crate::engine::sandbox::cautions::{QUANTITIES, is_named_like};
use crate::engine::value::text::{parse_float, round_to_digits};
use crate::engine::workspace::Action;

/// From here up, and between 0 and `SMALLEST_PLAIN`, `%g` writes an exponent.
pub const FIRST_MILLION: f64 = 999_999.5;
pub const SMALLEST_PLAIN: f64 = 1e-4;

/// The ways in which a value can be lost on its trip through text.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Loss {
    Million,
    Negative,
    Tiny,
    Rounding,
}

impl Loss {
    pub const ALL: [Self; 4] = [Self::Million, Self::Negative, Self::Tiny, Self::Rounding];
}

/// What a kind's value is multiplied by before it is written.
pub fn scale(kind: Kind) -> f64 {
    if kind == Kind::Percent { 100.0 } else { 1.0 }
}

/// Whether the gate gets this value back, to six digits.
pub fn is_plain(kind: Kind, value: f64) -> bool {
    !matches!(kind, Kind::Money | Kind::Percent)
        || value == 0.0
        || (SMALLEST_PLAIN..FIRST_MILLION).contains(&(value * scale(kind)))
}

/// The next value that the gate can tell from `value`, in the given direction.
pub fn step(kind: Kind, value: f64, direction: f64) -> f64 {
    match kind {
        Kind::Integer => value.trunc() + direction,
        _ if value == 0.0 => direction * 0.01 / scale(kind),
        _ => round_to_digits(
            round_to_digits(value, 6) + direction * 10_f64.powf(value.abs().log10().floor() - 5.0),
            6,
        ),
    }
}

/// The values that rules look for as `NAME=VALUE` in `decision_trace`.
fn sought<'a>(param: &Param, mentions: &'a Mentions) -> Vec<&'a str> {
    let marker = format!("{}=", param.name);
    let value = |text: &'a str| {
        text.split_once(&marker)
            .map(|(_, rest)| rest.split([',', ')']).next().unwrap_or(rest))
    };
    mentions
        .texts(&[Fact::DecisionTrace])
        .into_iter()
        .filter_map(value)
        .collect()
}

/// The constants that rules hold this param against.
pub fn anchors(param: &Param, mentions: &Mentions) -> Vec<f64> {
    let mut anchors: Vec<f64> = sought(param, mentions)
        .into_iter()
        .filter_map(parse_float)
        .collect();
    for (fact, _) in QUANTITIES
        .into_iter()
        .filter(|(fact, kind)| *kind == param.kind || is_named_like(param, *fact))
    {
        anchors.extend(mentions.numbers(fact));
        let scan = if fact == Fact::Amount {
            scan::amount
        } else {
            scan::percent
        };
        anchors.extend(
            mentions
                .texts(&[Fact::QuantitativeData])
                .into_iter()
                .filter_map(scan)
                .map(|found| found.value),
        );
    }
    anchors.retain(|anchor| anchor.is_finite());
    anchors
}

/// One value from each stretch that the rules can tell apart. With `rounded`, round numbers near the first constant lead.
pub fn numbers(param: &Param, mentions: &Mentions, rounded: bool) -> Vec<f64> {
    let anchors = anchors(param, mentions);
    let readable = anchors
        .iter()
        .take(if rounded { 1 } else { 0 })
        .flat_map(|anchor| [anchor * 1.2, anchor / 2.0])
        .map(|it| round_to_digits(it, 2));
    let around = anchors.iter().flat_map(|&it| {
        [
            step(param.kind, it, 1.0),
            round_to_digits(it, 6),
            step(param.kind, it, -1.0),
        ]
    });
    let others = [
        Some(0.0),
        Some(step(param.kind, 0.0, 1.0)).filter(|_| !rounded),
        param.minimum,
        param.maximum,
    ];
    readable
        .chain(around)
        .chain(others.into_iter().flatten())
        .collect()
}

/// The gate reads `3.5e+06` as an amount of 3.5 and `2e+16%` as 16%, so these are the values on both sides of the
/// constants that are met that way. `sign` is the exponent's.
fn in_exponent_form(kind: Kind, mentions: &Mentions, sign: i32) -> Vec<f64> {
    let amounts = mentions.numbers(Fact::Amount).into_iter();
    let mantissas = amounts.flat_map(|at| [at, step(kind, at, 1.0), step(kind, at, -1.0)]);
    let mantissas = mantissas
        .filter(|it| (1.0..10.0).contains(it))
        .map(|mantissa| (mantissa, 6));
    let percents = mentions
        .numbers(Fact::Percent)
        .into_iter()
        .filter(|_| kind == Kind::Percent);
    let exponents = percents.flat_map(|at| {
        [0, 1].map(|more| (2.0, ((at * 100.0).round() as i32).saturating_add(more)))
    });
    let value = |(mantissa, exponent): (f64, i32)| {
        mantissa * 10_f64.powi(exponent.clamp(0, 300) * sign) / scale(kind)
    };
    mantissas
        .chain(exponents)
        .map(|parts| round_to_digits(value(parts), 6))
        .collect()
}

pub fn lossy(param: &Param, mentions: &Mentions, loss: Loss) -> Vec<Json> {
    let (kind, anchors) = (param.kind, anchors(param, mentions));
    let unit = 1.0 / scale(kind);
    let each = |derive: &dyn Fn(f64) -> Vec<f64>| {
        anchors
            .iter()
            .flat_map(|anchor| derive(*anchor))
            .collect::<Vec<f64>>()
    };
    let (usual, derived) = match loss {
        Loss::Million => {
            let beyond = each(&|at| vec![at * 2.0, step(kind, at, 1.0)]);
            (
                vec![2e6, 1e6, 9_999_990.0, 2e60, 2e7],
                [beyond, in_exponent_form(kind, mentions, 1)].concat(),
            )
        }
        Loss::Negative => {
            let sizes =
                |at: f64| [at.abs() * 1.2, at.abs() / 2.0].map(|size| round_to_digits(size, 2));
            let mirrored = |at: f64| {
                let beside =
                    [at, step(kind, at, 1.0), step(kind, at, -1.0)].map(|near| -near.abs());
                sizes(at)
                    .into_iter()
                    .flat_map(|size| [-size, -size - unit / 2.0])
                    .chain(beside)
                    .collect()
            };
            (
                vec![if kind == Kind::Money { -500.0 } else { -20.0 }, -0.5],
                each(&mirrored),
            )
        }
        Loss::Tiny => (
            vec![1.5e-5, 1e-5, 9.5e-9, 1e-99],
            in_exponent_form(kind, mentions, -1),
        ),
        Loss::Rounding => {
            let beside = |at: f64| {
                [1.0, -0.1]
                    .map(|side| round_to_digits(at + (step(kind, at, 1.0) - at) * 0.4 * side, 9))
                    .to_vec()
            };
            (Vec::new(), each(&beside))
        }
    };
    let is_lost = |value: &f64| match loss {
        Loss::Million => value * scale(kind) >= FIRST_MILLION,
        Loss::Negative => *value < 0.0,
        Loss::Tiny => *value > 0.0 && value * scale(kind) < SMALLEST_PLAIN,
        Loss::Rounding => is_plain(kind, *value) && round_to_digits(*value, 6) != *value,
    };
    let usual = usual
        .into_iter()
        .map(|value| round_to_digits(value * unit, 9));
    let all = usual
        .chain(derived)
        .chain(param.minimum)
        .chain(param.maximum);
    distinct(
        all.filter(|value| is_lost(value) && value.is_finite() && param.admits(*value))
            .map(|value| param.spell(value)),
    )
}

/// Whether a change of this argument could show in any fact that the rules read.
pub fn is_visible(param: &Param, mentions: &Mentions) -> bool {
    let feeds = |(fact, kind): (Fact, Kind)| {
        mentions.reads.has(fact) && (kind == param.kind || is_named_like(param, fact))
    };
    let is_quantity = matches!(param.kind, Kind::Money | Kind::Percent);
    let in_trace = |text: &&str| {
        !text.contains('=') || text.contains(&format!("{}=", param.name)) || text.starts_with('=')
    };
    QUANTITIES.into_iter().any(feeds)
        || is_quantity && mentions.reads.has(Fact::QuantitativeData)
        || is_quantity && mentions.reads.has(Fact::Amount) && param.name.contains(scan::is_digit)
        || param.kind == Kind::Text && mentions.reads.has(Fact::EvidenceCount)
        || mentions.studies_trace
        || mentions.texts(&[Fact::DecisionTrace]).iter().any(in_trace)
}

/// Whether looking for `literal` in `decision_trace` is a question about something other than this free-text param.
pub fn poses_as_another(literal: &str, param: &Param, action: &Action) -> bool {
    let is_in_word = |c: char| c.is_alphanumeric() || c == '_';
    let is_shown_by = |other: &Param| {
        other.name == literal && other.name != param.name
            || other.values.iter().any(|value| value == literal)
            || other.kind == Kind::Boolean && ["True", "False"].contains(&literal)
    };
    let is_about_another = match literal.split_once('=') {
        Some((before, _)) => before
            .strip_suffix(&param.name)
            .is_none_or(|start| start.ends_with(is_in_word)),
        None => literal.starts_with("Executed action") || action.params.iter().any(is_shown_by),
    };
    param.kind.is_free_text() && is_about_another
}

/// Arguments that pass, and that the gate reads as they are meant. Null leaves the argument out.
pub fn ordinary(param: &Param, action: &Action, mentions: &Mentions, rounded: bool) -> Vec<Json> {
    let mut values = vec![param.example()];
    values.extend((!param.required).then_some(Json::Null));
    match param.kind {
        Kind::Boolean => values.push(true.into()),
        Kind::Enum => values.extend(param.values.iter().map(|value| value.as_str().into())),
        Kind::String | Kind::Text | Kind::Date => {
            let mut texts = sought(param, mentions);
            let words = mentions.texts(&[Fact::DecisionTrace]).into_iter();
            texts.extend(
                words.filter(|text| !text.contains('=') && !poses_as_another(text, param, action)),
            );
            values.extend(with_all_joined(&texts));
            values.extend((param.kind == Kind::Text && param.required).then_some("".into()));
        }
        _ => {
            let plain = numbers(param, mentions, rounded)
                .into_iter()
                .filter(|value| is_plain(param.kind, *value));
            values.extend(plain.map(|value| param.spell(value)));
        }
    }
    values.retain(|value| param.coerce(Some(value)).is_ok());
    distinct(values)
}

/// Arguments that this param refuses, or that another version of it might take differently.
pub fn awkward(param: &Param) -> Vec<Json> {
    let outside = [(param.minimum, -1.0), (param.maximum, 1.0)].into_iter();
    let outside = outside
        .filter_map(|(limit, direction)| Some(param.spell(step(param.kind, limit?, direction))));
    let unlisted = crate::words::unused_name("other", " ", |name| {
        param.values.iter().any(|value| value == name)
    });
    let infinite = ["inf", "-inf"]
        .into_iter()
        .filter(|_| matches!(param.kind, Kind::Integer | Kind::Float));
    [Json::Null, unlisted.into()]
        .into_iter()
        .chain(outside)
        .chain(infinite.map(Json::from))
        .collect()
}

/// Arguments that crash the server: one before anything is written, and one after the gate.
pub fn crashing(param: &Param) -> Vec<Json> {
    let before = matches!(param.kind, Kind::Integer | Kind::Float).then(|| Json::Array(Vec::new()));
    before
        .into_iter()
        .chain((param.kind == Kind::Float).then(|| "nan".into()))
        .collect()
}

/// The texts, and one that holds them all, for rules that look for several at once.
pub fn with_all_joined(texts: &[&str]) -> Vec<Json> {
    texts
        .iter()
        .map(|text| Json::from(*text))
        .chain((texts.len() > 1).then(|| texts.join(" ").into()))
        .collect()
}

pub fn distinct(values: impl IntoIterator<Item = Json>) -> Vec<Json> {
    values
        .into_iter()
        .collect::<indexmap::IndexSet<Json>>()
        .into_iter()
        .collect()
}
