//! Reads rules back as conditions. A rule is given in words only if it does what the words say.
//!
//! A compiled rule is known by compiling its note again. Any other is guessed at from its shape, and the guess is then
//! tried against the gate's own evaluator on every kind of value that could tell the two apart.

mod guess;
mod parts;
mod plain;
mod trial;

use std::cell::RefCell;
use std::collections::{HashMap, HashSet};

use parts::{Scope, shape, verdict};
pub use plain::plainly_meant;

use super::blocks::{Block, blocks};
use super::compile::{Body, Compiler, Note, Order, Test, cells};
use super::{Condition, Row, Table};
use crate::engine::rules::{Expr, Rule};
use crate::engine::workspace::{Action, Workspace};

/// An action's rules, as its table and what stands beside it.
#[derive(Clone, Debug, Default, PartialEq, serde::Serialize)]
pub struct TableReading {
    #[serde(flatten)]
    pub table: Table,
    /// The other rules that can apply to the action, in written order.
    pub others: Vec<OtherRule>,
}

#[derive(Clone, Debug, PartialEq, serde::Serialize)]
pub struct OtherRule {
    pub name: String,
    /// From the header to `end`, without the `#` of a rule that is off.
    pub text: String,
    #[serde(rename = "on")]
    pub is_on: bool,
    /// It governs no other action.
    #[serde(skip)]
    pub is_own: bool,
    /// What it does to this action, if conditions can say that. It is still no row, because it governs other actions
    /// too, or because it applies whichever row of a first-match table fits.
    pub row: Option<Row>,
    /// What it seems meant to say and does not quite do, as when it misses a million or more. Never show this as the
    /// rule's words. To put the sound rule in its place, pass it to `authoring::table::put`.
    #[serde(skip)]
    pub meant: Option<Row>,
}

/// One rule that can apply to the action.
#[derive(Clone, Debug)]
pub struct Entry {
    /// Its position among the blocks.
    pub block: usize,
    pub note: Option<Note>,
    pub row: Option<Row>,
    pub meant: Option<Row>,
    /// It governs no other action.
    pub is_own: bool,
    /// Its condition is just what the compiler makes of its note.
    pub is_compiled: bool,
    /// It gives way to the milder first-match rows above it.
    pub is_in_order: bool,
}

pub struct Reader<'a> {
    workspace: &'a Workspace,
    pub compiler: Compiler<'a>,
    scope: Scope<'a>,
    /// The results of trials, by the text that was tried.
    tried: RefCell<HashMap<String, bool>>,
}

/// The table of `action`, as the rules stand.
pub fn read_table(workspace: &Workspace, action: &Action) -> TableReading {
    let blocks = workspace.policy.as_deref().map(blocks).unwrap_or_default();
    let entries = Reader::new(workspace, action).entries(&blocks);
    let (table, in_table) = table_of(action, &entries);
    let other = |entry: Entry| OtherRule {
        name: blocks[entry.block].rule.name.to_string(),
        text: blocks[entry.block].text.to_string(),
        is_on: blocks[entry.block].is_on,
        is_own: entry.is_own,
        row: entry.row,
        meant: entry.meant,
    };
    let others = entries
        .into_iter()
        .filter(|it| !in_table.contains(&it.block));
    TableReading {
        table,
        others: others.map(other).collect(),
    }
}

/// The table that these entries make, and the block of each of its rows.
pub fn table_of(action: &Action, entries: &[Entry]) -> (Table, Vec<usize>) {
    let is_first_match = entries.iter().any(|entry| entry.is_in_order);
    let is_row = |entry: &&Entry| entry.is_own && entry.is_in_order == is_first_match;
    let placed = |entry: &Entry| Some((entry.row.clone()?, entry.block));
    let (rows, blocks) = entries.iter().filter(is_row).filter_map(placed).unzip();
    let table = Table {
        action: action.name.clone(),
        is_first_match,
        rows,
    };
    (table, blocks)
}

impl TableReading {
    /// The rule of this name in words, whether it is a row or stands beside the table.
    pub fn row_named(&self, name: &str) -> Option<&Row> {
        let others = self.others.iter().flat_map(|other| &other.row);
        (self.table.rows.iter().chain(others)).find(|row| row.name == name)
    }
}

impl<'a> Reader<'a> {
    pub fn new(workspace: &'a Workspace, action: &'a Action) -> Self {
        Self {
            workspace,
            compiler: Compiler::new(action),
            scope: Scope::of(action),
            tried: RefCell::default(),
        }
    }

    pub fn entries(&self, blocks: &[Block]) -> Vec<Entry> {
        self.entries_trying(blocks, |_| true)
    }

    /// Enough to write the action's table. A hand-written rule that governs other actions too is not put into words.
    pub fn entries_for_writing(&self, blocks: &[Block]) -> Vec<Entry> {
        self.entries_trying(blocks, |entry| entry.is_own)
    }

    /// Reading a hand-written rule takes a trial of many calls, so only the chosen ones get it.
    fn entries_trying(&self, blocks: &[Block], is_tried: fn(&Entry) -> bool) -> Vec<Entry> {
        let applies = |(_, block): &(usize, &Block)| self.scope.admits(&block.rule);
        let entry = |(index, block): (usize, &Block)| {
            let note = Note::in_text(&block.text);
            let when = note
                .as_ref()
                .and_then(|it| it.conditions(&self.compiler.columns));
            Entry {
                block: index,
                row: when.and_then(|when| row_of(block, when)),
                meant: None,
                is_own: self.scope.is_alone_in(&block.rule, self.workspace),
                is_compiled: false,
                is_in_order: note.as_ref().is_some_and(|note| note.is_first_match),
                note,
            }
        };
        let mut entries: Vec<Entry> = blocks
            .iter()
            .enumerate()
            .filter(applies)
            .map(entry)
            .collect();
        let mut settled = 0;
        while settled < entries.len() {
            settled = self.settle(blocks, &mut entries, settled, is_tried);
        }
        entries
    }

