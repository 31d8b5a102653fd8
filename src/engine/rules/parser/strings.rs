//! Adjacent string literals and f-strings.

use super::{Parsed, parse_field};
use crate::engine::rules::lexer::{Token, unescape};
use crate::engine::rules::{Expr, ExprKind, Fault, Span};
use crate::engine::value::{Failure, Value};

pub fn join_literals(text: &str, literals: &[(Token, Span)], nesting: usize) -> Parsed<ExprKind> {
    let mut parts = Vec::new();
    for (token, _) in literals {
        if let Token::Quoted {
            body,
            is_raw,
            is_format,
        } = token
        {
            let reader = Reader {
                text,
                is_raw: *is_raw,
                nesting,
            };
            if *is_format {
                parts.extend(reader.parts(body.clone())?)
            } else {
                parts.push(reader.plain(body.clone())?)
            }
        }
    }
    if let [
        Expr {
            kind: whole @ ExprKind::Literal(Value::Text(_)),
            ..
        },
    ] = &parts[..]
    {
        return Ok(whole.clone());
    }
    let constant = |part: &Expr| {
        if let ExprKind::Literal(Value::Text(text)) = &part.kind {
            Some(text.to_string())
        } else {
            None
        }
    };
    Ok(
        match parts.iter().map(constant).collect::<Option<String>>() {
            Some(whole) => ExprKind::Literal(Value::text(whole)),
            None => ExprKind::Join(parts),
        },
    )
}

struct Reader<'a> {
    text: &'a str,
    is_raw: bool,
    nesting: usize,
}

fn mistake(message: &str, span: &Span) -> Box<Fault> {
    Fault::failed(Failure::Mistake(message.into()), span)
}

impl Reader<'_> {
    fn plain(&self, span: Span) -> Parsed<Expr> {
        let body = &self.text[span.clone()];
        let text = if self.is_raw {
            body.to_owned()
        } else {
            unescape(body).map_err(|why| Fault::failed(why, &span))?
        };
        Ok(Expr::new(ExprKind::Literal(Value::text(text)), span))
    }

    fn parts(&self, body: Span) -> Parsed<Vec<Expr>> {
        let mut parts = Vec::new();
        let mut at = body.start;
        while let Some(brace) = self.text[at..body.end]
            .find(['{', '}'])
            .map(|found| at + found)
        {
            let rest = &self.text[brace..body.end];
            if rest.starts_with("{{") || rest.starts_with("}}") {
                parts.push(self.plain(at..brace + 1)?);
                at = brace + 2;
            } else if rest.starts_with('}') {
                return Err(mistake(
                    "a lone `}` in an f-string must be doubled",
                    &(brace..brace + 1),
                ));
            } else {
                parts.push(self.plain(at..brace)?);
                let (field, end) = self.field(brace..body.end)?;
                parts.push(field);
                at = end;
            }
        }
        parts.push(self.plain(at..body.end)?);
        Ok(parts)
    }

    /// The field that opens at the start of `rest`, and where it ends.
    fn field(&self, rest: Span) -> Parsed<(Expr, usize)> {
        let unclosed = || mistake("a `{` in this f-string is not closed", &rest);
        let source = rest.start + 1
            ..self
                .expression_end(rest.start + 1..rest.end)
                .ok_or_else(unclosed)?;
        let written = &self.text[source.clone()];
        let beyond = |what: &str| Err(Fault::failed(Failure::Unpredictable(what.into()), &source));
        if written.trim_end().ends_with('=') {
            return beyond("`=` in an f-string");
        }
        if written.contains(['\\', '#']) {
            return Err(mistake(
                "an f-string's field cannot hold `\\` or `#`",
                &source,
            ));
        }
        let value = parse_field(self.text, source.clone(), self.nesting + 1)?;
        let after = &self.text[source.end..rest.end];
        // The server's evaluator accepts a conversion and ignores it.
        let after = ["!r", "!s", "!a"]
            .iter()
            .find_map(|conversion| after.strip_prefix(conversion))
            .unwrap_or(after);
        let (spec, _) = after.split_once('}').ok_or_else(unclosed)?;
        let end = rest.end - after.len() + spec.len();
        if spec.contains('{') {
            return beyond("a computed format");
        }
        if !spec.is_empty() && !spec.starts_with(':') {
            return Err(mistake("`!` in an f-string takes r, s or a", &source));
        }
        let spec = self.plain(end - spec.len().saturating_sub(1)..end)?;
        Ok((
            Expr::new(
                ExprKind::Format(Box::new([value, spec])),
                rest.start..end + 1,
            ),
            end + 1,
        ))
    }

    fn expression_end(&self, within: Span) -> Option<usize> {
        let mut depth = 0_usize;
        let mut quote = None;
        for (offset, character) in self.text[within.clone()].char_indices() {
            let at = within.start + offset;
            match character {
                _ if quote.is_some() => quote = quote.filter(|quote| *quote != character),
                '"' | '\'' => quote = Some(character),
                '(' | '[' | '{' => depth += 1,
                '}' | ':' | '!' if depth == 0 && !self.text[at..].starts_with("!=") => {
                    return Some(at);
                }
                ')' | ']' | '}' => depth = depth.saturating_sub(1),
                _ => {}
            }
        }
        None
    }
}
