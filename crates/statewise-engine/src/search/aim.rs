//! Episodes that follow the system's leads to what its design says is still uncovered.

use super::archive::Witness;
use super::walk::{Go, Walk};
use crate::runner::Fit;
use crate::{System, Tally};

/// Leads are asked for after some steps, by when chance has covered what is easy.
pub(super) const EFFORT_BEFORE_AIMING: u64 = 48 * Tally::STEP;

impl<S: System> Walk<'_, '_, S> {
    /// Each lead is followed once, so a transition that cannot be taken holds nothing up.
    pub(super) fn aim_at_design(&mut self) -> Go<()> {
        if self.search.leads.is_none() {
            self.restart()?;
            self.search.leads = Some(self.runner.system.leads()?);
        }
        let Some(trail) = self.search.leads.as_mut().and_then(Vec::pop) else { return Ok(()) };
        let (op, args) = trail.last();
        // The last step is taken like any other, so that the archive keeps the way there.
        if self.return_to(&Witness::of(&trail.prefix(trail.len() - 1)), None)?
            && self.runner.fit(op, args, Fit::Strict, drop)?.is_ok()
        {
            self.apply(op)?;
            self.roam(2 * self.search.mood.ops.len(), false)?;
        }
        Ok(())
    }
}
