//! Lays out one flat level in layers, after Sugiyama.
//!
//! Rows of boxes alternate with rows of labels, between two rows of ports on the border. A route
//! has a vertex of its own in each layer that it passes. It runs straight down there, and bends only
//! in the gaps between layers, so it never touches a box or another route's label.
//!
//! The `dagre` crate has no ports, which links across levels need, and is too slow for 500 states.

mod heights;
mod order;
mod pins;
mod place;
mod rank;
mod spread;

use super::figure::Shape;
use super::geometry::{Point, Rect, Size};
pub use rank::ranks;

/// A side of a box or of the border. It also indexes pairs: the upper of two, then the lower.
#[derive(Clone, Copy, PartialEq)]
pub enum Side {
    Top,
    Bottom,
}

const SIDES: [Side; 2] = [Side::Top, Side::Bottom];

/// What surrounds the level.
#[derive(Clone, Copy)]
pub struct Frame {
    /// Room to keep clear in the top left corner.
    pub heading: Size,
    /// Whether the boxes keep their order, and have their tops in line.
    pub has_regions: bool,
}

pub struct Graph {
    vertices: Vec<Vertex>,
    /// Each joins two neighbouring layers: the upper pin, then the lower.
    segments: Vec<[Pin; 2]>,
    /// The vertices of each layer, from the left.
    layers: Vec<Vec<usize>>,
    /// The segments of each route that never turns back, from the top.
    chains: Vec<Vec<usize>>,
    /// The top and the bottom of each layer.
    bands: Vec<[f64; 2]>,
}

struct Vertex {
    layer: usize,
    size: Size,
    /// That of a box. Labels, bends and ports have none.
    shape: Option<Shape>,
    /// The segments that meet it at each side.
    segments: [Vec<usize>; 2],
    centre: Point,
}

/// Where a segment meets a vertex.
#[derive(Clone, Copy)]
pub struct Pin {
    vertex: usize,
    /// How far right of the middle.
    offset: f64,
    slides: bool,
}

pub struct Route {
    /// Its segments in order, each with the end at which the route enters it.
    steps: Vec<(usize, Side)>,
    /// The vertex of its label.
    pub label: usize,
}

impl Side {
    fn opposite(self) -> Side {
        SIDES[1 - self as usize]
    }
}

impl Pin {
    pub fn fixed(vertex: usize, offset: f64) -> Pin {
        Pin { vertex, offset, slides: false }
    }

    pub fn sliding(vertex: usize) -> Pin {
        Pin { vertex, offset: 0.0, slides: true }
    }
}

impl Graph {
    /// A graph with room for so many `rows` of boxes.
    pub fn new(rows: usize) -> Graph {
        Graph {
            vertices: Vec::new(),
            segments: Vec::new(),
            layers: vec![Vec::new(); Graph::layer_of(rows) + 1],
            chains: Vec::new(),
            bands: Vec::new(),
        }
    }

    pub fn add_box(&mut self, rank: usize, size: Size, shape: Shape) {
        self.add_vertex(Graph::layer_of(rank), size, Some(shape));
    }

    pub fn add_port(&mut self, side: Side) -> Pin {
        let layer = if side == Side::Top { 0 } else { self.layers.len() - 1 };
        Pin::fixed(self.add_vertex(layer, Size::default(), None), 0.0)
    }

    pub fn add_route(&mut self, from: Pin, to: Pin, label: Size) -> Route {
        let [start, end] = [from, to].map(|pin| self.vertices[pin.vertex].layer);
        if start == end {
            let label = self.add_vertex(start + 1, label, None);
            let [down, up] = [from, to].map(|pin| self.add_segment(pin, Pin::sliding(label)));
            return Route { steps: vec![(down, Side::Top), (up, Side::Bottom)], label };
        }
        let (mut upper, lower) = if start < end { (from, to) } else { (to, from) };
        // Labels have the odd layers. Near its source, a label is found without following the line.
        let label_layer = if start < end { start + 1 } else { start - 1 };
        let (mut chain, mut label_vertex) = (Vec::new(), 0);
        for layer in start.min(end) + 1..start.max(end) {
            let size = if layer == label_layer { label } else { Size::default() };
            let bend = Pin::fixed(self.add_vertex(layer, size, None), 0.0);
            if layer == label_layer {
                label_vertex = bend.vertex;
            }
            chain.push(self.add_segment(upper, bend));
            upper = bend;
        }
        chain.push(self.add_segment(upper, lower));
        let steps = match start < end {
            true => chain.iter().map(|segment| (*segment, Side::Top)).collect(),
            false => chain.iter().rev().map(|segment| (*segment, Side::Bottom)).collect(),
        };
        self.chains.push(chain);
        Route { steps, label: label_vertex }
    }

