//! A request to the HTTP API, and the replies and refusals that all routes share.

use serde::de::DeserializeOwned;
use serde_json::json;

use super::host::{HostError, Slot};
use crate::document::{DocKind, Json};
use crate::engine::workspace::Workspace;

pub struct ApiRequest {
    pub method: String,
    /// Decoded.
    pub path: String,
    pub query: String,
    pub workspace: Option<String>,
    pub role: Option<String>,
    pub body: Vec<u8>,
}

impl ApiRequest {
    pub fn json<T: DeserializeOwned>(&self) -> Result<T, Reply> {
        serde_json::from_slice(&self.body).map_err(unexpected)
    }

    pub fn query_value(&self, key: &str) -> Option<String> {
        let pairs = url::form_urlencoded::parse(self.query.as_bytes());
        pairs
            .filter(|(name, _)| name == key)
            .last()
            .map(|(_, value)| value.into_owned())
    }
}

pub type Reply = (u16, Json);
pub type Answer = Result<Reply, Reply>;

pub fn refusal(status: u16, detail: impl Into<String>) -> Reply {
    (status, json!({"detail": detail.into()}))
}

impl From<HostError> for Reply {
    fn from(error: HostError) -> Self {
        match error {
            HostError::Busy => refusal(503, error.to_string()),
            _ => refusal(500, error.to_string()),
        }
    }
}

pub fn unexpected(error: serde_json::Error) -> Reply {
    refusal(422, format!("the body is not the expected JSON: {error}"))
}

/// A document that cannot be read is never taken for absent. `only` narrows the check to one document.
pub fn usable(slot: &Slot, only: Option<DocKind>) -> Result<&Workspace, Reply> {
    match slot
        .workspace
        .blockers()
        .find(|problem| only.is_none_or(|kind| problem.at.doc == kind))
    {
        Some(problem) => Err(refusal(
            500,
            format!(
                "{}.json cannot be used: {}",
                problem.at.doc.name(),
                problem.headline
            ),
        )),
        None => Ok(&slot.workspace),
    }
}
