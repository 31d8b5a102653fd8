//! Completion of facts, verbs and concepts in the rule editor.

use egui::{Id, Key, Modifiers, Pos2, Ui};

use crate::app::parts::code_editor::word_at;
use crate::app::theme;
use crate::app::widgets;
use crate::engine::rules::{Fact, Policy, Span};

const CALLS: [(&str, &str); 5] = [
    ("reject(\"\")", "Stops the call"),
    ("flag(\"\")", "Lets it through, marked for review"),
    ("notify(\"\")", "Adds a note, and decides nothing"),
    (
        "sim(relation_type, \"\")",
        "A text's score against a concept",
    ),
    (
        "similar(relation_type, \"\")",
        "Whether that score is at least 0.4",
    ),
];

pub struct Completion {
    /// The bytes that a choice replaces.
    pub word: Span,
    options: Vec<(String, &'static str)>,
    selected: usize,
    /// The choice that was clicked.
    clicked: Option<usize>,
}

impl Completion {
    /// For the word that ends at `cursor`.
    pub fn at(text: &str, cursor: usize, policy: Option<&Policy>) -> Option<Self> {
        let word = word_at(text, cursor);
        let before = &text[text[..word.start].rfind('\n').map_or(0, |at| at + 1)..word.start];
        let typed = text[word.start..cursor].to_lowercase();
        let is_quoted = before.matches('"').count() % 2 == 1;
        let mut options: Vec<(String, &'static str)> = match is_quoted {
            true if before.contains("sim")
                && before.trim_end_matches('"').trim_end().ends_with(',') =>
            {
                policy?
                    .concepts
                    .iter()
                    .map(|concept| (concept.name.to_string(), "Concept"))
                    .collect()
            }
            // These are whole words already, and Enter after them must stay a new line.
            false
                if typed.len() >= 2
                    && !before.contains('#')
                    && !["is", "in", "or", "not", "and"].contains(&typed.as_str()) =>
            {
                Fact::ALL
                    .map(|fact| (fact.name(), fact.meaning()))
                    .into_iter()
                    .chain(CALLS)
                    .map(|(text, about)| (text.into(), about))
                    .collect()
            }
            _ => return None,
        };
        options.retain(|(option, _)| {
            option.to_lowercase().starts_with(&typed) && *option != text[word.clone()]
        });
        options.truncate(8);
        (!options.is_empty()).then_some(Self {
            word,
            options,
            selected: 0,
            clicked: None,
        })
    }

    /// Takes its keys before the editor sees them. Gives the accepted text, and how many bytes into it the cursor goes.
    pub fn accepted(&mut self, ui: &Ui) -> Option<(String, usize)> {
        let pressed = |key: Key| ui.input_mut(|input| input.consume_key(Modifiers::NONE, key));
        let step = usize::from(pressed(Key::ArrowDown))
            + usize::from(pressed(Key::ArrowUp)) * (self.options.len() - 1);
        self.selected = (self.selected + step) % self.options.len();
        let (text, _) = self.options.get(
            self.clicked
                .or((pressed(Key::Tab) || pressed(Key::Enter)).then_some(self.selected))?,
        )?;
        Some((
            text.clone(),
            text.find("\"\"").map_or(text.len(), |at| at + 1),
        ))
    }

    /// Gives whether the pointer is on it.
    pub fn show(&mut self, ui: &Ui, below: Pos2) -> bool {
        let list = |ui: &mut Ui| {
            ui.spacing_mut().item_spacing.y = 0.0;
            ui.set_width(260.0);
            for (index, (text, _)) in self.options.iter().enumerate() {
                let row = egui::Button::selectable(
                    index == self.selected,
                    egui::RichText::new(text).font(theme::mono()),
                )
                .sense(egui::Sense::CLICK);
                if ui
                    .add(row)
                    .accessible_name(format!("Complete to {text}"))
                    .clicked()
                {
                    self.clicked = Some(index);
                    ui.ctx().request_repaint();
                }
            }
            ui.add_space(4.0);
            widgets::hint(ui, self.options[self.selected].1);
        };
        let area = egui::Area::new(Id::unique("completion"))
            .order(egui::Order::Foreground)
            .fixed_pos(below);
        area.show(ui.ctx(), |ui| egui::Frame::popup(ui.style()).show(ui, list))
            .response
            .contains_pointer()
    }
}
