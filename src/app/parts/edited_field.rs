//! An edited field on one line, with only the words or numbers that changed standing out.

use std::sync::LazyLock;

use egui::text::LayoutJob;
use egui::{Stroke, TextFormat, Ui};
use regex::Regex;
use similar::{Algorithm, DiffTag};

use crate::app::theme::{self, Tone, palette};
use crate::app::widgets;
use crate::report::page::Edit;

/// Characters of a value that are compared and shown.
const LONGEST: usize = 1_500;

#[derive(Clone, Copy, Debug, PartialEq)]
enum Fate {
    Kept,
    Removed,
    Added,
}

pub fn edited_field(ui: &mut Ui, edit: &Edit) {
    let title = &edit.place;
    let values = edit.values.clone();
    ui.spacing_mut().item_spacing.y = 2.0;
    let [old, new] = values.map(|value| value.map(|it| widgets::shortened(it, LONGEST)));
    let (tone, word, whole) = match (old, new) {
        (Some(old), Some(new)) => {
            widgets::text(ui, widgets::strong(title));
            ui.label(marked(ui, &pieces(&old, &new)));
            if old == new {
                widgets::hint(
                    ui,
                    "It differs in a way that is not shown here. JSON has all of it.",
                );
            }
            return ui.add_space(8.0);
        }
        (None, new) => (Tone::Good, "Added", new),
        (old, None) => (Tone::Bad, "Removed", old),
    };
    ui.horizontal(|ui| {
        widgets::badge(ui, tone, word);
        widgets::line(ui, widgets::strong(title));
    });
    ui.label(marked(ui, &[(Fate::Kept, whole.unwrap_or_default())]));
    ui.add_space(8.0);
}

/// A number stays in one piece, so that 0.15 against 0.2 does not read as 15 against 2.
fn tokens(text: &str) -> Vec<&str> {
    static TOKEN: LazyLock<Regex> = LazyLock::new(|| {
        Regex::new(r"(?s)-?\$?\d+(?:[.,_]\d+)*|\w+|[<>=!]+|.").expect("a valid pattern")
    });
    TOKEN.find_iter(text).map(|found| found.as_str()).collect()
}

fn pieces(old: &str, new: &str) -> Vec<(Fate, String)> {
    let old = tokens(old);
    let new = tokens(new);
    let mut pieces = Vec::new();
    for step in similar::capture_diff_slices(Algorithm::Patience, &old, &new) {
        let (tag, before, after) = step.as_tag_tuple();
        let before = old[before].concat();
        let after = new[after].concat();
        match tag {
            DiffTag::Equal => pieces.push((Fate::Kept, after)),
            _ => pieces.extend([(Fate::Removed, before), (Fate::Added, after)]),
        }
    }
    pieces.retain(|(_, text)| !text.is_empty());
    pieces
}

fn marked(ui: &Ui, pieces: &[(Fate, String)]) -> LayoutJob {
    let colors = palette(ui);
    let mut job = LayoutJob::default();
    let mut last = Fate::Kept;
    let kept = TextFormat::simple(theme::body(), colors.soft);
    for (fate, text) in pieces {
        if (last, *fate) == (Fate::Removed, Fate::Added) {
            job.append(" → ", 0.0, kept.clone());
        }
        let format = match fate {
            Fate::Kept => kept.clone(),
            Fate::Removed => TextFormat {
                background: colors.bad.wash,
                strikethrough: Stroke::new(1.0, colors.bad.ink),
                ..TextFormat::simple(theme::body(), colors.bad.ink)
            },
            Fate::Added => TextFormat {
                background: colors.good.wash,
                ..TextFormat::simple(theme::bold(13.0), colors.good.ink)
            },
        };
        job.append(text, 0.0, format);
        last = *fate;
    }
    job
}

#[cfg(test)]
mod tests {
    use super::Fate::{Added, Kept, Removed};
    use super::pieces;

    #[test]
    fn only_the_changed_number_is_marked_and_all_of_it() {
        let expected = [
            (Kept, "€ percent > "),
            (Removed, "0.15"),
            (Added, "0.2"),
            (Kept, " and x"),
        ];
        assert_eq!(
            pieces("€ percent > 0.15 and x", "€ percent > 0.2 and x"),
            expected.map(|(fate, text)| (fate, text.to_owned()))
        );
    }
}
