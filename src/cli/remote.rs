//! `pull` and `push`, which share their way of connecting.

use std::io::{self, IsTerminal, Write};
use std::path::PathBuf;

use serde_json::json;

use super::excerpt::place;
use super::progress::{STEPS, with_progress};
use super::{Found, Options, diff, print_json};
use crate::document::{DocKind, Json};
use crate::words::list_of;

use crate::engine::sandbox::is_workspace_name;
use crate::engine::workspace::Workspace;
use crate::remote::{Client, Credentials, Remote, names};
use crate::store::{self, Location, UserData};

/// Secrets never go on the command line, where other users and the shell's history would see them.
#[derive(clap::Args)]
#[command(
    after_help = "Credentials come from a prompt, or from GATEWRIGHT_API_KEY, GATEWRIGHT_TOKEN, or GATEWRIGHT_USER and GATEWRIGHT_PASSWORD."
)]
struct Login {
    /// Log in as this user
    #[arg(long)]
    user: Option<String>,
    /// Ask for an API key
    #[arg(long, conflicts_with = "user")]
    ask_key: bool,
}

#[derive(clap::Args)]
pub struct Pull {
    /// The server, such as https://graph.example.com
    url: String,
    /// A preset folder, which is made if need be, or a server's data folder
    path: PathBuf,
    /// Make the files match the server, overwriting local edits without asking
    #[arg(long)]
    force: bool,
    #[command(flatten)]
    login: Login,
}

#[derive(clap::Args)]
pub struct Push {
    /// A preset folder, a server's data folder or a catalog file
    path: PathBuf,
    /// The server, such as https://graph.example.com
    url: String,
    /// Send without asking. Errors, and changes on the server since the pull, still stop it
    #[arg(long, short)]
    yes: bool,
    #[command(flatten)]
    login: Login,
}

impl Login {
    fn connect(&self, url: &str) -> Result<Client, String> {
        let variable = |name: &str| {
            std::env::var(format!("GATEWRIGHT_{name}"))
                .ok()
                .filter(|value| !value.is_empty())
        };
        let ask = |what: &str, name: &str| {
            rpassword::prompt_password(format!("{what}: "))
                .map_err(|_| format!("There is no terminal to ask on. Set GATEWRIGHT_{name}."))
        };
        let credentials = match self.user.clone().or_else(|| variable("USER")) {
            _ if self.ask_key => Credentials::ApiKey(ask("API key", "API_KEY")?),
            Some(user) => Credentials::Login {
                user,
                password: variable("PASSWORD").map_or_else(|| ask("Password", "PASSWORD"), Ok)?,
            },
            None => variable("TOKEN")
                .map(Credentials::Token)
                .or(variable("API_KEY").map(Credentials::ApiKey))
                .unwrap_or_default(),
        };
        Client::connect(url, credentials, Client::PATIENCE)
    }
}

/// Without a terminal the answer is no.
fn confirm(question: &str) -> io::Result<bool> {
    let mut answer = String::new();
    if io::stdin().is_terminal() {
        write!(io::stderr(), "{question} [y/N] ")?;
        io::stdin().read_line(&mut answer)?;
    }
    Ok(matches!(answer.trim().to_lowercase().as_str(), "y" | "yes"))
}

/// A catalog's name need not be its workspace's, so the workspace that a folder was last synced with comes first.
fn chosen_or_synced(
    options: &Options,
    known: &[String],
    remote: impl Fn(&str) -> Remote,
) -> Result<Option<String>, String> {
    let synced: Vec<&String> = known
        .iter()
        .filter(|name| remote(name).baseline().is_some())
        .collect();
    match (&options.workspace, synced.as_slice()) {
        (Some(name), _) | (None, &[name]) => Ok(Some(name.clone())),
        (None, []) => Ok(None),
        _ => Err(format!(
            "Choose a workspace with --workspace. This folder has been synced with {}.",
            list_of(synced, "and")
        )),
    }
}

