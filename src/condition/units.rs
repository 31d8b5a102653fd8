//! Numbers as conditions see them: money in whole cents, and percentages in steps of 0.0001%.
//!
//! The rounding is done on the digits that the server prints, half away from zero, since a rule has only those.

use std::cmp::Ordering;

use crate::engine::coerce::Kind;

/// From here up, and between 0 and `SMALLEST_PRINTED`, Python prints a float with an exponent.
pub const FIRST_UNPRINTED: f64 = 1e16;
pub const SMALLEST_PRINTED: f64 = 1e-4;

/// Whether it stands in the trace as plain digits, which compiled rules can read.
pub fn is_readable(number: f64) -> bool {
    number == 0.0 || (SMALLEST_PRINTED..FIRST_UNPRINTED).contains(&number.abs())
}

/// The decimals of one unit. A float has units only where it is compared with another param.
pub fn decimals(kind: Kind) -> u32 {
    match kind {
        Kind::Money => 2,
        Kind::Percent | Kind::Float => 6,
        _ => 0,
    }
}

/// None if it is not finite, or too large.
pub fn to_units(kind: Kind, number: f64) -> Option<i128> {
    if number.is_nan() || number.abs() >= FIRST_UNPRINTED {
        return None;
    }
    let printed = number.abs().to_string();
    let (whole, fraction) = printed.split_once('.').unwrap_or((&printed, ""));
    let width = decimals(kind) as usize + 1;
    let tenths: i128 = format!("{whole}{fraction:0<width$.width$}").parse().ok()?;
    Some((tenths + 5) / 10 * if number < 0.0 { -1 } else { 1 })
}

pub fn from_units(kind: Kind, units: i128) -> f64 {
    format!("{units}e-{}", decimals(kind))
        .parse()
        .unwrap_or_default()
}

/// "5.6%" is 0.055999999999999994 to the server, and 0.056 to a condition.
pub fn rounded(kind: Kind, number: f64) -> f64 {
    match kind {
        Kind::Money | Kind::Percent if number.fract() != 0.0 => {
            to_units(kind, number).map_or(number, |units| from_units(kind, units))
        }
        _ => number,
    }
}

/// The fewest units that are over the limit, or with `or_equal` not under it.
pub fn first_beyond(kind: Kind, limit: f64, or_equal: bool) -> Option<i128> {
    let nearest = to_units(kind, limit)?;
    let value = from_units(kind, nearest);
    Some(nearest + i128::from(value < limit || value == limit && !or_equal))
}

/// The nearest value that a condition can tell from this one, above it or below.
pub fn next(kind: Kind, number: f64, is_above: bool) -> f64 {
    match first_beyond(kind, number, !is_above) {
        Some(units) if kind != Kind::Float => from_units(kind, units - i128::from(!is_above)),
        _ if is_above => number.next_up(),
        _ => number.next_down(),
    }
}

/// What to multiply the units of each by, so that `one` can be compared with `times` × `other` in whole numbers.
/// None if `times` has too many digits for that.
pub fn factors([one, other]: [Kind; 2], times: f64) -> Option<[i128; 2]> {
    let printed = times.to_string();
    let (whole, fraction) = printed.split_once('.').unwrap_or((&printed, ""));
    let digits: i128 = [whole, fraction].concat().parse().ok()?;
    if digits.abs() >= 1_000_000_000 || fraction.len() > 9 {
        return None;
    }
    let [own, theirs] = [decimals(other) + fraction.len() as u32, decimals(one)];
    let common = own.min(theirs);
    Some([
        10_i128.pow(own - common),
        digits * 10_i128.pow(theirs - common),
    ])
}

/// How `one` compares with `times` × `other`.
pub fn compare(kinds: [Kind; 2], [one, other]: [f64; 2], times: f64) -> Option<Ordering> {
    match (
        to_units(kinds[0], one),
        to_units(kinds[1], other),
        factors(kinds, times),
    ) {
        (Some(one), Some(other), Some(factors)) => {
            Some((one * factors[0]).cmp(&(other * factors[1])))
        }
        _ => one.partial_cmp(&(other * times)),
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn money_is_rounded_to_the_cent_at_any_size() {
        let sent = [
            2009.9999999999998,
            10_000.004,
            1.005,
            -1.005,
            123_456_789_012.345,
            1e-7,
        ];
        assert_eq!(
            sent.map(|it| rounded(Kind::Money, it)),
            [2010.0, 10_000.0, 1.01, -1.01, 123_456_789_012.35, 0.0]
        );
        assert_eq!(rounded(Kind::Percent, 0.055999999999999994), 0.056);
        assert_eq!(
            [true, false].map(|it| next(Kind::Money, 50_000.0, it)),
            [50_000.01, 49_999.99]
        );
        assert_eq!(
            [true, false].map(|it| next(Kind::Integer, 2.5, it)),
            [3.0, 2.0]
        );
    }

    #[test]
    fn a_share_of_another_param_is_exact() {
        assert_eq!(
            compare([Kind::Money; 2], [0.24, 0.3], 0.8),
            Some(Ordering::Equal)
        );
        assert_eq!(
            compare([Kind::Money, Kind::Integer], [600.01, 3.0], 200.0),
            Some(Ordering::Greater)
        );
    }
}
