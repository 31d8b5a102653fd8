//! The routes that only read: what the gate, the roles and a lifecycle would say, and what the graph holds.

use std::sync::Arc;

use schemars::JsonSchema;
use serde::Deserialize;
use serde_json::json;
use time::Date;

use super::exchange::{Answer, ApiRequest, Reply, refusal, usable};
use super::host::Slot;
use crate::document::{DocKind, Json};
use crate::engine::coerce::parse_day;
use crate::engine::rules::{RuleResult, RuleRun};
use crate::engine::sandbox::{Context, Edge};
use crate::engine::summary::summary;

pub fn evaluate(slot: &Slot, request: &ApiRequest) -> Answer {
    #[derive(Deserialize)]
    struct Evaluation {
        src: Arc<str>,
        tgt: Arc<str>,
        relation_type: Arc<str>,
        relation_context: Context,
        as_of: Option<String>,
    }
    let asked: Evaluation = request.json()?;
    if !(0.0..=1.0).contains(&asked.relation_context.confidence_score) {
        return Err(refusal(422, "confidence_score must be from 0 to 1"));
    }
    let Some(policy) = usable(slot, Some(DocKind::Rules))?.gate() else {
        return Ok((
            200,
            json!({"active": false, "outcome": null, "audit": null, "triggered": [], "warnings": [], "notes": []}),
        ));
    };
    let today = day("as_of", asked.as_of)?.unwrap_or(slot.sandbox.now.date());
    let facts = asked
        .relation_context
        .facts([&asked.src, &asked.tgt, &asked.relation_type], today);
    let decision = slot.snapshot().decide(policy, &facts);
    let audit = decision.audit(policy);
    let describe = |run: &RuleRun| {
        json!({
            "rule": policy.rules[run.rule].name, "severity": run.result.outcome().severity(),
            "reason": run.reason(), "matches": run.matches(policy).collect::<Vec<_>>(),
        })
    };
    let fired = decision
        .runs
        .iter()
        .filter(|run| matches!(run.result, RuleResult::Fired(_)));
    Ok((
        200,
        json!({
            "active": true, "outcome": decision.outcome, "audit": audit.to_json(),
            "triggered": fired.map(describe).collect::<Json>(), "warnings": audit.warnings, "notes": audit.notes,
        }),
    ))
}

fn day(key: &str, text: Option<String>) -> Result<Option<Date>, Reply> {
    let read = |text: String| {
        parse_day(&text)
            .ok_or_else(|| refusal(422, format!("{key} must be a date like 2026-03-01")))
    };
    text.filter(|text| !text.is_empty()).map(read).transpose()
}

fn permission(is_allowed: bool, reason: &str) -> Answer {
    Ok((200, json!({"allowed": is_allowed, "reason": reason})))
}

pub fn check_role(slot: &Slot, request: &ApiRequest) -> Answer {
    #[derive(Deserialize)]
    struct Question {
        role: Option<String>,
        verb: Option<String>,
        target: String,
    }
    let Question { role, verb, target } = request.json()?;
    let Some(roles) = &usable(slot, Some(DocKind::Rbac))?.roles else {
        return permission(true, "this workspace has no access control");
    };
    let verb = verb.as_deref().unwrap_or("invoke");
    match role.and_then(|role| roles.get(&role)?.grant_to(verb, &target)) {
        Some(grant) => permission(true, &format!("the role holds {grant}")),
        None => permission(
            false,
            &format!("the caller holds no grant for {verb}:{target}"),
        ),
    }
}

pub fn check_move(slot: &Slot, request: &ApiRequest) -> Answer {
    #[derive(Deserialize)]
    struct Question {
        object_type: String,
        from: String,
        to: String,
        role: Option<String>,
    }
    let asked: Question = request.json()?;
    let machines = &usable(slot, Some(DocKind::Lifecycle))?.machines;
    let Some(machine) = machines.get(&asked.object_type) else {
        return permission(true, "this object type has no lifecycle");
    };
    match machine.objection(&asked.from, &asked.to, asked.role.as_deref()) {
        Some(why) => permission(false, &why),
        None => permission(true, "the move is legal"),
    }
}

