//! Edited rules as sentences, for readers who do not know rule text.

use indexmap::{IndexMap, IndexSet};

use crate::analysis::diff::{FieldEdit, Part};
use crate::condition::Column;
use crate::progress::Progress;
use crate::secrets::redact;
use crate::service::{ReadRule, Snapshot};
use crate::words::list_of;

/// None unless conditions can say just what it does.
pub fn rule_in_words(readrule: &ReadRule) -> Option<String> {
    let (action, row) = readrule.row()?;
    let actions = list_of(readrule.readings.iter().map(|(it, _)| &it.name), "and");
    let mut words = format!(
        "{actions}: {}",
        row.sentence(&Column::all(action), readrule.is_in_order())
    );
    if readrule.is_in_order() {
        words += ", unless a row above it fits";
    }
    words += ".";
    if !row.reason.is_empty() {
        words += &format!(" “{}”", row.reason);
    }
    if !readrule.is_on {
        words += " (switched off)";
    }
    Some(redact(&words))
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
            let words = sides.map(|side| side.map(rule_in_words));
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
        let is_added = |name: &str| {
            let mut added =
                (fields.iter()).filter(|it| it.is_of_the_rules() && it.values[0].is_none());
            added.any(|it| it.path.is_empty() || it.path == [Part::Rule(name.into())])
        };
        let mut rules = new.read_rules(progress);
        rules.retain(|it| is_added(&it.name));
        let words = |rule: &ReadRule| Some((rule.name.clone(), [None, Some(rule_in_words(rule)?)]));
        let sentences: IndexMap<_, _> = rules.iter().filter_map(words).collect();
        Self {
            is_whole: sentences.len() == rules.len(),
            sentences,
        }
    }

    /// Whether the sentences say what this edit of rule text does.
    pub fn cover(&self, edit: &FieldEdit) -> bool {
        match edit.path.as_slice() {
            [] => edit.is_of_the_rules() && self.is_whole && !self.sentences.is_empty(),
            [Part::Rule(_), Part::Name(key)] if key == "priority" => false,
            [Part::Rule(name), ..] => self.sentences.contains_key(name),
            _ => false,
        }
    }
}
