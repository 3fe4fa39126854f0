//! The last resort of shrinking: a new search, for a shorter way to the same failure.

use super::gate::{Call, Gate, Halt};
use crate::pace::Pace;
use crate::search::Search;
use crate::{Ending, Rng, Settings, Signature, Stop, System};

/// A shorter sequence is hardly worth the search.
const SHORTEST: usize = 8;
/// The search may cost this part of what shrinking has cost so far.
const SHARE: u64 = 2;

impl<S: System> Gate<'_, '_, S> {
    /// Searches among shorter sequences of the same operations. Where a failure depends on the layout
    /// of a heap or a ring, no change to a long sequence leads to the short one.
    pub(super) fn search_afresh(&mut self) -> Result<bool, Halt> {
        if self.best.len() < SHORTEST || !self.is_varied() {
            return Ok(false);
        }
        let mut signature = Signature::clone(&self.runner.signature);
        for (op, operation) in signature.operations.iter_mut().enumerate() {
            if self.best.iter().all(|call| call.op != op) {
                operation.weight = 0.0;
            }
        }
        let rng = Rng::new(self.pace.settings.seed, !(self.accepted() as u64));
        let mut search = Search::new(&signature, rng, false).up_to(self.best.len() - 1);
        let settings = Settings {
            steps: Some(self.steps_spent() / SHARE),
            time: self.time_left(),
            ..Settings::default()
        };
        let mut pace = Pace::alone(&settings, self.pace.host);
        loop {
            match search.next_failure(self.runner, &mut pace, None)? {
                Ok(found) if found.kind() == self.kind && found.trail.len() < self.best.len() => {
                    if self.accept(&Vec::from_iter(Call::all_of(&found.trail)))? {
                        self.is_rugged = true;
                        return Ok(true);
                    }
                }
                Ok(_) => {}
                Err(Ending::Interrupted) => return Err(Stop::Interrupted.into()),
                Err(_) => return Ok(false),
            }
        }
    }
}
