//! The numbers worth sending: at least one for each way in which the server and the rules can take a number.
//!
//! What becomes of a number changes only at a few places: the constants, the ties of the six-digit printing beside
//! them, and the sizes at which that printing takes an exponent. An exponent and a minus sign then make the gate
//! read something else, so those ranges get each mantissa and exponent that the constants can tell apart.

use crate::condition::units;
use crate::engine::coerce::Kind;
use crate::engine::value::text::round_to_digits;

/// From here up, and between 0 and `SMALLEST_PLAIN`, the server prints an exponent.
pub const FIRST_MILLION: f64 = 999_999.5;
pub const SMALLEST_PLAIN: f64 = 1e-4;

/// The next value that the gate can tell from `value`, in the given direction.
pub fn step(kind: Kind, value: f64, direction: f64) -> f64 {
    if kind == Kind::Integer {
        return value.trunc() + direction;
    }
    if value == 0.0 {
        return direction * 0.01 / kind.scale();
    }
    let rounded = round_to_digits(value, 6);
    // Just inside a power of ten the digits are ten times as fine.
    let size = (rounded + direction * rounded.abs() * 1e-9).abs();
    round_to_digits(
        rounded + direction * 10_f64.powf(size.log10().floor() - 5.0),
        6,
    )
}

/// Constants in rising order, which cut the numbers into classes: each constant, and each stretch beside one.
#[derive(Clone, Debug, Default, PartialEq)]
pub struct Cuts(Vec<f64>);

impl FromIterator<f64> for Cuts {
    fn from_iter<I: IntoIterator<Item = f64>>(values: I) -> Self {
        let mut cuts: Vec<f64> = values
            .into_iter()
            .filter(|cut| cut.is_finite())
            .map(|cut| cut + 0.0)
            .collect();
        cuts.sort_by(f64::total_cmp);
        cuts.dedup();
        Self(cuts)
    }
}

impl Cuts {
    pub fn iter(&self) -> impl Iterator<Item = f64> + Clone {
        self.0.iter().copied()
    }

    pub fn class_of(&self, value: f64) -> usize {
        let below = self.0.partition_point(|cut| *cut < value);
        2 * below + usize::from(self.0.get(below) == Some(&value))
    }

    /// A value of the class, and whether it is the only one.
    pub fn sample(&self, class: usize) -> (f64, bool) {
        match (
            class.checked_sub(1).map(|below| self.0[below / 2]),
            class % 2 == 1,
        ) {
            (Some(cut), true) => (cut, true),
            (Some(cut), false) => (cut.next_up(), false),
            (None, _) => (self.0.first().map_or(1.0, |cut| cut.next_down()), false),
        }
    }
}

/// The numbers at which some test gives another result than just below, in rising order. `amount > 5` has one, where
/// `Cuts` would make three classes of it, and a search through histories slows with the square of their number.
#[derive(Clone, Debug)]
pub struct Steps(Cuts);

impl Steps {
    pub fn at(numbers: &[f64]) -> Self {
        Self(numbers.iter().copied().collect())
    }

    pub fn classes(&self) -> usize {
        self.0.0.len() + 1
    }

    pub fn class_of(&self, value: f64) -> usize {
        self.0.0.partition_point(|step| *step <= value)
    }

    /// A value of the class, and whether it is the only one.
    pub fn sample(&self, class: usize) -> (f64, bool) {
        let steps = &self.0.0;
        match class.checked_sub(1).map(|below| steps[below]) {
            Some(lowest) => (lowest, steps.get(class) == Some(&lowest.next_up())),
            None => self.0.sample(0),
        }
    }
}

/// The constants that a number is held against.
#[derive(Default)]
pub struct Limits {
    /// Against the number itself: its range, and searches for its digits.
    pub own: Cuts,
    /// Against the number as conditions see it.
    pub asked: Cuts,
    /// Against what the gate reads from its text.
    pub amounts: Cuts,
    pub percents: Cuts,
}

