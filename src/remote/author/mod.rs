//! The plain-English author: a language model proposes, our own checks answer, and it may mend what they find.

mod chat;
#[cfg(test)]
pub mod tests;

pub use chat::{Chat, ChatError, Endpoint, HOW_TO_GET_A_MODEL};

use crate::authoring::proposal::Proposal;
use crate::limits;
use crate::progress::Progress;
use crate::report::prompt;
use crate::report::trial::reservation_words;
use crate::service::{Objection, Snapshot, Trial};
use chat::Message;

/// In every case nothing was changed.
#[derive(Debug, thiserror::Error)]
pub enum DraftError {
    #[error(transparent)]
    Chat(#[from] ChatError),
    #[error("Say what should change, such as \"Refunds over $500 need review\".")]
    NoSentence,
    #[error("The language model gave no usable proposal in {} tries. {last_fault}", limits::MODEL_REPAIRS + 1)]
    Unusable { last_fault: String },
    /// The model asked a question, or said why no rule can do this.
    #[error("{0}")]
    NoProposal(String),
    #[error("Cancelled")]
    Cancelled,
}

pub struct Drafted {
    pub trial: Trial,
    /// How many replies it took.
    pub replies: usize,
}

/// The first proposal that passes its checks, or else the one that fails the fewest, with what is wrong with it.
pub fn draft(
    chat: &Chat,
    snapshot: &Snapshot,
    sentence: &str,
    progress: &Progress,
) -> Result<Drafted, DraftError> {
    if sentence.trim().is_empty() {
        return Err(DraftError::NoSentence);
    }
    let (workspace, schema) = (&snapshot.workspace, Proposal::schema());
    let (example_request, example_reply) = prompt::worked_example();
    let mut messages = vec![
        Message::System(prompt::INSTRUCTIONS.into()),
        Message::User(example_request),
        Message::Assistant(example_reply),
        Message::User(prompt::request(snapshot, sentence)),
    ];
    let mut best: Option<Drafted> = None;
    let mut last_fault = String::new();
    for replies in 1..=limits::MODEL_REPAIRS + 1 {
        let reply = chat.complete(&messages, &schema, progress);
        if progress.is_cancelled() {
            return Err(DraftError::Cancelled);
        }
        let reply = match reply {
            Ok(reply) => reply,
            // A repair that fails should not cost the author the proposal before it.
            Err(_) if best.is_some() => break,
            Err(error) => return Err(error.into()),
        };
        let proposal = Proposal::in_reply(&reply);
        if let Ok(proposal) = &proposal {
            if proposal.is_empty()
                && let Some(words) = reservation_words(proposal)
            {
                return Err(DraftError::NoProposal(words));
            }
            // The model has heard the objections, and stands by it.
            if best
                .as_ref()
                .is_some_and(|it| it.trial.proposal == *proposal)
            {
                break;
            }
        }
        let tried = proposal.and_then(|it| snapshot.try_change(&it, progress));
        if progress.is_cancelled() {
            return Err(DraftError::Cancelled);
        }
        let faults = match tried {
            Ok(trial) => {
                let faults = faults_to_mend(&trial);
                if best
                    .as_ref()
                    .is_none_or(|it| faults.len() <= faults_to_mend(&it.trial).len())
                {
                    best = Some(Drafted { trial, replies });
                }
                faults
            }
            Err(error) => {
                // Prose in place of a proposal is often the model's way of declining.
                let said = (!reply.contains('{')).then(|| chat.quoted(&reply));
                last_fault = format!("{error}{}", said.unwrap_or_default());
                vec![error.to_string()]
            }
        };
        if faults.is_empty() {
            break;
        }
        messages.extend([
            Message::Assistant(reply),
            Message::User(prompt::repair(workspace, &faults)),
        ]);
    }
    best.ok_or(DraftError::Unusable { last_fault })
}

/// To object that a model left something out would press it to invent a way.
fn faults_to_mend(trial: &Trial) -> Vec<String> {
    let objections = trial.objections();
    let faults = objections
        .iter()
        .filter(|it| !matches!(it, Objection::Incomplete(_)));
    faults.map(ToString::to_string).collect()
}
