//! The findings about calls: each is found, shown by its witness, and removed by its fix.

use proptest::prelude::*;
use serde_json::json;

use crate::analysis::findings::Finding;
use crate::analysis::{CheckReport, check};
use crate::authoring::{Change, table};
use crate::condition::{Condition, Op, Row, Subject};
use crate::document::Json;
use crate::engine::diagnostic::{Code, Severity};
use crate::engine::rules::Outcome;
use crate::engine::rules::similarity::Scoring;
use crate::engine::sandbox::Verdict;
use crate::engine::workspace::Workspace;
use crate::progress::Progress;
use crate::report::check::CheckReportWords;
use crate::testing::{edited, policy, recordings, replay, rule, run, sample, workspace};

fn checked(workspace: &Workspace) -> CheckReport {
    check(workspace, &Scoring::default(), &Progress::default())
}

fn alarms(workspace: &Workspace) -> Vec<Finding> {
    checked(workspace)
        .findings
        .into_iter()
        .filter(|finding| finding.severity != Severity::Info)
        .collect()
}

fn with_code(workspace: &Workspace, code: Code) -> Vec<Finding> {
    checked(workspace)
        .findings
        .into_iter()
        .filter(|finding| finding.code == code)
        .collect()
}

#[test]
fn a_rule_against_approving_ones_own_is_avoided_by_naming_no_submitter() {
    let own = rule(
        "own",
        r#""submitter=" + src + ")" in decision_trace"#,
        "reject()",
    );
    for is_required in [false, true] {
        let submitter = json!({"name": "submitter", "kind": "string", "required": is_required});
        let report = checked(&policy(json!([submitter]), &own));
        let is_avoidable = (report.findings.iter()).any(|it| it.code == Code::RuleAvoidable);
        assert_eq!((is_avoidable, report.is_sampled()), (!is_required, false));
    }
}

fn total() -> Json {
    json!({"name": "total", "kind": "money", "required": true, "minimum": 0, "maximum": 900_000})
}

#[test]
fn the_sample_has_one_warning_and_its_fix_removes_it() {
    assert!(!checked(&sample()).is_sampled());
    let [finding] = alarms(&sample()).try_into().unwrap();
    assert_eq!(
        finding.message(),
        "IssueRefund for $2,000,000 passes. Rule 'refund cap' should reject it, but the server's gate reads the amount as 2."
    );
    assert!(alarms(&edited(&sample(), &finding.fix)).is_empty());
}

#[test]
fn a_rule_that_minus_zero_skips_gets_a_hint() {
    let rate =
        json!({"name": "rate", "kind": "percent", "required": true, "minimum": 0.01, "maximum": 1});
    let capped = policy(
        json!([total(), rate]),
        &rule("cap", "amount > 500 or percent > 0.4", "reject()"),
    );
    let found = with_code(&capped, Code::ValueMisread);
    let hint = found
        .iter()
        .find(|it| it.key.cause == "minus-zero")
        .unwrap();
    assert!(alarms(&capped).is_empty());
    assert_eq!(replay(&capped, &hint.witness).status(), 200);
    assert_eq!(
        hint.message(),
        "Act with total -$0 and rate 50% passes. Rule 'cap' should reject it, but the server's gate sees no amount at all."
    );
}

#[test]
fn planted_faults_are_found_and_their_fixes_work() {
    for case in recordings("hazards") {
        let (workspace, name) = (workspace(case["files"].clone()), &case["name"]);
        if case["clean"] == true {
            assert!(alarms(&workspace).is_empty(), "{name}");
            continue;
        }
        let is_planted =
            |it: &Finding| it.code.name() == case["code"] && json!(it.severity) == case["severity"];
        let finding = checked(&workspace)
            .findings
            .into_iter()
            .find(is_planted)
            .unwrap_or_else(|| panic!("{name}"));
        if let Some(outcome) = case["outcome"].as_str() {
            assert_eq!(
                replay(&workspace, &finding.witness).verdict().to_string(),
                outcome,
                "{name}"
            );
        }
        if !finding.fix.is_empty() {
            let after = checked(&edited(&workspace, &finding.fix)).findings;
            assert!(
                !after
                    .iter()
                    .any(|it| is_planted(it) && it.key == finding.key),
                "{name}"
            );
        }
    }
}

