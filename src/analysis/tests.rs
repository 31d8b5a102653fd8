use serde_json::json;

use super::findings::reading::{lint, lint_after_edit};
use super::*;
use crate::document::{DocKind, Edit, Json};
use crate::engine::coerce::Kind;
use crate::engine::diagnostic::{Code, Diagnostic, Severity};
use crate::engine::sandbox::{Call, Verdict};
use crate::testing::{call, policy, recordings, replay, rule, run, sample, workspace};

fn alarms(workspace: &Workspace) -> Vec<Finding> {
    let mut findings = check(workspace, &Scoring::default(), &Progress::default()).findings;
    findings.retain(|finding| finding.severity != Severity::Info);
    findings
}

fn compare(old: &Workspace, new: &Workspace) -> PolicyDiff {
    PolicyDiff::between(
        (old, &Scoring::default()),
        (new, &Scoring::default()),
        &Progress::default(),
    )
}

fn edited(workspace: &Workspace, edits: &[Edit]) -> Workspace {
    workspace.recompile(&workspace.documents.edited(edits))
}

fn with_rule_text(workspace: &Workspace, old: &str, new: &str) -> Workspace {
    edited(
        workspace,
        &[Edit::set(
            DocKind::Rules.key("dsl"),
            workspace.policy.as_ref().unwrap().text.replace(old, new),
        )],
    )
}

#[test]
fn the_sample_has_one_warning_and_its_fix_removes_it() {
    let [finding] = alarms(&sample()).try_into().unwrap();
    assert_eq!(
        finding.message(),
        "IssueRefund for $2,000,000 passes. Rule 'refund cap' should reject it, but the server's gate reads the amount as 2."
    );
    assert!(alarms(&edited(&sample(), &finding.fix)).is_empty());
    assert!(
        scenario::run_all(&sample(), &Scoring::default())
            .trials
            .iter()
            .all(|trial| trial.mismatches.is_empty())
    );
}

#[test]
fn an_oversized_run_uses_up_more_of_the_budget() {
    let effort = |params: usize, comparisons: usize| {
        let params: Vec<Json> = (0..params)
            .map(|at| json!({"name": format!("p{at}"), "kind": "money", "required": true}))
            .collect();
        let dsl = format!(
            "rule \"r\"\nwhen\n{}\nthen\nflag()\nend",
            vec!["amount == 1"; comparisons].join(" or ")
        );
        let wide = workspace(
            json!({"actions": {"actions": [{"name": "Act", "params": params}]}, "rules": {"dsl": dsl}}),
        );
        let (scoring, sandbox, progress) = Default::default();
        let lab = Lab::new(&wide, &scoring, &sandbox, &progress);
        lab.run(&lab.plain_probe(wide.action("Act").unwrap()), None);
        lab.effort()
    };
    assert_eq!(
        [effort(1, 1), effort(300, 1), effort(1, 1_000)],
        [1, 101, 31]
    );
}

#[test]
fn planted_faults_are_found_and_their_fixes_work() {
    for case in recordings("hazards") {
        let workspace = workspace(case["files"].clone());
        if case["clean"] == true {
            assert!(alarms(&workspace).is_empty(), "{}", case["name"]);
            continue;
        }
        let find = |workspace: &Workspace| {
            let mut findings = check(workspace, &Scoring::default(), &Progress::default())
                .findings
                .into_iter();
            findings
                .find(|it| it.code.name() == case["code"] && json!(it.severity) == case["severity"])
        };
        let finding = find(&workspace).unwrap_or_else(|| panic!("{}", case["name"]));
        if let Some(outcome) = case["outcome"].as_str() {
            assert_eq!(
                replay(&workspace, &finding.witness).verdict().to_string(),
                outcome,
                "{}",
                case["name"]
            );
        }
        if let Some(label) = finding.fix_label() {
            assert!(
                find(&edited(&workspace, &finding.fix)).is_none_or(|next| next.key != finding.key),
                "{}: {}",
                case["name"],
                label
            );
        }
    }
}

