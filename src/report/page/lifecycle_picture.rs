//! A lifecycle as a column of states, with forward moves arcing to the right and backward ones to the left.

use maud::{Markup, html};

use super::svg::{LINE_HEIGHT, lines, wrap};
use super::{Tone, moves_of, shown};
use crate::engine::workspace::{Machine, Transition};

const WIDTH: usize = 300;
const STATE_WIDTH: usize = 124;
const GAP: usize = 26;
const CENTRE: usize = WIDTH / 2;

/// Every state's box is as high as the one with the longest name.
struct Column<'a> {
    machine: &'a Machine,
    box_height: usize,
}

pub fn draw(machine: &Machine) -> Markup {
    let name = |state: &String| wrap(&shown(state), STATE_WIDTH - 12);
    let names: Vec<Vec<String>> = machine.states.iter().map(name).collect();
    let box_height = names.iter().map(Vec::len).max().unwrap_or(1) * LINE_HEIGHT + 14;
    let column = Column {
        machine,
        box_height,
    };
    let height = column.top(names.len()).saturating_sub(GAP) + 4;
    html! {
        svg width=(WIDTH) height=(height) viewBox={ "0 0 " (WIDTH) " " (height) } {
            title { "The states, with an arrow for each move" }
            @for transition in moves_of(machine) { (column.arrow(transition).unwrap_or_default()) }
            @for (position, (state, name)) in machine.states.iter().zip(&names).enumerate() {
                @let top = column.top(position);
                @let tone = if *state == machine.initial { Tone::Unknown } else { Tone::Neutral };
                g.(<&str>::from(tone)) {
                    rect x=(CENTRE - STATE_WIDTH / 2) y=(top) width=(STATE_WIDTH) height=(box_height) rx="9" {}
                    (lines(name, None, CENTRE, top + (box_height - name.len() * LINE_HEIGHT) / 2))
                }
            }
        }
    }
}

impl Column<'_> {
    fn top(&self, position: usize) -> usize {
        4 + position * (self.box_height + GAP)
    }

    fn arrow(&self, transition: &Transition) -> Option<Markup> {
        let position = |name: &String| self.machine.states.iter().position(|it| it == name);
        let from = position(&transition.from)?;
        let to = position(&transition.to)?;
        let (line, head) = if to == from + 1 {
            let start = self.top(from) + self.box_height;
            let tip = self.top(to);
            let line = format!("M{CENTRE} {start}V{}", tip - 6);
            (line, format!("M{CENTRE} {tip}l-4 -8h8z"))
        } else {
            self.arc(from, to)
        };
        let tone = if transition.roles.is_empty() {
            Tone::Neutral
        } else {
            Tone::Warning
        };
        Some(html! { g.(<&str>::from(tone)) { path.line d=(line) {} path.head d=(head) {} } })
    }

    /// A longer move swings wider, and its ends lie further apart, so that arcs nest and their heads stay apart.
    fn arc(&self, from: usize, to: usize) -> (String, String) {
        let side = if to >= from { 1.0 } else { -1.0 };
        let length = from.abs_diff(to) as f32 / self.machine.states.len() as f32;
        let middle = |position: usize| (self.top(position) + self.box_height / 2) as f32;
        let shift = side
            * if from == to {
                7.0
            } else {
                length * 34.0 - 20.0
            }
            .clamp(-10.0, 10.0);
        let start = middle(from) - shift;
        let tip = middle(to) + shift;
        let edge = CENTRE as f32 + side * (STATE_WIDTH / 2) as f32;
        let out = edge + side * (30.0 + length * 80.0);
        let back = side * 8.0;
        (
            format!(
                "M{edge} {start:.1}C{out:.1} {start:.1} {out:.1} {tip:.1} {} {tip:.1}",
                edge + back
            ),
            format!("M{edge} {tip:.1}l{back} -4v8z"),
        )
    }
}
