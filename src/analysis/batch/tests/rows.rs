//! A spreadsheet's rows as calls, and the listing of their verdicts.

use super::super::calls::{Calls, CallsError, ColumnWarning};
use super::super::trial::RowFault;
use super::*;
use crate::document::Json;
use crate::engine::coerce::Kind;
use crate::report::batch::BatchTrialWords;
use crate::sheet::{Cell, Flaw, Header, Row};

fn batch_of(header: &Header, rows: impl IntoIterator<Item = Vec<Cell>>) -> Batch {
    let mut calls = Calls::new(header, Some("Act")).unwrap();
    for (number, cells) in (2..).zip(rows) {
        calls.push(&Row { number, cells }).unwrap();
    }
    Batch::Calls(calls.into())
}

fn header(line: &str) -> Header {
    Header {
        names: line.split([',', ';']).map(Into::into).collect(),
        may_have_decimal_commas: line.contains(';'),
        ..Header::default()
    }
}

fn batch(lines: &[&str]) -> Batch {
    let separator = if lines[0].contains(';') { ';' } else { ',' };
    let cells = |line: &&str| line.split(separator).map(Cell::of_text).collect();
    batch_of(&header(lines[0]), lines[1..].iter().map(cells))
}

/// Each row's argument `value`, or null if the row was not run.
fn sent(kind: &str, batch: &Batch) -> Json {
    let workspace = testing::policy(json!([{"name": "value", "kind": kind}]), "");
    let value = |trial: &Trial| trial.call().map(|call| call.args["value"].clone());
    trials(&workspace, batch).iter().map(value).collect()
}

#[test]
fn a_date_in_a_local_form_is_refused_with_the_form_that_is_wanted() {
    let workspace = testing::policy(json!([{"name": "due", "kind": "date"}]), "");
    let batch = batch(&["object,due", "A,21/04/2026", "B,2026-04-21", "C,"]);
    let advice = "Write due as YYYY-MM-DD, such as 2026-12-31.";
    let is_advised = |trial: &Trial| trial.doubts().any(|it| it.starts_with(advice));
    let advised = Vec::from_iter(trials(&workspace, &batch).iter().map(is_advised));
    assert_eq!(advised, [true, false, false]);
    let verdicts = compare(batch, None, &workspace).now;
    assert_eq!(verdicts.rows[0].verdict, Some(Verdict::Status(400)));
    let (_, reason) = &verdicts.refusals[0];
    assert!(reason.contains("21/04/2026") && reason.contains(advice));
}

#[test]
fn a_cell_is_sent_as_what_it_shows() {
    let symbol = '€';
    let cells = [
        Cell::of_text("25000"),
        Cell::of_text("$1,200"),
        Cell::Number(12.0),
        Cell::Percent(0.07),
        Cell::Money {
            amount: -5.5,
            symbol,
        },
        Cell::Unreadable(Flaw::NotUtf8),
    ];
    let rows = cells.map(|cell| vec![Cell::of_text("A"), cell]);
    let batch = batch_of(&header("object,Value"), rows.clone());
    assert_eq!(
        sent("money", &batch),
        json!([25000, "$1,200", 12, "7%", -5.5, null])
    );
    assert_eq!(
        sent("percent", &batch),
        json!([25000, "$1,200", 12, "7%", "-€5.5", null])
    );
    assert_eq!(
        sent("float", &batch),
        json!([25000, "$1,200", 12, 0.07, -5.5, null])
    );
    assert_eq!(
        sent("string", &batch),
        json!(["25000", "$1,200", "12", "7%", "-€5.5", null])
    );
    for (row, cells) in rows.iter().enumerate().take(5) {
        assert_eq!(&Vec::from_iter(batch.calls().unwrap().cells(row)), cells);
    }
}

#[test]
fn a_decimal_comma_is_read_and_an_ambiguous_number_is_not_guessed() {
    let lines = [
        "object;value",
        "A;12,5",
        "A;1.234,5",
        "A;0,125",
        "A;1.234",
        "A;1,234",
        "A;7.5",
    ];
    assert_eq!(
        sent("float", &batch(&lines)),
        json!([12.5, 1234.5, 0.125, null, null, 7.5])
    );
    let without_commas = batch(&["object;value", "A;1.234", "A;1,234"]);
    assert_eq!(sent("float", &without_commas), json!([1.234, "1,234"]));
    assert_eq!(sent("money", &without_commas), json!([null, "1,234"]));
}

#[test]
fn a_bad_row_is_reported_and_the_others_still_run() {
    let batch = batch(&[
        "action,object,discount,expect",
        "ApproveOrder,,5%",
        "ApproveOrder,O1,5%,maybe",
        "ApproveOrder,O1,5%,pass,000",
        "ApproveOrder,O1,50%,Reject",
        "ApproveOrder,O2,,invalid arguments",
        "ApproveOrder,O3,,403",
    ]);
    let comparison = compare(batch, None, &testing::sample());
    let faults = [
        (0, RowFault::Missing("object")),
        (1, RowFault::UnknownVerdict("maybe".into())),
        (2, RowFault::Stray("E".into())),
    ];
    assert_eq!(comparison.now.faults, faults);
    let totals = Totals::of(&comparison, comparison.rows());
    assert_eq!((totals.with_expectation, totals.unexpected), (3, 1));
}

