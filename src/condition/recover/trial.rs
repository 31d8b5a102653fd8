//! Runs a rule that is not the compiler's own text on many calls, to see whether it does what some conditions say.
//!
//! This only decides how a rule is shown. The prover reads such a rule by its text.

use std::sync::Arc;

use crate::condition::compile::{Compiler, finite_values};
use crate::condition::{Column, Condition, Subject, units, value_of};
use crate::engine::coerce::{Coerced, Kind, Param, parse_date};
use crate::engine::rules::similarity::Scoring;
use crate::engine::rules::{ExprKind, Fact, Gate, Line, Policy, Rule};
use crate::engine::sandbox::Context;
use crate::engine::value::Value;
use crate::engine::value::text::round_to_digits;

const NAMES: [&str; 2] = ["Ada", "Order#1"];
/// As the server prints them: negative, tiny, a million or more, and endless.
const ODD_NUMBERS: [f64; 11] = [
    -0.0,
    -5.0,
    -5.5,
    -5e5,
    1e-5,
    9.5e-99,
    1e6,
    1.5e6,
    9.9e99,
    f64::INFINITY,
    f64::NAN,
];
/// Calls round which each column is varied.
const BASES: usize = 3;

/// The rule is to fire if all of `when` hold, and not all of any list in `unless`.
pub struct Claim<'a> {
    pub when: &'a [Condition],
    pub unless: &'a [Vec<&'a Condition>],
}

#[derive(Clone, Copy, PartialEq)]
pub enum Standard {
    /// What the compiler promises: exact for ordinary calls, and never milder for any.
    EveryCall,
    /// For a rule that was made from a row. If it reads `amount` or `percent`, that is to the six digits that they have.
    OrdinaryCalls,
}

/// A value for each column, or None for an argument that is left out.
type Call = Vec<Option<Coerced>>;

struct Trial<'a, 'c> {
    compiler: &'a Compiler<'c>,
    rule: &'a Rule,
    claim: &'a Claim<'a>,
    no_rules: Policy,
    /// For each column.
    ordinary: Vec<Vec<Option<Coerced>>>,
}

pub fn agrees(compiler: &Compiler, rule: &Rule, claim: &Claim, standard: Standard) -> bool {
    let reads_numbers = rule
        .reads
        .has_any(&[Fact::Amount, Fact::Percent, Fact::QuantitativeData]);
    // No call here has earlier ones, a score, or a text so long that joining it to another raises.
    let joins_texts = rule
        .condition
        .descendants()
        .any(|it| matches!(it.kind, ExprKind::Binary("+", _)) && !it.reads().is_empty());
    let can_inherit = reads_numbers
        && !claim
            .when
            .iter()
            .any(|it| is_about_a_quantity(compiler, it));
    if rule.reads.has_any(&[Fact::EvidenceCount, Fact::PolicyRef]) || rule.uses_similarity() {
        return false;
    }
    if standard == Standard::EveryCall && (joins_texts || can_inherit) {
        return false;
    }
    let has_six_digits = standard == Standard::OrdinaryCalls && reads_numbers;
    let ordinary = compiler
        .columns
        .iter()
        .map(|it| ordinary_values(it, rule, claim, has_six_digits));
    let trial = Trial {
        compiler,
        rule,
        claim,
        no_rules: Policy::new("", Vec::new()),
        ordinary: ordinary.collect(),
    };
    let mut random = fastrand::Rng::with_seed(1);
    let own: Vec<&Condition> = claim.when.iter().collect();
    let exceptions_agree = claim.unless.iter().all(|earlier| {
        let call = trial.call_that_meets(&[&own[..], earlier].concat(), &mut random);
        trial.fires(&call) == trial.is_claimed(&call)
    });
    // Round calls that miss the claim, a rule shows if it fires more widely than its words say.
    let mut bases = [&own[..], &[]].repeat(BASES).into_iter();
    exceptions_agree
        && bases.all(|met| trial.agrees_round(&trial.call_that_meets(met, &mut random), standard))
}

/// It holds only of a call that has an amount or a percentage of its own.
fn is_about_a_quantity(compiler: &Compiler, condition: &Condition) -> bool {
    let is_it = |it: &Column| {
        it.subject == condition.subject && matches!(it.param.kind, Kind::Money | Kind::Percent)
    };
    compiler.columns.iter().any(is_it) && !condition.holds_of(&Value::None)
}

