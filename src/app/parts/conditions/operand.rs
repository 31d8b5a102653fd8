//! What a condition's subject is compared with, in the subject's own units, and what is wrong with it.

use egui::{RichText, Ui};

use super::Row;
use super::draft::first_value;
use crate::app::theme::Tone;
use crate::app::widgets::{self, Icon};
use crate::condition::Op;
use crate::document::{Edit, Json, Node, Pointer};
use crate::engine::coerce::{Kind, LimitError};
use crate::report::condition::value_words;

impl Row<'_> {
    pub(super) fn operand(&self, ui: &mut Ui, width: f32) {
        let (at, name) = (self.at.key("value"), format!("{} value", self.name));
        match (self.draft.op, &self.draft.other) {
            (Some(op), _) if op.takes_nothing() => {}
            (Some(op), _) if op.takes_a_list() => self.values(ui, &at, &name),
            (_, Some(other)) => {
                let peers = self.draft.peers(self.vocabulary);
                let name = format!("{} other field", self.name);
                let options = peers.map(|peer| (peer, peer.words()));
                if let Some(peer) = widgets::choose(ui, &name, &other.words(), width, options) {
                    let edit = Edit::set(self.at.key("other"), peer.to_string());
                    self.context.edit([edit]);
                }
            }
            (_, None) => self.value(ui, &at, &name, width),
        }
    }

    /// Every value that there is to choose from, unless one is to be typed.
    fn choices(&self) -> Option<Vec<Json>> {
        let is_partial = matches!(self.draft.op, Some(Op::Contains | Op::StartsWith));
        match self.draft.kind(self.vocabulary) {
            Kind::Boolean => Some(vec![true.into(), false.into()]),
            Kind::Enum if !is_partial => {
                let values = &self.draft.term(self.vocabulary)?.values;
                Some(values.iter().map(|value| value.as_str().into()).collect())
            }
            _ => None,
        }
    }

    fn value(&self, ui: &mut Ui, at: &Pointer, name: &str, width: f32) {
        let (context, kind) = (self.context, self.draft.kind(self.vocabulary));
        if let Some(choices) = self.choices() {
            let written = context.documents().get(at).map(Node::to_json);
            let shown = value_words(&written.unwrap_or_default(), kind);
            let options = choices.iter().map(|it| (it, value_words(it, kind)));
            if let Some(value) = widgets::choose(ui, name, &shown, width, options) {
                context.edit([Edit::Set(at.clone(), value.clone())]);
            }
            return;
        }
        let field = context.field(at, name).width(width).hint(example(kind));
        if kind.is_numeric() {
            field.number(ui, kind);
        } else {
            let at = at.clone();
            (field.prose()).custom(ui, move |_, text| [Edit::set(at, text)].into());
        }
    }

    fn values(&self, ui: &mut Ui, list: &Pointer, name: &str) {
        const WIDTH: f32 = 104.0;
        let context = self.context;
        let items = context.documents().items(list);
        let removable = widgets::enabled_if(items.len() > 1, "The list needs one value.");
        ui.horizontal_wrapped(|ui| {
            for (position, (at, _)) in items.iter().enumerate() {
                let name = format!("{name} {}", position + 1);
                ui.allocate_ui(
                    egui::vec2(WIDTH + 26.0, ui.spacing().interact_size.y),
                    |ui| {
                        ui.spacing_mut().item_spacing.x = 0.0;
                        self.value(ui, at, &name, WIDTH);
                        if widgets::icon_button(
                            ui,
                            Icon::Minus,
                            &format!("Remove {name}"),
                            removable,
                        ) {
                            context.edit([Edit::Remove(at.clone())]);
                        }
                    },
                );
            }
            if widgets::icon_button(ui, Icon::Plus, &format!("Add {name}"), Ok(())) {
                let is_new = |it: &Json| items.iter().all(|(_, node)| node.to_json() != *it);
                let unlisted = self.choices().into_iter().flatten().find(is_new);
                let term = self.draft.term(self.vocabulary);
                context.append(list, unlisted.unwrap_or_else(|| first_value(term)));
            }
        });
    }

    pub(super) fn problems(&self, ui: &mut Ui) {
        let (context, value) = (self.context, self.at.key("value"));
        context.problems_of(ui, self.at, &["subject", "op", "other"]);
        let items = context.documents().items(&value);
        let mut places: Vec<Pointer> = items.into_iter().map(|(at, _)| at).collect();
        if places.is_empty() {
            places.push(value);
        }
        match places.iter().find_map(|at| self.half_typed(at)) {
            // The file's own complaint is about quotes, which nobody typed here.
            Some(complaint) => show_complaint(ui, complaint),
            None => (places.iter().chain([self.at])).for_each(|at| context.problems(ui, at)),
        }
    }

    fn half_typed(&self, at: &Pointer) -> Option<String> {
        let kind = self.draft.kind(self.vocabulary);
        let takes_a_value = self.draft.other.is_none() && !self.draft.op?.takes_nothing();
        if !kind.is_numeric() || !takes_a_value {
            return None;
        }
        let written = self.context.documents().get(at);
        let text = written.map_or(Some(""), Node::as_str)?;
        Some(number_complaint(kind, &kind.parse_limit(text).err()?))
    }
}

/// How a value of this kind is typed.
pub fn example(kind: Kind) -> &'static str {
    match kind {
        Kind::Money => "$10,000",
        Kind::Percent => "15%",
        Kind::Integer => "3",
        Kind::Float => "2.5",
        Kind::Date => "2026-03-01",
        Kind::String | Kind::Text | Kind::Enum | Kind::Boolean => "",
    }
}

pub fn number_complaint(kind: Kind, error: &LimitError) -> String {
    match error {
        LimitError::NotANumber => format!("Type a number, such as {}.", example(kind)),
        LimitError::Ambiguous(readings) => format!("{readings}."),
    }
}

pub fn show_complaint(ui: &mut Ui, complaint: String) {
    let words = RichText::new(complaint).color(Tone::Bad.ink(ui));
    widgets::note(ui, Tone::Bad, Icon::CircleX, words);
}
