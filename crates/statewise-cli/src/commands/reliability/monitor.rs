//! The host of a reliability run, which shows its plan and counts its trials on standard error.

use crate::{signals, terminal};
use indicatif::ProgressBar;
use statewise_engine::{Failure, Host};
use statewise_reliability::Notice;
use statewise_store::Shelf;
use std::time::Duration;

pub struct Monitor {
    /// Shown only on a terminal.
    line: ProgressBar,
    pub shelf: Shelf,
}

impl Monitor {
    pub fn new(shelf: Shelf) -> Monitor {
        Monitor { line: ProgressBar::new_spinner(), shelf }
    }

    pub fn notify(&self, notice: Notice) {
        match notice {
            Notice::Progress(_) => self.line.set_message(notice.to_string()),
            _ => self.line.suspend(|| terminal::inform(&notice.to_string())),
        }
    }

    pub fn clear(&self) {
        self.line.finish_and_clear();
    }
}

impl Host for Monitor {
    fn elapsed(&self) -> Duration {
        self.line.elapsed()
    }

    fn interrupted(&self) -> bool {
        signals::interrupted()
    }

    fn found(&self, draft: &Failure) {
        self.line.set_message("shrinking a failure");
        self.shelf.save_draft(draft);
    }
}
