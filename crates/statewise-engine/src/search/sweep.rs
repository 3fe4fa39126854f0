//! Tries every input in every state, breadth first. If that comes to an end, the reachable states
//! are exhausted. It gives up for good where it could not back that claim.

use super::walk::{Go, Walk};
use crate::{Ending, System};

const MOST_STATES: usize = 1 << 20;

impl<S: System> Walk<'_, '_, S> {
    /// Tries one input in the oldest state that has any left.
    pub(super) fn sweep(&mut self) -> Go<()> {
        let Some(mut reach) = self.search.sweep.take() else { return Ok(()) };
        reach.displace();
        let tried = reach.advance(self, |walk, op| {
            walk.arrive();
            walk.apply(op).map(drop)
        });
        if reach.is_whole() && self.runner.trusts_snapshots && reach.state_count() <= MOST_STATES {
            if let Ok(None) = tried {
                return Err(Ending::Exhausted(reach.state_count()).into());
            }
            self.search.sweep = Some(reach);
        }
        tried.map(drop)
    }
}
