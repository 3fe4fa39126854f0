//! Learns what each operation does to each measure.

use crate::Signature;

#[derive(Clone, Copy, Default)]
pub(super) struct Effect {
    pub rises: u64,
    pub falls: u64,
    /// Falls that lost more than half of a sizeable value, as `clear` does.
    pub collapses: u64,
}

/// Below this, losing half of a measure is an ordinary fall.
const SIZEABLE: i64 = 4;

pub(super) struct Effects {
    /// The measures in the current state.
    pub current: Box<[i64]>,
    tries: Box<[u64]>,
    /// By operation, and within that by measure.
    table: Box<[Effect]>,
}

impl Effects {
    pub(super) fn new(signature: &Signature) -> Effects {
        let (ops, measures) = (signature.operations.len(), signature.measures.len());
        Effects {
            current: vec![0; measures].into(),
            tries: vec![0; ops].into(),
            table: vec![Effect::default(); ops * measures].into(),
        }
    }

    pub(super) fn arrive(&mut self, measures: &[i64]) {
        self.current.copy_from_slice(measures);
    }

    /// Notes that `op` led to `measures`, and says whether any has changed.
    #[inline(always)]
    pub(super) fn learn(&mut self, op: usize, measures: &[i64]) -> bool {
        self.tries[op] += 1;
        let count = measures.len();
        let (mut index, mut changed) = (0, false);
        while index < count {
            let (before, after) = (self.current[index], measures[index]);
            if before != after {
                let effect = &mut self.table[op * count + index];
                if after > before {
                    effect.rises += 1;
                } else {
                    effect.falls += 1;
                    effect.collapses += (before >= SIZEABLE && after < before >> 1) as u64;
                }
                self.current[index] = after;
                changed = true;
            }
            index += 1;
        }
        changed
    }

    /// How often `op` has been tried, and what it did to `measure`.
    pub(super) fn of(&self, op: usize, measure: usize) -> (u64, Effect) {
        (self.tries[op], self.table[op * self.current.len() + measure])
    }
}
