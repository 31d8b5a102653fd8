//! The rules of each action, and those that apply to none.

use crate::analysis::portrait::Portrait;
use crate::engine::rules::Rule;
use crate::report::page::{Block, Text, strong, text};
use crate::service::Review;

pub fn of_action(review: &Review, portrait: &Portrait) -> Vec<Block> {
    let own = in_force(review).filter(|rule| portrait.rules.contains(&rule.name));
    let table = Block::table(&["Rule", "As written"], own.map(as_written));
    vec![
        Block::Subheading("Rules"),
        table.unwrap_or(Block::paragraph("No rule applies to it.")),
    ]
}

/// Rules may also govern decisions that reach the server in other ways than as actions.
pub fn of_no_action(review: &Review) -> Vec<Block> {
    let is_listed = |rule: &Rule| (review.portraits.iter()).any(|it| it.rules.contains(&rule.name));
    let rest = in_force(review).filter(|rule| !is_listed(rule));
    let introduction = "These rules apply to none of the actions. They may govern decisions that reach the server in other ways.";
    let table = Block::table(&["Rule", "As written"], rest.map(as_written));
    table.map_or(Vec::new(), |table| {
        vec![Block::paragraph(introduction), table]
    })
}

fn in_force(review: &Review) -> impl Iterator<Item = &Rule> {
    let gate = review.snapshot.workspace.gate();
    gate.into_iter().flat_map(|policy| &policy.rules)
}

fn as_written(rule: &Rule) -> Vec<Text> {
    let when = text("When").code(&rule.condition.text).then("then");
    let whole = (rule.thens.iter()).fold(when, |whole, line| whole.code(&line.text));
    vec![strong(&*rule.name), whole]
}
