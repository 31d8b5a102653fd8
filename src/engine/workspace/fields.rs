//! Reads an object's fields as the server would, and names each value of the wrong type.

use std::cell::RefCell;

use crate::document::{Edit, Node, Pointer, Shape};
use crate::engine::diagnostic::{Code, Diagnostic};
use crate::engine::value::text::json_as_text;
use crate::words::{closest, list_of};

pub type Problems = RefCell<Vec<Diagnostic>>;

#[derive(Clone)]
pub struct Fields<'a> {
    pub node: &'a Node,
    pub at: Pointer,
    pub problems: &'a Problems,
}

impl<'a> Fields<'a> {
    pub fn report(&self, problem: Diagnostic) {
        self.problems.borrow_mut().push(problem);
    }

    pub fn refusal(&self, key: &'static str, message: impl Into<String>) -> Diagnostic {
        Diagnostic::new(Code::Refused, self.at.key(key), message)
    }

    /// Null counts as absent.
    pub fn get(&self, key: &str) -> Option<&'a Node> {
        self.node.get(key).filter(|node| !node.is_null())
    }

    /// `node` as an object's fields, or a refusal.
    pub fn within(&self, node: &'a Node, at: Pointer) -> Option<Self> {
        if !node.is_object() {
            let message = format!(
                "'{}' needs an object in braces here, not {}",
                at.field_name(),
                shown(node)
            );
            self.report(
                Diagnostic::new(Code::Refused, at.clone(), message)
                    .fix("Remove it", [Edit::Remove(at)]),
            );
            return None;
        }
        Some(Self {
            node,
            at,
            problems: self.problems,
        })
    }

    pub fn object(&self, key: &'static str) -> Option<Self> {
        self.within(
            self.get(key)
                .filter(|node| node.is_truthy() || node.is_object())?,
            self.at.key(key),
        )
    }

    pub fn entries(&self, key: &'static str) -> Vec<(&'a str, &'a Node, Pointer)> {
        let Some(object) = self.object(key) else {
            return Vec::new();
        };
        let is_last = |(name, node): &&(String, Node)| {
            object
                .node
                .get(name)
                .is_some_and(|last| last.id() == node.id())
        };
        let entries = object.node.entries().iter().filter(is_last);
        entries
            .map(|(name, node)| (name.as_str(), node, object.at.entry(name)))
            .collect()
    }

    pub fn items_of(&self, node: &'a Node, at: &Pointer) -> &'a [Node] {
        if !matches!(node.shape(), Shape::List(_) | Shape::Null) {
            let message = format!(
                "'{}' must be a list in brackets, not {}",
                at.field_name(),
                shown(node)
            );
            let listed = Edit::set(at.clone(), vec![node.to_json()]);
            self.report(
                Diagnostic::new(Code::Refused, at.clone(), message).fix("Make it a list", [listed]),
            );
        }
        node.items()
    }

    pub fn objects(&self, key: &'static str) -> Vec<Self> {
        let Some(list) = self.get(key) else {
            return Vec::new();
        };
        let at = self.at.key(key);
        let items = self.items_of(list, &at).iter().enumerate();
        items
            .filter_map(|(index, node)| self.within(node, at.index(index)))
            .collect()
    }

    pub fn texts(&self, key: &'static str) -> Vec<String> {
        self.get(key)
            .map(|list| self.texts_of(list, &self.at.key(key)))
            .unwrap_or_default()
    }

    pub fn texts_of(&self, list: &'a Node, at: &Pointer) -> Vec<String> {
        let text = |(index, node): (usize, &Node)| {
            if node.as_str().is_none() {
                self.report(not_text(
                    Code::WrongType,
                    node,
                    at.index(index),
                    "so nothing ever matches it",
                ));
            }
            node.as_str().map(str::to_owned)
        };
        self.items_of(list, at)
            .iter()
            .enumerate()
            .filter_map(text)
            .collect()
    }

    /// Text that the server only copies or prints.
    pub fn prose(&self, key: &'static str) -> Option<String> {
        let node = self.get(key)?;
        if let Some(text) = node.as_str() {
            return Some(text.to_owned());
        }
        let text = json_as_text(&node.to_json()).into_owned();
        self.report(not_text(
            Code::WrongType,
            node,
            self.at.key(key),
            &format!("so the server prints it as {text}"),
        ));
        node.is_truthy().then_some(text)
    }

    /// Text that the server computes with.
    pub fn text(&self, key: &'static str) -> Option<&'a str> {
        let node = self.get(key)?;
        if node.as_str().is_none() {
            self.report(not_text(
                Code::Refused,
                node,
                self.at.key(key),
                "which the server cannot use",
            ));
        }
        node.as_str()
    }

    pub fn name(&self, what: &str) -> &'a str {
        let name = self.text("name");
        if self.get("name").is_none() || name == Some("") {
            self.report(self.refusal("name", format!("This {what} needs a name")));
        }
        name.unwrap_or_default()
    }

    pub fn truthy(&self, key: &'static str, default: bool) -> bool {
        let Some(node) = self.node.get(key) else {
            return default;
        };
        let read = node.is_truthy();
        if !matches!(node.shape(), Shape::Bool(_) | Shape::Null) {
            let meant = spelled_truth(node).unwrap_or(read);
            let message = format!(
                "'{key}' is {}, not true or false. The server reads it as {read}",
                shown(node)
            );
            let fix = [Edit::set(self.at.key(key), meant)];
            self.report(
                Diagnostic::new(Code::WrongType, self.at.key(key), message)
                    .fix(format!("Make it {meant}"), fix),
            );
        }
        read
    }

    /// `read` says what a text was meant as, for the fix.
    pub fn number(&self, key: &'static str, read: impl Fn(&str) -> Option<f64>) -> Option<f64> {
        let node = self.get(key)?;
        if node.as_f64().is_none() {
            let problem = self.refusal(
                key,
                format!("'{key}' must be a number, and {} is not one", shown(node)),
            );
            self.report(
                match node
                    .as_str()
                    .and_then(read)
                    .map(crate::engine::coerce::number_json)
                {
                    Some(number) => problem.fix(
                        format!("Make it {number}"),
                        [Edit::Set(self.at.key(key), number)],
                    ),
                    None => problem,
                },
            );
        }
        node.as_f64()
    }

    /// One of `known`, spelled exactly.
    pub fn choice(
        &self,
        key: &'static str,
        what: &str,
        known: &[&'static str],
    ) -> Option<&'static str> {
        let node = self.node.get(key)?;
        let found = known
            .iter()
            .copied()
            .find(|name| node.as_str() == Some(name));
        if found.is_none() {
            let problem = self.refusal(key, format!("{} is not a {what}", shown(node)));
            let problem = problem.help(format!("Use one of {}.", known.join(", ")));
            self.report(suggesting(
                problem,
                node.as_str().unwrap_or_default(),
                known.iter().copied(),
            ));
        }
        found
    }
}

