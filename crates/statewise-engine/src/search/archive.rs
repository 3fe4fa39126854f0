//! Remembers how to reach each cell: a coarse view of the state, made from its measures.

use crate::hash::mix;
use crate::runner::Saved;
use crate::{MeasureKind, Rng, Signature, System, Trail};
use std::rc::Rc;
use std::sync::Arc;

/// With these two, memory stays bounded however long the run.
const MOST_CELLS: usize = 1 << 13;
const MOST_WITNESS_BYTES: usize = 32 << 20;

/// Measures up to this are told apart exactly; above it, four to a doubling.
const EXACT: u64 = 32;

/// Choosing a cell compares this many, of which some are always the latest.
const CONTESTANTS: usize = 12;
const LATEST: usize = 4;

/// The first `len` steps of `trail` lead to the cell `key`.
#[derive(Clone)]
pub(crate) struct Witness {
    key: u64,
    pub trail: Arc<Trail>,
    pub len: usize,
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
    pub saved: Option<Rc<Saved<S>>>,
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
    /// The operation that has led from here to the deepest cell, and that cell's depth.
    onward: (usize, usize),
}

pub(super) struct Archive<S: System> {
    kinds: Box<[MeasureKind]>,
    /// An open-addressed table, since a `HashMap` would cost a debug build half of each step.
    slots: Box<[Slot]>,
    /// Each cell with the index of its slot.
    cells: Vec<(usize, Cell<S>)>,
    current: usize,
    fresh: Vec<usize>,
    /// Snapshots that the current episode has taken, by its length then.
    snapshots: Vec<(usize, Rc<Saved<S>>)>,
    /// The cells that were last found or improved, newest last. They are the frontier.
    latest: Vec<usize>,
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

/// The key of the cell that has these `measures`.
#[inline(always)]
pub(crate) fn cell_of(kinds: &[MeasureKind], measures: &[i64]) -> u64 {
    let (mut key, mut index) = (0, 0);
    while index < measures.len() {
        key = mix(
            key,
            if let MeasureKind::Number = kinds[index] {
                bucket(measures[index])
            } else {
                measures[index] as u64
            },
        );
        index += 1;
    }
    key
}

/// By the key of their cell.
pub(crate) type Witnesses = std::collections::HashMap<u64, Witness>;

impl<S: System> Archive<S> {
    pub(super) fn new(signature: &Signature) -> Self {
        let slots = if signature.measures.is_empty() { 2 } else { 2 * MOST_CELLS };
        let unremarkable = |kind: &MeasureKind| {
            if *kind == MeasureKind::Number {
                (-(EXACT as i64), EXACT as i64)
            } else {
                (i64::MIN, i64::MAX)
            }
        };
        Archive {
            kinds: signature.measures.clone().into(),
            slots: vec![Slot::default(); slots].into(),
            cells: Vec::new(),
            current: 0,
            fresh: Vec::new(),
            snapshots: Vec::new(),
            latest: Vec::new(),
            records: signature.measures.iter().map(unremarkable).collect(),
            trails: Vec::new(),
            bytes: 0,
        }
    }

    pub(super) fn cell_count(&self) -> usize {
        if self.kinds.is_empty() { 0 } else { self.cells.len() }
    }

    pub(super) fn witnesses(&self) -> Witnesses {
        self.cells
            .iter()
            .filter_map(|(_, cell)| cell.witness.clone())
            .map(|witness| (witness.key, witness))
            .collect()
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
        let mut index = 0;
        while index < measures.len() {
            let (value, (low, high)) = (measures[index], self.records[index]);
            if value < low || value > high {
                self.break_record(index, value, len);
            }
            index += 1;
        }
        let key = cell_of(&self.kinds, measures);
        self.current = self.slot_of(key);
        let slot = &self.slots[self.current];
        if slot.cell == 0 || len < slot.len {
            self.improve(self.current, key, len);
        }
    }

    /// Notes that `op` has moved the current sequence on to `measures`.
    #[inline(always)]
    pub(super) fn advance(&mut self, op: usize, measures: &[i64], len: usize) {
        let from = self.current;
        self.enter(measures, len);
        let depth = self.slots[self.current].len;
        let from = &mut self.slots[from];
        if depth > from.len && depth >= from.onward.1 {
            from.onward = (op, depth);
        }
    }

    /// The length of the shortest sequence known to reach the current cell.
    pub(super) fn depth(&self) -> usize {
        self.slots[self.current].len
    }

    /// An operation that has led from the current cell to a deeper one.
    pub(super) fn onward(&self) -> Option<usize> {
        let (op, depth) = self.slots[self.current].onward;
        (depth > 0).then_some(op)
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

    /// Gives the cells that `trail` found or improved their witnesses, and copies them to `outbox`.
    pub(super) fn close_episode(&mut self, trail: &Trail, mut outbox: Option<&mut Vec<Witness>>) {
        let snapshots = std::mem::take(&mut self.snapshots);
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
                let saved = snapshots
                    .iter()
                    .find(|(len, _)| *len == witness.len)
                    .map(|(_, saved)| saved.clone());
                self.set_witness(index, witness, saved);
            }
        }
    }

    /// Takes another job's witness, if it is news.
    pub(super) fn adopt(&mut self, witness: Witness) {
        let index = self.slot_of(witness.key);
        let news = self.slots[index].cell == 0 || witness.len < self.slots[index].len;
        if news && self.keep(&witness.trail) && self.occupy(index, witness.key, witness.len) {
            self.set_witness(index, witness, None);
        }
    }

    fn set_witness(&mut self, index: usize, witness: Witness, saved: Option<Rc<Saved<S>>>) {
        let cell = self.slots[index].cell - 1;
        (self.cells[cell].1.witness, self.cells[cell].1.saved) = (Some(witness), saved);
        self.latest.retain(|other| *other != cell);
        self.latest.push(cell);
        self.latest.drain(..self.latest.len().saturating_sub(LATEST));
    }

    /// Whether the step that made the sequence `len` long has found or improved a cell.
    pub(super) fn has_gained_at(&self, len: usize) -> bool {
        self.fresh.iter().rev().take(LATEST).any(|index| self.slots[*index].len == len)
    }

    /// Keeps a snapshot of the current state, for the cells that the sequence has gained at `len`.
    pub(super) fn offer(&mut self, len: usize, saved: Saved<S>) {
        self.snapshots.push((len, Rc::new(saved)));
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
            let index = self.latest.get(turn).copied().unwrap_or_else(|| rng.below(count));
            let (slot, cell) = &self.cells[index];
            let Some(witness) = cell
                .witness
                .as_ref()
                .filter(|witness| witness.len <= reach || cell.saved.is_some())
            else {
                continue;
            };
            let cost = if cell.saved.is_some() || S::DEAR_STEPS { 1 } else { witness.len + 1 };
            let tried = self.slots[*slot].visits as f64 + cell.returns as f64 + 1.0;
            // A cell with no known way onward is the frontier.
            let behind = if self.slots[*slot].onward.1 > 0 { 8.0 } else { 1.0 };
            let score = behind * tried * (cost as f64).sqrt() * (1.0 + rng.fraction());
            if best.is_none_or(|(least, _)| score < least) {
                best = Some((score, index));
            }
        }
        best.map(|(_, index)| &mut self.cells[index].1)
    }

    /// Keeps a snapshot of the cell that `witness` leads to.
    pub(super) fn store(&mut self, witness: &Witness, saved: Saved<S>) {
        let cell = self.slots[self.slot_of(witness.key)].cell;
        self.cells[cell - 1].1.saved = Some(Rc::new(saved));
    }
}
