//! An exhaustive search for a machine that passes a suite and yet differs from the model. It shares
//! no code and no theory with the methods.
//!
//! Every machine that passes is a folding of the tests' prefix tree. So take a transition whose
//! target is undecided, and try each state so far, and a new one. Transitions that no test takes
//! stay undefined, which counts as a difference if the model needs them.

use statewise_fsm::{Edge, Mealy, Test};

use crate::support::{conforms, passes};

/// A machine of at most `most_states` states that passes `tests` and does not conform to `model`.
pub fn impostor(model: &Mealy, tests: &[Test], most_states: usize) -> Option<Mealy> {
    let inputs = model.inputs();
    let mut slots = vec![None; inputs];
    for test in tests {
        let mut node = 0;
        for (&input, &output) in test.inputs.iter().zip(&test.outputs) {
            let fresh = slots.len() / inputs;
            node = slots[node * inputs + input].get_or_insert((output, fresh)).1;
            slots.resize(slots.len().max((node + 1) * inputs), None);
        }
    }
    let found = Folding { model, most_states, slots, states: vec![0], undo: Vec::new() }.search();
    assert!(found.iter().all(|found| passes(found, tests) && found.states() <= most_states));
    found
}

/// The output and target of one node on one input.
type Slot = Option<(usize, usize)>;

struct Folding<'a> {
    model: &'a Mealy,
    most_states: usize,
    slots: Vec<Slot>,
    /// The nodes that have been made states.
    states: Vec<usize>,
    undo: Vec<(usize, Slot)>,
}

impl Folding<'_> {
    fn search(&mut self) -> Option<Mealy> {
        let Some((slot, node, targets)) = self.most_constrained() else {
            return Some(self.machine()).filter(|machine| !conforms(machine, self.model));
        };
        for target in targets {
            if let Some(found) = self.with_target(slot, target, Self::search).flatten() {
                return Some(found);
            }
        }
        if self.states.len() == self.most_states {
            return None;
        }
        self.states.push(node);
        let found = self.search();
        self.states.pop();
        found
    }

    /// The undecided slot that fewest states fit, with its node and those states.
    fn most_constrained(&mut self) -> Option<(usize, usize, Vec<usize>)> {
        let inputs = self.model.inputs();
        let states = self.states.clone();
        let mut best: Option<(usize, usize, Vec<usize>)> = None;
        for slot in states.iter().flat_map(|&state| state * inputs..(state + 1) * inputs) {
            let Some((_, node)) = self.slots[slot].filter(|(_, node)| !states.contains(node))
            else {
                continue;
            };
            let mut targets = states.clone();
            targets.retain(|&target| self.with_target(slot, target, |_| ()).is_some());
            if targets.len() + usize::from(states.len() < self.most_states) <= 1 {
                return Some((slot, node, targets));
            }
            if best.as_ref().is_none_or(|best| targets.len() < best.2.len()) {
                best = Some((slot, node, targets));
            }
        }
        best
    }

    /// Calls `then` while `slot` leads to `target`, if the tests allow that.
    fn with_target<T>(
        &mut self,
        slot: usize,
        target: usize,
        then: impl Fn(&mut Self) -> T,
    ) -> Option<T> {
        let (output, node) = self.slots[slot]?;
        let mark = self.undo.len();
        self.set(slot, Some((output, target)));
        let result = self.fold(node, target).then(|| then(self));
        for (slot, old) in self.undo.drain(mark..).rev() {
            self.slots[slot] = old;
        }
        result
    }

    fn set(&mut self, slot: usize, value: Slot) {
        self.undo.push((slot, std::mem::replace(&mut self.slots[slot], value)));
    }

    /// Lays the subtree of `node` over `onto`, unless their outputs disagree.
    fn fold(&mut self, node: usize, onto: usize) -> bool {
        let inputs = self.model.inputs();
        (0..inputs).all(|input| {
            match (self.slots[node * inputs + input], self.slots[onto * inputs + input]) {
                (None, _) => true,
                (Some(ours), Some(theirs)) => ours.0 == theirs.0 && self.fold(ours.1, theirs.1),
                (ours, None) => {
                    self.set(onto * inputs + input, ours);
                    true
                }
            }
        })
    }

    fn machine(&self) -> Mealy {
        let inputs = self.model.inputs();
        let mut edges = Vec::new();
        for (source, &node) in self.states.iter().enumerate() {
            for input in 0..inputs {
                if let Some((output, next)) = self.slots[node * inputs + input] {
                    let target = self.states.iter().position(|&state| state == next).unwrap();
                    edges.push(Edge { source, input, output, target });
                }
            }
        }
        Mealy::new(inputs, 0, &edges).unwrap()
    }
}
