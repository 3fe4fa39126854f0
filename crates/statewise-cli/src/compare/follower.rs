//! A copy of the program that takes the steps which were chosen for another.

use crate::driver::ProgramSystem;
use statewise_engine::{Runner, Stop, Tally, Trail};

/// It finds its own counterpart of each thing that a step chose, so each side gets its own ids.
pub struct Follower<'a> {
    pub runner: Runner<ProgramSystem<'a>>,
    /// Whether the steps that it has taken are the start of the current sequence.
    on_track: bool,
    /// Whether it has started from reset since this was last cleared.
    pub has_restarted: bool,
}

impl<'a> Follower<'a> {
    pub fn new(system: ProgramSystem<'a>) -> Follower<'a> {
        Follower { runner: Runner::new(system), on_track: false, has_restarted: false }
    }

    /// Makes it start from reset next time.
    pub fn forget(&mut self) {
        self.on_track = false;
    }

    /// Catches up with the first `length` steps of `trail`. Returns whether they could be taken.
    pub fn follow(&mut self, trail: &Trail, length: usize) -> Result<bool, Stop> {
        if !std::mem::take(&mut self.on_track) {
            self.has_restarted = true;
            self.runner.reset()?;
        }
        for (op, args) in trail.iter().take(length).skip(self.runner.trail.len()) {
            if !self.runner.repeat(op, args)? {
                return Ok(false);
            }
        }
        self.on_track = true;
        Ok(true)
    }

    /// Does `work` with its steps counted in `tally`.
    pub fn counted<T>(&mut self, tally: &mut Tally, work: impl FnOnce(&mut Self) -> T) -> T {
        std::mem::swap(&mut self.runner.tally, tally);
        let result = work(self);
        std::mem::swap(&mut self.runner.tally, tally);
        result
    }
}
