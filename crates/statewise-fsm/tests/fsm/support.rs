//! Seeded machines, and a naive comparison of two machines.

use std::collections::HashSet;

use statewise_fsm::{Edge, Mealy, Method, Options, Suite};

pub const COMPLETE_METHODS: [Method; 4] = [Method::W, Method::Wp, Method::Hsi, Method::Smallest];

pub struct Rng(pub u64);

impl Rng {
    pub fn below(&mut self, bound: usize) -> usize {
        self.0 = self.0.wrapping_add(0x9E37_79B9_7F4A_7C15);
        let mixed = (self.0 ^ (self.0 >> 30)).wrapping_mul(0xBF58_476D_1CE4_E5B9);
        let mixed = (mixed ^ (mixed >> 27)).wrapping_mul(0x94D0_49BB_1331_11EB);
        (mixed >> 33) as usize % bound
    }
}

/// Edges are (source, input, output, target).
pub fn edges(edges: &[(usize, usize, usize, usize)]) -> Vec<Edge> {
    edges
        .iter()
        .map(|&(source, input, output, target)| Edge { source, input, output, target })
        .collect()
}

pub fn machine(inputs: usize, list: &[(usize, usize, usize, usize)]) -> Mealy {
    Mealy::new(inputs, 0, &edges(list)).unwrap()
}

/// Some of these have rare outputs, loops or a sink, which make states hard to tell apart.
pub fn random_machine(rng: &mut Rng, states: usize, inputs: usize, partial: bool) -> Mealy {
    let (quietness, loops, sink) = (rng.below(3), rng.below(3) == 0, rng.below(3) == 0);
    let outputs = 2 + rng.below(2);
    let mut edges = Vec::new();
    for source in 0..states {
        let onward = rng.below(inputs);
        for input in 0..inputs {
            let output = if rng.below(1 + quietness) == 0 { rng.below(outputs) } else { 0 };
            let target = if input == onward && source + 1 < states {
                source + 1
            } else if partial && rng.below(4) == 0 {
                continue;
            } else if sink && (source + 1 == states || rng.below(2) == 0) {
                states - 1
            } else if loops && rng.below(2) == 0 {
                source
            } else {
                rng.below(states)
            };
            edges.push(Edge { source, input, output, target });
        }
    }
    Mealy::new(inputs, 0, &edges).unwrap()
}

/// Input 0 pushes and input 1 pops, where there is room. The output says empty, full or neither.
/// No input is defined both when it is empty and when it is full.
pub fn blind_stack(capacity: usize) -> Mealy {
    let both = |size| {
        let (more, fewer) = (level(size + 1, capacity), level(size, capacity));
        [(size, 0, more, size + 1), (size + 1, 1, fewer, size)]
    };
    machine(2, &(0..capacity).flat_map(both).collect::<Vec<_>>())
}

/// The same, where input 2 only looks.
pub fn bounded_stack(capacity: usize) -> Mealy {
    let looks: Vec<_> = (0..=capacity).map(|size| (size, 2, level(size, capacity), size)).collect();
    Mealy::new(3, 0, &blind_stack(capacity).edges().chain(edges(&looks)).collect::<Vec<_>>())
        .unwrap()
}

fn level(size: usize, capacity: usize) -> usize {
    usize::from(size > 0) + usize::from(size == capacity)
}

pub fn suite(machine: &Mealy, method: Method, extra_states: usize) -> Suite {
    Suite::new(machine, &Options { method, extra_states, ..Options::default() }).unwrap()
}

/// Whether `program` answers every sequence that `model` defines as `model` does.
pub fn conforms(program: &Mealy, model: &Mealy) -> bool {
    let mut pending = vec![(program.start(), model.start())];
    let mut seen = HashSet::new();
    while let Some((in_program, in_model)) = pending.pop() {
        for expected in model.edges_from(in_model) {
            let edge = program.edge(in_program, expected.input);
            let Some(edge) = edge.filter(|edge| edge.output == expected.output) else {
                return false;
            };
            if seen.insert((edge.target, expected.target)) {
                pending.push((edge.target, expected.target));
            }
        }
    }
    true
}

/// How many pairs of states of the minimised machine answer alike wherever both are defined.
pub fn inseparable_pairs(model: &Mealy) -> usize {
    let model = model.minimise().machine;
    let inseparable = |&pair: &(usize, usize)| {
        let (mut pending, mut seen) = (vec![pair], HashSet::new());
        while let Some((a, b)) = pending.pop() {
            for (a, b) in model.edges_from(a).filter_map(|a| Some((a, model.edge(b, a.input)?))) {
                if a.output != b.output {
                    return false;
                }
                pending.extend(Some((a.target, b.target)).filter(|&next| seen.insert(next)));
            }
        }
        true
    };
    (0..model.states()).flat_map(|b| (0..b).map(move |a| (a, b))).filter(inseparable).count()
}

pub fn passes(program: &Mealy, tests: &[statewise_fsm::Test]) -> bool {
    tests.iter().all(|test| program.run(&test.inputs).as_ref() == Some(&test.outputs))
}
