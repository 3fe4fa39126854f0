//! Episodes that go on from a rarely tried state.

use super::draw::Temper;
use super::walk::{Go, Walk};
use crate::System;

impl<S: System> Walk<'_, '_, S> {
    pub(super) fn revisit(&mut self) -> Go<()> {
        // Replay must stay a small part of the run.
        let reach = self.steps_so_far() / 4 + 16;
        let search = &mut *self.search;
        let Some(cell) = search.archive.choose(&mut search.rng, reach) else {
            return self.wander();
        };
        let Some(witness) = cell.witness.clone() else { return self.wander() };
        let (turn, saved) = (cell.returns, cell.saved.clone());
        cell.returns += 1;

        let before = self.steps_so_far();
        if self.return_to(&witness, saved.as_deref())?
            && saved.is_none()
            && let Some(saved) = self.runner.save()
        {
            self.search.archive.store(&witness, saved);
        }
        let replayed = self.steps_so_far() - before;

        // Successive returns go through the operations and their few inputs in turn.
        let operations = self.search.mood.ops.len();
        let temper = if self.search.rng.one_in(2) { Temper::Even } else { Temper::Odd };
        self.set_mood(temper, witness.len + 1, true);
        self.search.drawer.turn = Some(turn / operations);
        let first = self.try_op(self.search.mood.ops[turn % operations]);
        self.search.drawer.turn = None;
        first?;

        // It goes on for as long as the replay took, and for as long as it finds new cells.
        let mut left = replayed.max(3 * operations);
        let longest = (witness.len + 4 * left).min(self.search.longest);
        while left > 0 && self.runner.trail.len() < longest {
            // While progress is hard to come by, each bit of it is kept and extends the episode.
            let length = self.runner.trail.len();
            if self.search.survey.slippery == 0 || !self.search.archive.has_gained_at(length) {
                left -= 1;
            } else if let Some(saved) = self.runner.save() {
                self.search.archive.offer(length, saved);
            }
            let onward = self.search.archive.onward().filter(|_| self.search.rng.one_in(2));
            // With one operation, only the witness's own arguments lead back up.
            let slipped = self.search.archive.depth() * 2 < witness.len;
            if slipped && operations == 1 {
                break;
            }
            if !(onward.map_or(Ok(false), |op| self.try_op(op))? || self.any_step()?) {
                break;
            }
        }
        Ok(())
    }
}
