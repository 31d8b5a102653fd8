//! A url is shown as its scheme and host wherever a run is shown, and other text is left alone.

use proptest::prelude::*;
use serde_json::json;

use crate::secrets::{MaskedLine, mask_url, redact, redact_field};
use crate::testing::{call, run, seeded, workspace};

#[test]
fn only_the_scheme_and_host_are_shown() {
    for (url, start) in [
        ("https://h.com/services/T1/B2/s3cr3t", "https://h.com/…"),
        ("https://h.com:8443?x=s3cr3t", "https://h.com:8443/…"),
        ("https://s3cr3t@h.com", "https://h.com/…"),
        ("https://a@b.com:s3 cr3t@h.com/", "https://h.com/…"),
        ("https://u:12/34@h.com", "https://u/…"),
        ("https://u:12s3/cr3t@h.com", "https://u/…"),
        ("http://[::1]:81/s3cr3t", "http://[::1]:81/…"),
        ("h.com/s3cr3t", "…"),
    ] {
        let masked = mask_url(url);
        assert_eq!(&masked[..masked.len() - 6], start);
        assert_ne!(masked, mask_url(&format!("{url}x")));
    }
}

#[test]
fn the_text_around_a_url_stays() {
    let url = "https://u:pw@h/a?b=c";
    for text in ["It calls URL. Then (URL), twice", r#"['URL', "URL"]"#] {
        let masked = text.replace("URL", &mask_url(url));
        assert_eq!(redact(&text.replace("URL", url)), masked);
    }
    assert_eq!(redact(&url.replace('/', r"\/")), mask_url(url));
    let plain = "Open https://h.com/, http://erp:81 or http://localhost:11434/v1. It starts with http:// or a@b.com";
    assert_eq!(redact(plain), plain);
}

#[test]
fn a_urls_own_value_is_masked_however_malformed() {
    for url in ["h.com/s3cr3t", "https://h.com/a \"b s3cr3t"] {
        let masked = json!({"handler": {"url": mask_url(url)}, "name": "a/b"});
        let action = json!({"handler": {"url": url}, "name": "a/b"});
        assert_eq!(redact_field("", &action), masked);
        assert!(
            !MaskedLine::of(&action.to_string())
                .text()
                .contains("s3cr3t")
        );
    }
}

#[test]
fn nothing_that_shows_a_run_shows_a_secret() {
    for url in [
        "https://example.com/services/s3cr3t",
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
        ];
        assert!(!shown.concat().contains("s3cr3t"), "{shown:?}");
    }
}

proptest! {
    #![proptest_config(seeded(2000))]

    #[test]
    fn masking_hides_the_rest_and_stays_as_it_is(rest in r#"(https://|\?k=|u:|80|é|[a@:/ ".,#]){0,12}"#) {
        let masked = mask_url(&format!("https://h/{rest}s3cr3t{rest}"));
        prop_assert!(masked.starts_with("https://h/…") && !masked.contains("s3cr3t"));
        prop_assert_eq!(&redact(&masked), &masked);
        prop_assert_eq!(&mask_url(&masked), &masked);
    }
}
