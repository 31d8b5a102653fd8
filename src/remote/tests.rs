//! Pull and push against servers on loopback.

use std::time::Duration;

use serde_json::json;

use super::*;
use crate::document::{DocKind, Documents, Edit};
use crate::engine::rules::similarity::Scoring;
use crate::engine::workspace::Workspace;
use crate::progress::Progress;
use crate::serve::tests::{client, serve_empty_folder};
use crate::store::{Location, UserData};
use crate::testing::{Listener, http, sample};

#[test]
fn failures_are_explained_and_never_quote_the_key() {
    for (status, body, words) in [
        (
            401,
            r#"{"detail": "bad key k3y"}"#,
            "valid login or API key",
        ),
        (403, "{}", "refused these credentials"),
        (503, "{}", "USE_CONTEXT_GRAPH"),
        (200, "<html>", "not JSON"),
        (302, "", "redirects"),
    ] {
        let server = Listener::start(move |_| http(status, body));
        let why = client(&server.url).workspaces().unwrap_err();
        assert!(
            why.contains(words) && !why.contains("k3y") && server.requests().len() == 1,
            "{why}"
        );
    }
    let silent = Listener::start(|_| (std::thread::sleep(Duration::from_secs(3)), Vec::new()).1);
    assert!(
        Client::connect(&silent.url, Credentials::None, Duration::from_millis(300))
            .unwrap()
            .workspaces()
            .unwrap_err()
            .contains("did not answer")
    );
    let login = Listener::start(|_| http(200, r#"{"access_token": "t0k", "workspaces": []}"#));
    Client::connect(
        &login.url,
        Credentials::Login {
            user: "ann".into(),
            password: "a&b".into(),
        },
        Client::PATIENCE,
    )
    .unwrap()
    .workspaces()
    .unwrap();
    assert!(
        login.requests()[0].ends_with("username=ann&password=a%26b")
            && login.requests()[1].contains("Bearer t0k")
    );
}

fn remote(url: &str, folder: &std::path::Path, place: &str) -> Remote {
    Remote::new(
        client(url),
        "sales",
        &Location::Preset {
            path: folder.join(place),
        },
        &UserData {
            root: folder.join("user"),
        },
    )
}

fn plan(remote: &Remote, local: &Workspace) -> push::Push {
    remote
        .plan_push(local, &Scoring::default(), &Progress::default())
        .unwrap()
}

fn edited(workspace: &Workspace, edits: &[Edit]) -> Workspace {
    workspace.recompile(&workspace.documents.edited(edits))
}

#[test]
fn push_pull_edit_and_conflict() {
    let served = serve_empty_folder();
    let (ann, bob) = (
        remote(&served.url, served.folder.path(), "ann"),
        remote(&served.url, served.folder.path(), "bob"),
    );
    let (prop, effect) = (
        DocKind::Lifecycle.key("machines").key("Order").key("prop"),
        DocKind::Actions.key("actions").index(0).key("effect"),
    );
    let anns = edited(
        &sample(),
        &[
            Edit::set(prop.clone(), "status"),
            Edit::set(DocKind::Lifecycle.key("_comment"), "mine"),
        ],
    );
    let first = plan(&ann, &anns);
    assert!(
        first.warnings[0].contains("creates it") && ann.client.workspaces().unwrap().is_empty()
    );
    assert_eq!(ann.push(&first).unwrap().landed.len(), 5);
    assert!(plan(&ann, &anns).changed.is_empty());

    let pull = bob.plan_pull(&Workspace::default(), false).unwrap();
    bob.remember(&pull.baseline).unwrap();
    let bobs = Workspace::compile(&Documents::default().edited(&pull.edits));
    assert!(plan(&bob, &bobs).changed.is_empty());
    let bobs = edited(
        &bobs,
        &[
            Edit::set(effect.clone(), "bob's"),
            Edit::Remove(
                DocKind::Lifecycle
                    .key("machines")
                    .key("Order")
                    .key("transitions")
                    .index(3),
            ),
        ],
    );
    let second = plan(&bob, &bobs);
    assert_eq!(second.changed, [DocKind::Lifecycle, DocKind::Actions]);
    assert!(
        second
            .warnings
            .iter()
            .any(|warning| warning.contains("erases"))
            && !second.comparison.verdicts.changes.is_empty()
    );
    let anns = edited(&anns, &[Edit::set(effect, "ann's")]);
    let reviewed_too_early = plan(&ann, &anns);
    bob.push(&second).unwrap();

    assert!(
        ann.push(&reviewed_too_early)
            .is_err_and(|why| why.contains("while you were reviewing"))
    );
    assert!(
        ann.push(&plan(&ann, &anns))
            .is_err_and(|why| why.contains("changed since the last pull"))
    );
    let pull = ann.plan_pull(&anns, false).unwrap();
    assert_eq!(pull.overwritten, [DocKind::Actions]);
    let merged = edited(&anns, &pull.edits);
    assert_eq!(
        (
            merged.documents.text(&prop),
            merged.documents.text(&DocKind::Lifecycle.key("_comment")),
            merged.machines["Order"].transitions.len()
        ),
        ("status", "mine", 4)
    );
}

fn pull_into(remote: &Remote, local: &Workspace, drops_edits: bool) -> (Workspace, Pull) {
    let pull = remote.plan_pull(local, drops_edits).unwrap();
    remote.remember(&pull.baseline).unwrap();
    (edited(local, &pull.edits), pull)
}

#[test]
fn a_push_never_deletes_a_document_that_was_never_here() {
    let served = serve_empty_folder();
    let [ann, bob] = ["ann", "bob"].map(|name| remote(&served.url, served.folder.path(), name));
    ann.push(&plan(&ann, &sample())).unwrap();
    let only_actions =
        crate::testing::workspace(json!({"actions": {"actions": [{"name": "Other"}]}}));
    assert_eq!(
        bob.push(&plan(&bob, &only_actions)).unwrap().landed,
        [DocKind::Actions]
    );
    assert_eq!(plan(&bob, &only_actions).changed, []);
}

#[test]
fn a_pull_keeps_edits_to_documents_that_the_server_did_not_change() {
    let served = serve_empty_folder();
    let [ann, bob] = ["ann", "bob"].map(|name| remote(&served.url, served.folder.path(), name));
    ann.push(&plan(&ann, &sample())).unwrap();
    let (bobs, _) = pull_into(&bob, &Workspace::default(), false);
    let no_ontology = Edit::Replace(DocKind::Ontology, crate::document::Document::Absent);
    let bobs = edited(
        &bobs,
        &[Edit::set(DocKind::Rules.key("enabled"), false), no_ontology],
    );
    let anns = edited(
        &sample(),
        &[Edit::set(
            DocKind::Actions.key("actions").index(0).key("effect"),
            "ann's",
        )],
    );
    ann.push(&plan(&ann, &anns)).unwrap();

    let (bobs, pull) = pull_into(&bob, &bobs, false);
    assert_eq!(
        (pull.changed, pull.kept, pull.overwritten),
        (
            vec![DocKind::Actions],
            vec![DocKind::Rules, DocKind::Ontology],
            vec![]
        )
    );
    let push = plan(&bob, &bobs);
    assert_eq!(
        (push.changed, push.refusal),
        (vec![DocKind::Rules, DocKind::Ontology], None)
    );
    assert_eq!(
        bob.plan_pull(&bobs, true).unwrap().changed,
        [DocKind::Rules, DocKind::Ontology]
    );
    assert_eq!(
        bob.plan_pull(&Workspace::default(), false)
            .unwrap()
            .changed
            .len(),
        5
    );

    let support = DocKind::Rbac.key("roles").key("support");
    let bobs = edited(
        &bobs,
        &[Edit::Set(
            support.clone(),
            json!({"grants": ["invoke:LogCall"], "rebac": [{"via": "OWNS"}]}),
        )],
    );
    ann.push(&plan(&ann, &edited(&anns, &[Edit::Remove(support)])))
        .unwrap();
    assert_eq!(
        bob.plan_pull(&bobs, false).unwrap().overwritten,
        [DocKind::Rbac]
    );
}

#[test]
fn a_push_refuses_errors_warns_of_a_lockout_and_says_what_landed() {
    let server = Listener::start(|request| match request.split(" HTTP").next().unwrap() {
        "GET /workspaces" => http(200, r#"{"workspaces": []}"#),
        "POST /lifecycle" => http(503, "{}"),
        _ => http(200, "{}"),
    });
    let folder = tempfile::tempdir().unwrap();
    let remote = remote(&server.url, folder.path(), "ws");
    let broken = edited(
        &sample(),
        &[Edit::set(
            DocKind::Rules.key("dsl"),
            crate::testing::rule("r", "percent > 15%", "flag()"),
        )],
    );
    assert!(
        remote.push(&plan(&remote, &broken)).is_err()
            && server
                .requests()
                .iter()
                .all(|request| request.starts_with("GET"))
    );
    let locked_out = plan(
        &remote,
        &edited(
            &sample(),
            &crate::authoring::rename::role(&sample(), "user", "rep").edits,
        ),
    );
    assert!(
        locked_out
            .warnings
            .iter()
            .any(|warning| warning.contains("locked out"))
    );
    assert!(
        remote.push(&locked_out).unwrap().problems[0]
            .ends_with("Landed: rules and rbac. Not confirmed: lifecycle, ontology and actions.")
    );
    assert!(
        server
            .requests()
            .iter()
            .all(|request| !request.lines().next().unwrap().contains("invoke"))
    );
}

#[test]
fn a_push_reports_a_server_that_cannot_load_the_model() {
    let served = serve_empty_folder();
    let remote = remote(&served.url, served.folder.path(), "ws");
    let needs_model = edited(
        &sample(),
        &[Edit::set(
            DocKind::Actions
                .key("actions")
                .index(0)
                .key("relation_type"),
            "OKAYED",
        )],
    );
    assert!(
        remote.push(&plan(&remote, &needs_model)).unwrap().problems[0]
            .contains("cannot load the model")
    );
}