#[test]
fn a_fix_writes_what_the_author_meant() {
    let params = json!([{"name": "total", "kind": "money", "required": true}, {"name": "discount", "kind": "percent", "required": true}]);
    for (wrong, right) in [
        (
            "percent > 7.5% AND is_active == true",
            "percent > 0.075 and is_active == True",
        ),
        (
            "amount > 10,050 && src in [\"€ AND\", \"b\"]",
            "amount > 10050 and src in [\"€ AND\", \"b\"]",
        ),
        ("amount => $1,000.50", "amount >= 1000.5"),
        ("discount > 0.15", "percent > 0.15"),
        ("amount > 10_000", "amount > 10000"),
        ("amount\u{a0}> 5", "amount > 5"),
        ("src == Sarah", "src == \"Sarah\""),
    ] {
        let workspace = policy(params.clone(), &rule("r", wrong, "flag()"));
        let fixed = edited(&workspace, &alarms(&workspace)[0].fix);
        assert_eq!(fixed.policy.unwrap().text, rule("r", right, "flag()"));
    }
}

#[test]
fn one_cause_is_one_finding_with_one_fix_for_every_action() {
    let action = |name: &str, param: &str| json!({"name": name, "params": [{"name": param, "kind": "money", "required": true, "minimum": 0}]});
    let workspace = workspace(
        json!({"actions": {"actions": [action("A", "x"), action("B", "x"), action("C", "y")]}, "rules": {"dsl": rule("cap", "amount > 500", "reject()")}}),
    );
    let [finding] = alarms(&workspace).try_into().unwrap();
    assert_eq!(finding.actions, ["A", "B", "C"]);
    assert!(alarms(&edited(&workspace, &finding.fix)).is_empty());
}

fn required(name: &str, kind: &str, range: [Option<f64>; 2]) -> Json {
    json!({"name": name, "kind": kind, "required": true, "minimum": range[0], "maximum": range[1]})
}

fn alarm_codes(workspace: &Workspace) -> Vec<&'static str> {
    alarms(workspace)
        .iter()
        .map(|finding| finding.code.name())
        .collect()
}

