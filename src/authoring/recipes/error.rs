//! Why a recipe cannot write its rule yet, in words that say what to do next.

use crate::condition::CellError;
use crate::condition::compile::Refusal;
use crate::engine::coerce::{Kind, LimitError};

#[derive(Clone, Debug, thiserror::Error)]
pub enum RecipeError {
    #[error("Choose an action.")]
    NoAction,
    #[error("{0} needs a {kind} param for this. Add one to the action first.", kind = .1.name())]
    NoParam(String, Kind),
    #[error("Type a limit, such as $50,000.")]
    NoLimit,
    #[error("{0}.")]
    AmbiguousLimit(#[from] LimitError),
    #[error(transparent)]
    Refused(#[from] Refusal),
    #[error(transparent)]
    Unreadable(#[from] CellError),
    #[error("Name a concept, without quotes.")]
    NoConcept,
    #[error("Type a threshold from 0 to under 1, such as 0.4.")]
    NoThreshold,
    #[error("This workspace has no roles yet. Add them under Roles.")]
    NoRoles,
    #[error("Type a limit for at least one role.")]
    NoTiers,
    #[error("{0}: {1}")]
    InTier(String, Box<RecipeError>),
}
