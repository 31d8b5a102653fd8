//! Answers several independent questions at once.
//!
//! A proof keeps its budget in its thread, so each thread finishes one question before it starts another. A pool that
//! steals work does not promise that.

use std::panic::resume_unwind;
use std::sync::atomic::{AtomicUsize, Ordering};
use std::thread;

use crate::limits;

/// The answers, in the order of the questions.
pub fn answer_all<Question: Sync, Answer: Send>(
    questions: &[Question],
    answer: impl Fn(&Question) -> Answer + Sync,
) -> Vec<Answer> {
    let next = AtomicUsize::new(0);
    let take_turns = || {
        let take_one = || {
            let position = next.fetch_add(1, Ordering::Relaxed);
            Some((position, answer(questions.get(position)?)))
        };
        Vec::from_iter(std::iter::from_fn(take_one))
    };
    let cores = thread::available_parallelism().map_or(1, usize::from);
    let threads = cores.min(questions.len()).min(limits::PROOFS_AT_ONCE);
    let mut answers = thread::scope(|scope| {
        let others = Vec::from_iter((1..threads).map(|_| scope.spawn(take_turns)));
        let mut answers = take_turns();
        for other in others {
            answers.extend(other.join().unwrap_or_else(|panic| resume_unwind(panic)));
        }
        answers
    });
    answers.sort_by_key(|(position, _)| *position);
    answers.into_iter().map(|(_, answer)| answer).collect()
}

#[cfg(test)]
mod tests {
    use super::answer_all;

    #[test]
    fn each_question_is_answered_once_and_in_order() {
        for count in [0, 1, 2, 500] {
            let questions = Vec::from_iter(0..count);
            let answers = answer_all(&questions, |question| {
                std::thread::yield_now();
                2 * question
            });
            assert_eq!(answers, Vec::from_iter((0..2 * count).step_by(2)));
        }
    }
}
