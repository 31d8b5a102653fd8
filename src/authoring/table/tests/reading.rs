//! A rule is read as a row just when it does what the row says.

use super::*;
use crate::testing::{rule, with_rule_text};

fn by_hand(params: Json, condition: &str) -> Workspace {
    policy(
        params,
        &rule(
            "r",
            &format!("provenance == 'action:Act' and {condition}"),
            "flag('why')",
        ),
    )
}

#[test]
fn common_hand_written_rules_are_rows() {
    for (condition, cells) in [
        ("amount > 300", "total: > $300"),
        (
            "amount is not None and 5 <= amount and amount < 20",
            "total: [$5..$20)",
        ),
        ("'category=meals' in decision_trace or False", ""),
        (
            "('category=meals' in decision_trace or '(category=hotel,' in decision_trace)",
            "category: meals, hotel",
        ),
        ("'receipt=False' in decision_trace", "receipt: no"),
        ("'memo=' in decision_trace", "memo: present"),
        ("'memo=' not in decision_trace", "memo: absent"),
        ("'urgent' in decision_trace", "memo: contains urgent"),
        // It raises on a very long name, and the server then skips it.
        ("'memo=' + src + ')' in decision_trace", ""),
        ("(src == 'Ann' or approved_by == 'Bo')", "actor: Ann, Bo"),
        ("not src in ('Ann', 'Bo')", "actor: not(Ann, Bo)"),
        (
            "tgt[:3] == 'EU-' and 'VIP' in tgt",
            "object: starts with EU- and contains VIP",
        ),
    ] {
        let expected = Vec::from_iter((!cells.is_empty()).then(|| format!("{cells} => flag")));
        assert_eq!(
            lines(&by_hand(expenses(), condition)),
            expected,
            "{condition}"
        );
    }
}

#[test]
fn a_rule_that_differs_from_its_words_stays_text() {
    let params = json!([
        {"name": "subregion", "kind": "enum", "enum_values": ["EU"]},
        {"name": "region", "kind": "enum", "enum_values": ["EU", "US"]},
        {"name": "zone", "kind": "enum", "enum_values": ["EU", "EUR"]},
        {"name": "nights", "kind": "integer"},
        {"name": "total", "kind": "money", "required": true},
        {"name": "discount", "kind": "percent", "minimum": 0, "maximum": 1},
        {"name": "memo", "kind": "text"},
    ]);
    for (condition, seems_meant) in [
        ("amount > 300", true),
        ("amount < 300", true),
        ("percent <= 0.15", true),
        ("'region=EU' in decision_trace", true),
        ("'zone=EU' in decision_trace", true),
        ("'zone=EUR)' in decision_trace", true),
        ("'zone=EUR' not in decision_trace", true),
        ("'zone=' not in decision_trace", true),
        ("'nights=3' in decision_trace", true),
        ("not (src != 'Ann' or 'e+' in quantitative_data)", true),
        ("not percent != None", true),
        ("'zone=' + src + ')' in decision_trace", true),
        ("'EU' in decision_trace", true),
        ("src in 'Joanna'", false),
        ("tgt[:2] == 'EU-'", false),
        ("(src == 'Ann' or tgt == 'Bo')", false),
        ("evidence_count < 1", false),
    ] {
        let reading = reading(&by_hand(params.clone(), condition));
        assert_eq!(reading.table.rows, [], "{condition}");
        let other = &reading.others[0];
        assert_eq!(
            (other.row.is_some(), other.meant.is_some()),
            (false, seems_meant),
            "{condition}"
        );
    }
}

#[test]
fn what_a_rule_seems_to_mean_can_take_its_place() {
    let base = by_hand(
        json!([{"name": "total", "kind": "money", "required": true}]),
        "amount > 300",
    );
    let meant = reading(&base).others.remove(0).meant.unwrap();
    let mended = edited(&base, &put(&base, "Act", &[meant]).unwrap().edits);
    assert_eq!(reading(&mended).row_named("r").unwrap().reason, "why");
    let verdicts = [&base, &mended].map(|it| verdict(it, json!({"total": 2e6})));
    assert_eq!(verdicts, ["PASS", "FLAG"]);
}

#[test]
fn a_rule_for_other_actions_too_is_in_words_beside_the_table() {
    let text = rule("all", "src == 'Ann'", "reject()")
        + &rule("not ours", "relation_type == 'PAID'", "reject()");
    let workspace = policy(expenses(), &text);
    let reading = reading(&workspace);
    assert_eq!((reading.table.rows.len(), reading.others.len()), (0, 1));
    let sentence = reading
        .row_named("all")
        .unwrap()
        .sentence(&Column::all(act(&workspace)), false);
    assert_eq!(sentence, "Reject when the actor is \"Ann\"");
}

#[test]
fn a_hand_edit_shows_in_the_table_whatever_the_note_says() {
    let base = with_table(
        &policy(expenses(), ""),
        false,
        &["category: not(meals); total: > 300 => flag"],
    );
    let workspace = with_rule_text(&base, "300.005", "449.995");
    assert_eq!(
        lines(&workspace),
        ["category: not(meals); total: >= $450 => flag"]
    );
    assert!(
        write(&workspace, &reading(&workspace).table)
            .unwrap()
            .edits
            .is_empty()
    );
    assert!(lines(&with_rule_text(&base, "and not", "or not")).is_empty());
}

#[test]
fn a_row_that_no_longer_gives_way_leaves_a_first_match_table() {
    let rows = ["actor: Ann => pass", "total: > $100 => flag"];
    let base = with_table(&policy(expenses(), ""), true, &rows);
    let raised = with_rule_text(&base, "100.005", "200.005");
    assert_eq!(lines(&raised), [rows[0], "total: > $200 => flag"]);
    let widened = with_rule_text(&base, "and src == \"Ann\"", "and src == \"Bo\"");
    assert_eq!(lines(&widened), ["actor: Bo => pass"]);
    let left_behind = reading(&widened).others.remove(0);
    assert_eq!(left_behind.row, None);
    assert_eq!(left_behind.meant.unwrap().when, row(&base, rows[1]).when);
}

#[test]
fn a_notify_rule_passes_a_call_only_where_the_first_match_decides() {
    use crate::condition::{Condition, Op, Row, Subject};
    let by_ann = Condition::new(Subject::Actor, Op::Equal, "Ann");
    let row = Row::new(vec![by_ann], crate::engine::rules::Outcome::Pass, "");
    assert_eq!(
        row.sentence(&[], false),
        "Add a note when the actor is \"Ann\""
    );
    assert_eq!(row.sentence(&[], true), "Pass when the actor is \"Ann\"");
}
