//! The gateway that checks before it acts.

use std::collections::BTreeMap;
use std::sync::Arc;

use serde_json::json;
use time::OffsetDateTime;

use super::{
    Action, ActionAdapter, ActionGateway, ActionOutcome, ActionRequest, ActionStatus, GatewayError,
    InvariantEvaluator, TenantAccess, VerificationResult,
};

/// Checks policy, quota and preconditions, runs the action's adapter, and then checks its postconditions.
///
/// [`submit`](ActionGateway::submit) is [`verify`](Self::verify) and [`execute`](Self::execute) in a row. Call the
/// two yourself to put a step between them, as a dry run does with the rules gate.
pub struct VerifiedActionGateway {
    access: Arc<dyn TenantAccess>,
    adapters: BTreeMap<String, (String, Arc<dyn ActionAdapter>)>,
    invariants: Option<Arc<dyn InvariantEvaluator>>,
    clock: Box<dyn Fn() -> OffsetDateTime + Send + Sync>,
}

/// The first half's answer.
#[must_use]
pub enum Verification<'a> {
    /// Every check passed.
    Cleared(Clearance<'a>),
    /// A check said no.
    Denied(Box<ActionOutcome>),
}

/// Proof that one request passed its checks. It cannot be made or copied, so it buys one execution of that request.
pub struct Clearance<'a> {
    request: &'a ActionRequest,
    adapter: &'a dyn ActionAdapter,
    verification: VerificationResult,
}

impl VerifiedActionGateway {
    /// A gateway that takes its times from the system's clock.
    pub fn new(access: Arc<dyn TenantAccess>) -> Self {
        Self::with_clock(access, OffsetDateTime::now_utc)
    }

    /// A gateway that takes its times from `clock`.
    pub fn with_clock(
        access: Arc<dyn TenantAccess>,
        clock: impl Fn() -> OffsetDateTime + Send + Sync + 'static,
    ) -> Self {
        Self {
            access,
            adapters: BTreeMap::new(),
            invariants: None,
            clock: Box::new(clock),
        }
    }

    /// Has `adapter`, known as `adapter_id`, run the action named `action`.
    pub fn register_adapter(
        &mut self,
        action: impl Into<String>,
        adapter_id: impl Into<String>,
        adapter: Arc<dyn ActionAdapter>,
    ) {
        self.adapters
            .insert(action.into(), (adapter_id.into(), adapter));
    }

    /// Replaces the usual check of conditions, which is that each declared one is among those satisfied.
    pub fn set_invariant_evaluator(&mut self, invariants: Arc<dyn InvariantEvaluator>) {
        self.invariants = Some(invariants);
    }

    fn invariants(&self) -> &dyn InvariantEvaluator {
        self.invariants.as_deref().unwrap_or(&ListedConditions)
    }

    /// Runs all three checks. Quota is counted whenever its own check passes, even if another denies.
    pub fn verify<'a>(
        &'a self,
        request: &'a ActionRequest,
    ) -> Result<Verification<'a>, GatewayError> {
        let ActionRequest {
            action,
            tenant_id,
            agent_id,
            ..
        } = request;
        let unregistered = || {
            GatewayError::AdapterFailed(format!("no adapter is registered for '{}'", action.name))
        };
        let (adapter_id, adapter) = self.adapters.get(&action.name).ok_or_else(unregistered)?;
        let mut verification = VerificationResult::allow();
        match &request.adapter {
            Some(asked) if asked != adapter_id => {
                verification.refuse(
                    "adapter_mismatch",
                    json!({"asked": asked, "registered": adapter_id}),
                );
            }
            _ => {
                verification = (self
                    .access
                    .verify_policy(tenant_id, action, Some(adapter_id)))
                .and(
                    self.access
                        .verify_quota(tenant_id, agent_id, request.quota_usage),
                )
                .and(
                    self.invariants()
                        .verify_pre(action, &request.satisfied_preconditions),
                );
            }
        }
        Ok(match verification.allowed {
            true => Verification::Cleared(Clearance {
                request,
                adapter: adapter.as_ref(),
                verification,
            }),
            false => Verification::Denied(Box::new(ActionOutcome::denied(
                request.action_id,
                verification,
                (self.clock)(),
            ))),
        })
    }

    /// Runs the cleared request's adapter and checks its postconditions.
    pub fn execute(&self, clearance: Clearance) -> ActionOutcome {
        let Clearance {
            request,
            adapter,
            verification,
        } = clearance;
        let (post_verification, output, error) = match adapter.execute(request) {
            Ok(result) => {
                let post = self
                    .invariants()
                    .verify_post(&request.action, &result.satisfied_postconditions);
                let error = (!post.allowed).then(|| post.reasons.join(", "));
                (Some(post), Some(result.output), error)
            }
            Err(error) => (None, None, Some(error.to_string())),
        };
        let status = if error.is_some() {
            ActionStatus::Failed
        } else {
            ActionStatus::Executed
        };
        let (action_id, completed_at) = (request.action_id, (self.clock)());
        ActionOutcome {
            action_id,
            status,
            verification,
            post_verification,
            output,
            error,
            completed_at,
        }
    }
}

impl ActionGateway for VerifiedActionGateway {
    fn submit(&self, request: ActionRequest) -> Result<ActionOutcome, GatewayError> {
        Ok(match self.verify(&request)? {
            Verification::Cleared(clearance) => self.execute(clearance),
            Verification::Denied(outcome) => *outcome,
        })
    }
}

struct ListedConditions;

impl InvariantEvaluator for ListedConditions {
    fn verify_pre(&self, action: &Action, satisfied: &[String]) -> VerificationResult {
        require_all(&action.preconditions, satisfied, "precondition_missing")
    }

    fn verify_post(&self, action: &Action, satisfied: &[String]) -> VerificationResult {
        require_all(&action.postconditions, satisfied, "postcondition_missing")
    }
}

pub(super) fn require_all(
    required: &[String],
    held: &[String],
    reason: &str,
) -> VerificationResult {
    let mut result = VerificationResult::allow();
    let missing: Vec<&String> = required
        .iter()
        .filter(|name| !held.contains(name))
        .collect();
    if !missing.is_empty() {
        result.refuse(
            reason,
            json!({"asked": required, "allowed": held, "missing": missing}),
        );
    }
    result
}
