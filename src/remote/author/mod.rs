//! The plain-English author: a language model proposes, our own checks answer, and it may mend what they find.

mod chat;
#[cfg(test)]
pub mod tests;

pub use chat::{Chat, ChatError, Endpoint, HOW_TO_GET_A_MODEL};

use crate::authoring::proposal::Proposal;
use crate::limits;
use crate::progress::Progress;
use crate::report::prompt;
use crate::report::trial::TrialWords;
use crate::service::{Snapshot, Trial};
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
    #[error("Cancelled")]
    Cancelled,
}

pub struct Drafted {
    pub proposal: Proposal,
    pub trial: Trial,
    /// How many replies it took.
    pub replies: usize,
}

/// The first proposal that passes its checks, or else the last that compiles, with what is wrong with it.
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
    let (mut last_compiled, mut last_fault) = (None, String::new());
    for replies in 1..=limits::MODEL_REPAIRS + 1 {
        let reply = match chat.complete(&messages, &schema) {
            Ok(reply) => reply,
            // A repair that runs on and on should not cost the author the proposal before it.
            Err(ChatError::CutOff) if last_compiled.is_some() => break,
            Err(error) => return Err(error.into()),
        };
        let tried = Proposal::in_reply(&reply)
            .and_then(|proposal| Ok((snapshot.try_change(&proposal, progress)?, proposal)));
        if progress.is_cancelled() {
            return Err(DraftError::Cancelled);
        }
        let faults = match tried {
            Ok((trial, proposal)) => {
                let faults = trial.objection_sentences();
                last_compiled = Some(Drafted {
                    proposal,
                    trial,
                    replies,
                });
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
    last_compiled.ok_or(DraftError::Unusable { last_fault })
}
