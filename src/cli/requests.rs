//! Reads requests from a file or standard input: one on each line, or all in one JSON array.

use std::io::{self, BufRead, BufReader, Read};
use std::path::Path;
use std::sync::mpsc::sync_channel;

use super::Failure;
use crate::engine::sandbox::Request;
use crate::limits;
use crate::progress::Progress;

#[derive(Debug, thiserror::Error)]
enum InputError {
    #[error("Cannot read {0}: {1}")]
    Unreadable(String, io::Error),
    #[error("{0}, line {1}: it is longer than the limit of {limit} MiB", limit = limits::REQUEST_BYTES >> 20)]
    LongLine(String, usize),
    #[error("{0}: an array of requests is limited to {limit} MiB. Write one request on each line.", limit = limits::FILE_BYTES >> 20)]
    LongArray(String),
    #[error("{0}, line {1}: it is not UTF-8")]
    NotUtf8(String, usize),
    #[error("{0}, line {1}: {why}", why = without_line(.2))]
    Malformed(String, usize, serde_json::Error),
}

/// The parser counts lines from where it started, not from the top of the file.
fn without_line(error: &serde_json::Error) -> String {
    let place = format!(" at line {} column", error.line());
    error.to_string().replace(&place, " at column")
}

/// Requests that were at hand together.
#[derive(Default)]
struct Chunk {
    requests: Vec<Request>,
    bytes: usize,
    /// What is wrong with the line after them.
    error: Option<InputError>,
    is_last: bool,
}

/// Enough that passing a chunk between threads costs little, and few enough to stay in the cache.
const CHUNK_REQUESTS: usize = 256;

pub struct Requests {
    name: String,
    reader: BufReader<Box<dyn Read + Send>>,
    size: usize,
    line_number: usize,
    has_read_a_request: bool,
}

impl Requests {
    /// `-` is standard input.
    pub fn open(path: &Path) -> Result<Self, Failure> {
        let (name, source): (String, Box<dyn Read + Send>) = if path.as_os_str() == "-" {
            ("standard input".into(), Box::new(io::stdin()))
        } else {
            let name = path.display().to_string();
            let unreadable = |error| InputError::Unreadable(name.clone(), error);
            let file = std::fs::File::open(path).map_err(unreadable)?;
            (name, Box::new(file))
        };
        let decoded = encoding_rs_io::DecodeReaderBytesBuilder::new()
            .utf8_passthru(true)
            .strip_bom(true)
            .build(source);
        Ok(Self {
            name,
            reader: BufReader::with_capacity(64 * 1024, Box::new(decoded)),
            size: path.metadata().map_or(0, |file| file.len() as usize),
            line_number: 0,
            has_read_a_request: false,
        })
    }

    /// Streams the requests, which another thread reads ahead. `handle` is also told when more may be slow to come.
    pub fn for_each(
        mut self,
        progress: &Progress,
        mut handle: impl FnMut(&Request, bool) -> io::Result<()>,
    ) -> Result<(), Failure> {
        progress.expect(self.size);
        let (sender, chunks) = sync_channel(4);
        // It is not waited for, since standard input may stay open after the output has been closed.
        std::thread::Builder::new().spawn(move || {
            loop {
                let mut chunk = Chunk::default();
                chunk.error = self.fill(&mut chunk).err();
                let has_ended = chunk.is_last || chunk.error.is_some();
                if sender.send(chunk).is_err() || has_ended {
                    break;
                }
            }
        })?;
        for chunk in chunks {
            for (position, request) in chunk.requests.iter().enumerate() {
                handle(request, position + 1 == chunk.requests.len())?;
            }
            progress.advance_by(chunk.bytes);
            if let Some(error) = chunk.error {
                return Err(error.into());
            }
        }
        Ok(())
    }

    /// Stops short of waiting for input, since a caller may be waiting for an answer before it sends more.
    fn fill(&mut self, chunk: &mut Chunk) -> Result<(), InputError> {
        let mut line = Vec::new();
        loop {
            line.clear();
            self.line_number += 1;
            let mut limited = self.reader.by_ref().take(limits::REQUEST_BYTES as u64 + 1);
            let length = (limited.read_until(b'\n', &mut line))
                .map_err(|error| InputError::Unreadable(self.name.clone(), error))?;
            chunk.bytes += length;
            chunk.is_last = length == 0;
            match line.trim_ascii().first() {
                Some(b'[') if !self.has_read_a_request => {
                    (chunk.requests, chunk.is_last) = (self.rest_of_array(line)?, true);
                    return Ok(());
                }
                _ if length > limits::REQUEST_BYTES => {
                    return Err(InputError::LongLine(self.name.clone(), self.line_number));
                }
                None => {}
                Some(_) => {
                    chunk.requests.push(self.parse(&line)?);
                    self.has_read_a_request = true;
                }
            }
            if self.reader.buffer().is_empty() || chunk.requests.len() == CHUNK_REQUESTS {
                return Ok(());
            }
        }
    }

    fn parse(&self, line: &[u8]) -> Result<Request, InputError> {
        let number = self.line_number;
        let text = str::from_utf8(line.trim_ascii_end())
            .map_err(|_| InputError::NotUtf8(self.name.clone(), number))?;
        serde_json::from_str(text)
            .map_err(|error| InputError::Malformed(self.name.clone(), number, error))
    }

    /// `text` is the array's first line.
    fn rest_of_array(&mut self, mut text: Vec<u8>) -> Result<Vec<Request>, InputError> {
        let (name, number, reader) = (self.name.clone(), self.line_number, self.reader.by_ref());
        if let Err(error) = reader.take(limits::FILE_BYTES).read_to_end(&mut text) {
            return Err(InputError::Unreadable(name, error));
        }
        if text.len() as u64 > limits::FILE_BYTES {
            return Err(InputError::LongArray(name));
        }
        serde_json::from_slice(&text)
            .map_err(|error| InputError::Malformed(name, number + error.line().max(1) - 1, error))
    }
}