    /// Replaces what the notes say with what the rules do, from `from` on. It stops after a first-match row that was
    /// edited by hand, since the rows below must then be held against its new conditions.
    fn settle(
        &self,
        blocks: &[Block],
        entries: &mut [Entry],
        from: usize,
        is_tried: fn(&Entry) -> bool,
    ) -> usize {
        let noted = ordered_rows(entries);
        let mut order = Order::of(&self.compiler.columns, noted.iter().map(Option::as_ref));
        for index in from..entries.len() {
            let block = &blocks[entries[index].block];
            let exceptions = self.compiler.exceptions(&order, index).ok();
            let noted_row = entries[index].row.take();
            let own = noted_row
                .as_ref()
                .and_then(|it| self.compiler.own(&it.when).ok());
            let body =
                (own.zip(exceptions.clone())).map(|(own, exceptions)| Body { own, exceptions });
            if body.is_some_and(|body| self.compiler.condition(&body) == block.rule.condition.text)
            {
                (entries[index].row, entries[index].is_compiled) = (noted_row, true);
                continue;
            }
            let noted_when = noted_row.map(|row| row.when).unwrap_or_default();
            if entries[index].is_in_order && entries[index].is_own {
                let exceptions = exceptions.unwrap_or_default();
                entries[index].row = self.exact(block, &noted_when, &exceptions);
                if self.gives_way_with(entries, index, &exceptions) {
                    return index + 1;
                }
            }
            order.leave_out(index);
            let entry = &mut entries[index];
            let row = is_tried(entry).then(|| self.exact(block, &noted_when, &[]));
            (entry.row, entry.is_in_order) = (row.flatten(), false);
            if entry.row.is_none() && entry.is_own {
                let meant = self.conditions(&block.rule, &noted_when, &[]);
                entry.meant = meant.and_then(|(when, _)| row_of(block, when));
            }
        }
        entries.len()
    }

    /// Whether the entry's row needs just these exceptions.
    fn gives_way_with(&self, entries: &[Entry], index: usize, exceptions: &[Test]) -> bool {
        entries[index].row.is_some() && {
            let rows = ordered_rows(&entries[..=index]);
            let order = Order::of(&self.compiler.columns, rows.iter().map(Option::as_ref));
            (self.compiler.exceptions(&order, index)).is_ok_and(|needed| needed == exceptions)
        }
    }

    /// The row that a rule is on its own, without a note's help.
    pub fn row(&self, block: &Block) -> Option<Row> {
        self.exact(block, &[], &[])
    }

    fn exact(&self, block: &Block, noted: &[Condition], exceptions: &[Test]) -> Option<Row> {
        let (when, is_exact) = self.conditions(&block.rule, noted, exceptions)?;
        (is_exact && self.compiler.own(&when).is_ok()).then(|| row_of(block, when))?
    }

    /// What the rule asks beside `exceptions`, and whether it asks exactly that. The cells of `noted` that are still
    /// in the rule as they were compiled keep their spelling.
    fn conditions(
        &self,
        rule: &Rule,
        noted: &[Condition],
        exceptions: &[Test],
    ) -> Option<(Vec<Condition>, bool)> {
        let line = &rule.condition;
        let mut parts: Vec<(String, &Expr)> = (parts::beyond_scope(rule)?.into_iter())
            .map(|part| (shape(part, &line.text), part))
            .collect();
        if !take(&mut parts, exceptions) {
            return None;
        }
        let mut when = Vec::new();
        for cell in cells(noted).into_values() {
            let cell: Vec<Condition> = cell.into_iter().cloned().collect();
            let tests = self.compiler.own(&cell).unwrap_or_default();
            if !tests.is_empty() && take(&mut parts, &tests) {
                when.extend(cell);
            }
        }
        let parts = parts.into_iter().map(|(_, part)| part);
        let mut is_exact = true;
        for group in guess::by_subject(&self.compiler, parts)? {
            let texts: Vec<String> = group.parts.iter().map(|it| shape(it, &line.text)).collect();
            is_exact &= *(self.tried.borrow_mut().entry(texts.join("\n")))
                .or_insert_with(|| trial::agrees(&self.compiler, &group));
            when.extend(group.conditions);
        }
        Some((when, is_exact))
    }
}

/// Takes these tests out of `parts`, the last of each, if all of them are there.
fn take(parts: &mut Vec<(String, &Expr)>, tests: &[Test]) -> bool {
    let place = |test: &Test| {
        let wanted = parts::shape_of_text(&test.text())?;
        parts.iter().rposition(|(shape, _)| *shape == wanted)
    };
    let Some(places) = tests.iter().map(place).collect::<Option<HashSet<usize>>>() else {
        return false;
    };
    let mut indexes = 0..;
    parts.retain(|_| indexes.next().is_some_and(|index| !places.contains(&index)));
    true
}

fn ordered_rows(entries: &[Entry]) -> Vec<Option<Row>> {
    let row = |entry: &Entry| entry.row.as_ref().filter(|_| entry.is_in_order).cloned();
    entries.iter().map(row).collect()
}

pub fn row_of(block: &Block, when: Vec<Condition>) -> Option<Row> {
    let (outcome, reason) = verdict(&block.rule)?;
    Some(Row {
        name: block.rule.name.to_string(),
        is_on: block.is_on,
        ..Row::new(when, outcome, reason)
    })
}
