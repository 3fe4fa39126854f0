//! The states that an analysis has reached, each with its witness, and those still to be expanded.

use super::Input;
use foldhash::HashMap;
use std::collections::VecDeque;

/// Up to this many states the search is breadth first, so that small models get the shortest witnesses.
const BREADTH_FIRST: usize = 4096;

/// From then on, half of the effort follows measures to new extremes, down to this depth.
const DEEPEST: usize = 10_000;

/// Large variables make each state dear, so their sizes are summed and limited as well.
const MOST_VALUES: usize = 20_000_000;

struct Node {
    /// The node before it, and the step from there.
    from: Option<(usize, Input)>,
    depth: usize,
}

pub(super) struct Frontier<S> {
    nodes: Vec<Node>,
    by_key: HashMap<u64, usize>,
    broad: VecDeque<(usize, S)>,
    deep: VecDeque<(usize, S)>,
    records: Vec<(i64, i64)>,
    turn: usize,
    most: usize,
    values: usize,
    /// Whether a state has been left out for lack of room.
    pub cut: bool,
}

/// What a frontier needs to know of a state.
pub(super) struct Summary {
    pub key: u64,
    /// How many values its variables hold.
    pub size: usize,
}

impl<S> Frontier<S> {
    pub(super) fn new(most: usize) -> Self {
        Frontier {
            nodes: Vec::new(),
            by_key: HashMap::default(),
            broad: VecDeque::new(),
            deep: VecDeque::new(),
            records: Vec::new(),
            turn: 0,
            most,
            values: 0,
            cut: false,
        }
    }

    pub(super) fn len(&self) -> usize {
        self.nodes.len()
    }

    /// The node of a state that has been reached `from` another, unless there is no room for it.
    /// For a new one, `describe` gives the numbers that are worth following to their extremes, and the state.
    pub(super) fn reach(
        &mut self,
        from: Option<(usize, &Input)>,
        summary: Summary,
        describe: impl FnOnce() -> (Vec<i64>, S),
    ) -> Option<usize> {
        self.values += summary.size;
        if let Some(node) = self.by_key.get(&summary.key) {
            return Some(*node);
        }
        if self.nodes.len() >= self.most {
            self.cut = true;
            return None;
        }
        let (node, depth) =
            (self.nodes.len(), from.map_or(0, |(parent, _)| self.nodes[parent].depth + 1));
        self.nodes.push(Node { from: from.map(|(parent, input)| (parent, input.clone())), depth });
        self.by_key.insert(summary.key, node);
        let (measures, state) = describe();
        self.records.resize(measures.len(), (i64::MAX, i64::MIN));
        let mut extreme = false;
        for ((low, high), measure) in
            self.records.iter_mut().zip(measures).filter(|_| node >= BREADTH_FIRST)
        {
            extreme |= measure < *low || measure > *high;
            (*low, *high) = (measure.min(*low), measure.max(*high));
        }
        if extreme && depth < DEEPEST { &mut self.deep } else { &mut self.broad }
            .push_back((node, state));
        Some(node)
    }

    /// The next state to expand.
    pub(super) fn next(&mut self) -> Option<(usize, S)> {
        self.cut |= self.values > MOST_VALUES;
        self.turn += 1;
        // Each broad state adds several, so it gets far fewer turns for the same share of the room.
        let prefers_deep = !self.turn.is_multiple_of(4);
        let (first, second) = if prefers_deep {
            (&mut self.deep, &mut self.broad)
        } else {
            (&mut self.broad, &mut self.deep)
        };
        if self.cut { None } else { first.pop_front().or_else(|| second.pop_front()) }
    }

    /// The steps from reset to `node`, and then `last`.
    pub(super) fn witness(&self, node: usize, last: Option<&Input>) -> Vec<Input> {
        let links = std::iter::successors(self.nodes[node].from.as_ref(), |(parent, _)| {
            self.nodes[*parent].from.as_ref()
        });
        let mut inputs: Vec<_> =
            last.into_iter().chain(links.map(|(_, input)| input)).cloned().collect();
        inputs.reverse();
        inputs
    }
}
