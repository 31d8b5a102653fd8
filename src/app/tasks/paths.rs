//! Paths from the user: typed, suggested, or picked in the system's file chooser.

use std::path::PathBuf;
use std::time::{Duration, Instant};

use thiserror::Error;

use super::failure::Failure;
use crate::app::session::Session;

/// A path as people paste or type it: perhaps in quotes, as a file url, or from `~`.
pub fn typed_path(text: &str) -> PathBuf {
    let text = text.trim().trim_matches(['"', '\'']);
    let from_url = url::Url::parse(text)
        .ok()
        .filter(|url| url.scheme() == "file")
        .and_then(|url| url.to_file_path().ok());
    let from_home =
        || Some(std::env::home_dir()?.join(PathBuf::from(text).strip_prefix("~").ok()?));
    from_url.or_else(from_home).unwrap_or_else(|| text.into())
}

/// Where to offer to save: beside the open workspace, or else in the home folder.
pub fn suggested_folder(session: &Session) -> PathBuf {
    let place = session.location.as_ref().or(session.lost_place());
    let beside = place.and_then(|location| location.path().parent().map(ToOwned::to_owned));
    beside
        .or_else(std::env::home_dir)
        .unwrap_or_default()
        .join(session.workspace.name())
}

#[derive(Debug, Error)]
#[error("This system has no file chooser. Type the path, or drop it on the window.")]
struct NoChooser;

/// Gives no path if the user cancels.
pub fn wait_for_chooser(
    chooser: impl Future<Output = Option<rfd::FileHandle>>,
) -> Result<Option<PathBuf>, Failure> {
    let started = Instant::now();
    let runtime = tokio::runtime::Builder::new_current_thread().build()?;
    match runtime.block_on(chooser) {
        // Without a chooser the answer is the same as Cancel, only faster than any person.
        None if started.elapsed() < Duration::from_millis(500) => Err(NoChooser.into()),
        picked => Ok(picked.map(|file| file.path().to_owned())),
    }
}