impl Trial<'_, '_> {
    /// As far as each column can be chosen alone.
    fn call_that_meets(&self, conditions: &[&Condition], random: &mut fastrand::Rng) -> Call {
        let choose = |(column, values): (&Column, &Vec<Option<Coerced>>)| {
            let own = conditions
                .iter()
                .filter(|it| it.subject == column.subject && it.subjects().len() == 1);
            let fits = |value: &&Option<Coerced>| {
                let value = value
                    .as_ref()
                    .map_or(Value::None, |it| value_of(column.param.kind, it));
                own.clone().all(|it| it.holds_of(&value))
            };
            let fitting: Vec<_> = values.iter().filter(fits).collect();
            match (
                column.param.kind.is_free_text() && own.clone().count() == 0,
                random.choice(fitting),
            ) {
                (false, Some(value)) => value.clone(),
                _ => values.first().cloned().flatten(),
            }
        };
        self.compiler
            .columns
            .iter()
            .zip(&self.ordinary)
            .map(choose)
            .collect()
    }

    fn agrees_round(&self, base: &Call, standard: Standard) -> bool {
        self.compiler
            .columns
            .iter()
            .enumerate()
            .all(|(position, column)| {
                let with = |value: Option<Coerced>| {
                    let mut call = base.clone();
                    call[position] = value;
                    (self.fires(&call), self.is_claimed(&call))
                };
                let is_exact = self.ordinary[position]
                    .iter()
                    .cloned()
                    .map(with)
                    .all(|(fires, is_claimed)| fires == is_claimed);
                let mut odd = odd_values(column, self.rule)
                    .into_iter()
                    .map(|it| with(Some(it)));
                is_exact
                    && (standard == Standard::OrdinaryCalls
                        || odd.all(|(fires, is_claimed)| fires || !is_claimed))
            })
    }

    fn fires(&self, call: &Call) -> bool {
        let action = self.compiler.action;
        let name = |at: usize| {
            Arc::<str>::from(
                call[action.params.len() + at]
                    .as_ref()
                    .and_then(Coerced::as_str)
                    .unwrap_or_default(),
            )
        };
        let given = action
            .params
            .iter()
            .zip(call)
            .filter_map(|(param, value)| Some((param, value.as_ref()?)));
        let facts = Context::of(action, &name(0), given)
            .facts([&name(0), &name(1), &action.keyword], time::Date::MIN);
        !Gate::new(&self.no_rules, &facts, &Scoring::default())
            .result_of(self.rule)
            .verbs()
            .is_empty()
    }

    fn is_claimed(&self, call: &Call) -> bool {
        let value = |subject: &Subject| {
            let (column, value) = self
                .compiler
                .columns
                .iter()
                .zip(call)
                .find(|(it, _)| it.subject == *subject)?;
            Some((
                column.param.kind,
                value_of(column.param.kind, value.as_ref()?),
            ))
        };
        let holds = |condition: &Condition| condition.holds_with(&value);
        self.claim.when.iter().all(holds)
            && !self
                .claim
                .unless
                .iter()
                .any(|earlier| earlier.iter().copied().all(holds))
    }
}

fn literals(rule: &Rule) -> impl Iterator<Item = &Value> {
    rule.lines()
        .flat_map(Line::descendants)
        .filter_map(|expr| match &expr.kind {
            ExprKind::Literal(value) => Some(value),
            _ => None,
        })
}

fn texts_in(rule: &Rule) -> impl Iterator<Item = &str> {
    literals(rule).filter_map(|value| match value {
        Value::Text(text) => Some(&**text),
        _ => None,
    })
}

/// The plainest first. They come from the claim and from the rule, so that a limit which only one of them has is tried.
fn ordinary_values(
    column: &Column,
    rule: &Rule,
    claim: &Claim,
    has_six_digits: bool,
) -> Vec<Option<Coerced>> {
    let conditions = claim
        .when
        .iter()
        .chain(claim.unless.iter().flatten().copied());
    let constants: Vec<Value> = conditions
        .filter(|it| it.subject == column.subject)
        .flat_map(Condition::constants)
        .collect();
    let param = &column.param;
    let values = match param.kind {
        Kind::Enum | Kind::Boolean => choices(param, &constants, rule),
        Kind::Date => dates(&constants),
        kind if kind.is_numeric() => numbers(param, &constants, rule, has_six_digits),
        _ => texts(column, &constants, rule),
    };
    values
        .into_iter()
        .map(Some)
        .chain((!param.required).then_some(None))
        .collect()
}

