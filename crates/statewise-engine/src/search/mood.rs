//! Swarm testing: each stretch has its own subset of operations and its own weights, because
//! operations that undo each other keep an even mix near the start.

use crate::{Rng, Signature};

pub(super) struct Mood {
    /// The operations that the search may choose.
    ops: Box<[usize]>,
    /// The user's weight of each, scaled so that the largest is [`HEAVIEST`].
    base: Box<[usize]>,
    /// The running sum of this mood's weights.
    bounds: Box<[usize]>,
    total: usize,
}

const HEAVIEST: f64 = 1024.0;

impl Mood {
    pub(super) fn new(signature: &Signature) -> Mood {
        let weight = |op: usize| signature.operations[op].weight;
        let searched = |op: &usize| weight(*op) > 0.0 && signature.init != Some(*op);
        let ops: Box<[usize]> = (0..signature.operations.len()).filter(searched).collect();
        let heaviest = ops.iter().map(|op| weight(*op)).fold(0.0, f64::max);
        let base =
            ops.iter().map(|op| (weight(*op) / heaviest * HEAVIEST).ceil() as usize).collect();
        let mut mood = Mood { bounds: vec![0; ops.len()].into(), ops, base, total: 0 };
        mood.set(|_| 1);
        mood
    }

    pub(super) fn ops(&self) -> &[usize] {
        &self.ops
    }

    /// Weighs each operation by `factor`, or evenly if that leaves none.
    pub(super) fn set(&mut self, mut factor: impl FnMut(usize) -> usize) {
        self.total = 0;
        let mut index = 0;
        while index < self.ops.len() {
            self.total += self.base[index] * factor(self.ops[index]);
            self.bounds[index] = self.total;
            index += 1;
        }
        if self.total == 0 {
            for (bound, base) in self.bounds.iter_mut().zip(&self.base) {
                self.total += base;
                *bound = self.total;
            }
        }
    }

    /// Takes on a random mood, in which each operation is further weighed by `factor`.
    pub(super) fn shuffle(&mut self, rng: &mut Rng, factor: impl Fn(usize) -> usize) {
        let count = self.ops.len();
        match rng.below(8) {
            0..3 => self.set(factor),
            3..5 => self.set(|op| factor(op) << rng.below(4)),
            5..7 => self.set(|op| if rng.one_in(3) { 0 } else { factor(op) << rng.below(3) }),
            // About three operations, however many there are.
            _ => self
                .set(|op| if rng.below(count.max(5)) < 3 { factor(op) << rng.below(5) } else { 0 }),
        }
    }

    #[inline(always)]
    pub(super) fn choose(&self, rng: &mut Rng) -> usize {
        let ticket = rng.below(self.total);
        let (mut low, mut high) = (0, self.bounds.len() - 1);
        while low < high {
            let middle = (low + high) >> 1;
            if self.bounds[middle] > ticket { high = middle } else { low = middle + 1 }
        }
        self.ops[low]
    }
}
