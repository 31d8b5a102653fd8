//! A diff in words. `layout` arranges it once, for text, Markdown, the copy to sign and the window.

mod json;
mod layout;

use std::fmt::{self, Display, Formatter};

use indexmap::IndexMap;

pub use layout::{Layout, RuleText};

use super::page::{markdown, terminal};
use super::region::region_words;
use crate::analysis::PolicyDiff;
use crate::analysis::diff::Change;
use crate::engine::sandbox::Verdict;
use crate::words::list_of;

pub trait PolicyDiffWords {
    /// One sentence for all the actions that change alike, with the first one's change.
    fn lines(&self) -> Vec<(String, &Change)>;

    /// What the list of changes does not settle.
    fn caveats(&self) -> Vec<String>;

    /// What is proved, if the list of changes is complete.
    fn proof(&self) -> Option<&'static str>;

    /// A report to paste into a pull request.
    fn markdown(&self) -> String;
}

impl PolicyDiffWords for PolicyDiff {
    fn lines(&self) -> Vec<(String, &Change)> {
        lines_of(self.verdicts.changes.iter())
    }

    fn caveats(&self) -> Vec<String> {
        super::unknown::caveats(&self.verdicts.unknowns)
    }

    fn proof(&self) -> Option<&'static str> {
        if !self.verdicts.unknowns.is_empty() {
            None
        } else if self.warns_of_verdicts() {
            Some("No verdict changes beyond those that are listed or warned of.")
        } else if self.verdicts.changes.is_empty() {
            Some("No verdict changes. This is proved for every sequence of calls.")
        } else {
            Some("No other verdict changes. This is proved for every sequence of calls.")
        }
    }

    fn markdown(&self) -> String {
        markdown::excerpt("What this change does", &Layout::of(self).blocks())
    }
}

impl Display for PolicyDiff {
    fn fmt(&self, out: &mut Formatter) -> fmt::Result {
        out.write_str(&terminal::written(&Layout::of(self).blocks()))
    }
}

/// The changes that differ only in their action, together.
pub fn grouped<'a>(changes: impl Iterator<Item = &'a Change>) -> Vec<Vec<&'a Change>> {
    let mut alike: IndexMap<_, Vec<&Change>> = IndexMap::new();
    for change in changes {
        let how = (
            change.from,
            change.to,
            change.writes,
            &change.region,
            change.is_exact,
        );
        alike.entry(how).or_default().push(change);
    }
    alike.into_values().collect()
}

fn lines_of<'a>(changes: impl Iterator<Item = &'a Change>) -> Vec<(String, &'a Change)> {
    let line = |alike: Vec<&'a Change>| {
        let actions = list_of(alike.iter().map(|change| &change.action), "and");
        (actions + &summary(alike[0]), alike[0])
    };
    grouped(changes).into_iter().map(line).collect()
}

/// What follows the action's name.
pub fn summary(change: &Change) -> String {
    let when = match region_words(&change.region) {
        when if when.is_empty() => when,
        when => format!(", {when}"),
    };
    format!("{when}: {}", becomes(change))
}

pub fn becomes(change: &Change) -> String {
    let ending = |verdict: Verdict, writes: bool| match verdict {
        Verdict::Status(_) if writes => "Server crash with the edge written",
        _ => verdict.words(),
    };
    let from = ending(change.from, change.writes[0]);
    let to = ending(change.to, change.writes[1]);
    let doubt = if change.is_exact {
        ""
    } else {
        " (rests on an unknown score)"
    };
    format!("{from} becomes {to}{doubt}")
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::progress::Progress;
    use crate::report::page::{Block, Format, Page, Section, text};
    use crate::service::Snapshot;
    use crate::testing::{sample, with_rule_text};

    #[test]
    fn calls_from_before_a_change_are_not_replayed_on_the_new_version() {
        let looser = with_rule_text(&sample(), "percent > 0.4", "percent > 0.5");
        let [old, new] = [sample(), looser].map(|it| Snapshot::new(it, Default::default()));
        let mut diff = new.diff_from(&old, &Progress::default());
        diff.fields.clear();
        diff.notes = vec![crate::analysis::diff::Note::OnStored(
            diff.verdicts.changes[0].clone(),
        )];
        let layout = Layout {
            replay_on: Some(&new),
            ..Layout::of(&diff)
        };
        let written = terminal::written(&layout.blocks());
        let (change, note) = written.split_once("On objects that exist").unwrap();
        assert!(
            change.contains("For example,") && !change.contains('{'),
            "{written}"
        );
        assert!(
            note.contains('{') && !note.contains("For example,"),
            "{written}"
        );
    }

    #[test]
    fn text_markdown_and_html_say_the_same_things_in_the_same_order() {
        let looser = with_rule_text(&sample(), "percent > 0.4", "percent > 0.5");
        let [old, new] = [sample(), looser].map(|it| Snapshot::new(it, Default::default()));
        let diff = new.diff_from(&old, &Progress::default());
        let blocks: Vec<Block> = Layout::of(&diff).blocks();
        let page = Page {
            kind: "",
            title: String::new(),
            subtitle: text(""),
            fingerprint: String::new(),
            sections: vec![Section { title: "", blocks }],
        };
        for written in [
            diff.to_string(),
            diff.markdown(),
            page.written_as(Format::Html),
        ] {
            let mut rest = written.as_str();
            for words in [
                "This breaks the guarantee",
                "What behaves differently",
                "over 40% up to 50%",
                "No other verdict changes.",
                "Edited fields",
                "0.5",
            ] {
                rest = rest.split_once(words).expect(words).1;
            }
        }
    }
}
