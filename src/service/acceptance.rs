//! Findings that an author has accepted, with a reason.

use std::cell::LazyCell;
use std::collections::HashSet;
use std::sync::LazyLock;

use regex::Regex;
use serde_json::json;

use super::Finding;
use crate::analysis::findings::Key;
use crate::document::{DocKind, Edit, Node};
use crate::engine::diagnostic::{Code, Severity};
use crate::engine::workspace::{Acceptance, Workspace};
use crate::secrets::redact;

/// An acceptance of a finding's cause.
struct Cover<'a> {
    acceptance: &'a Acceptance,
    /// An acceptance that lists no actions covers them all.
    actions: Option<HashSet<&'a str>>,
}

impl Cover<'_> {
    fn covers(&self, action: &str) -> bool {
        (self.actions.as_ref()).is_none_or(|actions| actions.contains(action))
    }
}

/// A subject that the first release stored, as it reads today: with more secrets masked, and `wrong-type` reworded.
fn migrated(subject: &str) -> String {
    const REWORDED: [(&str, &str); 2] = [
        (
            r"^('.*') is (.*), not true or false\. The server(?:'s API)? reads it",
            "$1 has $2 where true or false belongs. The server reads it",
        ),
        (r"^(.* where text belongs), so .*", "$1"),
    ];
    static PATTERNS: LazyLock<[(Regex, &str); 2]> = LazyLock::new(|| {
        REWORDED.map(|(old, new)| (Regex::new(old).expect("a valid pattern"), new))
    });
    (PATTERNS.iter()).fold(redact(subject), |text, (old, new)| {
        old.replace(&text, *new).into()
    })
}

/// Acceptances from earlier releases name a url in full, with `***` for what those took to be secret.
fn is_stored_form_of(url: &str, stored: &str) -> bool {
    let pattern = Vec::from_iter(stored.split("***").map(regex::escape)).join(".+");
    Regex::new(&format!("^{pattern}$")).is_ok_and(|pattern| pattern.is_match(url))
}

