//! The things about a call that a clause can speak of, and the clause for a set of their cases.

use indexmap::IndexSet;

use super::Clause;
use crate::analysis::boundary::Boundary;
use crate::analysis::solver::{
    Argument, Assignment, CallModel, Case, Choice, Formula, Name, OpenText, Solver,
};
use crate::condition::{Condition, Op, Subject};
use crate::document::Json;
use crate::engine::coerce::{Kind, number_json};
use crate::engine::value::Value;

pub struct Dimension<'m> {
    pub choice: &'m Choice,
    about: About<'m>,
}

enum About<'m> {
    Argument(&'m Argument<'m>),
    /// The value in each case. None is "no role" for a role, and "anyone else" for a name.
    Listed(Subject, Vec<Option<String>>),
    Start(Subject, &'m OpenText),
    Part(Subject, &'m str),
    Odd(Subject),
    Words(&'m str),
    Gateway(Vec<Option<String>>),
}

fn of_text<'m>(subject: Subject, text: &'m OpenText) -> impl Iterator<Item = Dimension<'m>> {
    let fixed = [
        (&text.start, About::Start(subject.clone(), text)),
        (&text.end, About::Odd(subject.clone())),
        (&text.is_long, About::Odd(subject.clone())),
    ];
    let parts = text
        .listed_parts()
        .map(move |(part, has)| (has, About::Part(subject.clone(), part)));
    fixed
        .into_iter()
        .chain(parts)
        .map(|(choice, about)| Dimension { choice, about })
}

fn of_name(subject: Subject, name: &Name) -> impl Iterator<Item = Dimension<'_>> {
    let values = name
        .listed
        .cases()
        .map(|case| name.listed_in(case).map(str::to_owned))
        .collect();
    of_text(subject.clone(), &name.open).chain([Dimension {
        choice: &name.listed,
        about: About::Listed(subject, values),
    }])
}

impl<'m> Dimension<'m> {
    /// In the order in which a sentence names them.
    pub fn all(solver: &'m Solver, model: &'m CallModel) -> Vec<Self> {
        let mut all = Vec::new();
        let mut machines = solver
            .sides
            .iter()
            .zip(&model.group.versions)
            .filter_map(|(side, action)| side.workspace.machine((*action)?));
        if let Some((machine, (position, _, names))) = machines
            .next()
            .and_then(|it| Some((it, solver.history.states.get_full(&it.prop)?)))
        {
            let states = [&machine.initial]
                .into_iter()
                .chain(names)
                .cloned()
                .map(Some)
                .collect();
            all.push(Self {
                choice: &solver.history.object.states[position][0].now,
                about: About::Listed(Subject::From, states),
            });
        }
        for argument in &model.arguments {
            all.push(Self {
                choice: &argument.choice,
                about: About::Argument(argument),
            });
            all.extend(of_text(
                Subject::Argument(argument.name.into()),
                &argument.open,
            ));
        }
        let posed = model.posings.iter().flat_map(|posing| &posing.holds);
        all.extend(posed.map(|(words, choice)| Self {
            choice,
            about: About::Words(words),
        }));
        all.extend(
            of_name(Subject::Object, &solver.history.object)
                .chain(of_name(Subject::Actor, &solver.history.actor)),
        );
        let roles = model
            .role
            .cases()
            .map(|case| solver.role_in(1, case).map(str::to_owned))
            .collect();
        all.push(Self {
            choice: &model.role,
            about: About::Listed(Subject::Role, roles),
        });
        let tenants = model
            .gateway_cases
            .iter()
            .map(|case| case.tenant.clone())
            .collect();
        all.push(Self {
            choice: &model.gateway,
            about: About::Gateway(tenants),
        });
        all
    }

    /// The cases in which `formula` can hold.
    fn cases_of(&self, formula: &Formula, others: &Formula) -> Vec<bool> {
        let own = formula.and_hiding(others, |variable| !self.choice.bits().contains(&variable));
        self.choice
            .cases()
            .map(|case| !(&own & &self.choice.is(case)).is_empty())
            .collect()
    }
}

