//! A diff as text, as JSON, and as a report to paste into a pull request.

use std::collections::BTreeSet;
use std::fmt::{self, Display, Formatter};

use indexmap::IndexMap;
use serde::Serialize;

use super::markdown::{code, plain, section};
use super::region::region_words;
use super::request_line;
use crate::analysis::PolicyDiff;
use crate::analysis::diff::{Change, Clause, FieldEdit, Note};
use crate::analysis::solver::{Obstacle, Unknown};
use crate::engine::sandbox::{Request, Verdict};
use crate::words::list_of;

impl Change {
    /// What follows the action's name.
    pub fn summary(&self) -> String {
        let when = Some(region_words(&self.region))
            .filter(|when| !when.is_empty())
            .map(|when| format!(", {when}"));
        let [from, to] =
            [(self.from, self.writes[0]), (self.to, self.writes[1])].map(|ending| match ending {
                (Verdict::Status(_), true) => "Server crash with the edge written",
                (verdict, _) => verdict.words(),
            });
        let doubt = if self.is_exact {
            ""
        } else {
            " (rests on an unknown score)"
        };
        format!("{}: {from} becomes {to}{doubt}", when.unwrap_or_default())
    }

    /// What the summary leaves out.
    pub fn aside(&self) -> Option<&'static str> {
        self.region
            .has_unusual_calls
            .then_some("Some unusual calls change too, such as those with a number that the server misreads, text that poses as another field, or values left by an earlier call.")
    }
}

impl PolicyDiff {
    /// One sentence for all the actions that change alike, with the first one's change.
    pub fn lines(&self) -> Vec<(String, &Change)> {
        self.lines_where(|_| true)
    }

    pub fn lines_where(&self, is_wanted: impl Fn(&Change) -> bool) -> Vec<(String, &Change)> {
        let mut alike: IndexMap<_, Vec<&Change>> = IndexMap::new();
        for change in self.verdicts.changes.iter().filter(|it| is_wanted(it)) {
            let how = (
                change.from,
                change.to,
                change.writes,
                &change.region,
                change.is_exact,
            );
            alike.entry(how).or_default().push(change);
        }
        let actions =
            |changes: &[&Change]| list_of(changes.iter().map(|change| &change.action), "and");
        alike
            .into_values()
            .map(|changes| (actions(&changes) + &changes[0].summary(), changes[0]))
            .collect()
    }

    /// "PASS, FLAG or Not allowed": how the calls of a new action were found to end.
    pub fn endings_of(&self, action: &str) -> String {
        let changes = self
            .verdicts
            .changes
            .iter()
            .filter(|it| it.action == action);
        let endings: BTreeSet<Verdict> = changes.map(|change| change.to).collect();
        list_of(endings.into_iter().map(Verdict::words), "or")
    }

    /// What the list of changes does not settle.
    pub fn caveats(&self) -> Vec<String> {
        super::unknown::caveats(&self.verdicts.unknowns)
    }

    /// What is proved, if the list of changes is complete.
    pub fn proof(&self) -> Option<&'static str> {
        self.verdicts
            .unknowns
            .is_empty()
            .then_some(match self.verdicts.changes.is_empty() {
                true => "No verdict changes. This is proved for every sequence of calls.",
                false => "No other verdict changes. This is proved for every sequence of calls.",
            })
    }

    /// The proof, or else what stands in its way.
    fn conclusion(&self) -> Vec<String> {
        let none_found = self
            .verdicts
            .changes
            .is_empty()
            .then(|| "No change of verdict was found.".to_owned());
        self.proof().map_or_else(
            || none_found.into_iter().chain(self.caveats()).collect(),
            |proof| vec![proof.into()],
        )
    }

    fn notes_where(&self, is_about_a_guarantee: bool) -> impl Iterator<Item = &Note> {
        self.notes
            .iter()
            .filter(move |note| note.is_about_a_guarantee() == is_about_a_guarantee)
    }

    pub fn markdown(&self) -> String {
        let mut out = String::from("## What this change does\n");
        let shown_by = |witness: &[Request]| {
            witness
                .iter()
                .map(|it| format!("\n  - {}", code(&request_line(it))))
                .collect::<String>()
        };
        let note = |note: &Note| {
            let label = if note.is_warning() {
                "**Warning:** "
            } else {
                ""
            };
            format!(
                "{label}{}{}",
                plain(&note.message()),
                shown_by(note.witness())
            )
        };
        section(&mut out, "Guarantees", self.notes_where(true).map(note));
        let lines = self.lines();
        for (title, is_loosening) in [("Looser", true), ("Stricter or different", false)] {
            let item = |(line, change): &(String, &Change)| {
                let aside = change
                    .aside()
                    .map(|aside| format!(". {aside}"))
                    .unwrap_or_default();
                format!("{}{aside}{}", plain(line), shown_by(&change.witness))
            };
            section(
                &mut out,
                title,
                lines
                    .iter()
                    .filter(|(_, change)| change.is_loosening() == is_loosening)
                    .map(item),
            );
        }
        self.conclusion()
            .iter()
            .for_each(|sentence| out += &format!("\n{}\n", plain(sentence)));
        section(&mut out, "Other effects", self.notes_where(false).map(note));
        let field = |edit: &FieldEdit| format!("{}: {}", plain(&edit.place()), edit.describe(code));
        section(&mut out, "Edited fields", self.fields.iter().map(field));
        out
    }
}

