//! A diff as JSON.

use serde::Serialize;

use super::layout::{Item, Layout};
use crate::analysis::PolicyDiff;
use crate::analysis::diff::{Change, Clause, FieldEdit, Note};
use crate::analysis::solver::{Obstacle, Unknown};
use crate::engine::sandbox::Request;
use crate::report::Message;
use crate::report::field_words::FieldEditWords;
use crate::report::region::region_words;

#[derive(Serialize)]
struct DiffJson<'a> {
    changes: Vec<ChangeJson<'a>>,
    edits: Vec<EditJson<'a>>,
    existing_objects: ExistingJson<'a>,
    behind_crashes: Vec<ChangeJson<'a>>,
    tenant_changes: Vec<String>,
    notes: Vec<NoteJson<'a>>,
    fields: Vec<FieldJson>,
    sampled: bool,
    undecided: bool,
    unknown: Vec<String>,
}

#[derive(Serialize)]
struct EditJson<'a> {
    label: String,
    message: String,
    details: Vec<String>,
    changes: Vec<ChangeJson<'a>>,
}

impl<'a> From<Item<'a>> for EditJson<'a> {
    fn from(item: Item<'a>) -> Self {
        Self {
            label: <&str>::from(item.label).to_lowercase(),
            message: item.text.lead(),
            details: item.text.detail_lines().map(Into::into).collect(),
            changes: item.effects.iter().map(|it| (&it.change).into()).collect(),
        }
    }
}

#[derive(Serialize)]
struct ExistingJson<'a> {
    changes: Vec<ChangeJson<'a>>,
    unknown: Vec<String>,
}

#[derive(Serialize)]
struct ChangeJson<'a> {
    action: &'a str,
    from: String,
    to: String,
    witness: &'a [Request],
    /// How many of the witness's calls run under the old policy.
    #[serde(skip_serializing_if = "Option::is_none")]
    stored: Option<usize>,
    when: String,
    region: &'a [Vec<Clause>],
    loosens: bool,
    exact: bool,
}

#[derive(Serialize)]
struct FieldJson {
    place: String,
    old: Option<String>,
    new: Option<String>,
}

#[derive(Serialize)]
struct NoteJson<'a> {
    message: String,
    is_warning: bool,
    #[serde(skip_serializing_if = "<[_]>::is_empty")]
    witness: &'a [Request],
}

impl<'a> From<&'a Change> for ChangeJson<'a> {
    fn from(change: &'a Change) -> Self {
        Self {
            action: &change.action,
            from: change.from.to_string(),
            to: change.to.to_string(),
            witness: &change.witness,
            stored: (change.stored > 0).then_some(change.stored),
            when: region_words(&change.region),
            region: &change.region.alternatives,
            loosens: change.is_loosening(),
            exact: change.is_exact,
        }
    }
}

impl Serialize for PolicyDiff {
    fn serialize<S: serde::Serializer>(&self, serializer: S) -> Result<S::Ok, S::Error> {
        let unknowns = &self.verdicts.unknowns;
        let (mut stored, mut maybe_stored) = (Vec::new(), Vec::new());
        let (mut behind_crashes, mut tenant_changes) = (Vec::new(), Vec::new());
        for note in &self.notes {
            match note {
                Note::OnStored(change) => stored.push(change.into()),
                Note::MaybeOnStored(why) => maybe_stored.push(why.to_string()),
                Note::BehindACrash(change) => behind_crashes.push(change.into()),
                Note::Tenants(_) => tenant_changes.push(note.message()),
                _ => {}
            }
        }
        let notes = self.notes.iter().map(|note| NoteJson {
            message: note.message(),
            is_warning: note.is_warning(),
            witness: note.witness(),
        });
        let field = |edit: &FieldEdit| {
            let [old, new] = edit.as_written();
            FieldJson {
                place: edit.place(),
                old,
                new,
            }
        };
        let json = DiffJson {
            changes: self.verdicts.changes.iter().map(Into::into).collect(),
            edits: Layout::of(self).items.into_iter().map(Into::into).collect(),
            sampled: !unknowns.is_empty() || !maybe_stored.is_empty(),
            existing_objects: ExistingJson {
                changes: stored,
                unknown: maybe_stored,
            },
            behind_crashes,
            tenant_changes,
            notes: notes.collect(),
            fields: self.fields.iter().map(field).collect(),
            undecided: unknowns.iter().any(|it| {
                matches!(
                    it,
                    Unknown::Rule {
                        obstacle: Obstacle::Score | Obstacle::Other,
                        ..
                    }
                )
            }),
            unknown: unknowns.iter().map(Unknown::to_string).collect(),
        };
        json.serialize(serializer)
    }
}
