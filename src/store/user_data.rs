//! What is kept in the user's data directory: drafts, earlier versions, preferences, and what pulls and pushes remember.

use std::io;
use std::path::PathBuf;

use serde::Serialize;
use serde::de::DeserializeOwned;
use uuid::Uuid;

use super::atomic;
use crate::document::{FORMAT, Json};

#[derive(Clone, Debug)]
pub struct UserData {
    pub root: PathBuf,
}

impl UserData {
    pub fn standard() -> Self {
        let usual = || {
            directories::ProjectDirs::from("", "", "gatewright")
                .map(|folders| folders.data_dir().to_owned())
        };
        let root = std::env::var_os("GATEWRIGHT_DATA_DIR")
            .map(PathBuf::from)
            .or_else(usual);
        Self {
            root: root.unwrap_or_else(|| std::env::temp_dir().join("gatewright")),
        }
    }

    /// One record on a shelf.
    pub fn record(&self, shelf: &str, key: &str) -> Record {
        Record(self.root.join(shelf).join(name_for(key) + ".json"))
    }
}

/// A file name that follows from `key`, the same in every release.
pub(super) fn name_for(key: &str) -> String {
    Uuid::new_v5(&Uuid::NAMESPACE_URL, key.as_bytes()).to_string()
}

#[derive(Clone, Debug, PartialEq)]
pub struct Record(pub PathBuf);

impl Record {
    fn json(&self) -> Option<Json> {
        serde_json::from_slice(&std::fs::read(&self.0).ok()?).ok()
    }

    fn is_newer(json: &Json) -> bool {
        json["format"]
            .as_u64()
            .is_some_and(|format| format > FORMAT)
    }

    pub fn read<T: DeserializeOwned>(&self) -> Option<T> {
        serde_json::from_value(self.json().filter(|json| !Self::is_newer(json))?).ok()
    }

    /// None removes it. A record from a newer release is left as it is. Only the user can read one, since a
    /// catalog in it may hold a webhook's password.
    pub fn write(&self, content: Option<&impl Serialize>) -> io::Result<()> {
        if self.json().as_ref().is_some_and(Self::is_newer) {
            return Err(io::Error::other(format!(
                "{} was written by a newer Gatewright",
                self.0.display()
            )));
        }
        let Some(content) = content else {
            return if self.0.exists() {
                std::fs::remove_file(&self.0)
            } else {
                Ok(())
            };
        };
        let mut json = serde_json::to_value(content)?;
        json["format"] = FORMAT.into();
        atomic::write_private(&self.0, json.to_string().as_bytes())
    }
}
