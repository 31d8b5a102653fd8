//! Why a workspace could not be opened or created.

use std::io;
use std::path::PathBuf;

use super::SaveError;
use crate::document::DocKind;
use crate::words::list_of;

#[derive(Debug, thiserror::Error)]
pub enum OpenError {
    #[error("Cannot open {}: {cause}", path.display())]
    Path { path: PathBuf, cause: io::Error },
    #[error("{} has no workspace '{name}'. It has {}.", path.display(), or_none(known))]
    UnknownWorkspace {
        path: PathBuf,
        name: String,
        known: Vec<String>,
    },
    #[error("Choose a workspace of {} with --workspace. It has {}.", path.display(), or_none(known))]
    WorkspaceNotChosen { path: PathBuf, known: Vec<String> },
    #[error(
        "{} is not an action catalog: it has no list of 'actions'. To work on other documents, open their folder.",
        .0.display()
    )]
    NotCatalog(PathBuf),
    #[error("{} holds no workspace: it has no actions.json, rules.json or other document.", .0.display())]
    NoDocuments(PathBuf),
}

#[derive(Debug, thiserror::Error)]
pub enum CreateError {
    #[error("Cannot create {}: {cause}", path.display())]
    Path { path: PathBuf, cause: io::Error },
    #[error("{}.json could not be read, so a copy would be incomplete.", .0.name())]
    Incomplete(DocKind),
    #[error("{} already holds a workspace. Choose a new or empty folder.", .0.display())]
    Occupied(PathBuf),
    #[error(transparent)]
    Save(#[from] SaveError),
}

fn or_none(names: &[String]) -> String {
    if names.is_empty() {
        "none".into()
    } else {
        list_of(names, "and")
    }
}
