//! The things about a call that a clause can speak of.

use std::collections::BTreeSet;

use crate::analysis::solver::{Argument, CallModel, Choice, Formula, Name, OpenText, Solver};
use crate::condition::{Condition, Subject};
use crate::engine::coerce::Kind;

pub struct Dimension<'m> {
    pub choice: Choice,
    pub about: About<'m>,
}

pub enum About<'m> {
    Argument(&'m Argument<'m>),
    /// The value in each case. None is "no role" for a role, and "anyone else" for a name.
    Listed(Subject, Vec<Option<String>>),
    Start(Subject, &'m OpenText),
    Part(Subject, &'m str),
    Odd(Subject),
    Words(&'m str),
    /// Whether the argument of this name is the same text as the subject.
    Copy(String, Subject),
    /// Whether the subject of this comparison is less than its other, equal or greater.
    Relation(Condition, Kind),
    End(Subject, &'m OpenText),
}

fn of_text<'m>(subject: Subject, text: &'m OpenText) -> impl Iterator<Item = Dimension<'m>> {
    let fixed = [
        (&text.start, About::Start(subject.clone(), text)),
        (&text.end, About::End(subject.clone(), text)),
        (&text.is_long, About::Odd(subject.clone())),
        (&text.is_blank, About::Odd(subject.clone())),
    ];
    let parts = text
        .listed_parts()
        .map(move |(part, has)| (has, About::Part(subject.clone(), part)));
    fixed
        .into_iter()
        .chain(parts)
        .map(|(choice, about)| Dimension {
            choice: choice.clone(),
            about,
        })
}

fn of_name(subject: Subject, name: &Name) -> impl Iterator<Item = Dimension<'_>> {
    let values = name
        .listed
        .cases()
        .map(|case| name.listed_in(case).map(str::to_owned))
        .collect();
    of_text(subject.clone(), &name.open).chain([Dimension {
        choice: name.listed.clone(),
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
                choice: solver.history.object.states[position][0].now.clone(),
                about: About::Listed(Subject::From, states),
            });
        }
        for argument in &model.arguments {
            all.push(Self {
                choice: argument.choice.clone(),
                about: About::Argument(argument),
            });
            all.extend(of_text(
                Subject::Argument(argument.name.into()),
                &argument.open,
            ));
        }
        all.extend(
            model
                .copies()
                .into_iter()
                .map(|((name, other), choice)| Self {
                    choice,
                    about: About::Copy(name, other),
                }),
        );
        for (condition, choice) in model.relations() {
            let mut params = model
                .arguments
                .iter()
                .filter(|it| Subject::Argument(it.name.into()) == condition.subject)
                .flat_map(|it| it.params.iter().flatten());
            let kind = params.next().map_or(Kind::Float, |it| it.kind);
            all.push(Self {
                choice,
                about: About::Relation(condition, kind),
            });
        }
        let injected = model
            .injections
            .iter()
            .flat_map(|injection| &injection.holds);
        all.extend(injected.map(|(words, choice)| Self {
            choice: choice.clone(),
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
            choice: model.role.clone(),
            about: About::Listed(Subject::Role, roles),
        });
        all
    }

    /// What `formula` says about these dimensions alone. That is all that clauses can tell, and far less to search.
    pub fn keeping_only(dimensions: &[Self], formula: &Formula) -> Formula {
        let bits = BTreeSet::from_iter(dimensions.iter().flat_map(|it| it.choice.bits()));
        formula.exists(|variable| !bits.contains(&variable))
    }

    /// The cases in which `formula` can hold.
    pub fn cases_of(&self, formula: &Formula, others: &Formula) -> Vec<bool> {
        let own = formula.and_exists(others, |variable| !self.choice.bits().contains(&variable));
        self.choice.cases_allowed_by(&own)
    }
}
