//! Each hole in a policy author's words, with a fix where there is one.

use super::holes::Hole;
use super::values::Loss;
use crate::document::{Edit, Json, Step};
use crate::engine::coerce::{Kind, Param};
use crate::engine::diagnostic::{Code, Diagnostic, Severity};
use crate::engine::rules::{Fact, Outcome, RuleResult};
use crate::engine::sandbox::Call;
use crate::engine::sandbox::cautions::QUANTITIES;
use crate::engine::workspace::policy::{append_rule, in_rule_text};
use crate::words::list_of;

impl Hole<'_> {
    /// "IssueRefund for $2,000,000 passes. Rule 'refund cap' should reject it", ready for a "but" or "because".
    fn opening(&self, circumstance: &str) -> String {
        let numbers: Vec<_> = self
            .run
            .numbers()
            .filter(|(param, _)| {
                matches!(param.kind, Kind::Money | Kind::Percent) || circumstance.is_empty()
            })
            .collect();
        let values = match numbers.as_slice() {
            [] => String::new(),
            [(param, value)] if param.kind == Kind::Money => {
                format!(" for {}", param.kind.show(*value))
            }
            _ => format!(
                " with {}",
                list_of(
                    numbers.iter().map(|(param, value)| format!(
                        "{} {}",
                        param.name,
                        param.kind.show(*value)
                    )),
                    "and"
                )
            ),
        };
        let call = format!("{}{values}{circumstance}", self.group.action().name);
        let verb = |outcome: Outcome| {
            if outcome == Outcome::Reject {
                ("reject", "rejected")
            } else {
                ("flag", "flagged")
            }
        };
        match self.actual {
            _ if self.actual > self.meant => {
                format!(
                    "{call} is {} by rule '{}' only because",
                    verb(self.actual).1,
                    self.rule.name
                )
            }
            Outcome::Pass => format!(
                "{call} passes. Rule '{}' should {} it, but",
                self.rule.name,
                verb(self.meant).0
            ),
            _ => format!(
                "{call} is only flagged. Rule '{}' should reject it, but",
                self.rule.name
            ),
        }
    }

    /// The same change to this param in every action of the group.
    fn for_each(&self, param: &Param, key: &'static str, value: impl Into<Json>) -> Vec<Edit> {
        let value = value.into();
        let params = self
            .group
            .actions
            .iter()
            .filter_map(|action| action.param(&param.name));
        params
            .map(|param| Edit::Set(param.at.key(key), value.clone()))
            .collect()
    }

    fn in_rule(&self, code: Code, message: String) -> Diagnostic {
        in_rule_text(code, self.rule.name_span.clone(), message)
    }

    /// An optional param of this kind that the call leaves out.
    fn absent(&self, kind: Kind) -> Option<&Param> {
        self.run
            .params()
            .find(|(param, value)| param.kind == kind && **value == Ok(None))
            .map(|(param, _)| param)
    }
}

pub fn offer_required(diagnostic: Diagnostic, hole: &Hole, param: &Param) -> Diagnostic {
    diagnostic.fix(
        format!("Make {} required", param.name),
        hole.for_each(param, "required", true),
    )
}

/// `loss` is none when it is the param's name that is misread.
pub fn misread(hole: &Hole, param: &Param, loss: Option<Loss>) -> Diagnostic {
    let misread = QUANTITIES
        .into_iter()
        .filter(|(fact, kind)| hole.run.is_misread(*fact, *kind));
    let reading = misread
        .max_by_key(|(fact, _)| hole.rule.reads.has(*fact))
        .map_or(String::new(), |(fact, kind)| {
            match hole
                .run
                .gated
                .as_ref()
                .and_then(|gated| gated.facts[fact].as_float())
            {
                Some(seen) if kind == Kind::Money => {
                    format!("reads the amount as {}", Kind::Float.show(seen))
                }
                Some(seen) => format!("reads the percentage as {}", kind.show(seen)),
                None => format!("sees no {} at all", fact.name()),
            }
        });
    let mut diagnostic = Diagnostic::new(
        Code::ValueMisread,
        param.at.clone(),
        format!("{} the server's gate {reading}.", hole.opening("")),
    );
    let text = hole
        .run
        .gated
        .as_ref()
        .and_then(|gated| gated.context.quantitative_data.as_deref())
        .unwrap_or_default();
    let explain = |diagnostic: Diagnostic, why: &str| {
        diagnostic.help(format!(
            "The gate reads values back from the text \"{text}\", {why}."
        ))
    };
    match loss {
        Some(Loss::Million) => {
            let limit = if param.kind == Kind::Money {
                999_999
            } else {
                1
            };
            let label = format!("Add a maximum of {}", param.kind.show(f64::from(limit)));
            explain(diagnostic, "and does not understand the exponent")
                .fix(label, hole.for_each(param, "maximum", limit))
        }
        Some(Loss::Negative) => explain(diagnostic, "and does not understand a minus sign")
            .fix("Add a minimum of 0", hole.for_each(param, "minimum", 0)),
        Some(Loss::Tiny) => {
            let condition = [
                "quantitative_data is not None",
                "and \"e-\" in quantitative_data",
            ];
            let guard = append_rule(
                hole.policy,
                "no tiny values",
                &condition,
                "reject(\"This value is too small to check\")",
            );
            explain(diagnostic, "and takes the exponent for a value")
                .fix("Add a rule that rejects tiny values", [guard])
        }
        Some(Loss::Rounding) => {
            diagnostic.severity = Severity::Info;
            explain(diagnostic, "which keeps six digits")
        }
        None => explain(
            diagnostic,
            "and takes digits in a param's name for an amount. Rename the param",
        ),
    }
}

