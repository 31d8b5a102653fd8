//! All that a language model is told.

use std::fmt::Write;
use std::sync::LazyLock;

use regex::Regex;
use serde_json::json;

use crate::authoring::proposal::ActionRow;
use crate::condition::Row;
use crate::engine::coerce::{Kind, Param};
use crate::engine::workspace::{Action, Workspace};
use crate::report::trial::calls_words;
use crate::service::Snapshot;
use crate::words::one_line;

pub const WHAT_IS_SENT: &str = "The model is sent your words, the names of the roles, each action's name, object type, \
    description, params and table rows, and what the checks find wrong with its replies. It is sent no webhook url.";

pub const INSTRUCTIONS: &str = r#"You turn a request into a change to a policy. Reply with one JSON object and nothing else. Its keys:
- cannot: null, or a sentence on what in the request no row can enforce, why, and the nearest thing that would work.
- question: null, or what you must ask because the request can be read in ways that give different verdicts.
- actions: only if the request itself asks for a new action or param. Each is {name, object_type, description, params: [{name, kind, required, enum_values, minimum, maximum}]}. Kinds: string, text, integer, float, boolean, date, enum, percent, money.
- rows: each is {action, when, outcome, reason}. "flag" lets the call through for review, and "reject" refuses it. The most severe row that a call meets decides, and a call that meets none passes.
- remove: existing rows that the request replaces or lifts, each {action, name}.
- guarantees: only if the request asks for a guarantee, each {action, when, never}, where "never" lists the verdicts that such a call must never get.
- examples: one call that meets each new row and one that meets none, each {action, with, verdict}. "with" gives every required param. The verdict is "pass", "flag" or "reject".
"when" maps a param, "actor" or "object" to a cell, and all its cells must hold. Any param can be tested, and any number of them in one row. Cells:
- numbers, money and percentages: "> $500", "< 3", "<= 15%", "[10..20)", "< 18, >= 60"
- dates: "before 2026-03-01", "on or after 2026-03-01", "[2026-01-01..2026-03-31]"
- against another param of the action: "> budget", "> 80% of budget", "> $200 per nights", "before start", "after spent + 30 days"
- choices and names: "a, b", "not(a, b)", "yes", "no"
- text: "starts with EU-", "ends with -ext", "contains VIP", "does not contain VIP", "same as actor"
- an optional param: "absent", "present". Every other cell is false of a param that was left out.
A row sees one call: its arguments, the caller's own name ("actor") and the object's name. It cannot know the caller's role, today's date, the time, a running total, earlier calls, the object's state, another object or an exchange rate. Never write a role under "actor". Never invent a param to stand for any of these, or for anything else that the request does not ask callers to send. Say so under "cannot", and write rows only for the rest of the request, or leave every list empty.
Use only the names that are listed. Change nothing that was not asked for."#;

/// A request and its reply. Small models follow an example better than they follow instructions.
pub fn worked_example() -> (String, String) {
    let request = "Actions:\nPayInvoice(sum: money, ordered: money, method: card|wire, urgent: boolean optional) on Invoice\n\
        CloseAccount(note: text) on Account\n\n\
        Request: Wires over $900 need review, and never pay more than was ordered.";
    let example = |sum: &str, method: &str, verdict: &str| json!({"action": "PayInvoice", "with": {"sum": sum, "ordered": "$1,000", "method": method}, "verdict": verdict});
    let reply = json!({
        "cannot": null,
        "question": null,
        "actions": [],
        "rows": [
            {"action": "PayInvoice", "when": {"sum": "> $900", "method": "wire"}, "outcome": "flag", "reason": "A large wire"},
            {"action": "PayInvoice", "when": {"sum": "> ordered"}, "outcome": "reject", "reason": "More than was ordered"},
        ],
        "remove": [],
        "guarantees": [],
        "examples": [example("$901", "wire", "flag"), example("$1,001", "card", "reject"), example("$10", "card", "pass")],
    });
    (request.into(), reply.to_string())
}

pub fn request(snapshot: &Snapshot, sentence: &str) -> String {
    format!("{}\nRequest: {}", outline(snapshot), sentence.trim())
}

