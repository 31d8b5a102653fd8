//! The rules that an approval is made of. Like a guard, each belongs to a table and is no row of it.

use serde::{Deserialize, Serialize};

use super::text::{Body, Note, json_comment, rule_lines};
use super::{Compiler, Test, Why};
use crate::condition::{Condition, Op, Subject};
use crate::engine::rules::Outcome;
use crate::engine::rules::writing::rule_name;

const COMMENT: &str = "# part of an approval:";
/// On the rules that keep a separation of duties outside an approval.
pub const SEPARATION_COMMENT: &str =
    "# The edge between an actor and an object keeps every text argument for good.";

/// Whether the rule is meant to count the evidence of earlier calls too, if it counts evidence.
pub fn relies_on_the_edge(rule: &str) -> bool {
    rule.contains(SEPARATION_COMMENT) || Part::in_text(rule).is_some()
}

/// The comment of such a rule.
#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
#[serde(default)]
pub struct Part {
    /// The action whose table asks for the approval.
    pub of: String,
    /// The rule rejects a call that meets each of `when` and none of `unless`, and is not sent to this state.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub route: Option<String>,
    /// Each is the cells of one row.
    #[serde(skip_serializing_if = "Vec::is_empty")]
    pub when: Vec<String>,
    #[serde(skip_serializing_if = "Vec::is_empty")]
    pub unless: Vec<String>,
}

/// The calls that meet all of `when`, and not all of any list in `unless`.
#[derive(Clone, Debug)]
pub struct Calls {
    pub when: Vec<Condition>,
    pub unless: Vec<Vec<Condition>>,
}

impl Part {
    pub fn in_text(rule: &str) -> Option<Self> {
        let mut lines = rule.lines();
        let json = lines.find_map(|line| line.trim().strip_prefix(COMMENT))?;
        serde_json::from_str(json).ok()
    }

    pub fn comment(&self) -> String {
        json_comment(COMMENT, self)
    }
}

impl Calls {
    pub fn body(&self, compiler: &Compiler) -> Result<Body, Why> {
        let unless = Vec::from_iter(self.unless.iter().map(Vec::from_iter));
        compiler.body(&self.when, &unless).map_err(|(_, why)| why)
    }
}

impl Compiler<'_> {
    /// The calls that belong on the part's route.
    pub fn routed(&self, part: &Part) -> Option<Calls> {
        let read = |rows: &[String]| -> Option<Vec<Vec<Condition>>> {
            let cells = |cells: &String| Note::of_cells(cells).conditions(&self.columns);
            rows.iter().map(cells).collect()
        };
        Some(Calls {
            when: read(&part.when)?.concat(),
            unless: read(&part.unless)?,
        })
    }

    /// Those of them that are sent elsewhere.
    pub fn misrouted(&self, part: &Part) -> Option<Calls> {
        let mut calls = self.routed(part)?;
        calls.when.push(self.is_not_sent_to(part.route.as_ref()?)?);
        Some(calls)
    }

    pub fn is_not_sent_to(&self, state: &str) -> Option<Condition> {
        let to = Subject::Argument(self.action.to_param.clone()?);
        Some(Condition::new(to, Op::NotEqual, state))
    }

    /// A test of whether this actor has ever written a text on this object, the call's own included. The edge between
    /// the two keeps each sentence for good, so no later call can undo that.
    pub fn evidence_body(&self, has_written: bool, when: &[Condition]) -> Result<Body, Why> {
        let count = if has_written { "> 0" } else { "== 0" };
        let evidence = Test::Plain(format!("evidence_count {count}"));
        let others = self.all(when).map_err(|(_, why)| why)?;
        Ok(Body::of(self.action, Test::all([evidence, others])))
    }
}

/// A rule that is no row, from the header to `end`.
pub fn plain_rule_text(
    name: &str,
    comments: &[String],
    body: &Body,
    (outcome, reason): (Outcome, &str),
) -> Result<String, Why> {
    if body.is_too_long() {
        return Err(Why::TooLong);
    }
    Ok(rule_lines(
        &rule_name(name),
        0,
        comments,
        body,
        outcome,
        reason,
    ))
}
