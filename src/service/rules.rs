//! The rules of a whole policy, in the author's terms.

use std::collections::HashMap;
use std::sync::Arc;

use super::Snapshot;
use crate::authoring::Change;
use crate::authoring::table::{self, Recompiled};
use crate::condition::Row;
use crate::condition::blocks::{Block, blocks};
use crate::condition::recover::{Entry, Reader};
use crate::engine::diagnostic::{Finding, Offer};
use crate::engine::workspace::Action;
use crate::progress::Progress;

/// One rule, whether it is on or off.
pub struct ReadRule {
    pub name: String,
    pub text: String,
    pub is_on: bool,
    /// What it is to each action that it can apply to.
    pub readings: Vec<(Arc<Action>, Entry)>,
}

/// What a rule that names params was meant to say, and the edits that make it say so.
pub struct Translation {
    pub rule: String,
    /// One for each action that has those params.
    pub rows: Vec<(Arc<Action>, Row)>,
    pub change: Change,
}

impl ReadRule {
    /// Its row, if that is the same for every action.
    pub fn row(&self) -> Option<(&Action, &Row)> {
        let ((action, first), others) = self.readings.split_first()?;
        let row = first.row.as_ref()?;
        let is_alike = |entry: &Entry| {
            entry
                .row
                .as_ref()
                .is_some_and(|it| it.says_the_same_as(row))
        };
        (others.iter().all(|(_, entry)| is_alike(entry))).then_some((action, row))
    }

    /// Whether it is a row of a table where the first match decides.
    pub fn is_in_order(&self) -> bool {
        self.readings.iter().any(|(_, entry)| entry.is_in_order)
    }

    /// Its reading, if it governs one action alone.
    pub fn own(&self) -> Option<&(Arc<Action>, Entry)> {
        self.readings.first().filter(|(_, entry)| entry.is_own)
    }
}

impl Snapshot {
    fn blocks(&self) -> Vec<Block<'_>> {
        self.workspace
            .policy
            .as_deref()
            .map(blocks)
            .unwrap_or_default()
    }

    /// In written order, without the guards of tables. It reads each action's table, so it belongs in a job.
    pub fn read_rules(&self, progress: &Progress) -> Vec<ReadRule> {
        let blocks = self.blocks();
        let unread = |block: &Block| ReadRule {
            name: block.rule.name.to_string(),
            text: block.text.to_string(),
            is_on: block.is_on,
            readings: Vec::new(),
        };
        let mut rules: Vec<ReadRule> = blocks.iter().map(unread).collect();
        for action in (self.workspace.actions()).take_while(|_| !progress.is_cancelled()) {
            for entry in Reader::new(&self.workspace, action).entries(&blocks) {
                rules[entry.block].readings.push((action.clone(), entry));
            }
        }
        rules.retain(|rule| {
            !rule
                .readings
                .iter()
                .any(|(_, entry)| entry.origin.is_generated())
        });
        rules
    }

    /// Gives a fix to each finding about rows that are out of date, if compiling them again mends it.
    pub(super) fn offer_to_compile_again(&self, findings: &mut [Finding]) {
        let mut fixes = HashMap::new();
        for finding in findings {
            let Some(Offer::CompileAgain { action: name, rule }) = &finding.offer else {
                continue;
            };
            let Some(action) = self.workspace.action(name) else {
                continue;
            };
            let fix = fixes
                .entry(&action.name)
                .or_insert_with(|| table::compile_again(&self.workspace, action));
            if let Ok(Recompiled { written, stranded }) = fix
                && rule
                    .as_ref()
                    .is_none_or(|rule| !stranded.iter().any(|it| **it == **rule))
            {
                finding.fix.clone_from(&written.edits);
            }
        }
    }

    /// For the rules that the server refuses because they name params, and that the compiler can write.
    pub fn translations(&self) -> Vec<Translation> {
        let is_refused = |block: &&Block| {
            let mut spans = self.workspace.blockers().flat_map(|it| &it.span);
            block.is_on && spans.any(|span| block.span.contains(&span.start))
        };
        let blocks = self.blocks();
        let refused = blocks.iter().filter(is_refused);
        refused
            .filter_map(|block| self.translation(block))
            .collect()
    }

    fn translation(&self, block: &Block) -> Option<Translation> {
        let meant = |action: &Arc<Action>| {
            Some((
                action.clone(),
                Reader::new(&self.workspace, action).plainly_meant(block)?,
            ))
        };
        let rows: Vec<_> = self.workspace.actions().filter_map(meant).collect();
        rows.first()?;
        let mut change = table::remove(&self.workspace, &block.rule.name).ok()?;
        let mut now = self.edited(&change.edits);
        for (action, row) in &rows {
            let written = table::put(&now.workspace, &action.name, std::slice::from_ref(row));
            let Change { edits, remark } = written.ok()?.into();
            now = now.edited(&edits);
            change.edits.extend(edits);
            change.remark = change
                .remark
                .into_iter()
                .chain(remark)
                .reduce(|a, b| a + " " + &b);
        }
        let rule = block.rule.name.to_string();
        Some(Translation { rule, rows, change })
    }
}
