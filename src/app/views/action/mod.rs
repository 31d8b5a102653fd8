//! One action: what it decides, and then its params, what it does and who may invoke it.

use std::collections::HashMap;

use egui::{Key, Ui};

use self::restrictions::RestrictionForm;
use self::table::{RowCommand, TableEditor};
use crate::app::context::{Command, View, ViewContext, ViewInfo};
use crate::app::parts::params;
use crate::app::widgets::{self, Icon};
use crate::authoring::{Change, actions};
use crate::document::{DocKind, Node, NodeId, Pointer};
use crate::engine::diagnostic::Code;
use crate::engine::workspace::Workspace;

mod access;
mod fields;
mod movement;
mod outcome_map;
mod restrictions;
mod table;
mod thresholds;

#[derive(Default)]
pub struct ActionView {
    selected: Option<NodeId>,
    /// The selected action's, and any other that has unfinished rows.
    tables: HashMap<NodeId, TableEditor>,
    restricting: Option<RestrictionForm>,
    /// The table is to take the focus once it is read.
    seeks_table: bool,
    /// It had no params when it was opened. They then come before the table, whose columns they become.
    is_new: bool,
}

fn place(context: &ViewContext) -> Pointer {
    actions::list().index(context.selection.index)
}

impl View for ActionView {
    fn info(&self) -> ViewInfo {
        ViewInfo::new::<Self>("Action", Icon::Zap)
            .with_dry_run()
            .with_shortcut(Key::Num1)
            .needs(DocKind::Actions)
            .reveals(|at| at.is_within(&actions::list()) && at.steps.len() > 1)
    }

    fn update(&mut self, ctx: &egui::Context, context: &ViewContext) {
        let selected = context.documents().get(&place(context)).map(Node::id);
        if std::mem::replace(&mut self.selected, selected) != selected {
            self.restricting = None;
            self.is_new = (context.documents().items(&place(context).key("params"))).is_empty();
        }
        let read = context.table.latest();
        if let Some((node, read)) = selected.zip(read) {
            (self.tables.entry(node)).or_insert_with(|| TableEditor::new(read));
        }
        self.tables.retain(|node, table| {
            let is_selected = Some(*node) == selected;
            table.update(ctx, context, read.filter(|_| is_selected));
            is_selected || table.holds_work()
        });
    }

    fn finish_typing(&mut self, ctx: &egui::Context, workspace: &Workspace) -> Option<Change> {
        self.table()?.finish_typing(ctx, workspace)
    }

    fn take_command(&mut self, ctx: &egui::Context, command: Command) -> bool {
        match (self.table(), command) {
            (Some(table), Command::Undo) => table.synced.step(true),
            (Some(table), Command::Redo) => table.synced.step(false),
            (Some(table), Command::DuplicateAction) if table::has_focus(ctx) => {
                table.run(ctx, RowCommand::Duplicate);
                true
            }
            (_, Command::FocusTable) => {
                self.seeks_table = true;
                true
            }
            _ => false,
        }
    }

    fn show(&mut self, ui: &mut Ui, context: &ViewContext) {
        let at = place(context);
        let Some(node) = context.documents().get(&at) else {
            if widgets::empty_state(
                ui,
                "An action is a named, typed operation, such as ApproveOrder.",
                "Add the first action",
            ) {
                context.emit(Command::NewAction);
            }
            return;
        };
        let name = node.text("name");
        let title = if name.is_empty() { "(no name)" } else { name };
        widgets::title(ui, title, "", |ui| buttons(ui, context));
        widgets::page(ui, node.id(), |ui| {
            // The table tells of those itself. Up here they would move it while a row is being typed.
            let problems = context
                .findings
                .at(&at)
                .filter(|it| it.finding.code != Code::RowNotEnforced);
            problems.for_each(|it| context.problem(ui, it));
            fields::identity(ui, context, &at, node);
            if self.is_new {
                parameters(ui, context, &at);
                self.decisions(ui, context);
            } else {
                self.decisions(ui, context);
                parameters(ui, context, &at);
            }
            widgets::heading(ui, "What it does", |_| {});
            movement::show(ui, context, &at, node);
            fields::handler(ui, context, &at.key("handler"));
            access::show(ui, context, name, &mut self.restricting);
            fields::audit_trail(ui, context, &at, node);
        });
    }
}

impl ActionView {
    fn table(&mut self) -> Option<&mut TableEditor> {
        self.tables.get_mut(&self.selected?)
    }

    fn decisions(&mut self, ui: &mut Ui, context: &ViewContext) {
        widgets::heading(ui, "What it decides", |_| {});
        let table = self.selected.and_then(|node| self.tables.get_mut(&node));
        let Some((table, read)) = table.zip(context.table.latest()) else {
            return;
        };
        if std::mem::take(&mut self.seeks_table) {
            table.show_cursor();
        }
        if !table.has_rows() && read.reading.others.is_empty() {
            let message = "Each row flags or rejects the calls that fit it. Type in a cell, such as “over 500”, and choose an outcome.";
            widgets::soft(ui, message);
        }
        // Each has ids of its own, so that the fields below keep theirs when the map comes and goes.
        ui.push_id("map", |ui| {
            outcome_map::show(ui, context, &table.synced, read)
        });
        ui.push_id("table", |ui| table.show(ui, context, read));
    }
}

fn parameters(ui: &mut Ui, context: &ViewContext, at: &Pointer) {
    widgets::heading(ui, "Parameters", |ui| {
        if widgets::quiet(ui, Icon::Plus, "Add param") {
            context.emit(Command::AddParam);
        }
    });
    let when_empty = "Add what a caller must say, such as a total or a category. Each param becomes a column of the table.";
    params::list(ui, context, at, "params", "Param", when_empty);
}

fn buttons(ui: &mut Ui, context: &ViewContext) {
    ui.spacing_mut().item_spacing.x = 0.0;
    for (icon, label, command) in [
        (Icon::Trash2, "Delete action", Command::DeleteAction),
        (Icon::Copy, "Duplicate action", Command::DuplicateAction),
        (Icon::ArrowDown, "Move action down", Command::MoveActionDown),
        (Icon::ArrowUp, "Move action up", Command::MoveActionUp),
    ] {
        if widgets::icon_button(ui, icon, label, context.enabled(command)) {
            context.emit(command);
        }
    }
}
