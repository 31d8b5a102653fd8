//! Edited rules as sentences, for readers who do not know rule text.

use indexmap::{IndexMap, IndexSet};

use crate::analysis::diff::FieldEdit;
use crate::condition::Column;
use crate::document::DocKind;
use crate::progress::Progress;
use crate::secrets::redact;
use crate::service::{ReadRule, Snapshot};
use crate::words::{count_of, list_of};

const MOST_ACTIONS_NAMED: usize = 4;

impl ReadRule {
    /// None unless conditions can say just what it does.
    pub fn in_words(&self) -> Option<String> {
        let (action, row) = self.row()?;
        let actions = match self.readings.len() {
            ..=MOST_ACTIONS_NAMED => list_of(self.readings.iter().map(|(it, _)| &it.name), "and"),
            count => count_of(count, "action"),
        };
        let mut words = format!("{actions}: {}", row.sentence(&Column::all(action)));
        if self.readings.iter().any(|(_, entry)| entry.is_in_order) {
            words += ", unless a row above it fits";
        }
        words += ".";
        if !row.reason.is_empty() {
            words += &format!(" “{}”", row.reason);
        }
        if !self.is_on {
            words += " (switched off)";
        }
        Some(redact(&words))
    }
}

/// The edited rules that have words in each version that has them.
#[derive(Default)]
pub struct RuleEdits {
    /// By name, the old and the new words. None is a version without the rule.
    pub sentences: IndexMap<String, [Option<String>; 2]>,
    /// No edited rule is left out.
    is_whole: bool,
}

impl RuleEdits {
    /// It reads every table twice, so it belongs in a job.
    pub fn between(old: &Snapshot, new: &Snapshot, progress: &Progress) -> Self {
        let read = [old, new].map(|version| version.read_rules(progress));
        let names: IndexSet<&str> = read.iter().rev().flatten().map(|it| &*it.name).collect();
        let mut edits = Self {
            is_whole: true,
            ..Self::default()
        };
        for name in names {
            let sides = (read.each_ref()).map(|rules| rules.iter().find(|it| it.name == name));
            let [before, after] = sides.map(|side| side.map(|it| (&it.text, it.is_on)));
            if before == after {
                continue;
            }
            let words = sides.map(|side| side.map(ReadRule::in_words));
            // The same words would hide that something changed.
            if words.contains(&Some(None)) || words[0] == words[1] {
                edits.is_whole = false;
            } else {
                (edits.sentences).insert(name.into(), words.map(Option::flatten));
            }
        }
        edits
    }

    /// For when the old version is known only by `fields`. Only the rules that it did not have are put into words.
    pub fn added(fields: &[FieldEdit], new: &Snapshot, progress: &Progress) -> Self {
        let is_added = |place: &str| {
            fields
                .iter()
                .any(|it| it.place == place && it.old.is_none())
        };
        let document = DocKind::Rules.name();
        let mut rules = new.read_rules(progress);
        rules.retain(|it| is_added(document) || is_added(&format!("{document} › '{}'", it.name)));
        let words = |rule: &ReadRule| Some((rule.name.clone(), [None, Some(rule.in_words()?)]));
        let sentences: IndexMap<_, _> = rules.iter().filter_map(words).collect();
        Self {
            is_whole: sentences.len() == rules.len(),
            sentences,
        }
    }

    /// Whether the sentences say what this edit of rule text does.
    pub fn cover(&self, edit: &FieldEdit) -> bool {
        match edit.place.strip_prefix(DocKind::Rules.name()) {
            None => false,
            Some("") => self.is_whole && !self.sentences.is_empty(),
            Some(within) => ["'", "' › when", "' › then"].into_iter().any(|end| {
                let name = within
                    .strip_prefix(" › '")
                    .and_then(|it| it.strip_suffix(end));
                name.is_some_and(|name| self.sentences.contains_key(name))
            }),
        }
    }
}

impl FieldEdit {
    pub fn is_of_the_rules(&self) -> bool {
        self.place.starts_with(DocKind::Rules.name())
    }
}
