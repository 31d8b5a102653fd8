//! What a push says of itself beforehand, in words.

use std::fmt;

use super::advice::{MOVES_LOCK_OUT_AGENTS, ROLES_LOCK_OUT_AGENTS};
use crate::analysis::scenario::{Mismatch, Trial};
use crate::document::DocKind;
use crate::report::scenarios::MismatchWords;
use crate::service::push::{Notice, Objections, Operation, PushPreview, Refusal, Step};
use crate::words::{count_of, list_of, one_line};

/// "rules, rbac and actions".
pub fn names(kinds: &[DocKind]) -> String {
    list_of(kinds.iter().map(|kind| kind.name()), "and")
}

pub trait PushPreviewWords {
    /// What a review leads with: a sentence for each scenario that fails.
    fn scenario_failures(&self) -> Vec<String>;

    /// What to ask after the user has agreed to send, if anything.
    fn second_question(&self) -> Option<String>;

    /// "Steps: replace rules, then delete rbac."
    fn steps_in_words(&self) -> String;

    /// For a push that has no steps.
    fn nothing_to_send(&self, target: &str) -> String;
}

impl PushPreviewWords for PushPreview {
    fn scenario_failures(&self) -> Vec<String> {
        let sentence = |trial: &Trial| {
            let failures: Vec<String> = trial.mismatches.iter().map(Mismatch::message).collect();
            one_line(&format!(
                "The scenario '{}' fails: {}.",
                trial.scenario.name,
                failures.join("; ")
            ))
        };
        self.failing_scenarios.iter().map(sentence).collect()
    }

    fn second_question(&self) -> Option<String> {
        let count = self.failing_scenarios.len();
        (count > 0).then(|| {
            format!(
                "{} will fail on the server. Send anyway?",
                count_of(count, "scenario")
            )
        })
    }

    fn steps_in_words(&self) -> String {
        let steps: Vec<String> = self.steps.iter().map(Step::to_string).collect();
        format!("Steps: {}.", steps.join(", then "))
    }

    fn nothing_to_send(&self, target: &str) -> String {
        match self.left_alone.as_slice() {
            [] => format!("Nothing to send: {target} already matches."),
            others => format!(
                "Nothing to send, but {target} keeps its own {}.",
                names(others)
            ),
        }
    }
}

impl fmt::Display for Step {
    fn fmt(&self, out: &mut fmt::Formatter) -> fmt::Result {
        let name = self.document.name();
        match self.operation {
            Operation::Replace => write!(out, "send {name}"),
            Operation::Delete => write!(out, "delete {name}"),
            Operation::Withdraw => write!(out, "withdraw some {name}"),
        }
    }
}

impl fmt::Display for Notice {
    fn fmt(&self, out: &mut fmt::Formatter) -> fmt::Result {
        out.write_str(&one_line(&match self {
            Self::Creates { workspace } => format!("The server has no workspace '{workspace}'. Pushing creates it."),
            Self::NeverSynced { documents } => format!(
                "This workspace was never pulled from here, so the server's {} may hold changes that you have not seen.",
                names(documents)
            ),
            Self::LeavesAlone { documents } => format!(
                "The server also holds {}, which this workspace lacks and the push leaves alone. Pull into a folder to get a copy.",
                names(documents)
            ),
            Self::MayEraseHiddenParts { document } => format!(
                "The server never shows {}. If it holds any that the {} being sent lacks, this push erases them.",
                match document {
                    DocKind::Rbac => "rebac grants or default_deny",
                    _ => "a machine's prop",
                },
                document.name()
            ),
            Self::Withdraws { actions } => format!(
                "No order of these documents was found in which the server is never looser than both before and after. \
                 So {} will be taken off the catalog first, and will answer 404 until the last step.",
                list_of(actions, "and")
            ),
            Self::LocksOut { .. } => "The role 'user' may invoke nothing. A stock login has that role and an API key has none, so both will be locked out.".into(),
            Self::LocksOutAgents => ROLES_LOCK_OUT_AGENTS.into(),
            Self::MovesLockOutAgents => MOVES_LOCK_OUT_AGENTS.into(),
            Self::Deletes { document } => format!("The server's {} document will be deleted.", document.name()),
            Self::Emptied => "The server no longer holds any document of this workspace. Pushing creates it again.".into(),
            Self::SkipsUnreadable { document } => format!(
                "The server answers 500 when asked for its {}, so that is neither compared nor sent. Give --replace-unreadable to overwrite it.",
                document.name()
            ),
            Self::ReplacesUnreadable { document } => format!(
                "The server answers 500 when asked for its {}, so that is overwritten unseen. \
                 The diff and the order of the steps leave it out, and an undo cannot bring it back.",
                document.name()
            ),
            Self::NotUnderstood { documents } => format!(
                "Gatewright would refuse the server's {}, so the diff may be wrong about what is live. Pull and check to see why.",
                names(documents)
            ),
            Self::OrderNotProved { actions } => format!(
                "For {}, it is not known whether the server stays as strict between two steps, since not every call \
                 could be compared. Push one document at a time, or get the similarity model if a rule needs it.",
                list_of(actions, "and")
            ),
        }))
    }
}

impl fmt::Display for Refusal {
    fn fmt(&self, out: &mut fmt::Formatter) -> fmt::Result {
        match self {
            Self::Errors => write!(out, "The workspace has errors. Mend them, then push again."),
            Self::Conflict { documents } => write!(
                out,
                "The server's {} changed since the last pull. Pull first, so that the change is not lost.",
                names(documents)
            ),
            Self::UndoConflict { documents } => write!(
                out,
                "The server's {} changed since the last push, and an undo would lose that change. Pull, edit and push instead.",
                names(documents)
            ),
            Self::Unreadable { documents } => write!(
                out,
                "The server answers 500 when asked for its {}, so what the push would do is not known. \
                 Try again, or give --replace-unreadable to overwrite that with your own copy.",
                names(documents)
            ),
            Self::Strict(objections) => write!(out, "--strict stops at {objections}."),
        }
    }
}

impl fmt::Display for Objections {
    fn fmt(&self, out: &mut fmt::Formatter) -> fmt::Result {
        let counts = [
            (self.failing_scenarios, "failing scenario"),
            (self.findings, "finding"),
            (self.warnings, "warning"),
        ];
        let present = counts.into_iter().filter(|(count, _)| *count > 0);
        out.write_str(&list_of(
            present.map(|(count, noun)| count_of(count, noun)),
            "and",
        ))
    }
}
