//! A shortest witness for each reachable state.

use crate::{Edge, Mealy, Word};

/// A breadth-first spanning tree, so every prefix of a witness is a witness.
pub(crate) struct Access {
    /// The reachable states, nearest first.
    pub order: Vec<usize>,
    /// The length of each state's witness.
    pub depth: Vec<usize>,
    last_edge: Vec<Option<Edge>>,
}

impl Access {
    pub(crate) fn new(machine: &Mealy) -> Self {
        let mut order = vec![machine.start()];
        let mut depth = vec![0; machine.states()];
        let mut last_edge = vec![None; machine.states()];
        let mut visited = 0;
        while let Some(&state) = order.get(visited) {
            visited += 1;
            for edge in machine.edges_from(state) {
                if edge.target != machine.start() && last_edge[edge.target].is_none() {
                    last_edge[edge.target] = Some(edge);
                    depth[edge.target] = depth[state] + 1;
                    order.push(edge.target);
                }
            }
        }
        Self { order, depth, last_edge }
    }

    /// Whether `edge` is the last step of its target's witness.
    pub(crate) fn contains(&self, edge: Edge) -> bool {
        self.last_edge[edge.target] == Some(edge)
    }

    pub(crate) fn witness(&self, state: usize) -> Word {
        let backwards = std::iter::successors(self.last_edge[state], |e| self.last_edge[e.source]);
        let mut witness: Word = backwards.map(|edge| edge.input).collect();
        witness.reverse();
        witness
    }
}
