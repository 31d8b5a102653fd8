//! Entry points for the benchmarks and fuzzers. Not part of the public API: any release may change them.

use serde_json::json;

#[cfg(all(feature = "gui", feature = "internals"))]
pub use crate::app::{App, Environment};
use crate::document::{DocKind, Document, Documents, Edit, Encoding};
use crate::engine::coerce::Kind;
use crate::engine::rules::similarity::Scoring;
use crate::engine::sandbox::{Call, Sandbox};
use crate::engine::workspace::Workspace;
#[cfg(all(feature = "gui", feature = "internals"))]
pub use crate::{remote::model::Hub, store::UserData};

fn explain(workspace: &Workspace, args: serde_json::Value) {
    let call = Call {
        action: "Act".into(),
        object_ref: "Order#1".into(),
        args: args.as_object().cloned().unwrap_or_default(),
        ..Call::default()
    };
    let scoring = Scoring::default();
    let run = Sandbox::default()
        .pipeline(workspace, &scoring)
        .invoke(&call);
    run.result_line(&call, "w");
    run.either_way(&scoring);
    for story in run.rule_stories(&scoring) {
        story
            .observations
            .iter()
            .for_each(|seen| _ = story.rule().condition.quote(&seen.span));
    }
}

/// Compiles, lints and runs rule text. Every problem's span must be a true slice of it.
pub fn rule_text(text: &str) {
    let params =
        json!([{"name": "total", "kind": "money"}, {"name": "discount", "kind": "percent"}]);
    let files = json!({"actions": {"actions": [{"name": "Act", "params": params}]}, "rules": {"dsl": text, "concepts": {"A": ["a"]}}});
    let workspace = Workspace::compile(&Documents::from_json(&files));
    let findings =
        crate::analysis::check::read(&workspace, &crate::service::RuleLints::of(&workspace));
    for span in findings.iter().filter_map(|finding| finding.span.clone()) {
        assert!(
            text.get(span.clone()).is_some(),
            "{span:?} is not a slice of {text:?}"
        );
    }
    explain(&workspace, json!({"total": 12000.5, "discount": "20%"}));
}

/// The text as a condition and as a `then` line.
pub fn expression(text: &str) {
    rule_text(&format!(
        "rule \"a\"\nwhen\n{text}\nthen\nflag()\nend\nrule \"b\"\nwhen\nTrue\nthen\n{text}\nend"
    ));
}

/// The text as an argument of every kind, and as a param's name, which the gate also scans.
pub fn argument(text: &str) {
    for kind in Kind::ALL {
        kind.read_limit(text);
        let params = json!([{"name": "value", "kind": kind.name()}, {"name": format!("x{text}"), "kind": "money"}]);
        let workspace = Workspace::compile(&Documents::from_json(
            &json!({"actions": {"actions": [{"name": "Act", "params": params}]}}),
        ));
        explain(&workspace, json!({"value": text, format!("x{text}"): 5}));
    }
}

/// The text as a document: whatever parses must still parse, to the edited tree, after edits are patched into it.
pub fn document(text: &str) {
    for kind in DocKind::ALL {
        let mut documents = Documents::default();
        documents[kind] = Document::parse(text, Encoding::Utf8);
        Workspace::compile(&documents);
        let list = kind.key("a");
        let edited = documents.edited(&[
            Edit::push(list.clone(), 1),
            Edit::Move {
                list: list.clone(),
                from: 0,
                to: 1,
            },
            Edit::Remove(list.index(2)),
            Edit::Remove(kind.key("b")),
        ]);
        let written = edited[kind].text().unwrap_or_default();
        assert!(
            Document::parse(&written, Encoding::Utf8).root() == edited[kind].root(),
            "{text:?} became {written:?}"
        );
    }
}
