//! Proposals: changes that a language model or an agent states as data, and that our own compiler writes.

mod catalog;
mod shape;
#[cfg(test)]
mod tests;

use shape::{Cells, ProposedGuarantee, ProposedRow, RowToRemove};
pub use shape::{Example, Proposal, Reservation};

use super::table::{self, action_named, followed};
use super::{Change, trimmed_name};
use crate::analysis::guarantee::{self, Guarantee};
use crate::condition::compile::{Refusal, Why};
use crate::condition::recover::read_table;
use crate::condition::{CellError, Column, Condition, Fault, Pattern, Row, Subject, Vocabulary};
use crate::document::{DocKind, Edit};
use crate::engine::workspace::{Action, Workspace};
use crate::limits;
use crate::words::unused_name;

#[derive(Debug, thiserror::Error)]
pub enum ProposalError {
    #[error("The reply is not a proposal: {0}.")]
    Malformed(#[from] serde_json::Error),
    #[error(
        "A proposal may have at most {} items in each list.",
        limits::PROPOSAL_ITEMS
    )]
    TooLong,
    /// The number counts from 1.
    #[error("In {list} {number}: {flaw}")]
    In {
        list: &'static str,
        number: usize,
        flaw: Box<Flaw>,
    },
}

/// What is wrong with one item.
#[derive(Debug, thiserror::Error)]
pub enum Flaw {
    #[error(transparent)]
    Name(#[from] Fault),
    #[error(transparent)]
    Action(#[from] Why),
    #[error("{column} cannot be read. {why}")]
    Cell { column: String, why: CellError },
    #[error(
        "'{0}' is a role, and actor is the caller's name. No row can see a role, so it would not stop that role. Leave it out, and say so under \"cannot\"."
    )]
    RoleAsActor(String),
    #[error(transparent)]
    Rule(#[from] Refusal),
    #[error("A server would refuse it. {0}.")]
    Refused(String),
    #[error("It cannot be kept, since guarantees.json cannot be read.")]
    NoPlace,
}

/// A new row, with what it takes to put it into words.
#[derive(Clone, Debug)]
pub struct ActionRow {
    pub action: String,
    pub row: Row,
    pub vocabulary: Vocabulary,
}

impl ActionRow {
    pub fn new(workspace: &Workspace, action: &Action, row: Row) -> Self {
        let action = action.name.clone();
        let vocabulary = Vocabulary::of(workspace, Some(std::slice::from_ref(&action)));
        Self {
            action,
            row,
            vocabulary,
        }
    }
}

/// A workspace with a proposal written into it.
#[derive(Default)]
pub struct Compiled {
    pub result: Workspace,
    /// What else had to be edited, and why.
    pub remarks: Vec<String>,
    pub added: Vec<ActionRow>,
    /// The names of rules.
    pub removed: Vec<String>,
    /// The names that the proposal's guarantees have in the result.
    pub guarantees: Vec<String>,
}

impl Proposal {
    /// Models like to put a code fence, a remark or their reasoning around the object.
    pub fn in_reply(reply: &str) -> Result<Self, ProposalError> {
        let answer = reply
            .split_once("</think>")
            .map_or(reply, |(_, answer)| answer);
        let object = answer.find('{').and_then(|start| answer.get(start..));
        let mut reader = serde_json::Deserializer::from_str(object.unwrap_or(answer));
        Ok(serde::Deserialize::deserialize(&mut reader)?)
    }

    /// `name_of` names a guarantee. It is ours, so that a model cannot give a weak promise a strong name.
    pub fn compile(
        &self,
        workspace: &Workspace,
        name_of: fn(&Guarantee, &Workspace) -> String,
    ) -> Result<Compiled, ProposalError> {
        let mut draft = Compiled {
            result: workspace.clone(),
            ..Compiled::default()
        };
        each("removal", &self.remove, |it| draft.remove(it))?;
        each("action", &self.actions, |it| {
            let change = catalog::change(&draft.result, it)?;
            draft.apply(followed(&draft.result, change))
        })?;
        each("row", &self.rows, |it| draft.add_row(it))?;
        each("guarantee", &self.guarantees, |it| {
            draft.add_guarantee(it, name_of)
        })?;
        each("example", &self.examples, |it| {
            let columns = Column::all(action_named(&draft.result, &it.action)?);
            it.with
                .keys()
                .try_for_each(|key| column_named(&columns, key).map(drop))
        })?;
        Ok(draft)
    }
}

fn each<T>(
    list: &'static str,
    items: &[T],
    mut take: impl FnMut(&T) -> Result<(), Flaw>,
) -> Result<(), ProposalError> {
    if items.len() > limits::PROPOSAL_ITEMS {
        return Err(ProposalError::TooLong);
    }
    (1..).zip(items).try_for_each(|(number, item)| {
        take(item).map_err(|flaw| ProposalError::In {
            list,
            number,
            flaw: flaw.into(),
        })
    })
}

/// A param that is named `actor` or `object` comes first, and so has that name.
fn column_named<'a>(columns: &'a [Column], name: &str) -> Result<&'a Column, Flaw> {
    let found = columns.iter().find(|column| column.param.name == name);
    found.ok_or_else(|| {
        let known = columns.iter().map(|it| it.param.name.clone()).collect();
        Fault::Unknown {
            what: "param",
            name: name.into(),
            known,
        }
        .into()
    })
}

