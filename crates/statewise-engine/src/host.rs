use crate::Failure;
use std::time::Duration;

/// The world outside the engine.
pub trait Host: Sync {
    /// The time since the run began.
    fn elapsed(&self) -> Duration;

    /// Whether the user wants the run to end now.
    fn interrupted(&self) -> bool {
        false
    }

    /// How far a job has come. Called often, from that job's thread.
    fn progress(&self, _job: usize, _progress: Progress) {}

    /// A failure has been met and is about to be shrunk. Keeping it now loses nothing to a crash.
    fn found(&self, _draft: &Failure) {}
}

/// How far one job has come.
#[derive(Clone, Copy, Debug, Default)]
pub struct Progress {
    /// Steps really run.
    pub steps: u64,
    /// Distinct program states seen.
    pub states: usize,
    /// The length so far of the failure that is being shrunk.
    pub shrinking: Option<usize>,
}