impl Finding {
    /// The latest acceptance of this finding, if it is accepted for every action that it touches.
    pub fn acceptance<'a>(&self, workspace: &'a Workspace) -> Option<&'a Acceptance> {
        let covers = self.covers(workspace);
        let is_needed = |cover: &&Cover| {
            self.actions.is_empty() || self.actions.iter().any(|action| cover.covers(action))
        };
        let latest = covers.iter().rfind(is_needed)?;
        (self.left_out_of(&covers).is_empty()).then_some(latest.acceptance)
    }

    /// The actions that keep this finding open.
    pub fn unaccepted_actions(&self, workspace: &Workspace) -> Vec<&str> {
        self.left_out_of(&self.covers(workspace))
    }

    /// The edit that accepts this finding, for the actions that it touches now.
    pub fn accept(&self, reason: &str) -> Edit {
        let acceptance = json!({
            "code": self.code.name(),
            "subject": self.subject(),
            "key": self.key,
            "severity": self.severity,
            "actions": self.actions,
            "reason": reason,
        });
        Edit::push(DocKind::Settings.key("accepted"), acceptance)
    }

    fn left_out_of(&self, covers: &[Cover]) -> Vec<&str> {
        let actions = self.actions.iter().map(String::as_str);
        actions
            .filter(|action| !covers.iter().any(|cover| cover.covers(action)))
            .collect()
    }

    fn covers<'a>(&self, workspace: &'a Workspace) -> Vec<Cover<'a>> {
        let subject = LazyCell::new(|| redact(&self.subject()));
        let is_about_a_url = matches!(self.code, Code::SecretInUrl | Code::WebhookBlocked);
        let url =
            (workspace.documents.get(&self.at).and_then(Node::as_str)).filter(|_| is_about_a_url);
        let cover = |acceptance: &'a Acceptance| {
            let entry = workspace.documents.get(&acceptance.at)?;
            let is_its_url = |stored: &str| url.is_some_and(|url| is_stored_form_of(url, stored));
            let is_same_cause = match entry.get("key") {
                Some(key) => serde_json::from_value(key.to_json()).is_ok_and(|key: Key| {
                    key == self.key || key.names.iter().any(|name| is_its_url(name))
                }),
                None => {
                    migrated(&acceptance.subject) == *subject || is_its_url(&acceptance.subject)
                }
            };
            let names = |list: &'a Node| list.items().iter().filter_map(Node::as_str).collect();
            (is_same_cause && !self.is_worse_than(entry.text("severity"))).then(|| Cover {
                acceptance,
                actions: entry.get("actions").map(names),
            })
        };
        (workspace.settings.accepted.iter())
            .filter(|acceptance| self.can_be_accepted() && acceptance.code == self.code.name())
            .filter_map(cover)
            .collect()
    }

    /// Accepting a hint does not accept the warning that it may grow into.
    fn is_worse_than(&self, accepted: &str) -> bool {
        [Severity::Warning, Severity::Info]
            .into_iter()
            .any(|severity| json!(severity) == accepted && self.severity.rank() < severity.rank())
    }
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::document::Json;
    use crate::service::{RuleLints, Snapshot};
    use crate::testing::workspace;

    /// One finding: each of these actions posts to the same url, which holds a password.
    fn finding_in(actions: &[&str], accepted: &Json) -> (Workspace, Finding) {
        let handler = json!({"kind": "webhook", "url": "https://erp:pw@example.com/in"});
        let action = |name: &&str| json!({"name": name, "handler": handler});
        let workspace = workspace(json!({
            "actions": {"actions": actions.iter().map(action).collect::<Json>()},
            "gatewright": {"accepted": accepted},
        }));
        let snapshot = Snapshot::new(workspace.clone(), Default::default());
        let found = snapshot.quick_findings(&RuleLints::of(&workspace));
        let [finding] = found.try_into().unwrap();
        (workspace, finding)
    }

    fn accepted_for(actions: &[&str]) -> Json {
        let Edit::Insert(_, _, entry) = finding_in(actions, &json!([])).1.accept("why") else {
            panic!("an acceptance is added to a list");
        };
        entry
    }

    fn is_accepted(actions: &[&str], accepted: Json) -> bool {
        let (workspace, finding) = finding_in(actions, &accepted);
        finding.acceptance(&workspace).is_some()
    }

    #[test]
    fn an_acceptance_covers_only_the_actions_that_were_accepted() {
        let [pay, ship] = ["Pay", "Ship"].map(|action| accepted_for(&[action]));
        assert!(is_accepted(&["Pay"], json!([pay])));
        assert!(!is_accepted(&["Ship"], json!([pay])));
        assert!(is_accepted(&["Pay", "Ship"], json!([pay, ship])));
        let (workspace, finding) = finding_in(&["Pay", "Ship"], &json!([pay]));
        assert!(finding.acceptance(&workspace).is_none());
        assert_eq!(finding.unaccepted_actions(&workspace), ["Ship"]);
    }

    #[test]
    fn the_key_and_severity_decide_and_the_words_do_not() {
        let with = |field: &str, value: Json| {
            let mut entry = accepted_for(&["Pay"]);
            entry[field] = value;
            is_accepted(&["Pay"], json!([entry]))
        };
        assert!(with("subject", json!("other words")));
        assert!(!with("key", json!({"cause": "other"})));
        assert!(!with("key", json!(7)));
        assert!(!with("severity", json!("info")));
    }

    #[test]
    fn a_key_that_spells_the_url_out_still_covers_that_url_alone() {
        let stored = |url: &str| json!([{"code": "secret-in-url", "subject": url, "key": {"cause": "url", "names": [url]}, "reason": "why"}]);
        assert!(is_accepted(
            &["Pay"],
            stored("https://erp:***@example.com/in")
        ));
        assert!(!is_accepted(
            &["Pay"],
            stored("https://erp:***@example.com/out")
        ));
    }

    #[test]
    fn an_acceptance_with_no_key_covers_its_subject_in_every_action() {
        let subject = "https://erp:***@example.com/in";
        let entry = json!({"code": "secret-in-url", "subject": subject, "reason": "why"});
        assert!(is_accepted(&["Pay", "Ship"], json!([entry])));
    }
}
