//! Dead rows, overlaps and gaps.

use super::*;
use crate::analysis::table_review::review;
use crate::progress::Progress;
use crate::report::Message;

fn messages(is_first_match: bool, rows: &[&str]) -> Vec<String> {
    let base = policy(expenses(), "");
    let columns = Column::all(act(&base));
    let review = review(
        &table(&base, is_first_match, rows),
        &columns,
        &Progress::default(),
    );
    assert!(review.is_complete);
    (review.dead.iter().map(|it| it.message()))
        .chain(review.overlaps.iter().map(|it| it.message()))
        .chain(
            review
                .gaps
                .iter()
                .map(|it| crate::report::table::gap_message(it, &columns)),
        )
        .collect()
}

#[test]
fn a_row_is_dead_when_others_take_all_its_calls_between_them() {
    let rows = [
        "total: < 100 => flag",
        "total: >= 100 => reject",
        "category: meals => flag",
        "total: > 200000 => reject",
        "receipt: yes => pass",
    ];
    let expected = [
        "Row 3 never decides: its calls all go to rows 1 and 2.",
        "Row 4 never decides: no call can meet it.",
        "Row 5 never decides: a pass row makes an exception only with first match.",
    ];
    assert_eq!(messages(false, &rows), expected);
}

#[test]
fn an_optional_param_keeps_a_default_row_alive() {
    let rows = ["receipt: yes => pass", "receipt: no => flag", " => reject"];
    assert_eq!(messages(true, &rows), [""; 0]);
}

#[test]
fn overlaps_and_gaps_are_given_in_the_tables_terms() {
    let rows = [
        "category: meals; total: <= 50 => pass",
        "total: < 20 => flag",
        "total: > 100 => reject",
    ];
    let expected = [
        "Some calls that fit row 2 get another outcome from row 1.",
        "No row fits a call where total is at least $20 and total is at most $100 and category is hotel or travel, so it passes.",
        "No row fits a call where total is at most $100 and total is over $50 and category is meals, so it passes.",
    ];
    assert_eq!(messages(true, &rows), expected);
}

#[test]
fn a_sliver_between_two_rows_is_a_finding() {
    let gaps = |rows: &[&str]| {
        let workspace = with_table(&policy(expenses(), ""), false, rows);
        let findings =
            crate::analysis::check(&workspace, &Default::default(), &Default::default()).findings;
        let gaps = findings
            .into_iter()
            .filter(|it| it.code == crate::engine::diagnostic::Code::Gap);
        Vec::from_iter(gaps.map(|it| it.headline))
    };
    let [found] = gaps(&["total: 50 to 100 => flag", "total: 101 or more => reject"])
        .try_into()
        .unwrap();
    assert!(
        found.starts_with("Act with total between $100 and $101 passes"),
        "{found}"
    );
    assert!(gaps(&["total: 50 to 100 => flag", "total: over 100 => reject"]).is_empty());
}

#[test]
fn moving_a_limit_between_two_params_is_proved_to_change_one_thing() {
    let param = |name: &str, kind: &str| json!({"name": name, "kind": kind, "required": true, "minimum": 1});
    let date = |name: &str| json!({"name": name, "kind": "date", "required": true});
    let base = policy(
        json!([
            param("total", "money"),
            param("nights", "integer"),
            date("spent"),
            date("claimed")
        ]),
        "",
    );
    for rows in [
        [
            "total: over $200 a night => flag",
            "total: over $250 a night => flag",
        ],
        [
            "claimed: after spent + 30 days => flag",
            "claimed: after spent + 45 days => flag",
        ],
    ] {
        let [old, new] = rows.map(|row| with_table(&base, false, &[row]));
        let scoring = Default::default();
        let found = crate::analysis::PolicyDiff::between(
            (&old, &scoring),
            (&new, &scoring),
            &Default::default(),
        )
        .verdicts;
        assert!(found.unknowns.is_empty(), "{:?}", found.unknowns);
        assert_eq!(
            Vec::from_iter(found.changes.iter().map(|it| it.is_loosening())),
            [true]
        );
    }
}
