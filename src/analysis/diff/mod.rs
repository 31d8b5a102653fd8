//! The calls whose verdict differs between two workspaces.

mod clause;
mod grid;
mod search;

use std::collections::HashSet;

use indexmap::{IndexMap, IndexSet};

use super::lab::Lab;
use super::mentions::Mentions;
use super::space::{Probe, Space};
use crate::document::DocKind;
use crate::engine::rules::Rule;
use crate::engine::rules::similarity::Scoring;
use crate::engine::sandbox::{Call, Request, Sandbox, Verdict};
use crate::engine::workspace::{Action, Workspace};
use crate::progress::Progress;

const RUNS_PER_ACTION: usize = 40_000;
const RUNS_IN_ALL: usize = 400_000;
const LEAST_RUNS_PER_ACTION: usize = 1_500;

type Pair = [Verdict; 2];

#[derive(Clone, Debug)]
pub struct Change {
    pub action: String,
    pub from: Verdict,
    pub to: Verdict,
    /// "discount over 15% up to 20%", or nothing if it holds for every call.
    pub when: String,
    pub witness: Vec<Request>,
    /// False if either verdict rests on an unknown score.
    pub is_exact: bool,
}

impl Change {
    pub fn is_loosening(&self) -> bool {
        self.to.strictness() < self.from.strictness()
    }

    /// Less is looser, and greater is stricter.
    pub fn direction(&self) -> std::cmp::Ordering {
        self.to.strictness().cmp(&self.from.strictness())
    }

    /// What follows the action's name.
    pub fn summary(&self) -> String {
        let when = if self.when.is_empty() {
            String::new()
        } else {
            format!(", {}", self.when)
        };
        let doubt = if self.is_exact {
            ""
        } else {
            " (rests on an unknown score)"
        };
        format!(
            "{when}: {} becomes {}{doubt}",
            self.from.words(),
            self.to.words()
        )
    }
}

#[derive(Clone, Debug, Default)]
pub struct Changes {
    /// Loosenings first.
    pub changes: Vec<Change>,
    pub is_sampled: bool,
    /// What some call could give differs in a way that only a model could settle.
    pub has_doubt: bool,
}

struct Differ<'a> {
    labs: [Lab<'a>; 2],
    /// On each side, the rules that the other side lacks.
    changed_rules: [Vec<usize>; 2],
    is_access_changed: bool,
    has_doubt: std::cell::Cell<bool>,
}

/// One action as it is on each side, with the rules that could fire for it.
struct Subject<'a> {
    versions: [Option<&'a Action>; 2],
    rules: [Vec<usize>; 2],
    base: Probe,
    /// Only the rules differ.
    is_same: bool,
    names: Vec<&'a str>,
}

pub fn changes(sides: [(&Workspace, &Scoring); 2], progress: &Progress) -> Changes {
    let sandbox = Sandbox::default();
    let mut labs =
        sides.map(|(workspace, scoring)| Lab::new(workspace, scoring, &sandbox, progress));
    labs[1].side = 1;
    let [old, new] = sides.map(|(workspace, _)| workspace);
    let access = [DocKind::Rbac, DocKind::Lifecycle, DocKind::Gateway];
    let is_access_changed = old.settings.default_role != new.settings.default_role
        || access
            .iter()
            .any(|kind| old.documents.body(*kind) != new.documents.body(*kind));
    let differ = Differ {
        changed_rules: [changed_rules(old, new), changed_rules(new, old)],
        labs,
        is_access_changed,
        has_doubt: false.into(),
    };
    let subjects = differ.subjects();
    let budget =
        (RUNS_IN_ALL / subjects.len().max(1)).clamp(LEAST_RUNS_PER_ACTION, RUNS_PER_ACTION);
    progress.expect(subjects.len());
    let mut changes = Vec::new();
    for subject in subjects.iter().take_while(|_| !progress.is_cancelled()) {
        changes.extend(differ.changes_of(subject, budget));
        progress.advance();
    }
    changes.sort_by_key(|change| {
        let tightening = i16::from(change.to.strictness()) - i16::from(change.from.strictness());
        (!change.is_loosening(), tightening == 0, tightening)
    });
    Changes {
        changes,
        is_sampled: differ.labs.iter().any(|lab| lab.is_sampled.get()),
        has_doubt: differ.has_doubt.get(),
    }
}

