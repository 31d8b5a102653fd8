//! `serve`, under load and when it is killed.

use super::*;

#[test]
fn registering_a_catalog_and_invoking_it_flags_against_the_sample() {
    let desk = Desk::new();
    let server = desk.serve("ws");
    let crash = server
        .post(
            "/actions/invoke",
            json!({"action": "BookShipment", "object_ref": "O", "args": {"parcels": [1]}}),
        )
        .unwrap();
    assert!(crash.0 == 500 && crash.1["detail"].as_str().unwrap().contains("crashes"));
    let action = json!({"name": "ApproveOrder", "object_type": "Order", "relation_type": "APPROVED", "params": [{"name": "discount", "kind": "percent", "required": true}]});
    assert_eq!(
        server
            .post(
                "/actions",
                json!({"catalog": {"name": "sales", "actions": [action]}})
            )
            .unwrap()
            .1["version"],
        2
    );
    let (_, reply) = server
        .post(
            "/actions/invoke",
            json!({"action": "ApproveOrder", "actor": "Sarah", "object_ref": "Order#123", "args": {"discount": "20%"}}),
        )
        .unwrap();
    assert_eq!(
        (&reply["outcome"], &reply["audit"]["rule"]),
        (&json!("FLAG"), &json!("large discount review"))
    );
}

#[test]
fn concurrent_saves_lose_no_version_and_one_transition_wins() {
    let desk = Desk::new();
    let server = desk.serve("ws");
    let statuses = at_once(|| server.move_order(1, "confirmed").unwrap());
    assert_eq!(
        [200, 409].map(|status| statuses.iter().filter(|it| **it == status).count()),
        [1, 11]
    );
    let mut versions = at_once(|| {
        server.post("/actions", json!({"catalog": {}})).unwrap().1["version"]
            .as_u64()
            .unwrap()
    });
    versions.sort_unstable();
    assert_eq!(versions, (2..14).collect::<Vec<_>>());
}

#[test]
fn a_kill_during_saves_leaves_whole_files() {
    let desk = Desk::new();
    let mut version = 1;
    for round in 1..=8 {
        let server = desk.serve("ws");
        let catalog = |number: usize| json!({"catalog": {"name": "sales", "actions": [{"name": "A", "description": number.to_string().repeat(20_000)}]}});
        let acknowledged = server.kill_during(round, |number| {
            server
                .post("/actions", catalog(number))
                .is_some_and(|(status, _)| status == 200)
        });
        let on_disk =
            serde_json::from_str::<Value>(&desk.read("ws/actions.json")).unwrap()["version"]
                .as_u64()
                .unwrap();
        assert!(acknowledged >= round && on_disk >= version + acknowledged as u64);
        version = on_disk;
    }
}

#[test]
fn a_kill_under_load_loses_no_acknowledged_transition() {
    let desk = Desk::new();
    let server = desk.serve("ws");
    let acknowledged = server.kill_during(20, |number| {
        server.move_order(number, "confirmed") == Some(200)
    });
    let server = desk.serve("ws");
    assert!(
        acknowledged >= 20
            && (0..acknowledged).all(|number| server.move_order(number, "shipped") == Some(200))
    );
    assert_eq!(desk.read("ws/.gatewright/.gitignore"), "*\n");
}

#[test]
fn a_call_that_would_hang_the_real_server_is_answered_with_504() {
    let desk = Desk::new();
    let server = desk.serve("ws");
    let call = json!({"action": "ApproveOrder", "actor": "Sarah", "object_ref": "Sarah", "args": {"discount": "5%"}});
    let (status, reply) = server.post("/actions/invoke", call).unwrap();
    assert_eq!(
        (status, reply),
        (
            504,
            json!({"detail": "the server never answers, because 'Sarah' is both the actor and the object"})
        )
    );
}

const JOURNAL: &str = "ws/.gatewright/graph_default.jsonl";

fn log_call(server: &Server, number: usize) -> u16 {
    let call = json!({"action": "LogCall", "actor": "Sarah", "object_ref": "Order#1", "args": {"contact": "Bo", "notes": format!("Call {}", number % 150)}});
    server.post("/actions/invoke", call).unwrap().0
}

fn decisions(server: &Server) -> Value {
    let reply = server.http.get(format!("{}/graph/decisions", server.url));
    reply.send().unwrap().json().unwrap()
}

#[test]
fn the_journal_grows_in_proportion_to_the_calls_and_gives_the_same_edge_back() {
    let desk = Desk::new();
    let server = desk.serve("ws");
    let sizes = [0..100, 100..200].map(|mut numbers| {
        assert!(numbers.all(|number| log_call(&server, number) == 200));
        desk.read(JOURNAL).len()
    });
    assert!(sizes[1] < sizes[0] * 21 / 10, "{sizes:?}");
    let before = decisions(&server);
    let sentences = &before["decisions"][0]["relation_context"]["supporting_sentences"];
    assert_eq!(sentences.as_array().unwrap().len(), 150);
    server.kill();
    assert_eq!(decisions(&desk.serve("ws")), before);
}

#[cfg(unix)]
#[test]
fn a_journal_that_is_deleted_is_written_again_and_one_that_is_replaced_is_not() {
    let desk = Desk::new();
    let server = desk.serve("ws");
    assert_eq!(server.move_order(0, "confirmed"), Some(200));
    std::fs::remove_dir_all(desk.path("ws/.gatewright")).unwrap();
    assert_eq!(server.move_order(1, "confirmed"), Some(200));
    assert_eq!(server.move_order(2, "confirmed"), Some(200));
    let before = decisions(&server);
    desk.write("copy", desk.read(JOURNAL));
    std::fs::rename(desk.path("copy"), desk.path(JOURNAL)).unwrap();
    assert_eq!(server.move_order(3, "confirmed"), Some(500));
    server.kill();
    let server = desk.serve("ws");
    assert_eq!(decisions(&server), before);
    assert!((0..3).all(|number| server.move_order(number, "shipped") == Some(200)));
    desk.write(JOURNAL, "");
    assert_eq!(server.move_order(4, "confirmed"), Some(500));
}

#[test]
fn a_journal_of_the_first_format_opens_whole_and_is_carried_on() {
    let desk = Desk::new();
    std::fs::create_dir(desk.path("ws/.gatewright")).unwrap();
    desk.write(JOURNAL, include_str!("../data/journal-format-1.jsonl"));
    let sentences = |server: &Server| {
        let context = &decisions(server)["decisions"][0]["relation_context"];
        context["supporting_sentences"].as_array().unwrap().clone()
    };
    let server = desk.serve("ws");
    let earlier = sentences(&server);
    assert_eq!(earlier.len(), 3);
    assert_eq!(log_call(&server, 4), 200);
    server.kill();
    let server = desk.serve("ws");
    assert_eq!(sentences(&server)[1..], earlier);
    assert_eq!(server.move_order(7, "shipped"), Some(200));
    assert!(desk.read(JOURNAL).starts_with("{\"format\":2}\n"));
}
