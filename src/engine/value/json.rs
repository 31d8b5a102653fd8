//! JSON as Python reads and writes it, which allows a bare `NaN`, `Infinity` or `-Infinity`.
//!
//! `Json` has no such numbers, so each is kept as an object with one key, a character that Unicode never assigns.

use std::sync::LazyLock;

use regex::{Captures, Regex};
use serde::de::DeserializeOwned;

use crate::document::Json;

const NOT_FINITE: &str = "\u{fdd3}";

/// Any float, finite or not.
pub fn number(value: f64) -> Json {
    let word = match value {
        _ if value.is_finite() => return value.into(),
        f64::INFINITY => "Infinity",
        f64::NEG_INFINITY => "-Infinity",
        _ => "NaN",
    };
    serde_json::json!({NOT_FINITE: word})
}

pub fn as_number(json: &Json) -> Option<f64> {
    json.as_f64().or_else(|| bare_word(json)?.parse().ok())
}

fn bare_word(json: &Json) -> Option<&str> {
    json.get(NOT_FINITE)?.as_str()
}

/// Whether every reader of JSON takes it.
pub fn is_standard(json: &Json) -> bool {
    match json {
        Json::Array(items) => items.iter().all(is_standard),
        Json::Object(map) => bare_word(json).is_none() && map.values().all(is_standard),
        _ => true,
    }
}

/// Python's `json.loads`. It reads `1e999` as infinite too.
pub fn parse<T: DeserializeOwned>(text: &str) -> serde_json::Result<T> {
    static TOKEN: LazyLock<Regex> = LazyLock::new(|| {
        let pattern = r#""(?:[^"\\]|\\.)*"|NaN|-?Infinity|-?[0-9]+(?:\.[0-9]+)?[eE]\+?[0-9]+"#;
        Regex::new(pattern).expect("a valid pattern")
    });
    let standard = TOKEN.replace_all(text, |token: &Captures| match token[0].parse::<f64>() {
        Ok(value) if !value.is_finite() => number(value).to_string(),
        _ => token[0].to_owned(),
    });
    serde_json::from_str(&standard)
}

/// Python's `json.dumps`, without its spaces.
pub fn to_text(json: &Json) -> String {
    if let Some(word) = bare_word(json) {
        return word.into();
    }
    match json {
        Json::Array(items) => format!("[{}]", Vec::from_iter(items.iter().map(to_text)).join(",")),
        Json::Object(map) => {
            let entry = |(key, value): (&String, &Json)| {
                format!("{}:{}", Json::from(key.as_str()), to_text(value))
            };
            format!("{{{}}}", Vec::from_iter(map.iter().map(entry)).join(","))
        }
        _ => json.to_string(),
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn bare_words_are_numbers_and_quoted_ones_stay_text() {
        let text = r#"{"a":NaN,"b":[-Infinity,1.5],"c":"NaN \" Infinity"}"#;
        let json: Json = parse(text).unwrap();
        assert!(as_number(&json["a"]).unwrap().is_nan());
        assert_eq!(as_number(&json["b"][0]), Some(f64::NEG_INFINITY));
        assert_eq!(json["c"], "NaN \" Infinity");
        assert!(!is_standard(&json) && is_standard(&json["c"]));
        assert_eq!(to_text(&json), text);
        assert_eq!(as_number(&parse("1e999").unwrap()), Some(f64::INFINITY));
        assert!(parse::<Json>("nan").is_err());
    }
}
