//! Two people who pull and push, with the local API as their server.

use super::*;
use crate::serve::tests::serve_empty_folder;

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
    let first = review(&ann, &anns);
    assert!(
        matches!(
            first.preview.notices[..],
            [Notice::Creates { .. }, Notice::LocksOutAgents]
        ) && ann.client.workspaces().unwrap().is_empty()
    );
    assert_eq!(ann.send(&first).unwrap().landed.len(), 5);
    assert!(review(&ann, &anns).preview.changed.is_empty());

    let pull = bob.plan_pull(&Workspace::default(), false).unwrap();
    bob.remember(&pull.baseline).unwrap();
    let bobs = Workspace::compile(&Documents::default().edited(&pull.edits));
    assert!(review(&bob, &bobs).preview.changed.is_empty());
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
    let second = review(&bob, &bobs);
    assert_eq!(
        second.preview.changed,
        [DocKind::Lifecycle, DocKind::Actions]
    );
    let document = DocKind::Lifecycle;
    assert_eq!(
        second.preview.notices,
        [Notice::MayEraseHiddenParts { document }]
    );
    assert!(
        !second
            .preview
            .comparison
            .as_ref()
            .unwrap()
            .verdicts
            .changes
            .is_empty()
    );
    let anns = edited(&anns, &[Edit::set(effect, "ann's")]);
    let reviewed_too_early = review(&ann, &anns);
    bob.send(&second).unwrap();

    assert!(
        ann.send(&reviewed_too_early)
            .is_err_and(|why| matches!(why, RemoteError::ChangedDuringReview))
    );
    assert!(
        ann.send(&review(&ann, &anns))
            .is_err_and(|why| matches!(why, RemoteError::Refused(Refusal::Conflict { .. })))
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

#[test]
fn a_push_never_deletes_a_document_that_was_never_here() {
    let served = serve_empty_folder();
    let [ann, bob] = ["ann", "bob"].map(|name| remote(&served.url, served.folder.path(), name));
    ann.send(&review(&ann, &sample())).unwrap();
    let only_actions =
        crate::testing::workspace(json!({"actions": {"actions": [{"name": "Other"}]}}));
    assert_eq!(
        bob.send(&review(&bob, &only_actions)).unwrap().landed,
        [DocKind::Actions]
    );
    assert_eq!(review(&bob, &only_actions).preview.changed, []);
}

#[test]
fn a_pull_keeps_edits_to_documents_that_the_server_did_not_change() {
    let served = serve_empty_folder();
    let [ann, bob] = ["ann", "bob"].map(|name| remote(&served.url, served.folder.path(), name));
    ann.send(&review(&ann, &sample())).unwrap();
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
    ann.send(&review(&ann, &anns)).unwrap();

    let (bobs, pull) = pull_into(&bob, &bobs, false);
    assert_eq!(
        (pull.changed, pull.kept, pull.overwritten),
        (
            vec![DocKind::Actions],
            vec![DocKind::Rules, DocKind::Ontology],
            vec![]
        )
    );
    let push = review(&bob, &bobs).preview;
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
    ann.send(&review(&ann, &edited(&anns, &[Edit::Remove(support)])))
        .unwrap();
    assert_eq!(
        bob.plan_pull(&bobs, false).unwrap().overwritten,
        [DocKind::Rbac]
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
        remote
            .send(&review(&remote, &needs_model))
            .unwrap()
            .problems[0]
            .to_string()
            .contains("cannot load the model")
    );
}
