//! What an agent is told of its call: the verdict, why, and what would pass.

use std::fmt;

use serde::Serialize;

use crate::document::Json;
use crate::engine::sandbox::{Call, Ending, Run};
use crate::secrets::redact;
use crate::service::{Alternative, ChangedArgument, Snapshot};
use crate::words::{list_of, one_line};

/// Said where roles are edited, and before they are pushed.
pub const ROLES_LOCK_OUT_AGENTS: &str = "An MCP call has no role, so in a workspace with roles the server refuses \
    every action that an agent invokes over MCP.";
pub const MOVES_LOCK_OUT_AGENTS: &str =
    "An MCP call has no role, so an agent cannot make a move that names roles over MCP.";

#[derive(Serialize)]
pub struct CallAnswer {
    verdict: String,
    /// False if the verdict rests on a score that is not known.
    exact: bool,
    rule: Option<String>,
    reason: String,
    nearest: Vec<Alternative>,
    cautions: Vec<String>,
    /// What the server would answer.
    status: u16,
    body: Json,
    #[serde(skip)]
    headline: String,
    #[serde(skip)]
    is_rejected: bool,
}

impl CallAnswer {
    pub fn of(snapshot: &Snapshot, call: &Call, run: &Run, nearest: Vec<Alternative>) -> Self {
        let cause = run.audit().and_then(|audit| audit.cause);
        let reason = cause.as_ref().map(|(_, reason)| redact(reason));
        Self {
            verdict: run.verdict().to_string(),
            exact: run.is_exact(),
            rule: cause.map(|(rule, _)| rule.to_string()),
            reason: reason.unwrap_or_else(|| run.headline(call)),
            nearest,
            cautions: run
                .cautions(call)
                .into_iter()
                .map(|it| it.message)
                .collect(),
            status: run.status(),
            body: run.body(call, &snapshot.workspace.name()),
            headline: match run.either_way(&snapshot.scoring) {
                Some(either_way) => format!("Undecided: {either_way}"),
                None => format!("{}. {}", run.verdict().words(), run.headline(call)),
            },
            is_rejected: run.ending == Ending::Rejected,
        }
    }
}

impl fmt::Display for CallAnswer {
    fn fmt(&self, out: &mut fmt::Formatter) -> fmt::Result {
        out.write_str(&one_line(&self.headline))?;
        for Alternative { changes, flagged } in &self.nearest {
            let setting = |it: &ChangedArgument| format!("{} = {}", it.argument, it.value);
            let fate = if *flagged {
                "goes through flagged for review"
            } else {
                "passes"
            };
            write!(
                out,
                "\nWith {} it {fate}.",
                list_of(changes.iter().map(setting), "and")
            )?;
        }
        if self.is_rejected && self.nearest.is_empty() {
            out.write_str("\nNo change of one number or choice was found that gets it through.")?;
        }
        (self.cautions.iter())
            .try_for_each(|caution| write!(out, "\nCaution: {}", one_line(caution)))
    }
}
