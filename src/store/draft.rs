//! Unsaved edits, kept in the user's data directory so that they survive a kill.
//!
//! Each window has a draft of its own, and holds a lock on a file beside it. The system lets go of the lock when the
//! window ends, however it ends, and only then is the draft an orphan that another window may take.

use std::collections::BTreeMap;
use std::fs::{self, File, TryLockError};
use std::io;
use std::path::PathBuf;
use std::sync::Arc;

use serde::{Deserialize, Serialize};
use time::OffsetDateTime;

use super::user_data::name_for;
use super::{Location, Record, UserData};
use crate::document::{DocKind, Document, Documents, Encoding};

const SHELF: &str = "drafts";

/// A document's text, or none if it is absent.
pub(super) type Text = Option<(Arc<str>, Encoding)>;

pub(super) fn text_of(document: &Document) -> Text {
    document.text().map(|text| (text, document.encoding()))
}

pub(super) fn document_of(text: &Text) -> Document {
    let parsed = text.as_ref().map(|(text, it)| Document::parse(text, *it));
    parsed.unwrap_or_default()
}

#[derive(Clone, Debug, Serialize, Deserialize)]
pub struct Draft {
    /// Every document, so that the draft outlives its folder. Release 0.1.0 kept only the edited ones.
    documents: BTreeMap<DocKind, Versions>,
    /// None for a workspace that has no place on disk, and in a draft of release 0.1.0.
    #[serde(default)]
    pub location: Option<Location>,
    /// What the window called the workspace.
    #[serde(default)]
    pub title: String,
}

#[derive(Clone, Debug, Serialize, Deserialize)]
struct Versions {
    /// What the edits were made to, so that they can be merged with a change on disk.
    saved: Text,
    edited: Text,
}

impl Draft {
    pub fn new(
        location: Option<Location>,
        title: String,
        saved: &Documents,
        edited: &Documents,
    ) -> Self {
        let versions = |kind: DocKind| {
            let saved = text_of(&saved[kind]);
            let edited = text_of(&edited[kind]);
            (kind, Versions { saved, edited })
        };
        Self {
            documents: DocKind::ALL.map(versions).into(),
            location,
            title,
        }
    }

    /// The documents that have edits.
    pub fn kinds(&self) -> Vec<DocKind> {
        self.documents
            .iter()
            .filter(|(_, versions)| versions.saved != versions.edited)
            .map(|(kind, _)| *kind)
            .collect()
    }

    /// `on_disk` as it was when the draft was made, and as it was edited.
    pub fn restore(&self, on_disk: &Documents) -> (Documents, Documents) {
        let mut saved = on_disk.clone();
        let mut edited = on_disk.clone();
        for (kind, versions) in &self.documents {
            saved[*kind] = document_of(&versions.saved);
            edited[*kind] = document_of(&versions.edited);
        }
        (saved, edited)
    }
}

/// The start of the file name of every draft of a workspace. In release 0.1.0 it was the whole name.
fn stem_for(location: Option<&Location>) -> String {
    name_for(&location.map(Location::key).unwrap_or_default())
}

/// A draft's file, which no other window touches while this lives.
#[derive(Debug)]
pub struct DraftFile {
    record: Record,
    lock: File,
}

impl DraftFile {
    pub fn create(user_data: &UserData, location: Option<&Location>) -> io::Result<Self> {
        let name = format!("{}.{}.json", stem_for(location), uuid::Uuid::new_v4());
        let folder = user_data.root.join(SHELF);
        fs::create_dir_all(&folder)?;
        Ok(Self::lock(Record(folder.join(name)))?)
    }

    fn lock(record: Record) -> Result<Self, TryLockError> {
        let lock = File::create(lock_path(&record)).map_err(TryLockError::Error)?;
        lock.try_lock()?;
        Ok(Self { record, lock })
    }

    /// None removes it.
    pub fn write(&self, draft: Option<&Draft>) -> io::Result<()> {
        self.record.write(draft)
    }
}

/// The draft itself cannot hold the lock, since each write replaces that file.
fn lock_path(record: &Record) -> PathBuf {
    record.0.with_extension("lock")
}

