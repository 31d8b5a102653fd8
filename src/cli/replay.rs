//! `replay`: runs requests in order in one sandbox.

use std::collections::BTreeMap;
use std::io::{self, Write};
use std::path::PathBuf;

use indexmap::IndexMap;

use super::progress::{BYTES, with_progress};
use super::requests::Requests;
use super::{Found, Options, print_json};
use crate::engine::sandbox::{Call, Run, Sandbox, Verdict};
use crate::progress::Progress;
use crate::words::{count_of, one_line};

#[derive(clap::Args)]
pub struct Replay {
    /// A preset folder, a server's data folder or a catalog file
    path: PathBuf,
    /// Requests: one JSON object on each line, or one JSON array; - for standard input
    file: PathBuf,
}

impl Replay {
    pub(super) fn run(self, options: &Options, out: &mut impl Write) -> Found {
        let snapshot = options.snapshot(options.open(&self.path)?.1)?;
        let name = snapshot.workspace.name();
        let requests = Requests::open(&self.file)?;
        let mut sandbox = Sandbox::new(time::OffsetDateTime::now_utc(), uuid::Uuid::new_v4());
        let mut tally = Tally::default();
        let replay = |progress: &Progress| {
            requests.for_each(progress, |request, is_input_idle| {
                match snapshot.apply(&mut sandbox, request).zip(request.call()) {
                    Some((run, call)) if options.json => {
                        print_json(out, &run.result_line(call, &name))?
                    }
                    Some((run, call)) => tally.add(call, &run),
                    None => {}
                }
                if is_input_idle { out.flush() } else { Ok(()) }
            })
        };
        if options.json {
            replay(&Progress::default())?;
        } else {
            with_progress("Replaying", BYTES, replay)?;
            tally.print(out)?;
        }
        // The process is about to end, and freeing a large graph edge by edge takes a tenth of the run.
        std::mem::forget(sandbox);
        Ok(false)
    }
}

#[derive(Default)]
struct Tally {
    by_action: IndexMap<String, BTreeMap<Verdict, usize>>,
    undecided: usize,
    with_skips: usize,
}

impl Tally {
    fn add(&mut self, call: &Call, run: &Run) {
        let counts = &mut self.by_action;
        let position = counts
            .get_index_of(&call.action)
            .unwrap_or_else(|| counts.insert_full(call.action.clone(), BTreeMap::new()).0);
        *counts[position].entry(run.verdict()).or_default() += 1;
        self.undecided += usize::from(!run.is_exact());
        self.with_skips += usize::from(run.skipped_rules() > 0);
    }

    fn print(self, out: &mut impl Write) -> io::Result<()> {
        print_counts(out, self.by_action)?;
        let skips = "had a rule that the server skips; `gatewright check` says why";
        let doubts =
            "rest on a score or expression that is not known; such a rule counts as skipped";
        for (count, remark) in [(self.with_skips, skips), (self.undecided, doubts)] {
            if count > 0 {
                writeln!(out, "{count} of them {remark}.")?;
            }
        }
        Ok(())
    }
}

fn print_counts(
    out: &mut impl Write,
    mut counts: IndexMap<String, BTreeMap<Verdict, usize>>,
) -> io::Result<()> {
    counts.sort_keys();
    let mut totals: BTreeMap<Verdict, usize> = BTreeMap::new();
    counts
        .values()
        .flatten()
        .for_each(|(verdict, count)| *totals.entry(*verdict).or_default() += count);
    let width = counts
        .keys()
        .map(|name| name.chars().count())
        .max()
        .unwrap_or(0)
        .min(40);
    let cells = |row: &BTreeMap<Verdict, usize>| {
        row.iter()
            .map(|(verdict, count)| format!("{count} {}", verdict.words()))
            .collect::<Vec<_>>()
            .join(", ")
    };
    for (action, row) in &counts {
        writeln!(out, "{:width$}  {}", one_line(action), cells(row))?;
    }
    writeln!(
        out,
        "{}{}{}",
        count_of(totals.values().sum(), "call"),
        if totals.is_empty() { "" } else { ": " },
        cells(&totals)
    )
}
