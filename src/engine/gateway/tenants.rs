//! Tenants' allow-lists and quota counters.

use std::sync::{Arc, Mutex, PoisonError};

use serde_json::json;
use time::{Duration, OffsetDateTime};

use super::checks::require_all;
use super::{Action, AgentId, QuotaUsage, TenantAccess, TenantId, VerificationResult};

pub struct Quota {
    /// Its key in `gateway.json`.
    pub key: &'static str,
    /// The reason given when it is exceeded.
    pub reason: &'static str,
    /// The field of `QuotaUsage` that it counts.
    pub usage: &'static str,
    pub label: &'static str,
}

const fn quota(
    key: &'static str,
    reason: &'static str,
    usage: &'static str,
    label: &'static str,
) -> Quota {
    Quota {
        key,
        reason,
        usage,
        label,
    }
}

/// In the order they are checked.
pub const QUOTAS: [Quota; 7] = [
    quota(
        "max_action_duration_ms",
        "max_action_duration_ms",
        "action_duration_ms",
        "Milliseconds per action",
    ),
    quota(
        "max_actions_per_tick",
        "max_actions_per_tick",
        "actions",
        "Actions per tick",
    ),
    quota(
        "max_filesystem_read_bytes",
        "filesystem_read_bytes",
        "filesystem_read_bytes",
        "File bytes read",
    ),
    quota(
        "max_filesystem_write_bytes",
        "filesystem_write_bytes",
        "filesystem_write_bytes",
        "File bytes written",
    ),
    quota(
        "max_network_read_bytes",
        "network_read_bytes",
        "network_read_bytes",
        "Network bytes read",
    ),
    quota(
        "max_network_write_bytes",
        "network_write_bytes",
        "network_write_bytes",
        "Network bytes written",
    ),
    quota(
        "max_http_requests_per_minute",
        "max_http_requests_per_minute",
        "http_requests",
        "HTTP requests per minute",
    ),
];
const DURATION: usize = 0;
const HTTP_REQUESTS: usize = 6;

impl QuotaUsage {
    /// In the order of `QUOTAS`.
    pub(crate) fn amounts(&mut self) -> [&mut u64; 7] {
        [
            &mut self.action_duration_ms,
            &mut self.actions,
            &mut self.filesystem_read_bytes,
            &mut self.filesystem_write_bytes,
            &mut self.network_read_bytes,
            &mut self.network_write_bytes,
            &mut self.http_requests,
        ]
    }
}

#[derive(Clone, Debug, PartialEq)]
pub struct Tenant {
    pub id: TenantId,
    /// Its name, or else its id.
    pub label: String,
    pub allowed_actions: Vec<String>,
    pub allowed_adapters: Vec<String>,
    pub allowed_permissions: Vec<String>,
    /// In the order of `QUOTAS`.
    pub limits: [Option<u64>; 7],
}

/// What one tenant has used.
#[derive(Clone, Copy, Debug, Default, PartialEq)]
pub struct Ledger {
    used: [u64; 7],
    minute_start: Option<OffsetDateTime>,
}

impl Ledger {
    /// A tick does not reset the per-minute window.
    pub fn start_tick(&mut self) {
        self.used[..HTTP_REQUESTS].fill(0);
    }

    fn has_minute_ended(&self, now: OffsetDateTime) -> bool {
        self.minute_start
            .is_none_or(|start| now - start >= Duration::MINUTE)
    }

    /// In the order of `QUOTAS`.
    pub fn used(&self, now: OffsetDateTime) -> [u64; 7] {
        let mut used = self.used;
        used[DURATION] = 0;
        if self.has_minute_ended(now) {
            used[HTTP_REQUESTS] = 0;
        }
        used
    }

    fn charge(
        &mut self,
        limits: &[Option<u64>; 7],
        mut usage: QuotaUsage,
        now: OffsetDateTime,
    ) -> VerificationResult {
        self.used = self.used(now);
        if self.has_minute_ended(now) {
            self.minute_start = Some(now);
        }
        let mut result = VerificationResult::allow();
        let mut totals = self.used;
        for (at, asked) in usage.amounts().into_iter().enumerate() {
            totals[at] = totals[at].saturating_add(*asked);
            if limits[at].is_some_and(|limit| totals[at] > limit) {
                result.refuse(
                    QUOTAS[at].reason,
                    json!({"asked": asked, "used": self.used[at], "limit": limits[at]}),
                );
            }
        }
        if result.allowed {
            self.used = totals;
        }
        result
    }
}

/// The access checks for one call, on a copy of its tenant's counters.
pub enum CallAccess {
    /// The workspace has no tenants.
    Open,
    UnknownTenant,
    Tenant(Arc<Tenant>, Mutex<Ledger>, OffsetDateTime),
}

impl CallAccess {
    pub fn ledger(&self) -> Option<(TenantId, Ledger)> {
        let Self::Tenant(tenant, ledger, _) = self else {
            return None;
        };
        Some((
            tenant.id,
            *ledger.lock().unwrap_or_else(PoisonError::into_inner),
        ))
    }

    fn without_tenant(&self) -> VerificationResult {
        if matches!(self, Self::Open) {
            VerificationResult::allow()
        } else {
            VerificationResult::deny("tenant_not_found")
        }
    }
}

impl TenantAccess for CallAccess {
    fn verify_policy(
        &self,
        _: &TenantId,
        action: &Action,
        adapter: Option<&str>,
    ) -> VerificationResult {
        let Self::Tenant(tenant, ..) = self else {
            return self.without_tenant();
        };
        let mut result = VerificationResult::allow();
        for (reason, asked, allowed) in [
            (
                "action_not_allowed",
                Some(action.name.as_str()),
                &tenant.allowed_actions,
            ),
            ("adapter_not_allowed", adapter, &tenant.allowed_adapters),
        ] {
            if asked.is_some_and(|asked| !allowed.iter().any(|name| name == asked)) {
                result.refuse(
                    reason,
                    json!({"asked": asked, "allowed": allowed, "missing": [asked]}),
                );
            }
        }
        result.join(require_all(
            &action.required_permissions,
            &tenant.allowed_permissions,
            "permission_denied",
        ));
        result
    }

    fn verify_quota(&self, _: &TenantId, _: &AgentId, usage: QuotaUsage) -> VerificationResult {
        let Self::Tenant(tenant, ledger, now) = self else {
            return self.without_tenant();
        };
        ledger
            .lock()
            .unwrap_or_else(PoisonError::into_inner)
            .charge(&tenant.limits, usage, *now)
    }
}
