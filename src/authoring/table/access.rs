//! Object access: who may invoke an action on which objects. Each restriction is a rule that rejects everyone else.

use super::{Written, put};
use crate::condition::compile::Refusal;
use crate::condition::recover::TableReading;
use crate::condition::{Condition, Op, Row, Subject};
use crate::document::Json;
use crate::engine::rules::Outcome;
use crate::engine::workspace::Workspace;

/// "Only Sarah and Tom, on objects that start with EU-".
///
/// To switch one off or delete it, pass its name to `table::switch` or `table::remove`.
#[derive(Clone, Debug, PartialEq)]
pub struct Restriction {
    /// The name of its rule, and empty in a new one.
    pub name: String,
    pub who: Who,
    /// Conditions on the object and the arguments. With none, it restricts every call.
    pub on: Vec<Condition>,
    pub reason: String,
    pub is_on: bool,
}

#[derive(Clone, Debug, PartialEq)]
pub enum Who {
    Only(Vec<String>),
    Never(Vec<String>),
    /// Only the actor whom this param names, as in "only the owner". It does not bind a call that leaves the param out.
    OnlyNamedBy(String),
    /// "Never the submitter".
    NeverNamedBy(String),
}

impl Who {
    /// The callers who are rejected.
    fn barred(&self) -> Condition {
        let named_by = |param: &String, op: Op| Condition {
            other: Some(Subject::Actor),
            ..Condition::new(Subject::Argument(param.clone()), op, Json::Null)
        };
        match self {
            Self::Only(names) => Condition::new(Subject::Actor, Op::NotIn, names.clone()),
            Self::Never(names) => Condition::new(Subject::Actor, Op::In, names.clone()),
            Self::OnlyNamedBy(param) => named_by(param, Op::NotEqual),
            Self::NeverNamedBy(param) => named_by(param, Op::Equal),
        }
    }

    fn barring(condition: &Condition) -> Option<Self> {
        use Subject::{Actor, Argument};
        match (&condition.subject, &condition.other, condition.op) {
            (Actor, None, Op::NotEqual | Op::NotIn) => Some(Self::Only(condition.texts())),
            (Actor, None, Op::Equal | Op::In) => Some(Self::Never(condition.texts())),
            (Argument(param), Some(Actor), op) | (Actor, Some(Argument(param)), op) => match op {
                Op::Equal => Some(Self::NeverNamedBy(param.clone())),
                _ => Some(Self::OnlyNamedBy(param.clone())),
            },
            _ => None,
        }
    }
}

impl Restriction {
    /// A row that rejects, and has just one condition on the actor.
    fn of(row: &Row) -> Option<Self> {
        let is_about_actor =
            |it: &Condition| it.subject == Subject::Actor || it.other == Some(Subject::Actor);
        let (about_actor, on): (Vec<_>, _) = row.when.iter().cloned().partition(is_about_actor);
        let ([only], Outcome::Reject) = (&about_actor[..], row.outcome) else {
            return None;
        };
        Some(Self {
            name: row.name.clone(),
            who: Who::barring(only)?,
            on,
            reason: row.reason.clone(),
            is_on: row.is_on,
        })
    }

    pub fn row(&self) -> Row {
        let when = self.on.iter().cloned().chain([self.who.barred()]);
        Row {
            name: self.name.clone(),
            is_on: self.is_on,
            ..Row::new(when.collect(), Outcome::Reject, &self.reason)
        }
    }
}

/// The rows of a first-match table are left out, since a row above may let a barred caller through.
pub fn restrictions(reading: &TableReading) -> Vec<Restriction> {
    let rows = reading
        .table
        .rows
        .iter()
        .filter(|_| !reading.table.is_first_match);
    let beside = reading
        .others
        .iter()
        .filter(|it| it.is_own)
        .flat_map(|it| &it.row);
    rows.chain(beside).filter_map(Restriction::of).collect()
}

/// Adds the restriction, or replaces the one of its name.
pub fn restrict(
    workspace: &Workspace,
    action: &str,
    restriction: &Restriction,
) -> Result<Written, Refusal> {
    put(workspace, action, &[restriction.row()])
}
