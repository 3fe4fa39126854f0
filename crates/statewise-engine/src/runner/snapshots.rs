//! Saves states, and returns to them.

use super::Runner;
use crate::origins::Origins;
use crate::reach::Path;
use crate::{Stop, System, Trail};

/// A state that can be restored.
pub(crate) struct Saved<S: System> {
    snapshot: S::Snapshot,
    /// Only while they are traced, as copying them would cost more than a cheap step.
    origins: Option<Box<Origins>>,
}

impl<S: System> Runner<S> {
    fn traced_origins(&self) -> Option<Box<Origins>> {
        self.origins.active.then(|| Box::new(self.origins.clone()))
    }

    pub(crate) fn save(&mut self) -> Option<Saved<S>> {
        let snapshot = self.trusts_snapshots.then(|| self.system.save())??;
        Some(Saved { snapshot, origins: self.traced_origins() })
    }

    pub(crate) fn save_start(&mut self) -> Result<Option<Saved<S>>, Stop> {
        let snapshot = if self.trusts_snapshots { self.system.save_start()? } else { None };
        Ok(snapshot.map(|snapshot| Saved { snapshot, origins: self.traced_origins() }))
    }

    /// Returns to the saved state that `witness` leads to.
    pub(crate) fn restore(&mut self, saved: &Saved<S>, witness: Trail) -> Result<(), Stop> {
        self.trail = witness;
        self.load(saved)
    }

    /// The same, where the witness is a `path`.
    pub(crate) fn restore_path(&mut self, saved: &Saved<S>, path: &Path) -> Result<(), Stop> {
        // Beside a dear step, writing out the witness costs nothing.
        self.trail.set(path, S::DEAR_STEPS);
        self.load(saved)?;
        self.origins.active &= S::DEAR_STEPS;
        Ok(())
    }

    fn load(&mut self, saved: &Saved<S>) -> Result<(), Stop> {
        match &saved.origins {
            Some(origins) => self.origins.clone_from(origins),
            None => self.origins.active = false,
        }
        self.records = self.origins.active || self.watches_every_step;
        self.restored = true;
        self.system.restore(&saved.snapshot)
    }

    /// Whether the current state was reached through a snapshot or a recalled result.
    pub(crate) fn took_shortcut(&self) -> bool {
        self.restored || self.tally.recalled > self.recalled_at_reset
    }
}
