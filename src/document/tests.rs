use serde_json::json;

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

pub fn random_edit(documents: &Documents, random: &mut fastrand::Rng) -> Edit {
    let kind = random.choice(DocKind::DEPLOYED).unwrap();
    let (mut at, mut node) = (kind.root(), documents.body(kind).unwrap());
    let mut parent = at.clone();
    while node.entries().len() + node.items().len() > 0
        && (at.steps.is_empty() || random.u8(..5) > 0)
    {
        parent = at.clone();
        at = random.choice(node.entries()).map_or_else(
            || at.index(random.usize(..node.items().len())),
            |(key, _)| at.entry(key),
        );
        node = documents.get(&at).unwrap();
    }
    let value = random
        .choice([
            json!("é \"q\"\n"),
            json!(0.1),
            json!(null),
            json!([]),
            json!({"k": [1, {"x": true}]}),
        ])
        .unwrap();
    match random.u8(..6) {
        0 if !at.steps.is_empty() => Edit::Remove(at),
        1 if !at.steps.is_empty() => Edit::Insert(at, random.usize(..3), value),
        2 => Edit::Move {
            list: parent,
            from: random.usize(..3),
            to: random.usize(..3),
        },
        3 => Edit::RenameKey(at, format!("key{}", random.u16(..))),
        4 if !at.steps.is_empty() => Edit::Set(at, value),
        _ => Edit::Set(at.key("added"), value),
    }
}

#[test]
fn random_edits_undo_to_the_original_and_survive_save_and_open() {
    for seed in 0..25 {
        let (mut random, folder) = (fastrand::Rng::with_seed(seed), tempfile::tempdir().unwrap());
        let mut original = crate::store::sample();
        for kind in DocKind::DEPLOYED.into_iter().filter(|_| seed % 2 == 0) {
            let text = original[kind]
                .text()
                .unwrap()
                .replace(",\n", ", // note\r\n")
                .replace("\": ", "\": /* , */ ");
            original[kind] = Document::parse(&text, Encoding::Utf8);
        }
        let (location, saved) = crate::store::create(folder.path(), &original).unwrap();
        let mut history = History::new(saved.clone());
        for _ in 0..40 {
            history.push(
                history
                    .current()
                    .edited(&[random_edit(history.current(), &mut random)]),
            );
        }
        let edited = history.current().clone();
        crate::store::write_changes(&location, &saved, edited.clone()).unwrap();
        assert_eq!(crate::store::load(&location), edited, "seed {seed}");
        while history.can_undo() {
            history.undo();
        }
        assert_eq!(*history.current(), original, "seed {seed}");
    }
}
