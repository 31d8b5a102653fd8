//! Faults in rule text that the server saves without complaint. Quick enough to follow every keystroke.

use std::collections::HashSet;

use super::repair::{Repair, repairs};
use crate::analysis::mentions::Mentions;
use crate::analysis::values::step;
use crate::document::{DocKind, Edit};
use crate::engine::coerce::Kind;
use crate::engine::diagnostic::{Code, Diagnostic};
use crate::engine::rules::lexer::{Token, tokens};
use crate::engine::rules::outline::{Beside, after_keyword};
use crate::engine::rules::similarity::Scoring;
use crate::engine::rules::{
    ExprKind, FUNCTIONS, Fact, Facts, Fault, Gate, Line, Policy, Rule, RuleResult, Span,
};
use crate::engine::value::{Failure, Value};
use crate::engine::workspace::policy::{in_rule_text, move_to_next_line, rewrite};

/// Sets of facts tried on one rule.
const TRIALS: usize = 400;

pub fn lint(policy: &Policy) -> Vec<Diagnostic> {
    lint_rules(policy, &policy.rules)
}

/// The same as `lint`, but it does not try again the rules that were sound before an edit.
pub fn lint_after_edit(
    policy: &Policy,
    before: &Policy,
    found_before: &[Diagnostic],
) -> Vec<Diagnostic> {
    let sound: HashSet<&str> = before
        .rules
        .iter()
        .filter(|rule| !has_problem(rule, found_before))
        .map(|rule| &before.text[rule.whole.clone()])
        .filter(|text| !text.contains("sim") || policy.scores_like(before))
        .collect();
    lint_rules(
        policy,
        policy
            .rules
            .iter()
            .filter(|rule| !sound.contains(&policy.text[rule.whole.clone()])),
    )
}

fn has_problem(rule: &Rule, found: &[Diagnostic]) -> bool {
    found
        .iter()
        .flat_map(|problem| &problem.span)
        .any(|span| (rule.whole.start..=rule.whole.end).contains(&span.start))
}

fn lint_rules<'a>(policy: &Policy, rules: impl IntoIterator<Item = &'a Rule>) -> Vec<Diagnostic> {
    let mut found = ignored_text(policy);
    for rule in rules {
        let is_cut_short = has_problem(rule, &found);
        if let Some(span) = &rule.condition.dropped {
            let message = format!(
                "The server drops `{}` from rule '{}' and evaluates the rest.",
                &rule.condition.text[span.clone()],
                rule.name
            );
            found.push(with_repairs(
                in_rule_text(Code::TextIgnored, rule.condition.locate(span), message),
                policy,
                rule,
                &rule.condition,
            ));
        }
        found.extend(rule.lines().filter_map(|line| cut_off(rule, line)));
        // An empty condition is a refusal, reported with those.
        if !rule.condition.text.is_empty() {
            found.extend(
                broken(policy, rule)
                    .or_else(|| does_nothing(policy, rule).filter(|_| !is_cut_short)),
            );
        }
    }
    found
}

/// What follows a `;`, or the lines of a condition that follow a comment, since its lines are joined.
fn cut_off(rule: &Rule, line: &Line) -> Option<Diagnostic> {
    let tokens = tokens(&line.text, 0..line.text.len());
    let last_start = line.pieces.last()?.start;
    let (start, why) = tokens
        .iter()
        .enumerate()
        .find_map(|(at, (token, span))| match token {
            Token::Symbol(";") => tokens
                .get(at + 1)
                .filter(|(next, _)| *next != Token::Comment)
                .map(|(_, next)| (next.start, "a `;`")),
            Token::Comment if line.locate(span).start < last_start => {
                Some((span.start, "a `#` in the condition"))
            }
            _ => None,
        })?;
    let message = format!(
        "The server drops `{}` from rule '{}', since it follows {why}.",
        &line.text[start..],
        rule.name
    );
    line.parsed.is_ok().then(|| {
        in_rule_text(
            Code::TextIgnored,
            line.locate(&(start..line.text.len())),
            message,
        )
    })
}

