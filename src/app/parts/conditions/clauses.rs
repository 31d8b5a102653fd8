//! The conditions of a rule that is not written yet. A value that is typed stays text until the rule is asked for.

use egui::{Id, Ui};

use super::draft::Draft;
use super::editor::{self, ConditionList};
use super::{example, show_complaint};
use crate::app::theme::Tone;
use crate::app::widgets::{self, Icon};
use crate::condition::compile::prepare;
use crate::condition::{CellError, Column, Condition, Op, Row, Subject, Term, Vocabulary};
use crate::document::Json;
use crate::engine::coerce::Kind;
use crate::engine::workspace::Action;

#[derive(Clone, Default)]
pub struct Clauses {
    drafts: Vec<Draft>,
    /// The one whose value is to take the focus.
    newest: Option<usize>,
}

fn vocabulary_of(columns: &[Column]) -> Vocabulary {
    let term = |column: &Column| Term {
        kind: column.param.kind,
        values: column.param.values.iter().cloned().collect(),
        is_ambiguous: false,
        currency: column.param.currency.clone(),
    };
    Vocabulary(
        columns
            .iter()
            .map(|it| (it.subject.clone(), term(it)))
            .collect(),
    )
}

/// What is typed after the test, where that is more than a value: "80% of budget", or for `either` the whole cell.
fn operand_text(column: &Column, condition: &Condition) -> String {
    if condition.op == Op::Either {
        return column.print_cell(&[condition]);
    }
    let text = column.print_cell(&[&Condition {
        op: Op::Greater,
        ..condition.clone()
    }]);
    text.split_once(' ')
        .map_or("", |(_, operand)| operand)
        .into()
}

impl Clauses {
    pub fn of(when: &[Condition], columns: &[Column]) -> Self {
        let vocabulary = vocabulary_of(columns);
        let draft = |condition: &Condition| {
            let column = columns.iter().find(|it| it.subject == condition.subject)?;
            let mut draft = Draft {
                subject: Some(condition.subject.clone()),
                op: Some(condition.op),
                value: Some(condition.value.clone()).filter(|it| !it.is_null()),
                other: condition.other.clone(),
            };
            if condition.op == Op::Either || condition.times.is_some() || condition.plus.is_some() {
                draft.value = Some(operand_text(column, condition).into());
                draft.other = None;
            } else if draft.choices(&vocabulary).is_none()
                && let Some(value) = draft.value.take()
            {
                let is = Condition::new(column.subject.clone(), Op::Equal, value);
                draft.value = Some(column.print_cell(&[&is]).into());
            }
            Some(draft)
        };
        Self {
            drafts: when.iter().filter_map(draft).collect(),
            newest: None,
        }
    }

    pub fn add(&mut self, column: &Column) {
        let vocabulary = vocabulary_of(std::slice::from_ref(column));
        self.push(Draft::default().about(&column.subject, &vocabulary));
    }

    fn push(&mut self, draft: Draft) {
        self.newest = Some(self.drafts.len());
        self.drafts.push(draft);
    }

    /// `name` is what a screen reader calls each. Gives the conditions, once every one is complete.
    pub fn show(&mut self, ui: &mut Ui, columns: &[Column], name: &str) -> Option<Vec<Condition>> {
        let vocabulary = &vocabulary_of(columns);
        let mut form = InForm {
            clauses: self,
            columns,
            vocabulary,
        };
        editor::show(ui, &mut form, vocabulary, name);
        let conditions = form.clauses.drafts.iter().map(|it| form.condition(it).ok());
        let mut when: Vec<Condition> = conditions.collect::<Option<_>>()?;
        when.sort_by_key(|it| vocabulary.0.get_index_of(&it.subject));
        Some(when)
    }
}

struct InForm<'a> {
    clauses: &'a mut Clauses,
    columns: &'a [Column],
    vocabulary: &'a Vocabulary,
}

/// The value or the list, as a cell spells it.
fn typed(draft: &Draft) -> String {
    let texts: Vec<&str> = draft.values().iter().filter_map(Json::as_str).collect();
    texts.join(", ")
}

