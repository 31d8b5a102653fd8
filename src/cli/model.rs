//! `model`: downloading the similarity model that a workspace names.

use std::borrow::Cow;
use std::io::Write;
use std::path::PathBuf;

use super::progress::{BYTES, with_progress};
use super::{Found, Options, print_json};
use crate::document::DEFAULT_MODEL;
use crate::remote::model::{Hub, HubAccess, Model};

#[derive(clap::Args)]
pub struct Download {
    /// The workspace whose rules name the model
    path: PathBuf,
    /// Trust the certificates in this PEM file, in place of the system's
    #[arg(long, value_name = "FILE")]
    ca: Option<PathBuf>,
}

#[derive(serde::Serialize)]
struct Output<'a> {
    model_id: &'a str,
    folder: Cow<'a, str>,
    downloaded: bool,
}

impl Download {
    pub(super) fn run(self, options: &Options, out: &mut impl Write) -> Found {
        let (_, workspace) = options.open(&self.path)?;
        let model_id = workspace
            .policy
            .as_ref()
            .map_or(DEFAULT_MODEL, |policy| &policy.model_id);
        let hub = Hub::from_environment();
        let access = HubAccess {
            ca_file: self.ca,
            ..HubAccess::from_environment()
        };
        let cached = hub
            .cached(model_id)
            .filter(|folder| Model::load(folder).is_ok());
        let folder = match &cached {
            Some(folder) => folder.clone(),
            None => with_progress(model_id, BYTES, |progress| {
                hub.download_with(model_id, &access, progress)
            })?,
        };
        if options.json {
            let output = Output {
                model_id,
                folder: folder.to_string_lossy(),
                downloaded: cached.is_none(),
            };
            print_json(out, &output)?;
        } else {
            writeln!(
                out,
                "{model_id} is {} in {}",
                if cached.is_some() { "already" } else { "now" },
                folder.display()
            )?;
        }
        Ok(false)
    }
}
