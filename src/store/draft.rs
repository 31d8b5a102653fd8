//! Unsaved edits, kept in the user's data directory so that they survive a kill.

use std::collections::BTreeMap;
use std::sync::Arc;

use serde::{Deserialize, Serialize};

use super::{Location, Record, UserData};
use crate::document::{DocKind, Document, Documents, Encoding};

/// A document's text, or none if it is absent.
type Text = Option<(Arc<str>, Encoding)>;

#[derive(Clone, Debug, Serialize, Deserialize)]
pub struct Draft {
    documents: BTreeMap<DocKind, Versions>,
}

#[derive(Clone, Debug, Serialize, Deserialize)]
struct Versions {
    /// What the edits were made to, so that a change on disk since then is noticed.
    saved: Text,
    edited: Text,
}

impl Draft {
    /// A workspace that has no place on disk yet has the one draft without a location.
    pub fn record(user_data: &UserData, location: Option<&Location>) -> Record {
        user_data.record("drafts", &location.map(Location::key).unwrap_or_default())
    }

    /// None if there is nothing unsaved.
    pub fn of(saved: &Documents, edited: &Documents, is_on_disk: bool) -> Option<Self> {
        let text = |document: &Document| document.text().map(|text| (text, document.encoding()));
        let changed = Some(edited.differing(saved)).filter(|changed| !changed.is_empty())?;
        let kinds = if is_on_disk {
            changed
        } else {
            DocKind::ALL.to_vec()
        };
        Some(Self {
            documents: kinds
                .into_iter()
                .map(|kind| {
                    (
                        kind,
                        Versions {
                            saved: text(&saved[kind]),
                            edited: text(&edited[kind]),
                        },
                    )
                })
                .collect(),
        })
    }

    pub fn kinds(&self) -> Vec<DocKind> {
        self.documents
            .iter()
            .filter(|(_, versions)| versions.saved != versions.edited)
            .map(|(kind, _)| *kind)
            .collect()
    }

    /// `on_disk` as it was when the draft was made, and as it was edited.
    pub fn restore(&self, on_disk: &Documents) -> (Documents, Documents) {
        let document = |text: &Text| {
            text.as_ref()
                .map(|(text, encoding)| Document::parse(text, *encoding))
                .unwrap_or_default()
        };
        let (mut saved, mut edited) = (on_disk.clone(), on_disk.clone());
        for (kind, versions) in &self.documents {
            (saved[*kind], edited[*kind]) = (document(&versions.saved), document(&versions.edited));
        }
        (saved, edited)
    }
}
