//! The limit on one stored decision, which a parser holds whole before it hands it over.

use std::cell::Cell;
use std::io::{self, Read};

use crate::limits;

/// Counts the bytes that were read since it was renewed.
#[derive(Default)]
pub struct Allowance(Cell<usize>);

impl Allowance {
    pub fn renew(&self) {
        self.0.set(0);
    }

    pub fn is_spent(&self) -> bool {
        self.0.get() > limits::DECISION_BYTES
    }

    /// `source`, failing once this is spent.
    pub fn over(&self, source: impl Read) -> impl Read {
        Metered(source, self)
    }
}

struct Metered<'a, R>(R, &'a Allowance);

impl<R: Read> Read for Metered<'_, R> {
    fn read(&mut self, buffer: &mut [u8]) -> io::Result<usize> {
        let Self(source, allowance) = self;
        if allowance.is_spent() {
            return Err(io::ErrorKind::QuotaExceeded.into());
        }
        let length = source.read(buffer)?;
        allowance.0.update(|bytes| bytes + length);
        Ok(length)
    }
}
