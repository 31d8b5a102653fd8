//! The words of the findings about what calls can do.

use super::Words;
use crate::analysis::findings::behaviour::{Cause, Flaw, Gap, Hole, Inheritance};
use crate::analysis::solver::Loss;
use crate::engine::coerce::Kind;
use crate::engine::rules::{Fact, FactSet, Outcome};
use crate::words::list_of;

fn said(headline: String, subject: impl Into<String>) -> Words {
    Words {
        headline,
        subject: Some(subject.into()),
        ..Words::default()
    }
}

fn helped(words: Words, help: impl Into<String>) -> Words {
    Words {
        help: Some(help.into()),
        ..words
    }
}

fn fixed(words: Words, label: impl Into<String>) -> Words {
    Words {
        fix_label: Some(label.into()),
        ..words
    }
}

fn requiring(words: Words, param: Option<&String>) -> Words {
    Words {
        fix_label: param.map(|param| format!("Make {param} required")),
        ..words
    }
}

pub fn words(flaw: &Flaw) -> Words {
    match flaw {
        Flaw::Hole(hole) => {
            let mut words = of_hole(hole);
            if !hole.is_exact {
                words.headline += " This rests on a score or expression that is not known.";
            }
            words
        }
        Flaw::Gap(gap) => of_gap(gap),
        Flaw::Avoidable {
            action,
            rule,
            param,
        } => requiring(
            said(
                format!("{action} avoids rule '{rule}' by leaving out {param}."),
                format!("{rule}: {param}"),
            ),
            Some(param),
        ),
        Flaw::NeverFires { rule, reads } => helped(
            said(format!("No action can fire rule '{rule}'."), &**rule),
            why_never(*reads),
        ),
        Flaw::Shadowed { rule, by } => helped(
            said(
                format!(
                    "Rule '{rule}' never decides: whenever it fires, a more severe rule such as '{by}' does too."
                ),
                &**rule,
            ),
            "Lower its limit, or remove it.",
        ),
        Flaw::Duplicate { rule, of } => fixed(
            said(
                format!("Rule '{rule}' does the same as '{of}', for every call."),
                &**rule,
            ),
            format!("Remove '{rule}'"),
        ),
        Flaw::TrustsCaller { rule, facts } => {
            let facts = list_of(facts.iter().map(|fact| fact.name()), "and");
            helped(
                said(
                    format!(
                        "Rule '{rule}' trusts the actor's name ({facts}), and a caller can give any name."
                    ),
                    &**rule,
                ),
                "Only roles are verified. Make one action for each tier, and grant each to its role.",
            )
        }
        Flaw::RowOutOfDate { action, rule } => {
            let headline = match action {
                Some(action) => format!(
                    "Rule '{rule}' was made from the table of {action}, and no longer fits that action's params."
                ),
                None => format!(
                    "Rule '{rule}' was made from a row of an action that is gone or has another name, so it never fires."
                ),
            };
            let help = "Compile it again, or put back what the catalog lost. To keep it as a hand-written rule, delete its comment.";
            fixed(
                helped(said(headline, rule.to_string()), help),
                "Compile it again",
            )
        }
        Flaw::RowNotEnforced { action, row } => helped(
            said(
                format!("A row of {action} is not enforced: {row}."),
                row.clone(),
            ),
            "It is saved as it was typed. The table says what it lacks, and it comes on once that is mended.",
        ),
        Flaw::CompiledEarlier { action } => {
            let headline = format!(
                "The table of {action} has rows that an earlier release compiled, or that were edited by hand."
            );
            let help =
                "Compiled again they say the same, and are exact to the cent for every call.";
            fixed(
                helped(said(headline, action.clone()), help),
                "Compile them again",
            )
        }
        Flaw::NotProved { action, why } => said(
            format!("The check of {action} is not complete. {why}"),
            "not proved",
        ),
        Flaw::Ungoverned { action } => {
            said(format!("No rule can flag or reject {action}."), "no rule")
        }
        Flaw::FlagStillSends { action } => helped(
            said(
                format!("A flagged {action} still fires its webhook, before anyone reviews it."),
                "webhooks",
            ),
            "Only reject stops a handler.",
        ),
    }
}

