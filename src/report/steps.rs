//! The calls of a witness or a plan, told one by one.

use std::fmt::{self, Formatter};

use super::request_line;
use crate::analysis::solver::Witness;
use crate::condition::value_words;
use crate::engine::sandbox::{Request, Run, Sandbox};
use crate::service::Snapshot;
use crate::words::list_of;

/// Characters of a name or a text that a sentence quotes.
const LONGEST_QUOTE: usize = 60;

fn shortened(text: &str) -> String {
    if text.chars().count() > LONGEST_QUOTE {
        text.chars().take(LONGEST_QUOTE - 1).chain(['…']).collect()
    } else {
        text.into()
    }
}

/// "Sarah, as manager, calls PayClaim on Claim#1 with total $12,000".
pub fn call_words(run: &Run) -> String {
    let to_param = run
        .action
        .as_ref()
        .and_then(|action| action.to_param.as_ref())
        .filter(|_| run.movement.is_some());
    let arguments = run
        .coerced()
        .filter(|(param, _)| Some(&param.name) != to_param);
    let arguments = arguments.map(|(param, value)| {
        let number = value.number().map(|number| param.kind.show(number));
        format!(
            "{} {}",
            param.name,
            shortened(&number.unwrap_or_else(|| value_words(&value.to_json(), param.kind)))
        )
    });
    let with = Some(list_of(arguments, "and"))
        .filter(|list| !list.is_empty())
        .map(|list| format!(" with {list}"));
    let role = run
        .role
        .as_ref()
        .map(|role| format!(", as {role},"))
        .unwrap_or_default();
    let action = run
        .action
        .as_ref()
        .map_or("an unknown action", |action| &action.name);
    format!(
        "{}{role} calls {action} on {}{}",
        shortened(&run.actor),
        shortened(&run.object),
        with.unwrap_or_default()
    )
}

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
