//! One expression of a rule, and where it stands in the rule text.

use std::collections::HashMap;
use std::ops::Deref;
use std::sync::{Arc, LazyLock};

use regex::Regex;

use super::{Expr, Fault, Rule, Span, parser};
use crate::limits;

/// A condition, with its lines joined, or one `then` line.
#[derive(Clone, Debug)]
pub struct Line {
    /// Where the joined lines stand in the rule text.
    pub pieces: Vec<Span>,
    content: Arc<Content>,
}

/// All of a line that does not depend on where it stands.
#[derive(Debug)]
pub struct Content {
    pub text: String,
    pub parsed: Result<Expr, Box<Fault>>,
    /// A leading `NAME =`, which the server drops.
    pub dropped: Option<Span>,
}

/// The lines of an earlier policy, by their text. A keystroke changes one, and the others need not be parsed again.
#[derive(Default)]
pub struct KnownLines<'a>(HashMap<&'a str, &'a Arc<Content>>);

/// A quoted concept name in a `sim(` or `similar(` call, found by pattern as the server finds it.
pub struct ConceptUse {
    pub name: Span,
    pub threshold: Option<f64>,
}

impl<'a> KnownLines<'a> {
    pub fn of(rules: &'a [Rule]) -> Self {
        let lines = rules.iter().flat_map(Rule::lines);
        Self(lines.map(|it| (it.text.as_str(), &it.content)).collect())
    }
}

impl Content {
    fn parse(text: String) -> Self {
        let too_long = || format!("it is longer than {} bytes", limits::EXPRESSION_BYTES);
        let result = if text.len() > limits::EXPRESSION_BYTES {
            Err(Box::new(Fault::OverLimit(
                too_long(),
                0..text.floor_char_boundary(40),
            )))
        } else {
            parser::parse_line(&text)
        };
        let dropped = result
            .as_ref()
            .ok()
            .and_then(|(_, dropped)| dropped.clone());
        Self {
            text,
            parsed: result.map(|(expr, _)| expr),
            dropped,
        }
    }
}

impl Deref for Line {
    type Target = Content;

    fn deref(&self) -> &Content {
        &self.content
    }
}

impl Line {
    pub(super) fn new(source: &str, pieces: Vec<Span>, known: &KnownLines) -> Self {
        let text = pieces
            .iter()
            .map(|piece| &source[piece.clone()])
            .collect::<Vec<_>>()
            .join(" ");
        let content = match known.0.get(text.as_str()) {
            Some(content) => Arc::clone(content),
            None => Arc::new(Content::parse(text)),
        };
        Self { pieces, content }
    }

    /// A span of this line, as a span of the rule text.
    pub fn locate(&self, span: &Span) -> Span {
        let place = |mut offset: usize| {
            for piece in &self.pieces {
                if offset <= piece.len() {
                    return piece.start + offset;
                }
                offset -= piece.len() + 1;
            }
            self.pieces.last().map_or(0, |piece| piece.end)
        };
        place(span.start)..place(span.end)
    }

    /// The text of a span, with any brackets that grouping left outside it.
    pub fn quote(&self, span: &Span) -> String {
        let text = &self.text[span.clone()];
        let opened = text.matches('(').count();
        let closed = text.matches(')').count();
        format!(
            "{}{text}{}",
            "(".repeat(closed.saturating_sub(opened)),
            ")".repeat(opened.saturating_sub(closed))
        )
    }

    pub fn whole(&self) -> Span {
        self.locate(&(0..self.text.len()))
    }

    pub fn descendants(&self) -> impl Iterator<Item = &Expr> {
        self.parsed.iter().flat_map(Expr::descendants)
    }

    pub fn uses_similarity(&self) -> bool {
        match &self.parsed {
            Ok(expr) => expr
                .descendants()
                .any(|expr| matches!(expr.called(), Some("sim" | "similar"))),
            // The server may run what we cannot parse.
            Err(fault) => fault.leaves_doubt() && !self.concept_uses().is_empty(),
        }
    }

    pub fn concept_uses(&self) -> Vec<ConceptUse> {
        static CALL: LazyLock<Regex> = LazyLock::new(|| {
            let pattern = r#"(?-u:\b)sim(ilar)?\s*\([^,]+,\s*["']([^"']+)["'](?:\s*\)\s*(?:[<>]=?|==)\s*([0-9]*\.?[0-9]+))?"#;
            Regex::new(pattern).expect("a valid pattern")
        });
        let found = |call: regex::Captures| {
            let threshold = call
                .get(3)
                .filter(|_| call.get(1).is_none())
                .and_then(|number| number.as_str().parse().ok());
            Some(ConceptUse {
                name: call.get(2)?.range(),
                threshold,
            })
        };
        // Compiling the pattern takes longer than all the rest of a short command.
        if self.text.contains("sim") {
            CALL.captures_iter(&self.text).filter_map(found).collect()
        } else {
            Vec::new()
        }
    }
}
