//! Whole-process time and memory of `test`, `replay`, `check` and `diff`, on the usual workload and ten times it.
//!
//!     cargo bench --bench commands
//!     cargo bench --bench commands -- batches   # only spreadsheets and back-tests

mod batch_files;
mod measure;
mod varied;
mod workload;

use std::path::Path;
use std::process::{Command, Stdio};
use std::time::{Duration, Instant};

const ROUNDS: usize = 3;

/// The median time in seconds, and the peak resident memory in MB where the system reports it.
fn measure(arguments: &[&Path]) -> std::io::Result<(f64, f64)> {
    let (mut times, mut peak) = (Vec::new(), f64::NAN);
    for _ in 0..ROUNDS {
        let start = Instant::now();
        let mut child = Command::new(env!("CARGO_BIN_EXE_gatewright"))
            .args(arguments)
            .stdout(Stdio::null())
            .spawn()?;
        while child.try_wait()?.is_none() {
            peak = measure::peak_megabytes(child.id()).unwrap_or(peak);
            std::thread::sleep(Duration::from_millis(2));
        }
        times.push(start.elapsed().as_secs_f64());
        let has_run = child.wait()?.code().is_some_and(|code| code < 2);
        assert!(has_run, "{arguments:?} could not run");
    }
    Ok((measure::median(times), peak))
}

/// The name of a measurement, its time and its memory.
type Figure = (&'static str, (f64, f64));

/// A group for each form of batch: 100,000 rows, and ten times as many.
fn batches(usual: &Path, longer: &Path, old: &Path) -> std::io::Result<Vec<Vec<Figure>>> {
    batch_files::write(usual)?;
    batch_files::write(longer)?;
    let against = ["--against".as_ref(), old];
    let forms: [(_, &str, _, &[&Path]); 5] = [
        ("replay, CSV, 100,000 rows", "replay", "calls.csv", &[]),
        ("replay, CSV, --against", "replay", "calls.csv", &against),
        ("replay, XLSX", "replay", "calls.xlsx", &[]),
        ("backtest, a reply", "backtest", "decisions.json", &[]),
        ("backtest, GraphML", "backtest", "graph.graphml", &[]),
    ];
    let groups = forms.map(|(name, command, file, options)| {
        let run = |folder: &Path| {
            measure(&[&[command.as_ref(), folder, &folder.join(file)], options].concat())
        };
        Ok(vec![
            (name, run(usual)?),
            ("  ten times the rows", run(longer)?),
        ])
    });
    groups.into_iter().collect()
}

fn print(groups: impl IntoIterator<Item = Vec<Figure>>) {
    for group in groups {
        let (_, (base_time, base_memory)) = group[0];
        for (name, (time, memory)) in group {
            println!(
                "{name:30} {time:7.3} s ({:4.1}×) {memory:6.0} MB ({:4.1}×)",
                time / base_time,
                memory / base_memory
            );
        }
    }
}

fn main() -> std::io::Result<()> {
    let root = tempfile::tempdir()?;
    let folder = |name: &str, actions: usize, rules: usize, requests: usize, is_edited: bool| {
        let mut conditions = workload::conditions(rules);
        if is_edited {
            conditions[0] = workload::Condition {
                amount: 15_000,
                percent: 5,
                ..conditions[0]
            };
        }
        workload::write(&root.path().join(name), actions, &conditions, requests)
            .map(|()| root.path().join(name))
    };
    let (usual, large) = (
        folder("usual", 50, 20, 100_000, false)?,
        folder("large", 500, 200, 0, false)?,
    );
    let (usual_edited, large_edited) = (
        folder("usual-edited", 50, 20, 0, true)?,
        folder("large-edited", 500, 200, 0, true)?,
    );
    let (more_actions, more_requests) = (
        folder("actions", 500, 20, 100_000, false)?,
        folder("requests", 50, 20, 1_000_000, false)?,
    );
    print(batches(&usual, &more_requests, &usual_edited)?);
    if std::env::args().any(|argument| argument == "batches") {
        return Ok(());
    }
    let replay =
        |folder: &Path| measure(&["replay".as_ref(), folder, &folder.join("requests.jsonl")]);
    let check = |folder: &Path| measure(&["check".as_ref(), folder]);
    let diff = |old: &Path, new: &Path| measure(&["diff".as_ref(), old, new]);
    let sample = root.path().join("sample");
    Command::new(env!("CARGO_BIN_EXE_gatewright"))
        .args(["init".as_ref(), sample.as_path()])
        .output()?;
    let score = |folder: &Path| measure(&["test".as_ref(), folder, "--mutate".as_ref()]);
    let varied = |actions: usize, rules: usize, requests: usize, is_edited: bool| {
        let folder = (root.path()).join(format!("varied-{actions}-{requests}-{is_edited}"));
        let workload = varied::Varied {
            actions,
            rules,
            requests,
            is_edited,
        };
        workload.write(&folder).map(|()| folder)
    };
    let check_varied = |actions, rules| check(&varied(actions, rules, 0, false)?);
    let diff_varied = |actions, rules| {
        diff(
            &varied(actions, rules, 0, false)?,
            &varied(actions, rules, 0, true)?,
        )
    };
    let groups = [
        vec![
            (
                "replay, varied, 500,000 calls",
                replay(&varied(50, 20, 500_000, false)?)?,
            ),
            (
                "  a hundred times the size",
                replay(&varied(5000, 2000, 500_000, false)?)?,
            ),
        ],
        vec![
            ("check, varied and large", check_varied(500, 200)?),
            ("  ten times the size", check_varied(5000, 2000)?),
        ],
        vec![
            ("diff, varied and large", diff_varied(500, 200)?),
            ("  ten times the size", diff_varied(5000, 2000)?),
        ],
        vec![
            ("test --mutate, sample", score(&sample)?),
            ("  usual, with no scenarios", score(&usual)?),
        ],
        vec![
            ("replay, usual, 100,000 calls", replay(&usual)?),
            ("  ten times the actions", replay(&more_actions)?),
            ("  ten times the calls", replay(&more_requests)?),
        ],
        vec![
            ("check, usual", check(&usual)?),
            ("  ten times the actions", check(&more_actions)?),
            ("  large", check(&large)?),
        ],
        vec![
            ("diff, usual", diff(&usual, &usual_edited)?),
            ("  large", diff(&large, &large_edited)?),
        ],
    ];
    print(groups);
    Ok(())
}
