//! Writing changes what was edited, and nothing else.

use super::access::{Restriction, Who, restrict, restrictions};
use super::*;
use crate::engine::sandbox::Call;
use crate::testing::rule;

const BY_HAND: &str = "# Agreed in March\nrule \"cap\" priority 5\nwhen\n  relation_type == 'ACT' and amount>900\nthen\n  reject('No')\nend\n\n# Ask legal\nrule \"odd\"\nwhen\n  amount % 7 == 1\nthen\n  flag()\n";

#[test]
fn a_row_is_one_rule_under_its_own_words_and_the_table_has_one_guard() {
    let rows = [
        "category: not(meals); total: [300..2000) => flag",
        "total: > 5000 => reject",
    ];
    let workspace = with_table(&policy(expenses(), ""), false, &rows);
    let start = "rule \"Flag: category not meals, middle total\"\n# row: category: not(meals) | total: [$300..$2,000)\nwhen\n    provenance == \"action:Act\"\n";
    assert!(text(&workspace).starts_with(start));
    let names = workspace.gate().unwrap().rules.iter().map(|it| &*it.name);
    assert_eq!(
        Vec::from_iter(names),
        [
            "Cannot be checked: Act",
            "Flag: category not meals, middle total",
            "Reject: high total"
        ]
    );
    let emptied = with_table(&workspace, false, &[]);
    assert_eq!(text(&emptied).trim(), "");
}

#[test]
fn rows_that_did_not_change_keep_their_text_and_comments() {
    let base = policy(expenses(), BY_HAND);
    let mut table = reading(&base).table;
    assert!(write(&base, &table).unwrap().edits.is_empty());
    table.rows.push(row(&base, "receipt: no => flag"));
    let added = edited(&base, &write(&base, &table).unwrap().edits);
    assert_eq!(
        lines(&added),
        ["total: > $900 => reject", "receipt: no => flag"]
    );
    let removed = edited(&added, &remove(&added, "Flag: no receipt").unwrap().edits);
    assert!(
        BY_HAND
            .split("\n\n")
            .all(|rule| text(&removed).contains(rule))
    );
    assert_eq!(lines(&removed), ["total: > $900 => reject"]);
}

#[test]
fn an_edited_row_keeps_its_name_and_priority() {
    let base = policy(expenses(), BY_HAND);
    let mut table = reading(&base).table;
    table.rows[0].when = row(&base, "total: > 800 => reject").when;
    let workspace = edited(&base, &write(&base, &table).unwrap().edits);
    assert!(text(&workspace).starts_with("# Agreed in March\nrule \"cap\" priority 5\n"));
    assert_eq!(
        verdict(&workspace, json!({"category": "meals", "total": 801})),
        "REJECT"
    );
}

#[test]
fn moving_a_row_changes_which_one_comes_first() {
    let (base, lunch) = (tiers(), json!({"category": "meals", "total": 20}));
    let mut table = reading(&base).table;
    table.rows.swap(0, 1);
    let moved = edited(&base, &write(&base, &table).unwrap().edits);
    assert_eq!(reading(&moved).table, table);
    assert_eq!(
        [verdict(&base, lunch.clone()), verdict(&moved, lunch)],
        ["PASS", "FLAG"]
    );
}

#[test]
fn any_rule_is_switched_off_and_on_with_its_text() {
    for newline in ["\n", "\r\n"] {
        let base = policy(
            expenses(),
            &format!("{BY_HAND}end\n").replace('\n', newline),
        );
        for (name, total, when_on) in [("cap", 901, "REJECT"), ("odd", 8, "FLAG")] {
            let args = json!({"category": "meals", "total": total});
            let off = edited(&base, &switch(&base, name, false).unwrap().edits);
            assert_eq!(
                [verdict(&base, args.clone()), verdict(&off, args)],
                [when_on, "PASS"]
            );
            let on = edited(&off, &switch(&off, name, true).unwrap().edits);
            assert_eq!(text(&on), text(&base));
        }
    }
}

