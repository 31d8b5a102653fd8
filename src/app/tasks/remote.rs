//! Every request that the window makes of a deployed server: connecting, pulling and pushing.

use super::failure::Failure;
use super::paths::typed_path;
use crate::document::{DocKind, Document, Documents};
use crate::progress::Progress;
use crate::remote::{
    Client, ClientError, Credentials, Delivery, Pull, Remote, RemoteError, Review,
};
use crate::service::Snapshot;
use crate::service::batch::History;
use crate::service::push::PushOptions;
use crate::store::{self, Location, UserData};

/// The errors whose usual words name a flag of the command line, in words for the window.
#[derive(Debug, thiserror::Error)]
pub enum Obstacle {
    #[error(
        "The certificate of {url} is not trusted ({cause}). If it is self-signed or from your company's CA, give that certificate as the CA file."
    )]
    Untrusted { url: String, cause: String },
    #[error(
        "The server does not list a workspace '{0}'. If its files were copied in, it can be read all the same. If not, reading it creates it."
    )]
    NotListed(String),
    #[error("The server does not list '{0}', but holds documents for it, so nothing was sent.")]
    HoldsUnlisted(String),
    #[error("The server holds no documents for '{0}', so there is nothing to pull.")]
    NothingToPull(String),
}

fn for_the_window(error: impl Into<RemoteError>) -> Failure {
    match error.into() {
        RemoteError::Client(ClientError::Untrusted { url, cause }) => {
            Obstacle::Untrusted { url, cause }.into()
        }
        RemoteError::NotListed { name, .. } => Obstacle::NotListed(name).into(),
        RemoteError::HoldsUnlisted(name) => Obstacle::HoldsUnlisted(name).into(),
        RemoteError::NothingToPull(name) => Obstacle::NothingToPull(name).into(),
        other => other.into(),
    }
}

/// Where a server is, as it was typed.
#[derive(Clone)]
pub struct Address {
    pub url: String,
    /// A PEM file of the certificates to trust. If it is blank, the system's are trusted.
    pub ca_file: String,
}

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
    /// With the url as the client spells it.
    pub address: Address,
    /// The names of the server's workspaces.
    pub workspaces: Vec<String>,
}

impl Connection {
    pub fn open(address: Address, sign_in: SignIn) -> Result<Self, Failure> {
        let ca_file = (!address.ca_file.trim().is_empty()).then(|| typed_path(&address.ca_file));
        let credentials = sign_in.credentials();
        let client = Client::connect_trusting(
            &address.url,
            credentials,
            Client::PATIENCE,
            ca_file.as_deref(),
        )
        .map_err(for_the_window)?;
        Ok(Self {
            workspaces: client.workspaces().map_err(for_the_window)?,
            address: Address {
                url: client.url.clone(),
                ..address
            },
            client,
        })
    }

    pub fn decisions(&self, workspace: &str, progress: &Progress) -> Result<History, Failure> {
        (self.client.decisions(workspace, false, progress)).map_err(for_the_window)
    }

    /// The server's workspace that this place was synced with, if there is just one.
    pub fn synced_workspace(&self, location: &Location, user_data: &UserData) -> Option<String> {
        let remote = Remote::new(self.client.clone(), "", location, user_data);
        let [only] = remote.synced_workspaces(&self.workspaces).try_into().ok()?;
        Some(only)
    }
}

pub struct Pulled {
    /// What changed, as it now is on disk.
    pub documents: Vec<(DocKind, Document)>,
    pub summary: String,
    /// The server could show every document.
    pub is_whole: bool,
}

/// A workspace on disk and its counterpart on a server.
pub struct Transfer {
    pub connection: Connection,
    pub server_workspace: String,
    /// Read that workspace even if the server does not list it.
    pub reads_unlisted: bool,
    pub location: Location,
    pub user_data: UserData,
    pub draft: Snapshot,
    pub saved: Documents,
}

impl Transfer {
    fn remote(&self) -> Remote {
        let client = self.connection.client.clone();
        let mut remote = Remote::new(
            client,
            &self.server_workspace,
            &self.location,
            &self.user_data,
        );
        remote.reads_unlisted = self.reads_unlisted;
        remote
    }

    pub fn plan_pull(&self) -> Result<Pull, Failure> {
        match self.remote().plan_pull(&self.draft.workspace, false) {
            Err(RemoteError::NotListed { name, .. }) if self.reads_unlisted => {
                Err(Obstacle::NothingToPull(name).into())
            }
            planned => planned.map_err(for_the_window),
        }
    }

    /// Writes what the pull changes to disk.
    pub fn pull(&self, plan: &Pull) -> Result<Pulled, Failure> {
        let saved = &self.saved;
        let pulled = self.draft.workspace.documents.edited(&plan.edits);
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
            is_whole: plan.unreadable.is_empty(),
        })
    }

    pub fn review(&self, options: PushOptions, progress: &Progress) -> Result<Review, Failure> {
        self.remote()
            .review(&self.draft, options, progress)
            .map_err(for_the_window)
    }

    pub fn send(&self, review: &Review) -> Result<Delivery, Failure> {
        self.remote().send(review).map_err(for_the_window)
    }

    pub fn can_undo(&self) -> bool {
        self.remote().can_undo()
    }
}
