//! One line of Python into tokens. It never fails: what Python would not read becomes a `Bad` token.

use super::Span;
use crate::engine::value::{Failure, Value};

#[derive(Clone, Debug, PartialEq)]
pub enum Token {
    Number(Value),
    /// `body` is the text between the quotes, with its escapes as written.
    Quoted {
        body: Span,
        is_raw: bool,
        is_format: bool,
    },
    Name,
    Symbol(&'static str),
    Comment,
    Bad(Failure),
}

static SYMBOLS: [&str; 46] = [
    "**=", "//=", "<<=", ">>=", "...", "**", "//", "<<", ">>", "<=", ">=", "==", "!=", ":=", "+=",
    "-=", "*=", "/=", "%=", "&=", "|=", "^=", "@=", "+", "-", "*", "/", "%", "@", "&", "|", "^",
    "~", "<", ">", "(", ")", "[", "]", "{", "}", ",", ":", ";", ".", "=",
];

fn is_name_part(character: char) -> bool {
    character.is_alphanumeric() || character == '_'
}

fn is_string_prefix(word: &str) -> bool {
    ["", "r", "u", "f", "b", "fr", "rf", "br", "rb"]
        .iter()
        .any(|prefix| word.eq_ignore_ascii_case(prefix))
}

fn leading_symbol(text: &str) -> Option<&'static str> {
    // Comparing one byte first is several times quicker than comparing each symbol whole.
    let first = text.bytes().next();
    (SYMBOLS.iter().copied())
        .find(|symbol| symbol.bytes().next() == first && text.starts_with(symbol))
}

/// The tokens of `text[within]`, with spans in `text`.
pub fn tokens(text: &str, within: Span) -> Vec<(Token, Span)> {
    let mut found = Vec::new();
    let mut at = within.start;
    while let Some(first) = text[at..within.end].chars().next() {
        let rest = &text[at..within.end];
        if matches!(first, ' ' | '\t' | '\x0c') {
            at += 1;
            continue;
        }
        let word = &rest[..rest.find(|c| !is_name_part(c)).unwrap_or(rest.len())];
        let (token, length) = if first == '#' {
            (Token::Comment, rest.len())
        } else if rest
            .strip_prefix('.')
            .unwrap_or(rest)
            .starts_with(|c: char| c.is_ascii_digit())
        {
            number(rest)
        } else if rest[word.len()..].starts_with(['"', '\'']) && is_string_prefix(word) {
            quoted(rest, word, at)
        } else if !word.is_empty() {
            (Token::Name, word.len())
        } else if let Some(symbol) = leading_symbol(rest) {
            (Token::Symbol(symbol), symbol.len())
        } else {
            (
                Token::Bad(Failure::Mistake(format!(
                    "`{}` has no meaning here",
                    first.escape_debug()
                ))),
                first.len_utf8(),
            )
        };
        found.push((token, at..at + length));
        at += length;
    }
    found
}

