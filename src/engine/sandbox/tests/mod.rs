//! The pipeline from a call to its ending.

mod addresses;
mod expressions;
mod forgotten;
mod secrets;
mod sequences;

use serde_json::json;

use super::*;
use crate::engine::gateway::ActionStatus;
use crate::engine::rules::Outcome;
use crate::testing::{call, policy, rule, run, sample, workspace};

#[test]
fn the_sample_starts_on_an_exact_flag() {
    let call = call("ApproveOrder", json!({"discount": "20%"}));
    let line = run(&sample(), &call).result_line(&call, "sales");
    assert_eq!(
        (&line["body"]["coerced"], &line["exact"], &line["cautions"]),
        (&json!({"discount": 0.2}), &json!(true), &json!([]))
    );
    let audit = &line["body"]["audit"];
    assert_eq!(
        json!([
            audit["rule"],
            audit["matched_concept"],
            audit["score"],
            audit["threshold"]
        ]),
        json!(["large discount review", "APPROVAL", 1.0, 0.4])
    );
}

#[test]
fn each_ending_has_its_outcome_status_and_edge() {
    let hook = |url: &str| json!({"kind": "webhook", "url": url});
    let workspace = workspace(json!({
        "actions": {"actions": [
            {"name": "Act", "params": [{"name": "n", "kind": "integer"}, {"name": "total", "kind": "money"}, {"name": "x", "kind": "float"}]},
            {"name": "Move", "object_type": "Order", "params": [{"name": "to"}], "transition": {"to_param": "to"}},
            {"name": "Blocked", "handler": hook("http://127.0.0.1/")}, {"name": "BadPort", "handler": hook("http://example.com:x/")},
        ]},
        "rules": {"dsl": rule("cap", "(amount or 0) > 5", "reject()")},
        "rbac": {"roles": {"user": ["*"]}}, "gatewright": {"default_role": "user"},
        "lifecycle": {"machines": {"Order": {"states": ["a"], "initial": "a"}}},
        "gateway": {
            "tenants": [{"id": uuid::Uuid::max(), "allowed_actions": ["Act", "Blocked", "BadPort"], "allowed_adapters": ["none", "webhook"], "quotas": {"max_actions_per_tick": 1}}],
            "actions": {"Act": {"postconditions": ["done"]}},
        },
    }));
    use ActionStatus::{Denied, Executed, Failed};
    for (extra, status, code, reason, writes) in [
        (json!({"role": null}), Denied, 403, "role_denied", false),
        (
            json!({"args": {"n": "x"}}),
            Denied,
            400,
            "invalid_arguments",
            false,
        ),
        (
            json!({"action": "Move", "args": {"to": "b"}}),
            Denied,
            409,
            "illegal_transition",
            false,
        ),
        (
            json!({"args": {"total": 9}}),
            Denied,
            422,
            "rule_rejected",
            false,
        ),
        (
            json!({"quota_usage": {"actions": 2}}),
            Denied,
            429,
            "max_actions_per_tick",
            false,
        ),
        (
            json!({"adapter": "other"}),
            Denied,
            403,
            "adapter_mismatch",
            false,
        ),
        (
            json!({"args": {"n": []}}),
            Denied,
            500,
            "invalid_arguments",
            false,
        ),
        (
            json!({"args": {"x": "nan"}}),
            Failed,
            500,
            "not a finite number",
            true,
        ),
        (
            json!({"action": "BadPort"}),
            Failed,
            500,
            "malformed port",
            true,
        ),
        (
            json!({"action": "Blocked"}),
            Failed,
            200,
            "internal address",
            true,
        ),
        (
            json!({"adapter_result": {"error": "down"}}),
            Failed,
            200,
            "down",
            true,
        ),
        (
            json!({"adapter_result": {"satisfied_postconditions": []}}),
            Failed,
            200,
            "postcondition_missing",
            true,
        ),
        (json!({}), Executed, 200, "", true),
    ] {
        let mut line = json!({"action": "Act", "object_ref": "O"});
        line.as_object_mut()
            .unwrap()
            .extend(extra.as_object().unwrap().clone());
        let mut sandbox = Sandbox::default();
        let run = sandbox
            .apply(
                &workspace,
                &Scoring::default(),
                &serde_json::from_value(line).unwrap(),
            )
            .unwrap();
        let outcome = run.outcome.clone().unwrap();
        assert_eq!(
            (
                outcome.status,
                run.status(),
                sandbox.state.edges().len() == 1
            ),
            (status, code, writes),
            "{extra}"
        );
        assert!(
            outcome.error.unwrap_or_default().contains(reason),
            "{extra}"
        );
    }
}

