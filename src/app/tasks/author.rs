//! Asking a language model for a proposal.

use super::failure::Failure;
use crate::authoring::proposal::Proposal;
use crate::progress::Progress;
use crate::remote::author::{self, Chat, DraftError};
pub use crate::remote::author::{Endpoint, HOW_TO_GET_A_MODEL};
use crate::service::Snapshot;

pub enum Answer {
    Proposal(Proposal),
    /// A question, or why no rule can do what was asked.
    Words(String),
}

pub fn propose(
    endpoint: Endpoint,
    snapshot: &Snapshot,
    sentence: &str,
    progress: &Progress,
) -> Result<Answer, Failure> {
    let chat = Chat::with(endpoint, Chat::PATIENCE)?;
    match author::draft(&chat, snapshot, sentence, progress) {
        Err(DraftError::NoProposal(words)) => Ok(Answer::Words(words)),
        drafted => Ok(Answer::Proposal(drafted?.trial.proposal)),
    }
}
