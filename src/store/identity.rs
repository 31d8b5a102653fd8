//! Telling whether two open files are one.

use std::fs::File;
use std::io;
use std::path::Path;

#[derive(Debug)]
pub struct Handle {
    file: File,
    #[cfg(unix)]
    id: (u64, u64),
    #[cfg(not(unix))]
    id: std::time::SystemTime,
}

impl Handle {
    pub fn from_file(file: File) -> io::Result<Self> {
        let metadata = file.metadata()?;
        #[cfg(unix)]
        let id = {
            use std::os::unix::fs::MetadataExt;
            (metadata.dev(), metadata.ino())
        };
        #[cfg(not(unix))]
        let id = metadata.created()?;
        Ok(Self { file, id })
    }

    pub fn from_path(path: &Path) -> io::Result<Self> {
        Self::from_file(File::open(path)?)
    }

    pub fn as_file(&self) -> &File {
        &self.file
    }
}

impl PartialEq for Handle {
    fn eq(&self, other: &Self) -> bool {
        self.id == other.id
    }
}

pub fn is_same_file(one: &Path, other: &Path) -> io::Result<bool> {
    Ok(Handle::from_path(one)? == Handle::from_path(other)?)
}
