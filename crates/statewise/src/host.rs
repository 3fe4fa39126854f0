//! The clock and the shelf of a test, as the engine's host.

use statewise_engine::{Failure, Host, Outcome, Progress};
use statewise_store::Shelf;
use std::path::PathBuf;
use std::sync::atomic::{AtomicBool, AtomicU64, Ordering::Relaxed};
use std::sync::{Arc, Mutex};
use std::time::{Duration, Instant};

pub(crate) struct TestHost {
    start: Instant,
    pub shelf: Option<Shelf>,
    /// What is known of the run, should it hang.
    steps: AtomicU64,
    drafts: Mutex<Vec<Failure>>,
    /// Ends the jobs that are left when one has hung.
    is_abandoned: AtomicBool,
}

impl TestHost {
    pub(crate) fn new(shelf: Option<Shelf>) -> Arc<TestHost> {
        Arc::new(TestHost {
            start: Instant::now(),
            shelf,
            steps: AtomicU64::new(0),
            drafts: Mutex::default(),
            is_abandoned: AtomicBool::new(false),
        })
    }

    /// Ends a run that hangs. Returns its steps so far, and the failures that it has met.
    pub(crate) fn abandon(&self) -> (u64, Vec<Failure>) {
        self.is_abandoned.store(true, Relaxed);
        let drafts = std::mem::take(&mut *self.drafts.lock().expect("no holder panics"));
        (self.steps.load(Relaxed), drafts)
    }

    /// Saves the failures of `outcome` if there is a shelf, and says where.
    pub(crate) fn save(&self, outcome: &mut Outcome) -> Vec<Option<PathBuf>> {
        self.shelf.as_ref().map_or_else(Vec::new, |shelf| shelf.save(outcome))
    }
}

impl Host for TestHost {
    fn elapsed(&self) -> Duration {
        self.start.elapsed()
    }

    fn interrupted(&self) -> bool {
        self.is_abandoned.load(Relaxed)
    }

    fn progress(&self, _: usize, progress: Progress) {
        self.steps.store(progress.steps, Relaxed);
    }

    fn found(&self, draft: &Failure) {
        self.shelf.iter().for_each(|shelf| shelf.save_draft(draft));
        self.drafts.lock().expect("no holder panics").push(draft.clone());
    }
}
