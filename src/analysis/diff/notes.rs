//! Effects of a change that are not verdicts: on the audit, scenarios, webhooks, roles and stored states.

use std::cell::LazyCell;
use std::collections::BTreeSet;
use std::sync::Arc;

use indexmap::{IndexMap, IndexSet};

use super::Version;
use super::change::Change;
use super::fields::reordered;
use super::tenants::TenantChange;
use crate::analysis::scenario::{self, Trial};
use crate::analysis::solver::{Question, Solver, Unknown};
use crate::document::DocKind;
use crate::engine::rules::{Outcome, Rule};
use crate::engine::sandbox::Request;
use crate::engine::workspace::{Machine, Webhook, Workspace};
use crate::progress::Progress;

/// Who may make a move. None is no one, and an empty set is anyone.
pub type Movers = Option<BTreeSet<String>>;

#[derive(Clone, Debug, PartialEq)]
pub enum Note {
    /// It was not broken before. `is_dropped` if the new workspace no longer has it as it was.
    GuaranteeBroken {
        name: String,
        is_dropped: bool,
        witness: Vec<Request>,
        /// The witness's calls, as conditions would name their values.
        calls: Vec<String>,
    },
    GuaranteeUnproved {
        name: String,
        why: Unknown,
    },
    /// It was broken, and now holds.
    GuaranteeMended {
        name: String,
    },
    /// No guarantee of the new workspace promises all that this old one did.
    GuaranteeLost {
        name: String,
        fate: GuaranteeFate,
    },
    /// Rules that can give these actions this outcome run in another order, and the audit cites the first that does.
    RuleOrder {
        actions: Vec<String>,
        outcome: Outcome,
        old: Vec<Arc<str>>,
        new: Vec<Arc<str>>,
    },
    Scenario {
        name: String,
        fate: ScenarioFate,
    },
    Keyword {
        action: String,
        old: String,
        new: String,
    },
    Webhook {
        action: String,
        old: Option<Webhook>,
        new: Option<Webhook>,
    },
    GateOff,
    AccessControl {
        is_added: bool,
    },
    Grants {
        role: String,
        is_gain: bool,
        actions: Vec<String>,
    },
    Lifecycle {
        object_type: String,
        is_added: bool,
    },
    StateLost {
        object_type: String,
        state: String,
    },
    /// Objects that never moved, or with `is_for_all` every object, now count as being in this state.
    StateReset {
        object_type: String,
        state: String,
        is_for_all: bool,
    },
    Move {
        object_type: String,
        from: String,
        to: String,
        old: Movers,
        new: Movers,
    },
    Quotas {
        tenant: String,
    },
    Tenants(TenantChange),
    /// A verdict changes on objects that exist already, through what the old policy has stored.
    OnStored(Change),
    /// That is neither found nor ruled out.
    MaybeOnStored(Unknown),
    /// A call crashes the server on both sides, and what it has written by then differs.
    BehindACrash(Change),
}

#[derive(Clone, Copy, Debug, PartialEq)]
pub enum GuaranteeFate {
    Removed,
    Weakened,
    Unreadable,
}

/// What became of a scenario that passed and that the new policy fails.
#[derive(Clone, Copy, Debug, PartialEq)]
pub enum ScenarioFate {
    EditedToFit,
    Fails,
    Removed,
}

impl Note {
    pub fn is_warning(&self) -> bool {
        !matches!(
            self,
            Self::Scenario {
                fate: ScenarioFate::EditedToFit,
                ..
            } | Self::GuaranteeMended { .. }
                | Self::Keyword { .. }
                | Self::RuleOrder { .. }
                | Self::Grants { .. }
                | Self::Lifecycle { is_added: true, .. }
                | Self::Move { .. }
                | Self::Quotas { .. }
        )
    }

    pub fn is_about_a_guarantee(&self) -> bool {
        matches!(
            self,
            Self::GuaranteeBroken { .. }
                | Self::GuaranteeUnproved { .. }
                | Self::GuaranteeLost { .. }
        )
    }

    /// The calls that show it, if any do.
    pub fn witness(&self) -> &[Request] {
        match self {
            Self::GuaranteeBroken { witness, .. } => witness,
            Self::OnStored(change) | Self::BehindACrash(change) => &change.witness,
            _ => &[],
        }
    }
}

/// The workspace with another's version of one of our own files.
pub(super) fn with_file_of(workspace: &Workspace, other: &Workspace, kind: DocKind) -> Workspace {
    let mut documents = workspace.documents.clone();
    documents[kind] = other.documents[kind].clone();
    workspace.recompile(&documents)
}

pub fn on_rule_order(old: Version, new: Version, progress: &Progress) -> Vec<Note> {
    let Some((before, after)) = old.0.gate().zip(new.0.gate()) else {
        return Vec::new();
    };
    let rules = [&before.rules, &after.rules];
    if reordered(rules.map(|all| all.iter().map(|rule| &rule.name).collect())).is_none() {
        return Vec::new();
    }
    let mut found: IndexMap<_, Vec<String>> = IndexMap::new();
    let solver = Solver::new(&[old, new], Question::default(), progress);
    for group in &solver.groups {
        for outcome in [Outcome::Reject, Outcome::Flag] {
            let rivals = [0, 1].map(|side| {
                let applying = group.rules[side].iter().map(|rule| &rules[side][*rule]);
                let giving = applying.filter(|rule| may_give(rule, outcome));
                giving.map(|rule| rule.name.clone()).collect()
            });
            if let Some(orders) = reordered(rivals) {
                let actions = group.names.iter().map(|name| name.to_string());
                found.entry((outcome, orders)).or_default().extend(actions);
            }
        }
    }
    let note = |((outcome, [old, new]), actions): ((_, [_; 2]), _)| Note::RuleOrder {
        actions,
        outcome,
        old,
        new,
    };
    found.into_iter().map(note).collect()
}