/// The plainest first, since the first of each class stands for it in witnesses.
pub fn candidates(kind: Kind, limits: &Limits, is_read_back: bool) -> Vec<f64> {
    let read = if kind == Kind::Percent {
        &limits.percents
    } else {
        &limits.amounts
    };
    let cuts: Cuts = limits
        .own
        .iter()
        .chain(limits.asked.iter())
        .chain(read.iter())
        .chain([0.0])
        .collect();
    let mut found = readable_between(kind, &cuts);
    let compared = || limits.asked.iter().chain(limits.own.iter());
    found.extend(
        compared()
            .flat_map(|cut| {
                [
                    cut,
                    units::next(kind, cut, true),
                    units::next(kind, cut, false),
                ]
            })
            .filter(|_| kind != Kind::Float),
    );
    if kind.is_quantity() && is_read_back {
        let edges = [FIRST_MILLION, SMALLEST_PLAIN, SMALLEST_PLAIN * 0.9999995]
            .map(|edge| edge / kind.scale());
        found.extend(
            [2e6, -500.0, -20.5, 1.5e-5].map(|printed| round_to_digits(printed / kind.scale(), 6)),
        );
        found.extend(in_exponent_form(kind, limits, &cuts));
        found.extend(edges.into_iter().flat_map(|edge| around(kind, edge)));
        // Without its sign a number is found only if it has a point, and a percentage with a point is no amount.
        let mirrored = read
            .iter()
            .map(|cut| -cut)
            .chain(compared().filter(|cut| *cut <= 0.0));
        for cut in mirrored.chain(edges.map(|edge| -edge)).chain([-1e5]) {
            let beyond = [-1.0, 1.0].map(|side| step(kind, step(kind, cut, side), side));
            let wholes = [cut.floor() - 1.0, cut.floor(), cut.ceil(), cut.ceil() + 1.0];
            found.extend(around(kind, cut).into_iter().chain(beyond).chain(wholes));
        }
    }
    found.extend(cuts.iter().flat_map(|cut| around(kind, cut)));
    if kind.is_quantity() {
        found.extend(compared().flat_map(|cut| roundings(kind, cut)));
    }
    let exponents = [units::FIRST_UNPRINTED, units::SMALLEST_PRINTED];
    found.extend(
        exponents
            .into_iter()
            .flat_map(|edge| [edge, edge.next_down(), -edge, -edge.next_down()]),
    );
    found.extend([-0.0, f64::MAX, -f64::MAX]);
    found.retain(|number| number.is_finite());
    found
}

/// A round number in each stretch between two cuts, and beyond the outermost.
fn readable_between(kind: Kind, cuts: &Cuts) -> Vec<f64> {
    let unit = if kind == Kind::Percent { 0.1 } else { 100.0 };
    let ends = cuts
        .0
        .first()
        .zip(cuts.0.last())
        .map_or([0.0; 2], |(first, last)| {
            [
                first - first.abs().max(unit),
                last + (last.abs() * 0.4).max(unit / 10.0),
            ]
        });
    let all: Vec<f64> = [ends[0]]
        .into_iter()
        .chain(cuts.iter())
        .chain([ends[1]])
        .collect();
    let readable = |pair: &[f64]| {
        // Close above the lower cut, where an author would look first.
        let near = if pair[0] > 0.0 {
            pair[0].midpoint(pair[1]).min(pair[0] * 1.2)
        } else {
            pair[0].midpoint(pair[1])
        };
        (1..=6)
            .map(|digits| round_to_digits(near, digits))
            .find(|round| pair[0] < *round && *round < pair[1])
    };
    all.windows(2).filter_map(readable).collect()
}

