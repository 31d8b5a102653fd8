//! `completions`: prints a script that completes commands and flags in a shell.

use std::io::Write;

use clap::CommandFactory;
use clap_complete::Shell;

use super::{CommandLine, Found, Options};

#[derive(clap::Args)]
pub struct Completions {
    shell: Shell,
}

impl Completions {
    pub(super) fn run(self, _: &Options, out: &mut impl Write) -> Found {
        // The generator panics if it cannot write, so it writes to memory.
        let mut script = Vec::new();
        clap_complete::generate(
            self.shell,
            &mut CommandLine::command(),
            "gatewright",
            &mut script,
        );
        out.write_all(&script)?;
        Ok(false)
    }
}
