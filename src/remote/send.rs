//! Sending a reviewed push step by step, and checking it afterwards.

use serde_json::json;

use super::error::{ClientError, RemoteError};
use super::review::{Review, deployed_where};
use super::sync::{Baseline, fingerprint};
use super::undo::{LastPush, alone};
use super::{Remote, names};
use crate::document::{DocKind, Json};
use crate::engine::rules::{Fault, RuleRun};
use crate::engine::workspace::Workspace;
use crate::service::Snapshot;
use crate::service::push::{Live, Step};

/// What came of a push that began.
#[derive(Default)]
pub struct Delivery {
    pub landed: Vec<DocKind>,
    /// What went wrong, on the way or in the checks afterwards.
    pub problems: Vec<Problem>,
}

impl Delivery {
    /// Whether every step landed.
    pub fn is_complete(&self) -> bool {
        !self
            .problems
            .iter()
            .any(|it| matches!(it, Problem::Stopped { .. }))
    }
}

#[derive(Debug, thiserror::Error)]
pub enum Problem {
    #[error(
        "Sending {} failed. {cause} Landed: {}. Not confirmed: {}.",
        at.name(),
        if landed.is_empty() { "nothing".into() } else { names(landed) },
        names(rest)
    )]
    Stopped {
        at: DocKind,
        cause: RemoteError,
        landed: Vec<DocKind>,
        rest: Vec<DocKind>,
    },
    #[error(
        "Some actions are still off the catalog, and answer 404 until a whole catalog is pushed or this push is undone."
    )]
    StillWithdrawn,
    #[error("The server's {} reads back differently from what was sent. Pull to see how.", .0.name())]
    ReadsBackDifferently(DocKind),
    #[error(
        "The server cannot load the model {model_id}, so it skips every rule that needs a score. It said: {said}"
    )]
    ModelNotLoaded { model_id: String, said: String },
    #[error("The push could not be checked. {0}")]
    Unchecked(RemoteError),
    #[error("{0}")]
    Unrecorded(RemoteError),
}

impl Remote {
    /// Fails only if nothing was sent.
    pub fn send(&self, review: &Review) -> Result<Delivery, RemoteError> {
        if let Some(refusal) = &review.preview.refusal {
            return Err(RemoteError::Refused(refusal.clone()));
        }
        self.check_unchanged(review)?;
        let sending = Sending::begin(self, review)?;
        let mut delivery = sending.run();
        if delivery.is_complete() {
            match self.check_landed(review, &delivery.landed) {
                Ok(problems) => delivery.problems.extend(problems),
                Err(error) => delivery.problems.push(Problem::Unchecked(error)),
            }
        }
        Ok(delivery)
    }

    /// Now that the workspace is going to be created anyway, it is read even if it is not listed.
    fn check_unchanged(&self, review: &Review) -> Result<(), RemoteError> {
        if !review.live.exists && review.preview.steps.is_empty() {
            return Ok(());
        }
        let was_listed = review.live.exists || self.client.workspaces()?.contains(&self.workspace);
        let content = |live: &Live| {
            let documents = DocKind::DEPLOYED.map(|kind| fingerprint(&live.workspace, kind));
            (documents, live.unreadable.clone())
        };
        match content(&self.read()?) == content(&review.live) {
            true => Ok(()),
            false if was_listed => Err(RemoteError::ChangedDuringReview),
            false => Err(RemoteError::HoldsUnlisted(self.workspace.clone())),
        }
    }

    fn check_landed(
        &self,
        review: &Review,
        landed: &[DocKind],
    ) -> Result<Vec<Problem>, RemoteError> {
        let result = &review.preview.result;
        let mut problems = Vec::new();
        for kind in landed {
            if !self.shows(*kind, result)? {
                problems.push(Problem::ReadsBackDifferently(*kind));
            }
        }
        if problems.is_empty() {
            problems.extend(self.check_model(result)?);
        }
        Ok(problems)
    }

    fn shows(&self, kind: DocKind, sent: &Workspace) -> Result<bool, ClientError> {
        let live = alone(kind, self.client.document(&self.workspace, kind)?.as_ref());
        Ok(fingerprint(&live, kind) == fingerprint(sent, kind))
    }

    /// Has the server evaluate a call that needs a score.
    fn check_model(&self, result: &Workspace) -> Result<Option<Problem>, ClientError> {
        let snapshot = Snapshot::new(result.clone(), Default::default());
        let Some((run, policy)) = snapshot.run_needing_score().zip(result.gate()) else {
            return Ok(None);
        };
        let question = json!({
            "src": run.actor,
            "tgt": run.object,
            "relation_type": run.action.as_ref().map(|action| &action.keyword),
            "relation_context": run.gated.as_ref().map(|gated| &gated.context),
        });
        let reply = self.client.evaluate(&self.workspace, &question)?;
        // A warning starts with the name of its rule, but the one for a missing model may name none.
        let lacks_score =
            |run: &&RuleRun| matches!(run.result.fault(), Some(Fault::UnknownScore(..)));
        let rule_runs = run
            .decision()
            .into_iter()
            .flat_map(|decision| &decision.runs);
        let scoring: Vec<usize> = rule_runs.filter(lacks_score).map(|run| run.rule).collect();
        let is_about_score = |warning: &&str| {
            let named = policy
                .rules
                .iter()
                .position(|rule| warning.starts_with(&format!("{}: ", rule.name)));
            named.is_none_or(|rule| scoring.contains(&rule) && reply["audit"]["score"].is_null())
        };
        let lists = [&reply["warnings"], &reply["audit"]["warnings"]];
        let mut warnings = lists
            .into_iter()
            .filter_map(Json::as_array)
            .flatten()
            .filter_map(Json::as_str);
        Ok(warnings
            .find(is_about_score)
            .map(|said| Problem::ModelNotLoaded {
                model_id: policy.model_id.to_string(),
                said: said.into(),
            }))
    }
}

