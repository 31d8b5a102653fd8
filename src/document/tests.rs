//! Edits keep every byte that they do not touch.

use proptest::prelude::*;
use proptest::sample::Index;
use proptest::test_runner::RngSeed;
use serde_json::json;

use super::parse::offset_in_string;
use super::*;

const KIND: DocKind = DocKind::Actions;

fn parsed(text: &str) -> Documents {
    let mut documents = Documents::default();
    documents[KIND] = Document::parse(text, Encoding::Utf8);
    documents
}

fn after(text: &str, edits: &[Edit]) -> String {
    parsed(text).edited(edits)[KIND].text().unwrap().to_string()
}

#[test]
fn an_edit_leaves_every_other_byte_alone() {
    let text = "// top\r\n{\r\n\t\"a\": 1.50, // why\r\n\t\"b\" : [ 1e3,2, ],\r\n\t/* old */ \"c\": \"\\u00e9\"\r\n}";
    assert_eq!(
        after(text, &[Edit::set(KIND.key("b").index(1), 7)]),
        text.replace(",2,", ",7,")
    );
    assert_eq!(
        after(text, &[Edit::set(KIND.key("d"), true)]),
        text.replace("e9\"\r\n", "e9\",\r\n\t\"d\": true\r\n")
    );
    assert_eq!(
        after(text, &[Edit::Remove(KIND.key("a"))]),
        text.replace("\t\"a\": 1.50, // why\r\n", "")
    );
    assert_eq!(
        after(text, &[Edit::RenameKey(KIND.key("b"), "e".into())]),
        text.replace("\"b\"", "\"e\"")
    );
}

#[test]
fn a_one_line_object_stays_on_one_line() {
    let text = "{\n  \"list\": [\n    {\"name\": \"a\"}\n  ]\n}\n";
    assert_eq!(
        after(
            text,
            &[Edit::set(KIND.key("list").index(0).key("maximum"), 5)]
        ),
        text.replace("\"a\"", "\"a\", \"maximum\": 5")
    );
    assert_eq!(
        after(text, &[Edit::push(KIND.key("list"), json!({"name": "b"}))]),
        text.replace("\"a\"}", "\"a\"},\n    {\"name\": \"b\"}")
    );
}

#[test]
fn a_comment_moves_with_its_item() {
    let moved = after(
        "{\"a\": [\n  1, // one\n  // about two\n  2\n]}",
        &[Edit::Move {
            list: KIND.key("a"),
            from: 1,
            to: 0,
        }],
    );
    assert_eq!(moved, "{\"a\": [\n  // about two\n  2,\n  1 // one\n]}");
}

#[test]
fn a_repeated_key_is_read_and_edited_where_the_server_reads_it() {
    assert_eq!(
        after(r#"{"a": 1, "a": 2}"#, &[Edit::set(KIND.key("a"), 3)]),
        r#"{"a": 1, "a": 3}"#
    );
}

#[test]
fn broken_json_names_its_line_and_column_in_characters() {
    let Document::Broken(text, error) = Document::parse("{\n \"€\": [10,000]}", Encoding::Utf8)
    else {
        panic!("it parsed")
    };
    assert_eq!(line_and_column(&text, error.offset).0, 2);
    assert_eq!(line_and_column("a\n€€x", "a\n€€".len()), (2, 3));
    assert!(matches!(
        Document::parse(&("[".repeat(200) + &"]".repeat(200)), Encoding::Utf8),
        Document::Broken(..)
    ));
}

#[test]
fn a_place_in_a_string_is_found_past_its_escapes() {
    let literal = r#""a\n\"é\u20ac\ud83d\ude00\\X""#;
    let value: String = serde_json::from_str(literal).unwrap();
    let offsets = value
        .char_indices()
        .map(|(at, _)| offset_in_string(literal, at));
    assert_eq!(offsets.collect::<Vec<_>>(), [1, 2, 4, 6, 8, 14, 26, 28]);
}

#[test]
fn a_splice_does_nothing_once_its_text_has_moved() {
    let splice = Edit::Splice {
        at: KIND.key("a"),
        start: 1,
        old: "b".into(),
        new: "XY".into(),
    };
    assert_eq!(
        after(r#"{"a": "abc"}"#, std::slice::from_ref(&splice)),
        r#"{"a": "aXYc"}"#
    );
    assert_eq!(after(r#"{"a": "€bc"}"#, &[splice]), r#"{"a": "€bc"}"#);
}

/// An edit that fits any documents: each turn picks among the children that are there.
#[derive(Clone, Debug)]
struct AnyEdit {
    kind: DocKind,
    turns: Vec<Index>,
    variety: u8,
    positions: [usize; 2],
    value: Json,
}

fn any_edit() -> impl Strategy<Value = AnyEdit> {
    let values = vec![
        json!("é \"q\"\n"),
        json!(0.1),
        json!(null),
        json!([]),
        json!({"k": [1, {"x": true}]}),
    ];
    let parts = (
        prop::sample::select(DocKind::DEPLOYED.to_vec()),
        prop::collection::vec(any::<Index>(), 1..7),
        0..6_u8,
        [0..3_usize, 0..3_usize],
        prop::sample::select(values),
    );
    parts.prop_map(|(kind, turns, variety, positions, value)| AnyEdit {
        kind,
        turns,
        variety,
        positions,
        value,
    })
}

impl AnyEdit {
    fn of(self, documents: &Documents, fresh_key: String) -> Edit {
        let (mut at, mut parent) = (self.kind.root(), self.kind.root());
        for turn in &self.turns {
            let node = documents.get(&at).unwrap();
            let child = match (node.entries(), node.items()) {
                ([], []) => break,
                ([], items) => at.index(turn.index(items.len())),
                (entries, _) => at.entry(&turn.get(entries).0),
            };
            parent = std::mem::replace(&mut at, child);
        }
        let [from, to] = self.positions;
        match self.variety {
            0 if !at.steps.is_empty() => Edit::Remove(at),
            1 if !at.steps.is_empty() => Edit::Insert(at, to, self.value),
            2 => Edit::Move {
                list: parent,
                from,
                to,
            },
            3 => Edit::RenameKey(at, fresh_key),
            4 if !at.steps.is_empty() => Edit::Set(at, self.value),
            _ => Edit::Set(at.key("added"), self.value),
        }
    }
}

proptest! {
    #![proptest_config(ProptestConfig { cases: 25, rng_seed: RngSeed::Fixed(1), failure_persistence: None, ..ProptestConfig::default() })]

    #[test]
    fn any_edits_leave_the_original_alone_and_survive_save_and_open(
        has_comments: bool,
        edits in prop::collection::vec(any_edit(), 1..60),
    ) {
        let (mut original, folder) = (crate::store::sample(), tempfile::tempdir().unwrap());
        for kind in DocKind::DEPLOYED.into_iter().filter(|_| has_comments) {
            let text = original[kind].text().unwrap();
            let text = text.replace(",\n", ", // note\r\n").replace("\": ", "\": /* , */ ");
            original[kind] = Document::parse(&text, Encoding::Utf8);
        }
        let (location, saved) = crate::store::create(folder.path(), &original).unwrap();
        let mut edited = saved.clone();
        for (number, edit) in edits.into_iter().enumerate() {
            edited.apply(&edit.of(&edited, format!("key{number}")));
        }
        crate::store::write_changes(&location, &saved, edited.clone()).unwrap();
        prop_assert_eq!(crate::store::load(&location), edited);
        prop_assert_eq!(saved, original);
    }
}
