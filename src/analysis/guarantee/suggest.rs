//! Guarantees that a policy seems to intend. They have no names until `service` gives each its sentence.

use super::Guarantee;
use crate::condition::recover::{Meaning, meanings};
use crate::condition::{Condition, Op, Pattern, Subject};
use crate::engine::coerce::{Kind, number_json};
use crate::engine::rules::similarity::Scoring;
use crate::engine::rules::{Expr, ExprKind, Fact, Outcome, Rule};
use crate::engine::sandbox::cautions::QUANTITIES;
use crate::engine::sandbox::cautions::maker_param;
use crate::engine::sandbox::rules_for;
use crate::engine::value::Value;
use crate::engine::value::compare::Comparison;
use crate::engine::workspace::{Action, Workspace};

const MOST_SUGGESTIONS: usize = 30;

/// Those that the file does not hold yet: what each rule reads as, and then that nobody approves their own work.
pub fn suggest(workspace: &Workspace, scoring: &Scoring) -> Vec<Guarantee> {
    let mut known: Vec<Guarantee> = super::read(workspace)
        .readable
        .into_iter()
        .map(|(_, it)| it)
        .collect();
    let written = known.len();
    let of_rules = workspace
        .actions()
        .flat_map(|action| of_rules(workspace, scoring, action));
    let duties = separations_of_duty(workspace);
    // Up to a third of the list is kept for the separations of duty, which come last.
    let room = MOST_SUGGESTIONS - duties.len().min(MOST_SUGGESTIONS / 3);
    for guarantee in of_rules.take(room + written).chain(duties) {
        if known.len() < written + MOST_SUGGESTIONS
            && !known.iter().any(|other| other.says_the_same_as(&guarantee))
        {
            known.push(guarantee);
        }
    }
    known.split_off(written)
}

fn about(action: &Action, when: Vec<Condition>, never: &[Outcome]) -> Guarantee {
    let calls = Pattern {
        actions: Some(vec![action.name.clone()]),
        when,
        same_actor: false,
    };
    Guarantee {
        name: String::new(),
        calls,
        never: never.to_vec(),
        after: None,
        unless_after: None,
    }
}

fn of_rules(workspace: &Workspace, scoring: &Scoring, action: &Action) -> Vec<Guarantee> {
    let Some(policy) = workspace.gate() else {
        return Vec::new();
    };
    let rules = rules_for(action, policy, scoring);
    let suggested = |(rule, meaning): (&usize, Option<Meaning>)| {
        let rule = &policy.rules[*rule];
        let when = match meaning {
            None => conditions(rule.condition.parsed.as_ref().ok()?, action)
                .filter(|_| !rule.has_test_in_then()),
            Some(Meaning::Row { when, unless, .. }) if unless.is_empty() => Some(when),
            Some(_) => None,
        };
        of_rule(rule, action, when.filter(|it| !it.is_empty())?)
    };
    rules
        .iter()
        .zip(meanings(policy, action, &rules))
        .filter_map(suggested)
        .collect()
}

fn of_rule(rule: &Rule, action: &Action, when: Vec<Condition>) -> Option<Guarantee> {
    match rule.most_severe {
        Outcome::Reject => Some(about(action, when, &[Outcome::Pass, Outcome::Flag])),
        Outcome::Flag => Some(about(action, when, &[Outcome::Pass])),
        Outcome::Pass => None,
    }
}

/// The expression as its author would say it of this action, if conditions can say it.
fn conditions(expr: &Expr, action: &Action) -> Option<Vec<Condition>> {
    let each = |parts: &[Expr]| {
        parts
            .iter()
            .map(|part| conditions(part, action))
            .collect::<Option<Vec<_>>>()
            .map(|all| all.concat())
    };
    let names_the_action = |fact: Fact| {
        matches!(
            fact,
            Fact::Provenance | Fact::RelationType | Fact::PolicyRef
        )
    };
    match &expr.kind {
        _ if !expr.reads().is_empty() && expr.reads().iter().all(names_the_action) => {
            Some(Vec::new())
        }
        ExprKind::And(parts) => each(parts),
        ExprKind::Compare(_, rest) if rest.len() > 1 => each(&expr.split_chain()),
        ExprKind::Compare(left, rest) => match (&left.kind, rest[0].0, &rest[0].1.kind) {
            (ExprKind::Fact(_), Comparison::IsNot, ExprKind::Literal(Value::None)) => {
                Some(Vec::new())
            }
            (ExprKind::Literal(Value::Text(text)), Comparison::In, ExprKind::Fact(fact)) => {
                search(text, *fact, action).map(|it| vec![it])
            }
            (ExprKind::Fact(fact), comparison, ExprKind::Literal(value)) => {
                compared(*fact, op_of(comparison, false)?, value, action)
            }
            (ExprKind::Literal(value), comparison, ExprKind::Fact(fact)) => {
                compared(*fact, op_of(comparison, true)?, value, action)
            }
            _ => None,
        },
        _ => None,
    }
}

