//! Migrates an acceptance that has no key, and so names its finding by a sentence.
//!
//! The sentence is taken apart once, when `gatewright.json` is read. "The reason in rule 'cap' says $500, but its
//! condition has $900." gives the cause `number`, the names `cap` and `$500`, and the value `$900`. Those still pick
//! out the finding after it is reworded, as long as its headline quotes the values.

use std::sync::LazyLock;

use regex::Regex;

use crate::engine::diagnostic::{Code, Finding};
use crate::secrets::redact;

const ANY_CAUSE: &str = "";

/// The sentences of release 0.1, each with its code and the cause in its key. They are stored data, and never change.
///
/// `{name}` is one of the key's names, `{value}` is something else that the headline quotes, and `{}` is only words.
#[rustfmt::skip]
const SENTENCES: &[(Code, &str, &str)] = &[
    (Code::RuleBroken, "fault", "The server saves rule '{name}' and then skips it: {}"),
    (Code::RuleUnpredictable, "fault", "Rule '{name}': {}"),
    (Code::RuleDoesNothing, "no-verb", "Rule '{name}' does nothing: {}"),
    (Code::TextIgnored, "beside-when", "The server drops `{name}`, since it stands beside `when`."),
    (Code::TextIgnored, "beside-then", "The server drops `{name}`, since it stands beside `then`."),
    (Code::TextIgnored, "beside-header", "The server drops `{name}`, since it follows the rule's name."),
    (Code::TextIgnored, "beside-end", "The server drops `{name}`, since it is on a line that starts with `end`."),
    (Code::TextIgnored, "malformed-header", "The server drops `{name}`, since it is not a rule header."),
    (Code::TextIgnored, "commented-header", "Only the header `{name}` is a comment, so the lines below it join rule '{name}'."),
    (Code::TextIgnored, "commented-header", "The header `{name}` is a comment, so {}"),
    (Code::TextIgnored, "block-comment", "The server drops `{name}` and still runs {}"),
    (Code::TextIgnored, "switch", "The server drops `{name}`, so it switches no rule off."),
    (Code::TextIgnored, "stray-condition", "The server drops `{name}`, since it is not under a rule's `when`."),
    (Code::TextIgnored, "stray-verb", "The server drops `{name}`, since it is not under a rule's `then`."),
    (Code::TextIgnored, "stray-priority", "The server drops `{name}`, since it is not `priority` {}"),
    (Code::TextIgnored, "assignment", "The server drops `{name}` from rule '{name}' and evaluates the rest."),
    (Code::TextIgnored, "after-semicolon", "The server drops `{name}` from rule '{name}', since it follows a `;`."),
    (Code::TextIgnored, "after-comment", "The server drops `{name}` from rule '{name}', since it follows a `#` {}"),
    (Code::UnitSlip, "whole-percentage", "Rule '{name}' compares {value} with {value}, which means {}"),
    (Code::UnknownValue, "param", "Rule '{name}' looks for the param {value}, which no action has."),
    (Code::UnknownValue, "value", "Rule '{name}' looks for {value}, which the server never writes."),
    (Code::UnknownValue, "name", "Rule '{name}' tests {value} for {value}, which no action has."),
    (Code::UnknownValue, "comma", "A list in rule '{name}' lacks a comma, so it holds the one name {value}."),
    (Code::LooseMatch, "text-for-list", "Rule '{name}' looks for {value} inside the text {value}, so any part {}"),
    (Code::LooseMatch, ANY_CAUSE, "Rule '{name}' looks for {value}, and also finds it in {value}."),
    (Code::ConditionConstant, ANY_CAUSE, "In rule '{name}', `{name}` {}"),
    (Code::ReasonOutdated, "number", "The reason in rule '{name}' says {name}, but its condition has {value}."),
    (Code::DuplicateKey, "repeated", "'{name}' is given more than once. {}"),
    (Code::UnknownReference, "grant", "The role {name} is granted {name}, which is not an action."),
    (Code::UnknownReference, "lifecycle", "There is a lifecycle for {name}, which is not an object type."),
    (Code::UnknownReference, "transition-role", "The lifecycle of {name} names the role {name}, which is not defined."),
    (Code::UnknownReference, "default-role", "The default role names the role {name}, which is not defined."),
    (Code::UnknownReference, "gateway", "The gateway names {name}, which is not an action."),
    (Code::UnknownReference, "field", "{name} is not a quota, so it limits nothing"),
    (Code::ParamUnusable, "field", "No value of {name} can pass: {value}"),
    (Code::DuplicateName, "field", "The {value} {name} is defined twice. {}"),
    (Code::ActionUnreachable, "field", "This lifecycle has no initial state, {}"),
    (Code::NotEnforced, "field", "{name} is off, but the server ignores it {}"),
    (Code::NotEnforced, "field", "The move from {value} has '{name}', {}"),
    (Code::NotEnforced, "field", "The role {name} has relationship (rebac) grants, {}"),
    (Code::WrongType, "field", "'{name}' is {value}, not true or false. {}"),
    (Code::WrongType, "field", "'{name}' has {value} where {}"),
];

