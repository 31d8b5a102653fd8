//! A reader that tells a job's progress how many bytes it has read, and stops when the job is cancelled.

use std::io::{self, Read};

use crate::progress::Progress;

pub struct Counted<'a, R> {
    source: R,
    progress: &'a Progress,
}

impl<'a, R> Counted<'a, R> {
    pub fn new(source: R, progress: &'a Progress) -> Self {
        Self { source, progress }
    }
}

impl<R: Read> Read for Counted<'_, R> {
    fn read(&mut self, buffer: &mut [u8]) -> io::Result<usize> {
        if self.progress.is_cancelled() {
            return Err(io::Error::other("it was cancelled"));
        }
        let length = self.source.read(buffer)?;
        self.progress.advance_by(length);
        Ok(length)
    }
}