impl Pull {
    pub(super) fn run(self, options: &Options, out: &mut impl Write) -> Found {
        let client = self.login.connect(&self.url)?;
        let known = client.workspaces()?;
        let path: PathBuf = std::path::absolute(&self.path)
            .map_err(|error| error.to_string())?
            .components()
            .collect();
        let user_data = UserData::standard();
        let remote = |name: &str| {
            let location = match path.clone() {
                path if store::is_data_folder(&path) => Location::Server {
                    path,
                    workspace: name.into(),
                },
                path if path.is_file() => Location::File { path },
                path => Location::Preset { path },
            };
            Remote::new(client.clone(), name, &location, &user_data)
        };
        let own = Location::resolve(&self.path, None)
            .ok()
            .map(|location| Workspace::compile(&store::load(&location)));
        let own = own
            .filter(|own| own.documents[DocKind::Actions].exists())
            .map(|own| own.name())
            .filter(|name| known.contains(name));
        let named: Vec<&String> = known
            .iter()
            .filter(|name| *name != "default" || known.len() == 1)
            .collect();
        let name = match (
            chosen_or_synced(options, &known, remote)?.or(own),
            named.as_slice(),
        ) {
            (Some(name), _) if is_workspace_name(&name) => name,
            (None, [only]) if is_workspace_name(only) => (*only).clone(),
            _ if known.is_empty() => return Err("The server has no workspaces.".to_owned().into()),
            _ => {
                return Err(format!(
                    "Choose a workspace with --workspace. The server has {}.",
                    list_of(&known, "and")
                )
                .into());
            }
        };
        let remote = remote(&name);
        let location = &remote.location;
        let saved = store::load(location);
        let pull = remote.plan_pull(&Workspace::compile(&saved), self.force)?;
        let overwritten = names(&pull.overwritten);
        if !pull.overwritten.is_empty()
            && !self.force
            && !confirm(&format!("Overwrite the local edits to {overwritten}?"))?
        {
            return Err(format!("Nothing was pulled, since it would overwrite local edits to {overwritten}. Give --force to overwrite them.").into());
        }
        store::write_changes(location, &saved, saved.edited(&pull.edits))
            .map_err(|error| error.to_string())?;
        remote.remember(&pull.baseline)?;
        match options.json {
            true => print_json(
                out,
                &json!({"workspace": name, "pulled": pull.changed, "kept": pull.kept}),
            )?,
            false => writeln!(
                out,
                "From workspace '{name}' to {}:\n{}",
                self.path.display(),
                pull.summary()
            )?,
        }
        Ok(false)
    }
}

impl Push {
    pub(super) fn run(self, options: &Options, out: &mut impl Write) -> Found {
        let (location, local) = options.open(&self.path)?;
        let scoring = options.scoring(&local)?;
        let client = self.login.connect(&self.url)?;
        let user_data = UserData::standard();
        let remote = |name: &str| Remote::new(client.clone(), name, &location, &user_data);
        let remote = remote(
            &chosen_or_synced(options, &client.workspaces()?, remote)?
                .unwrap_or_else(|| local.name()),
        );
        let plan = with_progress("Reviewing", STEPS, |progress| {
            remote.plan_push(&local, &scoring, progress)
        })?;
        let findings = place(&location, &plan.result, &plan.findings);
        let target = format!("'{}' on {}", remote.workspace, remote.client.url);
        if !options.json {
            diff::print(out, &plan.comparison)?;
            findings
                .iter()
                .try_for_each(|placed| write!(out, "\n{}", placed.render()))?;
            plan.warnings
                .iter()
                .try_for_each(|warning| writeln!(out, "\nwarning: {warning}"))?;
            out.flush()?;
        }
        let pushed = match &plan.refusal {
            Some(refusal) => Err(format!("Nothing was sent. {refusal}")),
            None if plan.changed.is_empty()
                || self.yes
                || confirm(&format!("\nSend {} to {target}?", names(&plan.changed)))? =>
            {
                remote.push(&plan)
            }
            None => Err(format!(
                "Nothing was sent. Give --yes to send {} to {target}.",
                names(&plan.changed)
            )),
        };
        if options.json {
            print_json(
                out,
                &json!({
                    "workspace": remote.workspace, "changed": plan.changed, "diff": diff::to_json(&plan.comparison),
                    "findings": findings.iter().map(|placed| placed.to_json()).collect::<Json>(), "warnings": plan.warnings,
                    "landed": pushed.as_ref().map_or(&[][..], |pushed| &pushed.landed),
                    "problems": pushed.as_ref().map_or_else(std::slice::from_ref, |pushed| &pushed.problems),
                }),
            )?;
        }
        let pushed = pushed?;
        if pushed.landed != plan.changed {
            return Err(pushed.problems.join("\n").into());
        }
        if !options.json {
            match pushed.landed.is_empty() {
                true => writeln!(out, "\nNothing to send: {target} already matches.")?,
                false => writeln!(out, "\nSent {} to {target}.", names(&pushed.landed))?,
            }
            pushed
                .problems
                .iter()
                .try_for_each(|problem| writeln!(out, "warning: {problem}"))?;
        }
        Ok(!pushed.problems.is_empty())
    }
}
