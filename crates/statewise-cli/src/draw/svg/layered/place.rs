//! Moves vertices sideways, in their order, so that routes are short and straight.

use super::spread::{Wish, spread};
use super::{Frame, Graph, SIDES, Side};

const BETWEEN_BOXES: f64 = 28.0;
const BESIDE_A_LINE: f64 = 14.0;
/// Between the border and what it holds.
const PADDING: f64 = 14.0;
const MOST_SWEEPS: usize = 200;
/// A kink is uglier within a long route than at its end.
const PULL_WITHIN_A_ROUTE: f64 = 4.0;
/// Keeps parts that nothing connects together.
const PULL_TO_THE_MIDDLE: f64 = 0.002;
const STRAIGHTENING_PASSES: usize = 4;

/// Sets the x of every vertex, and returns the width of the level.
pub fn place(graph: &mut Graph, frame: Frame) -> f64 {
    for sweep in 0..graph.affordable(MOST_SWEEPS) {
        for layer in graph.sweep_from(SIDES[sweep % 2]) {
            settle(graph, layer);
        }
    }
    let mut positions = vec![0; graph.vertices.len()];
    for (position, vertex) in graph.layers.iter().flat_map(|layer| layer.iter().enumerate()) {
        positions[*vertex] = position;
    }
    for _ in 0..STRAIGHTENING_PASSES {
        for chain in 0..graph.chains.len() {
            straighten(graph, chain, &positions);
        }
    }
    fit_into(graph, frame)
}

/// The least distance between the middles of two vertices that stand side by side.
fn distance(graph: &Graph, left: usize, right: usize) -> f64 {
    let (left, right) = (&graph.vertices[left], &graph.vertices[right]);
    let gap = if left.shape.and(right.shape).is_some() { BETWEEN_BOXES } else { BESIDE_A_LINE };
    (left.size.width + right.size.width) / 2.0 + gap
}

/// Moves the vertices of `layer` towards their neighbours above and below.
fn settle(graph: &mut Graph, layer: usize) {
    let vertices = &graph.layers[layer];
    let wish = |(position, &vertex): (usize, &usize)| {
        let (mut sum, mut weight) = (0.0, PULL_TO_THE_MIDDLE);
        for side in SIDES {
            for (near, far) in graph.pins(vertex, side) {
                let meets_box = graph.vertices[vertex].shape.or(graph.vertices[far.vertex].shape);
                let pull = if meets_box.is_some() { 1.0 } else { PULL_WITHIN_A_ROUTE };
                sum += pull * (graph.x_of(far) - near.offset);
                weight += pull;
            }
        }
        let before = vertices[position.saturating_sub(1)];
        Wish { x: sum / weight, weight, distance: distance(graph, before, vertex) }
    };
    let places = spread(&vertices.iter().enumerate().map(wish).collect::<Vec<_>>());
    for (vertex, x) in graph.layers[layer].iter().zip(places) {
        graph.vertices[*vertex].centre.x = x;
    }
}

/// Puts as many vertices of a route on one vertical as their neighbours leave room for.
fn straighten(graph: &mut Graph, chain: usize, positions: &[usize]) {
    let chain = &graph.chains[chain];
    let top = graph.segments[chain[0]][Side::Top as usize];
    let lower_pins = chain.iter().map(|segment| graph.segments[*segment][Side::Bottom as usize]);
    let pins: Vec<_> = std::iter::once(top).chain(lower_pins).collect();
    let mut rest = &pins[..];
    while !rest.is_empty() {
        let (mut least, mut most, mut count) = (f64::MIN, f64::MAX, 0);
        for pin in rest {
            let [left, right] = match graph.vertices[pin.vertex].shape {
                Some(_) => super::pins::reach(graph, *pin),
                None => room(graph, pin.vertex, positions[pin.vertex]),
            };
            if count > 0 && left.max(least) > right.min(most) {
                break;
            }
            (least, most, count) = (left.max(least), right.min(most), count + 1);
        }
        let run;
        (run, rest) = rest.split_at(count);
        let mean = run.iter().map(|pin| graph.x_of(*pin)).sum::<f64>() / count as f64;
        for pin in run {
            let vertex = &mut graph.vertices[pin.vertex];
            if vertex.shape.is_none() {
                vertex.centre.x = mean.max(least).min(most);
            }
        }
    }
}

/// The least and the greatest x that `vertex` can take without moving another.
fn room(graph: &Graph, vertex: usize, position: usize) -> [f64; 2] {
    let layer = &graph.layers[graph.vertices[vertex].layer];
    let beside = |other: &usize, direction: f64| {
        graph.vertices[*other].centre.x + direction * distance(graph, *other, vertex)
    };
    [
        layer[..position].last().map_or(f64::MIN, |left| beside(left, 1.0)),
        layer.get(position + 1).map_or(f64::MAX, |right| beside(right, -1.0)),
    ]
}

/// Moves all into the frame, and the top ports clear of its heading. Returns its width.
fn fit_into(graph: &mut Graph, frame: Frame) -> f64 {
    let extent = |graph: &Graph| {
        let bounds = (0..graph.vertices.len()).map(|vertex| graph.bounds(vertex));
        bounds.fold((f64::MAX, f64::MIN), |(l, r), it| (l.min(it.left), r.max(it.right())))
    };
    let (left, right) = extent(graph);
    let width = frame.heading.width.max(right - left + 2.0 * PADDING);
    for vertex in &mut graph.vertices {
        vertex.centre.x += (width - left - right) / 2.0;
    }
    let mut least = frame.heading.width;
    for port in &graph.layers[0] {
        let x = &mut graph.vertices[*port].centre.x;
        *x = x.max(least);
        least = *x + BESIDE_A_LINE;
    }
    width.max(extent(graph).1 + PADDING)
}
