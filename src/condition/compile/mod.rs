//! The one compiler from conditions to rule text.
//!
//! A rule sees no arguments, only the trace in which the server has printed them. So each action has one `Guard`, a
//! rule that rejects the calls whose trace could be misread. For every other call each test is exact, and can be negated.
//!
//! - `layout` orders the params so that a guard is enough.
//! - `reading` finds an argument in the trace, and `numbers` compares what it found.
//! - `test` joins the tests, and `text` writes the rule.

mod guard;
mod layout;
mod numbers;
mod order;
mod part;
mod reading;
mod refusal;
mod test;
mod text;

pub use guard::{Guard, params_in};
pub use layout::{Adjustment, prepare};
pub use order::Order;
pub use part::{Calls, Part, SEPARATION_COMMENT, plain_rule_text, relies_on_the_edge};
pub use reading::finite_values;
pub use refusal::{Obstacle, Offer, Refusal, Why};
pub use test::Test;
pub use text::{Body, Note, json_comment, rule_text};

use indexmap::IndexMap;
use reading::Reader;
use test::Operand;

use super::{Column, Condition, Fault, Op, Subject};
use crate::engine::coerce::{Kind, Param};
use crate::engine::rules::writing::literal;
use crate::engine::value::Value;
use crate::engine::workspace::Action;

/// Why a test cannot be written, and the column that it stands in.
pub type Blocked = (Subject, Why);

pub struct Compiler<'a> {
    pub action: &'a Action,
    pub columns: Vec<Column>,
    reader: Reader<'a>,
}

impl<'a> Compiler<'a> {
    pub fn new(action: &'a Action) -> Self {
        Self {
            action,
            columns: Column::stored(action),
            reader: Reader::new(action),
        }
    }

    /// The test of a row, which gives way to the calls that meet all of any one list in `unless`.
    pub fn body(&self, when: &[Condition], unless: &[Vec<&Condition>]) -> Result<Body, Blocked> {
        let own = self.all(when)?;
        let mut exceptions = Vec::new();
        for earlier in unless {
            exceptions.push(self.all(earlier.iter().copied())?.negated());
        }
        Ok(Body::of(
            self.action,
            Test::all([own].into_iter().chain(exceptions)),
        ))
    }

