//! Slips in a policy in an author's words.

use std::fmt::{self, Display, Formatter};

use crate::analysis::mutation::{Constraint, Phrase, RuleChange, Slip};
use crate::condition::{Op, Style, in_words};
use crate::engine::coerce::Kind;
use crate::engine::rules::Fact;
use crate::engine::value::compare::Comparison;
use crate::secrets::redact;
use crate::words::{list_of, one_line};

pub fn slip_words(slip: &Slip) -> String {
    let sentence = match slip {
        Slip::Rule { rule, change } => match change {
            RuleChange::Reworded(_, phrases) if let Some(word) = misspelt_word(phrases) => {
                format!("In rule '{rule}', “{word}” is misspelt.")
            }
            RuleChange::Reworded(_, phrases) => {
                let [old, new] = &**phrases;
                format!("In rule '{rule}', “{old}” becomes “{new}”.")
            }
            RuleChange::Cell(conditions, kind) => {
                let words = |it| in_words(&[it], Style::Sentence(*kind));
                match &**conditions {
                    (old, Some(new)) => format!(
                        "In row '{rule}', “{}” becomes “{}”.",
                        words(old),
                        words(new)
                    ),
                    (old, None) => format!("Row '{rule}' no longer asks whether {}.", words(old)),
                }
            }
            RuleChange::Outcome(old, new) => {
                let [old, new] = [old, new].map(|it| it.name().to_lowercase());
                format!("Row '{rule}' says {new} where it now says {old}.")
            }
            RuleChange::Verb(old, new) => {
                let [old, new] = [old, new].map(|verb| verb.replace('y', "ie") + "s");
                format!("Rule '{rule}' {new} where it now {old}.")
            }
            RuleChange::Dropped => format!("Rule '{rule}' is deleted."),
        },
        Slip::Param {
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
        Slip::GrantDropped { role, target } if target == "*" => {
            format!("The role {role} loses its grant of every action.")
        }
        Slip::GrantDropped { role, target } => {
            format!("The role {role} loses its grant of {target}.")
        }
        Slip::Move {
            object_type,
            from,
            to,
            lifted_roles,
        } => match list_of(lifted_roles, "or") {
            roles if roles.is_empty() => {
                format!("{object_type} can no longer move from {from} to {to}.")
            }
            roles => {
                format!("Anyone may move {object_type} from {from} to {to}, and not only {roles}.")
            }
        },
    };
    one_line(&redact(&sentence))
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

#[cfg(test)]
mod tests {
    use serde_json::json;

    use super::slip_words;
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
        let all: String = slips.map(slip_words).collect();
        for word in ["Act", "kind=hotel"] {
            assert!(all.contains(&format!("“{word}” is misspelt.")), "{all}");
        }
    }
}