#[test]
fn one_cause_is_one_finding_with_one_fix_for_every_action() {
    let action = |name: &str, param: &str| json!({"name": name, "params": [{"name": param, "kind": "money", "required": true, "minimum": 0}]});
    let actions = [action("A", "x"), action("B", "x"), action("C", "y")];
    let workspace = workspace(
        json!({"actions": {"actions": actions}, "rules": {"dsl": rule("cap", "amount > 500", "reject()")}}),
    );
    let [finding] = alarms(&workspace).try_into().unwrap();
    assert_eq!(finding.actions, ["A", "B", "C"]);
    assert!(alarms(&edited(&workspace, &finding.fix)).is_empty());
}

#[test]
fn a_row_means_its_own_param_and_not_a_second_amount() {
    let fee = json!({"name": "fee", "kind": "money", "required": true});
    let with_a_row = |other_rule: &str| {
        let before = policy(json!([total(), fee]), other_rule);
        let over = Condition::new(Subject::Argument("total".into()), Op::Greater, 500);
        let row = Row::new(vec![over], Outcome::Reject, "Too much");
        let change = Change::from(table::put(&before, "Act", &[row]).unwrap());
        edited(&before, &change.edits)
    };
    assert!(with_code(&with_a_row(""), Code::ParamUnseen).is_empty());
    // A rule beside the table does not say which it means, and reordering the params would break the row.
    let beside = with_a_row(&rule("vague", "amount > 50", "flag()"));
    let [finding] = with_code(&beside, Code::ParamUnseen).try_into().unwrap();
    assert_eq!(finding.key.names, ["vague", "fee"]);
    assert!(finding.fix.is_empty());
}

#[test]
fn each_shape_of_a_hole_has_its_code() {
    for (name, kind, condition, code) in [
        ("fee", "money", "amount >= 1000000", Some(Code::ParamUnseen)),
        ("fee", "money", "amount < 0", Some(Code::ParamUnseen)),
        (
            "refundAmount",
            "float",
            "amount > 50",
            Some(Code::ParamUnseen),
        ),
        ("paramount", "integer", "amount > 50", None),
        (
            "id",
            "string",
            "\"valid=True\" not in decision_trace",
            Some(Code::TextSteersRule),
        ),
        ("id", "string", "\"id=7\" not in decision_trace", None),
    ] {
        let params = json!([total(), {"name": name, "kind": kind, "required": true}]);
        let found = alarms(&policy(params, &rule("r", condition, "reject()")));
        let codes: Vec<Code> = found
            .iter()
            .map(|finding| finding.code)
            .filter(|code| code.needs_proof())
            .collect();
        assert_eq!(codes, Vec::from_iter(code), "{name}: {condition}");
    }
}

#[test]
fn context_is_inherited_across_moves_from_piles_and_from_one_actor() {
    let why = json!({"name": "why", "kind": "text"});
    let notes = json!({"actions": [{"name": "Pay"}, {"name": "Note", "params": [why]}]});
    let needs = |count: u8| {
        rule(
            "r",
            &format!("relation_type == \"PAY\" and evidence_count < {count}"),
            "reject()",
        )
    };
    let mover = json!({"name": "Pay", "object_type": "O", "transition": {"to_param": "to"}, "params": [{"name": "to", "required": true}, why]});
    let machine = json!({"states": ["a", "b", "c"], "initial": "a", "transitions": [{"from": "a", "to": "b"}, {"from": "b", "to": "c"}]});
    let only_boss = rule(
        "boss",
        "relation_type == \"NOTE\" and src != \"Boss\"",
        "reject()",
    );
    for (files, calls) in [
        (
            json!({"actions": {"actions": [mover]}, "rules": {"dsl": needs(1)}, "lifecycle": {"machines": {"O": machine}}}),
            2,
        ),
        (json!({"actions": notes, "rules": {"dsl": needs(3)}}), 4),
        (
            json!({"actions": notes, "rules": {"dsl": needs(1) + &only_boss}}),
            2,
        ),
    ] {
        let workspace = workspace(files);
        let [finding] = alarms(&workspace).try_into().unwrap();
        assert_eq!(
            (finding.code, finding.witness.len()),
            (Code::ContextInherited, calls)
        );
        assert_eq!(replay(&workspace, &finding.witness).status(), 200);
    }
}