#[test]
fn a_comment_never_joins_a_rule_that_has_no_end() {
    let open = "rule \"odd\"\nwhen\n  amount % 7 == 1\nthen\n  flag()\n";
    let base = policy(
        expenses(),
        &format!("{open}{}", rule("next", "amount > 900", "reject()")),
    );
    let off = edited(&base, &switch(&base, "next", false).unwrap().edits);
    assert_eq!(
        verdict(&off, json!({"category": "meals", "total": 8})),
        "FLAG"
    );
    assert!(!reading(&off).others[1].is_on);
}

#[test]
fn the_rows_below_take_over_from_one_that_is_switched_off() {
    let (base, name) = (tiers(), "Pass: category meals, low total");
    let off = edited(&base, &switch(&base, name, false).unwrap().edits);
    assert_eq!(lines(&off)[0], format!("{} (off)", TIERS[0]));
    assert_eq!(
        verdict(&off, json!({"category": "meals", "total": 20})),
        "FLAG"
    );
    let on = edited(&off, &switch(&off, name, true).unwrap().edits);
    assert_eq!(text(&on), text(&base));
}

#[test]
fn the_deciding_row_is_the_one_that_the_gate_took() {
    let workspace = tiers();
    let table = reading(&workspace).table;
    let deciding = |total: i32| {
        table.deciding_row(&run(
            &workspace,
            &call("Act", json!({"category": "meals", "total": total})),
        ))
    };
    assert_eq!(
        [20, 200, 2000, -1].map(deciding),
        [Some(0), Some(1), Some(2), None]
    );
}

#[test]
fn a_restriction_binds_even_where_a_first_match_row_passes() {
    let base = tiers();
    let mut only = Restriction {
        name: String::new(),
        who: Who::Only(vec!["Ann".into(), "Tom".into()]),
        on: row(&base, "object: starts with EU- => reject").when,
        reason: "Europe only".into(),
        is_on: true,
    };
    let workspace = edited(&base, &restrict(&base, "Act", &only).unwrap().edits);
    only.name = "Reject: object starts with EU-, actor not Ann or Tom".into();
    assert_eq!(restrictions(&reading(&workspace)), [only.clone()]);
    assert_eq!(lines(&workspace), TIERS);
    let status = |workspace: &Workspace, actor: &str, object: &str| {
        let lunch = call(
            "Act",
            json!({"category": "meals", "total": 5, "memo": "Sarah"}),
        );
        let (actor, object_ref) = (actor.into(), object.into());
        run(
            workspace,
            &Call {
                actor,
                object_ref,
                ..lunch
            },
        )
        .status()
    };
    let calls = [("Tom", "EU-1"), ("Sarah", "EU-1"), ("Sarah", "US-1")];
    assert_eq!(
        calls.map(|it| status(&workspace, it.0, it.1)),
        [200, 422, 200]
    );
    only.who = Who::NeverNamedBy("memo".into());
    let replaced = edited(
        &workspace,
        &restrict(&workspace, "Act", &only).unwrap().edits,
    );
    only.name = "Reject: object starts with EU-, memo is actor".into();
    assert_eq!(restrictions(&reading(&replaced)), [only]);
    assert_eq!(
        [
            status(&replaced, "Bo", "EU-1"),
            status(&replaced, "Sarah", "EU-1")
        ],
        [200, 422]
    );
}

#[test]
fn a_cap_rejects_an_amount_so_large_that_the_server_would_crash_after_the_write() {
    let total = json!([{"name": "total", "kind": "money", "required": true}]);
    let workspace = with_table(&policy(total, ""), false, &["total: > 100 => reject"]);
    let endless = call("Act", json!({"total": format!("${}", "9".repeat(310))}));
    let ended = run(&workspace, &endless);
    assert_eq!((ended.status(), ended.writes()), (422, false));
}
