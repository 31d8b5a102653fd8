//! What passes through the gateway.

use serde::{Deserialize, Serialize};
use serde_json::Value;
use time::OffsetDateTime;
use uuid::Uuid;

macro_rules! identifiers {
    ($($(#[$doc:meta])* $name:ident)+) => {$(
        $(#[$doc])*
        #[derive(Clone, Copy, Debug, PartialEq, Eq, Hash, Serialize, Deserialize)]
        pub struct $name(Uuid);

        impl $name {
            /// A new random id.
            pub fn new() -> Self {
                Self(Uuid::new_v4())
            }
        }

        impl Default for $name {
            fn default() -> Self {
                Self::new()
            }
        }

        impl From<Uuid> for $name {
            fn from(id: Uuid) -> Self {
                Self(id)
            }
        }

        impl std::fmt::Display for $name {
            fn fmt(&self, out: &mut std::fmt::Formatter) -> std::fmt::Result {
                self.0.fmt(out)
            }
        }
    )+};
}

identifiers! {
    /// Identifies one submission.
    ActionId
    /// Identifies the tenant that owns an action.
    TenantId
    /// Identifies the agent that submits an action.
    AgentId
}

/// What kind of effect an action has outside the gateway.
#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub enum SideEffectClass {
    /// It changes nothing.
    ReadOnly,
    /// It touches files.
    Filesystem,
    /// It uses the network.
    Network,
    /// It acts on another system.
    External,
    /// A class of the caller's own.
    Custom(String),
}

/// What an action is expected to cost.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct CostEstimate {
    /// What `amount` counts.
    pub units: String,
    /// How many units.
    pub amount: f64,
}

/// A requested operation.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct Action {
    /// The name that adapters and allow-lists know it by.
    pub name: String,
    /// The arguments, as sent.
    pub params: Value,
    /// What kind of effect it has.
    pub side_effect_class: SideEffectClass,
    /// What it is expected to cost. The gateway does not check this.
    pub cost_estimate: Option<CostEstimate>,
    /// Permissions that the tenant must hold.
    pub required_permissions: Vec<String>,
    /// Conditions that must hold before it runs.
    pub preconditions: Vec<String>,
    /// Conditions that its adapter must satisfy.
    pub postconditions: Vec<String>,
}

/// What a request counts against its tenant's quotas.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Serialize, Deserialize)]
pub struct QuotaUsage {
    /// Actions.
    pub actions: u64,
    /// How long the action runs.
    pub action_duration_ms: u64,
    /// Bytes read from files.
    pub filesystem_read_bytes: u64,
    /// Bytes written to files.
    pub filesystem_write_bytes: u64,
    /// Bytes received.
    pub network_read_bytes: u64,
    /// Bytes sent.
    pub network_write_bytes: u64,
    /// HTTP requests made.
    pub http_requests: u64,
}

impl QuotaUsage {
    /// One action and nothing else.
    pub fn single_action() -> Self {
        Self {
            actions: 1,
            ..Self::default()
        }
    }
}

/// One submission to a gateway.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct ActionRequest {
    /// Identifies this submission.
    pub action_id: ActionId,
    /// The tenant that owns the action.
    pub tenant_id: TenantId,
    /// The agent that submits it.
    pub agent_id: AgentId,
    /// The operation.
    pub action: Action,
    /// The adapter that the caller expects, if it cares.
    pub adapter: Option<String>,
    /// The estimated use of quota.
    pub quota_usage: QuotaUsage,
    /// The preconditions that hold.
    pub satisfied_preconditions: Vec<String>,
    /// When it was submitted.
    #[serde(with = "time::serde::rfc3339")]
    pub requested_at: OffsetDateTime,
}

/// The answer of one check, or of several joined.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct VerificationResult {
    /// Whether the check passed.
    pub allowed: bool,
    /// Why not, as codes such as `permission_denied`.
    pub reasons: Vec<String>,
    /// For each reason, what was asked, allowed or missing. Null when there is nothing to explain.
    pub artifacts: Value,
}

impl VerificationResult {
    /// A check that passed.
    pub fn allow() -> Self {
        Self {
            allowed: true,
            reasons: Vec::new(),
            artifacts: Value::Null,
        }
    }

    /// A check that failed for one reason.
    pub fn deny(reason: impl Into<String>) -> Self {
        Self {
            allowed: false,
            reasons: vec![reason.into()],
            artifacts: Value::Null,
        }
    }

    pub(crate) fn refuse(&mut self, reason: &str, artifact: Value) {
        self.allowed = false;
        self.reasons.push(reason.into());
        self.artifacts[reason] = artifact;
    }

    pub(crate) fn join(&mut self, other: Self) {
        self.allowed &= other.allowed;
        self.reasons.extend(other.reasons);
        if other.artifacts.is_null() {
            return;
        }
        self.artifacts = match (self.artifacts.take(), other.artifacts) {
            (Value::Null, only) => only,
            (Value::Object(first), Value::Object(second)) => {
                Value::Object(first.into_iter().chain(second).collect())
            }
            (first, second) => Value::Array(vec![first, second]),
        };
    }
}

/// How a submission ended.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub enum ActionStatus {
    /// The adapter ran and satisfied every postcondition.
    Executed,
    /// A check said no, and the adapter did not run.
    Denied,
    /// The adapter failed or missed a postcondition.
    Failed,
}

/// The result of one submission.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct ActionOutcome {
    /// The submission's id.
    pub action_id: ActionId,
    /// How it ended.
    pub status: ActionStatus,
    /// The checks before execution.
    pub verification: VerificationResult,
    /// The check of postconditions, if the adapter succeeded.
    pub post_verification: Option<VerificationResult>,
    /// What the adapter gave.
    pub output: Option<Value>,
    /// Why it was denied or failed.
    pub error: Option<String>,
    /// When it ended.
    #[serde(with = "time::serde::rfc3339")]
    pub completed_at: OffsetDateTime,
}

impl ActionOutcome {
    pub(crate) fn denied(
        action_id: ActionId,
        verification: VerificationResult,
        completed_at: OffsetDateTime,
    ) -> Self {
        let error = Some(verification.reasons.join(", "));
        let status = ActionStatus::Denied;
        Self {
            action_id,
            status,
            verification,
            post_verification: None,
            output: None,
            error,
            completed_at,
        }
    }
}

/// What an adapter did.
#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
pub struct AdapterResult {
    /// Its output.
    pub output: Value,
    /// The postconditions that now hold.
    pub satisfied_postconditions: Vec<String>,
}

/// Why an adapter gave no result.
#[derive(Clone, Debug, PartialEq, Eq, thiserror::Error)]
pub enum AdapterError {
    /// It failed, for this reason.
    #[error("adapter failed: {0}")]
    Failed(String),
}

/// Why a gateway gave no outcome.
#[derive(Clone, Debug, PartialEq, Eq, thiserror::Error)]
pub enum GatewayError {
    /// The gateway is a placeholder.
    #[error("the gateway is not implemented")]
    Unimplemented,
    /// The checks could not be made. A check that says no is a denied outcome instead.
    #[error("verification failed: {0}")]
    VerificationFailed(String),
    /// No adapter could be run. An adapter that runs and fails is a failed outcome instead.
    #[error("adapter failed: {0}")]
    AdapterFailed(String),
}
