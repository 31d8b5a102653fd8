//! The only way to a document's values, and a strict one.
//!
//! A value is reached in two steps. The first says what its absence means: [`Fields::required`],
//! [`Fields::optional`] or [`Fields::nullable`]. The second names its type, and refuses every other. Null is a
//! wrong type like any other, unless the first step was `nullable`.

use std::cell::RefCell;

use crate::document::{Edit, Json, Node, Pointer, Shape};
use crate::engine::coerce::{Kind, LimitError, number_json};
use crate::engine::diagnostic::{Code, Finding};
use crate::engine::value::text::json_as_text;
use crate::secrets::redact;
use crate::words::{closest, short_list_of};

pub type Problems = RefCell<Vec<Finding>>;

/// An object in a document.
#[derive(Clone)]
pub struct Fields<'a> {
    node: &'a Node,
    pub at: Pointer,
    problems: &'a Problems,
}

/// A place for one value. Each reading gives nothing if the value is absent or refused.
#[derive(Clone)]
pub struct Field<'a> {
    node: Option<&'a Node>,
    pub at: Pointer,
    /// Whether the document is sound without it, so that removing it is a fix.
    is_removable: bool,
    problems: &'a Problems,
}

impl<'a> Fields<'a> {
    pub fn of_document(body: &'a Node, at: Pointer, problems: &'a Problems) -> Self {
        Self {
            node: body,
            at,
            problems,
        }
    }

    pub fn report(&self, problem: Finding) {
        self.problems.borrow_mut().push(problem);
    }

    pub fn refusal(&self, key: &'static str, message: impl Into<String>) -> Finding {
        Finding::new(Code::Refused, self.at.key(key), message)
    }

    pub fn has(&self, key: &str) -> bool {
        self.node.get(key).is_some()
    }

    pub fn is_of(&self, node: &Node) -> bool {
        self.node == node
    }

    pub fn is_empty(&self) -> bool {
        self.node.entries().is_empty()
    }

    fn field(&self, node: Option<&'a Node>, at: Pointer) -> Field<'a> {
        Field {
            node,
            at,
            is_removable: true,
            problems: self.problems,
        }
    }

    /// It may be left out, but not be null.
    pub fn optional(&self, key: &'static str) -> Field<'a> {
        self.field(self.node.get(key), self.at.key(key))
    }

    /// It may be left out, and null means the same.
    pub fn nullable(&self, key: &'static str) -> Field<'a> {
        self.optional(key).or_null()
    }

    /// It must be there. `owner` is what this object is, such as "action".
    pub fn required(&self, key: &'static str, owner: &str) -> Field<'a> {
        self.required_or_offer(key, owner, None)
    }

    /// As `required`, with a value for the fix to fill in.
    pub fn required_or_offer(
        &self,
        key: &'static str,
        owner: &str,
        offer: Option<&str>,
    ) -> Field<'a> {
        if !self.has(key) {
            let problem = self.refusal(key, format!("This {owner} has no '{key}'"));
            self.report(match offer {
                Some(value) => problem.fix("Add it", [Edit::set(self.at.key(key), value)]),
                None => problem,
            });
        }
        Field {
            is_removable: false,
            ..self.optional(key)
        }
    }

    /// The values under keys that the author chose. Of a repeated key only the last counts.
    pub fn entries(&self) -> Vec<(&'a str, Field<'a>)> {
        let last: indexmap::IndexMap<&str, &Node> = self
            .node
            .entries()
            .iter()
            .map(|(key, node)| (key.as_str(), node))
            .collect();
        last.into_iter()
            .map(|(key, node)| (key, self.field(Some(node), self.at.entry(key))))
            .collect()
    }

    pub fn name(&self, owner: &str) -> &'a str {
        let name = self.required("name", owner).text();
        if name == Some("") {
            self.report(self.refusal("name", format!("This {owner} needs a name")));
        }
        name.unwrap_or_default()
    }
}

impl<'a> Field<'a> {
    /// Null reads as absent.
    pub fn or_null(self) -> Self {
        Self {
            node: self.node.filter(|node| !node.is_null()),
            ..self
        }
    }

    /// For a field that takes several types, to choose the reading.
    pub fn shape(&self) -> Option<&'a Shape> {
        self.node.map(Node::shape)
    }

    pub fn is_null(&self) -> bool {
        self.node.is_some_and(Node::is_null)
    }

    /// The value, for a message.
    pub fn shown(&self) -> String {
        match self.node {
            None => "nothing".into(),
            Some(node) if node.is_object() => "an object".into(),
            Some(node) if matches!(node.shape(), Shape::List(_)) => "a list".into(),
            Some(node) => redact(&node.to_json().to_string()),
        }
    }

    pub fn report(&self, problem: Finding) {
        self.problems.borrow_mut().push(problem);
    }

    pub fn problem(&self, code: Code, message: impl Into<String>) -> Finding {
        Finding::new(code, self.at.clone(), message)
    }

    /// With a fix that puts `meant` in its place, or else removes it where that helps.
    pub fn wrong_type(&self, code: Code, wanted: &str, meant: Option<Json>) -> Finding {
        let message = format!(
            "'{}' has {} where {wanted} belongs",
            self.at.field_name(),
            self.shown()
        );
        let problem = self.problem(code, message);
        match meant {
            Some(meant) => problem.fix(
                format!("Make it {}", redact(&meant.to_string())),
                [Edit::Set(self.at.clone(), meant)],
            ),
            None if self.is_removable => problem.fix("Remove it", [Edit::Remove(self.at.clone())]),
            None => problem,
        }
    }

    fn refuse<T>(&self, wanted: &str, meant: Option<Json>) -> Option<T> {
        let problem = self.wrong_type(Code::Refused, wanted, meant);
        self.report(if self.is_null() {
            problem.help("Null is not the same as leaving it out.")
        } else {
            problem
        });
        None
    }

    /// A number or a truth that only lacks its quotes.
    fn in_quotes(&self) -> Option<Json> {
        let node = self
            .node
            .filter(|node| matches!(node.shape(), Shape::Number(_) | Shape::Bool(_)))?;
        Some(json_as_text(&node.to_json()).as_ref().into())
    }

    pub fn text(&self) -> Option<&'a str> {
        self.node?
            .as_str()
            .or_else(|| self.refuse("text", self.in_quotes()))
    }

