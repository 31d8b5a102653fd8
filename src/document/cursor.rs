//! Finds many places in one text. It counts on from the last, since starting at the top for each takes quadratic time.

use std::ops::Range;

use super::parse::{line_and_column, offset_in_string};

#[derive(Clone)]
pub struct Cursor<'a> {
    text: &'a str,
    offset: usize,
    line: usize,
    column: usize,
}

impl<'a> Cursor<'a> {
    pub fn new(text: &'a str) -> Self {
        Self {
            text,
            offset: 0,
            line: 1,
            column: 1,
        }
    }

    /// Gives the line and column.
    pub fn move_to(&mut self, offset: usize) -> (usize, usize) {
        let offset = self.text.floor_char_boundary(offset);
        if offset < self.offset {
            *self = Self::new(self.text);
        }
        let (line, column) = line_and_column(&self.text[self.offset..], offset - self.offset);
        self.column = if line == 1 {
            self.column + column - 1
        } else {
            column
        };
        self.offset = offset;
        self.line = self.line + line - 1;
        (self.line, self.column)
    }
}

/// Moves forward through a string's value, and through the place in the file that spells it.
#[derive(Clone)]
pub struct StringCursor<'a> {
    cursor: Cursor<'a>,
    file: &'a str,
    /// What is still ahead of the string in the file.
    written: Range<usize>,
}

impl<'a> StringCursor<'a> {
    pub fn new(value: &'a str, file: &'a str, string: &Range<usize>) -> Self {
        let first = string.start + offset_in_string(&file[string.clone()], 0);
        Self {
            cursor: Cursor::new(value),
            file,
            written: first..string.end,
        }
    }

    /// Within the value.
    pub fn line(&self) -> usize {
        self.cursor.line
    }

    /// Gives the offset in the file.
    pub fn move_to(&mut self, offset: usize) -> usize {
        let before = self.cursor.offset;
        self.cursor.move_to(offset.max(before));
        if self.cursor.offset > before {
            let ahead = &self.file[self.written.clone()];
            self.written.start += offset_in_string(ahead, self.cursor.offset - before);
        }
        self.written.start
    }
}

#[cfg(test)]
mod tests {
    use proptest::prelude::*;

    use super::*;

    proptest! {
        #![proptest_config(crate::testing::seeded(300))]

        #[test]
        fn counting_on_gives_what_counting_from_the_top_does(
            value in "[a\"\\\\\n\ré😀\u{1}]{0,20}",
            mut offsets in prop::collection::vec(0..40_usize, 1..6),
        ) {
            let mut cursor = Cursor::new(&value);
            for offset in &offsets {
                prop_assert_eq!(cursor.move_to(*offset), line_and_column(&value, *offset));
            }
            let literal = serde_json::to_string(&value).unwrap().replace('😀', "\\ud83d\\ude00");
            let file = format!("[{literal}]");
            let mut cursor = StringCursor::new(&value, &file, &(1..file.len() - 1));
            offsets.sort();
            for offset in offsets {
                let offset = value.floor_char_boundary(offset);
                prop_assert_eq!(cursor.move_to(offset), 1 + offset_in_string(&literal, offset));
            }
        }
    }
}
