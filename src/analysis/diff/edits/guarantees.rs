//! The guarantees that were edited, and whether each still promises all that it did.

use crate::analysis::diff::notes::GuaranteeFate;
use crate::analysis::guarantee::{self, Guarantee};
use crate::condition::{Condition, Op, Pattern};
use crate::document::DocKind;
use crate::engine::workspace::Workspace;

#[derive(Clone, Debug)]
pub struct GuaranteeEdit {
    /// None is a version that does not have it, or in which it cannot be read.
    pub versions: [Option<GuaranteeVersion>; 2],
    /// None if all that it promised is still promised.
    pub loss: Option<GuaranteeFate>,
}

#[derive(Clone, Debug, PartialEq)]
pub struct GuaranteeVersion {
    pub name: String,
    /// What is checked, whatever its name says.
    pub sentence: String,
}

pub fn edits(old: &Workspace, new: &Workspace) -> Vec<GuaranteeEdit> {
    let (before, current) = (guarantees_of(old), guarantees_of(new));
    let version = |guarantee: &Guarantee, workspace: &Workspace| GuaranteeVersion {
        name: guarantee.name.clone(),
        sentence: guarantee.sentence(workspace),
    };
    let mut come = Vec::from_iter(current.iter().filter(|it| !before.contains(it)));
    let gone = Vec::from_iter(before.iter().filter(|it| !current.contains(it)));
    let mut edits = Vec::new();
    for guarantee in &gone {
        let namesake = come.iter().position(|it| it.name == guarantee.name);
        let is_its_heir = |it: &&Guarantee| {
            it.calls.actions == guarantee.calls.actions
                && gone.iter().all(|old| old.name != it.name)
        };
        let heir = namesake
            .or_else(|| come.iter().position(is_its_heir))
            .map(|at| come.remove(at));
        let loss = match heir {
            _ if current.iter().any(|it| implies(it, guarantee)) => None,
            Some(_) => Some(GuaranteeFate::Weakened),
            None => Some(fate_of(&guarantee.name, new, &current)),
        };
        edits.push(GuaranteeEdit {
            versions: [
                Some(version(guarantee, old)),
                heir.map(|it| version(it, new)),
            ],
            loss,
        });
    }
    edits.extend(come.into_iter().map(|it| GuaranteeEdit {
        versions: [None, Some(version(it, new))],
        loss: None,
    }));
    edits
}

pub fn guarantees_of(workspace: &Workspace) -> Vec<Guarantee> {
    guarantee::read(workspace)
        .readable
        .into_iter()
        .map(|(_, guarantee)| guarantee)
        .collect()
}

pub fn fate_of(name: &str, new: &Workspace, readable: &[Guarantee]) -> GuaranteeFate {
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
pub fn implies(strong: &Guarantee, weak: &Guarantee) -> bool {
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
