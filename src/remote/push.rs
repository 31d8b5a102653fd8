//! A push with its review and outcome already in words, as the window shows them.

use super::Remote;
use super::error::RemoteError;
use super::review::Review;
use crate::document::DocKind;
use crate::engine::rules::similarity::Scoring;
use crate::engine::workspace::Workspace;
use crate::progress::Progress;
use crate::service::push::PushOptions;
use crate::service::{Finding, PolicyDiff, Snapshot};

#[derive(Clone)]
pub struct Push {
    pub changed: Vec<DocKind>,
    pub comparison: PolicyDiff,
    pub findings: Vec<Finding>,
    /// Failing scenarios first.
    pub warnings: Vec<String>,
    /// Why it will not be sent.
    pub refusal: Option<String>,
    pub result: Workspace,
    review: Review,
}

pub struct Pushed {
    pub landed: Vec<DocKind>,
    pub problems: Vec<String>,
}

impl Remote {
    pub fn plan_push(
        &self,
        local: &Workspace,
        scoring: &Scoring,
        progress: &Progress,
    ) -> Result<Push, RemoteError> {
        let local = Snapshot::new(local.clone(), scoring.clone());
        let review = self.review(&local, PushOptions::default(), progress)?;
        let preview = review.preview.clone();
        let notices = preview.notices.iter().map(ToString::to_string);
        let differs_all_the_same = preview.steps.is_empty() && !preview.left_alone.is_empty();
        Ok(Push {
            warnings: preview
                .scenario_failures()
                .into_iter()
                .chain(notices)
                .collect(),
            refusal: (preview.refusal.as_ref().map(ToString::to_string))
                .or_else(|| differs_all_the_same.then(|| preview.nothing_to_send("the server"))),
            changed: preview.changed,
            comparison: preview.comparison.unwrap_or_default(),
            findings: preview.findings,
            result: preview.result,
            review,
        })
    }

    pub fn push(&self, plan: &Push) -> Result<Pushed, RemoteError> {
        let delivery = self.send(&plan.review)?;
        Ok(Pushed {
            landed: delivery.landed,
            problems: delivery.problems.iter().map(ToString::to_string).collect(),
        })
    }
}
