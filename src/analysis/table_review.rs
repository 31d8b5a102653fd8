//! A table's dead rows, overlaps and gaps, by a plain reading of its rows. The rules beside it play no part.

use std::cell::Cell;

use serde::Serialize;

use crate::condition::compile::{cells, finite_values};
use crate::condition::space::{Path, Region, Space};
use crate::condition::{Column, Condition, Op, Table};
use crate::document::Json;
use crate::engine::rules::Outcome;
use crate::limits;
use crate::progress::Progress;

const MOST_GAPS: usize = 10;

/// Rows are given by their position. Those that are off take no part.
#[derive(Clone, Debug, Default, PartialEq, Serialize)]
pub struct TableReview {
    pub dead: Vec<DeadRow>,
    pub overlaps: Vec<Overlap>,
    /// Some calls that meet no row, and so pass. They give every argument, unless a row asks for it to be left out.
    pub gaps: Vec<Gap>,
    /// No dead row and no gap is missing from the lists.
    #[serde(rename = "complete")]
    pub is_complete: bool,
}

#[derive(Clone, Debug, PartialEq, Serialize)]
pub struct DeadRow {
    pub row: usize,
    #[serde(flatten)]
    pub cause: Death,
}

#[derive(Clone, Debug, PartialEq, Serialize)]
#[serde(tag = "cause", content = "by", rename_all = "snake_case")]
pub enum Death {
    /// No call meets it.
    Impossible,
    /// These rows decide every call that meets it.
    Covered(Vec<usize>),
    /// It is a `pass` row where the most severe row wins.
    PassNeverWins,
}

/// Some calls that meet the row get another outcome, from one of these rows. A default row has no overlaps.
#[derive(Clone, Debug, PartialEq, Serialize)]
pub struct Overlap {
    pub row: usize,
    pub beaten_by: Vec<usize>,
}

#[derive(Clone, Debug, Default, PartialEq, Serialize)]
pub struct Gap {
    /// The cells of a row that would fill it.
    pub when: Vec<Condition>,
    /// What its calls fail and no cell can deny, such as starting with some text.
    pub unless: Vec<Condition>,
}

struct Search<'a> {
    table: &'a Table,
    space: Space,
    regions: Vec<Region>,
    /// How many more rows may be held against a region.
    budget: Cell<usize>,
    progress: &'a Progress,
}

pub fn review(table: &Table, columns: &[Column], progress: &Progress) -> TableReview {
    let space = Space::of(columns, table.rows.iter().map(|row| &row.when[..]));
    let search = Search {
        table,
        regions: table.rows.iter().map(|it| space.region(&it.when)).collect(),
        space,
        budget: limits::TABLE_REVIEW_STEPS.into(),
        progress,
    };
    let live: Vec<usize> = (0..table.rows.len())
        .filter(|it| table.rows[*it].is_on)
        .collect();
    let mut review = TableReview::default();
    let gaps = search.uncovered(search.calls_with_arguments(), &live, MOST_GAPS + 1);
    review.is_complete = gaps.as_ref().is_some_and(|gaps| gaps.len() <= MOST_GAPS);
    let gaps = gaps.iter().flatten().take(MOST_GAPS);
    review.gaps = gaps.map(|path| search.gap(path, columns)).collect();
    for row in live.iter().copied() {
        search.judge(row, &live, &mut review);
    }
    review
}

