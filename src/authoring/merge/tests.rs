//! A merge keeps both sides' edits, asks only where they clash, and leaves other text alone.

use std::collections::BTreeMap;

use proptest::prelude::*;
use serde_json::json;

use super::*;
use crate::document::{Edit, Encoding};
use crate::report::merge::ConflictWords;
use crate::testing::{rule, seeded};

fn file(kind: DocKind, text: &str) -> Documents {
    let mut documents = Documents::default();
    documents[kind] = Document::parse(text, Encoding::Utf8);
    documents
}

fn merged(kind: DocKind, texts: [&str; 3], answers: &[Keep]) -> (String, Vec<Conflict>) {
    let [base, ours, theirs] = texts.map(|text| file(kind, text));
    let merge = merge(&base, &ours, &theirs, answers);
    let text = merge.documents[kind].text().unwrap().to_string();
    (text, merge.conflicts)
}

fn merged_json(kind: DocKind, sides: [Json; 3], answers: &[Keep]) -> (Json, Vec<Conflict>) {
    let texts = sides.map(|side| side.to_string());
    let (text, conflicts) = merged(kind, texts.each_ref().map(String::as_str), answers);
    (serde_json::from_str(&text).unwrap(), conflicts)
}

fn merged_rules(texts: [&str; 3], answers: &[Keep]) -> (String, Vec<Conflict>) {
    let sides = texts.map(|text| json!({"dsl": text}));
    let (json, conflicts) = merged_json(DocKind::Rules, sides, answers);
    (json["dsl"].as_str().unwrap().into(), conflicts)
}

const CATALOG: &str = "// ours to keep\r\n{\"version\": 1, \"actions\": [\r\n\t{\"name\": \"Pay\", \"effect\": \"\\u00e9\", \"object_type\": \"Claim\", \"params\": [{\"name\": \"total\", \"maximum\": 1.50}]}, // why\r\n\t{\"name\":\"Ship\",\"effect\":\"sent\"},\r\n]}";

#[test]
fn edits_to_different_places_merge_and_every_other_byte_stays() {
    let ours = CATALOG.replace("\"sent\"", "\"posted\"");
    let theirs = CATALOG.replace("1.50", "2.50").replace(": 1,", ": 2,");
    let (text, conflicts) = merged(DocKind::Actions, [CATALOG, &ours, &theirs], &[]);
    assert_eq!(conflicts, []);
    assert_eq!(text, theirs.replace("\"sent\"", "\"posted\""));
}

#[test]
fn a_rename_carries_the_other_sides_edit() {
    let (ours, theirs) = (
        CATALOG.replace("Pay", "Settle"),
        CATALOG.replace("1.50", "9"),
    );
    let (text, conflicts) = merged(DocKind::Actions, [CATALOG, &ours, &theirs], &[]);
    assert_eq!((text, conflicts), (ours.replace("1.50", "9"), vec![]));
}

#[test]
fn a_rename_to_a_name_that_the_other_side_added_is_asked_about() {
    let catalog = |actions: Json| json!({"actions": actions});
    let (pay, renamed) = (
        json!({"name": "Pay", "effect": "a"}),
        json!({"name": "B", "effect": "a"}),
    );
    let added = json!({"name": "B", "effect": "b"});
    let sides = [json!([pay]), json!([renamed]), json!([pay, added])].map(catalog);
    let (json, conflicts) = merged_json(DocKind::Actions, sides, &[]);
    assert_eq!((json, conflicts.len()), (catalog(json!([renamed])), 1));
}

#[test]
fn a_conflict_names_its_place_and_takes_either_answer() {
    let (ours, theirs) = (CATALOG.replace("1.50", "7"), CATALOG.replace("1.50", "8"));
    for (keep, expected) in [(Keep::Ours, &ours), (Keep::Theirs, &theirs)] {
        let (text, conflicts) = merged(DocKind::Actions, [CATALOG, &ours, &theirs], &[keep]);
        assert_eq!(text, *expected);
        let [conflict] = &conflicts[..] else {
            panic!("{conflicts:?}")
        };
        assert_eq!(conflict.subject(), "Action Pay › param total › maximum");
        assert_eq!(conflict.sides(), [Some("7".into()), Some("8".into())]);
    }
}

#[test]
fn new_comments_are_kept_or_asked_about() {
    let ours = CATALOG.replace("// why", "// why not");
    let theirs = CATALOG.replace("\"sent\"", "\"posted\"");
    let (text, conflicts) = merged(DocKind::Actions, [CATALOG, &ours, &theirs], &[]);
    assert_eq!(
        (text, conflicts),
        (theirs.replace("// why", "// why not"), vec![])
    );
    let theirs = theirs.replace("to keep", "for good");
    let (_, conflicts) = merged(DocKind::Actions, [CATALOG, &ours, &theirs], &[]);
    assert_eq!(conflicts[0].clash, Clash::Comments);
}

