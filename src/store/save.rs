//! Saving a workspace without losing or disturbing anything.

use std::path::PathBuf;

use super::atomic::{self, Staged};
use super::{Location, read_document};
use crate::document::{DocKind, Document, Documents, Encoding};
use crate::engine::workspace::{Workspace, is_newer_format};

#[derive(Debug, thiserror::Error)]
pub enum SaveError {
    #[error("{} changed on disk, so nothing was saved.", crate::words::list_of(.0.iter().map(|kind| format!("{}.json", kind.name())), "and"))]
    Conflict(Vec<DocKind>),
    /// With the documents that were written before the failure.
    #[error("{0}")]
    Failed(String, Vec<(DocKind, Document)>),
}

/// Writes the documents that differ from `saved`, each with its version raised, and gives them as written.
/// Every file is staged before any is put in place, so a full disk changes none.
pub fn save(
    location: &Location,
    saved: &Documents,
    edited: &Documents,
) -> Result<Vec<(DocKind, Document)>, SaveError> {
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
    write_changes(location, saved, next)
}

/// As `save`, with the versions left as they are.
pub fn write_changes(
    location: &Location,
    saved: &Documents,
    mut next: Documents,
) -> Result<Vec<(DocKind, Document)>, SaveError> {
    let changed = next.differing(saved);
    let fail = |kind: DocKind, why: String, written| {
        SaveError::Failed(
            format!("Could not save {}: {why}.", location.label(kind)),
            written,
        )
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
            return Err(fail(
                kind,
                "a single file holds only the catalog. Save the workspace as a folder".into(),
                Vec::new(),
            ));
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
        let stage = |text: std::sync::Arc<str>| {
            atomic::stage(
                &path,
                format!("{}{text}", if has_bom { "\u{feff}" } else { "" }).as_bytes(),
            )
        };
        let file = next[kind]
            .text()
            .map(stage)
            .transpose()
            .map_err(|error| fail(kind, error.to_string(), Vec::new()))?;
        staged.push((kind, path, file, next[kind].as_written()));
    }
    let mut written = Vec::new();
    for (kind, path, file, document) in staged {
        match file.map_or_else(
            || std::fs::remove_file(&path).and_then(|()| atomic::sync_folder_of(&path)),
            Staged::commit,
        ) {
            Ok(()) => written.push((kind, document)),
            Err(error) => return Err(fail(kind, error.to_string(), written)),
        }
    }
    Ok(written)
}

fn objection(saved: &Documents, next: &Documents, kind: DocKind) -> Option<String> {
    match (&saved[kind], &next[kind]) {
        (Document::Unreadable(why), _) => Some(format!(
            "the file there could not be read ({why}), so it is not overwritten"
        )),
        _ if is_newer_format(saved, kind) => {
            Some("it was written by a newer Gatewright, so it is not rewritten".into())
        }
        (_, Document::Broken(_, error)) => {
            Some(format!("it is not valid JSON ({})", error.message))
        }
        _ if next.server_workspace.is_some() && kind.is_deployed() => {
            let workspace = Workspace::compile(next);
            let problem = workspace
                .blockers()
                .find(|problem| problem.at.doc == kind)?;
            Some(format!(
                "a server reads this folder directly, and would not load it. {}",
                problem.message.trim_end_matches('.')
            ))
        }
        _ => None,
    }
}