fn why_never(reads: FactSet) -> String {
    use Fact::{ApprovedVia, Confidence, IsActive, Percent, TemporalInfo, ValidFrom, ValidUntil};
    let surprising = [
        Percent,
        TemporalInfo,
        ApprovedVia,
        ValidFrom,
        ValidUntil,
        IsActive,
        Confidence,
    ];
    let hints = reads
        .iter()
        .filter(|fact| surprising.contains(fact))
        .map(|fact| format!("{}: {}. ", fact.name(), fact.meaning()));
    hints.collect::<String>()
        + "A call that the roles or the lifecycle refuse never reaches it. It may still govern decisions that are not actions."
}

fn of_gap(
    Gap {
        action,
        param,
        kind,
        edges: [end, start],
        rules,
    }: &Gap,
) -> Words {
    let (low, high) = (kind.show(end.value), kind.show(start.value));
    let sliver = match (end.is_below, start.is_below) {
        _ if end.value == start.value => format!("of exactly {low}"),
        (true, false) => format!("between {low} and {high}"),
        (true, true) => format!("over {low} up to {high}"),
        (false, is_included) => format!(
            "from {low} {} {high}",
            if is_included { "up to" } else { "to under" }
        ),
    };
    let bands = match rules {
        [below, above] if below == above => {
            format!("rule '{below}' stops the values on both sides")
        }
        [below, above] => {
            format!("rule '{below}' stops the values just below and '{above}' those just above")
        }
    };
    let words = said(
        format!("{action} with {param} {sliver} passes, though {bands}."),
        format!("{}: {high}", rules[0]),
    );
    fixed(words, format!("Extend '{}' to {high}", rules[0]))
}

/// "IssueRefund for $2,000,000 passes. Rule 'refund cap' should reject it, but", ready for the reason.
fn opening(hole: &Hole, circumstance: &str) -> String {
    let is_worth_saying = |(_, kind, _): &&(String, Kind, f64)| {
        matches!(kind, Kind::Money | Kind::Percent) || circumstance.is_empty()
    };
    let show = |kind: Kind, value: f64| match value == 0.0 && value.is_sign_negative() {
        true => format!("-{}", kind.show(0.0)),
        false => kind.show(value),
    };
    let values = match hole
        .numbers
        .iter()
        .filter(is_worth_saying)
        .collect::<Vec<_>>()
        .as_slice()
    {
        [] => String::new(),
        [(_, Kind::Money, value)] => format!(" for {}", show(Kind::Money, *value)),
        all => format!(
            " with {}",
            list_of(
                all.iter()
                    .map(|(name, kind, value)| format!("{name} {}", show(*kind, *value))),
                "and"
            )
        ),
    };
    let (call, rule) = (format!("{}{values}{circumstance}", hole.action), &hole.rule);
    match (hole.actual, hole.meant) {
        (Outcome::Reject, _) => format!("{call} is rejected by rule '{rule}' only because"),
        (Outcome::Flag, Outcome::Pass) => {
            format!("{call} is flagged by rule '{rule}' only because")
        }
        (Outcome::Flag, _) => {
            format!("{call} is only flagged. Rule '{rule}' should reject it, but")
        }
        (Outcome::Pass, Outcome::Reject) => {
            format!("{call} passes. Rule '{rule}' should reject it, but")
        }
        (Outcome::Pass, _) => format!("{call} passes. Rule '{rule}' should flag it, but"),
    }
}