#[test]
fn columns_that_give_nothing_are_named() {
    let params = json!([{"name": "total", "kind": "money"}, {"name": "role"}]);
    let workspace = testing::policy(params, "");
    let warnings = [
        ColumnWarning::Unknown {
            name: "totl".into(),
            meant: Some("total".into()),
        },
        ColumnWarning::Reserved {
            action: "Act".into(),
            param: "role".into(),
        },
    ];
    assert_eq!(
        batch(&["object,totl,role", "A,5,boss"]).warnings(&workspace),
        warnings
    );

    let both = batch(&["Object Ref,role,args.role", "A,boss,clerk"]);
    assert_eq!(both.warnings(&workspace), []);
    let call = trials(&workspace, &both)[0].call().cloned().unwrap();
    assert_eq!(
        (call.role, &call.args["role"]),
        (Some(Some("boss".into())), &json!("clerk"))
    );

    let refusal = |line| Calls::new(&header(line), None).unwrap_err();
    assert_eq!(refusal("object,total"), CallsError::NoAction);
    assert!(matches!(
        refusal("action,object,object_ref"),
        CallsError::Repeated { .. }
    ));
}

#[test]
fn an_undecided_verdict_meets_no_expectation() {
    let dsl = rule("risk", "sim(tgt, \"RISK\") > 0.5", "reject()");
    let trials = trials(
        &testing::policy(json!([]), &dsl),
        &batch(&["object,expect", "A,pass"]),
    );
    assert_eq!(trials[0].summary.standing(), Standing::Undecided);
    assert!(trials[0].summary.is_unexpected() && trials[0].summary.may_be_refused());
}

fn capped_at(cap: u32) -> Workspace {
    let params = json!([{"name": "total", "kind": "money", "maximum": 900}]);
    let other = rule("other", "relation_type == \"X\" and amount > 77", "flag()");
    let cap = rule(
        "cap",
        &format!("amount is not None and amount > {cap}"),
        "reject()",
    );
    testing::policy(params, &(other + &cap))
}

#[test]
fn a_listing_sorts_filters_and_adds_up() {
    let batch = batch(&["object,total", "B10,300", "B9,150", "A,", "C,50", "D,1000"]);
    let comparison = compare(batch, Some(&capped_at(200)), &capped_at(100));
    let list = |query: Query| Listing::of(comparison.clone(), &query, &Progress::default());
    let by = |sort, is_descending| {
        list(Query {
            sort,
            is_descending,
            ..Query::default()
        })
        .rows
    };
    assert_eq!(by(SortKey::Object, false), [2, 1, 0, 3, 4]);
    assert_eq!(by(SortKey::Amount, true), [4, 0, 1, 3, 2]);
    assert_eq!(
        list(Query {
            search: " b".into(),
            ..Query::default()
        })
        .rows,
        [0, 1]
    );

    let listing = list(Query {
        show: Show::Changed,
        ..Query::default()
    });
    let tally = |rows, money| Tally {
        rows,
        money: Some(money),
    };
    assert_eq!(listing.rows, [1]);
    assert_eq!(listing.totals.all, tally(5, 1500.0));
    assert_eq!(listing.totals.by_standing[&REJECT], tally(2, 450.0));
    assert_eq!(listing.totals.changes[&(PASS, REJECT)], tally(1, 150.0));

    let [histogram] = &listing.histograms[..] else {
        panic!()
    };
    let values = |cuts: &[Threshold]| Vec::from_iter(cuts.iter().map(|it| it.value));
    assert_eq!(values(&histogram.thresholds), [100.0, 900.0]);
    assert_eq!(values(&histogram.former_thresholds), [200.0]);
    assert_eq!(
        histogram
            .bins
            .iter()
            .flat_map(|it| it.values())
            .sum::<usize>(),
        4
    );
    assert_eq!(histogram.ticks(), [0.0, 200.0, 400.0, 600.0, 800.0, 1000.0]);
}

#[test]
fn an_opened_row_brings_the_earlier_rows_that_it_depends_on() {
    let batch = batch(&[
        "action,object,actor,to,contact,tenant",
        "MoveOrder,O1,Tom,confirmed",
        "MoveOrder,O2,Tom,confirmed",
        "MoveOrder,O1,Wei,shipped",
        "LogCall,C1,Tom,,x,reseller",
        "LogCall,C2,Tom,,x,reseller",
        "LogCall,C3,Tom,,x,reseller",
        "LogCall,C4,Tom,,x,reseller",
    ]);
    let comparison = compare(batch, None, &testing::sample());
    for (row, steps, verdict) in [(2, 2, "PASS"), (6, 7, "429")] {
        let opened = open_row(&comparison, row, &Sandbox::default()).unwrap();
        let replayed = testing::replay(&testing::sample(), &opened.requests);
        assert_eq!((opened.requests.len(), opened.is_faithful), (steps, true));
        assert_eq!(replayed.verdict().to_string(), verdict);
    }
}

#[test]
fn the_made_up_calls_fall_on_both_sides_of_the_thresholds() {
    let sample = testing::sample();
    let batch = snapshot(&sample).example_batch().unwrap();
    assert_eq!(batch.warnings(&sample), []);
    let comparison = compare(batch, None, &sample);
    let listing = Listing::of(comparison, &Query::default(), &Progress::default());
    assert_eq!(
        Vec::from_iter(listing.totals.by_standing.into_keys()),
        [PASS, FLAG, REJECT]
    );
    let kinds = listing
        .histograms
        .iter()
        .map(|it| (it.kind, it.is_logarithmic));
    assert_eq!(
        Vec::from_iter(kinds),
        [(Kind::Money, true), (Kind::Percent, false)]
    );
}
