//! A grid of calls, and a budgeted walk over it.

use std::sync::Arc;

use super::mentions::Mentions;
use super::values;
use crate::document::Json;
use crate::engine::rules::Fact;
use crate::engine::sandbox::{Call, Request, Tick};
use crate::engine::workspace::Action;

/// A lifecycle state to call from, and the moves that lead there.
#[derive(Debug, Default, PartialEq)]
pub struct Start {
    pub moves: Vec<Call>,
    /// The state that the moves reach in each of the workspaces under study; none is the initial one.
    pub states: [Option<String>; 2],
}

#[derive(Clone, Debug, Default)]
pub struct Probe {
    /// A null argument is one left out.
    pub call: Call,
    pub start: Arc<Start>,
}

impl Probe {
    pub fn with(&self, name: &str, value: Json) -> Self {
        let mut probe = self.clone();
        probe.call.args.insert(name.into(), value);
        probe
    }

    /// The request lines that make this call in a new sandbox, after `earlier` calls between the same two names.
    pub fn witness(&self, earlier: &[Call], has_quotas: bool) -> Vec<Request> {
        let Call {
            actor, object_ref, ..
        } = &self.call;
        let moves = self.start.moves.iter().map(|call| Call {
            object_ref: object_ref.clone(),
            ..call.clone()
        });
        let earlier = earlier.iter().map(|call| Call {
            actor: actor.clone(),
            object_ref: object_ref.clone(),
            ..call.clone()
        });
        let mut lines: Vec<Request> = Vec::new();
        for mut call in moves.chain(earlier).chain([self.call.clone()]) {
            if has_quotas && !lines.is_empty() {
                lines.push(Request::Tick(Tick { seconds: 60.0 }));
            }
            call.args.retain(|_, value| !value.is_null());
            lines.push(call.into());
        }
        lines
    }
}

#[derive(Clone, Debug)]
pub enum Axis {
    Argument(String, Vec<Json>),
    Actor(Vec<Json>),
    Object(Vec<Json>),
    Role(Vec<Option<Option<String>>>),
    Tenant(Vec<Option<String>>),
    Preconditions(Vec<Vec<String>>),
    Start(Vec<Arc<Start>>),
}

impl Axis {
    pub fn len(&self) -> usize {
        match self {
            Self::Argument(_, values) | Self::Actor(values) | Self::Object(values) => values.len(),
            Self::Role(roles) => roles.len(),
            Self::Tenant(tenants) => tenants.len(),
            Self::Preconditions(lists) => lists.len(),
            Self::Start(starts) => starts.len(),
        }
    }

    pub fn set(&self, probe: &mut Probe, at: usize) {
        let text = |values: &[Json]| values[at].as_str().unwrap_or_default().to_owned();
        match self {
            Self::Argument(name, values) => {
                _ = probe.call.args.insert(name.clone(), values[at].clone())
            }
            Self::Actor(names) => probe.call.actor = text(names),
            Self::Object(names) => probe.call.object_ref = text(names),
            Self::Role(roles) => probe.call.role.clone_from(&roles[at]),
            Self::Tenant(tenants) => probe.call.tenant.clone_from(&tenants[at]),
            Self::Preconditions(lists) => probe.call.satisfied_preconditions.clone_from(&lists[at]),
            Self::Start(starts) => probe.start = starts[at].clone(),
        }
    }
}

#[derive(Clone, Debug)]
pub struct Space {
    pub base: Probe,
    pub axes: Vec<Axis>,
}

pub enum Search {
    Found(Box<Probe>),
    Nothing,
    /// A budget ended it first.
    Cut,
}

impl Search {
    pub fn found(self) -> Option<Probe> {
        if let Self::Found(probe) = self {
            Some(*probe)
        } else {
            None
        }
    }
}

impl Space {
    pub fn around(base: Probe) -> Self {
        Self {
            base,
            axes: Vec::new(),
        }
    }

    /// Varies whatever the mentioned facts depend on, through ordinary values.
    pub fn seen_by(base: Probe, action: &Action, mentions: &Mentions, rounded: bool) -> Self {
        let mut space = Self::around(base);
        for param in action
            .params
            .iter()
            .filter(|param| values::is_visible(param, mentions))
        {
            space.add_values(
                &param.name,
                values::ordinary(param, action, mentions, rounded),
            );
        }
        let names = |usual: &str, other: &str, facts: &[Fact]| {
            let texts = mentions.texts(facts);
            let neutral = texts
                .iter()
                .any(|text| usual.contains(text) || text.contains(usual))
                .then(|| other.into());
            values::distinct(
                neutral
                    .into_iter()
                    .chain([usual.into()])
                    .chain(values::with_all_joined(&texts)),
            )
        };
        space.add(Axis::Actor(names(
            &space.base.call.actor,
            "Quinn",
            &[Fact::Src, Fact::ApprovedBy],
        )));
        space.add(Axis::Object(names(
            &space.base.call.object_ref,
            "Item-7",
            &[Fact::Tgt],
        )));
        space
    }

    pub fn add(&mut self, axis: Axis) {
        if axis.len() > 0 {
            self.axes.push(axis);
        }
    }

    pub fn add_values(&mut self, name: &str, more: Vec<Json>) {
        let mut all = self.take_values(name);
        all.extend(more);
        self.add(Axis::Argument(name.into(), values::distinct(all)));
    }

    pub fn take_values(&mut self, name: &str) -> Vec<Json> {
        let position = self
            .axes
            .iter()
            .position(|axis| matches!(axis, Axis::Argument(other, _) if other == name));
        match position.map(|at| self.axes.remove(at)) {
            Some(Axis::Argument(_, values)) => values,
            _ => Vec::new(),
        }
    }

    pub fn size(&self) -> usize {
        self.axes
            .iter()
            .fold(1, |size, axis| size.saturating_mul(axis.len()))
    }

    /// Every point in order, or if there are more than `budget`, that many drawn by a fixed seed.
    pub fn find(&self, budget: usize, mut is_wanted: impl FnMut(&Probe) -> bool) -> Search {
        let is_whole = self.size() <= budget;
        let mut random = fastrand::Rng::with_seed(7);
        let mut probe = self.base.clone();
        let mut current = vec![usize::MAX; self.axes.len()];
        for point in 0..self.size().min(budget) {
            let mut rest = point;
            for (axis, current) in self.axes.iter().zip(&mut current) {
                let at = if is_whole || point < budget / 4 {
                    rest % axis.len()
                } else {
                    random.usize(..axis.len())
                };
                rest /= axis.len();
                if std::mem::replace(current, at) != at {
                    axis.set(&mut probe, at);
                }
            }
            if is_wanted(&probe) {
                return Search::Found(Box::new(probe));
            }
        }
        if is_whole {
            Search::Nothing
        } else {
            Search::Cut
        }
    }
}
