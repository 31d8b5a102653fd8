//! Comparing two versions, with what was renamed compared with what it was.

use super::{PolicyDiff, Snapshot};
use crate::analysis::diff::{Carried, Named, Rename, keeps_the_rules, likely_renames};
use crate::authoring::table::followed;
use crate::authoring::{Change, rename};
use crate::document::{DocKind, Edit};
use crate::engine::workspace::Workspace;
use crate::progress::Progress;

impl Snapshot {
    /// What behaves differently here than in `old`.
    pub fn diff_from(&self, old: &Self, progress: &Progress) -> PolicyDiff {
        let new = (&*self.workspace, &self.scoring);
        let (renamed, renames) = with_new_names(&old.workspace, &self.workspace, progress);
        let mut diff = PolicyDiff::between((&renamed, &old.scoring), new, progress);
        if renames.iter().any(|(_, carried)| carried.is_some()) {
            diff = PolicyDiff {
                account: diff.account,
                ..self.untold_diff_from(old, progress)
            };
        }
        diff.account.add_renames(renames);
        diff
    }

    /// As `diff_from`, for a decision that the program makes itself.
    pub(super) fn untold_diff_from(&self, old: &Self, progress: &Progress) -> PolicyDiff {
        PolicyDiff::untold(
            (&old.workspace, &old.scoring),
            (&self.workspace, &self.scoring),
            progress,
        )
    }
}

/// The old version as it would be had its author made the renames and nothing else.
fn with_new_names(
    old: &Workspace,
    new: &Workspace,
    progress: &Progress,
) -> (Workspace, Vec<(Rename, Option<Carried>)>) {
    let mut renamed = old.clone();
    let mut done: Vec<(Rename, Option<Carried>)> = Vec::new();
    while !progress.is_cancelled() {
        let mut likely = likely_renames(&renamed, new).into_iter();
        let Some(rename) = likely.find(|it| done.iter().all(|(tried, _)| tried != it)) else {
            break;
        };
        let after = carry_out(&renamed, &rename, new);
        let carried = after.as_ref().map(|after| Carried {
            keyword: changed_keyword(&rename, &renamed, after),
            scenarios: count_edited(DocKind::Scenarios, &renamed, after),
            guarantees: count_edited(DocKind::Guarantees, &renamed, after),
        });
        done.push((rename, carried));
        renamed = after.unwrap_or(renamed);
    }
    (renamed, done)
}

/// None if some rule would not do under the new name what it did under the old.
fn carry_out(old: &Workspace, rename: &Rename, new: &Workspace) -> Option<Workspace> {
    let edited = |workspace: &Workspace, edits: &[Edit]| {
        workspace.recompile(&workspace.documents.edited(edits))
    };
    let old = edited(old, &Vec::from_iter(kept_keyword(old, rename, new)));
    let change = change_for(&old, rename)?;
    // Rows of an earlier release keep their text, since compiling them again would be an edit of its own.
    let ways = [followed(&old, change.clone()), change];
    let mut results = ways.iter().map(|way| edited(&old, &way.edits));
    results.find(|it| !it.is_refused() && keeps_the_rules(&old, it))
}

/// Spells out the keyword that an action had by its old name, if the new version keeps it.
fn kept_keyword(old: &Workspace, rename: &Rename, new: &Workspace) -> Option<Edit> {
    let (before, after) = old.action(&rename.old).zip(new.action(&rename.new))?;
    let is_spelt_out = !new
        .documents
        .text(&after.at.key("relation_type"))
        .is_empty();
    if rename.named != Named::Action || !is_spelt_out {
        return None;
    }
    Some(Edit::set(before.at.key("relation_type"), &*before.keyword))
}

fn change_for(workspace: &Workspace, Rename { named, old, new }: &Rename) -> Option<Change> {
    Some(match named {
        Named::Action => rename::action(workspace, &workspace.action(old)?.at, new),
        Named::Param { action } => {
            let action = workspace.action(action)?;
            rename::param(workspace, &action.at, &action.param(old)?.at, new)
        }
        Named::Value { action, param } => {
            let action = workspace.action(action)?;
            let param = action.param(param)?;
            let index = param.values.iter().position(|it| it == old)?;
            rename::enum_value(workspace, &action.at, &param.at, index, new)
        }
        Named::Role => rename::role(workspace, old, new),
        Named::State { object_type } => {
            let machine = workspace.machines.get(object_type)?;
            let index = machine.states.iter().position(|it| it == old)?;
            rename::state(
                workspace,
                object_type,
                &machine.at.key("states").index(index),
                new,
            )
        }
    })
}

fn changed_keyword(rename: &Rename, before: &Workspace, after: &Workspace) -> Option<[String; 2]> {
    let (before, after) = before.action(&rename.old).zip(after.action(&rename.new))?;
    if rename.named != Named::Action || before.keyword == after.keyword {
        return None;
    }
    Some([before, after].map(|it| it.keyword.to_string()))
}

/// Of the scenarios, or of the guarantees.
fn count_edited(kind: DocKind, before: &Workspace, after: &Workspace) -> usize {
    let [before, after] = [before, after].map(|it| it.documents.items(&kind.key(kind.name())));
    before
        .iter()
        .zip(after)
        .filter(|(old, new)| old.1.to_json() != new.1.to_json())
        .count()
}
