//! A change as the edits that its author made. Nothing here asks the prover.

mod coverage;
pub mod guarantees;
mod rules;

use std::sync::Arc;

use indexmap::IndexSet;

pub use guarantees::GuaranteeEdit;
pub use rules::{RuleEdit, RuleVersion};

use super::fields::{FieldEdit, Part};
use super::notes::Note;
use super::renames::{Carried, Rename};
use crate::document::DocKind;
use crate::engine::coerce::Param;
use crate::engine::workspace::{Action, Workspace};

/// More edited rows than this in one table are one edit, whose effects are not told row by row.
const ROWS_TOLD_APART: usize = 8;

#[derive(Clone, Debug)]
pub enum PolicyEdit {
    /// With nothing carried, the two could not be compared, and are also told as one removed and one new.
    Renamed(Rename, Option<Carried>),
    NewAction {
        action: Arc<Action>,
        /// Who may invoke it. None is anyone.
        roles: Option<Vec<String>>,
        rules: Vec<RuleVersion>,
    },
    RemovedAction(String),
    Rule(RuleEdit),
    Table {
        action: String,
        rows: Vec<RuleEdit>,
    },
    /// The text of the action's rules differs, and its rows read as before.
    RuleText {
        action: String,
    },
    Param {
        action: String,
        /// None is a version that does not have it.
        versions: Box<[Option<Param>; 2]>,
        /// Its new choices that no rule names.
        untested: Vec<String>,
    },
    Guarantee(GuaranteeEdit),
    /// By name.
    Scenarios {
        added: Vec<String>,
        edited: Vec<String>,
        removed: Vec<String>,
    },
    /// An edit of grants, moves, webhooks or the like, which a note says in full.
    Noted(Box<Note>),
    /// Any other.
    Field(FieldEdit),
    /// Stands for the edits together, where no single one accounts for a change.
    Together,
}

/// `notes` are those that come of reading the two versions.
pub fn between(sides: [&Workspace; 2], fields: &[FieldEdit], notes: &[Note]) -> Vec<PolicyEdit> {
    let [old, new] = sides;
    let is_kept = |name: &String| sides.iter().all(|it| it.action(name).is_some());
    let changed_rules = rules::between(sides);
    let mut edits = Vec::from_iter(
        guarantees::edits(old, new)
            .into_iter()
            .map(PolicyEdit::Guarantee),
    );
    for action in new.actions().filter(|it| !is_kept(&it.name)) {
        edits.push(new_action(new, action, &changed_rules.edits));
    }
    let removed = old.actions().filter(|it| !is_kept(&it.name));
    edits.extend(removed.map(|it| PolicyEdit::RemovedAction(it.name.clone())));
    let params = params(old, new);
    let mut rule_edits = changed_rules.edits;
    rule_edits.retain(|it| it.actions.is_empty() || it.actions.iter().any(is_kept));
    let mut rewritten = changed_rules.rewritten;
    // A guard follows its action's rows and params.
    let is_explained = |name: &String| {
        rule_edits.iter().any(|it| it.actions.contains(name))
            || params
                .iter()
                .any(|it| matches!(it, PolicyEdit::Param { action, .. } if action == name))
    };
    rewritten.extend(
        changed_rules
            .guarded_anew
            .into_iter()
            .filter(|it| !is_explained(it)),
    );
    edits.extend(by_table(rule_edits));
    edits.extend(params);
    edits.extend(
        rewritten
            .into_iter()
            .filter(is_kept)
            .map(|action| PolicyEdit::RuleText { action }),
    );
    for mut note in notes.iter().cloned() {
        match &mut note {
            // The edited fields give the numbers.
            Note::Quotas { .. } => continue,
            Note::Grants { actions, .. } => {
                actions.retain(is_kept);
                if actions.is_empty() {
                    continue;
                }
            }
            _ => {}
        }
        edits.push(PolicyEdit::Noted(note.into()));
    }
    edits.extend(scenarios(fields));
    let rest = Vec::from_iter(
        fields
            .iter()
            .filter(|it| edits.is_empty() || !coverage::is_told(it, &edits)),
    );
    edits.extend(rest.into_iter().cloned().map(PolicyEdit::Field));
    edits
}

