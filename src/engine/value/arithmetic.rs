//! Python's operators, indexing and slices, with the server's limits on their results.

use super::compare::{equal, holds_list};
use super::{Collection, Failure, Value, format};
use crate::limits;

/// Applies the binary operator spelled `operator`.
pub fn binary(operator: &str, left: &Value, right: &Value) -> Result<Value, Failure> {
    let wrong_types = || Failure::wrong_types(operator, &[left, right]);
    if let (Some(x), Some(y)) = (left.as_float(), right.as_float()) {
        if operator == "**" && x.abs().max(y.abs()) > limits::POWER_OPERAND {
            return Err(Failure::BadValue(
                "the server refuses a power this large".into(),
            ));
        }
        if matches!(operator, "/" | "//" | "%") && y == 0.0
            || operator == "**" && x == 0.0 && y < 0.0
        {
            return Err(Failure::BadValue("division by zero".into()));
        }
        return match (left.as_int(), right.as_int()) {
            (Some(a), Some(b)) if operator != "/" && !(operator == "**" && b < 0) => {
                let both_bool = matches!((left, right), (Value::Bool(_), Value::Bool(_)));
                let result = integer(operator, a, b)?;
                let stays_bool = both_bool && matches!(operator, "&" | "|" | "^");
                Ok(if stays_bool {
                    Value::Bool(result != 0)
                } else {
                    Value::Int(result)
                })
            }
            _ => float(operator, x, y)
                .ok_or_else(wrong_types)?
                .map(Value::Float),
        };
    }
    match (operator, left, right) {
        (_, Value::Items(Collection::Set, _), Value::Items(Collection::Set, _))
            if "-&|^".contains(operator) =>
        {
            Err(Failure::Unpredictable("arithmetic on sets".into()))
        }
        (_, Value::Items(Collection::Set, _), _) => Err(wrong_types()),
        ("%", Value::Text(template), _) => format::percent_style(template, right).map(Value::text),
        ("+", Value::Text(a), Value::Text(b)) => {
            within_limit(a.chars().count() + b.chars().count())?;
            Ok(Value::text(format!("{a}{b}")))
        }
        ("+", Value::Items(kind, a), Value::Items(other, b)) if kind == other => {
            within_limit(a.len() + b.len())?;
            Ok(Value::Items(
                *kind,
                a.iter().chain(b.iter()).cloned().collect(),
            ))
        }
        ("*", sequence, count) | ("*", count, sequence) if count.as_int().is_some() => {
            let count = usize::try_from(count.as_int().unwrap_or(0).max(0)).unwrap_or(usize::MAX);
            repeat(sequence, count).ok_or_else(wrong_types)?
        }
        _ => Err(wrong_types()),
    }
}

fn within_limit(length: usize) -> Result<(), Failure> {
    if length > limits::COMPUTED_LENGTH {
        Err(Failure::too_long())
    } else {
        Ok(())
    }
}

fn repeat(sequence: &Value, count: usize) -> Option<Result<Value, Failure>> {
    Some(match sequence {
        Value::Text(text) => within_limit(text.chars().count().saturating_mul(count))
            .map(|()| Value::text(text.repeat(count))),
        Value::Items(kind, items) if *kind != Collection::Set => {
            let length = items.len().saturating_mul(count);
            within_limit(length).and_then(|()| match sequence.weight().saturating_mul(count) {
                weight if weight > limits::COMPUTED_TOTAL => {
                    Err(Failure::Unpredictable("a value this large".into()))
                }
                _ => Ok(Value::Items(
                    *kind,
                    items.iter().cycle().take(length).cloned().collect(),
                )),
            })
        }
        _ => return None,
    })
}

fn integer(operator: &str, a: i128, b: i128) -> Result<i128, Failure> {
    let floor_remainder = || {
        a.checked_rem(b).map(|rest| {
            if rest != 0 && (rest < 0) != (b < 0) {
                rest + b
            } else {
                rest
            }
        })
    };
    let result = match operator {
        "+" => a.checked_add(b),
        "-" => a.checked_sub(b),
        "*" => a.checked_mul(b),
        "%" => floor_remainder(),
        "//" => floor_remainder().and_then(|rest| a.checked_sub(rest)?.checked_div(b)),
        "**" => u32::try_from(b).ok().and_then(|power| a.checked_pow(power)),
        "&" => Some(a & b),
        "|" => Some(a | b),
        "^" => Some(a ^ b),
        "<<" | ">>" if !(0..=10_000).contains(&b) => {
            return Err(Failure::BadValue("a shift out of range".into()));
        }
        "<<" => 2_i128
            .checked_pow(b as u32)
            .and_then(|factor| a.checked_mul(factor)),
        ">>" => Some(a >> b.min(127)),
        _ => return Err(Failure::Mistake(format!("the server has no `{operator}`"))),
    };
    result.ok_or_else(|| Failure::Unpredictable("a whole number of more than 38 digits".into()))
}

