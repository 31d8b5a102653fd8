//! Cells read as their authors mean them, and print so that they read back.

use proptest::prelude::*;
use serde_json::json;

use super::*;
use crate::testing::{policy, seeded};

fn column(param: Json) -> Column {
    let others = [
        ("budget", "money"),
        ("nights", "integer"),
        ("spent_on", "date"),
    ]
    .map(|(name, kind)| json!({"name": name, "kind": kind}));
    let workspace = policy([param].into_iter().chain(others).collect(), "");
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
fn the_words_of_a_policy_read_as_the_signs_do() {
    for (kind, shown, spellings) in [
        ("money", "", "*|any|Anything"),
        (
            "integer",
            "> 3",
            "over 3|exceeds 3|is more than 3|not(<= 3)|>3",
        ),
        (
            "integer",
            ">= 5000",
            "5000+|5,000 or more|at least 5000|no fewer than 5000|5000 and above|greater than or equal to 5000",
        ),
        (
            "integer",
            "<= 5",
            "up to 5|not more than 5|5 or fewer|does not exceed 5",
        ),
        ("integer", "410420", "410420|exactly 410420"),
        ("integer", "1000", "1,000"),
        (
            "integer",
            "< 18, >= 60",
            "<18,>=60|under 18 or 60 or more|not([18..60))",
        ),
        (
            "integer",
            "<= 5, >= 9",
            "5 or less, 9 or more|not more than 5, at least 9",
        ),
        (
            "money",
            "($300..$2,000]",
            "over 300 up to 2000|]300..2,000]|over $300 but not over $2k",
        ),
        (
            "money",
            "[$200..$800]",
            "200-800|$200 - $800|between 200 and 800|from 200 to 800|200 to 800",
        ),
        ("money", "[$200..$800)", "from $200 to under $800"),
        ("money", "[-$8..-$2]", "-8 - -2"),
        ("money", "> budget", "over the Budget|> args.budget"),
        (
            "money",
            "> 80% of budget",
            "over 0.8 times budget|> budget * 0.8",
        ),
        (
            "money",
            "> $200 per nights",
            "over $200 a night|over $200/night|> 200 x nights",
        ),
        (
            "date",
            "on or after 2026-03-01",
            "on or after 1 March 2026|not before March 1st, 2026|>= 2026-03-01|1 Mar 2026 or later",
        ),
        (
            "date",
            "[2026-01-01..2026-03-31]",
            "2026-01-01 to 31 March 2026|2026-01-01 - 2026-03-31",
        ),
        (
            "date",
            "after spent_on + 30 days",
            "more than 30 days after spent on",
        ),
        (
            "date",
            "before spent_on - 14 days",
            "more than 2 weeks before spent_on",
        ),
        (
            "date",
            "on or after spent_on and on or before spent_on + 1 day",
            "within 1 day after spent_on",
        ),
        (
            "enum",
            "meals, hotel",
            "meals or hotel|'meals', 'hotel'|in (meals, hotel)|is one of meals, hotel|[meals, hotel]",
        ),
        (
            "enum",
            "not(meals, hotel)",
            "not in (meals, hotel)|except meals or hotel|not meals, hotel|neither meals nor hotel",
        ),
        ("string", "not(Ann)", "not Ann|!= 'Ann'|is not \"Ann\""),
        (
            "string",
            "O'Neil, D'Arcy",
            "O'Neil\nD'Arcy|'O'Neil' or D'Arcy",
        ),
        (
            "string",
            "starts with EU-, starts with UK-",
            "starts with EU-, UK-|begins with 'EU-' or 'UK-'",
        ),
        ("string", "ends with -ext", "Ends with \"-ext\""),
        (
            "string",
            "does not contain a and does not contain b",
            "does not contain a, b|not(contains a or b)",
        ),
        ("string", "present", "!= null|is given"),
        ("string", "\"not Ann\"", "“not Ann”"),
        ("string", "same as actor", "is the actor"),
        (
            "string",
            "absent",
            "not provided|is missing|omitted|is not set",
        ),
        (
            "string",
            "not(Tom)",
            "everyone except Tom|excluding Tom|isn't Tom",
        ),
        ("string", "does not start with EU-", "not starting with EU-"),
        (
            "string",
            "Bank of America, R and D",
            "Bank of America or R and D",
        ),
    ] {
        let column = of_kind(kind);
        for text in spellings.split('|').chain([shown]) {
            let cell = column
                .parse(text)
                .unwrap_or_else(|why| panic!("{text}: {why}"));
            assert_eq!(printed(&column, &cell), shown, "{text}");
        }
    }
}

#[test]
fn an_unclear_cell_is_refused_with_what_to_type() {
    for (kind, text, hint) in [
        ("money", "> lots", "or over budget"),
        ("money", "> $10.000", "10000 or 10"),
        ("money", "300..2000", "[300..2000)"),
        ("money", "[2000..300]", "lower limit first"),
        ("money", ">", "value is missing"),
        ("percent", "> 0.15", "0.15% or 15%"),
        ("integer", "2.5", "whole number"),
        ("boolean", "maybe", "neither yes nor no"),
        ("date", "01/02/2026", "2026-03-01"),
        ("enum", "mealz", "Did you mean 'meals'?"),
        ("enum", "< meals", "kind enum"),
        ("string", "EU-*", "Write starts with EU-."),
        ("string", "a; b", "Write a, b."),
        ("string", "contains($, 'x')", "looks like a test"),
        ("string", "3 or more", "kind string"),
        ("string", "not a, not b", "Write not a, b"),
        ("string", "contains no PO-", "looks like a test"),
        ("string", "contains gift but not card", "looks like a test"),
        ("string", "contains gift and alcohol", "looks like a test"),
        ("string", "Acme only", "looks like a test"),
        ("string", "No vendor", "looks like a test"),
        ("string", "longer than 5 characters", "looks like a test"),
        ("string", "differs from actor", "same as actor"),
        ("string", "not the budget", "same as the budget"),
        ("money", "between 1 and 2 million", "300 to 2000"),
        ("integer", "410,420", "Write 410420, or 410, 420"),
        ("integer", ">= 10, < 100", "every value meets"),
        ("money", "5-10k", "300 to 2000"),
        ("date", "within 30 days", "today's date"),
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
        texts in prop::collection::vec(r#"(a|b|-|, |,| and |not\(|\)|absent|same as actor|contains |>|\*|'| or |any|"|“|”|\\|\||\n| |\u{a0}){0,3}"#, 2),
        op in prop::sample::select(vec![Op::Equal, Op::NotEqual, Op::In, Op::NotIn, Op::Contains, Op::StartsWith, Op::DoesNotEndWith]),
        kind in prop::sample::select(vec!["string", "enum"]),
    ) {
        prop_assume!(texts[0] != texts[1]);
        let column = column(json!({"name": "p", "kind": kind, "enum_values": texts}));
        prop_assume!(texts[0] != texts[1]);
        let value = if op.takes_a_list() { json!(texts) } else { json!(texts[0]) };
        let cell = vec![Condition::new(column.subject.clone(), op, value)];
        prop_assert_eq!(column.parse(&printed(&column, &cell)), Ok(cell));
    }
}