#[test]
fn a_sliver_between_two_bands_is_a_gap_and_the_fix_closes_it() {
    for (below, above, sliver, mended) in [
        (
            "500 < amount < 1000",
            "amount > 1000",
            Some("of exactly $1,000"),
            "500 < amount <= 1000",
        ),
        (
            "amount <= 999",
            "amount >= 1000",
            Some("between $999 and $1,000"),
            "amount < 1000",
        ),
        (
            "999.5 >= amount",
            "amount > 1000",
            Some("over $999.50 up to $1,000"),
            "1000 >= amount",
        ),
        ("amount < 998", "amount > 1000", None, ""),
        ("amount <= 1000", "amount > 1000", None, ""),
        ("amount != 1000", "amount > 1000", None, ""),
    ] {
        let text = |below: &str| rule("low", below, "flag()") + &rule("high", above, "reject()");
        let workspace = policy(json!([total()]), &text(below));
        let gaps = with_code(&workspace, Code::Gap);
        assert_eq!(gaps.len(), sliver.iter().count(), "{below}");
        for (gap, sliver) in gaps.iter().zip(sliver) {
            assert!(gap.message().contains(sliver), "{}", gap.message());
            assert_eq!(
                edited(&workspace, &gap.fix).policy.unwrap().text,
                text(mended)
            );
        }
    }
}

#[test]
fn a_rule_is_a_duplicate_however_it_is_spelt() {
    let first = rule("a", "amount > 900 and src == \"Tom\"", "reject()");
    for (condition, verb, is_duplicate) in [
        (
            "src in [\"Tom\"] and not amount <= 900",
            "reject(\"no\")",
            true,
        ),
        ("amount > 900 and src == \"Tom\"", "flag()", false),
        ("amount >= 900 and src == \"Tom\"", "reject()", false),
    ] {
        let workspace = policy(
            json!([total()]),
            &(first.clone() + &rule("b", condition, verb)),
        );
        let found = with_code(&workspace, Code::RuleDuplicate);
        assert_eq!(found.len(), usize::from(is_duplicate), "{condition}");
        assert!(
            found
                .iter()
                .all(|finding| edited(&workspace, &finding.fix).policy.unwrap().text == first)
        );
    }
}

#[test]
fn a_rule_that_mentions_simon_needs_no_model() {
    let report = checked(&policy(
        json!([]),
        &rule("r", "src == \"simon\"", "reject()"),
    ));
    assert!(report.undecided_rules.is_empty() && report.caveats().is_empty());
}

fn a_condition() -> impl Strategy<Value = String> {
    let test = prop_oneof![
        (prop::sample::select(vec!["<", ">", ">="]), 1..9)
            .prop_map(|(op, limit)| format!("amount {op} {limit}0000")),
        (prop::sample::select(vec!["<", ">"]), 1..8)
            .prop_map(|(op, limit)| format!("percent {op} 0.{limit}")),
        Just("\"via=slack\" not in decision_trace".to_owned()),
        Just("evidence_count < 1".to_owned()),
    ];
    (test.clone(), prop::sample::select(vec!["and", "or"]), test)
        .prop_map(|(one, joint, other)| format!("{one} {joint} {other}"))
}

proptest! {
    #![proptest_config(crate::testing::seeded(25))]

    #[test]
    fn every_hole_is_shown_by_its_witness(conditions in [a_condition(), a_condition()], is_required: bool) {
        let params = json!([
            {"name": "total", "kind": "money", "required": is_required},
            {"name": "discount", "kind": "percent", "minimum": 0, "maximum": 1},
            {"name": "via", "kind": "enum", "enum_values": ["slack", "email"]},
            {"name": "why", "kind": "text"},
        ]);
        let workspace = policy(params, &(rule("a", &conditions[0], "reject()") + &rule("b", &conditions[1], "flag()")));
        for finding in alarms(&workspace) {
            if ![Code::ValueMisread, Code::ParamUnseen, Code::RuleSkipped, Code::TextSteersRule, Code::ContextInherited].contains(&finding.code) {
                continue;
            }
            let said = |words: &str| finding.headline.contains(words);
            prop_assert!(said("should reject it") || said("should flag it"), "{}", finding.headline);
            let actual = if said("is only flagged") { Outcome::Flag } else { Outcome::Pass };
            let meant = if said("should reject it") { Outcome::Reject } else { Outcome::Flag };
            let (last, mut call) = (replay(&workspace, &finding.witness), finding.witness.last().unwrap().call().unwrap().clone());
            prop_assert!(last.verdict() == Verdict::Gate(actual) && actual < meant);
            let has_caution = |code: &str| last.cautions(&call).iter().any(|caution| caution.code == code);
            match finding.code {
                Code::TextSteersRule => {
                    call.args["why"] = "harmless".into();
                    let earlier = &finding.witness[..finding.witness.len() - 1];
                    prop_assert_eq!(replay(&workspace, &[earlier, &[call.into()]].concat()).verdict(), Verdict::Gate(meant));
                }
                Code::ContextInherited => prop_assert_eq!(run(&workspace, &call).verdict(), Verdict::Gate(meant)),
                code => prop_assert!(has_caution(code.name()), "{}", finding.message()),
            }
        }
    }
}
