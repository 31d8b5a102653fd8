//! The words that the rest of the copy uses, explained.

use crate::engine::rules::Outcome;
use crate::engine::sandbox::Verdict;
use crate::report::page::{Block, Tone, badge, text};
use crate::service::Review;

const PURPOSE: &str = "This policy tells a server which actions people and programs may take, and which of their calls it must flag for review or reject. \
    Gatewright worked out everything here from the policy's files, without running it on a real server.";

const INTRODUCTION: &str = "An action is something that can be done, such as paying a refund. A call is one request to do it: an actor, who has a role, \
    asks for the action on an object, such as one order, and gives a value for each param. The part of the server that runs the rules is its gate. \
    Each call gets one of these verdicts, and each claim in this review is proved, shown by an example, or unknown.";

const VERDICTS: [(Verdict, &str); 7] = [
    (Verdict::Gate(Outcome::Pass), "The call goes through."),
    (
        Verdict::Gate(Outcome::Flag),
        "The call goes through at once, and is marked for someone to review afterwards.",
    ),
    (Verdict::Gate(Outcome::Reject), "A rule stops the call."),
    (
        Verdict::Recorded,
        "The call goes through, and no rule is asked.",
    ),
    (
        Verdict::Status(403),
        "The caller's role or tenant (the organisation that they call for) may not do this.",
    ),
    (
        Verdict::Status(400),
        "A value is missing, unreadable or out of range.",
    ),
    (
        Verdict::Status(409),
        "The object's lifecycle does not allow this step, or not to this role.",
    ),
];

const ANSWERS: [(Tone, &str, &str); 2] = [
    (
        Tone::Good,
        "Proved",
        "It is so for every sequence of calls, by anyone and with any values, and not only for examples.",
    ),
    (
        Tone::Unknown,
        "Unknown",
        "It could be neither shown nor ruled out. The reason is given. Do not read it as a yes.",
    ),
];

const SCOPE: &str = "Proofs are about Gatewright's model of the server, and take two things as given: that usage quotas let a call through, \
    and that amounts and percentages are rounded to six digits, as the server rounds them. The server takes the actor's name on trust, and records each call that goes through as an edge, under the action's keyword.";

pub fn blocks(review: &Review) -> Vec<Block> {
    let workspaces = review
        .change
        .iter()
        .map(|it| &it.0.snapshot)
        .chain([&review.snapshot]);
    let can_be_recorded = workspaces
        .into_iter()
        .any(|it| it.workspace.gate().is_none());
    let verdicts = (VERDICTS.into_iter())
        .filter(|(verdict, _)| *verdict != Verdict::Recorded || can_be_recorded)
        .map(|(verdict, meaning)| (verdict.into(), verdict.words(), meaning));
    let rows = (verdicts.chain(ANSWERS))
        .map(|(tone, word, meaning)| vec![badge(tone, word), text(meaning)]);
    let mut blocks = vec![
        Block::Contents,
        Block::paragraph(PURPOSE),
        Block::paragraph(INTRODUCTION),
    ];
    blocks.extend(Block::table(&[], rows));
    blocks.push(Block::paragraph(SCOPE));
    blocks
}
