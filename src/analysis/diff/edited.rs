//! Which actions a change can reach, so that a diff studies no others.

use std::collections::BTreeSet;

use crate::analysis::solver::{Formula, Group, Solver};
use crate::document::DocKind;
use crate::engine::rules::Rule;
use crate::engine::sandbox::NODE_PROPERTIES;
use crate::engine::workspace::Workspace;

/// For each of the solver's groups, whether anything differs that its calls pass through.
pub fn edited_groups(solver: &Solver) -> Vec<bool> {
    let is_all_edited = is_shared_part_edited(solver.sides[0].workspace, solver.sides[1].workspace);
    let groups = solver.groups.iter();
    groups
        .map(|group| is_all_edited || is_edited(solver, group))
        .collect()
}

/// An action that was not edited can still end differently, through what earlier calls left on each side.
pub fn can_histories_differ(solver: &Solver, histories: &Formula) -> bool {
    // Whether the server has filled in such a property is not followed.
    let mut machines = solver
        .sides
        .iter()
        .flat_map(|side| side.workspace.machines.values());
    machines.any(|machine| NODE_PROPERTIES.contains(&machine.prop.as_str()))
        || !histories
            .without(&solver.history.is_alike_on_all_sides())
            .is_empty()
}

fn is_shared_part_edited(old: &Workspace, new: &Workspace) -> bool {
    DocKind::ALL.into_iter().any(|kind| match kind {
        DocKind::Rbac => old.roles.is_some() != new.roles.is_some(),
        DocKind::Rules => old.gate().is_some() != new.gate().is_some(),
        DocKind::Settings => old.settings.default_role != new.settings.default_role,
        // Actions and their moves are compared one by one, and the server reads none of the rest in a call.
        DocKind::Actions
        | DocKind::Lifecycle
        | DocKind::Ontology
        | DocKind::Gateway
        | DocKind::Scenarios
        | DocKind::Guarantees => false,
    })
}

/// A rule's name, priority and place have no bearing on a verdict.
fn is_edited(solver: &Solver, group: &Group) -> bool {
    let [old, new] = [0, 1].map(|side| solver.sides[side].workspace);
    let roles = || {
        [old, new]
            .into_iter()
            .flat_map(|it| it.roles.iter().flat_map(|roles| roles.keys()))
    };
    let is_kept = |name: &&str| {
        old.action(name).map(|it| it.behaviour()) == new.action(name).map(|it| it.behaviour())
            && roles()
                .all(|role| old.may_invoke(Some(role), name) == new.may_invoke(Some(role), name))
    };
    let [old_rules, new_rules] = [(old, 0), (new, 1)].map(|(workspace, side)| -> Vec<&Rule> {
        let policy = workspace.gate().into_iter();
        policy
            .flat_map(|policy| group.rules[side].iter().map(|rule| &policy.rules[*rule]))
            .collect()
    });
    let texts = |rules: &[&Rule]| -> BTreeSet<Vec<String>> {
        rules
            .iter()
            .map(|rule| rule.lines().map(|line| line.text.clone()).collect())
            .collect()
    };
    let scores_alike = old
        .gate()
        .zip(new.gate())
        .is_some_and(|(old, new)| old.scores_like(new));
    let moves = group
        .names
        .iter()
        .any(|name| new.action(name).is_some_and(|it| it.to_param.is_some()));
    !group.names.iter().all(is_kept)
        || moves && old.documents.body(DocKind::Lifecycle) != new.documents.body(DocKind::Lifecycle)
        || texts(&old_rules) != texts(&new_rules)
        || !scores_alike && new_rules.iter().any(|rule| rule.uses_similarity())
}
