//! Python's format specifications, as in `f"{amount:,.2f}"` and `"%.2f" % amount`.

use std::sync::LazyLock;

use regex::{Captures, Regex};

use super::text::{group_thousands, respell_exponent, write_general};
use super::{Collection, Failure, Value};
use crate::limits;

/// Well past the digits of any float, and within what Rust's formatter takes.
const MOST_DECIMALS: usize = 2_000;

struct Spec {
    fill: char,
    align: Option<char>,
    sign: Option<char>,
    width: usize,
    grouping: Option<char>,
    precision: Option<usize>,
    style: Option<char>,
}

fn character(captures: &Captures, group: usize) -> Option<char> {
    captures.get(group)?.as_str().chars().next()
}

fn number(captures: &Captures, group: usize) -> Option<usize> {
    captures
        .get(group)
        .map(|digits| digits.as_str().parse().unwrap_or(usize::MAX))
}

/// Python's `format(value, spec)`.
pub fn with_spec(value: &Value, spec: &str) -> Result<String, Failure> {
    static SPEC: LazyLock<Regex> = LazyLock::new(|| {
        Regex::new(r"^(?:(.)?([<>=^]))?([-+ ])?(z?#?)(0)?([0-9]+)?([,_])?(?:\.([0-9]+))?(.)?$")
            .expect("a valid pattern")
    });
    if spec.is_empty() {
        return value.as_text().map(|text| text.to_string());
    }
    let parts = SPEC
        .captures(spec)
        .ok_or_else(|| Failure::Mistake(format!("`{spec}` is not a format")))?;
    let zero_padded = parts.get(5).is_some();
    let parsed = Spec {
        fill: character(&parts, 1).unwrap_or(if zero_padded { '0' } else { ' ' }),
        align: character(&parts, 2).or((zero_padded && value.as_float().is_some()).then_some('=')),
        sign: character(&parts, 3),
        width: number(&parts, 6).unwrap_or(0),
        grouping: character(&parts, 7),
        precision: number(&parts, 8),
        style: character(&parts, 9),
    };
    let is_rare = character(&parts, 4).is_some()
        || parsed.grouping.is_some() && parsed.fill == '0'
        || value.as_float().is_some() && parsed.style.is_some_and(|style| "bcnoxX".contains(style));
    if is_rare {
        Err(Failure::Unpredictable(format!("the format `{spec}`")))
    } else {
        parsed.apply(value)
    }
}

impl Spec {
    fn apply(&self, value: &Value) -> Result<String, Failure> {
        let mismatch =
            || Failure::wrong_types(&format!(":{}", self.style.unwrap_or('…')), &[value]);
        if self.width > limits::COMPUTED_LENGTH {
            return Err(Failure::too_long());
        }
        if let Value::Text(text) = value {
            let is_plain = self.sign.or(self.grouping).is_none() && self.align != Some('=');
            let shown: String = text
                .chars()
                .take(self.precision.unwrap_or(usize::MAX))
                .collect();
            return (is_plain && matches!(self.style, None | Some('s')))
                .then(|| self.pad("", &shown, '<'))
                .ok_or_else(mismatch);
        }
        let float = value.as_float().ok_or_else(mismatch)?;
        let size = float.abs();
        let decimals = self.precision.unwrap_or(6);
        if decimals > MOST_DECIMALS {
            return Err(Failure::Unpredictable(format!(
                "more than {MOST_DECIMALS} decimals"
            )));
        }
        let mut digits = String::new();
        match (
            self.style.map(|style| {
                if "EFG".contains(style) {
                    style.to_ascii_lowercase()
                } else {
                    style
                }
            }),
            value.as_int(),
        ) {
            (None | Some('d'), Some(int)) if self.precision.is_none() => {
                digits = int.unsigned_abs().to_string()
            }
            (None, None) if self.precision.is_none() => digits = Value::Float(size).repr(),
            (None, None) => {
                return Err(Failure::Unpredictable(
                    "a precision without `f`, `e` or `g`".into(),
                ));
            }
            (Some('f'), _) => digits = format!("{size:.decimals$}").to_lowercase(),
            (Some('%'), _) => digits = format!("{:.decimals$}%", size * 100.0).to_lowercase(),
            (Some('g'), _) => write_general(&mut digits, size, decimals),
            (Some('e'), _) => {
                digits = format!("{size:.decimals$e}").to_lowercase();
                respell_exponent(&mut digits, 0);
            }
            _ => return Err(mismatch()),
        }
        if self.style.is_some_and(char::is_uppercase) {
            digits.make_ascii_uppercase();
        }
        if let Some(separator) = self.grouping {
            digits = group_thousands(&digits, separator);
        }
        let sign = match self.sign {
            _ if float.is_sign_negative() && !float.is_nan() => "-",
            Some('+') => "+",
            Some(' ') => " ",
            _ => "",
        };
        Ok(self.pad(sign, &digits, '>'))
    }