pub fn repair(workspace: &Workspace, faults: &[String]) -> String {
    let faults = without_urls(workspace, &faults.join("\n- "));
    format!(
        "That failed these checks:\n- {faults}\nReply with the whole corrected JSON object. Keep to the request. \
        If the request itself calls for a saved scenario to fail, reply with the same object. If it cannot be met, say so under \"cannot\"."
    )
}

/// The part of the workspace that a model sees.
pub fn outline(snapshot: &Snapshot) -> String {
    let workspace = &snapshot.workspace;
    let mut outline = String::from("Actions:\n");
    for action in workspace.actions() {
        let params: Vec<String> = action.params.iter().map(param_words).collect();
        let mut line = format!("{}({})", action.name, params.join(", "));
        if !action.object_type.is_empty() {
            let _ = write!(line, " on {}", action.object_type);
        }
        if workspace.roles.is_some() {
            let mut roles = workspace.role_names();
            roles.retain(|role| workspace.may_invoke(Some(role), &action.name));
            let _ = write!(line, ", open to the roles [{}]", roles.join(", "));
        }
        if !action.description.is_empty() {
            let _ = write!(line, ". {}", action.description);
        }
        let _ = writeln!(outline, "{}", one_line(line.trim_end()));
        for line in rule_lines(snapshot, action) {
            let _ = writeln!(outline, "  {}", one_line(&line));
        }
    }
    let roles = workspace.role_names();
    if !roles.is_empty() {
        let _ = writeln!(
            outline,
            "Roles, which no row can see: {}",
            one_line(&roles.join(", "))
        );
    }
    without_urls(workspace, &outline)
}

/// The rules that are on and govern this action alone, which are those that a proposal may take out.
fn rule_lines(snapshot: &Snapshot, action: &Action) -> Vec<String> {
    let reading = snapshot.table(action);
    let words = |row: Row| {
        let outcome = row.outcome.name().to_lowercase();
        let reason = match row.reason.as_str() {
            "" => String::new(),
            reason => format!(", with the reason {reason:?}"),
        };
        let calls = calls_words(&ActionRow::new(&snapshot.workspace, action, row));
        format!("{outcome} {calls}{reason}")
    };
    let order = if reading.table.is_first_match {
        ", unless a row above it fits"
    } else {
        ""
    };
    let rows = reading.table.rows.into_iter().filter(|row| row.is_on);
    let rows = rows.map(|row| (row.name.clone(), words(row) + order));
    let others = reading
        .others
        .into_iter()
        .filter(|it| it.is_on && it.is_own);
    let others = others.map(|it| match (it.row, it.meant) {
        (Some(row), _) => (it.name, words(row)),
        (_, Some(meant)) => (it.name, format!("roughly, {}", words(meant))),
        _ => (it.name, "its condition is not shown".into()),
    });
    let named = |(name, words): (String, String)| format!("row named {name:?}: {words}");
    rows.chain(others).map(named).collect()
}

fn param_words(param: &Param) -> String {
    let kind = match param.kind {
        Kind::Enum => param.values.join("|"),
        kind => kind.name().into(),
    };
    let limit =
        |word: &str, limit: Option<f64>| limit.map(|it| format!(" {word} {}", param.kind.show(it)));
    let range: String = [limit("from", param.minimum), limit("up to", param.maximum)]
        .into_iter()
        .flatten()
        .collect();
    let optional = if param.required { "" } else { " optional" };
    format!("{}: {kind}{range}{optional}", param.name)
}

/// A description or a finding may quote a webhook's url, whole or in part.
fn without_urls(workspace: &Workspace, text: &str) -> String {
    static URL: LazyLock<Regex> =
        LazyLock::new(|| Regex::new(r"\w+://\S+").expect("a valid pattern"));
    let webhooks = workspace
        .actions()
        .filter_map(|action| action.webhook.as_ref());
    let bare = webhooks.filter_map(|it| {
        it.url
            .trim()
            .split("://")
            .last()
            .filter(|it| it.contains(['.', '/']))
    });
    bare.fold(
        URL.replace_all(text, "(a url)").into(),
        |text: String, url| text.replace(url, "(a url)"),
    )
}
