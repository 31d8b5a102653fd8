//! Recognising what was renamed, so that it can be compared with what it was.

use crate::condition::blocks::blocks;
use crate::condition::recover::{Origin, Reader};
use crate::engine::coerce::Param;
use crate::engine::rules::{Expr, ExprKind, Fact, Rule};
use crate::engine::sandbox::Trace;
use crate::engine::value::Value;
use crate::engine::workspace::{Action, Workspace};

/// What has the name.
#[derive(Clone, Debug, PartialEq)]
pub enum Named {
    Action,
    Param { action: String },
    Value { action: String, param: String },
    Role,
    State { object_type: String },
}

#[derive(Clone, Debug, PartialEq)]
pub struct Rename {
    pub named: Named,
    pub old: String,
    pub new: String,
}

/// What came of giving the old version the new name.
#[derive(Clone, Debug, Default)]
pub struct Carried {
    /// An action's edge keyword before and after, if it changes with the name.
    pub keyword: Option<[String; 2]>,
    /// How many of each only follow the rename.
    pub scenarios: usize,
    pub guarantees: usize,
}

/// In the order in which to carry them out: a param's rename is only seen once its action has the new name.
pub fn likely_renames(old: &Workspace, new: &Workspace) -> Vec<Rename> {
    let mut found = Vec::new();
    let mut add = |named: Named, pairs: Vec<[&str; 2]>| {
        found.extend(pairs.into_iter().map(|[old, new]| Rename {
            named: named.clone(),
            old: old.into(),
            new: new.into(),
        }));
    };
    let names = [old, new].map(|it| Vec::from_iter(it.actions().map(|it| it.name.as_str())));
    let likeness = |before: &str, after: &str| {
        let both = old.action(before).zip(new.action(after));
        both.map_or(0, |(before, after)| likeness_of_actions(before, after))
    };
    add(Named::Action, pairs(names, likeness));
    if let Some((before, after)) = old.roles.as_ref().zip(new.roles.as_ref()) {
        let names = [before, after].map(|it| Vec::from_iter(it.keys().map(String::as_str)));
        let shared_actions = |before: &str, after: &str| {
            let is_shared = |name: &&String| {
                old.may_invoke(Some(before), name) && new.may_invoke(Some(after), name)
            };
            new.catalog.actions.keys().filter(is_shared).count()
        };
        add(Named::Role, pairs(names, shared_actions));
    }
    for (object_type, before) in old.machines.iter() {
        if let Some(after) = new.machines.get(object_type) {
            let object_type = object_type.clone();
            add(
                Named::State { object_type },
                replaced([&before.states, &after.states]),
            );
        }
    }
    for (before, after) in old
        .actions()
        .filter_map(|it| Some((it, new.action(&it.name)?)))
    {
        let action = || before.name.clone();
        let names =
            [before, after].map(|it| Vec::from_iter(it.params.iter().map(|it| it.name.as_str())));
        let likeness = |old: &str, new: &str| {
            let both = before.param(old).zip(after.param(new));
            both.map_or(0, |(old, new)| likeness_of_params(old, new))
        };
        add(Named::Param { action: action() }, pairs(names, likeness));
        // The values of a move's target are states, which keep their names unless the lifecycle says otherwise.
        let choices = before
            .params
            .iter()
            .filter(|it| Some(&it.name) != before.to_param.as_ref());
        for (old, new) in choices.filter_map(|it| Some((it, after.param(&it.name)?))) {
            add(
                Named::Value {
                    action: action(),
                    param: old.name.clone(),
                },
                replaced([&old.values, &new.values]),
            );
        }
    }
    found
}

/// Each name that went with the one that came and is most like it. Names with a likeness of 0 are no pair.
fn pairs([old, new]: [Vec<&str>; 2], likeness: impl Fn(&str, &str) -> usize) -> Vec<[&str; 2]> {
    let gone = old
        .iter()
        .enumerate()
        .filter(|(_, name)| !new.contains(name));
    let come = Vec::from_iter(
        new.iter()
            .enumerate()
            .filter(|(_, name)| !old.contains(name)),
    );
    let mut candidates = Vec::new();
    for (old_place, before) in gone {
        for (new_place, after) in &come {
            let rank = (likeness(before, after), old_place == *new_place);
            if rank.0 > 0 {
                candidates.push((rank, [*before, **after]));
            }
        }
    }
    candidates.sort_by_key(|(rank, _)| std::cmp::Reverse(*rank));
    let mut found: Vec<[&str; 2]> = Vec::new();
    for (_, pair) in candidates {
        if found.iter().all(|it| it[0] != pair[0] && it[1] != pair[1]) {
            found.push(pair);
        }
    }
    found
}

