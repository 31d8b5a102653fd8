//! Finds the secrets in urls, to hide or remove them. It works on text, so a malformed url is covered too.

use std::net::Ipv4Addr;
use std::ops::Range;
use std::sync::LazyLock;

use percent_encoding::percent_decode_str;
use regex::Regex;

const MASK: &str = "***";
/// How far past `://` an `@` is looked for, which keeps the work on a long line linear.
const REACH: usize = 4096;

/// Query keys that name a secret, without case or punctuation.
const SECRET_KEYS: [&str; 9] = [
    "key",
    "sig",
    "auth",
    "authorization",
    "bearer",
    "jwt",
    "pass",
    "pw",
    "pwd",
];
const SECRET_KEY_ENDINGS: [&str; 14] = [
    "token",
    "secret",
    "password",
    "passwd",
    "passphrase",
    "signature",
    "credential",
    "credentials",
    "apikey",
    "accesskey",
    "authkey",
    "privatekey",
    "secretkey",
    "subscriptionkey",
];
/// `sort_key=name` and `code=US` are ordinary; under such keys only a value this long is a secret.
const LONG_VALUE: usize = 16;

struct Secret {
    hidden: Range<usize>,
    /// What must go for the url to be sound without it.
    whole: Range<usize>,
}

/// `text` with the password, token user and secret query values of every url in it hidden.
pub fn redact(text: &str) -> String {
    let mask = |text: &str, secrets: Vec<Secret>| {
        replace(text, secrets.into_iter().map(|it| it.hidden), MASK)
    };
    let text = mask(text, logins(text));
    mask(&text, query_secrets(&text))
}

/// `url` with all that `redact` would hide taken out.
pub fn without_secrets(url: &str) -> String {
    let mut url = url.to_owned();
    while let Some(secret) = logins(&url).pop().or_else(|| query_secrets(&url).pop()) {
        url.replace_range(secret.whole, "");
    }
    url
}

/// The ranges are in rising order. One that starts inside the one before is covered by it.
fn replace(text: &str, ranges: impl Iterator<Item = Range<usize>>, with: &str) -> String {
    let (mut out, mut done) = (String::with_capacity(text.len()), 0);
    for range in ranges {
        if range.start >= done {
            out.extend([&text[done..range.start], with]);
        }
        done = done.max(range.end);
    }
    out + &text[done..]
}

fn pattern(pattern: &str) -> Regex {
    Regex::new(pattern).expect("a valid pattern")
}

/// Each `user:password@` and `TOKEN@`.
fn logins(text: &str) -> Vec<Secret> {
    // JSON may escape the slashes.
    static START: LazyLock<Regex> = LazyLock::new(|| pattern(r":(?:\\?/){2}"));
    if !text.contains('@') {
        return Vec::new();
    }
    let login = |start: regex::Match| {
        let at = start.end();
        let rest = &text[at..text.floor_char_boundary(at + REACH)];
        // The `git` of `ssh://git@host` is only a name.
        let may_be_token = !text[..start.start()].ends_with("ssh");
        let (hidden, end) = password(rest).or_else(|| token(rest).filter(|_| may_be_token))?;
        Some(Secret {
            hidden: at + hidden.start..at + hidden.end,
            whole: at..at + end + 1,
        })
    };
    START.find_iter(text).filter_map(login).collect()
}

/// A user with no password, and the place of its `@`.
fn token(rest: &str) -> Option<(Range<usize>, usize)> {
    static TOKEN: LazyLock<Regex> = LazyLock::new(|| pattern(r"^([\w.~%+=$!*{}|@-]+):?@"));
    let found = TOKEN.captures(rest)?;
    Some((found.get(1)?.range(), found.get(0)?.end() - 1))
}

