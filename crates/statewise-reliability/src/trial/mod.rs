//! One trial: a sequence from reset that is drawn from the profile alone.

mod arguments;
mod bars;
mod plan;
mod weighted;

pub(crate) use arguments::member_among;
pub(crate) use bars::admit;
pub(crate) use plan::{KindPlan, Plan};
pub(crate) use weighted::Weighted;

use statewise_engine::{Fault, Rng, Runner, Stop, System};

/// A trial that only a state can end is given up after this many steps.
pub(crate) const MOST_STEPS: u64 = 10_000;

/// How a trial ended.
pub(crate) enum Fate {
    Passed,
    /// `op` is the operation of the failing step, unless the reset or the last check failed.
    Failed {
        fault: Box<Fault>,
        op: Option<usize>,
    },
    DeadEnd,
    /// Its ending state was not reached.
    Endless,
}

pub(crate) struct Trial<'a, S: System> {
    runner: &'a mut Runner<S>,
    kind: &'a KindPlan,
    rng: Rng,
    /// Under stress, the operation that this trial overuses.
    favourite: Option<usize>,
    /// Whether some of the values that the profile asks for could not be used.
    pub narrowed: bool,
}

impl<'a, S: System> Trial<'a, S> {
    pub(crate) fn new(runner: &'a mut Runner<S>, kind: &'a KindPlan, mut rng: Rng) -> Self {
        let favourite = kind.is_stressed.then(|| rng.below(runner.signature.operations.len()));
        Trial { runner, kind, rng, favourite, narrowed: false }
    }

    /// Runs the trial, and shows each state to `goes_on`, which may cut it short.
    /// The error is never a failure of the program.
    pub(crate) fn run(&mut self, goes_on: impl FnMut(&Runner<S>) -> bool) -> Result<Fate, Stop> {
        let (result, at_end) = match self.take_steps(goes_on) {
            Ok(end) => (self.runner.finish().map(|()| end), true),
            stop => (stop, false),
        };
        self.runner.trail.drop_pending();
        let Err(Stop::Failed(fault)) = result else { return result };
        let trail = &self.runner.trail;
        Ok(Fate::Failed { fault, op: (!at_end && !trail.is_empty()).then(|| trail.last().0) })
    }

    fn take_steps(&mut self, mut goes_on: impl FnMut(&Runner<S>) -> bool) -> Result<Fate, Stop> {
        let kind = self.kind;
        let length = kind.draw_length(&mut self.rng);
        self.runner.reset()?;
        if let Some(init) = self.runner.signature.init {
            if !self.prepare(init)? {
                return Ok(Fate::DeadEnd);
            }
            self.runner.apply(init)?;
        }
        let (mut previous, mut taken) = (None, 0);
        loop {
            if !goes_on(self.runner) {
                return Err(Stop::Interrupted);
            }
            let has_arrived =
                taken > 0 && kind.until.as_ref().is_some_and(|it| self.runner.system.is_in(it));
            if has_arrived || length == Some(taken) {
                return Ok(Fate::Passed);
            } else if length.is_none() && taken == MOST_STEPS {
                return Ok(Fate::Endless);
            }
            let Some(op) = self.choose(previous)? else {
                let is_proper = kind.finishes_at_dead_end && taken > 0;
                return Ok(if is_proper { Fate::Passed } else { Fate::DeadEnd });
            };
            self.runner.apply(op)?;
            (previous, taken) = (Some(op), taken + 1);
        }
    }

    /// The next operation, with its arguments pending.
    #[inline(always)]
    fn choose(&mut self, previous: Option<usize>) -> Result<Option<usize>, Stop> {
        let kind = self.kind;
        for (state, weights) in &kind.states {
            if self.runner.system.is_in(state) {
                return self.choose_from(weights);
            }
        }
        if let Some(weights) = previous.map_or(&kind.first, |op| &kind.after[op])
            && let Some(op) = self.choose_from(weights)?
        {
            return Ok(Some(op));
        }
        self.choose_from(&kind.weights)
    }

    /// Draws without replacement until one can run, which keeps the proportions of those that can.
    #[inline(always)]
    fn choose_from(&mut self, weights: &Weighted<usize>) -> Result<Option<usize>, Stop> {
        let drawn = match self.favourite {
            Some(op) if weights.contains(&op) && self.rng.one_in(2) => Some(op),
            _ => weights.draw(&mut self.rng).copied(),
        };
        let Some(op) = drawn else { return Ok(None) };
        if self.prepare(op)? { Ok(Some(op)) } else { self.choose_other_than(op, weights) }
    }

    #[inline(never)]
    fn choose_other_than(
        &mut self,
        op: usize,
        weights: &Weighted<usize>,
    ) -> Result<Option<usize>, Stop> {
        let mut others = weights.clone();
        others.remove(&op);
        while let Some(&op) = others.draw(&mut self.rng) {
            if self.prepare(op)? {
                return Ok(Some(op));
            }
            others.remove(&op);
        }
        Ok(None)
    }
}