fn new_action(workspace: &Workspace, action: &Arc<Action>, rules: &[RuleEdit]) -> PolicyEdit {
    let roles = workspace.roles.as_ref().map(|roles| {
        let granted = roles
            .keys()
            .filter(|role| workspace.may_invoke(Some(role), &action.name));
        granted.cloned().collect()
    });
    let own = rules.iter().filter(|it| it.actions.contains(&action.name));
    PolicyEdit::NewAction {
        action: action.clone(),
        roles,
        rules: own.filter_map(|it| it.versions[1].clone()).collect(),
    }
}

fn by_table(rules: Vec<RuleEdit>) -> Vec<PolicyEdit> {
    let mut tables: indexmap::IndexMap<Vec<String>, Vec<RuleEdit>> = Default::default();
    for rule in rules {
        tables.entry(rule.actions.clone()).or_default().push(rule);
    }
    let mut edits = Vec::new();
    for (actions, rows) in tables {
        match &actions[..] {
            [action] if rows.len() > ROWS_TOLD_APART => edits.push(PolicyEdit::Table {
                action: action.clone(),
                rows,
            }),
            _ => edits.extend(rows.into_iter().map(PolicyEdit::Rule)),
        }
    }
    edits
}

fn params(old: &Workspace, new: &Workspace) -> Vec<PolicyEdit> {
    let rule_text = new.gate().map_or("", |it| &it.text);
    let mut edits = Vec::new();
    for (before, after) in old
        .actions()
        .filter_map(|it| Some((it, new.action(&it.name)?)))
    {
        let all = before.params.iter().chain(&after.params);
        for name in IndexSet::<_>::from_iter(all.map(|it| &it.name)) {
            let versions = [before, after].map(|it| it.param(name).cloned());
            if versions[0] == versions[1] {
                continue;
            }
            let mut untested = Vec::new();
            if let [Some(old), Some(new)] = &versions {
                let added = new.values.iter().filter(|it| !old.values.contains(it));
                untested.extend(
                    added
                        .filter(|it| {
                            !rule_text.contains(*it) && after.to_param.as_ref() != Some(name)
                        })
                        .cloned(),
                );
            }
            edits.push(PolicyEdit::Param {
                action: after.name.clone(),
                versions: versions.into(),
                untested,
            });
        }
    }
    edits
}

fn scenarios(fields: &[FieldEdit]) -> Option<PolicyEdit> {
    let [mut added, mut edited, mut removed] = [(); 3].map(|()| IndexSet::new());
    for field in fields.iter().filter(|it| it.document == DocKind::Scenarios) {
        match (&field.path[..], &field.values) {
            ([_, Part::Name(name)], [None, _]) => _ = added.insert(name.clone()),
            ([_, Part::Name(name)], [_, None]) => _ = removed.insert(name.clone()),
            ([_, Part::Name(name), ..], _) => _ = edited.insert(name.clone()),
            // The whole file or list comes or goes, or two scenarios share a name.
            ([] | [Part::Name(_)], values) => {
                let [old, new] = values.each_ref().map(|value| {
                    let list = value.as_ref().map(|it| it.get("scenarios").unwrap_or(it));
                    Vec::from_iter(list.and_then(|it| it.as_array()).into_iter().flatten())
                });
                let name = |it: &&crate::document::Json| {
                    it["name"].as_str().unwrap_or_default().to_owned()
                };
                added.extend(new.iter().filter(|it| !old.contains(it)).map(name));
                removed.extend(old.iter().filter(|it| !new.contains(it)).map(name));
            }
            _ => {}
        }
    }
    let [added, edited, removed] = [added, edited, removed].map(Vec::from_iter);
    if added.is_empty() && edited.is_empty() && removed.is_empty() {
        return None;
    }
    Some(PolicyEdit::Scenarios {
        added,
        edited,
        removed,
    })
}