fn of_hole(hole: &Hole) -> Words {
    let because = |reason: String, cause: &str| {
        said(
            format!("{} {reason}.", opening(hole, "")),
            format!("{}: {cause}", hole.rule),
        )
    };
    match &hole.cause {
        Cause::Misread {
            kind,
            loss,
            fact,
            seen,
            text,
        } => {
            let reading = match (seen, fact) {
                (Some(seen), Fact::Amount) => {
                    format!("reads the amount as {}", Kind::Float.show(*seen))
                }
                (Some(seen), _) => format!("reads the percentage as {}", Kind::Percent.show(*seen)),
                (None, _) => format!("sees no {} at all", fact.name()),
            };
            let (cause, why, fix_label) = of_loss(*loss, *kind);
            let words = Words {
                fix_label,
                ..because(format!("the server's gate {reading}"), cause)
            };
            helped(
                words,
                format!("The gate reads values back from the text \"{text}\", {why}."),
            )
        }
        Cause::Unseen {
            param,
            fact,
            kind,
            has_that_kind,
        } => {
            let help = format!(
                "`{}` is the first {} argument of a call, whatever its name.",
                fact.name(),
                kind.name()
            );
            let label = if *has_that_kind {
                format!("Show rules {param} instead")
            } else {
                format!("Change {param} to {}", kind.name())
            };
            fixed(
                helped(because(format!("rules never see {param}"), param), help),
                label,
            )
        }
        Cause::Skipped { missing, left_out } => {
            let names = list_of(
                missing.iter().map(|fact| format!("`{}`", fact.name())),
                "or",
            );
            let words = because(
                format!("the call has no {names}, so the server skips the whole rule"),
                "a missing value",
            );
            let name = missing.first().map_or("amount", |fact| fact.name());
            requiring(
                helped(
                    words,
                    format!("Test for it first, as in ({name} is not None and …)."),
                ),
                left_out.as_ref(),
            )
        }
        Cause::Steered { param, text } => helped(
            because(
                format!(
                    "the caller typed {text} into {param}, and the rule takes that for another argument"
                ),
                "free text",
            ),
            format!(
                "Rules read all the arguments as one text. Make {param} a choice from a list (an enum), or give each case an action of its own."
            ),
        ),
        Cause::Inherited {
            earlier_action,
            what,
            left_out,
        } => {
            let what = match what {
                Inheritance::Evidence => "evidence",
                Inheritance::Policy => "policy",
                Inheritance::Quantities => "amount and percentage",
            };
            let headline = format!(
                "{} it inherits that call's {what}.",
                opening(hole, &format!(", after an earlier {earlier_action},"))
            );
            let help = "One edge joins an actor and an object, and a later call takes over whatever it does not bring itself. \
                Require the param, or test relation_type first. For evidence, use New rule, Require a reason.";
            requiring(
                helped(
                    said(headline, format!("{}: an earlier call", hole.rule)),
                    help,
                ),
                left_out.as_ref(),
            )
        }
    }
}

/// The cause in a finding's subject, what the gate gets wrong, and the label of the fix.
fn of_loss(loss: Option<Loss>, kind: Kind) -> (&'static str, &'static str, Option<String>) {
    match loss {
        Some(Loss::Million) => {
            let limit = kind.show(if kind == Kind::Money { 999_999.0 } else { 1.0 });
            (
                "a million or more",
                "and does not understand the exponent",
                Some(format!("Add a maximum of {limit}")),
            )
        }
        Some(Loss::Negative) => (
            "negative values",
            "and does not understand a minus sign",
            Some("Add a minimum of 0".into()),
        ),
        Some(Loss::Tiny) => (
            "tiny values",
            "and takes the exponent for a value",
            Some("Add a rule that rejects tiny values".into()),
        ),
        Some(Loss::Unreadable) => (
            "extreme values",
            "and does not understand how such a value is printed",
            None,
        ),
        Some(Loss::Rounding) => ("rounding", "which keeps six digits", None),
        None => (
            "a param's name",
            "and takes digits in a param's name for an amount. Rename the param",
            None,
        ),
    }
}
