//! Findings that an author has accepted, with a reason.

use std::collections::HashSet;

use regex::Regex;
use serde_json::json;

use super::Workspace;
use super::fields::Fields;
use super::keyless::Keyless;
use crate::document::{DocKind, Documents, Edit, Node, Pointer};
use crate::engine::diagnostic::{Code, Finding, Key, Severity};

/// An entry of `accepted` in `gatewright.json`.
#[derive(Clone, Debug)]
pub struct Acceptance {
    pub code: String,
    pub reason: String,
    pub at: Pointer,
    cause: Cause,
    /// Earlier releases stored a url in full, with `***` for what they took to be secret.
    url_patterns: Vec<Regex>,
    /// A finding that grows more severe than this is open again.
    severity: Option<Severity>,
    /// With no list, it covers every action.
    actions: Option<HashSet<String>>,
}

#[derive(Clone, Debug)]
enum Cause {
    Key(Key),
    Keyless(Keyless),
    /// It has a key that cannot be read, so it accepts nothing.
    Unreadable,
}

impl Acceptance {
    pub(super) fn read(fields: &Fields, documents: &Documents) -> Self {
        let text = |key: &'static str| fields.nullable(key).text().unwrap_or_default().to_owned();
        let node = |key: &str| documents.get(&fields.at)?.get(key);
        let code = text("code");
        let subject = text("subject");
        let cause = match node("key") {
            Some(key) => {
                serde_json::from_value(key.to_json()).map_or(Cause::Unreadable, Cause::Key)
            }
            None => Cause::Keyless(Keyless::migrate(&code, &subject)),
        };
        let is_about_a_url =
            [Code::SecretInUrl.name(), Code::WebhookBlocked.name()].contains(&code.as_str());
        let urls = match &cause {
            Cause::Key(key) if is_about_a_url => key.names.as_slice(),
            Cause::Keyless(_) if is_about_a_url => std::slice::from_ref(&subject),
            _ => &[],
        };
        let names = |list: &Node| {
            list.items()
                .iter()
                .filter_map(Node::as_str)
                .map(str::to_owned)
                .collect()
        };
        Self {
            url_patterns: urls.iter().filter_map(|url| url_pattern(url)).collect(),
            code,
            reason: text("reason"),
            at: fields.at.clone(),
            cause,
            severity: node("severity").and_then(|it| serde_json::from_value(it.to_json()).ok()),
            actions: node("actions").map(names),
        }
    }

    /// Whether it is about this finding, for some actions at least.
    fn is_about(&self, finding: &Finding, documents: &Documents) -> bool {
        if self.code != finding.code.name() || !finding.can_be_accepted() {
            return false;
        }
        if self
            .severity
            .is_some_and(|accepted| finding.severity.rank() < accepted.rank())
        {
            return false;
        }
        let is_same_cause = match &self.cause {
            Cause::Key(key) => *key == finding.key,
            Cause::Keyless(keyless) => keyless.is_about(finding),
            Cause::Unreadable => false,
        };
        let is_its_url = |pattern: &Regex| {
            let url = documents.get(&finding.at).and_then(Node::as_str);
            url.is_some_and(|url| pattern.is_match(url))
        };
        is_same_cause || self.url_patterns.iter().any(is_its_url)
    }

    fn covers(&self, action: &str) -> bool {
        self.actions
            .as_ref()
            .is_none_or(|actions| actions.contains(action))
    }
}

fn url_pattern(stored: &str) -> Option<Regex> {
    let pieces: Vec<String> = stored.split("***").map(regex::escape).collect();
    Regex::new(&format!("^{}$", pieces.join(".+"))).ok()
}

impl Finding {
    /// The latest acceptance of this finding, if it is accepted for every action that it touches.
    pub fn acceptance<'a>(&self, workspace: &'a Workspace) -> Option<&'a Acceptance> {
        let acceptances = self.acceptances(workspace);
        if !self.left_out_of(&acceptances).is_empty() {
            return None;
        }
        let is_needed = |acceptance: &&Acceptance| {
            self.actions.is_empty() || self.actions.iter().any(|action| acceptance.covers(action))
        };
        acceptances.into_iter().rfind(is_needed)
    }

    /// The actions that keep this finding open.
    pub fn unaccepted_actions(&self, workspace: &Workspace) -> Vec<&str> {
        self.left_out_of(&self.acceptances(workspace))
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

    fn acceptances<'a>(&self, workspace: &'a Workspace) -> Vec<&'a Acceptance> {
        let all = workspace.settings.accepted.iter();
        all.filter(|it| it.is_about(self, &workspace.documents))
            .collect()
    }

    fn left_out_of(&self, acceptances: &[&Acceptance]) -> Vec<&str> {
        let actions = self.actions.iter().map(String::as_str);
        actions
            .filter(|action| !acceptances.iter().any(|it| it.covers(action)))
            .collect()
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
