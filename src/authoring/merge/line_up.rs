//! Finding which items of three versions of a list are the same item, and the order that they end up in.

use std::collections::{HashMap, HashSet};

use super::{Clash, Keep, Merger, Sides};

pub trait Item {
    /// What tells it from the others in its list.
    fn key(&self) -> &str;

    /// Whether `other`, which took its place under another key, is this item edited.
    fn became(&self, other: &Self) -> bool;
}

/// A key, and how many earlier items have it too.
type Identity<'a> = (&'a str, usize);

fn identities<T: Item>(items: &[T]) -> Vec<Identity<'_>> {
    let mut seen: HashMap<&str, usize> = HashMap::new();
    let numbered = items.iter().map(|item| {
        let count = seen.entry(item.key()).or_default();
        *count += 1;
        (item.key(), *count - 1)
    });
    numbered.collect()
}

/// For each item of `side`, the position in `base` of the item that it was.
///
/// Items are matched by key first. One that is left over may be a rename of an item that went missing from the same
/// place: from `[A, B, C]` to `[A, X, C]`, X was B if B `became` X.
pub fn origins<T: Item>(base: &[T], side: &[T]) -> Vec<Option<usize>> {
    let positions: HashMap<_, _> = identities(base).into_iter().zip(0..).collect();
    let mut origins: Vec<Option<usize>> = (identities(side).iter())
        .map(|identity| positions.get(identity).copied())
        .collect();
    let mut taken: HashSet<usize> = origins.iter().flatten().copied().collect();
    let mut next = 0;
    for (item, origin) in side.iter().zip(&mut origins) {
        if origin.is_none() {
            let mut gone = (next..base.len()).take_while(|at| !taken.contains(at));
            *origin = gone.find(|at| base[*at].became(item));
            taken.extend(*origin);
        }
        next = origin.map_or(next, |at| at + 1);
    }
    origins
}

/// One item through all three versions.
#[derive(Clone, Copy, PartialEq, Eq, Hash)]
enum Row<'a> {
    Old(usize),
    New(Identity<'a>),
}

/// The row of each item, on our side and on theirs.
fn rows<T: Item>(lists: Sides<&[T]>) -> [Vec<Row<'_>>; 2] {
    let sides = [lists.ours, lists.theirs].map(|side| {
        let origins = origins(lists.base, side);
        identities(side)
            .into_iter()
            .zip(origins)
            .collect::<Vec<_>>()
    });
    [(&sides[0], &sides[1]), (&sides[1], &sides[0])].map(|(own, other)| {
        let other: HashMap<_, _> = other.iter().copied().collect();
        // If we renamed B to X and they added an X, following the rename would give two Xs. So ours counts as new too.
        let row = |(identity, origin): &(_, Option<usize>)| match other.get(identity) {
            Some(theirs) if theirs != origin => Row::New(*identity),
            _ => origin.map_or(Row::New(*identity), Row::Old),
        };
        own.iter().map(row).collect()
    })
}

impl Merger<'_> {
    /// Every item that either side has, in the merged order. Where the order means something, `name` words an item
    /// for the question of whose order to keep.
    pub(super) fn line_up<'a, T: Item>(
        &mut self,
        lists: Sides<&'a [T]>,
        name: Option<fn(&T) -> String>,
    ) -> Vec<Sides<Option<&'a T>>> {
        let [ours, theirs] = rows(lists);
        let in_ours: HashMap<Row, &T> = ours.iter().copied().zip(lists.ours).collect();
        let in_theirs: HashMap<Row, &T> = theirs.iter().copied().zip(lists.theirs).collect();
        let in_base = |row: &Row| match row {
            Row::Old(at) => lists.base.get(*at),
            Row::New(_) => None,
        };
        let base: Vec<Row> = (0..lists.base.len()).map(Row::Old).collect();
        let all = Sides { base, ours, theirs };
        let is_in_all = |row: &&Row| {
            in_base(row).is_some() && in_ours.contains_key(row) && in_theirs.contains_key(row)
        };
        let orders = (all.as_ref()).map(|rows| rows.iter().filter(is_in_all).collect::<Vec<_>>());
        let lead = match (orders.settled(), name) {
            (Some(keep), _) => keep,
            (None, None) => Keep::Theirs,
            (None, Some(name)) => {
                let names =
                    |rows: Vec<&Row>| rows.into_iter().filter_map(in_base).map(name).collect();
                self.ask(Clash::Order, orders.map(|rows| Some(names(rows))))
            }
        };
        let order = match lead {
            Keep::Theirs => interleaved(&all.theirs, &all.ours),
            Keep::Ours | Keep::Both => interleaved(&all.ours, &all.theirs),
        };
        let sides = |row: &Row| Sides {
            base: in_base(row),
            ours: in_ours.get(row).copied(),
            theirs: in_theirs.get(row).copied(),
        };
        order.iter().map(sides).collect()
    }
}

/// `lead`, with the rows that only `other` has put in after the shared row that they follow there.
///
/// What `lead` added at the same place comes first: `[A, X, B]` and `[A, Y, B]` give `[A, X, Y, B]`.
fn interleaved<'a>(lead: &[Row<'a>], other: &[Row<'a>]) -> Vec<Row<'a>> {
    let (in_lead, in_other): (HashSet<_>, HashSet<_>) =
        (lead.iter().collect(), other.iter().collect());
    let mut followers: HashMap<Option<Row>, Vec<Row>> = HashMap::new();
    let mut last_shared = None;
    for row in other {
        if in_lead.contains(row) {
            last_shared = Some(*row);
        } else {
            followers.entry(last_shared).or_default().push(*row)
        }
    }
    let mut order = Vec::new();
    let mut last_shared = None;
    for row in lead {
        if in_other.contains(row) {
            order.extend(followers.remove(&last_shared).unwrap_or_default());
            last_shared = Some(*row);
        }
        order.push(*row);
    }
    order.extend(followers.remove(&last_shared).unwrap_or_default());
    order
}
