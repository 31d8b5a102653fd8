//! A rule's conditions in words, each with whether the dry run's call meets it.

use egui::{RichText, Ui};

use crate::app::context::ViewContext;
use crate::app::theme::{Tone, palette};
use crate::app::widgets;
use crate::condition::conditions_words;

/// Gives false, and shows nothing, if conditions cannot say what the rule does.
pub fn show_in_words(ui: &mut Ui, context: &ViewContext, rule: &str, has_fired: bool) -> bool {
    let Some((read, result)) = context.table.latest().zip(context.dry_run.result()) else {
        return false;
    };
    let Some(row) = read.reading.row_named(rule) else {
        return false;
    };
    let line = |ui: &mut Ui, words: String| {
        widgets::text(ui, RichText::new(words).small().color(palette(ui).text));
    };
    for condition in &row.when {
        let mark = if condition.holds_in(&result.run) {
            "✓"
        } else {
            "✗"
        };
        let words = conditions_words(std::slice::from_ref(condition), &read.sheet.columns);
        line(ui, format!("{mark} {words}"));
    }
    if row.when.is_empty() {
        line(ui, "✓ any call".into());
    }
    let table = &read.reading.table;
    let first = table.row_for(&result.run).filter(|_| table.is_first_match);
    let is_row = table.rows.iter().any(|it| it.name == rule);
    let remark = match (row.fits(&result.run), has_fired, first) {
        (true, false, Some(first)) if is_row && table.rows[first].name != rule => {
            format!("Row {} fits first.", first + 1)
        }
        (false, true, _) => {
            "It applies all the same, since the server cannot read this call plainly.".into()
        }
        _ => return true,
    };
    widgets::text(
        ui,
        RichText::new(remark).small().color(Tone::Neutral.ink(ui)),
    );
    true
}
