//! Rewrites of rule text where the author's intent is clear.

use super::rule_reader::RuleReader;
use crate::analysis::findings::Finding;
use crate::document::Edit;
use crate::engine::coerce::scan;
use crate::engine::rules::lexer::{Token, tokens};
use crate::engine::rules::{FUNCTIONS, Fact, Line, Span};
use crate::engine::value::text::round_to_digits;

#[derive(Clone, Copy, Debug, PartialEq)]
enum Mistake {
    CommentAsVerb,
    QuotedNumber,
    PercentSign,
    FormattedAmount,
    ForeignOperator,
    SpecialSpace,
    SingleEquals,
    UncalledVerb,
    WrongCase,
    UnknownVerb,
    BareReason,
}

impl Mistake {
    fn advice(self) -> &'static str {
        match self {
            Self::CommentAsVerb => "A line that is only a comment cannot stand under `then`.",
            Self::QuotedNumber => "A number takes no quotes.",
            Self::PercentSign => "Percentages are fractions: 15% is 0.15.",
            Self::FormattedAmount => "Write amounts in plain digits.",
            Self::ForeignOperator => "Rules are written in Python.",
            Self::SpecialSpace => "This is a special space, as pasted from a document.",
            Self::SingleEquals => "`==` compares; a single `=` does not.",
            Self::UncalledVerb => "A verb acts only when it is called, with brackets.",
            Self::WrongCase => "Capitals matter.",
            Self::UnknownVerb => "The verbs are reject, flag and notify.",
            Self::BareReason => "A verb's reason goes in brackets.",
        }
    }
}

/// All the repairs of a line.
pub struct Mended {
    /// Where the first one is, in the line.
    pub span: Span,
    advice: &'static str,
    label: String,
    edits: Vec<Edit>,
}

pub(super) fn with_repair(finding: Finding, mended: Option<Mended>) -> Finding {
    match mended {
        Some(mended) => finding.help(mended.advice).fix(mended.label, mended.edits),
        None => finding,
    }
}

struct Repair {
    span: Span,
    replacement: String,
    mistake: Mistake,
}

pub(super) fn mend(reader: &RuleReader, line: &Line) -> Option<Mended> {
    let repairs = repairs(line, std::ptr::eq(line, &reader.rule.condition));
    let first = repairs.first()?;
    let label = match (repairs.len(), first.mistake) {
        (1, Mistake::CommentAsVerb) => "Remove it".into(),
        (1, Mistake::SpecialSpace) => "Use a plain space".into(),
        (1, _) => format!(
            "Change {} to {}",
            &line.text[first.span.clone()],
            first.replacement
        ),
        (places, _) => format!("Mend {places} places"),
    };
    let edit = |repair: &Repair| reader.replace(line, &repair.span, &repair.replacement);
    Some(Mended {
        span: first.span.clone(),
        advice: first.mistake.advice(),
        label,
        edits: repairs.iter().rev().map(edit).collect(),
    })
}

const SPELLINGS: [&str; 8] = ["and", "or", "not", "in", "is", "True", "False", "None"];
const SYNONYMS: [(&str, &[&str]); 3] = [
    ("reject", &["block", "deny", "refuse", "fail", "stop"]),
    ("flag", &["warn", "review", "escalate", "alert"]),
    ("notify", &["note", "log", "print", "inform"]),
];

