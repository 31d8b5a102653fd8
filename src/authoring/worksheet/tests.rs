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
    assert_eq!(read(&workspace).copy(0..2, 0..2), "hotel\t> $300\n\t\n");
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
fn a_refused_line_goes_in_once_its_param_is_changed_and_waits_if_it_is_removed() {
    let workspace = policy(json!([{"name": "fee", "kind": "string"}]), "");
    let mut sheet = read(&workspace);
    sheet.rewrite(0, [(0, "> $3"), (sheet.outcome_column(), "flag")]);
    let change = Mend::ChangeKind("fee".into(), Kind::Money);
    assert_eq!(sheet.mends(at(0, 0)), [change]);
    let fee = sheet.action.params[0].at.clone();
    let changed = edited(&workspace, &[Edit::set(fee.key("kind"), "money")]);
    assert!(read(&changed).keep_unfinished_of(&sheet));
    let mut without = read(&edited(&workspace, &[Edit::Remove(fee)]));
    assert!(!without.keep_unfinished_of(&sheet));
    assert!(without.table().0.rows.is_empty());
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
    assert_eq!(texts(TOTAL, "up to 1,000"), ["<= $1,000"]);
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
