//! `mcp`: offers a workspace to an agent, on standard input and output.

use std::io::Write;
use std::path::PathBuf;

use super::{Found, Options};
use crate::condition::Fault;
use crate::remote::model::{Hub, Model};
use crate::serve::host::Host;
use crate::serve::mcp::{Rehearsal, serve_on_stdio};

#[derive(clap::Args)]
pub struct Mcp {
    /// A preset folder, a server's data folder or a catalog file
    path: PathBuf,
    /// The agent's role; "" for none [default: the workspace's default role]
    #[arg(long)]
    role: Option<String>,
}

impl Mcp {
    pub(super) fn run(self, options: &Options, _: &mut impl Write) -> Found {
        let (location, workspace) = options.open(&self.path)?;
        let role = self.role.map(|role| Some(role).filter(|it| !it.is_empty()));
        if let (Some(Some(name)), Some(roles)) = (&role, &workspace.roles)
            && !roles.contains_key(name)
        {
            let name = name.clone();
            let known = roles.keys().cloned().collect();
            return Err(Fault::Unknown {
                what: "role",
                name,
                known,
            }
            .into());
        }
        let model = options.model.as_deref().map(Model::load).transpose()?;
        let hub = Hub::from_environment();
        serve_on_stdio(Rehearsal {
            host: Host::for_path(&self.path, false, model.map(Into::into), hub)?,
            workspace: location.workspace().unwrap_or("default").into(),
            role,
        })?;
        Ok(false)
    }
}
