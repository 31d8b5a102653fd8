//! Where findings stand in their files, with the source around them.

use std::ops::Range;

use crate::analysis::Finding;
use crate::document::{DocKind, Pointer, line_and_column, offset_in_string};
use crate::engine::rules::Span;
use crate::engine::sandbox::guard::redact;
use crate::engine::workspace::Workspace;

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
        for (index, range) in own.into_iter().zip(ranges) {
            places[index] = match spots[index].1.zip(workspace.policy.as_ref()) {
                Some((span, policy)) => {
                    let written = |at| range.start + offset_in_string(&text[range.clone()], at);
                    let in_file = written(span.start)..written(span.end);
                    Place {
                        rule_line: Some(line_and_column(&policy.text, span.start).0),
                        ..Place::new(&text, &in_file, excerpt(&policy.text, span))
                    }
                }
                None => Place::new(&text, &range, excerpt(&text, &range)),
            };
        }
    }
    places
}

impl Place {
    fn new(file: &str, range: &Range<usize>, (source, highlight): (String, Range<usize>)) -> Self {
        let (line, column) = line_and_column(file, range.start);
        Self {
            line,
            column,
            end: line_and_column(file, range.end),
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
    let line = redact(&text[line_start..line_end]);
    let offset = |at: usize| {
        line.floor_char_boundary(
            redact(&text[line_start..text.floor_char_boundary(at).min(line_end)]).len(),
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
