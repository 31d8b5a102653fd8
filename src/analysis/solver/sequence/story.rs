//! Works back from a last call to the calls that bring its history about, and names everyone in them.

use super::reach::{Parties, Reach, Step, mirrored};
use crate::analysis::solver::Solver;
use crate::analysis::solver::call::{CallModel, Speller};
use crate::analysis::solver::formula::{Assignment, Formula};
use crate::analysis::solver::history::{History, Name, Slot, as_new};
use crate::engine::sandbox::Call;

const PEOPLE: [&str; 8] = [
    "Sarah", "Tom", "Priya", "Wei", "Amara", "Quinn", "Robin", "Noor",
];

/// Someone in a story. People are numbered from the last call's actor backwards.
#[derive(Clone, Copy)]
enum Party {
    Object,
    Person(usize),
}

/// An earlier call: its group, its variables, and its actor and object.
struct Scene(usize, Assignment, [Party; 2]);

pub struct Storyteller<'s, 'a> {
    pub solver: &'s Solver<'a>,
    pub model: &'s CallModel<'a>,
}

impl Storyteller<'_, '_> {
    /// `last` describes the last call and a history that `earlier` calls can bring about.
    pub fn calls(&self, last: &Assignment, earlier: usize) -> Option<Vec<Call>> {
        let (solver, mut speller) = (self.solver, Speller::default());
        let mut calls = Vec::new();
        for Scene(group, assignment, parties) in self.scenes(last, earlier)?.iter().rev() {
            let model = &solver.reach().model(solver, *group).0;
            calls.push(speller.call(solver, model, assignment, self.names(assignment, *parties)));
        }
        calls.push(speller.call(
            solver,
            self.model,
            last,
            self.names(last, [Party::Person(0), Party::Object]),
        ));
        Some(calls)
    }

    /// The latest first.
    fn scenes(&self, last: &Assignment, earlier: usize) -> Option<Vec<Scene>> {
        let (solver, history) = (self.solver, &self.solver.history);
        let (mut after, mut scenes) = (last.clone(), Vec::new());
        let (mut actor, mut people) = (0, 1);
        for calls in (1..=earlier).rev() {
            let reach = solver.reach();
            let reached = reach.layer(solver, calls)?.reached;
            if (&reached & &whole(history, &after)).is_empty() {
                // The actor is a newcomer, so the calls so far were someone else's.
                let object = &named(&history.object, &after) & &now(history.object_slots(), &after);
                after = (&(&reached & &object) & &other_than(&history.actor, &after))
                    .example(&Assignment::new())?;
                (actor, people) = (people, people + 1);
            }
            let before = reach.layer(solver, calls - 1)?.with_newcomers;
            let (step, change) = reach
                .steps(solver)
                .iter()
                .find_map(|step| Some((step, step_into(history, step, &before, &after)?)))?;
            let (group, assignment) =
                self.call_for(reach, &limits_on_call(history, step, &change))?;
            let (followed, other) = (Party::Person(actor), Party::Person(people));
            let parties = match step.parties {
                Parties::ActorOnObject => [followed, Party::Object],
                Parties::ObjectOnActor => [Party::Object, followed],
                Parties::OtherOnObject => [other, Party::Object],
                Parties::OtherOnActor => [other, followed],
            };
            people += usize::from(matches!(
                step.parties,
                Parties::OtherOnObject | Parties::OtherOnActor
            ));
            scenes.push(Scene(group, assignment, parties));
            after = change;
        }
        Some(scenes)
    }

    /// A plain call that makes this change, of an action on the same type of object if there is one.
    fn call_for(&self, reach: &Reach<'_>, change: &Formula) -> Option<(usize, Assignment)> {
        let solver = self.solver;
        let mut able = reach
            .relations
            .iter()
            .filter(|(relation, _)| (*relation & change).is_possible())
            .map(|(_, group)| *group);
        let group = able.next()?;
        let (model, branches) = &*solver.reach().model(solver, group);
        let limit = change & &model.as_guessed();
        let calls = Formula::any(
            branches
                .iter()
                .map(|branch| &(&branch.update & &limit) & &branch.calls),
        );
        let goes_through = model.sides[0].such_that(|ending| ending.goes_through());
        let surely = (model.has_doubts()).then(|| model.whatever_the_doubts(&goes_through));
        let wishes: Vec<Formula> = surely
            .into_iter()
            .chain([goes_through])
            .chain(model.plain_traits(solver))
            .collect();
        Some((
            group,
            calls.preferring(&wishes).example(&model.usual_call())?,
        ))
    }

