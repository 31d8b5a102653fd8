//! The lock that every writer of a workspace takes.
//!
//! It is a file in the workspace's folder, so that other users and other spellings of the path meet the same one. The
//! file is there only while someone writes, and the system lets go of it however that process ends.

use std::fs::{self, File, TryLockError};
use std::io::{self, ErrorKind};
use std::path::{Path, PathBuf};
use std::time::{Duration, Instant};

use same_file::Handle;

const FILE: &str = ".gatewright-lock";
/// Between two tries of something that another process is holding up.
pub const PAUSE: Duration = Duration::from_millis(5);

#[derive(Debug)]
pub struct Lock {
    path: PathBuf,
    file: Handle,
}

impl Lock {
    /// None if another writer still has it after `patience`.
    pub fn take(folder: &Path, patience: Duration) -> io::Result<Option<Self>> {
        let path = folder.join(FILE);
        let start = Instant::now();
        loop {
            let file = Handle::from_file(open(&path)?)?;
            match file.as_file().try_lock() {
                Ok(()) if is_at(&file, &path)? => return Ok(Some(Self { path, file })),
                // Its last holder removed it after we had opened it.
                Ok(()) => {}
                Err(TryLockError::WouldBlock) if start.elapsed() >= patience => return Ok(None),
                Err(TryLockError::WouldBlock) => std::thread::sleep(PAUSE),
                Err(TryLockError::Error(error)) => return Err(error),
            }
        }
    }
}

impl Drop for Lock {
    fn drop(&mut self) {
        if is_at(&self.file, &self.path).unwrap_or(false) {
            let _ = fs::remove_file(&self.path);
        }
        // A child process that is starting shares the handle, so closing it may not be enough.
        let _ = self.file.as_file().unlock();
    }
}

fn open(path: &Path) -> io::Result<File> {
    let opened = File::options()
        .append(true)
        .read(true)
        .create(true)
        .open(path);
    match opened {
        // Another user's file can be locked without the right to write it.
        Err(error) if error.kind() == ErrorKind::PermissionDenied => {
            File::open(path).or(Err(error))
        }
        opened => opened,
    }
}

/// Whether `path` still leads to this open file.
pub fn is_at(file: &Handle, path: &Path) -> io::Result<bool> {
    match Handle::from_path(path) {
        Ok(there) => Ok(there == *file),
        Err(error) if error.kind() == ErrorKind::NotFound => Ok(false),
        Err(error) => Err(error),
    }
}
