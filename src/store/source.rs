//! The hashes of a workspace's files.

use std::path::PathBuf;

use super::save::bytes_of;
use super::{Location, decode, read_limited};
use crate::document::{DocKind, Documents};
use crate::service::Source;
use crate::words::sha256;

/// A file is hashed as it lies on disk if that is what `documents` holds, and else as it would be written.
pub fn source_of(location: Option<&Location>, documents: &Documents) -> Source {
    let nowhere = Location::Preset {
        path: PathBuf::new(),
    };
    let mut source = Source {
        files: Vec::new(),
        is_on_disk: true,
        checkout: None,
    };
    for kind in DocKind::ALL {
        let document = &documents[kind];
        let on_disk = location.and_then(|it| read_limited(&it.file(kind)?).ok());
        source.is_on_disk &= document.exists() || on_disk.is_none();
        let on_disk = on_disk.filter(|bytes| decode(bytes) == *document);
        let as_written = || {
            source.is_on_disk &= document.text().is_none();
            bytes_of(document)
        };
        if let Some(bytes) = on_disk.or_else(as_written) {
            let path = location.unwrap_or(&nowhere).label(kind);
            source.files.push((path, sha256(bytes)));
        }
    }
    source
}
