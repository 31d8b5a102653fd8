//! Evaluates an expression against the facts, as the server's Python does.

use std::borrow::Cow;
use std::sync::Arc;

use super::expr::{Expr, ExprKind};
use super::similarity::{Concept, Match};
use super::{FUNCTIONS, Fault, Gate, Span};
use crate::engine::value::compare::Comparison;
use crate::engine::value::{Failure, Value, Verb, arithmetic, format};
use crate::limits;

type Evaluated<'a> = Result<Cow<'a, Value>, Box<Fault>>;

pub const SIMILAR_THRESHOLD: f64 = 0.4;

/// A comparison or `similar` call as it went, for explaining a rule.
#[derive(Clone, Debug)]
pub struct Observation {
    pub span: Span,
    /// The same comparison with values in place of names.
    pub values: String,
    /// It is an `==` that holds, so its values would only say the same thing twice.
    pub has_equal_sides: bool,
    /// None if it raised.
    pub holds: Option<bool>,
}

/// A text and concept whose score is being tried at some value.
pub type Assumption = (Arc<str>, Arc<str>, f64);

pub struct Evaluator<'a> {
    gate: &'a Gate<'a>,
    /// When set, pins are ignored, so that their effect can be told.
    pub assumptions: Option<&'a [Assumption]>,
    pub matches: Vec<Match>,
    pub used_pin: bool,
    pub observations: Option<Vec<Observation>>,
    computed: usize,
}

impl<'a> Evaluator<'a> {
    pub fn new(gate: &'a Gate<'a>) -> Self {
        Self {
            gate,
            assumptions: None,
            matches: Vec::new(),
            used_pin: false,
            observations: None,
            computed: 0,
        }
    }

