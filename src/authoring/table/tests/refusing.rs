//! What the server cannot do is refused with an offer, and text that poses gets nowhere.

use super::*;

#[test]
fn each_refusal_names_its_cell_and_the_nearest_thing_that_works() {
    let params = json!([
        {"name": "nights", "kind": "integer"}, {"name": "total", "kind": "money"}, {"name": "tip", "kind": "money"},
        {"name": "vendor"}, {"name": "memo", "kind": "text"},
    ]);
    let base = policy(params, "");
    for (cells, column, offer) in [
        ("nights: > 3", "nights", "Make nights of kind enum"),
        (
            "total: > 5; tip: > 1",
            "tip",
            "Give tip a minimum or a maximum",
        ),
        ("total: > $2,000,000", "total", "Write >= $1,000,000"),
        ("total: > -5", "total", "Compare with 0"),
        ("memo: contains VIP", "memo", "Test how memo starts"),
        (
            "vendor: not(Acme); memo: not(ok)",
            "vendor",
            "Make vendor of kind enum",
        ),
    ] {
        let refusal = write(
            &base,
            &table(&base, false, &[" => pass", &format!("{cells} => flag")]),
        )
        .unwrap_err();
        assert_eq!(refusal.row, Some(1));
        assert_eq!(
            refusal.subject.as_ref().unwrap().to_string(),
            format!("args.{column}")
        );
        assert!(refusal.to_string().contains(offer), "{refusal}");
    }
}

#[test]
fn a_second_amount_moves_first_unless_another_rule_reads_the_first() {
    let params = json!([{"name": "total", "kind": "money"}, {"name": "tip", "kind": "money"}]);
    let workspace = with_table(&policy(params.clone(), ""), false, &["tip: > 20 => flag"]);
    let verdicts = [20, 21].map(|tip| verdict(&workspace, json!({"total": 500, "tip": tip})));
    assert_eq!(verdicts, ["PASS", "FLAG"]);
    let base = policy(
        params,
        &crate::testing::rule("r", "amount % 2 == 1", "flag()"),
    );
    let refusal = write(&base, &table(&base, false, &["tip: > 20 => flag"])).unwrap_err();
    assert!(matches!(refusal.why, Why::SecondQuantity { .. }));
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
