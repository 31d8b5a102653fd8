//! What is typed into a worksheet is either written as it reads, or kept with its fault.

use proptest::prelude::*;
use serde_json::json;

use super::*;
use crate::condition::recover::read_table;
use crate::document::Edit;
use crate::engine::coerce::Kind;
use crate::engine::workspace::Workspace;
use crate::testing::{edited, policy, seeded};

const CATEGORY: usize = 0;
const TOTAL: usize = 1;
const TIP: usize = 3;
const OUTCOME: usize = 6;

fn expenses() -> Workspace {
    let params = json!([
        {"name": "category", "kind": "enum", "required": true, "enum_values": ["meals", "hotel", "travel"]},
        {"name": "total", "kind": "money", "required": true},
        {"name": "nights", "kind": "integer"},
        {"name": "tip", "kind": "money", "required": true},
    ]);
    policy(params, "")
}

fn read(workspace: &Workspace) -> Worksheet {
    let action = workspace.action("Act").unwrap();
    Worksheet::of(action, &read_table(workspace, action).table)
}

fn at(row: usize, column: usize) -> Place {
    Place { row, column }
}

/// As the window does it: writes, reads the rules again, and keeps what they lack.
fn applied(workspace: &Workspace, sheet: Worksheet) -> (Workspace, Worksheet) {
    let Applied { sheet, change } = sheet.write(workspace).unwrap();
    let workspace = edited(workspace, &change.edits);
    let mut fresh = read(&workspace);
    fresh.keep_unfinished_of(&sheet);
    (workspace, fresh)
}

#[test]
fn a_faulty_line_keeps_its_text_while_its_old_rule_stays_in_force() {
    let mut sheet = read(&expenses());
    sheet.rewrite(0, [(CATEGORY, "HOTEL"), (TOTAL, ">300"), (OUTCOME, "Flag")]);
    let (workspace, mut sheet) = applied(&expenses(), sheet);
    assert_eq!(sheet.copy(0..1, 0..2), "hotel\t> $300\n");
    sheet.rewrite(0, [(CATEGORY, "hotle"), (TOTAL, "> 5")]);
    sheet.rewrite(1, [(TOTAL, "ovre 75"), (OUTCOME, "reject")]);
    let (workspace, sheet) = applied(&workspace, sheet);
    assert_eq!(
        read(&workspace).copy(0..2, 0..2),
        "hotel\t> $300\n\tovre 75\n"
    );
    assert_eq!(sheet.copy(0..2, 0..2), "hotle\t> $5\n\tovre 75\n");
    let add = Mend::AddValue("category".into(), "hotle".into());
    assert_eq!(
        sheet.mends(at(0, CATEGORY)),
        [Mend::Retype("hotel".into()), add]
    );
    assert!(sheet.lines[1].fault_in(TOTAL).is_some());
}

#[test]
fn a_clash_between_rows_is_blamed_on_the_new_one() {
    let texts = policy(
        json!([{"name": "memo"}, {"name": "n", "kind": "integer", "required": true}, {"name": "vendor"}]),
        "",
    );
    let mut sheet = read(&texts);
    let outcome = sheet.outcome_column();
    sheet.rewrite(0, [(0, "absent"), (outcome, "flag")]);
    let (workspace, mut sheet) = applied(&texts, sheet);
    sheet.insert(0);
    sheet.rewrite(0, [(2, "absent"), (outcome, "flag")]);
    sheet.rewrite(2, [(3, "Ann"), (outcome, "reject")]);
    let written = sheet.write(&workspace).unwrap();
    let faults: Vec<_> = written
        .sheet
        .lines
        .iter()
        .map(|it| it.faults.len())
        .collect();
    assert_eq!(faults, [1, 0, 0]);
    assert!(written.sheet.lines[0].fault_in(2).is_some());
}

#[test]
fn a_new_line_with_a_fault_is_saved_switched_off_and_comes_on_when_it_is_mended() {
    let mut sheet = read(&expenses());
    sheet.rewrite(0, [(TIP, "over the cap"), (OUTCOME, "flag")]);
    let (workspace, _) = applied(&expenses(), sheet);
    let mut reopened = read(&workspace);
    assert!(!reopened.table().0.rows[0].is_on);
    reopened.set(at(0, TIP), "over 20% of total");
    let rows = read(&applied(&workspace, reopened).0).table().0.rows;
    assert_eq!((&*rows[0].name, rows[0].is_on), ("Flag: high tip", true));
}

