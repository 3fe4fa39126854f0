//! Episodes of random stretches: from reset, or from a rarely tried state.

use super::LONGEST;
use super::walk::{Go, Walk};
use crate::{Ending, Signature, System, Tally};

/// The length of the shortest episode from reset, for each operation that there is.
const STEPS_PER_OPERATION: usize = 4;

/// A state with this many steps behind it is no longer worth going on from.
const WELL_TRODDEN: u64 = 64;

pub(super) struct Wander {
    /// How many operations have been tried from reset.
    opened: usize,
    operations: usize,
    /// Knuth's state for Luby's schedule 1 1 2 1 1 2 4…, which gives each length equal effort.
    luby: (usize, usize),
}

impl Wander {
    pub(super) fn new(signature: &Signature) -> Wander {
        let operations = super::mood::Mood::new(signature).ops().len();
        Wander { opened: 0, operations, luby: (1, 1) }
    }

    pub(super) fn is_opening(&self) -> bool {
        self.opened < self.operations.max(1)
    }

    fn next_length(&mut self) -> usize {
        let (round, size) = self.luby;
        let length = size * STEPS_PER_OPERATION * self.operations.clamp(3, 16);
        let grown = round & round.wrapping_neg() == size || length >= LONGEST;
        self.luby = if grown { (round + 1, 1) } else { (round, size * 2) };
        length
    }
}

impl<S: System> Walk<'_, '_, S> {
    pub(super) fn wander(&mut self) -> Go<()> {
        let opening = self.search.wander.is_opening().then_some(self.search.wander.opened);
        self.search.wander.opened += 1;
        self.restart()?;
        if self.search.mood.ops().is_empty() {
            return Err(Ending::NothingRan.into());
        }
        if let Some(index) = opening {
            return self.try_op(self.search.mood.ops()[index]).map(drop);
        }
        let (start, length) = (self.runner.trail.len(), self.search.wander.next_length());
        self.roam(length)?;
        // Without a constructor's arguments to vary, a dead end at reset stays one.
        if start == 0 && self.runner.trail.is_empty() && !self.search.has_run_a_step {
            return Err(Ending::NothingRan.into());
        }
        // An episode that could take no step must still bring the end of the run nearer.
        if self.runner.trail.is_empty() {
            self.runner.tally.effort += 1;
        }
        Ok(())
    }

    /// Takes up to `length` steps, in a few stretches with a mood each.
    pub(super) fn roam(&mut self, length: usize) -> Go<bool> {
        let mut left = length;
        while left > 0 {
            let search = &mut *self.search;
            let count = if search.rng.one_in(2) { left } else { 1 + search.rng.below(left) };
            search.mood.shuffle(&mut search.rng, |_| 1);
            search.drawer.begin_stretch(&mut search.rng, length);
            if !self.stretch(count)? {
                return Ok(false);
            }
            left -= count;
        }
        Ok(true)
    }

    pub(super) fn revisit(&mut self) -> Go<()> {
        // Replay must stay a small part of the run.
        let reach = (self.runner.tally.effort / Tally::STEP / 4) as usize + 16;
        let search = &mut *self.search;
        let Some(cell) = search.archive.choose(&mut search.rng, reach) else {
            return self.wander();
        };
        let Some(witness) = cell.witness.clone() else { return self.wander() };
        let (turn, saved) = (cell.returns, cell.saved.take());
        cell.returns += 1;

        let reached = self.return_to(&witness, saved.as_ref());
        let saved = saved.or_else(|| matches!(reached, Ok(true)).then(|| self.runner.save())?);
        self.search.archive.store(&witness, saved);
        reached?;

        // Successive returns go through the operations and their few inputs in turn.
        let search = &mut *self.search;
        let ops = search.mood.ops();
        let (op, round) = (ops[turn % ops.len()], turn / ops.len());
        search.mood.shuffle(&mut search.rng, |_| 1);
        search.drawer.begin_stretch(&mut search.rng, witness.len + 1);
        search.drawer.turn = Some(round);
        let first = self.try_op(op);
        self.search.drawer.turn = None;
        first?;

        let mut left = witness.len.max(2 * self.search.mood.ops().len()).max(4);
        while left > 0 && self.stretch(1)? {
            let trodden = self.search.archive.visits() > WELL_TRODDEN * (turn as u64 + 1);
            left = left.saturating_sub(if trodden { 4 } else { 1 });
        }
        Ok(())
    }
}
