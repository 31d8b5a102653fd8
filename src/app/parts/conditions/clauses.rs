//! The conditions of a rule that is not written yet, each a line of menus: a subject, a test and a value.

use egui::Ui;
use strum::VariantArray;

use super::{example, show_complaint};
use crate::app::theme::Tone;
use crate::app::widgets::{self, Icon};
use crate::condition::compile::prepare;
use crate::condition::{CellError, Column, Condition, Op, Row, Subject};
use crate::document::Json;
use crate::engine::coerce::Kind;
use crate::engine::workspace::Action;

#[derive(Clone, Default)]
pub struct Clauses {
    list: Vec<Clause>,
    /// The one whose value is to take the focus.
    newest: Option<usize>,
}

#[derive(Clone)]
struct Clause {
    subject: Subject,
    op: Op,
    other: Option<Subject>,
    /// The value or the list, as a cell spells it.
    typed: String,
}

fn spelling(column: &Column, value: &Json) -> String {
    let is = Condition::new(column.subject.clone(), Op::Equal, value.clone());
    column.print_cell(&[&is])
}

fn values_of(column: &Column) -> Vec<Json> {
    match column.param.kind {
        Kind::Boolean => vec![true.into(), false.into()],
        Kind::Enum => Vec::from_iter(column.param.values.iter().map(|it| it.as_str().into())),
        _ => Vec::new(),
    }
}

impl Clauses {
    pub fn of(when: &[Condition], columns: &[Column]) -> Self {
        let clause = |condition: &Condition| {
            let column = columns.iter().find(|it| it.subject == condition.subject)?;
            let typed = (!condition.value.is_null()).then(|| spelling(column, &condition.value));
            Some(Clause {
                subject: condition.subject.clone(),
                op: condition.op,
                other: condition.other.clone(),
                typed: typed.unwrap_or_default(),
            })
        };
        Self {
            list: when.iter().filter_map(clause).collect(),
            newest: None,
        }
    }

    pub fn add(&mut self, column: &Column) {
        self.newest = Some(self.list.len());
        self.list.push(Clause::about(column));
    }

    /// `name` is what a screen reader calls each. Gives the conditions, once every one is complete.
    pub fn show(&mut self, ui: &mut Ui, columns: &[Column], name: &str) -> Option<Vec<Condition>> {
        let column_of = |clause: &Clause| columns.iter().find(|it| it.subject == clause.subject);
        let mut removed = None;
        for (index, clause) in self.list.iter_mut().enumerate() {
            let name = format!("{name} {}", index + 1);
            let is_new = !ui.is_sizing_pass() && self.newest.take_if(|it| *it == index).is_some();
            if clause.show(ui, columns, &name, is_new) {
                removed = Some(index);
            }
            if let Some(Err(why)) = column_of(clause).map(|it| clause.condition(it))
                && why != CellError::MissingValue
            {
                show_complaint(ui, why.to_string());
            }
        }
        if let Some(index) = removed {
            self.list.remove(index);
        }
        let shown = match self.list.is_empty() {
            true => "Add a condition…",
            false => "And…",
        };
        let menu = format!("Add {}", name.to_lowercase());
        if let Some(column) = widgets::choose(ui, &menu, shown, 150.0, subjects(columns)) {
            self.add(column);
        }
        let condition = |it: &Clause| it.condition(column_of(it)?).ok();
        let mut when: Vec<Condition> = self.list.iter().map(condition).collect::<Option<_>>()?;
        when.sort_by_key(|own| columns.iter().position(|it| it.subject == own.subject));
        Some(when)
    }
}

fn subjects(columns: &[Column]) -> impl Iterator<Item = (&Column, String)> {
    columns.iter().map(|it| (it, it.subject.words()))
}

impl Clause {
    fn about(column: &Column) -> Self {
        let kind = column.param.kind;
        let first = values_of(column).first().map(|it| spelling(column, it));
        Self {
            subject: column.subject.clone(),
            op: match column.subject {
                Subject::Object => Op::StartsWith,
                _ if Op::Greater.suits(kind) => Op::Greater,
                _ => Op::Equal,
            },
            other: None,
            typed: first.unwrap_or_default(),
        }
    }

    fn values(&self, column: &Column) -> Result<Vec<Json>, CellError> {
        let typed = self.typed.trim();
        if column.param.kind.is_free_text() && !self.op.takes_a_list() && !typed.starts_with('"') {
            let value = (!typed.is_empty()).then(|| vec![typed.into()]);
            return value.ok_or(CellError::MissingValue);
        }
        let listed = column.parse(&format!("in({typed})"))?.pop();
        Ok(match listed.ok_or(CellError::MissingValue)?.value {
            Json::Array(values) => values,
            value => vec![value],
        })
    }

