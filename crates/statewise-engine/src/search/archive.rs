//! Remembers how to reach each cell: a coarse view of the state, made from its measures.

use crate::hash::mix;
use crate::runner::Saved;
use crate::{MeasureKind, Rng, Signature, System, Trail};
use std::sync::Arc;

/// With these two, memory stays bounded however long the run.
const MOST_CELLS: usize = 1 << 13;
const MOST_WITNESS_BYTES: usize = 32 << 20;

/// Measures up to this are told apart exactly; above it, four to a doubling.
const EXACT: u64 = 32;

/// Choosing a cell compares this many.
const CONTESTANTS: usize = 12;

/// The first `len` steps of `trail` lead to the cell `key`.
#[derive(Clone)]
pub(crate) struct Witness {
    key: u64,
    pub(super) trail: Arc<Trail>,
    pub(super) len: usize,
}

impl Witness {
    /// All of `trail`, outside any cell.
    pub(super) fn of(trail: &Trail) -> Witness {
        Witness { key: 0, trail: Arc::new(trail.clone()), len: trail.len() }
    }
}

pub(super) struct Cell<S: System> {
    /// Absent until the episode that found the cell is over, or if there was no room.
    pub witness: Option<Witness>,
    pub saved: Option<Saved<S>>,
    /// How often the search has returned here on purpose.
    pub returns: usize,
}

#[derive(Clone, Copy, Default)]
struct Slot {
    key: u64,
    /// The index of the cell plus 1, or 0 in a free slot.
    cell: usize,
    /// The length of the shortest sequence seen to reach it.
    len: usize,
    /// The steps that have been taken from it.
    visits: u64,
    /// Whether the current episode has found or improved it.
    fresh: bool,
}

pub(super) struct Archive<S: System> {
    kinds: Box<[MeasureKind]>,
    /// An open-addressed table, since a `HashMap` would cost a debug build half of each step.
    slots: Box<[Slot]>,
    /// Each cell with the index of its slot.
    cells: Vec<(usize, Cell<S>)>,
    current: usize,
    fresh: Vec<usize>,
    /// The least and greatest value of each measure so far.
    records: Box<[(i64, i64)]>,
    trails: Vec<(Arc<Trail>, usize)>,
    bytes: usize,
}

#[inline(always)]
fn bucket(value: i64) -> u64 {
    let size = value.unsigned_abs();
    if size <= EXACT {
        return value as u64;
    }
    let shift = 61 - size.leading_zeros();
    (size >> shift << shift) ^ ((value < 0) as u64) << 62
}

impl<S: System> Archive<S> {
    pub(super) fn new(signature: &Signature) -> Self {
        let slots = if signature.measures.is_empty() { 2 } else { 2 * MOST_CELLS };
        Archive {
            kinds: signature.measures.clone().into(),
            slots: vec![Slot::default(); slots].into(),
            cells: Vec::new(),
            current: 0,
            fresh: Vec::new(),
            records: vec![(-(EXACT as i64), EXACT as i64); signature.measures.len()].into(),
            trails: Vec::new(),
            bytes: 0,
        }
    }

    pub(super) fn len(&self) -> usize {
        self.cells.len()
    }

    /// The slot that holds `key`, or the free one where it belongs.
    #[inline(always)]
    fn slot_of(&self, key: u64) -> usize {
        let mask = self.slots.len() - 1;
        let mut index = key as usize & mask;
        while self.slots[index].cell != 0 && self.slots[index].key != key {
            index = (index + 1) & mask;
        }
        index
    }

    /// Notes that the current sequence, now `len` steps long, has reached `measures`.
    #[inline(always)]
    pub(super) fn enter(&mut self, measures: &[i64], len: usize) {
        let (mut key, mut index) = (0, 0);
        while index < measures.len() {
            let value = measures[index];
            if let MeasureKind::Number = self.kinds[index] {
                key = mix(key, bucket(value));
                if value < self.records[index].0 || value > self.records[index].1 {
                    self.break_record(index, value, len);
                }
            } else {
                key = mix(key, value as u64);
            }
            index += 1;
        }
        self.current = self.slot_of(key);
        let slot = &self.slots[self.current];
        if slot.cell == 0 || len < slot.len {
            self.improve(self.current, key, len);
        }
    }

    /// An extreme has a cell of its own, since a bucket would hide progress within it.
    fn break_record(&mut self, measure: usize, value: i64, len: usize) {
        let (low, high) = self.records[measure];
        self.records[measure] = (low.min(value), high.max(value));
        let key = mix(u64::MAX - measure as u64, (value > high) as u64);
        let slot = self.slot_of(key);
        self.slots[slot].visits = 0;
        self.improve(slot, key, len);
    }

