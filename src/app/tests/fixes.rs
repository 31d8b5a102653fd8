//! Each kind of slip is mended by its button under Problems, in one undo step.

use egui_kittest::kittest::Queryable;
use serde_json::json;

use super::driver::Window;
use crate::document::Json;
use crate::testing::rule;

fn catalog() -> Json {
    json!({"actions": [{"name": "Book", "relation_type": "BOOKED", "params": [
        {"name": "price", "kind": "money", "required": true, "minimum": 1, "maximum": 9000},
        {"name": "tip", "kind": "percent", "required": true, "minimum": 0.01, "maximum": 1},
        {"name": "insured", "kind": "boolean", "required": true},
    ]}]})
}

fn with_rules(rules: &[(&str, &str)]) -> Json {
    let numbered = rules.iter().enumerate();
    let text: String = numbered
        .map(|(index, (when, then))| rule(&format!("r{index}"), when, then))
        .collect();
    json!({"actions": catalog(), "rules": {"dsl": text}})
}

#[track_caller]
fn assert_mended(code: &str, files: &Json) {
    let mut window = Window::on_files(files);
    let fix_label = |window: &Window| {
        let mut all = window.app().state.analysis.list.all.iter();
        let listed = all.find(|it| it.finding.code.name() == code)?;
        Some(
            listed
                .finding
                .fix_label()
                .unwrap_or_else(|| panic!("{code} has no fix")),
        )
    };
    let label = fix_label(&window).unwrap_or_else(|| panic!("there is no {code}"));
    let button = format!("{label}, from Problems");
    window.click("Problems");
    if !window.shows(&button) {
        window.click("Hints section");
    }
    window
        .harness
        .get_all_by_label(&button)
        .next()
        .unwrap()
        .click_accesskit();
    window.settle();
    assert_eq!(fix_label(&window), None, "{code} is still there");
    assert!(!window.app().state.session.workspace.is_refused(), "{code}");
    window.shortcut(egui::Key::Z);
    assert_eq!(fix_label(&window), Some(label));
}

#[test]
fn slips_in_rules_are_mended() {
    const BAN: &str = "reject(\"No\")";
    for (code, rules) in [
        ("unit-slip", &[("percent > 20", BAN)][..]),
        (
            "unknown-value",
            &[(r#""insured=false" in decision_trace"#, BAN)],
        ),
        ("loose-match", &[(r#"relation_type in ("BOOKED")"#, BAN)]),
        (
            "condition-constant",
            &[(r#"(relation_type == "X" or "BOOKED") and amount > 5"#, BAN)],
        ),
        (
            "gap",
            &[
                ("amount > 100 and amount < 500", "flag(\"Look\")"),
                ("amount > 500", BAN),
            ],
        ),
        (
            "rule-duplicate",
            &[("amount > 500", BAN), ("amount > 500", BAN)],
        ),
        (
            "reason-outdated",
            &[("percent > 0.25", "flag(\"Over 15%\")")],
        ),
    ] {
        assert_mended(code, &with_rules(rules));
    }
}

#[test]
fn slips_in_files_are_mended() {
    let repeated = r#"{"actions": [{"name": "Book", "effect": "one", "effect": "two"}]}"#;
    assert_mended("duplicate-key", &json!({"actions": repeated}));
    let handler = json!({"kind": "webhook", "url": "https://example.com/in?token=abc"});
    assert_mended(
        "secret-in-url",
        &json!({"actions": {"actions": [{"name": "Book", "handler": handler}]}}),
    );
    let commented = format!("/*\n{}*/\n", rule("off", "amount > 5", "reject(\"No\")"));
    assert_mended(
        "text-ignored",
        &json!({"actions": catalog(), "rules": {"dsl": commented}}),
    );
}
