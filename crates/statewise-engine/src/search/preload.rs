//! The pre-load: a generated start that every sequence shares, made once and then restored.

use super::Search;
use super::archive::Witness;
use super::draw::Temper;
use super::walk::{Go, Walk};
use crate::runner::Saved;
use crate::{Rng, Signature, System};
use std::rc::Rc;

/// The stream of random choices that all jobs use for it, so that they can share witnesses.
const STREAM: u64 = u64::MAX;

/// How a pre-load is generated.
#[derive(Clone, Debug)]
pub struct Preload {
    /// How many steps it has, unless it meets a dead end.
    pub steps: usize,
    /// The weight of each operation in it. Those past the end have none.
    pub weights: Vec<f64>,
}

/// A pre-load that has been made.
pub(super) struct Start<S: System> {
    pub witness: Witness,
    pub saved: Option<Saved<S>>,
}

impl<S: System> Walk<'_, '_, S> {
    /// The pre-load, if there is to be one. It is made on the first call, outside the budget.
    pub(super) fn start(&mut self) -> Go<Option<Rc<Start<S>>>> {
        let settings = self.pace.settings;
        let Some(preload) = settings.preload.as_ref().filter(|_| self.search.wants_start) else {
            return Ok(self.search.start.clone());
        };
        let mut signature = Signature::clone(&self.runner.signature);
        for (op, operation) in signature.operations.iter_mut().enumerate() {
            operation.weight = preload.weights.get(op).copied().unwrap_or(0.0);
        }
        let mut search = Search::new(&signature, Rng::new(settings.seed, STREAM), false);
        // A pre-load that fails is reported, and the search does without it from then on.
        (search.wants_start, self.search.wants_start) = (false, false);
        self.outside_budget(|walk| {
            Walk { search: &mut search, runner: walk.runner, pace: walk.pace }.load(preload.steps)
        })?;
        self.search.shortfall = preload
            .steps
            .checked_sub(self.runner.trail.len())
            .filter(|missing| *missing > 0)
            .map(|_| self.runner.trail.len());
        let witness = Witness::of(&self.runner.trail);
        let saved = self.runner.save_start()?;
        Ok(Some(self.search.start.insert(Rc::new(Start { witness, saved })).clone()))
    }

    pub(super) fn outside_budget<T>(&mut self, work: impl FnOnce(&mut Self) -> T) -> T {
        let (before, due) =
            (self.runner.tally.steps, std::mem::replace(&mut self.pace.due, u64::MAX));
        let result = work(self);
        self.pace.excuse(self.runner.tally.steps - before);
        self.pace.due = due;
        result
    }

    fn load(&mut self, steps: usize) -> Go<()> {
        self.restart()?;
        self.search.drawer.habits.makes.fill(true);
        self.search.drawer.habits.begin(&mut self.search.rng, Temper::Even, steps);
        self.stretch(steps).map(drop)
    }
}
