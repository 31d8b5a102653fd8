//! Rows that are saved as they were typed, since they make no rule.

use crate::analysis::findings::{Finding, Findings};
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
            let typed = row.as_typed();
            let headline = format!("A row of {} is not enforced: {typed}.", action.name);
            let help = "It is saved as it was typed. The table says what it lacks, and it comes on once that is mended.";
            // At the action, so that going to it opens the table and not the rule text.
            let finding = Finding::new(Code::RowNotEnforced, action.at.clone(), headline);
            findings.add(finding.key("rule", &[&row.name]).about(typed).help(help));
        }
    }
}
