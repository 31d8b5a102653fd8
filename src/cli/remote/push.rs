//! `push`: reviewing a workspace against a server, and sending it.

use std::io::{self, Write};
use std::path::PathBuf;

use super::{Connection, chosen_or_synced, confirm};
use crate::cli::excerpt::{Placed, place};
use crate::cli::progress::{STEPS, with_progress};
use crate::cli::{Failure, Found, Options, print_json};
use crate::document::{DocKind, Json};
use crate::engine::workspace::Workspace;
use crate::remote::{Delivery, Remote, names};
use crate::report::push::PushPreviewWords;
use crate::service::push::{PushOptions, PushPreview, Refusal};
use crate::store::{self, Location};

#[derive(clap::Args)]
pub struct Push {
    /// A preset folder, a server's data folder or a catalog file
    path: PathBuf,
    /// The server, such as https://graph.example.com
    url: String,
    /// Send without asking. Errors, and changes on the server since the pull, still stop it
    #[arg(long, short)]
    yes: bool,
    /// Also stop at any warning or failing scenario
    #[arg(long)]
    strict: bool,
    /// Put back what the last push from PATH replaced
    #[arg(long)]
    undo: bool,
    /// Overwrite a document for which the server answers 500
    #[arg(long)]
    replace_unreadable: bool,
    #[command(flatten)]
    connection: Connection,
}

#[derive(serde::Serialize)]
struct Output<'a, Diff> {
    #[serde(flatten)]
    preview: &'a PushPreview,
    failing_scenarios: Vec<&'a str>,
    diff: Diff,
    findings: Vec<Json>,
    warnings: Vec<String>,
    landed: &'a [DocKind],
    problems: Vec<String>,
}

#[derive(Debug, thiserror::Error)]
enum NotSent {
    #[error("Nothing was sent. {0}")]
    Refused(Refusal),
    #[error("Nothing was sent. Give --yes to send {} to {}.", names(.0), .1)]
    NotConfirmed(Vec<DocKind>, String),
}

impl Push {
    pub(in crate::cli) fn run(self, options: &Options, out: &mut impl Write) -> Found {
        let (location, local) = self.open(options)?;
        let remote = self.remote(options, &location, &local)?;
        let local = options.snapshot(local)?;
        let choices = PushOptions {
            is_undo: self.undo,
            is_strict: self.strict,
            replaces_unreadable: self.replace_unreadable,
        };
        let review = with_progress("Reviewing", STEPS, |progress| {
            remote.review(&local, choices, progress)
        })?;
        let preview = &review.preview;
        let findings = place(&location, &preview.result, &preview.findings);
        if !options.json {
            print_review(out, preview, &findings)?;
        }
        let target = format!("'{}' on {}", remote.workspace, remote.client.url);
        let sent = (self.agree(preview, &target)).and_then(|()| Ok(remote.send(&review)?));
        if options.json {
            print_as_json(out, preview, &findings, &sent)?;
        }
        let delivery = sent?;
        if !delivery.is_complete() {
            let mut lines = problems_of(&delivery);
            if !delivery.landed.is_empty() && !self.undo && remote.can_undo() {
                let name = &remote.workspace;
                lines.push(format!(
                    "Push again to complete it, or add --undo --workspace {name} to go back."
                ));
            }
            return Err(lines.join("\n").into());
        }
        if !options.json {
            self.print_outcome(out, preview, &delivery, &target)?;
        }
        Ok(!delivery.problems.is_empty() || preview.skips_unreadable())
    }

    /// An undo sends nothing from the files, so it does not need them to be sound.
    fn open(&self, options: &Options) -> Result<(Location, Workspace), Failure> {
        if !self.undo {
            return options.open(&self.path);
        }
        let location = options.locate(&self.path)?;
        let workspace = Workspace::compile(&store::load(&location));
        Ok((location, workspace))
    }

