//! A document reads back as the server shows it, so that a push is not followed by a false conflict.

use serde_json::json;

use super::*;
use crate::testing::workspace;

fn shown(kind: DocKind, document: Json) -> Json {
    let stored = workspace(json!({kind.name(): document}));
    let pulled = document_in(kind, &summary(&stored, kind, "w")).unwrap();
    let pulled = workspace(json!({kind.name(): pulled}));
    assert_eq!(visible(&pulled, kind), visible(&stored, kind));
    visible(&stored, kind).unwrap()
}

#[test]
fn an_ontology_has_an_empty_name_and_one_type_for_each_name() {
    let types = json!([{"name": "A"}, {"name": "B"}, {"name": "A", "description": "last"}]);
    assert_eq!(
        shown(DocKind::Ontology, json!({"object_types": types})),
        json!({"name": "", "link_types": [], "object_types": [
            {"name": "A", "description": "last", "properties": []},
            {"name": "B", "description": "", "properties": []},
        ]})
    );
}

#[test]
fn a_text_for_requires_becomes_its_characters() {
    let machine = json!({"states": ["a"], "initial": "a", "transitions": [{"from": "a", "to": "a", "requires": "paid"}]});
    let lifecycle = shown(DocKind::Lifecycle, json!({"machines": {"Order": machine}}));
    assert_eq!(
        lifecycle["machines"]["Order"]["transitions"][0]["requires"],
        json!(["p", "a", "i", "d"])
    );
}

#[test]
fn a_handler_of_kind_none_keeps_its_url() {
    let handler = json!({"kind": "none", "url": "https://example.com/hook", "method": "PUT"});
    let catalog = shown(
        DocKind::Actions,
        json!({"actions": [{"name": "A", "handler": handler}]}),
    );
    assert_eq!(catalog["actions"][0]["handler"], handler);
}

#[test]
fn a_relationship_grant_is_hidden_wherever_it_is_written() {
    let grant = json!({"verb": "invoke", "via": "owns", "of": "Claim"});
    let stored =
        workspace(json!({"rbac": {"roles": {"a": ["read", grant], "b": {"rebac": [grant]}}}}));
    assert_eq!(
        Json::from(hidden(&stored, DocKind::Rbac)),
        json!({"a.rebac": [grant], "b.rebac": [grant]})
    );
}
