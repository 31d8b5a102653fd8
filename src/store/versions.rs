//! The versions of a workspace that were on disk, kept in the user's data directory to compare with and restore.

use std::collections::BTreeMap;
use std::io;
use std::path::{Path, PathBuf};

use serde::{Deserialize, Serialize};
use time::OffsetDateTime;

use super::draft::{Text, document_of, text_of};
use super::user_data::name_for;
use super::{Location, Record, UserData};
use crate::document::{DocKind, Document, Documents};
use crate::limits;
use crate::words::sha256;

#[derive(Serialize, Deserialize)]
struct Content {
    /// Without those that could not be read.
    documents: BTreeMap<DocKind, Text>,
}

/// Its file is named `NUMBER-SECONDS-DIGEST.json`, so that listing them reads none.
#[derive(Clone, Debug, PartialEq)]
pub struct KeptVersion {
    record: Record,
    /// Counts up, whatever the clock does.
    number: u64,
    pub saved_at: OffsetDateTime,
    digest: String,
}

#[derive(Debug, thiserror::Error)]
#[error("That version is no longer kept, or cannot be read.")]
pub struct VersionGone;

impl KeptVersion {
    fn at(path: PathBuf) -> Option<Self> {
        let name = path.file_name()?.to_str()?.strip_suffix(".json")?;
        let (number, rest) = name.split_once('-')?;
        let (seconds, digest) = rest.rsplit_once('-')?;
        Some(Self {
            number: number.parse().ok()?,
            saved_at: OffsetDateTime::from_unix_timestamp(seconds.parse().ok()?).ok()?,
            digest: digest.into(),
            record: Record(path),
        })
    }

    /// A document that could not be read at the time is taken from `current`.
    pub fn load(&self, current: &Documents) -> Result<Documents, VersionGone> {
        let content: Content = self.record.read().ok_or(VersionGone)?;
        let mut documents = current.clone();
        for (kind, text) in &content.documents {
            documents[*kind] = document_of(text);
        }
        Ok(documents)
    }
}

/// Keeps `on_disk`, unless it is the latest version already. Gives the versions before it, the latest first.
pub fn keep_version(
    user_data: &UserData,
    location: &Location,
    on_disk: &Documents,
) -> io::Result<Vec<KeptVersion>> {
    let folder = user_data
        .root
        .join("versions")
        .join(name_for(&location.key()));
    let documents = (DocKind::ALL.into_iter())
        .filter(|kind| !matches!(on_disk[*kind], Document::Unreadable(_)))
        .map(|kind| (kind, text_of(&on_disk[kind])))
        .collect();
    let content = Content { documents };
    let mut digest = sha256(serde_json::to_vec(&content)?);
    digest.truncate(16);
    let mut versions = listed(&folder);
    if versions
        .first()
        .is_none_or(|latest| latest.digest != digest)
    {
        let number = versions.first().map_or(1, |it| it.number.saturating_add(1));
        let seconds = last_modified(location).unix_timestamp();
        Record(folder.join(format!("{number}-{seconds}-{digest}.json"))).write(Some(&content))?;
        versions = listed(&folder);
    }
    for version in versions.split_off(how_many_fit(&versions)) {
        version.record.write(None::<&Content>)?;
    }
    let earlier = versions.into_iter().skip_while(|it| it.digest == digest);
    Ok(earlier.collect())
}

fn listed(folder: &Path) -> Vec<KeptVersion> {
    let entries = folder.read_dir().into_iter().flatten().flatten();
    let mut versions: Vec<_> = entries
        .filter_map(|it| KeptVersion::at(it.path()))
        .collect();
    versions.sort_by_key(|version| std::cmp::Reverse(version.number));
    versions
}

/// The present version and the one before it always do.
fn how_many_fit(versions: &[KeptVersion]) -> usize {
    let mut bytes = 0;
    let fitting = versions.iter().enumerate().take_while(|(index, version)| {
        bytes += version.record.0.metadata().map_or(0, |it| it.len());
        *index < 2 || *index <= limits::EARLIER_VERSIONS && bytes <= limits::VERSIONS_BYTES
    });
    fitting.count()
}

fn last_modified(location: &Location) -> OffsetDateTime {
    let modified = |kind| location.file(kind)?.metadata().ok()?.modified().ok();
    let latest = DocKind::ALL.into_iter().filter_map(modified).max();
    latest.map_or_else(OffsetDateTime::now_utc, Into::into)
}