    fn remote(
        &self,
        options: &Options,
        location: &Location,
        local: &Workspace,
    ) -> Result<Remote, Failure> {
        let client = self.connection.connect(&self.url)?;
        let mut remote = self.connection.remote(&client, &local.name(), location);
        let synced = remote.synced_workspaces(&client.workspaces()?);
        if let Some(name) = chosen_or_synced(options.workspace.as_ref(), synced)? {
            remote.workspace = name;
        }
        Ok(remote)
    }

    fn agree(&self, preview: &PushPreview, target: &str) -> Result<(), Failure> {
        if let Some(refusal) = &preview.refusal {
            return Err(NotSent::Refused(refusal.clone()).into());
        }
        if self.yes || preview.steps.is_empty() {
            return Ok(());
        }
        let earlier = if self.undo { "the earlier " } else { "" };
        let first = format!("\nSend {earlier}{} to {target}?", names(&preview.changed));
        for question in [first].into_iter().chain(preview.second_question()) {
            if !confirm(&question)? {
                return Err(NotSent::NotConfirmed(preview.changed.clone(), target.into()).into());
            }
        }
        Ok(())
    }

    fn print_outcome(
        &self,
        out: &mut impl Write,
        preview: &PushPreview,
        delivery: &Delivery,
        target: &str,
    ) -> io::Result<()> {
        let landed = names(&delivery.landed);
        if delivery.landed.is_empty() {
            writeln!(out, "\n{}", preview.nothing_to_send(target))?;
        } else if self.undo {
            writeln!(
                out,
                "\nPut back the earlier {landed} of {target}. Your files are unchanged."
            )?;
        } else {
            writeln!(out, "\nSent {landed} to {target}.")?;
        }
        (delivery.problems.iter()).try_for_each(|problem| writeln!(out, "warning: {problem}"))
    }
}

fn print_review(
    out: &mut impl Write,
    preview: &PushPreview,
    findings: &[Placed],
) -> io::Result<()> {
    let failed = |failure: String| format!("FAILED  {failure}\n\n");
    let failures: String = preview
        .scenario_failures()
        .into_iter()
        .map(failed)
        .collect();
    match &preview.comparison {
        // A comparison starts with its guarantees, and a broken one matters more than a scenario.
        Some(comparison) if comparison.breaks_a_guarantee() => {
            write!(out, "{comparison}\n{failures}")?
        }
        Some(comparison) => write!(out, "{failures}{comparison}")?,
        None => write!(out, "{failures}")?,
    }
    for finding in findings {
        write!(out, "\n{}", finding.render())?;
    }
    for notice in &preview.notices {
        let label = if notice.is_warning() {
            "warning"
        } else {
            "note"
        };
        writeln!(out, "\n{label}: {notice}")?;
    }
    if preview.steps.len() > 1 && preview.refusal.is_none() {
        writeln!(out, "\n{}", preview.steps_in_words())?;
    }
    out.flush()
}

fn print_as_json(
    out: &mut impl Write,
    preview: &PushPreview,
    findings: &[Placed],
    sent: &Result<Delivery, Failure>,
) -> io::Result<()> {
    let failing = preview.failing_scenarios.iter();
    let comparison = preview.comparison.clone().unwrap_or_default();
    let notices = preview.notices.iter().map(ToString::to_string);
    let output = Output {
        preview,
        failing_scenarios: failing.map(|trial| &*trial.scenario.name).collect(),
        diff: comparison,
        findings: findings.iter().map(Placed::to_json).collect(),
        warnings: preview
            .scenario_failures()
            .into_iter()
            .chain(notices)
            .collect(),
        landed: sent.as_ref().map_or(&[], |delivery| &delivery.landed),
        problems: sent
            .as_ref()
            .map_or_else(|why| vec![why.to_string()], problems_of),
    };
    print_json(out, &output)
}

fn problems_of(delivery: &Delivery) -> Vec<String> {
    delivery.problems.iter().map(ToString::to_string).collect()
}