    fn improve(&mut self, index: usize, key: u64, len: usize) {
        if self.occupy(index, key, len) && !std::mem::replace(&mut self.slots[index].fresh, true) {
            self.fresh.push(index);
        }
    }

    /// Returns false if there is no room for another cell.
    fn occupy(&mut self, index: usize, key: u64, len: usize) -> bool {
        if self.slots[index].cell == 0 {
            if self.cells.len() == MOST_CELLS {
                return false;
            }
            self.cells.push((index, Cell { witness: None, saved: None, returns: 0 }));
            self.slots[index] = Slot { key, cell: self.cells.len(), ..Slot::default() };
        }
        self.slots[index].len = len;
        true
    }

    /// Counts a step from the current cell.
    #[inline(always)]
    pub(super) fn leave(&mut self) {
        self.slots[self.current].visits += 1;
    }

    /// The steps that have been taken from the current cell.
    pub(super) fn visits(&self) -> u64 {
        self.slots[self.current].visits
    }

    /// Gives the cells that `trail` found or improved their witnesses, and copies them to `outbox`.
    pub(super) fn close_episode(&mut self, trail: &Trail, mut outbox: Option<&mut Vec<Witness>>) {
        let Some(longest) = self.fresh.iter().map(|index| self.slots[*index].len).max() else {
            return;
        };
        let trail = Arc::new(trail.prefix(longest));
        let kept = self.keep(&trail);
        for index in std::mem::take(&mut self.fresh) {
            let slot = &mut self.slots[index];
            slot.fresh = false;
            if kept {
                let witness = Witness { key: slot.key, trail: trail.clone(), len: slot.len };
                outbox.iter_mut().for_each(|outbox| outbox.push(witness.clone()));
                self.set_witness(index, witness);
            }
        }
    }

    /// Takes another job's witness, if it is news.
    pub(super) fn adopt(&mut self, witness: Witness) {
        let index = self.slot_of(witness.key);
        let news = self.slots[index].cell == 0 || witness.len < self.slots[index].len;
        if news && self.keep(&witness.trail) && self.occupy(index, witness.key, witness.len) {
            self.set_witness(index, witness);
        }
    }

    fn set_witness(&mut self, index: usize, witness: Witness) {
        let cell = &mut self.cells[self.slots[index].cell - 1].1;
        (cell.witness, cell.saved) = (Some(witness), None);
    }

    /// Counts `trail` against the memory for witnesses, if it fits.
    fn keep(&mut self, trail: &Arc<Trail>) -> bool {
        if self.trails.last().is_some_and(|(last, _)| Arc::ptr_eq(last, trail)) {
            return true;
        }
        let bytes = trail.footprint();
        if self.bytes + bytes > MOST_WITNESS_BYTES {
            let used = self.cells.iter().filter_map(|(_, cell)| cell.witness.as_ref());
            let used: std::collections::HashSet<_> =
                used.map(|witness| Arc::as_ptr(&witness.trail)).collect();
            self.trails.retain(|(trail, _)| used.contains(&Arc::as_ptr(trail)));
            self.bytes = self.trails.iter().map(|(_, bytes)| bytes).sum();
        }
        let fits = self.bytes + bytes <= MOST_WITNESS_BYTES;
        if fits {
            self.bytes += bytes;
            self.trails.push((trail.clone(), bytes));
        }
        fits
    }

    /// A cell that has rarely been tried for what it costs to reach, at most `reach` steps away.
    pub(super) fn choose(&mut self, rng: &mut Rng, reach: usize) -> Option<&mut Cell<S>> {
        let count = self.cells.len();
        let mut best: Option<(f64, usize)> = None;
        for turn in 0..CONTESTANTS {
            // The newest cells are the frontier, so some of them always take part.
            let index = if turn < 3.min(count) { count - 1 - turn } else { rng.below(count) };
            let (slot, cell) = &self.cells[index];
            let Some(witness) = cell.witness.as_ref().filter(|witness| witness.len <= reach) else {
                continue;
            };
            let cost = if cell.saved.is_some() || S::DEAR_STEPS { 1 } else { witness.len + 1 };
            let tried = self.slots[*slot].visits as f64 + cell.returns as f64 + 1.0;
            let score = tried * (cost as f64).sqrt() * (1.0 + rng.fraction());
            if best.is_none_or(|(least, _)| score < least) {
                best = Some((score, index));
            }
        }
        best.map(|(_, index)| &mut self.cells[index].1)
    }

    /// Gives back the snapshot of the cell that `witness` leads to.
    pub(super) fn store(&mut self, witness: &Witness, saved: Option<Saved<S>>) {
        let cell = self.slots[self.slot_of(witness.key)].cell;
        self.cells[cell - 1].1.saved = saved;
    }
}
