//! The gateway that checks before it acts.

use std::collections::BTreeMap;
use std::sync::Arc;

use time::OffsetDateTime;

use super::checks::{Checks, Clearance, ListedConditions, Verification};
use super::{
    ActionAdapter, ActionGateway, ActionOutcome, ActionRequest, GatewayError, InvariantEvaluator,
    TenantAccess,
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

    fn checks(&self) -> Checks<'_> {
        Checks {
            access: self.access.as_ref(),
            invariants: self.invariants.as_deref().unwrap_or(&ListedConditions),
            clock: &self.clock,
        }
    }

    /// Runs all three checks. Quota is counted whenever its own check passes, even if another denies.
    pub fn verify<'a>(
        &'a self,
        request: &'a ActionRequest,
    ) -> Result<Verification<'a>, GatewayError> {
        let name = &request.action.name;
        let unregistered =
            || GatewayError::AdapterFailed(format!("no adapter is registered for '{name}'"));
        let (adapter_id, adapter) = self.adapters.get(name).ok_or_else(unregistered)?;
        Ok(self.checks().verify(request, adapter_id, adapter.as_ref()))
    }

    /// Runs the cleared request's adapter and checks its postconditions.
    pub fn execute(&self, clearance: Clearance) -> ActionOutcome {
        self.checks().execute(clearance)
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
