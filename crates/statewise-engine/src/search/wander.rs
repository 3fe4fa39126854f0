//! Episodes of random stretches from reset.

use super::LONGEST;
use super::draw::Temper;
use super::walk::{Go, Walk};
use crate::{Ending, System};

/// The shortest episode has this many steps, and this many more for each operation.
const BASE_LENGTH: usize = 24;
const LENGTH_PER_OPERATION: usize = 4;

/// The even temper finds most shallow faults soonest, and what it has not found is rare. So odd
/// stretches set in over about this many steps, until they are three of four.
const ONSET_OF_ODDNESS: usize = 800;

/// By this many steps chance has paired the operations well enough, and choosing with care only costs time.
const CAREFUL_STEPS: usize = 4096;

/// The weight of an operation about which nothing is known.
const NEUTRAL: usize = 16;

/// In the even temper, a state grows this much for each [`NEUTRAL`] that it shrinks.
const GROWTH: usize = 28;

pub(super) struct Wander {
    /// How many episodes there have been. The first few each start with another operation.
    episodes: usize,
    /// Knuth's state for Luby's schedule 1 1 2 1 1 2 4…, which gives each length equal effort.
    luby: (usize, usize),
}

impl Default for Wander {
    fn default() -> Wander {
        Wander { episodes: 0, luby: (1, 1) }
    }
}

impl Wander {
    /// Whether each operation is still to be tried from reset before anything else. Only dear
    /// steps are worth it: the failures that it finds need no shrinking.
    pub(super) fn is_opening<S: System>(&self, operations: usize) -> bool {
        self.episodes == 0 || S::DEAR_STEPS && self.episodes < operations
    }

    fn next_length(&mut self, operations: usize) -> usize {
        let (round, size) = self.luby;
        let length = size * (BASE_LENGTH + LENGTH_PER_OPERATION * operations.min(16));
        let grown = round & round.wrapping_neg() == size || length >= LONGEST;
        self.luby = if grown { (round + 1, 1) } else { (round, size * 2) };
        length
    }
}

impl<S: System> Walk<'_, '_, S> {
    pub(super) fn wander(&mut self) -> Go<()> {
        let (operations, episode) = (self.search.mood.ops.len(), self.search.wander.episodes);
        let opening = S::DEAR_STEPS && self.search.wander.is_opening::<S>(operations);
        self.search.wander.episodes += 1;
        self.restart()?;
        if operations == 0 {
            return Err(Ending::NothingRan.into());
        }
        if episode < operations {
            self.try_op(self.search.mood.ops[episode])?;
        }
        if opening {
            return Ok(());
        }
        let length = self.search.wander.next_length(operations).min(self.search.longest);
        // Only the state at the end gets these checks, so sequences must end at every length.
        if self.runner.signature.has_final_checks && episode > 0 && self.search.rng.one_in(2) {
            let halvings = self.search.rng.below(1 + length.ilog2() as usize);
            let length = self.search.rng.below(length >> halvings);
            return self.roam(length, true).map(drop);
        }
        let can_fill = episode > 1
            && self.search.goes_deep(self.runner.tally.effort)
            && !self.search.survey.climbable.is_empty();
        match self.search.rng.below(16) {
            0..5 if can_fill => self.tide(length)?,
            // Some faults need a state that has hardly been touched.
            5..9 if episode > operations + 4 => {
                let length = 1 + self.search.rng.below(2 * operations);
                self.roam(length, true)?;
            }
            _ => drop(self.roam(length, true)?),
        }
        if self.runner.trail.is_empty() {
            // Without a constructor's arguments to vary, a dead end at reset stays one.
            if !self.search.has_run_a_step && self.search.share(super::Lane::Aim) == 0 {
                return Err(Ending::NothingRan.into());
            }
            self.runner.tally.effort += 1;
        }
        Ok(())
    }

    /// Takes up to `length` steps, in stretches with a mood each. Unless it `may_collapse` the
    /// state, it keeps what has been built. Returns false at a dead end.
    pub(super) fn roam(&mut self, length: usize, may_collapse: bool) -> Go<bool> {
        let mut left = length;
        while left > 0 {
            let so_far = self.steps_so_far();
            let rng = &mut self.search.rng;
            let odd = rng.below(so_far + ONSET_OF_ODDNESS) < so_far * 3 / 4;
            // Early stretches are short, so that what is learnt soon takes effect.
            let most = if odd { left } else { left.min(4 + so_far / 2) };
            let count = if rng.one_in(2) { most } else { 1 + rng.below(most) };
            let went_on = if odd && count > 16 && rng.one_in(12) {
                self.cycle(count)?
            } else {
                self.set_mood(if odd { Temper::Odd } else { Temper::Even }, length, may_collapse);
                self.stretch(count)?
            };
            if !went_on {
                return Ok(false);
            }
            left -= count;
        }
        Ok(true)
    }

    /// Weighs the operations so that the state tends to grow, since most faults need some to work on.
    pub(super) fn set_mood(&mut self, temper: Temper, length: usize, may_collapse: bool) {
        let young = self.steps_so_far() < CAREFUL_STEPS;
        let search = &mut *self.search;
        let (effects, rng, ops) = (&search.effects, &mut search.rng, &search.mood.ops);
        if young {
            search.survey = effects.survey(ops);
        }
        let measure =
            (!search.survey.climbable.is_empty()).then(|| *rng.choose(&search.survey.climbable));
        let effect = |op: usize| measure.map(|measure| effects.of(op, measure)).unwrap_or_default();
        let (mut rises, mut falls) = (1, 0);
        for op in ops {
            let effect = effect(*op);
            (rises, falls) =
                (rises + effect.rises, falls + if effect.collapses { 0 } else { effect.falls });
            search.drawer.habits.makes[*op] = if measure.is_some() {
                effect.rises > effect.falls || !effects.is_tried(*op)
            } else {
                rng.one_in(3)
            };
        }
        let (growth, collapse) = match temper {
            Temper::Odd => (*rng.choose(&[0, 16, 32, 64]), *rng.choose(&[0, 2, NEUTRAL])),
            _ => (GROWTH, NEUTRAL / 2),
        };
        let boost = (growth * falls / rises).clamp(NEUTRAL, 8 * NEUTRAL);
        let factor = |op| match effect(op) {
            effect if effect.collapses => collapse * usize::from(may_collapse),
            effect if effect.rises > effect.falls => boost,
            _ => NEUTRAL,
        };
        if temper == Temper::Odd {
            search.mood.shuffle(rng, factor)
        } else {
            search.mood.set(factor)
        }
        search.drawer.habits.begin(rng, temper, length);
        search.drawer.habits.size = measure;
        search.mood.varies = young && temper == Temper::Even;
    }

    /// Repeats a few operations in a fixed order, which wears out counters, free lists and logs.
    fn cycle(&mut self, count: usize) -> Go<bool> {
        self.set_mood(Temper::Odd, count, false);
        let search = &mut *self.search;
        let motif: Vec<_> =
            (0..1 + search.rng.below(3)).map(|_| search.mood.choose(&mut search.rng)).collect();
        for op in motif.iter().cycle().take(count - count / 8) {
            if self.runner.trail.len() >= self.search.longest
                || !self.try_op(*op)? && !self.any_step()?
            {
                return Ok(false);
            }
        }
        self.set_mood(Temper::Even, count, true);
        self.stretch(count / 8)
    }
}
