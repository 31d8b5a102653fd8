//! Reviewing a push against what the server holds now.

use super::Remote;
use super::error::RemoteError;
use super::sync::Baseline;
use crate::document::DocKind;
use crate::progress::Progress;
use crate::service::Snapshot;
use crate::service::push::{Destination, Live, PushOptions, PushPreview};

/// A push that has been reviewed and can be sent.
#[derive(Clone)]
pub struct Review {
    pub preview: PushPreview,
    pub(super) live: Live,
    /// None if this place was never synced with the workspace.
    pub(super) baseline: Option<Baseline>,
    pub(super) is_undo: bool,
}

pub fn deployed_where(test: impl Fn(DocKind) -> bool) -> Vec<DocKind> {
    DocKind::DEPLOYED
        .into_iter()
        .filter(|kind| test(*kind))
        .collect()
}

impl Remote {
    /// Reads from the server, and changes no document on it.
    pub fn review(
        &self,
        local: &Snapshot,
        options: PushOptions,
        progress: &Progress,
    ) -> Result<Review, RemoteError> {
        let (source, mut destination) = if options.is_undo {
            self.undoing(local)?
        } else {
            (local.clone(), self.destination()?)
        };
        let baseline = self
            .baseline()
            .map(|it| it.confirmed_by(&destination.live.workspace));
        let last = baseline.clone().unwrap_or_default();
        destination.with_unsent_parts =
            deployed_where(|kind| last.lacks_hidden(&source.workspace, kind));
        Ok(Review {
            preview: source.preview_push(&destination, options, progress),
            live: destination.live,
            baseline,
            is_undo: options.is_undo,
        })
    }

    fn destination(&self) -> Result<Destination, RemoteError> {
        let name = self.workspace.clone();
        let live = self.live()?;
        let Some(last) = self.baseline().map(|it| it.confirmed_by(&live.workspace)) else {
            return Ok(Destination {
                name,
                live,
                ..Destination::default()
            });
        };
        Ok(Destination {
            is_synced: true,
            shared: deployed_where(|kind| last.has(kind) && self.location.file(kind).is_some()),
            moved_on: deployed_where(|kind| !last.matches(&live.workspace, kind)),
            with_unsent_parts: Vec::new(),
            name,
            live,
        })
    }
}
