//! Text in a picture, where nothing wraps by itself.

use maud::{Markup, html};

pub const LINE_HEIGHT: usize = 16;
/// Generous for the pictures' font, so that a line stays inside its box.
const LETTER_WIDTH: usize = 7;

/// Lines that fit `width`. Nothing is cut: a word that is too long goes on in the next line.
pub fn wrap(text: &str, width: usize) -> Vec<String> {
    let room = (width / LETTER_WIDTH).max(2);
    let mut lines = Vec::new();
    let mut line = String::new();
    for word in text.split_whitespace() {
        if !line.is_empty() && letters(&line) + 1 + letters(word) > room {
            lines.push(std::mem::take(&mut line));
        } else if !line.is_empty() {
            line.push(' ');
        }
        for character in word.chars() {
            if letters(&line) >= room {
                lines.push(std::mem::take(&mut line));
            }
            line.push(character);
        }
    }
    lines.extend((!line.is_empty()).then_some(line));
    lines
}

/// East Asian characters and emoji are twice as wide as the rest.
fn letters(text: &str) -> usize {
    text.chars()
        .map(|it| 1 + usize::from(it >= '\u{2e80}'))
        .sum()
}

/// Lines that are centred on `x`, from `top` down.
pub fn lines(lines: &[String], class: Option<&str>, x: usize, top: usize) -> Markup {
    html! {
        @for (row, line) in lines.iter().enumerate() {
            text class=[class] x=(x) y=(top + row * LINE_HEIGHT + 12) { (line) }
        }
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn wrapping_loses_nothing() {
        assert_eq!(wrap("over 15% up to 40%", 70), ["over 15%", "up to 40%"]);
        assert_eq!(
            wrap("a abcdefg 出荷済み", 28),
            ["a", "abcd", "efg", "出荷", "済み"]
        );
    }
}
