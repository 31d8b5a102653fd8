//! The graph of `serve --send-webhooks`, kept as one synced line for each write.

use std::fs::File;
use std::io::{self, BufRead, BufReader, Seek, SeekFrom, Write as _};
use std::path::{Path, PathBuf};
use std::sync::Arc;

use same_file::Handle;
use serde::{Deserialize, Serialize};

use super::atomic;
use super::lock::is_at;
use crate::document::Json;
use crate::engine::sandbox::{State, Write};

/// Format 1 had no `keeps_sentences`, and its lines read as they did.
const FORMAT: u64 = 2;

pub struct Journal {
    folder: PathBuf,
    path: PathBuf,
    file: Handle,
    length: u64,
}

#[derive(Serialize, Deserialize)]
struct Line {
    #[serde(flatten)]
    write: Write,
    /// The edge lists only its call's own sentences, and the others that it had follow them. An edge gathers a
    /// sentence with each call, so lines that listed them all would grow with the square of the calls.
    #[serde(default, skip_serializing_if = "std::ops::Not::not")]
    keeps_sentences: bool,
}

impl Line {
    /// `state` is from before the write.
    fn of(write: Write, state: &State) -> Self {
        let mut line = Self {
            write,
            keeps_sentences: false,
        };
        if let Some(edge) = &mut line.write.edge
            && let Some(earlier) = state.edge(&edge.src, &edge.tgt)
        {
            let all = &edge.context.supporting_sentences;
            let earlier = &earlier.context.supporting_sentences;
            let is_enough = |own: &usize| kept(earlier, &all[..*own]).eq(&all[*own..]);
            if let Some(own) = (0..all.len()).find(is_enough) {
                let context = Arc::make_mut(&mut edge.context);
                context.supporting_sentences.truncate(own);
                line.keeps_sentences = true;
            }
        }
        line
    }

    fn replay(mut self, state: &mut State) {
        if self.keeps_sentences
            && let Some(edge) = &mut self.write.edge
            && let Some(earlier) = state.edge(&edge.src, &edge.tgt)
        {
            let sentences = &mut Arc::make_mut(&mut edge.context).supporting_sentences;
            let own = sentences.clone();
            sentences.extend(kept(&earlier.context.supporting_sentences, &own).cloned());
        }
        state.write(self.write);
    }
}

fn kept<'a>(earlier: &'a [Arc<str>], own: &'a [Arc<str>]) -> impl Iterator<Item = &'a Arc<str>> {
    earlier.iter().filter(|sentence| !own.contains(sentence))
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

fn header() -> String {
    format!("{{\"format\":{FORMAT}}}")
}

/// A workspace that was moved or deleted is not made again for its journal's sake.
fn make_folder(folder: &Path) -> io::Result<PathBuf> {
    if !folder.is_dir() {
        return Err(io::Error::other(format!("{} is gone", folder.display())));
    }
    private_folder(folder)
}

impl Journal {
    pub fn path(folder: &Path, workspace: &str) -> PathBuf {
        folder
            .join(".gatewright")
            .join(format!("graph_{workspace}.jsonl"))
    }

    /// Replays it into `state`. A last line without its line end was never acknowledged, and is dropped.
    pub fn open(folder: &Path, workspace: &str, state: &mut State) -> io::Result<Self> {
        let path = Self::path(folder, workspace);
        make_folder(folder)?;
        let file = File::options()
            .read(true)
            .write(true)
            .create(true)
            .truncate(false)
            .open(&path)?;
        file.try_lock()
            .map_err(|_| io::Error::other("another server is using it"))?;
        let mut reader = BufReader::new(&file);
        let mut line = Vec::new();
        let mut length = 0;
        let mut old_header_width = None;
        for number in 1.. {
            line.clear();
            if reader.read_until(b'\n', &mut line)? == 0 || !line.ends_with(b"\n") {
                break;
            }
            length += line.len() as u64;
            let damaged = |error: serde_json::Error| {
                io::Error::other(format!("line {number} is damaged ({error})"))
            };
            if number > 1 {
                let line: Line = serde_json::from_slice(&line).map_err(damaged)?;
                line.replay(state);
                continue;
            }
            match serde_json::from_slice::<Json>(&line).map_err(damaged)?["format"].as_u64() {
                Some(FORMAT) => {}
                Some(1) => old_header_width = Some(line.len() - 1),
                _ => return Err(io::Error::other("it was written by a newer Gatewright")),
            }
        }
        file.set_len(length)?;
        let mut journal = Self {
            folder: folder.into(),
            path,
            file: Handle::from_file(file)?,
            length,
        };
        if length == 0 {
            journal.append_line(header())?;
            atomic::sync_folder_of(&journal.path)?;
        } else if let Some(width) = old_header_width {
            // An older release would misread the lines to come.
            let mut file = journal.file.as_file();
            file.rewind()?;
            file.write_all(format!("{:width$}", header()).as_bytes())?;
            file.sync_data()?;
        }
        Ok(journal)
    }

    /// `state` is from before the write.
    pub fn append(&mut self, write: Write, state: &State) -> io::Result<()> {
        self.append_line(serde_json::to_string(&Line::of(write, state))?)
    }

    /// Puts it back if it was deleted, and gives its path if so. The file that is still open holds every line.
    pub fn restore(&mut self) -> io::Result<Option<&Path>> {
        let mut own = self.file.as_file();
        let is_whole = own.metadata()?.len() == self.length;
        if is_whole && is_at(&self.file, &self.path)? {
            return Ok(None);
        }
        if !is_whole || self.path.exists() {
            return Err(io::Error::other(format!(
                "{} was changed by another program. Start the server again to read it",
                self.path.display()
            )));
        }
        let mut copy = tempfile::NamedTempFile::new_in(make_folder(&self.folder)?)?;
        copy.as_file().try_lock()?;
        copy.as_file()
            .set_permissions(own.metadata()?.permissions())?;
        own.rewind()?;
        io::copy(&mut own, &mut copy)?;
        copy.as_file().sync_all()?;
        self.file = Handle::from_file(copy.persist_noclobber(&self.path)?)?;
        atomic::sync_folder_of(&self.path)?;
        Ok(Some(&self.path))
    }

    fn append_line(&mut self, line: String) -> io::Result<()> {
        let line = line + "\n";
        let mut file = self.file.as_file();
        file.seek(SeekFrom::Start(self.length))?;
        match file
            .write_all(line.as_bytes())
            .and_then(|()| file.sync_data())
        {
            Ok(()) => self.length += line.len() as u64,
            // Half a line would spoil the next one.
            Err(error) => return file.set_len(self.length).and(Err(error)),
        }
        Ok(())
    }
}
