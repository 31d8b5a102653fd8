//! The calls worth trying on both sides: argument values, start states, roles and tenants.

use std::sync::Arc;

use indexmap::IndexSet;

use super::{Differ, Subject};
use crate::analysis::lab::{Lab, number_of};
use crate::analysis::mentions::Mentions;
use crate::analysis::space::{Axis, Probe, Space, Start};
use crate::analysis::values::{self, Loss};
use crate::document::Json;
use crate::engine::coerce::Kind;
use crate::engine::rules::Fact;
use crate::engine::sandbox::Sandbox;
use crate::engine::workspace::Action;

impl Differ<'_> {
    /// The whole grid if it fits the budget, and else one with only a few misread values. Also gives whether it fits.
    pub(super) fn space(
        &self,
        subject: &Subject,
        mentions: &Mentions,
        budget: usize,
    ) -> (Space, bool) {
        match self.grid(subject, mentions, usize::MAX) {
            whole if whole.size() <= budget => (whole, true),
            _ => (self.grid(subject, mentions, 2), false),
        }
    }

    fn grid(&self, subject: &Subject, mentions: &Mentions, values_per_loss: usize) -> Space {
        let versions: Vec<&Action> = subject.versions.into_iter().flatten().collect();
        let mut space = Space::seen_by(subject.base.clone(), versions[0], mentions, false);
        let reads_quantities =
            mentions
                .reads
                .has_any(&[Fact::Amount, Fact::Percent, Fact::QuantitativeData]);
        let (mut has_invalid, mut crashing_kinds) = (subject.is_same, Vec::new());
        for (action, param) in versions
            .iter()
            .flat_map(|action| action.params.iter().map(move |param| (action, param)))
        {
            let is_changed = versions
                .iter()
                .any(|other| other.param(&param.name) != Some(param));
            let mut more = Vec::new();
            if is_changed || values::is_visible(param, mentions) {
                more = values::ordinary(param, action, mentions, false);
            }
            if matches!(param.kind, Kind::Money | Kind::Percent) && (reads_quantities || is_changed)
            {
                let losses = [Loss::Million, Loss::Negative, Loss::Tiny].into_iter();
                more.extend(losses.flat_map(|loss| {
                    values::lossy(param, mentions, loss)
                        .into_iter()
                        .take(values_per_loss)
                }));
            }
            let poses = mentions
                .texts(&[Fact::DecisionTrace])
                .into_iter()
                .filter(|text| values::poses_as_another(text, param, action));
            more.extend(values::with_all_joined(&poses.collect::<Vec<_>>()));
            let can_fail = param.required || !param.kind.is_free_text();
            if is_changed || can_fail && !std::mem::replace(&mut has_invalid, true) {
                more.extend(values::awkward(param));
            }
            if is_changed || !crashing_kinds.contains(&param.kind) {
                more.extend(values::crashing(param));
                crashing_kinds.push(param.kind);
            }
            if versions.iter().any(|other| {
                other
                    .param(&param.name)
                    .is_some_and(|other| other.kind != param.kind)
            }) {
                let within = number_of(param, Some(&param.example())).into_iter();
                more.extend(within.flat_map(|it| {
                    [
                        Json::from(it),
                        it.to_string().into(),
                        format!("${it}").into(),
                        format!("{}%", it * 100.0).into(),
                    ]
                }));
                more.extend([
                    Json::from(1),
                    0.5.into(),
                    "7".into(),
                    "5%".into(),
                    "$5".into(),
                    true.into(),
                    Json::Array(Vec::new()),
                    "nan".into(),
                ]);
            }
            if !more.is_empty() {
                let usual = space
                    .base
                    .call
                    .args
                    .get(&param.name)
                    .cloned()
                    .unwrap_or_default();
                let values = [usual]
                    .into_iter()
                    .chain(space.take_values(&param.name))
                    .chain(more)
                    .collect();
                space.add_values(&param.name, values);
            }
        }
        self.add_access(&mut space, subject);
        space
    }

    fn add_access(&self, space: &mut Space, subject: &Subject) {
        let sides = || {
            self.labs
                .iter()
                .zip(subject.versions)
                .filter_map(|(lab, action)| Some((lab, action?)))
        };
        let mut starts: Vec<Arc<Start>> = Vec::new();
        for (lab, action) in sides() {
            let Some((name, machine)) = action.to_param.as_ref().zip(lab.workspace.machine(action))
            else {
                continue;
            };
            space.add_values(
                name,
                machine
                    .states
                    .iter()
                    .map(|state| state.as_str().into())
                    .collect(),
            );
            for start in lab
                .starts(action)
                .iter()
                .map(|start| self.on_both_sides(start, subject))
            {
                if starts.iter().all(|known| known.states != start.states) {
                    starts.push(Arc::new(start));
                }
            }
        }
        if subject.is_same && starts.is_empty() {
            return;
        }
        space.add(Axis::Start(starts));
        let has_roles = self.labs.iter().any(|lab| lab.roles().len() > 1);
        let roles = [subject.base.call.role.clone()]
            .into_iter()
            .chain(self.labs.iter().flat_map(Lab::roles))
            .chain(has_roles.then_some(Some(None)));
        space.add(Axis::Role(
            roles.collect::<IndexSet<_>>().into_iter().collect(),
        ));
        if !subject.is_same && self.labs.iter().any(|lab| lab.workspace.tenancy.is_some()) {
            let tenants = self
                .labs
                .iter()
                .flat_map(|lab| &lab.workspace.tenancy)
                .flat_map(|tenancy| &tenancy.tenants);
            let tenants = [subject.base.call.tenant.clone(), None]
                .into_iter()
                .chain(tenants.map(|tenant| Some(tenant.label.clone())));
            space.add(Axis::Tenant(
                tenants.collect::<IndexSet<_>>().into_iter().collect(),
            ));
            let each: Vec<Vec<String>> = sides()
                .map(|(lab, action)| lab.plain_probe(action).call.satisfied_preconditions)
                .collect();
            let both: Vec<String> = each
                .concat()
                .into_iter()
                .collect::<IndexSet<_>>()
                .into_iter()
                .collect();
            space.add(Axis::Preconditions(
                [both]
                    .into_iter()
                    .chain(each)
                    .chain([Vec::new()])
                    .collect::<IndexSet<_>>()
                    .into_iter()
                    .collect(),
            ));
        }
    }

    /// Moves found on one side may leave the object elsewhere on the other.
    fn on_both_sides(&self, start: &Arc<Start>, subject: &Subject) -> Start {
        let probe = Probe {
            call: subject.base.call.clone(),
            start: start.clone(),
        };
        let states = [0, 1].map(|side| {
            let lab = &self.labs[side];
            let mut sandbox = Sandbox::default();
            let lines = probe.witness(&[], true);
            lines[..lines.len() - 1]
                .iter()
                .for_each(|line| _ = sandbox.apply(lab.workspace, lab.scoring, line));
            let machine = lab.workspace.machine(subject.versions[side]?)?;
            sandbox
                .state
                .state_of(&probe.call.object_ref, &machine.prop)
                .map(str::to_owned)
        });
        Start {
            moves: start.moves.clone(),
            states,
        }
    }
}
