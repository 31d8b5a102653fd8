//! A whole batch in a few sentences and a table.

use std::fmt::{self, Display};

use super::{NO_ACTION, WHAT_IS_STORED, counted, number};
use crate::analysis::batch::{Batch, Comparison, Mark, RowVerdict, Standing, Totals};
use crate::engine::rules::Outcome;
use crate::engine::sandbox::Verdict;
use crate::report::batch::BatchWords;
use crate::report::batch::MarkWords;
use crate::report::batch::StandingWords;
use crate::report::batch::TallyWords;
use crate::words::{list_of, one_line};

/// Rows of one kind that are named one by one.
const LISTED: usize = 20;

/// The answer in one sentence. It says that all is well only if every row was judged in full.
pub fn headline(batch: &Batch, totals: &Totals) -> String {
    if batch.calls().is_some() {
        let counts: Vec<String> = (totals.by_standing.iter())
            .map(|(standing, tally)| format!("{} {}", number(tally.rows), standing.words()))
            .collect();
        let colon = if counts.is_empty() { "" } else { ": " };
        return format!(
            "{}{colon}{}",
            counted(totals.all.rows, "row"),
            counts.join(", ")
        );
    }
    let refused = totals.those(|it| matches!(it, Standing::Decided(it) if it.is_refusal()));
    let flagged = totals.those(|it| it == Standing::Decided(Verdict::Gate(Outcome::Flag)));
    let unknown = totals.those(|it| !matches!(it, Standing::Decided(_)));
    let parts: Vec<String> = [
        (refused, "would now be refused"),
        (flagged, "would be flagged"),
        (unknown, "could not be decided"),
    ]
    .into_iter()
    .filter(|(tally, _)| tally.rows > 0)
    .map(|(tally, words)| format!("{} {words}", tally.words()))
    .collect();
    let all = counted(totals.all.rows, "stored decision");
    match parts.as_slice() {
        _ if totals.all.rows == 0 => "There are no stored decisions.".into(),
        [] if totals.marks.contains_key(&Mark::AmbiguousTrace) => {
            format!("Of {all}, no rule would stop any, but not all could be rebuilt.")
        }
        [] => format!("Of {all}, all would still go through."),
        _ => format!("Of {all}, {}.", list_of(parts, "and")),
    }
}

/// What qualifies the totals.
pub fn remarks(batch: &Batch, totals: &Totals) -> Vec<String> {
    let marked = |mark| totals.marks.get(&mark).copied().unwrap_or(0);
    let of_mark = |mark, words| (marked(mark), batch.noun(), words);
    let history = batch.history();
    let counts = [
        of_mark(
            Mark::AmbiguousTrace,
            "could not be rebuilt from the trace, and had only the rules applied, to the stored context",
        ),
        of_mark(
            Mark::NoAction,
            "came from no action, and had only the rules applied, to the stored context",
        ),
        of_mark(
            Mark::UnknownEdge,
            "came from no action, and cannot be judged without the edge's keyword or direction",
        ),
        of_mark(
            Mark::Inherited,
            "would be judged more strictly with the amount or evidence inherited from an earlier call",
        ),
        (
            (totals.rows_that_are(Standing::Undecided))
                .saturating_sub(marked(Mark::UnknownEdge) + marked(Mark::Inherited)),
            batch.noun(),
            "cannot be judged without a similarity score or an expression that is not known",
        ),
        (
            totals.with_cautions,
            batch.noun(),
            "had a caution: the server misreads, drops or skips something",
        ),
        (
            history.map_or(0, |it| it.other_edges),
            "other edge",
            "of the graph held no decision",
        ),
        (
            history.map_or(0, |it| it.missing),
            "more decision",
            "should be in the reply, by its own count",
        ),
    ];
    (counts.into_iter().filter(|(count, ..)| *count > 0))
        .map(|(count, noun, words)| format!("{} {words}.", counted(count, noun)))
        .collect()
}

/// What `replay` and `backtest` print.
pub struct Summary<'a> {
    pub comparison: &'a Comparison,
    pub totals: &'a Totals,
}

impl Display for Summary<'_> {
    fn fmt(&self, out: &mut fmt::Formatter) -> fmt::Result {
        let batch = &self.comparison.batch;
        let totals = self.totals;
        self.table(out)?;
        self.refusals(out)?;
        self.changes(out)?;
        self.expectations(out)?;
        let marked = |_, row: &RowVerdict| {
            let mark = row.mark.filter(|mark| *mark != Mark::NoAction)?;
            Some(mark.sentence().into())
        };
        self.list(out, marked)?;
        self.faults(out)?;
        for remark in remarks(batch, totals) {
            writeln!(out, "{remark}")?;
        }
        if totals.with_cautions > 0 {
            writeln!(out, "To read the cautions, give --out FILE.")?;
        }
        if batch.history().is_some() {
            writeln!(out, "{WHAT_IS_STORED}\n")?;
        }
        writeln!(out, "{}", headline(batch, totals))
    }
}