/// A push under way. Its records are written ahead of each step, so they hold even if it is killed.
struct Sending<'a> {
    remote: &'a Remote,
    review: &'a Review,
    /// Until a first push is complete there is none, so that a failed one is not remembered as a sync.
    baseline: Option<Baseline>,
    earlier: Option<LastPush>,
    current: LastPush,
}

impl<'a> Sending<'a> {
    fn begin(remote: &'a Remote, review: &'a Review) -> Result<Self, RemoteError> {
        let earlier = remote.last_push();
        let current = earlier.clone().unwrap_or_default().before(review);
        if !review.preview.steps.is_empty() {
            remote.keep(Some(&current))?;
        }
        Ok(Self {
            remote,
            review,
            baseline: review.baseline.clone(),
            earlier,
            current,
        })
    }

    fn run(mut self) -> Delivery {
        let steps = &self.review.preview.steps;
        let failure = (steps.iter().enumerate())
            .find_map(|(position, step)| Some((position, self.send(step).err()?)));
        let (done, rest) = steps.split_at(
            failure
                .as_ref()
                .map_or(steps.len(), |(position, _)| *position),
        );
        let landed = documents_of(done);
        let mut problems = Vec::new();
        let recorded = match failure {
            None => self.finish(),
            Some((position, cause)) => {
                let at = steps[position].document;
                let landed = landed.clone();
                let rest = documents_of(rest);
                problems.push(Problem::Stopped {
                    at,
                    cause,
                    landed,
                    rest,
                });
                problems.extend(
                    done.iter()
                        .any(|step| !step.is_final())
                        .then_some(Problem::StillWithdrawn),
                );
                self.stop(done.is_empty().then_some(at))
            }
        };
        problems.extend(recorded.err().map(Problem::Unrecorded));
        Delivery { landed, problems }
    }

    fn send(&mut self, step: &Step) -> Result<(), RemoteError> {
        let kind = step.document;
        let remote = self.remote;
        let sent = alone(kind, step.body.as_ref());
        // A document that is not on disk must stay out of the baseline, or the next push would delete it.
        let mut baseline = self
            .baseline
            .as_mut()
            .filter(|_| !self.current.is_borrowed(kind));
        if let Some(baseline) = &mut baseline {
            baseline.note_sending(kind, &sent);
            remote.remember(baseline)?;
        }
        remote
            .client
            .replace(&remote.workspace, kind, step.body.as_ref())?;
        if let Some(baseline) = baseline {
            baseline.note_sent(kind, &sent);
        }
        self.current.note_landed(step);
        Ok(())
    }

    /// If the very first step failed and left no trace, the push before is still the one to undo.
    fn stop(self, first: Option<DocKind>) -> Result<(), RemoteError> {
        let is_untouched = |kind| {
            self.remote
                .shows(kind, &self.review.live.workspace)
                .unwrap_or(false)
        };
        if first.is_some_and(is_untouched) {
            self.remote.keep(self.earlier.as_ref())?
        } else {
            self.remote.keep(Some(&self.current))?
        }
        self.baseline
            .map_or(Ok(()), |baseline| self.remote.remember(&baseline))
    }

    fn finish(mut self) -> Result<(), RemoteError> {
        let Review {
            preview,
            live,
            is_undo,
            ..
        } = self.review;
        // A push with nothing to send is not the one to undo, but it does complete one that stopped.
        let is_unfinished = self
            .earlier
            .as_ref()
            .is_some_and(|earlier| !earlier.is_finished());
        if !preview.steps.is_empty() || *is_undo || is_unfinished {
            self.current.finish(*is_undo);
            self.remote.keep(Some(&self.current))?;
        }
        // A first push that is taken back may have gone to the wrong workspace, so the next must not follow it.
        if *is_undo && deployed_where(|kind| preview.result.documents[kind].exists()).is_empty() {
            return self.remote.forget();
        }
        if !is_undo && (live.exists || !preview.steps.is_empty()) {
            let baseline = self.baseline.get_or_insert_default();
            for kind in deployed_where(|kind| !preview.left_alone.contains(&kind)) {
                baseline.note_sent(kind, &preview.result);
            }
        }
        self.baseline
            .map_or(Ok(()), |baseline| self.remote.remember(&baseline))
    }
}

fn documents_of(steps: &[Step]) -> Vec<DocKind> {
    let finals = steps.iter().filter(|step| step.is_final());
    finals.map(|step| step.document).collect()
}
