//! The histories that calls can bring about: found step by step for witnesses, and bounded from above for proofs.

use std::cell::{OnceCell, RefCell};
use std::collections::{BTreeSet, HashMap};
use std::rc::Rc;

use indexmap::{IndexMap, IndexSet};

use super::transition::{Branch, branches, leaves_a_trace};
use crate::analysis::solver::call::CallModel;
use crate::analysis::solver::formula::{Formula, Variable};
use crate::analysis::solver::history::{History, Name, Slot, as_new};
use crate::analysis::solver::{Choice, Solver, Unknown};
use crate::limits;

/// Who calls on whom, of the pair that is followed.
#[derive(Clone, Copy, Debug, PartialEq)]
pub enum Parties {
    ActorOnObject,
    /// One edge joins the two in either direction.
    ObjectOnActor,
    OtherOnObject,
    OtherOnActor,
}

#[derive(Clone)]
pub struct Step {
    pub parties: Parties,
    pub relation: Formula,
    /// What it may change. Everything else stays.
    pub changed: Vec<Slot>,
}

fn now_bits<'a>(slots: impl IntoIterator<Item = &'a Slot>) -> BTreeSet<Variable> {
    slots
        .into_iter()
        .flat_map(|slot| slot.now.bits())
        .copied()
        .collect()
}

fn both_bits<'a>(slots: impl IntoIterator<Item = &'a Slot>) -> BTreeSet<Variable> {
    slots
        .into_iter()
        .flat_map(|slot| slot.now.bits().iter().chain(slot.next.bits()))
        .copied()
        .collect()
}

impl Step {
    fn after(&self, before: &Formula) -> Formula {
        let changed = now_bits(&self.changed);
        let after = before.and_hiding(&self.relation, |variable| changed.contains(&variable));
        after.renamed(|variable| {
            variable
                .checked_sub(1)
                .filter(|now| changed.contains(now))
                .unwrap_or(variable)
        })
    }
}

/// The histories after a certain number of calls.
#[derive(Clone)]
pub struct Layer {
    /// As the last of these calls leaves them.
    pub reached: Formula,
    /// The same, or with a newcomer in the actor's place.
    pub with_newcomers: Formula,
}

/// A group's call, and what it can do to the history.
type Mover<'a> = (Rc<CallModel<'a>>, Vec<Branch>);

pub struct Reach<'a> {
    /// Each distinct thing that a call can do to the history, and the first group that does it.
    pub relations: IndexMap<Formula, usize>,
    /// All of those together.
    does: Formula,
    /// What calls could do, however the doubts turn out.
    could: Formula,
    pub doubts: IndexSet<Unknown>,
    /// Some calls are missing from `could`.
    pub blind_spot: Option<Unknown>,
    pair_steps: OnceCell<Vec<Step>>,
    steps: OnceCell<Vec<Step>>,
    layers: RefCell<Vec<Layer>>,
    /// All layers so far, and whether a further one would add nothing.
    seen: RefCell<(Formula, bool)>,
    bound: OnceCell<Formula>,
    models: RefCell<HashMap<usize, Rc<Mover<'a>>>>,
}

impl<'a> Reach<'a> {
    pub fn new(solver: &Solver<'a>) -> Self {
        let (mut relations, mut could, mut doubts) =
            (IndexMap::new(), IndexSet::new(), IndexSet::new());
        let mut blind_spot = None;
        for position in in_order_of_preference(solver) {
            if solver.should_stop() {
                could.insert(Formula::lost());
                break;
            }
            let model = solver.model(&solver.groups[position]);
            let branches = branches(solver, &model);
            let relation = |limit: &Formula| {
                Formula::any(branches.iter().map(|branch| branch.relation(limit)))
            };
            let as_guessed = model.as_guessed();
            let does = relation(&as_guessed);
            let may = if as_guessed.is_always() {
                does.clone()
            } else {
                relation(&true.into())
            };
            if !may.without(&does).is_empty() {
                doubts.extend(model.doubts());
            }
            blind_spot = blind_spot.or(model.blind_spot());
            relations.entry(does).or_insert(position);
            could.insert(may);
        }
        let does = Formula::any(relations.keys().cloned());
        let could = match could.iter().eq(relations.keys()) {
            true => does.clone(),
            false => Formula::any(could),
        };
        let start = start(solver);
        Self {
            relations,
            does,
            could,
            pair_steps: OnceCell::new(),
            steps: OnceCell::new(),
            doubts,
            blind_spot,
            layers: vec![Layer {
                reached: start.clone(),
                with_newcomers: start.clone(),
            }]
            .into(),
            seen: (start, false).into(),
            bound: OnceCell::new(),
            models: RefCell::default(),
        }
    }

