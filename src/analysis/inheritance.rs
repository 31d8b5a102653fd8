//! Searches for calls that get through on the context that earlier calls left on their edge.

use std::collections::HashSet;
use std::sync::Arc;

use super::holes::{Hunt, Only};
use super::lab::{Group, Lab};
use super::mentions::Mentions;
use super::space::{Axis, Probe, Space, Start};
use super::{Findings, advice};
use crate::engine::coerce::Kind;
use crate::engine::rules::Fact;
use crate::engine::sandbox::{Call, Context, Ending, Run};
use crate::engine::workspace::Action;

pub const CONTEXTS_PER_RULE: usize = 24;
const MOST_PILED_CALLS: usize = 10;

/// Calls between one pair of names that succeed, and what they leave.
pub struct History<'a> {
    action: &'a Action,
    calls: Vec<Call>,
    pub context: Context,
    /// If the call moves its object: the moves that come before it, and the state that it ends in.
    start: Option<Arc<Start>>,
    /// It succeeds only for this actor and object.
    needs_its_names: bool,
}

/// Histories that leave different contexts behind, a few for each group in turn.
pub fn histories<'a>(lab: &Lab, groups: &[Group<'a>]) -> Vec<History<'a>> {
    let all = Mentions::union(&lab.mentions);
    let of_group = |group: &Group<'a>| {
        let mut found = single_calls(lab, group, &all, false);
        if found.is_empty() {
            found = single_calls(lab, group, &all, true);
        }
        let piles = found
            .first()
            .map(|first| piles(lab, first, &all))
            .unwrap_or_default();
        piles
            .into_iter()
            .map(|pile| (1, pile))
            .chain(found.into_iter().enumerate())
    };
    let mut ranked: Vec<(usize, History)> = groups.iter().flat_map(of_group).collect();
    ranked.sort_by_key(|(rank, _)| *rank);
    ranked.into_iter().map(|(_, history)| history).collect()
}

fn single_calls<'a>(
    lab: &Lab,
    group: &Group<'a>,
    all: &Mentions,
    needs_its_names: bool,
) -> Vec<History<'a>> {
    let action = group.actions[0];
    let mut space = Space::seen_by(group.entry.clone(), action, all, true);
    space
        .axes
        .retain(|axis| needs_its_names || matches!(axis, Axis::Argument(..)));
    // Evidence is only inherited if it differs from the later call's own.
    for param in action
        .params
        .iter()
        .filter(|param| param.kind == Kind::Text)
    {
        space.take_values(&param.name);
        space
            .base
            .call
            .args
            .insert(param.name.clone(), "Noted last week".into());
    }
    if lab.workspace.machine(action).is_some() {
        lab.add_access(&mut space, action);
    }
    let (mut found, mut seen) = (Vec::new(), HashSet::new());
    space.find(CONTEXTS_PER_RULE * 16, |probe| {
        let run = lab.run(probe, None);
        let state = run
            .movement
            .as_ref()
            .and_then(|movement| movement.to.as_ref()?.as_str())
            .map(str::to_owned);
        if let Some(gated) = run.gated.filter(|_| run.ending == Ending::Done)
            && seen.insert((state.clone(), gated.context.quantitative_data.clone()))
        {
            let moved = |state: String| Start {
                moves: probe.start.moves.clone(),
                states: [Some(state), None],
            };
            let (calls, start) = (vec![probe.call.clone()], state.map(moved).map(Arc::new));
            found.push(History {
                action,
                calls,
                context: gated.context,
                start,
                needs_its_names,
            });
        }
        found.len() >= CONTEXTS_PER_RULE
    });
    found
}

