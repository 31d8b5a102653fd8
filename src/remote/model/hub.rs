//! The Hugging Face cache, and downloads into it.

use std::io::{Read, Write};
use std::path::PathBuf;
use std::time::Duration;

use super::{FILES, Model};
use crate::progress::Progress;
use crate::words::root_cause;

#[derive(Clone, Debug)]
pub struct Hub {
    pub cache: PathBuf,
    pub endpoint: String,
}

impl Hub {
    pub fn from_environment() -> Self {
        let path = |name: &str| {
            std::env::var_os(name)
                .filter(|value| !value.is_empty())
                .map(PathBuf::from)
        };
        let user_cache = || {
            path("XDG_CACHE_HOME")
                .unwrap_or_else(|| std::env::home_dir().unwrap_or_default().join(".cache"))
        };
        let home = path("HF_HOME").unwrap_or_else(|| user_cache().join("huggingface"));
        let endpoint = std::env::var("HF_ENDPOINT")
            .ok()
            .filter(|endpoint| !endpoint.is_empty());
        Self {
            cache: path("HF_HUB_CACHE").unwrap_or(home.join("hub")),
            endpoint: endpoint.unwrap_or("https://huggingface.co".into()),
        }
    }

    /// None unless the id is `name` or `owner/name`, so that it is safe in a path and in a url.
    fn repository(&self, model_id: &str) -> Option<PathBuf> {
        let is_name = |part: &str| {
            part.starts_with(|c: char| c.is_ascii_alphanumeric())
                && part
                    .chars()
                    .all(|c| c.is_ascii_alphanumeric() || "._-".contains(c))
        };
        model_id.splitn(2, '/').all(is_name).then(|| {
            self.cache
                .join(format!("models--{}", model_id.replace('/', "--")))
        })
    }

    pub fn cached(&self, model_id: &str) -> Option<PathBuf> {
        let repository = self.repository(model_id)?;
        let snapshots = repository.join("snapshots");
        let main = std::fs::read_to_string(repository.join("refs").join("main"))
            .map(|commit| snapshots.join(commit.trim()));
        let others = snapshots
            .read_dir()
            .into_iter()
            .flatten()
            .flatten()
            .map(|entry| entry.path());
        main.into_iter()
            .chain(others)
            .find(|folder| FILES.iter().all(|file| folder.join(file).is_file()))
    }

    /// `progress` counts bytes. The files take their place together, and only after they have loaded as a model.
    pub fn download(&self, model_id: &str, progress: &Progress) -> Result<PathBuf, String> {
        let fail = |why: &dyn std::fmt::Display| format!("Could not download {model_id}: {why}");
        let repository = self
            .repository(model_id)
            .ok_or_else(|| fail(&"a model's id looks like owner/name"))?;
        let client = reqwest::blocking::Client::builder()
            .timeout(Duration::from_secs(60))
            .build()
            .map_err(|error| fail(&error))?;
        let request = |file: &str| {
            let url = format!(
                "{}/{model_id}/resolve/main/{file}",
                self.endpoint.trim_end_matches('/')
            );
            let reply = client
                .get(url)
                .send()
                .map_err(|error| fail(&root_cause(&error)))?;
            if reply.status().is_success() {
                Ok(reply)
            } else {
                Err(fail(&format!(
                    "the hub answered {} for {file}",
                    reply.status()
                )))
            }
        };
        let replies = FILES
            .into_iter()
            .map(request)
            .collect::<Result<Vec<_>, _>>()?;
        progress.expect(
            replies
                .iter()
                .filter_map(|reply| reply.content_length())
                .sum::<u64>() as usize,
        );
        std::fs::create_dir_all(&self.cache).map_err(|error| fail(&error))?;
        let staging = tempfile::Builder::new()
            .prefix(".gatewright-download-")
            .tempdir_in(&self.cache)
            .map_err(|error| fail(&error))?;
        for (file, reply) in FILES.into_iter().zip(replies) {
            copy(reply, &staging.path().join(file), progress)
                .map_err(|error| fail(&format!("{file}: {}", root_cause(&error))))?;
        }
        Model::load(staging.path()).map_err(|_| fail(&"its files are not a model2vec model"))?;
        let folder = repository.join("snapshots").join("gatewright");
        // A folder of this name is an earlier download of ours.
        let _ = std::fs::remove_dir_all(&folder);
        let place = std::fs::create_dir_all(repository.join("snapshots"))
            .and_then(|()| std::fs::rename(staging.path(), &folder));
        place.map(|()| folder).map_err(|error| fail(&error))
    }
}

fn copy(
    mut source: impl Read,
    target: &std::path::Path,
    progress: &Progress,
) -> std::io::Result<()> {
    let mut file = std::fs::File::create(target)?;
    let mut buffer = vec![0; 64 * 1024];
    while !progress.is_cancelled() {
        match source.read(&mut buffer)? {
            0 => return file.sync_all(),
            length => file
                .write_all(&buffer[..length])
                .map(|()| progress.advance_by(length))?,
        }
    }
    Err(std::io::Error::other("cancelled"))
}
