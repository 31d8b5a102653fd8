//! JSON text, with comments and trailing commas, into a tree; and places in that text.

use std::ops::Range;

use jsonc_parser::common::Ranged;
use jsonc_parser::tokens::Token;
use jsonc_parser::{CollectOptions, ParseOptions, Scanner, ScannerOptions, ast};

use super::{Node, Shape, Step};
use crate::limits;

#[derive(Clone, Debug, PartialEq)]
pub struct SyntaxError {
    pub message: String,
    pub offset: usize,
}

pub fn syntax_tree(text: &str) -> Result<ast::Value<'_>, SyntaxError> {
    check_size(text)?;
    let options = ParseOptions {
        allow_comments: true,
        allow_trailing_commas: true,
        allow_loose_object_property_names: false,
        allow_missing_commas: false,
        allow_single_quoted_strings: false,
        allow_hexadecimal_numbers: false,
        allow_unary_plus_numbers: false,
        allow_bare_decimal_point_numbers: false,
        allow_non_finite_numbers: false,
        allow_extended_string_escapes: false,
    };
    jsonc_parser::parse_to_ast(text, &CollectOptions::default(), &options)
        .map_err(|error| SyntaxError {
            message: error.kind().to_string(),
            offset: error.range().start,
        })?
        .value
        .ok_or_else(|| SyntaxError {
            message: "The file is empty".into(),
            offset: 0,
        })
}

/// Counts the values before any is built.
pub fn check_size(text: &str) -> Result<(), SyntaxError> {
    // Each value but the first takes two bytes at least.
    if text.len() < 2 * limits::JSON_VALUES {
        return Ok(());
    }
    let mut scanner = Scanner::new(text, &ScannerOptions::default());
    let mut values = 0_usize;
    while let Ok(Some(token)) = scanner.scan() {
        match token {
            Token::Comma | Token::CloseBrace | Token::CloseBracket => {}
            Token::CommentLine(_) | Token::CommentBlock(_) => {}
            // What came before it was a key.
            Token::Colon => values = values.saturating_sub(1),
            _ => values += 1,
        }
        if values > limits::JSON_VALUES {
            return Err(SyntaxError {
                message: format!("More than the limit of {} values", limits::JSON_VALUES),
                offset: scanner.token_start(),
            });
        }
    }
    Ok(())
}

/// The words of each comment, in order.
pub fn comments(text: &str) -> Vec<String> {
    let mut scanner = Scanner::new(text, &ScannerOptions::default());
    let tokens = std::iter::from_fn(|| scanner.scan().ok().flatten());
    let words = |token| match token {
        Token::CommentLine(words) | Token::CommentBlock(words) => Some(words.trim().to_owned()),
        _ => None,
    };
    tokens.filter_map(words).collect()
}

pub fn parse(text: &str) -> Result<Node, SyntaxError> {
    node_from(&syntax_tree(text)?, 0)
}

fn node_from(value: &ast::Value, depth: usize) -> Result<Node, SyntaxError> {
    let fail = |message: String| SyntaxError {
        message,
        offset: value.start(),
    };
    if depth > limits::JSON_DEPTH {
        return Err(fail(format!(
            "Nested more than {} levels deep",
            limits::JSON_DEPTH
        )));
    }
    Ok(Node::new(match value {
        ast::Value::NullKeyword(_) => Shape::Null,
        ast::Value::BooleanLit(literal) => Shape::Bool(literal.value),
        ast::Value::StringLit(literal) => Shape::Text(literal.value.to_string()),
        ast::Value::NumberLit(literal) => Shape::Number(
            literal
                .value
                .parse()
                .map_err(|_| fail(format!("{} is not a usable number", literal.value)))?,
        ),
        ast::Value::Array(array) if array.elements.len() > limits::JSON_ITEMS => {
            return Err(fail(format!(
                "A list has more than the limit of {} items",
                limits::JSON_ITEMS
            )));
        }
        ast::Value::Array(array) => Shape::List(
            array
                .elements
                .iter()
                .map(|item| node_from(item, depth + 1))
                .collect::<Result<_, _>>()?,
        ),
        ast::Value::Object(object) => Shape::Object(
            (object.properties.iter())
                .map(|entry| {
                    Ok((
                        entry.name.as_str().to_owned(),
                        node_from(&entry.value, depth + 1)?,
                    ))
                })
                .collect::<Result<_, _>>()?,
        ),
    }))
}

/// The text of the value at `steps`, or of its nearest ancestor that exists.
pub fn range_of<'a>(root: &ast::Value, steps: impl Iterator<Item = &'a Step>) -> Range<usize> {
    let mut value = root;
    for step in steps {
        let child = match (value, step) {
            (ast::Value::Array(array), Step::Index(index)) => array.elements.get(*index),
            (ast::Value::Object(object), Step::Key(key)) => object
                .properties
                .iter()
                .rev()
                .find(|entry| entry.name.as_str() == key)
                .map(|entry| &entry.value),
            _ => None,
        };
        let Some(child) = child else { break };
        value = child;
    }
    value.start()..value.end()
}

/// Both count from 1; the column counts characters.
pub fn line_and_column(text: &str, offset: usize) -> (usize, usize) {
    let before = &text[..text.floor_char_boundary(offset)];
    let line_start = before.rfind('\n').map_or(0, |at| at + 1);
    (
        before.matches('\n').count() + 1,
        before[line_start..].chars().count() + 1,
    )
}

/// Where byte `offset` of a string's value is written in `literal`, the string with its quotes and escapes.
pub fn offset_in_string(literal: &str, offset: usize) -> usize {
    let mut written = usize::from(literal.starts_with('"'));
    let mut left = offset;
    while let Some(rest) = literal.get(written..) {
        let Some(plain) = rest.find('\\').filter(|plain| *plain < left) else {
            break;
        };
        let unit = (rest[plain..].strip_prefix("\\u"))
            .and_then(|digits| u32::from_str_radix(digits.get(..4)?, 16).ok());
        // Each half of a surrogate pair stands for two of its four bytes.
        let (length, value_length) = match unit {
            Some(unit) => (6, char::from_u32(unit).map_or(2, char::len_utf8)),
            None => (2, 1),
        };
        written += plain + length;
        left = left.saturating_sub(plain + value_length);
    }
    literal.floor_char_boundary(written + left)
}
