//! Orders each layer so that few segments cross.

use super::{Graph, Pin, SIDES, Side};
use statewise_engine::Rng;

const MOST_SWEEPS: usize = 96;
/// Sweeps soon settle, so the rest of the effort goes to new starts.
const SWEEPS_OF_A_START: usize = 8;

struct Sorter<'a> {
    graph: &'a mut Graph,
    /// The place of each vertex in its layer.
    positions: Vec<usize>,
    fixed_layer: Option<usize>,
}

/// Reorders all layers but `fixed_layer`.
pub fn untangle(graph: &mut Graph, fixed_layer: Option<usize>) {
    let (sweeps, positions) = (graph.affordable(MOST_SWEEPS), vec![0; graph.vertices.len()]);
    let mut best = (usize::MAX, Vec::new());
    let mut sorter = Sorter { graph, positions, fixed_layer };
    let mut rng = Rng::new(0, 0);
    for layer in 0..sorter.graph.layers.len() {
        sorter.number(layer);
    }
    for sweep in 0..sweeps {
        let side = SIDES[sweep % 2];
        for layer in sorter.free_layers(side) {
            if sweep > 0 && sweep % SWEEPS_OF_A_START == 0 {
                sorter.graph.layers[layer].sort_by_cached_key(|_| rng.bits());
            }
            sorter.follow_neighbours(layer, side);
        }
        for layer in sorter.free_layers(side.opposite()) {
            sorter.swap_pairs(layer);
        }
        let crossings = (0..sorter.graph.layers.len()).map(|l| sorter.crossings_below(l)).sum();
        if crossings < best.0 {
            best = (crossings, sorter.graph.layers.clone());
        }
        if crossings == 0 {
            break;
        }
    }
    graph.layers = best.1;
}

impl Sorter<'_> {
    fn free_layers(&self, from: Side) -> Vec<usize> {
        let mut layers = self.graph.sweep_from(from);
        layers.retain(|layer| Some(*layer) != self.fixed_layer);
        layers
    }

    fn number(&mut self, layer: usize) {
        for (position, vertex) in self.graph.layers[layer].iter().enumerate() {
            self.positions[*vertex] = position;
        }
    }

    /// The position of the pin's vertex, and a fraction for where on it the pin is.
    fn position_of(&self, pin: Pin) -> f64 {
        let width = self.graph.vertices[pin.vertex].size.width;
        self.positions[pin.vertex] as f64 + pin.offset / (width + 1.0)
    }

    fn neighbours(&self, vertex: usize, side: Side) -> impl Iterator<Item = f64> {
        self.graph.pins(vertex, side).map(|(_, far)| self.position_of(far))
    }

    /// Sorts by the mean position of the neighbours at `side`. A vertex without any stays put.
    fn follow_neighbours(&mut self, layer: usize, side: Side) {
        let (mut slots, mut movers) = (Vec::new(), Vec::new());
        for (slot, vertex) in self.graph.layers[layer].iter().copied().enumerate() {
            let count = self.graph.vertices[vertex].segments[side as usize].len();
            if count > 0 {
                slots.push(slot);
                movers.push((self.neighbours(vertex, side).sum::<f64>() / count as f64, vertex));
            }
        }
        movers.sort_by(|a, b| a.0.total_cmp(&b.0));
        for (slot, (_, vertex)) in slots.into_iter().zip(movers) {
            self.graph.layers[layer][slot] = vertex;
        }
        self.number(layer);
    }

    /// Swaps vertices that stand side by side, where fewer of their segments then cross.
    fn swap_pairs(&mut self, layer: usize) {
        for slot in 1..self.graph.layers[layer].len() {
            let (left, right) =
                (self.graph.layers[layer][slot - 1], self.graph.layers[layer][slot]);
            let mut gain = 0;
            for side in SIDES {
                for of_left in self.neighbours(left, side) {
                    let signs =
                        self.neighbours(right, side).map(|of| of_left.total_cmp(&of) as i64);
                    gain += signs.sum::<i64>();
                }
            }
            if gain > 0 {
                self.graph.layers[layer].swap(slot - 1, slot);
            }
        }
        self.number(layer);
    }

    fn crossings_below(&self, layer: usize) -> usize {
        let pins = self.graph.layers[layer].iter().flat_map(|v| self.graph.pins(*v, Side::Bottom));
        let mut segments: Vec<_> =
            pins.map(|(upper, lower)| (self.position_of(upper), self.position_of(lower))).collect();
        segments.sort_by(|a, b| a.0.total_cmp(&b.0).then(a.1.total_cmp(&b.1)));
        let (mut lower_ends, mut crossings) = (Vec::new(), 0);
        for (_, lower) in segments {
            let slot = lower_ends.partition_point(|end| *end <= lower);
            crossings += lower_ends.len() - slot;
            lower_ends.insert(slot, lower);
        }
        crossings
    }
}
