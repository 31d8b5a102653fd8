//! What operators work on: names, literals, collections, arguments and subscripts.

use super::strings;
use super::{KEYWORDS, Parsed, Parser};
use crate::engine::rules::lexer::Token;
use crate::engine::rules::{Expr, ExprKind, Fact};
use crate::engine::value::{Collection, Value};
use crate::limits;

impl<'a> Parser<'a> {
    pub(super) fn name(&mut self) -> Parsed<&'a str> {
        let word = self.peek();
        if !matches!(self.tokens.get(self.position), Some((Token::Name, _)))
            || KEYWORDS.contains(&word)
        {
            return Err(self.unexpected());
        }
        self.position += 1;
        Ok(word)
    }

    pub(super) fn arguments(&mut self) -> Parsed<Vec<(Option<String>, Expr)>> {
        let mut arguments: Vec<(Option<String>, Expr)> = Vec::new();
        while !self.eat(")") {
            let mut keyword = None;
            if self.word_at(self.position + 1) == "=" {
                keyword = Some(self.name()?.to_owned());
                self.position += 1;
            } else if arguments.iter().any(|(keyword, _)| keyword.is_some()) {
                return Err(
                    self.mistake("an argument without a name cannot follow a named one".into())
                );
            }
            arguments.push((keyword, self.expression()?));
            if !self.eat(",") {
                return self.expect(")").map(|()| arguments);
            }
        }
        Ok(arguments)
    }

    pub(super) fn subscript(&mut self, base: Expr) -> Parsed<ExprKind> {
        let bound = |parser: &mut Self| match parser.peek() {
            ":" | "]" => Ok(Expr::new(ExprKind::Literal(Value::None), parser.here())),
            _ => parser.tuple_or_one(),
        };
        if self.peek() == "]" {
            return Err(self.unexpected());
        }
        let start = bound(self)?;
        if !self.eat(":") {
            return self
                .expect("]")
                .map(|()| ExprKind::Index(Box::new([base, start])));
        }
        let stop = bound(self)?;
        let step = if self.eat(":") || self.peek() == "]" {
            bound(self)?
        } else {
            return Err(self.unexpected());
        };
        self.expect("]")
            .map(|()| ExprKind::Slice(Box::new([base, start, stop, step])))
    }

    pub(super) fn atom(&mut self) -> Parsed<Expr> {
        let start = self.here().start;
        let kind = match self
            .tokens
            .get(self.position)
            .map(|(token, _)| token.clone())
        {
            Some(Token::Number(value)) => {
                self.position += 1;
                ExprKind::Literal(value)
            }
            Some(Token::Quoted { .. }) => {
                let rest = &self.tokens[self.position..];
                let count = rest
                    .iter()
                    .take_while(|(token, _)| matches!(token, Token::Quoted { .. }))
                    .count();
                let kind = strings::join_literals(self.text, &rest[..count], self.nesting)?;
                self.position += count;
                kind
            }
            Some(Token::Symbol("(")) if self.word_at(self.position + 1) != ")" => {
                self.position += 1;
                let inner = self.tuple_or_one()?;
                return self.expect(")").map(|()| inner);
            }
            Some(Token::Symbol("(")) => self.collection(Collection::Tuple, ")")?,
            Some(Token::Symbol("[")) => self.collection(Collection::List, "]")?,
            Some(Token::Symbol("{")) => self.collection(Collection::Set, "}")?,
            Some(Token::Symbol("*" | "**"))
                if self.position > 0 && "([{,".contains(self.word_at(self.position - 1)) =>
            {
                return Err(self.beyond("unpacking with `*`"));
            }
            _ => match self.name()? {
                "True" => ExprKind::Literal(Value::Bool(true)),
                "False" => ExprKind::Literal(Value::Bool(false)),
                "None" => ExprKind::Literal(Value::None),
                name => Fact::named(name)
                    .map_or_else(|| ExprKind::Name(name.to_owned()), ExprKind::Fact),
            },
        };
        self.node(kind, start)
    }

    /// The loops of `[ITEM for NAME in VALUES …]`. Python has more forms, which cannot be predicted.
    fn comprehension(&mut self, item: Expr) -> Parsed<ExprKind> {
        let mut loops = Vec::new();
        while self.eat("for") {
            let name = self.name().ok().filter(|it| Fact::named(it).is_none());
            let (Some(name), true) = (name, self.eat("in")) else {
                return Err(self.beyond("such a comprehension"));
            };
            loops.push((name.to_owned(), self.nested(Self::either)?));
        }
        if !self.eat("]") || loops.len() > limits::EXPRESSION_LOOPS {
            return Err(self.beyond("such a comprehension"));
        }
        Ok(ExprKind::Comprehension(item.into(), loops))
    }

    fn collection(&mut self, kind: Collection, closer: &str) -> Parsed<ExprKind> {
        self.position += 1;
        let mut items = Vec::new();
        while self.peek() != closer {
            items.push(self.expression()?);
            if kind == Collection::List && items.len() == 1 && self.peek() == "for" {
                return self.comprehension(items.remove(0));
            }
            if !self.eat(",") {
                break;
            }
        }
        if kind == Collection::Set && (items.is_empty() || self.peek() == ":") {
            return Err(self.beyond("a dictionary"));
        }
        self.expect(closer).map(|()| ExprKind::Collect(kind, items))
    }
}