/// The same call made again with new evidence, up to each count that a rule names.
fn piles<'a>(lab: &Lab, first: &History<'a>, all: &Mentions) -> Vec<History<'a>> {
    let text = first
        .action
        .params
        .iter()
        .find(|param| param.kind == Kind::Text)
        .filter(|_| first.start.is_none());
    let pile = |count: usize| {
        let name = &text?.name;
        let once = Probe {
            call: first.calls[0].clone(),
            start: Arc::default(),
        };
        let calls: Vec<Call> = (1..=count)
            .map(|number| once.with(name, format!("Note {number}").into()).call)
            .collect();
        let last = Probe {
            call: calls[count - 1].clone(),
            ..once
        };
        let run = lab.replay(&last.witness(&calls[..count - 1], lab.has_quotas()))?;
        let context = run.gated.filter(|_| run.ending == Ending::Done)?.context;
        Some(History {
            calls,
            context,
            start: None,
            ..*first
        })
    };
    let counts = all.numbers(Fact::EvidenceCount);
    let is_named = |count: &usize| {
        counts
            .iter()
            .any(|named| (*named..=named + 1.0).contains(&(*count as f64)))
    };
    (2..=MOST_PILED_CALLS)
        .filter(is_named)
        .filter_map(pile)
        .collect()
}

impl<'a> Hunt<'a> {
    pub fn inherited_context(&self, histories: &'a [History], findings: &mut Findings) {
        let action = self.group.action();
        let mut inheritable = vec![Fact::EvidenceCount];
        if !self
            .params()
            .any(|param| param.required && matches!(param.kind, Kind::Money | Kind::Percent))
        {
            inheritable.extend([Fact::Amount, Fact::Percent, Fact::QuantitativeData]);
        }
        inheritable.extend(action.policy_ref.is_none().then_some(Fact::PolicyRef));
        let alone = |probe: &Probe, run: &Run, only: Only| {
            let inherited = run.gated.as_ref()?.inherited;
            (inherited != Default::default()).then(|| self.decide(probe, only))?
        };
        let moves = self.lab.workspace.machine(action).is_some();
        let fits = |history: &&History| {
            !moves || history.start.is_none() || history.action.object_type == action.object_type
        };
        let mut has_stricter = false;
        for rule in self.rules_reading(&inheritable) {
            let (reads, mut seen) = (self.policy.rules[rule].reads, HashSet::new());
            let is_new = |History { context, start, .. }: &&'a History| {
                let reads_quantities =
                    reads.has_any(&[Fact::Amount, Fact::Percent, Fact::QuantitativeData]);
                seen.insert((
                    context
                        .quantitative_data
                        .clone()
                        .filter(|_| reads_quantities),
                    reads
                        .has(Fact::EvidenceCount)
                        .then_some(context.supporting_sentences.len()),
                    context
                        .policy_ref
                        .clone()
                        .filter(|_| reads.has(Fact::PolicyRef)),
                    start
                        .as_ref()
                        .filter(|_| moves)
                        .map(|start| start.states.clone()),
                ))
            };
            let hole_after = |history: &'a History| {
                let shape = |space: &mut Space, _: &Mentions| self.follow(history, space);
                Some((
                    history,
                    self.hunt(&[rule], Some(&history.context), shape, alone)?,
                ))
            };
            let holes = histories
                .iter()
                .filter(fits)
                .filter(is_new)
                .take(CONTEXTS_PER_RULE)
                .filter_map(hole_after);
            if let Some((history, hole)) = holes.min_by_key(|(_, hole)| hole.actual > hole.meant)
                && !(hole.actual > hole.meant && std::mem::replace(&mut has_stricter, true))
            {
                let advice = advice::inherited(&hole, &history.calls[0]);
                self.report(findings, &hole, &history.calls, "an earlier call", advice);
            }
        }
    }

    /// Narrows `space` to the calls that can come next.
    fn follow(&self, history: &History, space: &mut Space) {
        if let Some(start) = &history.start {
            space
                .axes
                .retain(|axis| !matches!(axis, Axis::Role(_) | Axis::Tenant(_)));
            self.lab.add_access(space, self.group.action());
            space.axes.retain(|axis| !matches!(axis, Axis::Start(_)));
            space.base.start = start.clone();
        }
        if history.needs_its_names {
            space
                .axes
                .retain(|axis| !matches!(axis, Axis::Actor(_) | Axis::Object(_)));
            let Call {
                actor, object_ref, ..
            } = history.calls[0].clone();
            (space.base.call.actor, space.base.call.object_ref) = (actor, object_ref);
        }
    }
}
