//! Comparisons of money and percentages, which the gate scans back from six digits of text.
//!
//! A million or more is printed as `2e+06`, a tiny value as `2e-06` and a negative one as `$-2`, and each is misread.
//! So wherever such a value could meet the condition, its look in `quantitative_data` counts as meeting it.

use super::{Compiled, Compiler, Need, Obstacle, Test, Why};
use crate::condition::{Condition, Op};
use crate::engine::coerce::{Kind, Param, scan};
use crate::engine::sandbox::quantity_text;
use crate::engine::value::Value;
use crate::engine::value::text::round_to_digits;

/// The least and the greatest number that are printed without an exponent.
const PLAIN: (f64, f64) = (0.0001, 999_999.0);
const HUGE: &str = "e+";
/// A percentage that is too large to multiply by 100, which the gate sees as None.
const OVERFLOW: &str = "inf%";
/// An amount of more than 308 digits. The gate sees None, and the server crashes only after it has written the edge.
const ENDLESS: &str = "$inf";
const MINUS: &str = "-";
/// In place of `MINUS`, where a param's name has a hyphen.
const MINUS_IN_A_NUMBER: [&str; 3] = ["$-", " -", "e-"];
/// Every text that a compiled rule looks for in `quantitative_data`.
pub const GUARDS: [&str; 7] = [HUGE, OVERFLOW, ENDLESS, MINUS, "$-", " -", "e-"];

/// What a value is multiplied by before it is printed.
pub fn scale(kind: Kind) -> f64 {
    if kind == Kind::Percent { 100.0 } else { 1.0 }
}

fn can_be_huge(param: &Param) -> bool {
    (param.maximum).is_none_or(|maximum| maximum * scale(param.kind) > PLAIN.1)
}

fn can_be_small(param: &Param) -> bool {
    (param.minimum).is_none_or(|minimum| minimum * scale(param.kind) < PLAIN.0)
}

fn looks_like(text: &str, is_so: bool) -> Test {
    Test::search(text, is_so, "quantitative_data")
}

impl Compiler<'_> {
    /// `conditions` are one, or where they are to hold, the two ends of a range.
    pub(super) fn quantity(
        &self,
        param: &Param,
        conditions: &[&Condition],
        holds: bool,
    ) -> Compiled {
        self.check_visible(param)?;
        let mut tests: Vec<(Op, Vec<Value>)> = Vec::new();
        for condition in conditions {
            let op = match holds {
                true => condition.op,
                false => condition.op.opposite().unwrap_or(condition.op),
            };
            let limits = condition.constants();
            (limits.iter().filter_map(Value::as_float))
                .try_for_each(|it| check_limit(param, op, it))?;
            tests.push((op, limits));
        }
        let test = self.guarded(param, &tests, holds);
        match holds {
            true => self.given_and(param, test),
            false => self.absent_or(param, test),
        }
    }

    fn quantities(&self) -> impl Iterator<Item = &Param> {
        let is_quantity = |it: &&Param| matches!(it.kind, Kind::Money | Kind::Percent);
        self.action.params.iter().filter(is_quantity)
    }

    /// The gate sees the first of each kind, unless it finds a number in a name first.
    fn check_visible(&self, param: &Param) -> Result<(), Obstacle> {
        let first = self.quantities().find(|it| it.kind == param.kind);
        if first.is_some_and(|first| first.name != param.name) {
            return Err(Obstacle::Needs(Need::BeSeen(param.name.clone())));
        }
        let is_misread = |other: &&Param| {
            let text = quantity_text(other, 7.0 / scale(other.kind)).unwrap_or_default();
            let found = [scan::amount(&text), scan::percent(&text)].map(|it| Some(it?.value));
            found != [Some(7.0), None] && found != [None, Some(0.07)]
                || [HUGE, OVERFLOW, ENDLESS]
                    .iter()
                    .any(|it| other.name.contains(it))
        };
        match self.quantities().find(is_misread) {
            Some(other) => Err(Why::Confusable(other.name.clone()).into()),
            None => Ok(()),
        }
    }

    /// Unless it `may_raise`, the test stands among alternatives, which its raising would hide.
    fn guarded(&self, param: &Param, tests: &[(Op, Vec<Value>)], may_raise: bool) -> Compiled {
        let meets = |value: f64| (tests.iter()).all(|(op, it)| op.holds(&Value::Float(value), it));
        let (meets_huge, meets_tiny) = (meets(f64::MAX), meets(f64::MIN_POSITIVE));
        // Zero counts as small, since minus zero passes a minimum of 0 and is printed with its sign.
        let meets_small = meets(-1.0) || meets(0.0) || meets_tiny && !meets_huge;
        // The digits of a percentage with an exponent are taken for the amount.
        let before = || self.quantities().take_while(|it| it.name != param.name);
        let spoilers = || before().filter(|_| param.kind == Kind::Money);
        let mut ways = Vec::new();
        if meets_huge && can_be_huge(param) || spoilers().any(can_be_huge) {
            ways.push(looks_like(HUGE, true));
        }
        let overflows = |end: Option<f64>| {
            param.kind == Kind::Percent && end.is_none_or(|it| (it * 100.0).is_infinite())
        };
        if overflows(param.maximum) && (meets_huge || !may_raise)
            || overflows(param.minimum) && !may_raise
        {
            ways.push(looks_like(OVERFLOW, true));
        }
        if param.kind == Kind::Money && param.maximum.is_none() && meets_huge {
            ways.push(looks_like(ENDLESS, true));
        }
        if meets_small && can_be_small(param) || spoilers().any(can_be_small) {
            ways.extend(self.minus_signs()?.iter().map(|it| looks_like(it, true)));
        }
        // With no other number to blame, a million need not be taken for the one to nine that it is read as.
        let is_alone = self.quantities().count() == 1;
        let is_mistaken = !meets_huge && can_be_huge(param) && is_alone && meets(1.0);
        let is_plain = is_mistaken.then(|| looks_like(HUGE, false));
        ways.push(Test::all(
            [comparison(param.kind, tests)].into_iter().chain(is_plain),
        ));
        Ok(Test::any(ways))
    }

    fn minus_signs(&self) -> Result<&[&str], Why> {
        let named = |signs: &[&str]| {
            let has_sign = |it: &&Param| {
                signs
                    .iter()
                    .any(|sign| format!(" {}", it.name).contains(sign))
            };
            self.quantities().find(has_sign)
        };
        match (named(&[MINUS]), named(&MINUS_IN_A_NUMBER)) {
            (None, _) => Ok(&[MINUS]),
            (_, None) => Ok(&MINUS_IN_A_NUMBER),
            (_, Some(param)) => Err(Why::Confusable(param.name.clone())),
        }
    }
}

