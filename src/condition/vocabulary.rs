//! What conditions on some actions can be about, for checking them and for offering them in menus.

use indexmap::{IndexMap, IndexSet};

use super::Subject;
use crate::engine::coerce::{Currency, Kind};
use crate::engine::workspace::{Action, Workspace};

#[derive(Clone, Debug, PartialEq)]
pub struct Term {
    /// Names are strings, and roles and states are enums if they are listed anywhere.
    pub kind: Kind,
    /// For an enum, every value that it can have.
    pub values: IndexSet<String>,
    /// The actions do not agree on its kind.
    pub is_ambiguous: bool,
    /// The workspace's.
    pub currency: Currency,
}

impl Term {
    fn new<'a>(kind: Kind, values: impl IntoIterator<Item = &'a str>) -> Self {
        Self {
            kind,
            values: values.into_iter().map(str::to_owned).collect(),
            is_ambiguous: false,
            currency: Currency::default(),
        }
    }

    /// The same name in another action.
    fn widen(&mut self, other: Self) {
        let is_text = |kind: Kind| kind.is_free_text() || kind == Kind::Enum;
        let is_plain_number = |kind: Kind| kind.is_numeric() && kind != Kind::Percent;
        if is_text(self.kind) && is_text(other.kind) && self.kind != other.kind {
            self.kind = Kind::String;
        } else if self.kind != other.kind
            && !(is_plain_number(self.kind) && is_plain_number(other.kind))
        {
            self.is_ambiguous = true;
        }
        self.values.extend(other.values);
    }
}

/// Arguments first, in declared order.
#[derive(Clone, Debug, Default)]
pub struct Vocabulary(pub IndexMap<Subject, Term>);

impl Vocabulary {
    /// `actions` are names; None means every action.
    pub fn of(workspace: &Workspace, actions: Option<&[String]>) -> Self {
        let actions: Vec<&Action> = match actions {
            Some(names) => names
                .iter()
                .filter_map(|name| workspace.action(name))
                .map(AsRef::as_ref)
                .collect(),
            None => workspace.actions().map(AsRef::as_ref).collect(),
        };
        let mut terms: IndexMap<Subject, Term> = IndexMap::new();
        for param in actions.iter().flat_map(|action| &action.params) {
            let term = Term::new(
                param.kind,
                param
                    .values
                    .iter()
                    .map(String::as_str)
                    .filter(|_| param.kind == Kind::Enum),
            );
            terms
                .entry(Subject::Argument(param.name.clone()))
                .and_modify(|known| known.widen(term.clone()))
                .or_insert(term);
        }
        terms.extend(
            [Subject::Actor, Subject::Object].map(|name| (name, Term::new(Kind::String, []))),
        );
        let role_kind = if workspace.roles.is_some() {
            Kind::Enum
        } else {
            Kind::String
        };
        terms.insert(Subject::Role, Term::new(role_kind, workspace.role_names()));
        let machines = actions
            .iter()
            .filter_map(|action| workspace.machine(action));
        let states = Term::new(
            Kind::Enum,
            machines
                .flat_map(|machine| &machine.states)
                .map(String::as_str),
        );
        if !states.values.is_empty() {
            terms.extend([Subject::From, Subject::To].map(|end| (end, states.clone())));
        }
        for term in terms.values_mut() {
            term.currency = workspace.settings.currency.clone();
        }
        Self(terms)
    }

    pub fn kind_of(&self, subject: &Subject) -> Kind {
        self.0.get(subject).map_or(Kind::String, |term| term.kind)
    }
}
