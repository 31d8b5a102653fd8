//! Keys of JSON objects that are repeated, or that are a near miss of a real one.

use std::collections::HashSet;

use crate::analysis::findings::{Finding, Key};
use crate::analysis::scenario;
use crate::document::layout::{Layout, Misspelt};
use crate::document::{DocKind, Documents, Edit, Node, Pointer, Step};
use crate::engine::diagnostic::Code;
use crate::engine::gateway::tenants::QUOTAS;

pub(super) fn repeated(documents: &Documents, kind: DocKind) -> Vec<Finding> {
    let mut places = Vec::new();
    if let Some(body) = documents.body(kind) {
        find_repeats(body, &mut Vec::new(), &mut places);
    }
    let finding = |steps: Vec<Step>| {
        let at = Pointer { doc: kind, steps };
        let reader = if kind.is_deployed() {
            "The server"
        } else {
            "Gatewright"
        };
        let headline = format!(
            "'{}' is given more than once. {reader} takes this one and drops the earlier.",
            at.field_name()
        );
        let key = Key {
            cause: "repeated".into(),
            names: documents.names_along(&at),
        };
        let fix = Edit::KeepLast(at.clone());
        let finding =
            Finding::new(Code::DuplicateKey, at, headline).fix("Keep only this one", [fix]);
        Finding { key, ..finding }
    };
    places.into_iter().map(finding).collect()
}

/// A step that borrows its key, since almost no path is ever needed.
#[derive(Clone, Copy)]
enum Turn<'a> {
    Key(&'a str),
    Index(usize),
}

fn find_repeats<'a>(node: &'a Node, path: &mut Vec<Turn<'a>>, places: &mut Vec<Vec<Step>>) {
    for (index, item) in node.items().iter().enumerate() {
        path.push(Turn::Index(index));
        find_repeats(item, path, places);
        path.pop();
    }
    let repeated = repeated_keys(node.entries());
    for (key, value) in node.entries() {
        let is_repeated = repeated.contains(key.as_str());
        if is_repeated && node.get(key).is_some_and(|last| last.id() != value.id()) {
            continue;
        }
        path.push(Turn::Key(key));
        if is_repeated {
            let step = |turn: &Turn| match *turn {
                Turn::Key(key) => Step::Key(key.to_owned().into()),
                Turn::Index(index) => Step::Index(index),
            };
            places.push(path.iter().map(step).collect());
        }
        find_repeats(value, path, places);
        path.pop();
    }
}

fn repeated_keys(entries: &[(String, Node)]) -> HashSet<&str> {
    let keys = entries.iter().map(|(key, _)| key.as_str());
    let mut seen = HashSet::new();
    keys.filter(|key| !seen.insert(*key)).collect()
}

/// In our own files. A key that is like none of ours is the author's own, and is kept.
pub(super) fn misspelt(documents: &Documents) -> Vec<Finding> {
    let layouts = [
        (DocKind::Scenarios, scenario::file_layout()),
        (DocKind::Gateway, gateway_layout()),
        (DocKind::Settings, settings_layout()),
    ];
    let finding = |misspelt: Misspelt| {
        let Misspelt {
            at,
            meant,
            can_rename,
        } = misspelt;
        let key = at.field_name().to_owned();
        let fix = can_rename.then(|| Edit::RenameKey(at.clone(), meant.into()));
        let headline = format!("Nothing reads the key '{key}'. Did you mean '{meant}'?");
        Finding::new(Code::Refused, at, headline)
            .key("misspelt", &[&key])
            .help("If it is a note of your own, start its name with `_`.")
            .fix(format!("Change to {meant}"), fix)
    };
    let in_file = |(kind, layout): (DocKind, Layout)| {
        let body = documents.body(kind);
        body.map(|body| layout.misspelt(body, &kind.root()))
    };
    layouts
        .into_iter()
        .filter_map(in_file)
        .flatten()
        .map(finding)
        .collect()
}

fn gateway_layout() -> Layout {
    let tenant = Layout::of([
        "id",
        "name",
        "allowed_actions",
        "allowed_adapters",
        "allowed_permissions",
    ])
    .with("quotas", Layout::of(QUOTAS.map(|quota| quota.key)));
    let action = Layout::of([
        "adapter",
        "side_effect_class",
        "required_permissions",
        "preconditions",
        "postconditions",
    ])
    .with("cost_estimate", Layout::of(["units", "amount"]));
    Layout::of(["format"])
        .with("tenants", tenant)
        .with("actions", Layout::by_name(action))
}

fn settings_layout() -> Layout {
    let acceptance = Layout::of(["code", "subject", "severity", "actions", "reason"])
        .with("key", Layout::of(["cause", "names"]));
    Layout::of(["format", "default_role", "currency"]).with("accepted", acceptance)
}
