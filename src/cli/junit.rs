//! `--junit FILE`, which never leaves an earlier run's results in place.

use std::fs::{self, File};
use std::io::{self, Write};
use std::path::{Path, PathBuf};

use super::Failure;
use crate::report::junit::{self, Suite};

#[derive(clap::Args)]
pub struct JunitFile {
    /// Also write the results as JUnit XML
    #[arg(long, value_name = "FILE")]
    junit: Option<PathBuf>,
}

impl JunitFile {
    /// Empties the file, does `work`, and writes its results or else the reason why it could not run.
    pub(super) fn record<T>(
        &self,
        work: impl FnOnce() -> Result<(T, Suite), Failure>,
    ) -> Result<T, Failure> {
        let Some(path) = &self.junit else {
            return Ok(work()?.0);
        };
        let unwritable = |error: io::Error| format!("Cannot write {}: {error}", path.display());
        let mut file = create(path).map_err(unwritable)?;
        let result = work();
        let xml = match &result {
            Ok((_, suite)) => suite.to_xml(),
            Err(why) => junit::could_not_run(&why.to_string()),
        };
        file.write_all(xml?.as_bytes()).map_err(unwritable)?;
        Ok(result?.0)
    }
}

pub(super) fn create(path: &Path) -> io::Result<File> {
    path.parent().map(fs::create_dir_all).transpose()?;
    File::create(path)
}
