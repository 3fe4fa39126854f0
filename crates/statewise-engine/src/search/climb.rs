//! Episodes that drive a measure to an extreme, and test on the way and at the top.

use super::LONGEST;
use super::draw::Temper;
use super::walk::{Go, Walk};
use crate::{Signature, System};

#[derive(Clone, Copy)]
struct Goal {
    measure: usize,
    /// 1 for up and -1 for down.
    sign: i64,
}

/// The steps allowed to the first climb, and how many times as many follow one that was cut short.
const FIRST_ALLOWANCE: usize = 80;
const GROWTH: usize = 4;

/// A run of dear steps is short, and so is its first climb.
const FIRST_DEAR_ALLOWANCE: usize = 24;

/// Steps get dearer as a subject grows, so no climb is longer than this times the square root of
/// the steps so far. Their total cost then grows little faster than the run.
const RATION: usize = 40;

/// A push gives up after this many steps without progress, and one more for each operation.
const PATIENCE: usize = 4;

/// A climb stops to test at this height, and then at heights that grow by a random share.
const FIRST_PROBE: usize = 16;

/// The first few climbs are plain, since most deep faults need nothing more.
const PLAIN_CLIMBS: usize = 3;

#[derive(Clone, Copy)]
struct Record {
    /// The steps that the next climb may take.
    allowance: usize,
    climbs: usize,
    /// Whether the last climb came to a ceiling.
    bounded: bool,
}

/// What is known of climbing each measure.
pub(super) struct Climb(Vec<Record>);

fn first_allowance<S: System>() -> usize {
    if S::DEAR_STEPS { FIRST_DEAR_ALLOWANCE } else { FIRST_ALLOWANCE }
}

impl Climb {
    pub(super) fn new<S: System>(signature: &Signature) -> Climb {
        Climb(vec![
            Record { allowance: first_allowance::<S>(), climbs: 0, bounded: false };
            signature.measures.len()
        ])
    }

    pub(super) fn is_bounded(&self, measure: usize) -> bool {
        self.0[measure].bounded
    }
}

impl<S: System> Walk<'_, '_, S> {
    pub(super) fn climb(&mut self) -> Go<()> {
        let ration =
            (RATION * self.steps_so_far().isqrt()).clamp(first_allowance::<S>(), LONGEST / 2);
        let search = &mut *self.search;
        let (rng, operations) = (&mut search.rng, search.mood.ops.len());
        let measure = *rng.choose(&search.survey.climbable);
        let Record { allowance, climbs, bounded } = search.climb.0[measure];
        // Once the ration binds, heights of every order of magnitude get their turn.
        let limit = if allowance <= ration { allowance } else { (ration >> rng.below(6)).max(16) };
        let limit = (limit + rng.below(limit / 4)).min(search.longest * 2 / 3);
        let goal =
            Goal { measure, sign: if climbs >= PLAIN_CLIMBS && rng.one_in(16) { -1 } else { 1 } };
        let prelude =
            if climbs >= PLAIN_CLIMBS && rng.one_in(3) { 1 + rng.below(2 * operations) } else { 0 };

        self.restart()?;
        self.roam(prelude, true)?;
        let cut_short = self.push(goal, limit, Temper::Pushing)?;
        let growth = if cut_short && allowance <= ration { GROWTH } else { 1 };
        let bounded = if goal.sign > 0 { !cut_short } else { bounded };
        self.search.climb.0[measure] =
            Record { allowance: allowance * growth, climbs: climbs + 1, bounded };

        let height = self.runner.trail.len();
        if self.search.survey.climbable.len() > 1 && self.search.rng.one_in(2) {
            let other = *self.search.rng.choose(&self.search.survey.climbable);
            self.push(Goal { measure: other, sign: 1 }, limit, Temper::Pushing)?;
        }
        self.roam(height / 8 + if cut_short { 2 } else { 8 } * operations, false)?;
        if self.search.rng.one_in(3) {
            self.push(Goal { sign: -goal.sign, ..goal }, height, Temper::Pushing)?;
        }
        self.roam(operations, true).map(drop)
    }

    /// Fills, stirs and drains. Draining reads all that is held, and so shows damage done earlier.
    pub(super) fn tide(&mut self, length: usize) -> Go<()> {
        let rng = &mut self.search.rng;
        let measure = *rng.choose(&self.search.survey.climbable);
        let height = 2 + rng.below(length * 3 / 4);
        self.push(Goal { measure, sign: 1 }, height, Temper::Filling)?;
        for other in self
            .search
            .survey
            .climbable
            .clone()
            .into_iter()
            .filter(|other| *other != measure)
            .take(2)
        {
            let height = self.search.rng.below(2 * height);
            self.push(Goal { measure: other, sign: 1 }, height, Temper::Filling)?;
        }
        self.roam(height, false)?;
        self.push(Goal { measure, sign: -1 }, 2 * height, Temper::Filling)?;
        self.roam(self.search.mood.ops.len() / 2, true).map(drop)
    }

    /// Repeats what moves the measure towards `goal`. Returns whether it still moved after `limit` steps.
    fn push(&mut self, goal: Goal, limit: usize, temper: Temper) -> Go<bool> {
        let height =
            |walk: &Self| walk.search.effects.current[goal.measure].wrapping_mul(goal.sign);
        let (start, patience) = (self.runner.trail.len(), PATIENCE + self.search.mood.ops.len());
        let end = (start + limit).min(self.search.longest);
        let (mut best, mut idle, mut next_probe) = (height(self), 0, start + FIRST_PROBE);
        let mut helpful = None;
        self.aim(goal, temper);
        while self.runner.trail.len() < end {
            let before = height(self);
            let repeated = match helpful {
                Some(op) => self.try_op(op)?,
                None => false,
            };
            if !repeated && !self.any_step()? {
                return Ok(false);
            }
            let after = height(self);
            (best, idle) = if after > best { (after, 0) } else { (best, idle + 1) };
            if after > before {
                helpful = Some(self.runner.trail.last().0);
            } else if idle > patience + (self.runner.trail.len() - start) / 16 {
                return Ok(false);
            } else if idle > 2 {
                // What worked has had a few more chances, as a key may just have collided.
                helpful = None;
                self.search.drawer.habits.restyle();
            }
            if self.runner.trail.len() >= next_probe {
                let climbed = self.runner.trail.len() - start;
                let styles = self.search.drawer.styles();
                self.roam(climbed / 16 + 2, false)?;
                self.aim(goal, temper);
                self.search.drawer.resume(styles);
                best = height(self);
                next_probe =
                    self.runner.trail.len() + climbed / 4 + self.search.rng.below(climbed / 2);
            }
        }
        Ok(true)
    }

    /// Sets the mood for a push: operations by how often they have helped.
    fn aim(&mut self, goal: Goal, temper: Temper) {
        let search = &mut *self.search;
        search.mood.set(|op| {
            let effect = search.effects.of(op, goal.measure);
            let (helps, hinders) = if goal.sign > 0 {
                (effect.rises, effect.falls)
            } else {
                (effect.falls, effect.rises)
            };
            if effect.collapses {
                0
            } else {
                helps.saturating_sub(hinders / 2) + usize::from(hinders == 0)
            }
        });
        search.drawer.habits.begin(&mut search.rng, temper, 0);
    }
}
