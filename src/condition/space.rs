//! The calls that some rows can tell apart, so that each row is a set which can be compared with another.
//!
//! Each axis has a sample of every value that the rows treat differently. A comparison of two subjects, and a test on
//! the middle or the end of a text, has an axis of its own. So the space may hold a call that cannot be made, but lacks
//! none that can.

use std::ops::Range;

use indexmap::{IndexMap, IndexSet};

use super::{Column, Condition, Op, Subject, units};
use crate::document::Json;
use crate::engine::coerce::{Kind, Param, parse_date};
use crate::engine::value::Value;

/// A character that Unicode never assigns, which stands for any text that no row names.
const ANYTHING_ELSE: &str = "\u{fdd0}";

pub struct Space {
    columns: Vec<Column>,
    /// By what they measure, as `measure` gives it.
    axes: IndexMap<Condition, Axis>,
}

struct Axis {
    samples: Vec<Value>,
    /// Its place in a region.
    words: Range<usize>,
}

/// For each axis, a bit for each sample that is in the set.
#[derive(Clone, Debug, PartialEq)]
pub struct Region(Vec<u64>);

/// What a condition's axis measures, and the condition in terms of that axis's samples.
///
/// For `total > 5` that is the total itself. For `total > budget` it is their difference, -1, 0 or 1, which is to be
/// over 0. For `memo contains x` it is whether that holds.
fn measure(columns: &[Column], condition: &Condition) -> (Condition, Condition) {
    let subject = &condition.subject;
    let on_axis = |op: Op, value: Json| Condition::new(subject.clone(), op, value);
    let is_free_text = columns
        .iter()
        .any(|it| it.subject == *subject && it.param.kind.is_free_text());
    let stands_apart = |part: &Condition| {
        let is_sampled =
            !is_free_text || !matches!(part.op.without_negation().0, Op::Contains | Op::EndsWith);
        part.other.is_some() || !is_sampled
    };
    if !condition.parts().into_iter().any(stands_apart) {
        return (on_axis(Op::Present, Json::Null), condition.clone());
    }
    if condition.other.is_some() && !condition.op.is_about_a_part() {
        return (
            Condition {
                op: Op::Equal,
                ..condition.clone()
            },
            on_axis(condition.op, 0.into()),
        );
    }
    let (op, is_negated) = condition.op.without_negation();
    (
        Condition {
            op,
            ..condition.clone()
        },
        on_axis(Op::Equal, (!is_negated).into()),
    )
}

impl Space {
    pub fn of<'a>(columns: &[Column], rows: impl IntoIterator<Item = &'a [Condition]>) -> Self {
        let mut conditions: IndexMap<Condition, Vec<&Condition>> = IndexMap::new();
        for condition in rows.into_iter().flatten() {
            conditions
                .entry(measure(columns, condition).0)
                .or_default()
                .push(condition);
        }
        let (mut axes, mut end) = (IndexMap::new(), 0);
        for (measured, conditions) in conditions {
            let column =
                |subject: &Subject| columns.iter().find(|column| column.subject == *subject);
            let mut samples = match (column(&measured.subject), measured.op) {
                (None, _) => Vec::new(),
                (Some(column), Op::Present) => samples(&column.param, &conditions),
                (Some(_), Op::Equal) => [-1.0, 0.0, 1.0].map(Value::Float).into(),
                (Some(_), _) => [true, false].map(Value::Bool).into(),
            };
            if measured
                .subjects()
                .into_iter()
                .any(|it| column(it).is_none_or(|it| !it.param.required))
            {
                samples.push(Value::None);
            }
            let words = end..end + samples.len().div_ceil(64);
            end = words.end;
            axes.insert(measured, Axis { samples, words });
        }
        Self {
            columns: columns.to_vec(),
            axes,
        }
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
        let (measured, on_axis) = measure(&self.columns, condition);
        let Some(axis) = self.axes.get(&measured) else {
            return;
        };
        let holds = on_axis.test();
        for (index, sample) in axis.samples.iter().enumerate() {
            let (word, bit) = (axis.words.start + index / 64, 1 << (index % 64));
            if region.0[word] & bit != 0 && holds(sample) != is_met {
                region.0[word] &= !bit;
            }
        }
    }

    fn axis_of(&self, condition: &Condition) -> Option<&Axis> {
        self.axes.get(&measure(&self.columns, condition).0)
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

/// Conditions, each met or failed.
pub type Path<'a> = Vec<(&'a Condition, bool)>;

/// A row's conditions, and the calls that meet them.
pub type Area<'a> = (&'a [Condition], &'a Region);

