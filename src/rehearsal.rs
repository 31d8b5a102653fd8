//! The library's way in: documents and request lines as JSON, result lines out.

use serde::Deserialize;
use serde_json::Value;
use time::OffsetDateTime;
use uuid::Uuid;

use crate::document::Documents;
use crate::engine::rules::similarity::Scoring;
use crate::engine::sandbox::{Request, Sandbox};
use crate::engine::workspace::Workspace;
use crate::service::Snapshot;

/// One workspace and one sandbox. It touches no file, network or clock, and has no similarity model.
///
/// ```
/// use serde_json::json;
///
/// let documents = json!({
///     "actions": {"actions": [{"name": "Refund", "params": [{"name": "total", "kind": "money"}]}]},
///     "rules": {"dsl": "rule \"cap\"\nwhen\n amount > 50000\nthen\n reject(\"too much\")\nend"},
/// });
/// let rehearsal = gatewright::Rehearsal::new(&documents, time::OffsetDateTime::UNIX_EPOCH, uuid::Uuid::nil())?;
/// let result = rehearsal.dry_run(&json!({"action": "Refund", "object_ref": "Order#1", "args": {"total": "$2,000,000"}}))?;
/// assert_eq!(result["verdict"], "PASS");
/// assert_eq!(result["facts"]["amount"], 2.0);
/// assert_eq!(result["cautions"][0]["code"], "value-misread");
/// # Ok::<(), gatewright::RehearsalError>(())
/// ```
#[derive(Clone)]
pub struct Rehearsal {
    snapshot: Snapshot,
    sandbox: Sandbox,
}

impl std::fmt::Debug for Rehearsal {
    fn fmt(&self, out: &mut std::fmt::Formatter) -> std::fmt::Result {
        // The documents are left out, since a webhook's url may hold a secret.
        out.debug_struct("Rehearsal")
            .field("workspace", &self.snapshot.workspace.name())
            .field("sandbox", &self.sandbox)
            .finish_non_exhaustive()
    }
}

/// Why a rehearsal could not start or go on.
#[derive(Clone, Debug, PartialEq, Eq, thiserror::Error)]
#[non_exhaustive]
pub enum RehearsalError {
    /// A server would refuse the documents, for these reasons.
    #[error("a server would refuse these documents: {}", .0.join("; "))]
    Refused(Vec<String>),
    /// The JSON is not a request line, for this reason.
    #[error("not a request: {0}")]
    BadRequest(String),
}

impl Rehearsal {
    /// `documents` holds any of `actions`, `rules`, `ontology`, `rbac`, `lifecycle`, `gateway` and `gatewright`.
    /// The sandbox's clock starts at `start`, and calls get ids counting up from `first_id`.
    pub fn new(
        documents: &Value,
        start: OffsetDateTime,
        first_id: Uuid,
    ) -> Result<Self, RehearsalError> {
        let workspace = Workspace::compile(&Documents::from_json(documents));
        let reasons: Vec<String> = workspace
            .blockers()
            .map(|it| format!("{}: {}", it.at.doc.name(), it.headline))
            .collect();
        if reasons.is_empty() {
            Ok(Self {
                snapshot: Snapshot::new(workspace, Scoring::default()),
                sandbox: Sandbox::new(start, first_id),
            })
        } else {
            Err(RehearsalError::Refused(reasons))
        }
    }

    /// The result line of one call, which leaves the sandbox as it was.
    pub fn dry_run(&self, request: &Value) -> Result<Value, RehearsalError> {
        let request = parse(request)?;
        let call = request
            .call()
            .ok_or_else(|| RehearsalError::BadRequest("only a call has a dry run".into()))?;
        let run = self.snapshot.dry_run(&self.sandbox, call);
        Ok(run.result_line(call, &self.snapshot.workspace.name()))
    }

    /// Runs a request line and keeps its effects. Only a call has a result line.
    pub fn apply(&mut self, request: &Value) -> Result<Option<Value>, RehearsalError> {
        let request = parse(request)?;
        let run = self.snapshot.apply(&mut self.sandbox, &request);
        Ok(run
            .zip(request.call())
            .map(|(run, call)| run.result_line(call, &self.snapshot.workspace.name())))
    }
}

fn parse(request: &Value) -> Result<Request, RehearsalError> {
    Request::deserialize(request).map_err(|error| RehearsalError::BadRequest(error.to_string()))
}
