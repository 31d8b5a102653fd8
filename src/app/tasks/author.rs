//! Asking a language model for a proposal.

use super::failure::Failure;
use crate::authoring::proposal::Proposal;
use crate::progress::Progress;
use crate::remote::author::{self, Chat};
pub use crate::remote::author::{Endpoint, HOW_TO_GET_A_MODEL};
use crate::service::Snapshot;

pub fn propose(
    endpoint: Endpoint,
    snapshot: &Snapshot,
    sentence: &str,
    progress: &Progress,
) -> Result<Proposal, Failure> {
    let chat = Chat::with(endpoint, Chat::PATIENCE)?;
    Ok(author::draft(&chat, snapshot, sentence, progress)?.proposal)
}