fn number(text: &str) -> (Token, usize) {
    let bytes = text.as_bytes();
    let is_digit = |at: usize| bytes.get(at).is_some_and(u8::is_ascii_digit);
    let digits = |mut at: usize| {
        let start = at;
        while is_digit(at) || at > start && bytes.get(at) == Some(&b'_') && is_digit(at + 1) {
            at += 1;
        }
        at
    };
    let whole = digits(0);
    let mut end = if bytes.get(whole) == Some(&b'.') {
        digits(whole + 1)
    } else {
        whole
    };
    if matches!(bytes.get(end), Some(b'e' | b'E')) {
        let exponent = end + 1 + usize::from(matches!(bytes.get(end + 1), Some(b'+' | b'-')));
        end = if is_digit(exponent) {
            digits(exponent)
        } else {
            end
        };
    }
    let suffix = &text[end..end
        + text[end..]
            .find(|c| !is_name_part(c))
            .unwrap_or(text.len() - end)];
    let spelled = text[..end].replace('_', "");
    let is_rare = suffix.eq_ignore_ascii_case("j")
        || spelled == "0" && suffix.starts_with(['x', 'X', 'b', 'B', 'o', 'O']);
    let bad = |failure: Failure| (Token::Bad(failure), end + suffix.len());
    let written = &text[..end + suffix.len()];
    match suffix {
        "" | "and" | "or" | "in" | "is" | "not" | "if" | "else" => {}
        _ if is_rare => return bad(Failure::Unpredictable(format!("the number `{written}`"))),
        _ => return bad(Failure::Mistake(format!("`{written}` is not a number"))),
    }
    if end > whole {
        return (
            Token::Number(Value::Float(spelled.parse().unwrap_or(f64::NAN))),
            end,
        );
    }
    match spelled.parse::<i128>() {
        Ok(1..) if spelled.starts_with('0') => bad(Failure::Mistake(
            "a whole number cannot start with 0".into(),
        )),
        Ok(value) => (Token::Number(Value::Int(value)), end),
        Err(_) => bad(Failure::Unpredictable(
            "a whole number of more than 38 digits".into(),
        )),
    }
}

fn quoted(text: &str, prefix: &str, offset: usize) -> (Token, usize) {
    let opening = &text[prefix.len()..];
    let quote = ["\"\"\"", "'''", "\""]
        .into_iter()
        .find(|quote| opening.starts_with(quote))
        .unwrap_or("'");
    let start = prefix.len() + quote.len();
    let mut characters = text[start..].char_indices();
    while let Some((at, character)) = characters.next() {
        let end = start + at;
        if character == '\\' {
            characters.next();
        } else if matches!(character, '"' | '\'') && text[end..].starts_with(quote) {
            let has = |letter: char| prefix.contains([letter, letter.to_ascii_uppercase()]);
            let token = if has('b') {
                Token::Bad(Failure::Unpredictable("bytes".into()))
            } else {
                Token::Quoted {
                    body: offset + start..offset + end,
                    is_raw: has('r'),
                    is_format: has('f'),
                }
            };
            return (token, end + quote.len());
        }
    }
    (
        Token::Bad(Failure::Mistake("this text has no closing quote".into())),
        text.len(),
    )
}

/// The text that a string literal's body stands for.
pub fn unescape(body: &str) -> Result<String, Failure> {
    let mut out = String::new();
    let mut rest = body;
    while let Some((before, after)) = rest.split_once('\\') {
        out.push_str(before);
        let coded = |from: usize, length: usize, radix: u32| {
            let digits = after
                .get(from..from + length)
                .filter(|digits| digits.chars().all(|c| c.is_digit(radix)));
            let code = digits
                .and_then(|digits| u32::from_str_radix(digits, radix).ok())
                .filter(|code| *code < 0x11_0000);
            let code = code.ok_or_else(|| Failure::Mistake("a `\\` escape is malformed".into()))?;
            let character = char::from_u32(code)
                .ok_or_else(|| Failure::Unpredictable("half a character".into()))?;
            Ok((character, from + length))
        };
        let (character, length) = match after.chars().next() {
            Some(same @ ('\\' | '\'' | '"')) => (same, 1),
            Some('n') => ('\n', 1),
            Some('t') => ('\t', 1),
            Some('r') => ('\r', 1),
            Some('a') => ('\x07', 1),
            Some('b') => ('\x08', 1),
            Some('f') => ('\x0c', 1),
            Some('v') => ('\x0b', 1),
            Some('x') => coded(1, 2, 16)?,
            Some('u') => coded(1, 4, 16)?,
            Some('U') => coded(1, 8, 16)?,
            Some('0'..='7') => coded(
                0,
                after.chars().take(3).take_while(|c| c.is_digit(8)).count(),
                8,
            )?,
            Some('N') => return Err(Failure::Unpredictable("a `\\N` escape".into())),
            _ => ('\\', 0),
        };
        out.push(character);
        rest = &after[length..];
    }
    Ok(out + rest)
}
