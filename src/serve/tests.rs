//! The local API against the recorded one, and the guards on what it takes and sends.

use std::time::Duration;

use serde_json::json;

use super::host::Host;
use super::*;
use crate::document::{DocKind, Json};
use crate::engine::summary;
use crate::engine::workspace::Webhook;
use crate::remote::model::Hub;
use crate::remote::{Client, Credentials};
use crate::testing::{Listener, http, recordings};

pub struct Served {
    pub url: String,
    pub folder: tempfile::TempDir,
    _server: Server,
}

pub fn serve_empty_folder() -> Served {
    let folder = tempfile::tempdir().unwrap();
    let hub = Hub {
        cache: folder.path().join("no-cache"),
        endpoint: String::new(),
    };
    let server = Server::start(Host::for_path(folder.path(), true, None, hub).unwrap(), 0).unwrap();
    Served {
        url: format!("http://127.0.0.1:{}", server.port),
        folder,
        _server: server,
    }
}

pub fn client(url: &str) -> Client {
    Client::connect(url, Credentials::ApiKey("k3y".into()), Client::PATIENCE).unwrap()
}

pub fn contains(actual: &Json, expected: &Json) -> bool {
    match (actual, expected) {
        (_, Json::Object(map)) => map
            .iter()
            .all(|(key, value)| actual.get(key).is_some_and(|own| contains(own, value))),
        (Json::Array(own), Json::Array(items)) => {
            own.len() == items.len() && own.iter().zip(items).all(|(own, item)| contains(own, item))
        }
        (Json::Number(a), Json::Number(b)) => {
            (a.as_f64().unwrap() - b.as_f64().unwrap()).abs() < 1e-6
        }
        _ => actual == expected,
    }
}

#[test]
fn the_api_answers_as_recorded_and_the_client_reads_the_recorded_replies() {
    let http_client = crate::testing::http_client();
    let mut documents_read = 0;
    for case in ["api", "api-extra"].into_iter().flat_map(recordings) {
        let served = serve_empty_folder();
        let hook = Listener::start(|request| {
            http(
                request.split(['/', ' ']).nth(2).unwrap().parse().unwrap(),
                "",
            )
        });
        let port = format!(":{}/", hook.url.rsplit(':').next().unwrap());
        for step in case["http"].as_array().unwrap() {
            let (request, expect) = (&step["request"], &step["expect"]);
            let (path, sent_before) = (request["path"].as_str().unwrap(), hook.requests().len());
            let body = request["raw"].as_str().map_or_else(
                || request["body"].to_string().replace(":9/", &port),
                str::to_owned,
            );
            let built = http_client.request(
                request["method"].as_str().unwrap().parse().unwrap(),
                format!("{}{path}", served.url),
            );
            let reply = built
                .header("LIGHTRAG-WORKSPACE", request["workspace"].as_str().unwrap())
                .body(body)
                .send()
                .unwrap();
            assert_eq!(reply.status().as_u16(), expect["status"], "{request}");
            let body: Json =
                serde_json::from_str(&reply.text().unwrap().replace(&port, ":9/")).unwrap();
            assert!(
                expect
                    .get("body")
                    .is_none_or(|expected| expected.is_null() || contains(&body, expected)),
                "{request}: {body}"
            );
            assert_eq!(
                hook.requests().len() - sent_before,
                expect["webhooks"].as_array().map_or(0, Vec::len),
                "{request}"
            );
            if let Some(kind) =
                DocKind::named(&path[1..]).filter(|_| expect["body"].get("exists").is_some())
            {
                let read = |reply: &Json| {
                    summary::document_in(kind, reply).unwrap().map(|json| {
                        summary::visible(
                            &crate::testing::workspace(json!({kind.name(): json})),
                            kind,
                        )
                        .unwrap()
                    })
                };
                assert_eq!(read(&expect["body"]), read(&body), "{request}");
                documents_read += usize::from(read(&body).is_some());
            }
        }
    }
    assert!(documents_read > 10);
}

/// The status and body of one request's reply.
fn ask(served: &Served, method: &str, path: &str, body: Json) -> (u16, Json) {
    let client = crate::testing::http_client();
    let request = client.request(method.parse().unwrap(), format!("{}{path}", served.url));
    let reply = request.json(&body).send().unwrap();
    (reply.status().as_u16(), reply.json().unwrap())
}

