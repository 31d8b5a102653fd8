//! Every request that the window makes of a deployed server: connecting, pulling and pushing.

use super::failure::Failure;
use crate::document::{DocKind, Document, Documents};
use crate::progress::Progress;
use crate::remote::push::{Push, Pushed};
use crate::remote::{Client, Credentials, Pull, Remote};
use crate::service::Snapshot;
use crate::store::{self, Location, UserData};

/// How to sign in, as it was typed. A blank secret is taken from the environment.
#[derive(Clone, Default)]
pub struct SignIn {
    pub logs_in: bool,
    pub user: String,
    /// The password for a login, or else the API key.
    pub secret: String,
}

impl SignIn {
    fn credentials(self) -> Credentials {
        let typed = Some(self.secret).filter(|secret| !secret.is_empty());
        let secret = |variable| typed.or_else(|| std::env::var(variable).ok());
        if self.logs_in {
            Credentials::Login {
                user: self.user,
                password: secret("GATEWRIGHT_PASSWORD").unwrap_or_default(),
            }
        } else {
            secret("GATEWRIGHT_API_KEY")
                .map(Credentials::ApiKey)
                .unwrap_or_default()
        }
    }
}

#[derive(Clone)]
pub struct Connection {
    client: Client,
    /// The names of the server's workspaces.
    pub workspaces: Vec<String>,
}

impl Connection {
    pub fn open(url: &str, sign_in: SignIn) -> Result<Self, Failure> {
        let client = Client::connect(url, sign_in.credentials(), Client::PATIENCE)?;
        let workspaces = client.workspaces()?;
        Ok(Self { client, workspaces })
    }

    pub fn url(&self) -> &str {
        &self.client.url
    }
}

pub struct Pulled {
    /// What changed, as it now is on disk.
    pub documents: Vec<(DocKind, Document)>,
    pub summary: String,
}

/// A workspace on disk and its counterpart on a server.
pub struct Transfer {
    pub connection: Connection,
    pub server_workspace: String,
    pub location: Location,
    pub user_data: UserData,
    pub draft: Snapshot,
    pub saved: Documents,
}

impl Transfer {
    fn remote(&self) -> Remote {
        Remote::new(
            self.connection.client.clone(),
            &self.server_workspace,
            &self.location,
            &self.user_data,
        )
    }

    pub fn plan_pull(&self) -> Result<Pull, Failure> {
        Ok(self.remote().plan_pull(&self.draft.workspace, false)?)
    }

    /// Writes what the pull changes to disk.
    pub fn pull(&self, plan: &Pull) -> Result<Pulled, Failure> {
        let (saved, pulled) = (
            &self.saved,
            self.draft.workspace.documents.edited(&plan.edits),
        );
        let mut next = saved.clone();
        for kind in &plan.changed {
            next[*kind] = pulled[*kind].clone();
        }
        let mut documents = store::write_changes(&self.location, saved, next.clone())?;
        // Where the saved file already matched the server, only the draft's edits give way.
        let already_saved = plan
            .changed
            .iter()
            .filter(|kind| next[**kind] == saved[**kind]);
        documents.extend(already_saved.map(|kind| (*kind, saved[*kind].clone())));
        self.remote().remember(&plan.baseline)?;
        Ok(Pulled {
            documents,
            summary: plan.summary(),
        })
    }

    pub fn plan_push(&self, progress: &Progress) -> Result<Push, Failure> {
        Ok(self
            .remote()
            .plan_push(&self.draft.workspace, &self.draft.scoring, progress)?)
    }

    pub fn push(&self, plan: &Push) -> Result<Pushed, Failure> {
        Ok(self.remote().push(plan)?)
    }
}
