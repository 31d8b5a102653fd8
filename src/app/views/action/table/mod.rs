//! An action's decision table, which is edited like a spreadsheet.

mod beside;
mod cell_editor;
mod commands;
mod grid;
mod keys;
mod layout;
mod marks;
mod notes;
mod paint;
mod pasting;
mod selection;
mod sharing;
mod sync;
mod toolbar;

use std::collections::VecDeque;

use egui::{Event, Id, Ui};

use self::cell_editor::Typing;
pub use self::commands::RowCommand;
use self::marks::Marks;
use self::pasting::Pasting;
use self::selection::Selection;
pub use self::sync::SyncedSheet;
use crate::app::context::{UnfinishedRow, ViewContext};
use crate::app::jobs::Latest;
use crate::app::state::table::ReadTable;
use crate::authoring::Change;
use crate::authoring::worksheet::Worksheet;
use crate::engine::workspace::Workspace;

/// The grid and the field in its cell share one focus, so that no key is lost between the two.
fn focus_id() -> Id {
    Id::unique("decision table")
}

pub fn has_focus(ctx: &egui::Context) -> bool {
    ctx.memory(|memory| memory.has_focus(focus_id()))
}

pub struct TableEditor {
    pub synced: SyncedSheet,
    selection: Selection,
    typing: Option<Typing>,
    pasting: Option<Pasting>,
    /// Keys that came faster than frames.
    keys: VecDeque<Event>,
    /// For a version of the sheet, with the text that is being typed into it.
    marks: Latest<(u64, Option<String>), Marks>,
    /// What the next frame owes the user.
    wants_focus: bool,
    wants_scroll: bool,
    /// The pointer is dragging the selected rows.
    is_moving_rows: bool,
}

impl TableEditor {
    pub fn new(read: &ReadTable) -> Self {
        Self {
            synced: SyncedSheet::new(read),
            selection: Selection::default(),
            typing: None,
            pasting: None,
            keys: VecDeque::new(),
            marks: Latest::default(),
            wants_focus: false,
            wants_scroll: false,
            is_moving_rows: false,
        }
    }

    fn sheet(&self) -> &Worksheet {
        self.synced.sheet()
    }

    /// Runs on every frame. `read` is given while its action is the selected one.
    pub fn update(&mut self, ctx: &egui::Context, context: &ViewContext, read: Option<&ReadTable>) {
        if read.is_none() || !has_focus(ctx) && !self.wants_focus {
            self.keys.clear();
            self.commit(ctx);
        }
        self.go_on_pasting(ctx, context);
        let old = self.synced.update(ctx, context, read);
        if let Some(old) = old.filter(|_| has_focus(ctx) || self.wants_focus) {
            self.selection.follow(&old, self.synced.sheet());
        }
        context.note_unfinished(self.unfinished_rows());
        if self.is_editing() || !self.keys.is_empty() {
            context.note_pending_edit();
        }
    }

    /// Those whose text no save keeps, since they stay in force as they were.
    fn unfinished_rows(&self) -> impl Iterator<Item = UnfinishedRow> {
        let sheet = self.sheet();
        (1..).zip(&sheet.lines).filter_map(|(number, line)| {
            let (column, trouble) = line.faults.first()?;
            line.earlier_row().map(|_| UnfinishedRow {
                action: sheet.action.name.clone(),
                number,
                why: format!("{}: {trouble}", sheet.heading(*column)),
            })
        })
    }

    /// Writes what is being typed, at once, for a command that must not miss it.
    pub fn finish_typing(&mut self, ctx: &egui::Context, workspace: &Workspace) -> Option<Change> {
        self.commit(ctx);
        self.paste_now();
        self.synced.write_now(workspace)
    }

    pub fn has_rows(&self) -> bool {
        !self.sheet().lines.is_empty()
    }

    /// Whether dropping it would lose something that the user typed.
    pub fn holds_work(&self) -> bool {
        self.is_editing() || self.sheet().has_unsaved_text()
    }

    fn is_editing(&self) -> bool {
        self.pasting.is_some() || self.synced.is_writing()
    }

    pub fn show(&mut self, ui: &mut Ui, context: &ViewContext, read: &ReadTable) {
        self.toolbar(ui, context);
        self.take_keys(ui, context);
        self.synced.write_soon(ui.ctx(), context);
        self.refresh_marks(ui.ctx(), context);
        self.grid(ui, context, read);
        self.row_buttons(ui, context);
        self.notes(ui, context, read);
        beside::show(ui, context, read);
    }
}
