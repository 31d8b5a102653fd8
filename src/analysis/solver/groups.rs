//! Actions that nothing tells apart are studied once.

use indexmap::{IndexMap, IndexSet};

use super::access::{GatewayCase, RoleCase};
use super::cases::numbers::is_quantity;
use super::rules::{Needs, RuleForm};
use super::{Question, Side};
use crate::engine::rules::Fact;
use crate::engine::sandbox::guard::{self, Target};
use crate::engine::workspace::Action;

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

    pub fn gateway_cases(&self, sides: &[Side]) -> Vec<GatewayCase> {
        let versions = sides.iter().zip(&self.versions);
        let versions: Vec<_> = versions
            .filter_map(|(side, action)| Some((side.workspace, (*action)?)))
            .collect();
        GatewayCase::all(&versions)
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
    let mut policies = sides.iter().filter_map(|side| side.workspace.gate());
    let is_policy_read = policies.any(|policy| {
        policy
            .rules
            .iter()
            .any(|rule| rule.reads.has(Fact::PolicyRef))
    });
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
    let params = action.params.iter().map(|it| {
        (
            &it.name,
            it.kind,
            it.required,
            &it.values,
            it.minimum,
            it.maximum,
        )
    });
    let moves = workspace
        .machine(action)
        .map(|_| (&action.object_type, &action.to_param));
    let by_name = [Fact::Provenance, Fact::RelationType, Fact::DecisionTrace];
    let is_name_read = group
        .forms(sides, side)
        .any(|(_, form)| form.needs.reads.has_any(&by_name));
    let clearance = |case: GatewayCase| (case.is_cleared(workspace, action), case);
    let clearances: Vec<_> = group
        .gateway_cases(sides)
        .into_iter()
        .map(clearance)
        .collect();
    let webhook = action
        .webhook
        .as_ref()
        .map(|webhook| matches!(guard::judge(webhook), Target::Sendable(_)));
    Some(format!(
        "{:?} {moves:?} {:?} {:?} {:?} {clearances:?} {webhook:?} {}",
        params.collect::<Vec<_>>(),
        group.rules[side],
        is_name_read.then_some(&action.name),
        is_policy_read.then_some(&action.policy_ref),
        crashes_on_its_webhook(action),
    ))
}
