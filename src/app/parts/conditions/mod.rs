//! The editor for a list of conditions, and the two kinds of list that it edits: a guarantee's, which is in a
//! document, and a rule's, which is in a form until the rule is written.

mod clauses;
mod draft;
mod editor;
mod in_document;

use egui::{RichText, Ui};

pub use self::clauses::{Clauses, show_preview};
pub use self::in_document::edit_conditions;
use crate::app::theme::Tone;
use crate::app::widgets::{self, Icon};
use crate::engine::coerce::{Kind, LimitError};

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
