//! What the server cannot be made to do, and the nearest thing that it can.

use crate::condition::{Fault, Op, Subject};
use crate::engine::coerce::Kind;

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
    #[error("Rules cannot compare {param}, since they see no {} param as a number.", kind.name())]
    NotANumberToRules {
        param: String,
        kind: Kind,
        /// A kind that rules can compare, and that no other param of the action has.
        free_kind: Option<Kind>,
    },
    #[error("Rules see only one {} param of an action, and they need {seen}, so they cannot compare {param}.", kind.name())]
    SecondQuantity {
        param: String,
        seen: String,
        kind: Kind,
    },
    #[error("The gate reads values from {} to {} only, so it cannot hold a limit of {}.", kind.show(readable.0), kind.show(readable.1), kind.show(*limit))]
    UnreadableLimit {
        kind: Kind,
        limit: f64,
        readable: (f64, f64),
    },
    #[error("The server does not show rules the caller's role.")]
    Role,
    #[error("The server does not show rules the state of an object.")]
    State,
    #[error("Rules can ask only whether a text is the same as the actor or the object.")]
    TwoSubjects,
    #[error(
        "Rules search the whole call, so they could not tell '{text}' in {param} from the same text elsewhere in it."
    )]
    FoundElsewhere { param: String, text: String },
    #[error(
        "In the text that rules search, {0} cannot be told from another name or value of this action."
    )]
    Confusable(String),
    #[error(
        "Free text could fake this test unless {0} is the first param, and another test needs that place."
    )]
    Crowded(String),
    #[error(
        "With the rows that it must give way to, this rule is longer than {} bytes.",
        crate::limits::EXPRESSION_BYTES
    )]
    TooLong,
    #[error("The rules document cannot be read, so no rule can be added to it.")]
    UnreadableRules,
}

#[derive(Clone, Debug, PartialEq, thiserror::Error)]
pub enum Offer {
    #[error("Make {param} of kind {}{}.", kind.name(), if *kind == Kind::Enum { ", which lists its values" } else { "" })]
    ChangeKind { param: String, kind: Kind },
    #[error("Give {0} a minimum or a maximum instead, or an action of its own.")]
    BoundRange(String),
    #[error("Write >= {0} or < {0}, or give the param a maximum.")]
    AtTheMillion(String),
    #[error("Compare with 0, or give the param a minimum.")]
    AtZero,
    #[error("Make one action for each role, and grant each to its role alone.")]
    ActionPerRole,
    #[error("Allow or forbid the move in the lifecycle.")]
    Lifecycle,
    #[error("Test how {0} starts, or make it an enum.")]
    StartsWith(String),
    #[error("Rename {0}, or what it is confused with.")]
    Rename(String),
    #[error("Let the most severe row win, or put the severe rows first.")]
    MostSevere,
}

impl Why {
    /// The nearest thing that works.
    pub fn offer(&self) -> Option<Offer> {
        let change_kind = |param: &String, kind: Kind| Offer::ChangeKind {
            param: param.clone(),
            kind,
        };
        Some(match self {
            Self::NotANumberToRules {
                param, free_kind, ..
            } => change_kind(param, free_kind.unwrap_or(Kind::Enum)),
            Self::SecondQuantity { param, .. } => Offer::BoundRange(param.clone()),
            Self::UnreadableLimit {
                limit, readable, ..
            } if *limit < readable.0 => Offer::AtZero,
            Self::UnreadableLimit { kind, .. } => {
                Offer::AtTheMillion(kind.show(1e6 / super::numbers::scale(*kind)))
            }
            Self::Role => Offer::ActionPerRole,
            Self::State => Offer::Lifecycle,
            Self::FoundElsewhere { param, .. } => Offer::StartsWith(param.clone()),
            Self::Confusable(param) => Offer::Rename(param.clone()),
            Self::Crowded(param) => change_kind(param, Kind::Enum),
            Self::TooLong => Offer::MostSevere,
            Self::Unknown(_)
            | Self::Unsuited { .. }
            | Self::TwoSubjects
            | Self::UnreadableRules => {
                return None;
            }
        })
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
