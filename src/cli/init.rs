use std::io::Write;
use std::path::PathBuf;

use super::{Found, Options, print_json};
use crate::store;

#[derive(clap::Args)]
pub struct Init {
    /// A new folder, or one that holds no workspace
    folder: PathBuf,
}

impl Init {
    pub(super) fn run(self, options: &Options, out: &mut impl Write) -> Found {
        let (location, _) = store::create(&self.folder, &store::sample())?;
        if options.json {
            print_json(
                out,
                &serde_json::json!({"folder": location.path().to_string_lossy()}),
            )?;
        } else {
            writeln!(
                out,
                "Wrote the sample workspace to {}. From that folder, try:\n",
                self.folder.display()
            )?;
            writeln!(
                out,
                "  gatewright invoke . ApproveOrder Order#123 --actor Sarah --arg discount=20%\n  gatewright check .\n  gatewright ."
            )?;
        }
        Ok(false)
    }
}