/// Both sides of each point near `cut` at which a condition starts to see the next cent: 9.995 and 10.005 for 10.
fn roundings(kind: Kind, cut: f64) -> Vec<f64> {
    let firsts = [true, false]
        .into_iter()
        .filter_map(|or_equal| units::first_beyond(kind, cut, or_equal));
    let halfway = firsts.filter_map(|first| {
        format!("{}e-{}", first * 10 - 5, units::decimals(kind) + 1)
            .parse()
            .ok()
    });
    halfway
        .flat_map(|point: f64| [point, point.next_down(), point.next_up()])
        .collect()
}

fn around(kind: Kind, cut: f64) -> Vec<f64> {
    let printed = [
        round_to_digits(cut, 6),
        step(kind, cut, 1.0),
        step(kind, cut, -1.0),
    ];
    let slivers =
        [1.0, -1.0].map(|side| round_to_digits(cut + (step(kind, cut, side) - cut) * 0.4, 9));
    printed
        .into_iter()
        .chain([cut])
        .chain(slivers)
        .chain([cut.next_up(), cut.next_down()])
        .collect()
}

/// The gate reads `$3.5e+06` as an amount of 3.5, and `3.5e+16%` as that amount and a percentage of 16.
fn in_exponent_form(kind: Kind, limits: &Limits, cuts: &Cuts) -> Vec<f64> {
    let in_range = |cut: &f64| (1.0..=10.0).contains(cut);
    let leading = |cut: f64| {
        cut.abs() * kind.scale() / 10_f64.powf((cut.abs() * kind.scale()).log10().floor())
    };
    let is_unusual = |cut: &f64| {
        *cut != 0.0 && !(SMALLEST_PLAIN..FIRST_MILLION).contains(&(cut.abs() * kind.scale()))
    };
    let mut mantissas = vec![2.0, 1.0, 1.5, 9.0, 9.99999];
    for cut in limits
        .amounts
        .iter()
        .filter(in_range)
        .chain(cuts.iter().filter(is_unusual).map(leading))
    {
        let beside = [-1.0, 1.0].map(|side| step(Kind::Float, cut, side));
        let beyond =
            [(beside[0], -1.0), (beside[1], 1.0)].map(|(near, side)| step(Kind::Float, near, side));
        let wholes = [cut.floor() - 1.0, cut.floor(), cut.ceil(), cut.ceil() + 1.0];
        mantissas.extend(
            [round_to_digits(cut, 6)]
                .into_iter()
                .chain(beside)
                .chain(beyond)
                .chain(wholes),
        );
    }
    mantissas.retain(|mantissa| (1.0..10.0).contains(mantissa));
    let of_cuts = cuts
        .iter()
        .filter(is_unusual)
        .map(|cut| (cut.abs() * kind.scale()).log10().floor());
    let read_as = limits
        .percents
        .iter()
        .filter(|_| kind == Kind::Percent)
        .map(|cut| (cut * 100.0).round());
    let near = of_cuts.chain(read_as.flat_map(|exponent| [exponent, -exponent]));
    let near = near.flat_map(|exponent| [exponent, exponent + 1.0, exponent - 1.0]);
    let exponents = [6.0, 7.0, -5.0, -6.0]
        .into_iter()
        .chain(near)
        .map(|exponent| exponent.clamp(-330.0, 310.0) as i32);
    let exponents: indexmap::IndexSet<i32> = exponents
        .filter(|exponent| !(-4..6).contains(exponent))
        .collect();
    let shift = if kind == Kind::Percent { 2 } else { 0 };
    let number = |mantissa: f64, exponent: i32| {
        format!("{mantissa}e{}", exponent - shift)
            .parse::<f64>()
            .ok()
    };
    let sizes: Vec<f64> = exponents
        .iter()
        .flat_map(|exponent| {
            mantissas
                .iter()
                .filter_map(move |mantissa| number(*mantissa, *exponent))
        })
        .collect();
    sizes
        .iter()
        .copied()
        .chain(sizes.iter().map(|size| -size))
        .collect()
}
