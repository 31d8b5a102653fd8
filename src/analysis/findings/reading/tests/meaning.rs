//! Conditions that run, and do not say what their author meant.

use super::*;
use crate::engine::diagnostic::Severity;
use crate::testing::policy;

/// Each line is a condition, an arrow, and what its fix makes of it.
#[track_caller]
fn assert_mended(code: &str, table: &str) {
    for line in table.trim().lines() {
        let (condition, meant) = line.trim().split_once(" → ").unwrap();
        let policy = mended(&rejecting(condition), code).policy.unwrap();
        assert_eq!(policy.rules[0].condition.text, meant);
    }
}

#[test]
fn a_whole_percentage_becomes_a_fraction() {
    assert_mended(
        "unit-slip",
        r#"percent > 15 → percent > 0.15
        12.5 <= percent → 0.125 <= percent
        0.1 < percent <= 20 → 0.1 < percent <= 0.2
        percent in (0.1, 15) → percent in (0.1, 0.15)
        confidence < 80 → confidence < 0.8
        sim(src, "A") > 40 → sim(src, "A") > 0.4"#,
    );
}

#[test]
fn a_percentage_that_a_call_can_reach_is_at_most_a_hint() {
    let severities = |maximum: Json, condition: &str| {
        let params = json!([{"name": "p", "kind": "percent", "maximum": maximum}]);
        let found = findings(&policy(params, &rule("r", condition, "reject()")));
        found.iter().map(|it| it.severity).collect::<Vec<_>>()
    };
    assert_eq!(severities(json!(3), "percent > 2"), []);
    assert_eq!(severities(json!(3), "percent > 4"), [Severity::Warning]);
    assert_eq!(severities(json!(null), "percent > 15"), [Severity::Info]);
}

#[test]
fn a_value_that_never_occurs_becomes_the_one_that_does() {
    assert_mended(
        "unknown-value",
        r#""region=suoth" in decision_trace → "region=south" in decision_trace
        "region=South)" not in decision_trace → "region=south)" not in decision_trace
        "region='south'" in decision_trace → "region=south" in decision_trace
        "region = south" in decision_trace → "region=south" in decision_trace
        "regoin=south" in decision_trace → "region=south" in decision_trace
        "prepaid=false" in decision_trace → "prepaid=False" in decision_trace
        "(paid=True, prepaid=yes," in decision_trace → "(paid=True, prepaid=True," in decision_trace
        "discount=15%" in decision_trace → "discount=0.15" in decision_trace
        "total=500," in decision_trace → "total=500.0," in decision_trace
        relation_type in ("UNPAID", "PIAD") → relation_type in ("UNPAID", "PAID")
        "approved" != relation_type → "APPROVED" != relation_type
        relation_type == "Pay" → relation_type == "PAID"
        "APROVED" in relation_type → "APPROVED" in relation_type
        provenance == "action:Pya" → provenance == "action:Pay"
        provenance == "Pay" → provenance == "action:Pay"
        provenance == "Action: Pay" → provenance == "action:Pay"
        "action Pya(" in decision_trace → "action Pay(" in decision_trace
        approved_via == "System" → approved_via == "system"
        policy_ref == "Payments" → policy_ref == "Payments"
        src in ["Ann" "Bob", "Cy"] → src in ["Ann", "Bob", "Cy"]"#,
    );
}

#[test]
fn a_value_is_judged_among_the_actions_that_the_rule_names() {
    let west = r#""region=west" in decision_trace"#;
    assert_eq!(codes(&rejecting(west)), [""; 0]);
    for scope in [
        r#"relation_type == "PAID""#,
        r#"provenance in ["action:Pay"]"#,
    ] {
        assert_eq!(
            codes(&rejecting(&format!("{scope} and {west}"))),
            ["unknown-value"]
        );
        assert_eq!(codes(&rejecting(&format!("{scope} or {west}"))), [""; 0]);
    }
}

