//! What a reviewer is shown of a diff, and in which order.

use std::cmp::Ordering;
use std::collections::BTreeSet;

use super::lines_of;
use crate::analysis::PolicyDiff;
use crate::analysis::diff::{Change, FieldEdit, Note};
use crate::engine::sandbox::{Request, Verdict};
use crate::report::Message;
use crate::report::diff::PolicyDiffWords;
use crate::report::field_words::FieldEditWords;
use crate::report::page::{Block, Edit, Entry, Fold, Text, Tone, strong, text};
use crate::report::rule_edits::RuleEdits;
use crate::report::steps::replayed;
use crate::service::Snapshot;
use crate::words::{count_of, list_of};

const UNUSUAL_CALLS: &str = "Some unusual calls change too, such as those with a number that the server misreads, text that poses as another field, or values left by an earlier call.";
const KNOCK_ON: &str = "Where a call now ends differently, the next one finds its object in another state. So a stricter rule can make a later call looser, and the other way round.";

pub struct Layout<'a> {
    pub diff: &'a PolicyDiff,
    pub rule_text: RuleText<'a>,
    /// A model wrote the change. A green "proved" beside it would be read as "this is what you meant".
    pub is_by_a_model: bool,
    /// For a reader who cannot run a witness: it is replayed on this version, and told in words.
    pub replay_on: Option<&'a Snapshot>,
}

/// What becomes of edits to the rules.
#[derive(Clone, Copy)]
pub enum RuleText<'a> {
    /// They stand among the other edited fields.
    Listed,
    /// They are folded away, since the reader has just seen them in words.
    Folded,
    /// These are given in words, and their text is folded away.
    InWords(&'a RuleEdits),
}

impl<'a> Layout<'a> {
    pub fn of(diff: &'a PolicyDiff) -> Self {
        Self {
            diff,
            rule_text: RuleText::Listed,
            is_by_a_model: false,
            replay_on: None,
        }
    }

    pub fn with(self, rule_text: RuleText<'a>) -> Self {
        Self { rule_text, ..self }
    }

    pub fn blocks(&self) -> Vec<Block> {
        let mut blocks = self.effects();
        blocks.extend(self.edits());
        blocks
    }

    /// The first of the blocks.
    pub fn guarantees(&self) -> Vec<Block> {
        let notes = Vec::from_iter(
            self.diff
                .notes
                .iter()
                .filter(|it| it.is_about_a_guarantee()),
        );
        if notes.is_empty() {
            return Vec::new();
        }
        vec![self.notes("guarantees at risk", &notes)]
    }

    /// What the change does, without the edits that make it.
    pub fn effects(&self) -> Vec<Block> {
        let others = Vec::from_iter(
            self.diff
                .notes
                .iter()
                .filter(|it| !it.is_about_a_guarantee()),
        );
        let mut blocks = self.guarantees();
        blocks.extend(self.verdicts());
        blocks.push(self.conclusion());
        if !others.is_empty() {
            blocks.push(Block::Subheading("Other effects"));
            blocks.push(self.notes("other effects", &others));
        }
        blocks
    }

