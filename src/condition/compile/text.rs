//! The whole text of a compiled rule, with the comment that says it in the table's words.

use super::{Body, Compiler, Test, cells};
use crate::condition::cell::split_outside_quotes;
use crate::condition::{Column, Condition, Row, Subject};
use crate::engine::rules::Outcome;
use crate::engine::rules::writing::literal;

const ROW: &str = "# row:";
const FIRST_MATCH: &str = "# first-match row:";
const ANY_CALL: &str = "any call";

/// The comment under a compiled rule's header, such as `# row: total: > $300 | category: not(meals)`.
///
/// It keeps the author's spelling of the cells. It is believed only while compiling it gives the rule's condition.
#[derive(Clone, Debug, PartialEq)]
pub struct Note {
    pub is_first_match: bool,
    cells: String,
}

impl Note {
    pub fn of(row: &Row, is_first_match: bool, columns: &[Column]) -> Self {
        let cell = |(subject, cell): (&Subject, Vec<&Condition>)| {
            let column = columns.iter().find(|column| column.subject == *subject)?;
            Some(format!("{}: {}", heading(column), column.print_cell(&cell)))
        };
        let cells: Vec<String> = cells(&row.when).into_iter().filter_map(cell).collect();
        Self {
            is_first_match,
            cells: match cells.is_empty() {
                true => ANY_CALL.into(),
                false => cells.join(" | "),
            },
        }
    }

    pub fn in_text(rule: &str) -> Option<Self> {
        let note = |line: &str| {
            let (cells, is_first_match) = (line.strip_prefix(ROW).zip(Some(false)))
                .or(line.strip_prefix(FIRST_MATCH).zip(Some(true)))?;
            Some(Self {
                is_first_match,
                cells: cells.trim().into(),
            })
        };
        rule.lines().map(str::trim).find_map(note)
    }

    pub fn conditions(&self, columns: &[Column]) -> Option<Vec<Condition>> {
        if self.cells == ANY_CALL {
            return Some(Vec::new());
        }
        let cell = |text: &str| {
            let name = *split_outside_quotes(text, ": ").first()?;
            let column = columns.iter().find(|column| heading(column) == name)?;
            column.parse(text.get(name.len() + 2..)?).ok()
        };
        let cells = split_outside_quotes(&self.cells, " | ").into_iter();
        Some(cells.map(cell).collect::<Option<Vec<_>>>()?.concat())
    }
}

fn heading(column: &Column) -> std::borrow::Cow<'_, str> {
    let is_plain = |c: char| c.is_alphanumeric() || "_-.".contains(c);
    match column.label.chars().all(is_plain) {
        true => column.label.as_str().into(),
        false => serde_json::json!(column.label).to_string().into(),
    }
}

impl Compiler<'_> {
    /// The name, unlike the edge keyword, belongs to one action alone.
    fn scope(&self) -> String {
        format!("provenance == {}", literal(&self.action.provenance))
    }

    /// On one line, as the server joins it.
    pub fn condition(&self, body: &Body) -> String {
        let mut text = self.scope();
        for test in body.own.iter().chain(&body.exceptions) {
            text.extend([" and ", &test.text()]);
        }
        text
    }
}

/// From the header to `end`. `row` has a name that a header can hold.
pub fn rule_text(
    compiler: &Compiler,
    row: &Row,
    priority: i64,
    note: &Note,
    body: &Body,
) -> String {
    let priority = match priority {
        0 => String::new(),
        _ => format!(" priority {priority}"),
    };
    let marker = if note.is_first_match {
        FIRST_MATCH
    } else {
        ROW
    };
    let tests = body
        .own
        .iter()
        .chain(&body.exceptions)
        .flat_map(Test::lines);
    let condition: Vec<String> = [compiler.scope()].into_iter().chain(tests).collect();
    let verb = match row.outcome {
        Outcome::Pass => "notify",
        Outcome::Flag => "flag",
        Outcome::Reject => "reject",
    };
    let reason = match row.reason.as_str() {
        "" => String::new(),
        reason => literal(reason),
    };
    format!(
        "rule \"{}\"{priority}\n{marker} {}\nwhen\n    {}\nthen\n    {verb}({reason})\nend",
        row.name,
        note.cells,
        condition.join("\n    ")
    )
}
