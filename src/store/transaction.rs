//! Changing several files of a workspace, all or none. The caller holds the workspace's lock.
//!
//! A save puts each file's new and old content beside it, writes a record, renames the new files into place, and
//! removes the record. Whoever finds a record and can take the lock knows that its writer died, and calls `recover`.

use std::collections::BTreeMap;
use std::fs;
use std::io::{self, ErrorKind};
use std::path::{Path, PathBuf};

use serde::{Deserialize, Serialize};

use super::{Location, atomic};
use crate::document::DocKind;
use crate::words::sha256;

const RECORD: &str = ".gatewright-unfinished-save";

/// A document's new content, or None to remove it.
pub type Change = (DocKind, Option<Vec<u8>>);

/// It names no path, so a record that came with a folder can reach nothing but that folder's documents.
#[derive(Serialize, Deserialize)]
struct Record {
    workspace: Option<String>,
    files: BTreeMap<DocKind, Digests>,
}

/// None where there is no file.
#[derive(Serialize, Deserialize)]
struct Digests {
    before: Option<String>,
    after: Option<String>,
}

/// What a kill cannot divide.
#[derive(Debug)]
pub enum Step {
    /// With the owner and permissions of the file `like`.
    Write {
        path: PathBuf,
        like: PathBuf,
        content: Vec<u8>,
    },
    Rename {
        from: PathBuf,
        to: PathBuf,
    },
    Remove(PathBuf),
}

#[derive(Debug, thiserror::Error)]
#[error("{}: {cause}", path.display())]
pub struct FileError {
    pub path: PathBuf,
    pub cause: io::Error,
}

impl FileError {
    fn at(path: &Path) -> impl FnOnce(io::Error) -> Self {
        move |cause| Self {
            path: path.into(),
            cause,
        }
    }
}

impl Step {
    fn rename(from: &Path, to: &Path) -> Self {
        Self::Rename {
            from: from.into(),
            to: to.into(),
        }
    }

    pub fn run(&self) -> Result<(), FileError> {
        match self {
            Self::Write {
                path,
                like,
                content,
            } => atomic::write_like(path, like, content).map_err(FileError::at(like)),
            Self::Rename { from, to } => fs::rename(from, to)
                .and_then(|()| atomic::sync_folder_of(to))
                .map_err(FileError::at(to)),
            Self::Remove(path) => match fs::remove_file(path) {
                Err(error) if error.kind() == ErrorKind::NotFound => Ok(()),
                removed => removed
                    .and_then(|()| atomic::sync_folder_of(path))
                    .map_err(FileError::at(path)),
            },
        }
    }
}

/// A document's file, and where its two contents wait during a save.
struct Places {
    file: PathBuf,
    new: PathBuf,
    old: PathBuf,
}

impl Places {
    /// A link is written through, but removed itself.
    fn of(path: PathBuf, is_removed: bool) -> Result<Self, FileError> {
        let file = if is_removed {
            path
        } else {
            atomic::through_link(&path).map_err(FileError::at(&path))?
        };
        let name = file.file_name().unwrap_or_default().display();
        Ok(Self {
            new: file.with_file_name(format!(".gatewright-new-{name}")),
            old: file.with_file_name(format!(".gatewright-old-{name}")),
            file,
        })
    }
}

/// On an error the files are as they were.
pub fn commit(location: &Location, changes: Vec<Change>) -> Result<(), FileError> {
    let result = plan(location, changes)?.iter().try_for_each(Step::run);
    if result.is_err() {
        // If this fails too, the record stays, and the next open tries again.
        recover(&location.home())?;
    }
    tidy(location);
    result
}