pub fn edge_context(slot: &Slot, request: &ApiRequest) -> Answer {
    let needed = |key: &str| {
        request
            .query_value(key)
            .ok_or_else(|| refusal(422, format!("the query needs '{key}'")))
    };
    let src = needed("src")?;
    let tgt = needed("tgt")?;
    let edge = slot
        .sandbox
        .state
        .edge(&src, &tgt)
        .ok_or_else(|| refusal(404, format!("no edge joins '{src}' and '{tgt}'")))?;
    Ok((
        200,
        json!({"src_id": src, "tgt_id": tgt, "has_context": true, "relation_context": edge.context, "needs_review": edge.review.is_some()}),
    ))
}

#[derive(Deserialize, JsonSchema)]
pub struct DecisionFilter {
    approved_by: Option<String>,
    approved_via: Option<String>,
    policy_ref: Option<String>,
    /// From 0 to 1.
    min_confidence: Option<f64>,
    /// Only the decisions in force on this day, such as 2026-03-01.
    active_as_of: Option<String>,
}

impl DecisionFilter {
    pub fn in_query(request: &ApiRequest) -> Result<Self, Reply> {
        let least = request.query_value("min_confidence");
        let least = least
            .filter(|text| !text.is_empty())
            .map(|text| text.parse());
        Ok(Self {
            approved_by: request.query_value("approved_by"),
            approved_via: request.query_value("approved_via"),
            policy_ref: request.query_value("policy_ref"),
            min_confidence: least.transpose().map_err(|_| not_a_confidence())?,
            active_as_of: request.query_value("active_as_of"),
        })
    }
}

fn not_a_confidence() -> Reply {
    refusal(422, "min_confidence must be a number from 0 to 1")
}

pub fn decisions(slot: &Slot, filter: DecisionFilter) -> Answer {
    let least_confidence = filter.min_confidence.unwrap_or(0.0);
    if !(0.0..=1.0).contains(&least_confidence) {
        return Err(not_a_confidence());
    }
    let active_on = day("active_as_of", filter.active_as_of)?;
    let wanted = [filter.approved_by, filter.approved_via, filter.policy_ref]
        .map(|wanted| wanted.filter(|text| !text.is_empty()));
    let is_wanted = |context: &Context| {
        let held = [
            &context.approved_by,
            &context.approved_via,
            &context.policy_ref,
        ];
        wanted
            .iter()
            .zip(held)
            .all(|(wanted, held)| wanted.is_none() || wanted.as_deref() == held.as_deref())
            && context.confidence_score >= least_confidence
            && active_on.is_none_or(|day| context.is_active(day))
    };
    let describe = |edge: &Edge| json!({"src_id": edge.src, "tgt_id": edge.tgt, "relation_context": edge.context});
    let edges = slot.sandbox.state.edges();
    let decisions: Vec<Json> = edges
        .filter(|edge| is_wanted(&edge.context))
        .map(describe)
        .collect();
    Ok((
        200,
        json!({"total_count": decisions.len(), "decisions": decisions}),
    ))
}

/// What an agent may do here. With a role, it lists only the actions that the role may invoke.
pub fn manifest(slot: &Slot, name: &str, role: Option<String>) -> Answer {
    let workspace = usable(slot, None)?;
    let listed = |kind: DocKind, key: &str| {
        let items = summary(workspace, kind, name)[key].as_array().cloned();
        items.unwrap_or_default().into_iter()
    };
    let names = |kind: DocKind, key: &str| {
        listed(kind, key)
            .map(|it| it["name"].clone())
            .collect::<Json>()
    };
    let is_offered = |action: &Json| {
        let role = role.as_deref().filter(|role| !role.is_empty());
        role.is_none() || workspace.may_invoke(role, action["name"].as_str().unwrap_or_default())
    };
    let brief = |it: Json| json!({"name": it["name"], "object_type": it["object_type"], "effect": it["effect"], "params": it["params"]});
    let actions: Json = listed(DocKind::Actions, "actions")
        .filter(is_offered)
        .map(brief)
        .collect();
    Ok((
        200,
        json!({
            "workspace": name, "role": role, "object_types": names(DocKind::Ontology, "object_types"),
            "actions": actions, "guardrails": names(DocKind::Rules, "rules"),
            "lifecycle": summary(workspace, DocKind::Lifecycle, name)["machines"],
            "skills": [], "mcp": {"tools": ["query", "emit", "invoke"]},
        }),
    ))
}
