//! Cuts an action's calls into pieces, each of which needs the same approvals throughout.

use crate::condition::compile::Obstacle;
use crate::condition::needs::{Step, is_same_step};
use crate::condition::space::{Region, Space};
use crate::condition::{Column, Needs, Row, Table};
use crate::engine::rules::Outcome;
use crate::limits;

/// Rows that may be held against a piece to find that it has no call. One that is kept in doubt does no harm.
const STEPS_TO_RULE_OUT: usize = 2_000;

/// The calls that fit each row of `when`, and no row of `unless`.
#[derive(Clone, Debug)]
pub struct Piece {
    pub needs: Needs,
    pub when: Vec<Row>,
    pub unless: Vec<Row>,
}

struct Cutter<'a> {
    space: Space,
    rows: Vec<&'a Row>,
    regions: Vec<Region>,
}

/// Every call that no row rejects is in a piece. Where two pieces share a call, they need the same.
pub fn pieces(table: &Table, columns: &[Column]) -> Result<Vec<Piece>, Obstacle> {
    let rows = Vec::from_iter(table.rows.iter().filter(|it| it.is_on));
    let space = Space::of(columns, rows.iter().map(|row| &row.when[..]));
    let cutter = Cutter {
        regions: rows.iter().map(|row| space.region(&row.when)).collect(),
        space,
        rows,
    };
    if table.is_first_match {
        Ok(cutter.by_first_row())
    } else {
        cutter.by_every_row()
    }
}

impl Cutter<'_> {
    fn asking(&self) -> impl Iterator<Item = usize> {
        (0..self.rows.len()).filter(|row| !self.rows[*row].needs.is_empty())
    }

    fn shared_by(&self, rows: &[usize]) -> Region {
        let narrowed = |region: Region, row: &usize| region.intersection(&self.regions[*row]);
        rows.iter().fold(self.space.region(&[]), narrowed)
    }

    /// None if it is sure to have no call.
    fn piece(
        &self,
        needs: Needs,
        when: &[usize],
        unless: impl Iterator<Item = usize>,
    ) -> Option<Piece> {
        let region = self.shared_by(when);
        let unless =
            Vec::from_iter(unless.filter(|row| self.space.overlap(&region, &self.regions[*row])));
        let areas = (unless.iter()).map(|row| (&self.rows[*row].when[..], &self.regions[*row]));
        let mut steps = 0;
        let may_go_on = |more: usize| {
            steps += more;
            steps < STEPS_TO_RULE_OUT
        };
        let left = self.space.uncovered(region, areas.collect(), 1, may_go_on);
        if left.is_some_and(|parts| parts.is_empty()) {
            return None;
        }
        let rows = |rows: &[usize]| rows.iter().map(|row| self.rows[*row].clone()).collect();
        Some(Piece {
            needs,
            when: rows(when),
            unless: rows(&unless),
        })
    }

    fn by_first_row(&self) -> Vec<Piece> {
        let mut pieces = Vec::from_iter(self.piece(Needs::default(), &[], self.asking()));
        for (index, row) in self.rows.iter().enumerate() {
            let excuses = |later: usize| {
                later > index
                    && self
                        .space
                        .overlap(&self.regions[index], &self.regions[later])
            };
            let decides_a_route = !row.needs.is_empty() || self.asking().any(excuses);
            if row.outcome != Outcome::Reject && decides_a_route {
                let earlier = (0..index).filter(|it| {
                    self.rows[*it].needs != row.needs || self.rows[*it].outcome == Outcome::Reject
                });
                pieces.extend(self.piece(row.needs.clone(), &[index], earlier));
            }
        }
        pieces
    }

    /// A piece for each set of rows that share a call, and of which each asks for a step that the others do not.
    fn by_every_row(&self) -> Result<Vec<Piece>, Obstacle> {
        let order = order_of_steps(&self.rows)?;
        let asks = |row: usize, step: &Step| {
            let mut steps = self.rows[row].needs.0.iter();
            steps.any(|it| is_same_step(it, step))
        };
        let needs_of = |rows: &[usize]| {
            let steps = (order.iter()).filter(|step| rows.iter().any(|row| asks(*row, step)));
            Needs(steps.cloned().collect())
        };
        let has_spare_row = |rows: &[usize]| {
            let without = |at: usize| [&rows[..at], &rows[at + 1..]].concat();
            (0..rows.len()).any(|at| needs_of(&without(at)) == needs_of(rows))
        };
        let mut sets: Vec<Vec<usize>> = vec![Vec::new()];
        for row in self.asking() {
            let larger = sets.iter().map(|rows| [&rows[..], &[row]].concat());
            let larger = larger
                .filter(|rows| !self.space.is_empty(&self.shared_by(rows)) && !has_spare_row(rows));
            sets.extend(Vec::from_iter(larger));
            if sets.len() > limits::APPROVAL_RULES {
                return Err(Obstacle::TooManyRoutes);
            }
        }
        let piece = |rows: &Vec<usize>| {
            let needs = needs_of(rows);
            let asks_more = |other: &usize| needs_of(&[&rows[..], &[*other]].concat()) != needs;
            self.piece(needs.clone(), rows, self.asking().filter(asks_more))
        };
        Ok(sets.iter().filter_map(piece).collect())
    }
}

/// As the table first names them, except that no row's own order is turned round.
fn order_of_steps(rows: &[&Row]) -> Result<Vec<Step>, Obstacle> {
    let mut left: Vec<&Step> = Vec::new();
    for step in rows.iter().flat_map(|row| &row.needs.0) {
        if !left.iter().any(|it| is_same_step(it, step)) {
            left.push(step);
        }
    }
    let is_before = |one: &Step, other: &Step| {
        let mut pairs = rows.iter().flat_map(|row| row.needs.0.windows(2));
        pairs.any(|pair| is_same_step(&pair[0], one) && is_same_step(&pair[1], other))
    };
    let mut order = Vec::new();
    while !left.is_empty() {
        let is_free = |step: &&Step| !left.iter().any(|other| is_before(other, step));
        let Some(next) = left.iter().position(is_free) else {
            let steps = left.iter().map(|step| step.join(" or "));
            return Err(Obstacle::ContraryOrder(steps.collect()));
        };
        order.push(left.remove(next).clone());
    }
    Ok(order)
}
