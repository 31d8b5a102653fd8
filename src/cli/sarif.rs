//! `--sarif FILE`, which never leaves an earlier run's results in place.

use std::fs::File;
use std::io::Write;
use std::path::{Path, PathBuf};

use url::Url;

use super::Failure;
use super::junit::{create, unwritable};
use crate::document::DocKind;
use crate::report::sarif::{Log, Sources};
use crate::store::{Inputs, Location};

#[derive(clap::Args)]
pub struct SarifFile {
    /// Also write the results as SARIF 2.1.0, for code scanning tools
    #[arg(long, value_name = "FILE")]
    pub(super) sarif: Option<PathBuf>,
}

/// The file that was asked for, if any was, emptied and waiting for the results.
pub struct Emptied<'a> {
    command: &'static str,
    file: Option<(&'a Path, File)>,
}

impl SarifFile {
    pub(super) fn begin(
        &self,
        command: &'static str,
        inputs: &Inputs,
    ) -> Result<Emptied<'_>, Failure> {
        let file = match self.sarif.as_deref() {
            Some(path) => Some((path, create(path, inputs)?)),
            None => None,
        };
        Ok(Emptied { command, file })
    }
}

impl Emptied<'_> {
    /// Writes the results, or else the reason why there are none.
    pub(super) fn finish<T>(
        self,
        result: &Result<T, Failure>,
        log: impl FnOnce(&T) -> Log,
    ) -> Result<(), Failure> {
        let Some((path, mut file)) = self.file else {
            return Ok(());
        };
        let log = match result {
            Ok(results) => log(results),
            Err(why) => Log::could_not_run(self.command, &why.to_string()),
        };
        let text = serde_json::to_string_pretty(&log)? + "\n";
        (file.write_all(text.as_bytes())).map_err(|why| unwritable(path, why))
    }
}

/// Files are named from the current folder, which in CI is the repository's root. Those outside it are named from their own.
pub(super) fn sources(location: &Location) -> Sources {
    let real = |path: &Path| path.canonicalize().unwrap_or_else(|_| path.into());
    let here = real(Path::new("."));
    let folder = real(location.folder());
    let (root, below) = match folder.strip_prefix(&here) {
        Ok(below) => (&here, below),
        Err(_) => (&folder, Path::new("")),
    };
    let folders: String = (below.iter())
        .map(|name| format!("{}/", name.to_string_lossy()))
        .collect();
    let path = |kind: DocKind| (kind, format!("{folders}{}", location.label(kind)));
    Sources {
        root: Url::from_directory_path(root).ok().map(String::from),
        paths: DocKind::ALL.map(path).into(),
    }
}
