//! A lifecycle drawn as a column of states, with forward moves arcing to the right and backward ones to the left.

use egui::{Rect, Sense, Ui, pos2, vec2};

use crate::app::theme::{self, ROW, Tone, palette};
use crate::app::widgets;
use crate::engine::workspace::Machine;

const PITCH: f32 = 52.0;

/// `goal` and the moves of `route` stand out. Gives the state that was clicked.
pub fn draw<'a>(
    ui: &mut Ui,
    machine: &'a Machine,
    goal: Option<&str>,
    route: &[(&str, &str)],
) -> Option<&'a str> {
    let states = &machine.states;
    let (area, response) = ui.allocate_exact_size(
        vec2(
            ui.available_width(),
            (states.len() as f32 - 1.0).max(0.0) * PITCH + ROW + 12.0,
        ),
        Sense::hover(),
    );
    describe(&response, machine);
    let widest = states
        .iter()
        .map(|state| widgets::text_width(ui, state, theme::body()))
        .fold(40.0, f32::max);
    let size = vec2((widest + 22.0).min(area.width() * 0.5), ROW);
    let node = |index: usize| {
        Rect::from_center_size(
            pos2(
                area.center().x,
                area.top() + 6.0 + ROW / 2.0 + index as f32 * PITCH,
            ),
            size,
        )
    };
    let reach = (area.width() - size.x) / 2.0;
    for transition in &machine.transitions {
        let position = |name: &String| states.iter().position(|state| state == name);
        let Some((from, to)) = position(&transition.from).zip(position(&transition.to)) else {
            continue;
        };
        let bulge = reach * (0.3 + from.abs_diff(to) as f32 / states.len() as f32).min(1.25);
        let points = arrow(node, from, to, bulge);
        if route.contains(&(&transition.from, &transition.to)) {
            let glow = Tone::Good.ink(ui).gamma_multiply(0.35);
            ui.painter().line(points.clone(), (7.0, glow));
        }
        let color = if transition.roles.is_empty() {
            palette(ui).soft
        } else {
            Tone::Warning.ink(ui)
        };
        widgets::paint_arrow(ui, points, color);
    }
    let mut clicked = None;
    for (index, state) in states.iter().enumerate() {
        let tone = if *state == machine.initial {
            Tone::Accent
        } else {
            Tone::Neutral
        };
        let id = response.id.with(index);
        if state_button(ui, id, node(index), state, tone, goal == Some(state)) {
            clicked = Some(state.as_str());
        }
    }
    legend(ui, machine);
    clicked
}

fn state_button(ui: &Ui, id: egui::Id, rect: Rect, state: &str, tone: Tone, is_goal: bool) -> bool {
    let response = ui.interact(rect, id, Sense::click());
    let name = format!("The way to {state}");
    response.widget_info(|| egui::WidgetInfo::selected(egui::Role::Button, true, is_goal, &name));
    widgets::paint_node(ui, rect, state, tone);
    if is_goal || response.hovered() || response.has_focus() {
        let ink = if response.has_focus() || !is_goal {
            Tone::Accent.ink(ui)
        } else {
            palette(ui).text
        };
        ui.painter()
            .rect_stroke(rect, 12, (2.0, ink), egui::StrokeKind::Middle);
    }
    response
        .on_hover_cursor(egui::CursorIcon::PointingHand)
        .on_hover_text(name)
        .clicked()
}

/// For screen readers.
fn describe(response: &egui::Response, machine: &Machine) {
    let moves: Vec<String> = machine
        .transitions
        .iter()
        .map(|it| format!("{} to {}", it.from, it.to))
        .collect();
    response.widget_info(|| {
        egui::WidgetInfo::labeled(
            egui::Role::Image,
            true,
            format!("State diagram: {}", moves.join(", ")),
        )
    });
}

/// `node` gives the box of the state at a position.
fn arrow(node: impl Fn(usize) -> Rect, from: usize, to: usize, bulge: f32) -> Vec<egui::Pos2> {
    if to == from + 1 {
        vec![node(from).center_bottom(), node(to).center_top()]
    } else if to == from {
        let side = node(from).right_center();
        widgets::curve([
            side - vec2(2.0, 6.0),
            side + vec2(30.0, -20.0),
            side + vec2(30.0, 20.0),
            side + vec2(-2.0, 6.0),
        ])
    } else {
        let (side, out): (fn(&Rect) -> egui::Pos2, f32) = if to > from {
            (Rect::right_center, bulge)
        } else {
            (Rect::left_center, -bulge)
        };
        let leave = vec2(0.0, if to > from { 3.0 } else { -3.0 });
        let (start, end) = (side(&node(from)) + leave, side(&node(to)) - leave);
        widgets::curve([start, start + vec2(out, 0.0), end + vec2(out, 0.0), end])
    }
}

fn legend(ui: &mut Ui, machine: &Machine) {
    widgets::soft(ui, "Click a state to see how an object gets there.");
    let is_restricted = machine
        .transitions
        .iter()
        .any(|transition| !transition.roles.is_empty());
    widgets::hint(
        ui,
        format!(
            "Objects start in the blue state.{}",
            if is_restricted {
                " Amber moves need a role."
            } else {
                ""
            }
        ),
    );
}