    /// Gives everything its place, and returns the size of the whole.
    pub fn arrange(&mut self, frame: Frame) -> Size {
        pins::make_room(self);
        order::untangle(self, frame.has_regions.then_some(Graph::layer_of(0)));
        let width = place::place(self, frame);
        pins::slide(self);
        Size { width, height: heights::stack(self, frame) }
    }

    pub fn bounds(&self, vertex: usize) -> Rect {
        let Vertex { size, centre, .. } = self.vertices[vertex];
        Rect { left: centre.x - size.width / 2.0, top: centre.y - size.height / 2.0, size }
    }

    /// For each segment: where it meets a vertex, leaves its layer, reaches the next, and ends.
    pub fn points(&self, route: &Route) -> Vec<Point> {
        let step = |&(segment, entry): &(usize, Side)| {
            let [start, exit] = self.stub(segment, entry);
            let [end, arrival] = self.stub(segment, entry.opposite());
            [start, exit, arrival, end]
        };
        route.steps.iter().flat_map(step).collect()
    }

    /// The straight piece at one `end` of `segment`: from its vertex to the edge of the layer.
    fn stub(&self, segment: usize, end: Side) -> [Point; 2] {
        let pin = self.segments[segment][end as usize];
        let Vertex { layer, size, shape, centre, .. } = self.vertices[pin.vertex];
        let [top, bottom] = self.bands[layer];
        let reach = shape.map_or(0.0, |shape| size.height / 2.0 - shape.inset(size, pin.offset));
        let heights = match end {
            Side::Top if layer == 0 => [top, bottom],
            Side::Top => [centre.y + reach, bottom],
            Side::Bottom if layer + 1 == self.layers.len() => [bottom, top],
            Side::Bottom => [centre.y - reach, top],
        };
        heights.map(|y| Point { x: self.x_of(pin), y })
    }

    fn layer_of(rank: usize) -> usize {
        2 * rank + 2
    }

    fn add_vertex(&mut self, layer: usize, size: Size, shape: Option<Shape>) -> usize {
        let (segments, centre) = Default::default();
        self.layers[layer].push(self.vertices.len());
        self.vertices.push(Vertex { layer, size, shape, segments, centre });
        self.vertices.len() - 1
    }

    fn add_segment(&mut self, upper: Pin, lower: Pin) -> usize {
        let segment = self.segments.len();
        self.segments.push([upper, lower]);
        self.vertices[upper.vertex].segments[Side::Bottom as usize].push(segment);
        self.vertices[lower.vertex].segments[Side::Top as usize].push(segment);
        segment
    }

    /// For each segment at a `side` of `vertex`: its pin there, and that at its other end.
    fn pins(&self, vertex: usize, side: Side) -> impl Iterator<Item = (Pin, Pin)> {
        self.vertices[vertex].segments[side as usize].iter().map(move |segment| {
            let pins = self.segments[*segment];
            (pins[side.opposite() as usize], pins[side as usize])
        })
    }

    fn x_of(&self, pin: Pin) -> f64 {
        self.vertices[pin.vertex].centre.x + pin.offset
    }

    /// The layers in the order of a sweep that starts at `side`.
    fn sweep_from(&self, side: Side) -> Vec<usize> {
        let layers = 0..self.layers.len();
        if side == Side::Top { layers.collect() } else { layers.rev().collect() }
    }

    /// How often a pass over all vertices may run: `most` times, or less in a large graph.
    fn affordable(&self, most: usize) -> usize {
        /// Keeps the largest charts to a second or so.
        const VISITS: usize = 1_000_000;
        (VISITS / self.vertices.len()).clamp(2, most)
    }
}
