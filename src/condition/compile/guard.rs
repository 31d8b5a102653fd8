//! The rule that rejects the calls of an action whose arguments its rows could misread.

use indexmap::IndexSet;

use super::text::{Body, rule_lines};
use super::{Compiler, Test};
use crate::condition::{Condition, Subject};
use crate::document::Json;
use crate::engine::coerce::{Kind, Param};
use crate::engine::rules::writing::literal;
use crate::engine::rules::{Outcome, Rule};

const COMMENT: &str = "# guard of the rows that read";
/// Above any row, so that the audit cites the guard and not a row that misread the call.
const PRIORITY: i64 = 1000;
const REASON: &str = "This call cannot be checked: a text in it reads like another argument, or a number is too large, too small or not a number";

/// It rejects a call just if some free text holds one of `markers`, or one of `numbers` is not `units::is_readable`.
#[derive(Clone, Debug, Default, PartialEq)]
pub struct Guard {
    /// The params that it makes safe to read, in declared order.
    pub params: Vec<String>,
    pub markers: IndexSet<String>,
    pub numbers: Vec<String>,
}

/// The params that these conditions test.
pub fn params_in<'c>(conditions: impl IntoIterator<Item = &'c Condition>) -> IndexSet<&'c str> {
    let subjects = conditions.into_iter().flat_map(Condition::subjects);
    let name = |subject: &'c Subject| match subject {
        Subject::Argument(name) => Some(name.as_str()),
        _ => None,
    };
    subjects.filter_map(name).collect()
}

/// No free text may stand before an optional param that is tested, nor an optional param end a text that is.
pub fn can_be_guarded(params: &[Param], tested: &IndexSet<&str>) -> bool {
    let is_safe = |(position, param): (usize, &Param)| {
        let can_be_posed =
            !param.required && params[..position].iter().any(|it| it.kind.is_free_text());
        let has_no_sure_end =
            param.kind.is_free_text() && params.get(position + 1).is_some_and(|it| !it.required);
        !tested.contains(param.name.as_str()) || !(can_be_posed || has_no_sure_end)
    };
    params.iter().enumerate().all(is_safe)
}

impl Guard {
    /// With nothing to reject, no rule is needed.
    pub fn is_needed(&self) -> bool {
        !self.markers.is_empty() || !self.numbers.is_empty()
    }

    pub fn covers(&self, other: &Self) -> bool {
        other.markers.is_subset(&self.markers)
            && other.numbers.iter().all(|it| self.numbers.contains(it))
    }

    /// The params that a guard's comment lists. None if the rule is no guard.
    pub fn params_noted_in(rule: &str) -> Option<Vec<String>> {
        let list = rule
            .lines()
            .find_map(|line| line.trim().strip_prefix(COMMENT))?;
        serde_json::from_str(list).ok()
    }
}

impl Compiler<'_> {
    /// None if the params stand in an order in which no guard can make these safe to read.
    pub fn guard(&self, tested: &IndexSet<&str>) -> Option<Guard> {
        if !can_be_guarded(&self.action.params, tested) {
            return None;
        }
        let has_free_text = self.action.params.iter().any(|it| it.kind.is_free_text());
        let mut guard = Guard::default();
        for (position, param) in self.action.params.iter().enumerate() {
            if !tested.contains(param.name.as_str()) {
                continue;
            }
            guard.params.push(param.name.clone());
            if has_free_text {
                guard.markers.extend(self.reader.markers(param));
            }
            if param.kind.is_free_text() {
                let next = self.action.params.get(position + 1);
                guard
                    .markers
                    .extend(next.into_iter().flat_map(|it| self.reader.markers(it)));
            }
            if param.kind.is_numeric() {
                guard.numbers.push(param.name.clone());
            }
        }
        Some(guard)
    }

    /// Whether the rule is this guard, to the letter.
    pub fn is_guard(&self, rule: &Rule, guard: &Guard) -> bool {
        self.guard_body(guard)
            .verdict_of(rule)
            .is_some_and(|(outcome, _)| outcome == Outcome::Reject)
    }

    pub fn guard_text(&self, guard: &Guard, name: &str) -> String {
        let comment = format!("{COMMENT} {}", Json::from(guard.params.clone()));
        rule_lines(
            name,
            PRIORITY,
            &[comment],
            &self.guard_body(guard),
            Outcome::Reject,
            REASON,
        )
    }

    fn guard_body(&self, guard: &Guard) -> Body {
        let mut tests = Vec::new();
        for param in &self.action.params {
            let mut markers = self.reader.markers(param);
            markers.retain(|it| guard.markers.contains(it));
            if !markers.is_empty() {
                tests.push(self.is_posed(param, &markers));
            }
            if guard.numbers.contains(&param.name) {
                tests.push(self.is_unreadable(param));
            }
        }
        Body::of(self.action, Test::any(tests))
    }

    /// A required param's marker stands once. An optional one's stands before all free text, if at all.
    fn is_posed(&self, param: &Param, markers: &[String]) -> Test {
        let trace = &self.reader.trace;
        if param.required {
            let counts = Vec::from_iter(
                markers
                    .iter()
                    .map(|it| format!("{trace}.count({})", literal(it))),
            );
            return Test::with_methods(&[], format!("{} > 1", counts.join(" + ")));
        }
        let texts = self
            .action
            .params
            .iter()
            .filter(|it| it.kind.is_free_text());
        let mut tests = Vec::new();
        for start in texts.flat_map(|it| self.reader.markers(it)) {
            let is_after = |it: &String| {
                format!(
                    "{} in {trace}.partition({})[2]",
                    literal(it),
                    literal(&start)
                )
            };
            tests.extend(
                markers
                    .iter()
                    .map(|it| Test::with_methods(&[], is_after(it))),
            );
        }
        Test::any(tests)
    }

    /// A float then has an exponent, or is `nan` or `inf`. An integer is printed in full at any size.
    fn is_unreadable(&self, param: &Param) -> Test {
        let own = [self.reader.argument(param)];
        let test = |text: String| Test::with_methods(&own, text);
        match param.kind {
            Kind::Integer => test(format!(r#"{}.lstrip("-")[16:] != """#, own[0])),
            _ => Test::any(["e", "n"].map(|letter| test(format!(r#""{letter}" in {}"#, own[0])))),
        }
    }
}
