//! Answers a question: a shortest witness if there is one, or else a proof, or else the reason for neither.

use super::choice::is_of_the_call;
use super::formula::{Assignment, Formula};
use super::sequence::reach::{Reach, start};
use super::sequence::story::Storyteller;
use super::sequence::transition::suits_the_errand;
use super::{Answer, CallModel, Ending, Solver, Unknown, Witness};
use crate::engine::sandbox::{Call, Request, Sandbox};

/// Further tries at one length of sequence, when the plainest witness fails its replay.
const RETRIES: usize = 3;
/// Calls drawn at random among those that only the doubts allow.
const PROBES: usize = 40;
/// Lengths of sequence at which every try may fail before the search gives up.
const FAILED_LENGTHS: usize = 4;

/// One search for a last call.
struct Search<'s, 'a> {
    solver: &'s Solver<'a>,
    model: &'s CallModel<'a>,
    wishes: Vec<Formula>,
    shows: &'s dyn Fn(&Witness) -> bool,
}

impl<'a> Solver<'a> {
    /// Can a sequence end in a call for which `goal` holds? `shows` says whether a replayed one really does.
    pub fn find(
        &self,
        model: &CallModel<'a>,
        goal: &Formula,
        shows: &dyn Fn(&Witness) -> bool,
    ) -> Answer {
        let proved = || model.blind_spot().map_or(Answer::Proved, Answer::Unknown);
        if goal.is_empty() {
            return proved();
        }
        let surely = model.has_doubts().then(|| model.whatever_the_doubts(goal));
        let wishes = surely.into_iter().chain(model.plain_traits(self)).collect();
        let search = Search {
            solver: self,
            model,
            wishes,
            shows,
        };
        let (is_possible, as_guessed) = (model.is_possible(self), model.as_guessed());
        let first_calls = goal & &(&(&is_possible & &as_guessed) & self.start());
        if let Some(witness) = search.among(&first_calls, 0, RETRIES) {
            return Answer::Witness(witness);
        }
        let goal = goal & &is_possible;
        let needed = goal.and_hiding(&self.history.has_possible_names(), is_of_the_call);
        if needed.is_empty() {
            return proved();
        }
        let (reach, histories) = (self.reach(), &needed & self.bound());
        if histories.is_empty() {
            return reach
                .blind_spot
                .clone()
                .map_or_else(proved, Answer::Unknown);
        }
        if let Some(witness) = search.after_earlier_calls(&(&goal & &as_guessed), RETRIES) {
            return Answer::Witness(witness);
        }
        let possible = &goal & &histories;
        if possible.is_lost() || self.should_stop() {
            return Answer::Unknown(self.why_lost());
        }
        let doubt = model
            .doubts_in(&possible)
            .into_iter()
            .chain(reach.doubts.iter().cloned())
            .next();
        let lacks_model = doubt.as_ref().is_some_and(Unknown::is_about_a_score)
            && self.sides.iter().all(|side| side.scoring.model.is_none());
        let tries = if lacks_model { RETRIES } else { PROBES };
        let probed = search
            .among(&(&possible & self.start()), 0, tries)
            .or_else(|| search.after_earlier_calls(&possible, tries));
        probed.map_or(
            Answer::Unknown(doubt.unwrap_or(Unknown::Sequence)),
            Answer::Witness,
        )
    }

