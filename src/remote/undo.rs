//! What the last push replaced, kept so that it can be put back.

use std::collections::{BTreeMap, BTreeSet};
use std::io;

use serde::{Deserialize, Serialize};

use super::Remote;
use super::error::RemoteError;
use super::merge::merge;
use super::review::{Review, deployed_where};
use super::sync::{Fingerprint, fingerprint};
use crate::document::{DocKind, Documents, Json};
use crate::engine::summary::{hidden, visible};
use crate::engine::workspace::Workspace;
use crate::service::Snapshot;
use crate::service::push::{Destination, Live, Step, document_of};

#[derive(Clone, Default, Serialize, Deserialize)]
pub struct LastPush {
    replaced: BTreeMap<DocKind, Replaced>,
    /// A push that stopped half way and the one that completes it are undone together.
    is_finished: bool,
    /// Documents with parts that the server never shows, as they were last sent.
    sent_whole: BTreeMap<DocKind, Json>,
    /// The server's own documents that the push had to touch, though they are not on disk here.
    borrowed: BTreeSet<DocKind>,
}

#[derive(Clone, Serialize, Deserialize)]
struct Replaced {
    /// None if there was no such document.
    body: Option<Json>,
    /// Each form in which the push may have left the document. Any other is someone else's work.
    ours: Vec<Fingerprint>,
}

/// A workspace of this one document.
pub fn alone(kind: DocKind, body: Option<&Json>) -> Workspace {
    let mut documents = Documents::default();
    documents[kind] = document_of(body);
    Workspace::compile(&documents)
}

impl Replaced {
    fn is_untouched(&self, live: &Live, kind: DocKind) -> bool {
        live.unreadable.contains(&kind) || self.ours.contains(&fingerprint(&live.workspace, kind))
    }
}

impl LastPush {
    /// The record for a push that is about to start.
    pub fn before(mut self, review: &Review) -> Self {
        let live = &review.live;
        if self.is_finished && !review.is_undo {
            self.replaced.clear();
        }
        self.is_finished = false;
        self.replaced
            .retain(|kind, old| old.is_untouched(live, *kind));
        let is_foreign =
            |kind: &DocKind| review.is_undo || review.preview.left_alone.contains(kind);
        self.borrowed
            .retain(|kind| is_foreign(kind) && self.replaced.contains_key(kind));
        for step in &review.preview.steps {
            let kind = step.document;
            if review.preview.left_alone.contains(&kind) {
                self.borrowed.insert(kind);
            }
            if !self.replaced.contains_key(&kind) && !live.unreadable.contains(&kind) {
                let body = self.whole(review, kind);
                let ours = vec![fingerprint(&live.workspace, kind)];
                self.replaced.insert(kind, Replaced { body, ours });
            }
            if let Some(replaced) = self.replaced.get_mut(&kind) {
                replaced
                    .ours
                    .push(fingerprint(&alone(kind, step.body.as_ref()), kind));
            }
        }
        self
    }

    /// The live document, with the parts that the server does not show wherever we know them.
    fn whole(&self, review: &Review, kind: DocKind) -> Option<Json> {
        let live = &review.live.workspace;
        let result = &review.preview.result;
        let shown = visible(live, kind)?;
        let is_still_live =
            |sent: &&Json| visible(&alone(kind, Some(sent)), kind).as_ref() == Some(&shown);
        if let Some(sent) = self.sent_whole.get(&kind).filter(is_still_live) {
            return Some(sent.clone());
        }
        let keeps_hidden_parts = !hidden(result, kind).is_empty()
            && (review.baseline.as_ref()).is_some_and(|last| !last.lacks_hidden(result, kind));
        match result.documents.body(kind).zip(visible(result, kind)) {
            Some((written, ours)) if keeps_hidden_parts => {
                Some(merge(&written.to_json(), &ours, &shown))
            }
            _ => Some(shown),
        }
    }

    pub fn is_finished(&self) -> bool {
        self.is_finished
    }

    pub fn is_borrowed(&self, kind: DocKind) -> bool {
        self.borrowed.contains(&kind)
    }

    pub fn note_landed(&mut self, step: &Step) {
        let kind = step.document;
        match &step.body {
            Some(body) if !hidden(&alone(kind, Some(body)), kind).is_empty() => {
                self.sent_whole.insert(kind, body.clone())
            }
            _ => self.sent_whole.remove(&kind),
        };
    }

    /// An undo is not itself undone: the files that it took back are still here, and can be pushed again.
    pub fn finish(&mut self, is_undo: bool) {
        self.is_finished = true;
        if is_undo {
            self.replaced.clear();
        }
    }
}

impl Remote {
    /// Whether a push from this place has been kept. It reads a file, and asks nothing of the server.
    pub fn can_undo(&self) -> bool {
        self.last_push()
            .is_some_and(|last| !last.replaced.is_empty())
    }

    pub(super) fn last_push(&self) -> Option<LastPush> {
        self.record("replaced", &self.workspace).read()
    }

    pub(super) fn keep(&self, last: Option<&LastPush>) -> io::Result<()> {
        self.record("replaced", &self.workspace).write(last)
    }

    /// What an undo sends, beside the scenarios and settings of `local`, and where it goes.
    pub(super) fn undoing(&self, local: &Snapshot) -> Result<(Snapshot, Destination), RemoteError> {
        if !self.can_undo() {
            return Err(RemoteError::NothingToUndo(self.workspace.clone()));
        }
        let replaced = self.last_push().unwrap_or_default().replaced;
        let live = Self {
            reads_unlisted: true,
            ..self.clone()
        }
        .live()?;
        let mut documents = local.workspace.documents.clone();
        documents.server_workspace = None;
        for kind in DocKind::DEPLOYED {
            documents[kind] = document_of(replaced.get(&kind).and_then(|it| it.body.as_ref()));
        }
        let source = local.with_workspace(Workspace::compile(&documents));
        let destination = Destination {
            name: self.workspace.clone(),
            is_synced: true,
            shared: replaced.keys().copied().collect(),
            moved_on: deployed_where(|kind| {
                replaced
                    .get(&kind)
                    .is_some_and(|it| !it.is_untouched(&live, kind))
            }),
            with_unsent_parts: Vec::new(),
            live,
        };
        Ok((source, destination))
    }
}
