//! Work off the UI thread. A job gets a snapshot, can be cancelled, and wakes the window when it ends.

use std::panic::{AssertUnwindSafe, catch_unwind};
use std::sync::{Arc, Weak, mpsc};
use std::time::Duration;

use poll_promise::Promise;

pub use super::tasks::failure::Failure;
use crate::progress::Progress;

/// An edit to rules of ordinary size is worked out within this, so that its verdict comes in the frame of the key.
pub const PATIENCE: Duration = Duration::from_millis(5);

#[derive(Debug, thiserror::Error)]
#[error("Gatewright failed at this. Your edits are safe.")]
struct Panicked;

/// A window's jobs, kept in its egui context.
#[derive(Clone, Default)]
struct Jobs {
    /// Each is held twice while its job counts as running: by the `Job`, and by its thread.
    tickets: Vec<Weak<()>>,
    /// A job does no work while a test holds this.
    #[cfg(test)]
    gate: Arc<std::sync::Mutex<()>>,
}

fn with_jobs<T>(ctx: &egui::Context, read: impl FnOnce(&mut Jobs) -> T) -> T {
    ctx.data_mut(|data| read(data.get_temp_mut_or_default(egui::Id::unique("jobs"))))
}

/// How many jobs have run since this frame began. One that has ended still counts, since its result is yet to be shown.
pub fn running(ctx: &egui::Context) -> usize {
    with_jobs(ctx, |jobs| jobs.tickets.len())
}

/// Runs at the start of each frame.
pub fn forget_ended(ctx: &egui::Context) {
    with_jobs(ctx, |jobs| jobs.tickets.retain(|it| it.strong_count() == 2));
}

/// Lets a test press Stop before the work that it stops can end.
#[cfg(test)]
pub fn gate(ctx: &egui::Context) -> Arc<std::sync::Mutex<()>> {
    with_jobs(ctx, |jobs| jobs.gate.clone())
}

/// Dropping it cancels the work.
pub struct Job<T: Send + 'static> {
    promise: Option<Promise<Result<T, Failure>>>,
    pub progress: Arc<Progress>,
    ticket: Arc<()>,
}

impl<T: Send + 'static> Default for Job<T> {
    fn default() -> Self {
        Self {
            promise: None,
            progress: Arc::default(),
            ticket: Arc::default(),
        }
    }
}

impl<T: Send + 'static> Job<T> {
    pub fn start(
        ctx: &egui::Context,
        work: impl FnOnce(&Progress) -> Result<T, Failure> + Send + 'static,
    ) -> Self {
        Self::start_within(Duration::ZERO, ctx, work)
    }

    /// Gives a job that is usually quick `patience` to end within this frame.
    pub fn start_within(
        patience: Duration,
        ctx: &egui::Context,
        work: impl FnOnce(&Progress) -> Result<T, Failure> + Send + 'static,
    ) -> Self {
        let (sender, promise) = Promise::new();
        let job = Self {
            promise: Some(promise),
            progress: Arc::default(),
            ticket: Arc::default(),
        };
        let progress = job.progress.clone();
        let ticket = job.ticket.clone();
        with_jobs(ctx, |jobs| jobs.tickets.push(Arc::downgrade(&ticket)));
        // A promise cannot be waited for with a limit, but the closing of a channel can.
        let (working, ended) = mpsc::channel::<()>();
        #[cfg(test)]
        let gate = gate(ctx);
        let ctx = ctx.clone();
        std::thread::spawn(move || {
            #[cfg(test)]
            drop(gate.lock());
            // A fault in a job must not take the window, and its unsaved edits, down with it.
            let result = catch_unwind(AssertUnwindSafe(|| work(&progress)));
            sender.send(result.unwrap_or_else(|_| Err(Panicked.into())));
            drop((working, ticket));
            ctx.request_repaint();
        });
        _ = ended.recv_timeout(patience);
        job
    }

    /// Whether its result is still to be taken.
    pub fn is_running(&self) -> bool {
        self.promise.is_some()
    }

    /// The result, once, when the job has ended.
    pub fn take(&mut self) -> Option<Result<T, Failure>> {
        let ended = self.promise.take_if(|promise| promise.ready().is_some())?;
        ended.try_take().ok()
    }
}

impl<T: Send + 'static> Drop for Job<T> {
    fn drop(&mut self) {
        self.progress.cancel();
    }
}

/// A result that follows a changing input. The last one stays in view while the next is worked out.
pub struct Latest<Key, T: Send + 'static> {
    job: Job<T>,
    running: Option<Key>,
    done: Option<(Key, Result<T, Failure>)>,
    /// The user does not want to wait for this key's result.
    stopped: Option<Key>,
}

impl<Key, T: Send + 'static> Default for Latest<Key, T> {
    fn default() -> Self {
        Self {
            job: Job::default(),
            running: None,
            done: None,
            stopped: None,
        }
    }
}

impl<Key: PartialEq, T: Send + 'static> Latest<Key, T> {
    /// Makes sure that the result for `key` is here or on its way, one job at a time. Gives whether one just arrived.
    pub fn want<Work>(
        &mut self,
        ctx: &egui::Context,
        key: Key,
        prepare: impl FnOnce() -> Work,
    ) -> bool
    where
        Work: FnOnce(&Progress) -> Result<T, Failure> + Send + 'static,
    {
        self.want_within(Duration::ZERO, ctx, key, prepare)
    }

    /// As `want`, for work that is usually quick: a job that this starts has `patience` to end within this frame.
    pub fn want_within<Work>(
        &mut self,
        patience: Duration,
        ctx: &egui::Context,
        key: Key,
        prepare: impl FnOnce() -> Work,
    ) -> bool
    where
        Work: FnOnce(&Progress) -> Result<T, Failure> + Send + 'static,
    {
        let mut has_arrived = self.collect();
        self.stopped.take_if(|stopped| *stopped != key);
        match &self.running {
            Some(running) if *running != key => self.job.progress.cancel(),
            None if self.key() != Some(&key) && !self.is_stopped() => {
                self.job = Job::start_within(patience, ctx, prepare());
                self.running = Some(key);
                has_arrived |= self.collect();
            }
            _ => {}
        }
        has_arrived
    }

    /// Takes in a finished job. What a cancelled one gives is incomplete, and is dropped.
    fn collect(&mut self) -> bool {
        let finished = self
            .job
            .take()
            .and_then(|result| Some((self.running.take()?, result)));
        let is_whole = finished.is_some() && !self.job.progress.is_cancelled();
        if is_whole {
            self.done = finished;
        }
        is_whole
    }

    /// Gives up on the result for `key`, unless it is here already. Another key, or `resume`, starts the work again.
    pub fn stop(&mut self, key: Key) {
        if self.key() != Some(&key) {
            self.job.progress.cancel();
            self.stopped = Some(key);
        }
    }

    /// Tries again after a stop or a failure.
    pub fn resume(&mut self) {
        self.stopped = None;
        self.done.take_if(|(_, result)| result.is_err());
    }

    pub fn is_stopped(&self) -> bool {
        self.stopped.is_some()
    }

    pub fn key(&self) -> Option<&Key> {
        self.done.as_ref().map(|(key, _)| key)
    }

    pub fn value(&self) -> Option<&T> {
        self.done.as_ref()?.1.as_ref().ok()
    }

    pub fn error(&self) -> Option<&Failure> {
        self.done.as_ref()?.1.as_ref().err()
    }

    /// Done and in all, while a job runs.
    pub fn progress(&self) -> Option<(usize, usize)> {
        self.job.is_running().then(|| self.job.progress.counts())
    }
}
