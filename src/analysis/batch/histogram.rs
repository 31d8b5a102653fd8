//! How a batch's amounts or percentages are spread, and where the thresholds cut them.

use std::collections::{BTreeMap, HashSet};

use super::comparison::{Comparison, Verdicts};
use super::thresholds::{Threshold, thresholds};
use super::trial::{RowVerdict, Standing};
use crate::engine::coerce::Kind;

const BINS: usize = 48;
/// When the largest value is this many times the median, even steps would put nearly all rows in the first bar.
const SKEW: f64 = 12.0;

#[derive(Clone, Debug)]
pub struct Histogram {
    pub kind: Kind,
    pub low: f64,
    pub high: f64,
    /// Each step along the axis multiplies.
    pub is_logarithmic: bool,
    pub bins: Vec<BTreeMap<Standing, usize>>,
    pub thresholds: Vec<Threshold>,
    /// Those of the earlier policy that this one does not have.
    pub former_thresholds: Vec<Threshold>,
}

impl Histogram {
    /// Nothing if no row has such a value.
    pub fn of(comparison: &Comparison, rows: &[(usize, &RowVerdict)], kind: Kind) -> Option<Self> {
        let valued = (rows.iter()).filter_map(|(at, row)| Some((*at, *row, row.quantity(kind)?)));
        let actions: HashSet<&str> = (valued.clone())
            .map(|(position, ..)| comparison.batch.action(position))
            .collect();
        let cuts_of = |verdicts: &Verdicts| {
            let actions = actions.iter().copied();
            thresholds(&verdicts.workspace, &verdicts.scoring, actions, kind)
        };
        let now = cuts_of(&comparison.now);
        let mut former = comparison
            .before
            .as_deref()
            .map(cuts_of)
            .unwrap_or_default();
        former.retain(|old| now.iter().all(|new| new.value != old.value));
        let values = valued.clone().map(|(.., value)| value).collect();
        let mut histogram = Self::spanning(values, kind, now, former)?;
        for (_, row, value) in valued {
            let bin = ((histogram.place(value) * BINS as f64).ceil() as usize).clamp(1, BINS) - 1;
            *histogram.bins[bin].entry(row.standing()).or_default() += 1;
        }
        Some(histogram)
    }

    /// The axis takes in every value, and the thresholds that are not far beyond them.
    fn spanning(
        mut values: Vec<f64>,
        kind: Kind,
        mut thresholds: Vec<Threshold>,
        mut former_thresholds: Vec<Threshold>,
    ) -> Option<Self> {
        let most = values.iter().copied().reduce(f64::max)?;
        let least = values.iter().copied().fold(most, f64::min);
        let least_positive = (values.iter().copied().filter(|it| *it > 0.0)).fold(most, f64::min);
        let middle = values.len() / 2;
        let median = *values.select_nth_unstable_by(middle, f64::total_cmp).1;
        let is_logarithmic = kind == Kind::Money && median > 0.0 && most > median * SKEW;
        let low = if is_logarithmic {
            (least_positive * 0.8).max(median / 1e3)
        } else {
            least.min(0.0)
        };
        let is_near = |it: &Threshold| (low..=most.abs() * 2.0).contains(&it.value);
        thresholds.retain(is_near);
        former_thresholds.retain(is_near);
        let cuts = thresholds.iter().chain(&former_thresholds);
        let high = cuts.map(|it| it.value * 1.05).fold(most, f64::max);
        Some(Self {
            kind,
            low,
            high: if high > low { high } else { low + 1.0 },
            is_logarithmic,
            bins: vec![BTreeMap::new(); BINS],
            thresholds,
            former_thresholds,
        })
    }

    /// From 0 at the left to 1 at the right. A value off the axis is at its end.
    pub fn place(&self, value: f64) -> f64 {
        let value = value.max(self.low).min(self.high);
        if self.is_logarithmic {
            (value / self.low).ln() / (self.high / self.low).ln()
        } else {
            (value - self.low) / (self.high - self.low)
        }
    }

    /// The reverse of `place`.
    pub fn value_at(&self, place: f64) -> f64 {
        if self.is_logarithmic {
            self.low * (self.high / self.low).powf(place)
        } else {
            self.low + (self.high - self.low) * place
        }
    }

    /// A few round values along the axis.
    pub fn ticks(&self) -> Vec<f64> {
        let candidates: Vec<f64> = if self.is_logarithmic {
            let first = self.low.log10().ceil() as i32;
            (first..first + 20).map(|it| 10_f64.powi(it)).collect()
        } else {
            let rough = (self.high - self.low) / 6.0;
            let unit = 10_f64.powf(rough.log10().floor());
            let steps = [1.0, 2.0, 5.0].map(|it| it * unit);
            let step = (steps.into_iter().find(|it| *it >= rough)).unwrap_or(10.0 * unit);
            let first = (self.low / step).ceil();
            (0..8).map(|it| (first + f64::from(it)) * step).collect()
        };
        (candidates.into_iter().filter(|it| *it <= self.high)).collect()
    }
}
