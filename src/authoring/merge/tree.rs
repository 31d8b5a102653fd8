//! Merging JSON: objects key by key, and lists item by item under the items' names.

use super::line_up::{Item, origins};
use super::{Clash, Merger, Part, Sides};
use crate::document::{DocKind, Node, Shape};

/// Saving sets these, so those on disk stand.
const BOOKKEEPING: [&str; 2] = ["version", "updated_at"];
/// A blend of two of these would say what neither author meant: a scenario's calls, and a guarantee's conditions.
const INDIVISIBLE: [&str; 2] = ["steps", "when"];

/// An entry of an object, or an item of a list.
struct Child<'a> {
    key: String,
    /// None for an item that is known only by its content.
    name: Option<String>,
    is_entry: bool,
    node: &'a Node,
}

fn children(node: Option<&Node>) -> Vec<Child<'_>> {
    let entries = node.map_or(&[][..], Node::entries).iter();
    let entries = entries.map(|(key, node)| Child {
        key: key.clone(),
        name: Some(key.clone()),
        is_entry: true,
        node,
    });
    let items = node.map_or(&[][..], Node::items).iter().map(|node| {
        let name = name_of(node);
        Child {
            key: name.clone().unwrap_or_else(|| node.to_json().to_string()),
            name,
            is_entry: false,
            node,
        }
    });
    entries.chain(items).collect()
}

fn name_of(item: &Node) -> Option<String> {
    let text = |key| item.get(key).and_then(Node::as_str);
    let ends = || Some(format!("{} → {}", text("from")?, text("to")?));
    text("name").or(text("id")).map(str::to_owned).or_else(ends)
}

impl Item for Child<'_> {
    fn key(&self) -> &str {
        &self.key
    }

    /// A rename may bring one other change, such as the edge keyword that follows an action's name.
    fn became(&self, other: &Self) -> bool {
        let old = self.node;
        let new = other.node;
        let is_same = |(key, value): &&(String, Node)| new.get(key) == Some(value);
        let same = old.entries().iter().filter(is_same).count();
        let different = old
            .entries()
            .len()
            .max(new.entries().len())
            .saturating_sub(same);
        !self.is_entry && same > 0 && different <= same.min(2)
    }
}

impl Child<'_> {
    fn label(&self) -> String {
        let text = self.name.as_deref().or(self.node.as_str());
        text.unwrap_or(&self.key).to_owned()
    }
}

impl Merger<'_> {
    pub(super) fn object(&mut self, base: Option<&Node>, ours: &Node, theirs: &Node) -> Node {
        let ours = Some(ours);
        let theirs = Some(theirs);
        let lists = Sides { base, ours, theirs }.map(children);
        let mut entries = Vec::new();
        for row in self.line_up(lists.as_ref().map(Vec::as_slice), None) {
            let key = row.ours.or(row.theirs).map_or("", Item::key);
            let nodes = row.map(|child| child.map(|child| child.node));
            let merged = match key {
                _ if self.path.is_empty() && BOOKKEEPING.contains(&key) => nodes.theirs.cloned(),
                _ if self.path.is_empty() && self.document.wrapper() == Some(key) => {
                    self.value(nodes)
                }
                _ => self.within(Part::Key(key.into()), |merger| merger.value(nodes)),
            };
            entries.extend(merged.map(|node| (key.to_owned(), node)));
        }
        Node::new(Shape::Object(entries))
    }

    fn value(&mut self, sides: Sides<Option<&Node>>) -> Option<Node> {
        match sides.settled() {
            Some(keep) => sides.kept(keep).cloned(),
            None => self.blend(sides).or_else(|| self.choose(sides)),
        }
    }

    fn choose(&mut self, sides: Sides<Option<&Node>>) -> Option<Node> {
        let keep = self.ask(Clash::Value, sides.map(|node| node.map(Node::to_json)));
        sides.kept(keep).cloned()
    }

    /// None if the value cannot be taken apart.
    fn blend(&mut self, sides: Sides<Option<&Node>>) -> Option<Node> {
        let ours = sides.ours?;
        let theirs = sides.theirs?;
        let key = match self.path.last() {
            Some(Part::Key(key)) => key.as_str(),
            _ => "",
        };
        let is_section = self.path.len() <= 1;
        // Two things that were added under one name are two things, but two first params are one list of params.
        let is_shared = sides.base.is_some() || is_section;
        let is_named = |list: &Node| list.items().iter().all(|item| name_of(item).is_some());
        match (ours.shape(), theirs.shape()) {
            _ if INDIVISIBLE.contains(&key) => None,
            (Shape::Object(_), Shape::Object(_)) if is_shared => {
                Some(self.object(sides.base, ours, theirs))
            }
            (Shape::List(_), Shape::List(_)) if is_shared || is_named(ours) && is_named(theirs) => {
                self.list(sides, is_section)
            }
            (Shape::Text(_), Shape::Text(_))
                if self.document == DocKind::Rules && is_section && key == "dsl" =>
            {
                let texts = sides.map(|node| node.and_then(Node::as_str).unwrap_or_default());
                Some(Node::new(Shape::Text(self.rule_text(texts))))
            }
            _ => None,
        }
    }

    fn list(&mut self, sides: Sides<Option<&Node>>, is_section: bool) -> Option<Node> {
        let lists = sides.map(children);
        let mut items = Vec::new();
        let mut has_objects = false;
        for row in self.line_up(lists.as_ref().map(Vec::as_slice), Some(Child::label)) {
            let nodes = row.map(|child| child.map(|child| child.node));
            let child = row.base.or(row.ours).or(row.theirs)?;
            has_objects |= child.node.is_object();
            let part = Part::Item(child.name.clone().unwrap_or_default());
            items.extend(
                self.within(part, |merger| match (&child.name, nodes.settled()) {
                    (None, None) => merger.choose(nodes),
                    _ => merger.value(nodes),
                }),
            );
        }
        // A move with no roles is open to everyone, so two removals must not add up to an empty list unasked.
        let is_emptied = items.is_empty() && !lists.ours.is_empty() && !lists.theirs.is_empty();
        (!is_emptied || has_objects || is_section).then(|| Node::new(Shape::List(items)))
    }
}

/// The value of `merged` in the nodes of `carrier`, by whose ids the carrier's text is kept.
pub fn with_ids_of(carrier: &Node, merged: &Node) -> Node {
    let mut node = carrier.clone();
    if carrier == merged {
        return node;
    }
    let old = children(Some(carrier));
    let new = children(Some(merged));
    let carried = new.iter().zip(origins(&old, &new)).map(|(child, origin)| {
        let node = match origin.and_then(|at| old.get(at)) {
            Some(old) => with_ids_of(old.node, child.node),
            None => child.node.with_new_id(),
        };
        (child.key.clone(), node)
    });
    *node.shape_mut() = match merged.shape() {
        Shape::Object(_) => Shape::Object(carried.collect()),
        Shape::List(_) => Shape::List(carried.map(|(_, node)| node).collect()),
        other => other.clone(),
    };
    node
}