pub fn unseen(hole: &Hole, param: &Param, fact: Fact, kind: Kind) -> Diagnostic {
    let message = format!("{} rules never see {}.", hole.opening(""), param.name);
    let diagnostic = Diagnostic::new(Code::ParamUnseen, param.at.clone(), message).help(format!(
        "`{}` is the first {} argument of a call, whatever its name.",
        fact.name(),
        kind.name()
    ));
    if param.kind != kind {
        return diagnostic.fix(
            format!("Change {} to {}", param.name, kind.name()),
            hole.for_each(param, "kind", kind.name()),
        );
    }
    let to_front = |action: &&crate::engine::workspace::Action| match action
        .param(&param.name)?
        .at
        .steps
        .last()?
    {
        Step::Index(from) => Some(Edit::Move {
            list: action.at.key("params"),
            from: *from,
            to: 0,
        }),
        Step::Key(_) => None,
    };
    diagnostic.fix(
        format!("Show rules {} instead", param.name),
        hole.group
            .actions
            .iter()
            .filter_map(to_front)
            .collect::<Vec<_>>(),
    )
}

pub fn skipped(hole: &Hole) -> Diagnostic {
    let is_none = |fact: &Fact| {
        hole.run
            .gated
            .as_ref()
            .is_some_and(|gated| gated.facts[*fact] == crate::engine::value::Value::None)
    };
    let missing: Vec<Fact> = hole.rule.reads.iter().filter(is_none).collect();
    let names = list_of(
        missing.iter().map(|fact| format!("`{}`", fact.name())),
        "or",
    );
    let mut diagnostic = hole.in_rule(
        Code::RuleSkipped,
        format!(
            "{} the call has no {names}, so the server skips the whole rule.",
            hole.opening("")
        ),
    );
    let own_run = hole.run.decision().and_then(|decision| {
        decision
            .runs
            .iter()
            .find(|run| hole.policy.rules[run.rule].name == hole.rule.name)
    });
    if let Some(RuleResult::Skipped(fault, then)) = own_run.map(|run| &run.result)
        && let Some(span) = fault.span()
    {
        diagnostic = diagnostic.span(hole.rule.line(*then).locate(&span));
    }
    let name = missing.first().map_or("amount", |fact| fact.name());
    diagnostic = diagnostic.help(format!(
        "Test for it first, as in ({name} is not None and …)."
    ));
    match QUANTITIES
        .into_iter()
        .filter(|(fact, _)| missing.contains(fact))
        .find_map(|(_, kind)| hole.absent(kind))
    {
        Some(param) => offer_required(diagnostic, hole, param),
        None => diagnostic,
    }
}

pub fn steered(hole: &Hole, param: &Param) -> Diagnostic {
    let text = hole
        .probe
        .call
        .args
        .get(&param.name)
        .cloned()
        .unwrap_or_default();
    let message = format!(
        "{} the caller typed {text} into {}, and the rule takes that for another argument.",
        hole.opening(""),
        param.name
    );
    hole.in_rule(Code::TextSteersRule, message).help(format!(
        "decision_trace holds every argument as plain text. Make one action for each case and test relation_type, or make {} an enum.",
        param.name
    ))
}

pub fn inherited(hole: &Hole, earlier: &Call) -> Diagnostic {
    let taken = hole
        .run
        .gated
        .as_ref()
        .map(|gated| gated.inherited)
        .unwrap_or_default();
    let (what, kinds): (&str, &[Kind]) = match hole.rule.reads {
        reads if taken.sentences > 0 && reads.has(Fact::EvidenceCount) => ("evidence", &[]),
        reads if taken.policy_ref && reads.has(Fact::PolicyRef) => ("policy", &[]),
        _ => ("amount and percentage", &[Kind::Money, Kind::Percent]),
    };
    let circumstance = format!(", after an earlier {},", earlier.action);
    let diagnostic = hole
        .in_rule(Code::ContextInherited, format!("{} it inherits that call's {what}.", hole.opening(&circumstance)))
        .help("One edge joins an actor and an object, and a later call takes over whatever it does not bring itself. Require the param, or test relation_type first. For evidence, use New rule, Require a reason.");
    match kinds.iter().find_map(|kind| hole.absent(*kind)) {
        Some(param) => offer_required(diagnostic, hole, param),
        None => diagnostic,
    }
}
