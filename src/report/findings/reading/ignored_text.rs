//! The words for rule text that the server reads past.

use super::broken_rules::with_repair;
use super::{Also, Words, say};
use crate::analysis::findings::reading::ignored_text::{IgnoredText, Why};

const NO_SWITCH: &str =
    "The server cannot switch one rule off. Start each of its lines with `#`, or delete it.";

pub fn words(IgnoredText { text, rule, why }: &IgnoredText) -> Words {
    let name = rule.as_deref().unwrap_or_default();
    let since = |cause: &str| say(format!("The server drops `{text}`, since it {cause}."));
    let follows = |mark: &str| {
        say(format!(
            "The server drops `{text}` from rule '{name}', since it follows {mark}."
        ))
    };
    let switch_off = |headline: String| {
        say(headline)
            .advise(NO_SWITCH)
            .offer("Comment out every line")
    };
    match why {
        Why::BesideWhen => since("stands beside `when`").offer("Move it to the next line"),
        Why::BesideThen => since("stands beside `then`").offer("Move it to the next line"),
        Why::BesideHeader => since("follows the rule's name")
            .advise("Only `priority` and a whole number may follow it.")
            .offer("Comment out every line"),
        Why::BesideEnd => since("is on a line that starts with `end`"),
        Why::MalformedHeader { meant } => since("is not a rule header")
            .advise("A rule's name goes in straight double quotes. Without that, its lines are dropped or join the rule above.")
            .offer(format!("Change to {meant}")),
        Why::CommentedHeader if rule.is_some() => switch_off(format!(
            "Only the header `{text}` is a comment, so the lines below it join rule '{name}'."
        )),
        Why::CommentedHeader => switch_off(format!(
            "The header `{text}` is a comment, so the server drops the lines below it."
        )),
        Why::BlockComment => switch_off(format!("The server drops `{text}` and still runs the rules that it encloses.")),
        Why::Switch => switch_off(format!("The server drops `{text}`, so it switches no rule off.")),
        Why::StrayCondition => since("is not under a rule's `when`"),
        Why::StrayVerb => since("is not under a rule's `then`"),
        Why::StrayPriority => since("is not `priority` and a whole number, inside a rule"),
        Why::Assignment(mended) => with_repair(
            say(format!("The server drops `{text}` from rule '{name}' and evaluates the rest.")),
            mended,
        ),
        Why::AfterSemicolon => follows("a `;`").offer("Move it to the next line"),
        Why::AfterComment => follows("a `#` in the condition").offer("Remove the comment"),
    }
}
