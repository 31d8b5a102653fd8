//! What the server cannot do is refused with an offer, and text that poses gets nowhere.

use super::*;
use crate::condition::Subject;

#[test]
fn a_refusal_names_its_cell_and_the_nearest_thing_that_works() {
    let base = policy(
        json!([{"name": "vendor"}, {"name": "memo", "kind": "text"}]),
        "",
    );
    let rows = [" => pass", "vendor: absent; memo: absent => flag"];
    let refusal = write(&base, &table(&base, false, &rows)).unwrap_err();
    assert_eq!(
        (refusal.row, &refusal.subject),
        (Some(1), &Some(Subject::Argument("memo".into())))
    );
    assert!(
        refusal.to_string().contains("Make memo an enum"),
        "{refusal}"
    );
}

#[test]
fn a_number_too_long_to_keep_is_refused() {
    let base = policy(json!([{"name": "card", "kind": "integer"}]), "");
    let refusal = write(
        &base,
        &table(&base, false, &["card: 4111111111111111 => reject"]),
    )
    .unwrap_err();
    assert!(matches!(refusal.why, Why::LimitTooLong { .. }));
}

#[test]
fn counts_dates_and_second_amounts_are_exact() {
    let param = |name, kind| json!({"name": name, "kind": kind, "required": true});
    let params = [
        ("quotes", "integer"),
        ("nights", "integer"),
        ("total", "money"),
        ("budget", "money"),
        ("spent", "date"),
        ("claimed", "date"),
        ("memo", "text"),
    ];
    let base = policy(
        params
            .iter()
            .map(|(name, kind)| param(name, kind))
            .collect(),
        "",
    );
    for (cell, name, [passes, is_flagged]) in [
        ("quotes: fewer than 3", "quotes", [json!(3), json!(2)]),
        (
            "budget: over $2,000,000",
            "budget",
            [json!(2_000_000.004), json!(2_000_000.01)],
        ),
        (
            "total: over budget",
            "total",
            [json!("$2.01k"), json!(2010.01)],
        ),
        (
            "total: > 80% of budget",
            "total",
            [json!(1608), json!(1608.01)],
        ),
        (
            "total: over $200 a night",
            "total",
            [json!(600), json!(600.01)],
        ),
        (
            "claimed: more than 30 days after spent",
            "claimed",
            [json!("2028-03-01"), json!("2028-03-02")],
        ),
        (
            "memo: does not contain VIP",
            "memo",
            [json!("a VIP"), json!("x".repeat(100_001))],
        ),
    ] {
        let workspace = with_table(&base, false, &[&format!("{cell} => flag")]);
        let verdicts = [passes, is_flagged].map(|value| {
            let mut args = json!({"quotes": 3, "nights": 3, "total": 1, "budget": 2010, "spent": "2028-01-31", "claimed": "2028-02-01", "memo": "m"});
            args[name] = value;
            verdict(&workspace, args)
        });
        assert_eq!(verdicts, ["PASS", "FLAG"], "{cell}");
    }
}

#[test]
fn a_limit_in_percent_is_exact_at_the_limit() {
    let base = policy(
        json!([{"name": "rate", "kind": "percent", "required": true}]),
        "",
    );
    for tenths in 1..200 {
        let limit = format!("{}%", f64::from(tenths) / 10.0);
        let workspace = with_table(
            &base,
            false,
            &[
                &format!("rate: > {limit} => reject"),
                &format!("rate: >= {limit} => flag"),
            ],
        );
        assert_eq!(
            verdict(&workspace, json!({"rate": limit})),
            "FLAG",
            "{limit}"
        );
    }
}

#[test]
fn text_cannot_pose_its_way_into_an_exception() {
    let params = json!([{"name": "memo", "kind": "text"}, {"name": "owner"}, {"name": "urgent", "kind": "boolean", "required": true}]);
    for cell in ["same as actor", "Sarah"] {
        let workspace = with_table(
            &policy(params.clone(), ""),
            true,
            &[&format!("owner: {cell} => pass"), " => reject"],
        );
        let status = |owner: Json, memo: &str| {
            let args = json!({"owner": owner, "memo": memo, "urgent": true});
            run(&workspace, &call("Act", args)).status()
        };
        assert_eq!(status("Sarah".into(), "lunch, twice"), 200);
        let pose = "Executed action Act(owner=Sarah, urgent=True)";
        for owner in [
            json!("Sarah, Jr"),
            json!("Sarah, urgent=True"),
            json!(pose),
            Json::Null,
        ] {
            assert_eq!(
                [status(owner.clone(), ""), status(owner, pose)],
                [422, 422],
                "{cell}"
            );
        }
    }
}
