//! What differs from the version that the copy is compared with.

use super::results::{replayed, unproved};
use crate::analysis::diff::{Change, FieldEdit, Note};
use crate::report::page::{Block, Text, Tone, badge, text};
use crate::service::Review;

pub fn blocks(review: &Review) -> Vec<Block> {
    let Some((baseline, diff)) = &review.change else {
        return Vec::new();
    };
    let introduction = format!(
        "This compares the policy with {}. A change is looser if a call is now treated more leniently than before.",
        baseline.name
    );
    let fingerprint = format!(
        "That version's fingerprint is {}.",
        baseline.source.fingerprint()
    );
    let mut blocks = vec![Block::Paragraph(text(introduction).details([fingerprint]))];
    let change = |(line, change): (String, &Change)| {
        let direction = match change.direction() {
            std::cmp::Ordering::Less => badge(Tone::Warning, "Looser"),
            std::cmp::Ordering::Equal => badge(Tone::Neutral, "Different"),
            std::cmp::Ordering::Greater => badge(Tone::Neutral, "Stricter"),
        };
        let example = replayed(review, &change.witness);
        vec![
            direction,
            text(line).details(change.aside()).details(example),
        ]
    };
    blocks.extend(Block::table(
        &["Direction", "Calls whose verdict changes"],
        diff.lines().into_iter().map(change),
    ));
    blocks.extend(diff.proof().map(Block::paragraph));
    blocks.extend(unproved("Other verdicts may change too.", diff.caveats()));
    if !diff.notes.is_empty() {
        let note = |note: &Note| {
            let (tone, word) = if note.is_warning() {
                (Tone::Warning, "Warning")
            } else {
                (Tone::Neutral, "Note")
            };
            vec![
                badge(tone, word),
                text(note.message()).details(replayed(review, note.witness())),
            ]
        };
        blocks.push(Block::Subheading("Other effects"));
        blocks.extend(Block::table(
            &["Kind", "Effect"],
            diff.notes.iter().map(note),
        ));
    }
    if !diff.fields.is_empty() {
        blocks.push(Block::Subheading("Edits to the files"));
        blocks.extend(Block::table(
            &["Where", "Before", "After"],
            diff.fields.iter().map(field),
        ));
    }
    blocks
}

fn field(edit: &FieldEdit) -> Vec<Text> {
    let [old, new] = edit.in_words().map(|value| {
        let mut lines = value.as_deref().unwrap_or("(not there)").lines();
        text(lines.next().unwrap_or_default()).details(lines.map(str::trim_start))
    });
    vec![text(edit.place_in_words()), old, new]
}