/// The password after `user:`, and the place of its `@`. People paste passwords without escaping them.
fn password(rest: &str) -> Option<(Range<usize>, usize)> {
    static USER: LazyLock<Regex> = LazyLock::new(|| pattern(r#"^[^/?#:\s"\[,]*:"#));
    /// The end of a line, or of a quoted text in a list or object.
    static END: LazyLock<Regex> = LazyLock::new(|| pattern(r#"[\r\n]|["'][,:}\]\s]"#));
    /// Up to the last `@` before the host; else one word with slashes in it; else words without.
    static PASSWORD: LazyLock<Regex> =
        LazyLock::new(|| pattern(r#"^(?:[^/?#\s]*|[^@\s]+(?:@[^/?#\s]*)?|[^/?#\s][^/?#"@]*)@"#));
    let start = USER.find(rest)?.end();
    let tail = &rest[start..];
    let tail = &tail[..END.find(tail).map_or(tail.len(), |end| end.start())];
    let password = &tail[..PASSWORD.find(tail)?.end() - 1];
    let end = start + password.len();
    (!password.is_empty() && !is_port_and_more(&rest[..start - 1], password))
        .then_some((start..end, end))
}

/// Tells `example.com:80/users/@me` from `user:12/34@host`, given the text on each side of the colon, up to the `@`.
fn is_port_and_more(name: &str, after: &str) -> bool {
    let more = after.trim_start_matches(|c: char| c.is_ascii_digit());
    let Ok(port) = after[..after.len() - more.len()].parse::<u16>() else {
        return false;
    };
    let is_surely_host = name.eq_ignore_ascii_case("localhost") || name.parse::<Ipv4Addr>().is_ok();
    let reads_as_url = more.ends_with('/')
        || more.matches('/').count() > 1
        || more.contains(char::is_whitespace)
        || more.contains('?') && more.contains('=');
    let ends_port = more.starts_with(['/', '?', '#', '\\', ',']) || more.contains(' ');
    ends_port && (is_surely_host || port >= 80 && (name.contains('.') || reads_as_url))
}

/// Each `token=…` and the like in a query or fragment.
fn query_secrets(text: &str) -> Vec<Secret> {
    static KEY: LazyLock<Regex> =
        LazyLock::new(|| pattern(r"(?:&amp;|\\u0026|[?&#])([\w.%\[\]-]+)="));
    static VALUE: LazyLock<Regex> = LazyLock::new(|| pattern(r#"^(?:[^&#\s"'`\\<>]|'\w|\\/)+"#));
    // Most texts have no query, and compiling the pattern takes longer than reading a small workspace.
    if !text.contains(['?', '&', '#', '\\']) {
        return Vec::new();
    }
    let mut done = 0;
    let secret = |found: regex::Captures| {
        let (lead, key) = (found.get(0)?, found.get(1)?);
        let shortest = shortest_secret(key.as_str()).filter(|_| lead.start() >= done)?;
        let value = VALUE.find(&text[lead.end()..])?.as_str();
        // What closes the sentence or bracket around a url is not part of it.
        let hidden = value.trim_end_matches(['.', ',', ';', ':', ')', ']', '}']);
        if hidden.len() < shortest {
            return None;
        }
        done = lead.end() + value.len();
        let is_followed = text[done..].starts_with('&');
        Some(Secret {
            hidden: lead.end()..lead.end() + hidden.len(),
            whole: if is_followed {
                key.start()..done + 1
            } else {
                lead.start()..done
            },
        })
    };
    KEY.captures_iter(text).filter_map(secret).collect()
}

/// How long a value must be to count as a secret under this key, if any can.
fn shortest_secret(key: &str) -> Option<usize> {
    let key = percent_decode_str(key).decode_utf8_lossy().to_lowercase();
    let key = key.replace(|c: char| !c.is_alphabetic(), "");
    let ends_with = |endings: &[&str]| endings.iter().any(|ending| key.ends_with(ending));
    if SECRET_KEYS.contains(&key.as_str()) || ends_with(&SECRET_KEY_ENDINGS) {
        Some(1)
    } else {
        (key == "code" || ends_with(&["key"])).then_some(LONG_VALUE)
    }
}
