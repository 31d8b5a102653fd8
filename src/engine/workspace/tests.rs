//! The reader on documents with one odd field.

use proptest::prelude::*;
use proptest::sample::{Index, select};
use serde_json::json;

use super::*;
use crate::document::{Edit, Json, Node, Pointer};
use crate::engine::diagnostic::Code;
use crate::engine::summary::{document_in, summary, visible};
use crate::testing::seeded;
use crate::testing::{call, run, sample, workspace};

fn edited(workspace: &Workspace, edits: &[Edit]) -> Workspace {
    workspace.recompile(&workspace.documents.edited(edits))
}

fn only_problem(workspace: &Workspace) -> &Finding {
    let problems: Vec<_> = workspace.problems().collect();
    assert_eq!(problems.len(), 1, "{problems:?}");
    problems[0]
}

/// The one problem's code and message, and the document once its fix has removed it.
fn fixed(kind: DocKind, document: Json) -> (Code, String, Json) {
    let before = workspace(json!({kind.name(): document}));
    let problem = only_problem(&before);
    let after = edited(&before, &problem.fix);
    assert_eq!(after.problems().count(), 0);
    (
        problem.code,
        problem.headline.clone(),
        after.documents.body(kind).unwrap().to_json(),
    )
}

#[test]
fn null_is_not_absent() {
    assert_eq!(
        fixed(
            DocKind::Actions,
            json!({"actions": [{"name": "A", "params": null}]})
        ),
        (
            Code::Refused,
            "'params' has null where a list in brackets belongs".into(),
            json!({"actions": [{"name": "A"}]})
        )
    );
}

#[test]
fn a_version_is_a_whole_number() {
    assert_eq!(
        fixed(DocKind::Actions, json!({"version": "1.2.0"})),
        (
            Code::Refused,
            "'version' has \"1.2.0\" where a whole number belongs".into(),
            json!({})
        )
    );
}

#[test]
fn only_a_higher_format_asks_for_an_upgrade() {
    let (code, _, document) = fixed(DocKind::Settings, json!({"format": "1"}));
    assert_eq!((code, document), (Code::WrongType, json!({"format": 1})));
    for (format, is_newer) in [
        (json!(2), true),
        (json!("2"), true),
        (json!("one"), false),
        (json!(null), false),
    ] {
        let workspace = workspace(json!({"gatewright": {"format": format}}));
        assert!(workspace.is_refused());
        assert_eq!(
            only_problem(&workspace).headline.contains("upgrade"),
            is_newer
        );
    }
}

#[test]
fn a_limit_in_quotes_is_fixed_to_what_was_meant() {
    for (kind, text, message, meant) in [
        (
            "money",
            "€10.000",
            "'maximum' is ambiguous: €10.000 can mean 10000 or 10. Write one of those",
            json!(10000),
        ),
        (
            "money",
            "1.234,56",
            "'maximum' has \"1.234,56\" where a number belongs",
            json!(1234.56),
        ),
        (
            "percent",
            "0.15",
            "'maximum' has \"0.15\" where a number belongs",
            json!(0.15),
        ),
        (
            "percent",
            "15",
            "'maximum' has \"15\" where a number belongs",
            json!(0.15),
        ),
    ] {
        let catalog = |limit: Json| json!({"actions": [{"name": "A", "params": [{"name": "p", "kind": kind, "maximum": limit}]}]});
        assert_eq!(
            fixed(DocKind::Actions, catalog(text.into())),
            (Code::Refused, message.into(), catalog(meant))
        );
    }
}

#[test]
fn a_grant_allows_what_the_server_allows() {
    for (grant, allows) in [
        (json!("invoke:"), Some(true)),
        (json!(" invoke : "), Some(true)),
        (json!({"verb": "invoke"}), Some(true)),
        (json!({"verb": "invoke", "of": "Claim"}), Some(true)),
        (
            json!({"verb": "invoke", "via": "owns", "of": "Claim"}),
            Some(false),
        ),
        (json!({"verb": "invoke", "target": null}), Some(false)),
        (json!({"verb": "invoke", "via": "owns"}), None),
        (json!({"verb": "invoke", "target": ""}), None),
        (json!({"target": "None"}), None),
    ] {
        let workspace = workspace(json!({"rbac": {"roles": {"clerk": [grant]}}}));
        let answer = (!workspace.is_refused()).then(|| workspace.may_invoke(Some("clerk"), "None"));
        assert_eq!(answer, allows, "{grant}");
    }
}

