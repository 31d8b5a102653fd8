//! Whole-process time and memory of the commands, on a company's policy and on long batches of calls.
//!
//!     cargo bench --bench commands [-- company | batches]
//!
//! `GATEWRIGHT_PROGRAM` names another build to measure.

mod batch_files;
mod company;
mod measure;
mod workload;

use std::path::{Path, PathBuf};
use std::process::{Command, Stdio};
use std::time::{Duration, Instant};

const ROUNDS: usize = 3;
/// One round of this length varies little.
const LONG_ENOUGH: Duration = Duration::from_secs(10);

fn program() -> PathBuf {
    std::env::var_os("GATEWRIGHT_PROGRAM")
        .map_or(env!("CARGO_BIN_EXE_gatewright").into(), PathBuf::from)
}

/// The processor time of the children that have ended. Only Linux reports it this way, in hundredths of a second.
fn seconds_of_children() -> Option<f64> {
    let status = std::fs::read_to_string("/proc/self/stat").ok()?;
    let ticks = status.rsplit_once(") ")?.1.split(' ').skip(13).take(2);
    ticks.map(|it| Some(it.parse::<f64>().ok()? / 100.0)).sum()
}

/// The median time in seconds, and the peak resident memory in MB where the system reports it. The time is that of all
/// processors together, which other work on the machine disturbs less, or else that of the clock.
fn measure(arguments: &[&Path]) -> std::io::Result<(f64, f64)> {
    let (mut times, mut peak) = (Vec::new(), f64::NAN);
    for _ in 0..ROUNDS {
        let (start, before) = (Instant::now(), seconds_of_children());
        let mut child = Command::new(program())
            .args(arguments)
            .stdout(Stdio::null())
            .spawn()?;
        while child.try_wait()?.is_none() {
            peak = measure::peak_megabytes(child.id()).unwrap_or(peak);
            std::thread::sleep(Duration::from_millis(2));
        }
        let spent = seconds_of_children()
            .zip(before)
            .map(|(now, before)| now - before);
        times.push(spent.unwrap_or(start.elapsed().as_secs_f64()));
        let has_run = child.wait()?.code().is_some_and(|code| code < 2);
        assert!(has_run, "{arguments:?} could not run");
        if start.elapsed() > LONG_ENOUGH {
            break;
        }
    }
    Ok((measure::median(times), peak))
}

/// The name of a measurement, its time and its memory.
type Figure = (&'static str, (f64, f64));

/// A group for each form of batch: 100,000 rows, and ten times as many.
fn batches(root: &Path) -> std::io::Result<Vec<Vec<Figure>>> {
    let folders = ["usual", "longer", "old"].map(|name| root.join(name));
    let [usual, longer, old] = folders.each_ref().map(PathBuf::as_path);
    let mut conditions = workload::conditions(20);
    workload::write(usual, 50, &conditions, 100_000)?;
    workload::write(longer, 50, &conditions, 1_000_000)?;
    conditions[0].amount = 15_000;
    workload::write(old, 50, &conditions, 0)?;
    batch_files::write(usual)?;
    batch_files::write(longer)?;
    let against = ["--against".as_ref(), old];
    let forms: [(_, &str, _, &[&Path]); 6] = [
        ("replay, 100,000 calls", "replay", "requests.jsonl", &[]),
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

/// Each command's figure for a company of so many divisions.
fn company(root: &Path, divisions: usize) -> std::io::Result<Vec<Figure>> {
    let [folder, edited, sheet, copy] = ["company", "edited", "edited.csv", "copy.html"]
        .map(|it| root.join(format!("{divisions}-{it}")));
    company::write(&program(), &folder, divisions)?;
    std::fs::create_dir(&edited)?;
    for file in std::fs::read_dir(&folder)? {
        let file = file?;
        std::fs::copy(file.path(), edited.join(file.file_name()))?;
    }
    // This action is first match and moves its object, so an edit to it reaches the furthest.
    let (action, word) = (company::action_name(5), Path::new);
    std::fs::write(&sheet, company::table(5, 260_000))?;
    let import = [
        word("table"),
        &edited,
        word(&action),
        word("--import"),
        &sheet,
    ];
    let importing = measure(&[&import[..], &[word("--dry-run")]].concat())?;
    assert!(
        Command::new(program())
            .args(import)
            .output()?
            .status
            .success()
    );
    let mut figures = vec![
        ("check", measure(&[word("check"), &folder])?),
        ("prove", measure(&[word("prove"), &folder])?),
        (
            "diff of nothing",
            measure(&[word("diff"), &folder, &folder])?,
        ),
        (
            "diff of one limit",
            measure(&[word("diff"), &folder, &edited])?,
        ),
        ("table --import", importing),
        (
            "report",
            measure(&[word("report"), &folder, word("--out"), &copy])?,
        ),
    ];
    figures.push((
        "test --mutate",
        measure(&[word("test"), &folder, word("--mutate")])?,
    ));
    Ok(figures)
}

fn main() -> std::io::Result<()> {
    let root = tempfile::tempdir()?;
    let wanted = std::env::args().skip(1).find(|it| !it.starts_with('-'));
    if wanted.as_deref() != Some("batches") {
        let pairs = company(root.path(), 1)?
            .into_iter()
            .zip(company(root.path(), 10)?);
        print(pairs.map(|(own, larger)| vec![own, ("  ten times the size", larger.1)]));
    }
    if wanted.as_deref() != Some("company") {
        print(batches(root.path())?);
    }
    Ok(())
}
