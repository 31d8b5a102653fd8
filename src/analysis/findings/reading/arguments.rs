//! `unknown-value` and `loose-match` in tests on arguments, such as `"region=EU" in decision_trace`.

use super::comparisons::Test;
use super::rule_reader::RuleReader;
use super::vocabulary::Printed;
use crate::analysis::findings::Finding;
use crate::document::{Edit, Json};
use crate::engine::coerce::{Kind, Param};
use crate::engine::diagnostic::Code;
use crate::engine::rules::{Fact, Span};
use crate::words::{closest, list_of, rule_literal};

pub(super) fn find(reader: &RuleReader) -> Vec<Finding> {
    let check = |test: &Test| {
        let (text, _) = test
            .search()
            .filter(|(_, fact)| *fact == Fact::DecisionTrace)?;
        text.match_indices('=').find_map(|(equals, _)| {
            let head = &text[..equals];
            let start = head.rfind(['(', ',']).map_or(0, |at| at + 1);
            let name = start + usize::from(head[start..].starts_with(' '))..equals;
            Argument {
                reader,
                test,
                text,
                name,
            }
            .check()
        })
    };
    reader.tests.iter().filter_map(check).collect()
}

/// One `name=value` in a text that a rule looks for.
struct Argument<'a, 'catalog> {
    reader: &'a RuleReader<'a, 'catalog>,
    test: &'a Test<'a>,
    text: &'a str,
    name: Span,
}

impl Argument<'_, '_> {
    fn name(&self) -> &str {
        &self.text[self.name.clone()]
    }

    /// All that follows the `=`.
    fn tail(&self) -> &str {
        &self.text[self.name.end + 1..]
    }

    /// The value, without the bracket or comma that ends it.
    fn value(&self) -> &str {
        let tail = self.tail();
        let end = [", ", ")"]
            .into_iter()
            .filter_map(|end| tail.find(end))
            .min();
        end.map_or(tail.trim_end_matches(','), |end| &tail[..end])
    }

    fn check(&self) -> Option<Finding> {
        let vocabulary = self.reader.vocabulary;
        let scope = self.reader.scope();
        let name = Some(self.name()).filter(|name| !name.is_empty())?;
        let could_be = |other: &&str| {
            other.ends_with(name)
                && (vocabulary.printed(other, scope)).is_some_and(|it| self.fits(&it))
        };
        let longer_name = match self.name.start {
            0 => vocabulary.params().longer_than(name).find(could_be),
            _ => None,
        };
        let found = match vocabulary.printed(name, scope) {
            Some(printed) if self.fits(&printed) => return self.loose(&printed, longer_name),
            _ if longer_name.is_some() => None,
            Some(printed) => Some(self.never_printed(&printed)),
            None => self.misspelt_param(),
        };
        found.filter(|_| !vocabulary.is_in_an_effect(self.text))
    }

    /// Whether the server can print what follows the `=`, for some value of the param.
    fn fits(&self, printed: &Printed) -> bool {
        let tail = self.tail();
        let value = self.value();
        let is_listed = |(end, _): (usize, &str)| printed.values.contains(&tail[..end]);
        let is_number = |param: &&Param| {
            if value == tail {
                value.chars().all(|c| {
                    c.is_ascii_digit()
                        || "-+einfa".contains(c)
                        || c == '.' && param.kind != Kind::Integer
                })
            } else {
                as_printed(param, value).as_deref() == Some(value)
            }
        };
        printed.takes_other_text
            || printed.values_from(tail).next().is_some()
            || tail.match_indices([',', ')']).any(is_listed)
            || printed.numbers.iter().any(is_number)
    }

    /// `fault` follows "Rule 'x' looks for".
    fn finding(&self, code: Code, cause: &str, fault: String) -> Finding {
        let headline = format!("Rule '{}' looks for {fault}.", self.reader.rule.name);
        self.reader
            .finding(code, cause, self.test.line, &self.test.left.span, headline)
    }

    fn rewritten(&self, name: &str, value: &str) -> Edit {
        let before = &self.text[..self.name.start];
        let after = &self.tail()[self.value().len()..];
        let literal = rule_literal(&format!("{before}{name}={value}{after}"));
        (self.reader).replace(self.test.line, &self.test.left.span, literal)
    }

    fn misspelt_param(&self) -> Option<Finding> {
        let vocabulary = self.reader.vocabulary;
        let meant = vocabulary.params().meant_by(self.name())?;
        let printed = vocabulary.printed(meant, self.reader.scope())?;
        let value = self.value().trim_start();
        let fix = self.rewritten(
            meant,
            meant_value(&printed, value).as_deref().unwrap_or(value),
        );
        let fault = format!("the param {:?}, which no action has", self.name());
        let finding = self
            .finding(Code::UnknownValue, "param", fault)
            .help(format!(
                "The server writes \"{meant}=\" and then the value, with no spaces."
            ))
            .fix(format!("Change to {meant}"), [fix]);
        Some(finding)
    }

