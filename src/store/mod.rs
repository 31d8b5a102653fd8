//! Workspaces on disk: folder layouts, atomic saves, and the user's own data.

mod atomic;
pub mod batch;
mod counted;
mod draft;
mod error;
mod git;
pub mod history;
pub mod journal;
mod location;
mod save;
mod source;
pub mod spreadsheet;
pub mod table_file;
mod template;
#[cfg(test)]
mod tests;
mod user_data;
mod versions;

use std::io::{ErrorKind, Read};
use std::path::Path;

use counted::Counted;
pub use draft::{Draft, DraftFile, Orphan};
pub use error::{CreateError, OpenError};
pub use git::load_revision;
pub use location::{Location, is_data_folder, workspaces_in};
pub use save::{SaveError, save, with_raised_versions, write_changes};
pub use source::source_of;
#[cfg(test)]
pub use template::sample;
pub use template::{SAMPLE, Template};
pub use user_data::{Record, UserData};
pub use versions::{KeptVersion, keep_version};

use crate::document::{DocKind, Document, Documents, Encoding, line_and_column};
use crate::limits;

pub fn empty(location: &Location) -> Documents {
    let mut documents = Documents::default();
    documents.server_workspace = location.workspace().map(Into::into);
    documents
}

/// Never fails: a file that cannot be read or parsed becomes a document that says so.
pub fn load(location: &Location) -> Documents {
    let mut documents = empty(location);
    for kind in DocKind::ALL {
        documents[kind] = read_document(location, kind);
    }
    documents
}

/// As `load`, for a path that a user gave as a workspace.
pub fn open(location: &Location) -> Result<Documents, OpenError> {
    let documents = load(location);
    let path = location.path().to_owned();
    let is_other_document = |body: &crate::document::Node| {
        body.get("actions")
            .is_none_or(|actions| actions.is_object())
            && body.entries().iter().any(|(key, _)| {
                !["name", "version"].contains(&key.as_str()) && !key.starts_with('_')
            })
    };
    match location {
        Location::File { .. }
            if documents
                .body(DocKind::Actions)
                .is_some_and(is_other_document) =>
        {
            Err(OpenError::NotCatalog(path))
        }
        _ if DocKind::ALL.iter().all(|kind| !documents[*kind].exists()) => {
            Err(OpenError::NoDocuments(path))
        }
        _ => Ok(documents),
    }
}

fn read_document(location: &Location, kind: DocKind) -> Document {
    let Some(path) = location.file(kind) else {
        return Document::Absent;
    };
    match read_limited(&path) {
        Ok(bytes) => decode(&bytes),
        Err(error)
            if matches!(error.kind(), ErrorKind::NotFound | ErrorKind::NotADirectory)
                && !path.is_symlink() =>
        {
            Document::Absent
        }
        Err(error) => Document::Unreadable(error.to_string().into()),
    }
}

fn read_limited(path: &Path) -> std::io::Result<Vec<u8>> {
    let mut bytes = Vec::new();
    std::fs::File::open(path)?
        .take(limits::FILE_BYTES + 1)
        .read_to_end(&mut bytes)?;
    Ok(bytes)
}

fn decode(bytes: &[u8]) -> Document {
    if bytes.len() as u64 > limits::FILE_BYTES {
        return Document::Unreadable(
            format!(
                "it is larger than the limit of {} MiB",
                limits::FILE_BYTES >> 20
            )
            .into(),
        );
    }
    let (text, encoding, is_malformed) = encoding_rs::UTF_8.decode(bytes);
    if is_malformed {
        let (line, column) =
            line_and_column(&text, text.find(char::REPLACEMENT_CHARACTER).unwrap_or(0));
        return Document::Unreadable(
            format!(
                "it is not {} at line {line}, column {column}. Save it as UTF-8",
                encoding.name()
            )
            .into(),
        );
    }
    Document::parse(
        &text,
        match encoding == encoding_rs::UTF_8 {
            true if text.len() == bytes.len() => Encoding::Utf8,
            true => Encoding::Utf8WithBom,
            false => Encoding::Utf16,
        },
    )
}

#[derive(Debug, thiserror::Error)]
#[error("Cannot write {}: {cause}", path.display())]
pub struct ExportError {
    path: std::path::PathBuf,
    cause: std::io::Error,
}

/// Writes a file that is no part of a workspace, whole or not at all.
pub fn export(path: &Path, content: &[u8]) -> Result<(), ExportError> {
    let written = std::path::absolute(path).and_then(|path| atomic::write(&path, content));
    written.map_err(|cause| ExportError {
        path: path.into(),
        cause,
    })
}

/// Writes `documents` as a new preset folder. It never replaces a workspace's file.
pub fn create(folder: &Path, documents: &Documents) -> Result<(Location, Documents), CreateError> {
    let location = Location::Preset {
        path: std::path::absolute(folder).map_err(|cause| CreateError::Path {
            path: folder.into(),
            cause,
        })?,
    };
    let mut documents = documents.clone();
    if documents.server_workspace.take().is_some() {
        for kind in DocKind::DEPLOYED {
            documents[kind] = documents
                .body(kind)
                .map_or(documents[kind].clone(), |body| {
                    Document::from_json(&body.to_json())
                });
        }
    }
    if let Some(kind) = DocKind::ALL
        .into_iter()
        .find(|kind| matches!(documents[*kind], Document::Unreadable(_)))
    {
        return Err(CreateError::Incomplete(kind));
    }
    if is_data_folder(folder) || load(&location) != Documents::default() {
        return Err(CreateError::Occupied(folder.into()));
    }
    for (kind, document) in write_changes(&location, &Documents::default(), documents.clone())? {
        documents[kind] = document;
    }
    Ok((location, documents))
}
