//! The expression tree, with spans in its own line of text.

use std::slice;

use super::{Fact, FactSet, Span};
use crate::engine::value::compare::Comparison;
use crate::engine::value::{Collection, Value};

#[derive(Clone, Debug)]
pub struct Expr {
    pub kind: ExprKind,
    pub span: Span,
    /// The longest path down to a leaf, which bounds every recursion over the tree.
    pub depth: usize,
}

#[derive(Clone, Debug)]
pub enum ExprKind {
    Literal(Value),
    Fact(Fact),
    /// Any name that is not a fact.
    Name(String),
    And(Vec<Expr>),
    Or(Vec<Expr>),
    Not(Box<Expr>),
    Unary(&'static str, Box<Expr>),
    Binary(&'static str, Box<[Expr; 2]>),
    Compare(Box<Expr>, Vec<(Comparison, Expr)>),
    /// The test, then the value if true, then the value if false.
    Choose(Box<[Expr; 3]>),
    Collect(Collection, Vec<Expr>),
    Index(Box<[Expr; 2]>),
    /// The sequence, then start, stop and step.
    Slice(Box<[Expr; 4]>),
    Call(Box<Expr>, Vec<(Option<String>, Expr)>),
    Attribute(Box<Expr>),
    /// The parts of an f-string.
    Join(Vec<Expr>),
    /// A value and its format specification.
    Format(Box<[Expr; 2]>),
}

impl Expr {
    pub fn new(kind: ExprKind, span: Span) -> Self {
        let mut expr = Self {
            kind,
            span,
            depth: 0,
        };
        expr.depth = 1 + expr.children().map(|child| child.depth).max().unwrap_or(0);
        expr
    }

    /// In written order, except that a `Choose` has its test first.
    pub fn children(&self) -> impl DoubleEndedIterator<Item = &Expr> + Clone {
        let (mut compared, mut arguments): (&[_], &[_]) = (&[], &[]);
        let leading: &[Expr] = match &self.kind {
            ExprKind::Literal(_) | ExprKind::Fact(_) | ExprKind::Name(_) => &[],
            ExprKind::And(all)
            | ExprKind::Or(all)
            | ExprKind::Collect(_, all)
            | ExprKind::Join(all) => all,
            ExprKind::Not(one) | ExprKind::Unary(_, one) | ExprKind::Attribute(one) => {
                slice::from_ref(one)
            }
            ExprKind::Binary(_, two) | ExprKind::Index(two) | ExprKind::Format(two) => &two[..],
            ExprKind::Choose(three) => &three[..],
            ExprKind::Slice(four) => &four[..],
            ExprKind::Compare(first, rest) => {
                compared = rest;
                slice::from_ref(first)
            }
            ExprKind::Call(callee, rest) => {
                arguments = rest;
                slice::from_ref(callee)
            }
        };
        (leading.iter())
            .chain(compared.iter().map(|(_, operand)| operand))
            .chain(arguments.iter().map(|(_, argument)| argument))
    }

    /// This expression and everything in it, outermost first.
    pub fn descendants(&self) -> impl Iterator<Item = &Expr> {
        let mut pending = vec![self];
        std::iter::from_fn(move || {
            let next = pending.pop()?;
            pending.extend(next.children().rev());
            Some(next)
        })
    }

    pub fn reads(&self) -> FactSet {
        let mut facts = FactSet::default();
        for expr in self.descendants() {
            if let ExprKind::Fact(fact) = expr.kind {
                facts.insert(fact);
            }
        }
        facts
    }

    /// The function's name, if this is a call of one by name.
    pub fn called(&self) -> Option<&str> {
        match &self.kind {
            ExprKind::Call(callee, _) => {
                if let ExprKind::Name(name) = &callee.kind {
                    Some(name)
                } else {
                    None
                }
            }
            _ => None,
        }
    }
}
