//! Everything that a reviewer is told about a change, and the report to paste into a pull request.

use indexmap::IndexMap;

use crate::analysis::PolicyDiff;
use crate::analysis::diff::Change;
use crate::analysis::edits::{FieldEdit, Note};
use crate::words::list_of;

impl PolicyDiff {
    /// One sentence for all the actions that change alike, with the first one's change.
    pub fn lines(&self) -> Vec<(String, &Change)> {
        let mut alike: IndexMap<String, Vec<&Change>> = IndexMap::new();
        self.verdicts
            .changes
            .iter()
            .for_each(|change| alike.entry(change.summary()).or_default().push(change));
        alike
            .into_iter()
            .map(|(summary, changes)| {
                (
                    list_of(changes.iter().map(|change| &change.action), "and") + &summary,
                    changes[0],
                )
            })
            .collect()
    }

    /// What the list of changes does not settle.
    pub fn caveats(&self) -> Vec<String> {
        let sampled = "Sampled: not every combination of values was tried, so there may be more.";
        let doubt = "A changed rule rests on a score or expression that is not known, and was counted as skipped.";
        [
            (self.verdicts.is_sampled, sampled),
            (self.verdicts.has_doubt, doubt),
        ]
        .into_iter()
        .filter(|(applies, _)| *applies)
        .map(|(_, text)| text.to_owned())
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
                    .map(|request| {
                        format!("\n  - {}", code(&serde_json::json!(request).to_string()))
                    })
                    .collect();
                format!("{}{}", plain(line), witness.concat())
            };
            section(
                &mut out,
                title,
                lines
                    .iter()
                    .filter(|(_, change)| change.is_loosening() == is_loosening)
                    .map(item),
            );
        }
        self.caveats()
            .iter()
            .for_each(|caveat| out += &format!("\n_{caveat}_\n"));
        let note = |note: &Note| {
            format!(
                "{}{}",
                if note.is_warning { "**Warning:** " } else { "" },
                plain(&note.message)
            )
        };
        section(&mut out, "Other effects", self.notes.iter().map(note));
        let field = |edit: &FieldEdit| format!("{}: {}", plain(&edit.place), edit.describe(code));
        section(&mut out, "Edited fields", self.fields.iter().map(field));
        out
    }
}

impl Note {
    pub fn message(&self) -> String {
        self.message.clone()
    }

    pub fn is_warning(&self) -> bool {
        self.is_warning
    }
}

impl FieldEdit {
    pub fn describe(&self, quote: impl Fn(&str) -> String) -> String {
        match (
            self.old.as_deref().map(&quote),
            self.new.as_deref().map(&quote),
        ) {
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
        if opens_block || word.contains(['@', '#']) || word.contains("://") || word.contains("www.")
        {
            let bare = Some(word.trim_end_matches(['.', ',']))
                .filter(|bare| !bare.is_empty())
                .unwrap_or(word);
            return code(bare) + &word[bare.len()..];
        }
        word.chars()
            .flat_map(|c| {
                "\\`*_[]<>|~&!$"
                    .contains(c)
                    .then_some('\\')
                    .into_iter()
                    .chain([c])
            })
            .collect()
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
    if fence.len() > 1 || text.is_empty() {
        format!("{fence} {text} {fence}")
    } else {
        format!("`{text}`")
    }
}
