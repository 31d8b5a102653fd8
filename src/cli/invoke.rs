use std::io::{self, Write};
use std::path::PathBuf;

use super::{Found, Options, print_json};
use crate::engine::rules::similarity::Scoring;
use crate::engine::sandbox::{Call, Ending, Run, Sandbox};
use crate::engine::workspace::Workspace;
use crate::remote::model;
use crate::words::closest;

#[derive(clap::Args)]
pub struct Invoke {
    /// A preset folder, a server's data folder or a catalog file
    path: PathBuf,
    /// The action's exact name
    action: String,
    /// The object acted on, such as Order#123
    object: String,
    /// Who acts
    #[arg(long, default_value = "system")]
    actor: String,
    /// The caller's role; "" for none [default: the workspace's default role]
    #[arg(long)]
    role: Option<String>,
    /// One argument. A bare number for a numeric param is sent as a JSON number
    #[arg(long = "arg", value_name = "NAME=VALUE")]
    arguments: Vec<String>,
    /// The arguments as a JSON object, sent exactly as written
    #[arg(long, value_name = "JSON")]
    args: Option<String>,
    /// A tenant's name or id [default: the first]
    #[arg(long)]
    tenant: Option<String>,
    /// A precondition that holds
    #[arg(long = "precondition", value_name = "NAME")]
    preconditions: Vec<String>,
}

impl Invoke {
    pub(super) fn run(self, options: &Options, out: &mut impl Write) -> Found {
        let (_, workspace) = options.open(&self.path)?;
        let model = options.model(&workspace)?;
        let scoring = model::scoring(model.as_ref());
        let call = self.call(&workspace)?;
        let sandbox = Sandbox::new(time::OffsetDateTime::now_utc(), uuid::Uuid::new_v4());
        let run = crate::service::Snapshot::new(workspace.clone(), scoring.clone())
            .dry_run(&sandbox, &call);
        if options.json {
            print_json(out, &run.result_line(&call, &workspace.name()))?;
        } else {
            explain(out, &workspace, &scoring, &call, &run)?;
            match model {
                Some(model) => writeln!(
                    out,
                    "\nScored with the model in {}.",
                    model.folder.display()
                )?,
                None if !run.is_exact() => writeln!(
                    out,
                    "\nNo similarity model is loaded. `gatewright model PATH` downloads it, or give --model FOLDER."
                )?,
                None => {}
            }
        }
        Ok(run.status() != 200 || run.outcome.is_some_and(|outcome| outcome.error.is_some()))
    }

    fn call(self, workspace: &Workspace) -> Result<Call, String> {
        let mut args: serde_json::Map<_, _> =
            serde_json::from_str(self.args.as_deref().unwrap_or("{}"))
                .map_err(|error| format!("--args must be a JSON object: {error}"))?;
        for argument in &self.arguments {
            let (name, typed) = argument
                .split_once('=')
                .ok_or_else(|| format!("--arg {argument} has no `=`. Write --arg NAME=VALUE."))?;
            let param = workspace
                .action(&self.action)
                .and_then(|action| action.param(name));
            args.insert(
                name.into(),
                param.map_or_else(|| typed.into(), |param| param.as_sent(typed)),
            );
        }
        Ok(Call {
            action: self.action,
            object_ref: self.object,
            actor: self.actor,
            args,
            role: self
                .role
                .map(|role| Some(role).filter(|role| !role.is_empty())),
            tenant: self.tenant,
            satisfied_preconditions: self.preconditions,
            ..Call::default()
        })
    }
}

fn explain(
    out: &mut impl Write,
    workspace: &Workspace,
    scoring: &Scoring,
    call: &Call,
    run: &Run,
) -> io::Result<()> {
    match run.either_way(scoring) {
        Some(either_way) => writeln!(out, "Undecided: {either_way}")?,
        None => writeln!(
            out,
            "{} (HTTP {})  {}",
            run.verdict().words(),
            run.status(),
            run.headline(call)
        )?,
    }
    if let Some(meant) = closest(
        &call.action,
        workspace.catalog.actions.keys().map(String::as_str),
    )
    .filter(|_| run.action.is_none())
    {
        writeln!(out, "Did you mean {meant}?")?;
    }
    let mut section = |title: &str, lines: Vec<String>| match lines.is_empty() {
        true => Ok(()),
        false => writeln!(out, "\n{title}\n  {}", lines.join("\n  ")),
    };
    section(
        "Cautions",
        run.cautions(call)
            .into_iter()
            .map(|caution| caution.message)
            .collect(),
    )?;
    let argument = |(param, result): (
        &crate::engine::coerce::Param,
        &Result<Option<crate::engine::coerce::Coerced>, _>,
    )| {
        match result {
            Ok(None) => format!("{}: left out", param.name),
            Ok(Some(value)) => format!(
                "{}: {} → {}",
                param.name,
                call.args[&param.name],
                value.to_json()
            ),
            Err(error) => format!(
                "{}. This would work: {}",
                param.describe(error),
                param.example()
            ),
        }
    };
    section("Arguments", run.params().map(argument).collect())?;
    let checks = run.checks(call, workspace).into_iter();
    section(
        "Checks",
        checks
            .map(|check| {
                format!(
                    "{} {}: {}",
                    if check.passed { "✓" } else { "✗" },
                    check.title,
                    check.detail
                )
            })
            .collect(),
    )?;
    let mut rules = Vec::new();
    for story in run.rule_stories(scoring) {
        rules.push(format!("{}: {}", story.rule().name, story.summary));
        for seen in &story.observations {
            let holds = seen
                .holds
                .map_or("fails", |holds| if holds { "true" } else { "false" });
            rules.push(format!(
                "    {}   {}   {holds}",
                story.rule().condition.quote(&seen.span),
                seen.values
            ));
        }
    }
    section("Rules", rules)?;
    section(
        "Similarity",
        run.audit()
            .and_then(|audit| audit.best_match)
            .iter()
            .map(ToString::to_string)
            .collect(),
    )?;
    let edge = match run.write().and_then(|write| write.edge) {
        Some(edge) => vec![
            format!("{} -{}-> {}", edge.src, edge.relation_type, edge.tgt),
            edge.context.decision_trace.unwrap_or_default().to_string(),
        ],
        None => vec!["Nothing would be written.".into()],
    };
    section("Edge", edge)?;
    let request = &run.body(call, &workspace.name())["handler"]["request"];
    let webhook = request["url"]
        .as_str()
        .filter(|_| run.ending == Ending::Done)
        .map(|url| {
            format!(
                "{} {url} {}",
                request["method"].as_str().unwrap_or_default(),
                request["body"]
            )
        });
    section(
        "Webhook (a dry run sends nothing)",
        webhook.into_iter().collect(),
    )
}