/// How each case of one dimension stands, with the other dimensions as they are.
struct Cases {
    own: usize,
    /// Some call with it behaves otherwise.
    is_barred: Vec<bool>,
    /// Some call with it shows the change. A case that is neither does not matter.
    is_shown: Vec<bool>,
}

impl Cases {
    fn wanted(&self) -> impl Iterator<Item = usize> {
        (0..self.is_shown.len()).filter(|case| self.is_shown[*case] && !self.is_barred[*case])
    }

    fn barred(&self) -> impl Iterator<Item = usize> {
        (0..self.is_barred.len()).filter(|case| self.is_barred[*case])
    }
}

/// The widest list of clauses around `call` that takes in no `unlike` call, and the calls that it covers.
pub fn grow(
    dimensions: &[Dimension],
    call: &Assignment,
    changed: &Formula,
    unlike: &Formula,
) -> (Vec<Clause>, Formula) {
    let mut sets: Vec<Formula> = dimensions
        .iter()
        .map(|dimension| dimension.choice.as_in(call))
        .collect();
    let others = |sets: &[Formula], own: usize| {
        Formula::all(
            sets.iter()
                .enumerate()
                .filter(|(at, _)| *at != own)
                .map(|(_, set)| set.clone()),
        )
    };
    // Dropping a clause shortens the sentence more than widening one does, so that is tried first.
    for own in (0..sets.len()).rev() {
        if (unlike & &others(&sets, own)).is_empty() {
            sets[own] = true.into();
        }
    }
    let mut clauses = Vec::new();
    for (own, dimension) in dimensions.iter().enumerate() {
        if !sets[own].is_always() {
            let others = others(&sets, own);
            let (is_barred, is_shown) = (
                dimension.cases_of(unlike, &others),
                dimension.cases_of(changed, &others),
            );
            let (said, cases) = dimension.say(
                &Cases {
                    own: dimension.choice.case_in(call),
                    is_barred,
                    is_shown,
                },
                &clauses,
            );
            sets[own] = dimension.choice.such_that(|case| cases.contains(&case));
            clauses.extend(said);
        }
    }
    (clauses, Formula::all(sets))
}

fn one_of(subject: Subject, values: IndexSet<Json>) -> Condition {
    match Vec::from_iter(values).as_slice() {
        [only] => Condition::new(subject, Op::Equal, only.clone()),
        values => Condition::new(subject, Op::In, values),
    }
}

/// Clauses, and the cases that they stand for.
type Said = (Vec<Clause>, Vec<usize>);

impl Dimension<'_> {
    fn say(&self, cases: &Cases, so_far: &[Clause]) -> Said {
        let only_own = |clause: Clause| (vec![clause], vec![cases.own]);
        let text_test =
            |subject: &Subject, op: Op, text: &str| Condition::new(subject.clone(), op, text);
        match &self.about {
            About::Argument(argument) => say_argument(argument, cases),
            About::Listed(subject, values) => say_listed(subject, values, cases, so_far),
            About::Start(subject, text) if cases.own > 0 => only_own(Clause::Is(
                text_test(subject, Op::StartsWith, text.start_in(cases.own)),
                Kind::String,
            )),
            About::Start(subject, text) => {
                let not_so = |case| {
                    Clause::IsNot(
                        text_test(subject, Op::StartsWith, text.start_in(case)),
                        Kind::String,
                    )
                };
                (
                    cases.barred().map(not_so).collect(),
                    cases.wanted().collect(),
                )
            }
            About::Part(subject, part) if cases.own > 0 => only_own(Clause::Is(
                text_test(subject, Op::Contains, part),
                Kind::String,
            )),
            About::Part(subject, part) => only_own(Clause::IsNot(
                text_test(subject, Op::Contains, part),
                Kind::String,
            )),
            About::Odd(subject) => only_own(Clause::OddText(subject.clone())),
            About::Words(words) => only_own(Clause::Mentions((*words).into(), cases.own > 0)),
            About::Gateway(tenants) => {
                let names = |chosen: &mut dyn Iterator<Item = usize>| -> IndexSet<String> {
                    chosen.filter_map(|case| tenants[case].clone()).collect()
                };
                let wanted = names(&mut cases.wanted());
                let is_by_tenant =
                    !wanted.is_empty() && !names(&mut cases.barred()).is_subset(&wanted);
                (
                    vec![if is_by_tenant {
                        Clause::Tenants(Vec::from_iter(wanted))
                    } else {
                        Clause::Gateway
                    }],
                    cases.wanted().collect(),
                )
            }
        }
    }
}

