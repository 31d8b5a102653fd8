//! Conditions that are in a document, where each choice and keystroke is an edit.

use egui::{Id, Ui};

use super::draft::{Draft, first_value};
use super::editor::{self, ConditionList};
use super::{example, number_complaint, show_complaint};
use crate::app::context::ViewContext;
use crate::app::widgets::{self, Icon};
use crate::condition::{Op, Subject, Vocabulary};
use crate::document::{Edit, Node, Pointer};
use crate::engine::coerce::Kind;

/// `name` is what a screen reader calls each, such as "Condition".
pub fn edit_conditions(
    ui: &mut Ui,
    context: &ViewContext,
    list: &Pointer,
    vocabulary: &Vocabulary,
    name: &str,
) {
    let mut list = InDocument {
        context,
        list,
        vocabulary,
    };
    editor::show(ui, &mut list, vocabulary, name);
}

struct InDocument<'a> {
    context: &'a ViewContext<'a>,
    list: &'a Pointer,
    vocabulary: &'a Vocabulary,
}

impl ConditionList for InDocument<'_> {
    fn drafts(&self) -> Vec<(Id, Draft)> {
        let items = self.context.documents().items(self.list).into_iter();
        items
            .map(|(at, node)| (self.context.id(&at), Draft::read(node)))
            .collect()
    }

    fn add(&mut self, draft: Draft) {
        let draft = draft.with_valid_value(self.vocabulary);
        self.context.append(self.list, draft.to_json());
    }

    /// Key by key, so that a comment in the condition stays.
    fn replace(&mut self, index: usize, draft: Draft) {
        let at = self.list.index(index);
        let json = draft.with_valid_value(self.vocabulary).to_json();
        let edit = |key| match json.get(key) {
            Some(value) => Edit::Set(at.key(key), value.clone()),
            None => Edit::Remove(at.key(key)),
        };
        self.context
            .edit(["subject", "op", "value", "other"].map(edit));
    }

    fn remove(&mut self, index: usize) {
        self.context.edit([Edit::Remove(self.list.index(index))]);
    }

    fn allows(&self, _: &Subject, _: Op, _: Option<&Subject>) -> bool {
        true
    }

    fn typed_value(&mut self, ui: &mut Ui, index: usize, name: &str, width: f32) {
        let draft = self.draft(index);
        let at = self.list.index(index).key("value");
        if draft.op.is_some_and(Op::takes_a_list) {
            self.fields(ui, &at, &draft, name);
        } else {
            self.field(ui, &at, draft.kind(self.vocabulary), name, width);
        }
    }

    fn problems(&self, ui: &mut Ui, index: Option<usize>) {
        let context = self.context;
        let Some(index) = index else {
            return context.problems(ui, self.list);
        };
        let draft = self.draft(index);
        let at = self.list.index(index);
        context.problems_of(ui, &at, &["subject", "op", "other"]);
        let items = context.documents().items(&at.key("value"));
        let mut places: Vec<Pointer> = items.into_iter().map(|(at, _)| at).collect();
        if places.is_empty() {
            places.push(at.key("value"));
        }
        match places.iter().find_map(|at| self.half_typed(&draft, at)) {
            // The file's own complaint is about quotes, which nobody typed here.
            Some(complaint) => show_complaint(ui, complaint),
            None => (places.iter().chain([&at])).for_each(|at| context.problems(ui, at)),
        }
    }
}

impl InDocument<'_> {
    fn draft(&self, index: usize) -> Draft {
        let node = self.context.documents().get(&self.list.index(index));
        node.map(Draft::read).unwrap_or_default()
    }

    fn field(&self, ui: &mut Ui, at: &Pointer, kind: Kind, name: &str, width: f32) {
        let field = self
            .context
            .field(at, name)
            .width(width)
            .hint(example(kind));
        if kind.is_numeric() {
            field.number(ui, kind);
        } else {
            let at = at.clone();
            (field.prose()).custom(ui, move |_, text| [Edit::set(at, text)].into());
        }
    }

    fn fields(&self, ui: &mut Ui, list: &Pointer, draft: &Draft, name: &str) {
        const WIDTH: f32 = 104.0;
        let context = self.context;
        let items = context.documents().items(list);
        let removable = widgets::enabled_if(items.len() > 1, "The list needs one value.");
        ui.horizontal_wrapped(|ui| {
            let size = egui::vec2(WIDTH + 26.0, ui.spacing().interact_size.y);
            for (position, (at, _)) in items.iter().enumerate() {
                let name = format!("{name} {}", position + 1);
                ui.allocate_ui(size, |ui| {
                    ui.spacing_mut().item_spacing.x = 0.0;
                    self.field(ui, at, draft.kind(self.vocabulary), &name, WIDTH);
                    if widgets::icon_button(ui, Icon::Minus, &format!("Remove {name}"), removable) {
                        context.edit([Edit::Remove(at.clone())]);
                    }
                });
            }
            if widgets::icon_button(ui, Icon::Plus, &format!("Add {name}"), Ok(())) {
                context.append(list, first_value(draft.term(self.vocabulary)));
            }
        });
    }

    fn half_typed(&self, draft: &Draft, at: &Pointer) -> Option<String> {
        let kind = draft.kind(self.vocabulary);
        let takes_a_value = draft.other.is_none() && !draft.op?.takes_nothing();
        if !kind.is_numeric() || !takes_a_value {
            return None;
        }
        let written = self.context.documents().get(at);
        let text = written.map_or(Some(""), Node::as_str)?;
        Some(number_complaint(kind, &kind.parse_limit(text).err()?))
    }
}