#[test]
fn a_refused_line_goes_in_once_its_param_is_changed_and_waits_if_it_is_removed() {
    let workspace = policy(json!([{"name": "fee", "kind": "string"}]), "");
    let mut sheet = read(&workspace);
    sheet.rewrite(0, [(0, "> $3"), (sheet.outcome_column(), "flag")]);
    let (workspace, sheet) = applied(&workspace, sheet);
    assert_eq!(
        sheet.mends(at(0, 0)),
        [Mend::ChangeKind("fee".into(), Kind::Money)]
    );
    let fee = sheet.action.params[0].at.clone();
    let changed = edited(&workspace, &[Edit::set(fee.key("kind"), "money")]);
    assert!(read(&changed).keep_unfinished_of(&sheet));
    let mut without = read(&edited(&workspace, &[Edit::Remove(fee)]));
    assert!(!without.keep_unfinished_of(&sheet));
    assert_eq!(
        without.mends(at(0, without.outcome_column())),
        [Mend::DropStray("fee".into())]
    );
    assert!(!without.table().0.rows[0].is_on);
}

#[test]
fn hiding_columns_changes_no_row_and_hides_none_that_has_text() {
    let mut sheet = read(&expenses());
    sheet.rewrite(0, [(TOTAL, "> 5"), (OUTCOME, "flag")]);
    sheet.rewrite(1, [(TIP, "lots")]);
    let (table, whole) = (sheet.table(), sheet.copy(0..2, 0..8));
    sheet.hide_unused();
    assert_eq!(
        Vec::from_iter((0..sheet.width()).map(|it| sheet.heading(it))),
        ["total", "tip", "outcome", "reason"]
    );
    assert!(sheet.lines[1].fault_in(1).is_some());
    assert_eq!(sheet.table(), table);
    sheet.show_all();
    assert_eq!(sheet.copy(0..2, 0..8), whole);
}

#[test]
fn pasted_headings_place_the_cells_and_a_paste_that_does_not_fit_changes_nothing() {
    let mut sheet = read(&expenses());
    let headed = "Outcome\tTotal\r\nflag\t> 75\r\n";
    sheet.paste(0..1, 3..4, headed).unwrap();
    let whole = sheet.copy(0..2, 0..8);
    assert_eq!(whole, "\t> $75\t\t\t\t\tflag\t\n\t\t\t\t\t\t\t\n");
    assert!(sheet.paste(0..1, 7..8, "a\tb").is_err());
    assert!(
        sheet
            .paste(0..1, 0..1, "outcome\tcolour\nflag\tred")
            .is_err()
    );
    assert_eq!(sheet.copy(0..2, 0..8), whole);
}

#[test]
fn a_menu_goes_on_from_what_is_typed() {
    let sheet = read(&expenses());
    let texts =
        |column, typed| Vec::from_iter(sheet.choices(column, typed).into_iter().map(|it| it.text));
    assert_eq!(texts(CATEGORY, "H"), ["hotel"]);
    assert_eq!(texts(CATEGORY, "hotel,"), ["hotel, meals", "hotel, travel"]);
    assert_eq!(texts(TOTAL, "over t"), ["over tip"]);
    assert_eq!(texts(TOTAL, "over $200 "), ["over $200 per nights"]);
    assert_eq!(texts(OUTCOME, "r"), ["reject"]);
}

proptest! {
    #![proptest_config(seeded(48))]

    #[test]
    fn writing_and_reading_loses_no_cell(
        is_first_match: bool,
        steps in prop::collection::vec((0..4_usize, 0..3_usize, 0..4_usize, 0..4_usize), 1..8),
    ) {
        let mut workspace = expenses();
        let mut sheet = read(&workspace);
        for (row, category, total, outcome) in steps {
            sheet.is_first_match = is_first_match;
            sheet.rewrite(row, [
                (CATEGORY, ["", "meals, hotel", "taxi"][category]),
                (TOTAL, ["", "> 75", "[5..9)", "> $"][total]),
                (OUTCOME, ["", "pass", "flag", "reject"][outcome]),
            ]);
            let typed = sheet.copy(0..5, 0..8);
            (workspace, sheet) = applied(&workspace, sheet);
            prop_assert_eq!(sheet.copy(0..5, 0..8), typed);
        }
    }
}