impl Space {
    /// Up to `most` parts of the region that none of the rows meets. `may_go_on` is told how many rows each step looks
    /// at. None if it cut the search short.
    pub fn uncovered<'a>(
        &self,
        region: Region,
        rows: Vec<Area<'a>>,
        most: usize,
        mut may_go_on: impl FnMut(usize) -> bool,
    ) -> Option<Vec<(Region, Path<'a>)>> {
        let (mut found, mut pending) = (Vec::new(), vec![(region, rows, Path::new())]);
        while let Some((region, mut rows, path)) = pending.pop().filter(|_| found.len() < most) {
            if !may_go_on(rows.len() + 1) {
                return None;
            }
            rows.retain(|(_, row)| self.overlap(&region, row));
            if self.is_empty(&region) || rows.iter().any(|(_, row)| region.is_within(row)) {
                continue;
            }
            // The row with the fewest conditions is the soonest settled.
            let Some(conditions) = rows.iter().map(|row| row.0).min_by_key(|when| when.len())
            else {
                found.push((region, path));
                continue;
            };
            let narrowed = |condition: &Condition, is_met: bool| {
                let mut part = region.clone();
                self.narrow(&mut part, condition, is_met);
                part
            };
            let splits = conditions.iter().find(|it| narrowed(it, true) != region)?;
            for is_met in [true, false] {
                let path = path.iter().copied().chain([(splits, is_met)]).collect();
                pending.push((narrowed(splits, is_met), rows.clone(), path));
            }
        }
        Some(found)
    }

    /// A value for each subject that the region limits. Comparisons and tests on the middle of a text may be unmet.
    pub fn example(&self, region: &Region) -> Vec<(&Subject, Json)> {
        let mut values = Vec::new();
        for (measured, axis) in self.axes.iter().filter(|(it, _)| it.op == Op::Present) {
            let is_in =
                |index: &usize| region.0[axis.words.start + index / 64] & 1 << (index % 64) != 0;
            let inside = Vec::from_iter(
                (0..axis.samples.len())
                    .filter(is_in)
                    .map(|it| &axis.samples[it]),
            );
            let digits = |value: &&&Value| match value {
                Value::None => usize::MAX,
                Value::Float(number) if !units::is_readable(*number) => usize::MAX,
                Value::Float(number) if *number <= 0.0 => usize::MAX - 1,
                Value::Float(number) => number.to_string().trim_end_matches('0').len(),
                _ => 0,
            };
            if inside.len() < axis.samples.len()
                && let Some(plainest) = inside.iter().min_by_key(digits)
            {
                let value = match plainest {
                    Value::Text(text) => text.replace(ANYTHING_ELSE, "Other").into(),
                    other => other.to_json(),
                };
                values.push((&measured.subject, value));
            }
        }
        values
    }
}

impl Region {
    pub fn intersection(&self, other: &Self) -> Self {
        Self(
            self.0
                .iter()
                .zip(&other.0)
                .map(|(one, other)| one & other)
                .collect(),
        )
    }

    pub fn is_within(&self, outer: &Self) -> bool {
        (self.0.iter().zip(&outer.0)).all(|(inner, outer)| inner & !outer == 0)
    }
}

pub(super) fn samples(param: &Param, conditions: &[&Condition]) -> Vec<Value> {
    let constants = conditions.iter().flat_map(|it| it.constants());
    match param.kind {
        Kind::Boolean => vec![Value::Bool(true), Value::Bool(false)],
        Kind::Enum => param
            .values
            .iter()
            .map(|it| Value::text(it.as_str()))
            .collect(),
        Kind::Date => {
            let days = constants
                .filter_map(|it| parse_date(&it.as_text().ok()?))
                .chain([time::macros::date!(2026 - 03 - 01)]);
            let days = days
                .flat_map(|day| [day.previous_day(), Some(day), day.next_day()])
                .flatten();
            days.map(|day| Value::text(day.to_string())).collect()
        }
        kind if kind.is_numeric() => {
            number_samples(param, constants.filter_map(|it| it.as_float()))
        }
        _ => text_samples(conditions),
    }
}

fn number_samples(param: &Param, limits: impl Iterator<Item = f64>) -> Vec<Value> {
    let kind = param.kind;
    let limits = limits
        .chain(param.minimum)
        .chain(param.maximum)
        .chain([0.0]);
    let around = |limit: f64| {
        let own = if kind == Kind::Integer {
            limit.trunc()
        } else {
            limit
        };
        [
            units::next(kind, limit, false),
            own,
            units::next(kind, limit, true),
        ]
    };
    let admitted = limits
        .flat_map(around)
        .filter(|number| param.admits(*number));
    let mut numbers: Vec<f64> = admitted.map(|it| units::rounded(kind, it)).collect();
    numbers.sort_by(f64::total_cmp);
    numbers.dedup();
    numbers.into_iter().map(Value::Float).collect()
}

/// Each text that is named, and each start with something else after it.
fn text_samples(conditions: &[&Condition]) -> Vec<Value> {
    let mut texts = IndexSet::from([ANYTHING_ELSE.to_owned()]);
    for condition in conditions.iter().flat_map(|it| it.parts()) {
        let rest = if condition.op.is_about_a_part() {
            ANYTHING_ELSE
        } else {
            ""
        };
        texts.extend(condition.texts().into_iter().map(|text| text + rest));
    }
    texts.into_iter().map(Value::text).collect()
}