/// `reject() if amount > 5 else flag()` may give either.
fn may_give(rule: &Rule, outcome: Outcome) -> bool {
    let may_flag = || rule.thens.iter().any(|line| line.text.contains("flag"));
    rule.most_severe == outcome || rule.most_severe > outcome && may_flag()
}

/// The old scenarios that passed and that the new policy fails, even if they were edited or removed along with it.
pub fn on_scenarios(old: Version, new: Version) -> Vec<Note> {
    let own = LazyCell::new(|| scenario::run_all(new.0, new.1).trials);
    let after = scenario::run_all(&with_file_of(new.0, old.0, DocKind::Scenarios), new.1).trials;
    let before = LazyCell::new(|| scenario::run_all(old.0, old.1).trials);
    let passes = |trial: &Trial| trial.mismatches.is_empty();
    let note = |trial: &Trial| {
        let name = trial.scenario.name.clone();
        let fate = match own.iter().find(|trial| trial.scenario.name == name) {
            Some(trial) if passes(trial) => ScenarioFate::EditedToFit,
            Some(_) => ScenarioFate::Fails,
            None => ScenarioFate::Removed,
        };
        Note::Scenario { name, fate }
    };
    let passed_before = |trial: &&Trial| {
        before
            .iter()
            .any(|earlier| earlier.at == trial.at && passes(earlier))
    };
    after
        .iter()
        .filter(|trial| !passes(trial))
        .filter(passed_before)
        .map(note)
        .collect()
}

pub fn on_edits(old: &Workspace, new: &Workspace) -> Vec<Note> {
    let mut notes = Vec::new();
    for (before, after) in old
        .actions()
        .filter_map(|before| Some((before, new.action(&before.name)?)))
    {
        let action = || after.name.clone();
        if before.keyword != after.keyword {
            notes.push(Note::Keyword {
                action: action(),
                old: before.keyword.to_string(),
                new: after.keyword.to_string(),
            });
        }
        let target = |hook: &Option<Webhook>| {
            hook.clone().map(|hook| Webhook {
                method: hook.method.to_uppercase(),
                ..hook
            })
        };
        if target(&before.webhook) != target(&after.webhook) {
            notes.push(Note::Webhook {
                action: action(),
                old: target(&before.webhook),
                new: target(&after.webhook),
            });
        }
    }
    notes.extend((old.gate().is_some() && new.gate().is_none()).then_some(Note::GateOff));
    notes.extend(on_roles(old, new));
    for name in old
        .machines
        .keys()
        .chain(new.machines.keys())
        .collect::<IndexSet<_>>()
    {
        match (old.machines.get(name), new.machines.get(name)) {
            (Some(before), Some(after)) => notes.extend(on_machine(name, before, after)),
            (_, after) => notes.push(Note::Lifecycle {
                object_type: name.clone(),
                is_added: after.is_some(),
            }),
        }
    }
    let [before, after] =
        [old, new].map(|workspace| workspace.tenancy.as_ref().map_or(&[][..], |it| &it.tenants));
    let requoted = after.iter().filter(|tenant| {
        before
            .iter()
            .any(|it| it.id == tenant.id && it.limits != tenant.limits)
    });
    notes.extend(requoted.map(|tenant| Note::Quotas {
        tenant: tenant.label.clone(),
    }));
    notes
}

fn on_roles(old: &Workspace, new: &Workspace) -> Vec<Note> {
    let (before, after) = match (&old.roles, &new.roles) {
        (Some(before), Some(after)) => (before, after),
        (None, None) => return Vec::new(),
        // With no actions yet, there is nobody to lock out.
        (None, _) if old.catalog.actions.is_empty() => return Vec::new(),
        (_, after) => {
            return vec![Note::AccessControl {
                is_added: after.is_some(),
            }];
        }
    };
    let mut notes = Vec::new();
    if old.documents.body(DocKind::Rbac) == new.documents.body(DocKind::Rbac) {
        return notes;
    }
    for role in before.keys().chain(after.keys()).collect::<IndexSet<_>>() {
        for (from, to, is_gain) in [(old, new, true), (new, old, false)] {
            let is_new = |name: &&String| {
                to.may_invoke(Some(role), name) && !from.may_invoke(Some(role), name)
            };
            let actions: Vec<String> = to.catalog.actions.keys().filter(is_new).cloned().collect();
            notes.extend((!actions.is_empty()).then(|| Note::Grants {
                role: role.clone(),
                is_gain,
                actions,
            }));
        }
    }
    notes
}

fn on_machine(name: &str, before: &Machine, after: &Machine) -> Vec<Note> {
    let lost = before
        .states
        .iter()
        .filter(|state| !after.states.contains(state));
    let mut notes: Vec<Note> = lost
        .map(|state| Note::StateLost {
            object_type: name.into(),
            state: state.clone(),
        })
        .collect();
    if before.prop != after.prop || before.initial != after.initial {
        let is_for_all = before.prop != after.prop;
        notes.push(Note::StateReset {
            object_type: name.into(),
            state: after.initial.clone(),
            is_for_all,
        });
    }
    let ends: IndexSet<_> = before
        .transitions
        .iter()
        .chain(&after.transitions)
        .map(|it| (&it.from, &it.to))
        .collect();
    for (from, to) in ends {
        let [old, new]: [Movers; 2] = [before, after]
            .map(|it| Some(it.transition(from, to)?.roles.iter().cloned().collect()));
        if old != new {
            notes.push(Note::Move {
                object_type: name.into(),
                from: from.clone(),
                to: to.clone(),
                old,
                new,
            });
        }
    }
    notes
}
