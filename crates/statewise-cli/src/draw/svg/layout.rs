//! Gives each node and link its place. Levels are laid out from the inside out, since the size of a
//! box follows from what it holds.

use super::figure::Figure;
use super::geometry::{Point, Rect, Size};
use super::layered::{Frame, Graph, Pin, Route};
use super::levels::{End, Level, Part, levels};
use statewise_model::ROOT;
use std::collections::{HashMap, VecDeque};

/// Around the whole picture.
pub const MARGIN: f64 = 8.0;

pub struct Layout {
    /// The bounds of each node.
    pub nodes: Vec<Rect>,
    /// The points of each link. It passes them vertically, with a curve from one to the next.
    pub paths: Vec<VecDeque<Point>>,
    /// The bounds of each link's label.
    pub labels: Vec<Rect>,
}

/// A level that is laid out, relative to its own corner.
#[derive(Clone, Default)]
struct Inside {
    size: Size,
    children: Vec<Rect>,
    /// The points and the label of each leg.
    legs: Vec<(Vec<Point>, Rect)>,
    /// For each link that crosses the border, how far right of the middle it does.
    crossings: HashMap<usize, f64>,
}

pub fn layout(figure: &Figure) -> Layout {
    let levels = levels(figure);
    let mut insides = vec![Inside::default(); levels.len()];
    for (node, level) in levels.iter().enumerate().rev() {
        insides[node] = match figure.nodes[node].children.is_empty() {
            true => Inside { size: figure.nodes[node].least_size(), ..Inside::default() },
            false => lay_out_level(figure, node, level, &insides),
        };
    }
    let mut layout = Layout {
        nodes: vec![Rect::default(); levels.len()],
        paths: vec![VecDeque::new(); figure.links.len()],
        labels: vec![Rect::default(); figure.links.len()],
    };
    layout.nodes[ROOT] = Rect { left: MARGIN, top: MARGIN, size: insides[ROOT].size };
    for (node, inside) in insides.iter().enumerate() {
        // The level outside may have widened the box, to make room for links.
        let bounds = layout.nodes[node];
        let origin = Rect { left: bounds.centre().x - inside.size.width / 2.0, ..bounds };
        for (child, bounds) in figure.nodes[node].children.iter().zip(&inside.children) {
            layout.nodes[*child] = bounds.within(origin);
        }
        for (leg, (points, label)) in levels[node].legs.iter().zip(&inside.legs) {
            let points = points.iter().map(|point| point.within(origin));
            let path = &mut layout.paths[leg.link];
            match leg.part {
                Part::Leaving => points.rev().for_each(|point| path.push_front(point)),
                Part::Main | Part::Entering => path.extend(points),
            }
            if leg.part == Part::Main {
                layout.labels[leg.link] = label.within(origin);
            }
        }
    }
    layout
}

fn lay_out_level(figure: &Figure, node: usize, level: &Level, insides: &[Inside]) -> Inside {
    let node = &figure.nodes[node];
    let mut graph = Graph::new(level.ranks.iter().max().map_or(0, |last| last + 1));
    // Children come first, so each one's position is its vertex.
    for (child, rank) in node.children.iter().zip(&level.ranks) {
        graph.add_box(*rank, insides[*child].size, figure.nodes[*child].shape);
    }
    let mut routes: Vec<Route> = Vec::new();
    for leg in &level.legs {
        let [from, to] = leg.ends.map(|end| match end {
            End::Border(side) => graph.add_port(side),
            End::Child(child) => match insides[node.children[child]].crossings.get(&leg.link) {
                Some(offset) => Pin::fixed(child, *offset),
                None => Pin::sliding(child),
            },
        });
        let label = (leg.part == Part::Main).then(|| figure.links[leg.link].label_size());
        routes.push(graph.add_route(from, to, label.unwrap_or_default()));
    }
    let size = graph.arrange(Frame { heading: node.text_size(), has_regions: node.is_parallel });
    let mut inside = Inside { size, ..Inside::default() };
    inside.children = (0..node.children.len()).map(|child| graph.bounds(child)).collect();
    for (leg, route) in level.legs.iter().zip(&routes) {
        let points = graph.points(route);
        let crossing = match leg.part {
            Part::Leaving => points.last(),
            Part::Main => None,
            Part::Entering => points.first(),
        };
        inside.crossings.extend(crossing.map(|point| (leg.link, point.x - size.width / 2.0)));
        inside.legs.push((points, graph.bounds(route.label)));
    }
    inside
}
