//! What differs from the version that the copy is compared with.

use crate::report::diff::Layout;
use crate::report::page::{Block, text};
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
    let layout = Layout {
        replay_on: Some(&review.snapshot),
        ..Layout::of(diff)
    };
    blocks.extend(layout.blocks());
    blocks
}