impl Drop for DraftFile {
    fn drop(&mut self) {
        // A child process that is starting shares the handle, so closing it may not be enough.
        let _ = self.lock.unlock();
        if !self.record.0.exists() {
            let _ = fs::remove_file(lock_path(&self.record));
        }
    }
}

#[derive(Debug, thiserror::Error)]
pub enum ClaimError {
    #[error("Another window has already restored or discarded those edits.")]
    Taken,
    #[error("Those edits cannot be read: {0}")]
    Disk(io::Error),
    #[error(transparent)]
    Unreadable(#[from] UnreadableDraft),
}

/// A draft whose window is gone.
#[derive(Clone, Debug, PartialEq)]
pub struct Orphan {
    record: Record,
    pub written: OffsetDateTime,
    pub location: Option<Location>,
    pub title: String,
    /// The documents that have edits.
    pub kinds: Vec<DocKind>,
}

impl Orphan {
    /// The latest first. A draft of release 0.1.0 does not say where it belongs, so `known` workspaces are tried,
    /// and it is left out until its own is among them.
    pub fn all(user_data: &UserData, known: &[Location]) -> Vec<Self> {
        let mut orphans: Vec<Self> = left_behind(user_data)
            .filter_map(|record| Self::read(record, known))
            .collect();
        orphans.sort_by_key(|orphan| std::cmp::Reverse(orphan.written));
        orphans
    }

    fn read(record: Record, known: &[Location]) -> Option<Self> {
        let draft: Draft = record.read()?;
        let is_of = |location| is_named_for(&record, location);
        let location = match known.iter().find(|it| is_of(Some(it))) {
            None if is_of(None) => None,
            known => Some(known.or(draft.location.as_ref())?.clone()),
        };
        Some(Self {
            written: record.0.metadata().ok()?.modified().ok()?.into(),
            kinds: draft.kinds(),
            title: draft.title,
            location,
            record,
        })
    }

    pub fn is_of(&self, location: &Location) -> bool {
        is_named_for(&self.record, Some(location))
    }

    /// Makes it this window's. It is an orphan again if the file is dropped without being removed.
    pub fn claim(&self) -> Result<(DraftFile, Draft), ClaimError> {
        let file = DraftFile::lock(self.record.clone()).map_err(|error| match error {
            TryLockError::WouldBlock => ClaimError::Taken,
            TryLockError::Error(cause) => ClaimError::Disk(cause),
        })?;
        match file.record.read() {
            Some(draft) => Ok((file, draft)),
            None if file.record.0.exists() => Err(UnreadableDraft(self.record.clone()).into()),
            None => Err(ClaimError::Taken),
        }
    }
}

/// A draft that is damaged, or from a newer release. Nothing removes it, since its text may yet be of use.
#[derive(Clone, Debug, PartialEq, thiserror::Error)]
#[error("A window left unsaved edits that cannot be read. They are kept in {} until you delete that file.", .0.0.display())]
pub struct UnreadableDraft(Record);

impl UnreadableDraft {
    pub fn all(user_data: &UserData) -> Vec<Self> {
        let is_unreadable = |record: &Record| record.read::<Draft>().is_none() && record.0.exists();
        left_behind(user_data)
            .filter(is_unreadable)
            .map(Self)
            .collect()
    }

    pub fn is_of(&self, location: Option<&Location>) -> bool {
        is_named_for(&self.0, location)
    }
}

/// The drafts that no window holds.
fn left_behind(user_data: &UserData) -> impl Iterator<Item = Record> {
    // The lock is shared, so that two windows that look at once both see the draft.
    let is_free = |record: &Record| match File::open(lock_path(record)) {
        Ok(lock) => lock.try_lock_shared().is_ok() && lock.unlock().is_ok(),
        Err(_) => true,
    };
    let entries = user_data.root.join(SHELF).read_dir();
    let paths = entries.into_iter().flatten().flatten().map(|it| it.path());
    paths
        .filter(|path| path.extension().is_some_and(|it| it == "json"))
        .map(Record)
        .filter(is_free)
}

fn is_named_for(record: &Record, location: Option<&Location>) -> bool {
    let name = record.0.file_name().unwrap_or_default();
    name.to_string_lossy().starts_with(&stem_for(location))
}
