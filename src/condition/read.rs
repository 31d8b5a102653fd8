//! Reads conditions from one of our own files. It is strict, since a typo must not make a promise hold.

use strum::VariantArray;

use super::{Condition, Op, Pattern, Subject, Term, Vocabulary};
use crate::document::{Json, Node, Pointer, Shape};
use crate::engine::coerce::{Kind, parse_date};
use crate::engine::value::Value;
use crate::engine::workspace::Workspace;
use crate::words::{closest, short_list_of};

/// What is wrong at one place of a file.
#[derive(Clone, Debug, PartialEq, thiserror::Error)]
#[error("{fault}")]
pub struct ReadError {
    pub at: Pointer,
    pub fault: Fault,
}

#[derive(Clone, Debug, PartialEq, thiserror::Error)]
pub enum Fault {
    #[error("There is no {what} '{name}'. {}", hint(name, known))]
    Unknown {
        what: &'static str,
        name: String,
        known: Vec<String>,
    },
    #[error("'{0}' is missing.")]
    Missing(&'static str),
    #[error("'{key}' must be {expected}.")]
    Shape { key: String, expected: &'static str },
    #[error("'{}' cannot be asked of {subject}, which is of kind {}.", op.name(), kind.name())]
    UnsuitedOp {
        op: Op,
        subject: Subject,
        kind: Kind,
    },
    #[error("{0} is of another kind in each of these actions. Name the actions of one kind.")]
    AmbiguousSubject(Subject),
    #[error(
        "{action} has no {subject}, so no call of it could meet this condition. Take {action} out of 'actions', or give it a guarantee of its own."
    )]
    NotInEveryAction { action: String, subject: Subject },
    #[error(
        "{0} and {1} cannot be compared so. They must both be numbers, which may have 'times', both dates, which may have 'plus', or both text."
    )]
    UnlikeSubjects(Subject, Subject),
    #[error("'{}' takes no '{key}' here.", op.name())]
    Surplus { op: Op, key: &'static str },
    #[error("Another one is already named '{0}'.")]
    RepeatedName(String),
}

fn hint(name: &str, known: &[String]) -> String {
    match closest(name, known.iter().map(String::as_str)) {
        Some(meant) => format!("Did you mean '{meant}'?"),
        None if known.is_empty() => "None is defined.".into(),
        None => format!("Use {}.", short_list_of(known, "or")),
    }
}

/// A value in a file, with its place.
#[derive(Clone)]
pub struct Field<'a> {
    pub node: &'a Node,
    pub at: Pointer,
}

impl<'a> Field<'a> {
    pub fn error(&self, fault: Fault) -> ReadError {
        ReadError {
            at: self.at.clone(),
            fault,
        }
    }

    pub fn must_be(&self, expected: &'static str) -> ReadError {
        self.error(Fault::Shape {
            key: self.at.field_name().into(),
            expected,
        })
    }

    pub fn unknown<S: ToString>(
        &self,
        what: &'static str,
        name: &str,
        known: impl IntoIterator<Item = S>,
    ) -> ReadError {
        self.error(Fault::Unknown {
            what,
            name: name.into(),
            known: known.into_iter().map(|it| it.to_string()).collect(),
        })
    }

    /// It is an object with no keys but these, and comments that start with `_`.
    pub fn has_only(&self, keys: &[&str]) -> Result<(), ReadError> {
        if !self.node.is_object() {
            return Err(self.must_be("an object in braces"));
        }
        match self
            .node
            .entries()
            .iter()
            .find(|(key, _)| !keys.contains(&key.as_str()) && !key.starts_with('_'))
        {
            Some((key, node)) => Err(Field {
                node,
                at: self.at.entry(key),
            }
            .unknown("key", key, keys)),
            None => Ok(()),
        }
    }

    pub fn get(&self, key: &'static str) -> Option<Self> {
        Some(Self {
            node: self.node.get(key)?,
            at: self.at.key(key),
        })
    }

    pub fn require(&self, key: &'static str) -> Result<Self, ReadError> {
        self.get(key).ok_or_else(|| self.error(Fault::Missing(key)))
    }