impl Summary<'_> {
    fn table(&self, out: &mut fmt::Formatter) -> fmt::Result {
        if self.totals.all.rows == 0 {
            return Ok(());
        }
        let groups = self.totals.groups.iter().map(|(group, tally)| {
            let action = if group.action.is_empty() {
                NO_ACTION
            } else {
                &group.action
            };
            (action, group.standing, group.rule.as_deref(), tally)
        });
        let overall = (self.totals.by_standing.iter())
            .map(|(standing, tally)| ("In all", *standing, None, tally));
        let lines = groups
            .chain(overall)
            .map(|(action, standing, rule, tally)| {
                let action = one_line(action);
                let rule = one_line(rule.unwrap_or_default());
                [
                    action,
                    standing.words().into(),
                    rule,
                    number(tally.rows),
                    tally.money_text(),
                ]
            });
        let heading = ["Action", "Verdict", "Rule", "Count", "Money"].map(String::from);
        let lines: Vec<[String; 5]> = [heading].into_iter().chain(lines).collect();
        let [a, b, c, d, e] = std::array::from_fn(|column| {
            let widths = lines.iter().map(|line| line[column].chars().count());
            widths.max().unwrap_or(0).min(40)
        });
        for [action, verdict, rule, count, money] in &lines {
            let line = format!("{action:a$}  {verdict:b$}  {rule:c$}  {count:>d$}  {money:>e$}");
            writeln!(out, "{}", line.trim_end())?;
        }
        writeln!(out)
    }

    /// A rule's name in the table says why it rejects, but "Invalid arguments" does not.
    fn refusals(&self, out: &mut fmt::Formatter) -> fmt::Result {
        let refusals = &self.comparison.now.refusals;
        for (row, reason) in refusals {
            self.line(out, *row, reason)?;
        }
        let all = (self.totals).those(|it| matches!(it, Standing::Decided(Verdict::Status(_))));
        and_more(out, all.rows.saturating_sub(refusals.len()))
    }

    fn line(&self, out: &mut fmt::Formatter, row: usize, remark: &str) -> fmt::Result {
        let batch = &self.comparison.batch;
        let line = format!(
            "{}, {}: {remark}",
            batch.row_name(row),
            batch.row_words(row)
        );
        writeln!(out, "{}", one_line(&line))
    }

    fn changes(&self, out: &mut fmt::Formatter) -> fmt::Result {
        if self.comparison.before.is_none() {
            return Ok(());
        }
        let changed = counted(self.totals.changed().rows, "verdict");
        writeln!(out, "{changed} changed against the other workspace.")?;
        for ((before, now), tally) in &self.totals.changes {
            writeln!(
                out,
                "  {} to {}: {}",
                before.words(),
                now.words(),
                tally.words()
            )?;
        }
        self.list(out, |position, row| {
            let before = self.comparison.changed_from(position)?;
            Some(format!(
                "was {}, now {}.",
                before.words(),
                row.standing().words()
            ))
        })
    }

    fn expectations(&self, out: &mut fmt::Formatter) -> fmt::Result {
        let Totals {
            with_expectation,
            unexpected,
            ..
        } = *self.totals;
        if with_expectation > 0 {
            let met = number(with_expectation - unexpected);
            writeln!(
                out,
                "{met} of {} got the expected verdict.",
                counted(with_expectation, "row")
            )?;
        }
        self.list(out, |_, row| {
            let expected = row.expected.filter(|_| row.is_unexpected())?;
            Some(format!(
                "expected {}, got {}.",
                expected.words(),
                row.standing().words()
            ))
        })
    }

    fn faults(&self, out: &mut fmt::Formatter) -> fmt::Result {
        let batch = &self.comparison.batch;
        let faults = &self.comparison.now.faults;
        for (row, fault) in faults {
            let fault = one_line(&fault.to_string());
            writeln!(out, "{} was not run: {fault}.", batch.row_name(*row))?;
        }
        let all = self.totals.rows_that_are(Standing::Unreadable);
        and_more(out, all.saturating_sub(faults.len()))
    }

    /// The first rows of which `remark` has something to say.
    fn list(
        &self,
        out: &mut fmt::Formatter,
        remark: impl Fn(usize, &RowVerdict) -> Option<String>,
    ) -> fmt::Result {
        let mut remarks = (self.comparison.rows())
            .filter_map(|(position, row)| Some((position, remark(position, row)?)));
        for (row, remark) in remarks.by_ref().take(LISTED) {
            self.line(out, row, &remark)?;
        }
        and_more(out, remarks.count())
    }
}

fn and_more(out: &mut fmt::Formatter, count: usize) -> fmt::Result {
    match count {
        0 => Ok(()),
        _ => writeln!(
            out,
            "And {} more like these, which --out FILE lists.",
            number(count)
        ),
    }
}