fn op_of(comparison: Comparison, is_mirrored: bool) -> Option<Op> {
    let op = match comparison {
        Comparison::Less => Op::Less,
        Comparison::LessOrEqual => Op::AtMost,
        Comparison::Greater => Op::Greater,
        Comparison::GreaterOrEqual => Op::AtLeast,
        Comparison::Equal => Op::Equal,
        Comparison::NotEqual => Op::NotEqual,
        _ => return None,
    };
    if is_mirrored { op.mirrored() } else { Some(op) }
}

fn name_of(fact: Fact) -> Option<Subject> {
    match fact {
        Fact::Src | Fact::ApprovedBy => Some(Subject::Actor),
        Fact::Tgt => Some(Subject::Object),
        _ => None,
    }
}

fn compared(fact: Fact, op: Op, value: &Value, action: &Action) -> Option<Vec<Condition>> {
    let condition = match (name_of(fact), value) {
        (Some(subject), Value::Text(name)) if !op.is_ordering() => {
            Condition::new(subject, op, name.as_ref())
        }
        _ => {
            let (_, kind) = QUANTITIES
                .into_iter()
                .find(|(quantity, _)| *quantity == fact)?;
            let param = action.params.iter().find(|param| param.kind == kind)?;
            Condition::new(
                Subject::Argument(param.name.clone()),
                op,
                number_json(value.as_float()?),
            )
        }
    };
    Some(vec![condition])
}

/// `"region=EU" in decision_trace` reads as "region is EU".
fn search(text: &str, fact: Fact, action: &Action) -> Option<Condition> {
    if let Some(subject) = name_of(fact) {
        return Some(Condition::new(subject, Op::Contains, text));
    }
    if fact != Fact::DecisionTrace {
        return None;
    }
    let (name, value) = text.trim_matches(['(', ')', ',', ' ']).split_once('=')?;
    let param = action.param(name)?;
    let subject = Subject::Argument(name.into());
    match (param.kind, value) {
        (Kind::Boolean, "True" | "False") => {
            Some(Condition::new(subject, Op::Equal, value == "True"))
        }
        (Kind::Enum, _) if param.values.iter().any(|known| known == value) => {
            Some(Condition::new(subject, Op::Equal, value))
        }
        _ => None,
    }
}

/// Nobody approves what they made. Only the names of actions say which approve and which make.
fn separations_of_duty(workspace: &Workspace) -> Vec<Guarantee> {
    let has_word = |action: &Action, words: &[&str]| {
        words
            .iter()
            .any(|word| action.name.to_lowercase().contains(word))
    };
    let approvals = workspace
        .actions()
        .filter(|action| has_word(action, &["approv", "authoriz", "authoris", "signoff"]));
    let separation = |approval: &std::sync::Arc<Action>| {
        let others = workspace
            .actions()
            .filter(|it| it.object_type == approval.object_type && it.name != approval.name);
        let names: Vec<String> = others
            .filter(|action| is_named_as_a_maker(action))
            .map(|action| action.name.clone())
            .collect();
        if names.is_empty() {
            return None;
        }
        let after = Pattern {
            actions: Some(names),
            when: Vec::new(),
            same_actor: true,
        };

        Some(Guarantee {
            after: Some(after),
            ..about(approval, Vec::new(), &[Outcome::Pass, Outcome::Flag])
        })
    };
    approvals
        .take(MOST_SUGGESTIONS)
        .filter_map(|approval| not_by_its_named_maker(approval).or_else(|| separation(approval)))
        .collect()
}

/// Whether its name says that it brings its object into being.
pub fn is_named_as_a_maker(action: &Action) -> bool {
    let name = action.name.to_lowercase();
    let words = [
        "creat", "submit", "request", "claim", "propos", "file", "place", "open", "raise",
    ];
    words.iter().any(|word| name.starts_with(word))
}

/// The form of that promise which a rule can keep, if the call says who made the object.
fn not_by_its_named_maker(approval: &Action) -> Option<Guarantee> {
    let maker = maker_param(approval)?;
    let is_the_actor = Condition::comparing(
        Subject::Argument(maker.name.clone()),
        Op::Equal,
        Subject::Actor,
    );
    Some(about(
        approval,
        vec![is_the_actor],
        &[Outcome::Pass, Outcome::Flag],
    ))
}