/// A rule's name, priority and place have no bearing on a verdict.
fn changed_rules(own: &Workspace, other: &Workspace) -> Vec<usize> {
    let Some(policy) = own.gate() else {
        return Vec::new();
    };
    let text = |rule: &Rule| {
        rule.lines()
            .map(|line| line.text.as_str())
            .collect::<Vec<_>>()
            .join("\n")
    };
    let others: HashSet<String> = other
        .gate()
        .iter()
        .flat_map(|policy| &policy.rules)
        .map(text)
        .collect();
    let scores_alike = other.gate().is_some_and(|other| other.scores_like(policy));
    let is_changed =
        |rule: &Rule| !others.contains(&text(rule)) || !scores_alike && text(rule).contains("sim");
    (0..policy.rules.len())
        .filter(|at| is_changed(&policy.rules[*at]))
        .collect()
}

impl<'a> Differ<'a> {
    /// Actions that neither side's rules, roles or tenants can tell apart are one subject.
    fn subjects(&'a self) -> Vec<Subject<'a>> {
        let names: IndexSet<&str> = self
            .labs
            .iter()
            .rev()
            .flat_map(|lab| lab.workspace.actions())
            .map(|action| action.name.as_str())
            .collect();
        let all = self
            .labs
            .each_ref()
            .map(|lab| Mentions::union(&lab.mentions));
        let mut subjects: IndexMap<String, Subject> = IndexMap::new();
        for name in names {
            let versions = self
                .labs
                .each_ref()
                .map(|lab| lab.workspace.action(name).map(AsRef::as_ref));
            let (mut key, mut base, mut rules) = (String::new(), None, [Vec::new(), Vec::new()]);
            for (side, lab) in self.labs.iter().enumerate() {
                let workspace = lab.workspace;
                let roles: Vec<bool> = workspace
                    .role_names()
                    .into_iter()
                    .map(|role| workspace.may_invoke(Some(role), name))
                    .collect();
                let tenants = workspace
                    .tenancy
                    .iter()
                    .flat_map(|tenancy| &tenancy.tenants);
                let tenants: Vec<bool> = tenants
                    .map(|tenant| tenant.allowed_actions.iter().any(|allowed| allowed == name))
                    .collect();
                key += &format!(
                    "|{roles:?} {tenants:?} {:?}",
                    workspace.action_settings(name)
                );
                if let Some(action) = versions[side] {
                    let entry = lab.entry(action);
                    let signature;
                    (signature, rules[side]) =
                        lab.signature(action, entry.as_ref().map(|(_, run)| run), &all[side]);
                    key += &signature;
                    base = base.or(entry.map(|(probe, _)| probe));
                }
            }
            let Some(either) = versions[0].or(versions[1]) else {
                continue;
            };
            let essence = |action: &'a Action| {
                (
                    &action.params,
                    &action.keyword,
                    &action.effect,
                    &action.policy_ref,
                    &action.webhook,
                    &action.to_param,
                    &action.object_type,
                )
            };
            let is_same = !self.is_access_changed
                && versions[0].map(essence) == versions[1].map(essence)
                && self.labs[0].policy().is_some() == self.labs[1].policy().is_some();
            let base = base.unwrap_or_else(|| self.labs[0].plain_probe(either));
            subjects
                .entry(format!("{key} {is_same}"))
                .or_insert(Subject {
                    versions,
                    rules,
                    base,
                    is_same,
                    names: Vec::new(),
                })
                .names
                .push(name);
        }
        subjects.into_values().collect()
    }

