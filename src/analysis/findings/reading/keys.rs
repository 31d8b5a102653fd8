//! Keys of JSON objects that are repeated, or that are a near miss of a real one.

use std::collections::HashSet;

use super::Slip;
use crate::analysis::findings::{Finding, Key};
use crate::analysis::scenario;
use crate::document::layout::{Layout, Misspelt};
use crate::document::{DocKind, Documents, Edit, Node, Pointer, Step};
use crate::engine::diagnostic::Code;
use crate::engine::gateway::tenants::QUOTAS;

#[derive(Clone, Debug, PartialEq)]
pub enum KeySlip {
    Repeated { key: String, is_deployed: bool },
    Misspelt { key: String, meant: &'static str },
}

pub(super) fn repeated(documents: &Documents, kind: DocKind) -> Vec<Finding> {
    let mut places = Vec::new();
    if let Some(body) = documents.body(kind) {
        find_repeats(body, &mut Vec::new(), &mut places);
    }
    let finding = |steps: Vec<Step>| {
        let at = Pointer { doc: kind, steps };
        let slip = KeySlip::Repeated {
            key: at.field_name().into(),
            is_deployed: kind.is_deployed(),
        };
        let key = Key {
            cause: "repeated".into(),
            names: documents.names_along(&at),
        };
        let fix = Edit::KeepLast(at.clone());
        Slip::Key(slip)
            .at(at, Code::DuplicateKey, key)
            .mended_by([fix])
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
    // Most objects are small, and comparing a few keys is quicker than hashing them.
    if entries.len() < 16 {
        let is_repeat = |(at, key): &(usize, &str)| entries[..*at].iter().any(|(it, _)| it == key);
        return keys
            .enumerate()
            .filter(is_repeat)
            .map(|(_, key)| key)
            .collect();
    }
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
    let finding = |Misspelt {
                       at,
                       meant,
                       can_rename,
                   }: Misspelt| {
        let key = at.field_name().to_owned();
        let cause = Key::new("misspelt", &[&key]);
        let fix = can_rename.then(|| Edit::RenameKey(at.clone(), meant.into()));
        let slip = Slip::Key(KeySlip::Misspelt { key, meant });
        slip.at(at, Code::Refused, cause).mended_by(fix)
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