#[test]
fn a_call_whose_actor_is_its_object_hangs_unless_an_earlier_step_refuses_it() {
    let workspace = policy(
        json!([{"name": "n", "kind": "integer"}]),
        &rule("ban", "True", "reject()"),
    );
    for (actor, object, n, status) in [
        ("Sarah", "Sarah", "1", 504),
        ("", "system", "1", 504),
        ("Sarah", "Sarah", "x", 400),
        ("Sarah", "sarah", "1", 422),
    ] {
        let call = Call {
            actor: actor.into(),
            object_ref: object.into(),
            ..call("Act", json!({"n": n}))
        };
        let run = run(&workspace, &call);
        let is_cautioned = run
            .cautions(&call)
            .iter()
            .any(|it| it.code == "server-hang");
        assert_eq!(
            (run.status(), is_cautioned, run.write().is_some()),
            (status, status == 504, false)
        );
    }
}

#[test]
fn the_minute_starts_at_the_first_check_and_outlasts_ticks() {
    let (workspace, mut sandbox) = (sample(), Sandbox::default());
    let mut status_after = |seconds: f64, requests: u64| {
        sandbox.apply(
            &workspace,
            &Scoring::default(),
            &Request::Tick(Tick { seconds }),
        );
        let call = Call {
            quota_usage: [("http_requests".into(), requests)].into(),
            ..call("LogCall", json!({"contact": "x"}))
        };
        sandbox
            .apply(&workspace, &Scoring::default(), &call.into())
            .unwrap()
            .status()
    };
    assert_eq!(
        [
            status_after(50.0, 60),
            status_after(30.0, 1),
            status_after(29.0, 1),
            status_after(1.0, 60),
            status_after(59.0, 1)
        ],
        [200, 429, 429, 200, 429]
    );
}

#[test]
fn an_unknown_score_leaves_a_verdict_undecided_only_where_it_matters() {
    let workspace = policy(
        json!([{"name": "d", "kind": "percent"}]),
        &rule("r", "sim(tgt, \"RISK\") > 0.4 and percent > 0.15", "flag()"),
    );
    let over = call("Act", json!({"d": "20%"}));
    assert_eq!(
        run(&workspace, &over)
            .either_way(&Scoring::default())
            .unwrap(),
        "FLAG if the score is over 0.4, else PASS"
    );
    assert!(run(&workspace, &call("Act", json!({"d": "5%"}))).is_exact());
    assert_eq!(
        run(
            &workspace,
            &Call {
                object_ref: "RISKY".into(),
                ..over.clone()
            }
        )
        .verdict(),
        Verdict::Gate(Outcome::Flag)
    );
    let pinned = last_run(
        &workspace,
        &Scoring {
            model: None,
            pins: vec![("RISK".into(), 0.9)],
        },
        &[over.into()],
    )
    .unwrap();
    assert_eq!(
        (pinned.verdict(), pinned.is_exact()),
        (Verdict::Gate(Outcome::Flag), false)
    );
}

#[test]
fn misreadings_get_a_caution_and_plain_values_get_none() {
    for (kind, sent, expected) in [
        ("percent", json!("12,5%"), "as 5%"),
        ("percent", json!(20), "as 2000%"),
        ("percent", json!("-5%"), "ignores the sign"),
        ("money", json!("$2,000,000"), "sees $2,000,000 as $2,"),
        ("money", json!("$20 by Friday"), "for billion"),
        ("money", json!("€1.234,56"), "as $1.234"),
        ("money", json!(-500), "no amount at all"),
        ("integer", json!(2.5), "cuts the fraction"),
        ("money", json!("$25,000.50"), ""),
        ("money", json!("8k"), ""),
        ("percent", json!("7 percent"), ""),
    ] {
        let call = call("Act", json!({"v": sent}));
        let cautions: String = run(&policy(json!([{"name": "v", "kind": kind}]), ""), &call)
            .cautions(&call)
            .into_iter()
            .map(|it| it.message)
            .collect();
        assert!(
            cautions.contains(expected) && cautions.is_empty() == expected.is_empty(),
            "{sent}: {cautions}"
        );
    }
}

#[test]
fn fuzzing_inputs_stay_harmless() {
    use crate::internals::{argument, document, expression, rule_text};
    for (target, exercise) in [
        ("rule_text", rule_text as fn(&str)),
        ("expression", expression),
        ("argument", argument),
        ("document", document),
    ] {
        let inputs = std::fs::read_dir(format!(
            "{}/tests/fuzz/inputs/{target}",
            env!("CARGO_MANIFEST_DIR")
        ))
        .unwrap();
        assert!(
            inputs
                .map(|input| exercise(&std::fs::read_to_string(input.unwrap().path()).unwrap()))
                .count()
                > 0
        );
    }
}

#[cfg(unix)]
#[test]
fn a_curl_command_keeps_text_as_text() {
    let call = Call {
        object_ref: "it's $(echo no) `x` \"y\"\n".into(),
        ..call("A", json!({}))
    };
    let script = format!(
        "curl() {{ shift 8; printf %s \"$1\"; }}\n{}",
        reply::curl_command(&call, 9621, "w")
    );
    assert_eq!(
        String::from_utf8(
            std::process::Command::new("sh")
                .args(["-c", &script])
                .output()
                .unwrap()
                .stdout
        )
        .unwrap(),
        call.body().to_string()
    );
}