/// The role that a cell lists, in any spelling: `manager`, `"Managers"`, `not(manager, Tom)`.
fn role_in<'a>(workspace: &'a Workspace, cell: &str) -> Option<&'a str> {
    let words = |text: &str| -> Vec<String> {
        // `user-42` and `user@example.com` are callers, even where `user` is a role.
        let words = text.split(|it: char| it.is_whitespace() || "_,()[]'\"“”!=".contains(it));
        let singular = |word: &str| word.to_lowercase().trim_end_matches('s').into();
        words.filter(|it| !it.is_empty()).map(singular).collect()
    };
    let said = words(cell);
    workspace.role_names().into_iter().find(|role| {
        let role = words(role);
        !role.is_empty() && said.windows(role.len()).any(|it| it == role)
    })
}

fn conditions(
    workspace: &Workspace,
    action: &Action,
    cells: &Cells,
) -> Result<Vec<Condition>, Flaw> {
    let (columns, mut when) = (Column::all(action), Vec::new());
    for (name, text) in cells {
        let column = column_named(&columns, name)?;
        if column.subject == Subject::Actor
            && let Some(role) = role_in(workspace, text)
        {
            return Err(Flaw::RoleAsActor(role.into()));
        }
        when.extend(column.parse(text).map_err(|why| Flaw::Cell {
            column: name.clone(),
            why,
        })?);
    }
    Ok(when)
}

impl Compiled {
    fn apply(&mut self, change: Change) -> Result<(), Flaw> {
        self.result = self
            .result
            .recompile(&self.result.documents.edited(&change.edits));
        self.remarks.extend(change.remark);
        let refusal = self.result.blockers().next();
        refusal.map_or(Ok(()), |it| Err(Flaw::Refused(it.headline.clone())))
    }

    /// Only a rule for this action alone, since the behavioural diff shows all that such a rule does to calls.
    fn remove(&mut self, RowToRemove { action, name }: &RowToRemove) -> Result<(), Flaw> {
        let reading = read_table(&self.result, action_named(&self.result, action)?);
        let beside = reading
            .others
            .into_iter()
            .filter(|it| it.is_own)
            .map(|it| it.name);
        let known: Vec<String> = reading
            .table
            .rows
            .into_iter()
            .map(|it| it.name)
            .chain(beside)
            .collect();
        if !known.contains(name) {
            return Err(Fault::Unknown {
                what: "row",
                name: name.clone(),
                known,
            }
            .into());
        }
        self.removed.push(name.clone());
        self.apply(table::remove(&self.result, name)?)
    }

    fn add_row(&mut self, proposed: &ProposedRow) -> Result<(), Flaw> {
        let action = action_named(&self.result, &proposed.action)?;
        let when = conditions(&self.result, action, &proposed.when)?;
        let row = Row::new(
            when,
            proposed.outcome.into(),
            trimmed_name(&proposed.reason),
        );
        let written = table::put(&self.result, &action.name, std::slice::from_ref(&row))?;
        self.added.push(ActionRow::new(&self.result, action, row));
        self.apply(written.into())
    }

    fn add_guarantee(
        &mut self,
        proposed: &ProposedGuarantee,
        name_of: fn(&Guarantee, &Workspace) -> String,
    ) -> Result<(), Flaw> {
        let action = action_named(&self.result, &proposed.action)?;
        let mut never: Vec<_> = proposed.never.iter().map(|it| (*it).into()).collect();
        never.sort();
        never.dedup();
        let mut new = Guarantee {
            name: String::new(),
            calls: Pattern {
                actions: Some(vec![action.name.clone()]),
                when: conditions(&self.result, action, &proposed.when)?,
                same_actor: false,
            },
            never,
            after: None,
            unless_after: None,
        };
        let before = guarantee::read(&self.result);
        let kept = || before.readable.iter().map(|(_, it)| it);
        if let Some(same) = kept().find(|it| it.says_the_same_as(&new)) {
            self.guarantees.push(same.name.clone());
            return Ok(());
        }
        new.name = unused_name(&name_of(&new, &self.result), " ", |name| {
            kept().any(|it| it.name == name)
        });
        let json = serde_json::to_value(&new).unwrap_or_default();
        self.apply([Edit::push(DocKind::Guarantees.key("guarantees"), json)].into())?;
        // One that cannot be read back would never be proved, and so never fail.
        let mut after = guarantee::read(&self.result);
        if after.readable.len() == before.readable.len() {
            return Err(after
                .errors
                .pop()
                .map_or(Flaw::NoPlace, |it| it.fault.into()));
        }
        self.guarantees.push(new.name);
        Ok(())
    }

    /// From `before` to the result, as one undo step. It replaces whole documents, so it gives just what was tried.
    pub fn change_from(&self, before: &Workspace, more: &[Edit]) -> Change {
        let after = self.result.documents.edited(more);
        let changed = after.differing(&before.documents).into_iter();
        Change {
            edits: changed
                .map(|kind| Edit::Replace(kind, after[kind].clone()))
                .collect(),
            remark: (!self.remarks.is_empty()).then(|| self.remarks.join(" ")),
        }
    }
}
