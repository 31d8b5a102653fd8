//! Undo and redo act on the author's own steps, whole, and leave everyone else's edits alone.

use egui::{Key, Modifiers};
use proptest::prelude::*;
use serde_json::json;

use super::driver::Window;
use crate::app::session::Session;
use crate::app::tasks::merging::{Incoming, Merging};
use crate::authoring::merge::Keep;
use crate::authoring::merge::history::Direction;
use crate::document::{DocKind, Document, Documents, Encoding};
use crate::store::with_raised_versions;
use crate::testing::{rule, seeded};

impl Window {
    fn redo(&mut self) -> &mut Self {
        self.press(Modifiers::COMMAND | Modifiers::SHIFT, Key::Z)
    }
}

#[test]
fn a_rename_is_undone_in_every_file_after_a_reason_was_edited_elsewhere() {
    for reason in ["Over 15%: ask finance", "need the board"] {
        let mut window = Window::on_sample_folder();
        let rules = window.read("ws/rules.json").replace(reason, "See Tom");
        let grants = window.draft(DocKind::Rbac)["roles"].clone();
        window.fill("Name", "Approve").shortcut(Key::S);
        window.change_on_disk("ws/rules.json", reason, "See Tom");
        window.refocus().shortcut(Key::Z).expect("Verdict: FLAG");
        assert_eq!(window.value("Name"), "ApproveOrder");
        assert_eq!(window.text_of(DocKind::Rules), rules);
        assert_eq!(window.draft(DocKind::Rbac)["roles"], grants);
        assert!(!window.redo().app().state.session.is_unsaved());
    }
}

#[test]
fn after_a_merge_undo_takes_back_my_edit_and_leaves_theirs() {
    let mut window = Window::on_sample_folder();
    let mine = window.fill("Description", "mine").text_of(DocKind::Actions);
    window.change_on_disk("ws/actions.json", "250000", "2.5e4");
    window.refocus().expect("Merged your edits").click("Undo");
    assert_eq!(
        window.text_of(DocKind::Actions),
        window.read("ws/actions.json")
    );
    assert!(!window.is_enabled("Undo"));
    window.click("Redo").shortcut(Key::S);
    let merged = mine.replace("250000", "2.5e4");
    assert_eq!(
        window.read("ws/actions.json"),
        merged.replace("\"version\": 1", "\"version\": 2")
    );
}

#[test]
fn undoing_an_edit_that_was_kept_over_theirs_brings_theirs_back() {
    let mut window = Window::on_sample_folder();
    window.fill("Description", "first").fill("Effect", "other");
    window.fill("Description", "second");
    window.change_on_disk(
        "ws/actions.json",
        "Approve an order at a discount.",
        "theirs",
    );
    window.refocus().click("Keep mine");
    assert_eq!(window.click("Undo").value("Description"), "first");
    assert_eq!(
        window.click("Undo").click("Undo").value("Description"),
        "theirs"
    );
}

#[test]
fn a_step_that_someone_has_changed_or_built_on_is_left_whole() {
    let new_rule = r#""dsl": "rule \"new\"\nwhen\n    provenance == \"action:Approve\"\nthen\n    flag(\"New\")\nend\n\n"#;
    for (old, new, why) in [
        (
            "percent > 0.15",
            "percent > 0.1",
            "overwrite a later change on disk to “Rule large discount review”",
        ),
        (
            "\"dsl\": \"",
            new_rule,
            "leaving rules.json with a name that is gone",
        ),
    ] {
        let mut window = Window::on_sample_folder();
        window.fill("Name", "Approve").shortcut(Key::S);
        window.change_on_disk("ws/rules.json", old, new).refocus();
        window.shortcut(Key::Z).expect(why);
        assert!(!window.app().state.session.is_unsaved());
        window.change_on_disk("ws/rules.json", new, old).refocus();
        assert_eq!(window.shortcut(Key::Z).value("Name"), "ApproveOrder");
    }
}

