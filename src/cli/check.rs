//! `check`: lists a workspace's findings.

use std::io::{self, Write};
use std::path::PathBuf;

use super::excerpt::{Placed, place};
use super::progress::{STEPS, with_progress};
use super::sarif::{SarifFile, sources};
use super::{Failure, Found, Options, print_json};
use crate::engine::diagnostic::Severity;
use crate::engine::workspace::Workspace;
use crate::report::finding_json::CheckJson;
use crate::report::sarif::Log;
use crate::service::{CheckReport, Snapshot};
use crate::store::{self, Location};
use crate::words::{count_of, short_list_of};

#[derive(clap::Args)]
pub struct Check {
    /// A preset folder, a server's data folder or a catalog file
    path: PathBuf,
    /// Also print info findings and accepted ones in full
    #[arg(long)]
    all: bool,
    #[command(flatten)]
    sarif: SarifFile,
}

struct Listing<'a> {
    workspace: &'a Workspace,
    open: Vec<Placed<'a>>,
    /// Each with the author's reason.
    accepted: Vec<(Placed<'a>, &'a str)>,
}

impl Check {
    pub(super) fn run(self, options: &Options, out: &mut impl Write) -> Found {
        let sarif = self.sarif.begin("check", &options.inputs([&self.path]))?;
        let checked = self.check(options);
        sarif.finish(&checked, |(location, snapshot, report)| {
            Log::of_check(report, &snapshot.workspace, &sources(location))
        })?;
        let (location, snapshot, report) = &checked?;
        let workspace = &snapshot.workspace;
        let mut open = Vec::new();
        let mut accepted = Vec::new();
        for placed in place(location, workspace, &report.findings) {
            match placed.finding.acceptance(workspace) {
                Some(acceptance) => accepted.push((placed, acceptance.reason.as_str())),
                None => open.push(placed),
            }
        }
        let listing = Listing {
            workspace,
            open,
            accepted,
        };
        if options.json {
            print_json(
                out,
                &CheckJson::of(report, workspace, |kind| location.label(kind)),
            )?
        } else {
            listing.print(out, self.all)?
        }
        Ok(listing.count(Severity::Error) + listing.count(Severity::Warning) > 0)
    }

    fn check(&self, options: &Options) -> Result<(Location, Snapshot, CheckReport), Failure> {
        let location = options.locate(&self.path)?;
        let snapshot = options.snapshot(Workspace::compile(&store::open(&location)?))?;
        let report = with_progress("Checking", STEPS, |progress| snapshot.check(progress));
        Ok((location, snapshot, report))
    }
}

impl Listing<'_> {
    fn count(&self, severity: Severity) -> usize {
        let severities = self.open.iter().map(|placed| placed.finding.severity);
        severities.filter(|own| *own == severity).count()
    }

    fn print(&self, out: &mut impl Write, shows_all: bool) -> io::Result<()> {
        for placed @ Placed { finding, .. } in &self.open {
            if !shows_all && finding.severity == Severity::Info {
                continue;
            }
            write!(out, "{}", placed.render())?;
            let open = finding.unaccepted_actions(self.workspace);
            if open.len() < finding.actions.len() {
                let open = short_list_of(open, "or");
                writeln!(out, "It was accepted, but not for {open}.")?;
            }
            writeln!(out)?;
        }
        for (placed, reason) in self.accepted.iter().filter(|_| shows_all) {
            writeln!(out, "{}Accepted: {reason}\n", placed.render())?;
        }
        let errors = count_of(self.count(Severity::Error), "error");
        let warnings = count_of(self.count(Severity::Warning), "warning");
        let infos = self.count(Severity::Info);
        let accepted = self.accepted.len();
        write!(
            out,
            "{errors}, {warnings}; {infos} info, {accepted} accepted"
        )?;
        if !shows_all && infos + accepted > 0 {
            write!(out, " (--all shows these)")?;
        }
        writeln!(out)
    }
}
