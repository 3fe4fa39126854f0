//! Shrinks a failing sequence. Passes propose candidates, and one gate accepts them.

mod afresh;
mod escapes;
mod gate;
mod prefixes;
mod simpler;
mod steps;
mod values;

use crate::pace::Pace;
use crate::runner::{Found, Runner};
use crate::search::Witnesses;
use crate::{Stop, System};
use gate::{Gate, Halt};
use std::time::Duration;

pub(crate) struct Shrunk {
    pub found: Found,
    /// Whether no pass could shrink it further, as opposed to the allowance running out.
    pub complete: bool,
    /// Whether one sequence was seen both to pass and to fail.
    pub unsteady: bool,
    /// Different failures that were met on the way.
    pub others: Vec<Found>,
}

pub(crate) fn shrink<S: System>(
    runner: &mut Runner<S>,
    pace: &Pace,
    found: &Found,
    witnesses: &Witnesses,
    time: Option<Duration>,
) -> Result<Shrunk, Stop> {
    let mut gate = Gate::new(runner, pace, found, time);
    let complete = match gate.run_passes(witnesses) {
        Ok(()) => true,
        Err(Halt::OutOfAllowance) => false,
        Err(Halt::DoesNotFail) => return Ok(Shrunk { unsteady: true, ..gate.into_shrunk(false) }),
        Err(Halt::Stopped(stop)) => return Err(stop),
    };
    Ok(gate.into_shrunk(complete))
}

impl<S: System> Gate<'_, '_, S> {
    /// Cheap passes that remove much come first. Dear ones run only when the others are stuck.
    fn run_passes(&mut self, witnesses: &Witnesses) -> Result<(), Halt> {
        if self.best.is_empty() {
            return Ok(());
        }
        self.keep_related()?;
        self.keep_suffix()?;
        self.drop_operations()?;
        self.inspect()?;
        self.cut_loops()?;
        self.swap_in_witness(witnesses)?;
        self.pack_lists()?;
        loop {
            // Equal steps make many deletions one and the same, which is worth most in a long run.
            if self.is_monotonous() {
                self.simplify_parameters()?;
            }
            self.delete_chunks()?;
            let before = self.accepted();
            self.simplify_parameters()?;
            self.lower_equal_values()?;
            let parts = self.parts();
            self.simplify_arguments()?;
            // Equal values that a long list held were too many to be tried.
            if self.parts() < parts {
                self.lower_equal_values()?;
            }
            let length = self.best.len();
            if self.accepted() > before {
                self.delete_chunks()?;
            }
            if self.best.len() == length && !self.escape()? {
                return self.simplify_parameters();
            }
        }
    }

    /// Tries changes of several steps at once, and says whether one has helped.
    fn escape(&mut self) -> Result<bool, Halt> {
        if self.best.is_empty() {
            return Ok(false);
        }
        // Each run of a long sequence is dear, so it is better to look for another first.
        let is_long = self.best.len() > steps::SHORT;
        Ok(is_long && self.search_afresh()?
            || self.fuse_steps()?
            || self.delete_pairs()?
            || self.delete_and_renumber()?
            || self.merge_steps()?
            || self.reorder()?
            || self.jiggle()?
            || !is_long && self.search_afresh()?)
    }
}
