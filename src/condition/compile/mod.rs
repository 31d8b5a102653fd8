//! The one compiler from conditions to rule text.
//!
//! Every test that it writes is exact for ordinary values, and errs only towards holding. A rule joins such tests with
//! `and` and `or` and never with `not`, so no call makes it fail to fire. To say that a condition fails is therefore a
//! test of its own: "not meals" is "hotel or travel", since free text can add to the call's text and cannot take from it.

mod anchored;
mod arguments;
mod numbers;
mod prepare;
mod refusal;
mod test;
mod text;
mod trace;

pub use numbers::{GUARDS, scale};
pub use prepare::{Adjustment, Prepared, prepare};
pub use refusal::{Offer, Refusal, Why};
pub use test::Test;
pub use text::{Note, rule_text};
pub use trace::{Trace, finite_values};

use indexmap::IndexMap;
use prepare::Need;

use super::cell::as_range;
use super::space::{Region, Space};
use super::{Column, Condition, Fault, Op, Row, Subject};
use crate::engine::coerce::Kind;
use crate::engine::rules::writing::literal;
use crate::engine::value::Value;
use crate::engine::workspace::Action;

/// Why a test cannot be written for the action as it stands.
#[derive(Clone, Debug)]
pub enum Obstacle {
    Needs(Need),
    Refused(Why),
}

impl From<Why> for Obstacle {
    fn from(why: Why) -> Self {
        Self::Refused(why)
    }
}

type Compiled = Result<Test, Obstacle>;

/// An obstacle, and the column that it lies in.
pub type Blocked = (Subject, Obstacle);

pub struct Compiler<'a> {
    pub action: &'a Action,
    pub columns: Vec<Column>,
    pub trace: Trace<'a>,
}

/// A row's condition in rule text, after the test that names the action.
#[derive(Clone, Debug, Default)]
pub struct Body {
    pub own: Vec<Test>,
    /// In a first-match table, that the call fits none of the milder rows above.
    pub exceptions: Vec<Test>,
}

/// The rows of a first-match table, as sets of calls.
pub struct Order<'a> {
    space: Space,
    rows: Vec<Option<(&'a Row, Region)>>,
}

impl<'a> Order<'a> {
    /// A row that is None takes no part.
    pub fn of(columns: &[Column], rows: impl Iterator<Item = Option<&'a Row>> + Clone) -> Self {
        let space = Space::of(columns, rows.clone().flatten().map(|row| &row.when[..]));
        let placed = |row: &'a Row| (row, space.region(&row.when));
        Self {
            rows: rows.map(|row| row.map(placed)).collect(),
            space,
        }
    }

    pub fn leave_out(&mut self, index: usize) {
        self.rows[index] = None;
    }

    /// For each milder row above that shares a call with this one, the conditions that set it apart.
    fn exceptions(&self, index: usize) -> Vec<Vec<&'a Condition>> {
        let Some((row, region)) = &self.rows[index] else {
            return Vec::new();
        };
        let takes_calls = |(earlier, taken): &&(&Row, Region)| {
            earlier.is_on && earlier.outcome < row.outcome && self.space.overlap(region, taken)
        };
        let telling = |(earlier, taken): &(&'a Row, Region)| {
            let tells = |it: &&Condition| !self.space.is_within_on(it, region, taken);
            earlier.when.iter().filter(tells).collect()
        };
        let above = self.rows[..index].iter().flatten();
        above.filter(takes_calls).map(telling).collect()
    }
}

impl<'a> Compiler<'a> {
    pub fn new(action: &'a Action) -> Self {
        Self {
            action,
            columns: Column::all(action),
            trace: Trace::of(action),
        }
    }

    /// The tests that all of the conditions hold.
    pub fn own(&self, when: &[Condition]) -> Result<Vec<Test>, Blocked> {
        let mut tests = Vec::new();
        for (subject, cell) in cells(when) {
            let test = self.cell(&cell);
            tests.push(test.map_err(|obstacle| (subject.clone(), obstacle))?);
        }
        Ok(Test::all(tests).conjuncts())
    }

    pub fn exceptions(&self, order: &Order, index: usize) -> Result<Vec<Test>, Blocked> {
        let fails = |condition: &Condition| {
            (self.test(condition, false)).map_err(|it| (condition.subject.clone(), it))
        };
        let mut tests = Vec::new();
        for earlier in order.exceptions(index) {
            let ways: Result<Vec<Test>, _> = earlier.into_iter().map(fails).collect();
            tests.push(Test::any(ways?));
        }
        Ok(Test::all(tests).conjuncts())
    }

    fn cell(&self, cell: &[&Condition]) -> Compiled {
        if let Some((low, high)) = as_range(cell) {
            let column = self.checked(low).and(self.checked(high))?;
            if matches!(column.param.kind, Kind::Money | Kind::Percent) {
                return self.quantity(&column.param, &[low, high], true);
            }
        }
        let tests: Result<Vec<Test>, _> = cell.iter().map(|it| self.test(it, true)).collect();
        Ok(Test::all(tests?))
    }

