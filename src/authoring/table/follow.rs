//! Keeps compiled rules saying the same when the catalog changes under them.

use std::collections::{HashMap, HashSet};

use super::naming::is_outdated;
use super::place::Placing;
use super::{blocks_of, rewritten};
use crate::authoring::Change;
use crate::condition::blocks::{Block, switched};
use crate::condition::compile::Note;
use crate::condition::recover::{Entry, Origin, Reader, row_of};
use crate::condition::{Condition, Op, Subject};
use crate::document::{DocKind, Edit, Json};
use crate::engine::coerce::{Kind, Param};
use crate::engine::workspace::{Action, Workspace};
use crate::words::list_of;

/// The change, with the edits that make compiled rules follow whatever it does to the catalog.
///
/// It compares the catalog before and after, so it does not matter which view or fix made the change.
pub fn followed(before: &Workspace, mut change: Change) -> Change {
    let has_compiled_rules = (before.policy.as_ref()).is_some_and(|it| it.text.contains("row:"));
    let touches_catalog = change
        .edits
        .iter()
        .any(|it| it.document() == DocKind::Actions);
    let replaces_rules = |edit: &Edit| matches!(edit, Edit::Replace(DocKind::Rules, _));
    if !has_compiled_rules || !touches_catalog || change.edits.iter().any(replaces_rules) {
        return change;
    }
    let mut after = before.recompile(&before.documents.edited(&change.edits));
    let [old_names, new_names] =
        [before, &after].map(|it| Vec::from_iter(it.catalog.actions.keys().cloned()));
    for old in before.actions() {
        let new = successor(&old.name, &old_names, &new_names).and_then(|it| after.action(it));
        let Some(new) = new.filter(|new| !looks_the_same(old, new)) else {
            continue;
        };
        let (edits, remarks) = follow(before, old, &after, new);
        after = after.recompile(&after.documents.edited(&edits));
        change.edits.extend(edits);
        let remarks: Vec<String> = change.remark.take().into_iter().chain(remarks).collect();
        change.remark = (!remarks.is_empty()).then(|| remarks.join(" "));
    }
    change
}

fn looks_the_same(old: &Action, new: &Action) -> bool {
    (&old.name, &old.effect, &old.params) == (&new.name, &new.effect, &new.params)
}

/// The same name if it is still there, or else a new name that stands in its place.
fn successor<'a>(name: &str, old: &[String], new: &'a [String]) -> Option<&'a String> {
    new.iter().find(|it| *it == name).or_else(|| {
        let in_its_place = new.get(old.iter().position(|it| it == name)?)?;
        (old.len() == new.len() && !old.contains(in_its_place)).then_some(in_its_place)
    })
}

/// What became of a row.
enum Fate {
    Lives(Vec<Condition>),
    /// No call can meet it, since a param or all its values are gone.
    Gone,
    /// Its numbers are now in other units, or none.
    Stranded,
}

