//! Replays the answers recorded from the real server and gateway, through the public API.
#![allow(clippy::unwrap_used)]

use std::sync::Arc;
use std::sync::atomic::{AtomicUsize, Ordering};
use std::task::{Context, Poll, Waker};

use gatewright::Rehearsal;
use gatewright::gateway::*;
use serde_json::{Value, json};

/// A result line in the terms of a recording, which leaves wording out.
fn observed(result: &Value, files: &Value) -> Value {
    if files.get("gateway").is_some() {
        let outcome = &result["gateway"];
        return json!({"status": outcome["status"], "reasons": outcome["verification"]["reasons"], "post_reasons": outcome["post_verification"]["reasons"]});
    }
    let body = Some(&result["body"]["detail"])
        .filter(|detail| detail.is_object())
        .unwrap_or(&result["body"]);
    let pick = |from: &Value, keys: &[&str]| {
        keys.iter()
            .filter_map(|key| Some((*key, from.get(key)?.clone())))
            .collect::<Value>()
    };
    let mut seen = pick(body, &["outcome", "edge", "coerced", "from", "to"]);
    seen["status"] = result["status"].clone();
    if let Some(detail) = body["detail"].as_str().filter(|_| result["status"] == 400) {
        let name = |error: &str| {
            error
                .strip_prefix("missing required argument '")
                .unwrap_or(error)
                .split([':', '\''])
                .next()
                .unwrap()
                .to_owned()
        };
        let is_word = |name: &String| name.chars().all(|c| c.is_alphanumeric() || c == '_');
        seen["bad_args"] = detail.split("; ").map(name).filter(is_word).collect();
    }
    if body["audit"].is_object() {
        seen["audit"] = pick(
            &body["audit"],
            &[
                "rule",
                "reason",
                "matched_concept",
                "score",
                "threshold",
                "notes",
            ],
        );
    }
    if let Some(warnings) = body["audit"]["warnings"].as_array() {
        let mut names: Vec<&str> = warnings
            .iter()
            .map(|warning| warning.as_str().unwrap().split(": ").next().unwrap())
            .collect();
        names.sort_by_key(|name| {
            files["rules"]["dsl"]
                .as_str()
                .unwrap()
                .find(&format!("\"{name}\""))
        });
        seen["skipped"] = names.into();
    }
    if result["status"] == 200 {
        let filled = result["context"]
            .as_object()
            .unwrap()
            .iter()
            .filter(|(_, value)| !value.is_null() && **value != json!([]));
        seen["context"] = filled
            .map(|(key, value)| (key.clone(), value.clone()))
            .collect();
        seen["facts"] = pick(&result["facts"], &["amount", "percent"]);
    }
    seen
}

/// Gives the number of steps compared.
fn replay(name: &str) -> usize {
    let mut compared = 0;
    for line in std::fs::read_to_string(format!(
        "{}/tests/data/{name}.jsonl",
        env!("CARGO_MANIFEST_DIR")
    ))
    .unwrap()
    .lines()
    {
        let case: Value = serde_json::from_str(line).unwrap();
        let rehearsal = Rehearsal::new(
            &case["files"],
            time::OffsetDateTime::UNIX_EPOCH,
            uuid::Uuid::nil(),
        );
        if case["may_refuse"] != true {
            assert_eq!(
                rehearsal.is_err(),
                case["refused"] == true,
                "{}",
                case["name"]
            );
        }
        let Ok(mut rehearsal) = rehearsal else {
            compared += 1;
            continue;
        };
        for step in case["steps"].as_array().unwrap() {
            if let Some(result) = rehearsal.apply(&step["request"]).unwrap() {
                assert_eq!(
                    (observed(&result, &case["files"]), &result["exact"]),
                    (step["expect"].clone(), &json!(true)),
                    "{}: {}",
                    case["name"],
                    step["request"]
                );
                compared += 1;
            }
        }
    }
    compared
}

#[test]
fn every_recorded_step_agrees() {
    assert_eq!(
        ["coercion", "rules", "sequences", "gateway", "documents"].map(replay),
        [455, 650, 289, 281, 826]
    );
}

const QUOTA: usize = 6;

/// Counts up to `QUOTA` actions, and allows none that writes.
struct FewReads(AtomicUsize);

impl TenantAccess for FewReads {
    fn verify_policy(&self, _: &TenantId, action: &Action, _: Option<&str>) -> VerificationResult {
        match action.side_effect_class {
            SideEffectClass::ReadOnly => VerificationResult::allow(),
            _ => VerificationResult::deny("action_not_allowed"),
        }
    }

    fn verify_quota(&self, _: &TenantId, _: &AgentId, _: QuotaUsage) -> VerificationResult {
        match self.0.fetch_add(1, Ordering::Relaxed) {
            ..QUOTA => VerificationResult::allow(),
            _ => VerificationResult::deny("max_actions_per_tick"),
        }
    }
}

/// Gives the params back, and fails without any.
struct Echo;

impl ActionAdapter for Echo {
    fn execute(&self, request: &ActionRequest) -> Result<AdapterResult, AdapterError> {
        match &request.action.params {
            Value::Null => Err(AdapterError::Failed("nothing to say".into())),
            params => Ok(AdapterResult {
                output: params.clone(),
                satisfied_postconditions: vec![],
            }),
        }
    }
}

fn echo_gateway() -> VerifiedActionGateway {
    let access = Arc::new(FewReads(AtomicUsize::new(0)));
    let mut gateway =
        VerifiedActionGateway::with_clock(access, || time::OffsetDateTime::UNIX_EPOCH);
    gateway.register_adapter("echo", "memory", Arc::new(Echo));
    gateway
}

/// A request that succeeds, but for the one key of its action that is given.
fn echo_request(key: &str, value: Value) -> ActionRequest {
    let id = uuid::Uuid::nil();
    let mut action = json!({"name": "echo", "params": 1, "side_effect_class": "ReadOnly", "required_permissions": [], "preconditions": [], "postconditions": []});
    action[key] = value;
    serde_json::from_value(json!({
        "action_id": id, "tenant_id": id, "agent_id": id, "action": action, "quota_usage": QuotaUsage::single_action(),
        "satisfied_preconditions": [], "requested_at": "2026-03-01T00:00:00Z",
    }))
    .unwrap()
}

#[test]
fn the_async_gateway_gives_what_the_plain_one_does() {
    use ActionStatus::{Denied, Executed, Failed};
    let (plain, asynchronous) = (echo_gateway(), echo_gateway());
    for (key, value, status) in [
        ("params", json!("hello"), Some(Executed)),
        ("params", json!(null), Some(Failed)),
        ("postconditions", json!(["done"]), Some(Failed)),
        ("preconditions", json!(["ready"]), Some(Denied)),
        (
            "side_effect_class",
            json!({"Custom": "ledger"}),
            Some(Denied),
        ),
        ("name", json!("unregistered"), None),
        ("params", json!("the last within quota"), Some(Executed)),
        ("params", json!("over quota"), Some(Denied)),
    ] {
        let request = echo_request(key, value);
        let expected = ActionGateway::submit(&plain, request.clone());
        assert_eq!(
            expected.as_ref().ok().map(|outcome| outcome.status),
            status,
            "{key}"
        );
        let polled = std::pin::pin!(AsyncActionGateway::submit(&asynchronous, request))
            .poll(&mut Context::from_waker(Waker::noop()));
        assert_eq!(polled, Poll::Ready(expected), "{key}");
    }
}