    #[inline]
    pub fn eval(&mut self, expr: &'a Expr) -> Evaluated<'a> {
        match &expr.kind {
            ExprKind::Literal(value) => Ok(Cow::Borrowed(value)),
            ExprKind::Fact(fact) => Ok(Cow::Borrowed(&self.gate.facts[*fact])),
            ExprKind::Compare(first, rest) => self
                .compare(first, rest)
                .map(|holds| Cow::Owned(Value::Bool(holds))),
            ExprKind::And(operands) => self.first_that_is(false, operands),
            ExprKind::Or(operands) => self.first_that_is(true, operands),
            _ => self.compute(expr).map(Cow::Owned),
        }
    }

    fn first_that_is(&mut self, truth: bool, operands: &'a [Expr]) -> Evaluated<'a> {
        let mut value = Cow::Owned(Value::None);
        for operand in operands {
            match self.plain_comparison(operand) {
                Some(holds) if holds == truth => return Ok(Cow::Owned(Value::Bool(holds))),
                Some(holds) => value = Cow::Owned(Value::Bool(holds)),
                None => value = self.eval(operand)?,
            }
            if value.is_truthy() == truth {
                break;
            }
        }
        Ok(value)
    }

    /// Most of a policy is `fact OP literal`. When no one is watching and nothing raises, that needs no bookkeeping.
    #[inline]
    fn plain_comparison(&self, expr: &Expr) -> Option<bool> {
        let ExprKind::Compare(first, rest) = &expr.kind else {
            return None;
        };
        match (&first.kind, rest.as_slice(), &self.observations) {
            (
                ExprKind::Fact(fact),
                [
                    (
                        comparison,
                        Expr {
                            kind: ExprKind::Literal(value),
                            ..
                        },
                    ),
                ],
                None,
            ) => comparison.apply(&self.gate.facts[*fact], value).ok(),
            _ => None,
        }
    }

    fn compare(
        &mut self,
        first: &'a Expr,
        rest: &'a [(Comparison, Expr)],
    ) -> Result<bool, Box<Fault>> {
        let mut left = self.eval(first)?;
        let mut start = first.span.start;
        for (comparison, operand) in rest {
            let right = self.eval(operand)?;
            let result = match comparison.apply(&left, &right) {
                Err(Failure::Missing(_))
                    if self.gate.none_compares_false && comparison.is_ordering() =>
                {
                    Ok(false)
                }
                result => result,
            };
            let span = start..operand.span.end;
            self.observe(&span, result.as_ref().ok().copied(), || {
                (brief(&left), *comparison, brief(&right))
            });
            if !result.map_err(|failure| Fault::failed(failure, &span))? {
                return Ok(false);
            }
            (left, start) = (right, operand.span.start);
        }
        Ok(true)
    }

    fn observe(
        &mut self,
        span: &Span,
        holds: Option<bool>,
        sides: impl FnOnce() -> (String, Comparison, String),
    ) {
        if let Some(observations) = &mut self.observations {
            let (left, comparison, right) = sides();
            let is_equality = comparison == Comparison::Equal && holds == Some(true);
            observations.push(Observation {
                span: span.clone(),
                values: format!("{left} {} {right}", comparison.symbol()),
                has_equal_sides: is_equality && left == right,
                holds,
            });
        }
    }

    fn compute(&mut self, expr: &'a Expr) -> Result<Value, Box<Fault>> {
        let result = match &expr.kind {
            ExprKind::Name(name) => match FUNCTIONS
                .into_iter()
                .chain(PYTHON_FUNCTIONS)
                .find(|known| known == name)
            {
                Some(function) => Ok(Value::Function(function)),
                None => Err(Failure::Mistake(format!("`{name}` is not defined"))),
            },
            ExprKind::Not(operand) => Ok(Value::Bool(!self.eval(operand)?.is_truthy())),
            ExprKind::Unary(operator, operand) => {
                arithmetic::unary(operator, &*self.eval(operand)?)
            }
            ExprKind::Binary(operator, two) => {
                arithmetic::binary(operator, &*self.eval(&two[0])?, &*self.eval(&two[1])?)
            }
            ExprKind::Choose(three) => {
                let branch = if self.eval(&three[0])?.is_truthy() {
                    &three[1]
                } else {
                    &three[2]
                };
                Ok(self.eval(branch)?.into_owned())
            }
            ExprKind::Collect(kind, items) => arithmetic::collect(*kind, self.all(items.iter())?),
            ExprKind::Index(two) => arithmetic::index(&*self.eval(&two[0])?, &*self.eval(&two[1])?),
            ExprKind::Slice(four) => {
                let sequence = self.eval(&four[0])?;
                let mut bound = |at: usize| self.eval(&four[at]).map(Cow::into_owned);
                arithmetic::slice(&sequence, &[bound(1)?, bound(2)?, bound(3)?])
            }
            ExprKind::Call(callee, arguments) => return self.call(expr, callee, arguments),
            ExprKind::Attribute(owner) => Err(match *self.eval(owner)? {
                Value::None => Failure::Missing("None has no methods".into()),
                _ => Failure::Unpredictable("a method or attribute".into()),
            }),
            ExprKind::Join(parts) => {
                let texts: Result<Vec<Arc<str>>, Failure> =
                    self.all(parts.iter())?.iter().map(Value::as_text).collect();
                texts.and_then(|texts| {
                    match texts
                        .iter()
                        .any(|text| text.chars().count() > limits::COMPUTED_LENGTH)
                    {
                        true => Err(Failure::too_long()),
                        false => Ok(Value::text(texts.concat())),
                    }
                })
            }
            ExprKind::Format(two) => {
                let (value, spec) = (self.eval(&two[0])?, self.eval(&two[1])?);
                spec.as_text()
                    .and_then(|spec| format::with_spec(&value, &spec))
                    .map(Value::text)
            }
            _ => Ok(self.eval(expr)?.into_owned()),
        };
        let value = result.map_err(|failure| Fault::failed(failure, &expr.span))?;
        self.computed += value.weight();
        if self.computed > limits::COMPUTED_TOTAL {
            return Err(Fault::failed(
                Failure::Unpredictable("values this large".into()),
                &expr.span,
            ));
        }
        Ok(value)
    }

    fn all(&mut self, items: impl Iterator<Item = &'a Expr>) -> Result<Vec<Value>, Box<Fault>> {
        items
            .map(|item| self.eval(item).map(Cow::into_owned))
            .collect()
    }

    fn call(
        &mut self,
        call: &Expr,
        callee: &'a Expr,
        arguments: &'a [(Option<String>, Expr)],
    ) -> Result<Value, Box<Fault>> {
        let fail = |failure: Failure| Fault::failed(failure, &call.span);
        let verb = match call.called() {
            Some(name) if let Some(verb) = Verb::named(name) => verb,
            Some(name @ ("sim" | "similar")) => {
                if arguments.iter().any(|(keyword, _)| keyword.is_some()) {
                    return Err(fail(Failure::Unpredictable(format!(
                        "named arguments of `{name}`"
                    ))));
                }
                let values = self.all(arguments.iter().map(|(_, argument)| argument))?;
                return self.similarity(name == "similar", &values, &call.span);
            }
            Some(name) if PYTHON_FUNCTIONS.contains(&name) => {
                return Err(fail(Failure::Unpredictable(format!("`{name}()`"))));
            }
            Some(name) => {
                return Err(Fault::failed(
                    Failure::Mistake(format!("`{name}` is not a verb")),
                    &callee.span,
                ));
            }
            None if matches!(callee.kind, ExprKind::Attribute(_)) => return self.compute(callee),
            None => {
                return Err(fail(Failure::Mistake(
                    "only a verb, `sim` or `similar` can be called".into(),
                )));
            }
        };
        match arguments {
            [] => Ok(Value::Verb(verb, "".into())),
            [(keyword, reason)] if keyword.as_deref().is_none_or(|keyword| keyword == "reason") => {
                Ok(Value::Verb(
                    verb,
                    self.eval(reason)?.as_text().map_err(fail)?,
                ))
            }
            _ => Err(fail(Failure::Mistake(
                "a verb takes one `reason` and nothing else".into(),
            ))),
        }
    }

    fn similarity(
        &mut self,
        is_test: bool,
        arguments: &[Value],
        span: &Span,
    ) -> Result<Value, Box<Fault>> {
        let fail = |failure: Failure| Fault::failed(failure, span);
        let (text, name, threshold) = match arguments {
            [text, Value::Text(name)] => (text, name, is_test.then_some(SIMILAR_THRESHOLD)),
            [text, Value::Text(name), limit] if is_test && limit.as_float().is_some() => {
                (text, name, limit.as_float())
            }
            _ => {
                return Err(fail(Failure::Mistake(
                    "it takes a text and a concept's name in quotes".into(),
                )));
            }
        };
        let concept = self.gate.policy.concept(name);
        let concept = concept
            .ok_or_else(|| fail(Failure::Mistake(format!("there is no concept '{name}'"))))?;
        let score = match text {
            _ if concept.phrases.is_empty() => {
                return Err(fail(Failure::Unpredictable(
                    "a concept without phrases".into(),
                )));
            }
            Value::None => 0.0,
            Value::Text(text) => self.score(text, concept)?,
            _ => {
                return Err(fail(Failure::Unpredictable(format!(
                    "the similarity of {}",
                    text.type_name()
                ))));
            }
        };
        self.matches.push(Match {
            concept: concept.name.clone(),
            score,
            threshold,
        });
        let Some(threshold) = threshold else {
            return Ok(Value::Float(score));
        };
        self.observe(span, Some(score >= threshold), || {
            let score = brief(&Value::Float(score));
            (score, Comparison::GreaterOrEqual, threshold.to_string())
        });
        Ok(Value::Bool(score >= threshold))
    }

    fn score(&mut self, text: &Arc<str>, concept: &Concept) -> Result<f64, Box<Fault>> {
        let Gate {
            scoring, policy, ..
        } = self.gate;
        let score = match (
            scoring.pin(&concept.name).filter(|_| !text.is_empty()),
            self.assumptions,
        ) {
            (Some(pinned), None) => {
                self.used_pin = true;
                Some(pinned)
            }
            (Some(_), Some(_)) => None,
            (None, _) => scoring.known(text, concept, policy.ignores_case()),
        };
        let assumed = || {
            self.assumptions?
                .iter()
                .find(|(t, c, _)| t == text && *c == concept.name)
                .map(|found| found.2)
        };
        score
            .or_else(assumed)
            .ok_or_else(|| Box::new(Fault::UnknownScore(text.clone(), concept.name.clone())))
    }
}

/// The server's evaluator has these too, though nothing documents them.
const PYTHON_FUNCTIONS: [&str; 4] = ["list", "tuple", "dict", "set"];

/// A value short enough for one line.
pub fn brief(value: &Value) -> String {
    let text = match value {
        Value::Float(float) => {
            Value::Float(crate::engine::value::text::round_to_digits(*float, 6)).repr()
        }
        _ => value.repr(),
    };
    if text.chars().count() <= 60 {
        text
    } else {
        text.chars().take(58).chain(['…']).collect()
    }
}
