//! The moves that all episodes are made of.

use super::Search;
use super::archive::Witness;
use super::draw::Temper;
use crate::pace::Pace;
use crate::reach::Path;
use crate::runner::{Runner, Saved};
use crate::{Domain, Ending, Stop, System, Tally, Trail, Value};

/// Earlier arguments can empty a later one's domain, so an operation gets several draws.
const DRAWS_BEFORE_GIVING_UP: usize = 8;

/// Giving up on a constructor ends the run, so it gets many more.
const DRAWS_OF_A_CONSTRUCTOR: usize = 100_000;

/// Why an episode ends early. It is boxed so that the result of a step fits a register.
pub(crate) enum Halt {
    Stopped { stop: Stop, at_end: bool },
    Over(Ending),
}

pub(crate) type Go<T> = Result<T, Box<Halt>>;

impl From<Stop> for Box<Halt> {
    fn from(stop: Stop) -> Self {
        Box::new(Halt::Stopped { stop, at_end: false })
    }
}

impl From<Ending> for Box<Halt> {
    fn from(ending: Ending) -> Self {
        Box::new(Halt::Over(ending))
    }
}

pub(crate) struct Walk<'a, 'p, S: System> {
    pub search: &'a mut Search<S>,
    pub runner: &'a mut Runner<S>,
    pub pace: &'a mut Pace<'p>,
}

impl<S: System> Walk<'_, '_, S> {
    #[inline(always)]
    pub(crate) fn keep_pace(&mut self) -> Go<()> {
        if self.runner.tally.effort < self.pace.due { Ok(()) } else { self.check_pace() }
    }

    fn check_pace(&mut self) -> Go<()> {
        let mut progress = self.runner.progress(None);
        if progress.states == 0 {
            progress.states = self.search.archive.cell_count();
        }
        Ok(self.pace.check(&self.runner.tally, progress)?)
    }

    /// Starts a sequence from reset, through the constructor and the pre-load if there are any.
    pub(crate) fn restart(&mut self) -> Go<()> {
        self.keep_pace()?;
        if let Some(start) = self.start()? {
            return self.return_to(&start.witness, start.saved.as_ref()).map(drop);
        }
        self.runner.reset()?;
        self.search.drawer.recall(&self.runner.trail);
        if let Some(init) = self.runner.signature.init {
            let mut tries = 0..DRAWS_OF_A_CONSTRUCTOR;
            loop {
                tries.next().ok_or(Ending::NothingRan)?;
                self.search.drawer.habits.begin(&mut self.search.rng, Temper::Odd, 16);
                if self.draw_args(init)? {
                    break;
                }
            }
            self.runner.apply(init)?;
        }
        self.arrive();
        Ok(())
    }

    /// Returns to the state that `witness` leads to, or as near as it still fits.
    pub(super) fn return_to(&mut self, witness: &Witness, saved: Option<&Saved<S>>) -> Go<bool> {
        let reached = self.go_along(&witness.trail, witness.len, saved)?;
        if self.runner.awaits_init() {
            return self.restart().map(|()| false);
        }
        self.search.drawer.recall(&self.runner.trail);
        self.arrive();
        Ok(reached)
    }

