//! Writes an edited tree over its original text, so that whatever was not edited keeps its exact bytes.

use std::collections::HashMap;
use std::ops::Range;

use jsonc_parser::ast;
use jsonc_parser::common::Ranged;

use super::parse::syntax_tree;
use super::{Json, Node, Shape};

/// `text` must be the text that `base` was parsed from.
pub fn patch(text: &str, base: &Node, edited: &Node) -> String {
    let Ok(syntax) = syntax_tree(text) else {
        return fresh(edited);
    };
    let indented = text
        .lines()
        .find(|line| line.starts_with([' ', '\t']) && line.trim_start().starts_with('"'));
    let style = Style {
        newline: if text.contains("\r\n") { "\r\n" } else { "\n" },
        indent: indented.map_or("  ", leading_space),
    };
    let mut out = text[..syntax.start()].to_owned();
    Patcher { text, style }.value(&mut out, &syntax, base, edited);
    out + &text[syntax.end()..]
}

/// The text of a document that has none yet.
pub fn fresh(node: &Node) -> String {
    let mut out = String::new();
    Style {
        newline: "\n",
        indent: "  ",
    }
    .write(&mut out, node, true);
    out + "\n"
}

fn leading_space(line: &str) -> &str {
    &line[..line.len() - line.trim_start_matches([' ', '\t']).len()]
}

fn margin_of_last_line(text: &str) -> &str {
    leading_space(text.rsplit('\n').next().unwrap_or_default())
}

fn children(node: &Node) -> Vec<(Option<&str>, &Node)> {
    let entries = node
        .entries()
        .iter()
        .map(|(key, child)| (Some(key.as_str()), child));
    entries
        .chain(node.items().iter().map(|child| (None, child)))
        .collect()
}

struct Style<'a> {
    newline: &'a str,
    indent: &'a str,
}

impl Style<'_> {
    fn write(&self, out: &mut String, node: &Node, may_spread: bool) {
        let (open, close) = match node.shape() {
            Shape::List(_) => ('[', ']'),
            Shape::Object(_) => ('{', '}'),
            _ => return out.push_str(&node.to_json().to_string()),
        };
        let children = children(node);
        let is_flat_list = open == '[' && children.iter().all(|(_, child)| !child.is_object());
        let spread = may_spread
            && !children.is_empty()
            && !(is_flat_list && node.to_json().to_string().len() < 60);
        let margin = if spread {
            format!("{}{}", self.newline, margin_of_last_line(out))
        } else {
            String::new()
        };
        out.push(open);
        for (position, (key, child)) in children.into_iter().enumerate() {
            if position > 0 {
                out.push_str(if spread { "," } else { ", " });
            }
            if spread {
                out.push_str(&margin);
                out.push_str(self.indent);
            }
            self.write_child(out, key, child, spread);
        }
        out.push_str(&margin);
        out.push(close);
    }

    fn write_child(&self, out: &mut String, key: Option<&str>, child: &Node, may_spread: bool) {
        if let Some(key) = key {
            out.push_str(&format!("{}: ", Json::from(key)));
        }
        self.write(out, child, may_spread);
    }
}

/// One child of a container in the original text, with the space and comments that belong to it.
struct Slot<'a> {
    lead: &'a str,
    key: Option<Range<usize>>,
    value: &'a ast::Value<'a>,
    before_comma: &'a str,
    has_comma: bool,
    /// What follows on the child's own line.
    trail: &'a str,
}

struct Patcher<'a> {
    text: &'a str,
    style: Style<'a>,
}

