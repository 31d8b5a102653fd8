//! A diff as JSON.

use serde::Serialize;

use crate::analysis::PolicyDiff;
use crate::analysis::diff::{Clause, FieldEdit};
use crate::analysis::solver::{Obstacle, Unknown};
use crate::engine::sandbox::Request;
use crate::report::region::region_words;

#[derive(Serialize)]
struct DiffJson<'a> {
    changes: Vec<ChangeJson<'a>>,
    notes: Vec<NoteJson<'a>>,
    fields: Vec<FieldJson>,
    sampled: bool,
    undecided: bool,
    unknown: Vec<String>,
}

#[derive(Serialize)]
struct ChangeJson<'a> {
    action: &'a str,
    from: String,
    to: String,
    witness: &'a [Request],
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

impl Serialize for PolicyDiff {
    fn serialize<S: serde::Serializer>(&self, serializer: S) -> Result<S::Ok, S::Error> {
        let unknowns = &self.verdicts.unknowns;
        let changes = self.verdicts.changes.iter().map(|change| ChangeJson {
            action: &change.action,
            from: change.from.to_string(),
            to: change.to.to_string(),
            witness: &change.witness,
            when: region_words(&change.region),
            region: &change.region.alternatives,
            loosens: change.is_loosening(),
            exact: change.is_exact,
        });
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
            changes: changes.collect(),
            notes: notes.collect(),
            fields: self.fields.iter().map(field).collect(),
            sampled: !unknowns.is_empty(),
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
