//! Reads requests from a file or standard input: one on each line, or all in one JSON array.

use std::io::{self, BufRead, BufReader, Read};
use std::path::Path;

use super::Failure;
use crate::document::check_size;
use crate::engine::sandbox::Request;
use crate::limits;
use crate::progress::Progress;

#[derive(Debug, thiserror::Error)]
enum InputError {
    #[error("Cannot read {0}: {1}")]
    Unreadable(String, io::Error),
    #[error("{0}, line {1}: it is longer than the limit of {limit} MiB", limit = limits::REQUEST_BYTES >> 20)]
    LongLine(String, usize),
    #[error("{0}: an array of requests has a limit of {limit} MiB and {values} values. Write one request on each line.", limit = limits::FILE_BYTES >> 20, values = limits::JSON_VALUES)]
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
    line_number: usize,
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
            line_number: 0,
        })
    }

    /// Streams the requests. `handle` is also told when the next may be slow to come, since a caller may be waiting for
    /// an answer before it sends more.
    ///
    /// Reading ahead on another thread gains nothing: passing a request between cores costs as much as parsing it.
    pub fn for_each(
        mut self,
        progress: &Progress,
        mut handle: impl FnMut(&Request, bool) -> io::Result<()>,
    ) -> Result<(), Failure> {
        progress.expect(self.size);
        let mut line = Vec::new();
        let mut is_first = true;
        while self.read_line(&mut line)? {
            progress.advance_by(line.len());
            match line.trim_ascii().first() {
                Some(b'[') if is_first => {
                    let requests = self.rest_of_array(line)?;
                    return Ok(requests.iter().try_for_each(|it| handle(it, false))?);
                }
                _ if line.len() > limits::REQUEST_BYTES => {
                    return Err(InputError::LongLine(self.name, self.line_number).into());
                }
                None => {}
                Some(_) => {
                    let is_input_idle = self.reader.buffer().trim_ascii_start().is_empty();
                    handle(&self.parse(&line)?, is_input_idle)?;
                    is_first = false;
                }
            }
        }
        Ok(())
    }

    /// False at the end of the input. A line is cut just past the limit.
    fn read_line(&mut self, line: &mut Vec<u8>) -> Result<bool, InputError> {
        line.clear();
        self.line_number += 1;
        let mut limited = self.reader.by_ref().take(limits::REQUEST_BYTES as u64 + 1);
        match limited.read_until(b'\n', line) {
            Ok(length) => Ok(length > 0),
            Err(error) => Err(InputError::Unreadable(self.name.clone(), error)),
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
        let name = self.name.clone();
        let number = self.line_number;
        let reader = self.reader.by_ref();
        if let Err(error) = reader.take(limits::FILE_BYTES).read_to_end(&mut text) {
            return Err(InputError::Unreadable(name, error));
        }
        if text.len() as u64 > limits::FILE_BYTES
            || check_size(&String::from_utf8_lossy(&text)).is_err()
        {
            return Err(InputError::LongArray(name));
        }
        serde_json::from_slice(&text)
            .map_err(|error| InputError::Malformed(name, number + error.line().max(1) - 1, error))
    }
}
