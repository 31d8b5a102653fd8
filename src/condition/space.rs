//! The calls that some rows can tell apart, so that each row is a set which can be compared with another.
//!
//! Each axis has a sample of every value that the rows treat differently. Whether an argument is the same as the actor
//! is an axis of its own, so the space may hold a call that cannot be made, but lacks none that can.

use std::ops::Range;

use indexmap::{IndexMap, IndexSet};

use super::{Column, Condition, Op, Subject};
use crate::engine::coerce::{Kind, Param};
use crate::engine::value::Value;

/// A character that Unicode never assigns, which stands for any text that no row names.
const ANYTHING_ELSE: &str = "\u{fdd0}";

pub struct Space {
    axes: IndexMap<(Subject, Option<Subject>), Axis>,
}

struct Axis {
    samples: Vec<Value>,
    /// Its place in a region.
    words: Range<usize>,
}

/// For each axis, a bit for each sample that is in the set.
#[derive(Clone, Debug, PartialEq)]
pub struct Region(Vec<u64>);

impl Space {
    pub fn of<'a>(columns: &[Column], rows: impl IntoIterator<Item = &'a [Condition]>) -> Self {
        let mut cells: IndexMap<_, Vec<Vec<&Condition>>> = IndexMap::new();
        for row in rows {
            let mut own: IndexMap<_, Vec<&Condition>> = IndexMap::new();
            for condition in row {
                let key = (&condition.subject, &condition.other);
                own.entry(key).or_default().push(condition);
            }
            for (key, cell) in own {
                cells.entry(key).or_default().push(cell);
            }
        }
        let (mut axes, mut end) = (IndexMap::new(), 0);
        for ((subject, other), cells) in cells {
            let column = columns.iter().find(|column| column.subject == *subject);
            let mut samples = match (column, other) {
                (None, _) => Vec::new(),
                (_, Some(_)) => vec![Value::Bool(true), Value::Bool(false)],
                (Some(column), None) => samples(&column.param, &cells),
            };
            if column.is_none_or(|column| !column.param.required) {
                samples.push(Value::None);
            }
            let words = end..end + samples.len().div_ceil(64);
            end = words.end;
            axes.insert((subject.clone(), other.clone()), Axis { samples, words });
        }
        Self { axes }
    }

    /// The calls that meet all of these conditions, which the space was made from.
    pub fn region(&self, conditions: &[Condition]) -> Region {
        let full = |axis: &Axis| {
            let count = axis.samples.len();
            (0..axis.words.len()).map(move |word| u64::MAX >> (64 - (count - word * 64).min(64)))
        };
        let mut region = Region(self.axes.values().flat_map(full).collect());
        for condition in conditions {
            self.narrow(&mut region, condition, true);
        }
        region
    }

    /// Keeps the calls that meet the condition, or else those that fail it.
    pub fn narrow(&self, region: &mut Region, condition: &Condition, is_met: bool) {
        let Some(axis) = self.axis_of(condition) else {
            return;
        };
        let operands = match condition.other {
            Some(_) => vec![Value::Bool(true)],
            None => condition.constants(),
        };
        for (index, sample) in axis.samples.iter().enumerate() {
            let (word, bit) = (axis.words.start + index / 64, 1 << (index % 64));
            if region.0[word] & bit != 0 && condition.op.holds(sample, &operands) != is_met {
                region.0[word] &= !bit;
            }
        }
    }

    fn axis_of(&self, condition: &Condition) -> Option<&Axis> {
        (self.axes).get(&(condition.subject.clone(), condition.other.clone()))
    }

    pub fn overlap(&self, one: &Region, other: &Region) -> bool {
        let is_shared = |word: usize| one.0[word] & other.0[word] != 0;
        (self.axes.values()).all(|axis| axis.words.clone().any(is_shared))
    }

    pub fn is_empty(&self, region: &Region) -> bool {
        !self.overlap(region, region)
    }

    /// Whether the region has calls that leave out what the condition is about.
    pub fn holds_absent(&self, region: &Region, condition: &Condition) -> bool {
        self.axis_of(condition).is_some_and(|axis| {
            let last = axis.samples.len().saturating_sub(1);
            axis.samples.last() == Some(&Value::None)
                && region.0[axis.words.start + last / 64] & 1 << (last % 64) != 0
        })
    }

    /// Whether `inner` lies within `outer` on the axis of this condition.
    pub fn is_within_on(&self, condition: &Condition, inner: &Region, outer: &Region) -> bool {
        let is_within = |word: usize| inner.0[word] & !outer.0[word] == 0;
        (self.axis_of(condition)).is_none_or(|axis| axis.words.clone().all(is_within))
    }
}

impl Region {
    pub fn is_within(&self, outer: &Self) -> bool {
        (self.0.iter().zip(&outer.0)).all(|(inner, outer)| inner & !outer == 0)
    }
}

fn samples(param: &Param, cells: &[Vec<&Condition>]) -> Vec<Value> {
    match param.kind {
        Kind::Boolean => vec![Value::Bool(true), Value::Bool(false)],
        Kind::Enum => (param.values.iter().map(|it| Value::text(it.as_str()))).collect(),
        kind if kind.is_numeric() => number_samples(param, cells),
        _ => text_samples(cells),
    }
}

fn number_samples(param: &Param, cells: &[Vec<&Condition>]) -> Vec<Value> {
    let constants = cells.iter().flatten().flat_map(|it| it.constants());
    let limits = constants.filter_map(|constant| constant.as_float());
    let limits = limits
        .chain(param.minimum)
        .chain(param.maximum)
        .chain([0.0]);
    let around = |limit: f64| match param.kind {
        Kind::Integer => [limit.floor() - 1.0, limit.floor(), limit.floor() + 1.0],
        _ => [limit.next_down(), limit, limit.next_up()],
    };
    let mut numbers: Vec<f64> = limits.flat_map(around).collect();
    numbers.retain(|number| param.admits(*number));
    numbers.sort_by(f64::total_cmp);
    numbers.dedup();
    numbers.into_iter().map(Value::Float).collect()
}

/// No condition asks that a text lack a part. So beside a text with all the parts, those of each cell are enough.
fn text_samples(cells: &[Vec<&Condition>]) -> Vec<Value> {
    let mut texts: IndexSet<String> = IndexSet::new();
    let mut starts = IndexSet::from([String::new()]);
    let mut parts = starts.clone();
    for cell in cells {
        let mut own_parts = String::new();
        for condition in cell {
            match (condition.op, condition.value.as_str()) {
                (Op::StartsWith, Some(start)) => _ = starts.insert(start.into()),
                (Op::Contains, Some(part)) => own_parts.extend([part, ANYTHING_ELSE]),
                _ => {
                    let constants = condition.constants().into_iter();
                    texts.extend(constants.filter_map(|it| Some(it.as_text().ok()?.to_string())));
                }
            }
        }
        parts.insert(own_parts);
    }
    parts.insert(parts.iter().map(String::as_str).collect());
    for start in &starts {
        texts.extend((parts.iter()).map(|parts| format!("{start}{ANYTHING_ELSE}{parts}")));
    }
    texts.into_iter().map(Value::text).collect()
}
