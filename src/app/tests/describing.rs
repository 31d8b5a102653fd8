//! Describing a change to a stand-in for a language model.

use std::sync::mpsc::channel;

use egui::Key;

use super::driver::Window;
use crate::document::DocKind;
use crate::remote::author::tests::{refund_proposal, saying, stand_in};
use crate::testing::{Listener, http};

fn ready_to_ask(model: &Listener) -> Window {
    let mut window = Window::on_sample_folder();
    window
        .click("Describe a change")
        .expect("install Ollama")
        .fill("The change, in your words", "Refunds over $500 need review");
    assert!(!window.is_enabled("Propose"));
    window
        .fill("Language model address", &model.url)
        .fill("Language model key", "sk-typed");
    window
}

#[test]
fn a_proposal_is_shown_and_then_accepted_as_one_undo_step() {
    let model = stand_in(vec![saying(refund_proposal("> $500"))]);
    let mut window = ready_to_ask(&model);
    window
        .click("What is sent section")
        .expect("IssueRefund(amount: money");
    assert!(model.requests().is_empty());
    window
        .click("Propose")
        .expect("IssueRefund where amount is over $500")
        .expect("with amount $501")
        .expect("No other verdict changes.")
        .expect_no("is proved")
        .expect("does not show that they say what you meant");
    assert!(!window.app().state.session.is_unsaved());

    window.click("Accept");
    assert!(
        window
            .draft(DocKind::Rules)
            .to_string()
            .contains("Over $500")
    );
    assert!(
        window
            .draft(DocKind::Scenarios)
            .to_string()
            .contains("Model-labelled")
    );
    window.shortcut(Key::Z);
    assert!(!window.app().state.session.is_unsaved());

    let preferences = window.read("user/preferences.json");
    assert!(preferences.contains(&model.url) && !preferences.contains("sk-typed"));
}

#[test]
fn a_failure_or_a_failing_proposal_says_why_and_changes_nothing() {
    let model = stand_in(vec![http(401, ""), saying(refund_proposal("> $600"))]);
    let mut window = ready_to_ask(&model);
    window
        .click("Propose")
        .expect("wants a valid API key (401). Nothing was changed.");
    window
        .click("Propose")
        .expect("fails 3 checks")
        .expect("Accept anyway");
    window.click("Discard").expect_no("New rows");
    assert!(!window.app().state.session.is_unsaved());
}

#[test]
fn a_proposal_follows_the_draft() {
    let model = stand_in(vec![saying(refund_proposal("> $500"))]);
    let mut window = ready_to_ask(&model);
    window
        .click("Propose")
        .click("IssueRefund")
        .fill("Name", "PayBack");
    window
        .click("Describe a change")
        .expect("It no longer fits the draft");
    assert!(!window.is_enabled("Accept"));
}

#[test]
fn cancelling_does_not_wait_for_the_model() {
    let (_held, never) = channel::<()>();
    let model = Listener::start(move |_| (never.recv(), saying("")).1);
    let mut window = ready_to_ask(&model);
    window.control("Propose").click_accesskit();
    window.harness.run_steps(3);
    window
        .expect("Waiting for the model")
        .click("Cancel")
        .expect_no("Waiting for the model");
    assert!(window.is_enabled("Propose"));
}

#[test]
fn an_answer_in_words_is_shown_and_leaves_the_last_proposal() {
    let cannot = serde_json::json!({"cannot": "No rule knows the day of the week."});
    let model = stand_in(vec![saying(refund_proposal("> $500")), saying(cannot)]);
    let mut window = ready_to_ask(&model);
    window
        .click("Propose")
        .click("Propose")
        .expect("cannot be enforced: No rule knows the day of the week.")
        .expect("IssueRefund where amount is over $500");
}
