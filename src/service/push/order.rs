//! The order in which a push sends its documents.
//!
//! A server has no transaction across documents, so calls meet every state between two steps, and a failed push
//! leaves one in place. No call may get a milder verdict there than it gets both before and after the push.

use std::collections::BTreeSet;

use serde::Serialize;

use super::Notice;
use super::risk::{Effort, Judge, Risk};
use crate::document::{DocKind, Json};
use crate::engine::summary::visible;
use crate::engine::workspace::Workspace;
use crate::progress::Progress;
use crate::service::Snapshot;

/// What restrains an action lands before the action does.
const USUAL_ORDER: [DocKind; 5] = [
    DocKind::Rules,
    DocKind::Rbac,
    DocKind::Lifecycle,
    DocKind::Ontology,
    DocKind::Actions,
];

/// One request to the server.
#[derive(Clone, Serialize)]
pub struct Step {
    pub document: DocKind,
    pub operation: Operation,
    /// None deletes the document.
    #[serde(skip)]
    pub body: Option<Json>,
}

#[derive(Clone, Copy, Debug, PartialEq, Serialize)]
#[serde(rename_all = "lowercase")]
pub enum Operation {
    Replace,
    Delete,
    /// Sends the live catalog without some of its actions. A later step sends the new one.
    Withdraw,
}

impl Step {
    pub fn is_final(&self) -> bool {
        self.operation != Operation::Withdraw
    }

    fn landing(document: DocKind, result: &Workspace) -> Self {
        let body = match document {
            DocKind::Rules => visible(result, document),
            _ => result.documents.body(document).map(|body| body.to_json()),
        };
        let operation = if body.is_some() {
            Operation::Replace
        } else {
            Operation::Delete
        };
        Self {
            document,
            operation,
            body,
        }
    }

    fn withdrawing(names: &BTreeSet<String>, live: &Workspace) -> Self {
        let mut catalog = visible(live, DocKind::Actions).unwrap_or_default();
        if let Some(actions) = catalog["actions"].as_array_mut() {
            actions.retain(|action| {
                action["name"]
                    .as_str()
                    .is_some_and(|name| !names.contains(name))
            });
        }
        Self {
            document: DocKind::Actions,
            operation: Operation::Withdraw,
            body: Some(catalog),
        }
    }
}

pub struct Route {
    pub steps: Vec<Step>,
    pub notices: Vec<Notice>,
}

/// One way to send the documents.
#[derive(Clone)]
struct Candidate {
    /// Actions to take off the live catalog first. If there are any, the catalog is last in `order`.
    withdrawn: BTreeSet<String>,
    order: Vec<DocKind>,
}

/// `ends` is the workspace before and after, as a server shows it. Nothing is judged of a result that cannot run.
pub fn choose(
    ends: &[Snapshot; 2],
    result: &Workspace,
    changed: &[DocKind],
    runs: bool,
    progress: &Progress,
) -> Route {
    let mut usual: Vec<DocKind> = USUAL_ORDER
        .into_iter()
        .filter(|kind| changed.contains(kind))
        .collect();
    usual.sort_by_key(|kind| *kind != DocKind::Actions && !result.documents[*kind].exists());
    let (chosen, unproved) = if runs {
        search(&usual, ends, &mut Judge::new(ends, progress))
    } else {
        (Candidate::plain(usual), BTreeSet::new())
    };
    let first = (!chosen.withdrawn.is_empty())
        .then(|| Step::withdrawing(&chosen.withdrawn, &ends[0].workspace));
    let rest = chosen.order.iter().map(|kind| Step::landing(*kind, result));
    let mut notices = Vec::new();
    let mut actions = Vec::from_iter(chosen.withdrawn);
    actions.retain(|name| result.action(name).is_some());
    if !actions.is_empty() {
        notices.push(Notice::Withdraws { actions });
    }
    if !unproved.is_empty() {
        let actions = Vec::from_iter(unproved);
        notices.push(Notice::OrderNotProved { actions });
    }
    Route {
        steps: first.into_iter().chain(rest).collect(),
        notices,
    }
}

/// The best way, with the actions for which it is not proved safe.
fn search(
    usual: &[DocKind],
    ends: &[Snapshot; 2],
    judge: &mut Judge,
) -> (Candidate, BTreeSet<String>) {
    let [before, after] = ends.each_ref().map(|end| &end.workspace);
    // Withdrawing these early costs nothing, since the push removes them anyway.
    let removed: BTreeSet<String> = (before.actions().map(|action| action.name.clone()))
        .filter(|name| after.action(name).is_none())
        .collect();
    let guards: Vec<DocKind> = (usual.iter().copied())
        .filter(|kind| *kind != DocKind::Actions)
        .collect();
    let catalog_last: Vec<Candidate> = (permutations(&guards).into_iter())
        .map(|guards| Candidate {
            withdrawn: removed.clone(),
            order: [guards, vec![DocKind::Actions]].concat(),
        })
        .collect();
    let mut candidates: Vec<Candidate> = permutations(usual)
        .into_iter()
        .map(Candidate::plain)
        .collect();
    if !removed.is_empty() {
        candidates.extend(catalog_last.clone());
    }
    // The diffs go to the orders that leave the fewest actions open.
    candidates.sort_by_cached_key(|it| it.risk(judge, Effort::Reading).unknown.len());
    if let Some(safe) = candidates.iter().find(|it| {
        it.risk(judge, Effort::Reading).is_none() || it.risk(judge, Effort::Diffing).is_none()
    }) {
        return (safe.clone(), BTreeSet::new());
    }
    let mut least_risky = |candidates: Vec<Candidate>| {
        (candidates.into_iter())
            .map(|candidate| (candidate.risk(judge, Effort::Diffing), candidate))
            .min_by_key(|(risk, _)| (risk.looser.len(), risk.unknown.len()))
            .unwrap_or((Risk::default(), Candidate::plain(usual.into())))
    };
    // A mere doubt is told, but is not worth taking an action away from its callers.
    let (risk, best) = least_risky(candidates);
    if risk.looser.is_empty() {
        return (best, risk.unknown);
    }
    let (Risk { looser, unknown }, mut best) = least_risky(catalog_last);
    let unproved = &unknown - &looser;
    best.withdrawn.extend(looser);
    (best, unproved)
}

impl Candidate {
    fn plain(order: Vec<DocKind>) -> Self {
        Self {
            withdrawn: BTreeSet::new(),
            order,
        }
    }

    /// That of all the states on the way.
    fn risk(&self, judge: &mut Judge, effort: Effort) -> Risk {
        let mut total = Risk::default();
        for count in 1..self.order.len() {
            let risk = judge.risk(&self.order[..count], effort);
            total.looser.extend(&risk.looser - &self.withdrawn);
            total.unknown.extend(&risk.unknown - &self.withdrawn);
        }
        total
    }
}

/// Those nearest to the given order come first.
fn permutations(kinds: &[DocKind]) -> Vec<Vec<DocKind>> {
    if kinds.is_empty() {
        return vec![Vec::new()];
    }
    let starting_with = |position: usize| {
        let mut rest = kinds.to_vec();
        let first = rest.remove(position);
        (permutations(&rest).into_iter()).map(move |rest| [vec![first], rest].concat())
    };
    (0..kinds.len()).flat_map(starting_with).collect()
}
