//! Text in a field that edits only when it is left is never missed.

use egui::Key;

use super::driver::Window;
use crate::document::DocKind;

/// Each field, what is typed in it, and what that puts into which document.
const FIELDS: [(&str, &str, DocKind, &str); 2] = [
    ("Add Param 2 value", "fax", DocKind::Actions, "\"fax\""),
    (
        "Limit of discount at 15%",
        "25",
        DocKind::Rules,
        "percent > 0.25",
    ),
];

#[test]
fn save_writes_it_once() {
    for (field, typed, kind, written) in FIELDS {
        let mut window = Window::on_sample_folder();
        window.fill(field, typed).shortcut(Key::S);
        let file = window.read(&format!("ws/{}.json", kind.name()));
        assert_eq!(file.matches(written).count(), 1, "{field}");
        assert!(!window.click("Rules").app().state.session.is_unsaved());
    }
}

#[test]
fn quitting_and_closing_ask_about_it() {
    for (field, typed, kind, written) in FIELDS {
        let mut window = Window::on_sample_folder();
        window
            .fill(field, typed)
            .close()
            .expect("Save your changes?");
        assert!(window.text_of(kind).contains(written), "{field}");
        let mut window = Window::on_sample_folder();
        window
            .fill(field, typed)
            .shortcut(Key::Q)
            .expect("Save your changes?");
    }
}

#[test]
fn it_is_kept_when_its_field_leaves_the_screen() {
    for (field, typed, kind, written) in FIELDS {
        let mut window = Window::on_sample_folder();
        window.fill(field, typed).click("MoveOrder");
        assert!(window.text_of(kind).contains(written), "{field}");
        assert!(!window.click("Undo").app().state.session.is_unsaved());
    }
}