impl InForm<'_> {
    fn column(&self, subject: &Subject) -> Option<&Column> {
        self.columns.iter().find(|it| it.subject == *subject)
    }

    fn condition(&self, draft: &Draft) -> Result<Condition, CellError> {
        let column = draft.subject.as_ref().and_then(|it| self.column(it));
        let (column, op) = column.zip(draft.op).ok_or(CellError::MissingValue)?;
        if let Some(condition) = Self::as_a_cell(draft, column, op) {
            return condition;
        }
        let value = if op.takes_nothing() || draft.other.is_some() {
            Json::Null
        } else {
            match &self.values(draft, column, op)?[..] {
                [] => return Err(CellError::MissingValue),
                values if op.takes_a_list() => values.into(),
                [value] => value.clone(),
                _ => return Err(CellError::SeveralValues),
            }
        };
        Ok(Condition {
            other: draft.other.clone(),
            ..Condition::new(column.subject.clone(), op, value)
        })
    }

    /// None unless what is typed can be more than a value, such as "$200 per nights" or "spent + 30 days".
    fn as_a_cell(draft: &Draft, column: &Column, op: Op) -> Option<Result<Condition, CellError>> {
        let typed = typed(draft);
        let is_comparison =
            Op::Less.suits(column.param.kind) && !op.takes_a_list() && !op.takes_nothing();
        if typed.trim().is_empty() || draft.other.is_some() || !(is_comparison || op == Op::Either)
        {
            return None;
        }
        let text = if op == Op::Either {
            typed
        } else {
            format!("> {typed}")
        };
        Some(column.parse(&text).and_then(|cell| match &cell[..] {
            [only] if op == Op::Either => Ok(only.clone()),
            [only] if only.op == Op::Greater => Ok(Condition { op, ..only.clone() }),
            [] => Err(CellError::MissingValue),
            _ => Err(CellError::SeveralValues),
        }))
    }

    fn values(&self, draft: &Draft, column: &Column, op: Op) -> Result<Vec<Json>, CellError> {
        if draft.choices(self.vocabulary).is_some() {
            return Ok(draft.values().to_vec());
        }
        let typed = typed(draft);
        let typed = typed.trim();
        if typed.is_empty() {
            return Ok(Vec::new());
        }
        if column.param.kind.is_free_text() && !op.takes_a_list() && !typed.starts_with('"') {
            if column
                .role_names
                .iter()
                .any(|it| it.eq_ignore_ascii_case(typed))
                && !op.is_about_a_part()
            {
                return Err(CellError::RoleAsActor(typed.into()));
            }
            return Ok(vec![typed.into()]);
        }
        let listed = column.parse(&format!("in({typed})"))?.pop();
        Ok(match listed.ok_or(CellError::MissingValue)?.value {
            Json::Array(values) => values,
            value => vec![value],
        })
    }
}

impl ConditionList for InForm<'_> {
    fn drafts(&self) -> Vec<(Id, Draft)> {
        let numbered = self.clauses.drafts.iter().cloned().enumerate();
        numbered
            .map(|(index, draft)| (Id::unique(index), draft))
            .collect()
    }

    fn add(&mut self, draft: Draft) {
        self.clauses.push(draft);
    }

    fn replace(&mut self, index: usize, draft: Draft) {
        self.clauses.drafts[index] = draft;
        self.clauses.newest = None;
    }

    fn remove(&mut self, index: usize) {
        self.clauses.drafts.remove(index);
    }

    /// Only what the compiler can write, and what is of use for this column.
    fn allows(&self, subject: &Subject, op: Op, other: Option<&Subject>) -> bool {
        let Some(Column { param, .. }) = self.column(subject) else {
            return false;
        };
        match (op, other) {
            (Op::Either, _) => false,
            (Op::Equal | Op::NotEqual, Some(Subject::Actor)) => param.kind.is_free_text(),
            (_, Some(Subject::Argument(_))) if Op::Less.suits(param.kind) => op.is_ordering(),
            (Op::Equal | Op::NotEqual, Some(Subject::Argument(_))) => param.kind != Kind::Boolean,
            (_, Some(_)) => false,
            (Op::Absent | Op::Present, _) => !param.required,
            (Op::In | Op::NotIn | Op::NotEqual, _) => param.kind != Kind::Boolean,
            _ if op.is_about_a_part() => param.kind.is_free_text(),
            _ => true,
        }
    }

    fn typed_value(&mut self, ui: &mut Ui, index: usize, name: &str, width: f32) {
        let draft = &mut self.clauses.drafts[index];
        let hint = if draft.op.is_some_and(Op::takes_a_list) {
            "one, another"
        } else {
            example(draft.kind(self.vocabulary))
        };
        let mut text = typed(draft);
        let field = widgets::input(ui, name, &mut text, hint, width);
        if field.changed() {
            draft.value = Some(text.into());
        }
        if !ui.is_sizing_pass() && self.clauses.newest.take_if(|it| *it == index).is_some() {
            field.request_focus();
        }
    }

    fn problems(&self, ui: &mut Ui, index: Option<usize>) {
        if let Some(index) = index
            && let Err(why) = self.condition(&self.clauses.drafts[index])
            && why != CellError::MissingValue
        {
            show_complaint(ui, why.to_string());
        } else if let Some(draft) = index.map(|it| &self.clauses.drafts[it])
            && draft.op.is_some_and(Op::is_ordering)
            && let Some(example) = draft
                .subject
                .as_ref()
                .and_then(|it| relative_example(self.column(it)?))
        {
            widgets::hint(
                ui,
                format!("A value can also depend on another param, as in “{example}”."),
            );
        }
    }
}

fn relative_example(column: &Column) -> Option<String> {
    let mut others = column
        .params
        .iter()
        .filter(|(name, _)| *name != column.param.name);
    others.find_map(|(name, kind)| match (column.param.kind, kind) {
        (Kind::Date, Kind::Date) => Some(format!("{name} + 30 days")),
        (Kind::Money, Kind::Money) => Some(format!("80% of {name}")),
        (Kind::Money, Kind::Integer) => Some(format!("{} per {name}", column.param.show(200.0))),
        _ => None,
    })
}

/// The row as a sentence with what else it edits, or why the server cannot do it. Gives whether it can.
pub fn show_preview(ui: &mut Ui, action: &Action, row: &Row, is_in_order: bool) -> bool {
    let sentence = format!("{}.", row.sentence(&Column::all(action), is_in_order));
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
