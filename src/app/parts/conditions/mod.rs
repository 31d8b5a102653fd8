//! A list of conditions in a document, each built from menus: a subject, a test, and a value or another subject.

mod clauses;
mod draft;
mod operand;

use egui::Ui;
use strum::VariantArray;

pub use self::clauses::{Clauses, show_preview};
use self::draft::Draft;
pub use self::operand::{example, number_complaint, show_complaint};
use crate::app::context::ViewContext;
use crate::app::widgets::{self, Icon};
use crate::condition::{Op, Subject, Vocabulary};
use crate::document::{Edit, Pointer};

/// With less room than this, the value goes on a line of its own.
const ONE_LINE: f32 = 420.0;
const REMOVE_BUTTON: f32 = 28.0;
const SPACING: f32 = 4.0;

/// `name` is what a screen reader calls each, such as "Condition".
pub fn edit_conditions(
    ui: &mut Ui,
    context: &ViewContext,
    list: &Pointer,
    vocabulary: &Vocabulary,
    name: &str,
) {
    let items = context.documents().items(list);
    for (position, (at, node)) in items.iter().enumerate() {
        let row = Row {
            context,
            at,
            vocabulary,
            draft: Draft::read(node),
            name: format!("{name} {}", position + 1),
        };
        ui.push_id(context.id(at), |ui| row.show(ui));
    }
    context.problems(ui, list);
    let shown = match items.is_empty() {
        true => "Add a condition…",
        false => "And…",
    };
    let menu = format!("Add {}", name.to_lowercase());
    if let Some(subject) = widgets::choose(ui, &menu, shown, 150.0, subjects(vocabulary)) {
        let condition = Draft::default().about(subject, vocabulary);
        context.append(list, condition.to_json());
    }
}

fn subjects(vocabulary: &Vocabulary) -> impl Iterator<Item = (&Subject, String)> {
    let usable = vocabulary.0.iter().filter(|(_, term)| !term.is_ambiguous);
    usable.map(|(subject, _)| (subject, subject.words()))
}

struct Row<'a> {
    context: &'a ViewContext<'a>,
    at: &'a Pointer,
    vocabulary: &'a Vocabulary,
    draft: Draft,
    name: String,
}

impl Row<'_> {
    fn show(&self, ui: &mut Ui) {
        ui.spacing_mut().item_spacing = egui::vec2(SPACING, SPACING);
        let room = ui.available_width();
        let is_list = self.draft.op.is_some_and(Op::takes_a_list);
        let columns = if room < ONE_LINE { 2.0 } else { 3.0 };
        let width = ((room - REMOVE_BUTTON) / columns - SPACING).min(180.0);
        let is_one_line = room >= ONE_LINE && !is_list;
        ui.horizontal(|ui| {
            self.subject_menu(ui, width);
            self.test_menu(ui, width);
            if is_one_line {
                self.operand(ui, width);
            }
            if widgets::icon_button(ui, Icon::X, &format!("Remove {}", self.name), Ok(())) {
                self.context.edit([Edit::Remove(self.at.clone())]);
            }
        });
        if !is_one_line {
            self.operand(ui, width * 2.0 + SPACING);
            ui.add_space(2.0 * SPACING);
        }
        self.problems(ui);
    }

    fn subject_menu(&self, ui: &mut Ui, width: f32) {
        let shown = self.draft.subject.as_ref().map(Subject::words);
        let (name, shown) = (format!("{} subject", self.name), shown.unwrap_or_default());
        if let Some(subject) = widgets::choose(ui, &name, &shown, width, subjects(self.vocabulary))
        {
            self.replace(&self.draft.about(subject, self.vocabulary));
        }
    }

    fn test_menu(&self, ui: &mut Ui, width: f32) {
        let kind = self.draft.kind(self.vocabulary);
        let ops = || Op::VARIANTS.iter().copied().filter(|op| op.suits(kind));
        let with_value = ops().map(|op| ((op, None), op.words(kind).to_owned()));
        // A name in a param is nearly always compared with the actor's.
        let likeliest = (self.draft.peers(self.vocabulary)).min_by_key(|it| **it != Subject::Actor);
        let other = self.draft.other.as_ref().or(likeliest);
        let with_other = ops()
            .filter(|op| other.is_some() && !op.takes_a_list() && !op.takes_nothing())
            .map(|op| ((op, other), format!("{} another field…", op.words(kind))));
        let shown = self.draft.op.map_or("", |op| op.words(kind));
        let (name, options) = (format!("{} test", self.name), with_value.chain(with_other));
        if let Some((op, other)) = widgets::choose(ui, &name, shown, width, options) {
            self.replace(&self.draft.tested_by(op, other, self.vocabulary));
        }
    }

    /// Key by key, so that a comment in the condition stays.
    fn replace(&self, draft: &Draft) {
        let json = draft.to_json();
        let edit = |key| match json.get(key) {
            Some(value) => Edit::Set(self.at.key(key), value.clone()),
            None => Edit::Remove(self.at.key(key)),
        };
        self.context
            .edit(["subject", "op", "value", "other"].map(edit));
    }
}
