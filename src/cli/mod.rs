//! The commands. Exit 0 means it ran and found nothing; 1, it found something; 2, it could not run.

mod check;
mod diff;
mod excerpt;
mod init;
mod invoke;
mod model;
mod progress;
mod remote;
mod replay;
mod serve;
mod test;

use std::io::{self, Write};
use std::path::{Path, PathBuf};
use std::process::ExitCode;
use std::sync::Arc;

use clap::{Args, Parser, Subcommand};

use crate::analysis::Finding;
use crate::document::{Documents, Json};
use crate::engine::workspace::Workspace;
use crate::remote::model::{Hub, Model};
use crate::store::{self, Location};

/// Edit action catalogs, and rehearse them before they are deployed.
///
/// Without a command it opens the window. PATH is a preset folder, a server's data folder or a catalog file.
#[derive(Parser)]
#[command(
    name = "gatewright",
    version,
    after_help = "Exit status: 0 nothing found, 1 something found, 2 could not run."
)]
struct CommandLine {
    #[command(subcommand)]
    command: Option<Command>,
    /// What the window opens; by default the last workspace, or the built-in sample
    path: Option<PathBuf>,
    #[command(flatten)]
    options: Options,
}

#[derive(Args)]
struct Options {
    /// Print JSON instead of text
    #[arg(long, global = true)]
    json: bool,
    /// The workspace, in a data folder or on a server
    #[arg(long, global = true, value_name = "NAME")]
    workspace: Option<String>,
    /// A model2vec folder to score similarity with
    #[arg(long, global = true, value_name = "FOLDER")]
    model: Option<PathBuf>,
}

#[derive(Subcommand)]
enum Command {
    /// Write the sample workspace to a folder
    Init(init::Init),
    /// One dry run, explained
    Invoke(invoke::Invoke),
    /// Run request lines in order in one sandbox
    Replay(replay::Replay),
    /// List a workspace's errors, holes and hints
    Check(check::Check),
    /// Run the saved scenarios
    Test(test::Test),
    /// List the calls whose verdict changes between two workspaces, or since a git revision
    Diff(diff::Diff),
    /// Serve the HTTP API on this machine
    Serve(serve::Serve),
    /// Copy a workspace from a server
    Pull(remote::Pull),
    /// Copy a workspace to a server, after showing what it changes
    Push(remote::Push),
    /// Download the similarity model that a workspace names
    Model(model::Download),
}

/// Why a command could not run. It is only ever printed.
type Failure = Box<dyn std::error::Error + Send + Sync>;

/// Whether the command found something.
type Found = Result<bool, Failure>;

/// Runs the `gatewright` program on this process's arguments.
pub fn run() -> ExitCode {
    let CommandLine {
        command,
        path,
        options,
    } = CommandLine::parse();
    let out = &mut io::BufWriter::new(io::stdout());
    let result = match command {
        Some(Command::Init(command)) => command.run(&options, out),
        Some(Command::Invoke(command)) => command.run(&options, out),
        Some(Command::Replay(command)) => command.run(&options, out),
        Some(Command::Check(command)) => command.run(&options, out),
        Some(Command::Test(command)) => command.run(&options, out),
        Some(Command::Diff(command)) => command.run(&options, out),
        Some(Command::Serve(command)) => command.run(&options, out),
        Some(Command::Pull(command)) => command.run(&options, out),
        Some(Command::Push(command)) => command.run(&options, out),
        Some(Command::Model(command)) => command.run(&options, out),
        None => open_window(path, options),
    };
    let flushed = out.flush();
    match (result, flushed) {
        (Err(failure), _)
            if failure
                .downcast_ref::<io::Error>()
                .is_some_and(|error| error.kind() == io::ErrorKind::BrokenPipe) =>
        {
            ExitCode::SUCCESS
        }
        (Ok(_), Err(error)) if error.kind() != io::ErrorKind::BrokenPipe => fail(&error.into()),
        (Ok(found), _) => u8::from(found).into(),
        (Err(failure), _) => fail(&failure),
    }
}

fn fail(failure: &Failure) -> ExitCode {
    let _ = writeln!(io::stderr(), "{failure}");
    2.into()
}

const WITHOUT_WINDOW: &str = "The commands need no window: try `gatewright init demo`, then `gatewright check demo`, or see `gatewright --help`.";

#[cfg(feature = "gui")]
fn open_window(path: Option<PathBuf>, options: Options) -> Found {
    if let Some(path) = path.as_ref().filter(|path| !path.exists()) {
        return Err(format!(
            "{} is neither a command nor a path that exists. See `gatewright --help`.",
            path.display()
        )
        .into());
    }
    crate::app::launch(path, options.workspace, options.model)
        .map_err(|why| format!("{why}\n{WITHOUT_WINDOW}"))?;
    Ok(false)
}

#[cfg(not(feature = "gui"))]
fn open_window(_: Option<PathBuf>, _: Options) -> Found {
    Err(format!("This gatewright was built without its window.\n{WITHOUT_WINDOW}").into())
}

impl Options {
    fn locate(&self, path: &Path) -> Result<Location, Failure> {
        Ok(Location::resolve(path, self.workspace.as_deref())?)
    }

    /// A workspace that a server would run.
    fn open(&self, path: &Path) -> Result<(Location, Workspace), Failure> {
        let location = self.locate(path)?;
        let workspace = runnable(&location, &store::open(&location)?)?;
        Ok((location, workspace))
    }

    fn model(&self, workspace: &Workspace) -> Result<Option<Arc<Model>>, Failure> {
        Ok(Model::for_workspace(
            workspace,
            self.model.as_deref(),
            &Hub::from_environment(),
        )?)
    }

    fn scoring(
        &self,
        workspace: &Workspace,
    ) -> Result<crate::engine::rules::similarity::Scoring, Failure> {
        Ok(crate::remote::model::scoring(
            self.model(workspace)?.as_ref(),
        ))
    }
}

fn runnable(location: &Location, documents: &Documents) -> Result<Workspace, Failure> {
    let workspace = Workspace::compile(documents);
    let refusals: Vec<Finding> = workspace.blockers().cloned().map(Finding::from).collect();
    if refusals.is_empty() {
        return Ok(workspace);
    }
    let shown: Vec<String> = excerpt::place(location, &workspace, &refusals)
        .iter()
        .take(20)
        .map(excerpt::Placed::render)
        .collect();
    Err(format!(
        "{}\nA server would not run {} as it stands.",
        shown.join("\n"),
        location.path().display()
    )
    .into())
}

fn print_json(out: &mut impl Write, json: &Json) -> io::Result<()> {
    serde_json::to_writer(&mut *out, json)?;
    writeln!(out)
}