    fn condition(&self, column: &Column) -> Result<Condition, CellError> {
        let value = match self.op {
            op if op.takes_nothing() || self.other.is_some() => Json::Null,
            op if op.takes_a_list() => self.values(column)?.into(),
            _ => match <[Json; 1]>::try_from(self.values(column)?) {
                Ok([value]) => value,
                Err(_) => return Err(CellError::SeveralValues),
            },
        };
        Ok(Condition {
            other: self.other.clone(),
            ..Condition::new(self.subject.clone(), self.op, value)
        })
    }

    /// Gives whether it is to be removed.
    fn show(&mut self, ui: &mut Ui, columns: &[Column], name: &str, is_new: bool) -> bool {
        let width = ((ui.available_width() - 44.0) / 3.0).min(180.0);
        let line = |ui: &mut Ui| {
            ui.spacing_mut().item_spacing.x = 4.0;
            let (menu, shown) = (format!("{name} subject"), self.subject.words());
            if let Some(column) = widgets::choose(ui, &menu, &shown, width, subjects(columns)) {
                *self = Self::about(column);
            }
            if let Some(column) = columns.iter().find(|it| it.subject == self.subject) {
                self.test_menu(ui, column, name, width);
                self.operand(ui, column, &format!("{name} value"), width, is_new);
            }
            widgets::icon_button(ui, Icon::X, &format!("Remove {name}"), Ok(()))
        };
        ui.horizontal_top(line).inner
    }

    fn test_menu(&mut self, ui: &mut Ui, column: &Column, name: &str, width: f32) {
        let kind = column.param.kind;
        let is_offered = |op: &Op| match op {
            Op::Absent | Op::Present => !column.param.required,
            Op::In | Op::NotIn | Op::NotEqual => kind != Kind::Boolean,
            Op::Contains | Op::StartsWith => kind.is_free_text(),
            op => op.suits(kind),
        };
        let plain = Op::VARIANTS.iter().copied().filter(is_offered);
        let with_actor = [Op::Equal, Op::NotEqual].map(|op| (op, Some(Subject::Actor)));
        let may_be_actor = kind.is_free_text() && self.subject != Subject::Actor;
        let words = |(op, other): &(Op, Option<Subject>)| match other {
            Some(other) => format!("{} {}", op.words(kind), other.words()),
            None => op.words(kind).into(),
        };
        let options = (plain.map(|op| (op, None)))
            .chain(with_actor.into_iter().filter(|_| may_be_actor))
            .map(|it| (it.clone(), words(&it)));
        let shown = words(&(self.op, self.other.clone()));
        if let Some(test) = widgets::choose(ui, &format!("{name} test"), &shown, width, options) {
            (self.op, self.other) = test;
        }
    }

    fn operand(&mut self, ui: &mut Ui, column: &Column, name: &str, width: f32, is_new: bool) {
        let values = values_of(column);
        if self.op.takes_nothing() || self.other.is_some() {
            return;
        }
        if values.is_empty() || !matches!(self.op, Op::Equal | Op::NotEqual | Op::In | Op::NotIn) {
            let hint = match self.op.takes_a_list() {
                true => "one, another",
                false => example(column.param.kind),
            };
            let field = widgets::input(ui, name, &mut self.typed, hint, width);
            if is_new {
                field.request_focus();
            }
        } else if self.op.takes_a_list() {
            ui.vertical(|ui| self.ticks(ui, column, name, values));
        } else {
            let options = values.iter().map(|it| spelling(column, it));
            let options = options.map(|it| (it.clone(), it));
            if let Some(picked) = widgets::choose(ui, name, &self.typed, width, options) {
                self.typed = picked;
            }
        }
    }

    fn ticks(&mut self, ui: &mut Ui, column: &Column, name: &str, values: Vec<Json>) {
        let mut listed = self.values(column).unwrap_or_default();
        ui.spacing_mut().item_spacing.y = 0.0;
        for value in values {
            let label = widgets::shortened(spelling(column, &value), 20);
            let name = format!("{name}: {label}");
            if let Some(is_listed) = widgets::checkbox(ui, label, &name, listed.contains(&value)) {
                listed.retain(|it| *it != value);
                listed.extend(is_listed.then_some(value));
                self.typed = spelling(column, &listed.clone().into());
            }
        }
    }
}

/// The row as a sentence with what else it edits, or why the server cannot do it. Gives whether it can.
pub fn show_preview(ui: &mut Ui, action: &Action, row: &Row) -> bool {
    let sentence = format!("{}.", row.sentence(&Column::all(action)));
    match prepare(action, &[row], 0) {
        Ok(prepared) => widgets::washed(ui, Tone::Neutral, |ui| {
            widgets::text(ui, widgets::strong(sentence));
            for adjustment in &prepared.adjustments {
                widgets::note(ui, Tone::Accent, Icon::Info, adjustment.to_string());
            }
            true
        }),
        Err(refusal) => {
            widgets::alert(ui, Tone::Bad, &refusal.to_string());
            false
        }
    }
}
