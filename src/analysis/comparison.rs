//! Everything that a reviewer is told about a change, and the report to paste into a pull request.

use indexmap::IndexMap;

use super::diff::{Change, Changes, changes};
use super::edits::{FieldEdit, Note, edited_fields, notes};
use super::scenarios::{self, Trial};
use crate::document::DocKind;
use crate::engine::rules::similarity::Scoring;
use crate::engine::workspace::Workspace;
use crate::progress::Progress;
use crate::words::list_of;

#[derive(Clone, Debug, Default)]
pub struct Comparison {
    pub verdicts: Changes,
    /// Warnings first.
    pub notes: Vec<Note>,
    pub fields: Vec<FieldEdit>,
}

impl Comparison {
    pub fn between(old: (&Workspace, &Scoring), new: (&Workspace, &Scoring), progress: &Progress) -> Self {
        let mut notes = [notes(old.0, new.0), broken_scenarios(old, new)].concat();
        notes.sort_by_key(|note| !note.is_warning);
        Self { verdicts: changes([old, new], progress), notes, fields: edited_fields(old.0, new.0) }
    }

    /// One sentence for all the actions that change alike, with the first one's change.
    pub fn lines(&self) -> Vec<(String, &Change)> {
        let mut alike: IndexMap<String, Vec<&Change>> = IndexMap::new();
        self.verdicts.changes.iter().for_each(|change| alike.entry(change.summary()).or_default().push(change));
        alike
            .into_iter()
            .map(|(summary, changes)| {
                (list_of(changes.iter().map(|change| &change.action), "and") + &summary, changes[0])
            })
            .collect()
    }

    /// What the list of changes does not settle.
    pub fn caveats(&self) -> Vec<&'static str> {
        let sampled = "Sampled: not every combination of values was tried, so there may be more.";
        let doubt = "A changed rule rests on a score or expression that is not known, and was counted as skipped.";
        [(self.verdicts.is_sampled, sampled), (self.verdicts.has_doubt, doubt)]
            .into_iter()
            .filter_map(|(applies, text)| applies.then_some(text))
            .collect()
    }

    pub fn markdown(&self) -> String {
        let mut out = String::from("## What this change does\n");
        let lines = self.lines();
        if lines.is_empty() {
            out += "\nNo verdict changes.\n";
        }
        for (title, is_loosening) in [("Looser", true), ("Stricter or different", false)] {
            let item = |(line, change): &(String, &Change)| {
                let witness: Vec<String> = change
                    .witness
                    .iter()
                    .map(|request| format!("\n  - {}", code(&serde_json::json!(request).to_string())))
                    .collect();
                format!("{}{}", plain(line), witness.concat())
            };
            section(
                &mut out,
                title,
                lines.iter().filter(|(_, change)| change.is_loosening() == is_loosening).map(item),
            );
        }
        self.caveats().iter().for_each(|caveat| out += &format!("\n_{caveat}_\n"));
        let note =
            |note: &Note| format!("{}{}", if note.is_warning { "**Warning:** " } else { "" }, plain(&note.message));
        section(&mut out, "Other effects", self.notes.iter().map(note));
        let field = |edit: &FieldEdit| format!("{}: {}", plain(&edit.place), edit.describe(code));
        section(&mut out, "Edited fields", self.fields.iter().map(field));
        out
    }
}

/// The old scenarios that passed, and that the new policy fails, even if they were edited or removed along with it.
fn broken_scenarios(old: (&Workspace, &Scoring), new: (&Workspace, &Scoring)) -> Vec<Note> {
    let mut documents = new.0.documents.clone();
    documents[DocKind::Scenarios] = old.0.documents[DocKind::Scenarios].clone();
    // Needed only once a scenario breaks.
    let own = std::cell::LazyCell::new(|| scenarios::run_all(new.0, new.1).trials);
    let after = scenarios::run_all(&new.0.recompile(&documents), new.1).trials;
    let trials = scenarios::run_all(old.0, old.1).trials.into_iter().zip(after);
    let note = |(_, Trial { scenario, .. }): (Trial, Trial)| {
        let (is_warning, fate) = match own.iter().find(|trial| trial.scenario.name == scenario.name) {
            Some(trial) if trial.mismatches.is_empty() => (false, "was edited to fit this change"),
            Some(_) => (true, "no longer passes"),
            None => (true, "would no longer pass, and is removed"),
        };
        Note { message: format!("The scenario '{}' {fate}.", scenario.name), is_warning }
    };
    trials.filter(|(before, after)| before.mismatches.is_empty() && !after.mismatches.is_empty()).map(note).collect()
}

impl FieldEdit {
    pub fn describe(&self, quote: impl Fn(&str) -> String) -> String {
        match (self.old.as_deref().map(&quote), self.new.as_deref().map(&quote)) {
            (Some(old), Some(new)) => format!("{old} → {new}"),
            (None, new) => format!("added {}", new.unwrap_or_default()),
            (Some(old), None) => format!("removed {old}"),
        }
    }
}

fn section(out: &mut String, title: &str, items: impl Iterator<Item = String>) {
    let items: Vec<String> = items.map(|item| format!("- {item}\n")).collect();
    if !items.is_empty() {
        *out += &format!("\n### {title}\n\n{}", items.concat());
    }
}

/// Text that stays text. A word that a forge would turn into a link or a mention goes in a code span.
fn plain(text: &str) -> String {
    let word = |(position, word): (usize, &str)| {
        let opens_block = position == 0 && word.starts_with(|c: char| !c.is_alphabetic());
        if opens_block || word.contains(['@', '#']) || word.contains("://") || word.contains("www.") {
            let bare = Some(word.trim_end_matches(['.', ','])).filter(|bare| !bare.is_empty()).unwrap_or(word);
            return code(bare) + &word[bare.len()..];
        }
        word.chars().flat_map(|c| "\\`*_[]<>|~&!$".contains(c).then_some('\\').into_iter().chain([c])).collect()
    };
    text.split(|c: char| c.is_whitespace() || c.is_control())
        .filter(|word| !word.is_empty())
        .enumerate()
        .map(word)
        .collect::<Vec<_>>()
        .join(" ")
}

fn code(text: &str) -> String {
    let text = text.replace(char::is_control, " ");
    let fence = "`".repeat(text.split(|c| c != '`').map(str::len).max().unwrap_or(0) + 1);
    if fence.len() > 1 || text.is_empty() { format!("{fence} {text} {fence}") } else { format!("`{text}`") }
}
