//! Replacing a file so that a crash leaves either the old one or the new one, whole.

use std::fs;
use std::io::{self, Write};
use std::path::{Path, PathBuf};

use tempfile::NamedTempFile;

const PREFIX: &str = ".gatewright-saving-";

/// Writing to a link's target keeps the link.
pub fn through_link(path: &Path) -> io::Result<PathBuf> {
    if path.is_symlink() {
        fs::canonicalize(path)
    } else {
        Ok(path.to_owned())
    }
}

pub fn write(path: &Path, content: &[u8]) -> io::Result<()> {
    let target = through_link(path)?;
    write_like(&target, &target, content)
}

/// Gives the file the owner and permissions of `like`, if that exists.
pub fn write_like(path: &Path, like: &Path, content: &[u8]) -> io::Result<()> {
    let folder = path.parent().unwrap_or(Path::new("."));
    let existing = like.metadata().ok();
    if existing
        .as_ref()
        .is_some_and(|metadata| metadata.permissions().readonly())
    {
        return Err(io::Error::new(
            io::ErrorKind::PermissionDenied,
            "the file is read-only",
        ));
    }
    fs::create_dir_all(folder)?;
    sweep(folder);
    // Opened like any new file, so that it gets the user's usual permissions.
    let file = tempfile::Builder::new()
        .prefix(PREFIX)
        .make_in(folder, |path| fs::File::create_new(path))?;
    if let Some(metadata) = existing {
        #[cfg(unix)]
        {
            use std::os::unix::fs::{MetadataExt, fchown};
            // Only the owner, or root, can keep these; for anyone else the new file is theirs.
            let _ = fchown(file.as_file(), Some(metadata.uid()), Some(metadata.gid()));
        }
        file.as_file().set_permissions(metadata.permissions())?;
    }
    fill_and_rename(file, path, content)
}

fn fill_and_rename(mut file: NamedTempFile, path: &Path, content: &[u8]) -> io::Result<()> {
    file.write_all(content)?;
    file.as_file().sync_all()?;
    file.persist(path)?;
    sync_folder_of(path)
}

/// As `write`, for a file that only its owner may read, from its first byte on.
pub fn write_private(path: &Path, content: &[u8]) -> io::Result<()> {
    let folder = path.parent().unwrap_or(Path::new("."));
    fs::create_dir_all(folder)?;
    sweep(folder);
    fill_and_rename(
        NamedTempFile::with_prefix_in(PREFIX, folder)?,
        path,
        content,
    )
}

/// Makes a rename, a new file or a removal last. Windows has no such call.
pub fn sync_folder_of(path: &Path) -> io::Result<()> {
    match path.parent().filter(|_| cfg!(unix)) {
        Some(folder) => fs::File::open(folder)?.sync_all(),
        None => Ok(()),
    }
}

/// Removes what a killed save left behind. A young file may belong to a save that is still running.
fn sweep(folder: &Path) {
    for entry in folder
        .read_dir()
        .into_iter()
        .flatten()
        .flatten()
        .filter(|entry| entry.file_name().to_string_lossy().starts_with(PREFIX))
    {
        let age = entry
            .metadata()
            .ok()
            .and_then(|metadata| metadata.modified().ok()?.elapsed().ok());
        if age.is_some_and(|age| age.as_secs() > 60) {
            let _ = fs::remove_file(entry.path());
        }
    }
}
