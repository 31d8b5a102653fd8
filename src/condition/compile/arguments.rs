//! Tests on an argument, by searching `decision_trace`.

use super::{Compiled, Compiler, Need, Obstacle, Test, Why, finite_values};
use crate::condition::{Condition, Op};
use crate::engine::coerce::{Coerced, Kind, Param};
use crate::engine::rules::writing::literal;
use crate::engine::value::Value;

impl Compiler<'_> {
    pub(super) fn argument(&self, param: &Param, condition: &Condition, holds: bool) -> Compiled {
        let op = condition.op;
        let is_about_any_text =
            matches!(op, Op::Contains | Op::StartsWith) && condition.value == "";
        match param.kind {
            _ if op.takes_nothing() || is_about_any_text => match (op == Op::Absent) == holds {
                true => self.absent(param),
                false => self.present(param),
            },
            Kind::Enum | Kind::Boolean => self.finite(param, condition, holds),
            Kind::Money | Kind::Percent => self.quantity(param, &[condition], holds),
            kind if op.is_ordering() => {
                let has_money = self.action.params.iter().any(|it| it.kind == Kind::Money);
                Err(Obstacle::Refused(Why::NotANumberToRules {
                    param: param.name.clone(),
                    kind,
                    free_kind: (kind.is_numeric() && !has_money).then_some(Kind::Money),
                }))
            }
            _ if op == Op::Contains => self.contains(param, &condition.texts().concat(), holds),
            _ if op == Op::StartsWith => self.starts(param, &condition.texts().concat(), holds),
            _ => {
                let values: Vec<String> = (condition.constants().iter())
                    .flat_map(|constant| printed(param.kind, constant))
                    .collect();
                match (matches!(op, Op::Equal | Op::In), holds) {
                    (true, true) => self.is_among(param, &values),
                    (true, false) => self.is_not_among(param, &values),
                    (false, true) => self.given_and(param, self.is_not_among(param, &values)),
                    (false, false) => self.absent_or(param, self.is_among(param, &values)),
                }
            }
        }
    }

    fn present(&self, param: &Param) -> Compiled {
        if param.required {
            return Ok(Test::TRUE);
        }
        Ok(any_found(self.trace.starts(param)?))
    }

    fn absent(&self, param: &Param) -> Compiled {
        if param.required {
            return Ok(Test::FALSE);
        }
        if !self.trace.can_be_faked(param) {
            return Ok(none_found(self.trace.starts(param)?));
        }
        let need = || Obstacle::Needs(Need::ShowAbsence(param.name.clone()));
        let (gaps, may_have_none) = self.trace.gaps(param).ok_or_else(need)?;
        let has_none = may_have_none.then(|| Test::in_trace(&self.trace.head(), false));
        Ok(Test::any([any_found(&gaps)].into_iter().chain(has_none)))
    }

    pub(super) fn given_and(&self, param: &Param, test: Compiled) -> Compiled {
        let test = test?;
        Ok(Test::all([self.present(param)?, test]))
    }

    pub(super) fn absent_or(&self, param: &Param, test: Compiled) -> Compiled {
        let test = test?;
        Ok(Test::any([self.absent(param)?, test]))
    }

    fn marks(&self, param: &Param, values: &[impl AsRef<str>]) -> Result<Vec<String>, Why> {
        let marks = values.iter().map(|it| self.trace.marks(param, it.as_ref()));
        Ok(marks.collect::<Result<Vec<_>, _>>()?.concat())
    }

    fn is_among(&self, param: &Param, values: &[impl AsRef<str>]) -> Compiled {
        Ok(any_found(&self.marks(param, values)?))
    }

    /// It also holds of an argument that was left out.
    fn is_not_among(&self, param: &Param, values: &[impl AsRef<str>]) -> Compiled {
        if !self.trace.can_be_faked(param) && !param.kind.is_free_text() {
            return Ok(none_found(&self.marks(param, values)?));
        }
        let each = values.iter().map(|it| self.is_not(param, it.as_ref()));
        Ok(Test::all(each.collect::<Result<Vec<_>, _>>()?))
    }

    fn finite(&self, param: &Param, condition: &Condition, holds: bool) -> Compiled {
        let (constants, mut wanted, mut others) = (condition.constants(), Vec::new(), Vec::new());
        for (value, text) in finite_values(param).unwrap_or_default() {
            match condition.op.holds(&value, &constants) == holds {
                true => wanted.push(text),
                false => others.push(text),
            }
        }
        let can_name_others = !self.trace.can_be_faked(param) && others.len() + 2 < wanted.len();
        match (can_name_others, holds) {
            (true, true) => self.given_and(param, self.is_not_among(param, &others)),
            (true, false) => self.is_not_among(param, &others),
            (false, true) => self.is_among(param, &wanted),
            (false, false) => self.absent_or(param, self.is_among(param, &wanted)),
        }
    }

    fn starts(&self, param: &Param, start: &str, holds: bool) -> Compiled {
        // A shorter value must not make up the rest from what follows it.
        let runs_on = |(at, _): (usize, &str)| {
            let (rest, closers) = (&start[at..], self.trace.closers(param));
            (closers.iter()).any(|next| next.starts_with(rest) || rest.starts_with(next))
        };
        if start.match_indices([',', ')']).any(runs_on) {
            return Err(Why::Confusable(param.name.clone()).into());
        }
        if !holds {
            return self.does_not_start(param, start);
        }
        let marks = self.trace.starts(param)?.iter();
        Ok(any_found(&Vec::from_iter(
            marks.map(|it| it.clone() + start),
        )))
    }

    /// Nothing says where in the trace a text was found, so nothing else may be able to hold it.
    fn contains(&self, param: &Param, part: &str, holds: bool) -> Compiled {
        let has_digits = |it: &Param| it.kind.is_numeric() || it.kind == Kind::Date;
        let looks_like_digits = part
            .chars()
            .all(|c| c.is_ascii_digit() || ".e+-".contains(c));
        let is_elsewhere = self.trace.can_be_faked(param)
            || part.contains([',', ')', '='])
            || format!(", {}", param.name).contains(part)
            || format!("{}{}", self.trace.head(), param.name).contains(part)
            || self.trace.shows_elsewhere(part, param)
            || looks_like_digits && self.action.params.iter().any(has_digits);
        match is_elsewhere {
            true => Err(Obstacle::Refused(Why::FoundElsewhere {
                param: param.name.clone(),
                text: part.into(),
            })),
            false => Ok(Test::in_trace(part, holds)),
        }
    }

    /// `fact` is `src` or `tgt`.
    pub(super) fn same_as(
        &self,
        param: &Param,
        fact: &str,
        is_same: bool,
        holds: bool,
    ) -> Compiled {
        let test = match param.kind {
            Kind::Enum => self.enum_against(param, fact, is_same == holds),
            Kind::String | Kind::Text if is_same == holds => self.text_equal_to(param, fact),
            Kind::String | Kind::Text if holds => self.given_and(param, self.differs(param, fact)),
            Kind::String | Kind::Text => return self.differs(param, fact),
            _ => return Err(Why::TwoSubjects.into()),
        };
        if holds {
            test
        } else {
            self.absent_or(param, test)
        }
    }

    fn enum_against(&self, param: &Param, fact: &str, is_same: bool) -> Compiled {
        let sign = if is_same { "==" } else { "!=" };
        let with_value = |value: &String| -> Compiled {
            let name = Test::Plain(format!("{fact} {sign} {}", literal(value)));
            Ok(Test::all([self.is_among(param, &[value])?, name]))
        };
        let each: Result<Vec<Test>, _> = param.values.iter().map(with_value).collect();
        Ok(Test::any(each?))
    }

    fn text_equal_to(&self, param: &Param, fact: &str) -> Compiled {
        let mut tests = Vec::new();
        for start in self.trace.starts(param)? {
            for closer in self.trace.closers(param) {
                let (start, closer) = (literal(start), literal(&closer));
                tests.push(format!("{start} + {fact} + {closer} in decision_trace"));
            }
        }
        Ok(Test::any(tests.into_iter().map(Test::Plain)))
    }
}

fn any_found(texts: &[String]) -> Test {
    Test::any(texts.iter().map(|text| Test::in_trace(text, true)))
}

fn none_found(texts: &[String]) -> Test {
    Test::all(texts.iter().map(|text| Test::in_trace(text, false)))
}

/// The ways in which the server prints a value that equals this one.
fn printed(kind: Kind, constant: &Value) -> Vec<String> {
    let values = match constant {
        Value::Text(text) => return vec![text.to_string()],
        Value::Float(number) if kind == Kind::Integer && number.fract() == 0.0 => {
            vec![Coerced::Integer(*number)]
        }
        Value::Float(number) if kind == Kind::Float && *number == 0.0 => {
            vec![Coerced::Float(0.0), Coerced::Float(-0.0)]
        }
        Value::Float(number) if kind == Kind::Float => vec![Coerced::Float(*number)],
        _ => Vec::new(),
    };
    let print = |value: Coerced| {
        let mut text = String::new();
        value.write(&mut text);
        text
    };
    values.into_iter().map(print).collect()
}