#[test]
fn each_shape_of_a_fault_has_its_code() {
    let total = required("total", "money", [Some(0.0), Some(900_000.0)]);
    let plain = |name: &str, kind: &str| required(name, kind, [None, None]);
    let rejects = |condition: &str| rule("r", condition, "reject()");
    for (other, text, code) in [
        (
            plain("fee", "money"),
            rejects("amount >= 1000000"),
            Some("param-unseen"),
        ),
        (
            plain("fee", "money"),
            rejects("amount < 0"),
            Some("param-unseen"),
        ),
        (
            plain("refundAmount", "float"),
            rejects("amount > 50"),
            Some("param-unseen"),
        ),
        (plain("paramount", "integer"), rejects("amount > 50"), None),
        (
            plain("id", "string"),
            rejects("\"valid=True\" not in decision_trace"),
            Some("text-steers-rule"),
        ),
        (
            plain("id", "string"),
            rejects("\"id=7\" not in decision_trace"),
            None,
        ),
        (
            plain("on", "date"),
            rejects("src == \"Tom\" or \"Bob\""),
            Some("rule-broken"),
        ),
        (
            plain("on", "date"),
            rejects("amount > 5").replace("when", "amount < 9 and\nwhen"),
            Some("text-ignored"),
        ),
        (
            plain("on", "date"),
            rejects("amount > 5").replace("when", "amount caps go here\nwhen"),
            None,
        ),
        (
            plain("on", "date"),
            rejects("amount > 5").replace("rule ", "rules "),
            Some("text-ignored"),
        ),
        (
            plain("on", "date"),
            rule("r", "amount > 5", "flag(); reject()"),
            Some("text-ignored"),
        ),
        (
            plain("on", "date"),
            rule("r", "amount > 5", "flag(); # done"),
            None,
        ),
        (
            plain("on", "date"),
            rejects("amount > 5 # 1\nand amount < 9"),
            Some("text-ignored"),
        ),
    ] {
        assert_eq!(
            alarm_codes(&policy(json!([total, other]), &text)),
            Vec::from_iter(code),
            "{text}"
        );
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
    let moves = json!({"actions": [{"name": "Pay", "object_type": "O", "transition": {"to_param": "to"}, "params": [{"name": "to", "required": true}, why]}]});
    let machine = json!({"states": ["a", "b", "c"], "initial": "a", "transitions": [{"from": "a", "to": "b"}, {"from": "b", "to": "c"}]});
    let only_boss = rule(
        "boss",
        "relation_type == \"NOTE\" and src != \"Boss\"",
        "reject()",
    );
    for (files, calls) in [
        (
            json!({"actions": moves, "rules": {"dsl": needs(1)}, "lifecycle": {"machines": {"O": machine}}}),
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
fn narrow_changes_are_found() {
    let money = |low: f64, high: f64| required("total", "money", [Some(low), Some(high)]);
    let percent = |low: f64, high: f64| required("discount", "percent", [Some(low), Some(high)]);
    let is_found = |old: &Workspace, new: &Workspace, from: &str, to: &str| {
        compare(old, new)
            .verdicts
            .changes
            .iter()
            .any(|it| it.from.to_string() == from && it.to.to_string() == to)
    };
    for (params, old, new) in [
        (
            json!([percent(-1.0, 0.0)]),
            "percent > 0.2",
            "percent > 0.3",
        ),
        (json!([money(1e6, 9e6)]), "amount > 3", "amount > 4"),
        (
            json!([money(0.0, 1e9)]),
            "\"e+\" in quantitative_data",
            "\"e+06\" in quantitative_data",
        ),
        (
            json!([money(2e4, 9e4), percent(0.01, 0.08)]),
            "amount * (1 - percent) > 50000",
            "amount * (1 - percent) > 50500",
        ),
        (json!([]), "\"bot\" in src", "src == \"bot\""),
        (json!([]), "src in \"Tom\"", "src in [\"Tom\"]"),
    ] {
        let [before, after] =
            [old, new].map(|condition| policy(params.clone(), &rule("r", condition, "reject()")));
        assert!(is_found(&before, &after, "REJECT", "PASS"), "{old}");
    }
    let [float, money] = ["float", "money"]
        .map(|kind| policy(json!([required("t", kind, [Some(100.0), Some(1e3)])]), ""));
    assert!(is_found(&float, &money, "PASS", "400") && is_found(&float, &money, "500", "400"));
}

#[test]
fn recorded_changes_are_found() {
    for case in recordings("diffs").iter().step_by(3) {
        let found = compare(
            &workspace(case["old"].clone()),
            &workspace(case["new"].clone()),
        )
        .verdicts
        .changes;
        let is_found = |wanted: &Json| {
            found.iter().any(|it| {
                json!([it.action, it.from.to_string(), it.to.to_string()])
                    == json!([wanted["example"]["action"], wanted["from"], wanted["to"]])
            })
        };
        assert!(
            case["changes"].as_array().unwrap().iter().all(is_found)
                && (case["same"] != true || found.is_empty()),
            "{}",
            case["name"]
        );
    }
}

#[test]
fn a_change_is_told_in_the_authors_units() {
    let lines = |new: &Workspace| {
        compare(&sample(), new)
            .lines()
            .into_iter()
            .map(|(line, _)| line)
            .collect::<Vec<_>>()
    };
    assert_eq!(
        lines(&with_rule_text(&sample(), "0.15", "0.2")),
        ["ApproveOrder, discount over 15% up to 20%: FLAG becomes PASS"]
    );
    assert!(
        lines(&with_rule_text(
            &sample(),
            "percent > 0.15",
            "not percent <= 0.15"
        ))
        .is_empty()
    );
    let moves = DocKind::Lifecycle.key("machines").key("Order");
    let opened = lines(&edited(
        &sample(),
        &[Edit::Remove(moves.key("transitions").index(4).key("roles"))],
    ));
    assert_eq!(
        opened,
        ["MoveOrder, to \"cancelled\", from confirmed, as user: Illegal move becomes PASS"]
    );
    let renamed = edited(
        &sample(),
        &crate::authoring::rename::state(&sample(), "Order", &moves.key("states").index(2), "sent")
            .edits,
    );
    assert!(
        compare(&sample(), &renamed).notes[0]
            .message
            .contains("stranded")
    );
    let notes = |new: &Workspace| {
        compare(&sample(), new)
            .notes
            .into_iter()
            .map(|note| note.message)
            .collect::<Vec<_>>()
    };
    let looser = with_rule_text(&sample(), "0.15", "0.2");
    assert_eq!(
        notes(&looser),
        ["The scenario '20% goes to finance' no longer passes."]
    );
    let hushed = edited(
        &looser,
        &[Edit::Remove(DocKind::Scenarios.key("scenarios").index(1))],
    );
    assert_eq!(
        notes(&hushed),
        ["The scenario '20% goes to finance' would no longer pass, and is removed."]
    );
    assert!(
        notes(&edited(
            &sample(),
            &[Edit::set(DocKind::Rules.key("enabled"), false)]
        ))[0]
            .starts_with("The gate is off")
    );
}

#[test]
fn names_in_a_report_stay_text() {
    let named = |required: bool| {
        workspace(
            json!({"actions": {"actions": [{"name": "<b>[x](y) @all\n# `z`", "params": [{"name": "p", "required": required}]}]}}),
        )
    };
    let report = compare(&named(true), &named(false)).markdown();
    assert!(
        report.contains(
            "- `<b>[x](y)` `@all` `#` \\`z\\`, without p: Invalid arguments becomes RECORDED"
        ),
        "{report}"
    );
}

fn random_condition(random: &mut fastrand::Rng) -> String {
    let mut test = || {
        let order = random.choice(["<", "<=", ">", ">="]).unwrap();
        match random.u8(..7) {
            0 | 1 => format!("amount {order} {}", random.u32(1..9) * 10_000),
            2 | 3 => format!("percent {order} 0.{}", random.u8(1..8)),
            4 => "src == \"Tom\"".into(),
            5 => "\"via=slack\" not in decision_trace".into(),
            _ => "evidence_count < 1".into(),
        }
    };
    let (first, second) = (test(), test());
    random
        .choice([
            format!("{first} and {second}"),
            format!("{first} or {second}"),
            first,
        ])
        .unwrap()
}

fn random_policy(random: &mut fastrand::Rng) -> Workspace {
    let params = json!([
        {"name": "total", "kind": "money", "required": random.bool(), "minimum": 0, "maximum": random.bool().then_some(200_000)},
        {"name": "discount", "kind": "percent", "required": random.bool(), "minimum": 0, "maximum": 1},
        {"name": "via", "kind": "enum", "enum_values": ["slack", "email"]}, {"name": "why", "kind": "text"},
    ]);
    let rules = (0..random.u8(1..4)).map(|at| {
        rule(
            &format!("r{at}"),
            &random_condition(random),
            random.choice(["flag()", "reject()"]).unwrap(),
        )
    });
    policy(params, &rules.collect::<String>())
}

fn random_call(random: &mut fastrand::Rng) -> Call {
    let total = if random.bool() {
        f64::from(random.u32(..10) * 10_000)
    } else {
        random.f64() * 200_000.0
    };
    let discount = if random.bool() {
        f64::from(random.u8(..10)) / 10.0
    } else {
        random.f64()
    };
    let args = json!({"total": total, "discount": discount, "via": random.choice(["slack", "email"]), "why": random.bool().then_some("because")});
    Call {
        actor: random.choice(["Tom", "Ann"]).unwrap().into(),
        ..call("Act", args)
    }
}

#[test]
fn every_witness_replays_as_claimed() {
    let mut checked = 0;
    for seed in 0..30 {
        let workspace = random_policy(&mut fastrand::Rng::with_seed(seed));
        for finding in alarms(&workspace) {
            let last = replay(&workspace, &finding.witness);
            let claimed = if finding.headline().contains(" passes.") {
                "PASS"
            } else {
                "FLAG"
            };
            assert_eq!(
                last.verdict().to_string(),
                claimed,
                "seed {seed}: {}",
                finding.message()
            );
            let mut call = finding.witness.last().unwrap().call().unwrap().clone();
            match finding.code {
                Code::ValueMisread => {
                    assert!(
                        last.cautions(&call)
                            .iter()
                            .any(|caution| caution.code == "value-misread")
                    )
                }
                Code::RuleSkipped => {
                    assert!(
                        last.cautions(&call)
                            .iter()
                            .any(|caution| caution.message.contains("was meant to"))
                    )
                }
                code => {
                    if code == Code::TextSteersRule {
                        call.args["why"] = "harmless".into();
                    }
                    assert!(
                        run(&workspace, &call).verdict() > last.verdict(),
                        "seed {seed}: {}",
                        finding.message()
                    );
                }
            }
            checked += 1;
        }
    }
    assert!(checked > 15);
}

#[test]
fn random_calls_never_contradict_an_exact_map() {
    let mut checked = 0;
    for seed in 0..40 {
        let random = &mut fastrand::Rng::with_seed(seed);
        let (workspace, base) = (random_policy(random), random_call(random));
        let axes = &["total".to_owned(), "discount".to_owned()][..1 + seed as usize % 2];
        let map = outcome_map::survey(
            &workspace,
            &Scoring::default(),
            &Sandbox::default(),
            &base,
            axes,
            &Progress::default(),
        )
        .map
        .unwrap();
        for _ in (0..60).filter(|_| !map.is_sampled) {
            let (mut call, other) = (base.clone(), random_call(random));
            axes.iter()
                .for_each(|name| call.args[name] = other.args[name].clone());
            let band = |axis: &outcome_map::MapAxis| {
                axis.bands.iter().position(|band| {
                    band.range.is_some_and(|(from, to)| {
                        (from..=to).contains(&call.args[&axis.param.name].as_f64().unwrap())
                    })
                })
            };
            let Some((row, column)) = map
                .down
                .as_ref()
                .map_or(Some(0), band)
                .zip(band(&map.across))
            else {
                continue;
            };
            assert_eq!(
                map.cells[row][column].verdict,
                run(&workspace, &call).verdict(),
                "seed {seed}: {call:?}"
            );
            checked += 1;
        }
    }
    assert!(checked > 500);
}

#[test]
fn random_calls_never_show_a_change_that_the_diff_lacks() {
    let mut empty_diffs = 0;
    for seed in 0..24 {
        let random = &mut fastrand::Rng::with_seed(seed);
        let old = random_policy(random);
        let (from, to) = random
            .choice([
                (" < ", " <= "),
                (" and ", " or "),
                ("flag", "reject"),
                ("0000", "5000"),
                ("when\n", "when\nTrue and "),
            ])
            .unwrap();
        let new = with_rule_text(&old, from, to);
        let changes = compare(&old, &new).verdicts.changes;
        assert!(changes.iter().all(
            |it| [&old, &new].map(|side| replay(side, &it.witness).verdict()) == [it.from, it.to]
        ));
        empty_diffs += usize::from(changes.is_empty());
        for call in (0..200).map(|_| random_call(random)) {
            let pair: [Verdict; 2] = [&old, &new].map(|side| run(side, &call).verdict());
            assert!(
                pair[0] == pair[1] || changes.iter().any(|it| [it.from, it.to] == pair),
                "seed {seed}: {call:?}"
            );
        }
    }
    assert!((1..24).contains(&empty_diffs));
}

#[test]
fn linting_only_the_edited_rules_finds_what_a_full_lint_does() {
    let told = |found: &[Diagnostic]| {
        found
            .iter()
            .map(|it| (it.message.clone(), it.span.clone()))
            .collect::<Vec<_>>()
    };
    let mut faults = 0;
    for seed in 0..20 {
        let random = &mut fastrand::Rng::with_seed(seed);
        let mut before = (*sample().policy.unwrap()).clone();
        let mut found = lint(&before);
        for _ in 0..12 {
            let start = before
                .text
                .floor_char_boundary(random.usize(..before.text.len()));
            let end = before.text.floor_char_boundary(start + random.usize(..3));
            let text = before.replacing(
                &(start..end),
                random
                    .choice(["", "%", "\n", "\"", "1", "\nend\n"])
                    .unwrap(),
            );
            let concepts = if random.u8(..8) == 0 {
                Vec::new()
            } else {
                sample().policy.unwrap().concepts.clone()
            };
            let now = crate::engine::rules::Policy::new(&text, concepts);
            found = lint_after_edit(&now, &before, &found);
            assert_eq!(told(&found), told(&lint(&now)), "seed {seed}: {text}");
            (before, faults) = (now, faults + found.len());
        }
    }
    assert!(faults > 100);
}

#[test]
fn a_map_has_exact_boundaries_under_round_labels() {
    let survey = |call: Call| {
        outcome_map::survey(
            &sample(),
            &Scoring::default(),
            &Sandbox::default(),
            &call,
            &[],
            &Progress::default(),
        )
    };
    let bands = survey(call("IssueRefund", json!({"amount": 10, "reason": "x"})))
        .map
        .unwrap()
        .across
        .bands;
    assert_eq!(
        bands
            .iter()
            .map(|band| band.words.as_str())
            .collect::<Vec<_>>(),
        [
            "up to $5,000",
            "over $5,000 up to $50,000",
            "over $50,000 to under $1,000,000",
            "from $1,000,000"
        ]
    );
    assert_eq!(bands[3].range.unwrap().0, 999_999.5);
    assert_eq!(
        survey(call("ApproveOrder", json!({"discount": "20%"})))
            .nearest
            .unwrap(),
        "Passes at 15% or less"
    );
    assert_eq!(
        survey(call("ApproveOrder", json!({"discount": "70%"})))
            .nearest
            .unwrap(),
        "Flagged over 15% up to 40%"
    );
    assert_eq!(
        [
            Kind::Percent.read_limit("14.1%"),
            Kind::Money.read_limit("$1.1k"),
            Kind::Money.read_limit("1,00")
        ],
        [Some(0.141), Some(1100.0), None]
    );
}
