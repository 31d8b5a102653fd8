//! Finds an argument in the trace, by the marker before it. That is exact for every call that the guard lets through.

use std::cell::OnceCell;

use super::test::Operand;
use super::{Test, Why};
use crate::condition::{Condition, Subject};
use crate::engine::coerce::{Kind, Param};
use crate::engine::rules::writing::literal;
use crate::engine::sandbox::Trace;
use crate::engine::value::Value;
use crate::engine::workspace::Action;

pub struct Reader<'a> {
    action: &'a Action,
    /// The rule text for the trace. An effect that reads like an argument is cut off.
    pub trace: String,
    confusable: OnceCell<Option<&'a Param>>,
}

/// Every value of an enum or a boolean, with its text in the trace.
pub fn finite_values(param: &Param) -> Option<Vec<(Value, &str)>> {
    let listed = param.values.iter().map(String::as_str);
    match param.kind {
        Kind::Enum => Some(listed.map(|it| (Value::text(it), it)).collect()),
        Kind::Boolean => Some(vec![
            (Value::Bool(true), "True"),
            (Value::Bool(false), "False"),
        ]),
        _ => None,
    }
}

/// Rule text for the trace without its effect, and with or without the bracket before that.
fn without_effect(action: &Action, has_bracket: bool) -> String {
    format!(
        "decision_trace[:-{}]",
        Trace(action).tail(!has_bracket).chars().count()
    )
}

impl<'a> Reader<'a> {
    pub fn new(action: &'a Action) -> Self {
        let trace = if action.effect.contains('=') {
            without_effect(action, true)
        } else {
            "decision_trace".into()
        };
        Self {
            action,
            trace,
            confusable: OnceCell::new(),
        }
    }

    fn position(&self, param: &Param) -> usize {
        self.action
            .params
            .iter()
            .take_while(|it| it.name != param.name)
            .count()
    }

    /// It has two if it may or may not be the first argument that is given.
    pub fn markers(&self, param: &Param) -> Vec<String> {
        let before = &self.action.params[..self.position(param)];
        let ways = [
            (true, before.iter().all(|it| !it.required)),
            (false, !before.is_empty()),
        ];
        let possible = ways.into_iter().filter(|(_, is_possible)| *is_possible);
        possible
            .map(|(is_first, _)| Trace::marker(&param.name, is_first))
            .collect()
    }

    /// Fails if a marker also stands in the action's name, in a choice or in another marker, where no guard could help.
    pub fn check_markers(&self) -> Result<(), Why> {
        let params = &self.action.params;
        let is_confusable = |param: &&Param| {
            let others = params
                .iter()
                .filter(|it| it.name != param.name)
                .flat_map(|it| self.markers(it));
            let values = params
                .iter()
                .filter(|it| it.kind == Kind::Enum)
                .flat_map(|it| &it.values);
            let fixed = values
                .chain([&self.action.name])
                .filter(|it| it.contains('='))
                .cloned();
            let markers = self.markers(param);
            param.name.contains('=')
                || others
                    .chain(fixed)
                    .any(|text| markers.iter().any(|it| text.contains(it)))
        };
        match self
            .confusable
            .get_or_init(|| params.iter().find(is_confusable))
        {
            Some(param) => Err(Why::Confusable(param.name.clone())),
            None => Ok(()),
        }
    }

    fn has(&self, text: &str) -> Test {
        Test::Plain(format!("{} in {}", literal(text), self.trace))
    }

    pub fn is_given(&self, param: &Param) -> Test {
        if param.required {
            return Test::TRUE;
        }
        Test::any(self.markers(param).iter().map(|it| self.has(it)))
    }

    /// A test on an enum or a boolean, as a search for each value. None if a search could not tell its values apart.
    pub fn choice(&self, param: &Param, condition: &Condition) -> Option<Test> {
        let values =
            finite_values(param).filter(|_| matches!(condition.subject, Subject::Argument(_)))?;
        if values.iter().any(|(_, text)| text.contains([',', ')'])) {
            return None;
        }
        let (op, is_negated) = condition.op.without_negation();
        let (constants, markers) = (condition.constants(), self.markers(param));
        let mut searches = Vec::new();
        for (_, text) in values
            .iter()
            .filter(|(value, _)| op.holds(value, &constants))
        {
            // "region=EU" is also found in "region=EU-north".
            let is_a_start = values
                .iter()
                .any(|(_, other)| other != text && other.starts_with(text));
            for marker in &markers {
                let closers: &[&str] = if is_a_start { &[",", ")"] } else { &[""] };
                searches.extend(
                    closers
                        .iter()
                        .map(|closer| self.has(&format!("{marker}{text}{closer}"))),
                );
            }
        }
        let is_among = Test::any(searches);
        Some(if is_negated {
            Test::all([self.is_given(param), is_among.negated()])
        } else {
            is_among
        })
    }

    /// The number makes it differ from every fact, keyword and other param.
    pub fn variable(&self, param: &Param) -> String {
        let letters: String = param
            .name
            .chars()
            .filter(char::is_ascii_alphabetic)
            .collect();
        format!("{letters}_{}", self.position(param) + 1)
    }

    /// The argument's text, which is empty if it was left out.
    pub fn argument(&self, param: &Param) -> Operand {
        let is_text = param.kind.is_free_text() || param.kind == Kind::Enum;
        let trace = if is_text {
            without_effect(self.action, false)
        } else {
            self.trace.clone()
        };
        let after = |marker: &String| format!("{trace}.partition({})[2]", literal(marker));
        let mut value = match &self.markers(param)[..] {
            [only] => after(only),
            several => format!(
                "({})",
                Vec::from_iter(several.iter().map(after)).join(" or ")
            ),
        };
        let ends = if is_text {
            self.next_markers(param)
        } else {
            vec![",".into(), ")".into()]
        };
        for end in ends {
            value += &format!(".partition({})[0]", literal(&end));
        }
        Operand::fact("decision_trace").derive(self.variable(param), value)
    }

    /// The marker of each param that can be the next one given.
    fn next_markers(&self, param: &Param) -> Vec<String> {
        let mut markers = Vec::new();
        for next in &self.action.params[self.position(param) + 1..] {
            markers.push(Trace::marker(&next.name, false));
            if next.required {
                break;
            }
        }
        markers
    }
}
