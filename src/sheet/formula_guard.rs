//! Keeps text from being run as a formula when a spreadsheet opens it, by a leading apostrophe.

use std::borrow::Cow;

pub fn guarded(text: &str) -> Cow<'_, str> {
    if needs_guard(text) {
        format!("'{text}").into()
    } else {
        text.into()
    }
}

/// The text that `guarded` was given.
pub fn unguarded(text: &str) -> &str {
    (text.strip_prefix('\'').filter(|rest| needs_guard(rest))).unwrap_or(text)
}

/// Text that looks guarded is guarded again, so that the guard can be told from the text.
fn needs_guard(text: &str) -> bool {
    let bare = text.trim_start_matches(|c: char| c == '\'' || c.is_whitespace());
    match bare.strip_prefix(['-', '+']) {
        Some(rest) => !rest.chars().all(|c| c.is_ascii_digit() || c == '.'),
        None => bare.starts_with(['=', '@']),
    }
}
