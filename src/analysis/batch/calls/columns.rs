//! Which column of a batch holds what.

use crate::engine::coerce::Param;
use crate::engine::workspace::Action;
use crate::limits;
use crate::sheet::{Header, column_letters, is_same_name};

/// Lets a param that is called `role`, say, have a column of its own.
pub const ARGUMENT_PREFIX: &str = "args.";

#[derive(Debug, PartialEq, thiserror::Error)]
pub enum CallsError {
    #[error("It has no column named action. Add one, or name the action with --action.")]
    NoAction,
    #[error("It has no column named object.")]
    NoObject,
    #[error("Columns {} and {} both hold {name}. Rename or remove one.", column_letters(*first), column_letters(*second))]
    Repeated {
        name: String,
        first: usize,
        second: usize,
    },
    #[error(
        "It has more than the limit of {} rows or {} cells.",
        limits::BATCH_ROWS,
        limits::BATCH_CELLS
    )]
    TooLong,
}

#[derive(Debug, Default)]
pub struct Columns {
    pub action: Option<usize>,
    pub object: Option<usize>,
    pub actor: Option<usize>,
    pub role: Option<usize>,
    pub tenant: Option<usize>,
    pub expect: Option<usize>,
    /// Every other column that has a name.
    pub arguments: Vec<(usize, String)>,
}

impl Columns {
    pub fn of(header: &Header) -> Result<Self, CallsError> {
        let mut columns = Self::default();
        let named = header.names.iter().enumerate();
        for (second, name) in named.filter(|(_, name)| !name.is_empty()) {
            if let Some(first) = columns.add(second, name) {
                let name = name.clone();
                return Err(CallsError::Repeated {
                    name,
                    first,
                    second,
                });
            }
        }
        columns.object.ok_or(CallsError::NoObject)?;
        Ok(columns)
    }

    /// Gives the earlier column that holds the same, if there is one.
    fn add(&mut self, column: usize, name: &str) -> Option<usize> {
        if let Some(own) = self.own_column(name) {
            return own.replace(column);
        }
        let name = match name.split_at_checked(ARGUMENT_PREFIX.len()) {
            Some((start, rest)) if start.eq_ignore_ascii_case(ARGUMENT_PREFIX) => rest,
            _ => name,
        };
        let earlier = self.arguments.iter().find(|(_, other)| other == name);
        let earlier = earlier.map(|(column, _)| *column);
        self.arguments.push((column, name.into()));
        earlier
    }

    fn own_column(&mut self, name: &str) -> Option<&mut Option<usize>> {
        let is = |own: &str| is_same_name(name, own);
        let own = [
            (is("action"), &mut self.action),
            (is("object") || is("object_ref"), &mut self.object),
            (is("actor"), &mut self.actor),
            (is("role"), &mut self.role),
            (is("tenant"), &mut self.tenant),
            (is("expect"), &mut self.expect),
        ];
        own.into_iter()
            .find_map(|(is, column)| is.then_some(column))
    }

    /// Whether a column of this name would not be an argument.
    pub fn is_reserved(name: &str) -> bool {
        Self::default().own_column(name).is_some()
    }

    /// For each argument column, the param that it gives. A param has one column: the one spelled most like it.
    pub fn params<'a>(&self, action: &'a Action) -> Vec<Option<&'a Param>> {
        let mut params: Vec<_> = (self.arguments.iter())
            .map(|(_, name)| action.param(name))
            .collect();
        for (position, (_, name)) in self.arguments.iter().enumerate() {
            let is_free = |param: &Param| !params.iter().flatten().any(|it| it.name == param.name);
            let alike = (action.params.iter())
                .find(|param| is_same_name(&param.name, name) && is_free(param));
            params[position] = params[position].or(alike);
        }
        params
    }
}