fn ignored_text(policy: &Policy) -> Vec<Diagnostic> {
    let mut found = Vec::new();
    let mut explained_until = 0;
    for (beside, span) in &policy.dropped {
        let text = policy.text[span.clone()]
            .trim_start_matches(':')
            .trim_start();
        if text.is_empty()
            || text.starts_with('#')
            || text.starts_with("//")
            || span.start < explained_until
        {
            continue;
        }
        let ignored = |place: &str| {
            in_rule_text(
                Code::TextIgnored,
                span.clone(),
                format!("The server drops `{text}`, since it {place}."),
            )
        };
        let calls_verb = FUNCTIONS[2..]
            .iter()
            .any(|verb| text.starts_with(&format!("{verb}(")));
        let is_condition_lost = || {
            policy
                .rules
                .iter()
                .any(|rule| rule.whole.contains(&span.start) && rule.condition.text.is_empty())
        };
        found.push(match beside {
            Beside::When if is_condition_lost() => continue,
            Beside::When => ignored("stands beside `when`").fix("Move it to the next line", move_to_next_line(policy, span)),
            Beside::Then => ignored("stands beside `then`").fix("Move it to the next line", move_to_next_line(policy, span)),
            Beside::Header => ignored("follows the rule's name").help("Only `priority` and a whole number may follow it."),
            Beside::End if text.contains('(') => ignored("is on a line that starts with `end`"),
            Beside::Nothing if let Some(name) = malformed_header(policy, span) => {
                explained_until = policy.rules.iter().map(|rule| rule.whole.start).filter(|start| *start > span.start).min().unwrap_or(usize::MAX);
                let problem = ignored("is not a rule header").help("A rule's name goes in straight double quotes. Without that, its lines are dropped or join the rule above.");
                let (name, priority) = name.rsplit_once(" priority ").map_or((name, String::new()), |(name, number)| (name, format!(" priority {number}")));
                let header = format!("rule \"{}\"{priority}", name.trim_matches([' ', ':', '\'', '"', '“', '”', '‘', '’']));
                problem.fix(format!("Change to {header}"), rewrite(policy, span, &header))
            }
            Beside::Nothing if is_condition(text) => ignored("is not under a rule's `when`"),
            Beside::Nothing if calls_verb => ignored("is not under a rule's `then`"),
            Beside::Nothing if after_keyword(text, "priority").is_some() && text.split_whitespace().count() == 2 => {
                ignored("is not `priority` and a whole number, inside a rule")
            }
            _ => continue,
        });
    }
    found
}

/// It compares a fact, as prose does not.
fn is_condition(text: &str) -> bool {
    let words: Vec<&str> = tokens(text, 0..text.len())
        .into_iter()
        .map(|(_, span)| &text[span])
        .collect();
    let is_part = |word: &&str| {
        Fact::named(word).is_some() || ["and", "or", "not", "(", "sim"].contains(word)
    };
    words.first().is_some_and(is_part)
        && words.iter().any(|word| Fact::named(word).is_some())
        && words
            .iter()
            .any(|word| ["<", "<=", ">", ">=", "==", "!="].contains(word))
}

/// The name, and what follows it, on a line that was meant as a header.
fn malformed_header<'a>(policy: &'a Policy, span: &Span) -> Option<&'a str> {
    let (line, next) = (
        &policy.text[span.clone()],
        policy.text[span.end..].trim_start(),
    );
    let opens_rule = ["when", "priority", "description"]
        .iter()
        .any(|keyword| after_keyword(next, keyword).is_some());
    let is_under_header = |rule: &Rule| {
        rule.whole.start < span.start
            && rule
                .condition
                .pieces
                .first()
                .is_none_or(|piece| piece.start > span.start)
    };
    match after_keyword(line, "rule").filter(|rest| !rest.starts_with(char::is_alphanumeric)) {
        Some(rest) => {
            (opens_rule || rest.trim_start().starts_with(['\'', '"', '“'])).then_some(rest)
        }
        None if opens_rule && !policy.rules.iter().any(is_under_header) => {
            Some(&line[line.find('"').unwrap_or(0)..])
        }
        None => None,
    }
}

fn with_repairs(mut problem: Diagnostic, policy: &Policy, rule: &Rule, line: &Line) -> Diagnostic {
    let repairs = repairs(line, std::ptr::eq(line, &rule.condition));
    let Some(Repair {
        span,
        replacement,
        why,
    }) = repairs.first()
    else {
        return problem;
    };
    let mut text = policy.text.clone();
    for repair in repairs.iter().rev() {
        text.replace_range(line.locate(&repair.span), &repair.replacement);
    }
    let label = match repairs.len() {
        1 if replacement.is_empty() => "Remove it".into(),
        1 if replacement == " " => "Use a plain space".into(),
        1 => format!("Change {} to {replacement}", &line.text[span.clone()]),
        count => format!("Mend {count} places"),
    };
    if problem.code != Code::TextIgnored {
        problem = problem.span(line.locate(span));
    }
    problem
        .help(*why)
        .fix(label, [Edit::set(DocKind::Rules.key("dsl"), text)])
}

fn broken(policy: &Policy, rule: &Rule) -> Option<Diagnostic> {
    let (fault, line) = written_fault(rule).or_else(|| fault_on_trial(policy, rule))?;
    let span = fault
        .span()
        .map_or_else(|| line.whole(), |span| line.locate(&span));
    match fault {
        Fault::OverLimit(..) => None,
        _ if fault.leaves_doubt() => Some(in_rule_text(
            Code::RuleUnpredictable,
            span,
            format!("Rule '{}': {fault}.", rule.name),
        )),
        _ => {
            let message = format!(
                "The server saves rule '{}' and then skips it: {fault}.",
                rule.name
            );
            Some(with_repairs(
                in_rule_text(Code::RuleBroken, span, message),
                policy,
                rule,
                line,
            ))
        }
    }
}

