//! `init`: writes the sample workspace, or a template.

use std::io::Write;
use std::path::PathBuf;

use clap::builder::{PossibleValue, PossibleValuesParser};

use super::{Found, Options, print_json};
use crate::store::{self, SAMPLE, Template};

#[derive(clap::Args)]
pub struct Init {
    /// A new folder, or one that holds no workspace
    folder: PathBuf,
    /// The policy to start from
    #[arg(long, value_name = "NAME", value_parser = templates(), default_value = SAMPLE.name)]
    template: String,
}

fn templates() -> PossibleValuesParser {
    let value = |it: &Template| PossibleValue::new(it.name).help(it.about);
    PossibleValuesParser::new(Template::all().map(value))
}

#[derive(serde::Serialize)]
struct Written<'a> {
    folder: &'a str,
}

impl Init {
    pub(super) fn run(self, options: &Options, out: &mut impl Write) -> Found {
        let template = Template::all().find(|it| it.name == self.template);
        let template = template.unwrap_or(&SAMPLE);
        let (location, _) = store::create(&self.folder, &template.documents())?;
        if options.json {
            let folder = &location.path().to_string_lossy();
            print_json(out, &Written { folder })?;
        } else {
            writeln!(
                out,
                "Wrote the {} workspace to {}. From that folder, try:\n",
                template.name,
                self.folder.display()
            )?;
            writeln!(
                out,
                "  gatewright invoke . {}\n  gatewright check .\n  gatewright .",
                template.example
            )?;
        }
        Ok(false)
    }
}
