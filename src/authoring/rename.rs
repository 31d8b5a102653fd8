//! Renames that carry along whatever refers to the name.

use super::{Change, actions};
use crate::document::{DocKind, Edit, Node, Pointer};
use crate::engine::rules::lexer::{Token, tokens};
use crate::engine::rules::similarity::Concept;
use crate::engine::rules::{Rule, Span};
use crate::engine::workspace::{Action, Workspace};

struct Renamer<'a> {
    workspace: &'a Workspace,
    old: &'a str,
    new: &'a str,
    change: Change,
}

impl<'a> Renamer<'a> {
    fn new(workspace: &'a Workspace, old: &'a str, new: &'a str, own: Edit) -> Self {
        Self {
            workspace,
            old,
            new,
            change: [own].into(),
        }
    }

    /// References to a name that is blank, or shared with a sibling, could not be told apart afterwards.
    fn is_unambiguous(&self, siblings: &[&str]) -> bool {
        let count = |name: &str| siblings.iter().filter(|sibling| **sibling == name).count();
        !self.old.is_empty() && !self.new.is_empty() && count(self.old) == 1 && count(self.new) == 0
    }

    fn names_in(&self, list: &Pointer) -> Vec<&'a str> {
        self.workspace
            .documents
            .items(list)
            .into_iter()
            .map(|(_, node)| node.as_str().unwrap_or(node.text("name")))
            .collect()
    }

    fn value(&mut self, at: Pointer) {
        if self.workspace.documents.get(&at).and_then(Node::as_str) == Some(self.old) {
            self.change.edits.push(Edit::set(at, self.new));
        }
    }

    fn values(&mut self, list: &Pointer) {
        self.workspace
            .documents
            .items(list)
            .into_iter()
            .for_each(|(at, _)| self.value(at));
    }

    fn key(&mut self, object: &Pointer) {
        if self
            .workspace
            .documents
            .get(&object.entry(self.new))
            .is_none()
        {
            self.change
                .edits
                .push(Edit::RenameKey(object.entry(self.old), self.new.into()));
        }
    }

    fn grants(&mut self, applies: impl Fn(&crate::engine::workspace::Grant) -> bool) {
        let grants = self
            .workspace
            .roles
            .iter()
            .flat_map(|roles| roles.values())
            .flat_map(|role| &role.grants);
        self.change.edits.extend(
            grants
                .filter(|grant| grant.target == self.old && applies(grant))
                .map(|grant| grant.retargeted(self.new)),
        );
    }

    /// The steps of every scenario, or only those that call one of `actions`.
    fn steps(&self, actions: Option<&[&str]>) -> Vec<Pointer> {
        let documents = &self.workspace.documents;
        let steps = documents
            .items(&DocKind::Scenarios.key("scenarios"))
            .into_iter()
            .flat_map(|(at, _)| documents.items(&at.key("steps")));
        steps
            .map(|(at, _)| at)
            .filter(|at| {
                actions.is_none_or(|names| {
                    names.contains(&documents.text(&at.key("request").key("action")))
                })
            })
            .collect()
    }

    /// Rewrites the quoted texts in rule conditions.
    fn literals(&mut self, rewrite: impl Fn(&str) -> Option<String>) {
        let rules = self
            .workspace
            .policy
            .iter()
            .flat_map(|policy| &policy.rules);
        let in_rule = |Rule { condition, .. }: &Rule| {
            let quoted = tokens(&condition.text, 0..condition.text.len())
                .into_iter()
                .filter_map(|(token, _)| match token {
                    Token::Quoted { body, .. } => {
                        Some((condition.locate(&body), rewrite(&condition.text[body])?))
                    }
                    _ => None,
                });
            quoted.collect::<Vec<_>>()
        };
        self.rule_text(rules.flat_map(in_rule).collect());
    }

    fn rule_text(&mut self, mut replacements: Vec<(Span, String)>) {
        let Some(policy) = self
            .workspace
            .policy
            .as_ref()
            .filter(|_| !replacements.is_empty())
        else {
            return;
        };
        replacements.sort_by_key(|(span, _)| std::cmp::Reverse(span.start));
        let mut text = policy.text.clone();
        for (span, replacement) in replacements {
            text.replace_range(
                span,
                &replacement
                    .replace('\\', "\\\\")
                    .replace('"', "\\x22")
                    .replace('\'', "\\x27"),
            );
        }
        self.change
            .edits
            .push(Edit::set(DocKind::Rules.key("dsl"), text));
    }
}

