//! An approval, from its row to its last signature.

use egui::Key;
use serde_json::json;

use super::driver::Window;

#[test]
fn a_row_sets_up_its_move_and_the_dry_run_plays_the_approval_through() {
    let params = json!([{"name": "total", "kind": "money", "required": true}]);
    let mut window = Window::on_files(&json!({
        "actions": {"actions": [{"name": "Raise", "object_type": "Order", "params": params}]},
        "rbac": {"roles": {"user": ["invoke:Raise"], "manager": [], "finance": []}},
    }));
    window.shortcut(Key::G);
    window.paste("total\toutcome\nover 5\tneeds manager then finance\n");
    window
        .click("Set up the move")
        .expect("Waits for manager, then finance")
        .click("Approve as manager")
        .expect("Waits for finance")
        .click("Approve as finance")
        .expect("Verdict: PASS")
        .expect_no("Approve as");
}
