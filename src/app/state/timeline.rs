//! The calls applied to the sandbox. Stepping back, or editing the policy, replays them.

use serde::{Deserialize, Serialize};

use super::stamp::Stamp;
use crate::app::tasks::local_api::LocalApi;
use crate::engine::sandbox::{Request, Sandbox, Verdict};
use crate::limits;
use crate::service::Snapshot;

/// How one applied call went.
pub struct AppliedCall {
    pub verdict: Verdict,
    pub is_exact: bool,
    pub headline: String,
    pub inherits: Option<String>,
}

/// A timeline as it is kept for the next start.
#[derive(Clone, Default, PartialEq, Serialize, Deserialize)]
#[serde(default)]
pub struct KeptCalls {
    log: Vec<Request>,
    position: usize,
    set_aside: Vec<Request>,
    is_borrowed: bool,
}

pub struct Timeline {
    pub log: Vec<Request>,
    /// How many of the log's lines are applied.
    position: usize,
    /// One for each applied line; only a call has one.
    pub steps: Vec<Option<AppliedCall>>,
    pub sandbox: Sandbox,
    /// The log that a witness displaced.
    pub set_aside: Vec<Request>,
    /// Changes whenever the sandbox does.
    pub revision: u64,
    /// The revision that the local API has.
    served_revision: Option<u64>,
    start: Sandbox,
    replayed_for: Option<Stamp>,
    /// The log is a witness, as it was loaded, and not the author's own. The next witness may simply replace it.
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
            served_revision: None,
            replayed_for: None,
            is_borrowed: false,
        }
    }
}

impl Timeline {
    pub fn applied(&self) -> &[Request] {
        &self.log[..self.position]
    }

    /// A long log keeps its first lines, since each call's verdict rests on those before it.
    pub fn kept(&self) -> KeptCalls {
        let first = |log: &[Request]| log.iter().take(limits::KEPT_CALLS).cloned().collect();
        KeptCalls {
            log: first(&self.log),
            position: self.position.min(limits::KEPT_CALLS),
            set_aside: first(&self.set_aside),
            is_borrowed: self.is_borrowed && !self.log.is_empty(),
        }
    }

    pub fn take_up(&mut self, kept: KeptCalls) {
        self.log = kept.log;
        self.set_aside = kept.set_aside;
        self.is_borrowed = kept.is_borrowed;
        self.step_to(kept.position);
    }

    pub fn push(&mut self, request: Request) {
        self.log.truncate(self.position);
        self.log.push(request);
        self.position = self.log.len();
        self.is_borrowed = false;
    }

    pub fn step_to(&mut self, position: usize) {
        self.position = position.min(self.log.len());
        self.replayed_for = None;
    }

    /// Gives whether the author's own log was set aside for it.
    pub fn replace(&mut self, log: Vec<Request>) -> bool {
        let own = std::mem::replace(&mut self.log, log);
        let is_displaced = !self.is_borrowed && !own.is_empty();
        self.is_borrowed = true;
        if is_displaced {
            self.set_aside = own;
        }
        self.step_to(usize::MAX);
        is_displaced
    }

    pub fn bring_back(&mut self) {
        self.log = std::mem::take(&mut self.set_aside);
        self.is_borrowed = false;
        self.step_to(usize::MAX);
    }

    /// Takes in the calls that the local API answered, and gives it the sandbox that results. The API stays locked
    /// throughout, so that no call falls between the two.
    pub fn refresh(&mut self, snapshot: &Snapshot, stamp: Stamp, api: Option<&LocalApi>) {
        let Some(mut served) = api.map(LocalApi::served) else {
            self.served_revision = None;
            return self.replay(snapshot, stamp);
        };
        for request in served.incoming.drain(..) {
            self.push(request);
        }
        self.replay(snapshot, stamp);
        if self.served_revision != Some(self.revision) {
            self.served_revision = Some(self.revision);
            served.workspace = snapshot.workspace.clone();
            served.scoring = snapshot.scoring.clone();
            served.sandbox = self.sandbox.clone();
        }
    }

    /// Applies the lines that are not applied yet. After an edit or a step back, that is all of them, from the start.
    fn replay(&mut self, snapshot: &Snapshot, stamp: Stamp) {
        if self.replayed_for != Some(stamp) {
            self.replayed_for = Some(stamp);
            self.sandbox = self.start.clone();
            self.steps = Vec::new();
            self.revision += 1;
        }
        if snapshot.workspace.is_refused() {
            return;
        }
        for request in &self.log[self.steps.len()..self.position] {
            let step = snapshot
                .apply(&mut self.sandbox, request)
                .zip(request.call())
                .map(|(run, call)| AppliedCall {
                    verdict: run.verdict(),
                    is_exact: run.is_exact(),
                    headline: run
                        .either_way(&snapshot.scoring)
                        .unwrap_or_else(|| run.headline(call)),
                    inherits: run.inheritance(),
                });
            self.steps.push(step);
            self.revision += 1;
        }
    }
}
