//! Reads a server's stored decisions, from a reply of `GET /graph/decisions` or from its GraphML file.

mod allowance;
mod context;
mod graphml;
mod reply;
#[cfg(test)]
mod tests;

use std::fs::File;
use std::io::{self, BufRead, BufReader, Read};
use std::path::{Path, PathBuf};

use allowance::Allowance;

use super::Counted;
use crate::limits;
use crate::progress::Progress;
use crate::service::batch::History;

/// Its name in a server's data folder.
const GRAPH_FILE: &str = "graph_chunk_entity_relation.graphml";

#[derive(Debug, thiserror::Error)]
#[error("Cannot read {}: {}", .0.display(), .1)]
pub struct HistoryError(PathBuf, Cause);

#[derive(Debug, thiserror::Error)]
pub enum Cause {
    #[error(transparent)]
    Io(#[from] io::Error),
    #[error("it holds more than the limit of {} MiB.", limits::BATCH_BYTES >> 20)]
    TooLarge,
    #[error("it has more than the limit of {} decisions.", limits::BATCH_ROWS)]
    TooLong,
    #[error("one of its entries is longer than the limit of {} MiB.", limits::DECISION_BYTES >> 20)]
    LongEntry,
    #[error("it is not a whole reply of GET /graph/decisions: {0}.")]
    Reply(#[from] serde_json::Error),
    #[error("it is not well-formed XML, near byte {0}: {1}.")]
    Xml(u64, quick_xml::Error),
    #[error("it is not a whole GraphML file: it has no closing </graphml>.")]
    CutShort,
    #[error(
        "it is neither a reply of GET /graph/decisions nor GraphML. For a spreadsheet of calls, use replay."
    )]
    OtherFormat,
}

/// `path` may also be the folder that holds the GraphML.
pub fn file_at(path: &Path) -> PathBuf {
    if path.is_dir() {
        path.join(GRAPH_FILE)
    } else {
        path.into()
    }
}

pub fn read_file(path: &Path, progress: &Progress) -> Result<History, HistoryError> {
    let path = file_at(path);
    let open_and_read = || {
        let file = File::open(&path)?;
        let size = file.metadata()?.len();
        read(file, Some(size), progress)
    };
    open_and_read().map_err(|cause| HistoryError(path.clone(), cause))
}

pub fn read(source: impl Read, size: Option<u64>, progress: &Progress) -> Result<History, Cause> {
    if size.is_some_and(|size| size > limits::BATCH_BYTES) {
        return Err(Cause::TooLarge);
    }
    progress.expect(size.unwrap_or(0) as usize);
    let allowance = Allowance::default();
    let source = Counted::new(source.take(limits::BATCH_BYTES), progress);
    let mut text = decoded(allowance.over(source));
    let history = match first_character(&mut text)? {
        Some(b'{') => reply::read(text, &allowance),
        Some(b'<') => graphml::read(text, &allowance),
        _ => Err(Cause::OtherFormat),
    };
    match history {
        Err(_) if allowance.is_spent() => Err(Cause::LongEntry),
        history => history,
    }
}

/// Tells stored decisions from a catalog, by the file's extension or its first key.
pub fn is_history(path: &Path) -> bool {
    let starts_as_reply = || {
        let mut start = Vec::new();
        let mut text = decoded(File::open(path).ok()?).take(256);
        text.read_to_end(&mut start).ok()?;
        let first_key = start.split(|byte| *byte == b'"').nth(1)?;
        Some(first_key == b"total_count" || first_key == b"decisions")
    };
    (path.extension()).is_some_and(|it| it.eq_ignore_ascii_case("graphml"))
        || starts_as_reply().unwrap_or(false)
}

fn decoded<R: Read>(source: R) -> BufReader<impl Read> {
    let text = encoding_rs_io::DecodeReaderBytesBuilder::new()
        .utf8_passthru(true)
        .strip_bom(true)
        .build(source);
    BufReader::with_capacity(64 * 1024, text)
}

/// Passes over the white space before it, and leaves it to be read.
fn first_character(text: &mut impl BufRead) -> io::Result<Option<u8>> {
    loop {
        match text.fill_buf()?.first() {
            Some(byte) if byte.is_ascii_whitespace() => text.consume(1),
            first => return Ok(first.copied()),
        }
    }
}