impl Display for PolicyDiff {
    fn fmt(&self, out: &mut Formatter) -> fmt::Result {
        let item = |out: &mut Formatter,
                    label: &str,
                    text: &str,
                    aside: Option<&str>,
                    witness: &[Request]| {
            writeln!(out, "{label:8} {text}")?;
            let details = aside
                .map(str::to_owned)
                .into_iter()
                .chain(witness.iter().map(request_line));
            details
                .into_iter()
                .try_for_each(|detail| writeln!(out, "{:8} {detail}", ""))
        };
        let note = |out: &mut Formatter, note: &Note| {
            item(
                out,
                if note.is_warning() {
                    "warning:"
                } else {
                    "note:"
                },
                &note.message(),
                None,
                note.witness(),
            )
        };
        self.notes_where(true).try_for_each(|it| note(out, it))?;
        for (line, change) in self.lines() {
            item(
                out,
                if change.is_loosening() {
                    "looser:"
                } else {
                    "changed:"
                },
                &line,
                change.aside(),
                &change.witness,
            )?;
        }
        self.conclusion()
            .iter()
            .try_for_each(|sentence| writeln!(out, "{sentence}"))?;
        self.notes_where(false).try_for_each(|it| note(out, it))?;
        if !self.fields.is_empty() {
            writeln!(out, "\nEdited fields")?;
        }
        let on_one_line = |text: &str| text.replace(char::is_control, " ");
        self.fields.iter().try_for_each(|edit| {
            writeln!(out, "  {}: {}", edit.place(), edit.describe(on_one_line))
        })
    }
}

impl FieldEdit {
    pub fn describe(&self, quote: impl Fn(&str) -> String) -> String {
        let [old, new] = self.as_written().map(|value| value.as_deref().map(&quote));
        match (old, new) {
            (Some(old), Some(new)) => format!("{old} → {new}"),
            (None, new) => format!("added {}", new.unwrap_or_default()),
            (Some(old), None) => format!("removed {old}"),
        }
    }
}

#[derive(Serialize)]
struct DiffJson<'a> {
    changes: Vec<ChangeJson<'a>>,
    notes: Vec<NoteJson<'a>>,
    fields: Vec<FieldJson>,
    sampled: bool,
    undecided: bool,
    unknown: Vec<String>,
}

#[derive(Serialize)]
struct ChangeJson<'a> {
    action: &'a str,
    from: String,
    to: String,
    witness: &'a [Request],
    when: String,
    region: &'a [Vec<Clause>],
    loosens: bool,
    exact: bool,
}

#[derive(Serialize)]
struct FieldJson {
    place: String,
    old: Option<String>,
    new: Option<String>,
}

#[derive(Serialize)]
struct NoteJson<'a> {
    message: String,
    is_warning: bool,
    #[serde(skip_serializing_if = "<[_]>::is_empty")]
    witness: &'a [Request],
}

impl Serialize for PolicyDiff {
    fn serialize<S: serde::Serializer>(&self, serializer: S) -> Result<S::Ok, S::Error> {
        let unknowns = &self.verdicts.unknowns;
        let changes = self.verdicts.changes.iter().map(|change| ChangeJson {
            action: &change.action,
            from: change.from.to_string(),
            to: change.to.to_string(),
            witness: &change.witness,
            when: region_words(&change.region),
            region: &change.region.alternatives,
            loosens: change.is_loosening(),
            exact: change.is_exact,
        });
        let notes = self.notes.iter().map(|note| NoteJson {
            message: note.message(),
            is_warning: note.is_warning(),
            witness: note.witness(),
        });
        let field = |edit: &FieldEdit| {
            let [old, new] = edit.as_written();
            FieldJson {
                place: edit.place(),
                old,
                new,
            }
        };
        let json = DiffJson {
            changes: changes.collect(),
            notes: notes.collect(),
            fields: self.fields.iter().map(field).collect(),
            sampled: !unknowns.is_empty(),
            undecided: unknowns.iter().any(|it| {
                matches!(
                    it,
                    Unknown::Rule {
                        obstacle: Obstacle::Score | Obstacle::Other,
                        ..
                    }
                )
            }),
            unknown: unknowns.iter().map(Unknown::to_string).collect(),
        };
        json.serialize(serializer)
    }
}