/// A value or a state has nothing but its name, so it is renamed if a new one stands in its very place.
fn replaced([old, new]: [&Vec<String>; 2]) -> Vec<[&str; 2]> {
    let is_replaced =
        |(before, after): &(&String, &String)| !new.contains(before) && !old.contains(after);
    let found = old.iter().zip(new).filter(is_replaced);
    found
        .map(|(before, after)| [before.as_str(), after])
        .collect()
}

fn likeness_of_actions(old: &Action, new: &Action) -> usize {
    if old.object_type != new.object_type {
        return 0;
    }
    let has_same_names = old.params.len() == new.params.len()
        && old.params.iter().all(|it| new.param(&it.name).is_some());
    let signs = [
        old.keyword == new.keyword,
        !old.description.is_empty() && old.description == new.description,
        has_same_names,
        old.params == new.params,
    ];
    signs.into_iter().filter(|it| *it).count()
}

fn likeness_of_params(old: &Param, new: &Param) -> usize {
    if old.kind != new.kind {
        return 0;
    }
    let signs = [
        !old.description.is_empty() && old.description == new.description,
        (old.required, old.minimum, old.maximum, &old.values)
            == (new.required, new.minimum, new.maximum, &new.values),
    ];
    signs.into_iter().filter(|it| *it).count()
}

/// Whether every rule does to `renamed` just what it did to `old`.
///
/// A rule that tests `provenance[7:9] == "Pa"` stops firing when Pay is renamed. A comparison with such a `renamed`
/// would take the loss of that control for no change.
pub fn keeps_the_rules(old: &Workspace, renamed: &Workspace) -> bool {
    old.actions().zip(renamed.actions()).all(|(before, after)| {
        let mut facts = vec![
            Fact::Provenance,
            Fact::RelationType,
            Fact::DecisionTrace,
            Fact::QuantitativeData,
        ];
        facts.retain(|fact| names_in(*fact, before) != names_in(*fact, after));
        if facts.is_empty() {
            return true;
        }
        let was = sense_of_rules(old, before, &facts);
        was.is_some() && was == sense_of_rules(renamed, after, &facts)
    })
}

/// The action's names as they can stand in a fact.
fn names_in(fact: Fact, action: &Action) -> String {
    match fact {
        Fact::Provenance => action.provenance.to_string(),
        Fact::RelationType => action.keyword.to_string(),
        Fact::DecisionTrace => {
            let first = action.params.first().map_or("", |it| &it.name);
            let mut text = format!("{}{}({first}=", Trace::OPENING, action.name);
            for Param { name, values, .. } in &action.params {
                for value in values.iter().map(String::as_str).chain([""]) {
                    text += &format!("\n({name}={value}, \n, {name}={value})");
                }
            }
            text
        }
        _ => String::from_iter(
            action
                .params
                .iter()
                .filter(|it| it.kind.is_quantity())
                .map(|it| format!("{}\n", it.name)),
        ),
    }
}

/// What a rule makes of an action's names.
#[derive(PartialEq)]
enum Sense {
    Guard,
    /// With its number of conditions. The compiler writes it from the names.
    Row(usize),
    /// For each text that it compares the names with, whether the one is within the other, both ways.
    Text(Vec<[bool; 2]>),
}

/// For the rules that are on and apply to the action. None if one of them does more with the names than compare them.
fn sense_of_rules(workspace: &Workspace, action: &Action, facts: &[Fact]) -> Option<Vec<Sense>> {
    let mut blocks = workspace.policy.as_deref().map(blocks).unwrap_or_default();
    blocks.retain(|it| it.is_on);
    let entries = Reader::new(workspace, action).entries_for_writing(&blocks);
    let senses = entries
        .into_iter()
        .map(|entry| match (entry.origin, entry.row) {
            (Origin::Guard, _) => Some(Sense::Guard),
            (Origin::Compiled, Some(row)) => Some(Sense::Row(row.when.len())),
            _ => sense_of_text(&blocks[entry.block].rule, action, facts),
        });
    senses.collect()
}

fn sense_of_text(rule: &Rule, action: &Action, facts: &[Fact]) -> Option<Sense> {
    let parts = || rule.lines().flat_map(|line| line.descendants());
    let renamed_fact = |part: &Expr| part.as_fact().filter(|it| facts.contains(it));
    let mut unexplained = parts().filter_map(renamed_fact).count();
    let mut relations = Vec::new();
    for (left, _, right) in parts().filter_map(Expr::as_comparison) {
        for (own, other) in [(left, right), (right, left)] {
            let Some(fact) = renamed_fact(own) else {
                continue;
            };
            unexplained -= 1;
            let names = names_in(fact, action);
            for part in other.descendants() {
                if let ExprKind::Literal(Value::Text(text)) = &part.kind {
                    relations.push([names.contains(&**text), text.contains(&names)]);
                }
            }
        }
    }
    if unexplained > 0 {
        return None;
    }
    Some(Sense::Text(relations))
}
