//! Slips in a policy, and the scenarios that would notice them, in an author's words.

use std::fmt::{self, Display, Formatter};

use crate::analysis::mutation::{Constraint, Gap, Phrase, RuleChange, Slip};
use crate::condition::{Op, value_words};
use crate::engine::coerce::{Kind, Param};
use crate::engine::rules::{Fact, Outcome};
use crate::engine::sandbox::{Call, Run, Verdict};
use crate::engine::value::compare::Comparison;
use crate::engine::workspace::Workspace;
use crate::secrets::redact;
use crate::words::{count_of, list_of, one_line};

impl Slip {
    pub fn description(&self) -> String {
        let sentence = match self {
            Self::Rule { rule, change } => match change {
                RuleChange::Reworded(_, phrases) if let Some(word) = misspelt_word(phrases) => {
                    format!("In rule '{rule}', “{word}” is misspelt.")
                }
                RuleChange::Reworded(_, phrases) => {
                    let [old, new] = &**phrases;
                    format!("In rule '{rule}', “{old}” becomes “{new}”.")
                }
                RuleChange::Verb(old, new) => {
                    let [old, new] = [old, new].map(|verb| verb.replace('y', "ie") + "s");
                    format!("Rule '{rule}' {new} where it now {old}.")
                }
                RuleChange::Dropped => format!("Rule '{rule}' is deleted."),
            },
            Self::Param {
                action,
                param,
                dropped,
            } => match dropped {
                Constraint::Required => format!("{action} no longer requires {param}."),
                Constraint::Minimum(limit, kind) => {
                    format!(
                        "{action} loses the minimum of {} for {param}.",
                        kind.show(*limit)
                    )
                }
                Constraint::Maximum(limit, kind) => {
                    format!(
                        "{action} loses the maximum of {} for {param}.",
                        kind.show(*limit)
                    )
                }
            },
            Self::GrantDropped { role, target } if target == "*" => {
                format!("The role {role} loses its grant of every action.")
            }
            Self::GrantDropped { role, target } => {
                format!("The role {role} loses its grant of {target}.")
            }
            Self::Move {
                object_type,
                from,
                to,
                lifted_roles,
            } => match list_of(lifted_roles, "or") {
                roles if roles.is_empty() => {
                    format!("{object_type} can no longer move from {from} to {to}.")
                }
                roles => format!(
                    "Anyone may move {object_type} from {from} to {to}, and not only {roles}."
                ),
            },
        };
        one_line(&redact(&sentence))
    }
}

/// The text that differs, without the rule language's `action:` before an action's name.
fn misspelt_word([old, new]: &[Phrase; 2]) -> Option<&str> {
    fn texts(phrase: &Phrase) -> Vec<&str> {
        match phrase {
            Phrase::Text(text) => vec![text],
            Phrase::List(items) => items.iter().flat_map(texts).collect(),
            Phrase::Joined(left, _, right) | Phrase::Compare(left, _, right) => {
                [texts(left), texts(right)].concat()
            }
            _ => Vec::new(),
        }
    }
    let mut pairs = texts(old).into_iter().zip(texts(new));
    let (word, _) = pairs.find(|(old, new)| old != new && new.starts_with(old))?;
    Some(word.trim_start_matches("action:")).filter(|it| !it.trim().is_empty())
}

