//! What one invocation did. Bodies, cautions and explanations are built from this only when asked for.

use std::cmp::Ordering;
use std::sync::Arc;

use super::context::Inherited;
use super::state::{Edge, Past, Write};
use super::{Call, Context, State};
use crate::engine::coerce::{ArgumentError, Coerced, Param};
use crate::engine::gateway::tenants::{Ledger, QUOTAS};
use crate::engine::gateway::{ActionOutcome, TenantId};
use crate::engine::rules::{Audit, Decision, Facts, Outcome, Policy, Rule};
use crate::engine::workspace::Action;

/// The step that ended the call.
#[derive(Clone, Debug, PartialEq)]
pub enum Ending {
    RoleDenied,
    UnknownAction,
    BadArguments,
    CrashBeforeWrite(String),
    IllegalMove,
    GatewayDenied,
    /// The actor is also the object, so the server waits for a lock that it holds itself.
    Hang,
    Rejected,
    CrashAfterWrite(String),
    Done,
}

impl Ending {
    /// The gateway's name for a refusal that was the server's.
    pub fn denial(&self) -> Option<&'static str> {
        match self {
            Self::RoleDenied => Some("role_denied"),
            Self::BadArguments | Self::CrashBeforeWrite(_) => Some("invalid_arguments"),
            Self::IllegalMove => Some("illegal_transition"),
            Self::Hang => Some("server_hang"),
            Self::Rejected => Some("rule_rejected"),
            _ => None,
        }
    }
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub enum Verdict {
    Recorded,
    Gate(Outcome),
    Status(u16),
}

/// In rising order of strictness: recorded, the gate's outcomes, and then the statuses.
impl Ord for Verdict {
    fn cmp(&self, other: &Self) -> Ordering {
        let rank = |verdict: &Self| match verdict {
            Self::Recorded => (None, None),
            Self::Gate(outcome) => (None, Some(*outcome)),
            Self::Status(status) => (Some(*status), None),
        };
        rank(self).cmp(&rank(other))
    }
}

impl PartialOrd for Verdict {
    fn partial_cmp(&self, other: &Self) -> Option<Ordering> {
        Some(self.cmp(other))
    }
}

impl std::fmt::Display for Verdict {
    fn fmt(&self, out: &mut std::fmt::Formatter) -> std::fmt::Result {
        match self {
            Self::Recorded => out.write_str("RECORDED"),
            Self::Gate(outcome) => out.write_str(outcome.name()),
            Self::Status(status) => write!(out, "{status}"),
        }
    }
}

impl Verdict {
    /// For people, who should not need to know status codes.
    pub fn words(self) -> &'static str {
        match self {
            Self::Recorded => "RECORDED",
            Self::Gate(outcome) => outcome.name(),
            Self::Status(400) => "Invalid arguments",
            Self::Status(403) => "Not allowed",
            Self::Status(404) => "Unknown action",
            Self::Status(409) => "Illegal move",
            Self::Status(429) => "Over quota",
            Self::Status(504) => "Server hangs",
            Self::Status(_) => "Server crash",
        }
    }

    /// As `words`, for a verdict as files spell it.
    pub fn words_for(spelled: &str) -> String {
        spelled
            .parse()
            .map_or(spelled, |status| Self::Status(status).words())
            .to_owned()
    }

    pub fn is_refusal(self) -> bool {
        self.strictness() == Outcome::Reject.severity()
    }

    /// 0 goes through, 1 goes through flagged, 2 is stopped.
    pub fn strictness(self) -> u8 {
        match self {
            Self::Recorded => 0,
            Self::Gate(outcome) => outcome.severity(),
            Self::Status(_) => 2,
        }
    }
}

#[derive(Clone, Debug)]
pub struct Movement {
    pub prop: String,
    pub from: String,
    /// The object has no state and its lifecycle's `initial` is null, which the server answers with.
    pub is_from_null: bool,
    pub to: Option<Coerced>,
    pub refusal: Option<String>,
}

#[derive(Clone, Debug)]
pub struct Gated {
    pub context: Arc<Context>,
    pub inherited: Inherited,
    pub facts: Facts,
    /// None when there are no rules, or the gate is off.
    pub decided: Option<(Arc<Policy>, Decision)>,
}

#[derive(Clone, Debug)]
pub struct Run {
    pub action: Option<Arc<Action>>,
    pub actor: Arc<str>,
    pub object: Arc<str>,
    pub role: Option<String>,
    /// One for each of the action's params, once that step is reached.
    pub arguments: Vec<Result<Option<Coerced>, ArgumentError>>,
    pub movement: Option<Movement>,
    /// The tenant's counters after this call.
    pub ledger: Option<(TenantId, Ledger)>,
    pub gated: Option<Box<Gated>>,
    /// Filled in only for a call that writes its edge.
    pub past: Past,
    pub ending: Ending,
    pub outcome: Option<ActionOutcome>,
}

