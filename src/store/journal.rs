//! The graph of `serve --send-webhooks`, kept as one synced line for each write.

use std::fs::{self, File};
use std::io::{self, BufRead, BufReader, Seek, SeekFrom, Write as _};
use std::path::{Path, PathBuf};

use super::atomic;
use crate::document::{FORMAT, Json};
use crate::engine::sandbox::{State, Write};

pub struct Journal {
    file: File,
    length: u64,
}

/// `.gatewright` in `folder`, which keeps itself out of git.
pub fn private_folder(folder: &Path) -> io::Result<PathBuf> {
    let private = folder.join(".gatewright");
    if !private.join(".gitignore").exists() {
        atomic::write(&private.join(".gitignore"), b"*\n")?;
        atomic::sync_folder_of(&private)?;
    }
    Ok(private)
}

impl Journal {
    pub fn path(folder: &Path, workspace: &str) -> PathBuf {
        folder
            .join(".gatewright")
            .join(format!("graph_{workspace}.jsonl"))
    }

    /// Replays it into `state`. A last line without its line end was never acknowledged, and is dropped.
    pub fn open(folder: &Path, workspace: &str, state: &mut State) -> io::Result<Self> {
        private_folder(folder)?;
        let path = Self::path(folder, workspace);
        let file = fs::OpenOptions::new()
            .read(true)
            .write(true)
            .create(true)
            .truncate(false)
            .open(&path)?;
        file.try_lock()
            .map_err(|_| io::Error::other("another server is using it"))?;
        let (mut reader, mut line, mut length) = (BufReader::new(&file), Vec::new(), 0);
        for number in 1.. {
            line.clear();
            if reader.read_until(b'\n', &mut line)? == 0 || !line.ends_with(b"\n") {
                break;
            }
            let damaged = |error: serde_json::Error| {
                io::Error::other(format!("line {number} is damaged ({error})"))
            };
            if number > 1 {
                state.write(serde_json::from_slice(&line).map_err(damaged)?);
            } else if serde_json::from_slice::<Json>(&line).map_err(damaged)?["format"] != FORMAT {
                return Err(io::Error::other("it was written by a newer Gatewright"));
            }
            length += line.len() as u64;
        }
        file.set_len(length)?;
        let mut journal = Self { file, length };
        if length == 0 {
            journal.append_line(format!("{{\"format\":{FORMAT}}}"))?;
            atomic::sync_folder_of(&path)?;
        }
        Ok(journal)
    }

    pub fn append(&mut self, write: &Write) -> io::Result<()> {
        self.append_line(serde_json::to_string(write)?)
    }

    fn append_line(&mut self, line: String) -> io::Result<()> {
        let line = line + "\n";
        self.file.seek(SeekFrom::Start(self.length))?;
        match self
            .file
            .write_all(line.as_bytes())
            .and_then(|()| self.file.sync_data())
        {
            Ok(()) => self.length += line.len() as u64,
            // Half a line would spoil the next one.
            Err(error) => return self.file.set_len(self.length).and(Err(error)),
        }
        Ok(())
    }
}
