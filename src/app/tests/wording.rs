//! Which words the window could show. A check that words are absent would pass for ever once they were reworded,
//! so it may name only these.

use std::cell::RefCell;
use std::collections::HashSet;
use std::path::Path;
use std::sync::LazyLock;

use regex::Regex;

use super::driver::Window;
use crate::document::{DocKind, Documents};

thread_local! {
    /// By any window of this test, each of which has a thread to itself.
    static SEEN: RefCell<HashSet<String>> = RefCell::default();
}

/// Every string literal of the product. Comments and tests are left out.
static LITERALS: LazyLock<Vec<String>> = LazyLock::new(|| {
    let token = Regex::new(r##"(?s)//[^\n]*|'\\?"'|r#".*?"#|"((?:[^"\\]|\\.)*)""##).unwrap();
    let sources = sources_in(&Path::new(env!("CARGO_MANIFEST_DIR")).join("src"));
    let products = sources.iter().flat_map(|it| it.split("mod tests {").next());
    let tokens = products.flat_map(|source| token.captures_iter(source));
    tokens
        .filter_map(|token| Some(unescaped(token.get(1)?.as_str())))
        .collect()
});

fn unescaped(literal: &str) -> String {
    static ESCAPE: LazyLock<Regex> = LazyLock::new(|| Regex::new(r"\\u\{(\w+)\}").unwrap());
    let character = |escape: &regex::Captures| {
        let code = u32::from_str_radix(&escape[1], 16).ok();
        String::from_iter(code.and_then(char::from_u32))
    };
    ESCAPE.replace_all(literal, character).into()
}

fn sources_in(path: &Path) -> Vec<String> {
    let stem = path.file_stem().unwrap();
    if stem == "tests" || stem == "testing" {
        return Vec::new();
    }
    match path.read_dir() {
        Ok(entries) => entries
            .flat_map(|it| sources_in(&it.unwrap().path()))
            .collect(),
        Err(_) => vec![std::fs::read_to_string(path).unwrap()],
    }
}

pub fn note_seen(texts: impl Iterator<Item = String>) {
    SEEN.with_borrow_mut(|seen| seen.extend(texts));
}

pub fn can_be_shown(words: &str, workspace: &Documents) -> bool {
    let mut files = DocKind::ALL
        .iter()
        .filter_map(|kind| workspace[*kind].text());
    SEEN.with_borrow(|seen| seen.iter().any(|text| text.contains(words)))
        || files.any(|text| text.contains(words))
        || LITERALS
            .iter()
            .any(|text| text.contains(words) || fills(words, text))
}

/// Whether the words are a message with one blank, such as "Run as {role}", filled in.
fn fills(words: &str, message: &str) -> bool {
    // Fewer fixed letters, as in "The {name}", would fit almost any words.
    const FEWEST: usize = 7;
    let Some((before, rest)) = message.split_once('{') else {
        return false;
    };
    let after = rest.split_once('}').map_or(rest, |(_, after)| after);
    before.len() + after.len() >= FEWEST && words.starts_with(before) && words.ends_with(after)
}

#[test]
#[should_panic(expected = "is not in the product's messages")]
fn a_check_for_a_message_that_was_reworded_fails() {
    Window::on_sample_folder().expect_no("Bring back unsaved edits?");
}
