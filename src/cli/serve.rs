//! `serve`: answers the server's HTTP API on this machine until it is stopped.

use std::io::Write;
use std::path::PathBuf;

use super::{Found, Options, print_json};
use crate::remote::model::{Hub, Model};
use crate::serve::host::Host;
use crate::serve::{Server, USUAL_PORT};
use crate::store;
use crate::words::short_list_of;

#[derive(clap::Args)]
pub struct Serve {
    /// A preset folder, a server's data folder (or an empty one) or a catalog file
    path: PathBuf,
    /// The port on 127.0.0.1; 0 takes any free one
    #[arg(long, default_value_t = USUAL_PORT)]
    port: u16,
    /// Really send webhooks, and keep edges and states on disk
    #[arg(long)]
    send_webhooks: bool,
}

impl Serve {
    pub(super) fn run(self, options: &Options, out: &mut impl Write) -> Found {
        if !store::is_data_folder(&self.path)
            && options
                .locate(&self.path)
                .is_ok_and(|location| store::open(&location).is_ok())
        {
            options.open(&self.path)?;
        }
        let model = options
            .model
            .as_deref()
            .map(Model::load)
            .transpose()?
            .map(Into::into);
        let host = Host::for_path(
            &self.path,
            self.send_webhooks,
            model,
            Hub::from_environment(),
        )?;
        let names = host.workspace_names();
        let server = Server::start(host, self.port)?;
        let url = format!("http://127.0.0.1:{}", server.port);
        let announced = if options.json {
            print_json(
                out,
                &Listening {
                    url,
                    workspaces: names,
                },
            )
        } else {
            let names = if names.is_empty() {
                "no workspaces yet".into()
            } else {
                short_list_of(names, "and")
            };
            let webhooks = if self.send_webhooks {
                "Webhooks are sent for real."
            } else {
                "Webhooks are not sent; --send-webhooks sends them."
            };
            writeln!(
                out,
                "Serving {names} on {url}\nAgents find MCP at {url}/mcp\n{webhooks} Ctrl+C stops."
            )
        };
        // A server keeps serving when no one reads its output.
        let _ = announced.and_then(|()| out.flush());
        loop {
            std::thread::park();
        }
    }
}

#[derive(serde::Serialize)]
struct Listening {
    url: String,
    workspaces: Vec<String>,
}
