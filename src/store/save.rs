//! Saving a workspace without losing or disturbing anything.

use std::path::PathBuf;
use std::sync::Arc;

use super::atomic::{self, Staged};
use super::{Location, read_document};
use crate::document::{DocKind, Document, Documents, Encoding, SyntaxError};
use crate::engine::workspace::{Workspace, is_newer_format};

#[derive(Debug, thiserror::Error)]
pub enum SaveError {
    #[error("{} changed on disk, so nothing was saved.", crate::words::list_of(.0.iter().map(|kind| format!("{}.json", kind.name())), "and"))]
    Conflict(Vec<DocKind>),
    /// With the documents that were written before the failure.
    #[error("{0}")]
    Failed(Unsaved, Vec<(DocKind, Document)>),
}

#[derive(Debug, thiserror::Error)]
#[error("Could not save {file}: {obstacle}.")]
pub struct Unsaved {
    file: String,
    obstacle: Obstacle,
}

#[derive(Debug, thiserror::Error)]
enum Obstacle {
    #[error("a single file holds only the catalog. Save the workspace as a folder")]
    NoPlace,
    #[error("the file there could not be read ({0}), so it is not overwritten")]
    Unreadable(Arc<str>),
    #[error("it was written by a newer Gatewright, so it is not rewritten")]
    NewerFormat,
    #[error("it is not valid JSON ({})", .0.message)]
    NotJson(SyntaxError),
    /// With the reason that a server would have.
    #[error("a server reads this folder directly, and would not load it. {}", .0.trim_end_matches('.'))]
    ServerWouldRefuse(String),
    #[error(transparent)]
    Disk(#[from] std::io::Error),
}

/// Writes the documents that differ from `saved`, each with its version raised, and gives them as written.
/// Every file is staged before any is put in place, so a full disk changes none.
pub fn save(
    location: &Location,
    saved: &Documents,
    edited: &Documents,
) -> Result<Vec<(DocKind, Document)>, SaveError> {
    write_changes(location, saved, with_raised_versions(saved, edited))
}

/// `edited` as a save would write it.
pub fn with_raised_versions(saved: &Documents, edited: &Documents) -> Documents {
    let mut next = edited.clone();
    for kind in edited
        .differing(saved)
        .into_iter()
        .filter(|kind| kind.is_deployed())
    {
        // A preset's rules are posted as they stand, and have a version only if their author gave them one.
        let has_version = kind != DocKind::Rules || edited.version(kind).is_some();
        if has_version && edited.body(kind).is_some_and(|body| body.is_object()) {
            let previous = if saved[kind].root().is_some() {
                saved.version(kind)
            } else {
                edited.version(kind)
            };
            next.set_version(
                kind,
                Some(
                    previous
                        .unwrap_or(1)
                        .saturating_add(saved[kind].exists().into()),
                ),
            );
        }
    }
    next
}

/// As `save`, with the versions left as they are.
pub fn write_changes(
    location: &Location,
    saved: &Documents,
    mut next: Documents,
) -> Result<Vec<(DocKind, Document)>, SaveError> {
    let changed = next.differing(saved);
    let fail = |kind: DocKind, obstacle: Obstacle, written| {
        let file = location.label(kind);
        SaveError::Failed(Unsaved { file, obstacle }, written)
    };
    let conflicts: Vec<DocKind> = changed
        .iter()
        .copied()
        .filter(|kind| read_document(location, *kind) != saved[*kind])
        .collect();
    if !conflicts.is_empty() {
        return Err(SaveError::Conflict(conflicts));
    }
    let mut staged: Vec<(DocKind, PathBuf, Option<Staged>, Document)> = Vec::new();
    for kind in changed {
        let Some(path) = location.file(kind) else {
            return Err(fail(kind, Obstacle::NoPlace, Vec::new()));
        };
        if next.server_workspace.is_some()
            && next[kind]
                .root()
                .and_then(|root| root.get("updated_at")?.as_f64())
                == Some(0.0)
        {
            next.stamp(kind, time::OffsetDateTime::now_utc().unix_timestamp());
        }
        if let Some(why) = objection(saved, &next, kind) {
            return Err(fail(kind, why, Vec::new()));
        }
        let has_bom = next[kind].encoding() == Encoding::Utf8WithBom;
        let stage = |text: Arc<str>| {
            atomic::stage(
                &path,
                format!("{}{text}", if has_bom { "\u{feff}" } else { "" }).as_bytes(),
            )
        };
        let file = next[kind]
            .text()
            .map(stage)
            .transpose()
            .map_err(|error| fail(kind, error.into(), Vec::new()))?;
        staged.push((kind, path, file, next[kind].as_written()));
    }
    let mut written = Vec::new();
    for (kind, path, file, document) in staged {
        match file.map_or_else(
            || std::fs::remove_file(&path).and_then(|()| atomic::sync_folder_of(&path)),
            Staged::commit,
        ) {
            Ok(()) => written.push((kind, document)),
            Err(error) => return Err(fail(kind, error.into(), written)),
        }
    }
    Ok(written)
}

fn objection(saved: &Documents, next: &Documents, kind: DocKind) -> Option<Obstacle> {
    match (&saved[kind], &next[kind]) {
        (Document::Unreadable(why), _) => Some(Obstacle::Unreadable(why.clone())),
        _ if is_newer_format(saved, kind) => Some(Obstacle::NewerFormat),
        (_, Document::Broken(_, error)) => Some(Obstacle::NotJson(error.clone())),
        _ if next.server_workspace.is_some() && kind.is_deployed() => {
            let workspace = Workspace::compile(next);
            let problem = workspace
                .blockers()
                .find(|problem| problem.at.doc == kind)?;
            Some(Obstacle::ServerWouldRefuse(problem.message.clone()))
        }
        _ => None,
    }
}
