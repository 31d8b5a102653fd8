//! `--junit FILE`, which never leaves an earlier run's results in place.

use std::fs::{self, File};
use std::io::{self, Write};
use std::path::{Path, PathBuf};

use super::Failure;
use crate::report::junit::{self, Suite};
use crate::store::Inputs;

#[derive(clap::Args)]
pub struct JunitFile {
    /// Also write the results as JUnit XML
    #[arg(long, value_name = "FILE")]
    pub(super) junit: Option<PathBuf>,
}

impl JunitFile {
    /// Empties the file, does `work`, and writes its results or else the reason why it could not run.
    pub(super) fn record<T>(
        &self,
        inputs: &Inputs,
        work: impl FnOnce() -> Result<(T, Suite), Failure>,
    ) -> Result<T, Failure> {
        let Some(path) = &self.junit else {
            return Ok(work()?.0);
        };
        let mut file = create(path, inputs)?;
        let result = work();
        let xml = match &result {
            Ok((_, suite)) => suite.to_xml(),
            Err(why) => junit::could_not_run(&why.to_string()),
        };
        file.write_all(xml?.as_bytes())
            .map_err(|why| unwritable(path, why))?;
        Ok(result?.0)
    }
}

pub(super) fn create(path: &Path, inputs: &Inputs) -> Result<File, Failure> {
    inputs.check_output(path)?;
    let folders = path.parent().map_or(Ok(()), fs::create_dir_all);
    let file = folders.and_then(|()| File::create(path));
    file.map_err(|why| unwritable(path, why))
}

pub(super) fn unwritable(path: &Path, why: io::Error) -> Failure {
    format!("Cannot write {}: {why}", path.display()).into()
}