pub fn plan(location: &Location, changes: Vec<Change>) -> Result<Vec<Step>, FileError> {
    let is_alone = changes.len() == 1;
    let mut steps = Vec::new();
    let mut renames = Vec::new();
    let mut files = BTreeMap::new();
    for (kind, after) in changes {
        let Some(path) = location.file(kind) else {
            continue;
        };
        let Places { file, new, old } = Places::of(path, after.is_none())?;
        let write = |path: &Path, content| Step::Write {
            path: path.into(),
            like: file.clone(),
            content,
        };
        // One step needs no record.
        if is_alone {
            let step = after.map(|content| write(&file, content));
            return Ok(vec![step.unwrap_or(Step::Remove(file))]);
        }
        let before = content_of(&file)?;
        let digests = Digests {
            before: before.as_ref().map(sha256),
            after: after.as_ref().map(sha256),
        };
        files.insert(kind, digests);
        match after {
            Some(content) => {
                steps.push(write(&new, content));
                steps.extend(before.map(|content| write(&old, content)));
                renames.push(Step::rename(&new, &file));
            }
            None => renames.push(Step::rename(&file, &old)),
        }
    }
    let path = location.home().join(RECORD);
    let workspace = location.workspace().map(Into::into);
    let content = serde_json::to_vec(&Record { workspace, files });
    steps.push(Step::Write {
        content: content.map_err(|error| FileError::at(&path)(error.into()))?,
        like: path.clone(),
        path: path.clone(),
    });
    steps.append(&mut renames);
    steps.push(Step::Remove(path));
    Ok(steps)
}

/// Whether the files in `folder` may be a mix of old and new.
pub fn is_unfinished(folder: &Path) -> bool {
    folder.join(RECORD).exists()
}

/// Takes back or completes the save that a dead writer left in `folder`, if there is one.
pub fn recover(folder: &Path) -> Result<(), FileError> {
    if let Some((location, steps)) = plan_recovery(folder)? {
        steps.iter().try_for_each(Step::run)?;
        tidy(&location);
    }
    Ok(())
}

/// The save is taken back, unless every file is in place, or someone has since built on one that is. A file that
/// holds neither its old content nor its new is someone's later edit, and is never touched.
pub fn plan_recovery(folder: &Path) -> Result<Option<(Location, Vec<Step>)>, FileError> {
    let path = folder.join(RECORD);
    let Some(content) = content_of(&path)? else {
        return Ok(None);
    };
    let (location, files) = parse(folder, &content).map_err(FileError::at(&path))?;
    let mut forward = Vec::new();
    let mut back = Vec::new();
    let mut is_whole = true;
    let mut is_built_on = false;
    for (kind, Digests { before, after }) in files {
        let Some(path) = location.file(kind) else {
            continue;
        };
        let Places { file, new, old } = Places::of(path, after.is_none())?;
        let now = content_of(&file)?.map(sha256);
        let is_in_place = match after {
            Some(_) => !new.exists(),
            None => now.is_none(),
        };
        is_whole &= is_in_place;
        is_built_on |= is_in_place && now != before && now != after;
        if is_in_place && now == after {
            back.push(match before {
                Some(_) => Step::rename(&old, &file),
                None => Step::Remove(file),
            });
        } else if !is_in_place && now == before {
            forward.push(match after {
                Some(_) => Step::rename(&new, &file),
                None => Step::Remove(file),
            });
        }
    }
    let mut steps = if is_whole || is_built_on {
        forward
    } else {
        back
    };
    steps.push(Step::Remove(path));
    Ok(Some((location, steps)))
}

fn parse(folder: &Path, record: &[u8]) -> io::Result<(Location, BTreeMap<DocKind, Digests>)> {
    let Record { workspace, files } = serde_json::from_slice(record)?;
    let path = folder.to_owned();
    let location = match workspace {
        None => Location::Preset { path },
        Some(workspace) if Path::new(&workspace).file_name() == Some(workspace.as_ref()) => {
            Location::Server { path, workspace }
        }
        Some(other) => return Err(io::Error::other(format!("'{other}' is no workspace"))),
    };
    Ok((location, files))
}

fn content_of(path: &Path) -> Result<Option<Vec<u8>>, FileError> {
    match super::read_limited(path) {
        Err(error) if error.kind() == ErrorKind::NotFound => Ok(None),
        content => content.map(Some).map_err(FileError::at(path)),
    }
}

/// Removes the contents that wait beside the documents, also those of a writer that died before its record.
fn tidy(location: &Location) {
    for path in DocKind::ALL.iter().filter_map(|kind| location.file(*kind)) {
        let both = [true, false].map(|is_removed| Places::of(path.clone(), is_removed));
        for places in both.into_iter().flatten() {
            let _ = fs::remove_file(places.new);
            let _ = fs::remove_file(places.old);
        }
    }
}