static PLACEHOLDER: LazyLock<Regex> =
    LazyLock::new(|| Regex::new(r"\{\w*\}").expect("a valid pattern"));

/// One for each of `SENTENCES`, with a group for each placeholder.
static PATTERNS: LazyLock<Vec<Regex>> = LazyLock::new(|| {
    let pattern = |(_, _, sentence): &(Code, &str, &str)| {
        let words: Vec<String> = PLACEHOLDER.split(sentence).map(regex::escape).collect();
        Regex::new(&format!("(?s)^{}$", words.join("(.*?)"))).expect("a valid pattern")
    };
    SENTENCES.iter().map(pattern).collect()
});

#[derive(Clone, Debug)]
pub struct Keyless {
    subject: String,
    /// None if the subject is no sentence, as with "refund cap: negative values".
    parts: Option<Parts>,
}

#[derive(Clone, Debug)]
struct Parts {
    cause: &'static str,
    names: Vec<String>,
    values: Vec<String>,
}

impl Keyless {
    pub fn migrate(code: &str, subject: &str) -> Self {
        let subject = redact(subject);
        let mut with_that_code =
            (0..SENTENCES.len()).filter(|index| SENTENCES[*index].0.name() == code);
        let parts = with_that_code.find_map(|index| Parts::of(&subject, index));
        Self { subject, parts }
    }

    /// For a finding with the same code.
    pub fn is_about(&self, finding: &Finding) -> bool {
        self.subject == redact(finding.subject())
            || self.parts.as_ref().is_some_and(|parts| parts.fit(finding))
    }
}

impl Parts {
    /// None unless the subject reads as the sentence at this index.
    fn of(subject: &str, index: usize) -> Option<Self> {
        let (_, cause, sentence) = SENTENCES[index];
        let groups = PATTERNS[index].captures(subject)?;
        let mut names = Vec::new();
        let mut values = Vec::new();
        for (placeholder, group) in PLACEHOLDER.find_iter(sentence).zip(groups.iter().skip(1)) {
            let text = group?.as_str().to_owned();
            match placeholder.as_str() {
                "{name}" => names.push(text),
                "{value}" => values.push(text),
                _ => {}
            }
        }
        Some(Self {
            cause,
            names,
            values,
        })
    }

    fn fit(&self, finding: &Finding) -> bool {
        let is_in_the_key =
            |name: &String| finding.key.names.iter().any(|own| redact(own) == *name);
        (self.cause == ANY_CAUSE || self.cause == finding.key.cause)
            && self.names.iter().all(is_in_the_key)
            && self
                .values
                .iter()
                .all(|value| quotes(&finding.headline, value))
    }
}

/// As a whole: "has 150" does not quote 15.
fn quotes(headline: &str, value: &str) -> bool {
    headline.match_indices(value).any(|(start, _)| {
        let before = &headline[..start];
        let after = &headline[start + value.len()..];
        !before.ends_with(char::is_alphanumeric) && !after.starts_with(char::is_alphanumeric)
    })
}

#[cfg(test)]
mod tests {
    use crate::document::Json;
    use crate::engine::diagnostic::Finding;
    use crate::engine::workspace::Workspace;
    use crate::service::{RuleLints, Snapshot};
    use crate::testing::workspace;

    fn findings_of(files: &str) -> (Workspace, Vec<Finding>) {
        let workspace = workspace(serde_json::from_str::<Json>(files).unwrap());
        let snapshot = Snapshot::new(workspace.clone(), Default::default());
        let findings = snapshot.quick_findings(&RuleLints::of(&workspace));
        (workspace, findings)
    }

    const STORED: &str = include_str!("../../../tests/data/accepted-format-1.json");

    #[test]
    fn stored_acceptances_outlive_a_rewording_of_every_finding() {
        let (workspace, findings) = findings_of(STORED);
        assert_eq!(findings.len(), workspace.settings.accepted.len());
        for mut finding in findings {
            finding.headline = format!(
                "Mind this: {}",
                finding.headline.replace("he server", "he gate")
            );
            assert!(
                finding.acceptance(&workspace).is_some(),
                "{}",
                finding.headline
            );
        }
    }

    #[test]
    fn another_rule_name_value_or_cause_is_not_accepted() {
        for (old, new) in [
            (r#"rule \"b\""#, r#"rule \"other\""#),
            ("invoke:Gone", "invoke:Absent"),
            (r#""required": "false""#, r#""required": "no""#),
            (r"end reject()", r"end flag()"),
        ] {
            let (workspace, findings) = findings_of(&STORED.replace(old, new));
            let open = findings
                .iter()
                .filter(|it| it.acceptance(&workspace).is_none());
            assert_eq!(open.count(), 1, "{new}");
        }
    }
}
