//! Reads requests from a file or standard input: one on each line, or all in one JSON array.

use std::io::{self, BufRead, BufReader, Read};
use std::path::Path;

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

pub struct Requests {
    name: String,
    reader: BufReader<Box<dyn Read>>,
    size: usize,
}

impl Requests {
    /// `-` is standard input.
    pub fn open(path: &Path) -> Result<Self, Failure> {
        let (name, source): (String, Box<dyn Read>) = if path.as_os_str() == "-" {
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
        })
    }

    /// Streams the requests. `handle` is also told when no more input is waiting.
    pub fn for_each(
        mut self,
        progress: &Progress,
        mut handle: impl FnMut(&Request, bool) -> io::Result<()>,
    ) -> Result<(), Failure> {
        progress.expect(self.size);
        let (mut line, mut is_first) = (Vec::new(), true);
        for number in 1.. {
            line.clear();
            let mut limited = self.reader.by_ref().take(limits::REQUEST_BYTES as u64 + 1);
            let length = (limited.read_until(b'\n', &mut line))
                .map_err(|error| InputError::Unreadable(self.name.clone(), error))?;
            progress.advance_by(length);
            match line.trim_ascii().first() {
                _ if length == 0 => break,
                Some(b'[') if is_first => {
                    let requests = self.rest_of_array(line, number)?;
                    return Ok(requests.iter().try_for_each(|it| handle(it, false))?);
                }
                _ if length > limits::REQUEST_BYTES => {
                    return Err(InputError::LongLine(self.name, number).into());
                }
                None => continue,
                Some(_) => handle(&self.parse(&line, number)?, self.reader.buffer().is_empty())?,
            }
            is_first = false;
        }
        Ok(())
    }

    fn parse(&self, line: &[u8], number: usize) -> Result<Request, InputError> {
        let text = str::from_utf8(line.trim_ascii_end())
            .map_err(|_| InputError::NotUtf8(self.name.clone(), number))?;
        serde_json::from_str(text)
            .map_err(|error| InputError::Malformed(self.name.clone(), number, error))
    }

    /// `text` is the array's start, on line `number`.
    fn rest_of_array(self, mut text: Vec<u8>, number: usize) -> Result<Vec<Request>, InputError> {
        let Self { name, reader, .. } = self;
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