    /// Runs those `steps` that the trail lacks. Returns whether they all fit.
    fn replay<'s>(&mut self, steps: impl Iterator<Item = (usize, &'s [Value])>) -> Go<bool> {
        for (op, args) in steps.skip(self.runner.trail.len()) {
            self.keep_pace()?;
            if !self.runner.repeat(op, args)? {
                return Ok(false);
            }
        }
        Ok(true)
    }

    /// Returns to the state that `witness` leads to, if it still does, and learns nothing from that.
    pub(crate) fn go_to(&mut self, witness: &Trail, saved: Option<&Saved<S>>) -> Go<bool> {
        self.go_along(witness, witness.len(), saved)
    }

    fn go_along(&mut self, trail: &Trail, length: usize, saved: Option<&Saved<S>>) -> Go<bool> {
        self.keep_pace()?;
        let start = self.search.start.clone().filter(|start| start.witness.len <= length);
        let nearest = saved.map(|saved| (saved, length)).or_else(|| {
            start.as_ref().and_then(|start| start.saved.as_ref().zip(Some(start.witness.len)))
        });
        match nearest.filter(|_| self.runner.trusts_snapshots) {
            Some((saved, length)) => self.runner.restore(saved, trail.prefix(length))?,
            None => {
                self.runner.reset()?;
                let preload = trail.iter().take(start.map_or(0, |start| start.witness.len));
                if !self.outside_budget(|walk| walk.replay(preload))? {
                    return Ok(false);
                }
            }
        }
        self.replay(trail.iter().take(length))
    }

    /// The same for a witness that is a `path`.
    #[inline]
    pub(crate) fn follow(&mut self, path: &Path, saved: Option<&Saved<S>>) -> Go<bool> {
        if let Some(saved) = saved.filter(|_| self.runner.trusts_snapshots) {
            return Ok(self.runner.restore_path(saved, path).map(|()| true)?);
        }
        self.keep_pace()?;
        self.runner.reset()?;
        self.replay(path.steps().into_iter().map(|(op, args)| (*op, &args[..])))
    }

    /// Runs `op` on the pending arguments, and learns nothing from it.
    #[inline]
    pub(crate) fn test(&mut self, op: usize) -> Go<()> {
        self.search.has_run_a_step |= self.runner.signature.init != Some(op);
        Ok(self.runner.apply(op)?)
    }

    pub(super) fn arrive(&mut self) {
        let measures = &self.runner.system.view().measures;
        self.search.effects.arrive(measures);
        self.search.archive.enter(measures, self.runner.trail.len());
    }

    pub(crate) fn finish(&mut self) -> Go<()> {
        self.runner.finish().map_err(|stop| Box::new(Halt::Stopped { stop, at_end: true }))
    }

    /// Takes up to `count` steps in the current mood. Returns false at a dead end.
    pub(super) fn stretch(&mut self, count: usize) -> Go<bool> {
        let end = (self.runner.trail.len() + count).min(self.search.longest);
        while self.runner.trail.len() < end {
            let op = self.search.mood.choose(&mut self.search.rng);
            match self.try_op(op) {
                Ok(true) => {}
                Ok(false) if self.any_step()? => {}
                other => return other,
            }
        }
        Ok(end < self.search.longest)
    }

    /// Takes a step if any can be taken, in the mood if possible.
    pub(super) fn any_step(&mut self) -> Go<bool> {
        for _ in 0..DRAWS_BEFORE_GIVING_UP {
            let op = self.search.mood.choose(&mut self.search.rng);
            if self.try_op(op)? {
                return Ok(true);
            }
        }
        // This mood is stuck, so the rest of the stretch does without it.
        self.search.mood.set(|_| 1);
        let count = self.search.mood.ops.len();
        let first = self.search.rng.below(count);
        for turn in 0..count * (1 + DRAWS_BEFORE_GIVING_UP) {
            self.search.drawer.habits.restyle();
            let search = &mut *self.search;
            // The user's weights get their chance before every operation does.
            let op = if turn < count {
                search.mood.choose(&mut search.rng)
            } else {
                search.mood.ops[(first + turn) % count]
            };
            if self.try_op(op)? {
                return Ok(true);
            }
        }
        Ok(false)
    }

    /// Takes a step of `op`, if it is enabled and has arguments to draw.
    // Debug builds spend much of a step on `?`, which these matches avoid.
    #[allow(clippy::question_mark)]
    pub(super) fn try_op(&mut self, op: usize) -> Go<bool> {
        if let Err(halt) = self.keep_pace() {
            return Err(halt);
        }
        match self.runner.system.enabled(op) {
            Ok(true) => {}
            Ok(false) => return Ok(false),
            Err(stop) => return Err(stop.into()),
        }
        match self.draw_args(op) {
            Ok(true) if self.search.designed && !self.is_accepted(op)? => Ok(false),
            Ok(true) => self.apply(op),
            other => other,
        }
    }

    #[cold]
    #[inline(never)]
    fn is_accepted(&mut self, op: usize) -> Go<bool> {
        let accepted = self.runner.system.accepts(op, self.runner.trail.pending())?;
        if !accepted {
            self.withdraw();
        }
        Ok(accepted)
    }

    /// Takes back the arguments of a step that will not be taken.
    fn withdraw(&mut self) {
        self.runner.trail.drop_pending();
        self.search.drawer.forget_from(self.runner.trail.args.len());
    }

    /// Runs `op` on the pending arguments, and learns from where it leads.
    #[inline(always)]
    pub(super) fn apply(&mut self, op: usize) -> Go<bool> {
        let search = &mut *self.search;
        search.has_run_a_step = true;
        search.archive.leave();
        if let Err(stop) = self.runner.apply(op) {
            return Err(stop.into());
        }
        let measures = &*self.runner.system.view().measures;
        if search.effects.learn(op, measures) {
            search.archive.advance(op, measures, self.runner.trail.len());
        }
        Ok(true)
    }

    #[inline(always)]
    fn draw_args(&mut self, op: usize) -> Go<bool> {
        let (mut slot, end) = self.search.drawer.slots(op);
        while slot < end {
            let value = match self.draw(slot, None) {
                Some(value) => value,
                None => match self.draw_dependent(op, slot) {
                    Ok(Some(value)) => value,
                    Ok(None) => return Ok(false),
                    Err(stop) => return Err(stop.into()),
                },
            };
            self.search.drawer.remember(slot, self.runner.trail.args.len());
            self.runner.trail.args.push(value);
            slot += 1;
        }
        Ok(true)
    }

    #[inline(always)]
    fn draw(&mut self, slot: usize, domain: Option<&Domain>) -> Option<Value> {
        let search = &mut *self.search;
        search.drawer.draw(
            slot,
            domain,
            &mut search.rng,
            self.runner.trail.args.as_slice(),
            &search.effects.current,
        )
    }

    /// Without a value, the step is not taken.
    fn draw_dependent(&mut self, op: usize, slot: usize) -> Result<Option<Value>, Stop> {
        let domain = self.runner.domain(op)?;
        if domain.is_empty() {
            self.withdraw();
            return Ok(None);
        }
        match (self.draw(slot, Some(&domain)), &domain) {
            (Some(Value::Int(position)), Domain::Things(_)) => {
                self.runner.pick(op, position as usize).map(Some)
            }
            (value, _) => Ok(value),
        }
    }

    /// The effort so far, in real steps.
    pub(super) fn steps_so_far(&self) -> usize {
        (self.runner.tally.effort / Tally::STEP) as usize
    }
}