    /// That all of the conditions hold.
    pub fn all<'c>(
        &self,
        conditions: impl IntoIterator<Item = &'c Condition>,
    ) -> Result<Test, Blocked> {
        let test = |it: &Condition| self.test(it).map_err(|why| (it.subject.clone(), why));
        conditions
            .into_iter()
            .map(test)
            .collect::<Result<Vec<_>, _>>()
            .map(Test::all)
    }

    /// The param that compiled rules keep in a variable of this name.
    pub fn param_in(&self, variable: &str) -> Option<&'a Param> {
        self.action
            .params
            .iter()
            .find(|it| self.reader.variable(it) == variable)
    }

    fn test(&self, condition: &Condition) -> Result<Test, Why> {
        let column = self.checked(condition)?;
        let is_given = self.is_given(column);
        let holds = match (condition.op, &condition.other) {
            (Op::Either, _) => {
                let each: Result<Vec<Test>, _> = condition
                    .alternatives
                    .iter()
                    .map(|it| self.all(it))
                    .collect();
                return Ok(Test::any(each.map_err(|(_, why)| why)?));
            }
            (Op::Absent, _) => return Ok(is_given.negated()),
            (Op::Present, _) => Test::TRUE,
            (_, Some(other)) => {
                let other = self.column(other)?;
                Test::all([
                    self.is_given(other),
                    self.comparison(condition, [column, other])?,
                ])
            }
            _ if let Some(test) = self.reader.choice(&column.param, condition) => return Ok(test),
            _ if column.param.kind.is_numeric() => {
                numbers::against_limits(&self.operand(column), column.param.kind, condition)?
            }
            _ => against_texts(&self.operand(column), condition),
        };
        Ok(Test::all([is_given, holds]))
    }

    fn is_given(&self, column: &Column) -> Test {
        self.reader.is_given(&column.param)
    }

    /// Rules see the actor and the object as they are.
    fn operand(&self, column: &Column) -> Operand {
        match column.subject {
            Subject::Actor => Operand::fact("src"),
            Subject::Object => Operand::fact("tgt"),
            _ => self.reader.argument(&column.param),
        }
    }

    fn comparison(&self, condition: &Condition, columns: [&Column; 2]) -> Result<Test, Why> {
        let kinds = columns.map(|it| it.param.kind);
        if !condition.can_compare(kinds) {
            let [one, other] = columns.map(|it| it.subject.clone());
            return Err(Why::Unknown(Fault::UnlikeSubjects(one, other)));
        }
        let operands = columns.map(|it| self.operand(it));
        if kinds[0].is_numeric() {
            return numbers::against_each_other(operands, kinds, condition);
        }
        if let Some(days) = condition.plus {
            return Ok(numbers::days_apart(operands, condition.op, days));
        }
        let (op, is_negated) = condition.op.without_negation();
        let [one, other] = &operands;
        let test = match op {
            Op::Contains => Test::on(&operands, format!("{other} in {one}")),
            Op::StartsWith => Test::with_methods(&operands, format!("{one}.startswith({other})")),
            Op::EndsWith => Test::with_methods(&operands, format!("{one}.endswith({other})")),
            _ => {
                return Ok(Test::on(
                    &operands,
                    format!("{one} {} {other}", condition.op.name()),
                ));
            }
        };
        Ok(if is_negated { test.negated() } else { test })
    }

    fn column(&self, subject: &Subject) -> Result<&Column, Why> {
        match (
            self.columns.iter().find(|it| it.subject == *subject),
            subject,
        ) {
            (Some(column), Subject::Argument(_)) => self.reader.check_markers().map(|()| column),
            (Some(column), _) => Ok(column),
            (None, Subject::Argument(name)) => Err(Why::Unknown(Fault::Unknown {
                what: "param",
                name: name.clone(),
                known: self
                    .action
                    .params
                    .iter()
                    .map(|it| it.name.clone())
                    .collect(),
            })),
            (None, Subject::Role) => Err(Why::Role),
            (None, _) => Err(Why::State),
        }
    }

    /// The condition's column, if its op and its values suit that.
    fn checked(&self, condition: &Condition) -> Result<&Column, Why> {
        let column = self.column(&condition.subject)?;
        let (op, param, constants) = (condition.op, &column.param, condition.constants());
        if op == Op::Either {
            return Ok(column);
        }
        let suits = |constant: &Value| match constant {
            Value::Bool(_) => param.kind == Kind::Boolean,
            Value::Float(number) => param.kind.is_numeric() && number.is_finite(),
            _ => !param.kind.is_numeric() && param.kind != Kind::Boolean,
        };
        let is_complete = match constants.len() {
            _ if op.takes_nothing() => true,
            _ if condition.other.is_some() => !op.takes_a_list(),
            count => count == 1 && !condition.value.is_array() || count > 0 && op.takes_a_list(),
        };
        if !(op.suits(param.kind) && is_complete && constants.iter().all(suits)) {
            return Err(Why::Unsuited {
                name: param.name.clone(),
                op,
                kind: param.kind,
            });
        }
        // A row's comment keeps fifteen digits, and a cent is two of them.
        let longest = if param.kind == Kind::Integer {
            1e15
        } else {
            1e13
        };
        if let Some(limit) = constants
            .iter()
            .filter_map(Value::as_float)
            .find(|it| it.abs() >= longest)
        {
            return Err(Why::LimitTooLong {
                kind: param.kind,
                limit,
            });
        }
        let names_values = param.kind == Kind::Enum && !op.is_about_a_part();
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

/// Dates are in order as text too. Nothing here joins texts, which raises on a very long one.
fn against_texts(own: &Operand, condition: &Condition) -> Test {
    let (op, is_negated) = condition.op.without_negation();
    let (is, is_in) = if is_negated {
        ("!=", "not in")
    } else {
        ("==", "in")
    };
    let texts = condition.texts();
    let length = texts.concat().chars().count();
    let literals = Vec::from_iter(texts.iter().map(|it| literal(it))).join(", ");
    let text = match op {
        _ if op.is_about_a_part() && length == 0 => return Test::always(!is_negated),
        Op::Contains => format!("{literals} {is_in} {own}"),
        Op::StartsWith => format!("{own}[:{length}] {is} {literals}"),
        Op::EndsWith => format!("{own}[-{length}:] {is} {literals}"),
        Op::Equal | Op::In if texts.len() == 1 => format!("{own} {is} {literals}"),
        Op::Equal | Op::In => format!("{own} {is_in} [{literals}]"),
        _ => format!("{own} {} {literals}", op.name()),
    };
    Test::on(std::slice::from_ref(own), text)
}
