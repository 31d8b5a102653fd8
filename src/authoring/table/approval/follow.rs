//! Keeps each approval whole when its actions, states or roles are edited elsewhere than in its table.

use super::Builder;
use crate::authoring::Change;
use crate::authoring::table::fate::successor;
use crate::authoring::table::follow::{Remedy, RowUse, texts_of};
use crate::authoring::table::{action_named, write_rows};
use crate::condition::approval::Approval;
use crate::condition::compile::Refusal;
use crate::condition::recover::read_table;
use crate::condition::{Column, Row};
use crate::document::{DocKind, Edit};
use crate::engine::workspace::Workspace;

/// One kind of name, before an edit and after it.
struct Names([Vec<String>; 2]);

impl Names {
    fn of(sides: [&Workspace; 2], names: impl Fn(&Workspace) -> Vec<String>) -> Self {
        Self(sides.map(names))
    }

    /// None if the edit removed it.
    fn now(&self, name: &String) -> Option<String> {
        let [old, new] = &self.0;
        if old.contains(name) {
            successor(name, old, new).cloned()
        } else {
            Some(name.clone())
        }
    }

    fn follow(&self, name: &mut String) {
        if let Some(new) = self.now(name) {
            *name = new;
        }
    }
}

/// Adds to `change` what the approvals need after it.
pub fn followed(
    before: &Workspace,
    change: &mut Change,
    remedy: Option<Remedy>,
    uses: &mut Vec<RowUse>,
) {
    let has_parts = |it: &Edit| {
        matches!(
            it.document(),
            DocKind::Actions | DocKind::Lifecycle | DocKind::Rbac
        )
    };
    // A whole document comes from a merge or is half typed, and what it lacks must not be taken for deleted.
    let is_whole = |it: &Edit| matches!(it, Edit::Replace(..));
    let edits = &change.edits;
    if !edits.iter().any(has_parts)
        || edits.iter().any(is_whole)
        || Approval::all(before).is_empty()
    {
        return;
    }
    let mut builder = Builder::after(before, edits);
    let sides = [before, &builder.now.clone()];
    let actions = Names::of(sides, |it| it.catalog.actions.keys().cloned().collect());
    let roles = Names::of(sides, |it| {
        it.roles.iter().flat_map(|it| it.keys()).cloned().collect()
    });
    for mut old in Approval::all(&builder.now) {
        let recorded = old.request.clone();
        let machines = [old.machine(before), {
            for name in [&mut old.request, &mut old.approve, &mut old.decline] {
                actions.follow(name);
            }
            old.machine(sides[1])
        }];
        let states = Names(machines.map(|it| it.map(|it| it.states.clone()).unwrap_or_default()));
        for waiting in &mut old.waiting {
            states.follow(&mut waiting.state);
            waiting.needs = (waiting.needs).with_roles(|it| roles.now(it).or(Some(it.clone())));
        }
        states.follow(&mut old.signed_off);
        states.follow(&mut old.declined);

        if builder.now.action(&old.request).is_none() {
            builder.take_down(&old, &recorded);
            continue;
        }
        let (mut attempt, request) = (builder.clone(), old.request.clone());
        let built = (attempt.follow_roles(&request, &roles, remedy, uses))
            .and_then(|()| attempt.build(&request, Some(old), &recorded));
        match built {
            Ok(()) => builder = attempt,
            Err(refusal) => change.add_remark(format!(
                "The approval of {request} could not follow this change. {refusal}"
            )),
        }
    }
    if builder.edits.is_empty() {
        return;
    }
    change.edits.extend(builder.edits);
    for adjustment in builder.adjustments {
        change.add_remark(adjustment.to_string());
    }
    let is_undone = before
        .documents
        .edited(&change.edits)
        .differing(&before.documents)
        .is_empty();
    if is_undone {
        change.remark = Some(
            "That is part of an approval. To change it, edit the rows that ask for it.".into(),
        );
    }
}

impl Builder {
    /// Without a remedy a row goes on naming a role that is gone, so its objects still wait.
    fn follow_roles(
        &mut self,
        request: &str,
        roles: &Names,
        remedy: Option<Remedy>,
        uses: &mut Vec<RowUse>,
    ) -> Result<(), Refusal> {
        let [old, new] = &roles.0;
        if old == new || new.is_empty() {
            return Ok(());
        }
        let action = action_named(&self.now, request)?;
        let (mut table, columns) = (read_table(&self.now, action).table, Column::all(action));
        for row in &mut table.rows {
            let followed = Row {
                needs: row.needs.with_roles(|role| roles.now(role)),
                ..row.clone()
            };
            let needs_remedy = followed.needs.0.len() < row.needs.0.len();
            if followed.needs.roles().count() < row.needs.roles().count() {
                uses.push(RowUse {
                    action: request.into(),
                    before: row.sentence(&columns, table.is_first_match),
                    after: followed.sentence(&columns, table.is_first_match),
                    needs_remedy,
                });
            }
            match remedy {
                None if needs_remedy => {}
                Some(Remedy::SwitchRowsOff) if needs_remedy => {
                    *row = row.clone().kept_as_typed(texts_of(row, &columns));
                }
                _ => *row = followed,
            }
        }
        let written = write_rows(&self.now, &table)?;
        self.apply(written.edits);
        Ok(())
    }
}
