//! Small helpers for names and lists in sentences.

/// The known name that `name` is most likely a slip for.
pub fn closest<'a>(name: &str, known: impl IntoIterator<Item = &'a str>) -> Option<&'a str> {
    let name = name.trim().to_lowercase();
    let distances = known
        .into_iter()
        .map(|other| (strsim::osa_distance(&name, &other.to_lowercase()), other));
    distances
        .filter(|(distance, _)| *distance <= name.chars().count().div_ceil(4).min(3))
        .min()
        .map(|(_, other)| other)
}

/// "a", "a and b", "a, b and c"; past five names, the rest are counted.
pub fn list_of<S: AsRef<str>>(names: impl IntoIterator<Item = S>, conjunction: &str) -> String {
    let mut names: Vec<String> = names
        .into_iter()
        .map(|name| name.as_ref().to_owned())
        .collect();
    if names.len() > 6 {
        let rest = names.split_off(5).len();
        names.push(format!("{rest} more"));
    }
    match names.split_last() {
        Some((last, rest)) if !rest.is_empty() => {
            format!("{} {conjunction} {last}", rest.join(", "))
        }
        _ => names.concat(),
    }
}

/// `text` with its line breaks spelled out, so that a name cannot pose as a line of a report.
pub fn one_line(text: &str) -> String {
    text.replace('\n', "\\n")
}

/// "1 rule", "2 rules".
pub fn count_of(count: usize, noun: &str) -> String {
    format!("{count} {noun}{}", if count == 1 { "" } else { "s" })
}

/// `stem`, or else `stem` with the first number from 2 that makes it free.
pub fn unused_name(stem: &str, separator: &str, is_taken: impl Fn(&str) -> bool) -> String {
    let numbered = (2..).map(|number: usize| format!("{stem}{separator}{number}"));
    [stem.to_owned()]
        .into_iter()
        .chain(numbered)
        .find(|name| !is_taken(name))
        .unwrap_or_default()
}

/// The innermost error says what happened; the outer ones say only where, and may quote a url with a password.
pub fn root_cause(error: &(dyn std::error::Error + 'static)) -> String {
    let innermost = std::iter::successors(Some(error), |error| error.source())
        .last()
        .unwrap_or(error);
    crate::engine::sandbox::guard::redact(&innermost.to_string())
}
