//! What a change does to the guarantees: those that it breaks, leaves unproved, weakens or removes.

use std::sync::LazyLock;

use super::notes::with_file_of;
use super::verdicts::AllChanges;
use super::{GuaranteeFate, Note, Version};
use crate::analysis::guarantee::{self, Guarantee, Standing, prove_with};
use crate::analysis::side_by_side::answer_all;
use crate::analysis::solver::Prover;
use crate::condition::{Condition, Op, Pattern, Subject};
use crate::document::DocKind;
use crate::engine::workspace::Workspace;
use crate::progress::Progress;

fn guarantees_of(workspace: &Workspace) -> Vec<Guarantee> {
    guarantee::read(workspace)
        .readable
        .into_iter()
        .map(|(_, guarantee)| guarantee)
        .collect()
}

/// The old guarantees count too, so that editing one along with the policy does not hush it.
pub fn on_guarantees(
    old: Version,
    new: Version,
    found: &AllChanges,
    progress: &Progress,
) -> Vec<Note> {
    let (before, current) = (guarantees_of(old.0), guarantees_of(new.0));
    let is_among =
        |all: &[Guarantee], one: &Guarantee| all.iter().any(|other| other.says_the_same_as(one));
    let kept = guarantees_of(&with_file_of(new.0, old.0, DocKind::Guarantees));
    let dropped = kept
        .iter()
        .filter(|it| !is_among(&current, it) && is_among(&before, it));
    let all = current
        .iter()
        .map(|it| (it, false))
        .chain(dropped.map(|it| (it, true)));
    let at_risk =
        Vec::from_iter(all.filter(|(it, _)| may_stand_otherwise(it, [old.0, new.0], found)));
    let provers = [old, new].map(|side| LazyLock::new(move || Prover::new(&[side])));
    let note = |(guarantee, is_dropped): &(&Guarantee, bool)| {
        let standing = |side: usize| prove_with(guarantee, &provers[side], progress);
        let name = guarantee.name.clone();
        match standing(1) {
            Standing::Broken(witness) if !matches!(standing(0), Standing::Broken(_)) => {
                Some(Note::GuaranteeBroken {
                    name,
                    is_dropped: *is_dropped,
                    witness: witness.requests(),
                })
            }
            Standing::Unknown(why)
                if matches!(standing(0), Standing::Holds | Standing::HoldsEmptily) =>
            {
                Some(Note::GuaranteeUnproved { name, why })
            }
            _ => None,
        }
    };
    let mut notes = Vec::from_iter(answer_all(&at_risk, note).into_iter().flatten());
    let lost = (before.iter()).filter(|old| !current.iter().any(|new| implies(new, old)));
    for Guarantee { name, .. } in lost {
        let says_so = |note: &Note| matches!(note, Note::GuaranteeBroken { name: broken, is_dropped: true, .. } if broken == name);
        if !notes.iter().any(says_so) {
            let (name, fate) = (name.clone(), fate_of(name, new.0, &current));
            notes.push(Note::GuaranteeLost { name, fate });
        }
    }
    notes.sort_by_key(|note| !matches!(note, Note::GuaranteeBroken { .. }));
    notes
}

/// If every call that it is about ends as before, whatever came first, then the same calls break it as before.
fn may_stand_otherwise(guarantee: &Guarantee, sides: [&Workspace; 2], found: &AllChanges) -> bool {
    let patterns = || {
        [&guarantee.calls]
            .into_iter()
            .chain(&guarantee.after)
            .chain(&guarantee.unless_after)
    };
    let mut subjects = patterns()
        .flat_map(|it| &it.when)
        .flat_map(Condition::subjects);
    // An object's state may differ though no verdict of these actions does.
    let asks_for_a_state = subjects.any(|it| *it == Subject::From);
    let actions = sides.into_iter().flat_map(Workspace::actions);
    let mut reached = actions.filter(|action| !found.leaves_alone(&action.name));
    reached.any(|action| asks_for_a_state || patterns().any(|it| it.covers(&action.name)))
}

fn fate_of(name: &str, new: &Workspace, readable: &[Guarantee]) -> GuaranteeFate {
    let list = new.documents.get(&DocKind::Guarantees.key("guarantees"));
    if readable.iter().any(|it| it.name == name) {
        GuaranteeFate::Weakened
    } else if list.is_some_and(|list| list.items().iter().any(|it| it.text("name") == name)) {
        GuaranteeFate::Unreadable
    } else {
        GuaranteeFate::Removed
    }
}

/// True only if whatever breaks `weak` also breaks `strong`. It may miss a subtle case, which a reviewer then sees.
fn implies(strong: &Guarantee, weak: &Guarantee) -> bool {
    let is_within = |narrow: &Option<Pattern>, wide: &Pattern| {
        narrow.as_ref().is_some_and(|it| includes(wide, it))
    };
    let starts_no_later = (strong.after.as_ref()).is_none_or(|wide| is_within(&weak.after, wide));
    let excuses_no_more = (strong.unless_after.as_ref()).is_none_or(|narrow| {
        (weak.unless_after.as_ref()).is_some_and(|wide| includes(wide, narrow))
    });
    includes(&strong.calls, &weak.calls)
        && weak.never.iter().all(|it| strong.never.contains(it))
        && starts_no_later
        && excuses_no_more
}

/// True only if every call that matches `narrow` matches `wide`.
fn includes(wide: &Pattern, narrow: &Pattern) -> bool {
    let has_its_actions = match &narrow.actions {
        Some(names) => names.iter().all(|name| wide.covers(name)),
        None => wide.actions.is_none(),
    };
    has_its_actions
        && (narrow.same_actor || !wide.same_actor)
        && (wide.when.iter()).all(|wide| narrow.when.iter().any(|it| follows_from(wide, it)))
}

/// `total > 100` follows from `total > 500`, and `region in (EU, US)` from `region == EU`.
fn follows_from(wide: &Condition, narrow: &Condition) -> bool {
    if wide.subject != narrow.subject || wide.other.is_some() || narrow.other.is_some() {
        return wide == narrow;
    }
    let (own, others) = (wide.constants(), narrow.constants());
    let all_meet = |op: Op| others.iter().all(|value| op.holds(value, &own));
    match (wide.op, narrow.op) {
        (_, Op::Equal | Op::In)
        | (Op::Greater | Op::AtLeast, Op::AtLeast)
        | (Op::Less | Op::AtMost, Op::AtMost) => all_meet(wide.op),
        (Op::Greater | Op::AtLeast, Op::Greater) => all_meet(Op::AtLeast),
        (Op::Less | Op::AtMost, Op::Less) => all_meet(Op::AtMost),
        (Op::NotEqual | Op::NotIn, Op::NotEqual | Op::NotIn) => {
            own.iter().all(|it| others.contains(it))
        }
        _ => wide == narrow,
    }
}
