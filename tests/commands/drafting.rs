//! `draft`, against a stand-in for a language model.

use std::io::{Read, Write};
use std::net::TcpListener;

use super::*;

/// Answers every request with this proposal. Gives its address.
fn stand_in(proposal: &Value) -> String {
    let listener = TcpListener::bind("127.0.0.1:0").unwrap();
    let url = format!("http://{}/v1", listener.local_addr().unwrap());
    let body = json!({"choices": [{"message": {"content": proposal.to_string()}}]}).to_string();
    std::thread::spawn(move || {
        for mut stream in listener.incoming().flatten() {
            let mut request = BufReader::new(&stream);
            request.read_until(b'{', &mut Vec::new()).unwrap();
            serde_json::Deserializer::from_reader(b"{".chain(request))
                .into_iter::<Value>()
                .next();
            let head = "HTTP/1.1 200 OK\r\nConnection: close\r\nContent-Length";
            write!(stream, "{head}: {}\r\n\r\n{body}", body.len()).unwrap();
        }
    });
    url
}

fn proposal(cell: &str) -> Value {
    json!({
        "rows": [{"action": "IssueRefund", "when": {"amount": cell}, "outcome": "flag"}],
        "examples": [{"action": "IssueRefund", "with": {"amount": 501, "reason": "Broken"}, "verdict": "flag"}],
    })
}

/// The exit status, all that it printed, and whether any file changed.
fn draft(desk: &Desk, url: &str, flags: &str) -> (i32, String, bool) {
    let files = || {
        ["actions", "rules", "guarantees", "scenarios"]
            .map(|it| desk.read(&format!("ws/{it}.json")))
    };
    let before = files();
    let mut command = desk.command(&format!("draft ws {flags}"));
    command.arg("Refunds over $500 need review");
    let output = command
        .env("OPENAI_BASE_URL", url)
        .env_remove("OPENAI_API_KEY")
        .output()
        .unwrap();
    let printed = String::from_utf8([output.stdout, output.stderr].concat()).unwrap();
    (output.status.code().unwrap(), printed, files() != before)
}

#[test]
fn only_a_proposal_that_passes_its_checks_is_saved_and_only_when_told() {
    let desk = Desk::new();
    let mut false_promise = proposal("> $500");
    false_promise["guarantees"] =
        json!([{"action": "IssueRefund", "when": {"amount": "> $100"}, "never": ["pass"]}]);
    let mut refuses_all = proposal("any");
    refuses_all["rows"][0]["outcome"] = "reject".into();
    refuses_all["examples"][0]["verdict"] = "reject".into();
    let cases = [
        (stand_in(&refuses_all), "--yes", 1, "saved scenario", false),
        (
            stand_in(&json!({"question": "Per day?"})),
            "--yes",
            2,
            "The model asks: Per day?",
            false,
        ),
        (String::new(), "--yes", 2, "install Ollama", false),
        (
            stand_in(&json!({"dsl": "rule"})),
            "--yes",
            2,
            "Nothing was changed",
            false,
        ),
        (
            stand_in(&proposal("> $600")),
            "--yes",
            1,
            "should get FLAG, but gets PASS",
            false,
        ),
        (
            stand_in(&false_promise),
            "--yes --json",
            1,
            "The rows break it",
            false,
        ),
        (
            stand_in(&proposal("> $500")),
            "",
            0,
            "It is sent no webhook url",
            false,
        ),
        (
            stand_in(&proposal("> $500")),
            "--yes --json",
            0,
            "\"saved\":true",
            true,
        ),
    ];
    for (url, flags, status, words, is_saved) in cases {
        let (actual, printed, has_changed) = draft(&desk, &url, flags);
        assert!(printed.contains(words), "{printed}");
        assert_eq!((actual, has_changed), (status, is_saved), "{printed}");
    }
    desk.expect(
        "invoke ws IssueRefund O --arg amount=501 --arg reason=x",
        0,
        "FLAG",
    );
    desk.expect("test ws", 0, "Model-labelled");
}