#[test]
fn a_loose_match_becomes_exact() {
    assert_mended(
        "loose-match",
        r#""region=EU" in decision_trace → ("region=EU)" in decision_trace or "region=EU," in decision_trace)
        "region=EU" not in decision_trace → ("region=EU)" not in decision_trace and "region=EU," not in decision_trace)
        "paid=True" in decision_trace → "(paid=True" in decision_trace
        "boxes=1" in decision_trace → "boxes=1)" in decision_trace
        "total=500" in decision_trace → "total=500.0," in decision_trace
        src not in ("Joanna") → src not in ("Joanna",)
        src in "Ann, Bob" → src in ["Ann", "Bob"]
        src in ("Ann" "Bob") → src in ("Ann", "Bob",)
        "PAID" in relation_type → relation_type == "PAID"
        "action:Pay" not in provenance → provenance != "action:Pay"
        "Executed action Pay" in decision_trace → provenance == "action:Pay""#,
    );
}

#[test]
fn a_constant_part_becomes_a_test() {
    assert_mended(
        "condition-constant",
        r#"src == "Ann" or "Bob" → src == "Ann" or src == "Bob"
        (src == "Ann" or "Bob" or "Cy") and amount > 9 → (src == "Ann" or src == "Bob" or src == "Cy") and amount > 9
        src != "Ann" or "Bob" → src != "Ann" and src != "Bob"
        "rush" and "gift" in decision_trace → "rush" in decision_trace and "gift" in decision_trace
        not (amount == 5 or 6) → not (amount == 5 or amount == 6)
        amount > 5 or True → amount > 5
        src == ("Ann" or "Bob") → (src == "Ann" or src == "Bob")
        ("rush" or "gift") not in decision_trace → ("rush" not in decision_trace and "gift" not in decision_trace)
        src != "Ann" or src != "Bob" → src != "Ann" and src != "Bob"
        amount > 5 or amount < 10 → amount > 5 and amount < 10
        src != ["Ann", "Bob"] → src not in ["Ann", "Bob"]
        amount != "500" → amount != 500"#,
    );
    for condition in ["src == src", r#""" in tgt"#, "amount > 5 or amount <= 5"] {
        assert_eq!(codes(&rejecting(condition)), ["condition-constant"]);
    }
}

#[test]
fn sound_conditions_raise_nothing() {
    let sound = r#"True
        percent > 1 or percent * 100 > 15
        relation_type in ("MERGED", "DISAPPROVED")
        provenance in ("action:Approve3", "import:Pay", "action:Archive")
        "action:" in provenance and "Approve" in provenance and "PROV" in relation_type
        "PAID" in relation_type and relation_type != "UNPAID"
        "region=EU-" in decision_trace or "region=" in decision_trace
        "region=EU" in decision_trace and "region=EU-north" not in decision_trace
        "boxes=5" in decision_trace or "total=500.5" in decision_trace
        "priority=high" in decision_trace or "region=none" in decision_trace
        "bot" in src and src in tgt
        (amount or 0) > 5 and (policy_ref or "") != "x"
        amount is None or amount < 5 or amount > 5
        src == "Ann" or src != "Bob""#;
    for condition in sound.lines() {
        assert_eq!(codes(&rejecting(condition)), [""; 0], "{condition}");
    }
}

#[test]
fn a_reason_follows_its_limit() {
    let saying = |condition: &str, reason: &str| {
        under(&rule("r", condition, &format!("flag(\"{reason}\")")))
    };
    for (condition, reason, meant) in [
        ("percent > 0.25", "Over 15%: ask", "Over 25%: ask"),
        ("amount > 7500", "Über €5,000", "Über €7,500"),
        ("amount > 7500", "More than 5k.", "More than 7,500."),
        ("0.1 < percent < 0.3", "10% to 20%", "10% to 30%"),
    ] {
        let policy = mended(&saying(condition, reason), "reason-outdated")
            .policy
            .unwrap();
        assert_eq!(policy.rules[0].thens[0].text, format!("flag(\"{meant}\")"));
    }
    for (condition, reason) in [
        ("percent > 0.15", "Over 15%; the ceiling is 40%"),
        ("amount > 999.99", "$1,000 or more"),
        ("amount > 10000", "Over €10.000"),
        (
            "amount > 5000",
            "Wait over 3 days, see policy 12, get 5% off",
        ),
    ] {
        assert_eq!(codes(&saying(condition, reason)), [""; 0], "{reason}");
    }
}