fn float(operator: &str, x: f64, y: f64) -> Option<Result<f64, Failure>> {
    let rest = x % y;
    let wraps = rest != 0.0 && (rest < 0.0) != (y < 0.0);
    Some(Ok(match operator {
        "+" => x + y,
        "-" => x - y,
        "*" => x * y,
        "/" => x / y,
        "%" if wraps => rest + y,
        "%" => rest.abs().copysign(y),
        "//" => match ((x - rest) / y - f64::from(u8::from(wraps))).round() {
            0.0 => 0.0_f64.copysign(x / y),
            quotient => quotient,
        },
        "**" if x < 0.0 && y.fract() != 0.0 => {
            return Some(Err(Failure::Unpredictable("a complex number".into())));
        }
        "**" if x.powf(y).is_infinite() => {
            return Some(Err(Failure::BadValue("the power overflows".into())));
        }
        "**" => x.powf(y),
        _ => return None,
    }))
}

pub fn unary(operator: &str, value: &Value) -> Result<Value, Failure> {
    match (operator, value, value.as_int()) {
        ("-", _, Some(int)) => integer("-", 0, int).map(Value::Int),
        ("+", _, Some(int)) => Ok(Value::Int(int)),
        ("~", _, Some(int)) => Ok(Value::Int(!int)),
        ("-", Value::Float(float), _) => Ok(Value::Float(-float)),
        ("+", Value::Float(float), _) => Ok(Value::Float(*float)),
        _ => Err(Failure::wrong_types(operator, &[value])),
    }
}

pub fn collect(kind: Collection, items: Vec<Value>) -> Result<Value, Failure> {
    if kind != Collection::Set {
        return Ok(Value::Items(kind, items.into()));
    }
    let mut distinct: Vec<Value> = Vec::new();
    for item in items {
        if holds_list(&item) || matches!(item, Value::Items(Collection::Set, _)) {
            return Err(Failure::Mistake(format!(
                "a set cannot hold {}",
                item.type_name()
            )));
        }
        if !distinct.iter().any(|other| equal(other, &item)) {
            distinct.push(item);
        }
    }
    Ok(Value::Items(kind, distinct.into()))
}

pub fn index(sequence: &Value, position: &Value) -> Result<Value, Failure> {
    let wrong_types = || Failure::wrong_types("[ ]", &[sequence, position]);
    let wanted = position.as_int().ok_or_else(wrong_types)?;
    let within = |length: usize| {
        usize::try_from(if wanted < 0 {
            wanted + length as i128
        } else {
            wanted
        })
        .ok()
    };
    let item = match sequence {
        Value::Text(text) => within(text.chars().count())
            .and_then(|at| text.chars().nth(at))
            .map(|c| Value::text(c.to_string())),
        Value::Items(kind, items) if *kind != Collection::Set => {
            within(items.len()).and_then(|at| items.get(at)).cloned()
        }
        _ => return Err(wrong_types()),
    };
    item.ok_or_else(|| Failure::BadValue(format!("there is nothing at position {wanted}")))
}

pub fn slice(sequence: &Value, bounds: &[Value; 3]) -> Result<Value, Failure> {
    let [start, stop, step] = bounds.each_ref().map(|bound| match bound {
        Value::None => Ok(None),
        _ => bound
            .as_int()
            .map(Some)
            .ok_or_else(|| Failure::wrong_types("[:]", &[bound])),
    });
    let start = start?;
    let stop = stop?;
    let step = step?.unwrap_or(1);
    if step == 0 {
        return Err(Failure::BadValue("a slice's step cannot be zero".into()));
    }
    let positions = |length: usize| {
        let length = length as i128;
        let (low, high) = if step > 0 {
            (0, length)
        } else {
            (-1, length - 1)
        };
        let clamp = |bound: i128| (if bound < 0 { bound + length } else { bound }).clamp(low, high);
        let (first, last) = if step > 0 { (low, high) } else { (high, low) };
        let first = start.map_or(first, clamp);
        let last = stop.map_or(last, clamp);
        std::iter::successors(Some(first), move |at| at.checked_add(step))
            .take_while(move |at| if step > 0 { *at < last } else { *at > last })
            .map(|at| at as usize)
    };
    match sequence {
        Value::Text(text) => {
            let characters: Vec<char> = text.chars().collect();
            Ok(Value::text(
                positions(characters.len())
                    .filter_map(|at| characters.get(at))
                    .collect::<String>(),
            ))
        }
        Value::Items(kind, items) if *kind != Collection::Set => Ok(Value::Items(
            *kind,
            positions(items.len())
                .filter_map(|at| items.get(at).cloned())
                .collect(),
        )),
        _ => Err(Failure::wrong_types("[:]", &[sequence])),
    }
}
