//! Spreads the ends of routes along the sides of boxes.

use super::spread::{Wish, spread};
use super::{Graph, Pin, SIDES, Shape, Side, Vertex};

/// Enough to tell arrowheads apart.
const SPACING: f64 = 12.0;

/// Widens each vertex that has more pins than fit on it.
pub fn make_room(graph: &mut Graph) {
    for vertex in &mut graph.vertices {
        let pins = vertex.segments.iter().map(Vec::len).max().unwrap_or(0);
        if pins > 1 {
            vertex.size.width = vertex.size.width.max(width_for(vertex, pins));
        }
    }
}

/// The least and the greatest x at which `pin` looks well placed.
pub fn reach(graph: &Graph, pin: Pin) -> [f64; 2] {
    let vertex = &graph.vertices[pin.vertex];
    let is_flat = matches!(vertex.shape, Some(Shape::Box | Shape::Final));
    match pin.slides && is_flat {
        true => [vertex.centre.x - half_span(vertex), vertex.centre.x + half_span(vertex)],
        false => [graph.x_of(pin); 2],
    }
}

/// Moves each sliding pin towards the other end of its segment.
pub fn slide(graph: &mut Graph) {
    let slide_all = |graph: &mut Graph| {
        for vertex in 0..graph.vertices.len() {
            for side in SIDES {
                slide_along(graph, vertex, side);
            }
        }
    };
    slide_all(graph);
    for vertex in 0..graph.vertices.len() {
        pass_off_centre(graph, vertex);
    }
    slide_all(graph);
}

/// Lets a route pass through its label off the middle, where that spares it a kink.
fn pass_off_centre(graph: &mut Graph, index: usize) {
    let vertex = &graph.vertices[index];
    let (None, [&[above], &[below]]) =
        (vertex.shape, vertex.segments.each_ref().map(Vec::as_slice))
    else {
        return;
    };
    let ends =
        [graph.segments[above][Side::Top as usize], graph.segments[below][Side::Bottom as usize]];
    let kinks = |x: f64| {
        let kink = |end: &Pin| {
            let [least, most] = reach(graph, *end);
            x < least - 0.01 || x > most + 0.01
        };
        ends.iter().filter(|end| kink(end)).count()
    };
    let (middle, play) = (vertex.centre.x, vertex.size.width / 2.0 - SPACING);
    let in_label =
        ends.map(|end| graph.x_of(end)).into_iter().filter(|x| (x - middle).abs() < play);
    let best = std::iter::once(middle).chain(in_label).min_by_key(|x| kinks(*x)).unwrap_or(middle);
    graph.segments[above][Side::Bottom as usize].offset = best - middle;
    graph.segments[below][Side::Top as usize].offset = best - middle;
}

/// How far from the middle a pin may be, which is short of the corners.
fn half_span(vertex: &Vertex) -> f64 {
    (vertex.size.width / 2.0 - SPACING).max(0.0) * usable_part(vertex)
}

fn width_for(vertex: &Vertex, pins: usize) -> f64 {
    (pins - 1) as f64 * SPACING / usable_part(vertex) + 2.0 * SPACING
}

/// An arrow at the side of a diamond would seem to pass it by.
fn usable_part(vertex: &Vertex) -> f64 {
    if vertex.shape == Some(Shape::Choice) { 0.5 } else { 1.0 }
}

fn slide_along(graph: &mut Graph, index: usize, side: Side) {
    let vertex = &graph.vertices[index];
    let (mut sliding, mut fixed) = (Vec::new(), Vec::new());
    for (segment, (near, far)) in vertex.segments[side as usize].iter().zip(graph.pins(index, side))
    {
        match near.slides {
            true => sliding.push((graph.x_of(far) - vertex.centre.x, *segment)),
            false => fixed.push(near.offset),
        }
    }
    if sliding.is_empty() {
        return;
    }
    sliding.sort_by(|a, b| a.0.total_cmp(&b.0));
    let limit = half_span(vertex);
    let wish =
        |(x, _): &(f64, usize)| Wish { x: x.clamp(-limit, limit), weight: 1.0, distance: SPACING };
    let offsets = spread(&sliding.iter().map(wish).collect::<Vec<_>>());
    for (nth, ((_, segment), offset)) in sliding.iter().zip(offsets).enumerate() {
        let (before, after) = (nth as f64 * SPACING, (sliding.len() - 1 - nth) as f64 * SPACING);
        let offset = clear_of(&fixed, offset.max(before - limit).min(limit - after), limit);
        graph.segments[*segment][side.opposite() as usize].offset = offset;
        fixed.push(offset);
    }
}

/// The offset nearest to `wanted` that is on no pin that is `taken`, if there is any.
fn clear_of(taken: &[f64], wanted: f64, limit: f64) -> f64 {
    let is_clear = |x: &f64| taken.iter().all(|pin| (pin - x).abs() > SPACING / 2.0);
    if is_clear(&wanted) {
        return wanted;
    }
    let beside = taken.iter().flat_map(|pin| [pin - SPACING, pin + SPACING]);
    let nearest = |a: &f64, b: &f64| (a - wanted).abs().total_cmp(&(b - wanted).abs());
    beside.filter(|x| x.abs() <= limit).filter(is_clear).min_by(nearest).unwrap_or(wanted)
}