fn say_listed(
    subject: &Subject,
    values: &[Option<String>],
    cases: &Cases,
    so_far: &[Clause],
) -> Said {
    // A name that an earlier clause rules out need not be named.
    let meets = |name: &str| {
        so_far.iter().all(|clause| match clause {
            Clause::Is(it, _) if it.subject == *subject => {
                it.op.holds(&Value::text(name), &it.constants())
            }
            Clause::IsNot(it, _) if it.subject == *subject => {
                !it.op.holds(&Value::text(name), &it.constants())
            }
            _ => true,
        })
    };
    let named = |chosen: &mut dyn Iterator<Item = usize>| -> IndexSet<Json> {
        chosen
            .filter_map(|case| values[case].as_deref())
            .filter(|name| meets(name))
            .map(Json::from)
            .collect()
    };
    let wanted: Vec<usize> = cases
        .wanted()
        .filter(|case| values[*case].as_deref().is_none_or(meets))
        .collect();
    let (wanted_names, barred_names) = (
        named(&mut wanted.iter().copied()),
        named(&mut cases.barred()),
    );
    let clause = match (wanted.iter().any(|case| values[*case].is_none()), subject) {
        (true, Subject::Role) if wanted_names.is_empty() => Some(Clause::Is(
            Condition::new(Subject::Role, Op::Absent, Json::Null),
            Kind::Enum,
        )),
        (true, _) => (!barred_names.is_empty())
            .then(|| Clause::IsNot(one_of(subject.clone(), barred_names), Kind::Enum)),
        (false, _) => Some(Clause::Is(
            one_of(subject.clone(), wanted_names),
            Kind::Enum,
        )),
    };
    (Vec::from_iter(clause), [wanted, vec![cases.own]].concat())
}

fn say_argument(argument: &Argument, cases: &Cases) -> Said {
    let (subject, own) = (
        Subject::Argument(argument.name.into()),
        &argument.cases[cases.own],
    );
    let kind = argument
        .params
        .iter()
        .flatten()
        .next_back()
        .map_or(Kind::String, |param| param.kind);
    let is = |op: Op| Clause::Is(Condition::new(subject.clone(), op, Json::Null), kind);
    let wanted_where = |is_like: &dyn Fn(&Case) -> bool| {
        cases
            .wanted()
            .filter(|case| is_like(&argument.cases[*case]))
            .collect()
    };
    let is_invalid = |case: &Case| {
        !case.is_ordinary() || case.readings.iter().all(|reading| reading.coerced.is_err())
    };
    let listed = |chosen: &mut dyn Iterator<Item = usize>| -> IndexSet<Json> {
        let chosen = chosen.map(|case| &argument.cases[case]);
        chosen
            .filter(|case| !case.sent.is_null() && !case.is_open && !is_invalid(case))
            .map(|case| case.sent.clone())
            .collect()
    };
    let is_any = |chosen: &mut dyn Iterator<Item = usize>, is_like: fn(&Case) -> bool| {
        chosen.map(|case| &argument.cases[case]).any(is_like)
    };
    if let Some(loss) = own.loss {
        return (
            vec![Clause::Misread(argument.name.into(), loss)],
            wanted_where(&|case| case.loss == own.loss),
        );
    }
    if is_invalid(own) {
        return (
            vec![Clause::Invalid(argument.name.into())],
            wanted_where(&is_invalid),
        );
    }
    if own.range.is_some() {
        return say_range(argument, kind, cases);
    }
    if let Some(said) = say_blank(argument, cases).filter(|_| kind.is_free_text()) {
        return said;
    }
    let (wanted, barred) = (listed(&mut cases.wanted()), listed(&mut cases.barred()));
    let (takes_absent, takes_other) = (
        is_any(&mut cases.wanted(), |it| it.sent.is_null()),
        is_any(&mut cases.wanted(), |it| it.is_open),
    );
    let clause = match (takes_absent, takes_other) {
        _ if own.sent.is_null()
            && (kind.is_numeric()
                || wanted.is_empty()
                || is_any(&mut cases.barred(), |it| it.is_open)) =>
        {
            return (vec![is(Op::Absent)], vec![cases.own]);
        }
        (false, _) if barred.is_empty() && !is_any(&mut cases.barred(), |it| it.is_open) => {
            is(Op::Present)
        }
        (true, _) if !barred.is_empty() && (takes_other || !kind.is_free_text()) => {
            Clause::IsNot(one_of(subject, barred), kind)
        }
        (false, true) => Clause::Is(
            Condition::new(subject, Op::NotIn, Vec::from_iter(barred)),
            kind,
        ),
        _ => {
            return (
                vec![Clause::Is(one_of(subject, wanted), kind)],
                wanted_where(&|case| !case.sent.is_null() && !case.is_open),
            );
        }
    };
    (vec![clause], cases.wanted().collect())
}