    fn names(&self, assignment: &Assignment, parties: [Party; 2]) -> [String; 2] {
        let history = &self.solver.history;
        [(&history.actor, parties[0]), (&history.object, parties[1])].map(|(name, party)| {
            let spelled = || {
                name.open
                    .spell(assignment, &self.fillers(name, party), &[], &[])
            };
            name.listed_in(name.listed.case_in(assignment))
                .map_or_else(spelled, str::to_owned)
        })
    }

    fn fillers(&self, name: &Name, party: Party) -> Vec<String> {
        match party {
            Party::Object => {
                let action = self.model.group.versions.iter().flatten().next_back();
                action
                    .map(|action| action.example_object())
                    .into_iter()
                    .chain(["Item-7".into()])
                    .collect()
            }
            Party::Person(number) => {
                let unlisted = PEOPLE
                    .into_iter()
                    .filter(|person| !name.open.needs.values.contains(*person))
                    .nth(number);
                unlisted
                    .map(str::to_owned)
                    .into_iter()
                    .chain([format!("Colleague {}", number + 1)])
                    .collect()
            }
        }
    }
}

fn named(name: &Name, assignment: &Assignment) -> Formula {
    Formula::all(name.choices().map(|choice| choice.as_in(assignment)))
}

/// Any name but the listed one that `assignment` has, if it has one.
fn other_than(name: &Name, assignment: &Assignment) -> Formula {
    let own = name.listed.case_in(assignment);
    name.listed.such_that(|case| case == 0 || case != own)
}

fn now<'a>(slots: impl Iterator<Item = &'a Slot>, assignment: &Assignment) -> Formula {
    Formula::all(slots.map(|slot| slot.now.as_in(assignment)))
}

fn both_names(history: &History, assignment: &Assignment) -> Formula {
    &named(&history.actor, assignment) & &named(&history.object, assignment)
}

fn whole(history: &History, assignment: &Assignment) -> Formula {
    &both_names(history, assignment) & &now(history.all_slots(), assignment)
}

/// A history in `before` from which the step leads to `after`, with `after` in the `next` of what changes.
fn step_into(
    history: &History,
    step: &Step,
    before: &Formula,
    after: &Assignment,
) -> Option<Assignment> {
    let is_changed = |slot: &Slot| step.changed.iter().any(|changed| changed.now == slot.now);
    let ends_so = |slot: &Slot| {
        if is_changed(slot) {
            &slot.next
        } else {
            &slot.now
        }
        .is(slot.now.case_in(after))
    };
    let ending = &Formula::all(history.all_slots().map(ends_so)) & &both_names(history, after);
    (&(&ending & &step.relation) & before).example(&Assignment::new())
}

/// What a call must do to make the step, with its own actor and object in the places of the followed ones.
fn limits_on_call(history: &History, step: &Step, change: &Assignment) -> Formula {
    let changes = Formula::all(
        step.changed
            .iter()
            .map(|slot| &slot.now.as_in(change) & &slot.next.as_in(change)),
    );
    let by_a_stranger = |target: Formula, bystander: &Name| {
        let is_other = history
            .actor
            .listed
            .such_that(|case| case == 0 || case != bystander.listed.case_in(change));
        Formula::all([
            target,
            is_other,
            as_new(history.pair_slots()),
            history.has_possible_names(),
        ])
    };
    match step.parties {
        Parties::ActorOnObject => &changes & &both_names(history, change),
        Parties::ObjectOnActor => mirrored(history, &(&changes & &both_names(history, change))),
        Parties::OtherOnObject => {
            by_a_stranger(&changes & &named(&history.object, change), &history.actor)
        }
        Parties::OtherOnActor => by_a_stranger(
            mirrored(history, &(&changes & &named(&history.actor, change))),
            &history.object,
        ),
    }
}
