//! Compiles rows, and changes the action's params where the server leaves no other way.

use super::{Blocked, Body, Compiler, Obstacle, Order, Refusal, Why};
use crate::condition::{Op, Row, Subject};
use crate::engine::coerce::Param;
use crate::engine::workspace::Action;
use crate::limits;

/// What a test needs of a param before it can be written.
#[derive(Clone, Debug, PartialEq)]
pub enum Need {
    /// To be the first of its kind, money or percent.
    BeSeen(String),
    /// That free text cannot hide its being left out.
    ShowAbsence(String),
    ComeFirst(String),
    /// That a required param follows it, as the first.
    RequiredAfter(String),
}

/// An edit to the catalog that rules rely on.
#[derive(Clone, Debug, PartialEq, serde::Serialize, strum::Display)]
#[serde(tag = "edit", rename_all = "snake_case")]
pub enum Adjustment {
    #[strum(
        to_string = "{param} is now required, since free text could otherwise stand in for it."
    )]
    Require { param: String },
    #[strum(
        to_string = "{param} now comes before {hides}, since rules see only the first of the two."
    )]
    Reveal { param: String, hides: String },
    #[strum(to_string = "{param} is now the first param, where free text cannot fake it.")]
    MoveFirst { param: String },
    #[strum(to_string = "{param} now follows {first}, so that rules can tell where {first} ends.")]
    MoveSecond { param: String, first: String },
}

pub struct Prepared {
    /// With the adjustments made.
    pub action: Action,
    pub adjustments: Vec<Adjustment>,
    /// One for each row.
    pub bodies: Vec<Body>,
}

/// Of `rows`, the first `in_order` are a first-match table, and the others apply whatever else does.
pub fn prepare(action: &Action, rows: &[&Row], in_order: usize) -> Result<Prepared, Refusal> {
    let mut prepared = Prepared {
        action: action.clone(),
        adjustments: Vec::new(),
        bodies: Vec::new(),
    };
    let mut met: Vec<Need> = Vec::new();
    loop {
        let (row, (subject, obstacle)) = match bodies(&prepared.action, rows, in_order) {
            Ok(bodies) => return checked(Prepared { bodies, ..prepared }),
            Err(blocked) => blocked,
        };
        let result = match obstacle {
            Obstacle::Refused(why) => Err(why),
            // Two needs that undo each other come back for ever.
            Obstacle::Needs(need) if met.iter().filter(|it| **it == need).count() == 2 => {
                Err(conflict(action, need))
            }
            Obstacle::Needs(need) => {
                met.push(need.clone());
                prepared.meet(need, rows)
            }
        };
        result.map_err(|why| Refusal {
            row: Some(row),
            subject: Some(subject),
            why,
        })?;
    }
}

fn bodies(action: &Action, rows: &[&Row], in_order: usize) -> Result<Vec<Body>, (usize, Blocked)> {
    let compiler = Compiler::new(action);
    let mut bodies = vec![Body::default(); rows.len()];
    // Each row's own faults come first, so that none is blamed on a row below it.
    for (index, (row, body)) in rows.iter().zip(&mut bodies).enumerate() {
        body.own = compiler.own(&row.when).map_err(|it| (index, it))?;
    }
    let ordered = rows.iter().take(in_order).map(|row| Some(*row));
    let order = Order::of(&compiler.columns, ordered);
    for (index, body) in bodies.iter_mut().enumerate().take(in_order) {
        body.exceptions = (compiler.exceptions(&order, index)).map_err(|it| (index, it))?;
        if body.is_too_long() {
            break;
        }
    }
    Ok(bodies)
}

impl Body {
    fn is_too_long(&self) -> bool {
        // With room for the test that names the action.
        let tests = self.own.iter().chain(&self.exceptions);
        tests.map(|test| test.text().len() + 5).sum::<usize>() + 1_000 > limits::EXPRESSION_BYTES
    }
}

fn checked(prepared: Prepared) -> Result<Prepared, Refusal> {
    match prepared.bodies.iter().position(Body::is_too_long) {
        None => Ok(prepared),
        row => Err(Refusal {
            row,
            ..Why::TooLong.into()
        }),
    }
}

fn conflict(action: &Action, need: Need) -> Why {
    match need {
        Need::BeSeen(param) => {
            let kind = action.param(&param).map(|it| it.kind);
            let is_rival = |it: &&Param| Some(it.kind) == kind && it.name != param;
            match action.params.iter().find(is_rival) {
                Some(rival) => Why::SecondQuantity {
                    seen: rival.name.clone(),
                    kind: rival.kind,
                    param,
                },
                None => Why::Crowded(param),
            }
        }
        Need::ShowAbsence(param) | Need::ComeFirst(param) | Need::RequiredAfter(param) => {
            Why::Crowded(param)
        }
    }
}

impl Prepared {
    fn meet(&mut self, need: Need, rows: &[&Row]) -> Result<(), Why> {
        // A table that asks whether a param was given means it to stay optional.
        let may_require = |name: &str| {
            let subject = Subject::Argument(name.into());
            let mut conditions = rows.iter().flat_map(|row| &row.when);
            !conditions.any(|it| it.subject == subject && matches!(it.op, Op::Absent | Op::Present))
        };
        let params = &self.action.params;
        let adjustment = match need {
            Need::BeSeen(param) => {
                let kind = self.action.param(&param).map(|it| it.kind);
                let first = params.iter().find(|it| Some(it.kind) == kind);
                let hides = first.map(|it| it.name.clone()).unwrap_or_default();
                Adjustment::Reveal { param, hides }
            }
            Need::ShowAbsence(param) if may_require(&param) => Adjustment::Require { param },
            Need::ShowAbsence(param) | Need::ComeFirst(param) => Adjustment::MoveFirst { param },
            Need::RequiredAfter(first) => {
                let mut later = params.iter().skip(1);
                match later.clone().find(|it| it.required) {
                    Some(next) => Adjustment::MoveSecond {
                        param: next.name.clone(),
                        first,
                    },
                    None => Adjustment::Require {
                        param: (later.find(|it| may_require(&it.name)))
                            .map(|it| it.name.clone())
                            .ok_or(Why::Crowded(first))?,
                    },
                }
            }
        };
        self.adjust(adjustment);
        Ok(())
    }

    fn adjust(&mut self, adjustment: Adjustment) {
        let params = &mut self.action.params;
        let place = |name: &str| params.iter().position(|it| it.name == name).unwrap_or(0);
        let (from, to) = match &adjustment {
            Adjustment::Require { param } => (place(param), None),
            Adjustment::Reveal { param, hides } => (place(param), Some(place(hides))),
            Adjustment::MoveFirst { param } => (place(param), Some(0)),
            Adjustment::MoveSecond { param, .. } => (place(param), Some(1)),
        };
        match to {
            Some(to) => params[to..=from].rotate_right(1),
            None => params[from].required = true,
        }
        self.adjustments.retain(|earlier| *earlier != adjustment);
        self.adjustments.push(adjustment);
    }
}
