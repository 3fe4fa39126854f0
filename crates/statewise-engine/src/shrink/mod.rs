//! Shrinks a failing sequence. Passes propose candidates, and one gate accepts them.

mod gate;
mod simpler;
mod steps;
mod values;

use crate::pace::Pace;
use crate::runner::{Found, Runner};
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
    time: Option<Duration>,
) -> Result<Shrunk, Stop> {
    let mut gate = Gate::new(runner, pace, found, time);
    let complete = match gate.run_passes() {
        Ok(()) => true,
        Err(Halt::OutOfAllowance) => false,
        Err(Halt::Stopped(stop)) => return Err(stop),
    };
    Ok(gate.into_shrunk(complete))
}

impl<S: System> Gate<'_, '_, S> {
    /// Cheap passes that remove much come first. Dear ones run only when the others are stuck.
    fn run_passes(&mut self) -> Result<(), Halt> {
        self.start()?;
        self.keep_suffix()?;
        self.cut_loops()?;
        self.drop_operations()?;
        loop {
            let before = self.accepted();
            self.simplify_parameters()?;
            self.delete_chunks()?;
            self.lower_equal_values()?;
            self.simplify_arguments()?;
            if self.accepted() == before {
                let stuck = !(self.delete_pairs()?
                    || self.merge_steps()?
                    || self.delete_and_renumber()?
                    || self.reorder()?);
                if stuck {
                    return Ok(());
                }
            }
        }
    }
}