fn follow(
    before: &Workspace,
    old: &Action,
    after: &Workspace,
    new: &Action,
) -> (Vec<Edit>, Vec<String>) {
    let old_blocks = blocks_of(before);
    let old_entries = Reader::new(before, old).entries(&old_blocks);
    let noted = old_entries
        .iter()
        .filter(|it| it.origin == Origin::Guard || it.note.is_some() && it.row.is_some());
    let noted: HashMap<&str, &Entry> = noted
        .map(|it| (&*old_blocks[it.block].rule.name, it))
        .collect();
    let blocks = blocks_of(after);
    let mut entries = Reader::new(after, new).entries(&blocks);
    let (mut gone, mut stranded, mut misnamed) = (Vec::new(), Vec::new(), HashSet::new());
    for (index, block) in blocks.iter().enumerate() {
        // A rule whose note has changed was written for the new catalog.
        let is_untouched = |it: &&&Entry| it.note == Note::in_text(&block.text);
        let Some(was) = noted.get(&*block.rule.name).filter(is_untouched) else {
            continue;
        };
        let when = was.row.as_ref().map_or(&[][..], |row| &row.when);
        entries.retain(|entry| entry.block != index);
        match fate(when, old, new) {
            _ if was.origin == Origin::Guard => entries.push(Entry {
                block: index,
                ..(*was).clone()
            }),
            Fate::Lives(when) => {
                let row = row_of(block, when);
                let mut rows = was.row.iter().zip(&row);
                misnamed.extend(
                    rows.any(|(old, new)| is_outdated(old, new))
                        .then_some(index),
                );
                entries.push(Entry {
                    block: index,
                    row,
                    ..(*was).clone()
                });
            }
            Fate::Gone if block.is_on => gone.push(index),
            Fate::Gone => {}
            Fate::Stranded => stranded.push(index),
        }
    }
    entries.sort_by_key(|entry| entry.block);
    let names = |list: &[usize]| {
        list_of(
            list.iter().map(|it| format!("'{}'", blocks[*it].rule.name)),
            "and",
        )
    };
    let could_not = |what: String| {
        format!("{what} could not follow this change, and may no longer do what was meant.")
    };
    let mut remarks = Vec::from_iter((!stranded.is_empty()).then(|| could_not(names(&stranded))));
    if !stranded.is_empty() && old_entries.iter().any(|entry| entry.is_in_order) {
        return (Vec::new(), remarks);
    }
    let mut placing = Placing::new(after, new, &blocks, &entries);
    (placing.is_stale, placing.misnamed) = (true, misnamed);
    let mut edits = match placing.finish() {
        Ok(written) => {
            remarks.extend(written.adjustments.iter().map(ToString::to_string));
            written.edits
        }
        Err(refusal) => {
            remarks.push(format!(
                "{} {refusal}",
                could_not(format!("The table of {}", new.name))
            ));
            return (Vec::new(), remarks);
        }
    };
    if !gone.is_empty() {
        remarks.push(format!(
            "No call can meet {} any more, so that is switched off.",
            names(&gone)
        ));
        let now = after.recompile(&after.documents.edited(&edits));
        edits.extend(switch_off(
            &now,
            gone.iter().map(|it| &blocks[*it]).collect(),
        ));
    }
    (edits, remarks)
}

fn switch_off(workspace: &Workspace, rules: Vec<&Block>) -> Option<Edit> {
    let blocks = blocks_of(workspace);
    rewritten(workspace, &blocks, |rewrite| {
        for (index, block) in blocks.iter().enumerate() {
            if rules.iter().any(|it| it.rule.name == block.rule.name) {
                rewrite.replace(index, switched(&block.text, false));
            }
        }
    })
}

fn fate(when: &[Condition], old: &Action, new: &Action) -> Fate {
    let [old_names, new_names] =
        [old, new].map(|it| Vec::from_iter(it.params.iter().map(|it| it.name.clone())));
    let renamed = |subject: &Subject| match subject {
        Subject::Argument(name) => Some(Subject::Argument(
            successor(name, &old_names, &new_names)?.clone(),
        )),
        other => Some(other.clone()),
    };
    let param = |action: &Action, subject: &Subject| match subject {
        Subject::Argument(name) => action.param(name).cloned(),
        _ => None,
    };
    let mut kept = Vec::new();
    for condition in when {
        let Some(moved) = condition.with_subjects(&renamed) else {
            if condition.op == Op::Absent {
                continue;
            }
            return Fate::Gone;
        };
        match param(old, &condition.subject).zip(param(new, &moved.subject)) {
            Some((old, new)) => match with_values(moved, &old, &new) {
                Fate::Lives(conditions) => kept.extend(conditions),
                other => return other,
            },
            None => kept.push(moved),
        }
    }
    Fate::Lives(kept)
}

fn with_values(condition: Condition, old: &Param, new: &Param) -> Fate {
    let (op, is_text) = (condition.op, |kind: Kind| {
        kind.is_free_text() || kind == Kind::Enum
    });
    if old.kind != new.kind && !op.takes_nothing() && !(is_text(old.kind) && is_text(new.kind)) {
        return Fate::Stranded;
    }
    let names_values =
        matches!(op, Op::Equal | Op::NotEqual | Op::In | Op::NotIn) && condition.other.is_none();
    if !names_values || (old.kind, new.kind) != (Kind::Enum, Kind::Enum) {
        return Fate::Lives(vec![condition]);
    }
    let texts = condition.texts();
    let values = texts
        .iter()
        .filter_map(|it| successor(it, &old.values, &new.values));
    let values: Vec<Json> = values.map(|it| it.as_str().into()).collect();
    let (op, value) = match (&values[..], op) {
        ([], Op::Equal | Op::In) => return Fate::Gone,
        ([], _) => (Op::Present, Json::Null),
        ([only], Op::Equal | Op::NotEqual) => (op, only.clone()),
        _ => (op, values.into()),
    };
    Fate::Lives(vec![Condition {
        op,
        value,
        ..condition
    }])
}
