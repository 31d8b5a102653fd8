//! Rows that are saved as they were typed, since they make no rule.

use super::Flaw;
use crate::analysis::findings::{Finding, Findings, Key, Problem};
use crate::condition::blocks::blocks;
use crate::condition::recover::row_of;
use crate::engine::diagnostic::Code;
use crate::engine::rules::writing::literal;
use crate::engine::workspace::Workspace;

pub fn report(workspace: &Workspace, findings: &mut Findings) {
    let blocks = workspace.policy.as_deref().map(blocks).unwrap_or_default();
    for block in blocks.iter().filter(|it| !it.is_on) {
        let Some(row) = row_of(block, Vec::new()).filter(|it| !it.unfinished.is_empty()) else {
            continue;
        };
        let condition = &block.rule.condition.text;
        for action in workspace
            .actions()
            .filter(|it| condition.contains(&literal(&it.provenance)))
        {
            let flaw = Flaw::RowNotEnforced {
                action: action.name.clone(),
                row: row.as_typed(),
            };
            let key = Key::new("rule", &[&row.name]);
            // At the action, so that going to it opens the table and not the rule text.
            findings.add(Finding::new(
                Code::RowNotEnforced,
                Problem::Behaviour(flaw),
                key,
                action.at.clone(),
            ));
        }
    }
}
