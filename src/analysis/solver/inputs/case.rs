//! A value that a caller could send for one argument, run through the real coercion.

use std::sync::Arc;

use crate::condition::value_of;
use crate::document::Json;
use crate::engine::coerce::{ArgumentError, Coerced, Param, scan};
use crate::engine::sandbox::quantity_text;
use crate::engine::value::Value;

/// How a number fares on its trip through the text that the gate reads.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub enum Loss {
    Million,
    Negative,
    Tiny,
    /// Six digits put it on the other side of a constant.
    Rounding,
    /// It is printed with an exponent in the trace too, so a guard rejects it.
    Unreadable,
}

/// What one workspace makes of a case.
#[derive(Clone)]
pub struct Reading {
    pub coerced: Result<Option<Coerced>, ArgumentError>,
    /// The value as a condition sees it.
    pub in_conditions: Value,
    /// The value as `decision_trace` has it.
    pub written: Option<String>,
    /// Its piece of `quantitative_data`, and what the two scans find there.
    pub quantity: Option<Arc<str>>,
    pub amount: Option<f64>,
    pub percent: Option<f64>,
}

impl Reading {
    pub fn of(param: Option<&Param>, sent: &Json) -> Self {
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
        let given = param.zip(coerced.iter().flatten().next());
        Self {
            in_conditions: given.map_or(Value::None, |(param, value)| value_of(param.kind, value)),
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
    pub fn of(params: &[Option<&Param>], sent: Json) -> Self {
        let readings = match params {
            [old, new] if old == new => vec![Reading::of(*old, &sent); 2],
            _ => Vec::from_iter(params.iter().map(|param| Reading::of(*param, &sent))),
        };
        Self {
            sent,
            readings,
            range: None,
            loss: None,
            is_open: false,
        }
    }

    /// No other value is taken the same way.
    pub fn is_alone(&self) -> bool {
        self.range.is_none_or(|(low, high)| low == high) && !self.is_open && self.loss.is_none()
    }

    /// A value that nobody would be surprised to see sent, whether or not it is let in.
    pub fn is_ordinary(&self) -> bool {
        self.loss.is_none() && self.is_sane()
    }

    /// It crashes nothing, though the gate may misread it.
    pub fn is_sane(&self) -> bool {
        let is_sane = |reading: &Reading| {
            !matches!(reading.coerced, Err(ArgumentError::Crash(_)))
                && reading.number().is_none_or(f64::is_finite)
        };
        self.readings.iter().all(is_sane)
    }
}
