//! Jobs on their own: results, cancelling, restarting and panics.

use std::sync::mpsc;

use egui::Context;

use crate::app::jobs::{self, Failure, Job, Latest};
use crate::progress::Progress;

/// Begins frames until no job runs.
fn wait(ctx: &Context) {
    while jobs::running(ctx) > 0 {
        std::thread::yield_now();
        jobs::forget_ended(ctx);
    }
}

fn until_cancelled(progress: &Progress) -> Result<u32, Failure> {
    while !progress.is_cancelled() {
        std::thread::yield_now();
    }
    Ok(0)
}

#[test]
fn a_job_counts_as_running_until_it_ends_and_gives_its_result_once() {
    let (ctx, (send, receive)) = (Context::default(), mpsc::channel());
    let mut job = Job::start(&ctx, move |_| Ok(receive.recv()?));
    jobs::forget_ended(&ctx);
    assert!(job.take().is_none() && jobs::running(&ctx) == 1);
    send.send(7).unwrap();
    wait(&ctx);
    assert_eq!(job.take().unwrap().unwrap(), 7);
    assert!(job.take().is_none() && !job.is_running());
}

#[test]
fn dropping_a_job_cancels_it() {
    let (ctx, (send, receive)) = (Context::default(), mpsc::channel());
    let job = Job::start(&ctx, move |progress| {
        Ok(send.send(until_cancelled(progress)?)?)
    });
    drop(job);
    assert_eq!(receive.recv(), Ok(0));
}

#[test]
fn a_panic_becomes_a_failure_that_can_be_tried_again() {
    let (ctx, mut latest) = (Context::default(), Latest::<u32, u32>::default());
    latest.want(&ctx, 1, || |_| panic!("on purpose"));
    wait(&ctx);
    latest.want(&ctx, 1, || |_| Ok(1));
    assert!(
        latest
            .error()
            .unwrap()
            .to_string()
            .contains("edits are safe")
    );
    latest.resume();
    for _ in 0..2 {
        latest.want(&ctx, 1, || |_| Ok(1));
        wait(&ctx);
    }
    assert_eq!(latest.value(), Some(&1));
}

#[test]
fn a_new_key_cancels_the_old_job_whose_result_is_never_shown() {
    let (ctx, mut latest) = (Context::default(), Latest::default());
    latest.want(&ctx, 1, || until_cancelled);
    for _ in 0..3 {
        latest.want(&ctx, 2, || |_| Ok(2));
        assert_ne!(latest.key(), Some(&1));
        wait(&ctx);
    }
    assert_eq!((latest.key(), latest.value()), (Some(&2), Some(&2)));
}

#[test]
fn a_stopped_key_is_not_worked_on_until_it_is_resumed() {
    let (ctx, mut latest) = (Context::default(), Latest::default());
    let want_twice = |latest: &mut Latest<u32, u32>| {
        for _ in 0..2 {
            wait(&ctx);
            latest.want(&ctx, 1, || |_| Ok(1));
        }
    };
    latest.want(&ctx, 1, || until_cancelled);
    latest.stop(1);
    want_twice(&mut latest);
    assert!(latest.is_stopped() && latest.value().is_none());
    latest.resume();
    want_twice(&mut latest);
    assert_eq!(latest.value(), Some(&1));
}
