//! The weights of the operations during one stretch.

use crate::{Rng, Signature};

pub(super) struct Mood {
    /// The operations that the search may choose.
    pub ops: Box<[usize]>,
    /// The user's weight of each, scaled so that the largest is [`HEAVIEST`].
    base: Box<[usize]>,
    /// The running sum of this mood's weights.
    bounds: Box<[usize]>,
    total: usize,
    /// Whether to prefer pairs of operations that have seldom followed each other.
    pub varies: bool,
    /// How often each has followed each, by index in `ops`.
    pairs: Box<[u32]>,
    last: usize,
}

const HEAVIEST: f64 = 1024.0;

impl Mood {
    pub(super) fn new(signature: &Signature) -> Mood {
        let weight = |op: usize| signature.operations[op].weight;
        let ops: Box<[usize]> = signature.searched().collect();
        let heaviest = ops.iter().map(|op| weight(*op)).fold(0.0, f64::max);
        let base =
            ops.iter().map(|op| (weight(*op) / heaviest * HEAVIEST).ceil() as usize).collect();
        let (bounds, pairs) = (vec![0; ops.len()].into(), vec![0; ops.len() * ops.len()].into());
        let mut mood = Mood { ops, base, bounds, total: 0, varies: false, pairs, last: 0 };
        mood.set(|_| 1);
        mood
    }

    /// Weighs each operation by `factor`, or evenly if that leaves none.
    pub(super) fn set(&mut self, mut factor: impl FnMut(usize) -> usize) {
        (self.total, self.varies) = (0, false);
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

    /// Swarm testing: a random subset of the operations, with random weights on top of `factor`.
    /// Operations that undo or hide each other's work would otherwise always come together.
    pub(super) fn shuffle(&mut self, rng: &mut Rng, factor: impl Fn(usize) -> usize) {
        let count = self.ops.len();
        match rng.below(4) {
            0 => self.set(|op| factor(op) << rng.below(4)),
            1 | 2 => self.set(|op| if rng.one_in(3) { 0 } else { factor(op) << rng.below(2) }),
            // About three operations, however many there are.
            _ => self
                .set(|op| if rng.below(count.max(5)) < 3 { factor(op) << rng.below(4) } else { 0 }),
        }
    }

    #[inline(always)]
    pub(super) fn choose(&mut self, rng: &mut Rng) -> usize {
        let index = if self.varies { self.rarer_of_two(rng) } else { self.sample(rng) };
        self.ops[index]
    }

    fn rarer_of_two(&mut self, rng: &mut Rng) -> usize {
        let (first, second, row) = (self.sample(rng), self.sample(rng), self.last * self.ops.len());
        let weight = |index: usize| {
            (self.bounds[index] - index.checked_sub(1).map_or(0, |below| self.bounds[below])) as u64
        };
        let seen = |index: usize| 2 * u64::from(self.pairs[row + index]) + 1;
        self.last = if seen(second) * weight(first) < seen(first) * weight(second) {
            second
        } else {
            first
        };
        self.pairs[row + self.last] += 1;
        self.last
    }

    #[inline(always)]
    fn sample(&self, rng: &mut Rng) -> usize {
        let ticket = rng.below(self.total);
        // A binary search without branches, which the processor could only guess at.
        let (mut low, mut size) = (0, self.bounds.len());
        while size > 1 {
            let half = size >> 1;
            low += half * (self.bounds[low + half - 1] <= ticket) as usize;
            size -= half;
        }
        low
    }
}
