//! The form that builds one rule as a sentence, for a new rule or one that is there.

use egui::Ui;

use super::controls::{Pressed, confirm_or_cancel, header};
use super::dialog::{Dialog, WIDE};
use crate::app::context::{Intent, ViewContext};
use crate::app::jobs::{Latest, PATIENCE};
use crate::app::parts::conditions::{Clauses, show_preview};
use crate::app::session::PreparedEdit;
use crate::app::state::stamp::Stamp;
use crate::app::theme::Tone;
use crate::app::widgets;
use crate::authoring::table;
use crate::condition::blocks::blocks;
use crate::condition::compile::{Note, Refusal};
use crate::condition::{Column, Row};
use crate::engine::rules::Outcome;
use crate::engine::workspace::{Action, Workspace};

pub struct RuleSentence {
    pub action: String,
    /// Its conditions are in `clauses`.
    row: Row,
    clauses: Clauses,
    /// Only a row of a table can make an exception.
    may_pass: bool,
    /// It is a row of a table where the first match decides.
    is_in_order: bool,
    /// The row that clashed with the action's other rules.
    refused: Option<(Row, Refusal)>,
    /// The row that was confirmed, while it is being written. Among a large table's rows that takes a while.
    confirmed: Option<Row>,
    writing: Latest<(Stamp, Row), Result<PreparedEdit, Refusal>>,
}

impl RuleSentence {
    pub fn of(workspace: &Workspace, action: &str, row: Row) -> Self {
        let columns = workspace.action(action).map(|it| Column::all(it));
        let blocks = workspace.policy.as_deref().map(blocks).unwrap_or_default();
        let block = blocks.iter().find(|it| *it.rule.name == row.name);
        let note = block.and_then(|it| Note::in_text(&it.text));
        Self {
            is_in_order: note.is_some_and(|it| it.is_first_match),
            action: action.into(),
            clauses: Clauses::of(&row.when, &columns.unwrap_or_default()),
            may_pass: row.outcome == Outcome::Pass,
            row,
            refused: None,
            confirmed: None,
            writing: Latest::default(),
        }
    }

    /// It starts as a limit, if the action has a number.
    pub fn blank(workspace: &Workspace, action: &str) -> Self {
        let mut form = Self::of(workspace, action, Row::new(Vec::new(), Outcome::Reject, ""));
        let columns = workspace.action(action).map(|it| Column::all(it));
        let is_a_number = |it: &&Column| it.param.kind.is_numeric();
        if let Some(column) = columns.iter().flatten().find(is_a_number) {
            form.clauses.add(column);
        }
        form
    }

    /// Gives the row, if it can be written.
    fn fill_in(&mut self, ui: &mut Ui, action: &Action) -> Option<Row> {
        let columns = Column::all(action);
        let when = widgets::row(ui, "When", |ui| {
            self.clauses.show(ui, &columns, "Condition")
        });
        let mildest = if self.is_in_order {
            "Pass"
        } else {
            "Add a note"
        };
        let outcomes = [
            (Outcome::Flag, "Flag for review"),
            (Outcome::Reject, "Reject"),
            (Outcome::Pass, mildest),
        ];
        let outcomes = outcomes.into_iter().take(2 + usize::from(self.may_pass));
        widgets::row(ui, "Then", |ui| {
            widgets::tabs(ui, &mut self.row.outcome, outcomes)
        });
        widgets::row(ui, "Reason", |ui| {
            let hint = "What the caller is told (optional)";
            widgets::input(ui, "Reason", &mut self.row.reason, hint, widgets::FILL)
        });
        let mut row = Row {
            when: when?,
            ..self.row.clone()
        };
        if row.outcome != Outcome::Pass {
            row.needs.0.clear();
        }
        match self.refused.as_ref().filter(|(refused, _)| *refused == row) {
            Some((_, refusal)) => {
                widgets::alert(ui, Tone::Bad, &refusal.to_string());
                None
            }
            None => show_preview(ui, action, &row, self.is_in_order).then_some(row),
        }
    }

    /// The form and its buttons. Gives whether it is done.
    pub fn show_form(&mut self, ui: &mut Ui, context: &ViewContext, confirm: &str) -> bool {
        let had_field = ui.ctx().text_edit_focused();
        let row = match context.workspace.action(&self.action) {
            Some(action) => self.fill_in(ui, action),
            None => {
                widgets::alert(
                    ui,
                    Tone::Neutral,
                    "A rule is about an action. Add one first.",
                );
                None
            }
        };
        let enabled = widgets::enabled_if(row.is_some(), "The rule is not complete.");
        let pressed = confirm_or_cancel(ui, confirm, enabled);
        let is_entered = had_field && ui.input(|input| input.key_pressed(egui::Key::Enter));
        let is_confirmed = pressed == Some(Pressed::Confirm) || is_entered;
        self.confirmed = row.filter(|row| is_confirmed || self.confirmed.as_ref() == Some(row));
        pressed == Some(Pressed::Cancel) || self.write(ui, context)
    }

    /// Gives whether the confirmed row is now in the rules.
    fn write(&mut self, ui: &mut Ui, context: &ViewContext) -> bool {
        let Some(row) = self.confirmed.clone() else {
            return false;
        };
        let key = (context.stamp, row.clone());
        self.writing
            .want_within(PATIENCE, ui.ctx(), key.clone(), || {
                let workspace = context.snapshot.workspace.clone();
                let (action, rows) = (self.action.clone(), [row.clone()]);
                move |_| {
                    Ok(table::put(&workspace, &action, &rows)
                        .map(|it| PreparedEdit::of(&workspace, it)))
                }
            });
        if self.writing.key() != Some(&key) {
            widgets::busy(ui, "Writing", (0, 0));
            context.note_pending_edit();
            return false;
        }
        self.confirmed = None;
        ui.ctx().request_repaint();
        match self.writing.value() {
            Some(Ok(edit)) => context.emit(Intent::Apply(edit.clone())),
            Some(Err(refusal)) => self.refused = Some((row, refusal.clone())),
            None => (self.writing.error().iter())
                .for_each(|why| context.notify(Tone::Bad, why.to_string())),
        }
        matches!(self.writing.value(), Some(Ok(_)))
    }
}

impl Dialog for RuleSentence {
    fn show(&mut self, ui: &mut Ui, context: &ViewContext) -> bool {
        header(
            ui,
            "Edit rule",
            &format!("{}, for {}", self.row.name, self.action),
        );
        self.show_form(ui, context, "Change rule")
    }

    fn width(&self) -> f32 {
        WIDE
    }
}
