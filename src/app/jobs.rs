//! Work off the UI thread. A job gets a snapshot, can be cancelled, and wakes the window when it ends.

use std::panic::{AssertUnwindSafe, catch_unwind};
use std::sync::{Arc, Mutex};
use std::time::Duration;

pub use super::tasks::failure::Failure;
use crate::progress::Progress;

/// An edit to rules of ordinary size is worked out within this, so that its verdict comes in the frame of the key.
pub const PATIENCE: Duration = Duration::from_millis(5);

/// A result that nobody waits for shows in the next frame at the earliest, so its job leaves the cores to this one for so long.
const REST_OF_THE_FRAME: Duration = Duration::from_millis(8);

#[derive(Debug, thiserror::Error)]
enum JobError {
    #[error("Gatewright failed at this. Your edits are safe.")]
    Panicked,
    #[error("Cancelled")]
    Cancelled,
}

/// Where a job's thread leaves its result.
type Slot<T> = Arc<Mutex<Option<Result<T, Failure>>>>;

pub struct Job<T: Send + 'static> {
    slot: Option<Slot<T>>,
    pub progress: Arc<Progress>,
}

impl<T: Send + 'static> Default for Job<T> {
    fn default() -> Self {
        Self {
            slot: None,
            progress: Arc::default(),
        }
    }
}

/// One keystroke starts more jobs than a small machine has cores, so those that the frame does not wait for stand back.
fn give_way_to_the_window() {
    #[cfg(target_os = "linux")]
    {
        use std::ffi::c_int;
        unsafe extern "C" {
            safe fn nice(increment: c_int) -> c_int;
        }
        // Only on Linux does this lower the calling thread alone.
        nice(10);
    }
    std::thread::sleep(REST_OF_THE_FRAME);
}

/// Not generic, so that the machinery of a thread is compiled once and not for each kind of job.
fn spawn(ctx: egui::Context, is_waited_for: bool, work: Box<dyn FnOnce() + Send>) {
    std::thread::spawn(move || {
        if !is_waited_for {
            give_way_to_the_window();
        }
        work();
        ctx.request_repaint();
    });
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
        let (slot, progress) = (Slot::default(), Arc::<Progress>::default());
        let job = Self {
            slot: Some(slot.clone()),
            progress: progress.clone(),
        };
        let guarded = move || {
            // A fault in a job must not take the window, and its unsaved edits, down with it.
            let result = catch_unwind(AssertUnwindSafe(|| work(&progress)));
            if let Ok(mut slot) = slot.lock() {
                *slot = Some(result.unwrap_or_else(|_| Err(JobError::Panicked.into())));
            }
        };
        spawn(ctx.clone(), !patience.is_zero(), Box::new(guarded));
        job.wait_at_most(patience);
        job
    }

    pub fn is_running(&self) -> bool {
        self.slot.is_some()
    }

    fn wait_at_most(&self, limit: Duration) {
        let start = std::time::Instant::now();
        let is_empty = |slot: &Slot<T>| slot.lock().is_ok_and(|result| result.is_none());
        while self.slot.as_ref().is_some_and(is_empty) && start.elapsed() < limit {
            std::thread::sleep(limit / 20);
        }
    }

    /// The result, once, when the job has ended.
    pub fn take(&mut self) -> Option<Result<T, Failure>> {
        let result = self.slot.as_ref()?.lock().ok()?.take()?;
        self.slot = None;
        Some(result)
    }
}

impl<T: Send + 'static> Drop for Job<T> {
    fn drop(&mut self) {
        self.progress.cancel();
    }
}

/// Holds a heavy job back for a moment, since the next keystroke would only cancel it.
pub fn wait_for_pause(progress: &Progress) -> Result<(), Failure> {
    std::thread::sleep(Duration::from_millis(120));
    if progress.is_cancelled() {
        Err(JobError::Cancelled.into())
    } else {
        Ok(())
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
                (self.job, self.running) = (Job::start_within(patience, ctx, prepare()), Some(key));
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

    pub fn is_busy(&mut self) -> bool {
        self.collect();
        self.job.is_running()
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