#[test]
fn a_file_that_is_broken_or_gone_is_one_question() {
    let (base, ours) = (
        file(DocKind::Actions, CATALOG),
        file(DocKind::Actions, "{}"),
    );
    for theirs in [file(DocKind::Actions, "{"), Documents::default()] {
        let merge = merge(&base, &ours, &theirs, &[Keep::Theirs]);
        let clashes: Vec<Clash> = merge.conflicts.iter().map(|it| it.clash).collect();
        assert_eq!((merge.documents, clashes), (theirs, vec![Clash::File]));
    }
}

#[test]
fn a_file_that_both_sides_created_holds_both_sides_items() {
    let with = |name: &str| {
        let edit = Edit::push(DocKind::Scenarios.key("scenarios"), json!({"name": name}));
        Documents::default().edited(&[edit])
    };
    let merge = merge(&Documents::default(), &with("ours"), &with("theirs"), &[]);
    assert_eq!(
        merge.documents.body(DocKind::Scenarios).unwrap().to_json(),
        json!({"format": 1, "scenarios": [{"name": "theirs"}, {"name": "ours"}]})
    );
}

#[test]
fn a_merge_never_widens_access_unasked() {
    let lifecycle = |roles: Json| json!({"machines": {"Claim": {"transitions": [{"from": "a", "to": "b", "roles": roles}]}}});
    let sides = [json!(["x", "y"]), json!(["x"]), json!(["y"])].map(lifecycle);
    let (json, conflicts) = merged_json(DocKind::Lifecycle, sides, &[]);
    assert_eq!(json, lifecycle(json!(["x"])));
    assert_eq!(
        conflicts[0].subject(),
        "Lifecycle Claim › move a → b › roles"
    );

    let sides = [
        json!({}),
        json!({"clerk": ["invoke:A"]}),
        json!({"clerk": ["invoke:B"]}),
    ];
    let (_, conflicts) = merged_json(DocKind::Rbac, sides.map(|it| json!({"roles": it})), &[]);
    assert_eq!(conflicts[0].subject(), "Role clerk");
}

#[test]
fn two_different_orders_are_asked_about() {
    let catalog = |order: &str| {
        let actions: Vec<Json> = order.chars().map(|it| json!({"name": it})).collect();
        json!({"actions": actions})
    };
    let (json, conflicts) = merged_json(DocKind::Actions, ["abc", "cab", "abcd"].map(catalog), &[]);
    assert_eq!((json, conflicts), (catalog("cdab"), vec![]));
    let sides = ["abc", "cab", "bac"].map(catalog);
    let (json, conflicts) = merged_json(DocKind::Actions, sides, &[Keep::Theirs]);
    assert_eq!((json, conflicts[0].clash), (catalog("bac"), Clash::Order));
}

#[test]
fn rules_merge_one_by_one_with_their_comments() {
    let [a, b, c] = [("a", 1), ("b", 2), ("c", 3)]
        .map(|(name, limit)| rule(name, &format!("amount > {limit}"), "flag(\"x\")"));
    let base = format!("# Limits\n\n{a}\n\n\n# About b\n{b}");
    let ours = format!("{}\n{c}", base.replace("> 1", "> 10"));
    let theirs = base.replace("> 2", "> 20");
    let (text, conflicts) = merged_rules([&base, &ours, &theirs], &[]);
    assert_eq!((text, conflicts), (ours.replace("> 2", "> 20"), vec![]));

    let theirs = base.replace("> 1", "> 5").replace("> 2", "> 20");
    let (text, conflicts) = merged_rules([&base, &ours, &theirs], &[Keep::Theirs]);
    assert_eq!(text, format!("{theirs}\n{c}"));
    assert_eq!(
        conflicts.iter().map(Conflict::subject).collect::<Vec<_>>(),
        ["Rule a"]
    );
}

#[test]
fn two_new_rules_of_one_name_can_both_stay() {
    let [ours, theirs] = ["amount > 1", "amount > 2"].map(|it| rule("cap", it, "flag(\"x\")"));
    let (text, conflicts) = merged_rules(["", &ours, &theirs], &[Keep::Both]);
    assert_eq!(conflicts[0].clash, Clash::RuleName);
    assert_eq!(text, format!("{theirs}\n{}", ours.replace("cap", "cap 2")));
}

#[test]
fn a_comment_never_becomes_a_line_of_a_rule_that_has_no_end() {
    let open = "rule \"a\"\nwhen\n  True\nthen\n  reject(\"x\")";
    let (text, _) = merged_rules(["", "# A note", open], &[]);
    assert_eq!(text, format!("{open}\nend\n\n# A note"));
}

/// The things of a workspace that can be edited apart, by sort and number, each with the value that it holds.
type Model = BTreeMap<(usize, usize), u8>;
const SORTS: usize = 7;