    fn pair_steps(&self, solver: &Solver) -> &[Step] {
        (self.pair_steps).get_or_init(|| pair_steps(solver, &self.does))
    }

    /// What a witness is made of.
    pub fn steps(&self, solver: &Solver) -> &[Step] {
        self.steps.get_or_init(|| {
            let mut steps = self.pair_steps(solver).to_vec();
            let newcomers = as_new(solver.history.pair_slots());
            // A story reads best if the two act the usual way round, so that comes last.
            steps.splice(1..1, third_party_steps(solver, &self.does, &newcomers));
            steps
        })
    }

    /// None once more calls can bring nothing new about.
    pub fn layer(&self, solver: &Solver, calls: usize) -> Option<Layer> {
        let (mut layers, mut seen) = (self.layers.borrow_mut(), self.seen.borrow_mut());
        while layers.len() <= calls.min(limits::PROOF_CALLS) && !seen.1 && !solver.should_stop() {
            let before = &layers[layers.len() - 1].with_newcomers;
            let reached = Formula::any(self.steps(solver).iter().map(|step| step.after(before)));
            let with_newcomers = &reached | &newcomers_after(&solver.history, &reached);
            *seen = (
                &seen.0 | &with_newcomers,
                !with_newcomers.without(&seen.0).is_possible(),
            );
            layers.push(Layer {
                reached,
                with_newcomers,
            });
        }
        layers.get(calls).cloned()
    }

    /// Holds every history that can occur.
    ///
    /// A third party is let do whatever the followed actor could do to the same object, so by induction over any
    /// real sequence, the part of it that concerns any one pair is in here.
    pub fn bound(&self, solver: &Solver) -> &Formula {
        self.bound.get_or_init(|| {
            let own = match self.could == self.does {
                true => self.pair_steps(solver).to_vec(),
                false => pair_steps(solver, &self.could),
            };
            let mut bound = start(solver);
            // For each of the pair's steps, the histories that it has been taken from.
            let mut taken = vec![Formula::from(false); own.len()];
            loop {
                let before = bound.clone();
                for (step, taken) in own.iter().zip(&mut taken) {
                    let new = bound.without(taken);
                    *taken = bound.clone();
                    bound |= &step.after(new.or_if_smaller(taken));
                }
                // What third parties can do takes longer to work out, so it waits until the pair is done. But it also
                // unties the object's state from the edge, which shrinks a bound that has grown large.
                let is_large = bound.size() > self.could.size() / 10;
                if is_large || bound.without(&before).is_empty() {
                    for step in third_party_steps(solver, &self.could, &bound) {
                        bound |= &step.after(&bound);
                    }
                }
                match bound.without(&before) {
                    more if more.is_empty() => return bound,
                    more if more.is_lost() || solver.should_stop() => return Formula::lost(),
                    _ => {}
                }
            }
        })
    }