    /// Empty text reads as absent.
    pub fn filled_text(&self) -> Option<&'a str> {
        self.text().filter(|text| !text.is_empty())
    }

    pub fn object(&self) -> Option<Fields<'a>> {
        let node = self.node?;
        if !node.is_object() {
            return self.refuse("an object in braces", None);
        }
        Some(Fields {
            node,
            at: self.at.clone(),
            problems: self.problems,
        })
    }

    pub fn list(&self) -> Option<Vec<Self>> {
        let node = self.node?;
        let Shape::List(items) = node.shape() else {
            let is_one_item = node.is_truthy() && (node.is_object() || node.as_str().is_some());
            return self.refuse(
                "a list in brackets",
                is_one_item.then(|| vec![node.to_json()].into()),
            );
        };
        let item = |(index, node)| Self {
            node: Some(node),
            at: self.at.index(index),
            is_removable: true,
            problems: self.problems,
        };
        Some(items.iter().enumerate().map(item).collect())
    }

    pub fn items(&self) -> Vec<Self> {
        self.list().unwrap_or_default()
    }

    pub fn objects(&self) -> Vec<Fields<'a>> {
        self.items().iter().filter_map(Self::object).collect()
    }

    pub fn entries(&self) -> Vec<(&'a str, Self)> {
        self.object()
            .as_ref()
            .map(Fields::entries)
            .unwrap_or_default()
    }

    pub fn texts(&self) -> Vec<String> {
        self.items()
            .iter()
            .filter_map(Self::text)
            .map(str::to_owned)
            .collect()
    }

    /// A list that texts are only looked up in, where an item of another type does nothing.
    pub fn texts_to_match(&self) -> Vec<String> {
        let text = |item: &Self| {
            let text = item.node?.as_str();
            if text.is_none() {
                let problem = item.wrong_type(Code::WrongType, "text", item.in_quotes());
                item.report(problem.help("Nothing ever matches it."));
            }
            text.map(str::to_owned)
        };
        self.items().iter().filter_map(text).collect()
    }

    /// A switch that the server reads by Python's truthiness: null is off, and the text "false" is on.
    pub fn switch(&self) -> Option<bool> {
        let node = self.node?;
        let read = node.is_truthy();
        if !matches!(node.shape(), Shape::Bool(_) | Shape::Null) {
            self.warn_of_truth(read, spelled_truth(node).unwrap_or(read));
        }
        Some(read)
    }

    /// A switch that the server's API parses: the text "false" is off, and null is refused.
    pub fn parsed_switch(&self) -> Option<bool> {
        let node = self.node?;
        let Some(read) = spelled_truth(node) else {
            return self.refuse("true or false", Some(true.into()));
        };
        if !matches!(node.shape(), Shape::Bool(_)) {
            self.warn_of_truth(read, read);
        }
        Some(read)
    }

    fn warn_of_truth(&self, read: bool, meant: bool) {
        let mut problem = self.wrong_type(Code::WrongType, "true or false", Some(meant.into()));
        problem.headline += &format!(". The server reads it as {read}");
        self.report(problem);
    }

    /// A whole number. Its digits in quotes pass with a warning.
    pub fn whole_number(&self) -> Option<f64> {
        const WANTED: &str = "a whole number";
        let node = self.node?;
        if let Some(number) = node
            .as_str()
            .and_then(|text| text.trim().parse::<i64>().ok())
        {
            self.report(self.wrong_type(Code::WrongType, WANTED, Some(number.into())));
            return Some(number as f64);
        }
        node.as_f64()
            .filter(|number| number.fract() == 0.0)
            .or_else(|| self.refuse(WANTED, None))
    }

    /// A number in the units of `kind`. For a text, the fix is the number that its author meant.
    pub fn limit(&self, kind: Kind) -> Option<f64> {
        const WANTED: &str = "a number";
        let Some(text) = self.node?.as_str() else {
            return self.node?.as_f64().or_else(|| self.refuse(WANTED, None));
        };
        // In a file a percent is a fraction, so "0.15" only has quotes too many.
        let fraction = text
            .parse()
            .ok()
            .filter(|it: &f64| kind == Kind::Percent && it.abs() <= 1.0);
        match fraction.map_or_else(|| kind.parse_limit(text), Ok) {
            Ok(meant) => self.refuse(WANTED, Some(number_json(meant))),
            Err(LimitError::NotANumber) => self.refuse(WANTED, None),
            Err(LimitError::Ambiguous(readings)) => {
                let fix = [Edit::Set(self.at.clone(), number_json(readings.likelier))];
                let message = format!("'{}' is ambiguous: {readings}", self.at.field_name());
                let label = format!("Make it {}", readings.spell(readings.likelier));
                self.report(self.problem(Code::Refused, message).fix(label, fix));
                None
            }
        }
    }

    /// One of `known`, spelled exactly.
    pub fn choice(&self, what: &str, known: &[&'static str]) -> Option<&'static str> {
        let written = self.node?.as_str();
        let found = known.iter().copied().find(|name| written == Some(name));
        if found.is_none() {
            let problem = self
                .problem(Code::Refused, format!("{} is not a {what}", self.shown()))
                .help(format!("Use one of {}.", known.join(", ")));
            self.report(suggesting(
                problem,
                written.unwrap_or_default(),
                known.iter().copied(),
            ));
        }
        found
    }

    /// A value in the form that serde gives `T`.
    pub fn typed<T: serde::de::DeserializeOwned>(&self, help: &str) -> Option<T> {
        let value = serde_json::from_value(self.node?.to_json()).ok();
        if value.is_none() {
            let message = format!("'{}' cannot be {}", self.at.field_name(), self.shown());
            self.report(self.problem(Code::Refused, message).help(help));
        }
        value
    }
}

/// Offers the known name that `name` is probably a slip for, or else lists the known ones.
pub fn suggesting<'a>(
    problem: Finding,
    name: &str,
    known: impl IntoIterator<Item = &'a str> + Clone,
) -> Finding {
    match closest(name, known.clone()) {
        Some(meant) => {
            let edit = Edit::set(problem.at.clone(), meant);
            problem.fix(format!("Change to {meant}"), [edit])
        }
        None if problem.help.is_some() || known.clone().into_iter().next().is_none() => problem,
        None => problem.help(format!("Use {}.", short_list_of(known, "or"))),
    }
}

fn spelled_truth(node: &Node) -> Option<bool> {
    match json_as_text(&node.to_json()).to_lowercase().as_str() {
        "true" | "t" | "yes" | "y" | "on" | "1" => Some(true),
        "false" | "f" | "no" | "n" | "off" | "0" => Some(false),
        _ => None,
    }
}