    pub fn text(&self) -> Result<&'a str, ReadError> {
        self.node
            .as_str()
            .ok_or_else(|| self.must_be("text in quotes"))
    }

    pub fn items(&self) -> Result<Vec<Self>, ReadError> {
        let Shape::List(items) = self.node.shape() else {
            return Err(self.must_be("a list in brackets"));
        };
        Ok(items
            .iter()
            .enumerate()
            .map(|(index, node)| Self {
                node,
                at: self.at.index(index),
            })
            .collect())
    }

    /// An empty list would match no call, and so make any promise hold.
    pub fn some_items(&self) -> Result<Vec<Self>, ReadError> {
        Some(self.items()?)
            .filter(|items| !items.is_empty())
            .ok_or_else(|| self.must_be("a list with something in it"))
    }
}

/// Reads `actions`, `when` and `same_actor`. The caller checks which keys the object may have.
pub fn read_pattern(field: &Field, workspace: &Workspace) -> Result<Pattern, ReadError> {
    let action = |item: &Field| match item.text()? {
        name if workspace.action(name).is_some() => Ok(name.to_owned()),
        name => Err(item.unknown("action", name, workspace.catalog.actions.keys())),
    };
    let actions: Option<Vec<String>> = field
        .get("actions")
        .map(|list| list.some_items()?.iter().map(action).collect())
        .transpose()?;
    let vocabulary = Vocabulary::of(workspace, actions.as_deref());
    let when = field
        .get("when")
        .map(|list| list.items())
        .transpose()?
        .unwrap_or_default();
    let same_actor = field.get("same_actor").map(|flag| match flag.node.shape() {
        Shape::Bool(truth) => Ok(*truth),
        _ => Err(flag.must_be("true or false")),
    });
    let condition = |item: &Field| {
        let condition = read_condition(item, &vocabulary)?;
        match lacking(
            &condition,
            actions.as_deref().unwrap_or_default(),
            workspace,
        ) {
            Some(fault) => Err(item.error(fault)),
            None => Ok(condition),
        }
    };
    Ok(Pattern {
        when: when.iter().map(condition).collect::<Result<_, _>>()?,
        same_actor: same_actor.transpose()?.unwrap_or(false),
        actions,
    })
}

/// A named action that lacks what the condition tests, as after a param was renamed in just one of them.
fn lacking(condition: &Condition, actions: &[String], workspace: &Workspace) -> Option<Fault> {
    actions.iter().find_map(|action| {
        let own = Vocabulary::of(workspace, Some(std::slice::from_ref(action)));
        let mut subjects = condition.subjects().into_iter();
        let subject = subjects.find(|subject| !own.0.contains_key(*subject))?;
        Some(Fault::NotInEveryAction {
            action: action.clone(),
            subject: subject.clone(),
        })
    })
}

fn read_subject<'a>(
    field: &Field,
    vocabulary: &'a Vocabulary,
) -> Result<(Subject, &'a Term), ReadError> {
    let name = field.text()?;
    match Subject::named(name).and_then(|subject| vocabulary.0.get_key_value(&subject)) {
        Some((subject, term)) if term.is_ambiguous => {
            Err(field.error(Fault::AmbiguousSubject(subject.clone())))
        }
        Some((subject, term)) => Ok((subject.clone(), term)),
        None => Err(field.unknown("subject for these actions", name, vocabulary.0.keys())),
    }
}

