//! How texts score against each concept, and the thresholds that rules hold them to.

use std::sync::Arc;

use crate::engine::rules::similarity::Concept;
use crate::engine::rules::{ExprKind, Policy};
use crate::service::Snapshot;

/// One concept's scores. None is a score that needs the model.
pub struct Scores {
    pub concept: Arc<str>,
    /// Each threshold in use, with its rule.
    pub thresholds: Vec<(f64, Arc<str>)>,
    pub trial: Option<f64>,
    /// Each action and its edge keyword, the highest score first.
    pub actions: Vec<(String, Option<f64>)>,
}

fn thresholds(policy: &Policy, concept: &Concept) -> Vec<(f64, Arc<str>)> {
    let mut found = Vec::new();
    for rule in &policy.rules {
        found.extend(
            rule.thresholds
                .iter()
                .filter(|(name, _)| **name == *concept.name)
                .map(|(_, threshold)| (*threshold, rule.name.clone())),
        );
        for call in rule
            .condition
            .descendants()
            .filter(|expr| expr.called() == Some("similar"))
        {
            let literal = |at: usize| {
                if let ExprKind::Literal(value) = &call.children().nth(at)?.kind {
                    Some(value.clone())
                } else {
                    None
                }
            };
            if literal(2)
                .and_then(|name| name.as_text().ok())
                .is_some_and(|name| Concept::key(&name) == *concept.name)
            {
                found.push((
                    literal(3)
                        .and_then(|it| it.as_float())
                        .unwrap_or(crate::engine::rules::SIMILAR_THRESHOLD),
                    rule.name.clone(),
                ));
            }
        }
    }
    found
}

pub fn score_all(snapshot: &Snapshot, trial: &str) -> Vec<Scores> {
    let workspace = &snapshot.workspace;
    let Some(policy) = &workspace.policy else {
        return Vec::new();
    };
    let scores = |concept: &Concept| {
        let score = |text: &str| snapshot.score(text, concept);
        let mut actions: Vec<_> = workspace
            .actions()
            .map(|action| {
                (
                    format!("{} ({})", action.name, action.keyword),
                    score(&action.keyword),
                )
            })
            .collect();
        actions.sort_by(|(_, a), (_, b)| b.unwrap_or(-2.0).total_cmp(&a.unwrap_or(-2.0)));
        Scores {
            concept: concept.name.clone(),
            thresholds: thresholds(policy, concept),
            trial: score(trial),
            actions,
        }
    };
    policy.concepts.iter().map(scores).collect()
}