#[test]
fn a_rename_is_not_undone_from_under_someones_new_role() {
    let mut window = Window::on_sample_folder();
    window.fill("Name", "Approve").shortcut(Key::S);
    let role = r#""roles": {"intern": ["invoke:Approve"], "#;
    window.change_on_disk("ws/rbac.json", r#""roles": {"#, role);
    window.refocus().shortcut(Key::Z);
    window.expect("leaving rbac.json with a name that is gone");
}

/// Two descriptions, the reasons of two rules, and an object type's description.
const PLACES: usize = 5;

/// What each place holds: the number of the move that wrote it, or 0.
type Values = [usize; PLACES];

fn documents_of(values: Values) -> Documents {
    let [a, b, c, d, e] = values.map(|value| format!("<{value}>"));
    let flag = |name, reason| rule(name, "amount > 5", &format!("flag(\"{reason}\")"));
    Documents::from_json(&json!({
        "actions": {"version": 1, "actions": [{"name": "Pay", "description": a}, {"name": "Ship", "description": b}]},
        "rules": {"dsl": flag("one", c) + "\n" + &flag("two", d)},
        "ontology": {"version": 1, "object_types": [{"name": "Order", "description": e}]},
    }))
}

/// The document that has each place, and how many places come before it there.
const WHERE: [(DocKind, usize); PLACES] = [
    (DocKind::Actions, 0),
    (DocKind::Actions, 1),
    (DocKind::Rules, 0),
    (DocKind::Rules, 1),
    (DocKind::Ontology, 0),
];

fn span_of(text: &str, nth: usize) -> std::ops::Range<usize> {
    let start = text.match_indices('<').nth(nth).unwrap().0 + 1;
    start..start + text[start..].find('>').unwrap()
}

fn values_in(documents: &Documents) -> Values {
    WHERE.map(|(kind, nth)| {
        let text = documents[kind].text().unwrap();
        text[span_of(&text, nth)].parse().unwrap()
    })
}

fn write(documents: &Documents, places: &[usize], value: usize) -> Documents {
    let mut documents = documents.clone();
    for (kind, nth) in places.iter().map(|place| WHERE[*place]) {
        let mut text = documents[kind].text().unwrap().to_string();
        text.replace_range(span_of(&text, nth), &value.to_string());
        documents[kind] = Document::parse(&text, Encoding::Utf8);
    }
    documents
}

#[derive(Clone, Debug)]
enum Move {
    Edit(Vec<usize>),
    Save,
    /// Someone else saves, and the author answers every conflict so.
    Outside(Vec<usize>, Keep),
    Go(Direction),
}

fn any_move() -> impl Strategy<Value = Move> {
    let places = || prop::collection::vec(0..PLACES, 1..3);
    let keep = prop::sample::select(vec![Keep::Ours, Keep::Theirs]);
    prop_oneof![
        3 => places().prop_map(Move::Edit),
        1 => Just(Move::Save),
        2 => (places(), keep).prop_map(|(places, keep)| Move::Outside(places, keep)),
        3 => Just(Move::Go(Direction::Undo)),
        2 => Just(Move::Go(Direction::Redo)),
    ]
}

/// What going back over an edit, an undo or a redo should do.
struct Expected {
    from: Values,
    to: Values,
    /// What others have written in each place since.
    theirs: [Vec<usize>; PLACES],
}

struct Author {
    session: Session,
    past: Vec<Expected>,
    future: Vec<Expected>,
}

impl Author {
    fn values(&self) -> Values {
        values_in(self.session.documents())
    }

    fn way_back_to(&self, to: Values) -> Expected {
        let (from, theirs) = (self.values(), Default::default());
        Expected { from, to, theirs }
    }

    fn edit(&mut self, places: &[usize], value: usize) {
        let before = self.values();
        self.session
            .step_to(write(self.session.documents(), places, value));
        self.past.push(self.way_back_to(before));
        self.future.clear();
    }

    fn save(&mut self) {
        let (draft, before) = (self.session.documents().clone(), self.values());
        let next = with_raised_versions(&self.session.saved, &draft);
        let written = self
            .session
            .unsaved
            .iter()
            .map(|kind| (*kind, next[*kind].as_written()));
        self.session.note_saved(&draft, written.collect());
        assert_eq!(
            (self.values(), values_in(&self.session.saved)),
            (before, before)
        );
        assert!(!self.session.is_unsaved());
    }

    fn take_in(&mut self, places: &[usize], value: usize, keep: Keep) {
        let saved = &self.session.saved;
        let (old, mut expected) = (values_in(saved), self.values());
        let on_disk = with_raised_versions(saved, &write(saved, places, value));
        let mut merging = Merging::new(Incoming::Disk(on_disk.clone()));
        merging.answers = vec![keep; merging.run(&self.session).conflicts.len()];
        let merge = merging.run(&self.session);
        let answers = merge.conflicts.into_iter().zip(merging.answers).collect();
        self.session.take_in(on_disk, merge.documents, answers);
        for &place in places {
            if expected[place] == old[place] || keep == Keep::Theirs {
                expected[place] = value;
            }
            for step in self.past.iter_mut().chain(&mut self.future) {
                step.theirs[place].push(value);
            }
        }
        assert_eq!(self.values(), expected);
    }

    fn go(&mut self, direction: Direction) {
        let before = self.values();
        let result = self.session.undo_or_redo(direction);
        let (after, way_back) = (self.values(), self.way_back_to(before));
        let (from, to) = match direction {
            Direction::Undo => (&mut self.past, &mut self.future),
            Direction::Redo => (&mut self.future, &mut self.past),
        };
        let Some(step) = from.last() else {
            return assert_eq!(after, before);
        };
        let is_touched = |place: usize| step.from[place] != step.to[place];
        if result.is_err() {
            let is_contested = |place: usize| is_touched(place) && !step.theirs[place].is_empty();
            assert!((0..PLACES).any(is_contested), "blocked for nothing");
            return assert_eq!(after, before, "half of a step");
        }
        for place in 0..PLACES {
            if is_touched(place) && before[place] == step.from[place] {
                let is_theirs = step.theirs[place].contains(&after[place]);
                assert!(
                    after[place] == step.to[place] || is_theirs,
                    "half of a step"
                );
            } else {
                assert_eq!(after[place], before[place], "another edit was lost");
            }
        }
        from.pop();
        to.push(way_back);
    }
}

proptest! {
    #![proptest_config(seeded(200))]

    #[test]
    fn nobodys_edit_is_lost_unless_they_undid_it(moves in prop::collection::vec(any_move(), 1..30)) {
        let mut author = Author {
            session: Session::new(None, documents_of([0; PLACES])),
            past: Vec::new(),
            future: Vec::new(),
        };
        for (number, next) in (1..).zip(moves) {
            match next {
                Move::Edit(places) => author.edit(&places, number),
                Move::Save => author.save(),
                Move::Outside(places, keep) => author.take_in(&places, number, keep),
                Move::Go(direction) => author.go(direction),
            }
            for kind in DocKind::DEPLOYED {
                let session = &author.session;
                prop_assert_eq!(session.documents().version(kind), session.saved.version(kind));
            }
        }
    }
}