    pub fn model(&self, solver: &Solver<'a>, group: usize) -> Rc<Mover<'a>> {
        let build = || {
            let model = solver.model(&solver.groups[group]);
            let branches = branches(solver, &model);
            Rc::new((model, branches))
        };
        self.models
            .borrow_mut()
            .entry(group)
            .or_insert_with(build)
            .clone()
    }
}

/// The groups that leave a trace. Those that act on the type of object in question come first, to be used in witnesses.
fn in_order_of_preference(solver: &Solver) -> Vec<usize> {
    let named = solver
        .question
        .goal
        .actions
        .iter()
        .flatten()
        .find_map(|name| solver.sides[0].workspace.action(name));
    let object_type = solver
        .question
        .errand
        .as_ref()
        .map(|errand| &errand.object_type)
        .or(named.map(|it| &it.object_type));
    let mut groups: Vec<usize> = (0..solver.groups.len())
        .filter(|at| leaves_a_trace(solver, &solver.groups[*at]))
        .collect();
    groups.sort_by_key(|at| {
        !solver.groups[*at]
            .versions
            .iter()
            .flatten()
            .any(|it| Some(&it.object_type) == object_type)
    });
    groups
}

/// A new sandbox, with the object of a plan in its place.
pub fn start(solver: &Solver) -> Formula {
    let history = &solver.history;
    let errand = solver.question.errand.as_ref();
    let placed = errand.and_then(|errand| {
        let machine = solver.sides[0]
            .workspace
            .machines
            .get(&errand.object_type)?;
        let (position, _, names) = history.states.get_full(&machine.prop)?;
        Some((
            &history.object.states[position][0].now,
            1 + names.get_index_of(errand.from.as_ref()?)?,
        ))
    });
    let at_start = |slot: &Slot| {
        slot.now.is(placed
            .filter(|(own, _)| **own == slot.now)
            .map_or(0, |(_, case)| case))
    };
    let object = errand.map_or(true.into(), |errand| history.object.is(&errand.object));
    Formula::all(
        history
            .object_slots()
            .map(at_start)
            .chain([object, newcomer(history)]),
    )
}

/// An actor who has had nothing to do with the object, or with anyone.
fn newcomer(history: &History) -> Formula {
    &as_new(history.pair_slots().chain(history.actor.state_slots())) & &history.has_possible_names()
}

/// A newcomer finds what `reached` left on the object. If that is nothing, the start already has them.
fn newcomers_after(history: &History, reached: &Formula) -> Formula {
    match now_bits(history.object_slots()).is_empty() {
        true => false.into(),
        false => &by_another(history, [reached, &true.into()]) & &newcomer(history),
    }
}

/// What both formulas say about the object, when the actor in them is someone other than the followed one.
fn by_another(history: &History, [one, other]: [&Formula; 2]) -> Formula {
    let listed = &history.actor.listed;
    let mut own = both_bits(history.pair_slots().chain(history.actor.state_slots()));
    own.extend(history.actor.open.choices().flat_map(|it| it.bits()));
    let by_name = one.and_hiding(other, |variable| own.contains(&variable));
    Formula::any(listed.cases().map(|case| {
        let of_object = by_name.and_hiding(&listed.is(case), |variable| {
            listed.bits().contains(&variable)
        });
        if case == 0 {
            of_object
        } else {
            of_object.without(&listed.is(case))
        }
    }))
}

/// With the actor and the object in each other's places.
pub fn mirrored(history: &History, formula: &Formula) -> Formula {
    let of_name =
        |name: &Name| -> Vec<Variable> { name.choices().flat_map(Choice::bits).copied().collect() };
    let of_states = |name: &Name| -> Vec<Variable> {
        let choices = name.state_slots().flat_map(|slot| [&slot.now, &slot.next]);
        choices.flat_map(Choice::bits).copied().collect()
    };
    let pairs = |bits: &dyn Fn(&Name) -> Vec<Variable>| {
        Vec::from_iter(bits(&history.actor).into_iter().zip(bits(&history.object)))
    };
    (formula.swapping(&pairs(&of_name))).swapping(&pairs(&of_states))
}

/// The same calls, made on the actor. Marks are about the object, so they play no part.
fn on_the_actor(history: &History, relation: &Formula) -> Formula {
    let marks = both_bits(history.marks.iter().map(|(slot, _)| slot));
    mirrored(
        history,
        &relation.hiding(|variable| marks.contains(&variable)),
    )
}

fn pair_steps(solver: &Solver, relation: &Formula) -> Vec<Step> {
    let history = &solver.history;
    let changed = history
        .pair_slots()
        .chain(history.object_slots())
        .cloned()
        .collect();
    let mut steps = vec![Step {
        parties: Parties::ActorOnObject,
        relation: relation.clone(),
        changed,
    }];
    if can_be_reversed(solver) {
        let changed = history
            .edge_slots()
            .chain(history.actor.state_slots())
            .cloned()
            .collect();
        steps.push(Step {
            parties: Parties::ObjectOnActor,
            relation: on_the_actor(history, relation),
            changed,
        });
    }
    steps
}

/// `situation` is what may hold between a third party and the object.
fn third_party_steps(solver: &Solver, relation: &Formula, situation: &Formula) -> Vec<Step> {
    let history = &solver.history;
    if now_bits(history.object_slots()).is_empty() {
        return Vec::new();
    }
    let on_object = by_another(
        history,
        [relation, &(situation & &history.has_possible_names())],
    );
    let on_actor = can_be_reversed(solver).then(|| Step {
        parties: Parties::OtherOnActor,
        relation: on_the_actor(history, &on_object),
        changed: history.actor.state_slots().cloned().collect(),
    });
    let on_object = Step {
        parties: Parties::OtherOnObject,
        relation: on_object,
        changed: history.object_slots().cloned().collect(),
    };
    [on_object].into_iter().chain(on_actor).collect()
}

/// A call on the actor matters only by what it leaves on the edge, and a plan has none.
fn can_be_reversed(solver: &Solver) -> bool {
    solver.question.errand.is_none() && !now_bits(solver.history.edge_slots()).is_empty()
}
