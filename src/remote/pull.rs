//! Copying a workspace from a server, and remembering what it held.

use std::collections::BTreeMap;

use serde::{Deserialize, Serialize};

use super::client::Client;
use crate::document::{DocKind, Document, Documents, Edit, Json};
use crate::engine::summary::{hidden, visible};
use crate::engine::workspace::Workspace;
use crate::store::{Location, Record, UserData};
use crate::words::list_of;

/// One workspace on one server, as seen from one place on disk.
#[derive(Clone)]
pub struct Remote {
    pub client: Client,
    pub workspace: String,
    pub location: Location,
    user_data: UserData,
}

/// What the server held at the last pull or push. Content is compared, since versions can repeat.
#[derive(Clone, Debug, Default, Serialize, Deserialize)]
pub struct Baseline {
    /// A digest of each document, since a webhook url may hold a password.
    pub visible: BTreeMap<DocKind, String>,
    /// A digest of the local parts that a server never shows.
    hidden: BTreeMap<DocKind, String>,
}

fn digest(json: &Json) -> String {
    let mut json = json.clone();
    json.sort_all_objects();
    uuid::Uuid::new_v5(&uuid::Uuid::NAMESPACE_OID, json.to_string().as_bytes()).to_string()
}

impl Baseline {
    pub fn note_visible(&mut self, kind: DocKind, live: &Workspace) {
        match visible(live, kind) {
            Some(json) => self.visible.insert(kind, digest(&json)),
            None => self.visible.remove(&kind),
        };
    }

    /// The server now holds this document, hidden parts and all.
    pub fn note_sent(&mut self, kind: DocKind, sent: &Workspace) {
        self.note_visible(kind, sent);
        self.hidden.insert(kind, digest(&hidden(sent, kind).into()));
    }

    /// Whether the document's hidden parts differ from those last sent.
    pub fn lacks_hidden(&self, local: &Workspace, kind: DocKind) -> bool {
        let parts = hidden(local, kind);
        self.hidden
            .get(&kind)
            .map_or(!parts.is_empty(), |sent| *sent != digest(&parts.into()))
    }

    pub fn matches(&self, workspace: &Workspace, kind: DocKind) -> bool {
        self.visible.get(&kind) == visible(workspace, kind).as_ref().map(digest).as_ref()
    }
}

#[derive(Default)]
pub struct Pull {
    pub edits: Vec<Edit>,
    pub changed: Vec<DocKind>,
    /// Those of them with local edits, which the pull would overwrite.
    pub overwritten: Vec<DocKind>,
    /// Documents that are edited here and did not change on the server, which the pull leaves alone.
    pub kept: Vec<DocKind>,
    pub baseline: Baseline,
}

impl Pull {
    /// What it did, once it is saved.
    pub fn summary(&self) -> String {
        let pulled =
            (!self.changed.is_empty()).then(|| format!("Pulled {}.", names(&self.changed)));
        let kept = (!self.kept.is_empty()).then(|| {
            format!(
                "Kept the local edits to {}, which did not change on the server.",
                names(&self.kept)
            )
        });
        let sentences: Vec<String> = pulled.into_iter().chain(kept).collect();
        if sentences.is_empty() {
            "This workspace already matches the server.".into()
        } else {
            sentences.join(" ")
        }
    }
}

pub fn names(kinds: &[DocKind]) -> String {
    list_of(kinds.iter().map(|kind| kind.name()), "and")
}

impl Remote {
    pub fn new(client: Client, workspace: &str, location: &Location, user_data: &UserData) -> Self {
        Self {
            client,
            workspace: workspace.into(),
            location: location.clone(),
            user_data: user_data.clone(),
        }
    }

    /// Made when needed, since a pull may only just have created the folder that names it.
    fn record(&self) -> Record {
        self.user_data.record(
            "pulled",
            &format!(
                "{}\n{}\n{}",
                self.client.url,
                self.workspace,
                self.location.key()
            ),
        )
    }

    pub fn baseline(&self) -> Option<Baseline> {
        self.record().read()
    }

    pub fn remember(&self, baseline: &Baseline) -> Result<(), String> {
        self.record()
            .write(Some(baseline))
            .map_err(|error| format!("Could not record what the server holds: {error}"))
    }

