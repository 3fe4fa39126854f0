//! Learns what each operation does to each measure.

use crate::{MeasureKind, Signature};

#[derive(Clone, Copy, Default)]
struct Counts {
    rises: u64,
    falls: u64,
    /// Falls that lost more than half of a sizeable value, as `clear` does.
    collapses: u64,
}

/// Below this, losing half of a measure is an ordinary fall.
const SIZEABLE: i64 = 3;

/// What an operation does to a measure, in 64ths of its steps.
#[derive(Clone, Copy, Default)]
pub(super) struct Effect {
    pub rises: usize,
    pub falls: usize,
    /// Whether its falls tend to throw most of the measure away.
    pub collapses: bool,
}

pub(super) struct Effects {
    /// The measures in the current state.
    pub current: Box<[i64]>,
    /// The index of a measure whose changes are no longer worth archiving, if there is one.
    pub routine: usize,
    kinds: Box<[MeasureKind]>,
    tries: Box<[u64]>,
    /// By operation, and within that by measure.
    table: Box<[Counts]>,
}

impl Effects {
    pub(super) fn new(signature: &Signature) -> Effects {
        let (ops, measures) = (signature.operations.len(), signature.measures.len());
        Effects {
            current: vec![0; measures].into(),
            routine: usize::MAX,
            kinds: signature.measures.clone().into(),
            tries: vec![0; ops].into(),
            table: vec![Counts::default(); ops * measures].into(),
        }
    }

    pub(super) fn arrive(&mut self, measures: &[i64]) {
        self.current.copy_from_slice(measures);
    }

    /// Notes that `op` led to `measures`, and says whether any has changed that is not `routine`.
    #[inline(always)]
    pub(super) fn learn(&mut self, op: usize, measures: &[i64]) -> bool {
        self.tries[op] += 1;
        let count = measures.len();
        let (mut index, mut changed) = (0, false);
        while index < count {
            let (before, after, counts) =
                (self.current[index], measures[index], &mut self.table[op * count + index]);
            counts.rises += (after > before) as u64;
            counts.falls += (after < before) as u64;
            counts.collapses += ((before >= SIZEABLE) & (after < before - (before >> 1))) as u64;
            changed |= (before != after) & (index != self.routine);
            self.current[index] = after;
            index += 1;
        }
        changed
    }

    pub(super) fn is_tried(&self, op: usize) -> bool {
        self.tries[op] > 0
    }

    pub(super) fn of(&self, op: usize, measure: usize) -> Effect {
        let (tries, counts) = (self.tries[op], self.table[op * self.current.len() + measure]);
        let share = |count: u64| if count == 0 { 0 } else { (count * 64).div_ceil(tries) as usize };
        Effect {
            rises: share(counts.rises),
            falls: share(counts.falls),
            collapses: counts.collapses * 4 > counts.falls,
        }
    }

    /// What has been learnt about steering by each measure.
    pub(super) fn survey(&self, ops: &[usize]) -> Survey {
        let mut survey = Survey::default();
        for (measure, kind) in self.kinds.iter().enumerate() {
            let effects = || ops.iter().map(|op| self.of(*op, measure));
            if effects().all(|effect| effect.rises + effect.falls == 0) {
                continue;
            }
            let steady = |effect: Effect| {
                !effect.collapses
                    && (effect.rises > 2 * effect.falls
                        || effect.falls > 2 * effect.rises && self.current[measure] < 0)
            };
            if *kind == MeasureKind::Number && effects().any(steady) {
                survey.climbable.push(measure);
            } else {
                survey.slippery += 1;
            }
        }
        survey
    }
}

/// The measures that have been seen to move.
#[derive(Default)]
pub(super) struct Survey {
    /// Those that repeating an operation drives on.
    pub climbable: Vec<usize>,
    /// How many others there are. Progress in them is kept only by returning to it.
    pub slippery: usize,
}