impl Display for Phrase {
    fn fmt(&self, out: &mut Formatter) -> fmt::Result {
        match self {
            Self::Number(number, kind) => out.write_str(&kind.show(*number)),
            Self::Text(text) if text.trim().is_empty() => write!(out, "\"{text}\""),
            Self::Text(text) | Self::Source(text) => out.write_str(text),
            Self::Fact(fact) => out.write_str(fact_words(*fact)),
            Self::Likeness(concept) => write!(out, "the likeness to {concept}"),
            Self::List(items) => {
                let items: Vec<String> = items.iter().map(Self::to_string).collect();
                out.write_str(&items.join(", "))
            }
            Self::Joined(left, word, right) => write!(out, "{left} {word} {right}"),
            Self::Compare(left, comparison, right) => match (&**left, comparison, &**right) {
                (
                    Self::Text(sought),
                    Comparison::In | Comparison::NotIn,
                    Self::Fact(Fact::DecisionTrace),
                ) if let Some((param, value)) = argument_sought(sought) => {
                    let is = if *comparison == Comparison::In {
                        "is"
                    } else {
                        "is not"
                    };
                    write!(out, "{param} {is} {value}")
                }
                (Self::Text(sought), Comparison::In, Self::Fact(_)) => {
                    write!(out, "{right} has '{sought}'")
                }
                (Self::Text(sought), Comparison::NotIn, Self::Fact(_)) => {
                    write!(out, "{right} lacks '{sought}'")
                }
                (_, Comparison::In, Self::List(_)) => write!(out, "{left} is one of {right}"),
                (_, Comparison::NotIn, Self::List(_)) => write!(out, "{left} is none of {right}"),
                (
                    Self::Fact(Fact::Provenance),
                    Comparison::Equal | Comparison::NotEqual,
                    Self::Text(text),
                ) if text.starts_with("action:") => {
                    let action = text.trim_start_matches("action:");
                    write!(out, "the action {} {action}", comparison_words(*comparison))
                }
                _ => write!(out, "{left} {} {right}", comparison_words(*comparison)),
            },
        }
    }
}

/// The param and the whole value, if the text is one argument as the call's text spells it, up to the mark that ends it.
fn argument_sought(sought: &str) -> Option<(&str, &str)> {
    let argument = sought.trim_end().strip_suffix([',', ')'])?;
    let (param, value) = argument
        .trim_start_matches(['(', ',', ' '])
        .split_once('=')?;
    (!param.is_empty() && !value.is_empty()).then_some((param, value))
}

fn fact_words(fact: Fact) -> &'static str {
    match fact {
        Fact::Src | Fact::ApprovedBy => "the actor",
        Fact::Tgt => "the object",
        Fact::RelationType => "the keyword",
        Fact::DecisionTrace => "the call's text",
        Fact::QuantitativeData => "the text of its amounts",
        Fact::PolicyRef => "the policy",
        Fact::Amount => "the amount",
        Fact::Percent => "the percentage",
        _ => fact.name(),
    }
}

fn comparison_words(comparison: Comparison) -> &'static str {
    let op = match comparison {
        Comparison::Less => Op::Less,
        Comparison::LessOrEqual => Op::AtMost,
        Comparison::Greater => Op::Greater,
        Comparison::GreaterOrEqual => Op::AtLeast,
        Comparison::Equal | Comparison::Is => Op::Equal,
        Comparison::NotEqual | Comparison::IsNot => Op::NotEqual,
        Comparison::In => return "is in",
        Comparison::NotIn => return "is not in",
    };
    op.words(Kind::Float)
}

/// Characters of a value that a scenario's name quotes.
const LONGEST_VALUE: usize = 30;

impl Gap {
    /// "IssueRefund with amount $5,000 passes": the last call, by what matters to the slip, and its verdict.
    pub fn name(&self, workspace: &Workspace) -> String {
        let (steps, run) = (&self.scenario.steps, &self.last_run);
        let Some(call) = steps.last().and_then(|step| step.request.call()) else {
            return String::new();
        };
        let slip = self.slips.first();
        let mut words = vec![call.action.clone()];
        match slip {
            Some(Slip::Rule { rule, .. }) => words.extend(seen_by_rule(workspace, rule, call, run)),
            Some(Slip::Param { param, .. }) => {
                let param = run.action.as_ref().and_then(|action| action.param(param));
                words.extend(param.map(|param| match argument_words(param, call) {
                    Some(given) => format!("with {given}"),
                    None => format!("without {}", param.name),
                }));
            }
            Some(Slip::Move { from, to, .. }) => words.push(format!("from {from} to {to}")),
            Some(Slip::GrantDropped { .. }) | None => {}
        }
        if call.role.is_some()
            || matches!(slip, Some(Slip::GrantDropped { .. } | Slip::Move { .. }))
        {
            words.extend(run.role.as_ref().map(|role| format!("as {role}")));
        }
        words.push(verdict_words(run.verdict()).into());
        let earlier = steps.len() - 1;
        if earlier > 0 && !matches!(slip, Some(Slip::Move { .. })) {
            words.push(format!("after {}", count_of(earlier, "earlier call")));
        }
        one_line(&redact(&words.join(" ")))
    }
}