    fn pad(&self, sign: &str, body: &str, usual_align: char) -> String {
        let room = self.width.saturating_sub(sign.len() + body.chars().count());
        let fill = |count: usize| self.fill.to_string().repeat(count);
        match self.align.unwrap_or(usual_align) {
            '<' => format!("{sign}{body}{}", fill(room)),
            '^' => format!("{}{sign}{body}{}", fill(room / 2), fill(room - room / 2)),
            '=' => format!("{sign}{}{body}", fill(room)),
            _ => format!("{}{sign}{body}", fill(room)),
        }
    }
}

/// Python's `template % operand`.
pub fn percent_style(template: &str, operand: &Value) -> Result<String, Failure> {
    static FIELD: LazyLock<Regex> = LazyLock::new(|| {
        Regex::new(r"(?s)%([-+ 0]*)([0-9]+)?(?:\.([0-9]+))?(.)?").expect("a valid pattern")
    });
    let mut values = match operand {
        Value::Items(Collection::Tuple, items) => items.iter(),
        _ => std::slice::from_ref(operand).iter(),
    };
    let miscounted = || Failure::Mistake("the `%` fields and their values differ in number".into());
    let mut out = String::new();
    let mut done = 0;
    for field in FIELD.captures_iter(template) {
        out.push_str(&template[done..field.get_match().start()]);
        done = field.get_match().end();
        match &field[0] {
            "%%" => out.push('%'),
            _ => out.push_str(&percent_field(
                &field,
                values.next().ok_or_else(miscounted)?,
            )?),
        }
        if out.len() > limits::COMPUTED_TOTAL {
            return Err(Failure::Unpredictable("a value this large".into()));
        }
    }
    // Python takes a lone list for a mapping, which need not be used.
    let has_unused =
        values.next().is_some() && !matches!(operand, Value::Items(Collection::List, _));
    if has_unused {
        Err(miscounted())
    } else {
        Ok(out + &template[done..])
    }
}

fn percent_field(field: &Captures, value: &Value) -> Result<String, Failure> {
    let flags = &field[1];
    let style = character(field, 4);
    let precision = number(field, 3);
    let mut spec = Spec {
        fill: ' ',
        align: Some(if flags.contains('-') { '<' } else { '>' }),
        sign: None,
        width: number(field, 2).unwrap_or(0),
        grouping: None,
        precision,
        style: None,
    };
    let number = match (style, value) {
        (Some('s'), _) => return spec.apply(&Value::Text(value.as_text()?)),
        (Some('r'), _) => {
            return value
                .as_text()
                .and_then(|_| spec.apply(&Value::text(value.repr())));
        }
        (Some('d' | 'i'), Value::Float(float)) if precision.is_none() && float.abs() < 1e38 => {
            Value::Int(*float as i128)
        }
        (Some('d' | 'i'), Value::Int(_) | Value::Bool(_)) if precision.is_none() => value.clone(),
        (Some('e' | 'E' | 'f' | 'F' | 'g' | 'G'), _) => {
            spec.style = style;
            value.clone()
        }
        (Some('d' | 'i'), _) if value.as_float().is_none() => {
            return Err(Failure::wrong_types("%d", &[value]));
        }
        (Some(style), _) if "diuoxXcahlL#*(.".contains(style) => {
            return Err(Failure::Unpredictable(format!(
                "the format `{}`",
                &field[0]
            )));
        }
        _ => {
            return Err(Failure::Mistake(format!(
                "`{}` is not a format; write `%%` for a percent sign",
                &field[0]
            )));
        }
    };
    spec.sign = ['+', ' '].into_iter().find(|sign| flags.contains(*sign));
    if flags.contains('0') && !flags.contains('-') {
        spec.fill = '0';
        spec.align = Some('=');
    }
    spec.apply(&number)
}
