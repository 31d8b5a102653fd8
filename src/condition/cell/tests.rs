//! Cells read as their authors mean them, and print so that they read back.

use proptest::prelude::*;
use serde_json::json;

use super::*;
use crate::testing::{policy, seeded};

fn column(param: Json) -> Column {
    let workspace = policy(json!([param]), "");
    Column::all(workspace.action("Act").unwrap()).remove(0)
}

fn of_kind(kind: &str) -> Column {
    let values = [
        "meals", "hotel", "R and D", "a, b", "absent", "> 5", "Zürich",
    ];
    column(json!({"name": "p", "kind": kind, "enum_values": values}))
}

fn printed(column: &Column, cell: &[Condition]) -> String {
    column.print_cell(&cell.iter().collect::<Vec<_>>())
}

#[test]
fn each_form_means_what_it_says() {
    for (kind, text, meant, shown) in [
        ("money", " - ", json!([]), ""),
        ("money", ">$1,000", json!([[">", 1000]]), "> $1,000"),
        ("money", "≤ 250", json!([["<=", 250]]), "<= $250"),
        (
            "money",
            "[300..2000)",
            json!([[">=", 300], ["<", 2000]]),
            "[$300..$2,000)",
        ),
        (
            "money",
            "> 25 and <= 75",
            json!([[">", 25], ["<=", 75]]),
            "($25..$75]",
        ),
        (
            "money",
            "$1,000, 5",
            json!([["in", [1000, 5]]]),
            "$1,000, $5",
        ),
        ("money", "< 1.2340", json!([["<", 1.234]]), "< $1.2340"),
        ("percent", ">= 12,5 %", json!([[">=", 0.125]]), ">= 12.5%"),
        ("percent", "< 0.5%", json!([["<", 0.005]]), "< 0.5%"),
        (
            "integer",
            "not(1,2)",
            json!([["not in", [1, 2]]]),
            "not(1, 2)",
        ),
        ("boolean", "TRUE", json!([["==", true]]), "yes"),
        (
            "date",
            "20260301",
            json!([["==", "2026-03-01"]]),
            "2026-03-01",
        ),
        (
            "enum",
            "Meals,HOTEL",
            json!([["in", ["meals", "hotel"]]]),
            "meals, hotel",
        ),
        (
            "enum",
            "NOT (R and D)",
            json!([["!=", "R and D"]]),
            "not(R and D)",
        ),
        ("enum", "Zu\u{308}rich", json!([["==", "Zürich"]]), "Zürich"),
        ("enum", "a, b", json!([["==", "a, b"]]), "a, b"),
        (
            "enum",
            "\"a, b\", meals",
            json!([["in", ["a, b", "meals"]]]),
            "\"a, b\", \"meals\"",
        ),
        ("enum", "absent", json!([["==", "absent"]]), "absent"),
        ("enum", "Left out", json!([["absent", null]]), "left out"),
        ("string", "absent", json!([["absent", null]]), "absent"),
        (
            "string",
            "not(absent)",
            json!([["present", null]]),
            "present",
        ),
        (
            "string",
            "Starts with EU-",
            json!([["starts with", "EU-"]]),
            "starts with EU-",
        ),
        (
            "string",
            "contains “a b ”",
            json!([["contains", "a b "]]),
            "contains \"a b \"",
        ),
        (
            "string",
            "same as the Actor",
            json!([["==", null]]),
            "same as actor",
        ),
        (
            "string",
            "not(same as object)",
            json!([["!=", null]]),
            "not(same as object)",
        ),
    ] {
        let column = of_kind(kind);
        let cell = column.parse(text).unwrap();
        let read: Json = cell.iter().map(|it| json!([it.op, it.value])).collect();
        assert_eq!(read, meant, "{text}");
        assert_eq!(printed(&column, &cell), shown);
        assert_eq!(column.parse(shown), Ok(cell));
    }
}

#[test]
fn an_unclear_cell_is_refused_with_what_to_type() {
    for (kind, text, hint) in [
        ("money", "> lots", "such as $1,000"),
        ("money", "> €10.000", "10000 or 10"),
        ("money", "300..2000", "[300..2000)"),
        ("money", "[2000..300]", "lower limit first"),
        ("money", ">", "value is missing"),
        ("percent", "> 0.15", "0.15% or 15%"),
        ("integer", "2.5", "whole number"),
        ("boolean", "maybe", "neither yes nor no"),
        ("date", "01/02/2026", "2026-03-01"),
        ("enum", "mealz", "Did you mean 'meals'?"),
        ("enum", "< meals", "kind enum"),
        ("string", "not(contains VIP)", "pass row"),
        ("string", "\"open", "do not close"),
    ] {
        let refusal = of_kind(kind).parse(text).unwrap_err().to_string();
        assert!(refusal.contains(hint), "{text}: {refusal}");
    }
}

proptest! {
    #![proptest_config(seeded(400))]

    #[test]
    fn any_text_reads_back(
        texts in prop::collection::vec(r#"(a|b|-|, |,| and |not\(|\)|absent|same as actor|contains |>|"|“|”|\\|\||\n| |\u{a0}){0,3}"#, 2),
        op in prop::sample::select(vec![Op::Equal, Op::NotEqual, Op::In, Op::NotIn, Op::Contains, Op::StartsWith]),
        kind in prop::sample::select(vec!["string", "enum"]),
    ) {
        let column = column(json!({"name": "p", "kind": kind, "enum_values": texts}));
        let value = if op.takes_a_list() { json!(texts) } else { json!(texts[0]) };
        let cell = vec![Condition::new(column.subject.clone(), op, value)];
        prop_assert_eq!(column.parse(&printed(&column, &cell)), Ok(cell));
    }
}