/// The arguments, actor and object, as far as the rule can see them.
fn seen_by_rule(workspace: &Workspace, rule: &str, call: &Call, run: &Run) -> Vec<String> {
    let mut rules = workspace.policy.iter().flat_map(|policy| &policy.rules);
    let reads = rules.find(|it| *it.name == *rule).map(|rule| rule.reads);
    let reads = reads.unwrap_or_default();
    let is_seen = |param: &&Param| match param.kind {
        Kind::Money | Kind::Percent => true,
        // It is the same in every call.
        Kind::Enum if param.required && param.values.len() == 1 => false,
        kind => !kind.is_free_text() && reads.has(Fact::DecisionTrace),
    };
    let params = run.action.iter().flat_map(|action| &action.params);
    let given = params
        .filter(is_seen)
        .filter_map(|it| argument_words(it, call));
    let given = list_of(given, "and");
    [
        (!given.is_empty()).then(|| format!("with {given}")),
        (reads.has_any(&[Fact::Src, Fact::ApprovedBy]))
            .then(|| format!("by {}", cut(call.actor()))),
        (reads.has(Fact::Tgt)).then(|| format!("on {}", cut(&call.object_ref))),
    ]
    .into_iter()
    .flatten()
    .collect()
}

fn argument_words(param: &Param, call: &Call) -> Option<String> {
    let sent = value_words(call.args.get(&param.name)?, param.kind);
    Some(format!("{} {}", param.name, cut(&sent)))
}

fn cut(text: &str) -> String {
    let text = redact(text);
    match text.char_indices().nth(LONGEST_VALUE) {
        Some((end, _)) => format!("{}…", &text[..end]),
        None => text,
    }
}

fn verdict_words(verdict: Verdict) -> &'static str {
    match verdict {
        Verdict::Recorded => "is recorded",
        Verdict::Gate(Outcome::Pass) => "passes",
        Verdict::Gate(Outcome::Flag) => "is flagged",
        Verdict::Gate(Outcome::Reject) => "is rejected",
        Verdict::Status(400) => "is invalid",
        Verdict::Status(403) => "is not allowed",
        Verdict::Status(409) => "is an illegal move",
        Verdict::Status(_) => "fails",
    }
}

#[cfg(test)]
mod tests {
    use serde_json::json;

    use crate::progress::Progress;
    use crate::service::Snapshot;
    use crate::testing::{policy, rule};

    #[test]
    fn a_missing_scenario_quotes_no_made_up_name_and_no_fixed_param() {
        let choice = |name: &str, values: &[&str]| json!({"name": name, "kind": "enum", "required": true, "enum_values": values});
        let params = json!([choice("kind", &["hotel", "taxi"]), choice("to", &["paid"])]);
        let when = "provenance == 'action:Act' and 'kind=hotel' in decision_trace";
        let snapshot = Snapshot::new(
            policy(params, &rule("r", when, "reject()")),
            Default::default(),
        );
        let gaps = snapshot.score_scenarios(&Progress::default()).gaps;
        let is_rejected = |name: &str| name == "Act with kind hotel is rejected";
        assert!(gaps.iter().any(|it| is_rejected(&it.scenario.name)));
        let slips = gaps.iter().flat_map(|it| &it.slips);
        let all: String = slips.map(|it| it.description()).collect();
        for word in ["Act", "kind=hotel"] {
            assert!(all.contains(&format!("“{word}” is misspelt.")), "{all}");
        }
    }
}