impl<'a> Patcher<'a> {
    fn value(&self, out: &mut String, syntax: &'a ast::Value<'a>, base: &Node, edited: &Node) {
        let original = &self.text[syntax.start()..syntax.end()];
        if base == edited {
            return out.push_str(original);
        }
        let same_shape =
            std::mem::discriminant(base.shape()) == std::mem::discriminant(edited.shape());
        let (slots, closing) = self.slots(syntax);
        let old = children(base);
        let new = children(edited);
        if !same_shape || closing.trim().is_empty() && (slots.is_empty() || new.is_empty()) {
            let is_alone_on_line = self.text[syntax.end()..]
                .trim_start_matches([',', ' '])
                .starts_with(['\r', '\n']);
            return self.style.write(out, edited, is_alone_on_line);
        }
        let positions: HashMap<_, _> = old
            .iter()
            .enumerate()
            .map(|(at, (_, node))| (node.id(), at))
            .collect();
        let usual_lead = self.usual_lead(out, &slots, closing);
        let spread = usual_lead.contains('\n');
        let mut trail = "";
        out.push_str(&original[..1]);
        for (position, (key, child)) in new.iter().enumerate() {
            let kept = positions
                .get(&child.id())
                .and_then(|&at| Some((slots.get(at)?, old.get(at)?, at)));
            let lead = match kept {
                Some((slot, _, at))
                    if !slot.lead.trim().is_empty() || (at == 0) == (position == 0) =>
                {
                    slot.lead
                }
                _ if position == 0 && !spread => {
                    slots.first().map_or("", |first| leading_space(first.lead))
                }
                _ => &usual_lead,
            };
            self.after_trail(out, trail, lead);
            match kept {
                Some((slot, (old_key, old_child), _)) => {
                    if let (Some(range), Some(key)) = (&slot.key, key) {
                        let renamed = (*old_key != Some(key)).then(|| Json::from(*key).to_string());
                        out.push_str(renamed.as_deref().unwrap_or(&self.text[range.clone()]));
                        out.push_str(&self.text[range.end..slot.value.start()]);
                    }
                    self.value(out, slot.value, old_child, child);
                    out.push_str(slot.before_comma);
                }
                None => {
                    let siblings_spread = slots.last().is_none_or(|last| {
                        key.is_some()
                            || self.text[last.value.start()..last.value.end()].contains('\n')
                    });
                    self.style
                        .write_child(out, *key, child, spread && siblings_spread);
                }
            }
            if position + 1 < new.len() || slots.last().is_some_and(|last| last.has_comma) {
                out.push(',');
            }
            trail = kept.map_or("", |(slot, ..)| slot.trail);
        }
        self.after_trail(out, trail, closing);
        out.push_str(&original[original.len() - 1..]);
    }

    /// A comment that ended its line must still do so, wherever its child moved to.
    fn after_trail(&self, out: &mut String, trail: &str, next: &str) {
        out.push_str(trail);
        if trail.contains("//") && !next.starts_with(['\r', '\n']) {
            out.push_str(self.style.newline);
        }
        out.push_str(next);
    }

    /// The space before a child that has none of its own.
    fn usual_lead(&self, out: &str, slots: &[Slot], closing: &str) -> String {
        let Style { newline, indent } = self.style;
        match slots.last() {
            Some(last) if last.lead.contains('\n') => {
                format!("{newline}{}", margin_of_last_line(last.lead))
            }
            None if closing.contains('\n') => {
                format!("{newline}{}{indent}", margin_of_last_line(out))
            }
            Some(last) if slots.len() > 1 => leading_space(last.lead).to_owned(),
            _ => " ".to_owned(),
        }
    }

    /// A container's children, and the text between the last one and the closing bracket.
    fn slots(&self, syntax: &'a ast::Value<'a>) -> (Vec<Slot<'a>>, &'a str) {
        let parts: Vec<(Option<Range<usize>>, &ast::Value)> = match syntax {
            ast::Value::Array(array) => array.elements.iter().map(|value| (None, value)).collect(),
            ast::Value::Object(object) => object
                .properties
                .iter()
                .map(|p| (Some(p.name.start()..p.name.end()), &p.value))
                .collect(),
            _ => return (Vec::new(), ""),
        };
        let start_of = |at: usize| match parts.get(at) {
            Some((key, value)) => key.as_ref().map_or(value.start(), |key| key.start),
            None => syntax.end() - 1,
        };
        let mut lead = &self.text[syntax.start() + 1..start_of(0)];
        let mut slots = Vec::new();
        for (at, (key, value)) in parts.iter().enumerate() {
            let gap = &self.text[value.end()..start_of(at + 1)];
            let comma = find_outside_comments(gap, &[',']);
            let (before_comma, after) =
                comma.map_or(("", gap), |comma| (&gap[..comma], &gap[comma + 1..]));
            let line_end = find_outside_comments(after, &['\r', '\n']);
            let (trail, rest) = after.split_at(line_end.unwrap_or(0));
            slots.push(Slot {
                lead,
                key: key.clone(),
                value,
                before_comma,
                has_comma: comma.is_some(),
                trail,
            });
            lead = rest;
        }
        (slots, lead)
    }
}

/// `gap` holds only space, commas and comments.
fn find_outside_comments(gap: &str, wanted: &[char]) -> Option<usize> {
    let mut at = 0;
    while let Some(next) = gap[at..].chars().next() {
        let rest = &gap[at..];
        at += match next {
            _ if wanted.contains(&next) => return Some(at),
            _ if rest.starts_with("//") => rest.find(['\r', '\n'])?,
            _ if rest.starts_with("/*") => rest[2..].find("*/")? + 4,
            _ => next.len_utf8(),
        };
    }
    None
}
