//! Putting back what a push replaced.

use super::*;

#[test]
fn an_undo_puts_back_what_was_replaced_or_deleted_with_its_hidden_parts() {
    let site = Site::new();
    let ann = site.remote("ann");
    let prop = DocKind::Lifecycle.key("machines").key("Order").key("prop");
    let old = edited(&sample(), &[Edit::set(prop.clone(), "status")]);
    let new = edited(
        &with_effect("new"),
        &[Edit::set(prop.clone(), "phase"), without(DocKind::Ontology)],
    );
    assert!(matches!(
        review_with(&ann, &old, UNDO),
        Err(RemoteError::NothingToUndo(_))
    ));
    deploy(&ann, &old);
    deploy(&ann, &new);
    deploy_with(&ann, &new, UNDO);
    site.assert_holds(&old);
    assert_eq!(site.server.held("sales").documents.text(&prop), "status");
    assert!(!ann.can_undo());

    deploy(&ann, &new);
    site.assert_holds(&new);
    assert_eq!(site.server.held("sales").documents.text(&prop), "phase");
}

#[test]
fn undoing_a_first_push_deletes_the_actions_first_and_forgets_the_workspace() {
    let site = Site::new();
    let ann = site.remote("ann");
    deploy(&ann, &sample());
    let undo = review_with(&ann, &sample(), UNDO).unwrap();
    assert_eq!(undo.preview.changed[0], DocKind::Actions);
    ann.send(&undo).unwrap();
    site.assert_holds(&Workspace::default());
    assert!(ann.synced_workspaces(&[]).is_empty());
}

#[test]
fn an_undo_never_loses_a_later_change_even_one_that_was_pulled() {
    let site = Site::new();
    let (ann, bob) = (site.remote("ann"), site.remote("bob"));
    deploy(&ann, &sample());
    deploy(&ann, &with_effect("ann's"));
    deploy(&bob, &with_effect("bob's"));
    let (pulled, _) = pull_into(&ann, &with_effect("ann's"), false);
    let refusal = review_with(&ann, &pulled, UNDO).unwrap().preview.refusal;
    assert_eq!(
        refusal,
        Some(Refusal::UndoConflict {
            documents: vec![DocKind::Actions]
        })
    );
}

#[cfg(unix)]
#[test]
fn only_the_user_can_read_what_was_replaced() {
    use std::os::unix::fs::PermissionsExt;
    let site = Site::new();
    deploy(&site.remote("ann"), &with_effect("a secret"));
    deploy(&site.remote("ann"), &sample());
    let mut shelf = site.folder.path().join("user/replaced").read_dir().unwrap();
    let file = shelf.next().unwrap().unwrap().path();
    assert!(std::fs::read_to_string(&file).unwrap().contains("a secret"));
    assert_eq!(file.metadata().unwrap().permissions().mode() & 0o077, 0);
}
