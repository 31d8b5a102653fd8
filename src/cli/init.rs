//! `init`: writes the sample workspace.

use std::io::Write;
use std::path::PathBuf;

use super::{Found, Options, print_json};
use crate::store;

#[derive(clap::Args)]
pub struct Init {
    /// A new folder, or one that holds no workspace
    folder: PathBuf,
}

#[derive(serde::Serialize)]
struct Written<'a> {
    folder: &'a str,
}

impl Init {
    pub(super) fn run(self, options: &Options, out: &mut impl Write) -> Found {
        let (location, _) = store::create(&self.folder, &store::sample())?;
        if options.json {
            let folder = &location.path().to_string_lossy();
            print_json(out, &Written { folder })?;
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
