//! The clock, the progress line and the shelf, as the engine's host.

use crate::signals;
use indicatif::{ProgressBar, ProgressStyle};
use statewise_engine::{Failure, Host, Progress, grouped};
use statewise_store::Shelf;
use std::sync::Mutex;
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
        signals::interrupted()
    }

    fn progress(&self, job: usize, progress: Progress) {
        self.line.update(job, progress);
    }

    fn found(&self, draft: &Failure) {
        self.shelf.iter().for_each(|shelf| shelf.save_draft(draft));
    }
}

/// One line on standard error, shown only on a terminal and cleared when dropped.
struct ProgressLine {
    bar: ProgressBar,
    jobs: Mutex<Vec<Progress>>,
}

impl ProgressLine {
    fn new(jobs: usize) -> ProgressLine {
        let style = ProgressStyle::with_template("{elapsed:>4}  {wide_msg}")
            .expect("the template is valid");
        let bar = ProgressBar::new_spinner().with_style(style);
        if !bar.is_hidden() {
            bar.enable_steady_tick(Duration::from_millis(200));
        }
        ProgressLine { bar, jobs: Mutex::new(vec![Progress::default(); jobs]) }
    }

    fn update(&self, job: usize, progress: Progress) {
        if self.bar.is_hidden() {
            return;
        }
        let mut jobs = self.jobs.lock().expect("no holder panics");
        jobs[job] = progress;
        let steps = grouped(jobs.iter().map(|job| job.steps).sum());
        // Jobs see many of the same states, so the largest count is the one that is surely true.
        let states = grouped(jobs.iter().map(|job| job.states as u64).max().unwrap_or(0));
        self.bar.set_message(match jobs.iter().find_map(|job| job.shrinking) {
            Some(length) => format!("{steps} steps; shrinking a failure of {length} steps"),
            None => format!("{steps} steps, {states} states"),
        });
    }
}

impl Drop for ProgressLine {
    fn drop(&mut self) {
        self.bar.finish_and_clear();
    }
}
