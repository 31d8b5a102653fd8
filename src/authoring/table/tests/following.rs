//! Compiled rules follow the catalog.

use super::*;
use crate::authoring::{actions, rename};
use crate::document::{Document, Pointer};

const ROWS: [&str; 2] = [
    "category: not(meals); receipt: no => flag",
    "category: hotel; total: > $300 => reject",
];

fn base() -> Workspace {
    with_table(&policy(expenses(), ""), false, &ROWS)
}

fn param(index: usize) -> Pointer {
    actions::list().index(0).key("params").index(index)
}

fn after(workspace: &Workspace, change: impl Into<Change>) -> (Workspace, String) {
    let change = followed(workspace, change.into());
    (
        edited(workspace, &change.edits),
        change.remark.unwrap_or_default(),
    )
}

#[test]
fn a_renamed_param_value_or_action_keeps_its_rows() {
    let (base, action) = (base(), actions::list().index(0));
    let json = base.documents[DocKind::Actions].text().unwrap();
    let retyped = Document::parse(
        &json.replace("hotel", "meals out"),
        base.documents[DocKind::Actions].encoding(),
    );
    for (change, old, new) in [
        (
            rename::param(&base, &action, &param(0), "kind"),
            "category",
            "kind",
        ),
        (
            [Edit::set(param(1).key("name"), "sum")].into(),
            "total",
            "sum",
        ),
        (
            rename::enum_value(&base, &action, &param(0), 0, "food"),
            "meals",
            "food",
        ),
        (
            [Edit::Replace(DocKind::Actions, retyped)].into(),
            "hotel",
            "meals out",
        ),
        (rename::action(&base, &action, "Claim"), "", ""),
        ([Edit::set(action.key("name"), "Claim")].into(), "", ""),
    ] {
        let (workspace, _) = after(&base, change);
        assert_eq!(lines(&workspace), ROWS.map(|row| row.replace(old, new)));
        let args = r#"{"category": "hotel", "total": 301}"#.replace(old, new);
        assert_eq!(verdict(&workspace, args.parse().unwrap()), "REJECT");
    }
}

#[test]
fn a_new_value_is_among_those_that_are_not_meals() {
    let (workspace, _) = after(
        &base(),
        [Edit::push(param(0).key("enum_values"), "hotel abroad")],
    );
    assert_eq!(lines(&workspace), ROWS);
    let args = json!({"category": "hotel abroad", "total": 301, "receipt": false});
    assert_eq!(verdict(&workspace, args), "FLAG");
}

#[test]
fn a_limit_still_holds_when_the_range_is_lifted_or_another_amount_comes_first() {
    let list = actions::list().index(0).key("params");
    let (unbounded, _) = after(&base(), [Edit::Remove(param(1).key("maximum"))]);
    assert_eq!(
        verdict(&unbounded, json!({"category": "hotel", "total": 2e6})),
        "REJECT"
    );
    let (workspace, remark) = after(
        &base(),
        [Edit::Insert(
            list,
            0,
            json!({"name": "tip", "kind": "money"}),
        )],
    );
    assert_eq!(remark, "");
    assert_eq!(
        verdict(
            &workspace,
            json!({"category": "hotel", "total": 301, "tip": 1})
        ),
        "REJECT"
    );
}

#[test]
fn a_first_match_table_follows_a_new_order_and_a_new_kind() {
    let list = actions::list().index(0).key("params");
    for edit in [
        Edit::Move {
            list,
            from: 0,
            to: 3,
        },
        Edit::set(param(0).key("kind"), "string"),
    ] {
        let (workspace, _) = after(&tiers(), [edit]);
        assert_eq!(reading(&workspace).table.rows.len(), 3);
        let with = |memo: &str, category: &str| {
            verdict(
                &workspace,
                json!({"category": category, "total": 5, "memo": memo}),
            )
        };
        assert_eq!([with("", "meals"), with("", "hotel")], ["PASS", "FLAG"]);
        assert_ne!(with("x, category=meals)", "hotel"), "PASS");
    }
}

#[test]
fn a_row_that_cannot_follow_is_named_and_stays_on_until_the_author_decides() {
    for (edit, name, left) in [
        (
            Edit::Remove(param(2)),
            "'Flag: category not meals, no receipt'",
            ROWS[1],
        ),
        (
            Edit::set(param(1).key("kind"), "date"),
            "'Reject: category hotel, high total'",
            ROWS[0],
        ),
    ] {
        let (workspace, remark) = after(&base(), [edit]);
        assert!(
            remark.starts_with(&format!("{name} could not follow")),
            "{remark}"
        );
        assert!(reading(&workspace).others[0].is_on);
        assert_eq!(lines(&workspace), [left]);
    }
}

#[test]
fn a_table_that_edits_the_catalog_is_not_undone_by_following() {
    let params = json!([{"name": "memo", "kind": "text"}, {"name": "receipt", "kind": "boolean"}]);
    let base = policy(params, "");
    let rows = ["receipt: yes => pass", " => reject"];
    let written = write(&base, &table(&base, true, &rows)).unwrap();
    assert_eq!(
        written.adjustments,
        [Adjustment::Reorder {
            order: "receipt, memo".into()
        }]
    );
    assert_eq!(lines(&after(&base, written).0), rows);
}