/// A syntax error, or a name that cannot be evaluated.
fn written_fault(rule: &Rule) -> Option<(Fault, &Line)> {
    rule.lines().find_map(|line| {
        let undefined = line.descendants().find_map(|expr| match &expr.kind {
            ExprKind::Name(name)
                if !FUNCTIONS.contains(&name.as_str())
                    && !["list", "tuple", "dict", "set"].contains(&name.as_str()) =>
            {
                Some(Fault::Failed(
                    Failure::Mistake(format!("`{name}` is not defined")),
                    expr.span.clone(),
                ))
            }
            _ => None,
        });
        Some((
            line.parsed
                .as_ref()
                .err()
                .map(|fault| (**fault).clone())
                .or(undefined)?,
            line,
        ))
    })
}

/// Runs the rule with no value missing. A clash of types is always a fault; a bad value only if the rule never fires.
fn fault_on_trial<'a>(policy: &Policy, rule: &'a Rule) -> Option<(Fault, &'a Line)> {
    let mentions = Mentions::of(rule, policy, &Scoring::default());
    let choices: Vec<(Fact, Vec<Value>)> = rule
        .reads
        .iter()
        .map(|fact| (fact, trial_values(fact, &mentions)))
        .collect();
    let size = choices.iter().fold(1_usize, |size, (_, values)| {
        size.saturating_mul(values.len())
    });
    let uses_scores = rule.condition.text.contains("sim");
    let pinned = |score: f64| Scoring {
        model: None,
        pins: policy
            .concepts
            .iter()
            .map(|concept| (concept.name.clone(), score))
            .collect(),
    };
    let scorings = if uses_scores {
        vec![pinned(1.0), pinned(0.0)]
    } else {
        vec![Scoring::default()]
    };
    let (mut suspect, mut has_fired, mut has_run) = (None, false, false);
    let mut random = fastrand::Rng::with_seed(7);
    let mut facts = Facts::default();
    for mut trial in 0..size.min(TRIALS) {
        for (fact, values) in &choices {
            facts[*fact] = values[if size <= TRIALS {
                trial % values.len()
            } else {
                random.usize(..values.len())
            }]
            .clone();
            trial /= values.len();
        }
        for scoring in &scorings {
            match Gate::new(policy, &facts, scoring).result_of(rule) {
                RuleResult::NotMet => has_run = true,
                RuleResult::Fired(_) => has_fired = true,
                RuleResult::Skipped(fault, then) => match *fault {
                    Fault::Failed(Failure::Mistake(_) | Failure::Unpredictable(_), _) => {
                        return Some((*fault, rule.line(then)));
                    }
                    // As in `src == "Tom" or "Bob"`: it holds as the author sees it, and is skipped.
                    Fault::NotBoolean(ref value) if value.is_truthy() => {
                        return Some((*fault, rule.line(then)));
                    }
                    Fault::UnknownScore(..) => has_run = true,
                    _ => {
                        let is_telling = then.is_some();
                        suspect = suspect.filter(|_| !is_telling).or(Some((
                            *fault,
                            rule.line(then),
                            is_telling,
                        )));
                    }
                },
            }
        }
    }
    suspect
        .filter(|(_, _, is_telling)| !has_fired && (*is_telling || !has_run))
        .map(|(fault, line, _)| (fault, line))
}

fn trial_values(fact: Fact, mentions: &Mentions) -> Vec<Value> {
    let around = |kind: Kind, usual: f64| {
        let near = mentions
            .numbers(fact)
            .into_iter()
            .flat_map(|number| [step(kind, number, 1.0), number, step(kind, number, -1.0)]);
        [usual].into_iter().chain(near.collect::<Vec<_>>())
    };
    match fact {
        Fact::IsActive => vec![Value::Bool(true), Value::Bool(false)],
        Fact::EvidenceCount => around(Kind::Integer, 1.0)
            .map(|count| Value::Int(count as i128))
            .collect(),
        Fact::Amount | Fact::Percent | Fact::Confidence => {
            around(Kind::Float, 0.5).map(Value::Float).collect()
        }
        _ => ["some text of a usual length, as a fact would hold"]
            .into_iter()
            .chain(mentions.texts(&[fact]))
            .map(Value::text)
            .collect(),
    }
}

fn does_nothing(policy: &Policy, rule: &Rule) -> Option<Diagnostic> {
    let is_verb = |name: &str| FUNCTIONS[2..].contains(&name);
    if rule
        .thens
        .iter()
        .flat_map(Line::descendants)
        .any(|expr| expr.called().is_some_and(is_verb))
    {
        return None;
    }
    let message = format!(
        "Rule '{}' does nothing: no line under `then` calls reject, flag or notify.",
        rule.name
    );
    Some(match rule.thens.first() {
        Some(line) => with_repairs(
            in_rule_text(Code::RuleDoesNothing, line.whole(), message),
            policy,
            rule,
            line,
        ),
        None => in_rule_text(Code::RuleDoesNothing, rule.name_span.clone(), message),
    })
}