    /// That the condition holds, or that it does not.
    fn test(&self, condition: &Condition, holds: bool) -> Compiled {
        let param = &self.checked(condition)?.param;
        match (&condition.subject, &condition.other) {
            (Subject::Argument(_), None) => self.argument(param, condition, holds),
            (subject, None) => Ok(name_test(name_fact(subject)?, condition, holds)),
            (subject, Some(other)) => self.comparison([subject, other], condition.op, holds),
        }
    }

    fn comparison(&self, subjects: [&Subject; 2], op: Op, holds: bool) -> Compiled {
        let wants_same = match op {
            Op::Equal => true,
            Op::NotEqual => false,
            _ => return Err(Why::TwoSubjects.into()),
        };
        match subjects {
            [argument @ Subject::Argument(_), name] | [name, argument @ Subject::Argument(_)] => {
                let param = &self.column(argument)?.param;
                self.same_as(param, name_fact(name)?, wants_same, holds)
            }
            // A call whose actor is its object never reaches the gate.
            [one, other] if (name_fact(one)? == name_fact(other)?) == (wants_same == holds) => {
                Ok(Test::TRUE)
            }
            _ => Ok(Test::FALSE),
        }
    }

    fn column(&self, subject: &Subject) -> Result<&Column, Why> {
        let found = self.columns.iter().find(|it| it.subject == *subject);
        found.ok_or_else(|| match subject {
            Subject::Argument(name) => Why::Unknown(Fault::Unknown {
                what: "param",
                name: name.clone(),
                known: (self.action.params.iter().map(|it| it.name.clone())).collect(),
            }),
            Subject::Role => Why::Role,
            _ => Why::State,
        })
    }

    /// The condition's column, if its op and its values suit that.
    fn checked(&self, condition: &Condition) -> Result<&Column, Why> {
        let column = self.column(&condition.subject)?;
        let (op, param, constants) = (condition.op, &column.param, condition.constants());
        let suits = |constant: &Value| match constant {
            Value::Bool(_) => param.kind == Kind::Boolean,
            Value::Float(number) => param.kind.is_numeric() && number.is_finite(),
            _ => !param.kind.is_numeric() && param.kind != Kind::Boolean,
        };
        let is_complete = match constants.len() {
            _ if op.takes_nothing() || condition.other.is_some() => true,
            count => count == 1 && !condition.value.is_array() || count > 0 && op.takes_a_list(),
        };
        if !(op.suits(param.kind) && is_complete && constants.iter().all(suits)) {
            let (name, kind) = (param.name.clone(), param.kind);
            return Err(Why::Unsuited { name, op, kind });
        }
        let names_values = param.kind == Kind::Enum && !matches!(op, Op::Contains | Op::StartsWith);
        let is_unknown = |text: &String| names_values && !param.values.contains(text);
        match condition.texts().into_iter().find(is_unknown) {
            Some(name) => Err(Why::Unknown(Fault::Unknown {
                what: "value",
                name,
                known: param.values.clone(),
            })),
            None => Ok(column),
        }
    }
}

/// The conditions by subject, in the order in which the subjects first appear.
pub fn cells(when: &[Condition]) -> IndexMap<&Subject, Vec<&Condition>> {
    let mut cells: IndexMap<_, Vec<_>> = IndexMap::new();
    for condition in when {
        cells.entry(&condition.subject).or_default().push(condition);
    }
    cells
}

fn name_fact(subject: &Subject) -> Result<&'static str, Why> {
    match subject {
        Subject::Actor => Ok("src"),
        Subject::Object => Ok("tgt"),
        Subject::Role => Err(Why::Role),
        Subject::From | Subject::To => Err(Why::State),
        Subject::Argument(_) => Err(Why::TwoSubjects),
    }
}

/// Rules see the actor and the object as they are.
fn name_test(fact: &str, condition: &Condition, holds: bool) -> Test {
    let (op, texts) = (condition.op, condition.texts());
    let is_positive = holds != matches!(op, Op::NotEqual | Op::NotIn | Op::Absent);
    let equals = if is_positive { "==" } else { "!=" };
    match (op, &texts[..]) {
        (Op::Absent | Op::Present, _) => Test::always(is_positive),
        (Op::Contains | Op::StartsWith, [text]) if text.is_empty() => Test::always(is_positive),
        (Op::Contains, [part]) => Test::search(part, is_positive, fact),
        (Op::StartsWith, [start]) => {
            let length = start.chars().count();
            Test::Plain(format!("{fact}[:{length}] {equals} {}", literal(start)))
        }
        (_, [name]) => Test::Plain(format!("{fact} {equals} {}", literal(name))),
        _ => {
            let names: Vec<String> = texts.iter().map(|name| literal(name)).collect();
            let sign = if is_positive { "in" } else { "not in" };
            Test::Plain(format!("{fact} {sign} [{}]", names.join(", ")))
        }
    }
}