    pub(super) fn reach(&self) -> &Reach<'a> {
        self.reach.get_or_init(|| Reach::new(self))
    }

    /// The history of a new sandbox.
    pub fn start(&self) -> &Formula {
        self.start.get_or_init(|| start(self))
    }

    /// Holds every history that can occur, and perhaps some more.
    pub fn bound(&self) -> &Formula {
        self.reach().bound(self)
    }

    /// Whether a plan may have a call that ends so.
    pub fn allows(&self, ending: Ending) -> bool {
        suits_the_errand(self, ending)
    }

    /// Runs the calls in a new sandbox on each side.
    pub fn replay(&self, mut calls: Vec<Call>) -> Witness {
        let mut runs = self.runs_of(&calls);
        // Quotas are outside a proof, so a witness that runs into one asks for none of it.
        if runs.iter().flatten().any(|run| run.status() == 429) {
            calls
                .iter_mut()
                .for_each(|call| _ = call.quota_usage.insert("actions".into(), 0));
            runs = self.runs_of(&calls);
        }
        Witness { calls, runs }
    }

    /// The same calls, with another action of the group at the end.
    pub fn with_last_action(&self, witness: &Witness, action: &str) -> Witness {
        if witness.last_call().action == action {
            return witness.clone();
        }
        let mut calls = witness.calls.clone();
        calls
            .last_mut()
            .into_iter()
            .for_each(|call| call.action = action.into());
        self.replay(calls)
    }

    fn runs_of(&self, calls: &[Call]) -> Vec<Vec<crate::engine::sandbox::Run>> {
        let placement = self
            .question
            .errand
            .as_ref()
            .and_then(|errand| errand.placement())
            .map(Request::Place);
        let requests: Vec<Request> = placement
            .into_iter()
            .chain(calls.iter().cloned().map(Request::from))
            .collect();
        let on_side = |side: &super::Side| {
            let mut sandbox = Sandbox::default();
            requests
                .iter()
                .filter_map(|request| sandbox.apply(side.workspace, side.scoring, request))
                .collect()
        };
        self.sides.iter().map(on_side).collect()
    }
}

impl Search<'_, '_> {
    fn after_earlier_calls(&self, goal: &Formula, retries: usize) -> Option<Witness> {
        let solver = self.solver;
        let needed = goal.and_hiding(&solver.history.has_possible_names(), is_of_the_call);
        // If any history will do as well as another, earlier calls cannot help.
        let slots: Vec<_> = solver
            .history
            .all_slots()
            .flat_map(|slot| slot.now.bits())
            .collect();
        if !needed.is_possible()
            || !goal
                .variables()
                .iter()
                .any(|variable| slots.contains(&variable))
        {
            return None;
        }
        let layers = (1..).map_while(|calls| {
            Some((
                calls,
                &needed & &solver.reach().layer(solver, calls)?.with_newcomers,
            ))
        });
        let promising = layers
            .filter(|(_, histories)| histories.is_possible())
            .take(FAILED_LENGTHS);
        promising
            .into_iter()
            .find_map(|(calls, histories)| self.among(&(goal & &histories), calls, retries))
    }

    /// `last_calls` have histories that `earlier` calls can bring about.
    fn among(&self, last_calls: &Formula, earlier: usize, retries: usize) -> Option<Witness> {
        if !last_calls.is_possible() {
            return None;
        }
        let plain = last_calls.preferring(&self.wishes);
        let mut random = fastrand::Rng::with_seed(7);
        (0..=retries)
            .take_while(|_| !self.solver.should_stop())
            .find_map(|attempt| {
                let (pool, guide) = match attempt {
                    0 => (&plain, self.model.usual_call()),
                    _ => (
                        if attempt % 3 == 0 { last_calls } else { &plain },
                        self.random_guide(&mut random),
                    ),
                };
                let calls = Storyteller {
                    solver: self.solver,
                    model: self.model,
                }
                .calls(&pool.example(&guide)?, earlier)?;
                Some(self.solver.replay(calls)).filter(self.shows)
            })
    }

    fn random_guide(&self, random: &mut fastrand::Rng) -> Assignment {
        let (mut guide, history) = (self.model.random_call(random), &self.solver.history);
        for choice in [&history.actor.listed, &history.object.listed]
            .into_iter()
            .chain(history.all_slots().map(|slot| &slot.now))
        {
            choice.set(&mut guide, random.usize(choice.cases()));
        }
        guide
    }
}
