//! What the server cannot be made to do, and the nearest thing that it can.

use crate::condition::{Fault, Op, Subject};
use crate::engine::coerce::Kind;
use crate::words::list_of;

/// It prints as the cause and then the offer. Whoever shows it adds the place.
#[derive(Clone, Debug, PartialEq, thiserror::Error)]
#[error("{why}{}", why.offer().map(|offer| format!(" {offer}")).unwrap_or_default())]
pub struct Refusal {
    /// The row's position among those that were given.
    pub row: Option<usize>,
    /// The column at fault.
    pub subject: Option<Subject>,
    pub why: Why,
}

#[derive(Clone, Debug, PartialEq, thiserror::Error)]
pub enum Why {
    /// An action, a param or a value that the catalog does not have.
    #[error(transparent)]
    Unknown(Fault),
    #[error("'{}' with this value cannot be asked of {name}, which is of kind {}.", op.name(), kind.name())]
    Unsuited { name: String, op: Op, kind: Kind },
    #[error("A number near {} has more digits than a rule can compare exactly. Round it, or if it is an id, make the param a string.", kind.show(*limit))]
    LimitTooLong { kind: Kind, limit: f64 },
    #[error("The server does not show rules the caller's role.")]
    Role,
    #[error("The server does not show rules the state of an object.")]
    State,
    #[error(
        "In the text that rules read, {0} cannot be told from another name or value of this action."
    )]
    Confusable(String),
    #[error("Rules cannot tell whether {0} was given, since another free text could pose as it.")]
    Crowded(String),
    #[error(
        "With the rows that it must give way to, this rule is longer than {} bytes.",
        crate::limits::EXPRESSION_BYTES
    )]
    TooLong,
    #[error("The rules document cannot be read, so no rule can be added to it.")]
    UnreadableRules,
    #[error("This row is unfinished. Mend it in its table, and it comes on.")]
    Unfinished,
    #[error(
        "The row '{0}' no longer fits the action's params. Put back what the catalog lost, or delete the row."
    )]
    Stranded(String),
    #[error("The row cannot be shared with {action} as it is. {why}")]
    Shared { action: String, why: Box<Why> },
    #[error("{name} is of kind {} there.", kind.name())]
    OtherKind { name: String, kind: Kind },
    #[error(transparent)]
    Approval(Obstacle),
}

/// Why an approval cannot be built.
#[derive(Clone, Debug, PartialEq, thiserror::Error)]
pub enum Obstacle {
    #[error(transparent)]
    UnknownRole(Fault),
    #[error(
        "An object waits for approval in a state of its lifecycle, and {0} moves no object yet."
    )]
    NoMove(String),
    #[error(
        "The caller of {0} picks the next state, and an approval needs one to lead to. Choose it under Moves it to."
    )]
    SeveralStates(String),
    #[error("No move leads to {0}, so no request could be made. Add one to the lifecycle.")]
    NoWayIn(String),
    #[error(
        "{action} could move an object to {state} too, and so get round the approval. Give it a list of other states."
    )]
    BackDoor { action: String, state: String },
    #[error("The rows disagree on the order of {}. Name them in one order, or let the first row that fits decide.", list_of(.0, "and"))]
    ContraryOrder(Vec<String>),
    #[error(
        "These rows combine in more than {} ways. Let the first row that fits decide.",
        crate::limits::APPROVAL_RULES
    )]
    TooManyRoutes,
    #[error("The route follows from the rows, so no row of a table with an approval can test it.")]
    TestsRoute,
    #[error(
        "This rule is part of an approval. To change it, edit the rows that ask for the approval."
    )]
    IsPart,
    #[error("One of the approval's actions or params is missing.")]
    Incomplete,
}

#[derive(Clone, Debug, PartialEq, thiserror::Error)]
pub enum Offer {
    #[error("Make {0} an enum, which lists its values.")]
    MakeEnum(String),
    #[error("Make one action for each role, and grant each to its role alone.")]
    ActionPerRole,
    #[error("Allow or forbid the move in the lifecycle.")]
    Lifecycle,
    #[error("Rename {0}, or what it is confused with.")]
    Rename(String),
    #[error("Let the most severe row win, or put the severe rows first.")]
    MostSevere,
    #[error("Give it a state to move its object to.")]
    SetUpMove,
}

impl Why {
    /// The nearest thing that works.
    pub fn offer(&self) -> Option<Offer> {
        match self {
            Self::Role => Some(Offer::ActionPerRole),
            Self::State => Some(Offer::Lifecycle),
            Self::Confusable(param) => Some(Offer::Rename(param.clone())),
            Self::Crowded(param) => Some(Offer::MakeEnum(param.clone())),
            Self::TooLong => Some(Offer::MostSevere),
            Self::Approval(Obstacle::NoMove(_)) => Some(Offer::SetUpMove),
            Self::Unknown(_)
            | Self::Approval(_)
            | Self::Unsuited { .. }
            | Self::LimitTooLong { .. }
            | Self::Unfinished
            | Self::Stranded(_)
            | Self::Shared { .. }
            | Self::OtherKind { .. }
            | Self::UnreadableRules => None,
        }
    }
}

impl From<Why> for Refusal {
    fn from(why: Why) -> Self {
        Self {
            row: None,
            subject: None,
            why,
        }
    }
}
