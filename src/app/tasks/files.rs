//! Opening and saving a workspace, and keeping the draft of its unsaved edits.

use std::path::{Path, PathBuf};

use serde_json::json;
use thiserror::Error;

use super::failure::Failure;
use super::preferences::Preferences;
use crate::app::session::Session;
use crate::document::{DocKind, Document, Documents};
use crate::store::{self, Draft, Location, SaveError, UserData};

/// The name of a new workspace's catalog, until it is saved.
pub const UNTITLED: &str = "untitled";

/// Where the user goes on leaving the open workspace.
#[derive(Clone, Debug)]
pub enum Destination {
    /// With the workspace to pick in a data folder.
    Path(PathBuf, Option<String>),
    Sample,
    Empty,
    Quit,
}

impl From<&Location> for Destination {
    fn from(location: &Location) -> Self {
        Self::Path(
            location.path().to_owned(),
            location.workspace().map(str::to_owned),
        )
    }
}

pub struct Opened {
    pub session: Session,
    /// The other workspaces of a data folder.
    pub siblings: Vec<String>,
    pub draft: Option<Draft>,
}

/// What a finished piece of file work hands back. A `snapshot` is the draft that was being saved.
pub enum FileResult {
    Opened(Box<Opened>),
    Saved {
        snapshot: Box<Documents>,
        written: Result<Vec<(DocKind, Document)>, SaveError>,
    },
    Created {
        snapshot: Box<Documents>,
        written: Box<Documents>,
        location: Location,
    },
    Read(Box<Documents>),
}

pub fn open(destination: &Destination, user_data: &UserData) -> Result<Opened, Failure> {
    let (location, documents) = match destination {
        Destination::Path(path, workspace) => {
            let (location, documents) = open_path(path, workspace.as_ref())?;
            (Some(location), documents)
        }
        Destination::Sample => (None, store::sample()),
        Destination::Empty | Destination::Quit => {
            let catalog = json!({"name": UNTITLED, "version": 1, "actions": []});
            (None, Documents::from_json(&json!({"actions": catalog})))
        }
    };
    let siblings = location
        .iter()
        .filter(|it| it.workspace().is_some())
        .flat_map(|it| store::workspaces_in(it.path()))
        .collect();
    let draft = Draft::record(user_data, location.as_ref()).read();
    Ok(Opened {
        session: Session::new(location, documents),
        siblings,
        draft,
    })
}

fn open_path(path: &Path, workspace: Option<&String>) -> Result<(Location, Documents), Failure> {
    let siblings = store::workspaces_in(path);
    let usual = siblings
        .iter()
        .find(|name| *name == "default")
        .or(siblings.first());
    let location = Location::resolve(path, workspace.or(usual).map(String::as_str))?;
    let is_empty_folder = path.read_dir().is_ok_and(|mut entries| {
        entries.all(|entry| entry.is_ok_and(|it| it.file_name().to_string_lossy().starts_with('.')))
    });
    let documents = if is_empty_folder {
        store::load(&location)
    } else {
        store::open(&location)?
    };
    Ok((location, documents))
}

pub fn save(location: &Location, saved: &Documents, edited: Documents) -> FileResult {
    FileResult::Saved {
        written: store::save(location, saved, &edited),
        snapshot: Box::new(edited),
    }
}

pub fn create(folder: &Path, edited: Documents) -> Result<FileResult, Failure> {
    let (location, written) = store::create(folder, &edited)?;
    Ok(FileResult::Created {
        snapshot: Box::new(edited),
        written: Box::new(written),
        location,
    })
}

pub fn read_again(location: &Location) -> FileResult {
    FileResult::Read(Box::new(store::load(location)))
}

#[derive(Debug, Error)]
#[error("Drafts cannot be kept in {}: {cause}. Save often.", folder.display())]
pub struct UserDataError {
    folder: PathBuf,
    cause: std::io::Error,
}

/// Everything that is to be written to the user's own data folder.
pub struct UserDataUpdate {
    pub user_data: UserData,
    pub preferences: Preferences,
    /// The workspaces whose drafts were saved or given up.
    pub spent_drafts: Vec<Option<Location>>,
    pub location: Option<Location>,
    /// The documents as saved and as edited, if a draft is to be kept.
    pub unsaved: Option<(Documents, Documents)>,
}

impl UserDataUpdate {
    pub fn write(&self) -> Result<(), UserDataError> {
        self.write_drafts()
            .and_then(|()| self.preferences.write(&self.user_data))
            .map_err(|cause| UserDataError {
                folder: self.user_data.root.clone(),
                cause,
            })
    }

    fn write_drafts(&self) -> std::io::Result<()> {
        for spent in &self.spent_drafts {
            Draft::record(&self.user_data, spent.as_ref()).write(None::<&Draft>)?;
        }
        if let Some((saved, edited)) = &self.unsaved
            && let Some(draft) = Draft::of(saved, edited, self.location.is_some())
        {
            Draft::record(&self.user_data, self.location.as_ref()).write(Some(&draft))?;
        }
        Ok(())
    }
}
