//! Where findings stand in their files, with the source around them.

use std::ops::Range;

use crate::analysis::Finding;
use crate::document::{Cursor, DocKind, Pointer, StringCursor};
use crate::engine::rules::Span;
use crate::engine::workspace::Workspace;
use crate::secrets::MaskedLine;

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
        let mut in_file = Cursor::new(&text);
        let mut in_rules = None;
        let mut file_lines = Excerpts::default();
        let mut rule_lines = Excerpts::default();
        for (index, range) in located {
            places[index] = match spots[index].1.zip(workspace.policy.as_ref()) {
                Some((span, policy)) => {
                    let in_rules = in_rules
                        .get_or_insert_with(|| StringCursor::new(&policy.text, &text, &range));
                    let start = in_rules.move_to(span.start);
                    let written = start..in_rules.clone().move_to(span.end);
                    Place {
                        rule_line: Some(in_rules.line()),
                        ..Place::new(&mut in_file, &written, rule_lines.at(&policy.text, span))
                    }
                }
                None => Place::new(&mut in_file, &range, file_lines.at(&text, &range)),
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

/// Cuts excerpts from one text. It keeps the last line that it masked, since one line may hold a whole file.
#[derive(Default)]
struct Excerpts {
    last: Option<(Range<usize>, MaskedLine)>,
}

impl Excerpts {
    /// The line on which `range` starts, without secrets, and the range within it.
    fn at(&mut self, text: &str, range: &Range<usize>) -> (String, Range<usize>) {
        let start = text.floor_char_boundary(range.start);
        self.last
            .take_if(|(line, _)| start < line.start || start > line.end);
        let (line, masked) = self.last.get_or_insert_with(|| {
            let line_start = text[..start].rfind('\n').map_or(0, |at| at + 1);
            let line_end = text[start..]
                .find(['\r', '\n'])
                .map_or(text.len(), |at| start + at);
            (
                line_start..line_end,
                MaskedLine::of(&text[line_start..line_end]),
            )
        });
        let from = masked.offset_of(start - line.start);
        let to = masked.offset_of(range.end.clamp(start, line.end) - line.start);
        let shown = masked.text();
        let left = shown.floor_char_boundary(from.saturating_sub(REACH));
        let right = shown.floor_char_boundary(from + 2 * REACH);
        (
            shown[left..right].to_owned(),
            from - left..to.clamp(from, right) - left,
        )
    }
}

#[cfg(test)]
mod tests {
    use super::Excerpts;

    #[test]
    fn every_place_on_one_long_line_is_marked_and_no_secret_is_shown() {
        let item =
            r#"{"url": "no scheme s3cr3t", "é": "see https://u:s3cr3t@h.example/a", "name": "x"},"#;
        let text = item.repeat(5000);
        let mut excerpts = Excerpts::default();
        for (start, field) in text.match_indices(r#""name""#) {
            let (source, highlight) = excerpts.at(&text, &(start..start + field.len()));
            assert_eq!(&source[highlight], field);
            assert!(!source.contains("s3cr3t"), "{source}");
        }
    }
}
