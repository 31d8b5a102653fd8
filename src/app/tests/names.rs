//! Names and limits as people type or paste them, and what follows a renamed value.

use serde_json::json;

use super::driver::Window;
use crate::document::DocKind;
use crate::testing::rule;

/// One action, a ban with this condition, and a scenario in which that ban fires.
fn window_banning(condition: &str) -> Window {
    let region = json!({"name": "region", "kind": "enum", "required": true, "enum_values": ["north", "south"]});
    let request =
        json!({"action": "Pay", "actor": "A", "object_ref": "O", "args": {"region": "south"}});
    Window::on_files(&json!({
        "actions": {"actions": [{"name": "Pay", "relation_type": "PAID", "policy_ref": "Payments", "params": [region]}]},
        "rules": {"dsl": rule("ban", condition, "reject(\"No\")")},
        "scenarios": {"scenarios": [{"name": "banned", "steps": [{"request": request, "expect": {"verdict": "REJECT"}}]}]},
    }))
}

#[test]
fn rules_and_scenarios_follow_a_value_a_keyword_and_a_policy() {
    for (condition, field, typed, becomes) in [
        (
            r#""region=south" in decision_trace"#,
            "Param 1 value 2",
            "west\n",
            r#""region=west""#,
        ),
        (
            r#"relation_type == "PAID""#,
            "Edge keyword",
            "SETTLED\r\n",
            r#""SETTLED""#,
        ),
        (
            r#"relation_type == "PAID""#,
            "Edge keyword",
            " ",
            r#""PAY""#,
        ),
        (
            r#"policy_ref == "Payments""#,
            "Policy",
            "\u{200b} Treasury ",
            r#""Treasury""#,
        ),
    ] {
        let mut window = window_banning(condition);
        window
            .fill(field, typed)
            .expect_no("failing scenario")
            .expect_no("dead rule");
        let rules = window.draft(DocKind::Rules);
        assert!(rules["dsl"].as_str().unwrap().contains(becomes), "{rules}");
        window.shortcut(egui::Key::Z);
        assert!(!window.app().state.session.is_unsaved());
    }
}

#[test]
fn a_keyword_that_another_action_shares_gets_a_remark() {
    let action = |name| json!({"name": name, "relation_type": "PAID"});
    let mut window = Window::on_files(&json!({
        "actions": {"actions": [action("Pay"), action("Repay")]},
        "rules": {"dsl": rule("ban", r#"relation_type == "PAID""#, "reject(\"No\")")},
    }));
    window.fill("Edge keyword", "SETTLED");
    let remark = window.app().state.notice.as_ref().unwrap().text.clone();
    assert!(remark.contains("'ban'"), "{remark}");
    window.expect(&remark);
}

#[test]
fn pasted_names_are_trimmed_and_prose_is_not() {
    let mut window = Window::on_sample_folder();
    window
        .fill("Name", " Approve\n")
        .fill("Param 1 name", "rate\t")
        .fill("Object type", "Order\u{feff}\n")
        .fill("Description", "Approve it. ");
    let action = &window.draft(DocKind::Actions)["actions"][0];
    assert_eq!(
        [
            &action["name"],
            &action["params"][0]["name"],
            &action["object_type"],
            &action["description"]
        ],
        ["Approve", "rate", "Order", "Approve it. "]
    );
    window.click("Concepts").fill("Concept 1 name", "CONSENT\n");
    assert!(window.draft(DocKind::Rules)["concepts"]["CONSENT"].is_array());
}

#[test]
fn a_space_can_be_typed_inside_a_name() {
    let mut window = Window::on_sample_folder();
    window
        .fill("Policy", "Discount")
        .type_text(" ")
        .type_text("policy");
    assert_eq!(
        window.draft(DocKind::Actions)["actions"][0]["policy_ref"],
        "Discount policy"
    );
}

#[test]
fn an_ambiguous_limit_is_refused_with_both_readings() {
    let mut window = Window::on_sample_folder();
    window
        .click("IssueRefund")
        .fill("Param 1 maximum", "€10.000")
        .expect("can mean 10000 or 10.")
        .expect("Verdict: none");
    window.fill("Param 1 maximum", "€10.000,00");
    assert_eq!(
        window.draft(DocKind::Actions)["actions"][3]["params"][0]["maximum"],
        10000
    );
    window.press(
        egui::Modifiers::COMMAND | egui::Modifiers::SHIFT,
        egui::Key::R,
    );
    window
        .fill("Condition 1 value", "$5.000")
        .expect("can mean 5000 or 5.");
    assert!(!window.is_enabled("Add rule"));
}

#[test]
fn new_rule_caps_an_action_of_any_name() {
    let total = json!({"name": "total", "kind": "money", "required": true});
    let mut window = Window::on_files(
        &json!({"actions": {"actions": [{"name": "Pay\u{7}\nsim(", "params": [total]}]}}),
    );
    window.press(
        egui::Modifiers::COMMAND | egui::Modifiers::SHIFT,
        egui::Key::R,
    );
    window
        .fill("Condition 1 value", "100")
        .click("Add rule")
        .fill("Argument total", "$101")
        .expect("Verdict: REJECT");
}

#[test]
fn a_compiled_rule_follows_a_typed_name_in_the_same_undo_step() {
    let region = json!({"name": "region", "kind": "enum", "required": true, "enum_values": ["north", "south"]});
    let condition = r#"provenance == "action:Pay" and "region=south" in decision_trace"#;
    let text =
        rule("ban", condition, "reject()").replace("when", "# row: region: not(north)\nwhen");
    let mut window = Window::on_files(&json!({
        "actions": {"actions": [{"name": "Pay", "params": [region]}]},
        "rules": {"dsl": text},
    }));
    window.fill("Param 1 value 1", "west");
    let rules = window.draft(DocKind::Rules);
    assert!(
        rules["dsl"].as_str().unwrap().contains("region: not(west)"),
        "{rules}"
    );
    window.shortcut(egui::Key::Z);
    assert!(!window.app().state.session.is_unsaved());
}
