//! Actions that nothing tells apart are studied once.

use indexmap::{IndexMap, IndexSet};

use super::access::RoleCase;
use super::cases::numbers::is_quantity;
use super::rules::{Needs, RuleForm};
use super::{Question, Side};
use crate::engine::coerce::Param;
use crate::engine::rules::Fact;
use crate::engine::sandbox::guard::{self, Target};
use crate::engine::workspace::{Action, Behaviour};

#[derive(Clone)]
pub struct Group<'a> {
    pub names: Vec<&'a str>,
    /// For each side, the first action as it is there.
    pub versions: Vec<Option<&'a Action>>,
    /// For each side, the positions of the rules that can apply.
    pub rules: Vec<Vec<usize>>,
}

impl<'a> Group<'a> {
    pub fn forms<'s>(
        &self,
        sides: &'s [Side],
        side: usize,
    ) -> impl Iterator<Item = (usize, &'s RuleForm)> {
        let form =
            move |rule: &usize| Some((*rule, sides[side].scope.as_ref()?.forms[*rule].as_ref()?));
        self.rules[side].iter().filter_map(form)
    }

    pub fn needs(&self, sides: &[Side]) -> Needs {
        let mut needs = Needs::default();
        for side in 0..sides.len() {
            self.forms(sides, side)
                .for_each(|(_, form)| needs.extend(&form.needs));
        }
        needs
    }
}

/// Whether a call can leave out every money and percent argument, and so take over those of an earlier call.
pub fn can_inherit_quantities(action: &Action) -> bool {
    !action
        .params
        .iter()
        .any(|param| param.required && is_quantity(param.kind))
}

pub fn can_inherit_policy(action: &Action) -> bool {
    action.policy_ref.as_deref().is_none_or(str::is_empty)
}

pub fn crashes_on_its_webhook(action: &Action) -> bool {
    matches!(
        action.webhook.as_ref().map(guard::judge),
        Some(Target::MalformedPort)
    )
}

pub fn of<'a>(sides: &[Side<'a>], roles: &[RoleCase], question: &Question) -> Vec<Group<'a>> {
    let all = sides.iter().rev().flat_map(|side| side.workspace.actions());
    let names: IndexSet<&str> = all.map(|action| action.name.as_str()).collect();
    let scopes = sides.iter().filter_map(|side| side.scope.as_ref());
    let mut forms = scopes.flat_map(|scope| scope.forms.iter().flatten());
    let is_policy_read = forms.any(|form| form.needs.reads.has(Fact::PolicyRef));
    let mut groups: IndexMap<String, Group> = IndexMap::new();
    for name in names {
        let versions: Vec<_> = sides
            .iter()
            .map(|side| side.workspace.action(name).map(AsRef::as_ref))
            .collect();
        let rules_for = |(side, action): (&Side, &Option<&Action>)| {
            side.scope
                .as_ref()
                .zip(*action)
                .map(|(scope, action)| scope.rules_for(action))
                .unwrap_or_default()
        };
        let group = Group {
            names: Vec::new(),
            rules: sides.iter().zip(&versions).map(rules_for).collect(),
            versions,
        };
        let covered: Vec<bool> = question
            .patterns()
            .map(|pattern| pattern.covers(name))
            .collect();
        let mut key = format!("{covered:?}");
        for side in 0..sides.len() {
            let allowed: Vec<bool> = roles
                .iter()
                .map(|role| sides[side].grants.allow(role, name))
                .collect();
            key += &format!(
                "{allowed:?} {:?}",
                traits(&group, sides, side, is_policy_read)
            );
        }
        groups.entry(key).or_insert(group).names.push(name);
    }
    groups.into_values().collect()
}

/// Everything about one version of an action that can bear on how its calls end, or on what they leave.
fn traits(group: &Group, sides: &[Side], side: usize, is_policy_read: bool) -> Option<String> {
    let (action, workspace) = (group.versions[side]?, sides[side].workspace);
    let Behaviour {
        params,
        wording,
        policy_ref,
        movement,
        webhook,
    } = action.behaviour();
    let params: Vec<_> = params.iter().map(Param::behaviour).collect();
    let movement = workspace.machine(action).map(|_| movement);
    let by_name = [Fact::Provenance, Fact::RelationType, Fact::DecisionTrace];
    let is_wording_read = group
        .forms(sides, side)
        .any(|(_, form)| form.needs.reads.has_any(&by_name));
    let webhook = webhook.map(|webhook| std::mem::discriminant(&guard::judge(webhook)));
    Some(format!(
        "{params:?} {movement:?} {:?} {:?} {:?} {webhook:?}",
        group.rules[side],
        is_wording_read.then_some(wording),
        is_policy_read.then_some(policy_ref),
    ))
}
