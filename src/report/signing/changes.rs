//! The part of a change that the first page only counts.

use crate::report::diff::Layout;
use crate::report::page::Block;
use crate::service::Review;

pub fn lesser(review: &Review) -> Vec<Block> {
    let diffs = review.change.iter().map(|(_, diff)| diff);
    diffs
        .flat_map(|diff| Layout::of(diff).lesser_changes())
        .collect()
}