/// Evidence counts only if it is not blank, so a blank text and none mostly go together.
fn say_blank(argument: &Argument, cases: &Cases) -> Option<Said> {
    let is_blank = |case: usize| {
        let sent = &argument.cases[case].sent;
        sent.as_str().is_none_or(|text| text.trim().is_empty())
    };
    let own = is_blank(cases.own);
    let is_the_whole_story = cases.wanted().all(|case| is_blank(case) == own)
        && cases.barred().all(|case| is_blank(case) != own);
    let clause = Clause::Blank(argument.name.into(), own);
    is_the_whole_story.then(|| (vec![clause], cases.wanted().collect()))
}

/// The cases of ordinary numbers are in rising order.
fn say_range(argument: &Argument, kind: Kind, cases: &Cases) -> Said {
    let range = |case: usize| {
        argument.cases[case]
            .range
            .filter(|_| argument.cases[case].loss.is_none())
    };
    let is_wall = |case: &usize| cases.is_barred[*case] && range(*case).is_some();
    let (below, above) = (
        (0..cases.own).rev().find(is_wall),
        (cases.own..argument.cases.len()).find(is_wall),
    );
    let within = below.map_or(0, |wall| wall + 1)..above.unwrap_or(argument.cases.len());
    let within: Vec<usize> = within.filter(|case| range(*case).is_some()).collect();
    let edge = |lower: usize, upper: usize| {
        Some(Boundary::between(kind, range(lower)?.1, range(upper)?.0))
    };
    let lower = below
        .and_then(|wall| edge(wall, *within.first()?))
        .map(|it| {
            (
                if it.is_below {
                    Op::Greater
                } else {
                    Op::AtLeast
                },
                it.value,
            )
        });
    let upper = above
        .and_then(|wall| edge(*within.last()?, wall))
        .map(|it| (if it.is_below { Op::AtMost } else { Op::Less }, it.value));
    let limits: Vec<(Op, Json)> = match (lower, upper) {
        (Some((_, low)), Some((_, high))) if low == high => vec![(Op::Equal, number_json(low))],
        (None, None)
            if cases
                .barred()
                .any(|case| argument.cases[case].sent.is_null()) =>
        {
            vec![(Op::Present, Json::Null)]
        }
        _ => lower
            .into_iter()
            .chain(upper)
            .map(|(op, value)| (op, number_json(value)))
            .collect(),
    };
    let clause = |(op, value): (Op, Json)| {
        Clause::Is(
            Condition::new(Subject::Argument(argument.name.into()), op, value),
            kind,
        )
    };
    (limits.into_iter().map(clause).collect(), within)
}
