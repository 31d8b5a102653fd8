//! Where a lifecycle's states and arrows go. States form a column, and a move to the next one runs straight down.
//! Every other move leaves on a row of its own, so that no two labels meet, and joins the lane of its target.

use egui::{Pos2, Rect, pos2, vec2};

const PORT_PITCH: f32 = 28.0;
const NODE_HEIGHT: f32 = 36.0;
const STRAIGHT_GAP: f32 = 48.0;
const LABEL_HEIGHT: f32 = 22.0;
const WIDEST_LABELS: f32 = 260.0;
const CORNER: f32 = 8.0;

pub struct Arrow {
    pub points: Vec<Pos2>,
    /// The most room that its label may take, from the left.
    pub label: Rect,
}

pub struct Layout {
    pub nodes: Vec<Rect>,
    /// One for each move.
    pub arrows: Vec<Arrow>,
}

impl Layout {
    /// `moves` join states by their positions. The drawing is centred in `width`, with its top at zero.
    pub fn new(state_count: usize, moves: &[(usize, usize)], node_width: f32, width: f32) -> Self {
        let is_straight = |number: usize, (from, to): (usize, usize)| {
            to == from + 1 && !moves[..number].contains(&(from, to))
        };
        let detours: Vec<(usize, usize)> = (moves.iter().enumerate())
            .filter(|(number, ends)| !is_straight(*number, **ends))
            .map(|(_, ends)| *ends)
            .collect();
        let lanes = lanes(&detours);
        let lane_pitch = (width * 0.2 / lanes.len().max(1) as f32).min(14.0);
        let for_lanes = lane_pitch * lanes.len() as f32;
        let for_labels = (width - node_width - for_lanes).min(WIDEST_LABELS);
        let left = ((width - node_width - for_labels - for_lanes) / 2.0).round();
        let lanes_left = left + node_width + for_labels;
        // A state's first port is the way in, if a lane leads to it.
        let mut ports: Vec<usize> = (0..state_count)
            .map(|it| usize::from(lanes.contains(&it)))
            .collect();
        let port_count =
            |state: usize| ports[state] + detours.iter().filter(|it| it.0 == state).count();
        let counts: Vec<usize> = (0..state_count).map(port_count).collect();
        let nodes = column(&counts, left, node_width);
        let port = |state: usize, row: usize| {
            let offset = row as f32 - (counts[state] as f32 - 1.0) / 2.0;
            nodes[state].right_center() + vec2(0.0, offset * PORT_PITCH)
        };
        let label = |start: Pos2| {
            let size = vec2(lanes_left - 8.0 - start.x, LABEL_HEIGHT);
            Rect::from_min_size(start - vec2(0.0, LABEL_HEIGHT / 2.0), size)
        };
        let arrow = |(number, &(from, to)): (usize, &(usize, usize))| {
            if is_straight(number, (from, to)) {
                let start = nodes[from].center_bottom();
                let end = nodes[to].center_top();
                let label = label(start.lerp(end, 0.5) + vec2(10.0, 0.0));
                return Arrow {
                    points: vec![start, end],
                    label,
                };
            }
            let start = port(from, ports[from]);
            ports[from] += 1;
            let lane = lanes.iter().position(|target| *target == to).unwrap_or(0);
            Arrow {
                points: detour(
                    start,
                    lanes_left + lane_pitch * (lane + 1) as f32,
                    port(to, 0),
                ),
                label: label(start + vec2(14.0, 0.0)),
            }
        };
        let arrows = moves.iter().enumerate().map(arrow).collect();
        Self { nodes, arrows }
    }

    pub fn height(&self) -> f32 {
        self.nodes.last().map_or(0.0, Rect::bottom)
    }
}

/// The targets, those with short detours first, which crosses the fewest lines.
fn lanes(detours: &[(usize, usize)]) -> Vec<usize> {
    let mut targets: Vec<usize> = detours.iter().map(|(_, to)| *to).collect();
    let reach = |target: usize| {
        let arriving = detours.iter().filter(|(_, to)| *to == target);
        arriving.map(|(from, to)| from.abs_diff(*to)).max()
    };
    targets.sort_by_key(|target| (reach(*target), *target));
    targets.dedup();
    targets
}

/// A box for each state, tall enough for its ports.
fn column(port_counts: &[usize], left: f32, width: f32) -> Vec<Rect> {
    let mut top = 0.0;
    let node = |ports: &usize| {
        let height = NODE_HEIGHT + ports.saturating_sub(1) as f32 * PORT_PITCH;
        let node = Rect::from_min_size(pos2(left, top), vec2(width, height));
        top += height + STRAIGHT_GAP;
        node
    };
    port_counts.iter().map(node).collect()
}

/// Out to the lane, along it and back, with rounded corners.
fn detour(start: Pos2, lane: f32, end: Pos2) -> Vec<Pos2> {
    let along = vec2(0.0, CORNER.copysign(end.y - start.y));
    let back = vec2(-CORNER, 0.0);
    let bend = |from: Pos2, corner: Pos2, to: Pos2| {
        (0..=6_u8).map(move |step| {
            let share = f32::from(step) / 6.0;
            from.lerp(corner, share).lerp(corner.lerp(to, share), share)
        })
    };
    let first = pos2(lane, start.y);
    let second = pos2(lane, end.y);
    let bends =
        bend(first + back, first, first + along).chain(bend(second - along, second, second + back));
    [start].into_iter().chain(bends).chain([end]).collect()
}

#[cfg(test)]
mod tests {
    use proptest::prelude::*;

    use super::Layout;

    proptest! {
        #![proptest_config(ProptestConfig { cases: 64, rng_seed: proptest::test_runner::RngSeed::Fixed(1), ..Default::default() })]

        #[test]
        fn no_label_or_state_covers_another(moves in prop::collection::vec((0..6usize, 0..6usize), 0..20)) {
            let layout = Layout::new(6, &moves, 120.0, 380.0);
            let labels = layout.arrows.iter().map(|arrow| arrow.label);
            let boxes: Vec<_> = labels.chain(layout.nodes.clone()).collect();
            for (position, one) in boxes.iter().enumerate() {
                prop_assert!(one.is_positive() && one.left() >= 0.0 && one.right() <= 380.0);
                prop_assert!(boxes[..position].iter().all(|other| !other.intersects(*one)));
            }
        }
    }
}
