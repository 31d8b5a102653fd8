//! A call in the words that conditions use for its values.

use super::value_words;
use crate::engine::sandbox::Run;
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
        let number = value.number().map(|number| param.show(number));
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
