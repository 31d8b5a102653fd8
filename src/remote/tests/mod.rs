//! Pull and push against servers on loopback. This file has what the tests share.

pub mod connecting;
mod failing;
mod quirks;
pub mod stand_in;
mod syncing;
mod undoing;

use serde_json::json;
use stand_in::{Fault, StandIn};

use super::*;
use crate::document::{DocKind, Document, Documents, Edit, Json};
use crate::engine::summary::visible;
use crate::engine::workspace::Workspace;
use crate::progress::Progress;
use crate::serve::tests::client;
use crate::service::Snapshot;
use crate::service::push::{Notice, PushOptions, Refusal};
use crate::store::{Location, UserData};
use crate::testing::{Listener, http, rule, workspace};

const UNDO: PushOptions = PushOptions {
    is_undo: true,
    is_strict: false,
    replaces_unreadable: false,
};

/// A stand-in for the server, and a folder for those who push to it.
struct Site {
    server: StandIn,
    folder: tempfile::TempDir,
}

impl Site {
    fn new() -> Self {
        Self {
            server: StandIn::start(),
            folder: tempfile::tempdir().unwrap(),
        }
    }

    fn remote(&self, place: &str) -> Remote {
        remote(self.server.url(), self.folder.path(), place)
    }

    #[track_caller]
    fn assert_holds(&self, expected: &Workspace) {
        assert_eq!(shown(&self.server.held("sales")), shown(expected));
    }
}

fn shown(workspace: &Workspace) -> [Option<Json>; 5] {
    DocKind::DEPLOYED.map(|kind| visible(workspace, kind))
}

fn remote(url: &str, folder: &std::path::Path, place: &str) -> Remote {
    let location = Location::Preset {
        path: folder.join(place),
    };
    let user_data = UserData {
        root: folder.join("user"),
    };
    Remote::new(client(url), "sales", &location, &user_data)
}

/// Without its guarantees, which most of these edits would break.
fn sample() -> Workspace {
    edited(&crate::testing::sample(), &[without(DocKind::Guarantees)])
}

fn review_with(
    remote: &Remote,
    local: &Workspace,
    options: PushOptions,
) -> Result<Review, RemoteError> {
    let local = Snapshot::new(local.clone(), Default::default());
    remote.review(&local, options, &Progress::default())
}

fn review(remote: &Remote, local: &Workspace) -> Review {
    review_with(remote, local, PushOptions::default()).unwrap()
}

#[track_caller]
fn deploy_with(remote: &Remote, local: &Workspace, options: PushOptions) {
    let delivery = remote.send(&review_with(remote, local, options).unwrap());
    let problems = delivery.unwrap().problems;
    assert!(problems.is_empty(), "{problems:?}");
}

#[track_caller]
fn deploy(remote: &Remote, local: &Workspace) {
    deploy_with(remote, local, PushOptions::default());
}

fn edited(workspace: &Workspace, edits: &[Edit]) -> Workspace {
    workspace.recompile(&workspace.documents.edited(edits))
}

fn without(kind: DocKind) -> Edit {
    Edit::Replace(kind, Document::Absent)
}

fn with_effect(effect: &str) -> Workspace {
    let at = DocKind::Actions.key("actions").index(0).key("effect");
    edited(&sample(), &[Edit::set(at, effect)])
}

fn pull_into(remote: &Remote, local: &Workspace, drops_edits: bool) -> (Workspace, Pull) {
    let pull = remote.plan_pull(local, drops_edits).unwrap();
    remote.remember(&pull.baseline).unwrap();
    (edited(local, &pull.edits), pull)
}