    fn entry(
        &self,
        (tone, label): (Tone, &'static str),
        text: Text,
        witness: &[Request],
        about: &str,
    ) -> Entry {
        let (text, witness) = match self.replay_on {
            Some(snapshot) => (text.details(replayed(snapshot, witness)), Vec::new()),
            None => (text, witness.into()),
        };
        Entry {
            tone,
            label,
            text,
            witness,
            about: about.into(),
        }
    }

    fn notes(&self, name: &'static str, notes: &[&Note]) -> Block {
        let entry = |note: &&Note| {
            let (look, about) = match note {
                Note::GuaranteeBroken { name, .. } => {
                    ((Tone::Bad, "Warning"), format!("what breaks {name}"))
                }
                _ if note.is_warning() => ((Tone::Warning, "Warning"), "this warning".into()),
                _ => ((Tone::Neutral, "Note"), "this note".into()),
            };
            // Calls that are made before the change would get other verdicts from the new version.
            let replay_on = self
                .replay_on
                .filter(|_| !matches!(note, Note::OnStored(_)));
            Self { replay_on, ..*self }.entry(look, text(note.message()), note.witness(), &about)
        };
        Block::Entries(name, notes.iter().map(entry).collect())
    }

    fn changes(&self, name: &'static str, lines: &[(String, &Change)]) -> Block {
        let entry = |(line, change): &(String, &Change)| {
            let look = match change.direction() {
                Ordering::Less => (Tone::Warning, "Looser"),
                Ordering::Equal => (Tone::Neutral, "Different"),
                Ordering::Greater => (Tone::Neutral, "Stricter"),
            };
            let aside = change.region.has_unusual_calls.then_some(UNUSUAL_CALLS);
            self.entry(
                look,
                text(line).details(aside),
                &change.witness,
                "this change",
            )
        };
        Block::Entries(name, lines.iter().map(entry).collect())
    }

    fn verdicts(&self) -> Vec<Block> {
        let changes = &self.diff.verdicts.changes;
        let kept = lines_of(changes.iter().filter(|it| self.diff.is_of_kept_action(it)));
        let (later, mut at_once): (Vec<_>, Vec<_>) =
            (kept.into_iter()).partition(|(_, it)| it.region.needs_earlier_calls);
        // A call that used to crash the server is never what an edit was about.
        at_once.sort_by_key(|(_, it)| !it.is_loosening() && it.from == Verdict::Status(500));
        let mut blocks = Vec::new();
        if !at_once.is_empty() {
            blocks.push(self.changes("changes", &at_once));
        }
        blocks.extend(self.new_actions());
        blocks.extend(self.removed_actions());
        if !later.is_empty() {
            let looser = later.iter().filter(|(_, it)| it.is_loosening()).count();
            let why = (!at_once.is_empty()).then(|| Block::paragraph(KNOCK_ON));
            blocks.push(Block::Fold(Fold {
                title: "Only after earlier calls".into(),
                summary: format!("{}, {looser} looser", count_of(later.len(), "change")),
                starts_open: at_once.is_empty(),
                blocks: why
                    .into_iter()
                    .chain([self.changes("later changes", &later)])
                    .collect(),
            }));
        }
        if !blocks.is_empty() {
            blocks.insert(0, Block::Subheading("What behaves differently"));
        }
        blocks
    }

    fn new_actions(&self) -> Vec<Block> {
        let names = &self.diff.new_actions;
        let outline = |name: &String| {
            let own = self
                .diff
                .verdicts
                .changes
                .iter()
                .filter(|it| it.action == *name);
            let endings = BTreeSet::from_iter(own.map(|change| change.to));
            match list_of(endings.into_iter().map(Verdict::words), "or") {
                endings if endings.is_empty() => text(name),
                endings => text(format!("{name} can end in {endings}")),
            }
        };
        self.whole_actions(
            "new action",
            names,
            Block::List(names.iter().map(outline).collect()),
        )
    }

    fn removed_actions(&self) -> Vec<Block> {
        let names = &self.diff.removed_actions;
        let outline = format!("Every call to {} is now refused.", list_of(names, "or"));
        self.whole_actions("removed action", names, Block::paragraph(outline))
    }

    /// The changes of an action that comes or goes say little more than that, so they are folded under an outline.
    fn whole_actions(&self, noun: &'static str, names: &[String], outline: Block) -> Vec<Block> {
        if names.is_empty() {
            return Vec::new();
        }
        let lines = lines_of(
            self.diff
                .verdicts
                .changes
                .iter()
                .filter(|it| names.contains(&it.action)),
        );
        let mut blocks = vec![
            Block::Paragraph(strong(count_of(names.len(), noun))),
            outline,
        ];
        if !lines.is_empty() {
            blocks.push(Block::Fold(Fold {
                title: format!("Calls to {noun}s"),
                summary: count_of(lines.len(), "change"),
                starts_open: false,
                blocks: vec![self.changes(noun, &lines)],
            }));
        }
        blocks
    }

    /// Green is kept for a list of changes that is proved to be complete.
    fn conclusion(&self) -> Block {
        let PolicyDiff {
            verdicts,
            notes,
            fields,
            ..
        } = self.diff;
        let has_changes = !verdicts.changes.is_empty();
        let unproved =
            |doubt| Block::Alert(Tone::Unknown, strong(doubt).details(self.diff.caveats()));
        match self.diff.proof() {
            None if has_changes => unproved("Other verdicts may change too."),
            None => unproved("No change of verdict was found, but there may be some."),
            Some(proof) if self.diff.warns_of_verdicts() => Block::paragraph(proof),
            Some(_) if self.is_by_a_model && has_changes => {
                Block::paragraph("No other verdict changes.")
            }
            Some(_) if self.is_by_a_model => Block::paragraph("No verdict changes."),
            Some(proof) if has_changes || !notes.is_empty() || !fields.is_empty() => {
                Block::Alert(Tone::Good, text(proof))
            }
            Some(proof) => Block::Alert(Tone::Good, text("Nothing differs.").details([proof])),
        }
    }

    fn edits(&self) -> Vec<Block> {
        let mut blocks = Vec::new();
        if let RuleText::InWords(rules) = self.rule_text
            && !rules.sentences.is_empty()
        {
            let edits =
                (rules.sentences.iter()).map(|(name, words)| Edit::new(name, words.clone()));
            blocks.push(Block::Subheading("Edited rules"));
            blocks.push(Block::Edits("edited rules", edits.collect()));
        }
        let is_folded = |edit: &&FieldEdit| match self.rule_text {
            RuleText::Listed => false,
            RuleText::Folded => edit.is_of_the_rules(),
            RuleText::InWords(rules) => rules.cover(edit),
        };
        let (folded, listed): (Vec<_>, Vec<_>) = self.diff.fields.iter().partition(is_folded);
        let in_words = |name, fields: Vec<&FieldEdit>| {
            let edit = |it: &FieldEdit| Edit::new(&it.place_in_words(), it.in_words());
            Block::Edits(name, fields.into_iter().map(edit).collect())
        };
        if !folded.is_empty() {
            blocks.push(Block::Fold(Fold {
                title: "Rule text".into(),
                summary: "as the server reads it".into(),
                starts_open: false,
                blocks: vec![in_words("rule text", folded)],
            }));
        }
        if !listed.is_empty() {
            blocks.push(Block::Subheading("Edited fields"));
            blocks.push(in_words("fields", listed));
        }
        blocks
    }
}
