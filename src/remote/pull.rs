//! Copying a workspace from a server.

use super::error::RemoteError;
use super::merge::merge;
use super::sync::Baseline;
use super::{Remote, names};
use crate::document::{DocKind, Document, Documents, Edit, Json};
use crate::engine::summary::{hidden, visible};
use crate::engine::workspace::Workspace;

#[derive(Default)]
pub struct Pull {
    pub edits: Vec<Edit>,
    pub changed: Vec<DocKind>,
    /// Those of them with local edits, which the pull would overwrite.
    pub overwritten: Vec<DocKind>,
    /// Documents that are edited here and did not change on the server, which the pull leaves alone.
    pub kept: Vec<DocKind>,
    /// Those for which the server answers 500.
    pub unreadable: Vec<DocKind>,
    /// The server's documents that a lone catalog file has no place for.
    pub unplaced: Vec<DocKind>,
    pub baseline: Baseline,
}

impl Pull {
    /// What it did, once it is saved.
    pub fn summary(&self) -> String {
        let parts = [
            ("Pulled ", &self.changed, "."),
            (
                "Kept the local edits to ",
                &self.kept,
                ", which did not change on the server.",
            ),
            (
                "The server answers 500 when asked for its ",
                &self.unreadable,
                ", so that was not pulled.",
            ),
            (
                "The server also holds ",
                &self.unplaced,
                ", which a single file has no place for.",
            ),
        ];
        let sentences: Vec<String> = (parts.into_iter())
            .filter(|(_, kinds, _)| !kinds.is_empty())
            .map(|(start, kinds, end)| format!("{start}{}{end}", names(kinds)))
            .collect();
        if sentences.is_empty() {
            "This workspace already matches the server.".into()
        } else {
            sentences.join(" ")
        }
    }

    fn take(&mut self, kind: DocKind, local: &Workspace, live: &Workspace, is_kept: bool) {
        let ours = visible(local, kind);
        let is_broken = ours.is_none() && local.documents[kind].exists();
        if ours == visible(live, kind) && !is_broken {
            return;
        }
        if is_kept && !is_broken {
            return self.kept.push(kind);
        }
        let edit = pulled(kind, &local.documents, ours, live);
        let merged = local.recompile(&local.documents.edited(std::slice::from_ref(&edit)));
        let loses_unsent =
            hidden(local, kind) != hidden(&merged, kind) && self.baseline.lacks_hidden(local, kind);
        if is_broken || loses_unsent || !self.baseline.matches(local, kind) {
            self.overwritten.push(kind);
        }
        self.changed.push(kind);
        self.edits.push(edit);
    }
}

impl Remote {
    /// The edits that bring the server's changes into `local`. With `drops_edits`, they make it match the server.
    pub fn plan_pull(&self, local: &Workspace, drops_edits: bool) -> Result<Pull, RemoteError> {
        let live = self.live()?;
        if !live.exists {
            let name = self.workspace.clone();
            let listed = self.client.workspaces()?;
            return Err(RemoteError::NotListed { name, listed });
        }
        // An emptied folder is a fresh start, not five deletions.
        let has_documents = DocKind::DEPLOYED
            .iter()
            .any(|kind| local.documents[*kind].exists());
        let last = self.baseline().filter(|_| has_documents);
        let last = last.map(|last| last.confirmed_by(&live.workspace));
        let mut pull = Pull {
            baseline: last.clone().unwrap_or_default(),
            ..Pull::default()
        };
        for kind in DocKind::DEPLOYED {
            if self.location.file(kind).is_none() {
                pull.unplaced.extend(live.holds(kind).then_some(kind));
            } else if live.unreadable.contains(&kind) {
                pull.unreadable.push(kind);
            } else {
                let is_as_it_was = last
                    .as_ref()
                    .is_some_and(|last| last.matches(&live.workspace, kind));
                pull.take(kind, local, &live.workspace, is_as_it_was && !drops_edits);
            }
            // A pull cannot show that hidden parts are live, so it leaves their digests as they were.
            if !live.unreadable.contains(&kind) {
                pull.baseline.note_visible(kind, &live.workspace);
            }
        }
        if live.is_empty() && !pull.changed.is_empty() && !drops_edits {
            return Err(RemoteError::NothingToPull(self.workspace.clone()));
        }
        Ok(pull)
    }
}

fn pulled(kind: DocKind, local: &Documents, ours: Option<Json>, live: &Workspace) -> Edit {
    match (
        local.body(kind).zip(ours),
        live.documents.body(kind).zip(visible(live, kind)),
    ) {
        (Some((written, ours)), Some((_, theirs))) => {
            Edit::Set(kind.root(), merge(&written.to_json(), &ours, &theirs))
        }
        (None, Some((body, _))) => Edit::Replace(kind, local.new_document(kind, body.to_json())),
        (_, None) => Edit::Replace(kind, Document::Absent),
    }
}
