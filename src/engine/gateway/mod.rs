//! The action gateway: the boundary that every side effect crosses, and the path of every dry run.
//!
//! The names and behaviour follow the Splendor kernel's gateway.
//!
//! ```
//! use std::sync::Arc;
//! use gatewright::gateway::*;
//!
//! struct ReadersOnly;
//! impl TenantAccess for ReadersOnly {
//!     fn verify_policy(&self, _: &TenantId, action: &Action, _: Option<&str>) -> VerificationResult {
//!         match action.side_effect_class {
//!             SideEffectClass::ReadOnly => VerificationResult::allow(),
//!             _ => VerificationResult::deny("action_not_allowed"),
//!         }
//!     }
//!     fn verify_quota(&self, _: &TenantId, _: &AgentId, _: QuotaUsage) -> VerificationResult {
//!         VerificationResult::allow()
//!     }
//! }
//!
//! struct Echo;
//! impl ActionAdapter for Echo {
//!     fn execute(&self, request: &ActionRequest) -> Result<AdapterResult, AdapterError> {
//!         Ok(AdapterResult { output: request.action.params.clone(), satisfied_postconditions: vec![] })
//!     }
//! }
//!
//! let mut request = ActionRequest {
//!     action_id: Default::default(),
//!     tenant_id: TenantId::new(),
//!     agent_id: AgentId::new(),
//!     action: Action {
//!         name: "echo".into(),
//!         params: serde_json::json!({"say": "hello"}),
//!         side_effect_class: SideEffectClass::ReadOnly,
//!         cost_estimate: None,
//!         required_permissions: vec![],
//!         preconditions: vec![],
//!         postconditions: vec![],
//!     },
//!     adapter: None,
//!     quota_usage: QuotaUsage::single_action(),
//!     satisfied_preconditions: vec![],
//!     requested_at: time::OffsetDateTime::now_utc(),
//! };
//! assert!(ActionGateway::submit(&UnimplementedGateway::default(), request.clone()).is_err());
//!
//! let mut gateway = VerifiedActionGateway::new(Arc::new(ReadersOnly));
//! gateway.register_adapter("echo", "memory", Arc::new(Echo));
//! assert_eq!(ActionGateway::submit(&gateway, request.clone())?.status, ActionStatus::Executed);
//!
//! request.action.side_effect_class = SideEffectClass::Network;
//! assert_eq!(ActionGateway::submit(&gateway, request.clone())?.error.as_deref(), Some("action_not_allowed"));
//!
//! struct NeverSettled;
//! impl InvariantEvaluator for NeverSettled {
//!     fn verify_pre(&self, _: &Action, _: &[String]) -> VerificationResult {
//!         VerificationResult::allow()
//!     }
//!     fn verify_post(&self, _: &Action, _: &[String]) -> VerificationResult {
//!         VerificationResult::deny("not_settled")
//!     }
//! }
//!
//! gateway.set_invariant_evaluator(Arc::new(NeverSettled));
//! request.action.side_effect_class = SideEffectClass::ReadOnly;
//! let outcome = ActionGateway::submit(&gateway, request)?;
//! assert_eq!((outcome.status, outcome.error.as_deref()), (ActionStatus::Failed, Some("not_settled")));
//! # Ok::<(), GatewayError>(())
//! ```

pub(crate) mod checks;
pub(crate) mod tenants;
mod types;
mod verified;

pub use checks::{Clearance, Verification};
pub use types::{
    Action, ActionId, ActionOutcome, ActionRequest, ActionStatus, AdapterError, AdapterResult,
    AgentId, CostEstimate, GatewayError, QuotaUsage, SideEffectClass, TenantId, VerificationResult,
};
pub use verified::VerifiedActionGateway;

/// Performs an action's side effect.
pub trait ActionAdapter: Send + Sync {
    /// Performs it, and says which postconditions now hold.
    fn execute(&self, request: &ActionRequest) -> Result<AdapterResult, AdapterError>;
}

/// Supplies a gateway's permission and quota checks.
pub trait TenantAccess: Send + Sync {
    /// Whether the tenant may run this action through this adapter.
    fn verify_policy(
        &self,
        tenant_id: &TenantId,
        action: &Action,
        adapter: Option<&str>,
    ) -> VerificationResult;

    /// Whether the tenant has room for this usage. If it has, the usage is counted.
    fn verify_quota(
        &self,
        tenant_id: &TenantId,
        agent_id: &AgentId,
        usage: QuotaUsage,
    ) -> VerificationResult;
}

/// Checks an action's declared conditions against those that hold.
pub trait InvariantEvaluator: Send + Sync {
    /// Before the adapter runs.
    fn verify_pre(&self, action: &Action, satisfied: &[String]) -> VerificationResult;

    /// After the adapter has run.
    fn verify_post(&self, action: &Action, satisfied: &[String]) -> VerificationResult;
}

/// Takes requests and gives outcomes.
pub trait ActionGateway: Send + Sync {
    /// A denial or a failed adapter is an outcome; an error means that there is none.
    fn submit(&self, request: ActionRequest) -> Result<ActionOutcome, GatewayError>;
}

/// [`ActionGateway`] as a future, with the same meaning. Every gateway is one, and needs no runtime: the work
/// happens on the first poll, so keep an adapter that blocks off an executor's threads.
pub trait AsyncActionGateway: Send + Sync {
    /// As [`ActionGateway::submit`].
    fn submit(
        &self,
        request: ActionRequest,
    ) -> impl Future<Output = Result<ActionOutcome, GatewayError>> + Send;
}

impl<Gateway: ActionGateway + ?Sized> AsyncActionGateway for Gateway {
    async fn submit(&self, request: ActionRequest) -> Result<ActionOutcome, GatewayError> {
        ActionGateway::submit(self, request)
    }
}

/// A placeholder that answers every request with [`GatewayError::Unimplemented`].
#[derive(Clone, Copy, Debug, Default)]
pub struct UnimplementedGateway;

impl ActionGateway for UnimplementedGateway {
    fn submit(&self, _: ActionRequest) -> Result<ActionOutcome, GatewayError> {
        Err(GatewayError::Unimplemented)
    }
}