impl Run {
    pub(super) fn new(call: &Call, role: Option<String>, action: Option<Arc<Action>>) -> Self {
        Self {
            action,
            actor: call.actor().into(),
            object: call.object_ref.as_str().into(),
            role,
            arguments: Vec::new(),
            movement: None,
            ledger: None,
            gated: None,
            past: Past::default(),
            ending: Ending::Done,
            outcome: None,
        }
    }

    pub fn params(
        &self,
    ) -> impl Iterator<Item = (&Param, &Result<Option<Coerced>, ArgumentError>)> {
        self.action
            .iter()
            .flat_map(|action| &action.params)
            .zip(&self.arguments)
    }

    pub fn coerced(&self) -> impl Iterator<Item = (&Param, &Coerced)> {
        self.params()
            .filter_map(|(param, result)| Some((param, result.as_ref().ok()?.as_ref()?)))
    }

    pub fn decided(&self) -> Option<(&Arc<Policy>, &Decision)> {
        self.gated
            .as_ref()?
            .decided
            .as_ref()
            .map(|(policy, decision)| (policy, decision))
    }

    pub fn decision(&self) -> Option<&Decision> {
        self.decided().map(|(_, decision)| decision)
    }

    pub fn deciding_rule(&self) -> Option<&Rule> {
        let (policy, decision) = self.decided()?;
        policy.rules.get(decision.decider()?.rule)
    }

    pub fn audit(&self) -> Option<Audit> {
        self.decided()
            .map(|(policy, decision)| decision.audit(policy))
    }

    pub fn is_exact(&self) -> bool {
        self.decision().is_none_or(Decision::is_exact)
    }

    /// How many rules the server is sure to skip.
    pub fn skipped_rules(&self) -> usize {
        self.decision()
            .iter()
            .flat_map(|decision| &decision.runs)
            .filter(|run| {
                run.result
                    .fault()
                    .is_some_and(|fault| !fault.leaves_doubt())
            })
            .count()
    }

    pub fn status(&self) -> u16 {
        let is_quota = |reason: &String| QUOTAS.iter().any(|quota| quota.reason == reason);
        match self.ending {
            Ending::GatewayDenied
                if self
                    .outcome
                    .iter()
                    .flat_map(|it| &it.verification.reasons)
                    .all(is_quota) =>
            {
                429
            }
            Ending::RoleDenied | Ending::GatewayDenied => 403,
            Ending::UnknownAction => 404,
            Ending::BadArguments => 400,
            Ending::IllegalMove => 409,
            Ending::Rejected => 422,
            Ending::CrashBeforeWrite(_) | Ending::CrashAfterWrite(_) => 500,
            Ending::Hang => 504,
            Ending::Done => 200,
        }
    }

    pub fn verdict(&self) -> Verdict {
        match self.ending {
            Ending::Done | Ending::Rejected => self
                .decision()
                .map_or(Verdict::Recorded, |it| Verdict::Gate(it.outcome)),
            _ => Verdict::Status(self.status()),
        }
    }

    /// What the gate made of it, even if the server then crashed. With no gate on, that is PASS.
    pub fn gate_outcome(&self) -> Option<Outcome> {
        self.gated.as_ref()?;
        Some(self.decision().map_or(Outcome::Pass, |it| it.outcome))
    }

    /// It went through, whatever the server then answered.
    pub fn writes(&self) -> bool {
        matches!(self.ending, Ending::Done | Ending::CrashAfterWrite(_))
    }

    pub fn write(&self) -> Option<Write> {
        let action = self.action.as_ref()?;
        let gated = self.gated.as_ref().filter(|_| self.writes())?;
        let is_flagged = self
            .decision()
            .is_some_and(|decision| decision.outcome == Outcome::Flag);
        let edge = Edge {
            src: self.actor.clone(),
            tgt: self.object.clone(),
            relation_type: action.keyword.clone(),
            context: gated.context.clone(),
            review: if is_flagged {
                self.audit().map(Box::new)
            } else {
                None
            },
        };
        let moved = |movement: &Movement| {
            Some((
                self.object.to_string(),
                movement.prop.clone(),
                movement.to.as_ref()?.as_str()?.into(),
            ))
        };
        Some(Write {
            edge: Some(edge),
            state: self.movement.as_ref().and_then(moved),
        })
    }
}

impl State {
    /// A refused call may still have used quota.
    pub fn commit(&mut self, run: &Run) {
        if let Some((tenant, ledger)) = run.ledger {
            self.set_ledger(tenant, ledger);
        }
        if let Some(write) = run.write() {
            self.write(write);
        }
    }
}
