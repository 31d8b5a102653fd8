//! Keeps a separation of duties: whoever made one call on an object may not make another.
//!
//! The edge between an actor and an object keeps each `text` argument for good. So if the earlier call must have one and
//! the later has none, any text on the edge shows that this actor was here before.

use serde_json::json;

use super::table::{followed, free_rule_name};
use super::{Change, scenarios};
use crate::condition::blocks::{Block, Rewrite, blocks};
use crate::condition::compile::{Adjustment, Compiler, SEPARATION_COMMENT, Why, plain_rule_text};
use crate::document::{DocKind, Edit};
use crate::engine::coerce::Kind;
use crate::engine::rules::Outcome;
use crate::engine::workspace::{Action, Workspace};
use crate::words::unused_name;

/// One of the two kinds of rule, with what it needs of its action's params.
pub struct Half {
    pub edits: Vec<Edit>,
    pub name: String,
    pub text: String,
    pub reason: String,
    pub outcome: Outcome,
    /// The rule in words.
    pub sentence: String,
    pub adjustments: Vec<Adjustment>,
}

/// Makes every call of the earlier action leave a text.
pub fn mark(workspace: &Workspace, action: &Action) -> Result<Half, Why> {
    let (mut edits, mut adjustments) = (Vec::new(), Vec::new());
    let known = action.params.iter().find(|it| it.kind == Kind::Text);
    let free = || unused_name("why", "", |name| action.param(name).is_some());
    let param = known.map_or_else(free, |it| it.name.clone());
    if known.is_none() {
        let json = json!({"name": param, "kind": "text", "required": true});
        edits.push(Edit::push(action.at.key("params"), json));
        let calls = scenarios::calls_of(workspace, &action.name);
        edits.extend(calls.iter().map(|it| it.send(&param, &"As agreed".into())));
        adjustments.push(Adjustment::AddText {
            action: action.name.clone(),
            param: param.clone(),
        });
    }
    let half = Half {
        edits,
        name: free_rule_name(workspace, &format!("Unexplained call: {}", action.name)),
        text: String::new(),
        reason: format!("Fill in {param}"),
        outcome: Outcome::Reject,
        sentence: format!(
            "Reject when {param} is blank and the actor has not written on the object before"
        ),
        adjustments,
    };
    with_rule(workspace, action, false, half)
}

/// Stops the later action for an actor who has left one.
pub fn bar(
    workspace: &Workspace,
    action: &Action,
    outcome: Outcome,
    reason: &str,
) -> Result<Half, Why> {
    let texts = action.params.iter().filter(|it| it.kind == Kind::Text);
    let as_string = texts.clone().map(|it| Adjustment::TextAsString {
        action: action.name.clone(),
        param: it.name.clone(),
    });
    let verb = if outcome == Outcome::Flag {
        "Flag"
    } else {
        "Reject"
    };
    let half = Half {
        adjustments: as_string.collect(),
        edits: (texts.map(|it| Edit::set(it.at.key("kind"), Kind::String.name()))).collect(),
        name: free_rule_name(workspace, reason),
        text: String::new(),
        reason: reason.into(),
        outcome,
        sentence: format!(
            "{verb} when the actor has written a text on the object before, through any action"
        ),
    };
    with_rule(workspace, action, true, half)
}

fn with_rule(
    workspace: &Workspace,
    action: &Action,
    has_written: bool,
    mut half: Half,
) -> Result<Half, Why> {
    if workspace.policy.is_none() && workspace.documents[DocKind::Rules].exists() {
        return Err(Why::UnreadableRules);
    }
    half.edits = followed(workspace, Change::from(half.edits)).edits;
    let now = workspace.recompile(&workspace.documents.edited(&half.edits));
    let body = Compiler::new(action).evidence_body(has_written, &[])?;
    let comment = [SEPARATION_COMMENT.into()];
    half.text = plain_rule_text(&half.name, &comment, &body, (half.outcome, &half.reason))?;
    let blocks = now.policy.as_deref().map(blocks).unwrap_or_default();
    let is_there = |it: &Block| {
        it.is_on
            && body
                .verdict_of(&it.rule)
                .is_some_and(|(outcome, _)| outcome >= half.outcome)
    };
    if !blocks.iter().any(is_there) {
        let mut rewrite = Rewrite::new(now.policy.as_ref().map_or("", |it| &it.text), &blocks);
        rewrite.add(None, half.text.clone());
        half.edits
            .push(Edit::set(DocKind::Rules.key("dsl"), rewrite.finish()));
    }
    Ok(half)
}
