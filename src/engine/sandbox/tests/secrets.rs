//! Secrets in urls are hidden wherever a run is shown, and other text is left alone.

use proptest::prelude::*;
use serde_json::json;

use crate::engine::sandbox::reply::curl_command;
use crate::secrets::{redact, without_secrets};
use crate::testing::seeded;
use crate::testing::{call, run, workspace};

#[test]
fn passwords_in_urls_are_hidden() {
    for password in [
        "s3cret", "p@ss", "a/b", "1x/y", "a\"b", "a/b?c", "a#1", "a b", "12/34", "1234/ab", "8080",
    ] {
        assert_eq!(
            redact(&format!("see https://erp:{password}@example.com/hook")),
            "see https://erp:***@example.com/hook"
        );
    }
}

#[test]
fn each_kind_of_secret_is_hidden_or_taken_out() {
    for (url, hidden, clean) in [
        ("https://T0KEN@h/a", "https://***@h/a", "https://h/a"),
        ("https://T0KEN:@h", "https://***:@h", "https://h"),
        ("https://u:12/34@h", "https://u:***@h", "https://h"),
        ("https://a@b.com:pw@h", "https://a@b.com:***@h", "https://h"),
        ("https://h?token=a", "https://h?token=***", "https://h"),
        (
            "https://h?API_KEY=a&x=1",
            "https://h?API_KEY=***&x=1",
            "https://h?x=1",
        ),
        (
            "https://h?x=1&sig=a%2F#top",
            "https://h?x=1&sig=***#top",
            "https://h?x=1#top",
        ),
        (
            "https://h#access_token=a",
            "https://h#access_token=***",
            "https://h",
        ),
        (
            "https://h?api%5Fkey=a",
            "https://h?api%5Fkey=***",
            "https://h",
        ),
        (
            "https://h?code=0123456789abcdef",
            "https://h?code=***",
            "https://h",
        ),
        (
            "http://u:p@h?key=a&secret=b",
            "http://u:***@h?key=***&secret=***",
            "http://h",
        ),
    ] {
        assert_eq!((&*redact(url), &*without_secrets(url)), (hidden, clean));
    }
}

#[test]
fn the_text_around_a_secret_stays() {
    for text in [
        "It calls https://h?token=SECRET. Then (https://SECRET@h?key=SECRET), twice",
        r#"{"url":"https:\/\/u:SECRET@h\/?token=SECRET","to":"a@b.com"}"#,
        "['https://h?a=1&amp;token=SECRET', 'x']",
        "https://h?next=https://i/?token=SECRET",
    ] {
        assert_eq!(redact(text), text.replace("SECRET", "***"));
    }
}

#[test]
fn ordinary_text_is_left_alone() {
    for plain in [
        "http://example.com:80/users/@me",
        "http://erp:8080/users/a@b.com",
        "http://127.0.0.1:9/a@b",
        "https://example.com:8443?to=a@b.com",
        "https://example.com?x=a:b@c",
        "https://example.com/?format=json&sort_key=name&code=US&author=me&token=",
        "Open http://erp:8080 or write to a@b.com",
        "https://example.com: write to a@b.com",
        "mailto:a@b.com ssh://git@example.com/repo",
        r#"{"url":"http://erp:81","to":"a@b.com"}"#,
        r#"{"url":"http://erp","to":"a@b.com"}"#,
    ] {
        assert_eq!((&*redact(plain), &*without_secrets(plain)), (plain, plain));
    }
}

#[test]
fn nothing_that_shows_a_run_shows_a_secret() {
    for url in [
        "https://s3cr3t@example.com/?token=s3cr3t",
        "https://u:12/s3cr3t@example.com/",
        "http://u:s3cr3t@127.0.0.1/?api_key=s3cr3t",
        "https://u:s3cr3t@example.com:x/",
        "ftp://u:s3cr3t@example.com/",
    ] {
        let action = json!({"name": "Act", "params": [{"name": "total", "kind": "money"}], "handler": {"kind": "webhook", "url": url}});
        let workspace = workspace(json!({"actions": {"actions": [action]}}));
        let misread = call("Act", json!({"total": format!("$1 or 2, see {url}")}));
        let invalid = call("Act", json!({"total": url}));
        let shown = [
            run(&workspace, &misread)
                .result_line(&misread, "w")
                .to_string(),
            run(&workspace, &invalid).headline(&invalid),
            curl_command(&misread, 9621, "w"),
        ];
        assert!(!shown.concat().contains("s3cr3t"), "{shown:?}");
    }
}

proptest! {
    #![proptest_config(seeded(2000))]

    #[test]
    fn hiding_twice_changes_nothing_more(text in r#"(https://|\?token=|&key=|&x=|u:|80|é|[a@:/ ".,#]){0,12}"#) {
        let hidden = redact(&text);
        prop_assert_eq!(redact(&hidden), hidden);
        let clean = without_secrets(&text);
        prop_assert_eq!(redact(&clean), clean);
    }
}