impl Search<'_> {
    fn judge(&self, row: usize, live: &[usize], review: &mut TableReview) {
        let rows = &self.table.rows;
        let region = self.regions[row].clone();
        let wins = |other: &usize| {
            if self.table.is_first_match {
                *other < row
            } else if !rows[row].needs.is_empty() {
                // Approvals add up, and a flag does not excuse from them.
                rows[*other].outcome == Outcome::Reject
            } else {
                (rows[*other].outcome, row) > (rows[row].outcome, *other)
            }
        };
        let shares_calls = |other: &usize| self.space.overlap(&region, &self.regions[*other]);
        let mut winners: Vec<usize> = live
            .iter()
            .copied()
            .filter(wins)
            .filter(shares_calls)
            .collect();
        let alone = winners
            .iter()
            .find(|it| region.is_within(&self.regions[**it]));
        let cause = match alone {
            _ if self.space.is_empty(&region) => Some(Death::Impossible),
            _ if !self.table.is_first_match
                && rows[row].outcome == Outcome::Pass
                && rows[row].needs.is_empty() =>
            {
                Some(Death::PassNeverWins)
            }
            Some(alone) => Some(Death::Covered(vec![*alone])),
            None => {
                let left = self.uncovered(region, &winners, 1);
                review.is_complete &= left.is_some();
                left.filter(Vec::is_empty)
                    .map(|_| Death::Covered(winners.clone()))
            }
        };
        winners.retain(|other| {
            (rows[*other].outcome, &rows[*other].needs) != (rows[row].outcome, &rows[row].needs)
        });
        match cause {
            Some(cause) => review.dead.push(DeadRow { row, cause }),
            None if winners.is_empty() || rows[row].when.is_empty() => {}
            None => review.overlaps.push(Overlap {
                row,
                beaten_by: winners,
            }),
        }
    }

    fn calls_with_arguments(&self) -> Region {
        let conditions = || self.table.rows.iter().flat_map(|row| &row.when);
        let left_out: Vec<_> = conditions()
            .filter(|it| it.op.takes_nothing())
            .map(|it| &it.subject)
            .collect();
        let mut seen = std::collections::HashSet::new();
        let given = conditions()
            .filter(|it| !left_out.contains(&&it.subject) && seen.insert((&it.subject, &it.other)))
            .map(|it| Condition {
                op: Op::Present,
                ..it.clone()
            });
        self.space.region(&given.collect::<Vec<_>>())
    }

    /// Up to `most` parts of the region that none of the rows meets. None if the search was cut short.
    fn uncovered(&self, region: Region, rows: &[usize], most: usize) -> Option<Vec<Path<'_>>> {
        let rows = rows
            .iter()
            .map(|row| (&self.table.rows[*row].when[..], &self.regions[*row]));
        let may_go_on = |steps: usize| {
            self.budget.update(|left| left.saturating_sub(steps));
            self.budget.get() > 0 && !self.progress.is_cancelled()
        };
        let found = self
            .space
            .uncovered(region, rows.collect(), most, may_go_on)?;
        Some(found.into_iter().map(|(_, path)| path).collect())
    }

    fn gap(&self, path: &Path, columns: &[Column]) -> Gap {
        // A later step is the tighter one, and may leave an earlier one with nothing to say.
        let mut region = self.calls_with_arguments();
        let mut gap = Gap::default();
        for (condition, is_met) in path.iter().rev() {
            let before = region.clone();
            self.space.narrow(&mut region, condition, *is_met);
            let may_be_absent = self.space.holds_absent(&region, condition);
            let opposite = condition
                .op
                .opposite()
                .filter(|op| op.takes_nothing() || !may_be_absent);
            match (is_met, opposite) {
                _ if region == before => {}
                (true, _) => gap.when.insert(0, (*condition).clone()),
                (false, Some(op)) => gap.when.insert(
                    0,
                    Condition {
                        op,
                        ..(*condition).clone()
                    },
                ),
                (false, None) => gap.unless.insert(0, (*condition).clone()),
            }
        }
        gap.when = cells(&gap.when)
            .into_values()
            .flat_map(|it| listed(&it, columns))
            .collect();
        gap
    }
}

/// The cell of an enum or a boolean as the values that are left.
fn listed(cell: &[&Condition], columns: &[Column]) -> Vec<Condition> {
    let as_list = || {
        let first = cell.first().filter(|_| {
            cell.iter()
                .all(|it| it.other.is_none() && it.op != Op::Absent)
        })?;
        let column = columns.iter().find(|it| it.subject == first.subject)?;
        let values = finite_values(&column.param)?.into_iter().map(|it| it.0);
        let left = values.filter(|value| cell.iter().all(|it| it.op.holds(value, &it.constants())));
        Some(Condition::one_of(
            first.subject.clone(),
            left.map(|it| it.to_json()).collect::<Vec<Json>>(),
        ))
    };
    as_list().map_or_else(
        || cell.iter().map(|it| (*it).clone()).collect(),
        |it| vec![it],
    )
}
