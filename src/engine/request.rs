//! Request lines: a call, a tick of the quota clock, or an object put in a state.

use serde::{Deserialize, Deserializer, Serialize, Serializer};
use serde_json::Map;

use crate::document::Json;
use crate::engine::gateway::QuotaUsage;
use crate::engine::gateway::tenants::QUOTAS;
use crate::engine::value::json;

#[derive(Clone, Debug, Default, PartialEq, Serialize)]
pub struct Call {
    pub action: String,
    #[serde(skip_serializing_if = "String::is_empty")]
    pub actor: String,
    pub object_ref: String,
    #[serde(flatten, serialize_with = "args_or_raw_args")]
    pub args: Map<String, Json>,
    /// Absent means the workspace's default role, and null means none.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub role: Option<Option<String>>,
    #[serde(skip_serializing_if = "Option::is_none")]
    pub tenant: Option<String>,
    #[serde(skip_serializing_if = "Option::is_none")]
    pub agent: Option<String>,
    #[serde(skip_serializing_if = "Option::is_none")]
    pub adapter: Option<String>,
    #[serde(skip_serializing_if = "Vec::is_empty")]
    pub satisfied_preconditions: Vec<String>,
    /// Laid over one action and nothing else.
    #[serde(skip_serializing_if = "std::collections::BTreeMap::is_empty")]
    pub quota_usage: std::collections::BTreeMap<String, u64>,
    #[serde(skip_serializing_if = "Option::is_none")]
    pub adapter_result: Option<AssumedResult>,
    /// It goes straight to the server. A request line says `"gateway": false`.
    #[serde(
        rename = "gateway",
        serialize_with = "negated",
        skip_serializing_if = "std::ops::Not::not"
    )]
    pub skips_gateway: bool,
}

/// Arguments with a bare `NaN` are written as text, so that the line around them is still standard JSON.
fn args_or_raw_args<S: Serializer>(
    args: &Map<String, Json>,
    serializer: S,
) -> Result<S::Ok, S::Error> {
    if args.values().all(json::is_standard) {
        serializer.collect_map([("args", args)])
    } else {
        serializer.collect_map([("raw_args", json::to_text(&args.clone().into()))])
    }
}

fn negated<S: Serializer>(truth: &bool, serializer: S) -> Result<S::Ok, S::Error> {
    serializer.serialize_bool(!truth)
}

/// What the handler is assumed to do. By default it succeeds and satisfies every postcondition.
#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
pub struct AssumedResult {
    #[serde(skip_serializing_if = "Option::is_none")]
    pub error: Option<String>,
    #[serde(skip_serializing_if = "Option::is_none")]
    pub satisfied_postconditions: Option<Vec<String>>,
}

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct Tick {
    #[serde(default)]
    pub seconds: f64,
}

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct Placement {
    pub object_type: String,
    pub object_ref: String,
    pub state: String,
}

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
#[serde(try_from = "Line", rename_all = "lowercase")]
pub enum Request {
    Tick(Tick),
    Place(Placement),
    #[serde(untagged)]
    Call(Box<Call>),
}

/// Every key that a line may have. One flat struct reads in a single pass and gives precise errors.
#[derive(Deserialize)]
#[serde(expecting = "a request in braces")]
struct Line {
    tick: Option<Tick>,
    place: Option<Placement>,
    action: Option<String>,
    object_ref: Option<String>,
    #[serde(default)]
    actor: String,
    #[serde(default)]
    args: Map<String, Json>,
    raw_args: Option<String>,
    gateway: Option<bool>,
    #[serde(default, deserialize_with = "present")]
    role: Option<Option<String>>,
    tenant: Option<String>,
    agent: Option<String>,
    adapter: Option<String>,
    #[serde(default)]
    satisfied_preconditions: Vec<String>,
    #[serde(default)]
    quota_usage: std::collections::BTreeMap<String, u64>,
    adapter_result: Option<AssumedResult>,
}

/// Tells a null from a missing key.
pub fn present<'de, D: Deserializer<'de>>(
    deserializer: D,
) -> Result<Option<Option<String>>, D::Error> {
    Option::deserialize(deserializer).map(Some)
}

/// Why a line of the right JSON types is still no request.
#[derive(Debug, thiserror::Error)]
pub enum LineError {
    #[error("quota_usage has no '{}'; it has {}", .0, QUOTAS.map(|quota| quota.usage).join(", "))]
    UnknownUsage(String),
    #[error("a tick's seconds must be from 0 to 1000000000")]
    TickOutOfRange,
    #[error("the request has no '{0}'")]
    Missing(&'static str),
    #[error("raw_args must be the text of a JSON object: {0}")]
    RawArgs(#[from] serde_json::Error),
    #[error("the request has both 'args' and 'raw_args'; give one of them")]
    ArgsTwice,
}

impl TryFrom<Line> for Request {
    type Error = LineError;

    fn try_from(line: Line) -> Result<Self, LineError> {
        if let Some(key) = line
            .quota_usage
            .keys()
            .find(|key| !QUOTAS.iter().any(|quota| quota.usage == *key))
        {
            return Err(LineError::UnknownUsage(key.clone()));
        }
        let args = match &line.raw_args {
            Some(text) if line.args.is_empty() => json::parse(text)?,
            Some(_) => return Err(LineError::ArgsTwice),
            None => line.args,
        };
        match (line.action, line.tick, line.place) {
            (None, Some(tick), None) if (0.0..=1e9).contains(&tick.seconds) => Ok(Self::Tick(tick)),
            (None, Some(_), None) => Err(LineError::TickOutOfRange),
            (None, None, Some(placement)) => Ok(Self::Place(placement)),
            (None, ..) => Err(LineError::Missing("action")),
            (Some(action), ..) => Ok(Self::Call(Box::new(Call {
                action,
                object_ref: line.object_ref.ok_or(LineError::Missing("object_ref"))?,
                actor: line.actor,
                args,
                role: line.role,
                tenant: line.tenant,
                agent: line.agent,
                adapter: line.adapter,
                satisfied_preconditions: line.satisfied_preconditions,
                quota_usage: line.quota_usage,
                adapter_result: line.adapter_result,
                skips_gateway: line.gateway == Some(false),
            }))),
        }
    }
}

impl From<Call> for Request {
    fn from(call: Call) -> Self {
        Self::Call(Box::new(call))
    }
}

impl Request {
    pub fn call(&self) -> Option<&Call> {
        if let Self::Call(call) = self {
            Some(call)
        } else {
            None
        }
    }
}

impl Call {
    pub fn actor(&self) -> &str {
        if self.actor.is_empty() {
            "system"
        } else {
            &self.actor
        }
    }

    pub fn usage(&self) -> QuotaUsage {
        let mut usage = QuotaUsage::single_action();
        for (quota, amount) in QUOTAS.iter().zip(usage.amounts()) {
            *amount = self
                .quota_usage
                .get(quota.usage)
                .copied()
                .unwrap_or(*amount);
        }
        usage
    }

    /// The body of `POST /actions/invoke`, without the keys that only a rehearsal has.
    pub fn body(&self) -> String {
        json::to_text(
            &serde_json::json!({"action": self.action, "actor": self.actor(), "object_ref": self.object_ref, "args": self.args}),
        )
    }
}
