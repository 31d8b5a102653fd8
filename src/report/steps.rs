//! The calls of a witness or a plan, told one by one.

use std::fmt::{self, Formatter};

use super::request_line;
use crate::analysis::solver::Witness;
use crate::condition::call_words;
use crate::engine::sandbox::{Request, Run, Sandbox};
use crate::service::Snapshot;

/// "draft → approved", if the call moved its object.
pub fn move_words(run: &Run) -> Option<String> {
    let movement = run.movement.as_ref().filter(|_| run.writes())?;
    Some(format!(
        "{} → {}",
        movement.from,
        movement.to.as_ref()?.as_str()?
    ))
}

/// The call, its verdict and its move.
pub fn step_words(run: &Run) -> String {
    let moved = move_words(run)
        .map(|moved| format!(", {moved}"))
        .unwrap_or_default();
    format!("{}: {}{moved}", call_words(run), run.verdict().words())
}

pub fn write_steps(out: &mut Formatter, witness: &Witness, indent: usize) -> fmt::Result {
    for (number, (request, run)) in witness.requests().iter().zip(&witness.runs[0]).enumerate() {
        writeln!(out, "{:indent$}{}. {}", "", number + 1, step_words(run))?;
        writeln!(out, "{:indent$}   {}", "", request_line(request))?;
    }
    Ok(())
}

/// The calls in words, each with the verdict that it gets from `snapshot`.
pub fn steps(snapshot: &Snapshot, requests: &[Request]) -> Vec<String> {
    let mut sandbox = Sandbox::default();
    let step = |request: &Request| {
        if let Request::Place(place) = request {
            return Some(format!(
                "{} is put in the state {}",
                place.object_ref, place.state
            ));
        }
        let run = snapshot.apply(&mut sandbox, request)?;
        let doubt = if run.is_exact() { "" } else { " (not certain)" };
        Some(step_words(&run) + doubt)
    };
    requests.iter().filter_map(step).collect()
}

/// As `steps`, introduced as an example.
pub fn replayed(snapshot: &Snapshot, requests: &[Request]) -> Vec<String> {
    let lead = |position: usize| {
        if position == 0 {
            "For example,"
        } else {
            "Then"
        }
    };
    let steps = steps(snapshot, requests).into_iter().enumerate();
    (steps.map(|(position, step)| format!("{} {step}.", lead(position)))).collect()
}
