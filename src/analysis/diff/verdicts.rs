//! Every action and pair of endings that some sequence of calls can show.

use std::cell::LazyCell;
use std::cmp::Ordering;

use indexmap::IndexSet;

use super::Version;
use super::region::{Describer, Region};
use crate::analysis::solver::{
    Answer, CallModel, Ending, Group, Question, Solver, Unknown, Witness,
};
use crate::document::DocKind;
use crate::engine::rules::Rule;
use crate::engine::sandbox::{Request, Verdict};
use crate::engine::workspace::{Action, Workspace};
use crate::progress::Progress;

#[derive(Clone, Debug)]
pub struct Change {
    pub action: String,
    pub from: Verdict,
    pub to: Verdict,
    /// Whether the edge is written, before and after. A crash can go either way.
    pub writes: [bool; 2],
    pub region: Region,
    pub witness: Vec<Request>,
    /// False if either verdict rests on an unknown score.
    pub is_exact: bool,
}

impl Change {
    /// A crash that leaves the edge written lets the call through, though not cleanly.
    fn strictness(&self) -> [u8; 2] {
        [(self.from, self.writes[0]), (self.to, self.writes[1])]
            .map(|(verdict, writes)| verdict.strictness().min(2 - u8::from(writes)))
    }

    /// Less is looser, and greater is stricter.
    pub fn direction(&self) -> Ordering {
        let [before, after] = self.strictness();
        after.cmp(&before)
    }

    pub fn is_loosening(&self) -> bool {
        self.direction().is_lt()
    }
}

#[derive(Clone, Debug, Default)]
pub struct Changes {
    /// Loosenings first.
    pub changes: Vec<Change>,
    /// With none, it is proved that nothing else changes.
    pub unknowns: IndexSet<Unknown>,
}

pub fn changes(sides: [Version; 2], progress: &Progress) -> Changes {
    let solver = Solver::new(&sides, Question::default(), progress);
    let is_all_touched = is_access_edited(sides[0].0, sides[1].0);
    let is_touched: Vec<bool> = solver
        .groups
        .iter()
        .map(|group| is_all_touched || is_edited(&solver, group))
        .collect();
    let mut found = Changes::default();
    if !is_touched.contains(&true) {
        return found;
    }
    progress.expect(solver.groups.len());
    // An action that was not touched can only differ through what earlier calls left.
    let can_histories_differ = LazyCell::new(|| {
        let alike = solver.history.is_alike_on_all_sides();
        !solver.bound().without(&alike).is_empty()
    });
    let describer = Describer::new(&solver);
    for (group, is_touched) in solver.groups.iter().zip(is_touched) {
        if solver.should_stop() {
            found.unknowns.insert(solver.why_lost());
            break;
        }
        if is_touched || *can_histories_differ {
            add_changes(&describer, &solver.model(group), &mut found);
        }
        progress.advance();
    }
    found.changes.sort_by_key(|change| {
        let [before, after] = change.strictness().map(i16::from);
        (
            !change.is_loosening(),
            change.region.needs_earlier_calls,
            before == after,
            after - before,
        )
    });
    found
}

pub(super) fn is_access_edited(old: &Workspace, new: &Workspace) -> bool {
    let documents = [DocKind::Rbac, DocKind::Lifecycle, DocKind::Gateway];
    old.settings.default_role != new.settings.default_role
        || old.gate().is_some() != new.gate().is_some()
        || documents
            .iter()
            .any(|kind| old.documents.body(*kind) != new.documents.body(*kind))
}

/// A rule's name, priority and place have no bearing on a verdict.
pub(super) fn is_edited(solver: &Solver, group: &Group) -> bool {
    let [old, new] = [0, 1].map(|side| solver.sides[side].workspace);
    let is_alike = |old: &Action, new: &Action| {
        old.params == new.params
            && old.keyword == new.keyword
            && old.effect == new.effect
            && old.policy_ref == new.policy_ref
            && old.webhook == new.webhook
            && old.to_param == new.to_param
            && old.object_type == new.object_type
    };
    let is_kept = |name: &&str| match (old.action(name), new.action(name)) {
        (Some(old), Some(new)) => is_alike(old, new),
        (old, new) => old.is_none() && new.is_none(),
    };
    let [old_rules, new_rules] = [(old, 0), (new, 1)].map(|(workspace, side)| -> Vec<&Rule> {
        workspace
            .gate()
            .iter()
            .flat_map(|policy| group.rules[side].iter().map(|rule| &policy.rules[*rule]))
            .collect()
    });
    let texts = |rules: &[&Rule]| -> std::collections::BTreeSet<Vec<String>> {
        rules
            .iter()
            .map(|rule| rule.lines().map(|line| line.text.clone()).collect())
            .collect()
    };
    let scores_alike = old
        .gate()
        .zip(new.gate())
        .is_some_and(|(old, new)| old.scores_like(new));
    !group.names.iter().all(is_kept)
        || texts(&old_rules) != texts(&new_rules)
        || !scores_alike && new_rules.iter().any(|rule| rule.uses_similarity())
}

fn add_changes<'a>(describer: &Describer<'_, 'a>, model: &CallModel<'a>, found: &mut Changes) {
    let solver = describer.solver;
    found.unknowns.extend(model.blind_spot());
    for (pair, goal) in model.differences() {
        let shows =
            |witness: &Witness| [0, 1].map(|side| Ending::of(witness.last_run(side))) == pair;
        match solver.find(model, &goal, &shows) {
            Answer::Witness(witness) => {
                let region = describer.region(model, &goal, pair);
                add_for_each_action(solver, model, &witness, &region, &shows, found);
            }
            Answer::Unknown(why) => _ = found.unknowns.insert(why),
            Answer::Proved => {}
        }
    }
}

fn add_for_each_action(
    solver: &Solver,
    model: &CallModel,
    first: &Witness,
    region: &Region,
    shows: &dyn Fn(&Witness) -> bool,
    found: &mut Changes,
) {
    for name in &model.group.names {
        let witness = solver.with_last_action(first, name);
        if !shows(&witness) {
            found.unknowns.insert(Unknown::Sequence);
            continue;
        }
        let [before, after] = [0, 1].map(|side| Ending::of(witness.last_run(side)));
        found.changes.push(Change {
            action: (*name).into(),
            from: before.verdict,
            to: after.verdict,
            writes: [before.writes, after.writes],
            region: region.clone(),
            witness: witness.requests(),
            is_exact: witness.is_exact(),
        });
    }
}
