//! Fetching stored decisions.

use super::*;

const REPLY: &str = r#"{"total_count": 1, "decisions": [{"src_id": "A", "tgt_id": "B", "relation_context": {}}]}"#;

fn fetch(reply: Vec<u8>, workspace: &str) -> (Result<usize, RemoteError>, Vec<String>) {
    let server = Listener::start(move |request| match request {
        _ if request.starts_with("GET /workspaces") => http(200, r#"{"workspaces": ["sales"]}"#),
        _ if request.starts_with("GET /graph/decisions") => reply.clone(),
        _ => http(200, "{}"),
    });
    let key = Credentials::ApiKey("k3y".into());
    let client = Client::connect(&server.url, key, Client::PATIENCE).unwrap();
    let history = client.decisions(workspace, false, &crate::progress::Progress::default());
    (history.map(|it| it.decisions.len()), server.requests())
}

#[test]
fn it_only_reads_and_never_names_a_workspace_that_is_not_listed() {
    let (count, requests) = fetch(http(200, REPLY), "sales");
    assert_eq!(count.unwrap(), 1);
    assert!(requests.iter().all(|request| request.starts_with("GET ")));
    assert!(requests[1].contains("lightrag-workspace: sales") && requests[1].contains("k3y"));

    let (refusal, requests) = fetch(http(200, REPLY), "typo");
    assert!(matches!(refusal, Err(RemoteError::NotListed { .. })));
    assert!(requests.iter().all(|request| !request.contains("typo")));
}

#[test]
fn a_refusal_or_half_a_reply_is_never_an_empty_history() {
    let whole = http(200, REPLY);
    let replies = [
        (http(403, r#"{"detail": "Invalid API Key"}"#), "refused these credentials"),
        (http(200, "<html></html>"), "Cannot read the decisions"),
        (whole[..whole.len() - 9].to_vec(), "Cannot read the decisions"),
    ];
    for (reply, words) in replies {
        let error = fetch(reply, "sales").0.unwrap_err().to_string();
        assert!(error.contains(words), "{error}");
    }
}