/// Offers the known name that `name` is probably a slip for, or else lists the known ones.
pub fn suggesting<'a>(
    problem: Diagnostic,
    name: &str,
    known: impl IntoIterator<Item = &'a str> + Clone,
) -> Diagnostic {
    match closest(name, known.clone()) {
        Some(meant) => {
            let edit = Edit::set(problem.at.clone(), meant);
            problem.fix(format!("Change to {meant}"), [edit])
        }
        None if problem.help.is_some() || known.clone().into_iter().next().is_none() => problem,
        None => problem.help(format!("Use {}.", list_of(known, "or"))),
    }
}

pub fn spelled_truth(node: &Node) -> Option<bool> {
    match json_as_text(&node.to_json()).to_lowercase().as_str() {
        "true" | "t" | "yes" | "y" | "on" | "1" => Some(true),
        "false" | "f" | "no" | "n" | "off" | "0" => Some(false),
        _ => None,
    }
}

pub fn shown(node: &Node) -> String {
    match node.shape() {
        Shape::List(_) => "a list".into(),
        Shape::Object(_) => "an object".into(),
        _ => node.to_json().to_string(),
    }
}

fn not_text(code: Code, node: &Node, at: Pointer, consequence: &str) -> Diagnostic {
    let message = format!(
        "'{}' has {} where text belongs, {consequence}",
        at.field_name(),
        shown(node)
    );
    let quoted = Edit::set(at.clone(), json_as_text(&node.to_json()).as_ref());
    Diagnostic::new(code, at, message).fix("Put it in quotes", [quoted])
}
