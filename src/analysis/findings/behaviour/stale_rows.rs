//! Rules that were made from rows, and are not what the compiler would make of those rows now.

use std::collections::HashSet;

use super::{Flaw, about_rule};
use crate::analysis::findings::{Findings, Key};
use crate::condition::blocks::blocks;
use crate::condition::compile::Note;
use crate::condition::recover::{Origin, Reader, is_a_guard, meanings};
use crate::engine::diagnostic::Code;
use crate::engine::rules::Rule;
use crate::engine::rules::similarity::Scoring;
use crate::engine::sandbox::rules_for;
use crate::engine::workspace::Workspace;

pub fn report(workspace: &Workspace, scoring: &Scoring, findings: &mut Findings) {
    let Some(policy) = workspace.gate() else {
        return;
    };
    let is_a_row = |rule: &Rule| Note::in_text(&policy.text[rule.whole.clone()]).is_some();
    let out_of_date = |action: Option<&String>, rule: &Rule| {
        let flaw = Flaw::RowOutOfDate {
            action: action.cloned(),
            rule: rule.name.clone(),
        };
        about_rule(
            Code::RowOutOfDate,
            flaw,
            Key::new("rule", &[&rule.name]),
            rule,
        )
    };
    let mut governing = HashSet::new();
    for action in workspace.actions() {
        let positions = rules_for(action, policy, scoring);
        let rules = positions.iter().map(|it| &policy.rules[*it]);
        let inexact = rules
            .zip(meanings(policy, action, &positions))
            .filter(|(_, meaning)| meaning.is_none());
        let inexact = Vec::from_iter(
            inexact
                .map(|it| it.0)
                .filter(|it| is_a_row(it) || is_a_guard(it, policy)),
        );
        governing.extend(positions);
        if inexact.is_empty() {
            continue;
        }
        let blocks = blocks(policy);
        for entry in Reader::new(workspace, action).entries_for_writing(&blocks) {
            let Some(rule) = inexact
                .iter()
                .find(|it| it.name == blocks[entry.block].rule.name)
            else {
                continue;
            };
            match entry.origin {
                Origin::HandWritten => {}
                // A test in a `then` line is only safe behind the guard, which must be missing or outdated.
                Origin::Compiled if rule.has_test_in_then() => {
                    findings.add(out_of_date(Some(&action.name), rule))
                }
                Origin::OutOfDate | Origin::Guard => {
                    findings.add(out_of_date(Some(&action.name), rule))
                }
                Origin::Compiled | Origin::Dated => {
                    let flaw = Flaw::CompiledEarlier {
                        action: action.name.clone(),
                    };
                    findings.add(about_rule(
                        Code::RowsCompiledEarlier,
                        flaw,
                        Key::new("table", &[&action.name]),
                        rule,
                    ));
                }
            }
        }
    }
    let rules = policy.rules.iter().enumerate();
    for (_, rule) in
        rules.filter(|(position, rule)| !governing.contains(position) && is_a_row(rule))
    {
        findings.add(out_of_date(None, rule));
    }
}
