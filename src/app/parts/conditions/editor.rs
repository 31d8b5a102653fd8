//! Each condition as a line of menus: a subject, a test, and a value or another subject.

use egui::Ui;
use strum::VariantArray;

use super::draft::Draft;
use crate::app::widgets::{self, Icon};
use crate::condition::value_words;
use crate::condition::{Op, Subject, Vocabulary};
use crate::document::Json;

/// With less room than this, the value goes on a line of its own.
const ONE_LINE: f32 = 420.0;
const REMOVE_BUTTON: f32 = 28.0;
const SPACING: f32 = 4.0;

/// Where the conditions are kept.
pub trait ConditionList {
    /// Each with an id that outlives the removal of another.
    fn drafts(&self) -> Vec<(egui::Id, Draft)>;
    fn add(&mut self, draft: Draft);
    fn replace(&mut self, index: usize, draft: Draft);
    fn remove(&mut self, index: usize);

    /// Whether `subject` can be tested so, against `other` or else a value. The test already suits its kind.
    fn allows(&self, subject: &Subject, op: Op, other: Option<&Subject>) -> bool;

    /// The field for a value or a list that has to be typed.
    fn typed_value(&mut self, ui: &mut Ui, index: usize, name: &str, width: f32);

    /// What is wrong with one condition, or without an index, with the list.
    fn problems(&self, ui: &mut Ui, index: Option<usize>);
}

/// `name` is what a screen reader calls each, such as "Condition".
pub fn show(ui: &mut Ui, list: &mut dyn ConditionList, vocabulary: &Vocabulary, name: &str) {
    let drafts = list.drafts();
    let mut removed = None;
    for (index, (id, draft)) in drafts.iter().enumerate() {
        let mut line = Line {
            list,
            index,
            vocabulary,
            draft,
            name: format!("{name} {}", index + 1),
        };
        if ui.push_id(id, |ui| line.show(ui)).inner {
            removed = Some(index);
        }
    }
    if let Some(index) = removed {
        list.remove(index);
    }
    list.problems(ui, None);
    let shown = if drafts.is_empty() {
        "Add a condition…"
    } else {
        "And…"
    };
    let menu = format!("Add {}", name.to_lowercase());
    if let Some(subject) = widgets::choose(ui, &menu, shown, 150.0, subjects(vocabulary)) {
        list.add(Draft::default().about(subject, vocabulary));
    }
}

fn subjects(vocabulary: &Vocabulary) -> impl Iterator<Item = (&Subject, String)> {
    let usable = vocabulary.0.iter().filter(|(_, term)| !term.is_ambiguous);
    usable.map(|(subject, _)| (subject, subject.words()))
}

struct Line<'a> {
    list: &'a mut dyn ConditionList,
    index: usize,
    vocabulary: &'a Vocabulary,
    draft: &'a Draft,
    name: String,
}

impl<'a> Line<'a> {
    /// Gives whether it is to be removed.
    fn show(&mut self, ui: &mut Ui) -> bool {
        ui.spacing_mut().item_spacing = egui::vec2(SPACING, SPACING);
        let room = ui.available_width();
        let is_list = self.draft.op.is_some_and(Op::takes_a_list);
        let columns = if room < ONE_LINE { 2.0 } else { 3.0 };
        let width = ((room - REMOVE_BUTTON) / columns - SPACING).min(180.0);
        let is_one_line = room >= ONE_LINE && !is_list;
        let menus = ui.horizontal(|ui| {
            self.subject_menu(ui, width);
            self.test_menu(ui, width);
            if is_one_line {
                self.operand(ui, width);
            }
            widgets::icon_button(ui, Icon::X, &format!("Remove {}", self.name), Ok(()))
        });
        if !is_one_line {
            self.operand(ui, width * 2.0 + SPACING);
            ui.add_space(2.0 * SPACING);
        }
        self.list.problems(ui, Some(self.index));
        menus.inner
    }

    fn allows(&self, draft: &Draft, op: Op, other: Option<&Subject>) -> bool {
        let subject = draft.subject.as_ref();
        subject.is_none_or(|subject| self.list.allows(subject, op, other))
    }

    fn subject_menu(&mut self, ui: &mut Ui, width: f32) {
        let shown = self.draft.subject.as_ref().map(Subject::words);
        let name = format!("{} subject", self.name);
        let shown = shown.unwrap_or_default();
        let options = subjects(self.vocabulary);
        let Some(subject) = widgets::choose(ui, &name, &shown, width, options) else {
            return;
        };
        let mut moved = self.draft.about(subject, self.vocabulary);
        if moved
            .op
            .is_some_and(|op| !self.allows(&moved, op, moved.other.as_ref()))
        {
            moved = Draft::default().about(subject, self.vocabulary);
        }
        self.list.replace(self.index, moved);
    }

