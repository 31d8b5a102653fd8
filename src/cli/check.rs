use std::io::Write;
use std::path::PathBuf;

use serde_json::json;

use super::excerpt::{Placed, place};
use super::progress::{STEPS, with_progress};
use super::{Found, Options, print_json};
use crate::document::Json;
use crate::engine::diagnostic::Severity;
use crate::engine::workspace::Workspace;
use crate::words::count_of;
use crate::{analysis, store};

#[derive(clap::Args)]
pub struct Check {
    /// A preset folder, a server's data folder or a catalog file
    path: PathBuf,
    /// Also print info findings and accepted ones in full
    #[arg(long)]
    all: bool,
}

impl Check {
    pub(super) fn run(self, options: &Options, out: &mut impl Write) -> Found {
        let location = options.locate(&self.path)?;
        let workspace = Workspace::compile(&store::open(&location)?);
        let scoring = options.scoring(&workspace)?;
        let review = with_progress("Checking", STEPS, |progress| {
            analysis::check(&workspace, &scoring, progress)
        });
        let placed = place(&location, &workspace, &review.findings);
        let (accepted, open): (Vec<&Placed>, Vec<&Placed>) = placed
            .iter()
            .partition(|it| it.finding.acceptance(&workspace).is_some());
        let reason = |placed: &Placed| {
            placed
                .finding
                .acceptance(&workspace)
                .map(|acceptance| acceptance.reason.as_str())
                .unwrap_or_default()
        };
        let count = |severity: Severity| {
            open.iter()
                .filter(|it| it.finding.severity == severity)
                .count()
        };
        if options.json {
            let with_reason = |placed: &&Placed| {
                let mut json = placed.to_json();
                json["reason"] = reason(placed).into();
                json
            };
            print_json(
                out,
                &json!({
                    "findings": open.iter().map(|it| it.to_json()).collect::<Json>(), "accepted": accepted.iter().map(with_reason).collect::<Json>(),
                    "sampled": review.is_sampled(), "undecided_rules": review.undecided_rules,
                }),
            )?;
        } else {
            for placed in open
                .iter()
                .filter(|it| self.all || it.finding.severity != Severity::Info)
            {
                writeln!(out, "{}", placed.render())?;
            }
            for placed in accepted.iter().filter(|_| self.all) {
                writeln!(out, "{}Accepted: {}\n", placed.render(), reason(placed))?;
            }
            review
                .caveats()
                .iter()
                .try_for_each(|caveat| writeln!(out, "{caveat}"))?;
            let (errors, warnings, infos) = (
                count_of(count(Severity::Error), "error"),
                count_of(count(Severity::Warning), "warning"),
                count(Severity::Info),
            );
            let hint = if !self.all && infos + accepted.len() > 0 {
                " (--all shows these)"
            } else {
                ""
            };
            writeln!(
                out,
                "{errors}, {warnings}; {infos} info, {} accepted{hint}",
                accepted.len()
            )?;
        }
        Ok(count(Severity::Error) + count(Severity::Warning) > 0)
    }
}
