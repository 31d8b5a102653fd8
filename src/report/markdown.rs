//! Markdown in which users' text stays text.

/// Where a piece of text stands, which decides what Markdown could make of it.
#[derive(Clone, Copy, PartialEq)]
pub enum Setting {
    Start,
    /// Later in a line.
    Line,
    Cell,
}

/// A bar ends a table's cell even inside a code span.
pub fn code_in(setting: Setting, text: &str) -> String {
    match setting {
        Setting::Cell => code(text).replace('|', "\\|"),
        _ => code(text),
    }
}

/// Text that stays text. A word that a forge would turn into a link or a mention goes in a code span.
pub fn plain_in(setting: Setting, text: &str) -> String {
    let word = |(position, word): (usize, &str)| {
        let opens_block = (position, setting) == (0, Setting::Start)
            && word.starts_with(|c: char| !c.is_alphabetic());
        if opens_block || word.contains(['@', '#']) || word.contains("://") || word.contains("www.")
        {
            let bare = Some(word.trim_end_matches(['.', ',']))
                .filter(|bare| !bare.is_empty())
                .unwrap_or(word);
            return code_in(setting, bare) + &word[bare.len()..];
        }
        word.chars()
            .flat_map(|c| {
                "\\`*_[]<>|~&!$"
                    .contains(c)
                    .then_some('\\')
                    .into_iter()
                    .chain([c])
            })
            .collect()
    };
    text.split(|c: char| c.is_whitespace() || c.is_control())
        .filter(|word| !word.is_empty())
        .enumerate()
        .map(word)
        .collect::<Vec<_>>()
        .join(" ")
}

pub fn code(text: &str) -> String {
    let text = text.replace(char::is_control, " ");
    let fence = "`".repeat(text.split(|c| c != '`').map(str::len).max().unwrap_or(0) + 1);
    if fence.len() > 1 || text.is_empty() {
        format!("{fence} {text} {fence}")
    } else {
        format!("`{text}`")
    }
}
