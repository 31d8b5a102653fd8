//! Copying a workspace from a server, and remembering what it held.

use std::collections::BTreeMap;

use serde::{Deserialize, Serialize};
use serde_json::Map;

use super::client::Client;
use super::summary::{hidden, visible};
use crate::diagnostic::list_of;
use crate::document::{DocKind, Document, Documents, Edit, Json};
use crate::store::{Location, Record, UserData};
use crate::workspace::Workspace;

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
    pub hidden: BTreeMap<DocKind, String>,
}

pub fn digest(json: &Json) -> String {
    let mut json = json.clone();
    json.sort_all_objects();
    uuid::Uuid::new_v5(&uuid::Uuid::NAMESPACE_OID, json.to_string().as_bytes()).to_string()
}

impl Baseline {
    pub fn note(&mut self, kind: DocKind, live: &Workspace, local: &Workspace) {
        match visible(live, kind) {
            Some(json) => self.visible.insert(kind, digest(&json)),
            None => self.visible.remove(&kind),
        };
        self.hidden.insert(kind, digest(&hidden(local, kind).into()));
    }

    pub fn matches(&self, workspace: &Workspace, kind: DocKind) -> bool {
        self.visible.get(&kind) == visible(workspace, kind).as_ref().map(digest).as_ref()
    }
}

pub struct Pull {
    pub edits: Vec<Edit>,
    pub changed: Vec<DocKind>,
    /// Those of them with local edits, which the pull would overwrite.
    pub overwritten: Vec<DocKind>,
    pub baseline: Baseline,
}

impl Remote {
    pub fn new(client: Client, workspace: &str, location: &Location, user_data: &UserData) -> Self {
        Self { client, workspace: workspace.into(), location: location.clone(), user_data: user_data.clone() }
    }

    /// Made when needed, since a pull may only just have created the folder that names it.
    fn record(&self) -> Record {
        self.user_data.record("pulled", &format!("{}\n{}\n{}", self.client.url, self.workspace, self.location.key()))
    }

    pub fn baseline(&self) -> Option<Baseline> {
        self.record().read()
    }

    pub fn remember(&self, baseline: &Baseline) -> Result<(), String> {
        self.record().write(Some(baseline)).map_err(|error| format!("Could not record what the server holds: {error}"))
    }

    /// None if the server has no such workspace, which asking for its documents would create.
    pub fn live(&self) -> Result<Option<Workspace>, String> {
        let exists = self.client.workspaces()?.contains(&self.workspace);
        exists
            .then(|| self.client.documents(&self.workspace).map(|documents| Workspace::compile(&documents)))
            .transpose()
    }

    /// The edits that bring `local` up to the server.
    pub fn plan_pull(&self, local: &Workspace) -> Result<Pull, String> {
        let Some(live) = self.live()? else {
            return Err(format!(
                "The server has no workspace '{}'. It has {}.",
                self.workspace,
                list_of(self.client.workspaces()?, "and")
            ));
        };
        let last = self.baseline().unwrap_or_default();
        let mut pull = Pull { edits: Vec::new(), changed: Vec::new(), overwritten: Vec::new(), baseline: last.clone() };
        for kind in self.location.kinds().into_iter().filter(|kind| kind.is_deployed()) {
            let (ours, theirs) = (visible(local, kind), visible(&live, kind));
            let is_unreadable = ours.is_none() && local.documents[kind].exists();
            if ours != theirs || is_unreadable {
                pull.changed.push(kind);
                pull.overwritten.extend(
                    (is_unreadable || local.documents[kind].exists() && !last.matches(local, kind)).then_some(kind),
                );
                pull.edits.push(pulled(kind, &local.documents, ours, &live));
            }
        }
        let after = local.recompile(&local.documents.edited(&pull.edits));
        for kind in DocKind::DEPLOYED {
            let unsent = last.hidden.get(&kind).cloned();
            pull.baseline.note(kind, &live, &after);
            // A pull cannot show that hidden parts are live, so it does not vouch for them.
            pull.baseline.hidden.insert(kind, unsent.unwrap_or_else(|| digest(&Map::new().into())));
        }
        Ok(pull)
    }
}

fn pulled(kind: DocKind, local: &Documents, ours: Option<Json>, live: &Workspace) -> Edit {
    match (local.body(kind).zip(ours), live.documents.body(kind).zip(visible(live, kind))) {
        (Some((written, ours)), Some((_, theirs))) => Edit::Set(kind.root(), merge(&written.to_json(), &ours, &theirs)),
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
            for (key, value) in theirs.iter().filter(|(key, value)| ours.get(*key) != Some(value)) {
                let old = written.get(key).zip(ours.get(key));
                merged.insert(
                    key.clone(),
                    old.map_or_else(|| value.clone(), |(written, ours)| merge(written, ours, value)),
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
                items.iter().rfind(|other| item.is_object() && identity(other) == identity(item)).cloned()
            };
            let merged = |item: &Json| {
                like(written, item)
                    .zip(like(ours, item))
                    .map_or_else(|| item.clone(), |(written, ours)| merge(&written, &ours, item))
            };
            theirs.iter().map(merged).collect()
        }
        _ => theirs.clone(),
    }
}