fn documents(model: &Model) -> Documents {
    let of = |sort: usize| {
        let all = model.iter().filter(move |((own, _), _)| *own == sort);
        // No two hold the same, so none is taken for another under a new name.
        all.map(|((_, number), value)| (format!("n{number}"), format!("v{number}-{value}")))
    };
    let list = |sort, key: &str| -> Vec<Json> {
        of(sort)
            .map(|(name, value)| json!({"name": name, key: value}))
            .collect()
    };
    let object = |sort, wrap: fn(String) -> Json| -> Json {
        of(sort).map(|(name, value)| (name, wrap(value))).collect()
    };
    let host = json!({"name": "Host", "params": list(1, "description")});
    let actions = [vec![host], list(0, "effect")].concat();
    let rules: Vec<String> = (of(2))
        .map(|(name, value)| {
            rule(
                &name,
                &format!("src == \"{value}\""),
                &format!("flag(\"{name}\")"),
            )
        })
        .collect();
    Documents::from_json(&json!({
        "actions": {"actions": actions},
        "rules": {"dsl": rules.join("\n")},
        "rbac": {"roles": object(3, |value| json!({"note": value}))},
        "lifecycle": {"machines": object(4, |value| json!({"initial": value}))},
        "scenarios": {"scenarios": list(5, "steps")},
        "guarantees": {"guarantees": list(6, "when")},
    }))
}

/// The values, whatever their order.
fn content(documents: &Documents) -> Vec<String> {
    let texts = DocKind::ALL.map(|kind| documents[kind].text().unwrap_or_default());
    let all = texts.concat();
    let words = all
        .split(['"', '\\'])
        .filter(|it| it.starts_with(['n', 'v']) && it.contains(char::is_numeric));
    let mut words: Vec<String> = words
        .filter(|it| !it.contains(' '))
        .map(Into::into)
        .collect();
    words.sort();
    words
}

fn edited(base: &Model, edits: &BTreeMap<(usize, usize), Option<u8>>) -> Model {
    let mut model = base.clone();
    for (place, value) in edits {
        match value {
            Some(value) => model.insert(*place, *value),
            None => model.remove(place),
        };
    }
    model
}

proptest! {
    #![proptest_config(seeded(300))]

    #[test]
    fn every_edit_is_kept_or_asked_about(
        base in prop::collection::btree_map((0..SORTS, 0..4_usize), 0..3_u8, 0..20),
        edits in prop::array::uniform2(
            prop::collection::btree_map((0..SORTS, 0..4_usize), prop::option::of(0..3_u8), 0..12)
        ),
        keep in prop::sample::select(vec![Keep::Ours, Keep::Theirs]),
    ) {
        let [ours, theirs] = edits.each_ref().map(|edits| edited(&base, edits));
        let (mut expected, mut clashes) = (BTreeMap::new(), 0);
        for place in edits.iter().flat_map(BTreeMap::keys) {
            let [old, mine, other] = [&base, &ours, &theirs].map(|it| it.get(place).copied());
            let is_clash = mine != old && other != old && mine != other;
            let takes_ours = if is_clash { keep == Keep::Ours } else { mine != old };
            let is_new = expected.insert(*place, if takes_ours { mine } else { other }).is_none();
            clashes += usize::from(is_clash && is_new);
        }
        let expected = documents(&edited(&base, &expected));
        let [base, ours, theirs] = [&base, &ours, &theirs].map(documents);
        let merge = merge(&base, &ours, &theirs, &[keep; 28]);
        prop_assert_eq!(merge.conflicts.len(), clashes);
        prop_assert_eq!(content(&merge.documents), content(&expected));
        for kind in DocKind::ALL {
            let written = merge.documents[kind].text().map(|it| Document::parse(&it, Encoding::Utf8));
            prop_assert_eq!(written.as_ref().and_then(Document::root), merge.documents[kind].root());
        }
    }
}

#[test]
fn a_reworded_reason_merges_with_a_changed_condition_but_a_changed_outcome_does_not() {
    let base = rule("cap", "amount > 5", "flag(\"Ask\")");
    let ours = base.replace('5', "9");
    let (text, conflicts) = merged_rules([&base, &ours, &base.replace("Ask", "See Tom")], &[]);
    assert_eq!((text, conflicts), (ours.replace("Ask", "See Tom"), vec![]));
    let (_, conflicts) = merged_rules([&base, &ours, &base.replace("flag", "reject")], &[]);
    assert_eq!(conflicts.len(), 1);
}

#[test]
fn a_comment_that_one_side_removed_stays_removed() {
    let (without, edited) = (
        CATALOG.replace(" // why", ""),
        CATALOG.replace("sent", "posted"),
    );
    for sides in [[CATALOG, &without, &edited], [CATALOG, &edited, &without]] {
        let (text, conflicts) = merged(DocKind::Actions, sides, &[]);
        assert_eq!(
            (text, conflicts),
            (without.replace("sent", "posted"), vec![])
        );
    }
}
