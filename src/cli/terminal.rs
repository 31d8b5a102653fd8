//! The one writer behind all that a command prints: names stay text, and a closed pipe changes no result.

use std::io::{self, Write};

pub fn stdout() -> impl Write {
    io::BufWriter::new(Terminal::new(io::stdout()))
}

pub fn stderr() -> impl Write {
    Terminal::new(io::stderr())
}

/// Spells each character that would steer a terminal as `\u001b`, which means the same inside a JSON string.
struct Terminal<W> {
    inner: W,
    is_closed: bool,
}

impl<W: Write> Terminal<W> {
    fn new(inner: W) -> Self {
        Self {
            inner,
            is_closed: false,
        }
    }

    /// Once no one reads, the command runs on in silence to its own exit status.
    fn while_open(&mut self, act: impl FnOnce(&mut W) -> io::Result<()>) -> io::Result<()> {
        if self.is_closed {
            return Ok(());
        }
        match act(&mut self.inner) {
            Err(error) if error.kind() == io::ErrorKind::BrokenPipe => {
                self.is_closed = true;
                Ok(())
            }
            result => result,
        }
    }
}

impl<W: Write> Write for Terminal<W> {
    fn write(&mut self, bytes: &[u8]) -> io::Result<usize> {
        self.while_open(|inner| {
            if may_steer(bytes) {
                inner.write_all(spelled_out(&String::from_utf8_lossy(bytes)).as_bytes())
            } else {
                inner.write_all(bytes)
            }
        })?;
        Ok(bytes.len())
    }

    fn flush(&mut self) -> io::Result<()> {
        self.while_open(Write::flush)
    }
}

/// Control characters, and the marks that reverse the direction of text.
fn steers(character: char) -> bool {
    character.is_control() && !matches!(character, '\n' | '\t')
        || matches!(character, '\u{202a}'..='\u{202e}' | '\u{2066}'..='\u{2069}')
}

/// A test on UTF-8 with no branches, since `replay --json` prints hundreds of megabytes.
fn may_steer(bytes: &[u8]) -> bool {
    let has_control = bytes.iter().fold(false, |found, &byte| {
        found | (byte < b' ') & (byte != b'\n') | (byte == 0x7f) | (byte == 0xc2)
    });
    let thirds = bytes.get(2..).unwrap_or_default();
    let has_mark = (bytes.iter().zip(thirds)).fold(false, |found, (&first, &third)| {
        found | (first == 0xe2) & (0xa6..=0xae).contains(&third)
    });
    has_control || has_mark
}

fn spelled_out(text: &str) -> String {
    let mut safe = String::with_capacity(text.len());
    for character in text.chars() {
        if steers(character) {
            safe += &format!("\\u{:04x}", u32::from(character));
        } else {
            safe.push(character)
        }
    }
    safe
}

#[cfg(test)]
mod tests {
    use super::*;

    fn printed(text: &str) -> String {
        let mut terminal = Terminal::new(Vec::new());
        terminal.write_all(text.as_bytes()).unwrap();
        String::from_utf8(terminal.inner).unwrap()
    }

    #[test]
    fn no_character_steers_the_terminal_and_json_keeps_its_value() {
        assert_eq!(printed("a\x1b[2J\r£ —\t\n"), "a\\u001b[2J\\u000d£ —\t\n");
        for character in '\0'..'\u{2100}' {
            let name = character.to_string();
            assert!(!printed(&name).contains(steers), "{character:?}");
            let json = printed(&serde_json::to_string(&name).unwrap());
            assert_eq!(serde_json::from_str::<String>(&json).unwrap(), name);
        }
    }
}
