//! A prefix tree of inputs, whose leaves are the tests.

use crate::Size;

/// A node's index, and the length of the sequence that leads to it.
#[derive(Clone, Copy, Debug)]
pub(crate) struct Place {
    node: u32,
    pub depth: usize,
}

/// The root is nobody's child or sibling, so its index can stand for none.
const NONE: u32 = 0;

#[derive(Clone, Copy, Debug)]
struct Node {
    input: u32,
    first_child: u32,
    /// The sibling with the next higher input.
    sibling: u32,
}

#[derive(Clone, Debug)]
pub(crate) struct Tree {
    nodes: Vec<Node>,
    size: Size,
}

impl Tree {
    pub const ROOT: Place = Place { node: 0, depth: 0 };

    pub(crate) fn new() -> Self {
        let root = Node { input: 0, first_child: NONE, sibling: NONE };
        Self { nodes: vec![root], size: Size::default() }
    }

    pub(crate) fn size(&self) -> Size {
        self.size
    }

    /// Follows `word` from `place`, and adds whatever is missing.
    pub(crate) fn extend(&mut self, place: Place, word: &[usize]) -> Place {
        word.iter().fold(place, |place, &input| self.step(place, input as u32))
    }

    fn step(&mut self, parent: Place, input: u32) -> Place {
        let depth = parent.depth + 1;
        let first_child = self.nodes[parent.node as usize].first_child;
        let (mut before, mut after) = (NONE, first_child);
        while after != NONE && self.nodes[after as usize].input < input {
            (before, after) = (after, self.nodes[after as usize].sibling);
        }
        if after != NONE && self.nodes[after as usize].input == input {
            return Place { node: after, depth };
        }
        let node = self.nodes.len() as u32;
        self.nodes.push(Node { input, first_child: NONE, sibling: after });
        if before == NONE {
            self.nodes[parent.node as usize].first_child = node;
        } else {
            self.nodes[before as usize].sibling = node;
        }
        if first_child == NONE && parent.depth > 0 {
            self.size.symbols += 1;
        } else {
            self.size.tests += 1;
            self.size.symbols += depth as u64;
        }
        Place { node, depth }
    }

    /// The input that leads to `place`.
    pub(crate) fn input(&self, place: Place) -> usize {
        self.nodes[place.node as usize].input as usize
    }

    pub(crate) fn first_child(&self, place: Place) -> Option<Place> {
        let node = self.nodes[place.node as usize].first_child;
        (node != NONE).then_some(Place { node, depth: place.depth + 1 })
    }

    pub(crate) fn next_sibling(&self, place: Place) -> Option<Place> {
        let node = self.nodes[place.node as usize].sibling;
        (node != NONE).then_some(Place { node, ..place })
    }
}
