//! The keys that a file of ours has, and the keys in one that are a near miss of them.

use super::{Node, Pointer};
use crate::words::closest;

/// The keys of an object, or of each object in a list.
#[derive(Default)]
pub struct Layout {
    keys: Vec<(&'static str, Layout)>,
    /// The layout of every value, where the user chooses the keys.
    values: Option<Box<Layout>>,
}

pub struct Misspelt {
    pub at: Pointer,
    pub meant: &'static str,
    /// The object does not have the real key as well.
    pub can_rename: bool,
}

impl Layout {
    pub fn of(keys: impl IntoIterator<Item = &'static str>) -> Self {
        Self {
            keys: keys.into_iter().map(|key| (key, Self::default())).collect(),
            values: None,
        }
    }

    pub fn by_name(values: Self) -> Self {
        Self {
            keys: Vec::new(),
            values: Some(values.into()),
        }
    }

    pub fn with(mut self, key: &'static str, layout: Self) -> Self {
        self.keys.push((key, layout));
        self
    }

    pub fn misspelt(&self, node: &Node, at: &Pointer) -> Vec<Misspelt> {
        let mut found = Vec::new();
        for (index, item) in node.items().iter().enumerate() {
            found.extend(self.misspelt(item, &at.index(index)));
        }
        for (key, value) in node.entries() {
            let known = self.keys.iter().find(|(known, _)| known == key);
            match known.map(|(_, layout)| layout).or(self.values.as_deref()) {
                Some(layout) if layout.keys.is_empty() && layout.values.is_none() => {}
                Some(layout) => found.extend(layout.misspelt(value, &at.entry(key))),
                None => found.extend(self.meant_by(key, node).map(|meant| Misspelt {
                    at: at.entry(key),
                    meant,
                    can_rename: node.get(meant).is_none(),
                })),
            }
        }
        found
    }

    fn meant_by(&self, key: &str, object: &Node) -> Option<&'static str> {
        // `_name` and `$schema` are notes on purpose.
        if key.starts_with(['_', '$', '#', '/']) {
            return None;
        }
        let key = key.trim().to_lowercase();
        let known = || self.keys.iter().map(|(known, _)| *known);
        let shared_start = |real: &str| {
            key.bytes()
                .zip(real.bytes())
                .take_while(|(a, b)| a == b)
                .count()
        };
        let is_absent = |real: &str| object.get(real).is_none();
        // "author" is as near to "actor" as "expected" is to "expect", but starts differently.
        let is_likely = |real: &&str| match strsim::osa_distance(&key, real) {
            0 => true,
            _ if !is_absent(real) => shared_start(real) >= 4,
            distance => distance == 1 || shared_start(real) >= 2,
        };
        // "expectation" for "expect", and "object" for "object_ref".
        let is_other_form = |real: &&str| {
            let is_longer = key
                .strip_prefix(real)
                .is_some_and(|end| end.chars().all(char::is_alphabetic));
            is_absent(real) && shared_start(real) >= 6 && (is_longer || real.starts_with(&key))
        };
        (closest(&key, known()).filter(is_likely)).or_else(|| known().find(is_other_form))
    }
}
