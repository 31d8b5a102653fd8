//! Writing what the window keeps in the user's own data folder: drafts, preferences, inputs and earlier versions.

use std::io;
use std::path::PathBuf;
use std::sync::{Arc, Mutex, PoisonError};

use thiserror::Error;

use super::preferences::Preferences;
use crate::app::session::Session;
use crate::document::{DocKind, Documents};
use crate::store::{self, Draft, DraftFile, KeptVersion, Location, Record, UserData};

#[derive(Debug, Error)]
#[error("{what} cannot be kept in {}: {cause}. Save often.", folder.display())]
pub struct UserDataError {
    what: &'static str,
    folder: PathBuf,
    cause: io::Error,
}

fn failure(what: &'static str, user_data: &UserData) -> impl FnOnce(io::Error) -> UserDataError {
    let folder = user_data.root.clone();
    move |cause| UserDataError {
        what,
        folder,
        cause,
    }
}

/// The file of a draft that is this window's. The first write makes it.
#[derive(Clone, Default)]
pub struct OwnDraft(Arc<Mutex<Option<DraftFile>>>);

impl From<DraftFile> for OwnDraft {
    fn from(file: DraftFile) -> Self {
        Self(Arc::new(Mutex::new(Some(file))))
    }
}

impl OwnDraft {
    fn write(&self, user_data: &UserData, draft: &Draft) -> io::Result<()> {
        let mut slot = self.0.lock().unwrap_or_else(PoisonError::into_inner);
        let file = match &mut *slot {
            Some(file) => file,
            empty => empty.insert(DraftFile::create(user_data, draft.location.as_ref())?),
        };
        file.write(Some(draft))
    }

    fn remove(&self) -> io::Result<()> {
        let mut slot = self.0.lock().unwrap_or_else(PoisonError::into_inner);
        slot.take().map_or(Ok(()), |file| file.write(None))
    }
}

/// Edits that a draft is to be written for.
pub struct UnsavedEdits {
    file: OwnDraft,
    location: Option<Location>,
    title: String,
    saved: Documents,
    edited: Documents,
}

impl UnsavedEdits {
    pub fn of(session: &Session, file: OwnDraft) -> Self {
        Self {
            file,
            location: session.location.clone(),
            title: session.title(),
            saved: session.saved.clone(),
            edited: session.documents().clone(),
        }
    }
}

/// `spent` drafts were saved, given up or restored. A restored one goes only once its edits are in the new draft.
pub fn write_drafts(
    user_data: &UserData,
    unsaved: Option<UnsavedEdits>,
    spent: &[OwnDraft],
) -> Result<(), UserDataError> {
    let written = unsaved.map_or(Ok(()), |it| {
        let draft = Draft::new(it.location, it.title, &it.saved, &it.edited);
        it.file.write(user_data, &draft)
    });
    written
        .and_then(|()| spent.iter().try_for_each(OwnDraft::remove))
        .map_err(failure("Drafts", user_data))
}

pub fn write_preferences(
    user_data: &UserData,
    preferences: Preferences,
) -> Result<(), UserDataError> {
    let written = preferences.write(user_data);
    written.map_err(failure("Preferences", user_data))
}

/// Which workspace the dry run's inputs and the sandbox's calls belong to.
#[derive(Clone, PartialEq)]
pub enum InputsOwner {
    OnDisk(Location),
    /// By the name of the catalog that it started with.
    BuiltIn(String),
}

impl InputsOwner {
    pub fn of(session: &Session) -> Self {
        let name = || Self::BuiltIn(session.saved.text(&DocKind::Actions.key("name")).into());
        session.location.clone().map_or_else(name, Self::OnDisk)
    }

    pub fn record(&self, user_data: &UserData) -> Record {
        match self {
            Self::OnDisk(location) => user_data.record("inputs", &location.key()),
            Self::BuiltIn(name) => user_data.record("inputs", name),
        }
    }

    pub fn write(
        &self,
        user_data: &UserData,
        inputs: &impl serde::Serialize,
    ) -> Result<(), UserDataError> {
        let written = self.record(user_data).write(Some(inputs));
        written.map_err(failure("Sandbox calls", user_data))
    }
}

/// Gives the versions before this one, the latest first.
pub fn keep_version(
    user_data: &UserData,
    location: Option<&Location>,
    on_disk: &Documents,
) -> Result<Vec<KeptVersion>, UserDataError> {
    let kept = location.map(|location| store::keep_version(user_data, location, on_disk));
    kept.unwrap_or(Ok(Vec::new()))
        .map_err(failure("Earlier versions", user_data))
}