/// Those that anything mentions, and the first and the last of the rest.
fn choices(param: &Param, constants: &[Value], rule: &Rule) -> Vec<Coerced> {
    let marker = format!("{}=", param.name);
    let sought: Vec<&str> = texts_in(rule)
        .filter_map(|it| Some(it.split_once(&marker)?.1))
        .filter(|it| !it.is_empty())
        .collect();
    let is_mentioned = |(value, text): &(Value, &str)| {
        constants.contains(value)
            || sought
                .iter()
                .any(|it| it.starts_with(text) || text.starts_with(it))
    };
    let (mentioned, rest): (Vec<_>, Vec<_>) = finite_values(param)
        .unwrap_or_default()
        .into_iter()
        .partition(is_mentioned);
    let coerced = |(value, text): &(Value, &str)| match value {
        Value::Bool(truth) => Coerced::Bool(*truth),
        _ => Coerced::Text((*text).into()),
    };
    mentioned
        .iter()
        .chain(rest.first())
        .chain(rest.last())
        .map(coerced)
        .collect()
}

fn dates(constants: &[Value]) -> Vec<Coerced> {
    let days = constants
        .iter()
        .filter_map(|it| parse_date(&it.as_text().ok()?));
    let days = days
        .flat_map(|day| [Some(day), day.previous_day(), day.next_day()])
        .flatten()
        .map(|day| day.to_string());
    ["1999-12-31".into(), "2099-01-01".into()]
        .into_iter()
        .chain(days)
        .map(Coerced::Text)
        .collect()
}

fn numbers(param: &Param, constants: &[Value], rule: &Rule, has_six_digits: bool) -> Vec<Coerced> {
    let kind = param.kind;
    let scale = kind.scale();
    let usual = [5.0, 0.0, 0.5, 500.0, 999_999.0].map(|it| it / scale);
    let limits = constants
        .iter()
        .chain(literals(rule))
        .filter_map(Value::as_float);
    let limits = limits.chain(texts_in(rule).filter_map(|it| it.parse().ok()));
    let around = |it: f64| match kind {
        Kind::Money | Kind::Percent if has_six_digits => {
            [it, it * 0.99999, it * 1.00001, it].map(|it| round_to_digits(it, 6))
        }
        Kind::Float => [it, it - 0.01, it + 0.01, it * 10.0],
        _ => [
            it,
            units::next(kind, it, false),
            units::next(kind, it, true),
            it * 10.0,
        ],
    };
    let is_ordinary = |it: &f64| {
        units::is_readable(*it)
            && (!kind.is_quantity() || (0.0..=999_999.0).contains(&(it * scale)))
    };
    let coerced = |it: f64| match kind {
        Kind::Integer => Coerced::Integer(it.trunc()),
        _ => Coerced::Float(it),
    };
    let numbers = usual.into_iter().chain(
        limits
            .chain(param.minimum)
            .chain(param.maximum)
            .flat_map(around),
    );
    let numbers = numbers
        .map(|it| units::rounded(kind, it))
        .filter(|it| is_ordinary(it) && param.admits(*it));
    numbers.map(coerced).collect()
}

fn texts(column: &Column, constants: &[Value], rule: &Rule) -> Vec<Coerced> {
    let plain = match column.subject {
        Subject::Actor => NAMES[0],
        Subject::Object => NAMES[1],
        _ => "~",
    };
    let mut known: Vec<String> = constants
        .iter()
        .filter_map(|it| Some(it.as_text().ok()?.to_string()))
        .collect();
    if !matches!(column.subject, Subject::Argument(_)) {
        known.extend(texts_in(rule).map(String::from));
    }
    known.push(known.join(" "));
    known.extend(NAMES.map(String::from));
    let alike = |text: String| {
        [
            format!("{text}s"),
            format!("{text}, Jr"),
            format!("a{text}"),
            text,
        ]
    };
    let all = [plain.to_owned()]
        .into_iter()
        .chain(known.into_iter().flat_map(alike));
    all.filter(|it| !it.is_empty()).map(Coerced::Text).collect()
}

/// Those that could disturb a scan or a search.
fn odd_values(column: &Column, rule: &Rule) -> Vec<Coerced> {
    let param = &column.param;
    match param.kind {
        Kind::Money | Kind::Percent | Kind::Float => {
            let ends = [
                param.minimum.unwrap_or(f64::MIN),
                param.maximum.unwrap_or(f64::MAX),
            ];
            let numbers = ODD_NUMBERS
                .map(|it| it / param.kind.scale())
                .into_iter()
                .chain(ends);
            numbers
                .filter(|it| it.is_nan() || param.admits(*it))
                .map(Coerced::Float)
                .collect()
        }
        // It poses as everything that the rule looks for.
        Kind::String | Kind::Text => vec![Coerced::Text(texts_in(rule).collect())],
        _ => Vec::new(),
    }
}