    /// None if the server has no such workspace, which asking for its documents would create.
    pub fn live(&self) -> Result<Option<Workspace>, String> {
        let exists = self.client.workspaces()?.contains(&self.workspace);
        exists
            .then(|| {
                self.client
                    .documents(&self.workspace)
                    .map(|documents| Workspace::compile(&documents))
            })
            .transpose()
    }

    /// The edits that bring the server's changes into `local`. With `drops_edits`, they make it match the server.
    pub fn plan_pull(&self, local: &Workspace, drops_edits: bool) -> Result<Pull, String> {
        let Some(live) = self.live()? else {
            return Err(format!(
                "The server has no workspace '{}'. It has {}.",
                self.workspace,
                list_of(self.client.workspaces()?, "and")
            ));
        };
        // An emptied folder is a fresh start, not five deletions.
        let is_empty = DocKind::DEPLOYED
            .iter()
            .all(|kind| !local.documents[*kind].exists());
        let last = self.baseline().filter(|_| !is_empty);
        let mut pull = Pull {
            baseline: last.clone().unwrap_or_default(),
            ..Pull::default()
        };
        for kind in self
            .location
            .kinds()
            .into_iter()
            .filter(|kind| kind.is_deployed())
        {
            let ours = visible(local, kind);
            let is_unreadable = ours.is_none() && local.documents[kind].exists();
            if ours == visible(&live, kind) && !is_unreadable {
                continue;
            }
            if !drops_edits
                && !is_unreadable
                && last.as_ref().is_some_and(|last| last.matches(&live, kind))
            {
                pull.kept.push(kind);
                continue;
            }
            let edit = pulled(kind, &local.documents, ours, &live);
            let merged = local.recompile(&local.documents.edited(std::slice::from_ref(&edit)));
            let loses_unsent = hidden(local, kind) != hidden(&merged, kind)
                && pull.baseline.lacks_hidden(local, kind);
            pull.overwritten.extend(
                (is_unreadable || loses_unsent || !pull.baseline.matches(local, kind))
                    .then_some(kind),
            );
            pull.changed.push(kind);
            pull.edits.push(edit);
        }
        // A pull cannot show that hidden parts are live, so it leaves their digests as they were.
        DocKind::DEPLOYED
            .into_iter()
            .for_each(|kind| pull.baseline.note_visible(kind, &live));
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

/// `written` with the difference between `ours` and `theirs` laid over it. Both of those are as a server shows them,
/// so whatever it does not show (comments, `rebac`, `prop`, spelled-out defaults) stays as written.
fn merge(written: &Json, ours: &Json, theirs: &Json) -> Json {
    match (written, ours, theirs) {
        _ if ours == theirs => written.clone(),
        (Json::Object(written), Json::Object(ours), Json::Object(theirs)) => {
            let mut merged = written.clone();
            merged.retain(|key, _| theirs.contains_key(key) || !ours.contains_key(key));
            for (key, value) in theirs
                .iter()
                .filter(|(key, value)| ours.get(*key) != Some(value))
            {
                let old = written.get(key).zip(ours.get(key));
                merged.insert(
                    key.clone(),
                    old.map_or_else(
                        || value.clone(),
                        |(written, ours)| merge(written, ours, value),
                    ),
                );
            }
            merged.into()
        }
        (Json::Object(role), _, Json::Array(_)) => {
            let mut role = role.clone();
            role.insert("grants".into(), theirs.clone());
            role.into()
        }
        (Json::Array(written), Json::Array(ours), Json::Array(theirs)) => {
            let identity = |item: &Json| ["name", "from", "to"].map(|key| item.get(key).cloned());
            let like = |items: &[Json], item: &Json| {
                items
                    .iter()
                    .rfind(|other| item.is_object() && identity(other) == identity(item))
                    .cloned()
            };
            let merged = |item: &Json| {
                like(written, item).zip(like(ours, item)).map_or_else(
                    || item.clone(),
                    |(written, ours)| merge(&written, &ours, item),
                )
            };
            theirs.iter().map(merged).collect()
        }
        _ => theirs.clone(),
    }
}
