//! The routes that only read: what the gate, the roles and a lifecycle would say, and what the graph holds.

use std::sync::Arc;

use serde::Deserialize;
use serde_json::json;
use time::Date;

use super::host::Slot;
use super::routes::{Answer, ApiRequest, Reply, refusal, usable};
use crate::document::{DocKind, Json};
use crate::engine::coerce::parse_day;
use crate::engine::rules::{Gate, RuleResult, RuleRun};
use crate::engine::sandbox::{Context, Edge};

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
    let decision = Gate::new(policy, &facts, &slot.scoring).decide(None);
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
    let (src, tgt) = (needed("src")?, needed("tgt")?);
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

pub fn decisions(slot: &Slot, request: &ApiRequest) -> Answer {
    let filter = |key: &str| request.query_value(key).filter(|value| !value.is_empty());
    let least_confidence = filter("min_confidence")
        .map_or(Some(0.0), |text| text.parse().ok())
        .filter(|least: &f64| (0.0..=1.0).contains(least))
        .ok_or_else(|| refusal(422, "min_confidence must be a number from 0 to 1"))?;
    let active_on = day("active_as_of", filter("active_as_of"))?;
    let wanted = ["approved_by", "approved_via", "policy_ref"].map(filter);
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