    fn is_spent(&self) -> bool {
        self.labs.iter().any(Lab::is_spent)
    }

    /// So that an oversized action, or the step before, cannot use up what the next one needs.
    fn renew_budget(&self) {
        self.labs.iter().for_each(Lab::renew_budget);
    }

    fn mentions(&self, rules: &[Vec<usize>; 2]) -> Mentions {
        Mentions::union(&[0, 1].map(|side| self.labs[side].mentions_of(&rules[side])))
    }

    fn pair(&self, probe: &Probe, only: Option<&[Vec<usize>; 2]>) -> Pair {
        let runs =
            [0, 1].map(|side| self.labs[side].run(probe, only.map(|rules| rules[side].as_slice())));
        if only.is_some() && runs.iter().any(|run| !run.is_exact()) {
            self.has_doubt.set(true);
        }
        runs.map(|run| run.verdict())
    }

    fn changes_of(&self, subject: &Subject, budget: usize) -> Vec<Change> {
        let changed = [0, 1].map(|side| {
            subject.rules[side]
                .iter()
                .copied()
                .filter(|rule| self.changed_rules[side].contains(rule))
                .collect::<Vec<_>>()
        });
        if subject.is_same && changed.iter().all(Vec::is_empty) {
            return Vec::new();
        }
        self.renew_budget();
        // Start from what changed. The other rules act alike on both sides, so they can only mask a difference.
        let near = self.mentions(&changed).with_near_misses();
        let (space, is_whole) = self.space(subject, &near, budget);
        let seeds = self.seeds(subject, &space, &changed, near.is_tangled, budget);
        let mut is_sampled = !is_whole || near.is_tangled;
        let mut found = Vec::new();
        if !seeds.is_empty() || !subject.is_same {
            let all = self.mentions(&subject.rules);
            let (space, is_whole) = self.space(subject, &all, budget);
            is_sampled |= !is_whole || all.is_tangled;
            self.renew_budget();
            let differences = self.unmask(&space, &changed, seeds, budget);
            self.renew_budget();
            for (pair, probes) in differences {
                found.extend(
                    probes
                        .into_iter()
                        .take(1)
                        .flat_map(|probe| self.report(subject, &space, &all, pair, probe)),
                );
            }
        }
        self.labs[0]
            .is_sampled
            .set(self.labs[0].is_sampled.get() || is_sampled);
        found
    }

    fn report(
        &self,
        subject: &Subject,
        space: &Space,
        mentions: &Mentions,
        pair: Pair,
        mut probe: Probe,
    ) -> Vec<Change> {
        // Each axis lists its plainest values first.
        let axes = || space.axes.iter().take_while(|_| !self.is_spent());
        for axis in axes() {
            let set = |at: usize| {
                let mut simpler = probe.clone();
                axis.set(&mut simpler, at);
                simpler
            };
            probe = (0..axis.len())
                .map(set)
                .find(|simpler| self.pair(simpler, None) == pair)
                .unwrap_or(probe.clone());
        }
        let mut clauses: Vec<String> = axes()
            .filter_map(|axis| self.clause(subject, axis, mentions, pair, &probe))
            .collect();
        clauses.extend(self.is_spent().then(|| "for some calls".into()));
        let change = |name: &&str| {
            let own = Probe {
                call: Call {
                    action: (*name).into(),
                    ..probe.call.clone()
                },
                start: probe.start.clone(),
            };
            let witness = own.witness(&[], self.labs.iter().any(Lab::has_quotas));
            let (old, new) = (
                self.labs[0].replay(&witness)?,
                self.labs[1].replay(&witness)?,
            );
            let is_exact = old.is_exact() && new.is_exact();
            let (action, from, to) = ((*name).into(), old.verdict(), new.verdict());
            ([from, to] == pair).then(|| Change {
                action,
                from,
                to,
                when: clauses.join(", "),
                witness,
                is_exact,
            })
        };
        subject.names.iter().filter_map(change).collect()
    }
}
