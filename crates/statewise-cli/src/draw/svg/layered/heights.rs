//! Stacks the layers, with gaps in which routes have room to bend.

use super::{Frame, Graph, Side};

/// The straight piece before a box or a border, which holds an arrowhead.
const STUB: f64 = 9.0;
const LEAST_GAP: f64 = 8.0;
/// Where no route passes.
const EMPTY_GAP: f64 = 3.0;
/// A gap grows with the root of the widest bend in it. Flat curves are hard to tell apart.
const GAP_PER_ROOT_OF_BEND: f64 = 3.8;

/// Sets the y of every vertex, and returns the height of the level.
pub fn stack(graph: &mut Graph, frame: Frame) -> f64 {
    let mut y = 0.0;
    for (index, layer) in graph.layers.iter().enumerate() {
        let vertices = || layer.iter().map(|vertex| &graph.vertices[*vertex]);
        let stub = if vertices().any(|vertex| vertex.shape.is_some()) { STUB } else { 0.0 };
        let height = match index {
            0 => frame.heading.height,
            _ if index + 1 == graph.layers.len() && !layer.is_empty() => STUB,
            _ => vertices().map(|vertex| vertex.size.height + 2.0 * stub).fold(0.0, f64::max),
        };
        graph.bands.push([y, y + height]);
        for vertex in layer {
            let vertex = &mut graph.vertices[*vertex];
            let is_region = frame.has_regions && vertex.shape.is_some();
            vertex.centre.y =
                y + if is_region { stub + vertex.size.height / 2.0 } else { height / 2.0 };
        }
        let pins = layer.iter().flat_map(|vertex| graph.pins(*vertex, Side::Bottom));
        let bends = pins.map(|(upper, lower)| (graph.x_of(upper) - graph.x_of(lower)).abs());
        let gap = |bend: f64| LEAST_GAP.max(GAP_PER_ROOT_OF_BEND * bend.sqrt());
        let is_last = index + 1 == graph.layers.len();
        y += height + bends.map(gap).fold(if is_last { 0.0 } else { EMPTY_GAP }, f64::max);
    }
    y
}
