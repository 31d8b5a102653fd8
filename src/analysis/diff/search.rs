//! Looks for calls that differ: first under the changed rules alone, then under all of them.

use indexmap::IndexMap;

use super::{Differ, Pair, Subject};
use crate::analysis::lab::number_of;
use crate::analysis::space::{Probe, Space};
use crate::analysis::values::{self, FIRST_MILLION};
use crate::engine::coerce::Param;
use crate::engine::rules::Outcome;
use crate::engine::value::text::round_to_digits;

type Rules = [Vec<usize>; 2];

/// Calls that show each pair of differing verdicts, the first found leading.
pub type Differences = IndexMap<Pair, Vec<Probe>>;

const MOST_BISECTIONS: usize = 40;

impl Differ<'_> {
    /// The calls that differ under the changed rules.
    pub(super) fn seeds(
        &self,
        subject: &Subject,
        space: &Space,
        changed: &Rules,
        is_tangled: bool,
        budget: usize,
    ) -> Differences {
        let (mut seeds, mut random) = (IndexMap::new(), fastrand::Rng::with_seed(7));
        let mut try_out = |probe: &Probe| {
            keep(
                &mut seeds,
                self.pair(probe, Some(changed)),
                probe,
                &mut random,
            )
        };
        space.find(budget, |probe| {
            try_out(probe);
            self.is_spent()
        });
        // Where facts are computed with, a boundary depends on the rest of the call and may lie between two points.
        let params = subject
            .versions
            .iter()
            .flatten()
            .take(1)
            .flat_map(|action| &action.params);
        for param in
            params.filter(|param| is_tangled && param.kind.is_numeric() && !self.is_spent())
        {
            let mut others = space.clone();
            let points = plain_points(param, &others.take_values(&param.name));
            others.find(budget / (points.len() + MOST_BISECTIONS) / 2, |probe| {
                bisect(&points, |value| {
                    try_out(&probe.with(&param.name, param.spell(value)))
                });
                self.is_spent()
            });
        }
        seeds
    }

    /// The whole grid if the budget allows; else a sample of it, and small steps from each call that differs.
    pub(super) fn unmask(
        &self,
        space: &Space,
        changed: &Rules,
        mut seeds: Differences,
        budget: usize,
    ) -> Differences {
        let (mut found, mut random) = (IndexMap::new(), fastrand::Rng::with_seed(11));
        let is_whole = space.size() <= budget;
        space.find(if is_whole { budget } else { budget / 3 }, |probe| {
            keep(&mut found, self.pair(probe, None), probe, &mut random);
            self.is_spent()
        });
        for probe in seeds.values().flatten() {
            keep(&mut found, self.pair(probe, None), probe, &mut random);
        }
        for (pair, probes) in &seeds {
            if !found.contains_key(pair) {
                let unmasked = self.climb(space, changed, *pair, probes, budget / 6 / seeds.len());
                found.extend(unmasked.map(|probe| (*pair, vec![probe])));
            }
        }
        for _ in (0..budget / 2).take_while(|_| !is_whole && !self.is_spent()) {
            let pool = if found.is_empty() || !seeds.is_empty() && random.bool() {
                &mut seeds
            } else {
                &mut found
            };
            let probes = pool
                .get_index(random.usize(..pool.len().max(1)))
                .map(|(_, probes)| probes);
            let probe = nudged(
                probes
                    .and_then(|probes| random.choice(probes))
                    .unwrap_or(&space.base),
                space,
                &mut random,
            );
            keep(&mut found, self.pair(&probe, None), &probe, &mut random);
        }
        found
    }

    /// Steps from a masked difference towards calls on which fewer rules fire, until it shows.
    fn climb(
        &self,
        space: &Space,
        changed: &Rules,
        pair: Pair,
        seeds: &[Probe],
        steps: usize,
    ) -> Option<Probe> {
        let firing = |probe: &Probe| {
            let run = self.labs[1].run(probe, None);
            run.decision().map_or(0, |it| {
                it.runs
                    .iter()
                    .filter(|run| run.result.outcome() > Outcome::Pass)
                    .count()
            })
        };
        let mut random = fastrand::Rng::with_seed(13);
        let (mut fewest, mut best) = seeds
            .iter()
            .map(|seed| (firing(seed), seed.clone()))
            .min_by_key(|(count, _)| *count)?;
        for _ in (0..steps).take_while(|_| !self.is_spent()) {
            let probe = nudged(&best, space, &mut random);
            if self.pair(&probe, Some(changed)) != pair {
                continue;
            }
            match firing(&probe) {
                count if count > fewest => {}
                _ if self.pair(&probe, None) == pair => return Some(probe),
                count => (fewest, best) = (count, probe),
            }
        }
        None
    }
}

/// With up to three axes set at random.
fn nudged(probe: &Probe, space: &Space, random: &mut fastrand::Rng) -> Probe {
    let mut probe = probe.clone();
    for _ in 0..random.usize(1..=3) {
        if let Some(axis) = random.choice(&space.axes) {
            axis.set(&mut probe, random.usize(..axis.len()));
        }
    }
    probe
}

/// In rising order, up to the largest that the gate reads as it is.
fn plain_points(param: &Param, sent: &[crate::document::Json]) -> Vec<f64> {
    let largest = sent
        .first()
        .map(|_| FIRST_MILLION.floor() / values::scale(param.kind));
    let numbers = sent
        .iter()
        .filter_map(|sent| number_of(param, Some(sent)))
        .chain(largest);
    let mut points: Vec<f64> = numbers
        .filter(|it| param.admits(*it) && values::is_plain(param.kind, *it))
        .collect();
    points.sort_by(f64::total_cmp);
    points
}

/// Closes in on each boundary that both sides cross between the same two points, in case they cross it apart.
fn bisect(points: &[f64], mut try_out: impl FnMut(f64) -> Pair) {
    let pairs: Vec<(f64, Pair)> = points
        .iter()
        .map(|point| (*point, try_out(*point)))
        .collect();
    for ends in pairs.windows(2).filter(|ends| ends[0].1 != ends[1].1) {
        let (mut low, mut high) = (ends[0].0, ends[1].0);
        for _ in 0..MOST_BISECTIONS {
            let middle = round_to_digits(low.midpoint(high), 6);
            match try_out(middle) {
                pair if pair[0] != pair[1] || middle <= low || middle >= high => break,
                pair if pair == ends[0].1 => low = middle,
                _ => high = middle,
            }
        }
    }
}

/// Keeps the first call that shows each difference, and a changing sample of the later ones. Gives `pair` back.
fn keep(pool: &mut Differences, pair: Pair, probe: &Probe, random: &mut fastrand::Rng) -> Pair {
    if pair[0] != pair[1] {
        match pool.entry(pair).or_default() {
            probes if probes.len() < 48 => probes.push(probe.clone()),
            probes if random.u8(..16) == 0 => probes[random.usize(1..48)] = probe.clone(),
            _ => {}
        }
    }
    pair
}
