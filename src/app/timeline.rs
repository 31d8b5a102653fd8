//! The calls applied to the sandbox. Stepping back, or editing the policy, replays them.

use super::findings::Stamp;
use crate::engine::rules::similarity::Scoring;
use crate::engine::sandbox::{Request, Sandbox, Verdict};
use crate::engine::workspace::Workspace;

/// How one applied call went.
pub struct Step {
    pub verdict: Verdict,
    pub is_exact: bool,
    pub headline: String,
    pub inherits: Option<String>,
}

pub struct Timeline {
    pub log: Vec<Request>,
    /// How many of the log's lines are applied.
    position: usize,
    /// One for each applied line; only a call has one.
    pub steps: Vec<Option<Step>>,
    pub sandbox: Sandbox,
    /// The log that a witness displaced.
    pub set_aside: Vec<Request>,
    /// Changes whenever the sandbox does.
    pub revision: u64,
    start: Sandbox,
    replayed_for: Option<Stamp>,
    /// The log is a witness, as it was loaded.
    is_borrowed: bool,
}

impl Default for Timeline {
    fn default() -> Self {
        let start = Sandbox::new(time::OffsetDateTime::now_utc(), uuid::Uuid::new_v4());
        let (log, steps, set_aside) = Default::default();
        Self {
            log,
            position: 0,
            steps,
            sandbox: start.clone(),
            set_aside,
            revision: 0,
            start,
            replayed_for: None,
            is_borrowed: false,
        }
    }
}

impl Timeline {
    pub fn applied(&self) -> &[Request] {
        &self.log[..self.position]
    }

    pub fn push(&mut self, request: Request) {
        self.log.truncate(self.position);
        self.log.push(request);
        (self.position, self.is_borrowed) = (self.log.len(), false);
    }

    pub fn step_to(&mut self, position: usize) {
        (self.position, self.replayed_for) = (position.min(self.log.len()), None);
    }

    /// Gives whether the author's own log was set aside for it.
    pub fn replace(&mut self, log: Vec<Request>) -> bool {
        let own = std::mem::replace(&mut self.log, log);
        let is_displaced = !std::mem::replace(&mut self.is_borrowed, true) && !own.is_empty();
        if is_displaced {
            self.set_aside = own;
        }
        self.step_to(usize::MAX);
        is_displaced
    }

    pub fn bring_back(&mut self) {
        (self.log, self.is_borrowed) = (std::mem::take(&mut self.set_aside), false);
        self.step_to(usize::MAX);
    }

    pub fn refresh(&mut self, workspace: &Workspace, scoring: &Scoring, stamp: Stamp) {
        if self.replayed_for.replace(stamp) != Some(stamp) {
            (self.sandbox, self.steps) = (self.start.clone(), Vec::new());
            self.revision += 1;
        }
        for request in self.log[self.steps.len()..self.position]
            .iter()
            .filter(|_| !workspace.is_refused())
        {
            let step = self
                .sandbox
                .apply(workspace, scoring, request)
                .zip(request.call())
                .map(|(run, call)| Step {
                    verdict: run.verdict(),
                    is_exact: run.is_exact(),
                    headline: run
                        .either_way(scoring)
                        .unwrap_or_else(|| run.headline(call)),
                    inherits: run.inheritance(),
                });
            self.steps.push(step);
            self.revision += 1;
        }
    }
}
