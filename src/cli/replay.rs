use std::collections::BTreeMap;
use std::io::{self, BufRead, BufReader, Read, Write};
use std::path::PathBuf;

use indexmap::IndexMap;

use super::progress::{BYTES, with_progress};
use super::{Failure, Found, Options, print_json};
use crate::engine::sandbox::{Request, Sandbox, Verdict};
use crate::limits;
use crate::progress::Progress;
use crate::words::count_of;

#[derive(clap::Args)]
pub struct Replay {
    /// A preset folder, a server's data folder or a catalog file
    path: PathBuf,
    /// Request lines, one JSON object each; - for standard input
    file: PathBuf,
}

impl Replay {
    pub(super) fn run(self, options: &Options, out: &mut impl Write) -> Found {
        let (_, workspace) = options.open(&self.path)?;
        let (scoring, name) = (options.scoring(&workspace)?, workspace.name());
        let snapshot = crate::service::Snapshot::new(workspace, scoring);
        let mut sandbox = Sandbox::new(time::OffsetDateTime::now_utc(), uuid::Uuid::new_v4());
        let mut counts: IndexMap<String, BTreeMap<Verdict, usize>> = IndexMap::new();
        let (mut undecided, mut with_skips) = (0, 0);
        let mut replay = |progress: &Progress| {
            self.each_request(progress, |request, is_input_idle| {
                let Some((run, call)) = snapshot.apply(&mut sandbox, request).zip(request.call())
                else {
                    return Ok(());
                };
                if options.json {
                    print_json(out, &run.result_line(call, &name))?;
                    return if is_input_idle { out.flush() } else { Ok(()) };
                }
                let position = counts
                    .get_index_of(&call.action)
                    .unwrap_or_else(|| counts.insert_full(call.action.clone(), BTreeMap::new()).0);
                *counts[position].entry(run.verdict()).or_default() += 1;
                undecided += usize::from(!run.is_exact());
                with_skips += usize::from(run.skipped_rules() > 0);
                Ok(())
            })
        };
        if options.json {
            replay(&Progress::default())
        } else {
            with_progress("Replaying", BYTES, replay)
        }?;
        // The process is about to end, and freeing a large graph edge by edge takes a tenth of the run.
        std::mem::forget(sandbox);
        if !options.json {
            print_counts(out, counts)?;
            let remarks = [
                (
                    with_skips,
                    "had a rule that the server skips; `gatewright check` says why",
                ),
                (
                    undecided,
                    "rest on a score or expression that is not known; such a rule counts as skipped",
                ),
            ];
            for (count, remark) in remarks.into_iter().filter(|(count, _)| *count > 0) {
                writeln!(out, "{count} of them {remark}.")?;
            }
        }
        Ok(false)
    }

    /// Streams the lines. `handle` is also told when no more input is waiting.
    fn each_request(
        &self,
        progress: &Progress,
        mut handle: impl FnMut(&Request, bool) -> io::Result<()>,
    ) -> Result<(), Failure> {
        let is_stdin = self.file.as_os_str() == "-";
        let name = if is_stdin {
            "standard input".into()
        } else {
            self.file.display().to_string()
        };
        let unreadable = |error: io::Error| format!("Cannot read {name}: {error}");
        let source: Box<dyn Read> = if is_stdin {
            Box::new(io::stdin())
        } else {
            Box::new(std::fs::File::open(&self.file).map_err(unreadable)?)
        };
        progress.expect(
            self.file
                .metadata()
                .map_or(0, |metadata| metadata.len() as usize),
        );
        let decoded = encoding_rs_io::DecodeReaderBytesBuilder::new()
            .utf8_passthru(true)
            .strip_bom(true)
            .build(source);
        let (mut reader, mut line) = (BufReader::with_capacity(64 * 1024, decoded), Vec::new());
        for number in 1_u64.. {
            line.clear();
            match reader
                .by_ref()
                .take(limits::REQUEST_BYTES as u64 + 1)
                .read_until(b'\n', &mut line)
                .map_err(unreadable)?
            {
                0 => break,
                length if length > limits::REQUEST_BYTES => {
                    return Err(format!(
                        "{name}, line {number}: it is longer than the limit of {} MiB",
                        limits::REQUEST_BYTES >> 20
                    )
                    .into());
                }
                length => progress.advance_by(length),
            }
            if !line.trim_ascii().is_empty() {
                let text = str::from_utf8(line.trim_ascii_end())
                    .map_err(|_| format!("{name}, line {number}: it is not UTF-8"))?;
                let request = serde_json::from_str(text).map_err(|error| {
                    format!(
                        "{name}, line {number}: {}",
                        error.to_string().replace(" at line 1 column", " at column")
                    )
                })?;
                handle(&request, reader.buffer().is_empty())?;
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
        writeln!(out, "{action:width$}  {}", cells(row))?;
    }
    writeln!(
        out,
        "{}{}{}",
        count_of(totals.values().sum(), "call"),
        if totals.is_empty() { "" } else { ": " },
        cells(&totals)
    )
}
