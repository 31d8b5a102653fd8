//! Effects of a change that are not verdicts: on guarantees, scenarios, webhooks, roles and stored states.

use std::cell::LazyCell;
use std::collections::BTreeSet;

use indexmap::IndexSet;

use super::Version;
use crate::analysis::guarantee::{self, Guarantee, Standing};
use crate::analysis::scenario::{self, Trial};
use crate::analysis::solver::Unknown;
use crate::document::DocKind;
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
    },
    GuaranteeUnproved {
        name: String,
        why: Unknown,
    },
    GuaranteeUnreadable {
        name: String,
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
            } | Self::Keyword { .. }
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
                | Self::GuaranteeUnreadable { .. }
        )
    }

    /// The calls that show it, if any do.
    pub fn witness(&self) -> &[Request] {
        if let Self::GuaranteeBroken { witness, .. } = self {
            witness
        } else {
            &[]
        }
    }
}

/// The workspace with another's version of one of our own files.
fn with_file_of(workspace: &Workspace, other: &Workspace, kind: DocKind) -> Workspace {
    let mut documents = workspace.documents.clone();
    documents[kind] = other.documents[kind].clone();
    workspace.recompile(&documents)
}

fn guarantees_of(workspace: &Workspace) -> Vec<Guarantee> {
    guarantee::read(workspace)
        .readable
        .into_iter()
        .map(|(_, guarantee)| guarantee)
        .collect()
}

/// The old guarantees count too, so that editing one along with the policy does not hush it.
pub fn on_guarantees(old: Version, new: Version, progress: &Progress) -> Vec<Note> {
    let (before, current) = (guarantees_of(old.0), guarantees_of(new.0));
    let is_among =
        |all: &[Guarantee], one: &Guarantee| all.iter().any(|other| other.says_the_same_as(one));
    let kept = guarantees_of(&with_file_of(new.0, old.0, DocKind::Guarantees));
    let dropped = kept
        .iter()
        .filter(|it| !is_among(&current, it) && is_among(&before, it));
    let mut notes = Vec::new();
    for (guarantee, is_dropped) in current
        .iter()
        .map(|it| (it, false))
        .chain(dropped.map(|it| (it, true)))
    {
        let was = LazyCell::new(|| guarantee::prove(guarantee, old.0, old.1, progress));
        let name = guarantee.name.clone();
        match guarantee::prove(guarantee, new.0, new.1, progress) {
            Standing::Broken(witness) if !matches!(*was, Standing::Broken(_)) => {
                notes.push(Note::GuaranteeBroken {
                    name,
                    is_dropped,
                    witness: witness.requests(),
                });
            }
            Standing::Unknown(why) if matches!(*was, Standing::Holds | Standing::HoldsEmptily) => {
                notes.push(Note::GuaranteeUnproved { name, why });
            }
            _ => {}
        }
    }
    let is_named = |name: &String| kept.iter().chain(&current).any(|it| it.name == *name);
    notes.extend(
        before
            .into_iter()
            .filter(|it| !is_named(&it.name))
            .map(|it| Note::GuaranteeUnreadable { name: it.name }),
    );
    notes.sort_by_key(|note| !matches!(note, Note::GuaranteeBroken { .. }));
    notes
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