    fn never_printed(&self, printed: &Printed) -> Finding {
        let param = self.name();
        let fault = format!(
            "\"{param}={}\", which the server never writes",
            self.value()
        );
        let finding = self.finding(Code::UnknownValue, "value", fault);
        match meant_value(printed, self.value()) {
            Some(meant) => finding.help(format!("It writes \"{param}={meant}\".")).fix(
                format!("Change to {meant}"),
                [self.rewritten(param, &meant)],
            ),
            None if printed.values.is_empty() => {
                finding.help("It writes a number in plain digits.")
            }
            None => {
                let values = list_of(printed.values.iter().take(5), "and");
                finding.help(format!("It writes values such as {values}."))
            }
        }
    }

    /// `"region=EU"` is also found in `region=EU-north`, and `"paid=true"` in `prepaid=true`.
    fn loose(&self, printed: &Printed, longer_name: Option<&str>) -> Option<Finding> {
        let longer_value = self.longer_value(printed);
        let longer_name = longer_name.filter(|other| !self.is_sought(&format!("{other}=")));
        let other = match (&longer_value, longer_name) {
            (Some(value), _) => format!("{}={value}", self.name()),
            (None, name) => format!("{}={}", name?, self.tail()),
        };
        let mut texts = vec![self.text.to_owned()];
        if longer_name.is_some() {
            let opened = printed
                .openers
                .iter()
                .map(|opener| format!("{opener}{}", self.text));
            texts = opened.collect();
        }
        if longer_value.is_some() {
            let is_float = printed
                .numbers
                .first()
                .is_some_and(|it| it.kind != Kind::Integer);
            let point = if is_float { ".0" } else { "" };
            let closed = |text: String| {
                printed
                    .closers
                    .iter()
                    .map(move |end| format!("{text}{point}{end}"))
            };
            texts = texts.into_iter().flat_map(closed).collect();
        }
        let sign = self.test.comparison.symbol();
        let search = |text: &String| format!("{} {sign} decision_trace", rule_literal(text));
        let exact = self
            .test
            .any_of(&texts.iter().map(search).collect::<Vec<_>>());
        let fix = (self.test.is_single())
            .then(|| (self.reader).replace(self.test.line, &self.test.whole.span, exact));
        let fault = format!("{:?}, and also finds it in {other:?}", self.text);
        let finding = self
            .finding(Code::LooseMatch, "longer-argument", fault)
            .help("Include the bracket or comma that the server writes next to the argument.")
            .fix("Match the whole argument", fix);
        Some(finding)
    }

    /// A value that starts with the whole value which the text ends in.
    fn longer_value(&self, printed: &Printed) -> Option<String> {
        let tail = self.tail();
        if printed.values.contains(tail) {
            let is_overlooked = |other: &&str| {
                *other != tail && !self.is_sought(&format!("{}={other}", self.name()))
            };
            return printed
                .values_from(tail)
                .find(is_overlooked)
                .map(Into::into);
        }
        let whole = tail.parse::<u64>().ok().filter(|whole| *whole > 0)?;
        (whole as f64 * 10.0 <= printed.largest_number).then(|| format!("{whole}0"))
    }

    /// A rule that also looks for the longer text knows of it.
    fn is_sought(&self, longer: &str) -> bool {
        let mut searches = self.reader.tests.iter().filter_map(Test::search);
        searches.any(|(text, _)| text != self.text && text.contains(longer))
    }
}

fn meant_value(printed: &Printed, written: &str) -> Option<String> {
    let bare = written.trim().trim_matches(['"', '\'']);
    let listed = || closest(bare, printed.values.iter().copied()).map(Into::into);
    let mut others = printed.boolean.iter().chain(&printed.numbers);
    others
        .find_map(|param| as_printed(param, bare))
        .or_else(listed)
}

/// How the server prints this value of the param, whatever its range.
fn as_printed(param: &Param, value: &str) -> Option<String> {
    let unbounded = Param {
        minimum: None,
        maximum: None,
        ..param.clone()
    };
    let number = value.parse().ok().filter(|_| param.kind.is_numeric());
    let sent = number.map_or_else(|| value.into(), Json::Number);
    let mut printed = String::new();
    unbounded.coerce(Some(&sent)).ok()??.write(&mut printed);
    Some(printed)
}
