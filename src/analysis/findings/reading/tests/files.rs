//! Keys, names and urls in the documents.

use super::*;
use crate::document::{Document, Encoding};

/// The sample, with the first `old` in one file's text replaced.
fn sample_with(kind: DocKind, old: &str, new: &str) -> Workspace {
    let text = sample().documents[kind].text().unwrap();
    assert!(text.contains(old), "{old}");
    let document = Document::parse(&text.replacen(old, new, 1), Encoding::Utf8);
    edited(&sample(), &[Edit::Replace(kind, document)])
}

#[test]
fn a_repeated_key_in_any_file_is_mended_by_keeping_the_last() {
    for (kind, key) in [
        (DocKind::Actions, "\"maximum\""),
        (DocKind::Rules, "\"dsl\""),
        (DocKind::Rbac, "\"user\""),
        (DocKind::Scenarios, "\"expect\""),
        (DocKind::Settings, "\"default_role\""),
    ] {
        let repeated = sample_with(
            kind,
            key,
            &format!("{key}: 1, {key}: {{\"a\": 1, \"a\": 2}}, {key}"),
        );
        let mended = mended(&repeated, "duplicate-key");
        assert_eq!(mended.documents.body(kind), sample().documents.body(kind));
    }
}

#[test]
fn a_near_miss_of_one_of_our_keys_is_an_error_and_other_keys_are_kept() {
    for (kind, key, slip) in [
        (DocKind::Scenarios, "expect", "expected"),
        (DocKind::Scenarios, "expect", "expectation"),
        (DocKind::Scenarios, "scenarios", "scenario"),
        (DocKind::Scenarios, "verdict", "Verdict"),
        (DocKind::Scenarios, "role", "roles"),
        (DocKind::Scenarios, "object_ref", "objectRef"),
        (DocKind::Gateway, "preconditions", "precondition"),
        (DocKind::Gateway, "allowed_adapters", "allowed_adaptors"),
        (
            DocKind::Gateway,
            "max_actions_per_tick",
            "max_action_per_tick",
        ),
        (DocKind::Settings, "default_role", "default-role"),
    ] {
        let slipped = sample_with(kind, &format!("\"{key}\""), &format!("\"{slip}\""));
        let mended = mended(&slipped, "refused");
        assert_eq!(mended.documents.body(kind), sample().documents.body(kind));
    }
    let notes = r#""_name": 1, "note": 1, "author": 1, "date": 1, "tags": 1, "comment": 1,"#;
    for key in ["\"steps\"", "\"request\"", "\"actor\"", "\"format\""] {
        let noted = sample_with(DocKind::Scenarios, key, &format!("{notes} {key}"));
        assert_eq!(codes(&noted), [""; 0], "{key}");
    }
}

#[test]
fn a_name_that_leads_nowhere_is_changed_to_the_one_like_it() {
    for (kind, old, new) in [
        (
            DocKind::Actions,
            "\"object_type\": \"Order\"",
            "\"object_type\": \"Ordr\"",
        ),
        (
            DocKind::Actions,
            "\"to_param\": \"to\"",
            "\"to_param\": \"To\"",
        ),
        (DocKind::Actions, "\"shipped\"", "\"shiped\""),
        (DocKind::Rbac, "invoke:ApproveOrder", "invoke:AproveOrder"),
        (DocKind::Lifecycle, "\"manager\"", "\"Manager\""),
        (DocKind::Settings, "\"user\"", "\"usr\""),
    ] {
        let mended = mended(&sample_with(kind, old, new), "unknown-reference");
        assert_eq!(mended.documents.body(kind), sample().documents.body(kind));
    }
}

#[test]
fn a_key_names_the_field_and_outlives_a_change_of_order() {
    let before = sample_with(
        DocKind::Actions,
        "\"required\": true",
        "\"required\": \"yes\"",
    );
    let list = DocKind::Actions.key("actions");
    let moved = edited(
        &before,
        &[Edit::Move {
            list,
            from: 0,
            to: 2,
        }],
    );
    let names = [
        "actions",
        "actions",
        "ApproveOrder",
        "params",
        "discount",
        "required",
    ];
    for workspace in [before, moved] {
        assert_eq!(findings(&workspace)[0].key, Key::new("field", &names));
    }
}

#[test]
fn a_secret_in_a_url_is_never_shown_and_the_fix_takes_it_out() {
    for url in [
        "https://erp:s3cr3t0abcdef@example.com/in?format=json",
        "https://s3cr3t0abcdef@example.com/in?format=json",
        "https://example.com/in?api_key=s3cr3t0abcdef&format=json",
    ] {
        let action = |name: &str| json!({"name": name, "handler": {"kind": "webhook", "url": url}});
        let workspace = workspace(json!({"actions": {"actions": [action("A"), action("B")]}}));
        let finding = &findings(&workspace)[0];
        let shown = format!(
            "{} {} {:?}",
            finding.message(),
            finding.subject(),
            finding.key
        );
        assert!(!shown.contains("s3cr3t"), "{shown}");
        let mended = mended(&workspace, "secret-in-url");
        let webhook = mended.action("B").unwrap().webhook.as_ref().unwrap();
        assert_eq!(webhook.url, "https://example.com/in?format=json");
    }
}
