//! The clock, the progress line and the shelf, as the engine's host.

use crate::terminal::{self, ProgressLine};
use statewise_engine::{Failure, Host, Progress};
use statewise_store::Shelf;
use std::time::{Duration, Instant};

pub struct Console<'a> {
    start: Instant,
    line: ProgressLine,
    shelf: Option<&'a Shelf>,
}

impl<'a> Console<'a> {
    /// Failures are kept on the `shelf` as soon as they are met.
    pub fn new(jobs: usize, shelf: Option<&'a Shelf>) -> Console<'a> {
        Console { start: Instant::now(), line: ProgressLine::new(jobs), shelf }
    }
}

impl Host for Console<'_> {
    fn elapsed(&self) -> Duration {
        self.start.elapsed()
    }

    fn interrupted(&self) -> bool {
        terminal::interrupted()
    }

    fn progress(&self, job: usize, progress: Progress) {
        self.line.update(job, progress);
    }

    fn found(&self, draft: &Failure) {
        self.shelf.iter().for_each(|shelf| shelf.save_draft(draft));
    }
}