/// `text` with `old` replaced wherever it is not part of a longer name.
fn replace_whole(text: &str, old: &str, new: &str) -> Option<String> {
    let is_name = |c: char| c.is_alphanumeric() || c == '_';
    let stands_alone = |at: &usize| {
        !(text[..*at].ends_with(is_name)
            || old.ends_with(is_name) && text[at + old.len()..].starts_with(is_name))
    };
    let at = text
        .match_indices(old)
        .map(|(at, _)| at)
        .find(stands_alone)?;
    Some(format!("{}{new}{}", &text[..at], &text[at + old.len()..]))
}

pub fn action(workspace: &Workspace, at: &Pointer, new: &str) -> Change {
    let old = workspace.documents.text(&at.key("name"));
    let mut renamer = Renamer::new(workspace, old, new, Edit::set(at.key("name"), new));
    if !renamer.is_unambiguous(&renamer.names_in(&actions::list())) {
        return renamer.change;
    }
    renamer.grants(crate::engine::workspace::Grant::is_for_invoking);
    actions::allowances(workspace, old)
        .into_iter()
        .for_each(|at| renamer.value(at));
    renamer.key(&DocKind::Gateway.key("actions"));
    renamer
        .steps(None)
        .into_iter()
        .for_each(|step| renamer.value(step.key("request").key("action")));
    let (old_keyword, new_keyword) = (old.to_uppercase(), new.to_uppercase());
    let changes_keyword = workspace
        .documents
        .text(&at.key("relation_type"))
        .is_empty()
        && old_keyword != new_keyword;
    let owns_keyword = changes_keyword
        && workspace
            .actions()
            .filter(|action| *action.keyword == old_keyword)
            .count()
            == 1;
    renamer.literals(|text| match text {
        _ if owns_keyword && text == old_keyword => Some(new_keyword.clone()),
        _ if text == old => Some(new.into()),
        _ => [("action:", ""), ("action ", ""), ("", "(")]
            .into_iter()
            .find_map(|(before, after)| {
                replace_whole(
                    text,
                    &format!("{before}{old}{after}"),
                    &format!("{before}{new}{after}"),
                )
            }),
    });
    if changes_keyword {
        renamer.change.remark = Some(format!(
            "The edge keyword changes from {old_keyword} to {new_keyword}. To keep it, type it under Edge keyword."
        ));
    }
    renamer.change
}

/// `owner` is the action that has the param at `at`.
pub fn param(workspace: &Workspace, owner: &Pointer, at: &Pointer, new: &str) -> Change {
    let (old, action) = (
        workspace.documents.text(&at.key("name")),
        workspace.documents.text(&owner.key("name")),
    );
    let mut renamer = Renamer::new(workspace, old, new, Edit::set(at.key("name"), new));
    if owner.doc != DocKind::Actions
        || !renamer.is_unambiguous(&renamer.names_in(&owner.key("params")))
    {
        return renamer.change;
    }
    renamer.value(owner.key("transition").key("to_param"));
    for step in renamer.steps(Some(&[action])) {
        renamer.key(&step.key("request").key("args"));
        renamer.key(&step.key("expect").key("coerced"));
    }
    let (marker, new_marker) = (format!("{old}="), format!("{new}="));
    if workspace
        .actions()
        .filter(|action| action.param(old).is_some())
        .count()
        == 1
    {
        renamer.literals(|text| replace_whole(text, &marker, &new_marker));
    } else if workspace
        .policy
        .as_ref()
        .is_some_and(|policy| replace_whole(&policy.text, &marker, "").is_some())
    {
        renamer.change.remark = Some(format!(
            "Rules that look for \"{marker}\" were left as they are, since other actions have that param too."
        ));
    }
    renamer.change
}

