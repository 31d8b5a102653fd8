//! Scoring the scenarios, and exporting a copy to sign.

use egui::Key;

use super::driver::Window;
use crate::document::DocKind;

#[test]
fn missing_scenarios_are_added_one_by_one_or_in_one_undo_step() {
    let mut window = Window::on_sample_folder();
    let saved = |window: &Window| {
        window.draft(DocKind::Scenarios)["scenarios"]
            .as_array()
            .unwrap()
            .len()
    };
    window
        .click("Scenarios")
        .expect("5 of 5 rules fired")
        .expect("39 of 76 changes noticed")
        .click("Missing (30)")
        .expect("BookShipment loses the maximum of 50 for parcels.")
        .click("Add BookShipment with parcels 51 is invalid")
        .expect_no("BookShipment loses the maximum of 50 for parcels.");
    assert_eq!(saved(&window), 9);
    window
        .click("Add all")
        .expect("76 of 76 changes noticed")
        .expect("38 passed, 0 failed")
        .shortcut(Key::Z);
    assert_eq!(saved(&window), 9);
}
