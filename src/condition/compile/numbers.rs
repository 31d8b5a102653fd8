//! Compares numbers and dates that a rule has only as text. A `then` line has no `int` and no `float`.

use super::test::Operand;
use super::{Test, Why};
use crate::condition::units::{decimals, factors, first_beyond};
use crate::condition::{Condition, Op};
use crate::engine::coerce::Kind;
use crate::engine::rules::writing::literal;
use crate::engine::value::Value;

/// The hexadecimal digits that a float is sure to hold.
const HEX_DIGITS: usize = 13;

pub fn against_limits(own: &Operand, kind: Kind, condition: &Condition) -> Result<Test, Why> {
    let (op, is_negated) = condition.op.without_negation();
    let mut tests = Vec::new();
    for limit in condition.constants().iter().filter_map(Value::as_float) {
        let test = if kind == Kind::Float {
            float_against(own, op, limit)
        } else {
            units_against(own, kind, op, limit)
        };
        tests.push(test.ok_or(Why::LimitTooLong { kind, limit })?);
    }
    let test = Test::any(tests);
    Ok(if is_negated { test.negated() } else { test })
}

/// Reading decimal digits as hexadecimal ones keeps their order and sign. A number with many digits is rounded, so it
/// can come out equal to a limit that it lies just beyond. It never comes out equal to one that it falls short of,
/// since no digit is over 9. None if the limit itself has too many digits.
fn in_hex(own: &Operand, sign: &str, limit: &str) -> Option<Test> {
    let digits = limit.replace(['-', '.'], "");
    if digits.trim_matches('0').len() > HEX_DIGITS {
        return None;
    }
    let text = format!("0.0.fromhex({own}) {sign} 0.0.fromhex({})", literal(limit));
    Some(Test::with_methods(std::slice::from_ref(own), text))
}

fn units_against(own: &Operand, kind: Kind, op: Op, limit: f64) -> Option<Test> {
    let reaches = |or_equal: bool, is_so: bool| {
        Some(at_least(
            own,
            kind,
            first_beyond(kind, limit, or_equal)?,
            is_so,
        ))
    };
    match op {
        Op::AtLeast => reaches(true, true),
        Op::Less => reaches(true, false),
        Op::Greater => reaches(false, true),
        Op::AtMost => reaches(false, false),
        _ => Some(Test::all([reaches(true, true)?, reaches(false, false)?])),
    }
}

/// That it rounds to at least so many units, or that it does not. "Over $10,000" is "from 10000.005 up".
fn at_least(own: &Operand, kind: Kind, units: i128, is_so: bool) -> Test {
    let places = decimals(kind) as usize + 1;
    let digits = format!("{:0>width$}", (units * 10 - 5).abs(), width = places + 1);
    let (whole, fraction) = digits.split_at(digits.len() - places);
    // Halfway rounds away from zero.
    let (minus, signs) = if units > 0 {
        ("", ["<", ">="])
    } else {
        ("-", ["<=", ">"])
    };
    in_hex(
        own,
        signs[usize::from(is_so)],
        &format!("{minus}{whole}.{fraction}"),
    )
    .unwrap_or_else(|| {
        let own = in_units(own, kind);
        let text = format!("{own} {} {units}", if is_so { ">=" } else { "<" });
        Test::with_methods(&[own], text)
    })
}

/// A float is not rounded. It equals the limit just if it is printed the same.
fn float_against(own: &Operand, op: Op, limit: f64) -> Option<Test> {
    let printed = |number: f64| literal(&Value::Float(number).repr());
    let differs = match limit {
        0.0 => format!("{own} not in [{}, {}]", printed(0.0), printed(-0.0)),
        _ => format!("{own} != {}", printed(limit)),
    };
    let differs = Test::on(std::slice::from_ref(own), differs);
    let hex = |sign: &str| in_hex(own, sign, &limit.to_string());
    Some(match op {
        Op::Equal | Op::In => differs.negated(),
        Op::Greater if limit > 0.0 => Test::all([hex(">=")?, differs]),
        Op::Less if limit < 0.0 => Test::all([hex("<=")?, differs]),
        Op::AtMost if limit > 0.0 => Test::any([hex("<")?, differs.negated()]),
        Op::AtLeast if limit < 0.0 => Test::any([hex(">")?, differs.negated()]),
        _ => hex(op.name())?,
    })
}

/// Rule text for the whole number that `count` digits spell.
///
/// With the digits 13 bytes apart, the bytes are a number in base 2 ** 104, and modulo 2 ** 104 - 10 that base is ten.
/// Each digit comes as its ASCII code, which is 48 too much.
fn number_from(digits: &str, count: u32) -> String {
    let excess = 48 * (10_i128.pow(count) / 9);
    format!(
        r#"((0).from_bytes(("\x00" * 12).join({digits}).encode(), "big") % (2 ** 104 - 10) - {excess})"#
    )
}

/// Rounded as `units::to_units` does it.
fn in_units(own: &Operand, kind: Kind) -> Operand {
    let places = decimals(kind) + 1;
    let whole = format!(r#"{own}.lstrip("-").partition(".")[0].zfill(16)"#);
    let fraction = format!(r#"({own}.partition(".")[2] + "0000000")[:{places}]"#);
    let tenths = number_from(&format!("{whole} + {fraction}"), 16 + places);
    own.derive(
        format!("{own}_units"),
        format!(r#"({tenths} + 5) // 10 * (-1 if {own}[:1] == "-" else 1)"#),
    )
}

pub fn against_each_other(
    [one, other]: [Operand; 2],
    kinds: [Kind; 2],
    condition: &Condition,
) -> Result<Test, Why> {
    let times = condition.factor();
    let factors = factors(kinds, times).ok_or(Why::LimitTooLong {
        kind: Kind::Float,
        limit: times,
    })?;
    let operands = [in_units(&one, kinds[0]), in_units(&other, kinds[1])];
    let [one, other] = &operands;
    let text = format!(
        "{one} * {} {} {other} * {}",
        factors[0],
        condition.op.name(),
        factors[1]
    );
    Ok(Test::with_methods(&operands, text))
}

/// Days since a fixed one. Years are counted from March, which puts a leap day last.
fn in_days(own: &Operand) -> Operand {
    let digits = format!("({own}[:4] + {own}[5:7] + {own}[8:]).zfill(8)");
    let date = own.derive(format!("{own}_date"), number_from(&digits, 8));
    let months = date.derive(
        format!("{own}_months"),
        format!("{date} // 10000 * 12 + {date} // 100 % 100 - 3"),
    );
    let of_years =
        format!("{months} // 12 * 365 + {months} // 48 - {months} // 1200 + {months} // 4800");
    months.derive(
        format!("{own}_days"),
        format!("{of_years} + ({months} % 12 * 153 + 2) // 5 + {date} % 100"),
    )
}

pub fn days_apart(dates: [Operand; 2], op: Op, days: i64) -> Test {
    let operands = dates.each_ref().map(in_days);
    let [one, other] = &operands;
    Test::with_methods(&operands, format!("{one} - {other} {} {days}", op.name()))
}