fn read_condition(field: &Field, vocabulary: &Vocabulary) -> Result<Condition, ReadError> {
    field.has_only(&["subject", "op", "value", "other", "times", "plus", "of"])?;
    let (subject, term) = read_subject(&field.require("subject")?, vocabulary)?;
    let op_field = field.require("op")?;
    let name = op_field.text()?;
    let op: Op = name
        .parse()
        .map_err(|_| op_field.unknown("op", name, Op::VARIANTS.iter().map(|op| op.name())))?;
    if !op.suits(term.kind) {
        return Err(op_field.error(Fault::UnsuitedOp {
            op,
            subject,
            kind: term.kind,
        }));
    }
    let surplus = |extra: Field, key: &'static str| Err(extra.error(Fault::Surplus { op, key }));
    let takes = |key: &str| match key {
        "times" | "plus" => field.get("other").is_some(),
        "of" => op == Op::Either,
        _ => op != Op::Either,
    };
    for key in ["times", "plus", "of", "value", "other"] {
        if let Some(extra) = field.get(key).filter(|_| !takes(key)) {
            return surplus(extra, key);
        }
    }
    if op == Op::Either {
        return read_alternatives(&field.require("of")?, subject, vocabulary);
    }
    match (field.get("value"), field.get("other")) {
        (Some(value), _) if op.takes_nothing() => surplus(value, "value"),
        (Some(_), Some(other)) => surplus(other, "other"),
        (_, Some(other)) if op.takes_nothing() || op.takes_a_list() => surplus(other, "other"),
        (None, Some(other_field)) => {
            let (other, other_term) = read_subject(&other_field, vocabulary)?;
            let times = field.get("times").map(|it| {
                it.node
                    .to_json()
                    .as_number()
                    .cloned()
                    .ok_or_else(|| it.must_be("a number without quotes"))
            });
            let plus = field.get("plus").map(|it| {
                it.node
                    .to_json()
                    .as_i64()
                    .ok_or_else(|| it.must_be("a whole number of days"))
            });
            let condition = Condition {
                times: times.transpose()?,
                plus: plus.transpose()?,
                ..Condition::comparing(subject.clone(), op, other.clone())
            };
            if !condition.can_compare([term.kind, other_term.kind]) {
                return Err(other_field.error(Fault::UnlikeSubjects(subject, other)));
            }
            Ok(condition)
        }
        (None, None) if op.takes_nothing() => Ok(Condition::new(subject, op, Json::Null)),
        (_, None) => {
            let value = field.require("value")?;
            let values = if op.takes_a_list() {
                value.some_items()?
            } else {
                vec![value.clone()]
            };
            values
                .iter()
                .try_for_each(|value| check_value(value, op, term))?;
            Ok(Condition::new(subject, op, value.node.to_json()))
        }
    }
}

fn read_alternatives(
    field: &Field,
    subject: Subject,
    vocabulary: &Vocabulary,
) -> Result<Condition, ReadError> {
    let condition = |item: &Field| match read_condition(item, vocabulary)? {
        condition if condition.subject == subject => Ok(condition),
        _ => Err(field.must_be("lists of conditions on the same subject")),
    };
    let way = |list: &Field| list.some_items()?.iter().map(condition).collect();
    let alternatives = field
        .some_items()?
        .iter()
        .map(way)
        .collect::<Result<_, _>>()?;
    Ok(Condition::either(subject, alternatives))
}

fn check_value(value: &Field, op: Op, term: &Term) -> Result<(), ReadError> {
    let require = |is_so: bool, expected: &'static str| {
        if is_so {
            Ok(())
        } else {
            Err(value.must_be(expected))
        }
    };
    match term.kind {
        Kind::Percent => require(
            value.node.as_f64().is_some(),
            "a fraction without quotes, such as 0.15 for 15%",
        ),
        Kind::Money | Kind::Integer | Kind::Float => {
            require(value.node.as_f64().is_some(), "a number without quotes")
        }
        Kind::Boolean => require(
            matches!(value.node.shape(), Shape::Bool(_)),
            "true or false, without quotes",
        ),
        Kind::Date => {
            let text = value.text()?;
            require(
                parse_date(text).is_some_and(|date| date.to_string() == text),
                "a date such as \"2026-03-01\"",
            )
        }
        Kind::Enum => {
            let text = value.text()?;
            let test = if op.is_about_a_part() {
                op.without_negation().0
            } else {
                Op::Equal
            };
            let fits =
                |known: &String| test.holds(&Value::text(known.as_str()), &[Value::text(text)]);
            if term.values.iter().any(fits) {
                Ok(())
            } else {
                Err(value.unknown("value", text, &term.values))
            }
        }
        Kind::String | Kind::Text => value.text().map(drop),
    }
}