fn check_limit(param: &Param, op: Op, limit: f64) -> Result<(), Why> {
    let printed = round_to_digits(limit * scale(param.kind), 14);
    let is_the_million = printed == 1e6 && matches!(op, Op::AtLeast | Op::Less);
    let is_too_large = printed > PLAIN.1 && can_be_huge(param) && !is_the_million;
    let is_too_small = printed < PLAIN.0 && printed != 0.0 && can_be_small(param);
    match is_too_large || is_too_small {
        true => Err(Why::UnreadableLimit {
            kind: param.kind,
            limit,
            readable: (PLAIN.0 / scale(param.kind), PLAIN.1 / scale(param.kind)),
        }),
        false => Ok(()),
    }
}

fn comparison(kind: Kind, tests: &[(Op, Vec<Value>)]) -> Test {
    let fact = if kind == Kind::Money {
        "amount"
    } else {
        "percent"
    };
    let spelt = |limits: &[Value]| {
        let each = limits.iter().filter_map(Value::as_float);
        let each: Vec<String> = each.map(|limit| number(kind, limit)).collect();
        each.join(", ")
    };
    let one = |(op, limits): &(Op, Vec<Value>)| match op.takes_a_list() {
        true => format!("{fact} {} [{}]", op.name(), spelt(limits)),
        false => format!("{fact} {} {}", op.name(), spelt(limits)),
    };
    let text = match tests {
        [(Op::Greater, low), high] => format!("{} < {}", spelt(low), one(high)),
        [(_, low), high] => format!("{} <= {}", spelt(low), one(high)),
        _ => tests.iter().map(one).collect(),
    };
    match kind {
        Kind::Money => Test::Raising(text),
        _ => Test::Plain(text),
    }
}

/// The gate divides a percentage by 100, and `14.1 / 100` is not quite the float that `0.141` is.
fn number(kind: Kind, limit: f64) -> String {
    let printed = round_to_digits(limit * 100.0, 14);
    match kind == Kind::Percent && printed / 100.0 != limit {
        true => format!("{printed} / 100"),
        false => (limit + 0.0).to_string(),
    }
}