#[test]
fn a_lifecycle_without_an_initial_state_is_accepted_and_stops_every_move() {
    let initial = DocKind::Lifecycle
        .key("machines")
        .key("Order")
        .key("initial");
    let workspace = edited(&sample(), &[Edit::Remove(initial)]);
    assert_eq!(only_problem(&workspace).code, Code::ActionUnreachable);
    let action = workspace.action("MoveOrder").unwrap();
    let call = call(
        "MoveOrder",
        json!({action.to_param.clone().unwrap(): "confirmed"}),
    );
    assert_eq!(run(&workspace, &call).status(), 409);
}

#[test]
fn a_refusal_quotes_no_secret() {
    let action =
        json!({"name": "A", "handler": "https://h?token=s3cr3t", "params": "https://u:s3cr3t@h"});
    let workspace = workspace(json!({"actions": {"actions": [action]}}));
    let words = |it: &Finding| format!("{} {}", it.headline, it.fix_label().unwrap());
    let said: Vec<String> = workspace.blockers().map(words).collect();
    assert!(
        said.len() == 2 && !said.concat().contains("s3cr3t"),
        "{said:?}"
    );
}

/// Every value in the sample's deployed documents.
fn places(sample: &Workspace) -> Vec<Pointer> {
    fn below(node: &Node, at: &Pointer) -> Vec<Pointer> {
        let entries = node
            .entries()
            .iter()
            .map(|(key, node)| (node, at.entry(key)));
        let items = node
            .items()
            .iter()
            .enumerate()
            .map(|(index, node)| (node, at.index(index)));
        entries
            .chain(items)
            .flat_map(|(node, at)| [below(node, &at), vec![at]].concat())
            .collect()
    }
    let of_document = |kind: DocKind| below(sample.documents.body(kind).unwrap(), &kind.root());
    DocKind::DEPLOYED
        .into_iter()
        .flat_map(of_document)
        .collect()
}

fn odd_values() -> Vec<Json> {
    let values =
        json!([null, "", "1.2.0", "7", 7, 1.5, false, true, [], [null], [[]], {}, {"name": 1}]);
    values.as_array().unwrap().clone()
}

proptest! {
    #![proptest_config(seeded(1500))]

    #[test]
    fn an_odd_field_is_refused_or_reads_back_from_a_server(place: Index, odd in select(odd_values())) {
        let sample = sample();
        let at = place.get(&places(&sample)).clone();
        let was = sample.documents.get(&at).unwrap().to_json();
        let changed = edited(&sample, &[Edit::Set(at.clone(), odd.clone())]);

        // Only a key that no server reads, such as a comment, may hold anything. A role has two forms.
        let is_role = at.doc == DocKind::Rbac && at.steps.len() == 2 && odd.is_object();
        let is_other_type = !odd.is_null() && std::mem::discriminant(&was) != std::mem::discriminant(&odd);
        if is_other_type && !is_role && !at.field_name().starts_with('_') {
            prop_assert!(changed.problems().any(|it| it.at.is_within(&at)), "{:?} took {}", at, odd);
        }
        for problem in changed.problems().filter(|it| !it.fix.is_empty()) {
            prop_assert!(changed.documents.edited(&problem.fix) != changed.documents, "{}", problem.fix_words);
        }
        if !changed.is_refused() {
            let pulled = document_in(at.doc, &summary(&changed, at.doc, "w")).unwrap();
            let pulled = workspace(json!({at.doc.name(): pulled}));
            prop_assert!(!pulled.is_refused());
            prop_assert_eq!(visible(&pulled, at.doc), visible(&changed, at.doc));
        }
    }
}

#[test]
fn compiling_again_gives_what_compiling_afresh_does() {
    let faulty = json!({"name": "Faulty", "params": [{"name": "size", "kind": "enum"}]});
    let actions = json!([{"name": "First"}, faulty, {"name": "Last"}]);
    let dsl = crate::testing::rule("r", "total > 5", "flag()");
    let files = json!({"actions": {"actions": actions}, "rules": {"dsl": dsl}});
    let before = Workspace::compile(&Documents::from_json(&files));
    let list = DocKind::Actions.key("actions");
    let total = json!({"name": "total", "kind": "money"});
    let described = |it: &Workspace| format!("{:?}", (&it.catalog, Vec::from_iter(it.problems())));
    for (edit, is_last_kept) in [
        (Edit::push(list.index(0).key("params"), total), true),
        (Edit::set(list.index(0).key("name"), "Last"), true),
        (Edit::Remove(list.index(0)), false),
    ] {
        let documents = before.documents.edited(&[edit]);
        let again = before.recompile(&documents);
        assert_eq!(
            described(&again),
            described(&Workspace::compile(&documents))
        );
        let [old, new] = [&before, &again].map(|it| it.action("Last").unwrap());
        assert_eq!(Arc::ptr_eq(old, new), is_last_kept);
    }
}
