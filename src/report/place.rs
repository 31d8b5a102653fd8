//! Where findings stand in their files, with the source around them.

use std::ops::Range;

use crate::analysis::Finding;
use crate::document::{Cursor, DocKind, Pointer, StringCursor};
use crate::engine::rules::Span;
use crate::engine::workspace::Workspace;
use crate::secrets::redact_source;

/// Characters shown on each side of the place, on a long line.
const REACH: usize = 100;

/// Lines and columns count from 1.
#[derive(Clone, Debug, Default)]
pub struct Place {
    pub line: usize,
    pub column: usize,
    /// The line and column just past it.
    pub end: (usize, usize),
    /// The line within the rule text, which in the file is all one string.
    pub rule_line: Option<usize>,
    /// The line of the file or of the rule text, without secrets.
    pub source: String,
    pub highlight: Range<usize>,
}

/// A value in a document, and perhaps a span of the rule text that it is.
pub type Spot<'a> = (&'a Pointer, Option<&'a Span>);

/// One place for each finding, in their order.
pub fn places(workspace: &Workspace, findings: &[Finding]) -> Vec<Place> {
    let spots = findings.iter().map(|it| (&it.at, it.span.as_ref()));
    places_of(workspace, &spots.collect::<Vec<_>>())
}

pub fn places_of(workspace: &Workspace, spots: &[Spot]) -> Vec<Place> {
    let mut places = vec![Place::default(); spots.len()];
    for kind in DocKind::ALL {
        let (own, pointers): (Vec<usize>, Vec<_>) = (spots.iter().enumerate())
            .filter(|(_, (at, _))| at.doc == kind)
            .map(|(index, (at, _))| (index, *at))
            .unzip();
        if own.is_empty() {
            continue;
        }
        let located = workspace.documents.locate(kind, &pointers);
        let (text, ranges) = located.unwrap_or(("".into(), vec![0..0; own.len()]));
        let mut located: Vec<(usize, Range<usize>)> = own.into_iter().zip(ranges).collect();
        located.sort_by_key(|(index, range)| (range.start, spots[*index].1.map(|span| span.start)));
        let (mut in_file, mut in_rules) = (Cursor::new(&text), None);
        for (index, range) in located {
            places[index] = match spots[index].1.zip(workspace.policy.as_ref()) {
                Some((span, policy)) => {
                    let in_rules = in_rules
                        .get_or_insert_with(|| StringCursor::new(&policy.text, &text, &range));
                    let start = in_rules.move_to(span.start);
                    let written = start..in_rules.clone().move_to(span.end);
                    Place {
                        rule_line: Some(in_rules.line()),
                        ..Place::new(&mut in_file, &written, excerpt(&policy.text, span))
                    }
                }
                None => Place::new(&mut in_file, &range, excerpt(&text, &range)),
            };
        }
    }
    places
}

impl Place {
    fn new(
        file: &mut Cursor,
        range: &Range<usize>,
        (source, highlight): (String, Range<usize>),
    ) -> Self {
        let (line, column) = file.move_to(range.start);
        Self {
            line,
            column,
            end: file.clone().move_to(range.end),
            rule_line: None,
            source,
            highlight,
        }
    }
}

/// The line on which `range` starts, without secrets, and the range within it.
fn excerpt(text: &str, range: &Range<usize>) -> (String, Range<usize>) {
    let start = text.floor_char_boundary(range.start);
    let line_start = text[..start].rfind('\n').map_or(0, |at| at + 1);
    let line_end = text[start..]
        .find(['\r', '\n'])
        .map_or(text.len(), |at| start + at);
    let line = redact_source(&text[line_start..line_end]);
    let offset = |at: usize| {
        line.floor_char_boundary(
            redact_source(&text[line_start..text.floor_char_boundary(at).min(line_end)]).len(),
        )
    };
    let (from, to) = (offset(start), offset(range.end.max(start)));
    let (left, right) = (
        line.floor_char_boundary(from.saturating_sub(REACH)),
        line.floor_char_boundary(from + 2 * REACH),
    );
    (
        line[left..right].to_owned(),
        from - left..to.clamp(from, right) - left,
    )
}
