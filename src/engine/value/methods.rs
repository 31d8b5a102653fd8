//! The few of Python's methods that compiled rules call. Any other cannot be predicted.

use super::{Collection, Failure, Value};
use crate::limits;

pub const NAMES: [&str; 8] = [
    "partition",
    "count",
    "startswith",
    "endswith",
    "lstrip",
    "zfill",
    "join",
    "fromhex",
];

/// Each of them takes one argument here.
pub fn call(owner: &Value, method: &str, argument: &Value) -> Result<Value, Failure> {
    use Value::{Float, Int, Text};
    match (owner, method, argument) {
        (Text(text), "partition", Text(mark)) if !mark.is_empty() => {
            let parts = match text.split_once(&**mark) {
                Some((before, after)) => {
                    [Value::text(before), Text(mark.clone()), Value::text(after)]
                }
                None => [owner.clone(), Value::text(""), Value::text("")],
            };
            Ok(Value::Items(Collection::Tuple, parts.into()))
        }
        (Text(text), "count", Text(part)) => Ok(Int(text.matches(&**part).count() as i128)),
        (Text(text), "startswith", Text(part)) => Ok(Value::Bool(text.starts_with(&**part))),
        (Text(text), "endswith", Text(part)) => Ok(Value::Bool(text.ends_with(&**part))),
        (Text(text), "lstrip", Text(characters)) => Ok(Value::text(
            text.trim_start_matches(|it| characters.contains(it)),
        )),
        (Text(text), "zfill", Int(width @ 0..=100)) => {
            let (sign, rest) = text.split_at(usize::from(text.starts_with(['+', '-'])));
            let zeros = (*width as usize).saturating_sub(text.chars().count());
            Ok(Value::text([sign, &"0".repeat(zeros), rest].concat()))
        }
        (Text(gap), "join", Text(text))
            if (gap.len() + 1) * text.len() <= limits::COMPUTED_TOTAL =>
        {
            Ok(Value::text(
                Vec::from_iter(text.chars().map(String::from)).join(gap),
            ))
        }
        (Float(_), "fromhex", Text(text)) => from_hex(text).map(Float),
        _ => Err(Failure::Unpredictable(format!("the method `{method}`"))),
    }
}

/// `float.fromhex`, for any text that Python prints a number as. It takes the digits for hexadecimal ones.
fn from_hex(text: &str) -> Result<f64, Failure> {
    let (sign, size) = text
        .strip_prefix('-')
        .map_or((1.0, text), |rest| (-1.0, rest));
    let (whole, fraction) = size.split_once('.').unwrap_or((size, ""));
    let digits = [whole, fraction].concat();
    let is_digits = |text: &str| text.bytes().all(|it| it.is_ascii_digit());
    match size {
        "nan" => return Ok(f64::NAN),
        "inf" => return Ok(sign * f64::INFINITY),
        _ if digits.is_empty()
            || is_digits(&digits.replacen("e+", "", 1).replacen("e-", "", 1))
                && !is_digits(&digits) =>
        {
            return Err(Failure::BadValue(format!(
                "'{text}' is no hexadecimal number"
            )));
        }
        _ if !is_digits(&digits) || fraction.len() > 200 => {
            return Err(Failure::Unpredictable("`fromhex` of such a text".into()));
        }
        _ => {}
    }
    // Far more digits than a float holds are kept, and of the rest only whether any is not zero, so that it rounds once.
    let digits = digits.trim_start_matches('0');
    let (kept, rest) = digits.split_at(digits.len().min(30));
    let mantissa =
        u128::from_str_radix(kept, 16).unwrap_or(0) | u128::from(rest.contains(|it| it != '0'));
    let value = mantissa as f64 * 16_f64.powi(rest.len().min(300) as i32 - fraction.len() as i32);
    if value.is_infinite() {
        return Err(Failure::BadValue(
            "the number is too large for a float".into(),
        ));
    }
    Ok(sign * value)
}

/// `(0).from_bytes(text.encode(), "big") % modulus`. The number on the way is far too large for a `Value`.
pub fn bytes_modulo(text: &Value, modulus: &Value) -> Result<Value, Failure> {
    match (text, modulus) {
        (Value::Text(text), Value::Int(modulus)) if (1..i128::MAX >> 9).contains(modulus) => {
            let add = |rest: i128, byte: u8| (rest * 256 + i128::from(byte)) % modulus;
            Ok(Value::Int(text.bytes().fold(0, add)))
        }
        _ => Err(Failure::Unpredictable("the method `from_bytes`".into())),
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn fromhex_gives_what_python_does() {
        assert_eq!(from_hex("10000.005"), Ok(65536.0 + 5.0 / 4096.0));
        assert_eq!(from_hex("2009.9999999999998"), Ok(8201.6));
        assert_eq!(from_hex("-12"), Ok(-18.0));
        assert!(from_hex("-0.0").unwrap().is_sign_negative());
        for raising in ["", "1e+16", "-1.5e-05", &"9".repeat(300)] {
            assert!(
                matches!(from_hex(raising), Err(Failure::BadValue(_))),
                "{raising}"
            );
        }
        assert!(matches!(from_hex("0x1p3"), Err(Failure::Unpredictable(_))));
    }
}
