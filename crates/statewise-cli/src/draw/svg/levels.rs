//! Cuts a nested figure into flat levels, one for the inside of each node.
//!
//! A link that crosses borders becomes one leg on each level that it passes. Levels are ranked from
//! the outside in, since the outer leg decides through which side the inner one leaves.

use super::figure::{Figure, Shape};
use super::layered::{Side, ranks};

#[derive(Clone, Default)]
pub struct Level {
    /// The row of each child.
    pub ranks: Vec<usize>,
    pub legs: Vec<Leg>,
}

#[derive(Clone, Copy)]
pub struct Leg {
    pub link: usize,
    /// Where it starts, and where it ends.
    pub ends: [End; 2],
    pub part: Part,
}

/// Which part of its link a leg is.
#[derive(Clone, Copy, PartialEq)]
pub enum Part {
    Leaving,
    /// The outermost leg, which has the label.
    Main,
    Entering,
}

#[derive(Clone, Copy, PartialEq)]
pub enum End {
    /// The child at this position.
    Child(usize),
    /// The border around the level.
    Border(Side),
}

/// The level inside each node of `figure`.
pub fn levels(figure: &Figure) -> Vec<Level> {
    let mut positions = vec![0; figure.nodes.len()];
    for (position, child) in figure.nodes.iter().flat_map(|node| node.children.iter().enumerate()) {
        positions[*child] = position;
    }
    // For both ends of each link, the nodes that no leg has reached yet, with the outermost last.
    let mut unreached = Vec::new();
    let mut levels = vec![Level::default(); figure.nodes.len()];
    for (index, link) in figure.links.iter().enumerate() {
        let [from, to] = [link.from, link.to].map(|node| figure.lineage(node));
        let shared = from.iter().zip(&to).take_while(|(from, to)| from == to).count();
        let end = |lineage: &[usize], side| {
            lineage.get(shared).map_or(End::Border(side), |node| End::Child(positions[*node]))
        };
        let ends = [end(&from, Side::Top), end(&to, Side::Bottom)];
        levels[from[shared - 1]].legs.push(Leg { link: index, ends, part: Part::Main });
        unreached.push(
            [from, to].map(|lineage| Vec::from_iter(lineage.into_iter().skip(shared + 1).rev())),
        );
    }
    for (index, node) in figure.nodes.iter().enumerate() {
        levels[index].ranks = match node.is_parallel {
            true => vec![0; node.children.len()],
            false => {
                let is_initial = |child: &usize| figure.nodes[*child].shape == Shape::Initial;
                let first = node.children.iter().position(is_initial).unwrap_or(0);
                ranks(node.children.len(), &levels[index].edges(), first)
            }
        };
        for leg in levels[index].legs.clone() {
            for (which, part) in [Part::Leaving, Part::Entering].into_iter().enumerate() {
                let End::Child(child) = leg.ends[which] else { continue };
                let Some(inner) = unreached[leg.link][which].pop() else { continue };
                let mut ends = [End::Border(levels[index].side(child, leg.ends[1 - which])); 2];
                ends[which] = End::Child(positions[inner]);
                levels[node.children[child]].legs.push(Leg { link: leg.link, ends, part });
            }
        }
    }
    levels
}

impl Level {
    /// The legs between two children.
    fn edges(&self) -> Vec<[usize; 2]> {
        let edge = |leg: &Leg| match leg.ends {
            [End::Child(from), End::Child(to)] => Some([from, to]),
            _ => None,
        };
        self.legs.iter().filter_map(edge).collect()
    }

    /// The side of `child` at which a leg to `other` meets it. Within a row, legs pass below.
    fn side(&self, child: usize, other: End) -> Side {
        match other {
            End::Border(side) => side,
            End::Child(other) if self.ranks[other] < self.ranks[child] => Side::Top,
            End::Child(_) => Side::Bottom,
        }
    }
}
