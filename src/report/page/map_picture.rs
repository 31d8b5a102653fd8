//! An outcome map as a grid of coloured boxes, each of which also says its verdict.

use std::ops::Range;

use maud::{Markup, html};

use super::svg::{LINE_HEIGHT, lines, wrap};
use super::{cell_words, shown};
use crate::analysis::outcome_map::{Cell, MapAxis, OutcomeMap};

const WIDTH: usize = 740;
const LABEL_WIDTH: usize = 140;
/// More bands than this go on in another picture below.
const MOST_COLUMNS: usize = 5;
const PADDING: usize = 8;

pub fn draw(map: &OutcomeMap) -> Markup {
    let count = map.across.bands.len();
    let columns = count.div_ceil(count.div_ceil(MOST_COLUMNS).max(1)).max(1);
    let width = (WIDTH - LABEL_WIDTH) / columns;
    html! {
        @for start in (0..count).step_by(columns) {
            (grid(map, start..count.min(start + columns), width))
        }
    }
}

/// The left column names the param, or each band of a second one.
fn grid(map: &OutcomeMap, columns: Range<usize>, width: usize) -> Markup {
    let centre = |column: usize| LABEL_WIDTH + (column - columns.start) * width + width / 2;
    let label = |words: &str| wrap(&shown(words), LABEL_WIDTH - PADDING);
    let heading = |column: usize| wrap(&shown(&map.across.bands[column].words), width - PADDING);
    let name = label(&map.across.param.name);
    let headings: Vec<Vec<String>> = columns.clone().map(heading).collect();
    let tallest = headings.iter().chain([&name]).map(Vec::len).max();
    let mut top = tallest.unwrap_or(1) * LINE_HEIGHT + PADDING / 2;
    let mut rows = Vec::new();
    for (row, cells) in map.cells.iter().enumerate() {
        let title = label(&row_title(map.down.as_ref(), row));
        let asides = cells[columns.clone()]
            .iter()
            .map(|cell| aside(cell, width).len() + 1);
        let height = asides.chain([title.len()]).max().unwrap_or(1) * LINE_HEIGHT + 2 * PADDING;
        rows.push(html! {
            (lines(&title, None, LABEL_WIDTH / 2, top + (height - title.len() * LINE_HEIGHT) / 2))
            @for column in columns.clone() {
                (tile(&cells[column], centre(column), top, [width, height]))
            }
        });
        top += height + 4;
    }
    html! {
        svg width=(WIDTH) height=(top) viewBox={ "0 0 " (WIDTH) " " (top) } {
            title { "Verdicts by " (shown(&map.across.param.name)) }
            (lines(&name, Some("verdict"), LABEL_WIDTH / 2, 0))
            @for (column, heading) in columns.clone().zip(&headings) {
                (lines(heading, None, centre(column), 0))
            }
            @for row in rows { (row) }
        }
    }
}

pub fn row_title(down: Option<&MapAxis>, row: usize) -> String {
    down.map_or("verdict".into(), |axis| {
        format!("{} {}", axis.param.name, axis.bands[row].words)
    })
}

fn aside(cell: &Cell, width: usize) -> Vec<String> {
    wrap(&cell_words(cell).2, width - PADDING)
}

fn tile(cell: &Cell, centre: usize, top: usize, [width, height]: [usize; 2]) -> Markup {
    let ((tone, verdict, _), aside) = (cell_words(cell), aside(cell, width));
    let text_top = top + (height - (aside.len() + 1) * LINE_HEIGHT) / 2;
    html! {
        g.(<&str>::from(tone)) {
            rect x=(centre - width / 2 + 2) y=(top) width=(width - 4) height=(height) rx="5" {}
            (lines(&[verdict.into()], Some("verdict"), centre, text_top))
            (lines(&aside, Some("aside"), centre, text_top + LINE_HEIGHT))
        }
    }
}