pub fn concept(workspace: &Workspace, old: &str, new: &str) -> Change {
    let mut renamer = Renamer::new(
        workspace,
        old,
        new,
        Edit::RenameKey(DocKind::Rules.key("concepts").entry(old), new.into()),
    );
    let lines = workspace
        .policy
        .iter()
        .flat_map(|policy| &policy.rules)
        .flat_map(Rule::lines);
    let uses = lines.flat_map(|line| {
        line.concept_uses()
            .into_iter()
            .map(move |found| (line, found.name))
    });
    let own =
        uses.filter(|(line, name)| Concept::key(&line.text[name.clone()]) == Concept::key(old));
    renamer.rule_text(
        own.map(|(line, name)| (line.locate(&name), new.into()))
            .collect(),
    );
    renamer.change
}

pub fn object_type(workspace: &Workspace, at: &Pointer, new: &str) -> Change {
    let documents = &workspace.documents;
    let mut renamer = Renamer::new(
        workspace,
        documents.text(&at.key("name")),
        new,
        Edit::set(at.key("name"), new),
    );
    if !renamer.is_unambiguous(&renamer.names_in(&DocKind::Ontology.key("object_types"))) {
        return renamer.change;
    }
    documents
        .items(&actions::list())
        .into_iter()
        .for_each(|(action, _)| renamer.value(action.key("object_type")));
    for (link, _) in documents.items(&DocKind::Ontology.key("link_types")) {
        renamer.values(&link.key("source_types"));
        renamer.values(&link.key("target_types"));
    }
    renamer.key(&DocKind::Lifecycle.key("machines"));
    renamer.grants(|grant| grant.verb != "invoke");
    renamer
        .steps(None)
        .into_iter()
        .for_each(|step| renamer.value(step.key("request").key("place").key("object_type")));
    renamer.change
}

pub fn role(workspace: &Workspace, old: &str, new: &str) -> Change {
    let mut renamer = Renamer::new(
        workspace,
        old,
        new,
        Edit::RenameKey(DocKind::Rbac.key("roles").entry(old), new.into()),
    );
    workspace
        .machines
        .values()
        .flat_map(|machine| &machine.transitions)
        .for_each(|transition| renamer.values(&transition.at.key("roles")));
    renamer.value(DocKind::Settings.key("default_role"));
    renamer
        .steps(None)
        .into_iter()
        .for_each(|step| renamer.value(step.key("request").key("role")));
    renamer.change
}

/// `at` is the state's place in the list of `object_type`'s states.
pub fn state(workspace: &Workspace, object_type: &str, at: &Pointer, new: &str) -> Change {
    let old = workspace.documents.text(at);
    let mut renamer = Renamer::new(workspace, old, new, Edit::set(at.clone(), new));
    let Some(machine) = workspace
        .machines
        .get(object_type)
        .filter(|machine| renamer.is_unambiguous(&renamer.names_in(&machine.at.key("states"))))
    else {
        return renamer.change;
    };
    renamer.value(machine.at.key("initial"));
    machine
        .transitions
        .iter()
        .flat_map(|it| [it.at.key("from"), it.at.key("to")])
        .for_each(|end| renamer.value(end));
    let target = |action: &'_ Action| {
        action
            .to_param
            .clone()
            .filter(|_| action.object_type == object_type)
    };
    let mut markers = Vec::new();
    for (action, name) in workspace
        .actions()
        .filter_map(|action| Some((action, target(action)?)))
    {
        action
            .param(&name)
            .into_iter()
            .for_each(|param| renamer.values(&param.at.key("enum_values")));
        for step in renamer.steps(Some(&[&action.name])) {
            renamer.value(step.key("request").key("args").entry(&name));
            renamer.value(step.key("expect").key("coerced").entry(&name));
        }
        markers.push(name);
    }
    for place in renamer
        .steps(None)
        .into_iter()
        .map(|step| step.key("request").key("place"))
    {
        if workspace.documents.text(&place.key("object_type")) == object_type {
            renamer.value(place.key("state"));
        }
    }
    if !workspace
        .machines
        .iter()
        .any(|(name, other)| name != object_type && other.states.iter().any(|state| state == old))
    {
        renamer.literals(|text| {
            markers.iter().find_map(|name| {
                replace_whole(text, &format!("{name}={old}"), &format!("{name}={new}"))
            })
        });
    }
    renamer.change
}
