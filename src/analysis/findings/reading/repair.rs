//! Rewrites of rule text where the author's intent is clear.

use crate::engine::coerce::scan;
use crate::engine::rules::lexer::{Token, tokens};
use crate::engine::rules::{FUNCTIONS, Fact, Line, Span};
use crate::engine::value::text::round_to_digits;

pub struct Repair {
    /// In the line.
    pub span: Span,
    pub replacement: String,
    pub why: &'static str,
}

const SPELLINGS: [&str; 8] = ["and", "or", "not", "in", "is", "True", "False", "None"];
const SYNONYMS: [(&str, &[&str]); 3] = [
    ("reject", &["block", "deny", "refuse", "fail", "stop"]),
    ("flag", &["warn", "review", "escalate", "alert"]),
    ("notify", &["note", "log", "print", "inform"]),
];

pub fn repairs(line: &Line, is_condition: bool) -> Vec<Repair> {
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
        let (own, rest, previous) = (word(at), &text[span.start..], word(at.wrapping_sub(1)));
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
        let (length, replacement, why) = match token {
            Token::Comment if at == 0 => (
                own.len(),
                String::new(),
                "A line that is only a comment cannot stand under `then`.",
            ),
            Token::Comment => continue,
            Token::Quoted { body, .. }
                if after_comparison
                    && is_numeric_fact(at.wrapping_sub(2))
                    && text[body.clone()].parse::<f64>().is_ok() =>
            {
                (
                    own.len(),
                    text[body.clone()].to_owned(),
                    "A number takes no quotes.",
                )
            }
            Token::Quoted { .. } => continue,
            Token::Number(value) if word(at + 1) == "%" && ends_operand(at + 2) => {
                let fraction = round_to_digits(value.as_float().unwrap_or_default() / 100.0, 15);
                (
                    tokens[at + 1].1.end - span.start,
                    fraction.to_string(),
                    "Percentages are fractions: 15% is 0.15.",
                )
            }
            _ if (!is_number(at) || after_comparison || at == 0)
                && let Some(amount) = money =>
            {
                (
                    amount.range.end,
                    round_to_digits(amount.value, 15).to_string(),
                    "Write amounts in plain digits.",
                )
            }
            _ if let Some((wrong, right)) = pair => {
                (wrong.len(), right.into(), "Rules are written in Python.")
            }
            Token::Bad(_) if own.trim().is_empty() => (
                own.len(),
                " ".into(),
                "This is a special space, as pasted from a document.",
            ),
            _ if own == "=" && is_condition => {
                (1, "==".into(), "`==` compares; a single `=` does not.")
            }
            Token::Name
                if !is_condition
                    && tokens.len() == 1
                    && let Some(verb) = spelled
                        .filter(|name| FUNCTIONS[2..].contains(name))
                        .or(synonym) =>
            {
                (
                    own.len(),
                    format!("{verb}()"),
                    "A verb acts only when it is called, with brackets.",
                )
            }
            Token::Name if let Some(right) = spelled.filter(|right| *right != own) => {
                (own.len(), right.into(), "Capitals matter.")
            }
            Token::Name
                if word(at + 1) == "("
                    && let Some(verb) = synonym =>
            {
                (
                    own.len(),
                    verb.into(),
                    "The verbs are reject, flag and notify.",
                )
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
                    "A verb's reason goes in brackets.",
                )
            }
            _ => continue,
        };
        found.push(Repair {
            span: span.start..span.start + length,
            replacement,
            why,
        });
    }
    found
}
