//! `draft`: turns a sentence into table rows with a language model, and saves them if the author agrees.

use std::io::Write;
use std::path::PathBuf;

use serde::Serialize;

use super::progress::{WAITING, with_progress};
use super::remote::confirm;
use super::{Found, Options, print_json, terminal};
use crate::authoring::proposal::Proposal;
use crate::document::DocKind;
use crate::remote::author::{self, Chat, Endpoint};
use crate::report::prompt::WHAT_IS_SENT;
use crate::service::{Objection, Trial};
use crate::store;

#[derive(clap::Args)]
#[command(
    after_help = "The model is any OpenAI-compatible endpoint: set OPENAI_BASE_URL, and OPENAI_API_KEY if it needs one."
)]
pub struct Draft {
    /// A preset folder or a server's data folder
    path: PathBuf,
    /// The change, such as "Refunds over $500 need review"
    sentence: String,
    /// Save without asking, unless the proposal fails its checks
    #[arg(long)]
    yes: bool,
    /// The language model's name [default: OPENAI_MODEL, else the endpoint's own]
    #[arg(long, value_name = "NAME")]
    llm: Option<String>,
}

#[derive(Debug, thiserror::Error)]
#[error(
    "A single file has no place for rules. Put it in a folder as actions.json, and give that folder."
)]
struct NoPlaceForRules;

#[derive(Serialize)]
struct Output<'a> {
    saved: bool,
    replies: usize,
    proposal: &'a Proposal,
    #[serde(flatten)]
    trial: &'a Trial,
}

impl Draft {
    pub(super) fn run(self, options: &Options, out: &mut impl Write) -> Found {
        let (location, workspace) = options.open(&self.path)?;
        location.file(DocKind::Rules).ok_or(NoPlaceForRules)?;
        let snapshot = options.snapshot(workspace)?;
        let mut endpoint = Endpoint::from_environment();
        endpoint.model = self.llm.unwrap_or(endpoint.model);
        let chat = Chat::with(endpoint, Chat::PATIENCE)?;
        writeln!(
            terminal::stderr(),
            "Asking {}. {WHAT_IS_SENT}\n",
            chat.origin()
        )?;
        let drafted = with_progress("Drafting", WAITING, |progress| {
            author::draft(&chat, &snapshot, &self.sentence, progress)
        });
        let drafted = drafted.map_err(|why| format!("{why}\nNothing was changed."))?;
        let trial = &drafted.trial;
        let passes = drafted.trial.objections().is_empty();
        if !options.json {
            writeln!(out, "{trial}")?;
            out.flush()?;
        }
        let may_be_meant = trial.objections().iter().all(Objection::is_for_the_author);
        let saved = if self.yes || options.json {
            self.yes && passes
        } else if passes {
            confirm("Save this change?")?
        } else {
            may_be_meant && confirm("Save it anyway?")?
        };
        if saved {
            let before = &snapshot.workspace.documents;
            store::save(&location, before, &before.edited(&trial.change.edits))?;
        }
        match (saved, passes) {
            _ if options.json => {
                let replies = drafted.replies;
                let proposal = &trial.proposal;
                print_json(
                    out,
                    &Output {
                        saved,
                        replies,
                        proposal,
                        trial,
                    },
                )?
            }
            (true, _) => writeln!(out, "Saved, with the examples as model-labelled scenarios.")?,
            (_, true) => writeln!(
                out,
                "Nothing was saved. With --yes, a proposal that passes its checks is saved unread."
            )?,
            _ if may_be_meant => writeln!(
                out,
                "Nothing was saved. If this is what you want, run it in a terminal without --yes, and it asks."
            )?,
            _ => writeln!(
                out,
                "Nothing was saved. Say it another way, or try a larger model."
            )?,
        }
        Ok(!passes && !saved)
    }
}