#[test]
fn a_workspace_made_by_name_is_listed() {
    let served = serve_empty_folder();
    let statuses = ["/workspaces/new", "/workspaces/not-a-name", "/health"]
        .map(|path| ask(&served, "POST", path, json!({})).0);
    assert_eq!(statuses, [200, 400, 405]);
    assert_eq!(
        ask(&served, "GET", "/workspaces", json!({})).1,
        json!({"workspaces": ["new"]})
    );
    assert_eq!(
        ask(&served, "GET", "/health", json!({})).1["status"],
        "healthy"
    );
}

#[test]
fn only_the_catalog_routes_show_a_webhook_secret() {
    let (served, hook) = (
        serve_empty_folder(),
        Listener::start(|_| b"not HTTP".into()),
    );
    let url = format!("{}/?token=s3cr3t", hook.url);
    let action =
        json!({"name": "A", "handler": {"kind": "webhook", "url": url, "allow_internal": true}});
    ask(
        &served,
        "POST",
        "/actions",
        json!({"catalog": {"actions": [action]}}),
    );
    assert_eq!(
        ask(&served, "GET", "/actions/A", json!({})).1["handler"]["url"],
        url
    );
    let (_, reply) = ask(
        &served,
        "POST",
        "/actions/invoke",
        json!({"action": "A", "object_ref": "O"}),
    );
    assert!(hook.requests()[0].starts_with("POST /?token=s3cr3t "));
    assert!(
        reply["handler"]["error"].is_string() && !reply.to_string().contains("s3cr3t"),
        "{reply}"
    );
}

#[test]
fn a_web_page_cannot_call_the_api() {
    let served = serve_empty_folder();
    let http_client = crate::testing::http_client();
    let status = |name: &str, value: &str| {
        http_client
            .get(format!("{}/actions", served.url))
            .header(name, value)
            .send()
            .unwrap()
            .status()
            .as_u16()
    };
    for (name, value) in [
        ("Host", "example.com"),
        ("Host", "localhost.example.com:80"),
        ("Origin", "http://localhost:3000"),
        ("Origin", "null"),
        ("Sec-Fetch-Site", "cross-site"),
    ] {
        assert_eq!(status(name, value), 403, "{value}");
    }
    assert_eq!(status("Origin", &served.url), 200);
}

#[test]
fn a_slow_or_blocked_webhook_is_reported() {
    let slow = Listener::start(|_| (std::thread::sleep(Duration::from_secs(3)), http(200, "")).1);
    let send = |allow_internal: bool| {
        webhook::send(
            &Webhook {
                url: slow.url.clone(),
                method: "post".into(),
                allow_internal,
            },
            &json!({}),
            Duration::from_millis(300),
        )
    };
    assert!(
        send(false)["error"]
            .as_str()
            .unwrap()
            .contains("internal address")
            && slow.requests().is_empty()
    );
    assert!(
        send(true)["error"]
            .as_str()
            .unwrap()
            .contains("did not answer")
    );
    let mixed = [
        "93.184.216.34:80".parse().unwrap(),
        "10.0.0.1:80".parse().unwrap(),
    ];
    assert!(
        webhook::check_addresses("h", &mixed, false).is_err()
            && webhook::check_addresses("h", &mixed[..1], false).is_ok()
    );
}

#[test]
fn half_sent_requests_give_way_to_a_whole_one() {
    use std::io::{Read, Write};
    let folder = tempfile::tempdir().unwrap();
    let hub = Hub {
        cache: folder.path().join("no-cache"),
        endpoint: String::new(),
    };
    let host = Host::for_path(folder.path(), false, None, hub).unwrap();
    let server = Server::start_with(host, 0, 2, Duration::from_millis(300)).unwrap();
    let send = |text: &str| {
        let mut stream = std::net::TcpStream::connect(("127.0.0.1", server.port)).unwrap();
        stream
            .set_read_timeout(Some(Duration::from_secs(60)))
            .unwrap();
        stream.write_all(text.as_bytes()).unwrap();
        stream
    };
    let half_a_body =
        |path| format!("POST {path} HTTP/1.1\r\nHost: localhost\r\nContent-Length: 9\r\n\r\n{{");
    let streams = [
        (send(""), ""),
        (send("GET /health HTT"), ""),
        (send(&half_a_body("/actions")), "HTTP/1.1 408"),
        (send(&half_a_body("/mcp")), "HTTP/1.1 408"),
        (
            send("GET /health HTTP/1.1\r\nHost: localhost\r\n\r\n"),
            "HTTP/1.1 200",
        ),
    ];
    for (mut stream, status) in streams.into_iter().rev() {
        let mut reply = String::new();
        stream.read_to_string(&mut reply).unwrap();
        assert_eq!(reply.get(..12).unwrap_or_default(), status);
    }
}