fn repairs(line: &Line, is_condition: bool) -> Vec<Repair> {
    let text = &line.text;
    let tokens = tokens(text, 0..text.len());
    let word = |at: usize| tokens.get(at).map_or("", |(_, span)| &text[span.clone()]);
    let is_number = |at: usize| {
        word(at)
            .trim_start_matches('.')
            .starts_with(|c: char| c.is_ascii_digit())
    };
    let is_numeric_fact = |at: usize| {
        [
            Fact::Amount,
            Fact::Percent,
            Fact::EvidenceCount,
            Fact::Confidence,
        ]
        .iter()
        .any(|fact| fact.name() == word(at))
    };
    let mut found: Vec<Repair> = Vec::new();
    for (at, (token, span)) in tokens.iter().enumerate() {
        if found.last().is_some_and(|last| span.start < last.span.end) {
            continue;
        }
        let own = word(at);
        let rest = &text[span.start..];
        let previous = word(at.wrapping_sub(1));
        let after_comparison = ["<", "<=", ">", ">=", "==", "!=", "="].contains(&previous);
        let ends_operand = |at: usize| {
            ["", "and", "or", ")", "<", "<=", ">", ">=", "if", "else"]
                .iter()
                .any(|next| word(at).eq_ignore_ascii_case(next))
        };
        let pair = [
            ("&&", "and"),
            ("||", "or"),
            ("=>", ">="),
            ("=<", "<="),
            ("<>", "!="),
            ("===", "=="),
        ]
        .into_iter()
        .find(|(wrong, _)| rest.starts_with(wrong));
        let spelled = SPELLINGS
            .into_iter()
            .chain(FUNCTIONS)
            .find(|right| own.eq_ignore_ascii_case(right));
        let synonym = SYNONYMS
            .into_iter()
            .find(|(_, others)| others.contains(&own.to_lowercase().as_str()))
            .map(|(verb, _)| verb);
        let money = scan::amount(rest).filter(|amount| {
            amount.range.start == 0
                && rest[amount.range.clone()].contains(['$', '€', '£', '¥', ','])
        });
        let (length, replacement, mistake) = match token {
            Token::Comment if at == 0 => (own.len(), String::new(), Mistake::CommentAsVerb),
            Token::Comment => continue,
            Token::Quoted { body, .. }
                if after_comparison
                    && is_numeric_fact(at.wrapping_sub(2))
                    && text[body.clone()].parse::<f64>().is_ok() =>
            {
                (
                    own.len(),
                    text[body.clone()].to_owned(),
                    Mistake::QuotedNumber,
                )
            }
            Token::Quoted { .. } => continue,
            Token::Number(value) if word(at + 1) == "%" && ends_operand(at + 2) => {
                let fraction = round_to_digits(value.as_float().unwrap_or_default() / 100.0, 15);
                (
                    tokens[at + 1].1.end - span.start,
                    fraction.to_string(),
                    Mistake::PercentSign,
                )
            }
            _ if (!is_number(at) || after_comparison || at == 0)
                && let Some(amount) = money =>
            {
                (
                    amount.range.end,
                    round_to_digits(amount.value, 15).to_string(),
                    Mistake::FormattedAmount,
                )
            }
            _ if let Some((wrong, right)) = pair => {
                (wrong.len(), right.into(), Mistake::ForeignOperator)
            }
            Token::Bad(_) if own.trim().is_empty() => {
                (own.len(), " ".into(), Mistake::SpecialSpace)
            }
            _ if own == "=" && is_condition => (1, "==".into(), Mistake::SingleEquals),
            Token::Name
                if !is_condition
                    && tokens.len() == 1
                    && let Some(verb) = spelled
                        .filter(|name| FUNCTIONS[2..].contains(name))
                        .or(synonym) =>
            {
                (own.len(), format!("{verb}()"), Mistake::UncalledVerb)
            }
            Token::Name if let Some(right) = spelled.filter(|right| *right != own) => {
                (own.len(), right.into(), Mistake::WrongCase)
            }
            Token::Name
                if word(at + 1) == "("
                    && let Some(verb) = synonym =>
            {
                (own.len(), verb.into(), Mistake::UnknownVerb)
            }
            Token::Name
                if at == 0
                    && tokens.len() == 2
                    && spelled.is_some()
                    && matches!(tokens[1].0, Token::Quoted { .. }) =>
            {
                (
                    text.len(),
                    format!("{own}({})", word(1)),
                    Mistake::BareReason,
                )
            }
            _ => continue,
        };
        found.push(Repair {
            span: span.start..span.start + length,
            replacement,
            mistake,
        });
    }
    found
}
