//! What the gateway does with one request, before and after its adapter runs.

use serde_json::json;
use time::OffsetDateTime;

use super::{
    Action, ActionAdapter, ActionOutcome, ActionRequest, ActionStatus, InvariantEvaluator,
    TenantAccess, VerificationResult,
};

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

/// A gateway's parts, borrowed, so that a dry run can bring its own for each call at no cost.
pub(crate) struct Checks<'a> {
    pub access: &'a dyn TenantAccess,
    pub invariants: &'a dyn InvariantEvaluator,
    pub clock: &'a dyn Fn() -> OffsetDateTime,
}

impl Checks<'_> {
    pub fn verify<'a>(
        &self,
        request: &'a ActionRequest,
        adapter_id: &str,
        adapter: &'a dyn ActionAdapter,
    ) -> Verification<'a> {
        let ActionRequest {
            action,
            tenant_id,
            agent_id,
            ..
        } = request;
        let mut verification = VerificationResult::allow();
        match &request.adapter {
            Some(asked) if asked != adapter_id => {
                let details = json!({"asked": asked, "registered": adapter_id});
                verification.refuse("adapter_mismatch", details);
            }
            _ => {
                let access = self.access;
                let satisfied = &request.satisfied_preconditions;
                verification.join(access.verify_policy(tenant_id, action, Some(adapter_id)));
                verification.join(access.verify_quota(tenant_id, agent_id, request.quota_usage));
                verification.join(self.invariants.verify_pre(action, satisfied));
            }
        }
        if verification.allowed {
            Verification::Cleared(Clearance {
                request,
                adapter,
                verification,
            })
        } else {
            Verification::Denied(Box::new(ActionOutcome::denied(
                request.action_id,
                verification,
                (self.clock)(),
            )))
        }
    }

    pub fn execute(&self, clearance: Clearance) -> ActionOutcome {
        let Clearance {
            request,
            adapter,
            verification,
        } = clearance;
        let (post_verification, output, error) = match adapter.execute(request) {
            Ok(result) => {
                let satisfied = &result.satisfied_postconditions;
                let post = self.invariants.verify_post(&request.action, satisfied);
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
        let action_id = request.action_id;
        let completed_at = (self.clock)();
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

/// Each declared condition must be among those that are satisfied.
pub(crate) struct ListedConditions;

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
