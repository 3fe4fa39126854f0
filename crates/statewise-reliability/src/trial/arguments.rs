//! Draws the arguments of a step.

use super::{Trial, Weighted};
use crate::Bar;
use statewise_engine::{Domain, Rng, Runner, Stop, System, Value};

/// Arguments that a guard refuses are drawn this often before the operation counts as disabled.
const MOST_DRAWS: usize = 100;

/// Where one parameter's values come from.
#[derive(Clone)]
pub(super) enum Source {
    /// Its whole domain.
    Domain,
    /// A histogram that has been cut to its fixed domain, and whether that left anything out.
    Fixed(Weighted<Bar>, bool),
    /// A histogram that must be cut to the domain at each step.
    Changing(Weighted<Bar>),
}

impl<S: System> Trial<'_, S> {
    /// Makes arguments of `op` pending, if it can run.
    #[inline(always)]
    pub(super) fn prepare(&mut self, op: usize) -> Result<bool, Stop> {
        if !self.runner.enabled(op)? {
            return Ok(false);
        }
        match &self.kind.args[op][..] {
            [] => self.runner.system.accepts(op, &[]),
            sources => self.draw_all(op, sources),
        }
    }

    #[inline(always)]
    fn draw_all(&mut self, op: usize, sources: &[Source]) -> Result<bool, Stop> {
        for _ in 0..MOST_DRAWS {
            let mut drawn = 0;
            while drawn < sources.len()
                && let Some(arg) = self.draw(op, &sources[drawn])?
            {
                self.runner.trail.choose(arg);
                drawn += 1;
            }
            let Runner { system, trail, .. } = &mut *self.runner;
            if drawn == sources.len() && system.accepts(op, trail.pending())? {
                return Ok(true);
            } else if drawn == 0 {
                // Nothing was left to chance, so another draw would end alike.
                return Ok(false);
            }
            trail.drop_pending();
        }
        self.narrowed = true;
        Ok(false)
    }

    #[inline(always)]
    fn draw(&mut self, op: usize, source: &Source) -> Result<Option<Value>, Stop> {
        let rng = &mut self.rng;
        match source {
            Source::Domain if self.kind.is_stressed => extreme(self.runner, op, rng),
            Source::Domain => self.runner.sample(op, rng),
            Source::Fixed(bars, is_narrower) => {
                self.narrowed |= is_narrower;
                Ok(bars.draw(rng).map(|bar| bar.draw(rng)))
            }
            Source::Changing(bars) => member_among(self.runner, op, |domain| {
                let (within, is_narrower) = bars.within(domain);
                self.narrowed |= is_narrower;
                within.draw(rng).map(|bar| bar.draw(rng))
            }),
        }
    }
}

/// The next argument of `op`, as `choose` finds it in the domain. Existing things are shown to it
/// as a list of their values.
pub(crate) fn member_among<S: System>(
    runner: &mut Runner<S>,
    op: usize,
    choose: impl FnOnce(&Domain) -> Option<Value>,
) -> Result<Option<Value>, Stop> {
    match runner.domain(op)? {
        domain if domain.is_empty() => Ok(None),
        Domain::Things(count) => {
            let earlier = runner.trail.pending();
            let things = runner.system.things(op, earlier.len(), earlier, 0..count)?;
            let chosen = choose(&Domain::OneOf(things.as_slice().into()));
            let position = chosen.and_then(|chosen| things.iter().position(|it| *it == chosen));
            position.map(|position| runner.pick(op, position)).transpose()
        }
        domain => Ok(choose(&domain)),
    }
}

/// A number is at each end of its domain a third of the time.
fn extreme<S: System>(
    runner: &mut Runner<S>,
    op: usize,
    rng: &mut Rng,
) -> Result<Option<Value>, Stop> {
    let domain = runner.domain(op)?;
    let ends = match domain {
        _ if domain.is_empty() || rng.one_in(3) => return runner.sample(op, rng),
        Domain::Int(min, max) => [min, max].map(Value::Int),
        Domain::Float(min, max) => [min, max].map(Value::Float),
        _ => return runner.sample(op, rng),
    };
    Ok(Some(rng.choose(&ends).clone()))
}
