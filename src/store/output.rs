//! Keeping what is written for the user, such as a report, off the files that it is made from.

use std::path::{Component, Path, PathBuf};

use super::journal::Journal;
use super::{Location, workspaces_in};
use crate::document::DocKind;

/// As many as Linux follows in one path.
const LINKS: usize = 40;

#[derive(Debug, thiserror::Error)]
#[error(
    "Cannot write {}: that would replace {}, which is an input. Choose another file, so that nothing is lost.",
    output.display(),
    input.display()
)]
pub struct OverwritesInput {
    output: PathBuf,
    input: PathBuf,
}

/// The files that a piece of work reads, or would read if they were there.
#[derive(Clone, Debug, Default)]
pub struct Inputs(Vec<PathBuf>);

impl Inputs {
    /// Those of the workspace that a window has open, if it is on disk.
    pub fn of(location: Option<&Location>) -> Self {
        location.map_or_else(Self::default, |it| Self::default().workspace(it.path()))
    }

    pub fn file(mut self, path: impl Into<PathBuf>) -> Self {
        self.0.push(path.into());
        self
    }

    /// In any layout, and in a data folder every workspace. It need not be one that opens.
    pub fn workspace(mut self, path: &Path) -> Self {
        let mut names = workspaces_in(path);
        let served = names.iter().map(|name| Location::Server {
            path: path.into(),
            workspace: name.clone(),
        });
        for location in served.chain([Location::Preset { path: path.into() }]) {
            let files = DocKind::ALL.map(|kind| location.file(kind));
            self.0.extend(files.into_iter().flatten());
        }
        names.push("default".into());
        let journals = names.iter().map(|name| Journal::path(path, name));
        self.0.extend(journals);
        self.file(path)
    }

    /// Call it before `output` is touched.
    pub fn check_output(&self, output: &Path) -> Result<(), OverwritesInput> {
        match self.0.iter().find(|input| is_same_file(input, output)) {
            Some(input) => Err(OverwritesInput {
                output: output.into(),
                input: input.clone(),
            }),
            None => Ok(()),
        }
    }
}

/// However the two are spelt, and whether or not the file is there yet. A device such as `/dev/null` is no file.
pub fn is_same_file(one: &Path, other: &Path) -> bool {
    if one.exists() && !one.is_file() {
        return false;
    }
    let one = resolved(one);
    let other = resolved(other);
    if one.is_file() && other.is_file() {
        // This also knows hard links, and file systems that ignore case.
        return same_file::is_same_file(&one, &other).unwrap_or(one == other);
    }
    one == other
}

/// Where a write would land once its folders were made. `canonicalize` gives up on `new/../rules.json`, and on a link
/// to a file that is not there yet.
fn resolved(path: &Path) -> PathBuf {
    let mut real = PathBuf::new();
    let absolute = std::path::absolute(path).unwrap_or_else(|_| path.into());
    follow(&mut real, &absolute, &mut 0);
    real
}

fn follow(real: &mut PathBuf, path: &Path, links: &mut usize) {
    for part in path.components() {
        match part {
            Component::CurDir => {}
            Component::ParentDir => _ = real.pop(),
            _ => real.push(part),
        }
        if *links < LINKS
            && let Ok(target) = real.read_link()
        {
            *links += 1;
            real.pop();
            follow(real, &target, links);
        }
    }
}
