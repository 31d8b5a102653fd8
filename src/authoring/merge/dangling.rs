//! Whether a merge leaves a reference to a name that is gone, though no two edits were in conflict.

use std::collections::HashSet;

use crate::analysis::findings::reading::{self, RuleLints};
use crate::analysis::findings::{Finding, Key};
use crate::document::{DocKind, Documents};
use crate::engine::diagnostic::Code;
use crate::engine::workspace::Workspace;

/// A document of `merged` that refers to something missing, though neither `step` nor `current` did.
pub fn newly_dangling(
    merged: &Documents,
    step: &Documents,
    current: &Workspace,
) -> Option<DocKind> {
    let merged = current.recompile(merged);
    let step = current.recompile(step);
    if quotes_lost_name(&merged, &step, current) {
        return Some(DocKind::Rules);
    }
    let found = unknown_names(&merged);
    if found.is_empty() {
        return None;
    }
    let old = [unknown_names(current), unknown_names(&step)].concat();
    let old: HashSet<(Code, &Key)> = old.iter().map(|it| (it.code, &it.key)).collect();
    let new = found.iter().find(|it| !old.contains(&(it.code, &it.key)))?;
    Some(new.at.doc)
}

/// Rule text may quote any name, so `provenance == "action:Approve"` is no finding once Approve is gone. The rule
/// just never fires.
fn quotes_lost_name(merged: &Workspace, step: &Workspace, current: &Workspace) -> bool {
    let lost = &catalog_names(current) - &catalog_names(merged);
    let foreign = &conditions(merged) - &conditions(step);
    (foreign.iter()).any(|condition| lost.iter().any(|name| has_word(condition, name)))
}

fn conditions(workspace: &Workspace) -> HashSet<&str> {
    let rules = workspace.policy.iter().flat_map(|policy| &policy.rules);
    rules.map(|rule| &*rule.condition.text).collect()
}

/// Each as a rule would quote it.
fn catalog_names(workspace: &Workspace) -> HashSet<String> {
    let mut names = HashSet::new();
    for action in workspace.actions() {
        names.extend([action.name.clone(), action.keyword.to_string()]);
        names.extend(action.policy_ref.as_deref().map(str::to_owned));
        for param in &action.params {
            names.insert(format!("{}=", param.name));
            names.extend(param.values.iter().map(|it| format!("{}={it}", param.name)));
        }
    }
    names.remove("");
    names
}

fn has_word(text: &str, name: &str) -> bool {
    let is_in_word = |it: char| it.is_alphanumeric() || it == '_';
    text.match_indices(name).any(|(start, _)| {
        let before = &text[..start];
        let after = &text[start + name.len()..];
        !before.ends_with(is_in_word) && (name.ends_with('=') || !after.starts_with(is_in_word))
    })
}

fn unknown_names(workspace: &Workspace) -> Vec<Finding> {
    const CODES: [Code; 4] = [
        Code::Refused,
        Code::RuleBroken,
        Code::UnknownReference,
        Code::UnknownValue,
    ];
    let mut findings = reading::read(workspace, &RuleLints::of(workspace)).sorted();
    findings.retain(|finding| CODES.contains(&finding.code));
    findings
}
