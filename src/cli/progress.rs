//! Progress bars, drawn only on a terminal and only for work that lasts.

use std::io::IsTerminal;
use std::sync::mpsc::{RecvTimeoutError, channel};
use std::time::Duration;

use indicatif::{ProgressBar, ProgressStyle};

use crate::progress::Progress;

pub const STEPS: &str = "{msg} {wide_bar} {percent}%";
pub const WAITING: &str = "{msg} {elapsed}";
pub const BYTES: &str = "{msg} {wide_bar} {bytes} of {total_bytes}";

pub fn with_progress<T>(message: &str, template: &str, work: impl FnOnce(&Progress) -> T) -> T {
    let progress = Progress::default();
    if !std::io::stderr().is_terminal() {
        return work(&progress);
    }
    let (running, finished) = channel::<()>();
    std::thread::scope(|scope| {
        let progress = &progress;
        scope.spawn(move || {
            let style = ProgressStyle::with_template(template)
                .unwrap_or_else(|_| ProgressStyle::default_bar());
            let bar = ProgressBar::no_length()
                .with_style(style)
                .with_message(message.to_owned());
            while finished.recv_timeout(Duration::from_millis(250))
                == Err(RecvTimeoutError::Timeout)
            {
                let (done, total) = progress.counts();
                bar.set_length(total.max(done).max(1) as u64);
                bar.set_position(done as u64);
            }
            bar.finish_and_clear();
        });
        let _running = running;
        work(progress)
    })
}