    /// What the subject can be compared with by this test.
    fn peers(&self, op: Op) -> Vec<&'a Subject> {
        if op.takes_a_list() || op.takes_nothing() {
            return Vec::new();
        }
        let peers = self.draft.peers(self.vocabulary);
        peers
            .filter(|peer| self.allows(self.draft, op, Some(peer)))
            .collect()
    }

    /// The other subject, if it is the only one that there could be. It is then worded as a part of the test.
    fn only_peer(&self) -> Option<&'a Subject> {
        let other = self.draft.other.as_ref()?;
        (self.peers(self.draft.op?) == [other]).then_some(other)
    }

    fn test_menu(&mut self, ui: &mut Ui, width: f32) {
        let kind = self.draft.kind(self.vocabulary);
        let ops = || Op::VARIANTS.iter().copied().filter(|op| op.suits(kind));
        let with_value = ops().filter(|op| self.allows(self.draft, *op, None));
        let mut options: Vec<_> = with_value
            .map(|op| ((op, None), op.words(kind).to_owned()))
            .collect();
        for op in ops() {
            let peers = self.peers(op);
            // A name in a param is nearly always compared with the actor's.
            let Some(likeliest) = peers.iter().min_by_key(|it| ***it != Subject::Actor) else {
                continue;
            };
            let other = self.draft.other.as_ref().unwrap_or(likeliest);
            let words = match peers[..] {
                [only] if only == other => only.words(),
                _ => "another field…".into(),
            };
            options.push(((op, Some(other)), format!("{} {words}", op.words(kind))));
        }
        let mut shown = self.draft.op.map_or("", |op| op.words(kind)).to_owned();
        if let Some(peer) = self.only_peer() {
            shown = format!("{shown} {}", peer.words());
        }
        let name = format!("{} test", self.name);
        if let Some((op, other)) = widgets::choose(ui, &name, &shown, width, options) {
            let tested = self.draft.tested_by(op, other, self.vocabulary);
            self.list.replace(self.index, tested);
        }
    }

    fn operand(&mut self, ui: &mut Ui, width: f32) {
        if self.draft.op.is_some_and(Op::takes_nothing) || self.only_peer().is_some() {
            return;
        }
        let name = format!("{} value", self.name);
        let is_list = self.draft.op.is_some_and(Op::takes_a_list);
        match (&self.draft.other, self.draft.choices(self.vocabulary)) {
            (Some(other), _) if !is_list => self.other_menu(ui, other, width),
            (_, Some(choices)) if is_list => self.ticks(ui, &name, choices),
            (_, Some(choices)) => self.value_menu(ui, &name, choices, width),
            (_, None) => self.list.typed_value(ui, self.index, &name, width),
        }
    }

    fn other_menu(&mut self, ui: &mut Ui, other: &Subject, width: f32) {
        let name = format!("{} other field", self.name);
        let peers = self.peers(self.draft.op.unwrap_or(Op::Equal));
        let options = peers.into_iter().map(|peer| (peer, peer.words()));
        if let Some(peer) = widgets::choose(ui, &name, &other.words(), width, options) {
            let mut draft = self.draft.clone();
            draft.other = Some(peer.clone());
            self.list.replace(self.index, draft);
        }
    }

    fn value_menu(&mut self, ui: &mut Ui, name: &str, choices: Vec<Json>, width: f32) {
        let kind = self.draft.kind(self.vocabulary);
        let shown = value_words(&self.draft.value.clone().unwrap_or_default(), kind);
        let options = choices.iter().map(|it| (it, value_words(it, kind)));
        if let Some(value) = widgets::choose(ui, name, &shown, width, options) {
            self.set_value(value.clone());
        }
    }

    /// A listed value that is no longer a choice has a tick too, so that it can be taken out.
    fn ticks(&mut self, ui: &mut Ui, name: &str, mut choices: Vec<Json>) {
        let kind = self.draft.kind(self.vocabulary);
        let listed = self.draft.values();
        for value in listed {
            if !choices.contains(value) {
                choices.push(value.clone());
            }
        }
        ui.horizontal_wrapped(|ui| {
            ui.spacing_mut().item_spacing.x = 3.0 * SPACING;
            ui.style_mut().wrap_mode = Some(egui::TextWrapMode::Extend);
            for value in choices {
                let label = widgets::shortened(value_words(&value, kind), 20);
                let name = format!("{name}: {label}");
                if let Some(is_listed) =
                    widgets::checkbox(ui, label, &name, listed.contains(&value))
                {
                    let mut values = listed.to_vec();
                    values.retain(|it| *it != value);
                    if is_listed {
                        values.push(value);
                    }
                    self.set_value(values.into());
                }
            }
        });
    }

    fn set_value(&mut self, value: Json) {
        let mut draft = self.draft.clone();
        draft.value = Some(value);
        self.list.replace(self.index, draft);
    }
}
