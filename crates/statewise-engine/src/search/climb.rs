//! Episodes that drive a measure to an extreme, and test on the way and at the top.

use super::LONGEST;
use super::walk::{Go, Walk};
use crate::{MeasureKind, Signature, System, Tally};

/// The steps allowed to the first climb, and how much more each gets than one that was cut short.
const FIRST_ALLOWANCE: usize = 80;
const GROWTH: usize = 4;

/// Steps get dearer as a subject grows, so no climb is longer than this times the square root of
/// the steps so far. Their total cost then grows little faster than the run.
const RATION: f64 = 40.0;

/// A climb ends after this many steps without progress, and a few for each operation.
const PATIENCE: usize = 8;

#[derive(Clone, Copy)]
struct Goal {
    measure: usize,
    /// 1 for up and -1 for down.
    sign: i64,
}

pub(super) struct Climb {
    /// The measures that are numbers, each with the steps that its next climb may take.
    measures: Vec<(usize, usize)>,
    episodes: usize,
}

impl Climb {
    pub(super) fn new(signature: &Signature) -> Climb {
        let numbers =
            (0..signature.measures.len()).filter(|i| signature.measures[*i] == MeasureKind::Number);
        Climb { measures: numbers.map(|measure| (measure, FIRST_ALLOWANCE)).collect(), episodes: 0 }
    }

    pub(super) fn has_goals(&self) -> bool {
        !self.measures.is_empty()
    }
}

impl<S: System> Walk<'_, '_, S> {
    pub(super) fn climb(&mut self) -> Go<()> {
        let Some(index) = self.choose_measure() else { return self.wander() };
        let (measure, allowance) = self.search.climb.measures[index];
        self.search.climb.episodes += 1;
        let so_far = (self.runner.tally.effort / Tally::STEP) as f64;
        let ration = ((RATION * so_far.sqrt()) as usize).clamp(FIRST_ALLOWANCE, LONGEST / 2);
        let rng = &mut self.search.rng;
        // Once the ration binds, heights of every order of magnitude get their turn.
        let limit = if allowance <= ration {
            allowance
        } else {
            (ration >> rng.below(6)).max(FIRST_ALLOWANCE / 2)
        };
        let limit = limit + rng.below(limit / 4);
        let goal = Goal {
            measure,
            sign: if allowance > FIRST_ALLOWANCE && rng.one_in(8) { -1 } else { 1 },
        };

        self.restart()?;
        if self.search.rng.one_in(3) && allowance > FIRST_ALLOWANCE {
            let prelude = 1 + self.search.rng.below(2 * self.search.mood.ops().len());
            self.roam(prelude)?;
        }
        let cut_short = self.push(goal, limit)?;
        if cut_short && allowance <= ration || allowance == FIRST_ALLOWANCE {
            self.search.climb.measures[index].1 =
                if cut_short { allowance * GROWTH } else { allowance + 1 };
        }
        let height = self.runner.trail.len();
        self.probe(goal, height / 4 + 4 * self.search.mood.ops().len())?;
        match self.search.rng.below(4) {
            0 => drop(self.push(Goal { sign: -goal.sign, ..goal }, height)?),
            1 if self.search.climb.measures.len() > 1 => {
                let other = self.choose_measure().unwrap_or(index);
                self.push(Goal { measure: self.search.climb.measures[other].0, sign: 1 }, limit)?;
            }
            _ => {}
        }
        self.roam(height / 16 + 2 * self.search.mood.ops().len()).map(drop)
    }

    /// One of the measures that have been seen to move.
    fn choose_measure(&mut self) -> Option<usize> {
        let search = &mut *self.search;
        let count = search.climb.measures.len();
        let first = search.rng.below(count);
        let moves = |index: &usize| {
            search.mood.ops().iter().any(|op| {
                let (_, effect) = search.effects.of(*op, search.climb.measures[*index].0);
                effect.rises + effect.falls > 0
            })
        };
        (0..count).map(|turn| (first + turn) % count).find(moves)
    }

    /// Repeats what moves the measure towards `goal`. Returns whether it still moved after `limit` steps.
    fn push(&mut self, goal: Goal, limit: usize) -> Go<bool> {
        let height =
            |walk: &Self| walk.search.effects.current[goal.measure].saturating_mul(goal.sign);
        let (start, patience) =
            (self.runner.trail.len(), PATIENCE + 2 * self.search.mood.ops().len());
        let end = (start + limit).min(LONGEST);
        let (mut best, mut idle, mut next_probe) = (height(self), 0, start + 16);
        let mut helpful = None;
        self.aim(goal);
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
            idle = if after > best { 0 } else { idle + 1 };
            best = best.max(after);
            if after > before {
                helpful = Some(self.runner.trail.last().0);
            } else if idle > patience {
                return Ok(false);
            } else {
                // What worked gets a second chance with other arguments: a key may have collided.
                helpful = helpful.filter(|_| idle < 2);
                self.search.drawer.restyle();
            }
            if self.runner.trail.len() >= next_probe {
                let climbed = self.runner.trail.len() - start;
                let styles = self.search.drawer.styles();
                self.probe(goal, climbed / 16 + 2)?;
                self.aim(goal);
                self.search.drawer.resume(styles);
                best = height(self);
                next_probe =
                    self.runner.trail.len() + climbed / 4 + self.search.rng.below(climbed / 2);
            }
        }
        Ok(true)
    }

    /// Sets the mood for a push: operations by how often they have helped.
    fn aim(&mut self, goal: Goal) {
        let search = &mut *self.search;
        search.mood.set(|op| {
            let (tries, effect) = search.effects.of(op, goal.measure);
            let (helps, hinders) = if goal.sign > 0 {
                (effect.rises, effect.falls)
            } else {
                (effect.falls, effect.rises)
            };
            let gain = helps.saturating_sub(hinders / 2) * 64 / (tries + 1);
            if effect.collapses * 4 > effect.falls {
                0
            } else {
                gain as usize + usize::from(hinders == 0 || helps > 0)
            }
        });
        search.drawer.begin_push(&mut search.rng);
    }

    /// Tests at the current height, without the operations that would throw it away.
    fn probe(&mut self, goal: Goal, count: usize) -> Go<bool> {
        let search = &mut *self.search;
        search.mood.shuffle(&mut search.rng, |op| {
            let (_, effect) = search.effects.of(op, goal.measure);
            usize::from(effect.collapses * 4 <= effect.falls)
        });
        search.drawer.begin_stretch(&mut search.rng, self.runner.trail.len());
        self.stretch(count)
    }
}
