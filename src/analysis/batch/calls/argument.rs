//! What a client would send for a cell.

use std::sync::LazyLock;

use regex::Regex;

use super::packed::{Form, Shown};
use crate::document::Json;
use crate::engine::coerce::{Kind, Param, number_json};

/// How a file writes its plain numbers.
#[derive(Clone, Copy, Debug, Default, PartialEq)]
pub enum Decimals {
    #[default]
    Points,
    /// It is separated by semicolons, but no cell so far shows a decimal comma.
    Either,
    Commas,
}

/// `12,5`, `1.234,5` and `1 234`.
static CONTINENTAL: LazyLock<Regex> = LazyLock::new(|| {
    Regex::new(r"^-?([0-9]+,[0-9]+|[1-9][0-9]{0,2}([. \u{a0}\u{202f}][0-9]{3})+(,[0-9]+)?)$")
        .expect("a valid pattern")
});

/// `1,234` and `1.234`, which are thousands in one country and fractions in the next.
fn is_ambiguous(text: &str) -> bool {
    let digits = text.trim_start_matches('-');
    digits
        .split_once([',', '.'])
        .is_some_and(|(whole, rest)| whole.len() <= 3 && !whole.starts_with('0') && rest.len() == 3)
}

pub fn shows_decimal_comma(text: &str) -> bool {
    text.contains(',') && CONTINENTAL.is_match(text) && !is_ambiguous(text)
}

/// Nothing for a number that could be read in two ways.
pub fn as_sent(cell: Shown, param: &Param, decimals: Decimals) -> Option<Json> {
    Some(match (cell.form, param.kind, cell.number()) {
        (Form::Percent, Kind::Percent, Some(fraction)) => param.spell(fraction),
        (Form::Percent, Kind::Money, _) | (Form::Money, Kind::Percent, _) => cell.text.into(),
        (_, kind, Some(number)) if kind.is_numeric() => number_json(number),
        (_, kind, _) if !kind.is_numeric() => plain(cell.text, param),
        _ if decimals == Decimals::Points || !CONTINENTAL.is_match(cell.text) => {
            plain(cell.text, param)
        }
        _ if !is_ambiguous(cell.text) => {
            let digits = cell.text.replace(['.', ' ', '\u{a0}', '\u{202f}'], "");
            plain(&digits.replace(',', "."), param)
        }
        // Money seldom has three decimal places.
        (_, Kind::Money, _) if cell.text.contains('.') => return None,
        _ if decimals == Decimals::Commas => return None,
        _ => plain(cell.text, param),
    })
}

/// Most cells are plainly no JSON, and are spared the attempt to parse them.
fn plain(text: &str, param: &Param) -> Json {
    let may_be_number = param.kind.is_numeric()
        && (text.bytes()).all(|byte| byte.is_ascii_digit() || b"+-.eE".contains(&byte));
    if may_be_number || param.kind == Kind::Boolean {
        param.as_sent(text)
    } else {
        text.into()
    }
}
